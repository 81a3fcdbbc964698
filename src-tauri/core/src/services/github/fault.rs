//! What can go wrong between us and GitHub, in terms that the user can act on.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, Deserialize, TS)]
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
    SingleSignOn { what: String, message: String },
    SingleSignOnWithheld { organisations: String },
    Forbidden { what: String, message: String, advice: Option<Error> },
    UsualPermissions,
    NeedsPermission { what: String, message: String, permission: String },
    Moved { what: String },
    NotFound { what: String },
    NotPublic { what: String },
    RateLimited { minutes: u64 },
    AnonymousLimit { minutes: u64 },
    PendingReview,
    Rejected { what: String, message: String },
    Server { host: String, status: u16 },
    Unexpected { host: String },
    TooManyPages { what: String },
    TooManyThreads { what: String, limit: usize },
    AppUnnamed { cause: Error },
    SettingsNotText { repo: String },
    FilesByPatch { count: usize, cause: Error },
    LinesRefused { cause: Error },
    LabelsRefused { labels: Vec<String>, cause: Error },
    ReviewerRefused { name: String, cause: Error },
    TeamRefused { name: String, cause: Error },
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
            | Self::SettingsNotText { .. }
            | Self::GhSignedOut { .. } => ErrorKind::Input,
            _ => ErrorKind::Failed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_stored_without_githubs_message_are_worded_whole_after_the_migration() {
        for (code, params) in [
            ("needs_permission", r#"{"what":"a/b#1","permission":"contents=read"}"#),
            ("single_sign_on", r#"{"what":"a/b#1"}"#),
            ("forbidden", r#"{"what":"a/b#1","message":"No"}"#),
        ] {
            let db = rusqlite::Connection::open_in_memory().unwrap();
            db.execute_batch(include_str!("../../../../../migrations/0006_review.sql")).unwrap();
            let sql = "INSERT INTO reviews (kind, subject, scope, title, state, post_error, created_at)
                VALUES ('pull', 'a/b#1', 'a/b', '', 'complete', ?1, 0)";
            db.execute(sql, [format!(r#"{{"kind":"failed","code":"github.{code}","params":{params}}}"#)])
                .unwrap();
            db.execute_batch(include_str!("../../../../../migrations/0011_github.sql")).unwrap();
            let error: Error = db.query_row("SELECT post_error FROM reviews", [], |row| row.get(0)).unwrap();
            assert!(error.fault::<GithubFault>().is_some() && !error.to_string().contains('{'), "{error}");
        }
    }

    #[test]
    fn github_faults_are_worded() {
        crate::error::assert_worded::<GithubFault>();
    }
}
