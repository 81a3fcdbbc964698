//! Checks a delivery's signature, and queues the job that its event calls for.

use jiff::SignedDuration;
use octocrab::models::webhook_events::verification::verify_signature;
use serde_json::Value;

use super::{
    WebhookFault,
    work::{self, Task},
};
use crate::{
    Error, Result,
    review::{PullRef, RepoName, Reviews},
    services::github::app::WEBHOOK_SECRET,
    store::{Topic, Tx},
    text::short_hash,
};

/// GitHub redelivers for three days, and Enterprise Server for seven.
const REMEMBERED: SignedDuration = SignedDuration::from_hours(8 * 24);
const COMMAND: [&str; 2] = ["/hermes", "review"];

/// What became of a delivery.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Delivery {
    /// Its job is stored.
    Queued,
    /// It calls for nothing; the text says why, for GitHub's list of deliveries.
    Ignored(&'static str),
    /// It is not proved to come from GitHub.
    Unsigned(Error),
}

impl Reviews {
    /// Takes a webhook's raw body with its headers `X-GitHub-Event`, `X-GitHub-Delivery` and `X-Hub-Signature-256`.
    pub async fn receive_webhook(
        &self,
        event: &str,
        guid: &str,
        signature: &str,
        body: &[u8],
    ) -> Result<Delivery> {
        let Some(secret) = self.context.secret(WEBHOOK_SECRET).await? else {
            return Ok(Delivery::Unsigned(WebhookFault::NoSecret.into()));
        };
        if verify_signature(signature, secret.expose(), body).is_err() {
            return Ok(Delivery::Unsigned(WebhookFault::BadSignature.into()));
        }
        let payload = parse(body)?;
        let repo = payload["repository"]["full_name"].as_str().map(str::parse::<RepoName>).transpose()?;
        let is_listed = match &repo {
            Some(repo) => self.takes_webhooks(repo).await?,
            None => false,
        };
        let (delivery, job) = match repo.zip(task(event, &payload)) {
            Some((repo, (number, task))) if is_listed => {
                (Delivery::Queued, Some((PullRef { repo, number }, task)))
            }
            Some(_) => (Delivery::Ignored("the repository is not in review.webhook_repositories"), None),
            None => (Delivery::Ignored("the event calls for no review"), None),
        };
        // Only a delivery that was acted on counts as seen, so that one can be redelivered after a setting is mended.
        let id = match (&job, guid) {
            (None, _) => String::new(),
            (_, "") => short_hash(body, 32),
            _ => short_hash(guid, 32),
        };
        let now = self.context.clock.now();
        let store = move |tx: &Tx| {
            tx.execute("DELETE FROM review_deliveries WHERE received_at < ?1", [now.plus(-REMEMBERED)])?;
            let is_repeat =
                tx.prepare_cached("SELECT 1 FROM review_deliveries WHERE id = ?1")?.exists([&id])?;
            tx.execute("REPLACE INTO review_deliveries VALUES (?1, ?2)", (&id, now))?;
            match job {
                Some((pull, task)) if is_repeat && task != Task::Replies => work::queue_unfinished(tx, pull),
                Some((pull, task)) => work::queue(tx, pull, task),
                None => tx.changed(Topic::Review, None),
            }
        };
        self.context.store.write(store).await?;
        Ok(delivery)
    }
}

/// A repository's own webhook sends a form unless it is told to send JSON.
fn parse(body: &[u8]) -> Result<Value> {
    let field = body.starts_with(b"payload=").then(|| url::form_urlencoded::parse(body).next()).flatten();
    let json = field.as_ref().map_or(body, |(_, text)| text.as_bytes());
    Ok(serde_json::from_slice(json).map_err(|cause| WebhookFault::BadPayload { cause: cause.to_string() })?)
}

/// The pull request's number, and what to do about it.
fn task(event: &str, payload: &Value) -> Option<(u32, Task)> {
    let (comment, pull) = (&payload["comment"], &payload["pull_request"]["number"]);
    let is_from_person = payload["sender"]["type"] != "Bot";
    let (number, task) = match (event, payload["action"].as_str()?) {
        // A closed one is not reviewed, but leaves the inbox.
        ("pull_request", "opened" | "synchronize" | "reopened" | "ready_for_review" | "closed") => {
            (payload["number"].as_u64().or(pull.as_u64()), Task::Review)
        }
        ("pull_request", "edited") if payload["changes"]["base"].is_object() => (pull.as_u64(), Task::Again),
        ("issue_comment", "created") if is_from_person && payload["issue"]["pull_request"].is_object() => {
            (payload["issue"]["number"].as_u64(), request_in(comment)?)
        }
        ("pull_request_review_comment", "created" | "edited") if is_from_person => {
            let reply = comment["in_reply_to_id"].is_u64().then_some(Task::Replies);
            (pull.as_u64(), request_in(comment).filter(|_| payload["action"] == "created").or(reply)?)
        }
        // A fork's pull request is not listed in these, so a run carries its number itself.
        ("check_run", "rerequested") => {
            (payload["check_run"]["external_id"].as_str()?.parse().ok(), Task::Again)
        }
        ("check_suite", "rerequested") => {
            (payload["check_suite"]["pull_requests"][0]["number"].as_u64(), Task::Again)
        }
        _ => return None,
    };
    Some((u32::try_from(number?).ok().filter(|number| *number > 0)?, task))
}

/// The command must start a line of its own, so that quoting or mentioning it does nothing.
fn request_in(comment: &Value) -> Option<Task> {
    let is_command = |line: &str| {
        let mut words = line.split_whitespace();
        COMMAND.iter().all(|expected| words.next().is_some_and(|word| word.eq_ignore_ascii_case(expected)))
    };
    comment["body"].as_str()?.split("```").step_by(2).flat_map(str::lines).any(is_command).then_some(())?;
    match comment["author_association"].as_str() {
        Some("OWNER" | "MEMBER" | "COLLABORATOR") => Some(Task::Invited),
        // A member whose membership is private is shown as anyone else, so GitHub is asked.
        _ => Some(Task::AskedBy(comment["user"]["login"].as_str()?.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_line_that_starts_with_the_command_asks_for_a_review() {
        for (body, expected) in [
            ("/hermes review", true),
            ("Fixed.\r\n  /Hermes  Review please", true),
            ("> /hermes review", false),
            ("Try `/hermes review`", false),
            ("```\n/hermes review\n```", false),
            ("/hermes reviewer", false),
            ("/hermes", false),
        ] {
            let asked = request_in(&json!({ "body": body, "author_association": "MEMBER" }));
            assert_eq!(asked.is_some(), expected, "{body}");
        }
    }
}
