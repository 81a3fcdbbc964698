//! Research: from a goal to a versioned report with checked citations.
//!
//! `control` starts and stops runs, `pipeline` is what a run does, and `run` is what it stands on. `library`,
//! `versions`, `progress` and `stream` read the results; `citation`, `compare` and `export` are pure.

pub mod citation;
pub mod compare;
pub mod export;

mod ask;
mod control;
mod conversation;
mod estimate;
mod fault;
mod knowledge;
mod language;
mod library;
mod outline;
mod passages;
mod pipeline;
mod progress;
mod prompts;
mod prose;
mod rating;
mod remote;
mod report;
mod rerun;
mod rows;
mod run;
mod run_config;
mod stream;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod titles;
mod versions;

pub use compare::Comparison;
pub use control::Started;
pub use estimate::Estimate;
pub use export::ExportFormat;
pub(crate) use fault::ResearchFault;
pub use rating::{Rating, Support};
pub(crate) use remote::NewTask;
pub use report::*;
pub(crate) use rerun::StoredSchedule;
pub use stream::TextFeed;
pub use task::*;
pub use timeline::{EventKind as Happening, *};

use crate::{context::Context, services::Services};

#[derive(Clone)]
pub struct Research {
    context: Context,
    services: Services,
    live: stream::LiveRuns,
}

impl Research {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services, live: stream::LiveRuns::default() }
    }
}
