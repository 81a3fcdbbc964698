//! Rows of stored pages. Their text is in `texts`, which all tasks share.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::{Json, all, fingerprint, json};
use crate::{
    Moment, Result,
    research::{Chooser, Origin, Source, SourceId, TaskId, prose},
    services::documents::{Document, SourceLink},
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
    pub links: Vec<SourceLink>,
}

/// A page as it arrives, before it is stored.
pub(in crate::research) struct NewPage {
    pub document: Document,
    pub asked_url: String,
    pub origin: Origin,
    pub snippet_only: bool,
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
               (task_id, url, text_hash, asked_url, title, origin, snippet_only, published, read_at, page_starts, text_id,
                seen_at, links, file_hash, warnings)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?9, ?12, ?13, ?14)
               ON CONFLICT DO UPDATE
               SET origin = ?6, asked_url = ?4, seen_at = iif(?7, seen_at, ?9), links = iif(?7, links, ?12),
                   file_hash = ?13, warnings = ?14
               RETURNING id";
    let values = params![
        task.0,
        url,
        fingerprint(text),
        page.asked_url,
        title,
        Json(page.origin),
        page.snippet_only,
        page.document.published,
        now,
        Json(page_starts),
        tx.keep_text(text)?,
        Json(&page.document.links),
        page.document.file_hash,
        Json(&page.document.warnings)
    ];
    Ok(SourceId(tx.prepare_cached(sql)?.query_row(values, |row| row.get(0))?))
}

/// Gives `task` its own row for another task's page, which then outlives that task.
pub(in crate::research) fn copy(tx: &Tx, task: TaskId, source: SourceId) -> Result<Option<SourceId>> {
    let sql = "INSERT INTO research_sources
               (task_id, url, text_hash, asked_url, title, origin, snippet_only, published, read_at, page_starts, text_id)
               SELECT ?1, url, text_hash, '', title, 'knowledge', snippet_only, published, read_at, page_starts, text_id
               FROM research_sources WHERE id = ?2
               ON CONFLICT DO UPDATE SET url = url RETURNING id";
    Ok(tx.query_row(sql, [task.0, source.0], |row| row.get(0).map(SourceId)).optional()?)
}

pub(in crate::research) fn find(db: &Connection, id: SourceId) -> Result<Source> {
    Ok(db.query_row(&format!("SELECT {COLUMNS} FROM research_sources s WHERE id = ?1"), [id.0], source)?)
}

pub(in crate::research) fn page(db: &Connection, id: SourceId) -> Result<Page> {
    let sql = format!(
        "SELECT {COLUMNS}, page_starts, links, text FROM research_sources s JOIN texts t ON t.id = text_id WHERE s.id = ?1"
    );
    Ok(db.prepare_cached(&sql)?.query_row([id.0], |row| {
        let (page_starts, links) = (json(row, "page_starts")?, json(row, "links")?);
        Ok(Page { source: source(row)?, text: row.get("text")?, page_starts, links })
    })?)
}

/// The file that any task has read under this hash.
pub(in crate::research) fn file(db: &Connection, hash: String) -> Result<Option<Document>> {
    let sql = "SELECT id, warnings FROM research_sources WHERE file_hash = ?1 LIMIT 1";
    let found = all(db, sql, [&hash], |row| Ok((SourceId(row.get("id")?), json(row, "warnings")?)))?;
    let Some((id, warnings)) = found.into_iter().next() else { return Ok(None) };
    let Page { source: Source { url, title, published, .. }, text, page_starts, links } = page(db, id)?;
    Ok(Some(Document { url, title, published, text, page_starts, warnings, links, file_hash: Some(hash) }))
}

pub(in crate::research) fn uploads(db: &Connection, task: TaskId) -> Result<Vec<SourceId>> {
    let sql = "SELECT id FROM research_sources WHERE task_id = ?1 AND origin = 'user' AND url LIKE 'upload:%' ORDER BY id";
    all(db, sql, [task.0], |row| row.get(0).map(SourceId))
}

/// The page that this task got when it last fetched `url` whole, unless that was before `since`.
pub(in crate::research) fn fetched(
    db: &Connection,
    task: TaskId,
    url: &str,
    since: Moment,
) -> Result<Option<SourceId>> {
    let sql = "SELECT id FROM research_sources WHERE task_id = ?1 AND asked_url = ?2 AND NOT snippet_only
               AND seen_at >= ?3 ORDER BY seen_at DESC, id DESC LIMIT 1";
    Ok(all(db, sql, params![task.0, url, since], |row| row.get(0).map(SourceId))?.pop())
}

/// What was asked for to get this page. Empty unless it was fetched for this task.
pub(in crate::research) fn asked_url(db: &Connection, id: SourceId) -> Result<String> {
    Ok(db.query_row("SELECT asked_url FROM research_sources WHERE id = ?1", [id.0], |row| row.get(0))?)
}

/// For each address that was fetched, the newest page, or the snippet if there is no page.
/// By address, so that the order does not depend on which page arrived first.
pub(in crate::research) fn found_by_search(db: &Connection, task: TaskId) -> Result<Vec<SourceId>> {
    let sql = "SELECT id FROM (
                   SELECT id, url, row_number() OVER (PARTITION BY url ORDER BY snippet_only, seen_at DESC, id DESC) AS place
                   FROM research_sources WHERE task_id = ?1 AND asked_url != ''
               ) WHERE place = 1 ORDER BY url";
    all(db, sql, [task.0], |row| row.get(0).map(SourceId))
}

pub(in crate::research) fn addresses(db: &Connection, task: TaskId) -> Result<Vec<String>> {
    all(db, "SELECT DISTINCT url FROM research_sources WHERE task_id = ?1", [task.0], |row| row.get(0))
}
