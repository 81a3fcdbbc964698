//! A report as a file that stands on its own: its text with failed claims marked, the share of claims in each
//! state, and a list of sources written by code.

mod document;
mod docx;
mod html;
mod literal;
mod markdown;
mod numbering;
mod reverse;
mod sources;

#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(super) use self::reverse::body_of;
use self::{document::Document, markdown::Reader, numbering::Numbering};
use super::{Report, Research, TaskId, fault::ResearchFault};
use crate::{
    Language, Result,
    error::{ErrorKind, Fault},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum ExportFormat {
    Markdown,
    Html,
    Docx,
}

/// Whether an export shows what the citation check found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
#[non_exhaustive]
pub enum Marks {
    #[default]
    Shown,
    LeftOut,
}

impl ExportFormat {
    /// By the file's extension. Without one it is Markdown.
    pub fn of_file(file: &Path) -> Result<Self> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "" | "md" | "markdown" | "txt" => Ok(Self::Markdown),
            "html" | "htm" => Ok(Self::Html),
            "docx" => Ok(Self::Docx),
            _ => Err(ExportFault::UnknownFormat { extension }.into()),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Docx => "docx",
        }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum ExportFault {
    UnknownFormat { extension: String },
}

impl Fault for ExportFault {
    const AREA: &'static str = "export";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

impl Research {
    /// The bytes of a file in `format`, with or without what the check found.
    pub async fn export_with(
        &self,
        id: TaskId,
        version: u32,
        format: ExportFormat,
        marks: Marks,
    ) -> Result<Vec<u8>> {
        let report = self.report(id, Some(version)).await?;
        if report.body.is_none() {
            return Err(ResearchFault::NotFinished { id: id.0, version }.into());
        }
        write(&report, format, marks)
    }
}

/// The bytes of the file. What code adds is worded in the report's language, or else in English.
pub(crate) fn export(report: &Report, format: ExportFormat) -> Result<Vec<u8>> {
    write(report, format, Marks::Shown)
}

fn write(report: &Report, format: ExportFormat, marks: Marks) -> Result<Vec<u8>> {
    let numbering = Numbering::by_first_use(report);
    match format {
        ExportFormat::Markdown => {
            Ok(markdown::compose(report, Reader::Person, &numbering, marks).into_bytes())
        }
        ExportFormat::Html => Ok(html::write(&Document::of(report, &numbering, marks), report).into_bytes()),
        ExportFormat::Docx => docx::write(&Document::of(report, &numbering, marks)),
    }
}

/// With the numbers of the report's evidence, beside which it is shown.
pub(crate) fn to_markdown(report: &Report) -> String {
    markdown::compose(report, Reader::Script, &Numbering::unchanged(report), Marks::Shown)
}

fn language_of(report: &Report) -> Language {
    let name = report.language.to_lowercase();
    if name.starts_with("zh") || name.contains("chinese") || name.contains('中') {
        Language::Zh
    } else {
        Language::En
    }
}
