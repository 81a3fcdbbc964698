//! A review, and the preview of its posting, for people.

use console::{StyledObject, style};
use hermes_core::review::{
    Finding, Outcome, Problem, ReviewDetail, ReviewSummary, Submission, SubmissionPreview, Verdict,
    config::Level,
};

use super::lists::{name_of, spent};
use crate::output::{Output, plain, table};

/// Files left out on purpose are counted past this many; files that were not read are always named.
const SKIPS_NAMED: usize = 8;
/// Of the reading order and of the filtered findings. `--json` has them all.
const MOST_LISTED: usize = 12;

pub fn review(detail: &ReviewDetail, out: &Output) -> String {
    let (review, summary) = (&detail.review, &detail.review.summary);
    let name =
        summary.pull.as_ref().map(|pull| format!("{pull}  ")).filter(|name| name.trim() != summary.title);
    let mut parts =
        vec![style(plain(&format!("{}{}", name.unwrap_or_default(), summary.title))).bold().to_string()];
    parts.extend(about_the_change(detail, out));
    parts.extend(review.findings.iter().map(|found| finding(found, detail, out)));
    parts.extend(fixed(detail, out));
    parts.extend(filtered(detail, out));

    let (gaps, left_out): (Vec<_>, Vec<_>) = review.skipped.iter().partition(|file| file.gap);
    for (key, files, most) in
        [("reviewer.not_read", gaps, usize::MAX), ("reviewer.cli.left_out", left_out, SKIPS_NAMED)]
    {
        let rows = files
            .iter()
            .take(most)
            .map(|file| vec![format!("  {}", plain(&file.path)), file.reason.in_words(out.language)]);
        let mut list = format!("{}\n{}", out.text(key, &[]), table(&rows.collect::<Vec<_>>()));
        if files.len() > most {
            list += &format!(
                "\n  {}",
                out.text("reviewer.post.more", &[("count", &(files.len() - most).to_string())])
            );
        }
        parts.extend((!files.is_empty()).then_some(list));
    }

    let count =
        |key: &str, count: usize| (count > 0).then(|| out.text(key, &[("count", &count.to_string())]));
    let about = [
        Some(out.text("reviewer.cli.review_number", &[("id", &summary.id.0.to_string())])),
        summary.model.as_deref().map(plain),
        (summary.usage.calls > 0).then(|| spent(&summary.usage, out)),
        count("reviewer.cli.dismissed_count", review.dismissed.len()),
        count("reviewer.cli.held_back", review.held_back),
    ];
    let about = about.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let mut ending = format!("{}\n{}", headline(summary, out).bold(), style(about).dim());
    if summary.posted_at.is_some() {
        let url = summary.posted_url.as_deref().unwrap_or_default();
        ending += &format!("\n{}", out.text("reviewer.cli.on_github", &[("url", url)]));
    }
    parts.push(ending);
    parts.join("\n\n")
}

pub fn headline(summary: &ReviewSummary, out: &Output) -> StyledObject<String> {
    let text = style(summary.headline(out.language));
    match summary.outcome {
        Outcome::Lgtm => text.green(),
        Outcome::Running => text,
        _ if !summary.complete || summary.counts.error > 0 => text.red(),
        Outcome::Findings => text.yellow(),
        _ => text,
    }
}

fn about_the_change(detail: &ReviewDetail, out: &Output) -> Option<String> {
    let mut lines = vec![plain(&detail.summary)];
    if detail.reading_order.len() > 1 {
        let paths = listed(detail.reading_order.iter().map(|path| plain(path)), out).join(" → ");
        lines.push(style(out.text("reviewer.cli.reading_order", &[("paths", &paths)])).dim().to_string());
    }
    (!detail.summary.is_empty()).then(|| lines.join("\n"))
}

fn fixed(detail: &ReviewDetail, out: &Output) -> Option<String> {
    let entries =
        detail.fixed.iter().map(|problem| format!("\n  {}  {}", place(problem), plain(&problem.message)));
    let heading = style(out.text("reviewer.cli.fixed", &[])).green();
    (!detail.fixed.is_empty()).then(|| format!("{heading}{}", entries.collect::<String>()))
}

