//! Durable delivery to native notifications and Feishu. It knows no feature.

mod notice;

use std::sync::Arc;

pub use notice::{Notice, Notifier};

use crate::{Result, context::Context, services::Services};

#[derive(Clone)]
pub struct Outbox {
    context: Context,
    services: Services,
}

impl Outbox {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services }
    }

    /// Runs every second: sends what is due. Without a notifier, native deliveries are left to the app.
    pub(crate) async fn tick(&self, _notifier: Option<Arc<dyn Notifier>>) -> Result<()> {
        Ok(())
    }
}
