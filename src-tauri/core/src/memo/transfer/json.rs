//! Reads memos from JSON: an array, an object that holds one, or one object after another. It walks the outer
//! levels itself, so that each memo keeps its line.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::{FileFault, LineCounter, columns::Field, row::Rows, table::LONGEST_LINE};

const MOST_PROPERTIES: usize = 1000;

#[derive(Clone)]
struct Walker<'a> {
    text: &'a str,
    offset: usize,
    lines: LineCounter<'a>,
}

/// Where the JSON starts, if that is within the first lines: a title or a code fence may come before it.
pub(super) fn start(text: &str) -> Option<usize> {
    let opens = |line: &&str| {
        let line = line.trim();
        let inner = line.strip_prefix('[').map_or(line, str::trim_start);
        inner.starts_with('{') || matches!(line, "[" | "[]" | "[ ]")
    };
    let line = text.lines().filter(|line| !line.trim().is_empty()).take(3).find(opens)?;
    Some(line.as_ptr() as usize - text.as_ptr() as usize)
}

pub(super) fn rows(text: &str) -> Result<Rows, FileFault> {
    let mut walker = Walker { text, offset: start(text).unwrap_or(0), lines: LineCounter::new(text) };
    let mut rows = Rows::default();
    loop {
        match walker.peek() {
            Some('[') => walker.array(&mut rows)?,
            Some('{') if walker.is_wrapper() => walker.wrapper(&mut rows)?,
            Some('{') => walker.row(&mut rows)?,
            _ => return Err(walker.fault()),
        }
        walker.eat(',');
        if matches!(walker.peek(), None | Some('`')) {
            return Ok(rows);
        }
    }
}

impl Walker<'_> {
    /// The next character, past white space and `//` comments.
    fn peek(&mut self) -> Option<char> {
        let mut rest = self.text[self.offset..].trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        self.offset = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.offset += usize::from(found);
        found
    }

    fn fault(&mut self) -> FileFault {
        FileFault::BadJson { line: self.lines.line_at(self.offset.min(self.text.trim_end().len())) }
    }

    fn value<T: DeserializeOwned>(&mut self) -> Result<T, FileFault> {
        self.peek();
        let mut stream = serde_json::Deserializer::from_str(&self.text[self.offset..]).into_iter();
        let value = stream.next().ok_or_else(|| self.fault())?;
        let line = self.lines.line_at(self.offset);
        self.offset += stream.byte_offset();
        value.map_err(|cause| FileFault::BadJson { line: line + cause.line().saturating_sub(1) })
    }

    /// Calls `property` with each name of an object, to read the value that follows.
    fn object(
        &mut self,
        mut property: impl FnMut(&mut Self, String) -> Result<(), FileFault>,
    ) -> Result<(), FileFault> {
        if !self.eat('{') {
            return Err(self.fault());
        }
        while !self.eat('}') {
            let name = self.value()?;
            if !self.eat(':') {
                return Err(self.fault());
            }
            property(self, name)?;
            if !self.eat(',') && self.peek() != Some('}') {
                return Err(self.fault());
            }
        }
        Ok(())
    }

    fn row(&mut self, rows: &mut Rows) -> Result<(), FileFault> {
        self.peek();
        let line = self.lines.line_at(self.offset);
        let mut properties: Vec<(String, Option<Field>, String)> = Vec::new();
        self.object(|walker, name| {
            let field = Field::named(&name);
            let (is_nested, start) = (matches!(walker.peek(), Some('[' | '{')), walker.offset);
            let value = if is_nested {
                // Never built, since it may be of any size. Its start is enough to name it.
                walker.value::<IgnoredAny>()?;
                let inside = walker.text[start + 1..walker.offset - 1].trim();
                if inside.is_empty() {
                    String::new()
                } else if field == Some(Field::Details) && inside.len() <= LONGEST_LINE {
                    walker.text[start..walker.offset].to_owned()
                } else {
                    walker.text[start..walker.offset].chars().take(60).collect()
                }
            } else {
                match walker.value()? {
                    Value::String(text) => text,
                    Value::Null => String::new(),
                    other => other.to_string(),
                }
            };
            if properties.len() == MOST_PROPERTIES {
                return Err(FileFault::LongRow { line });
            }
            properties.push((name, field.filter(|field| !(is_nested && field.is_text())), value));
            Ok(())
        })?;
        // `content` wins over a `text` beside it.
        properties.sort_by_key(|(name, ..)| name != "content");
        let cells: Vec<_> =
            properties.iter().map(|(name, field, value)| (name.as_str(), *field, value.as_str())).collect();
        rows.push_cells(line, &cells)
    }

    fn array(&mut self, rows: &mut Rows) -> Result<(), FileFault> {
        self.eat('[');
        while !self.eat(']') {
            self.row(rows)?;
            if !self.eat(',') && self.peek() != Some(']') {
                return Err(self.fault());
            }
        }
        Ok(())
    }

    fn is_at_objects(&mut self) -> bool {
        self.peek() == Some('[') && self.text[self.offset + 1..].trim_start().starts_with('{')
    }

    /// An object with no content of its own, and an array in it. With a title, that must be an array of objects.
    fn is_wrapper(&self) -> bool {
        let (mut has_content, mut has_title, mut has_array, mut has_objects) = (false, false, false, false);
        let walked = self.clone().object(|walker, name| {
            let field = Field::named(&name);
            has_content |= field == Some(Field::Content);
            has_title |= field == Some(Field::Title);
            has_array |= walker.peek() == Some('[');
            has_objects |= walker.is_at_objects();
            walker.value::<IgnoredAny>().map(drop)
        });
        // What cannot be walked is refused, with its line, when it is read.
        !has_content && if has_title && walked.is_ok() { has_objects } else { has_array }
    }

    fn wrapper(&mut self, rows: &mut Rows) -> Result<(), FileFault> {
        self.object(|walker, _| {
            if walker.is_at_objects() { walker.array(rows) } else { walker.value::<IgnoredAny>().map(drop) }
        })
    }
}
