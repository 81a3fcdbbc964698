//! The client for a Hermes Agent gateway.

use super::Check;
use crate::{Result, context::Context};

#[derive(Clone)]
pub(crate) struct Hermes {
    context: Context,
}

impl Hermes {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }
}
