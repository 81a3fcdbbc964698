//! A reader's questions about a finished version, and the answers. An answer may cite any passage of the stored
//! sources. Those that are not evidence get the next numbers, and are kept with the answer and not with the version.

use std::collections::HashMap;

use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Chooser, Evidence, ReportAnswer, Research, Source, SourceId, Started, TaskId,
    citation::without_markers,
    fault::{ResearchFault, required},
    language::ReportLanguage,
    outline::Outline,
    pipeline::{self, Writer},
    prose,
    rows::{
        self, Json,
        evidence::{self, SourcedEvidence},
        json, sources, timeline,
        versions::{self, Version},
    },
};
use crate::{Error, Result, store::Tx};

/// In characters.
const LONGEST_QUESTION: usize = 2000;
/// With the longest question, it still fits a follow-up's request.
const ANSWER_IN_A_REQUEST: usize = 1500;

#[derive(Serialize, TS)]
#[ts(export, export_to = "research/", rename = "ReportConversation")]
pub(crate) struct Conversation {
    /// Oldest first.
    answers: Vec<ReportAnswer>,
    /// What they cite beyond the version's own, by number.
    evidence: Vec<Evidence>,
    sources: Vec<Source>,
}

/// As an answer's row has it.
#[derive(Serialize, Deserialize)]
struct Passage {
    number: u32,
    source: SourceId,
    start: u32,
    end: u32,
    page: Option<u32>,
}

impl Research {
    /// Answers from the report, the earlier answers and the stored sources, and keeps the answer with the version.
    /// With no model, gives the nearest quotes.
    pub async fn ask(&self, id: TaskId, version: u32, question: &str) -> Result<ReportAnswer> {
        let question = required(question, LONGEST_QUESTION)?.to_owned();
        let run = self.reopen(id, version, Some(&question)).await?;
        let (mut writer, asked_of) = (Writer::new(&run).await?, run.version.clone());
        let (version, digest) = (run.version.id, run.config().digest);
        let load = move |db: &Connection| Ok((turns(db, &asked_of)?, timeline::spending(db, version)?.len()));
        let ((earlier, kept), calls_before) = self.context.store.read(load).await?;
        writer.evidence.extend(kept);
        let known = writer.evidence.len();
        let markdown = pipeline::answer(&mut writer, &earlier, &question).await;

        // Also after a failure, so that its spending and warnings are on disk before this returns.
        run.journal.commit(|_| Ok(())).await?;
        let markdown = markdown?;
        let spending = self.context.store.read(move |db| timeline::spending(db, version)).await?;
        let answer = ReportAnswer {
            claims: writer.check(&markdown).await?,
            question,
            markdown,
            digest,
            usage: timeline::total(spending.iter().skip(calls_before)),
            asked_at: self.context.clock.now(),
        };
        let passage = |it: &SourcedEvidence| {
            let Evidence { number, source, start, end, page, .. } = it.evidence;
            Passage { number, source, start, end, page }
        };
        let passages: Vec<Passage> = writer.evidence[known..].iter().map(passage).collect();
        let ReportAnswer { question, markdown, usage, asked_at, .. } = answer.clone();
        let save = move |tx: &Tx| {
            // An answer that was saved meanwhile has given its passages the same numbers.
            let others = "SELECT count(*) FROM (SELECT passages FROM research_answers WHERE version_id = ?1
                          ORDER BY id LIMIT -1 OFFSET ?2) WHERE passages != '[]'";
            let clashes: u32 =
                tx.query_row(others, params![version.0, earlier.len() as u32], |row| row.get(0))?;
            if clashes > 0 && !passages.is_empty() {
                return Err(ResearchFault::AnsweredMeanwhile.into());
            }
            let sql = "INSERT INTO research_answers (version_id, asked_at, question, digest, usage, markdown, passages)
                       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
            tx.execute(
                sql,
                params![version.0, asked_at, question, digest, Json(usage), markdown, Json(passages)],
            )?;
            Ok(())
        };
        run.journal.commit(save).await?;
        Ok(answer)
    }

    /// The questions put to a version, oldest first.
    pub async fn answers(&self, id: TaskId, version: u32) -> Result<Vec<ReportAnswer>> {
        Ok(self.conversation(id, version).await?.answers)
    }

    pub(crate) async fn conversation(&self, id: TaskId, version: u32) -> Result<Conversation> {
        let load = move |db: &Connection| {
            let version = versions::find(db, id, Some(version))?;
            let (mut answers, kept) = turns(db, &version)?;
            let all = [evidence::of_version(db, version.id)?, kept.clone()].concat();
            for answer in &mut answers {
                answer.claims = evidence::check(db, &answer.markdown, &all, &version.config.goal)?;
            }
            let (evidence, mut sources): (Vec<Evidence>, Vec<Source>) =
                kept.into_iter().map(|it| (it.evidence, it.source)).unzip();
            sources.sort_by_key(|source| source.id);
            sources.dedup();
            Ok(Conversation { answers, evidence, sources })
        };
        self.context.store.read(load).await
    }

    /// Starts the next version, which is to take in this one's answer with this number, from 1.
    pub async fn follow_up_on_answer(&self, id: TaskId, version: u32, number: u32) -> Result<Started> {
        let answers = self.answers(id, version).await?;
        let answer = number.checked_sub(1).and_then(|index| answers.get(index as usize));
        let answer = answer.ok_or(ResearchFault::NoSuchAnswer { number })?;
        // Its numbers mean nothing to the next version, which finds the passages again by their words.
        let found = prose::clip(&prose::one_line(&without_markers(&answer.markdown)), ANSWER_IN_A_REQUEST);
        let language = ReportLanguage::choose("", &answer.question).locale();
        let request = language.text("ask.request", &[("question", &answer.question), ("answer", &found)]);
        self.follow_up(id, Some(version), &request).await
    }
}

/// A version's answers, unchecked, and the passages that they keep.
pub(super) fn turns(db: &Connection, version: &Version) -> Result<(Vec<ReportAnswer>, Vec<SourcedEvidence>)> {
    let read = |row: &Row| {
        let answer = ReportAnswer {
            question: row.get("question")?,
            claims: Vec::new(),
            markdown: row.get("markdown")?,
            digest: row.get("digest")?,
            usage: json(row, "usage")?,
            asked_at: row.get("asked_at")?,
        };
        Ok((answer, json::<Vec<Passage>>(row, "passages")?))
    };
    let sql = "SELECT * FROM research_answers WHERE version_id = ?1 ORDER BY id";
    let (mut answers, mut by_source) = (Vec::new(), HashMap::<SourceId, Vec<Passage>>::new());
    for (answer, passages) in rows::all(db, sql, [version.id.0], read)? {
        answers.push(answer);
        passages.into_iter().for_each(|it| by_source.entry(it.source).or_default().push(it));
    }
    let mut kept = Vec::new();
    for (source, passages) in by_source {
        let stored = sources::page(db, source)?;
        let outline = Outline::of(&stored.text);
        for Passage { number, source, start, end, page } in passages {
            let quote = stored.text.get(start as usize..end as usize);
            let quote = quote.ok_or_else(|| Error::internal("a passage lies outside its page"))?.to_owned();
            kept.push(SourcedEvidence {
                evidence: Evidence { number, source, quote, start, end, page, chosen_by: Chooser::Code },
                source: stored.source.clone(),
                question: String::new(),
                place: outline.place(start as usize),
            });
        }
    }
    kept.sort_by_key(|it| it.evidence.number);
    Ok((answers, kept))
}
