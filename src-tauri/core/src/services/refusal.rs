//! What a service says when it refuses, read loosely: every service shapes its errors differently.

use std::time::Duration;

use reqwest::Response;
use serde_json::Value;

use super::http::{self, Endpoint};
use crate::Moment;

const LONGEST_MESSAGE: usize = 300;
const MODERATION: &[&str] = &[
    "content exists risk",
    "data_inspection_failed",
    "datainspectionfailed",
    "inappropriate content",
    "content_filter",
    "content filter",
    "considered high risk",
    "content_policy",
    "content policy",
    "content management policy",
    "usage policy",
    "prohibited_content",
    "safety system",
    "flagged",
    "content moderation",
    "moderation_blocked",
    "sensitive content",
    "sensitivecontent",
    "sensitive information",
    "sensitive word",
    "sensitive_word",
    "_sensitive",
    "\"1301\"",
    "\"code\":1301",
    "敏感",
    "不安全",
    "内容审核",
    "内容安全",
    "违规",
];

#[derive(Debug, Default)]
pub(super) struct Refusal {
    pub status: u16,
    /// Short enough to show.
    pub message: String,
    /// The whole body in lower case, for telling causes apart.
    body: String,
    pub retry_after: Option<Duration>,
}

impl Refusal {
    pub(super) async fn read(endpoint: &Endpoint, response: Response, now: Moment) -> Self {
        let (status, retry_after) = (response.status(), http::retry_after(response.headers(), now));
        let body = tokio::time::timeout(http::TIMEOUT, endpoint.body(response, 1 << 20)).await;
        // The status says enough where the body cannot be read.
        let body = body.ok().and_then(Result::ok).unwrap_or_default();
        let mut refusal = Self { retry_after, ..Self::new(status.as_u16(), &String::from_utf8_lossy(&body)) };
        if refusal.message.is_empty() {
            refusal.message = status.canonical_reason().unwrap_or_default().to_owned();
        }
        refusal
    }

    pub(super) fn new(status: u16, body: &str) -> Self {
        // A body that is not JSON is itself the message.
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let places =
            ["/error/message", "/error", "/detail/error", "/detail", "/message", "/msg", "/0/error/message"];
        let worded = places.iter().find_map(|place| json.pointer(place)?.as_str());
        let message = worded.unwrap_or(if body.trim_start().starts_with('<') { "" } else { body });
        // Hidden before it is cut, since half a key would no longer be recognised.
        let message = crate::redact::redact(message).split_whitespace().collect::<Vec<_>>().join(" ");
        let message = message.chars().take(LONGEST_MESSAGE).collect::<String>();
        Self {
            status,
            message: message.trim_end_matches(['.', '。']).to_owned(),
            body: body.to_lowercase(),
            retry_after: None,
        }
    }

    /// Whether the body holds any of `words`, which are in lower case.
    pub(super) fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.body.contains(word))
    }

    /// Several providers say so under HTTP 429, where waiting would not help.
    pub(super) fn is_out_of_credit(&self) -> bool {
        let words = [
            "insufficient_quota",
            "insufficient balance",
            "balance is insufficient",
            "balance is too low",
            "exceeded_current_quota",
            "arrearage",
            "余额不足",
            "欠费",
            "\"1113\"",
        ];
        self.status == 402 || self.mentions(&words)
    }

    /// Whether the provider's moderation objects to the text. Providers share no status or code for it.
    pub(super) fn is_moderation(&self) -> bool {
        let is_about_the_request = matches!(self.status, 200 | 400 | 403 | 421 | 422 | 451 | 500);
        // A validation error repeats the request, which may hold any word.
        let repeats_it = self.mentions(&["\"loc\":", "'loc':"]);
        self.status == 451 || is_about_the_request && !repeats_it && self.mentions(MODERATION)
    }

    /// The number that closely follows the first of `labels` that has one.
    pub(super) fn number_after(&self, labels: &[&str]) -> Option<usize> {
        labels.iter().find_map(|label| {
            let rest = self.body.split_once(label)?.1.trim_start_matches([' ', '"', ':', '(', '=']);
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        })
    }
}
