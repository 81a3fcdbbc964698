//! The commands with which a person finishes a review: the conversation, files, comments, questions and suggestions.

use clap::Subcommand;
use hermes_core::{
    Result,
    review::{CommentId, FindingId, Place, ReviewId, Reviews, Side},
};
use serde_json::json;

use super::{done, reading, running};
use crate::output::{Exit, Output, plain};

#[derive(Subcommand)]
pub enum Finishing {
    /// Show a pull request's description, checks, discussion and threads
    Conversation {
        /// OWNER/REPO#N, or its URL
        pull: String,
    },
    /// Answer a thread on GitHub, at once
    Reply { pull: String, thread: i64, text: String },
    /// Resolve a thread on GitHub
    Resolve {
        pull: String,
        thread: i64,
        /// Reopen it
        #[arg(long)]
        undo: bool,
    },
    /// Show a review's files with their viewed marks, your comments and your questions
    Worksheet { review: i64 },
    /// Mark a file as viewed, until its changes change
    Viewed {
        review: i64,
        path: String,
        /// Take the mark off
        #[arg(long)]
        undo: bool,
    },
    /// Print the diff that a review read
    Changes {
        review: i64,
        /// Only what has changed since your last review
        #[arg(long)]
        since: bool,
        /// The files that were left out, such as lock files
        #[arg(long, conflicts_with = "since")]
        skipped: bool,
    },
    /// Print one of a review's files whole
    File { review: i64, path: String },
    /// Comment on some lines; it goes to GitHub with `post`
    Comment {
        review: i64,
        /// PATH:LINE or PATH:FIRST-LAST
        place: String,
        text: String,
        /// The lines are those of the file before the change
        #[arg(long)]
        old: bool,
    },
    /// Reword a comment that is not posted yet
    EditComment { comment: i64, text: String },
    /// Delete a comment that is not posted yet
    DeleteComment {
        comment: i64,
        /// Bring it back
        #[arg(long)]
        undo: bool,
    },
    /// Ask the model about some lines or a finding
    Ask {
        review: i64,
        /// PATH:LINE, PATH:FIRST-LAST, or a finding's number
        about: String,
        question: String,
        /// The lines are those of the file before the change
        #[arg(long)]
        old: bool,
    },
    /// Write a finding's suggestion into the checkout that was reviewed
    Apply {
        finding: i64,
        /// Put the earlier lines back
        #[arg(long)]
        undo: bool,
    },
    /// Print the findings and your comments as a prompt for a coding agent
    Prompt {
        review: i64,
        /// Only this one
        #[arg(long)]
        finding: Option<i64>,
    },
}

fn place_of(text: &str, old: bool) -> Result<Place> {
    let mut place: Place = text.parse()?;
    place.side = if old { Side::Old } else { Side::New };
    Ok(place)
}

pub async fn run(command: Finishing, reviews: &Reviews, out: &Output) -> Result<Exit> {
    match command {
        Finishing::Conversation { pull } => {
            let conversation = reviews.conversation(&pull).await?;
            out.result(&conversation, || reading::conversation(&conversation, out));
            return Ok(running::report(&conversation.problems, out));
        }
        Finishing::Reply { pull, thread, text } => {
            reviews.reply(&pull, thread, &text).await?;
            done("finish.did.reply", out);
        }
        Finishing::Resolve { pull, thread, undo } => {
            reviews.resolve(&pull, thread, !undo).await?;
            done(if undo { "finish.did.unresolve" } else { "finish.did.resolve" }, out);
        }
        Finishing::Worksheet { review } => {
            let sheet = reviews.worksheet(ReviewId(review)).await?;
            out.result(&sheet, || reading::worksheet(&sheet, out));
        }
        Finishing::Viewed { review, path, undo } => {
            reviews.mark_viewed(ReviewId(review), path.trim_start_matches("./"), !undo).await?;
            done("reviewer.cli.saved", out);
        }
        Finishing::Changes { review, since: true, .. } => {
            let changes = reviews.changes_since(ReviewId(review)).await?;
            out.result(&changes, || reading::diff(&changes.files, out));
            changes.warnings.iter().for_each(|warning| out.warn(warning));
        }
        Finishing::Changes { review, skipped, .. } => {
            let id = reviews.review(ReviewId(review)).await?.summary.id;
            let files = if skipped { reviews.skipped_diff(id).await? } else { reviews.diff(id).await? };
            out.result(&files, || reading::diff(&files, out));
        }
        Finishing::File { review, path } => {
            let text = reviews.file_text(ReviewId(review), path.trim_start_matches("./")).await?;
            out.result(&json!({ "path": path, "text": text }), || plain(&text));
        }
        Finishing::Comment { review, place, text, old } => {
            let comment = reviews.add_comment(ReviewId(review), place_of(&place, old)?, &text).await?;
            out.result(&comment, || out.text("finish.cli.commented", &[("id", &comment.id.0.to_string())]));
        }
        Finishing::EditComment { comment, text } => {
            reviews.edit_comment(CommentId::from(comment), &text, None).await?;
            done("reviewer.cli.saved", out);
        }
        Finishing::DeleteComment { comment, undo } => {
            reviews.discard_comment(CommentId::from(comment), !undo).await?;
            done(if undo { "reviewer.cli.saved" } else { "reviewer.cli.deleted" }, out);
        }
        Finishing::Ask { review, about, question, old } => {
            let answer = match about.trim_start_matches('#').parse::<i64>() {
                Ok(finding) => reviews.ask_about_finding(FindingId(finding), &question).await?,
                Err(_) => {
                    reviews.ask_about_lines(ReviewId(review), place_of(&about, old)?, &question).await?
                }
            };
            out.result(&answer, || plain(&answer.answer));
        }
        Finishing::Apply { finding, undo: false } => {
            reviews.apply_suggestion(FindingId(finding)).await?;
            done("finish.did.apply", out);
        }
        Finishing::Apply { finding, undo: true } => {
            reviews.revert_suggestion(FindingId(finding)).await?;
            done("finish.did.revert", out);
        }
        Finishing::Prompt { review, finding } => {
            let prompt = reviews.agent_prompt(ReviewId(review), finding.map(FindingId)).await?;
            out.result(&json!({ "prompt": prompt }), || plain(&prompt));
        }
    }
    Ok(Exit::Done)
}
