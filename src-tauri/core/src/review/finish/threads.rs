//! The threads on a pull request's lines: reading, answering and resolving them, always as the user.

use serde::Serialize;
use ts_rs::TS;

use super::{Message, Place, Side, fault::FinishFault, required_words};
use crate::{
    Result,
    review::{PullRef, Reviews, publish::marked_finding, rules::KnownSecrets},
    services::github::{Session, ThreadNode},
};

/// How many lines of its code an outdated thread is shown with.
const LINES_QUOTED: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/", rename = "ReviewThread")]
#[non_exhaustive]
pub struct Thread {
    /// The number of its first comment.
    pub id: i64,
    /// At the head, unless it is outdated. Line 0 stands for the whole file.
    pub place: Place,
    /// The last lines of the diff that it was written on, each behind its `+`, `-` or space.
    pub code: String,
    pub outdated: bool,
    pub resolved: bool,
    pub can_reply: bool,
    /// Whether the user may resolve it or, if it is resolved, reopen it.
    pub can_resolve: bool,
    /// The fingerprint of the finding that opened it.
    pub finding: Option<String>,
    pub messages: Vec<Message>,
    /// Whether it has more than the first hundred messages.
    pub has_more: bool,
}

impl Thread {
    /// `None` for a draft in the user's pending review on GitHub.
    fn of(node: &ThreadNode) -> Option<Self> {
        let comments =
            || node.comments.nodes.iter().flatten().filter(|it| it.state.as_deref() != Some("PENDING"));
        let first = comments().next()?;
        let end_line = node.line.or(node.original_line).unwrap_or(0);
        let line =
            node.start_line.filter(|start| node.line.is_some() && *start < end_line).unwrap_or(end_line);
        let side = if node.diff_side.as_deref() == Some("LEFT") { Side::Old } else { Side::New };
        let hunk = KnownSecrets::default().mask_file(&node.path, &first.diff_hunk);
        let lines: Vec<&str> = hunk.lines().filter(|line| !line.starts_with("@@")).collect();
        Some(Self {
            id: node.number()?,
            place: Place { path: node.path.clone(), side, line, end_line },
            code: lines[lines.len().saturating_sub(LINES_QUOTED)..].join("\n"),
            outdated: node.is_outdated || (node.line.is_none() && end_line > 0),
            resolved: node.is_resolved,
            can_reply: node.viewer_can_reply,
            can_resolve: if node.is_resolved { node.viewer_can_unresolve } else { node.viewer_can_resolve },
            finding: marked_finding(&first.body).map(str::to_owned),
            messages: comments().map(|it| Message::new(&it.author.login, &it.body, it.created_at)).collect(),
            has_more: node.comments.page_info.has_next_page,
        })
    }
}

impl Reviews {
    pub(super) async fn threads(&self, name: &PullRef) -> Result<Vec<Thread>> {
        let reader = self.services.github.reader(name.repo.owner()).await?;
        if reader.is_anonymous() {
            return Err(FinishFault::ThreadsNeedToken.into());
        }
        let nodes = reader.threads(name).await.map_err(|cause| FinishFault::ThreadsUnread { cause })?;
        Ok(nodes.iter().filter_map(Thread::of).collect())
    }

    /// Answers a thread on GitHub at once. Safe to repeat: the user's last words there are not said twice.
    pub async fn reply(&self, pull: &str, thread: i64, body: &str) -> Result<()> {
        let (name, body) = (self.services.github.locate(pull).await?, required_words(body)?);
        let (user, login) = self.user_of(&name).await?;
        let lease = self.wait_for_lease(&format!("review-reply:{thread}")).await?;
        let reply = Reply { user: &user, name: &name, thread, login: &login, body: &body };
        if !reply.is_there().await?
            && let Err(failure) = user.reply(&name, thread, &body).await
        {
            if !failure.may_have_arrived {
                return Err(failure.error);
            }
            if !matches!(reply.is_there().await, Ok(true)) {
                return Err(FinishFault::ReplyUnconfirmed { cause: failure.error }.into());
            }
        }
        lease.release().await
    }

    /// Resolves a thread on GitHub, or reopens it.
    pub async fn resolve(&self, pull: &str, thread: i64, resolved: bool) -> Result<()> {
        let name = self.services.github.locate(pull).await?;
        let (user, _) = self.user_of(&name).await?;
        let nodes = user.threads(&name).await?;
        let node = nodes.iter().find(|node| node.number() == Some(thread));
        let node = node.ok_or(FinishFault::NoSuchThread { id: thread })?;
        let is_allowed = if resolved { node.viewer_can_resolve } else { node.viewer_can_unresolve };
        match (node.is_resolved == resolved, is_allowed) {
            (true, _) => Ok(()),
            (false, true) => user.set_resolved(&name, node, resolved).await,
            (false, false) => Err(FinishFault::CannotResolve.into()),
        }
    }

    /// The session and login of the person at this desk, never of a bot, an app or an Actions job.
    pub(in crate::review) async fn user_of(&self, name: &PullRef) -> Result<(Session, String)> {
        self.services.github.person(name.repo.owner()).await?.ok_or_else(|| FinishFault::NeedsUser.into())
    }
}

struct Reply<'a> {
    user: &'a Session,
    name: &'a PullRef,
    thread: i64,
    login: &'a str,
    body: &'a str,
}

impl Reply<'_> {
    /// Whether the thread ends with it.
    async fn is_there(&self) -> Result<bool> {
        let comments = self.user.comments(self.name).await?.value;
        if !comments.iter().any(|comment| comment.id == self.thread && comment.in_reply_to_id.is_none()) {
            return Err(FinishFault::NoSuchThread { id: self.thread }.into());
        }
        let last = comments.iter().rfind(|comment| comment.in_reply_to_id == Some(self.thread));
        Ok(last.is_some_and(|last| last.user.login == self.login && last.body.trim() == self.body))
    }
}
