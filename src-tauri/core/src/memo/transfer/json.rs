//! Reads memos from JSON: an array, an object that holds one, or one object after another. It walks the outer
//! levels itself, so that each memo keeps its line.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use super::{
    FileFault, LineCounter,
    row::{Field, Row},
};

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

pub(super) fn rows(text: &str) -> Result<Vec<Row>, FileFault> {
    let mut walker = Walker { text, offset: start(text).unwrap_or(0), lines: LineCounter::new(text) };
    let mut rows = Vec::new();
    loop {
        match walker.peek() {
            Some('[') => walker.array(&mut rows)?,
            Some('{') if walker.is_wrapper() => walker.wrapper(&mut rows)?,
            Some('{') => rows.push(walker.row()?),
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

    fn row(&mut self) -> Result<Row, FileFault> {
        self.peek();
        let mut row = Row::at(self.lines.line_at(self.offset));
        for (name, value) in self.value::<Map<String, Value>>()? {
            // `content` wins over a `text` beside it.
            let Some(field) =
                Field::named(&name).filter(|field| name == "content" || row.field(*field).is_empty())
            else {
                continue;
            };
            *row.field(field) = match value {
                Value::String(text) => text,
                Value::Null => String::new(),
                Value::Array(_) | Value::Object(_) if field == Field::Content => String::new(),
                other => other.to_string(),
            };
        }
        Ok(row)
    }

    fn array(&mut self, rows: &mut Vec<Row>) -> Result<(), FileFault> {
        self.eat('[');
        while !self.eat(']') {
            rows.push(self.row()?);
            if !self.eat(',') && self.peek() != Some(']') {
                return Err(self.fault());
            }
        }
        Ok(())
    }

    /// An object with no content of its own, and an array in it.
    fn is_wrapper(&self) -> bool {
        let mut stream =
            serde_json::Deserializer::from_str(&self.text[self.offset..]).into_iter::<Map<String, Value>>();
        stream.next().and_then(Result::ok).is_some_and(|object| {
            object.keys().all(|name| Field::named(name) != Some(Field::Content))
                && object.values().any(Value::is_array)
        })
    }

    fn wrapper(&mut self, rows: &mut Vec<Row>) -> Result<(), FileFault> {
        self.eat('{');
        while !self.eat('}') {
            self.value::<String>()?;
            self.eat(':');
            let holds_objects =
                self.peek() == Some('[') && self.text[self.offset + 1..].trim_start().starts_with('{');
            if holds_objects {
                self.array(rows)?
            } else {
                self.value::<IgnoredAny>().map(drop)?
            }
            self.eat(',');
        }
        Ok(())
    }
}
