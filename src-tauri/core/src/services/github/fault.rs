//! What can go wrong between us and GitHub, in terms that the user can act on.

use serde::Serialize;
use ts_rs::TS;

use crate::error::{ErrorKind, Fault};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum GithubFault {
    BadRepo { text: String },
    BadPull { text: String },
    OtherHost { host: String, expected: String },
    NoToken,
    MalformedToken,
    GhMissing,
    GhSignedOut { host: String },
    TokenRefused { host: String },
    SingleSignOn { what: String },
    Forbidden { what: String, message: String },
    NeedsPermission { what: String, permission: String },
    NotFound { what: String },
    NotPublic { what: String },
    RateLimited { minutes: u64 },
    AnonymousLimit { minutes: u64 },
    PendingReview,
    Rejected { what: String, message: String },
    Server { host: String, status: u16 },
    Unexpected { host: String },
    TooManyPages { what: String },
}

impl Fault for GithubFault {
    const AREA: &'static str = "github";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::BadRepo { .. }
            | Self::BadPull { .. }
            | Self::OtherHost { .. }
            | Self::NoToken
            | Self::MalformedToken
            | Self::GhMissing
            | Self::GhSignedOut { .. } => ErrorKind::Input,
            _ => ErrorKind::Failed,
        }
    }
}

#[test]
fn github_faults_are_worded() {
    crate::error::assert_worded::<GithubFault>();
}
