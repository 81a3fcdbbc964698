//! Writes every memo that is not in the trash, oldest first.

use std::path::Path;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{ics, markdown, whole};
use crate::{
    Error, Language, Result,
    memo::{MemoContext, Memos, record::Record},
    store::Store,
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

    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Json => "memos.json",
            Self::Markdown => "memos.md",
            Self::Icalendar => "memos.ics",
        }
    }

    /// As [`ExportFormat::write`], but JSON has all of each memo, on a line of its own.
    pub(super) fn write_in_full(self, records: &[Record], context: &MemoContext) -> Result<String> {
        if self != Self::Json {
            return self.write(records, context);
        }
        let line = |record: &Record| -> Result<String> {
            let mut fields = FiveFields::of(record, context.now.time_zone());
            fields.hermes_desk = Some(whole::details(record, fields.remind_at.as_deref())?);
            Ok(serde_json::to_string(&fields)?)
        };
        Ok(format!("[\n{}\n]\n", records.iter().map(line).collect::<Result<Vec<_>>>()?.join(",\n")))
    }

    fn write(self, records: &[Record], context: &MemoContext) -> Result<String> {
        let zone = context.now.time_zone();
        Ok(match self {
            Self::Json => {
                let memos: Vec<_> = records.iter().map(|record| FiveFields::of(record, zone)).collect();
                serde_json::to_string_pretty(&memos)? + "\n"
            }
            Self::Markdown => markdown::write(records, zone, context.preferences.language),
            Self::Icalendar => ics::write(records, context),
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
    #[serde(skip_serializing_if = "Option::is_none")]
    hermes_desk: Option<Map<String, Value>>,
}

impl<'a> FiveFields<'a> {
    fn of(record: &'a Record, zone: &TimeZone) -> Self {
        Self {
            content: &record.content,
            category: record.category.label(Language::Zh),
            needs_reminder: record.reminder.is_some(),
            remind_at: local_time(record, zone),
            status: if record.done_at.is_some() { "已完成" } else { "待处理" },
            hermes_desk: None,
        }
    }
}

pub(super) fn local_time(record: &Record, zone: &TimeZone) -> Option<String> {
    Some(record.reminder.as_ref()?.remind_at().in_zone(zone).strftime(FIVE_FIELDS_TIME).to_string())
}

pub(super) const FIVE_FIELDS_TIME: &str = "%Y-%m-%d %H:%M";
const EXPORTED: &str = "WHERE trashed_at IS NULL ORDER BY id";

impl Memos {
    pub async fn export(&self, format: ExportFormat) -> Result<String> {
        self.query(move |db, context| format.write(&Record::select(db, EXPORTED, [])?, context)).await
    }

    /// With the number of memos. JSON then has all of each beside its five fields, and imports with nothing lost.
    pub async fn export_in_full(&self, format: ExportFormat) -> Result<(String, usize)> {
        self.query(move |db, context| {
            let records = Record::select(db, EXPORTED, [])?;
            Ok((format.write_in_full(&records, context)?, records.len()))
        })
        .await
    }

    /// Gives the number of memos written.
    pub async fn export_to(&self, format: ExportFormat, path: &Path) -> Result<usize> {
        let (store, path) = (self.context.store.clone(), path.to_owned());
        self.query(move |db, context| {
            let records = Record::select(db, EXPORTED, [])?;
            save(&store, &path, &format.write(&records, context)?).map(|()| records.len())
        })
        .await
    }

    /// Writes `memos.json` in full, `memos.md` and `memos.ics`, and counts the memos.
    pub async fn export_all(&self, folder: &Path) -> Result<usize> {
        tokio::fs::create_dir_all(folder).await.map_err(|cause| Error::writing(folder, &cause))?;
        let (store, folder) = (self.context.store.clone(), folder.to_owned());
        self.query(move |db, context| {
            let records = Record::select(db, EXPORTED, [])?;
            for format in [ExportFormat::Json, ExportFormat::Markdown, ExportFormat::Icalendar] {
                save(&store, &folder.join(format.file_name()), &format.write_in_full(&records, context)?)?;
            }
            Ok(records.len())
        })
        .await
    }
}

fn save(store: &Store, path: &Path, text: &str) -> Result<()> {
    store.write_file(path, |file| {
        file.write_all(text.as_bytes()).map_err(|cause| Error::writing(path, &cause))
    })
}
