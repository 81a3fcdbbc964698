//! Reads the text of documents: the user's own files and folders, and the bodies of web pages.

mod date;
mod docx;
mod fault;
mod files;
pub(super) mod html;
mod markdown;
mod pdf;
mod table;

use std::{sync::LazyLock, time::Duration};

pub(super) use fault::DocumentFault;
pub(crate) use files::{Skipped, read_all_with};
#[allow(unused_imports)]
pub(crate) use markdown::without_links;
pub use pdf::serve_child_process;
use regex::Regex;

pub(super) use crate::text::one_line;
use crate::{
    Error, Result,
    encoding::{Decoded, Encoding},
};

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
    /// The day that it gives as its own, as `2021-10-18`.
    pub published: Option<String>,
    /// A guess at its encoding, and the parts that were not read. Show them with its address.
    pub warnings: Vec<Error>,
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
/// `name` is for messages. `encoding` is the user's choice, or else the server's.
pub(super) async fn extract(
    name: String,
    bytes: Vec<u8>,
    format: Format,
    encoding: Option<Encoding>,
) -> Result<Document> {
    let plain = |text| Document { text, ..Document::default() };
    let mut document = match format {
        _ if bytes.starts_with(b"%PDF-") => pdf::read(bytes).await?,
        Format::Pdf => pdf::read(bytes).await?,
        Format::Docx => off_thread(move || Ok(plain(docx::read(&bytes)?))).await?,
        Format::Html | Format::Table | Format::Text => {
            off_thread(move || {
                let declared = || html::declared_encoding(&bytes).filter(|_| format == Format::Html);
                let Decoded { text, guess } = Decoded::from_bytes(&name, &bytes, encoding.or_else(declared))?;
                let mut document = match format {
                    Format::Html => html::read(&text),
                    Format::Table => plain(table::read(&printable(&text)?)),
                    _ => Document { title: heading(&text), ..plain(printable(&text)?) },
                };
                document.warnings.extend(guess);
                Ok(document)
            })
            .await?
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

/// Runs a parser. One that panics fails only its own document.
async fn off_thread(parse: impl FnOnce() -> Result<Document> + Send + 'static) -> Result<Document> {
    let tidied = |document: Document| Document { text: tidy(&document.text), ..document };
    let parsed = tokio::task::spawn_blocking(move || parse().map(tidied));
    let slow = |_| DocumentFault::Slow { seconds: PATIENCE.as_secs() };
    let parsed = tokio::time::timeout(PATIENCE, parsed).await.map_err(slow)?;
    parsed.map_err(|_| DocumentFault::Damaged)?
}

/// Without a terminal's colours. Many other control codes mean that it is no text.
fn printable(text: &str) -> Result<String, DocumentFault> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a valid pattern"));
    let text = COLOUR.replace_all(text, "").into_owned();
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
