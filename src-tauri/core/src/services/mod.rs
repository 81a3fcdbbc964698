//! One client for each outside service, all under one HTTP policy. They know no feature.

mod check;
pub(crate) mod documents;
pub(crate) mod feishu;
pub(crate) mod github;
pub(crate) mod hermes;
pub(crate) mod http;
pub(crate) mod openai;
pub(crate) mod pages;
mod refusal;
pub(crate) mod search;
mod sse;
mod xml;

pub use check::{Check, Service};
pub use documents::{Document, serve_child_process};
pub use feishu::FeishuScan;
pub use openai::Usage;

use crate::context::Context;

/// The clients, shared by the features so that queues, cool-downs and rate limits are too.
#[derive(Clone)]
pub(crate) struct Services {
    pub models: openai::Models,
    pub hermes: hermes::Hermes,
    pub search: search::Search,
    pub pages: pages::Pages,
    pub github: github::Github,
    pub feishu: feishu::Feishu,
}

impl Services {
    pub(crate) fn new(context: &Context) -> Self {
        Self {
            models: openai::Models::new(context.clone()),
            hermes: hermes::Hermes::new(context.clone()),
            search: search::Search::new(context.clone()),
            pages: pages::Pages::new(context.clone()),
            github: github::Github::new(context.clone()),
            feishu: feishu::Feishu::new(context.clone()),
        }
    }
}
