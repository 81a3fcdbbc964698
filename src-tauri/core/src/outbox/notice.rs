//! What the outbox asks of the desktop: to show a notification.

use crate::{Result, Route};

#[derive(Debug, Clone, PartialEq)]
pub struct Notice {
    /// Plain text, like the body. The notifier escapes them where the platform reads markup.
    pub title: String,
    pub body: String,
    /// Where a click leads.
    pub route: Route,
    /// Whether to offer Done and Snooze for the item that `route` names.
    pub actionable: bool,
}

pub trait Notifier: Send + Sync {
    /// Hands the notice to the system. Success does not prove that anybody saw it.
    fn show(&self, notice: &Notice) -> Result<()>;

    /// As [`Notifier::show`], for a reminder or a digest with reminders in it, which should be heard.
    fn show_reminder(&self, notice: &Notice) -> Result<()> {
        self.show(notice)
    }

    /// Whether the user is looking at the main window.
    fn window_in_front(&self) -> bool;
}
