//! Research: from a goal to a versioned report with checked citations.

pub mod citation;
pub mod compare;

use crate::{Result, context::Context, services::Services};

#[derive(Clone)]
pub struct Research {
    context: Context,
    services: Services,
}

impl Research {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services }
    }

    /// Runs once when the app starts: takes up interrupted work.
    pub(crate) async fn resume(&self) -> Result<()> {
        Ok(())
    }
}
