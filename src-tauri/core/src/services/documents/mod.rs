//! Reads the text of documents: the user's own files and folders, and the bodies of web pages.

mod docx;
mod fault;
mod files;
pub(super) mod html;
mod pdf;
mod table;

use std::{sync::LazyLock, time::Duration};

pub(super) use fault::DocumentFault;
pub(crate) use files::{Skipped, read_all};
pub use pdf::serve_child_process;
use regex::Regex;

pub(super) use crate::text::one_line;
use crate::{Result, encoding};

const LONGEST_TEXT_MB: usize = 10;
const LONGEST_TITLE: usize = 200;
/// For parsing one document.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Document {
    pub url: String,
    pub title: String,
    pub text: String,
    /// The byte offset in `text` at which each page of a PDF starts.
    pub page_starts: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Text,
    Table,
    Html,
    Docx,
    Pdf,
}

impl Format {
    pub(super) fn of_name(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "md" | "markdown" | "mdx" | "txt" | "text" | "rst" | "org" | "adoc" => Self::Text,
            "csv" | "tsv" => Self::Table,
            "html" | "htm" | "xhtml" => Self::Html,
            "docx" => Self::Docx,
            "pdf" => Self::Pdf,
            _ => return None,
        })
    }

    pub(super) fn limit_mb(self) -> usize {
        if matches!(self, Self::Docx | Self::Pdf) { 50 } else { LONGEST_TEXT_MB }
    }
}

/// The text of `bytes`, with the title that the content gives itself, if any. The caller sets the `url`.
pub(super) async fn extract(bytes: Vec<u8>, format: Format, charset: Option<String>) -> Result<Document> {
    let mut document = match format {
        _ if bytes.starts_with(b"%PDF-") => pdf::read(bytes).await?,
        Format::Pdf => pdf::read(bytes).await?,
        Format::Docx => off_thread(move || docx::read(&bytes).map(|text| (String::new(), text))).await?,
        Format::Html => off_thread(move || Ok(html::read(&html::decode(&bytes, charset.as_deref())))).await?,
        Format::Table => {
            off_thread(move || Ok((String::new(), table::read(&decode(&bytes, charset)?)))).await?
        }
        Format::Text => {
            off_thread(move || decode(&bytes, charset).map(|text| (heading(&text), text))).await?
        }
    };
    if document.text.len() > LONGEST_TEXT_MB << 20 {
        return Err(DocumentFault::TooLarge { limit_mb: LONGEST_TEXT_MB }.into());
    }
    if !document.text.chars().any(char::is_alphanumeric) {
        return Err(DocumentFault::NoText.into());
    }
    document.title = one_line(&document.title).chars().take(LONGEST_TITLE).collect();
    Ok(document)
}

/// Runs a parser that gives a title and a text. One that panics fails only its own document.
async fn off_thread(
    parse: impl FnOnce() -> Result<(String, String), DocumentFault> + Send + 'static,
) -> Result<Document> {
    let parsed = tokio::task::spawn_blocking(|| parse().map(|(title, text)| (title, tidy(&text))));
    let slow = |_| DocumentFault::Slow { seconds: PATIENCE.as_secs() };
    let parsed = tokio::time::timeout(PATIENCE, parsed).await.map_err(slow)?;
    let (title, text) = parsed.map_err(|_| DocumentFault::Damaged)??;
    Ok(Document { title, text, ..Document::default() })
}

fn decode(bytes: &[u8], charset: Option<String>) -> Result<String, DocumentFault> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a valid pattern"));
    let text = COLOUR.replace_all(&encoding::decode(bytes, charset.as_deref()), "").into_owned();
    let odd = text.chars().take(2000).filter(|c| c.is_control() && !c.is_whitespace()).count();
    if odd > 2 + text.len().min(2000) / 50 { Err(DocumentFault::NotText) } else { Ok(text) }
}

fn heading(text: &str) -> String {
    let first = text.lines().find(|line| !line.trim().is_empty());
    first.and_then(|line| line.strip_prefix("# ")).unwrap_or_default().to_owned()
}

/// One kind of line break, no control characters, and at most one blank line in a row.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for line in text.replace("\r\n", "\n").split(['\n', '\r', '\x0c']).map(str::trim_end) {
        if !(line.is_empty() && (tidied.is_empty() || tidied.ends_with("\n\n"))) {
            tidied.extend(
                line.chars()
                    .filter(|c| *c == '\t' || !(c.is_control() || ['\u{feff}', '\u{ad}'].contains(c))),
            );
            tidied.push('\n');
        }
    }
    tidied.truncate(tidied.trim_end().len());
    tidied
}
