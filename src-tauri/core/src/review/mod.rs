//! Pull request review: the inbox, the reviewer and posting.

pub mod config;
pub mod diff;
mod rules;

use crate::{Result, context::Context, services::Services};

#[derive(Clone)]
pub struct Reviews {
    context: Context,
    services: Services,
}

impl Reviews {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services }
    }

    /// Runs once when the app starts: takes up interrupted work.
    pub(crate) async fn resume(&self) -> Result<()> {
        Ok(())
    }

    /// Runs every minute in the app.
    pub(crate) async fn tick(&self) -> Result<()> {
        Ok(())
    }
}
