//! `TEST_MISSING`: a change that adds logic and no test. It is said once for the whole change.

use std::collections::HashSet;

use super::{Hit, Rule, RuleFinding, among, findings, has_word, name_words, syntax::Syntax};
use crate::{
    Language,
    review::{
        config::Config,
        diff::{FileDiff, Line, LineKind},
    },
};

const TEST_FOLDERS: &str = "test tests __tests__ spec specs e2e testdata testing fixtures __mocks__ cypress";
const UNTESTED_FOLDERS: &str = "scripts examples example docs benches migrations";
const BRANCHES: &str = "if elif for while switch match case try catch except";
/// A function with no branch and fewer lines than this is too plain to ask a test for.
const LEAST_BODY_LINES: usize = 3;
/// New branches in existing functions that call for a test.
const LEAST_BRANCHES: usize = 3;

pub(crate) fn is_test(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let words = name_words(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    folders
        .split('/')
        .any(|folder| among(TEST_FOLDERS, folder) || folder.ends_with("_test") || folder.ends_with("_tests"))
        || words.first().is_some_and(|word| among("test tests conftest", word))
        || words.last().is_some_and(|word| among("test tests spec cy", word))
        || name.ends_with("IT.java")
}

/// `files` is the whole change, skipped files included: a test counts even if it is not reviewed.
pub(crate) fn check_change(files: &[FileDiff], config: &Config, language: Language) -> Option<RuleFinding> {
    if files.iter().any(adds_tests) {
        return None;
    }
    let removed = files.iter().flat_map(FileDiff::lines).filter(|line| line.kind == LineKind::Removed);
    let moved: HashSet<&str> = removed.filter_map(|line| defined_name(&line.text)).collect();
    let is_product = |file: &&FileDiff| {
        let is_aside = file.path.split('/').any(|folder| among(UNTESTED_FOLDERS, folder))
            || file.path.ends_with(".d.ts");
        Syntax::of(&file.path).is_some()
            && !is_test(&file.path)
            && !is_aside
            && config.skips(file, None).is_none()
    };
    let sources = || files.iter().filter(is_product);
    let (file, hit) = sources()
        .find_map(|file| Some((file, new_function(file, &moved)?)))
        .or_else(|| sources().find_map(|file| Some((file, new_branches(file)?))))?;
    findings(file, vec![(hit, Vec::new())], config, language).pop()
}

fn adds_tests(file: &FileDiff) -> bool {
    let is_inline_test = |text: &str| {
        let text = text.trim_start();
        ["#[test", "#[tokio::test", "#[cfg(test)]", ">>> ", "assert_eq!"]
            .iter()
            .any(|mark| text.starts_with(mark))
    };
    let is_test_file = is_test(&file.path);
    file.added_lines().any(|(_, text)| is_test_file || is_inline_test(text))
}

fn hit(line: u32, wording: &'static str, name: &str) -> Hit {
    let params = vec![("name", name.to_owned())];
    Hit { rule: Rule::TestMissing, doubtful: false, line, lines: line..=line, wording, params }
}

fn new_function(file: &FileDiff, moved: &HashSet<&str>) -> Option<Hit> {
    let indent = |line: &Line| line.text.len() - line.text.trim_start().len();
    let lines: Vec<&Line> =
        file.lines().filter(|line| line.kind == LineKind::Added && is_code(line)).collect();
    lines.iter().enumerate().find_map(|(at, head)| {
        let name = defined_name(&head.text)
            .filter(|name| !moved.contains(name) && !among("main __init__ constructor", name))?;
        let in_body = |line: &&&Line| {
            let text = line.text.trim();
            indent(line) > indent(head) || text.starts_with([')', '{']) || text == "where"
        };
        let body: Vec<&&Line> = lines[at + 1..].iter().take_while(in_body).take(LEAST_BODY_LINES).collect();
        let has_logic = body.len() == LEAST_BODY_LINES
            || body.iter().any(|line| is_branch(line))
            || (body.len() > 1 && body.iter().any(|line| branches_inside(&line.text)));
        has_logic.then_some(hit(head.new?, "test_missing_function", name))
    })
}

fn new_branches(file: &FileDiff) -> Option<Hit> {
    let branches = |kind: LineKind| file.lines().filter(move |line| line.kind == kind && is_branch(line));
    let is_more = branches(LineKind::Added).count() >= branches(LineKind::Removed).count() + LEAST_BRANCHES;
    is_more.then_some(hit(branches(LineKind::Added).next()?.new?, "test_missing_branches", ""))
}

fn is_code(line: &Line) -> bool {
    let text = line.text.trim();
    !text.is_empty() && !text.starts_with(['#', '*', '/', '"'])
}

fn is_branch(line: &Line) -> bool {
    let text = line.text.trim().trim_start_matches(['}', ' ']).trim_start_matches("else ");
    let keyword = text.split([' ', '(', ':']).next().unwrap_or_default();
    among(BRANCHES, keyword) && (text.ends_with([':', '{', ';', '(']) || text.contains(" ("))
}

/// A conditional expression or a comprehension.
fn branches_inside(text: &str) -> bool {
    [(" if ", " else "), (" for ", " in ")].iter().any(|(first, then)| {
        text.split_once(first)
            .is_some_and(|(before, rest)| !before.contains(['"', '\'']) && rest.contains(then))
    })
}

/// The function that a line starts to define. Judged from the line alone, since a method in a
/// hunk has no class around it to parse in.
fn defined_name(line: &str) -> Option<&str> {
    let line = line.trim();
    let is_name =
        |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$');
    // A Go method names its receiver first.
    let line =
        line.strip_prefix("func (").and_then(|rest| rest.split_once(") ")).map_or(line, |(_, rest)| rest);
    let line =
        line.strip_prefix("pub(").and_then(|rest| rest.split_once(") ")).map_or(line, |(_, rest)| rest);
    let (head, _) = line.split_once('(')?;
    if let Some((target, value)) = head.split_once('=') {
        let value = value.trim().trim_start_matches("async").trim_start();
        let is_function = value.starts_with("function")
            || ((value.is_empty() || value.starts_with('<')) && line.contains("=>"));
        let name = target.split(':').next()?.trim_end().rsplit([' ', '.']).next();
        return name.filter(|name| is_function && is_name(name));
    }
    let head = if head.ends_with('>') { head.split('<').next()? } else { head };
    let name = head
        .split('[')
        .next()
        .filter(|_| head.ends_with(']'))
        .unwrap_or(head)
        .split_whitespace()
        .next_back()?;
    let by_keyword = head.split_whitespace().any(|word| among("def func fn fun function", word));
    let by_modifier = line.ends_with(['(', ',', ')']) && has_word(head, "public private protected");
    let by_block =
        line.ends_with('{') && !line.contains("=>") && !line.contains("->") && !line.contains("function(");
    let is_statement =
        head.split_whitespace().any(|word| among(BRANCHES, word) || among("new return else go defer", word));
    Some(name).filter(|name| {
        is_name(name)
            && !among("func function synchronized", name)
            && (by_keyword || (by_block || by_modifier) && !is_statement)
    })
}
