//! Prints what `hdesk research` gives, as JSON or for people.

use std::collections::BTreeMap;

use console::{Style, style, truncate_str};
use hermes_core::{
    Clock, Moment,
    research::{
        Comparison, CritiquePoint, Event, Finding, Plan, Report, ReportAnswer, RunProgress, Status,
        StoredPage, Task, TaskSummary, VersionKind, Work,
        citation::ClaimState,
        compare::{ClaimChange, LineKind, Span},
    },
    services::Usage,
};
use serde::Serialize;
use serde_json::json;

use crate::output::{Output, plain, table};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    report: &'a Report,
    markdown: Option<String>,
}

/// A report or a task, with the title that the user gave it, if any.
#[derive(Serialize)]
struct Titled<'a, T> {
    #[serde(flatten)]
    item: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
}

/// The name that one of the core's enums has in JSON.
pub fn name(value: &impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

fn label(group: &str, value: &impl Serialize, out: &Output) -> String {
    out.text(&format!("research.cli.{group}.{}", name(value)), &[])
}

fn cell(text: &str, width: usize) -> String {
    truncate_str(&plain(text).replace(['\n', '\t'], " "), width, "…").into_owned()
}

fn time(at: Moment, format: &str, clock: &Clock) -> String {
    at.in_zone(&clock.zone()).strftime(format).to_string()
}

fn status(status: Status, out: &Output) -> String {
    let colour = match status {
        Status::Done => Style::new().green(),
        Status::Failed => Style::new().red(),
        _ => Style::new().yellow(),
    };
    colour.apply_to(label("status", &status, out)).to_string()
}

pub fn spending(usage: &Usage, out: &Output) -> String {
    let tokens =
        format!("{}{}", if usage.estimated { "≈" } else { "" }, usage.input_tokens + usage.output_tokens);
    let calls = out.text("research.cli.tokens", &[("tokens", &tokens), ("count", &usage.calls.to_string())]);
    calls + &usage.cost.map(|cost| format!(", ${cost:.4}")).unwrap_or_default()
}

/// The report goes to stdout, so that it can be saved as it is, and the remarks on it to stderr.
pub fn report(report: &Report, title: Option<&str>, out: &Output) {
    let shown = Titled { item: Shown { report, markdown: report.markdown_titled(title) }, title };
    out.result(&shown, || plain(shown.item.markdown.as_deref().unwrap_or_default()));

    let id = report.id.0.to_string();
    if !out.json {
        if !report.critique.is_empty() {
            let points: Vec<String> =
                report.critique.iter().map(|point| critique_point(point, out)).collect();
            out.note(&format!("\n{}\n{}", out.text("research.cli.critique", &[]), points.join("\n")));
        }
        let (version, status) = (report.version.to_string(), label("status", &report.status, out));
        let heading =
            out.text("research.cli.heading", &[("id", &id), ("version", &version), ("status", &status)]);
        match report.usage.calls {
            0 => out.note(&format!("\n{heading}")),
            _ => out.note(&format!("\n{heading} · {}", spending(&report.usage, out))),
        }
        if report.digest && report.body.is_some() {
            out.note(&out.text("research.cli.digest", &[]));
        }
    }
    for skipped in &report.skipped {
        let reason = skipped.reason.message(out.language);
        out.note(&out.text("research.cli.skipped", &[("path", &skipped.path), ("reason", &reason)]));
    }
    report.warnings.iter().for_each(|warning| out.note(&warning.message(out.language)));
    if let Some(error) = &report.error {
        out.failure(error);
    }
    if !matches!(report.status, Status::Done | Status::Running) {
        out.note(&out.text("research.cli.resume", &[("id", &id)]));
    }
}

fn critique_point(point: &CritiquePoint, out: &Output) -> String {
    let outcome =
        point.outcome.map_or_else(|| label("outcome", &"open", out), |it| label("outcome", &it, out));
    let details = [&point.passage, &point.note].into_iter().filter(|text| !text.is_empty());
    details.fold(format!("- [{outcome}] {}", point.problem), |all, text| format!("{all}\n    {text}"))
}

pub fn comparison(comparison: &Comparison, out: &Output) {
    let spans = |sign: &str, spans: &[Span], colour: Style| {
        let span = |span: &Span| {
            let colour = if span.changed { colour.clone().reverse() } else { colour.clone() };
            colour.apply_to(plain(&span.text)).to_string()
        };
        format!("{} {}", colour.apply_to(sign), spans.iter().map(span).collect::<String>())
    };
    let removed = |old: &[Span]| spans("-", old, Style::new().red());
    let added = |new: &[Span]| spans("+", new, Style::new().green());
    let claim = |change: &ClaimChange| {
        let old = (!change.old.is_empty()).then(|| format!("\n  {}", removed(&change.old)));
        let new = (!change.new.is_empty()).then(|| format!("\n  {}", added(&change.new)));
        label("change", &change.kind, out) + &old.unwrap_or_default() + &new.unwrap_or_default()
    };
    out.result(comparison, || {
        let lines = comparison.lines.iter().map(|line| match line.kind {
            LineKind::Same => format!("  {}", plain(&line.text())),
            LineKind::Removed => removed(&line.spans),
            LineKind::Added => added(&line.spans),
        });
        let heading = out.text("research.cli.claims", &[("count", &comparison.unchanged_claims.to_string())]);
        let claims = comparison.claims.iter().map(claim);
        lines.chain([format!("\n{}", style(heading).bold())]).chain(claims).collect::<Vec<_>>().join("\n")
    });
}

pub fn tasks(
    tasks: &[TaskSummary],
    titles: &BTreeMap<i64, String>,
    is_filtered: bool,
    clock: &Clock,
    out: &Output,
) {
    let title = |task: &TaskSummary| titles.get(&task.id.0).map(String::as_str);
    let row = |task: &TaskSummary| {
        vec![
            format!("{}{}", task.id.0, if task.pinned { "*" } else { "" }),
            status(task.status, out),
            format!("v{}", task.version),
            time(task.updated_at, "%Y-%m-%d %H:%M", clock),
            cell(title(task).unwrap_or(&task.goal), 60),
            style(task.tags.iter().map(|tag| format!("#{} ", plain(tag))).collect::<String>())
                .dim()
                .to_string(),
        ]
    };
    let titled: Vec<_> = tasks.iter().map(|task| Titled { item: task, title: title(task) }).collect();
    out.result(&titled, || match tasks {
        [] => out.text(if is_filtered { "research.cli.no_match" } else { "research.cli.no_tasks" }, &[]),
        _ => table(&tasks.iter().map(row).collect::<Vec<_>>()),
    });
}

pub fn versions(task: &Task, clock: &Clock, out: &Output) {
    let rows = task.versions.iter().map(|it| {
        let what = match (it.parent, it.request.as_str()) {
            (None, _) => cell(&task.summary.goal, 70),
            (Some(parent), "") if it.kind == VersionKind::FollowUp => {
                format!("v{parent} → {}", out.text("research.rerun.label", &[]))
            }
            (Some(parent), "") => format!("v{parent} → {}", out.text("research.event.edited", &[])),
            (Some(parent), request) => format!("v{parent} → {}", cell(request, 64)),
        };
        vec![
            format!("v{}", it.version),
            status(it.status, out),
            time(it.created_at, "%Y-%m-%d %H:%M", clock),
            what,
        ]
    });
    out.result(task, || table(&rows.collect::<Vec<_>>()));
}

pub fn timeline(progress: &RunProgress, events: &[Event], clock: &Clock, out: &Output) {
    let row = |name: String, work: &Work| {
        let elapsed = work.elapsed_ms + work.running_since.map_or(0, |since| clock.now().0 - since.0);
        let tools: String =
            work.tools.iter().map(|(tool, count)| format!("{}×{count} ", plain(tool))).collect();
        let spent = if work.usage.calls > 0 { spending(&work.usage, out) } else { String::new() };
        vec![
            name,
            label("state", &work.state, out),
            format!("{:.1} s", elapsed as f64 / 1000.0),
            spent,
            tools,
        ]
    };
    let mut rows = Vec::new();
    for phase in &progress.phases {
        rows.push(row(phase.phase.label(out.language), &phase.work));
        rows.extend(
            phase
                .branches
                .iter()
                .map(|it| row(format!("  {}. {}", it.number, cell(&it.question, 44)), &it.work)),
        );
    }
    let events_told = events.iter().map(|event| {
        let branch = event.branch.map(|number| format!("{number}. ")).unwrap_or_default();
        format!("{}  {branch}{}", style(time(event.at, "%H:%M:%S", clock)).dim(), plain(&event.text))
    });
    let approvals = progress.approvals.iter().map(|approval| {
        out.text(
            "research.cli.approval",
            &[("id", &approval.id.0.to_string()), ("command", &approval.command)],
        )
    });
    let mut whole = json!(progress);
    whole["events"] = json!(events);
    out.result(&whole, || {
        format!("{}\n\n{}", table(&rows), events_told.chain(approvals).collect::<Vec<_>>().join("\n"))
    });
}

pub fn plan(plan: &Plan, out: &Output) -> String {
    let list = |key: &str, items: Vec<&String>| {
        let lines = (1..).zip(items).map(|(number, item): (u32, _)| format!("\n  {number}. {}", plain(item)));
        out.text(key, &[]) + &lines.collect::<String>()
    };
    let sections = list("research.cli.sections", plan.sections.iter().collect());
    let questions = list("research.cli.questions", plan.questions.iter().map(|it| &it.question).collect());
    format!("{}\n\n{sections}\n\n{questions}", plain(&plan.title))
}

pub fn stored_page(page: &StoredPage, out: &Output) {
    out.result(page, || {
        let number = page.page.map(|number| out.text("research.cli.page", &[("page", &number.to_string())]));
        let (title, url) = (style(plain(&page.source.title)).bold(), plain(&page.source.url));
        let quote = style(format!("⟦{}⟧", plain(&page.quote))).reverse();
        format!(
            "{title}\n{url} {}\n\n{}{quote}{}",
            number.unwrap_or_default(),
            plain(&page.before),
            plain(&page.after)
        )
    });
}

pub fn judgements(report: &Report, out: &Output) {
    let cited =
        report.claims.iter().zip(report.ratings()).filter(|(claim, _)| claim.check != ClaimState::Uncited);
    let lines = cited.map(|(claim, rating)| {
        let line = format!("[{}] {}\n    {}", rating.verdict.label(out.language), claim.text, rating.reason);
        plain(line.trim_end())
    });
    out.result(&Shown { report, markdown: report.markdown() }, || lines.collect::<Vec<_>>().join("\n"));
}

/// The answer, then each quote that it cites and each sentence that failed the check.
pub fn answer(answer: &ReportAnswer, out: &Output) -> String {
    let cited = answer.claims.iter().flat_map(|claim| claim.evidence.iter().zip(&claim.quotes));
    let quotes: BTreeMap<&u32, &String> = cited.filter(|_| !answer.digest).collect();
    let mut lines = vec![answer.markdown.clone(), String::new()];
    lines.extend(quotes.iter().map(|(number, quote)| format!("[{number}] {quote}")));
    for claim in &answer.claims {
        lines.extend(
            claim.missing.iter().map(|it| format!("⚠ {} ({})", claim.text, it.message(out.language))),
        );
    }
    lines.extend(answer.digest.then(|| out.text("research.cli.digest", &[])));
    plain(&lines.join("\n"))
}

pub fn answers(answers: &[ReportAnswer], out: &Output) {
    let both = |(number, it): (u32, &ReportAnswer)| {
        format!("{number}. {}\n{}", style(plain(&it.question)).bold(), answer(it, out))
    };
    out.result(&answers, || (1..).zip(answers).map(both).collect::<Vec<_>>().join("\n\n"));
}

pub fn findings(findings: &[Finding], out: &Output) {
    let entry = |it: &Finding| {
        let origin = plain(&format!("#{} {} {}", it.task.0, it.source.title, it.source.url));
        format!("{}\n{}", plain(&it.quote), style(origin).dim())
    };
    out.result(&findings, || match findings {
        [] => out.text("research.cli.no_match", &[]),
        _ => findings.iter().map(entry).collect::<Vec<_>>().join("\n\n"),
    });
}
