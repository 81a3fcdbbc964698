use std::io::{Cursor, Read};

use super::*;
use crate::{
    Moment,
    research::{
        Chooser, Evidence, Judgement, Origin, Source, SourceId, Status, TaskId, Verdict, VersionKind,
        citation::{self, Cited},
    },
};

const BODY: &str = "# 钠电池\n\n**注意：**销量为1.2万台[1]。售价为99元[2]。利润翻倍[9]。\n\n\
                    1. 第一\n   - 其中\n\n| 厂商 | 销量 |\n|-|-|\n| 甲 | 5台[1] |\n";

fn report(body: &str, title: &str, quote: &str) -> Report {
    let now = Moment(0);
    let source = |id, url: &str| Source {
        id: SourceId(id),
        url: url.into(),
        title: title.into(),
        origin: Origin::Search,
        snippet_only: id == 1,
        published: (id == 1).then(|| "2021-03-04".into()),
        read_at: now,
    };
    let quotes = [
        Cited { number: 1, quote },
        Cited { number: 2, quote: "售价89元" },
        Cited { number: 3, quote: "无人引用" },
    ];
    let evidence = |cited: &Cited<'_>| Evidence {
        number: cited.number,
        source: SourceId(cited.number.into()),
        quote: cited.quote.into(),
        start: 0,
        end: 0,
        page: (cited.number == 2).then_some(7),
        chosen_by: Chooser::Model,
    };
    Report {
        id: TaskId(1),
        version: 1,
        kind: VersionKind::First,
        status: Status::Done,
        error: None,
        goal: title.into(),
        language: "zh".into(),
        body: Some(body.into()),
        digest: false,
        claims: citation::check(body, &quotes),
        judgements: Some(vec![Judgement { claim: 0, verdict: Verdict::Contradicted, reason: String::new() }]),
        evidence: quotes.iter().map(evidence).collect(),
        sources: vec![
            source(1, "https://a.example/?x=1&y=2"),
            source(2, "file:///home/someone/%E6%8A%A5%E4%BB%B7.pdf"),
            source(3, "https://uncited.example/"),
        ],
        skipped: Vec::new(),
        warnings: Vec::new(),
        critique: Vec::new(),
        usage: Default::default(),
        created_at: now,
        finished_at: Some(now),
    }
}

/// The file as text; for DOCX, its document and its links, which must be well-formed XML.
fn text_of(report: &Report, format: ExportFormat) -> String {
    let bytes = export(report, format).unwrap();
    if format != ExportFormat::Docx {
        return String::from_utf8(bytes).unwrap();
    }
    docx_rs::read_docx(&bytes).unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut text = String::new();
    for part in ["word/document.xml", "word/_rels/document.xml.rels"] {
        archive.by_name(part).unwrap().read_to_string(&mut text).unwrap();
    }
    text
}

const FORMATS: [ExportFormat; 3] = [ExportFormat::Markdown, ExportFormat::Html, ExportFormat::Docx];

#[test]
fn every_format_marks_failures_gives_the_shares_and_lists_cited_sources() {
    let report = report(BODY, "行业报告", "12,000 units");
    for format in FORMATS {
        let text = text_of(&report, format);
        for expected in [
            "⚠ 所引原文中没有数字 99元",
            "⚠ 所引原文中没有数字 5",
            "⚠ 不存在编号为",
            "⚠ 模型判断：与引文矛盾",
            "与引文不符: 2 (33%)",
            "https://a.example/?x=1&",
            "仅读到搜索摘要",
            "报价.pdf",
            "第 7 页",
        ] {
            assert!(text.contains(expected), "{format:?} lacks {expected}: {text}");
        }
        assert!(!text.contains("uncited.example") && !text.contains("someone"), "{text}");
        assert!(!text.contains([markdown::FLAG, markdown::TARGET, markdown::FILLER]), "{text}");
    }
}

#[test]
fn an_export_gives_its_body_back_in_both_languages() {
    let body = format!("{BODY}\n## 引用核对\n\n我自己的一节（见上）[1]。");
    for language in ["zh", "en"] {
        let report = Report { language: language.into(), ..report(&body, "行业报告", "12,000 units") };
        assert_eq!(body_of(&to_markdown(&report)), body);
    }
}

