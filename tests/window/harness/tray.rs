//! The app's real tray menu, read and clicked over D-Bus as a panel does.

use hermes_fakes::eventually;

use super::App;

impl App {
    fn menu_call(&self, method: &str, args: &[&str]) -> Option<String> {
        let names = self.bus_call("ListNames", &[])?;
        names
            .split('\'')
            .filter(|name| name.starts_with(':') && self.pid_of(name) == Some(self.pid))
            .find_map(|name| {
                let root = "/org/ayatana/NotificationItem";
                let tree = self.desktop.try_run("gdbus", &["introspect", "-e", "-d", name, "-o", root])?;
                let item = tree
                    .lines()
                    .skip(1)
                    .find_map(|line| line.trim().strip_prefix("node ")?.split(' ').next())?;
                let (path, method) =
                    (format!("{root}/{item}/Menu"), format!("com.canonical.dbusmenu.{method}"));
                self.desktop.try_run(
                    "gdbus",
                    &[&["call", "-e", "-d", name, "-o", &path, "-m", &method, "--"], args].concat(),
                )
            })
    }

    fn bus_call(&self, method: &str, args: &[&str]) -> Option<String> {
        let method = format!("org.freedesktop.DBus.{method}");
        self.desktop.try_run(
            "gdbus",
            &[&["call", "-e", "-d", "org.freedesktop.DBus", "-o", "/", "-m", &method], args].concat(),
        )
    }

    pub(super) fn pid_of(&self, bus_name: &str) -> Option<u32> {
        self.bus_call("GetConnectionUnixProcessID", &[bus_name])?
            .strip_prefix("(uint32 ")?
            .strip_suffix(",)")?
            .parse()
            .ok()
    }

    /// The id and label of each item.
    pub fn tray_items(&self) -> Vec<(String, String)> {
        let layout = self.menu_call("GetLayout", &["0", "-1", "['label']"]).unwrap_or_default();
        let item = |text: &str| {
            let label = text.split_once("'label': <")?.1.split_once(">}")?.0;
            Some((text.split(',').next()?.to_owned(), label.trim_matches(['\'', '"']).to_owned()))
        };
        layout.split("<(").filter_map(item).collect()
    }

    /// Chooses the item whose label contains `label`.
    pub fn choose_in_tray(&self, label: &str) {
        eventually(&format!("{label} in the tray menu"), || {
            let (id, _) = self.tray_items().into_iter().find(|(_, text)| text.contains(label))?;
            self.menu_call("Event", &[&id, "clicked", "<0>", "0"])
        });
    }
}
