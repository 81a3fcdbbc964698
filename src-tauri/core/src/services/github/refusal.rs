//! Reads an answer that is no success: whether it asks us to wait, and otherwise its cause.

use std::time::Duration;

use http::HeaderMap;
use serde_json::Value;

use super::GithubFault;
use crate::{Moment, redact::redact, services::http::retry_after, text::one_line};

const LONGEST_MESSAGE: usize = 400;

pub(super) struct Refusal<'a> {
    status: u16,
    headers: &'a HeaderMap,
    /// GitHub's own words, with their details.
    pub message: String,
    is_throttle: bool,
}

impl<'a> Refusal<'a> {
    pub fn read(status: u16, headers: &'a HeaderMap, body: &[u8]) -> Self {
        // A proxy or a failing server answers in HTML or plain text, and then the status is all that we use.
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        let details = || body["errors"].as_array().into_iter().flatten();
        let parts: Vec<String> = body["message"]
            .as_str()
            .map(str::to_owned)
            .into_iter()
            .chain(details().filter_map(detail))
            .collect();
        let message = match parts.is_empty() {
            true => http::StatusCode::from_u16(status).map_or(status.to_string(), |known| known.to_string()),
            false => one_line(&parts.join(": ")),
        };
        let says = |words: &str| message.to_lowercase().contains(words);
        let is_throttle = match status {
            429 => true,
            403 => says("rate limit") || says("abuse detection"),
            422 => says("submitted too quickly") || details().any(|detail| detail["code"] == "abuse"),
            _ => false,
        };
        let message = redact(message.trim_end_matches('.')).chars().take(LONGEST_MESSAGE).collect();
        Self { status, headers, message, is_throttle }
    }

    /// How long a rate limit asks us to wait before retry number `attempt`; `None` if this is not one.
    pub fn asked_wait(&self, now: Moment, attempt: u32) -> Option<Duration> {
        if !self.is_throttle && self.status != 403 {
            return None;
        }
        let number = |name: &str| self.header(name)?.trim().parse::<i64>().ok();
        let until_reset = || {
            let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0))?;
            Some(Duration::from_secs(u64::try_from(reset.saturating_sub(now.0 / 1000)).unwrap_or(0) + 1))
        };
        retry_after(self.headers, now)
            .or_else(until_reset)
            .or_else(|| self.is_throttle.then(|| Duration::from_secs(60 << attempt)))
    }

    /// `what` names the thing that was asked for.
    pub fn fault(&self, host: String, what: &str, anonymous: bool) -> GithubFault {
        let (status, what, message) = (self.status, what.to_owned(), self.message.clone());
        match status {
            300..=399 => GithubFault::Moved { what },
            401 | 404 if anonymous => GithubFault::NotPublic { what },
            401 => GithubFault::TokenRefused { host },
            403 if self.header("x-github-sso").is_some() => GithubFault::SingleSignOn { what, message },
            // The header describes the route, and comes with every answer. Only the message gives the cause.
            403 if message.starts_with("Resource not accessible by") => {
                match self.header("x-accepted-github-permissions").map(str::to_owned) {
                    Some(permission) => GithubFault::NeedsPermission { what, message, permission },
                    None => GithubFault::Forbidden {
                        what,
                        message,
                        advice: Some(GithubFault::UsualPermissions.into()),
                    },
                }
            }
            403 => GithubFault::Forbidden { what, message, advice: None },
            404 => GithubFault::NotFound { what },
            422 if message.contains("pending review") => GithubFault::PendingReview,
            500.. => GithubFault::Server { host, status },
            _ => GithubFault::Rejected { what, message },
        }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// An entry of `errors`: a string on some routes, and on others an object that may have no message.
fn detail(entry: &Value) -> Option<String> {
    if let Some(text) = entry.as_str().or(entry["message"].as_str()) {
        return Some(text.to_owned());
    }
    let words: Vec<&str> =
        ["resource", "field", "code"].iter().filter_map(|key| entry[*key].as_str()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_throttle_waits_a_minute_whatever_its_status_and_no_other_refusal_waits() {
        let abuse = json!({ "resource": "PullRequestReview", "code": "abuse", "field": "base" });
        for (status, body, seconds) in [
            (
                422,
                json!({ "message": "Unprocessable Entity", "errors": ["was submitted too quickly"] }),
                Some(60),
            ),
            (
                422,
                json!({ "errors": [{ "code": "custom", "message": "was submitted too quickly" }] }),
                Some(60),
            ),
            (422, json!({ "message": "Validation Failed", "errors": [abuse] }), Some(60)),
            (403, json!({ "message": "You have exceeded a secondary rate limit" }), Some(60)),
            (429, json!(null), Some(60)),
            (422, json!({ "errors": ["Line could not be resolved"] }), None),
            (403, json!({ "message": "Repository was archived so is read-only." }), None),
        ] {
            let wait = Refusal::read(status, &HeaderMap::new(), body.to_string().as_bytes())
                .asked_wait(Moment(0), 0);
            assert_eq!(wait, seconds.map(Duration::from_secs), "{body}");
        }
    }

    #[test]
    fn a_refusal_always_has_words() {
        let fields = r#"{"message":"Validation Failed","errors":[{"resource":"Label","field":"name","code":"invalid"}]}"#;
        for (status, body, message) in [
            (422, fields, "Validation Failed: Label name invalid"),
            (403, "<h1>Blocked</h1>", "403 Forbidden"),
        ] {
            assert_eq!(Refusal::read(status, &HeaderMap::new(), body.as_bytes()).message, message);
        }
    }
}
