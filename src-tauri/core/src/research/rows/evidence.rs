//! Rows of evidence. Each is a range of a stored page, and belongs to the version that found it and to every
//! version that was made from that one, up to a re-run.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use super::{
    Json, all, json,
    sources::{self, Quote},
    versions::VersionId,
};
use crate::{
    Error, Result,
    research::{
        Evidence, Source, SourceId, TaskId,
        citation::{self, Cited, Claim, Context},
        outline::Outline,
    },
    store::Tx,
};

/// Evidence with what a prompt says about it.
#[derive(Clone)]
pub(in crate::research) struct SourcedEvidence {
    pub evidence: Evidence,
    pub source: Source,
    /// What it was found for. Empty for background, which is there only while the report is written.
    pub question: String,
    /// The headings above it, and the head of its table.
    pub place: String,
}

impl SourcedEvidence {
    pub fn is_background(&self) -> bool {
        self.question.is_empty()
    }
}

/// By number.
pub(in crate::research) fn of_version(db: &Connection, version: VersionId) -> Result<Vec<SourcedEvidence>> {
    of_versions(db, "id = ?1", version.0)
}

/// That of every finished version which has not been discarded.
pub(in crate::research) fn of_reports(db: &Connection, task: TaskId) -> Result<Vec<SourcedEvidence>> {
    of_versions(db, "task_id = ?1 AND status = 'done' AND NOT discarded", task.0)
}

/// Begins a query with `lineage`: the versions that meet `condition`, and those whose evidence they inherit.
fn lineage(condition: &str) -> String {
    format!(
        "WITH RECURSIVE lineage AS (
             SELECT id, task_id, parent, numbered_after FROM research_versions WHERE {condition}
             UNION SELECT p.id, p.task_id, p.parent, p.numbered_after FROM lineage child
                   JOIN research_versions p ON p.task_id = child.task_id AND p.number = child.parent
                   WHERE child.numbered_after IS NULL
         )"
    )
}

fn of_versions(db: &Connection, condition: &str, id: i64) -> Result<Vec<SourcedEvidence>> {
    let sql = format!(
        "{}
         SELECT {}, number, start, length, page, chosen_by, question FROM lineage
         JOIN research_evidence e ON e.version_id = lineage.id JOIN research_sources s ON s.id = e.source_id
         ORDER BY number",
        lineage(condition),
        sources::COLUMNS
    );
    let mut found = all(db, &sql, [id], |row| {
        let (source, start, length): (_, u32, u32) =
            (sources::source(row)?, row.get("start")?, row.get("length")?);
        let evidence = Evidence {
            number: row.get("number")?,
            source: source.id,
            quote: String::new(),
            start,
            end: start + length,
            page: row.get("page")?,
            chosen_by: json(row, "chosen_by")?,
        };
        Ok(SourcedEvidence { evidence, source, question: row.get("question")?, place: String::new() })
    })?;
    let mut by_source: HashMap<SourceId, Vec<&mut SourcedEvidence>> = HashMap::new();
    for item in &mut found {
        by_source.entry(item.source.id).or_default().push(item);
    }
    for (source, items) in by_source {
        let text = sources::page(db, source)?.text;
        let outline = Outline::of(&text);
        for SourcedEvidence { evidence, place, .. } in items {
            *place = outline.place(evidence.start as usize);
            let quote = text.get(evidence.start as usize..evidence.end as usize);
            evidence.quote =
                quote.ok_or_else(|| Error::internal("evidence lies outside its page"))?.to_owned();
        }
    }
    Ok(found)
}

/// Gives the next numbers to `quotes`, each with its question, but not to words that the version holds already.
pub(in crate::research) fn add<'a>(
    tx: &Tx,
    version: VersionId,
    quotes: impl Iterator<Item = (&'a str, &'a Quote)>,
) -> Result<()> {
    let known = of_version(tx, version)?;
    let mut number = last_number(tx, version)?;
    let mut held: Vec<&str> = known.iter().map(|it| it.evidence.quote.as_str()).collect();
    for (question, quote) in quotes {
        if !held.iter().any(|other| other.contains(quote.text.as_str())) {
            held.push(&quote.text);
            number = after(number);
            insert(tx, version, number, question, quote)?;
        }
    }
    Ok(())
}

