//! Fetches a web page and extracts its readable text.

use crate::context::Context;

#[derive(Clone)]
pub(crate) struct Pages {
    context: Context,
}

impl Pages {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }
}
