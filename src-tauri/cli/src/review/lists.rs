//! The inbox, past reviews, repositories and figures as tables.

use console::{style, truncate_str};
use hermes_core::{
    Moment,
    review::{Estimate, FiguresDetail, Inbox, InboxPull, RepoSettings, Repository, ReviewSummary},
    services::Usage,
};
use serde::Serialize;

use super::findings::headline;
use crate::output::{Output, plain, table};

const TITLE_WIDTH: usize = 56;

/// The name under which a plain enum is serialised, which is also the end of its locale key.
pub fn name_of<T: Serialize>(variant: &T) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

pub fn spent(usage: &Usage, out: &Output) -> String {
    price(usage.input_tokens + usage.output_tokens, usage.cost, usage.estimated, out)
}

fn price(tokens: u64, cost: Option<f64>, is_estimate: bool, out: &Output) -> String {
    let count = format!("{}{tokens}", if is_estimate { "~" } else { "" });
    out.text("reviewer.cli.tokens", &[("count", &count)])
        + &cost.map(|cost| format!(" · ${cost:.4}")).unwrap_or_default()
}

fn title(text: &str) -> String {
    truncate_str(&plain(text).replace(['\n', '\t'], " "), TITLE_WIDTH, "…").into_owned()
}

fn age(then: Moment, now: Moment, out: &Output) -> String {
    let (unit, count) = match (now.0 - then.0).max(0) / 60_000 {
        minutes @ ..60 => ("minutes", minutes),
        minutes @ ..2880 => ("hours", minutes / 60),
        minutes => ("days", minutes / 1440),
    };
    out.text(&format!("reviewer.cli.{unit}"), &[("count", &count.to_string())])
}

fn pull_row(pull: &InboxPull) -> Vec<String> {
    let facts = &pull.facts;
    vec![
        format!("  {}", facts.name()),
        title(&facts.title),
        format!("+{} −{}", facts.additions, facts.deletions),
    ]
}

pub fn inbox(inbox: &Inbox, now: Moment, out: &Output) -> String {
    let row = |pull: &InboxPull| {
        let notes = [
            pull.facts.draft.then(|| out.text("reviewer.unneeded.draft", &[])),
            pull.review.as_ref().map(|review| headline(review, out).to_string()),
            pull.new_commits.then(|| out.text("reviewer.cli.new_commits", &[])),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        [pull_row(pull), vec![plain(&pull.facts.author), age(pull.facts.created_at, now, out), notes]]
            .concat()
    };
    let sections = inbox.sections.iter().map(|state| {
        let rows: Vec<_> =
            inbox.pulls.iter().filter(|pull| pull.sections.contains(&state.section)).map(row).collect();
        let name = style(out.text(&format!("reviewer.section.{}", name_of(&state.section)), &[])).bold();
        let is_known = state.fetched_at.is_some() && state.problems.is_empty();
        let empty = if is_known { "reviewer.cli.none" } else { "reviewer.cli.not_fetched" };
        format!(
            "{name}\n{}",
            if rows.is_empty() { format!("  {}", out.text(empty, &[])) } else { table(&rows) }
        )
    });
    sections.collect::<Vec<_>>().join("\n\n")
}

pub fn estimate(estimate: &Estimate, out: &Output) -> String {
    let text = |prefix: &str, name: String| out.text(&format!("reviewer.{prefix}.{name}"), &[]);
    let sections: Vec<String> =
        estimate.sections.iter().map(|section| text("section", name_of(section))).collect();
    let rows = estimate.pulls.iter().map(|planned| {
        [pull_row(&planned.pull), planned.skip.iter().map(|skip| text("unneeded", name_of(skip))).collect()]
            .concat()
    });
    let count = estimate.pulls.iter().filter(|planned| planned.skip.is_none()).count().to_string();
    let cost = match &estimate.model {
        Some(model) => format!("{} · {}", plain(model), price(estimate.tokens, estimate.cost, true, out)),
        None => out.text("reviewer.rules_only", &[]),
    };
    let total = format!("{} · {cost}", out.text("reviewer.cli.to_review", &[("count", &count)]));
    [sections.join(" · "), table(&rows.collect::<Vec<_>>()), total]
        .join("\n")
        .trim_start_matches('\n')
        .to_owned()
}

pub fn reviews(reviews: &[ReviewSummary], now: Moment, out: &Output) -> String {
    let row = |review: &ReviewSummary| {
        let name = review.pull.as_ref().map(ToString::to_string).unwrap_or_default();
        let when = age(review.created_at, now, out);
        vec![review.id.0.to_string(), name, title(&review.title), when, headline(review, out).to_string()]
    };
    if reviews.is_empty() {
        out.text("reviewer.cli.none", &[])
    } else {
        table(&reviews.iter().map(row).collect::<Vec<_>>())
    }
}

pub fn repositories(repositories: &[Repository]) -> String {
    let row = |repository: &Repository| {
        let tick = if repository.watched { "[x]" } else { "[ ]" };
        vec![
            tick.into(),
            repository.name.to_string(),
            title(repository.description.as_deref().unwrap_or_default()),
        ]
    };
    table(&repositories.iter().map(row).collect::<Vec<_>>())
}

/// Under the names of the flags that set them.
pub fn repo_settings(settings: &RepoSettings) -> String {
    let RepoSettings { watched, auto_post, commit_status, labels, config } = settings;
    let switches = [
        ("watch", *watched),
        ("auto-post", Some(*auto_post)),
        ("status", Some(*commit_status)),
        ("labels", Some(*labels)),
    ];
    let word = |on: Option<bool>| on.map_or("-", |on| if on { "on" } else { "off" });
    let rows = switches.map(|(name, on)| vec![name.to_owned(), word(on).to_owned()]);
    format!("{}\n\n{}", table(&rows), plain(config))
}

pub fn figures(detail: &FiguresDetail, out: &Output) -> String {
    let figures = &detail.figures;
    let heading = |keys: &[&str]| -> Vec<String> {
        keys.iter()
            .map(|key| style(out.text(&format!("reviewer.cli.column.{key}"), &[])).bold().to_string())
            .collect()
    };
    let mut rules = vec![heading(&["rule", "level", "accepted", "dismissed", "rate", "undecided"])];
    rules.extend(figures.rules.iter().map(|figure| {
        let (accepted, dismissed) =
            (figure.acceptance.accepted.to_string(), figure.acceptance.dismissed.to_string());
        let rate = figure.acceptance.percent().map(|percent| format!("{percent}%")).unwrap_or_default();
        let open =
            detail.undecided.iter().find(|open| open.rule == figure.rule && open.level == figure.level);
        let undecided = open.map_or(0, |open| open.count).to_string();
        vec![plain(&figure.rule), figure.level.as_str().into(), accepted, dismissed, rate, undecided]
    }));
    for open in &detail.undecided {
        if !figures.rules.iter().any(|figure| figure.rule == open.rule && figure.level == open.level) {
            let cells = [open.level.as_str(), "0", "0", ""].map(str::to_owned);
            rules.push([&[plain(&open.rule)][..], &cells[..], &[open.count.to_string()][..]].concat());
        }
    }
    let mut months = vec![heading(&["month", "reviews", "spent"])];
    months.extend(
        figures
            .months
            .iter()
            .map(|month| vec![month.month.clone(), month.reviews.to_string(), spent(&month.usage, out)]),
    );
    format!("{}\n\n{}", table(&rules), table(&months))
}
