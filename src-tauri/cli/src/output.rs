//! Results to stdout, everything else to stderr. Outside text never reaches the terminal as control codes.

use std::{
    io::{self, Write},
    sync::OnceLock,
    time::Duration,
};

use console::{Alignment, measure_text_width, pad_str, style};
use hermes_core::{Error, ErrorKind, Language};
use indicatif::ProgressBar;
use serde::Serialize;

/// Why a result could not be printed.
static UNPRINTED: OnceLock<Error> = OnceLock::new();

/// Ordered so that the worst of several outcomes is their maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    Findings = 1,
    BadInput = 2,
    Unfinished = 3,
}

impl Exit {
    pub fn of(error: &Error) -> Self {
        match error.kind {
            ErrorKind::Input => Self::BadInput,
            ErrorKind::Failed => Self::Unfinished,
        }
    }
}

pub struct Output {
    pub json: bool,
    pub language: Language,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, language: Language::system() }
    }

    pub fn text(&self, key: &str, params: &[(&str, &str)]) -> String {
        plain(&self.language.text(key, params))
    }

    /// Prints `value` as JSON, or what `for_people` makes of it. Pass outside text through [`plain`] there.
    pub fn result<T: Serialize>(&self, value: &T, for_people: impl FnOnce() -> String) {
        let text = if self.json { json_line(value) } else { for_people() };
        if text.is_empty() {
            return;
        }
        let mut stdout = io::stdout().lock();
        let printed = writeln!(stdout, "{}", text.trim_end_matches('\n')).and_then(|()| stdout.flush());
        // A reader such as `head` may close the pipe early.
        if let Some(cause) = printed.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
            UNPRINTED.get_or_init(|| Error::writing(self.text("cli.stdout", &[]).as_ref(), &cause));
        }
    }

    /// Words whatever went wrong, and gives the exit code.
    pub fn end(&self, outcome: Result<Exit, Error>) -> Exit {
        let exit = outcome.unwrap_or_else(|error| self.failure(&error));
        UNPRINTED.get().map_or(exit, |error| self.failure(error))
    }

    /// A warning on stderr.
    pub fn warn(&self, warning: &Error) {
        self.note(&warning.message(self.language));
    }

    /// A remark on stderr.
    pub fn note(&self, text: &str) {
        let _nowhere_to_say_so = writeln!(io::stderr(), "{}", plain(text));
    }

    /// Words `error` on stderr and gives its exit code.
    pub fn failure(&self, error: &Error) -> Exit {
        let label = style(self.text("cli.error", &[])).for_stderr().red().bold();
        let _nowhere_to_say_so = writeln!(io::stderr(), "{label} {}", plain(&error.message(self.language)));
        Exit::of(error)
    }

    /// A spinner on stderr, drawn only on a terminal.
    pub fn progress(&self) -> ProgressBar {
        let spinner = ProgressBar::new_spinner();
        if !spinner.is_hidden() {
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
        spinner
    }
}

fn steers_terminal(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text without escape sequences or direction overrides.
pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(steers_terminal, "\u{fffd}")
}

/// JSON on one line. serde_json escapes only the first 32 control codes, and terminals obey more.
fn json_line<T: Serialize>(value: &T) -> String {
    let json = serde_json::to_string(value).expect("results have only text keys");
    if !json.contains(steers_terminal) {
        return json;
    }
    json.chars()
        .map(|c| if steers_terminal(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() })
        .collect()
}

/// Rows in aligned columns, by display width.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| measure_text_width(cell)).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| pad_str(cell, *width, Alignment::Left, None))
            .collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
