//! An agent finds and reads reports, and has new ones written.

use std::{collections::BTreeSet, ops::Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::Agent;
use crate::{
    ErrorKind, Result,
    api::{
        Access::{Read, Write},
        Table,
    },
    error::Fault,
    research::{Report, Status, TaskId, TaskOptions},
    settings::Depth,
};

const MOST_REPORTS: u32 = 10;
const MOST_QUOTES: u32 = 5;
/// In bytes. With its quotes, a page stays near 5,000 tokens.
const PAGE: usize = 8000;

#[derive(Deserialize, TS, JsonSchema)]
struct Search {
    /// Words that must all occur.
    query: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OnePage {
    id: TaskId,
    /// The newest if absent.
    version: Option<u32>,
    /// From 1.
    page: Option<usize>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Start {
    /// The question that the report should answer.
    goal: String,
    /// The user's setting if absent.
    depth: Option<Depth>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneTask {
    id: TaskId,
}

pub(super) fn add_to(table: &mut Table<Agent>) {
    table.add("report_search", Read, "Finds research reports, and quotes that they stored", search);
    let about =
        "One page of a report, with the quotes that its [n] cite and the sentences that failed the check";
    table.add("report_read", Read, about, async |agent, it: OnePage| {
        let report = agent.desk.research().report(it.id, it.version).await?;
        page(&agent, report, it.page.unwrap_or(1)).await
    });
    let about =
        "Starts research on the web with the user's model. It takes minutes: call research_result next";
    table.add("research_start", Write, about, async |agent, it: Start| {
        let options = TaskOptions { depth: it.depth, review_plan: Some(false), ..TaskOptions::default() };
        let started = agent.desk.research().start(&it.goal, options).await?;
        Ok(json!({ "id": started.id, "status": Status::Running }))
    });
    let about =
        "Waits up to 45 s for research to end, and gives its first page. Call again while it is running";
    table.add("research_result", Read, about, result);
    let about = "Takes up research that was interrupted or failed, keeping its finished steps";
    table.add("research_resume", Write, about, async |agent, it: OneTask| {
        agent.desk.research().resume_task(it.id, None).await?;
        Ok(json!({ "id": it.id }))
    });
}

async fn search(agent: Agent, it: Search) -> Result<Value> {
    let research = agent.desk.research();
    let (tasks, quotes) =
        (research.search(&it.query, MOST_REPORTS).await?, research.recall(&it.query, MOST_QUOTES).await?);
    let reports = tasks.iter().map(|task| {
        let updated_at = agent.time(task.updated_at);
        json!({ "id": task.id, "goal": task.goal, "status": task.status, "opening": task.summary, "updated_at": updated_at })
    });
    let quotes = quotes
        .iter()
        .map(|found| json!({ "report": found.task, "quote": found.quote, "url": found.source.url }));
    Ok(json!({ "reports": Vec::from_iter(reports), "quotes": Vec::from_iter(quotes) }))
}

async fn result(agent: Agent, it: OneTask) -> Result<Value> {
    let research = agent.desk.research();
    let progress = agent
        .wait_for(
            || research.progress(it.id, None),
            |now| now.status != Status::Running || now.awaiting.is_some(),
        )
        .await?;
    let mut first = page(&agent, research.report(it.id, None).await?, 1).await?;
    // Only the user can answer, in the app.
    first["waits_for_user"] = json!(progress.awaiting);
    Ok(first)
}

async fn page(agent: &Agent, report: Report, number: usize) -> Result<Value> {
    let body = report.body.as_deref().unwrap_or_default();
    let pages = pages(body);
    let range = number.checked_sub(1).and_then(|index| pages.get(index));
    let range = range.ok_or(ToolFault::NoPage { pages: pages.len() })?;
    let claims = Vec::from_iter(report.claims.iter().filter(|claim| range.contains(&claim.range.start)));
    let cited = BTreeSet::from_iter(claims.iter().flat_map(|claim| &claim.evidence));
    let quotes =
        Vec::from_iter(report.evidence.iter().filter(|it| cited.contains(&it.number)).map(|evidence| {
            let source = report.sources.iter().find(|source| source.id == evidence.source);
            let (title, url) = source.map(|source| (&source.title, &source.url)).unzip();
            json!({ "n": evidence.number, "quote": evidence.quote, "title": title, "url": url })
        }));
    let rated = report.claims.iter().zip(report.ratings());
    let failed = rated.filter(|(claim, rating)| range.contains(&claim.range.start) && rating.is_failure());
    let failed = Vec::from_iter(
        failed.map(|(claim, rating)| json!({ "sentence": claim.text, "verdict": rating.verdict, "reason": rating.reason })),
    );
    let skipped = report.skipped.iter().map(|document| &document.reason);
    let problems = Vec::from_iter(report.error.iter().chain(&report.warnings).chain(skipped).cloned());
    let problems = agent.worded(problems).await?;
    Ok(json!({
        "id": report.id,
        "version": report.version,
        "goal": report.goal,
        "status": report.status,
        "page": number,
        "pages": pages.len(),
        "text": &body[range.clone()],
        "quotes": quotes,
        "not_supported": failed,
        "problems": problems,
    }))
}

/// Cuts between paragraphs, or where a page holds no such place, between characters. There is always a first page.
fn pages(text: &str) -> Vec<Range<usize>> {
    let (mut pages, mut start) = (Vec::new(), 0);
    while text.len() - start > PAGE {
        let full = &text[start..text.floor_char_boundary(start + PAGE)];
        let end = start + full.rfind("\n\n").map_or(full.len(), |at| at + 2);
        pages.push(start..end);
        start = end;
    }
    pages.push(start..text.len());
    pages
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum ToolFault {
    NoPage { pages: usize },
}

impl Fault for ToolFault {
    const AREA: &'static str = "tool";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_hold_the_whole_text_once() {
        let paragraphs = "潮汐发电的成本很高。[1]\n\n".repeat(900);
        for text in ["", "One line.", &"潮".repeat(9000), &paragraphs] {
            let pages = pages(text);
            assert!(pages.iter().all(|page| page.len() <= PAGE));
            assert_eq!(String::from_iter(pages.into_iter().map(|page| &text[page])), text);
        }
        assert!(pages(&paragraphs).into_iter().all(|page| paragraphs[page].ends_with("\n\n")));
    }

    #[test]
    fn faults_are_worded() {
        crate::error::assert_worded::<ToolFault>();
    }
}
