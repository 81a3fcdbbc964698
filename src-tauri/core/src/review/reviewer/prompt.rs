//! What the model is told besides the code, and how much room that leaves in its window.
//!
//! Every call of a review has the same system message, then what it is shown, and only then its task. A provider
//! that caches the start of a prompt so reads the code once, for both passes and all lookups.

use schemars::JsonSchema;

use super::claim::FullAnswer;
use crate::{
    Language, Result,
    review::{
        Dismissal,
        config::{Config, Depth, DismissReason},
        diff::{FileDiff, FileStatus},
        fault::ReviewFault,
        record::name_of,
        rules::Rule,
        source::{Change, mask_text},
    },
    services::openai::{clip_to_tokens, estimate_tokens, fill, json},
};

const SYSTEM: &str = include_str!("../../../prompts/review.md");
const FIND: &str = include_str!("../../../prompts/review_find.md");
const FIND_BRIEF: &str = include_str!("../../../prompts/review_find_brief.md");

/// Below this the answer is held to two short findings.
const SMALL_WINDOW: usize = 8_000;
const LEAST_ROOM: usize = 200;
/// Even a model with a huge window overlooks more in a longer diff.
const MOST_DIFF_TOKENS: usize = 8_000;

/// All of it is masked.
pub(super) struct Background<'a> {
    pub title: &'a str,
    /// With the commit messages.
    pub description: &'a str,
    pub lessons: &'a [Dismissal],
}

pub(super) struct Instructions {
    pub system: String,
    /// The whole change in outline: its title, description, commits and paths, and what the team has dismissed.
    pub map: String,
    /// The first pass's task.
    pub find: &'static str,
    pub is_fast: bool,
    pub is_small: bool,
    pub answer_tokens: u32,
    /// Tokens for the diff in one call, and for the diff with its context and lookups.
    pub diff_room: usize,
    pub room: usize,
}

impl Instructions {
    pub fn new(window: usize, change: &Change, language: Language, background: &Background) -> Result<Self> {
        let config = &change.settings.config;
        let project = mask_text(&project(config));
        let project = clip_to_tokens(&project, (window / 8).min(4_000));
        let language = if language == Language::Zh { "Chinese" } else { "English" };
        let system = fill(SYSTEM, &[("language", language), ("project", project)]).trim().to_owned();

        let (is_fast, is_small) = (config.depth == Depth::Fast, window < SMALL_WINDOW);
        let find = if is_fast || is_small { FIND_BRIEF } else { FIND };
        let Background { title, description, lessons } = background;
        let aside = (window / 24).min(if is_fast { 250 } else { 1_500 });
        let about = format!("Change: {title}\n{}", without_comments(description));
        let map = [
            clip_to_tokens(about.trim(), aside),
            &paths(change, (window / 24).min(if is_fast { 500 } else { 6_000 })),
            clip_to_tokens(&lessons_in_words(lessons), (window / 40).min(500)),
        ]
        .join("\n");

        let answer_tokens = (window / 4).min(4_000);
        // Token counts are estimates, and code runs to more tokens than prose.
        let usable = (window - answer_tokens) * 85 / 100;
        let spent: usize =
            [&system, &map, &task::<FullAnswer>(find)].map(|text| estimate_tokens(text)).iter().sum();
        let room = usable.saturating_sub(spent);
        if room < LEAST_ROOM {
            return Err(ReviewFault::WindowTooSmall { window }.into());
        }
        Ok(Self {
            system,
            map: map.trim().to_owned(),
            find,
            is_fast,
            is_small,
            answer_tokens: answer_tokens as u32,
            // Even a small window keeps a part for what the diff needs beside it.
            diff_room: (if is_fast { room } else { room * 2 / 3 }).min(MOST_DIFF_TOKENS),
            room,
        })
    }

