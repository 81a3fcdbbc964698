//! Small operations on a report's Markdown: its opening, its sections, a shorter form, and a model's small talk.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use regex::Regex;

pub(super) use crate::text::one_line;

use super::{
    citation::{self, parser, without_markers},
    passages::sentences,
};

const LONGEST_OPENING: usize = 280;

/// A sentence about the writing of the report, where the reader expects its subject.
static SMALL_TALK: LazyLock<Regex> = LazyLock::new(|| {
    let english = [
        r"(?:sure|certainly|of course|okay)[,!.]",
        r"(?:here is|here's|below is) (?:the|a|an|your|my) (?:\w+ ){0,3}(?:report|version|section|draft)",
        r"(?:as (?:you )?requested, )?I(?:'ve| have)?(?: now| also)? (?:added|updated|revised|expanded|incorporated|included|rewritten|addressed)",
        r"(?:in )?this (?:updated|revised) (?:report|version)",
        r"(?:building on|based on|compared (?:to|with)) the previous (?:report|version|draft)",
        r"let me know if",
    ];
    let chinese = [
        "(?:好的|当然)[，。！]",
        "(?:以下|下面)是.{0,12}(?:报告|版本|章节)",
        "(?:在|基于|相比|相较于?)(?:上|前)一版",
        "(?:(?:根据|按照?)[你您]的要求，?)?我(?:已经?|又|还)?(?:补充|添加|新增|更新|修改|修订)了",
        "本次(?:更新|修订)",
    ];
    Regex::new(&format!("(?i)^(?:{}|{})", english.join("|"), chinese.join("|"))).expect("a valid pattern")
});

/// At most `limit` characters, the last being an ellipsis where some are left out.
pub(super) fn clip(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Outside text as one line of Markdown that shows its words. Markdown of its own is dropped, not obeyed.
pub(super) fn literal(text: &str) -> String {
    // The rows of a table reach us without its head, so the parser would not know them.
    let row = |line: &str| match line.trim().strip_prefix('|') {
        Some(cells) if cells.contains(char::is_alphanumeric) => {
            cells.trim_end_matches('|').trim().replace(" | ", " · ") + ";"
        }
        Some(_) => String::new(),
        None => line.trim_start().to_owned(),
    };
    let mut words = String::new();
    for event in parser(&text.lines().map(row).collect::<Vec<_>>().join("\n")) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                words.push_str(&text)
            }
            Event::Start(Tag::Item | Tag::Paragraph | Tag::CodeBlock(_))
            | Event::SoftBreak
            | Event::HardBreak => words.push(' '),
            Event::End(TagEnd::Heading(_)) => words.push(' '),
            _ => {}
        }
    }
    let mut escaped = String::new();
    for c in one_line(&without_markers(&words)).chars() {
        let opens_a_block = escaped.is_empty() && matches!(c, '-' | '+' | '#' | '>');
        if opens_a_block || matches!(c, '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '|' | '~') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The first words of the report's own prose, as plain text.
pub(super) fn opening(markdown: &str) -> String {
    let (mut text, mut aside) = (String::new(), 0);
    for event in parser(markdown) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::BlockQuote(_) | Tag::Table(_) | Tag::CodeBlock(_)) => {
                aside += 1
            }
            Event::End(TagEnd::Heading(_) | TagEnd::BlockQuote(_) | TagEnd::Table | TagEnd::CodeBlock) => {
                aside -= 1
            }
            Event::Text(words) | Event::Code(words) if aside == 0 => text.push_str(&words),
            Event::SoftBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => text.push(' '),
            _ => {}
        }
        if text.len() > LONGEST_OPENING * 8 {
            break;
        }
    }
    // CommonMark leaves the stars of `**结论：**正文` as text.
    clip(&one_line(&without_markers(&text.replace("**", ""))), LONGEST_OPENING)
}

fn headings(markdown: &str) -> impl Iterator<Item = (HeadingLevel, Range<usize>)> {
    parser(markdown).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some((level, range)),
        _ => None,
    })
}

/// The text as `(heading line, text under it)`, cut at headings of the first two levels.
pub(super) fn sections(markdown: &str) -> Vec<(&str, &str)> {
    let (mut sections, mut heading, mut from) = (Vec::new(), "", 0);
    for (_, range) in headings(markdown).filter(|(level, _)| *level <= HeadingLevel::H2) {
        sections.push((heading, markdown[from..range.start].trim()));
        (heading, from) = (markdown[range.clone()].trim(), range.end);
    }
    sections.push((heading, markdown[from..].trim()));
    sections.retain(|section| *section != ("", ""));
    sections
}

/// What a model wrote for one section, without the heading that code writes and with its own set below it.
pub(super) fn under_a_heading(markdown: &str) -> String {
    let mut parts = Vec::new();
    for (heading, text) in sections(markdown).into_iter().filter(|(_, text)| !text.is_empty()) {
        if !parts.is_empty() {
            parts
                .push(format!("### {}", heading.lines().next().unwrap_or_default().trim_matches(['#', ' '])));
        }
        parts.push(text.to_owned());
    }
    parts.join("\n\n")
}