fn filtered(detail: &ReviewDetail, out: &Output) -> Option<String> {
    let entries = detail.filtered.iter().map(|hidden| {
        let Finding { id, problem, .. } = &hidden.finding;
        let reason = style(plain(&hidden.reason)).dim();
        format!("#{} {}  {}\n    {reason}", id.0, place(problem), plain(&problem.message))
    });
    let entries = listed(entries, out).join("\n  ");
    (!entries.is_empty()).then(|| format!("{}\n  {entries}", out.text("reviewer.cli.filtered", &[])))
}

fn place(problem: &Problem) -> String {
    format!("{}:{}", plain(&problem.path), problem.line)
}

/// The first entries, and the number of the rest.
fn listed(entries: impl ExactSizeIterator<Item = String>, out: &Output) -> Vec<String> {
    let rest = entries.len().saturating_sub(MOST_LISTED);
    let more = (rest > 0).then(|| out.text("reviewer.post.more", &[("count", &rest.to_string())]));
    entries.take(MOST_LISTED).chain(more).collect()
}

fn finding(finding: &Finding, detail: &ReviewDetail, out: &Output) -> String {
    let problem = &finding.problem;
    let level = style(problem.level.as_str()).bold();
    let level = match problem.level {
        Level::Error => level.red(),
        Level::Warning => level.yellow(),
        Level::Info => level.cyan(),
    };
    let mut label = format!("{} #{}", plain(&problem.rule), finding.id.0);
    for (ids, key) in
        [(&detail.carried, "reviewer.cli.carried"), (&detail.untouched, "reviewer.cli.untouched")]
    {
        if ids.contains(&finding.id) {
            label += &format!(" · {}", out.text(key, &[]));
        }
    }
    let mut lines = vec![format!("{level} {}  {}", place(problem), style(label).dim())];
    lines.extend(plain(&problem.code).lines().map(|line| format!("  {} {line}", style("│").dim())));
    lines.push(format!("  {}", plain(&problem.message)));
    if !problem.fix.is_empty() {
        lines.push(format!("  {}", out.text("reviewer.fix", &[("fix", &problem.fix)])));
    }
    let suggestion = plain(problem.suggestion.as_deref().unwrap_or_default());
    lines.extend(suggestion.lines().map(|line| format!("  {} {line}", style("+").green())));
    lines.join("\n")
}

pub fn preview(whole: &SubmissionPreview, submission: &Submission, out: &Output) -> String {
    let (preview, mut parts) = (&whole.preview, Vec::new());
    let has_own_words = submission.verdict != Verdict::Comment
        || !submission.message.is_empty()
        || !whole.own_comments.is_empty();
    if has_own_words {
        let verdict = out.text(&format!("finish.verdict.{}", name_of(&submission.verdict)), &[]);
        let login = whole.user.as_deref().unwrap_or_default();
        parts.push(
            format!("{} ({})\n{}", style(verdict).bold(), plain(login), plain(&submission.message))
                .trim_end()
                .to_owned(),
        );
    }
    for placed in &whole.own_comments {
        let apart = if placed.inline { String::new() } else { out.text("finish.post.in_summary", &[]) };
        let place = style(format!("── {}", plain(&placed.comment.place.to_string()))).bold();
        parts.push(format!("{place} {}\n{}", style(apart).dim(), plain(&placed.comment.body)));
    }
    let nothing = || (!has_own_words).then(|| out.text("reviewer.cli.nothing_new", &[]));
    parts.extend(preview.body.as_deref().map(plain).or_else(nothing));
    for comment in &preview.comments {
        let place = style(format!("── {}:{}", plain(&comment.path), comment.line)).bold();
        parts.push(format!("{place}\n{}", plain(&comment.body)));
    }
    let undecided =
        whole.undecided.iter().map(|finding| format!("#{} {}", finding.id.0, place(&finding.problem)));
    let extras = [
        ("finish.cli.undecided", undecided.collect::<Vec<_>>().join(", ")),
        ("reviewer.cli.status", preview.status.iter().map(name_of).collect()),
        ("reviewer.cli.labels", preview.labels.join(", ")),
        ("reviewer.cli.reviewers", preview.reviewers.join(", ")),
        ("reviewer.cli.author", preview.author.clone().unwrap_or_default()),
    ];
    let named = extras
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| out.text(key, &[("value", value)]));
    let warning =
        (preview.clears_request && !has_own_words).then(|| out.text("reviewer.cli.clears_request", &[]));
    parts.push(named.chain(warning).collect::<Vec<_>>().join("\n"));
    parts.join("\n\n")
}
