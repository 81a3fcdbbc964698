//! The functions of a piece of code, with their parameters as they are declared.

use std::ops::Range;

use tree_sitter::Node;

const NAMED: [&str; 11] = [
    "function_definition",
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
    "method_declaration",
    "constructor_declaration",
    "function_item",
    "local_function_statement",
    "secondary_constructor",
    "method",
    "singleton_method",
];
const ANONYMOUS: [&str; 9] = [
    "arrow_function",
    "function_expression",
    "anonymous_function",
    "func_literal",
    "lambda",
    "lambda_expression",
    "lambda_literal",
    "closure_expression",
    "do_block",
];

pub(super) struct Function<'a> {
    pub bytes: Range<usize>,
    /// Empty if it has none.
    pub name: &'a str,
    /// Where the list of parameters stands.
    pub list: Range<usize>,
    /// Each with its annotations and its type.
    pub parameters: Vec<&'a str>,
    parent: Option<usize>,
}

/// In source order.
#[derive(Default)]
pub(super) struct Scopes<'a>(Vec<Function<'a>>);

impl<'a> Scopes<'a> {
    /// Takes each node of a tree, in source order.
    pub fn note(&mut self, node: Node, source: &'a str) {
        let kind = node.kind();
        let is_named = NAMED.contains(&kind);
        let is_ruby_block = kind == "block" && node.child_by_field_name("parameters").is_some();
        if !node.is_named() || !(is_named || is_ruby_block || ANONYMOUS.contains(&kind)) {
            return;
        }
        let text = |bytes: Range<usize>| source.get(bytes).unwrap_or_default();
        let mut cursor = node.walk();
        let list =
            node.child_by_field_name("parameters").or(node.child_by_field_name("parameter")).or_else(|| {
                let mut children = node.named_children(&mut cursor);
                children
                    .find(|child| matches!(child.kind(), "function_value_parameters" | "lambda_parameters"))
            });
        let name = node.child_by_field_name("name").filter(|_| is_named);
        self.0.push(Function {
            bytes: node.byte_range(),
            name: name.map_or("", |name| text(name.byte_range())),
            list: list.map_or(node.start_byte()..node.start_byte(), |list| list.byte_range()),
            parameters: list.map(parameters).unwrap_or_default().into_iter().map(text).collect(),
            parent: self.innermost(node.start_byte()),
        });
    }

    fn innermost(&self, byte: usize) -> Option<usize> {
        let latest = self.0.partition_point(|function| function.bytes.start <= byte).checked_sub(1);
        std::iter::successors(latest, |at| self.0[*at].parent).find(|at| self.0[*at].bytes.contains(&byte))
    }

    /// From the innermost outwards.
    pub fn around(&self, byte: usize) -> impl Iterator<Item = &Function<'a>> {
        std::iter::successors(self.innermost(byte), move |at| self.0[*at].parent).map(move |at| &self.0[at])
    }

    /// The function around `byte` that has `name` as a parameter, and which one it is.
    pub fn parameter(&self, name: &str, byte: usize) -> Option<(&Function<'a>, usize)> {
        self.around(byte).find_map(|function| {
            Some((
                function,
                function.parameters.iter().position(|it| declared_words(it).any(|word| word == name))?,
            ))
        })
    }
}

/// What stands between the commas of a list, without the defaults.
fn parameters(list: Node) -> Vec<Range<usize>> {
    if list.child_count() == 0 {
        return vec![list.byte_range()];
    }
    let mut cursor = list.walk();
    let children: Vec<Node> = list.children(&mut cursor).collect();
    let one = |nodes: &[Node]| {
        let nodes = nodes.split(|node| node.kind() == "=").next()?;
        let mut named = nodes.iter().filter(|node| node.is_named() && !node.is_extra());
        let first = named.next()?;
        let last = named.next_back().unwrap_or(first);
        let mut cursor = last.walk();
        let default = last.children(&mut cursor).find(|child| child.kind() == "=");
        Some(first.start_byte()..default.map_or(last.end_byte(), |sign| sign.start_byte()))
    };
    children.split(|node| node.kind() == ",").filter_map(one).collect()
}

/// The names and types in a declaration.
pub(super) fn declared_words(declaration: &str) -> impl Iterator<Item = &str> {
    declaration.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty())
}
