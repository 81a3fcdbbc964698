//! Windows' toasts. A click opens a link, which Windows hands to the app even from the notification centre or
//! after a quit. Any web page can open such a link, so the buttons, which change a memo, do not use one: they
//! are heard in this process, and a reminder stays on the screen until it is answered.

use ::windows::{
    Data::Xml::Dom::{XmlDocument, XmlElement},
    Foundation::TypedEventHandler,
    UI::Notifications::{ToastActivatedEventArgs, ToastNotification, ToastNotificationManager},
    core::{HSTRING, IInspectable, Interface, Result},
};

/// Windows shows toasts only for an installed app, so a build that runs in place borrows PowerShell's id.
const POWERSHELL: &str = r"{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe";

pub(super) struct Toast<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub link: &'a str,
    /// The id and label of each.
    pub buttons: &'a [(&'static str, String)],
    pub sound: bool,
}

/// Has Windows start this program for links in `scheme`. After `--`, nothing in a link can pass for an option.
pub(super) fn register_scheme(scheme: &str) -> std::io::Result<()> {
    let key = windows_registry::CURRENT_USER.create(format!(r"Software\Classes\{scheme}"))?;
    key.set_string("", "URL:Hermes Desk")?;
    key.set_string("URL Protocol", "")?;
    let command = format!(r#""{}" -- "%1""#, std::env::current_exe()?.display());
    Ok(key.create(r"shell\open\command")?.set_string("", command)?)
}

impl Toast<'_> {
    pub(super) fn show(&self, app_id: &str, on_button: impl Fn(&str) + Send + 'static) -> Result<()> {
        let toast = ToastNotification::CreateToastNotification(&self.document()?)?;
        toast.Activated(&TypedEventHandler::<ToastNotification, IInspectable>::new(move |_, event| {
            on_button(&event.ok()?.cast::<ToastActivatedEventArgs>()?.Arguments()?.to_string());
            Ok(())
        }))?;
        let in_place = |program: std::path::PathBuf| {
            program
                .parent()
                .is_some_and(|it| it.ends_with(r"target\debug") || it.ends_with(r"target\release"))
        };
        let app_id = if std::env::current_exe().is_ok_and(in_place) { POWERSHELL } else { app_id };
        ToastNotificationManager::CreateToastNotifierWithId(&app_id.into())?.Show(&toast)
    }

    /// Built as a tree, so that the user's text stays text.
    fn document(&self) -> Result<XmlDocument> {
        let document = XmlDocument::new()?;
        let element = |name: &str, attributes: &[(&str, &str)]| -> Result<XmlElement> {
            let element = document.CreateElement(&name.into())?;
            for (name, value) in attributes {
                element.SetAttribute(&HSTRING::from(*name), &HSTRING::from(*value))?;
            }
            Ok(element)
        };
        let add = |parent: &XmlElement, name: &str, attributes: &[(&str, &str)]| -> Result<XmlElement> {
            let child = element(name, attributes)?;
            parent.AppendChild(&child)?;
            Ok(child)
        };
        let toast = element("toast", &[("activationType", "protocol"), ("launch", self.link)])?;
        let binding = add(&add(&toast, "visual", &[])?, "binding", &[("template", "ToastGeneric")])?;
        for text in [self.title, self.body] {
            // XML cannot hold the other control characters.
            let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
            add(&binding, "text", &[])?.SetInnerText(&text.into())?;
        }
        let audio =
            if self.sound { ("src", "ms-winsoundevent:Notification.Reminder") } else { ("silent", "true") };
        add(&toast, "audio", &[audio])?;
        if !self.buttons.is_empty() {
            toast.SetAttribute(&"scenario".into(), &"reminder".into())?;
            let actions = add(&toast, "actions", &[])?;
            for (id, label) in self.buttons {
                add(
                    &actions,
                    "action",
                    &[("activationType", "foreground"), ("arguments", id), ("content", label)],
                )?;
            }
        }
        document.AppendChild(&toast)?;
        Ok(document)
    }
}
