//! Finds the function around a line, so that the model sees a change in its setting.

use std::ops::RangeInclusive;

use super::{
    among,
    fragment::MAX_PARSED_BYTES,
    syntax::{Syntax, walk},
};

const NAMED: &str = "function_definition function_declaration generator_function_declaration method_definition \
                     method_declaration constructor_declaration function_item";
const ANONYMOUS: &str = "arrow_function function_expression func_literal lambda_expression";

/// The lines of the innermost named function around `line`, or else of the outermost anonymous one.
pub(crate) fn enclosing_function(path: &str, text: &str, line: u32) -> Option<RangeInclusive<u32>> {
    let tree = Syntax::of(path).filter(|_| text.len() <= MAX_PARSED_BYTES)?.parse(text)?;
    let mut found = None;
    walk(&tree, |node| {
        let lines = node.start_position().row as u32 + 1..=node.end_position().row as u32 + 1;
        let encloses = lines.contains(&line);
        if encloses && (among(NAMED, node.kind()) || (found.is_none() && among(ANONYMOUS, node.kind()))) {
            found = Some(lines);
        }
        encloses
    });
    found
}
