//! Notifications under Wayland, where a window may come to the front only with the token that the daemon sends
//! before a click. Daemons may send it to the notification's sender alone, so one connection does both.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use hermes_core::{Error, Route};
use tauri::AppHandle;
use zbus::{
    MatchRule, Message,
    blocking::{Connection, MessageIterator, connection::Builder},
    zvariant::Value,
};

use super::{Banner, SOUND, Show, as_plain_text, on_button};
use crate::windows;

/// Both the daemon's name on the bus and its interface.
const DAEMON: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
/// The action that stands for a click on the notification itself.
const CLICK: &str = "default";
/// The name of the installed icon and desktop file.
const APP: &str = "hermes-desk";
const ANSWER_WITHIN: Duration = Duration::from_secs(25);

struct Shown {
    route: Route,
    token: Option<String>,
}

struct Client {
    app: AppHandle,
    /// Made at the first notification, and tried again at the next if that fails.
    bus: Mutex<Option<Connection>>,
    /// By the daemon's id, until it closes them.
    shown: Mutex<HashMap<u32, Shown>>,
}

pub(super) fn start(app: &AppHandle) -> Show {
    let client = Arc::new(Client { app: app.clone(), bus: Mutex::default(), shown: Mutex::default() });
    Box::new(move |banner| client.show(banner).map_err(Error::internal))
}

impl Client {
    fn shown(&self) -> MutexGuard<'_, HashMap<u32, Shown>> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn connect(self: &Arc<Self>) -> zbus::Result<Connection> {
        let mut connected = self.bus.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bus) = &*connected {
            return Ok(bus.clone());
        }
        let bus = Builder::session()?.method_timeout(ANSWER_WITHIN).build()?;
        let rule =
            MatchRule::builder().msg_type(zbus::message::Type::Signal).path(PATH)?.interface(DAEMON)?;
        let (signals, client) = (MessageIterator::for_match_rule(rule.build(), &bus, None)?, self.clone());
        std::thread::spawn(move || {
            for signal in signals {
                if let Err(error) = signal.and_then(|signal| client.on_signal(&signal)) {
                    tracing::warn!("a signal from the notification daemon: {error}");
                }
            }
        });
        Ok(connected.insert(bus).clone())
    }

    fn show(self: &Arc<Self>, Banner { notice, buttons, sound }: &Banner) -> zbus::Result<()> {
        let buttons = buttons.iter().flat_map(|(id, label)| [*id, label.as_str()]);
        let actions: Vec<&str> = [CLICK, ""].into_iter().chain(buttons).collect();
        let sound = if *sound { ("sound-name", SOUND.into()) } else { ("suppress-sound", true.into()) };
        let hints: HashMap<&str, Value> = [("desktop-entry", APP.into()), sound].into();
        let (body, replaces, default_timeout) = (as_plain_text(&notice.body), 0_u32, -1_i32);
        let request = ("Hermes Desk", replaces, APP, &notice.title, body, actions, hints, default_timeout);
        let bus = self.connect()?;
        // Held during the call, so that a signal which overtakes the answer waits for it.
        let mut shown = self.shown();
        let id: u32 =
            bus.call_method(Some(DAEMON), PATH, Some(DAEMON), "Notify", &request)?.body().deserialize()?;
        shown.insert(id, Shown { route: notice.route.clone(), token: None });
        Ok(())
    }

    /// Signals about other programs' notifications come here too.
    fn on_signal(&self, signal: &Message) -> zbus::Result<()> {
        let (header, body) = (signal.header(), signal.body());
        match header.member().map(|member| member.as_str()) {
            Some("ActivationToken") => {
                let (id, token): (u32, String) = body.deserialize()?;
                self.shown().entry(id).and_modify(|shown| shown.token = Some(token));
            }
            Some("ActionInvoked") => {
                let (id, action): (u32, String) = body.deserialize()?;
                let ours = self.shown().get_mut(&id).map(|shown| (shown.route.clone(), shown.token.take()));
                match ours {
                    Some((route, token)) if action == CLICK => {
                        windows::open_main_with_token(&self.app, Some(route), token);
                    }
                    Some((route, _)) => on_button(&self.app, &action, &route),
                    None => {}
                }
            }
            Some("NotificationClosed") => {
                let (id, _reason): (u32, u32) = body.deserialize()?;
                self.shown().remove(&id);
            }
            _ => {}
        }
        Ok(())
    }
}
