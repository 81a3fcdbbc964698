//! The GitHub client.

use super::Check;
use crate::{Result, context::Context};

#[derive(Clone)]
pub(crate) struct Github {
    context: Context,
}

impl Github {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }
}
