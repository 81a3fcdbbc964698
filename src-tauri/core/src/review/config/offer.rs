//! The change to `.hermes.yml` that keeps a dismissed finding from coming back, for everyone on the team.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Config, Level, read,
    yaml::{self, Entry, Node, Value},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum DismissReason {
    MissingContext,
    RuleTooBroad,
    WrongFile,
}

pub(crate) struct Dismissed<'a> {
    pub reason: DismissReason,
    pub rule: &'a str,
    pub level: Level,
    pub path: &'a str,
    /// What the reviewer should have known: the user's note, or failing that the finding's problem.
    pub note: &'a str,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct ConfigOffer {
    /// The lines to add, under their keys.
    pub snippet: String,
    /// The whole file with the change made; `None` where its layout defeats a safe edit.
    pub updated: Option<String>,
}

/// `current` is the text of the settings in force, empty if there are none.
pub(crate) fn offer(current: &str, dismissed: &Dismissed) -> ConfigOffer {
    let (section, key, item) = match dismissed.reason {
        DismissReason::MissingContext => {
            ("project", "context", vec![quoted(&format!("{}: {}", dismissed.path, dismissed.note))])
        }
        DismissReason::RuleTooBroad => {
            let level = if dismissed.level == Level::Info { "off" } else { "info" };
            (
                "review",
                "focus_rules",
                vec![format!("id: {}", quoted(dismissed.rule)), format!("level: {level}")],
            )
        }
        DismissReason::WrongFile => ("review", "ignore_files", vec![quoted(&glob_for(dismissed.path))]),
    };
    let snippet = format!("{section}:\n  {key}:\n{}\n", list_item(&item, 4).join("\n"));
    let updated =
        edit(current, section, key, &item, dismissed.rule).filter(|text| Config::parse(text).is_ok());
    ConfigOffer { snippet, updated }
}

/// Edits by lines, so that comments and layout survive.
fn edit(current: &str, section: &str, key: &str, item: &[String], rule: &str) -> Option<String> {
    let (root, _) = yaml::parse(current).ok()?;
    let mut lines: Vec<String> = current.lines().map(str::to_owned).collect();
    let parent = root.get(section);
    let lists = || parent.and_then(|parent| parent.node.get(key)).into_iter().chain(root.get(key));

    if let Some(listed) = lists().find_map(|list| rule_in(list, rule)) {
        let column = lines.get(listed.line - 1)?.find(['i', 'l', 'm'])?;
        let level = item.last()?;
        match listed.get("level") {
            Some(old) => {
                let line = lines.get_mut(old.line - 1)?;
                line.replace_range(line.find("level")?.., level);
            }
            None => lines.insert(listed.get("id")?.line, format!("{:column$}{level}", "")),
        }
    } else if let Some(list) = lists().next() {
        append(&mut lines, list, item)?;
    } else {
        if parent.is_none() {
            lines.push(format!("{section}:"));
        }
        let at = parent.map_or(lines.len(), |parent| end_of(&lines, parent.line));
        let sibling = parent.filter(|parent| matches!(parent.node.value, Value::Map(_)));
        let depth = sibling.and_then(|parent| lines.get(parent.node.line - 1)).map_or(2, |line| indent(line));
        let block = [format!("{:depth$}{key}:", "")].into_iter().chain(list_item(item, depth + 2));
        lines.splice(at..at, block);
    }
    let ending = if current.contains("\r\n") { "\r\n" } else { "\n" };
    Some(lines.join(ending) + ending)
}

fn rule_in<'a>(list: &'a Entry, rule: &str) -> Option<&'a Node> {
    read::items(list).ok()?.iter().find(|item| {
        matches!(item.get("id").map(|id| &id.node.value), Some(Value::Text(id)) if id.eq_ignore_ascii_case(rule))
    })
}

fn append(lines: &mut Vec<String>, list: &Entry, item: &[String]) -> Option<()> {
    let (head, end) = (lines.get(list.line - 1)?, end_of(lines, list.line));
    let depth = indent(head);
    if !head.trim_start().starts_with(&list.key) {
        return None;
    }
    let dash = lines[list.line..end].iter().find(|line| line.trim_start().starts_with('-'));
    if let (Value::List(_), Some(dash)) = (&list.node.value, dash) {
        let added = list_item(item, indent(dash));
        lines.splice(end..end, added);
        return Some(());
    }
    // One text, or a list in brackets: written out again as a list that can grow.
    let mut block = vec![format!("{:depth$}{}:", "", list.key)];
    for earlier in read::items(list).ok()? {
        let Value::Text(text) = &earlier.value else { return None };
        block.extend(list_item(&[quoted(text.trim())], depth + 2));
    }
    block.extend(list_item(item, depth + 2));
    lines.splice(list.line - 1..end, block);
    Some(())
}

/// The number of the last line that belongs to the key on line `first`.
fn end_of(lines: &[String], first: usize) -> usize {
    let depth = lines.get(first - 1).map_or(0, |line| indent(line));
    let content = (1..).zip(lines).skip(first).filter(|(_, line)| !line.trim().is_empty());
    content
        .filter(|(_, line)| !line.trim_start().starts_with('#'))
        .take_while(|(_, line)| {
            indent(line) > depth || (indent(line) == depth && line[depth..].starts_with("- "))
        })
        .last()
        .map_or(first.min(lines.len()), |(number, _)| number)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn list_item(item: &[String], depth: usize) -> Vec<String> {
    let marks = ["- "].into_iter().chain(std::iter::repeat("  "));
    marks.zip(item).map(|(mark, line)| format!("{:depth$}{mark}{line}", "")).collect()
}

/// A JSON string is also a YAML one.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The folder, where its name says that all its files are alike; otherwise the file alone.
fn glob_for(path: &str) -> String {
    const ALIKE: [&str; 7] = ["migrations", "fixtures", "testdata", "mocks", "__mocks__", "gen", "snapshots"];
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    match folders.split('/').find(|folder| ALIKE.contains(folder)) {
        Some(folder) => format!("**/{folder}/**"),
        None if folders.is_empty() || path.starts_with('!') => format!("/{}", globset::escape(path)),
        None => globset::escape(path),
    }
}
