//! The user's questions to the model about some lines or a finding. The answers stay with the review.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Place, Side, required_words};
use crate::{
    Moment, Result,
    review::{
        FindingId, ModelUse, ReviewId, Reviews, RunOptions,
        diff::FileDiff,
        fault::ReviewFault,
        record::{Json, diffs, read},
        rules::MASK,
        source::mask_text,
        triage,
    },
    services::openai::{Prompt, Usage, clip_to_tokens, estimate_tokens},
    store::{Topic, Tx},
};

const INSTRUCTIONS: &str = include_str!("../../../prompts/review_question.md");
const LONGEST_ANSWER: usize = 1_500;
/// In tokens, so that an answer comes while the reader waits.
const MOST_SENT: usize = 32_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct ModelAnswer {
    pub place: Place,
    pub finding: Option<FindingId>,
    pub question: String,
    /// Markdown.
    pub answer: String,
    pub usage: Usage,
    pub asked_at: Moment,
}

/// What a question is about.
struct Focus {
    place: Place,
    code: String,
    finding: Option<(FindingId, String)>,
}

impl Reviews {
    pub async fn ask_about_lines(&self, id: ReviewId, place: Place, question: &str) -> Result<ModelAnswer> {
        let code = self.code_at(id, &place).await?;
        self.answer_question(id, Focus { place, code, finding: None }, question).await
    }

    pub async fn ask_about_finding(&self, id: FindingId, question: &str) -> Result<ModelAnswer> {
        let triage::Located { review, problem, .. } = self.read(move |db, _| triage::locate(db, id)).await?;
        let said =
            format!("{} {}: {}\n{}", problem.level.as_str(), problem.rule, problem.message, problem.fix);
        let place =
            Place { path: problem.path, side: Side::New, line: problem.line, end_line: problem.end_line };
        self.answer_question(review, Focus { place, code: problem.code, finding: Some((id, said)) }, question)
            .await
    }

    async fn answer_question(&self, id: ReviewId, focus: Focus, question: &str) -> Result<ModelAnswer> {
        let question = required_words(question)?;
        let options = RunOptions { model: ModelUse::Required, ..RunOptions::default() };
        let model = self.model_for(&options).await?.ok_or(ReviewFault::NoModel)?;
        let (review, diff, earlier) = self
            .read(move |db, leases| {
                Ok((read::summary(db, leases, id)?, diffs::load(db, id)?, answers(db, id)?))
            })
            .await?;
        // The diff is masked for the secrets of the whole change, and a file only for its own.
        let has_secrets = diff.iter().flat_map(FileDiff::lines).any(|line| line.text.contains(MASK));
        // The whole file only helps, and a pasted diff has none.
        let whole = if has_secrets { None } else { self.file_text(id, &focus.place.path).await.ok() };

        let window = model.window().await;
        let max_tokens = LONGEST_ANSWER.min(window / 4);
        let room = (window - max_tokens).min(MOST_SENT).saturating_sub(estimate_tokens(INSTRUCTIONS) + 100);
        let material =
            Material { title: &review.title, focus: &focus, diff: &diff, whole, earlier: &earlier };
        let user = material.within(room, &question);
        let prompt = Prompt { system: INSTRUCTIONS.to_owned(), user, max_tokens: max_tokens as u32 };
        let reply = model.text(&prompt, &|_| {}).await?;

        let answer = ModelAnswer {
            place: focus.place,
            finding: focus.finding.map(|(id, _)| id),
            question,
            answer: mask_text(&reply.value),
            usage: reply.usage,
            asked_at: self.context.clock.now(),
        };
        let month = self.context.clock.zoned().strftime("%Y-%m").to_string();
        let save = move |tx: &Tx| {
            tx.execute(
                "INSERT INTO review_answers (review_id, answer) VALUES (?1, ?2)",
                (id.0, Json(&answer)),
            )?;
            crate::review::figures::spend(tx, &month, answer.usage)?;
            tx.changed(Topic::Review, Some(id.0)).map(|()| answer)
        };
        self.context.store.write(save).await
    }
}

pub(super) fn answers(db: &Connection, id: ReviewId) -> Result<Vec<ModelAnswer>> {
    let mut query =
        db.prepare_cached("SELECT answer FROM review_answers WHERE review_id = ?1 ORDER BY id")?;
    let rows = query.query_map([id.0], |row| row.get(0).map(|Json(answer)| answer))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

struct Material<'a> {
    title: &'a str,
    focus: &'a Focus,
    diff: &'a [FileDiff],
    whole: Option<String>,
    earlier: &'a [ModelAnswer],
}

impl Material<'_> {
    /// Takes the parts in order of worth until `room` tokens are used, and puts the question last.
    fn within(&self, room: usize, question: &str) -> String {
        let Focus { place, code, finding } = self.focus;
        let question = format!("Question: {}", clip_to_tokens(question, room / 4));
        let side = if place.side == Side::Old { ", as they were before the change" } else { "" };
        let (own, others): (Vec<&FileDiff>, Vec<&FileDiff>) =
            self.diff.iter().partition(|file| file.path == place.path);
        let talk = self.earlier.iter().filter(|earlier| earlier.place == *place);
        let parts = [
            ("lines", format!("{place}{side}\n{code}")),
            ("finding", finding.as_ref().map(|(_, said)| said.clone()).unwrap_or_default()),
            ("earlier_questions", talk.map(|it| format!("Q: {}\nA: {}\n", it.question, it.answer)).collect()),
            ("title", self.title.to_owned()),
            ("diff_of_the_file", own.into_iter().map(numbered).collect()),
            (
                "whole_file",
                self.whole.as_deref().map(|text| around(text, place.line, room / 2)).unwrap_or_default(),
            ),
            ("other_changed_files", others.into_iter().map(numbered).collect()),
        ];
        let (mut left, mut blocks) = (room.saturating_sub(estimate_tokens(&question)), vec![question]);
        for (name, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            let kept = clip_to_tokens(text, left * 2 / 3);
            let rest = if kept.len() < text.len() { "\n(the rest is left out)" } else { "" };
            let block = format!("<{name}>\n{}{rest}\n</{name}>", kept.trim_end());
            left = left.saturating_sub(estimate_tokens(&block));
            blocks.push(block);
        }
        blocks.reverse();
        blocks.join("\n\n")
    }
}

fn numbered(file: &FileDiff) -> String {
    let mut text = format!("## {}\n", file.path);
    for hunk in &file.hunks {
        text += &format!("@@ {}\n", hunk.heading);
        for line in &hunk.lines {
            let number = line.new.map(|number| number.to_string()).unwrap_or_default();
            text += &format!("{number} {}{}\n", line.kind.marker(), line.text);
        }
    }
    text
}

/// The file's numbered lines, from as far above `line` as half of `tokens` reaches.
fn around(text: &str, line: u32, tokens: usize) -> String {
    let lines: Vec<String> =
        (1..).zip(text.lines()).map(|(number, text): (u32, &str)| format!("{number} {text}\n")).collect();
    let (mut first, mut spent) = ((line as usize).min(lines.len()), 0);
    while first > 0 && spent < tokens / 2 {
        first -= 1;
        spent += estimate_tokens(&lines[first]);
    }
    lines[first..].concat()
}
