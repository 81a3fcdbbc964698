//! A file's definitions with their lines: by its grammar's tags query, and by indentation for what that lacks.

use std::{
    ops::RangeInclusive,
    sync::{Arc, Mutex},
};

use tree_sitter::{Query, QueryCursor, StreamingIterator};

use super::words::{declared, is_comment};
use crate::{review::rules::Syntax, sync::lock};

const LONGEST_PREAMBLE: usize = 12;
/// Keeps a file that only ever indents further from costing the square of its length.
const LONGEST_BLOCK: usize = 5_000;

#[derive(Debug)]
pub(super) struct Definition {
    pub name: String,
    /// The line of its name.
    pub head: u32,
    /// With the comments and attributes above it.
    pub lines: RangeInclusive<u32>,
    pub is_function: bool,
}

/// In the order in which they start, so that an outer one comes before those inside it.
pub(super) fn of(text: &str, tags: Option<Vec<Definition>>) -> Vec<Definition> {
    let (lines, mut all) = (Vec::from_iter(text.lines()), tags.unwrap_or_default());
    // Tags leave out most constants and fields.
    let mut is_told = vec![false; lines.len() + 2];
    for tag in &all {
        let told = if tag.is_function { tag.lines.clone() } else { tag.head..=tag.head };
        if let Some(told) = is_told.get_mut(*told.start() as usize..=*told.end() as usize) {
            told.fill(true);
        }
    }
    for (at, line) in lines.iter().enumerate().filter(|(at, _)| !is_told[at + 1]) {
        if let Some(name) = declared(line) {
            let (head, end) = (at as u32 + 1, block_end(&lines, at) as u32 + 1);
            let is_type = name.starts_with(char::is_uppercase) && line.contains("class ");
            let is_function = end > head && line.contains('(') && !is_type;
            all.push(Definition { name: name.to_owned(), head, lines: head..=end, is_function });
        }
    }
    for definition in &mut all {
        let start = *definition.lines.start();
        let is_preamble = |line: &&&str| is_comment(line) || line.trim_start().starts_with(['@', '#']);
        let above = lines.get(..start as usize - 1).unwrap_or_default().iter().rev();
        let preamble = above.take(LONGEST_PREAMBLE).take_while(is_preamble).count();
        definition.lines = start - preamble as u32..=*definition.lines.end();
    }
    all.sort_by_key(|definition| (definition.head, std::cmp::Reverse(*definition.lines.end())));
    all
}

/// The index of the last line that belongs to the one at `head`.
fn block_end(lines: &[&str], head: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (depth, mut end) = (indent(lines[head]), head);
    for (at, line) in lines.iter().enumerate().skip(head + 1).take(LONGEST_BLOCK) {
        let text = line.trim();
        let goes_on = text.starts_with(['{', '}', ')', ']']) || matches!(text, "end" | "where");
        if indent(line) > depth && !text.is_empty() || (indent(line) == depth && goes_on) {
            end = at;
        } else if !text.is_empty() && !text.starts_with('#') {
            break;
        }
    }
    end
}

/// `None` for a language without a tags query, and for text that the parser gives up on.
pub(super) fn tags(path: &str, text: &str) -> Option<Vec<Definition>> {
    let syntax = Syntax::of(path)?;
    let (query, tree) = (query(syntax)?, syntax.parse(text)?);
    let (mut cursor, mut found) = (QueryCursor::new(), Vec::new());
    let mut matches = cursor.matches(&query, tree.root_node(), text.as_bytes());
    while let Some(tag) = matches.next() {
        let (mut name, mut whole) = (None, None);
        for capture in tag.captures() {
            match query.capture_names()[capture.index as usize] {
                "name" => name = Some(capture.node),
                "definition.function" | "definition.method" => whole = Some((capture.node, true)),
                other if other.starts_with("definition.") => whole = Some((capture.node, false)),
                _ => {}
            }
        }
        if let (Some(name), Some((whole, is_function))) = (name, whole) {
            found.push(Definition {
                name: text.get(name.byte_range())?.to_owned(),
                head: name.start_position().row as u32 + 1,
                lines: whole.start_position().row as u32 + 1..=whole.end_position().row as u32 + 1,
                is_function,
            });
        }
    }
    // A method matches the pattern for functions too.
    found.sort_by_key(|definition| definition.head);
    found.dedup_by(|one, other| one.head == other.head && one.name == other.name);
    Some(found)
}

