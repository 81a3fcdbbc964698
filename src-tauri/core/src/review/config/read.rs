//! Turns the YAML tree into settings. A wrong value is an error and an unknown key a warning, each with its line.

use super::{
    Config, ConfigFault, Depth, FILE_NAME, FocusRule, Level, ReviewerRule,
    patterns::{Patterns, looks_mistaken},
    yaml::{self, Entry, Node, Value},
};
use crate::{Error, Language, Result, text::half_width};

type Read<T> = Result<T, ConfigFault>;

const TOP_KEYS: &str = "project, review, ignore_files, focus_rules";
const PROJECT_KEYS: &str = "name, language, context";
const REVIEW_KEYS: &str = "enabled, level, language, instructions, never_comment_on, ignore_files, \
                           include_files, focus_rules, commit_status, labels, reviewers";

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let mut config = Self::default();
        let (root, further) = yaml::parse(text)?;
        config.warnings.extend(further.map(|line| Error::from(ConfigFault::SecondDocument { line })));
        for entry in entries(&root, FILE_NAME)? {
            match entry.key.as_str() {
                "project" => config.read_project(&entry.node)?,
                "review" => config.read_review(&entry.node)?,
                _ => config.read_list(entry, TOP_KEYS)?,
            }
        }
        Ok(config)
    }

    fn read_project(&mut self, node: &Node) -> Read<()> {
        for entry in entries(node, "project")? {
            match entry.key.as_str() {
                "name" => self.project_name = text(entry)?,
                "language" => self.project_language = texts(entry)?.join(", "),
                "context" => self.context = texts(entry)?,
                _ => self.warn(entry, PROJECT_KEYS),
            }
        }
        Ok(())
    }

    fn read_review(&mut self, node: &Node) -> Read<()> {
        for entry in entries(node, "review")? {
            match entry.key.as_str() {
                "enabled" => self.enabled = flag(entry)?,
                "level" => self.depth = choice(entry, "strict, fast", depth)?,
                "language" => self.language = Some(choice(entry, "zh, en", language)?),
                "instructions" => self.instructions = texts(entry)?,
                "commit_status" => self.commit_status = flag(entry)?,
                "labels" => self.labels = flag(entry)?,
                "reviewers" => items(entry)?.iter().try_for_each(|item| self.read_reviewer(item))?,
                _ => self.read_list(entry, REVIEW_KEYS)?,
            }
        }
        Ok(())
    }

    /// The lists that may stand under `review`, at the top, or both.
    fn read_list(&mut self, entry: &Entry, known: &str) -> Read<()> {
        match entry.key.as_str() {
            "ignore_files" => add_patterns(entry, &mut self.ignore_files, &mut self.warnings)?,
            "include_files" => add_patterns(entry, &mut self.include_files, &mut self.warnings)?,
            "never_comment_on" => self.never_comment_on.extend(texts(entry)?),
            "focus_rules" => items(entry)?.iter().try_for_each(|item| self.read_focus_rule(item))?,
            _ => self.warn(entry, known),
        }
        Ok(())
    }

    fn read_focus_rule(&mut self, node: &Node) -> Read<()> {
        let mut rule = FocusRule { id: String::new(), level: None, off: false, message: String::new() };
        for entry in entries(node, "focus_rules")? {
            match entry.key.as_str() {
                "id" => rule.id = text(entry)?.to_uppercase(),
                "level" => {
                    let level =
                        |name: &str| if name == "off" { Some(None) } else { Level::parse(name).map(Some) };
                    rule.level = choice(entry, "error, warning, info, off", level)?;
                    rule.off = rule.level.is_none();
                }
                "message" => rule.message = text(entry)?,
                _ => self.warn(entry, "id, level, message"),
            }
        }
        if rule.id.is_empty() {
            return Err(ConfigFault::MissingKey { line: node.line, key: "id".into() });
        }
        self.focus_rules.retain(|earlier| earlier.id != rule.id);
        self.focus_rules.push(rule);
        Ok(())
    }

    fn read_reviewer(&mut self, node: &Node) -> Read<()> {
        let mut rule =
            ReviewerRule { paths: Patterns::default(), title_words: Vec::new(), users: Vec::new() };
        for entry in entries(node, "reviewers")? {
            match entry.key.as_str() {
                "paths" => add_patterns(entry, &mut rule.paths, &mut self.warnings)?,
                "title" => rule.title_words = texts(entry)?,
                "users" => rule.users = texts(entry)?.iter().map(|user| user.replace('@', "")).collect(),
                _ => self.warn(entry, "paths, title, users"),
            }
        }
        let missing = |key: &str| Err(ConfigFault::MissingKey { line: node.line, key: key.into() });
        if rule.users.is_empty() {
            return missing("users");
        }
        if rule.paths.is_empty() && rule.title_words.is_empty() {
            return missing("paths / title");
        }
        self.reviewers.push(rule);
        Ok(())
    }

    fn warn(&mut self, entry: &Entry, known: &str) {
        let unknown =
            ConfigFault::UnknownKey { line: entry.line, key: entry.key.clone(), known: known.into() };
        self.warnings.push(unknown.into());
    }
}

