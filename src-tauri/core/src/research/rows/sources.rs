//! Rows of stored pages, and of the evidence found in them.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::{Json, all, fingerprint, json, versions::VersionId};
use crate::{
    Moment, Result,
    research::{Chooser, Evidence, Origin, Source, SourceId, TaskId, prose},
    services::documents::Document,
    store::Tx,
};

const LONGEST_TITLE: usize = 200;
/// The columns that [`source`] reads, of a table named `s`.
pub(in crate::research) const COLUMNS: &str =
    "s.id AS source_id, s.url, s.title, s.origin, s.snippet_only, s.published, s.read_at";

/// A source with its text.
pub(in crate::research) struct Page {
    pub source: Source,
    pub text: String,
    /// Where each page of a PDF begins in `text`.
    pub page_starts: Vec<usize>,
}

/// A page as it arrives, before it is stored.
pub(in crate::research) struct NewPage {
    pub document: Document,
    pub asked_url: String,
    pub origin: Origin,
    pub snippet_only: bool,
    pub published: Option<String>,
}

/// Words found in a stored page, before they have a number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::research) struct Quote {
    pub source: SourceId,
    pub start: u32,
    pub text: String,
    pub page: Option<u32>,
    pub chosen_by: Chooser,
}

impl Page {
    pub fn quote(&self, range: Range<usize>, chosen_by: Chooser) -> Quote {
        let page = self.page_starts.partition_point(|start| *start <= range.start) as u32;
        Quote {
            source: self.source.id,
            start: range.start as u32,
            text: self.text[range].to_owned(),
            page: (page > 0).then_some(page),
            chosen_by,
        }
    }
}

/// Evidence with what a prompt says about it.
#[derive(Clone)]
pub(in crate::research) struct SourcedEvidence {
    pub evidence: Evidence,
    pub source: Source,
    /// What it was found for.
    pub question: String,
}

pub(in crate::research) fn source(row: &Row) -> rusqlite::Result<Source> {
    Ok(Source {
        id: SourceId(row.get("source_id")?),
        url: row.get("url")?,
        title: row.get("title")?,
        origin: json(row, "origin")?,
        snippet_only: row.get("snippet_only")?,
        published: row.get("published")?,
        read_at: row.get("read_at")?,
    })
}

/// Stores a page, unless the task has this very text from this address already.
pub(in crate::research) fn store(tx: &Tx, task: TaskId, page: &NewPage, now: Moment) -> Result<SourceId> {
    let Document { url, title, text, page_starts, .. } = &page.document;
    let title =
        prose::clip(&prose::one_line(if title.trim().is_empty() { url } else { title }), LONGEST_TITLE);
    let sql = "INSERT INTO research_sources
               (task_id, url, text_hash, asked_url, title, origin, snippet_only, published, read_at, page_starts, text)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
               ON CONFLICT DO UPDATE SET origin = ?6, asked_url = ?4 RETURNING id";
    let values = params![
        task.0,
        url,
        fingerprint(text),
        page.asked_url,
        title,
        Json(page.origin),
        page.snippet_only,
        page.published,
        now,
        Json(page_starts),
        text
    ];
    Ok(SourceId(tx.prepare_cached(sql)?.query_row(values, |row| row.get(0))?))
}

/// Gives `task` its own copy of another task's page, which then outlives that task.
pub(in crate::research) fn copy(tx: &Tx, task: TaskId, source: SourceId) -> Result<Option<SourceId>> {
    let sql = "INSERT INTO research_sources
               (task_id, url, text_hash, asked_url, title, origin, snippet_only, published, read_at, page_starts, text)
               SELECT ?1, url, text_hash, '', title, 'knowledge', snippet_only, published, read_at, page_starts, text
               FROM research_sources WHERE id = ?2
               ON CONFLICT DO UPDATE SET url = url RETURNING id";
    Ok(tx.query_row(sql, [task.0, source.0], |row| row.get(0).map(SourceId)).optional()?)
}

pub(in crate::research) fn page(db: &Connection, id: SourceId) -> Result<Page> {
    let sql = format!("SELECT {COLUMNS}, page_starts, text FROM research_sources s WHERE id = ?1");
    Ok(db.prepare_cached(&sql)?.query_row([id.0], |row| {
        Ok(Page { source: source(row)?, text: row.get("text")?, page_starts: json(row, "page_starts")? })
    })?)
}

/// The page that this task got when it last fetched `url` whole.
pub(in crate::research) fn fetched(db: &Connection, task: TaskId, url: &str) -> Result<Option<SourceId>> {
    let sql =
        "SELECT max(id) FROM research_sources WHERE task_id = ?1 AND asked_url = ?2 AND NOT snippet_only";
    Ok(db.query_row(sql, params![task.0, url], |row| row.get::<_, Option<i64>>(0))?.map(SourceId))
}

pub(in crate::research) fn addresses(db: &Connection, task: TaskId) -> Result<Vec<String>> {
    all(db, "SELECT DISTINCT url FROM research_sources WHERE task_id = ?1", [task.0], |row| row.get(0))
}

pub(in crate::research) fn evidence(db: &Connection, version: VersionId) -> Result<Vec<SourcedEvidence>> {
    let sql = format!(
        "SELECT {COLUMNS}, number, start, page, chosen_by, question, quote FROM research_evidence e
         JOIN research_sources s ON s.id = e.source_id WHERE version_id = ?1 ORDER BY number"
    );
    all(db, &sql, [version.0], |row| {
        let (source, start, quote): (_, u32, String) = (source(row)?, row.get("start")?, row.get("quote")?);
        let evidence = Evidence {
            number: row.get("number")?,
            source: source.id,
            start,
            end: start + quote.len() as u32,
            quote,
            page: row.get("page")?,
            chosen_by: json(row, "chosen_by")?,
        };
        Ok(SourcedEvidence { evidence, source, question: row.get("question")? })
    })
}

/// Gives the next number to `quote`, unless the version's evidence holds its words already.
pub(in crate::research) fn add_evidence(
    tx: &Tx,
    version: VersionId,
    question: &str,
    quote: &Quote,
) -> Result<()> {
    let sql = "INSERT INTO research_evidence
               SELECT ?1, (SELECT coalesce(max(number), 0) + 1 FROM research_evidence WHERE version_id = ?1),
                      ?2, ?3, ?4, ?5, ?6, ?7
               WHERE NOT EXISTS (SELECT 1 FROM research_evidence WHERE version_id = ?1 AND instr(quote, ?7))";
    let Quote { source, start, text, page, chosen_by } = quote;
    tx.prepare_cached(sql)?.execute(params![
        version.0,
        source.0,
        start,
        page,
        Json(chosen_by),
        question,
        text
    ])?;
    Ok(())
}
