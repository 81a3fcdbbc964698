//! Findings as GitHub Actions annotations, which reach a pull request even when the job's token cannot post.

use hermes_core::review::{Problem, Review, config::Level};

use crate::output::{Output, plain};

fn in_actions() -> bool {
    std::env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true")
}

/// The runner reads commands from both streams, so with `--json` they go to stderr.
pub fn print(review: &Review, out: &Output) {
    if !in_actions() {
        return;
    }
    let mut lines: Vec<String> = review.findings.iter().map(|finding| annotation(&finding.problem)).collect();
    if !review.summary.complete {
        let (summary, title) = (&review.summary, out.text("reviewer.post.title", &[]));
        let message = format!("{}: {}", summary.subject, summary.headline(out.language));
        lines.insert(0, format!("::error title={}::{}", property(&title), data(&message)));
    }
    match out.json {
        true => lines.iter().for_each(|line| out.note(line)),
        false => out.result(&(), || lines.join("\n")),
    }
}

/// Keeps the code and paths in our ordinary output from being read as commands by the runner.
pub fn defused(text: String) -> String {
    if !in_actions() {
        return text;
    }
    let line =
        |line: &str| if line.trim_start().starts_with("::") { format!("| {line}") } else { line.to_owned() };
    text.replace("##[", "## [").lines().map(line).collect::<Vec<_>>().join("\n")
}

fn annotation(problem: &Problem) -> String {
    let Problem { path, line, end_line, rule, message, fix, .. } = problem;
    let command = match problem.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Info => "notice",
    };
    let (file, title, text) = (property(path), property(rule), data(format!("{message}\n{fix}").trim_end()));
    format!("::{command} file={file},line={line},endLine={end_line},title={title}::{text}")
}

fn data(text: &str) -> String {
    plain(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
