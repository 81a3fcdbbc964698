//! A report as a file that stands on its own: its text with failed claims marked, the share of claims in each
//! state, and a list of sources written by code.

mod document;
mod docx;
mod html;
mod markdown;
mod reverse;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::document::Document;
pub(super) use self::reverse::body_of;
use super::Report;
use crate::{Language, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum ExportFormat {
    Markdown,
    Html,
    Docx,
}

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Docx => "docx",
        }
    }
}

/// The bytes of the file. What code adds is worded in the report's language, or else in English.
pub(crate) fn export(report: &Report, format: ExportFormat) -> Result<Vec<u8>> {
    match format {
        ExportFormat::Markdown => Ok(to_markdown(report).into_bytes()),
        ExportFormat::Html => Ok(html::write(&Document::of(report), report).into_bytes()),
        ExportFormat::Docx => docx::write(&Document::of(report)),
    }
}

pub(crate) fn to_markdown(report: &Report) -> String {
    markdown::compose(report, markdown::Reader::Person)
}

fn language_of(report: &Report) -> Language {
    let name = report.language.to_lowercase();
    if name.starts_with("zh") || name.contains("chinese") || name.contains('中') {
        Language::Zh
    } else {
        Language::En
    }
}