/// Compiled on first use, which takes longer than parsing a file.
fn query(syntax: Syntax) -> Option<Arc<Query>> {
    static COMPILED: Mutex<Vec<(Syntax, Arc<Query>)>> = Mutex::new(Vec::new());
    let mut compiled = lock(&COMPILED);
    if let Some((_, query)) = compiled.iter().find(|(known, _)| *known == syntax) {
        return Some(query.clone());
    }
    let sources: &[&str] = match syntax {
        Syntax::Python => &[tree_sitter_python::TAGS_QUERY],
        Syntax::JavaScript => &[tree_sitter_javascript::TAGS_QUERY],
        Syntax::TypeScript | Syntax::Tsx => {
            &[tree_sitter_javascript::TAGS_QUERY, tree_sitter_typescript::TAGS_QUERY]
        }
        Syntax::Go => &[tree_sitter_go::TAGS_QUERY],
        Syntax::Java => &[tree_sitter_java::TAGS_QUERY],
        Syntax::Rust => &[tree_sitter_rust::TAGS_QUERY],
        Syntax::Php => &[tree_sitter_php::TAGS_QUERY],
        Syntax::CSharp => &[tree_sitter_c_sharp::TAGS_QUERY],
        Syntax::Ruby => &[tree_sitter_ruby::TAGS_QUERY],
        Syntax::Kotlin => return None,
    };
    let query = Arc::new(Query::new(&syntax.grammar(), &sources.join("\n")).ok()?);
    compiled.push((syntax, query.clone()));
    Some(query)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(all: &[Definition]) -> Vec<String> {
        all.iter().map(|it| format!("{} {}-{}", it.name, it.lines.start(), it.lines.end())).collect()
    }

    #[test]
    fn each_grammar_and_the_indentation_agree_on_where_a_function_ends() {
        let braces = |head: &str| format!("// Adds.\n{head} {{\n    step();\n}}\n");
        let in_class = |head: &str| format!("class Cart {{\n  {head} {{\n    step();\n  }}\n}}\n");
        for (path, text, expected) in [
            ("a.py", "@cached\ndef total(\n    order,\n):\n    step()\n\nx()\n".to_owned(), "total 1-5"),
            ("a.js", braces("function total()"), "total 1-4"),
            ("a.ts", braces("export function total(): void"), "total 1-4"),
            ("a.tsx", braces("const total = () =>"), "total 1-4"),
            ("a.go", braces("func total()"), "total 1-4"),
            ("a.rs", braces("pub fn total()"), "total 1-4"),
            ("a.php", format!("<?php\n{}", braces("function total()")), "total 2-5"),
            ("a.java", in_class("int total()"), "total 2-4"),
            ("a.cs", in_class("int total()"), "total 2-4"),
            ("a.rb", "def total\n  step\nend\n".to_owned(), "total 1-3"),
        ] {
            let tagged = tags(path, &text).unwrap_or_else(|| panic!("no tags for {path}"));
            assert!(tagged.iter().any(|tag| tag.name == "total"), "{path}: {tagged:?}");
            for tags in [Some(tagged), None] {
                assert_eq!(spans(&of(&text, tags)).last().unwrap(), expected, "{path}");
            }
        }
    }

    #[test]
    fn constants_come_from_the_text_and_a_docstring_defines_nothing() {
        let text = "const LIMIT: u8 = 1;\nfn run() {\n    let s = \"\n    type of thing\";\n}\n";
        assert_eq!(spans(&of(text, tags("a.rs", text))), ["LIMIT 1-1", "run 2-5"]);
    }
}
