//! The client for any OpenAI-compatible endpoint.

use super::Check;
use crate::{Result, context::Context};

#[derive(Clone)]
pub(crate) struct Models {
    context: Context,
}

impl Models {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }

    pub(crate) async fn check_embedding(&self) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }
}
