//! What the model is told besides the code, and how much room that leaves in its window.

use super::claim::FullAnswer;
use crate::{
    Language, Result,
    review::{
        Dismissal,
        config::{Config, Depth, DismissReason},
        fault::ReviewFault,
        rules::Rule,
        source::mask_text,
    },
    services::openai::{clip_to_tokens, estimate_tokens, fill, json},
};

const REVIEW: &str = include_str!("../../../prompts/review.md");
const REFUTE: &str = include_str!("../../../prompts/review_refute.md");

/// Below this the answer is held to two short findings.
const SMALL_WINDOW: usize = 8_000;
const LEAST_ROOM: usize = 200;
/// Even a model with a huge window overlooks more in a longer prompt.
const MOST_DIFF_TOKENS: usize = 8_000;
const MOST_ROOM: usize = 16_000;

pub(super) struct Background<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub lessons: &'a [Dismissal],
}

pub(super) struct Instructions {
    pub review: String,
    pub refute: String,
    /// The title, the description and what the team has dismissed. A change to it repeats no call.
    pub background: String,
    pub is_small: bool,
    pub answer_tokens: u32,
    /// Tokens for the diff in one call, and for the diff with its context.
    pub diff_room: usize,
    pub room: usize,
}

impl Instructions {
    pub fn new(window: usize, config: &Config, language: Language, background: &Background) -> Result<Self> {
        let project = mask_text(&project(config));
        let project = clip_to_tokens(&project, (window / 8).min(4_000)).to_string();
        let language = if language == Language::Zh { "Chinese" } else { "English" };
        let review = fill(REVIEW, &[("language", language), ("project", &project)]).trim().to_owned();
        let refute = fill(REFUTE, &[("project", &project)]).trim().to_owned();

        let is_small = window < SMALL_WINDOW;
        let answer_tokens = (window / 4).min(4_000);
        let aside = (window / 20).min(1_000);
        // Token counts are estimates, and code runs to more tokens than prose.
        let usable = (window - answer_tokens) * 85 / 100;
        let room = usable
            .saturating_sub(estimate_tokens(&review) + estimate_tokens(&shape()) + aside)
            .min(MOST_ROOM);
        if room < LEAST_ROOM {
            return Err(ReviewFault::WindowTooSmall { window }.into());
        }
        let Background { title, description, lessons } = background;
        let about = format!("Change: {title}\n{}", without_comments(description));
        let lessons = clip_to_tokens(&lessons_in_words(lessons), aside / 2).to_string();
        let about = clip_to_tokens(about.trim(), aside - estimate_tokens(&lessons).min(aside)).to_string();
        let background = format!("{about}\n{lessons}").trim().to_owned();
        let diff_room = room.min(MOST_DIFF_TOKENS);
        Ok(Self {
            review,
            refute,
            background,
            is_small,
            answer_tokens: answer_tokens as u32,
            diff_room,
            room,
        })
    }

    /// The characters that every call spends before any code. The schema goes both in and beside the prompt.
    pub fn overhead(&self) -> usize {
        self.review.chars().count() + self.background.chars().count() + 2 * shape().len()
    }
}

fn shape() -> String {
    json::describe(&json::schema_of::<FullAnswer>())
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
