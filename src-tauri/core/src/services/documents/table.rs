//! Rows of cells as a Markdown table under the right header: from CSV, a sheet, a page or a PDF.

use std::collections::BTreeMap;

use super::{
    blocks::{self, Row},
    one_line,
};

const SAMPLED_ROWS: usize = 50;
const DEEPEST_HEADER: usize = 5;
/// The bytes that repeating merged cells may add to a table. Past them, a cell fills its own place only.
const MOST_REPEATED: usize = 1 << 20;

pub(super) struct Cell {
    pub text: String,
    pub columns: usize,
    pub rows: usize,
}

/// What stands above the header, such as a title, comes before the table.
pub(super) fn markdown(mut rows: Vec<Row>) -> String {
    rows.retain(|row| filled(row) > 0);
    let width = rows.iter().take(SAMPLED_ROWS).map(filled).max().unwrap_or(0);
    let line = |row: &Row| {
        blocks::paragraph(
            &row.iter().filter(|value| !value.is_empty()).cloned().collect::<Vec<_>>().join(" | "),
        )
    };
    let Some(start) = rows.iter().position(|row| filled(row) > 1 && filled(row) * 2 > width) else {
        return rows.iter().map(line).collect::<Vec<_>>().join("\n\n");
    };
    // Notes, or merged cells that group the columns, may lie above a fuller row of names.
    let is_names = |at: &usize| {
        is_header(&rows[*at])
            && !is_header(&rows[at + 1])
            && rows[..*at].iter().all(|row| filled(row) < filled(&rows[*at]))
    };
    let names = (start..rows.len() - 1).take(DEEPEST_HEADER).find(is_names);
    let (above, header, body) = match names.or(is_header(&rows[start]).then_some(start)) {
        Some(at) => (at, &rows[at][..], at + 1),
        None => (start, &[][..], start),
    };
    rows[..above]
        .iter()
        .map(line)
        .chain([blocks::table(header, &rows[body..])])
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// A table with merged cells, whose first `header_rows` are known to name its columns. A cell that spans rows is
/// repeated in each, so that every row makes sense alone.
pub(super) fn with_spans(cells: Vec<Vec<Cell>>, header_rows: usize) -> String {
    let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); cells.len()];
    // A row of one cell across the table is its title.
    let titles = cells.iter().take(header_rows).take_while(|row| row.len() == 1).count();
    let (height, mut room) = (cells.len(), MOST_REPEATED);
    for (top, row) in cells.into_iter().enumerate() {
        let mut left = 0;
        for cell in row {
            left += grid[top].iter().skip(left).take_while(|slot| slot.is_some()).count();
            let (mut columns, mut rows) = (cell.columns.clamp(1, 1000), cell.rows.clamp(1, height - top));
            if columns * rows > 1 {
                match room.checked_sub(rows.saturating_mul(left + columns * (cell.text.len() + 1))) {
                    Some(rest) => room = rest,
                    None => (columns, rows) = (1, 1),
                }
            }
            let right = left + columns;
            for slots in grid.iter_mut().skip(top).take(rows) {
                slots.resize(slots.len().max(right), None);
                slots[left..right].fill(Some(if (titles..header_rows).contains(&top) {
                    cell.text.clone()
                } else {
                    String::new()
                }));
                slots[left] = Some(cell.text.clone());
            }
            left = right;
        }
    }
    let mut rows: Vec<Row> =
        grid.into_iter().map(|row| row.into_iter().map(Option::unwrap_or_default).collect()).collect();
    if titles == header_rows || header_rows >= rows.len() {
        return markdown(rows);
    }
    let mut body = rows.split_off(header_rows);
    body.retain(|row| filled(row) > 0);
    let name = |column: usize| {
        let mut parts: Vec<&str> =
            rows[titles..].iter().filter_map(|row| row.get(column)).map(String::as_str).collect();
        parts.dedup();
        one_line(&parts.join(" "))
    };
    let header: Row = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(name).collect();
    let above = rows[..titles].iter().map(|row| blocks::paragraph(&row.concat()));
    above.chain([blocks::table(&header, &body)]).collect::<Vec<_>>().join("\n\n")
}

pub(super) fn from_csv(text: &str) -> String {
    // Excel's hint at the separator.
    let text =
        text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n')).map_or(text, |(_, rest)| rest);
    let shape = |delimiter: &u8| usual_width(&rows(text, *delimiter).take(SAMPLED_ROWS).collect::<Vec<_>>());
    // On a tie the last wins, since commas also occur inside numbers.
    let Some((delimiter, (_, width))) =
        [b',', b'|', b';', b'\t'].iter().map(|it| (*it, shape(it))).max_by_key(|(_, shape)| *shape)
    else {
        return text.to_owned();
    };
    if width < 2 {
        return text.to_owned();
    }
    markdown(rows(text, delimiter).collect())
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // From text, and with rows of any length, no record can fail.
    reader
        .into_records()
        .flatten()
        .map(|record| record.iter().map(one_line).collect())
        .filter(|row| filled(row) > 0)
}

fn filled(row: &Row) -> usize {
    row.iter().filter(|value| !value.is_empty()).count()
}

/// How many rows share the commonest width above one, and that width without columns that are always empty.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for row in rows.iter().filter(|row| row.len() > 1) {
        *counts.entry(row.len()).or_insert(0) += 1;
    }
    (counts.into_values().max().unwrap_or(0), rows.iter().map(filled).max().unwrap_or(0))
}

/// Names hold letters or are years; a row with other numbers is already data.
fn is_header(row: &Row) -> bool {
    let is_year = |value: &str| value.parse().is_ok_and(|year: u32| (1900..2200).contains(&year));
    let has_letters = |value: &String| value.chars().any(char::is_alphabetic);
    row.iter().any(has_letters)
        && row.iter().all(|value| has_letters(value) || is_year(value) || !value.contains(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_cannot_swell_a_table_without_end() {
        let row = || (0..20).map(|_| Cell { text: "wide".into(), columns: 1000, rows: 60_000 }).collect();
        assert!(with_spans((0..500).map(|_| row()).collect(), 0).len() < 2 * MOST_REPEATED);
    }

    #[test]
    fn csv_becomes_a_table_under_its_header() {
        for (csv, text) in [
            ("port,range\nBrest,\"7,3\"\n", "| port | range |\n| --- | --- |\n| Brest | 7,3 |"),
            (
                "sep=;\r\n;port;range\r\n;\r\n;Brest;7,3\r\n",
                "| port | range |\n| --- | --- |\n| Brest | 7,3 |",
            ),
            (
                "Tides\t\t\nport\t2024\t2025\nBrest\t\t7.3\n",
                "Tides\n\n| port | 2024 | 2025 |\n| --- | --- | --- |\n| Brest |  | 7.3 |",
            ),
            ("Brest,7.3\nCork,4.1\n", "|  |  |\n| --- | --- |\n| Brest | 7.3 |\n| Cork | 4.1 |"),
            (
                "Place,Tide,\nport,low,high\nBrest,1,8\n",
                "Place | Tide\n\n| port | low | high |\n| --- | --- | --- |\n| Brest | 1 | 8 |",
            ),
            (
                "Printed,2024-05-01\nport,low,high\nBrest,1,8\n",
                "Printed | 2024-05-01\n\n| port | low | high |\n| --- | --- | --- |\n| Brest | 1 | 8 |",
            ),
            ("one column\nonly", "one column\nonly"),
        ] {
            assert_eq!(from_csv(csv), text);
        }
    }
}
