//! Reads documents as Markdown: the user's own files and folders, and the bodies of web pages.

mod archive;
mod blocks;
mod date;
mod epub;
mod fault;
mod files;
mod format;
pub(super) mod html;
mod markdown;
mod office;
mod pdf;
mod table;
#[cfg(test)]
mod tests;

use std::{sync::LazyLock, time::Duration};

pub(super) use fault::DocumentFault;
pub(crate) use files::{Skipped, read_changed, read_one, read_upload, sizes};
pub(super) use format::Format;
pub(crate) use format::likely_tokens;
pub(crate) use html::parse as parse_html;
pub(crate) use markdown::without_links;
pub use pdf::serve_child_process;
use regex::Regex;
use serde::{Deserialize, Serialize};

pub(super) use crate::text::one_line;
use crate::{
    Error, Result,
    encoding::{Decoded, Encoding},
};

const LONGEST_TEXT_MB: usize = 10;
/// Of a PDF without its pictures, or of an office file or a book.
const MOST_UNPACKED_MB: usize = 200;
const MOST_MEMORY_MB: usize = 1024;
const LONGEST_TITLE: usize = 200;
/// For parsing one document.
const PATIENCE: Duration = Duration::from_secs(60);

/// A file or page as research stores it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    pub url: String,
    pub title: String,
    /// The day that it gives as its own, as `2021-10-18`.
    pub published: Option<String>,
    /// Markdown.
    pub text: String,
    /// The byte offset in `text` at which each page of a PDF, or each slide, starts.
    pub page_starts: Vec<usize>,
    /// A guess at its encoding, and the parts that were not read. Show them with its address.
    pub warnings: Vec<Error>,
    #[serde(skip)]
    pub(crate) links: Vec<SourceLink>,
    /// For a file: the same as long as reading it again would give this very document.
    #[serde(skip)]
    pub(crate) file_hash: Option<String>,
}

/// A link by which a page says where it has something from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceLink {
    /// As the page writes it, so it may be relative.
    pub address: String,
    /// The words around it. Empty if it is given as the source of the whole page.
    pub words: String,
}

impl Document {
    fn push_page(&mut self, text: &str) {
        self.page_starts.push(self.text.len());
        if !text.is_empty() {
            self.text.extend([text, "\n\n"]);
        }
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
    let mut document = match format {
        _ if bytes.starts_with(b"%PDF-") => pdf::read(bytes).await?,
        Format::Pdf => pdf::read(bytes).await?,
        Format::Office(kind) => off_thread(move || Ok(office::read(bytes, kind)?)).await?,
        Format::Epub => off_thread(move || Ok(epub::read(&bytes)?)).await?,
        _ => off_thread(move || from_text(&name, &bytes, format, encoding)).await?,
    };
    // A file of text was held to the limit already, and only gained the marks of a table or of code.
    if !matches!(format, Format::Table | Format::Code(_)) && document.text.len() > LONGEST_TEXT_MB << 20 {
        return Err(DocumentFault::TooLarge { limit_mb: LONGEST_TEXT_MB }.into());
    }
    if !document.text.chars().any(char::is_alphanumeric) {
        return Err(DocumentFault::NoText.into());
    }
    let heading = document.text.lines().next().and_then(|line| line.strip_prefix("# "));
    let title = heading.filter(|_| document.title.trim().is_empty()).unwrap_or(&document.title);
    document.title = one_line(title).chars().take(LONGEST_TITLE).collect();
    Ok(document)
}

/// Runs a parser. One that panics fails only its own document.
async fn off_thread(parse: impl FnOnce() -> Result<Document> + Send + 'static) -> Result<Document> {
    let tidied = |document: Document| match document.page_starts.is_empty() {
        true => Document { text: blocks::tidy(&document.text), ..document },
        false => document,
    };
    let parsed = tokio::task::spawn_blocking(move || parse().map(tidied));
    let slow = |_| DocumentFault::Slow { seconds: PATIENCE.as_secs() };
    let parsed = tokio::time::timeout(PATIENCE, parsed).await.map_err(slow)?;
    parsed.map_err(|_| DocumentFault::Damaged)?
}

fn from_text(name: &str, bytes: &[u8], format: Format, encoding: Option<Encoding>) -> Result<Document> {
    let declared = || html::declared_encoding(bytes).filter(|_| format == Format::Html);
    let Decoded { text, guess } = Decoded::from_bytes(name, bytes, encoding.or_else(declared))?;
    let plain = |text| Document { text, ..Document::default() };
    let mut document = match format {
        Format::Html => html::read(&text),
        Format::Markdown => markdown::read(&printable(&text)?),
        Format::Table => plain(table::from_csv(&printable(&text)?)),
        Format::Code(_) if text.trim().is_empty() => plain(text),
        Format::Code(language) => plain(blocks::code(language, &printable(&text)?)),
        _ => plain(printable(&text)?),
    };
    document.warnings.extend(guess);
    Ok(document)
}

/// Without a terminal's colours. Many other control codes mean that it is no text.
fn printable(text: &str) -> Result<String, DocumentFault> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a valid pattern"));
    let text = COLOUR.replace_all(text, "").into_owned();
    let odd = text.chars().take(2000).filter(|c| c.is_control() && !c.is_whitespace()).count();
    if odd > 2 + text.len().min(2000) / 50 { Err(DocumentFault::NotText) } else { Ok(text) }
}

/// A title from a file's properties, unless the program that wrote the file made it up.
fn usable_title(title: Option<String>) -> String {
    static MADE_UP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(untitled|microsoft \w+ - |powerpoint |word document$|(slide|document|sheet|幻灯片|文档) ?\d+$|无标题)|\.(docx?|pptx?|xlsx?|pdf|dvi|tex|indd|ps)$")
            .expect("a valid pattern")
    });
    title.filter(|title| !MADE_UP.is_match(title.trim())).unwrap_or_default()
}
