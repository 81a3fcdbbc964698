//! Reads memos from CSV as spreadsheets save it: any common separator, title lines, blank rows, columns in any order.

use csv::{ReaderBuilder, StringRecord};

use super::{
    FileFault, LineCounter,
    row::{Field, Row},
};
use crate::memo::category::Category;

const MOST_TITLE_LINES: usize = 30;

pub(super) struct Header {
    separator: u8,
    columns: Vec<Option<Field>>,
    /// Where the memos start.
    end: usize,
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok)
}

/// The line that names most columns, the content among them. A file with none may hold the five in order.
pub(super) fn header(text: &str) -> Option<Header> {
    let mut headers = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n').take(MOST_TITLE_LINES) {
        for separator in *b",;\t|" {
            let Some(record) = records(line, separator).next() else { continue };
            let columns: Vec<_> = record.iter().map(Field::named).collect();
            if columns.contains(&Some(Field::Content)) {
                headers.push(Header { separator, columns, end: start + line.len() });
            } else if start == 0 && record.len() == 5 && Category::parse(&record[1]).is_some() {
                headers.push(Header { separator, columns: Field::ALL.map(Some).to_vec(), end: 0 });
            }
        }
        start += line.len();
    }
    headers.into_iter().rev().max_by_key(Header::named_columns)
}

impl Header {
    pub fn named_columns(&self) -> usize {
        self.columns.iter().flatten().count()
    }
}

pub(super) fn rows(text: &str) -> Result<Vec<Row>, FileFault> {
    let header = header(text).ok_or(FileFault::NoHeader)?;
    let mut lines = LineCounter::new(text);
    let mut rows = Vec::new();
    for record in records(&text[header.end..], header.separator) {
        // A record's position is where the reader stood, before any blank lines.
        let rest = &text[header.end + record.position().map_or(0, |position| position.byte() as usize)..];
        let rest = rest.trim_start_matches('\n');
        let mut row = Row::at(lines.line_at(text.len() - rest.len()));
        let has_extra_cells = record.iter().skip(header.columns.len()).any(|cell| !cell.trim().is_empty());
        let quote_is_open = record.iter().next_back().is_some_and(|cell| cell.contains('\n'))
            && record.len() < header.columns.len();
        if has_extra_cells || quote_is_open {
            return Err(FileFault::BadRow { line: row.line });
        }
        for (field, cell) in
            header.columns.iter().zip(&record).filter_map(|(field, cell)| Some(((*field)?, cell)))
        {
            if row.field(field).is_empty() {
                let cell = cell.trim();
                // A space before the opening quote hides it from the reader.
                let hidden_quotes = cell
                    .strip_prefix('"')
                    .and_then(|cell| cell.strip_suffix('"'))
                    .filter(|_| field != Field::Content);
                *row.field(field) = hidden_quotes.unwrap_or(cell).to_owned();
            }
        }
        let is_rule = record.iter().all(|cell| cell.chars().all(|c| "-:=` ".contains(c)));
        let repeats_header = header.named_columns() > 1
            && header.columns.iter().zip(&record).all(|(field, cell)| *field == Field::named(cell));
        if !(row.is_blank() || is_rule || repeats_header) {
            rows.push(row);
        }
    }
    Ok(rows)
}
