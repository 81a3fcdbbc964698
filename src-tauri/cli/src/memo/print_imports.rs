//! An import's preview, and the imports so far, as JSON or as text for people.

use hermes_core::memo::{ImportPreview, Imported, PastImport, PreviewRow};
use serde_json::{Value, json};

use super::print::Printer;
use crate::output::{plain, table};

impl Printer<'_> {
    pub fn counts(&self, key: &str, counts: &Imported) -> String {
        self.out.text(
            key,
            &[("imported", &counts.imported.to_string()), ("skipped", &counts.skipped.to_string())],
        )
    }

    pub fn preview(&self, preview: &ImportPreview) {
        let row = |row: &PreviewRow| {
            json!({
                "line": row.line, "content": row.content, "category": row.category, "done": row.done,
                "is_here": row.is_here, "event_at": row.event.map(|it| self.iso(it.start)),
                "all_day": row.event.is_some_and(|it| it.all_day), "repeat": row.repeat_text,
                "firings": self.all_iso(&row.firings), "lost": row.lost,
            })
        };
        let mut whole = json!(preview.counts);
        (whole["source"], whole["rows"]) = (json!(preview.source), preview.rows.iter().map(row).collect());
        self.out.result(&whole, || {
            let rows = Vec::from_iter(preview.rows.iter().flat_map(|row| self.preview_lines(row)));
            format!("{}\n{}", table(&rows), self.counts("memo_file.would_import", &preview.counts))
        });
        preview.remarks.iter().for_each(|note| self.out.note(note));
    }

    fn preview_lines(&self, row: &PreviewRow) -> Vec<Vec<String>> {
        let state = match row.category {
            None => self.out.text("memo.import.left_out", &[]),
            Some(_) if row.is_here => self.out.text("memo.import.is_here", &[]),
            Some(_) if row.done => self.out.text("memo.import.done", &[]),
            Some(category) => category.label(self.out.language),
        };
        let event = row.event.map(|event| match event.all_day {
            true => event.start.in_zone(&self.zone).date().to_string(),
            false => self.time(event.start),
        });
        let is_plain = row.firings.first().is_none_or(|first| row.event.is_some_and(|it| it.start == *first));
        let times = Vec::from_iter(row.firings.iter().map(|at| self.time(*at))).join(", ");
        let rings = (!is_plain).then(|| self.out.text("memo.import.rings", &[("times", &times)]));
        let when = Vec::from_iter([event, row.repeat_text.clone(), rings].into_iter().flatten()).join(" · ");
        let title = row.content.as_deref().and_then(|text| text.lines().next()).unwrap_or_default();
        let details = Some(when)
            .filter(|when| !when.is_empty())
            .into_iter()
            .chain(row.lost.iter().map(|it| format!("! {it}")));
        let details = details.map(|line| vec![String::new(), String::new(), plain(&line)]);
        [vec![row.line.to_string(), state, plain(title)]].into_iter().chain(details).collect()
    }

    pub fn imports(&self, imports: &[PastImport]) {
        let as_json = |import: &PastImport| {
            let mut json = json!(import);
            json["at"] = self.iso(import.at).into();
            json
        };
        let row = |import: &PastImport| {
            let key =
                if import.imported < import.planned { "memo.imports.stopped" } else { "memo.imports.count" };
            let count = self.out.text(
                key,
                &[("count", &import.imported.to_string()), ("planned", &import.planned.to_string())],
            );
            vec![import.id.0.to_string(), self.time(import.at), plain(&import.file), count]
        };
        self.out.result(&imports.iter().map(as_json).collect::<Value>(), || match imports {
            [] => self.out.text("memo.imports.none", &[]),
            _ => table(&Vec::from_iter(imports.iter().map(row))),
        });
    }
}
