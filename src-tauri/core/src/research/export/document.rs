//! The composed Markdown as a flat run of pieces, which HTML and DOCX each write in their own way.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};
use regex::Regex;

use super::{
    Export, ExportFault, Picture,
    flowchart::Flowchart,
    formula::Node,
    markdown::{self, FILLER, FLAG, FORMULA, Reader, TARGET},
    numbering::Numbering,
};
use crate::{
    Error,
    research::{Evidence, citation, prose},
    text::one_line,
};

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"https?://[!#-&*-;=?-Z^_a-z~]*[/0-9A-Za-z=]").expect("a valid pattern"));
static BOLD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*").expect("a valid pattern"));

pub(super) enum Piece<'a> {
    /// Never HTML or an image, and a link only to http(s).
    Markdown(Event<'static>),
    /// With its quote.
    Citation(u32, String),
    /// Where citations of this number lead.
    Target(u32),
    /// Why the sentence before it failed a check.
    Flag(String),
    Formula(Node),
    Picture(&'a Picture),
    Flowchart(Flowchart),
}

#[derive(Default)]
pub(super) struct Document<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// Each formula and diagram that is left as its source.
    pub warnings: Vec<Error>,
}

impl<'a> Document<'a> {
    pub(super) fn of(export: &Export<'a>, numbering: &Numbering) -> Self {
        // CommonMark refuses **注意：**这是 for its punctuation; a letter-like filler inside makes it bold.
        let composed = markdown::compose(export, Reader::Converter, numbering);
        let cited = numbering.evidence(export.report);
        let composed = BOLD.replace_all(&composed, format!("**{FILLER}${{1}}{FILLER}**"));
        // With single tildes, 3~5天，7~9天 would be struck through.
        let struck = if composed.contains("~~") { Options::ENABLE_STRIKETHROUGH } else { Options::empty() };
        let parser = Parser::new_ext(&composed, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | struck);
        let (mut document, mut links) = (Self::default(), Vec::new());
        let mut events = TextMergeStream::new(parser);
        while let Some(event) = events.next() {
            let event = match event {
                Event::InlineHtml(html) if markdown::is_line_break(&html) => Event::HardBreak,
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) if links.is_empty() => {
                    document.add_prose(&text.replace(FILLER, ""), &cited);
                    continue;
                }
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Event::Text(shown(&text)),
                Event::Code(code) => Event::Code(shown(&code)),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let text = |event: Event<'_>| {
                        if let Event::Text(text) = event { Some(text.to_string()) } else { None }
                    };
                    let code: String = events.by_ref().map_while(text).collect();
                    document.add_code(kind, shown(&code), export.pictures);
                    continue;
                }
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
                _ => true,
            };
            document.pieces.extend(keep.then_some(Piece::Markdown(event)));
        }
        document
    }

    fn add_code(&mut self, kind: CodeBlockKind<'_>, code: CowStr<'static>, pictures: &'a [Picture]) {
        if matches!(&kind, CodeBlockKind::Fenced(language) if language.trim().eq_ignore_ascii_case("mermaid"))
        {
            let source = one_line(&code);
            let picture = pictures.iter().find(|it| one_line(&it.source) == source).map(Piece::Picture);
            if let Some(drawn) = picture.or_else(|| Flowchart::of(&code).map(Piece::Flowchart)) {
                self.pieces.push(drawn);
                return;
            }
            self.warnings.push(ExportFault::DiagramNotDrawn { opening: prose::clip(&source, 60) }.into());
        }
        let start = Event::Start(Tag::CodeBlock(kind)).into_static();
        self.pieces.extend([start, Event::Text(code), Event::End(TagEnd::CodeBlock)].map(Piece::Markdown));
    }

    fn add_prose(&mut self, text: &str, cited: &[(u32, &Evidence)]) {
        if let Some((number, quote)) = text.strip_prefix(TARGET).and_then(|rest| rest.split_once(TARGET)) {
            self.pieces.extend(number.parse().ok().map(Piece::Target).into_iter().chain([plain(quote)]));
            return;
        }
        for (index, part) in text.split(FLAG).enumerate() {
            if index % 2 == 1 {
                self.pieces.push(Piece::Flag(shown(part).to_string()));
                continue;
            }
            for (index, part) in part.split(FORMULA).enumerate() {
                match index % 2 {
                    0 => self.add_cited(part, cited),
                    _ => self.add_formula(&shown(&percent_decode_str(part).decode_utf8_lossy())),
                }
            }
        }
    }

    fn add_formula(&mut self, formula: &str) {
        if let Some(node) = Node::parse(formula) {
            self.pieces.push(Piece::Formula(node));
            return;
        }
        self.warnings
            .push(ExportFault::FormulaNotSet { formula: prose::clip(&one_line(formula), 60) }.into());
        self.pieces.push(Piece::Markdown(Event::Code(one_line(formula).into())));
    }

    fn add_cited(&mut self, text: &str, cited: &[(u32, &Evidence)]) {
        let mut from = 0;
        for marker in citation::find_markers(text) {
            self.add_linked(text[from..marker.range.start].trim_end_matches(' '));
            self.pieces.extend(marker.numbers.into_iter().map(|number| {
                match cited.iter().find(|(shown, _)| *shown == number) {
                    Some((_, evidence)) => Piece::Citation(number, evidence.quote.clone()),
                    None => plain(&format!("[{number}]")),
                }
            }));
            from = marker.range.end;
        }
        self.add_linked(&text[from..]);
    }

    /// A bare address is a link, as in the window.
    fn add_linked(&mut self, text: &str) {
        let mut from = 0;
        for found in ADDRESS.find_iter(text).filter(|found| markdown::is_web_address(found.as_str())) {
            let (dest_url, title, id) = (found.as_str().to_owned().into(), "".into(), "".into());
            self.pieces.extend([
                plain(&text[from..found.start()]),
                Piece::Markdown(Event::Start(Tag::Link {
                    link_type: LinkType::Autolink,
                    dest_url,
                    title,
                    id,
                })),
                plain(found.as_str()),
                Piece::Markdown(Event::End(TagEnd::Link)),
            ]);
            from = found.end();
        }
        self.pieces.push(plain(&text[from..]));
    }
}

fn plain(text: &str) -> Piece<'static> {
    Piece::Markdown(Event::Text(shown(text)))
}

/// Without our own marks, and without what XML forbids, which an entity such as `&#1;` can bring in.
fn shown(text: &str) -> CowStr<'static> {
    let is_hidden = |c: char| matches!(c, FILLER | TARGET | FORMULA) || markdown::is_forbidden(c);
    text.replace(FLAG, " ").replace(is_hidden, "").into()
}