/// At most `limit` characters: every heading, and as many opening sentences of each paragraph as fit.
pub(super) fn compress(markdown: &str, limit: usize) -> String {
    let fits = |text: &String| text.chars().nth(limit).is_none();
    let keeping = |most: usize| {
        let shorten = |block: &str| match sentences(block, 0..block.len()).get(most) {
            Some(first_left_out) => block[..first_left_out.start].trim_end().to_owned(),
            None => block.to_owned(),
        };
        markdown.split("\n\n").map(shorten).collect::<Vec<_>>().join("\n\n")
    };
    [usize::MAX, 4, 3, 2, 1].into_iter().map(keeping).find(fits).unwrap_or_else(|| {
        let sections = sections(markdown);
        let share = (limit / sections.len().max(1)).saturating_sub(3);
        let shorten = |(heading, text): &(&str, &str)| clip(&format!("{heading}\n{text}"), share);
        clip(&sections.iter().map(shorten).collect::<Vec<_>>().join("\n\n"), limit)
    })
}

/// Whether the text ends in one stretch said over and over, which a small model never gets out of.
pub(super) fn is_looping(text: &str) -> bool {
    // Some count as they go round.
    let bytes: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_digit()).collect();
    (1..=bytes.len().min(2000) / 4).any(|period| {
        let tail = bytes.len().checked_sub((period * 4).max(400)).map(|start| &bytes[start..]);
        tail.is_some_and(|tail| tail[period..] == tail[..tail.len() - period])
    })
}

/// A model's answer without a code fence around it all, and without talk about the answer itself.
pub(super) fn without_small_talk(answer: &str) -> String {
    let answer = answer.trim();
    let fenced = ["```markdown\n", "```md\n", "```\n#"].iter().any(|fence| answer.starts_with(fence));
    let inside = answer.strip_suffix("```").filter(|_| fenced).and_then(|text| text.split_once('\n'));
    // A line that leads in to what follows is no claim.
    let leads_in = |line: &&str| line.trim_end().ends_with([':', '：']) && SMALL_TALK.is_match(line);
    let lines = inside.map_or(answer, |(_, text)| text).split_inclusive('\n');
    let mut text: String = lines.filter(|line| !leads_in(line)).collect();
    for claim in citation::check(&text, &[]).into_iter().rev() {
        if claim.check == citation::ClaimState::Uncited && SMALL_TALK.is_match(&claim.text) {
            let spaces = text[claim.range.end..].bytes().take_while(|byte| *byte == b' ').count();
            text.replace_range(claim.range.start..claim.range.end + spaces, "");
        }
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_talk_goes_and_the_report_stays() {
        for (answer, kept) in [
            ("Here is the updated report:\n\n# Tides\n\nTwo a day [1].", "# Tides\n\nTwo a day [1]."),
            ("```markdown\n# Tides\n\nI have added prices. Two a day [1].\n```", "# Tides\n\nTwo a day [1]."),
            ("在上一版的基础上，我补充了以下内容。\n\n成本下降 [1]。", "成本下降 [1]。"),
            ("Here is the problem with tides.", "Here is the problem with tides."),
        ] {
            assert_eq!(without_small_talk(answer), kept);
        }
    }

    #[test]
    fn a_loop_is_told_from_prose() {
        let counting: String = (1..30).map(|n| format!("{n}. Tides are strong [{n}].\n")).collect();
        assert!(is_looping(&counting) && is_looping(&format!("Tides. {}<sec", "<section>\n".repeat(45))));
        assert!(
            !is_looping(&"Very strong. ".repeat(5))
                && !is_looping(include_str!("../../prompts/research/rules.md"))
        );
    }

    #[test]
    fn a_quote_is_shown_as_words_on_one_line() {
        for (quote, shown) in [
            ("- **Sign** with `a_key`[3]\n- <b>now</b>", r"Sign with a\_key \<b>now\</b>"),
            ("| Rance | 240 MW |\n|---|---|\n| Sihwa | 254 MW |", "Rance · 240 MW; Sihwa · 254 MW;"),
            ("-5 °C at ![night](https://a.example/x.png)", r"\-5 °C at night"),
        ] {
            assert_eq!(literal(quote), shown);
        }
    }

    #[test]
    fn a_long_report_keeps_every_heading_when_compressed() {
        let section = |n| format!("## Part {n}\n\nOpening {n}. {}", "More follows here. ".repeat(80));
        let report = (1..=7).map(section).collect::<Vec<_>>().join("\n\n");
        assert_eq!(compress(&report, 20_000), report);
        for limit in [6000, 160] {
            let short = compress(&report, limit);
            assert!(short.chars().count() <= limit && short.contains("## Part 7"), "{short}");
        }
    }

    #[test]
    fn a_section_has_one_heading_and_an_opening_has_no_markup() {
        assert_eq!(
            under_a_heading("# T\n\n## Cost\n\nLow.\n\n## Risk\n\nHigh."),
            "Low.\n\n### Risk\n\nHigh."
        );
        assert_eq!(opening("# T\n\n> A note.\n\nCosts **fell** [1].\n\n- Twice"), "Costs fell. Twice");
    }
}
