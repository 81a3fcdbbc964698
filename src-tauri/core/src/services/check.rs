//! Tries a service for the Test buttons and `hdesk doctor`, and reports the route taken and any cause of failure.

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Services, http::NetworkRoute};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "services/")]
pub enum Service {
    Model,
    Embedding,
    Hermes,
    Search,
    Github,
    Feishu,
}

impl Service {
    pub const ALL: [Self; 6] =
        [Self::Model, Self::Embedding, Self::Hermes, Self::Search, Self::Github, Self::Feishu];
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "services/")]
pub struct Check {
    pub service: Service,
    /// What was tried: a host, a provider or an account. Never a secret.
    pub target: String,
    pub route: NetworkRoute,
    pub millis: u64,
    /// What was learned, worded in the user's language.
    pub notes: Vec<String>,
    pub error: Option<Error>,
}

impl Check {
    /// Times `attempt`, which gives the notes.
    pub(crate) async fn run(
        service: Service,
        target: impl Into<String>,
        route: NetworkRoute,
        attempt: impl Future<Output = Result<Vec<String>>>,
    ) -> Self {
        let started = Instant::now();
        let (notes, error) = match attempt.await {
            Ok(notes) => (notes.iter().map(|note| crate::redact::redact(note)).collect(), None),
            Err(error) => (Vec::new(), Some(error)),
        };
        Self {
            service,
            target: target.into(),
            route,
            millis: started.elapsed().as_millis() as u64,
            notes,
            error,
        }
    }
}

impl Services {
    /// One check for each endpoint that is set up for `service`; none if it is not set up.
    pub(crate) async fn check(&self, service: Service) -> Result<Vec<Check>> {
        match service {
            Service::Model => self.models.check().await,
            Service::Embedding => self.models.check_embedding().await,
            Service::Hermes => self.hermes.check().await,
            Service::Search => self.search.check().await,
            Service::Github => self.github.check().await,
            Service::Feishu => self.feishu.check().await,
        }
    }
}
