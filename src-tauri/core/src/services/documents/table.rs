//! Turns CSV into one paragraph for each row, with every value beside its column's name, so that a quoted
//! row makes sense alone.

use std::collections::BTreeMap;

use super::one_line;

type Row = Vec<String>;

const SAMPLED_ROWS: usize = 50;

pub(super) fn read(text: &str) -> String {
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
    let rows: Vec<Row> = rows(text, delimiter).collect();
    let header = find_header(&rows, width);
    let paragraph = |(at, row): (usize, &Row)| {
        let names = header.filter(|header| *header < at).map(|header| &rows[header]);
        let cell = |(column, value): (usize, &String)| match names.and_then(|names| names.get(column)) {
            Some(name) if !name.is_empty() => format!("{name}: {value}"),
            _ => value.clone(),
        };
        row.iter()
            .enumerate()
            .filter(|(_, value)| !value.is_empty())
            .map(cell)
            .collect::<Vec<_>>()
            .join(" | ")
    };
    let body = rows.iter().enumerate().filter(|(at, _)| header != Some(*at) || *at == rows.len() - 1);
    body.map(paragraph).collect::<Vec<_>>().join("\n\n")
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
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

fn find_header(rows: &[Row], width: usize) -> Option<usize> {
    let at = rows.iter().position(|row| filled(row) > 1 && filled(row) * 2 > width)?;
    match &rows[at..] {
        // Merged cells that group the columns lie above their names.
        [groups, names, data, ..]
            if filled(groups) < filled(names) && is_header(names) && !is_header(data) =>
        {
            Some(at + 1)
        }
        [names, ..] => is_header(names).then_some(at),
        [] => None,
    }
}

/// Names hold letters or are years; a row with other numbers is already data.
fn is_header(row: &Row) -> bool {
    let is_year = |value: &str| value.parse().is_ok_and(|year: u32| (1900..2200).contains(&year));
    let has_letters = |value: &String| value.chars().any(char::is_alphabetic);
    row.iter().any(has_letters)
        && row.iter().all(|value| has_letters(value) || is_year(value) || !value.contains(char::is_numeric))
}

#[test]
fn rows_carry_their_column_names() {
    for (csv, text) in [
        ("port,range\nBrest,\"7,3\"\n", "port: Brest | range: 7,3"),
        ("sep=;\r\nport;range\r\n;\r\nBrest;7,3\r\n", "port: Brest | range: 7,3"),
        ("Tides\t\t\nport\t2024\t2025\nBrest\t\t7.3\n", "Tides\n\nport: Brest | 2025: 7.3"),
        ("Brest,7.3\nCork,4.1\n", "Brest | 7.3\n\nCork | 4.1"),
        ("Place,Tide,\nport,low,high\nBrest,1,8\n", "Place | Tide\n\nport: Brest | low: 1 | high: 8"),
        ("one column\nonly", "one column\nonly"),
    ] {
        assert_eq!(read(csv), text);
    }
}