#[test]
fn html_links_each_citation_to_its_quote_and_bolds_chinese() {
    let html = text_of(&report(BODY, "行业报告", "12,000 units"), ExportFormat::Html);
    for expected in
        ["<strong>注意：</strong>", "href=\"#e1\" title=\"12,000 units\"", "id=\"e1\"", "<td>甲</td>"]
    {
        assert!(html.contains(expected), "{expected}: {html}");
    }
    assert!(!html.contains("#e9"));
}

#[test]
fn hostile_text_stays_text() {
    let hostile = "</title><script>alert(1)</script> \"><img src=x> ![a](https://t.example/a.png) [b](javascript:alert(1)) \u{1b}[31m";
    let body = format!(
        "Said {hostile} [1].\n\n<div>\n![c](https://t.example/c.png)\n</div>\n\n![d][r]\n\n[r]: file:///d"
    );
    let report = report(&body, hostile, hostile);
    for format in FORMATS {
        let text = text_of(&report, format);
        for markup in ["<script", "<img", "<div", "\"javascript:", "\u{1b}", "=\"file:"] {
            assert!(!text.contains(markup), "{format:?} has {markup}: {text}");
        }
        assert!(text.contains("&lt;script"), "{text}");
    }
    let markdown = to_markdown(&report);
    for event in citation::parser(&markdown) {
        use pulldown_cmark::{Event, Tag};
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => assert!(dest_url.starts_with("https://a.example")),
            Event::Start(Tag::Image { .. }) | Event::Html(_) | Event::InlineHtml(_) => panic!("{markdown}"),
            _ => {}
        }
    }
}

#[test]
fn citations_are_numbered_by_first_use_and_get_their_own_numbers_back() {
    let body = "# Cells\n\nThey are cheap [2]. See `a[1]` and $\\sqrt[1]{x}$.\n\nThey sell [1][2].";
    let report = Report { language: "en".into(), judgements: None, ..report(body, "Prices", "They sell") };
    let markdown = text_of(&report, ExportFormat::Markdown);
    for expected in [
        "They are cheap [1]. See `a[1]` and $\\sqrt[1]{x}$.",
        "They sell [2][1].",
        "- [1] (p. 7) Prices · 报价.pdf\n- [2] Prices · a.example · 2021-03-04 · <https://a.example/",
    ] {
        assert!(markdown.contains(expected), "{expected}: {markdown}");
    }
    assert_eq!(body_of(&markdown), body);
    assert!(to_markdown(&report).contains("They are cheap [2]."));
    let html = text_of(&report, ExportFormat::Html);
    assert!(
        html.contains("cheap<sup><a href=\"#e1\" title=\"售价89元\">[1]") && !html.contains("evidence 1="),
        "{html}"
    );
}

#[test]
fn a_clean_export_has_the_sources_and_nothing_of_the_check() {
    let report = report(BODY, "行业报告", "12,000 units");
    for format in [ExportFormat::Markdown, ExportFormat::Html] {
        let text = String::from_utf8(write(&report, format, Marks::LeftOut).unwrap()).unwrap();
        assert!(text.contains("报价.pdf") && !text.contains('⚠') && !text.contains("引用核对"), "{text}");
    }
}

#[test]
fn formulas_line_breaks_and_quoted_tables_survive() {
    let body = "# A\n\n$V = a*b*c$ and \\[ m = \\rho \\, V \\] cost $5 *or* $6.\n\n| a | b |\n|-|-|\n| 6<br>in all | 7 | [1]\n";
    let report = report(body, "A", "| Pit | Depth |\n|---|---|\n| Elm* | <b>52 |");
    let html = String::from_utf8(write(&report, ExportFormat::Html, Marks::LeftOut).unwrap()).unwrap();
    for expected in [
        "<code>$V = a*b*c$</code> and <code>\\[ m = \\rho \\, V \\]</code> cost $5 <em>or</em> $6.",
        "<td>6<br />\nin all</td><td>7<sup><a href=\"#e1\"",
        "<td>Elm*</td><td>&lt;b&gt;52</td>",
    ] {
        assert!(html.contains(expected), "{expected}: {html}");
    }
    assert_eq!(text_of(&report, ExportFormat::Docx).matches("<w:tbl>").count(), 2);
}

#[test]
fn export_faults_are_worded() {
    crate::error::assert_worded::<ExportFault>();
}
