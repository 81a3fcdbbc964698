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

fn write(report: &Report, format: ExportFormat, marks: Marks) -> Result<Vec<u8>> {
    Ok(Export { marks, ..Export::of(report) }.write(format)?.bytes)
}

/// The file as text; for DOCX, its document and its links, which must be well-formed XML.
fn text_of(report: &Report, format: ExportFormat) -> String {
    let bytes = write(report, format, Marks::Shown).unwrap();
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
            "⚠ 无依据：所引原文中没有数字 99元",
            "⚠ 无依据：所引原文中没有数字 5",
            "⚠ 无依据：不存在编号为",
            "⚠ 无依据：引文的说法与此相反。",
            "无依据: 4 (67%)",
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
        assert_eq!(body_of(&to_markdown(&report, None)), body);
        let judgement =
            Judgement { claim: 0, verdict: Verdict::Partly, reason: "Only a) holds（甲".into() };
        let report = Report { judgements: Some(vec![judgement]), ..report };
        assert_eq!(body_of(&text_of(&report, ExportFormat::Markdown)), body);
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
    let markdown = to_markdown(&report, None);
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
    assert!(to_markdown(&report, None).contains("They are cheap [2]."));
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
        "<math display=\"inline\"><mi>V</mi><mo>=</mo><mi>a</mi><mo>∗</mo><mi>b</mi>",
        "<math display=\"block\"><mi>m</mi><mo>=</mo><mi>ρ</mi>",
        "</math> cost $5 <em>or</em> $6.",
        "<td>6<br />\nin all</td><td>7<sup><a href=\"#e1\"",
        "<td>Elm*</td><td>&lt;b&gt;52</td>",
    ] {
        assert!(html.contains(expected), "{expected}: {html}");
    }
    assert_eq!(text_of(&report, ExportFormat::Docx).matches("<w:tbl>").count(), 2);
}

#[test]
fn a_quote_shows_no_bars_when_it_is_more_or_less_than_a_table() {
    for (quote, expected) in [
        (
            "Two pits:\n\n| Pit | Depth |\n|---|---|\n| Elm | 52 |\n\nBoth open.",
            "<td>52</td></tr>\n</tbody></table>\n<p>“Both open.”",
        ),
        ("| Elm | 52 |\n| Ash | 37 |", "“Elm · 52; Ash · 37”"),
    ] {
        let html = text_of(&report("# A\n\nIt is deep [1].", "A", quote), ExportFormat::Html);
        let sources = html.split_once("<h2>").unwrap().1;
        assert!(sources.contains(expected) && !sources.contains('|'), "{sources}");
    }
}

#[test]
fn word_gets_equations_linked_citations_and_a_head_on_each_page_of_a_table() {
    let body = "# A\n\nSee https://a.example/x, and $\\sqrt[3]{V} < \\sum_{i=1}^n \\frac{a_i}{2}$ [2].&#1;\n\n\
                | a | b |\n|-|-:|\n| $|x|$ | ~~7~~ |\n";
    let xml = text_of(&report(body, "A", ""), ExportFormat::Docx);
    for expected in [
        "<m:rad><m:deg>",
        "<m:chr m:val=\"∑\"/>",
        "<m:num>",
        "&lt;</m:t>",
        "w:anchor=\"source_1\"",
        "w:name=\"source_1\"",
        "<w:tblHeader />",
        "<w:jc w:val=\"right\"",
        "<w:strike",
        "Target=\"https://a.example/x\"",
    ] {
        assert!(xml.contains(expected), "{expected}: {xml}");
    }
    assert!(xml.matches("</m:oMath>").count() == 2 && !xml.contains([markdown::FORMULA, '\u{1}']), "{xml}");
}

#[test]
fn a_diagram_is_the_windows_picture_or_a_flowchart_and_the_rest_is_named() {
    let body = "# A\n\n```mermaid\ngraph LR\nPit --> Crusher\n```\n\n```mermaid\npie\n  \"Ore\": 1\n```\n\n\
                $\\nosuch{x}$ and $\\operatorname{<img src=x>}$";
    let report = report(body, "A", "");
    let bare = Export::of(&report).write(ExportFormat::Html).unwrap();
    let html = String::from_utf8(bare.bytes).unwrap();
    assert!(html.contains(">Crusher</text>") && html.contains("<code>$\\nosuch{x}$</code>"), "{html}");
    assert!(!html.contains("graph LR") && !html.contains("<img") && html.contains("Ore"), "{html}");
    let codes: Vec<String> = bare.warnings.iter().map(|it| it.code.to_string()).collect();
    assert_eq!(codes[..2], ["export.diagram_not_drawn", "export.formula_not_set"]);
    assert!(text_of(&report, ExportFormat::Docx).contains("<w:t>Crusher</w:t></w:r></w:p></w:txbxContent>"));

    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x50\0\0\0\x28".to_vec();
    let pictures = [Picture::new("pie\n\"Ore\": 1\n".into(), png).unwrap()];
    let drawn = Export { pictures: &pictures, ..Export::of(&report) };
    let html = String::from_utf8(drawn.write(ExportFormat::Html).unwrap().bytes).unwrap();
    assert!(html.contains("<img width=\"40\"") && !html.contains("<pre>"), "{html}");
    let word = zip::ZipArchive::new(Cursor::new(drawn.write(ExportFormat::Docx).unwrap().bytes)).unwrap();
    assert!(word.file_names().any(|name| name.ends_with(".png")));
    assert!(Picture::new(String::new(), b"<svg/>".to_vec()).is_err());
}

#[test]
fn the_users_title_heads_and_names_the_file() {
    let report = report(BODY, "行业报告", "12,000 units");
    assert_eq!(Export::of(&report).write(ExportFormat::Docx).unwrap().name, "钠电池 v1.docx");
    let file = Export { title: Some("../Q3: *cells*"), ..Export::of(&report) }
        .write(ExportFormat::Markdown)
        .unwrap();
    assert_eq!(file.name, "Q3 cells v1.md");
    assert!(String::from_utf8(file.bytes).unwrap().starts_with("# ../Q3: \\*cells\\*\n\n**注意"));
}

#[test]
fn the_key_to_the_numbers_outlives_a_formatter() {
    assert_eq!(body_of("# A\n\n[//]: # \"evidence 1=2\"\n\nCheap [1]."), "# A\n\nCheap [2].");
}

#[test]
fn export_faults_are_worded() {
    crate::error::assert_worded::<ExportFault>();
}
