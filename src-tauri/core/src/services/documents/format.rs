//! The kinds of document, told by name.

use office_oxide::DocumentFormat;

use super::LONGEST_TEXT_MB;

/// Endings of source files, which are stored as one block of code.
const LANGUAGES: &str = "bash bat c cc cfg clj cmake conf cpp cs css dart diff ex go gradle h hpp hs ini ipynb java \
    jl js json jsonl jsx kt lua m mjs nix patch php pl proto ps1 py r rb rs scala scss sh sql svelte swift tex tf \
    toml ts tsx vue xml yaml yml zig zsh";
/// Endings of files that are written as text, and hold pictures, keys or markup instead of words.
const NOT_WORDS: [&str; 8] = ["svg", "eps", "ps", "rtf", "pem", "key", "map", "lock"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::services) enum Format {
    Text,
    Markdown,
    Code(&'static str),
    Table,
    Html,
    Office(DocumentFormat),
    Epub,
    Pdf,
}

impl Format {
    pub(in crate::services) fn of_name(name: &str) -> Option<Self> {
        let ending = ending(name)?;
        Some(match ending.as_str() {
            "txt" | "text" | "rst" | "org" | "adoc" => Self::Text,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "csv" | "tsv" => Self::Table,
            "html" | "htm" | "xhtml" => Self::Html,
            "epub" => Self::Epub,
            "pdf" => Self::Pdf,
            "docx" | "docm" | "xlsx" | "xlsm" | "pptx" | "pptm" | "ppsx" | "doc" | "xls" | "ppt" => {
                Self::Office(DocumentFormat::from_extension(&ending)?)
            }
            _ => Self::Code(LANGUAGES.split(' ').find(|language| *language == ending)?),
        })
    }

    /// Whether a file of this name is passed over when it is met in a folder.
    pub(super) fn holds_no_words(name: &str) -> bool {
        ending(name).is_some_and(|ending| NOT_WORDS.contains(&ending.as_str()))
    }

    pub(in crate::services) fn limit_mb(self) -> usize {
        if matches!(self, Self::Office(_) | Self::Epub | Self::Pdf) { 50 } else { LONGEST_TEXT_MB }
    }
}

/// The least and the most tokens that a file of this name and size is likely to hold.
pub(crate) fn likely_tokens(name: &str, bytes: u64) -> [u64; 2] {
    let in_a_kilobyte = match Format::of_name(name) {
        Some(Format::Html) => [20, 300],
        Some(Format::Pdf) => [10, 350],
        Some(Format::Office(_) | Format::Epub) => [10, 1000],
        _ => [200, 500],
    };
    in_a_kilobyte.map(|tokens| bytes.saturating_mul(tokens) / 1000)
}

fn ending(name: &str) -> Option<String> {
    Some(name.rsplit_once('.')?.1.to_lowercase())
}
