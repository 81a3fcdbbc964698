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

/// Around each of `lines`, the innermost named function, or else the outermost anonymous one. Parses once.
pub(crate) fn enclosing_functions(path: &str, text: &str, lines: &[u32]) -> Vec<RangeInclusive<u32>> {
    let syntax = Syntax::of(path).filter(|_| text.len() <= MAX_PARSED_BYTES);
    let Some(tree) = syntax.and_then(|syntax| syntax.parse(text)) else { return Vec::new() };
    let mut found = vec![None; lines.len()];
    walk(&tree, |node| {
        let span = node.start_position().row as u32 + 1..=node.end_position().row as u32 + 1;
        let is_named = among(NAMED, node.kind());
        if is_named || among(ANONYMOUS, node.kind()) {
            for (line, function) in lines.iter().zip(&mut found) {
                if span.contains(line) && (is_named || function.is_none()) {
                    *function = Some(span.clone());
                }
            }
        }
        lines.iter().any(|line| span.contains(line))
    });
    found.dedup();
    found.into_iter().flatten().collect()
}
