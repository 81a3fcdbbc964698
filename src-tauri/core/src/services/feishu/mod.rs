//! Sends messages to Feishu and Lark.

use super::Check;
use crate::{Result, context::Context};

#[derive(Clone)]
pub(crate) struct Feishu {
    context: Context,
}

impl Feishu {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }
}
