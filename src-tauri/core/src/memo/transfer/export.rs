//! Writes every memo that is not in the trash, oldest first.

use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{icalendar, markdown};
use crate::{
    Error, Language, Result,
    memo::{MemoContext, Memos, record::Record},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/", rename = "MemoExportFormat")]
pub enum ExportFormat {
    Json,
    Markdown,
    Icalendar,
}

impl ExportFormat {
    /// By its name or its file extension.
    pub fn parse(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "json" => Some(Self::Json),
            "md" | "markdown" => Some(Self::Markdown),
            "ics" | "ical" | "icalendar" => Some(Self::Icalendar),
            _ => None,
        }
    }

    fn write(self, records: &[Record], context: &MemoContext) -> Result<String> {
        let zone = context.now.time_zone();
        Ok(match self {
            Self::Json => {
                let memos: Vec<_> = records.iter().map(|record| FiveFields::of(record, zone)).collect();
                serde_json::to_string_pretty(&memos)? + "\n"
            }
            Self::Markdown => markdown::write(records, zone, context.preferences.language),
            Self::Icalendar => icalendar::write(records, context),
        })
    }
}

/// The format of the Hermes memo skill, whose values are Chinese in any interface language.
#[derive(Serialize)]
struct FiveFields<'a> {
    content: &'a str,
    category: String,
    needs_reminder: bool,
    remind_at: Option<String>,
    status: &'static str,
}

impl<'a> FiveFields<'a> {
    fn of(record: &'a Record, zone: &TimeZone) -> Self {
        Self {
            content: &record.content,
            category: record.category.label(Language::Zh),
            needs_reminder: record.reminder.is_some(),
            remind_at: local_time(record, zone),
            status: if record.done_at.is_some() { "已完成" } else { "待处理" },
        }
    }
}

pub(super) fn local_time(record: &Record, zone: &TimeZone) -> Option<String> {
    Some(record.reminder.as_ref()?.remind_at().in_zone(zone).strftime("%Y-%m-%d %H:%M").to_string())
}

const EXPORTED: &str = "WHERE trashed_at IS NULL ORDER BY id";

impl Memos {
    pub async fn export(&self, format: ExportFormat) -> Result<String> {
        self.query(move |db, context| format.write(&Record::select(db, EXPORTED, [])?, context)).await
    }

    /// Gives the number of memos written.
    pub async fn export_to(&self, format: ExportFormat, path: &Path) -> Result<usize> {
        self.write_files(vec![(format, path.to_owned())]).await
    }

    /// Writes `memos.json`, `memos.md` and `memos.ics`, and counts the memos.
    pub async fn export_all(&self, folder: &Path) -> Result<usize> {
        tokio::fs::create_dir_all(folder).await.map_err(|cause| Error::writing(folder, &cause))?;
        let files = [
            (ExportFormat::Json, "memos.json"),
            (ExportFormat::Markdown, "memos.md"),
            (ExportFormat::Icalendar, "memos.ics"),
        ];
        self.write_files(files.map(|(format, name)| (format, folder.join(name))).into()).await
    }

    async fn write_files(&self, files: Vec<(ExportFormat, PathBuf)>) -> Result<usize> {
        let store = self.context.store.clone();
        self.query(move |db, context| {
            let records = Record::select(db, EXPORTED, [])?;
            for (format, path) in files {
                let text = format.write(&records, context)?;
                store.write_file(&path, |file| {
                    file.write_all(text.as_bytes()).map_err(|cause| Error::writing(&path, &cause))
                })?;
            }
            Ok(records.len())
        })
        .await
    }
}
