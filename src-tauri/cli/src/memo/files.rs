//! `hdesk memo import` and `hdesk memo export`.

use std::path::PathBuf;

use hermes_core::{
    Desk, Encoding, Result,
    memo::{ExportFormat, ImportOptions},
};
use serde_json::{Value, json};

use crate::output::{Exit, Output, plain};

#[derive(clap::Args)]
pub struct Import {
    /// JSON, CSV or a Markdown list
    file: PathBuf,
    /// The file's encoding, such as gbk or utf-16le [default: a guess]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// Give the counts and notes, and save nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct Export {
    /// json, markdown or ics [default: by the extension of --output, or json]
    #[arg(long, value_parser = format)]
    format: Option<ExportFormat>,
    /// Write to this file in place of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn format(name: &str) -> Result<ExportFormat, &'static str> {
    ExportFormat::parse(name).ok_or("use json, markdown or ics")
}

impl Import {
    pub async fn run(self, desk: &Desk, out: &Output) -> Result<Exit> {
        let mut options = ImportOptions::default();
        (options.encoding, options.dry_run) = (self.encoding, self.dry_run);
        let outcome = desk.memos().import_with(&self.file, options).await?;
        let key = if self.dry_run { "memo_file.would_import" } else { "memo_file.imported" };
        let (imported, skipped) = (outcome.imported.to_string(), outcome.skipped.to_string());
        out.result(&outcome, || out.text(key, &[("imported", &imported), ("skipped", &skipped)]));
        outcome.notes.iter().for_each(|note| out.note(note));
        Ok(Exit::Done)
    }
}

impl Export {
    pub async fn run(self, desk: &Desk, out: &Output) -> Result<Exit> {
        let by_extension = || ExportFormat::parse(self.output.as_ref()?.extension()?.to_str()?);
        let format = self.format.or_else(by_extension).unwrap_or(ExportFormat::Json);
        if let Some(path) = &self.output {
            let count = desk.memos().export_to(format, path).await?;
            let params = [("count", count.to_string()), ("path", path.display().to_string())];
            out.result(&json!({ "exported": count }), || {
                out.text(
                    "memo_file.exported",
                    &params.each_ref().map(|(name, value)| (*name, value.as_str())),
                )
            });
            return Ok(Exit::Done);
        }
        let text = desk.memos().export(format).await?;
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