/// The highest number that the version, or any that it was made from, has given.
pub(in crate::research) fn last_number(db: &Connection, version: VersionId) -> Result<u32> {
    let sql = lineage("id = ?1")
        + "SELECT max(max(coalesce(numbered_after, 0), coalesce(number, 0)))
           FROM lineage LEFT JOIN research_evidence ON version_id = lineage.id";
    Ok(db.query_row(&sql, [version.0], |row| row.get(0))?)
}

/// Gives the next numbers to `passages`. The caller has kept them clear of the evidence.
pub(in crate::research) fn add_background(tx: &Tx, version: VersionId, passages: &[Quote]) -> Result<()> {
    let last = last_number(tx, version)?;
    let numbers = std::iter::successors(Some(after(last)), |number| Some(after(*number)));
    numbers.zip(passages).try_for_each(|(number, quote)| insert(tx, version, number, "", quote))
}

/// `[1900]` to `[2099]` read as years, so no evidence has those numbers.
pub(in crate::research) fn after(number: u32) -> u32 {
    if number == 1899 { 2100 } else { number + 1 }
}

pub(in crate::research) fn insert(
    tx: &Tx,
    version: VersionId,
    number: u32,
    question: &str,
    quote: &Quote,
) -> Result<()> {
    let Quote { source, start, text, page, chosen_by } = quote;
    let values =
        params![version.0, number, source.0, start, text.len() as u32, page, Json(chosen_by), question];
    tx.prepare_cached("INSERT INTO research_evidence VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)")?
        .execute(values)?;
    Ok(())
}

/// Makes what is left of the background ordinary evidence for `question`.
pub(in crate::research) fn keep_background(tx: &Tx, version: VersionId, question: &str) -> Result<()> {
    let sql = "UPDATE research_evidence SET question = ?2 WHERE version_id = ?1 AND question = ''";
    Ok(tx.execute(sql, params![version.0, question]).map(drop)?)
}

/// Removes those of `numbers` that the version found itself. It must be unfinished, so that none depends on it.
pub(in crate::research) fn remove(tx: &Tx, version: VersionId, numbers: &[u32]) -> Result<()> {
    let sql =
        "DELETE FROM research_evidence WHERE version_id = ?1 AND number IN (SELECT value FROM json_each(?2))";
    Ok(tx.execute(sql, params![version.0, Json(numbers)]).map(drop)?)
}

/// The claims of `markdown`, checked against `evidence` as it stands in its pages.
pub(in crate::research) fn check(
    db: &Connection,
    markdown: &str,
    evidence: &[SourcedEvidence],
    goal: &str,
) -> Result<Vec<Claim>> {
    let mut by_source: Vec<&Evidence> = evidence.iter().map(|it| &it.evidence).collect();
    by_source.sort_by_key(|it| it.source.0);
    let mut contexts = HashMap::new();
    let markers = citation::find_markers(markdown);
    let numbers: HashSet<u32> = markers.into_iter().flat_map(|marker| marker.numbers).collect();
    let in_use: Vec<&Evidence> =
        by_source.iter().copied().filter(|it| numbers.contains(&it.number)).collect();
    for quotes in in_use.chunk_by(|a, b| a.source == b.source) {
        let page = sources::page(db, quotes[0].source)?;
        let context =
            |it: &Evidence| Context::of(&page.source, &page.text, it.start as usize..it.end as usize);
        contexts.extend(quotes.iter().map(|it| (it.number, context(it))));
    }
    let cited: Vec<Cited<'_>> =
        by_source.iter().map(|it| Cited { number: it.number, quote: &it.quote }).collect();
    Ok(citation::check_in_context(markdown, &cited, &contexts, goal))
}

/// The text before and after each of `quotes`, by number, as far as the check looks.
pub(in crate::research) fn surroundings(
    db: &Connection,
    mut quotes: Vec<Evidence>,
) -> Result<HashMap<u32, (String, String)>> {
    quotes.sort_by_key(|it| it.source);
    let mut around = HashMap::new();
    for of_source in quotes.chunk_by(|a, b| a.source == b.source) {
        let text = sources::page(db, of_source[0].source)?.text;
        for it in of_source {
            let (before, after) = Context::beside(&text, it.start as usize..it.end as usize);
            around.insert(it.number, (before.to_owned(), after.to_owned()));
        }
    }
    Ok(around)
}
