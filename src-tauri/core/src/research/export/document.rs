//! The composed Markdown as a flat run of pieces, which HTML and DOCX each write in their own way.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd, TextMergeStream};
use regex::Regex;

use super::{
    Marks,
    markdown::{self, FILLER, FLAG, Reader, TARGET},
    numbering::Numbering,
};
use crate::research::{Evidence, Report, citation};

static BOLD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*").expect("a valid pattern"));

pub(super) enum Piece {
    /// Never HTML or an image, and a link only to http(s).
    Markdown(Event<'static>),
    /// With its quote.
    Citation(u32, String),
    /// Where citations of this number lead.
    Target(u32),
    /// Why the sentence before it failed a check.
    Flag(String),
}

pub(super) struct Document(pub Vec<Piece>);

impl Document {
    pub(super) fn of(report: &Report, numbering: &Numbering, marks: Marks) -> Self {
        // CommonMark refuses **注意：**这是 for its punctuation; a letter-like filler inside makes it bold.
        let composed = markdown::compose(report, Reader::Converter, numbering, marks);
        let cited = numbering.evidence(report);
        let composed = BOLD.replace_all(&composed, format!("**{FILLER}${{1}}{FILLER}**"));
        let (mut pieces, mut literal, mut links) = (Vec::new(), false, Vec::new());
        for event in TextMergeStream::new(citation::parser(&composed)) {
            let event = match event {
                Event::InlineHtml(html) if markdown::is_line_break(&html) => Event::HardBreak,
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    let text = text.replace(FILLER, "");
                    if literal || !links.is_empty() {
                        Event::Text(text.replace(FLAG, " ").into())
                    } else {
                        pieces.extend(split(&text, &cited));
                        continue;
                    }
                }
                Event::Code(code) => Event::Code(code.replace(FILLER, "").into()),
                Event::Start(Tag::Image { .. } | Tag::HtmlBlock)
                | Event::End(TagEnd::Image | TagEnd::HtmlBlock) => continue,
                event => event.into_static(),
            };
            let keep = match &event {
                Event::Start(Tag::Link { dest_url, .. }) => {
                    links.push(markdown::is_web_address(dest_url));
                    links.last() == Some(&true)
                }
                Event::End(TagEnd::Link) => links.pop() == Some(true),
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    literal = !literal;
                    true
                }
                _ => true,
            };
            pieces.extend(keep.then_some(Piece::Markdown(event)));
        }
        Self(pieces)
    }
}

fn split(text: &str, cited: &[(u32, &Evidence)]) -> Vec<Piece> {
    let plain = |text: &str| Piece::Markdown(Event::Text(text.to_owned().into()));
    if let Some((number, quote)) = text.strip_prefix(TARGET).and_then(|rest| rest.split_once(TARGET)) {
        return number.parse().ok().map(Piece::Target).into_iter().chain([plain(quote)]).collect();
    }
    let mut pieces = Vec::new();
    for (index, part) in text.split(FLAG).enumerate() {
        if index % 2 == 1 {
            pieces.push(Piece::Flag(part.to_owned()));
            continue;
        }
        let mut from = 0;
        for marker in citation::find_markers(part) {
            pieces.push(plain(part[from..marker.range.start].trim_end_matches(' ')));
            pieces.extend(marker.numbers.into_iter().map(|number| {
                match cited.iter().find(|(shown, _)| *shown == number) {
                    Some((_, evidence)) => Piece::Citation(number, evidence.quote.clone()),
                    None => plain(&format!("[{number}]")),
                }
            }));
            from = marker.range.end;
        }
        pieces.push(plain(&part[from..]));
    }
    pieces
}
