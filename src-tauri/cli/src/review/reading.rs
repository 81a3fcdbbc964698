//! A pull request's conversation, a worksheet and a diff, for people.

use console::style;
use hermes_core::review::{
    CheckState, Conversation, Message, Thread, ViewedState, Worksheet,
    diff::{FileDiff, Hunk, LineKind},
};

use super::lists::name_of;
use crate::output::{Output, plain, table};

fn heading(key: &str, out: &Output) -> String {
    style(out.text(key, &[])).bold().to_string()
}

fn indented(text: &str) -> String {
    plain(text).lines().map(|line| format!("\n    {line}")).collect()
}

pub fn conversation(conversation: &Conversation, out: &Output) -> String {
    let mut parts = vec![plain(&conversation.description)];
    let checks = conversation.checks.iter().map(|check| {
        let state = style(out.text(&format!("finish.check.{}", name_of(&check.state)), &[]));
        let state = if check.state == CheckState::Failed { state.red() } else { state };
        vec![format!("  {state}"), plain(&check.name), plain(check.url.as_deref().unwrap_or_default())]
    });
    if !conversation.checks.is_empty() {
        parts.push(format!("{}\n{}", heading("finish.checks", out), table(&checks.collect::<Vec<_>>())));
    }
    if !conversation.messages.is_empty() {
        parts.push(heading("finish.discussion", out) + &messages(&conversation.messages, out));
    }
    parts.extend(conversation.threads.iter().map(|it| thread(it, out)));
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() { out.text("reviewer.cli.none", &[]) } else { parts.join("\n\n") }
}

fn messages(messages: &[Message], out: &Output) -> String {
    let one = |message: &Message| {
        let verdict = message.verdict.map(|it| out.text(&format!("finish.said.{}", name_of(&it)), &[]));
        format!(
            "\n  {} {}{}",
            style(plain(&message.author)).cyan(),
            verdict.unwrap_or_default(),
            indented(&message.body)
        )
    };
    messages.iter().map(one).collect()
}

fn thread(thread: &Thread, out: &Output) -> String {
    let mut label = out.text("finish.cli.thread", &[("id", &thread.id.to_string())]);
    for (holds, key) in [
        (thread.resolved, "finish.resolved"),
        (thread.outdated, "finish.outdated"),
        (thread.has_more, "finish.thread.more"),
    ] {
        if holds {
            label += &format!(" · {}", out.text(key, &[]));
        }
    }
    let place = if thread.place.line == 0 { thread.place.path.clone() } else { thread.place.to_string() };
    format!("{}  {}{}", style(plain(&place)).bold(), style(label).dim(), messages(&thread.messages, out))
}

pub fn worksheet(sheet: &Worksheet, out: &Output) -> String {
    let files = sheet.files.iter().map(|file| {
        let tick = if file.state == ViewedState::Viewed { "[x]" } else { "[ ]" };
        let changed =
            (file.state == ViewedState::Changed).then(|| out.text("finish.changed_since_viewed", &[]));
        let size = format!("+{} −{}", file.additions, file.deletions);
        vec![tick.to_owned(), plain(&file.path), size, changed.unwrap_or_default()]
    });
    let mut parts = vec![table(&files.collect::<Vec<_>>())];
    parts.extend(sheet.comments.iter().map(|comment| {
        let mut label = out.text("finish.cli.comment", &[("id", &comment.id.0.to_string())]);
        if comment.outdated {
            label += &format!(" · {}", out.text("finish.outdated", &[]));
        }
        format!(
            "{}  {}{}",
            style(plain(&comment.place.to_string())).bold(),
            style(label).dim(),
            indented(&comment.body)
        )
    }));
    parts.extend(sheet.answers.iter().map(|answer| {
        let place = style(plain(&answer.place.to_string())).bold();
        format!("{place}  {}{}", plain(&answer.question), indented(&answer.answer))
    }));
    parts.join("\n\n")
}

pub fn diff(files: &[FileDiff], out: &Output) -> String {
    let file = |file: &FileDiff| {
        let names = format!("--- a/{}\n+++ b/{}", file.old_path.as_ref().unwrap_or(&file.path), file.path);
        format!("{}\n{}", style(plain(&names)).bold(), file.hunks.iter().map(hunk).collect::<String>())
    };
    if files.is_empty() { out.text("reviewer.cli.none", &[]) } else { files.iter().map(file).collect() }
}

fn hunk(hunk: &Hunk) -> String {
    let count = |but: LineKind| hunk.lines.iter().filter(|line| line.kind != but).count();
    let (old, new) = (count(LineKind::Added), count(LineKind::Removed));
    let header =
        format!("@@ -{},{old} +{},{new} @@ {}", hunk.old_start, hunk.new_start, plain(&hunk.heading));
    let mut text = format!("{}\n", style(header.trim_end()).cyan());
    for line in &hunk.lines {
        let code = plain(&line.text);
        let shown = match line.kind {
            LineKind::Added => style(format!("+{code}")).green(),
            LineKind::Removed => style(format!("-{code}")).red(),
            LineKind::Context => style(format!(" {code}")),
        };
        text += &format!("{shown}\n");
    }
    text
}
