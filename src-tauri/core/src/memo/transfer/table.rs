//! Reads memos from CSV as spreadsheets save it: any common separator, title lines, blank rows, columns in any order.

use csv::{ReaderBuilder, StringRecord};

use super::{FileFault, LineCounter, columns::Field, row::Rows};
use crate::memo::category::Category;

pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";
pub(super) const MOST_TITLE_LINES: usize = 30;
/// In bytes: far more than a memo, and little enough to hold as cells.
pub(super) const LONGEST_LINE: usize = 1 << 20;

pub(super) struct Header {
    separator: u8,
    names: Vec<String>,
    columns: Vec<Option<Field>>,
    /// Where the memos start.
    end: usize,
}

pub(super) fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Text in memory, read with rows of any length, gives no error.
    reader.into_records().map_while(Result::ok)
}

/// The line that names most columns, the content among them. A file with none may hold the five in order.
pub(super) fn header(text: &str) -> Option<Header> {
    let mut headers = Vec::new();
    let mut start = 0;
    for line in
        text.split_inclusive('\n').take(MOST_TITLE_LINES).take_while(|line| line.len() <= LONGEST_LINE)
    {
        for separator in SEPARATORS {
            let Some(record) = records(line, separator).next() else { continue };
            let columns: Vec<_> = record.iter().map(Field::named).collect();
            if columns.iter().flatten().any(|field| field.is_text()) {
                let names = record.iter().map(str::to_owned).collect();
                headers.push(Header { separator, names, columns, end: start + line.len() });
            } else if start == 0 && record.len() == 5 && Category::parse(&record[1]).is_some() {
                let (names, columns) = (vec![String::new(); 5], Field::OWN.map(Some).to_vec());
                headers.push(Header { separator, names, columns, end: 0 });
            }
        }
        start += line.len();
    }
    // Of lines that name as many, a title above the table has fewer cells than its header.
    let rank = |header: &Header| {
        let filled = header.names.iter().filter(|name| !name.trim().is_empty()).count();
        (header.columns.iter().flatten().count(), header.own_columns(), filled)
    };
    headers.into_iter().rev().max_by_key(rank)
}

impl Header {
    pub fn own_columns(&self) -> usize {
        self.columns.iter().flatten().filter(|field| field.is_own()).count()
    }
}

/// The records from `start` on, each with its line. One with more than `width` cells, or an open quote, is an error.
pub(super) fn numbered(
    text: &str,
    start: usize,
    separator: u8,
    width: usize,
) -> Result<impl Iterator<Item = Result<(usize, StringRecord), FileFault>>, FileFault> {
    check_lengths(text)?;
    let mut lines = LineCounter::new(text);
    if let Some(open) = open_quote(&text[start..], separator) {
        return Err(FileFault::BadRow { line: lines.line_at(start + open) });
    }
    Ok(records(&text[start..], separator).map(move |record| {
        // A record's position is where the reader stood, before any blank lines.
        let rest = &text[start + record.position().map_or(0, |position| position.byte() as usize)..];
        let line = lines.line_at(text.len() - rest.trim_start_matches('\n').len());
        let is_too_wide = record.iter().skip(width).any(|cell| !cell.trim().is_empty());
        if is_too_wide { Err(FileFault::BadRow { line }) } else { Ok((line, record)) }
    }))
}

fn check_lengths(text: &str) -> Result<(), FileFault> {
    let too_long = text.lines().position(|line| line.len() > LONGEST_LINE);
    too_long.map_or(Ok(()), |index| Err(FileFault::LongRow { line: index + 1 }))
}

pub(super) fn rows(text: &str) -> Result<Rows, FileFault> {
    let header = header(text).ok_or_else(|| check_lengths(text).err().unwrap_or(FileFault::NoHeader))?;
    let mut rows = Rows::default();
    let unnamed: Vec<String> = (1..=header.names.len()).map(|number| format!("#{number}")).collect();
    for row in numbered(text, header.end, header.separator, header.columns.len())? {
        let (line, record) = row?;
        let cells: Vec<(&str, Option<Field>, &str)> = (header.columns.iter().zip(&record).enumerate())
            .map(|(index, (field, cell))| {
                let name = Some(&header.names[index]).filter(|name| !name.trim().is_empty());
                // A space before the opening quote hides it from the reader.
                let hidden_quotes = cell.trim().strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
                let cell =
                    hidden_quotes.filter(|_| !field.is_some_and(Field::is_text)).unwrap_or(cell.trim());
                (name.unwrap_or(&unnamed[index]).as_str(), *field, cell)
            })
            .collect();
        let is_rule = record.iter().all(|cell| cell.chars().all(|c| "-:=` ".contains(c)));
        let repeats_header = header.columns.iter().flatten().count() > 1
            && cells.iter().all(|(_, field, cell)| *field == Field::named(cell));
        if is_rule || repeats_header {
            continue;
        }
        if cells.iter().any(|(_, field, cell)| field.is_some() && !cell.is_empty()) {
            rows.push_cells(line, &cells)?;
        } else {
            rows.passed_over += usize::from(cells.iter().any(|(_, _, cell)| !cell.is_empty()));
        }
    }
    Ok(rows)
}

/// Where a quoted cell starts that is never closed, or only by a quote in the middle of a later row. The CSV reader
/// accepts both, and makes one cell of the rows between.
fn open_quote(text: &str, separator: u8) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let ends_cell = |byte: &u8| *byte == separator || *byte == b'\n';
    while at < bytes.len() {
        if bytes[at] == b'"' {
            let start = at;
            loop {
                let Some(length) = text[at + 1..].find('"') else { return Some(start) };
                at += length + 2;
                if bytes.get(at) != Some(&b'"') {
                    break;
                }
            }
            let next = bytes[at..].iter().find(|byte| **byte != b' ');
            if text[start..at].contains('\n') && !next.is_none_or(ends_cell) {
                return Some(start);
            }
        }
        at += bytes[at..].iter().position(ends_cell)? + 1;
    }
    None
}
