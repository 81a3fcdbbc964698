//! Another app's CSV, whose cells are found by the names of their columns.

use csv::StringRecord;

use super::{
    FileFault,
    row::MOST_ROWS,
    table::{LONGEST_LINE, MOST_TITLE_LINES, SEPARATORS, numbered, records},
};

/// A header, wherever it stands among the first lines.
pub(super) struct Sheet {
    separator: u8,
    /// In lower case, without spaces and signs.
    names: Vec<String>,
    end: usize,
}

pub(super) struct Line<'a> {
    pub number: usize,
    sheet: &'a Sheet,
    cells: StringRecord,
}

impl Sheet {
    /// The first line that has all of the `needed` columns and one of the `telling` ones.
    pub fn find(text: &str, needed: &[&str], telling: &[&str]) -> Option<Self> {
        let mut end = 0;
        for line in
            text.split_inclusive('\n').take(MOST_TITLE_LINES).take_while(|line| line.len() <= LONGEST_LINE)
        {
            end += line.len();
            for separator in SEPARATORS {
                let names = records(line, separator).next().iter().flatten().map(plain).collect();
                let sheet = Self { separator, names, end };
                if needed.iter().all(|name| sheet.has(name)) && telling.iter().any(|name| sheet.has(name)) {
                    return Some(sheet);
                }
            }
        }
        None
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    /// Those that hold something, and are not the header again.
    pub fn lines(&self, text: &str) -> Result<Vec<Line<'_>>, FileFault> {
        let mut lines = Vec::new();
        for row in numbered(text, self.end, self.separator, self.names.len())? {
            let (number, cells) = row?;
            let is_header = cells.iter().zip(&self.names).take(3).all(|(cell, name)| plain(cell) == *name);
            if lines.len() == MOST_ROWS {
                return Err(FileFault::TooMany { limit: MOST_ROWS });
            }
            if !is_header && cells.iter().any(|cell| !cell.trim().is_empty()) {
                lines.push(Line { number, sheet: self, cells });
            }
        }
        Ok(lines)
    }
}

impl Line<'_> {
    /// Empty if there is no such column.
    pub fn cell(&self, name: &str) -> &str {
        let column = self.sheet.names.iter().position(|known| known == name);
        column.and_then(|column| self.cells.get(column)).unwrap_or_default().trim()
    }

    /// A spreadsheet may have made `2` into `2.0`.
    pub fn integer(&self, name: &str) -> Option<i64> {
        let number: f64 = self.cell(name).replace(',', ".").replace('−', "-").parse().ok()?;
        (number.fract() == 0.0).then_some(number as i64)
    }

    /// All its text, to name it by.
    pub fn text(&self) -> String {
        Vec::from_iter(self.cells.iter()).join(" ")
    }
}

fn plain(name: &str) -> String {
    name.chars()
        .take(60)
        .map(crate::text::half_width)
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