    /// The characters that a first call spends on all but code. The schema goes both in and beside the prompt.
    pub fn overhead(&self) -> usize {
        let texts = [&self.system, &self.map, &task::<FullAnswer>(self.find)];
        texts.iter().map(|text| text.chars().count()).sum::<usize>()
            + json::schema_of::<FullAnswer>().to_string().len()
    }
}

/// The end of a prompt that asks for a `T`.
pub(super) fn task<T: JsonSchema>(words: &str) -> String {
    format!("\nTASK\n{}\n{}", words.trim(), json::describe(&json::schema_of::<T>()))
}

/// Such as `new` or `renamed from a.py`.
pub(super) fn status(diff: &FileDiff) -> String {
    match (diff.status, &diff.old_path) {
        (FileStatus::Added, _) => "new".to_owned(),
        (FileStatus::Removed, _) => "deleted".to_owned(),
        (status, Some(old)) => format!("{} from {old}", name_of(&status)),
        (_, None) => "edited".to_owned(),
    }
}

fn paths(change: &Change, mut tokens: usize) -> String {
    let read = change.files.iter().map(|file| format!("{} ({})\n", file.diff.path, status(&file.diff)));
    let unread =
        change.skipped.iter().filter(|file| change.files.iter().all(|read| read.diff.path != file.path));
    let unread =
        unread.map(|file| format!("{} (changed, not shown: {})\n", file.path, name_of(&file.reason)));
    let (mut list, mut rest) = ("Files:\n".to_owned(), 0);
    for line in read.chain(unread) {
        match tokens.checked_sub(estimate_tokens(&line)).filter(|_| rest == 0) {
            Some(left) => (tokens, list) = (left, list + &line),
            None => rest += 1,
        }
    }
    if rest > 0 { format!("{list}and {rest} more") } else { list.trim_end().to_owned() }
}

/// The most binding comes first, since a small window cuts the end.
fn project(config: &Config) -> String {
    let mut lines = Vec::new();
    if config.depth == Depth::Fast {
        lines.push("Report errors only.".to_owned());
    }
    let name = [&config.project_name, &config.project_language].map(String::as_str).join(" ");
    lines.extend((!name.trim().is_empty()).then(|| format!("Project: {}", name.trim())));
    for rule in
        config.focus_rules.iter().filter(|rule| Rule::ALL.iter().all(|built_in| built_in.id() != rule.id))
    {
        lines.push(match (rule.off, rule.level) {
            (true, _) => format!("Never report {}.", rule.id),
            (false, Some(level)) => {
                format!("Project rule {} ({}): {}", rule.id, level.as_str(), rule.message)
            }
            (false, None) => format!("Project rule {}: {}", rule.id, rule.message),
        });
    }
    lines.extend(config.never_comment_on.iter().map(|topic| format!("Never comment on: {topic}")));
    lines.extend(config.instructions.iter().chain(&config.context).cloned());
    lines.join("\n")
}

fn lessons_in_words(lessons: &[Dismissal]) -> String {
    let lesson = |Dismissal { rule, path, message, reason, note, .. }: &Dismissal| {
        let why = match (note, reason) {
            (Some(note), _) => note.as_str(),
            (None, Some(DismissReason::RuleTooBroad)) => "harmless here",
            (None, _) => "handled elsewhere",
        };
        let short = |text: &str| {
            text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(160).collect::<String>()
        };
        format!("\n- {rule} in {path}: {} (team: {})", short(message), short(why))
    };
    let list: String = lessons.iter().map(lesson).collect();
    if list.is_empty() {
        list
    } else {
        format!("The team dismissed these findings; raise none like them:{list}")
    }
}

/// A pull request template is mostly comments, which its readers do not see either.
fn without_comments(text: &str) -> String {
    let mut parts = text.split("<!--");
    let first = parts.next().unwrap_or_default();
    std::iter::once(first)
        .chain(parts.map(|part| part.split_once("-->").map_or("", |(_, rest)| rest)))
        .collect()
}
