//! Why a model call failed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    error::{Error, ErrorKind, Fault},
    services::refusal::Refusal,
};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum ModelFault {
    NoName {
        host: String,
    },
    KeyRefused {
        host: String,
        cause: String,
    },
    NoCredit {
        host: String,
        cause: String,
    },
    RateLimited {
        host: String,
        cause: String,
    },
    NotFound {
        host: String,
        cause: String,
    },
    NotAnEndpoint {
        host: String,
    },
    Refused {
        host: String,
        status: u16,
        cause: String,
    },
    Overflow {
        window: usize,
    },
    Cut {
        host: String,
    },
    Truncated,
    Overran {
        tokens: usize,
    },
    /// Moderation stopped the answer part-way.
    Filtered,
    /// Moderation refused the request.
    Moderated {
        host: String,
        cause: String,
    },
    Empty,
    BadJson {
        cause: String,
    },
    BadEmbeddings {
        host: String,
    },
}

impl ModelFault {
    pub(super) fn of(refusal: &Refusal, host: String) -> Self {
        let cause = refusal.message.clone();
        match refusal.status {
            _ if refusal.is_out_of_credit() => Self::NoCredit { host, cause },
            _ if refusal.is_moderation() => Self::Moderated { host, cause },
            401 | 403 => Self::KeyRefused { host, cause },
            404 | 405 => Self::NotFound { host, cause },
            429 => Self::RateLimited { host, cause },
            300..=399 => Self::NotAnEndpoint { host },
            _ if refusal.mentions(&["unexpected endpoint"]) => Self::NotAnEndpoint { host },
            status => Self::Refused { host, status, cause },
        }
    }
}

/// Whether the prompt was too long. [`super::Model::window`] is smaller afterwards, so fitting it again helps.
pub(crate) fn is_overflow(error: &Error) -> bool {
    matches!(error.fault(), Some(ModelFault::Overflow { .. }))
}

/// Whether the provider's moderation refused the prompt or stopped its answer. Only another prompt can help.
pub(crate) fn is_moderated(error: &Error) -> bool {
    matches!(error.fault(), Some(ModelFault::Moderated { .. } | ModelFault::Filtered))
}

impl Fault for ModelFault {
    const AREA: &'static str = "model";

    fn kind(&self) -> ErrorKind {
        if matches!(self, Self::NoName { .. }) { ErrorKind::Input } else { ErrorKind::Failed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn model_faults_are_worded() {
        crate::error::assert_worded::<ModelFault>();
    }
}
