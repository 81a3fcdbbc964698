//! Finds a page's tables, by their rules or by how their cells line up, and tells them from columns of prose.

use std::ops::Range;

use pdfplumber_parse::pdfplumber_core::{BBox, Edge, EdgeSource, Orientation, TableFinder, TableSettings};

use super::{
    glyphs::{Drawing, Glyph, upright},
    layout::is_list_mark,
    lines::{Line, Run, continue_with, lines},
};
use crate::services::documents::{
    blocks::{Row, weight},
    table,
};

/// More straight lines than this are a drawing, and the search among them takes long.
const MOST_RULES: usize = 3000;
/// A column whose lines say this much on average may be prose.
const PROSE_WEIGHT: usize = 22;

pub(super) enum Block {
    Line(Line),
    /// As Markdown.
    Table(String),
}

impl Block {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Line(line) => line.0.iter().map(|run| run.text.len()).sum(),
            Self::Table(markdown) => markdown.len(),
        }
    }
}

/// The page in reading order. A ruled table stands where its first character was drawn.
pub(super) fn find(drawing: Drawing) -> Vec<Block> {
    let turn = drawing.glyphs.get(drawing.glyphs.len() / 2).map_or(0, |glyph| glyph.turn);
    let grids = grids(&drawing, turn);
    let mut cells: Vec<Vec<Vec<Glyph>>> =
        grids.iter().map(|grid| grid.iter().map(|_| Vec::new()).collect()).collect();
    // The text before each table, and that after the last.
    let (mut stretches, mut loose) = (Vec::new(), Vec::new());
    let mut is_placed = vec![false; grids.len()];
    for glyph in drawing.glyphs {
        let mut homes =
            grids.iter().enumerate().filter_map(|(at, grid)| Some((at, cell_of(grid, &glyph, turn)?)));
        let Some((grid, cell)) = homes.next() else {
            loose.push(glyph);
            continue;
        };
        if !std::mem::replace(&mut is_placed[grid], true) {
            stretches.push((std::mem::take(&mut loose), Some(grid)));
        }
        cells[grid][cell].push(glyph);
    }
    stretches.push((loose, None));
    let blocks = |(glyphs, grid): (Vec<Glyph>, Option<usize>)| {
        aligned(&lines(&glyphs)).into_iter().chain(grid.map(|grid| ruled(&grids[grid], &cells[grid])))
    };
    stretches.into_iter().flat_map(blocks).collect()
}

/// The cells of each ruled table. A chart's grid is mostly empty, and a frame has a single row or column.
fn grids(drawing: &Drawing, turn: u8) -> Vec<Vec<BBox>> {
    let edge = |(from, to): &(_, _)| {
        let ((x0, y0), (x1, y1)) = (upright(*from, turn), upright(*to, turn));
        let orientation = match ((x1 - x0).abs(), (y1 - y0).abs()) {
            (width, height) if width > 3.0 && height < 0.5 => Orientation::Horizontal,
            (width, height) if height > 3.0 && width < 0.5 => Orientation::Vertical,
            _ => return None,
        };
        let (top, bottom) = (y0.min(y1), y0.max(y1));
        Some(Edge { x0: x0.min(x1), top, x1: x0.max(x1), bottom, orientation, source: EdgeSource::Line })
    };
    let edges: Vec<Edge> = drawing.strokes.iter().filter_map(edge).collect();
    if edges.len() > MOST_RULES {
        return Vec::new();
    }
    let is_table = |grid: &Vec<BBox>| {
        let mut counts = vec![0; grid.len()];
        drawing
            .glyphs
            .iter()
            .filter_map(|glyph| cell_of(grid, glyph, turn))
            .for_each(|cell| counts[cell] += 1);
        let filled: Vec<BBox> =
            grid.iter().zip(&counts).filter(|(_, count)| **count > 0).map(|(cell, _)| *cell).collect();
        let is_grid = starts(&filled, |cell| cell.x0).len() > 1 && starts(&filled, |cell| cell.top).len() > 1;
        is_grid
            && filled.len() >= 4
            && filled.len() * 3 > grid.len()
            && counts.iter().all(|count| *count < 1000)
    };
    let tables = TableFinder::new(edges, TableSettings::default()).find_tables();
    tables.iter().map(|table| table.cells.iter().map(|cell| cell.bbox).collect()).filter(is_table).collect()
}

fn cell_of(grid: &[BBox], glyph: &Glyph, turn: u8) -> Option<usize> {
    let (x, y) = ((glyph.left + glyph.right) / 2.0, glyph.baseline - 0.3 * glyph.size);
    let holds = |cell: &BBox| cell.top <= y && y < cell.bottom && cell.x0 <= x && x < cell.x1;
    if glyph.turn == turn { grid.iter().position(holds) } else { None }
}

fn starts(grid: &[BBox], side: fn(&BBox) -> f64) -> Vec<f64> {
    let mut starts: Vec<f64> = grid.iter().map(side).collect();
    starts.sort_by(f64::total_cmp);
    starts.dedup_by(|a, b| (*a - *b).abs() < 1.0);
    starts
}

