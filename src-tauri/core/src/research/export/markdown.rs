//! Composes the whole exported document as Markdown. The other formats are made from this one.

use std::{ops::Range, sync::LazyLock};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;

use super::{Export, Marks, language_of, numbering::Numbering, sources};
use crate::{
    Language,
    research::{
        Report, Support, Verdict,
        citation::{self, Claim, ClaimState},
    },
};

/// Private-use characters that carry what Markdown cannot say to [`super::document`].
pub(super) const FLAG: char = '\u{f8f0}';
pub(super) const TARGET: char = '\u{f8f1}';
pub(super) const FILLER: char = '\u{f8f2}';
pub(super) const FORMULA: char = '\u{f8f3}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    /// The `markdown` field of `hdesk research show`, which scripts read.
    Script,
    Person,
    /// HTML or DOCX, which also list each quote.
    Converter,
}

pub(super) fn compose(export: &Export<'_>, reader: Reader, numbering: &Numbering) -> String {
    let Export { report, title, marks, .. } = *export;
    let language = language_of(report);
    let (body, summary) = match marks {
        Marks::Shown => (flagged(report, reader, language), summary(report, reader, language)),
        Marks::LeftOut => {
            (report.body.as_deref().unwrap_or_default().replace([FLAG, TARGET], ""), String::new())
        }
    };
    let body = numbering.apply(&body);
    let body = made_inert(&if reader == Reader::Converter { for_converter(&body) } else { body });
    let (own_title, rest) = match body.starts_with("# ") {
        true => body.split_at(body.find('\n').unwrap_or(body.len())),
        false => ("", body.as_str()),
    };
    let mut text = match (title, own_title) {
        (None, "") => format!("# {}\n\n{}", escape(&report.goal), rest.trim_end()),
        (None, _) => body.trim_end().to_owned(),
        (Some(title), _) => format!("# {}\n\n{}", escape(title), rest.trim_start_matches('\n').trim_end()),
    };
    // Under the title, where it outlives an edit that drops the end of the file.
    if let Some(key) = numbering.key().filter(|_| reader == Reader::Person) {
        text.insert_str(text.find('\n').unwrap_or(text.len()), &format!("\n\n{key}"));
    }
    let parts = [text, sources::list(report, reader, numbering, language), summary];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n";
    text.replace(is_forbidden, "")
}

/// What no XML file may hold.
pub(super) fn is_forbidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

