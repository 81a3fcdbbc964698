//! YAML as a tree in which every key and value knows its line.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::ConfigFault;

const MAX_BYTES: usize = 256 << 10;
const MAX_DEPTH: usize = 16;
/// Counts what aliases expand to, which a few lines can make enormous.
const MAX_WEIGHT: usize = 4 * MAX_BYTES;

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub(super) enum Value {
    Empty,
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub key: String,
    pub line: usize,
    pub node: Node,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Entry> {
        let Value::Map(entries) = &self.value else { return None };
        entries.iter().find(|entry| entry.key == key)
    }
}

/// The first document that holds anything, and the line of the next such.
pub(super) fn parse(text: &str) -> Result<(Node, Option<usize>), ConfigFault> {
    if text.len() > MAX_BYTES {
        return Err(ConfigFault::TooLarge { limit_kb: MAX_BYTES >> 10 });
    }
    // The document, then each collection that is still open.
    let mut open = vec![Open { line: 1, anchor: 0, weight_before: 0, children: Vec::new() }];
    let mut anchors: HashMap<usize, (Node, usize)> = HashMap::new();
    let mut weight = 0;
    // Text from a web page or a chat has no-break spaces, and often its code fence.
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let text: String = lines.map(|line| if line.starts_with("```") { "\n" } else { line }).collect();
    let text = text.replace('\u{a0}', " ");
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|cause| ConfigFault::Syntax {
            line: cause.marker().line(),
            cause: cause.info().to_string(),
        })?;
        let (line, weight_before) = (span.start.line(), weight);
        if weight > MAX_WEIGHT || open.len() > MAX_DEPTH {
            return Err(ConfigFault::TooComplex { line });
        }
        let (node, anchor, weight_before) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push(Open { line, anchor: anchor_id, weight_before, children: Vec::new() });
                weight += size_of::<Node>();
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { line, anchor, weight_before, children }) = open.pop() else { continue };
                let is_map = matches!(event, Event::MappingEnd { .. });
                let value = if is_map { Value::Map(entries(children)?) } else { Value::List(children) };
                (Node { line, value }, anchor, weight_before)
            }
            // YAML takes `!app/**` for a tag, and the value for empty.
            Event::Scalar { tag: Some(tag), .. } if !tag.is_yaml_core_schema() => {
                return Err(ConfigFault::NeedsQuotes { line, text: tag.original() });
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                weight += size_of::<Node>() + value.len();
                let empty =
                    matches!(style, ScalarStyle::Plain { .. }) && matches!(&*value, "" | "~" | "null");
                let value = if empty { Value::Empty } else { Value::Text(value.into_owned()) };
                (Node { line, value }, anchor_id, weight_before)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, size) = anchors.get(&anchor_id).ok_or(ConfigFault::TooComplex { line })?;
                weight += size;
                (node.clone(), 0, weight_before)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, (node.clone(), weight - weight_before));
        }
        if let Some(parent) = open.last_mut() {
            parent.children.push(node);
        }
    }
    let documents = open.into_iter().flat_map(|stream| stream.children);
    let mut filled = documents.filter(|document| !matches!(document.value, Value::Empty));
    let first = filled.next().unwrap_or(Node { line: 1, value: Value::Empty });
    Ok((first, filled.next().map(|document| document.line)))
}

struct Open {
    line: usize,
    anchor: usize,
    weight_before: usize,
    children: Vec<Node>,
}

fn entries(children: Vec<Node>) -> Result<Vec<Entry>, ConfigFault> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut children = children.into_iter();
    while let (Some(Node { line, value }), Some(node)) = (children.next(), children.next()) {
        let Value::Text(key) = value else { return Err(ConfigFault::TooComplex { line }) };
        if entries.iter().any(|entry| entry.key == key) {
            return Err(ConfigFault::DuplicateKey { line, key });
        }
        entries.push(Entry { key, line, node });
    }
    Ok(entries)
}
