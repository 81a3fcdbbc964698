//! `hdesk memo import` and `hdesk memo export`.

use std::path::PathBuf;

use hermes_core::{
    Desk, Encoding, Result,
    memo::{ExportFormat, ImportId, ImportOptions},
};
use serde_json::{Value, json};

use super::print::Printer;
use crate::output::{Exit, Output, plain};

#[derive(clap::Args)]
pub struct Import {
    /// From TickTick, 滴答清单, Todoist or flomo, a calendar, or a list in JSON, CSV or Markdown
    #[arg(required_unless_present = "undo")]
    file: Option<PathBuf>,
    /// The file's encoding, such as gbk or utf-16le [default: a guess]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// Give the counts and notes, and save nothing
    #[arg(long)]
    dry_run: bool,
    /// Show what each row would become and lose, and save nothing
    #[arg(long)]
    preview: bool,
    /// Remove what an import added and you have not changed since [default: the latest import]
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "encoding", "dry_run", "preview"])]
    undo: Option<Option<i64>>,
}

#[derive(clap::Args)]
pub struct Export {
    /// json, markdown or ics [default: by the extension of --output, or json]
    #[arg(long, value_parser = format)]
    format: Option<ExportFormat>,
    /// Write to this file in place of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add to the five fields of JSON all else, such as repeats and alerts, so that an import loses nothing
    #[arg(long)]
    full: bool,
}

fn format(name: &str) -> Result<ExportFormat, &'static str> {
    ExportFormat::parse(name).ok_or("use json, markdown or ics")
}

impl Import {
    pub async fn run(self, print: &Printer<'_>) -> Result<Exit> {
        let Printer { out, memos, .. } = *print;
        let Some(file) = &self.file else {
            let undone = memos.undo_import(self.undo.flatten().map(ImportId::from)).await?;
            let (removed, kept) = (undone.removed.to_string(), undone.kept.to_string());
            let key = if undone.kept > 0 { "memo_file.undone_some" } else { "memo_file.undone" };
            out.result(&undone, || out.text(key, &[("count", &removed), ("kept", &kept)]));
            return Ok(Exit::Done);
        };
        let mut options = ImportOptions::default();
        (options.encoding, options.dry_run) = (self.encoding, self.dry_run);
        if self.preview {
            print.preview(&memos.preview_import(file, options).await?);
            return Ok(Exit::Done);
        }
        let outcome = memos.import_with(file, options).await?;
        let key = if self.dry_run { "memo_file.would_import" } else { "memo_file.imported" };
        out.result(&outcome, || print.counts(key, &outcome));
        outcome.notes.iter().for_each(|note| out.note(note));
        Ok(Exit::Done)
    }
}

impl Export {
    pub async fn run(self, desk: &Desk, out: &Output) -> Result<Exit> {
        let by_extension = || ExportFormat::parse(self.output.as_ref()?.extension()?.to_str()?);
        let format = self.format.or_else(by_extension).unwrap_or(ExportFormat::Json);
        if let Some(path) = &self.output {
            let count = if self.full {
                let (text, count) = desk.memos().export_in_full(format).await?;
                desk.write_file(path.clone(), text.into_bytes()).await.map(|()| count)?
            } else {
                desk.memos().export_to(format, path).await?
            };
            let params = [("count", count.to_string()), ("path", path.display().to_string())];
            out.result(&json!({ "exported": count }), || {
                out.text(
                    "memo_file.exported",
                    &params.each_ref().map(|(name, value)| (*name, value.as_str())),
                )
            });
            return Ok(Exit::Done);
        }
        let text = if self.full {
            desk.memos().export_in_full(format).await?.0
        } else {
            desk.memos().export(format).await?
        };
        match format {
            // Printed as JSON either way, which escapes control codes where `plain` would replace them.
            ExportFormat::Json => {
                Output { json: true, ..*out }.result(&serde_json::from_str::<Value>(&text)?, String::new)
            }
            ExportFormat::Markdown => out.result(&text, || plain(&text)),
            ExportFormat::Icalendar => out.result(&text, || plain(&text).replace('\n', "\r\n")),
        }
        Ok(Exit::Done)
    }
}