pub(super) fn is_web_address(address: &str) -> bool {
    url::Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// Keeps what a parser would lose: the signs of a formula, and citations after the last bar of a row.
fn for_converter(body: &str) -> String {
    static AFTER_ROW: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(\|.*)\|[ \t]*((?:\[[0-9]+\] ?)+)$").expect("a valid pattern"));
    let body = body.replace(FORMULA, "");
    let is_literal = |event: &Event<'_>| matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::Link { .. }));
    let literal = spans(&body, is_literal);
    let mut formulas = citation::formulas(&body);
    formulas.retain(|it| {
        !literal.iter().any(|span| span.contains(&it.start)) && !body[it.clone()].contains(FLAG)
    });
    let wrapped = |range: Range<usize>| {
        (range.clone(), format!("{FORMULA}{}{FORMULA}", utf8_percent_encode(&body[range], NON_ALPHANUMERIC)))
    };
    let body = citation::apply_edits(&body, formulas.into_iter().map(wrapped).collect());
    AFTER_ROW.replace_all(&body, "$1$2 |").into_owned()
}

/// Where the parser finds what is `wanted`.
pub(super) fn spans(markdown: &str, wanted: impl Fn(&Event<'_>) -> bool) -> Vec<Range<usize>> {
    citation::parser(markdown).into_offset_iter().filter(|(event, _)| wanted(event)).map(|it| it.1).collect()
}

pub(super) fn is_line_break(html: &str) -> bool {
    ["<br>", "<br/>", "<br />"].contains(&html)
}

/// Outside text as one line that Markdown shows as it is.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match c {
            FLAG | TARGET | FORMULA => {}
            '<' => escaped.push_str("&lt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '&' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The body with a note after each claim that failed the code's check or the model's.
fn flagged(report: &Report, reader: Reader, language: Language) -> String {
    let body = report.body.as_deref().unwrap_or_default();
    let unmarked = |text: &str| text.replace([FLAG, TARGET], "");
    let (mut text, mut from) = (String::new(), 0);
    for (index, (claim, rating)) in report.claims.iter().zip(report.ratings()).enumerate() {
        let Some(before) = body.get(from..claim.range.end).filter(|_| rating.is_failure()) else { continue };
        let note = escape(&match reader {
            Reader::Script => {
                notes(report, index, claim, language).join(&language.text("export.separator", &[]))
            }
            Reader::Person | Reader::Converter => {
                // A lone bracket would hide the note's end when an edited export is read back.
                let reason = rating.reason.replace(['(', '（'], "‹").replace([')', '）'], "›");
                language.text(
                    "export.verdict",
                    &[("verdict", &rating.verdict.label(language)), ("reason", &reason)],
                )
            }
        });
        text += &unmarked(before);
        text += &match reader {
            Reader::Script | Reader::Person if language == Language::Zh => format!("（⚠ {note}）"),
            Reader::Script | Reader::Person => format!(" (⚠ {note})"),
            Reader::Converter => format!("{FLAG}{note}{FLAG}"),
        };
        from = claim.range.end;
    }
    text + &unmarked(&body[from..])
}

/// Code's reasons and the model's verdict apart, as scripts have had them.
fn notes(report: &Report, index: usize, claim: &Claim, language: Language) -> Vec<String> {
    let judged = report.judgements.iter().flatten().filter(|judgement| judgement.claim as usize == index);
    let doubts = judged.filter_map(|judgement| match judgement.verdict {
        Verdict::Supported => None,
        Verdict::Partly => Some("export.judged.partly"),
        Verdict::Unsupported => Some("export.judged.unsupported"),
        Verdict::Contradicted => Some("export.judged.contradicted"),
    });
    let missing = claim.missing.iter().map(|missing| missing.message(language));
    missing.chain(doubts.map(|key| language.text(key, &[]))).collect()
}

/// Leaves a Markdown viewer nothing to run or load: no HTML but line breaks, no images, and only http(s) links.
fn made_inert(markdown: &str) -> String {
    let mut text = markdown.to_owned();
    // Escaping HTML can uncover Markdown inside it, so repeat. Each pass that edits removes a `<` or a link.
    for _ in 0..8 {
        let edits = active_parts(&text);
        if edits.is_empty() {
            return text;
        }
        text = citation::apply_edits(&text, edits);
    }
    text.replace('<', "&lt;").replace('[', "&#91;")
}

fn active_parts(markdown: &str) -> Vec<(Range<usize>, String)> {
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut unlinked: Option<Range<usize>> = None;
    let mut label = String::new();
    for (event, range) in citation::parser(markdown).into_offset_iter() {
        match event {
            Event::End(TagEnd::Link | TagEnd::Image) if unlinked.as_ref() == Some(&range) => {
                edits.push((range, escape(&std::mem::take(&mut label))));
                unlinked = None;
            }
            Event::Text(text) | Event::Code(text) if unlinked.is_some() => label.push_str(&text),
            _ if unlinked.is_some() => {}
            Event::Start(Tag::Image { .. }) => unlinked = Some(range),
            Event::Start(Tag::Link { dest_url, .. }) if !is_web_address(&dest_url) => unlinked = Some(range),
            Event::InlineHtml(html) if is_line_break(&html) => {}
            Event::Html(_) | Event::InlineHtml(_) => {
                edits.push((range.clone(), markdown[range].replace('<', "&lt;")))
            }
            _ => {}
        }
    }
    edits
}

fn summary(report: &Report, reader: Reader, language: Language) -> String {
    let total = report.claims.len();
    if total == 0 {
        return String::new();
    }
    let share =
        |label: String, count: usize| format!("- {label}: {count} ({}%)", (count * 100 + total / 2) / total);
    let counted = |key: &str| language.text(key, &[("count", &total.to_string())]);
    let title = format!("## {}", language.text("export.check", &[]));
    if reader != Reader::Script {
        let (ratings, all) = (
            report.ratings(),
            [Support::Supported, Support::Partly, Support::NotSupported, Support::NotChecked],
        );
        let shares =
            all.map(|it| share(it.label(language), ratings.iter().filter(|own| own.verdict == it).count()));
        return [title, counted("export.verdicts_meaning"), shares.join("\n")].join("\n\n");
    }
    let shares = ClaimState::ALL
        .map(|it| share(it.label(language), report.claims.iter().filter(|claim| claim.check == it).count()));
    let mut parts = vec![title, counted("export.check_meaning"), shares.join("\n")];
    if let Some(judgements) = &report.judgements {
        let supported = judgements.iter().filter(|judgement| judgement.verdict == Verdict::Supported).count();
        let counts = [("supported", &*supported.to_string()), ("total", &*judgements.len().to_string())];
        parts.push(language.text("export.judged", &counts));
    }
    parts.join("\n\n")
}
