//! Web search across the providers that the user has set up.

use super::Check;
use crate::{Result, context::Context};

#[derive(Clone)]
pub(crate) struct Search {
    context: Context,
}

impl Search {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }
}
