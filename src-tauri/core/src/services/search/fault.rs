//! Why a search provider gave no results.

use serde::Serialize;
use ts_rs::TS;

use super::Provider;
use crate::{
    error::{Error, ErrorKind, Fault},
    services::{http::HttpFault, refusal::Refusal},
    settings::SearchProvider as Kind,
};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(super) enum SearchFault {
    NoKey { provider: &'static str },
    KeyRefused { provider: &'static str, cause: String },
    Quota { provider: &'static str, cause: String },
    RateLimited { provider: &'static str },
    Refused { provider: &'static str, status: u16, cause: String },
    NotResults { provider: &'static str },
    NoWords { provider: &'static str },
    JsonDisabled,
    EnginesDown { engines: String },
    MaybeBlocked { provider: &'static str, cause: Error },
}

impl SearchFault {
    pub(super) fn of(from: &Provider, refusal: &Refusal) -> Self {
        let (provider, cause) = (from.name(), refusal.message.clone());
        match (from.kind, refusal.status) {
            _ if refusal.is_out_of_credit() => Self::Quota { provider, cause },
            (Kind::Searxng, 403) => Self::JsonDisabled,
            (Kind::Tavily, 429) if from.key.is_none() => Self::Quota { provider, cause },
            (Kind::Tavily, 432 | 433) | (Kind::Bocha, 403) => Self::Quota { provider, cause },
            (_, 401 | 403) if from.key.is_some() => Self::KeyRefused { provider, cause },
            (_, 429) => Self::RateLimited { provider },
            (_, status) => Self::Refused { provider, status, cause },
        }
    }

    /// Points to the providers that work in mainland China when one that often does not is out of reach.
    pub(super) fn unreachable(provider: &Provider, fault: HttpFault) -> Error {
        match provider.kind {
            Kind::Tavily | Kind::Wikipedia | Kind::Arxiv => {
                Self::MaybeBlocked { provider: provider.name(), cause: fault.into() }.into()
            }
            Kind::Searxng | Kind::Bocha | Kind::Zhipu => fault.into(),
        }
    }
}

impl Fault for SearchFault {
    const AREA: &'static str = "search";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn search_faults_are_worded() {
        crate::error::assert_worded::<SearchFault>();
    }
}