/// A cell that spans rows is repeated in each, so that every row makes sense alone.
fn ruled(grid: &[BBox], contents: &[Vec<Glyph>]) -> Block {
    let (lefts, tops) = (starts(grid, |cell| cell.x0), starts(grid, |cell| cell.top));
    let index = |starts: &[f64], at: f64| starts.partition_point(|start| *start < at - 1.0);
    let mut rows: Vec<Row> = vec![vec![String::new(); lefts.len()]; tops.len()];
    for (cell, glyphs) in grid.iter().zip(contents) {
        let mut text = String::new();
        lines(glyphs).iter().for_each(|line| continue_with(&mut text, &line.joined().text));
        let first = index(&tops, cell.top);
        for row in &mut rows[first..index(&tops, cell.bottom).max(first + 1)] {
            row[index(&lefts, cell.x0)].clone_from(&text);
        }
    }
    Block::Table(table::markdown(rows))
}

/// Lines, of which those whose runs line up become a table, or columns that are read one after the other.
fn aligned(lines: &[Line]) -> Vec<Block> {
    let (mut blocks, mut rest) = (Vec::new(), lines);
    while let [first, ..] = rest {
        let group = &rest[..group_length(rest)];
        match columns(group) {
            Some(columns) if is_prose(group, &columns) => {
                for column in 0..columns.len() {
                    let part = |line: &Line| {
                        Line(
                            line.0.iter().filter(|run| column_of(&columns, run) == column).cloned().collect(),
                        )
                    };
                    blocks.extend(group.iter().map(part).filter(|line| !line.0.is_empty()).map(Block::Line));
                }
                rest = &rest[group.len()..];
            }
            Some(columns) => {
                // A last line in the first column alone is what follows the table.
                let is_row = |line: &Line| line.0.len() > 1 || column_of(&columns, &line.0[0]) > 0;
                let length = group.iter().rposition(is_row).map_or(1, |last| last + 1);
                blocks.push(Block::Table(table::markdown(rows(&group[..length], &columns))));
                rest = &rest[length..];
            }
            None => {
                blocks.push(Block::Line(first.clone()));
                rest = &rest[1..];
            }
        }
    }
    blocks
}

fn has_cells(line: &Line) -> bool {
    line.0.len() > if is_list_mark(&line.0[0].text) { 2 } else { 1 }
}

fn overlaps(run: &Run, span: &Range<f64>) -> bool {
    run.left < span.end && span.start < run.right
}

/// How many lines lie close under the first without reaching across its gaps.
fn group_length(lines: &[Line]) -> usize {
    let first = &lines[0];
    if !has_cells(first) {
        return 1;
    }
    let follows = |pair: &&[Line]| {
        let (above, below) = (&pair[0].0[0], &pair[1].0[0]);
        let drop = (below.baseline - above.baseline) / above.size.max(below.size);
        let crosses =
            |run: &Run| first.0.iter().filter(|cell| overlaps(run, &(cell.left..cell.right))).count() > 1;
        above.turn == below.turn && drop > 0.0 && drop < 3.0 && !pair[1].0.iter().any(crosses)
    };
    1 + lines.windows(2).take_while(follows).count()
}

/// The extent of each column, if enough of the lines keep to the same ones.
fn columns(group: &[Line]) -> Option<Vec<Range<f64>>> {
    let split: Vec<&Line> = group.iter().filter(|line| has_cells(line)).collect();
    let mut spans: Vec<Range<f64>> =
        split.iter().flat_map(|line| &line.0).map(|run| run.left..run.right).collect();
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|next, open| {
        let is_inside = next.start < open.end;
        if is_inside {
            open.end = open.end.max(next.end);
        }
        is_inside
    });
    let least = if spans.len() == 2 { 3 } else { 2 };
    let is_regular = split.len() >= least && split.len() * 3 >= group.len() && spans.len() > 1;
    let keeps_apart = |line: &&&Line| {
        line.0.windows(2).all(|pair| column_of(&spans, &pair[0]) < column_of(&spans, &pair[1]))
    };
    let is_apart = split.iter().filter(keeps_apart).count() * 3 >= split.len() * 2;
    // Code is spaced out too, and keeps its own shape.
    let is_code = group.iter().flat_map(|line| &line.0).all(|run| run.is_monospaced);
    (is_regular && is_apart && (!is_code || is_prose(group, &spans))).then_some(spans)
}

fn column_of(columns: &[Range<f64>], run: &Run) -> usize {
    columns.iter().position(|column| run.left < column.end).unwrap_or(columns.len() - 1)
}

/// In every column, lines are long, most reach its right edge, and many start in mid-sentence.
fn is_prose(group: &[Line], columns: &[Range<f64>]) -> bool {
    columns.iter().enumerate().all(|(at, column)| {
        let runs: Vec<&Run> =
            group.iter().flat_map(|line| &line.0).filter(|run| column_of(columns, run) == at).collect();
        let full =
            runs.iter().filter(|run| column.end - run.right < 0.25 * (column.end - column.start)).count();
        let capitals = runs.iter().filter(|run| run.text.starts_with(char::is_uppercase)).count();
        capitals * 3 <= runs.len() * 2
            && runs.iter().map(|run| weight(&run.text)).sum::<usize>() >= PROSE_WEIGHT * runs.len()
            && full * 3 >= runs.len() * 2
    })
}

fn rows(group: &[Line], columns: &[Range<f64>]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for Line(runs) in group {
        let is_wrapped = |run: &Run| column_of(columns, run) > 0 && run.text.starts_with(char::is_alphabetic);
        if rows.is_empty() || !matches!(&runs[..], [only] if is_wrapped(only)) {
            rows.push(vec![String::new(); columns.len()]);
        }
        let last = rows.len() - 1;
        runs.iter().for_each(|run| continue_with(&mut rows[last][column_of(columns, run)], &run.text));
    }
    rows
}
