//! A report as a file that stands on its own: its text with failed claims marked, the share of claims in each
//! state, and a list of sources written by code.

mod document;
mod docx;
mod flowchart;
mod formula;
mod html;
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
use super::{Report, Research, TaskId, fault::ResearchFault, prose};
use crate::{
    Error, Language, Result,
    error::{ErrorKind, Fault},
};

/// In characters.
const LONGEST_FILE_NAME: usize = 60;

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
    NotAPicture,
    DiagramNotDrawn { opening: String },
    FormulaNotSet { formula: String },
}

impl Fault for ExportFault {
    const AREA: &'static str = "export";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// For the file: the report's title and version, and the format's extension.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Each formula and diagram that the file has only as its source text.
    pub warnings: Vec<Error>,
}

/// A diagram as the window has drawn it.
pub(crate) struct Picture {
    source: String,
    png: Vec<u8>,
    /// In pixels of a page, each of which is two of the picture's.
    size: [f32; 2],
}

impl Picture {
    pub(crate) fn new(source: String, png: Vec<u8>) -> Result<Self> {
        let header = png.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap_or_default();
        let side = |at: usize| Some(u32::from_be_bytes(header.get(at..at + 4)?.try_into().ok()?));
        match (side(0), side(4)) {
            (Some(width @ 1..), Some(height @ 1..)) => {
                Ok(Self { size: [width as f32 / 2.0, height as f32 / 2.0], source, png })
            }
            _ => Err(ExportFault::NotAPicture.into()),
        }
    }
}

#[derive(Clone, Copy)]
struct Export<'a> {
    report: &'a Report,
    /// The user's, in place of the report's own.
    title: Option<&'a str>,
    marks: Marks,
    pictures: &'a [Picture],
}

impl Research {
    /// A file in `format`, with or without what the check found.
    pub async fn export_with(
        &self,
        id: TaskId,
        version: u32,
        format: ExportFormat,
        marks: Marks,
    ) -> Result<Exported> {
        self.export_with_pictures(id, version, format, marks, Vec::new()).await
    }

    pub(crate) async fn export_with_pictures(
        &self,
        id: TaskId,
        version: u32,
        format: ExportFormat,
        marks: Marks,
        pictures: Vec<Picture>,
    ) -> Result<Exported> {
        let (report, title) = (self.report(id, Some(version)).await?, self.titles().await?.remove(&id.0));
        if report.body.is_none() {
            return Err(ResearchFault::NotFinished { id: id.0, version }.into());
        }
        let write = move || {
            Export { report: &report, title: title.as_deref(), marks, pictures: &pictures }.write(format)
        };
        tokio::task::spawn_blocking(write).await?
    }
}

impl<'a> Export<'a> {
    fn of(report: &'a Report) -> Self {
        Self { report, title: None, marks: Marks::Shown, pictures: &[] }
    }

    /// What code adds is worded in the report's language, or else in English.
    fn write(&self, format: ExportFormat) -> Result<Exported> {
        let (report, numbering) = (self.report, Numbering::by_first_use(self.report));
        let title = self.title.map_or_else(|| own_title(report), str::to_owned);
        let (bytes, warnings) = if format == ExportFormat::Markdown {
            (markdown::compose(self, Reader::Person, &numbering).into_bytes(), Vec::new())
        } else {
            let document = Document::of(self, &numbering);
            let bytes = match format {
                ExportFormat::Docx => docx::write(&document)?,
                _ => html::write(&document, report, &title).into_bytes(),
            };
            (bytes, document.warnings)
        };
        let stem = title.replace(|c: char| c.is_control() || "\\/:*?\"<>|".contains(c), " ");
        let stem: String = prose::one_line(&stem).chars().take(LONGEST_FILE_NAME).collect();
        let name = format!("{} v{}.{}", stem.trim_matches(['.', ' ']), report.version, format.extension());
        Ok(Exported { name, bytes, warnings })
    }
}

/// The heading that the report opens with, or else its goal.
fn own_title(report: &Report) -> String {
    let heading = report.body.as_deref().and_then(|body| body.lines().next()?.strip_prefix("# "));
    heading.map(prose::opening).filter(|title| !title.is_empty()).unwrap_or_else(|| report.goal.clone())
}

/// With the numbers of the report's evidence, beside which it is shown.
pub(crate) fn to_markdown(report: &Report, title: Option<&str>) -> String {
    markdown::compose(&Export { title, ..Export::of(report) }, Reader::Script, &Numbering::unchanged(report))
}

fn language_of(report: &Report) -> Language {
    let name = report.language.to_lowercase();
    if name.starts_with("zh") || name.contains("chinese") || name.contains('中') {
        Language::Zh
    } else {
        Language::En
    }
}
