//! A Jupyter notebook as its code cells. Outputs and prose are left out, but for a line that holds a secret.

use serde::Deserialize;
use serde_json::Value;

use super::{ChangedFile, compare::compare};
use crate::{
    Result,
    review::{
        diff::{FileDiff, LineKind},
        fault::ReviewFault,
        rules::KnownSecrets,
    },
};

/// Starts each cell. It has no number, or one new cell would change every later one.
const CELL: &str = "# %%";
/// How deep Jupyter and Colab indent the lines of a cell. Outputs lie deeper, or at other depths.
const SOURCE_INDENTS: [usize; 2] = [4, 8];

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: Value,
    #[serde(default)]
    outputs: Vec<Value>,
}

pub(in crate::review) fn is_notebook(path: &str) -> bool {
    path.to_lowercase().ends_with(".ipynb")
}

/// The number of the cell, from 1, that holds `line` of what `code_cells` gave.
pub(in crate::review) fn cell_at(code: &str, line: u32) -> usize {
    let starts_cell = |line: &&str| line.strip_prefix(CELL).is_some_and(|rest| rest.starts_with(" ["));
    code.lines().take(line as usize).filter(starts_cell).count()
}

pub(super) fn code_cells(path: &str, json: &str) -> Result<String> {
    if json.trim().is_empty() {
        return Ok(String::new());
    }
    let notebook: Notebook = serde_json::from_str(json)
        .map_err(|cause| ReviewFault::NotANotebook { path: path.to_owned(), cause: cause.to_string() })?;
    let mut code = String::new();
    for Cell { cell_type, source, outputs } in &notebook.cells {
        let is_code = cell_type == "code";
        code += &format!("{CELL} [{}]\n", if is_code { "code" } else { "text" });
        let (own, prose) =
            if is_code { (joined(source), String::new()) } else { (String::new(), joined(source)) };
        let printed = outputs
            .iter()
            .flat_map(|output| [&output["text"], &output["data"]["text/plain"], &output["traceback"]]);
        let aside: Vec<String> = std::iter::once(prose).chain(printed.map(joined)).collect();
        code.extend(own.lines().flat_map(|line| [line, "\n"]));
        code.extend(leaking(path, &aside.join("\n")).into_iter().map(|line| line + "\n"));
    }
    Ok(code)
}

/// A notebook's text is one string, or a list of its lines.
fn joined(text: &Value) -> String {
    match text {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// The lines that hold a secret, as comments, so that the rules report it and it is masked.
fn leaking(path: &str, text: &str) -> Vec<String> {
    let comments: Vec<String> = text.lines().map(|line| format!("# {line}")).collect();
    let masked = KnownSecrets::default().mask_file(path, &comments.join("\n"));
    comments
        .into_iter()
        .zip(masked.split('\n'))
        .filter(|(line, masked)| line != masked)
        .map(|(line, _)| line)
        .collect()
}

/// For a notebook that is known by its patch alone. Lines keep the numbers of the file, unless it is all there.
pub(super) fn from_patch(mut diff: FileDiff) -> ChangedFile {
    let side = |other: LineKind| -> String {
        diff.lines().filter(|line| line.kind != other).flat_map(|line| [line.text.as_str(), "\n"]).collect()
    };
    let (old, new) = (side(LineKind::Added), side(LineKind::Removed));
    // Only whole versions can be read as JSON.
    if !diff.hunks.is_empty()
        && [&old, &new].iter().all(|json| code_cells(&diff.path, json).is_ok())
        && let Ok(file) =
            compare(&diff.path, diff.old_path.clone(), diff.status, old.as_bytes(), new.as_bytes(), None)
    {
        return file;
    }
    for hunk in &mut diff.hunks {
        hunk.heading.clear();
        for line in &mut hunk.lines {
            let json = line.text.trim_start();
            let is_source = SOURCE_INDENTS.contains(&(line.text.len() - json.len()));
            let text: String =
                serde_json::from_str(json.trim_end().trim_end_matches(',')).unwrap_or_default();
            let text = text.trim_end().replace(['\n', '\r'], " ");
            line.text = if is_source { text } else { leaking(&diff.path, &text).concat() };
        }
    }
    ChangedFile::bare(diff)
}