fn depth(name: &str) -> Option<Depth> {
    match name {
        "strict" => Some(Depth::Strict),
        "fast" => Some(Depth::Fast),
        _ => None,
    }
}

fn language(name: &str) -> Option<Language> {
    match name.split(['-', '_']).next()? {
        "zh" | "chinese" | "中文" | "简体中文" => Some(Language::Zh),
        "en" | "english" | "英文" => Some(Language::En),
        _ => None,
    }
}

fn flag(entry: &Entry) -> Read<bool> {
    choice(entry, "true, false", |name| match name {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    })
}

fn choice<T>(entry: &Entry, choices: &str, pick: impl Fn(&str) -> Option<T>) -> Read<T> {
    let found = text(entry)?;
    let word: String = found.trim_end_matches(['.', '。']).chars().map(half_width).collect();
    pick(&word.to_lowercase()).ok_or_else(|| ConfigFault::BadChoice {
        line: entry.line,
        key: entry.key.clone(),
        found,
        choices: choices.into(),
    })
}

fn entries<'a>(node: &'a Node, key: &str) -> Read<&'a [Entry]> {
    match &node.value {
        Value::Map(entries) => Ok(entries),
        Value::Empty => Ok(&[]),
        _ => Err(ConfigFault::NeedsKeys { line: node.line, key: key.into() }),
    }
}

/// The items of a list. One text by itself counts as a list of one.
pub(super) fn items(entry: &Entry) -> Read<&[Node]> {
    match &entry.node.value {
        Value::List(items) => Ok(items),
        Value::Text(_) => Ok(std::slice::from_ref(&entry.node)),
        Value::Empty => Ok(&[]),
        Value::Map(_) => Err(ConfigFault::NeedsList { line: entry.line, key: entry.key.clone() }),
    }
}

fn text(entry: &Entry) -> Read<String> {
    text_of(&entry.node, &entry.key)
}

fn text_of(node: &Node, key: &str) -> Read<String> {
    match &node.value {
        Value::Text(text) => Ok(text.trim().to_owned()),
        Value::Empty => Ok(String::new()),
        _ => Err(ConfigFault::NeedsText { line: node.line, key: key.into() }),
    }
}

fn texts(entry: &Entry) -> Read<Vec<String>> {
    let mut texts: Vec<String> =
        items(entry)?.iter().map(|item| text_of(item, &entry.key)).collect::<Read<_>>()?;
    texts.retain(|text| !text.is_empty());
    Ok(texts)
}

/// A text of several lines is as many patterns.
fn add_patterns(entry: &Entry, patterns: &mut Patterns, warnings: &mut Vec<Error>) -> Read<()> {
    for item in items(entry)? {
        for pattern in text_of(item, &entry.key)?.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (line, pattern) = (item.line, pattern.to_owned());
            match patterns.add(&pattern) {
                Err(ignore::Error::Glob { err: cause, .. }) => {
                    return Err(ConfigFault::BadPattern { line, pattern, cause });
                }
                Err(cause) => {
                    return Err(ConfigFault::BadPattern { line, pattern, cause: cause.to_string() });
                }
                Ok(()) if looks_mistaken(&pattern) => {
                    warnings.push(ConfigFault::DoubtfulPattern { line, pattern }.into())
                }
                Ok(()) => {}
            }
        }
    }
    Ok(())
}
