//! Memos: one sentence in, a category and a reminder out.

pub mod category;
pub mod question;
pub mod reading;
pub mod time;

use crate::{Result, context::Context, services::Services};

#[derive(Clone)]
pub struct Memos {
    context: Context,
    services: Services,
}

impl Memos {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services }
    }

    /// Runs once when the app starts: takes up interrupted work.
    pub(crate) async fn resume(&self) -> Result<()> {
        Ok(())
    }

    /// Runs every second, before the outbox delivers.
    pub(crate) async fn tick(&self) -> Result<()> {
        Ok(())
    }
}
