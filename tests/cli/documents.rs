//! Documents through the real binary: `hdesk read`, and what research makes of them.

use std::fs;

use hermes_fakes::web::{FakeWeb, Page};
use serde_json::{Value, json};

use crate::hdesk::Hdesk;

fn with_file(name: &str, bytes: impl AsRef<[u8]>) -> Hdesk {
    let hdesk = Hdesk::new();
    fs::write(hdesk.home().join(name), bytes).unwrap();
    hdesk
}

/// With no model, the evidence is the passages that rank best.
fn research(name: &str, bytes: impl AsRef<[u8]>, goal: &str) -> Value {
    let outcome =
        with_file(name, bytes).run(&["--json", "research", "run", goal, "--docs", name, "--docs-only"]);
    if outcome.code == 0 { outcome.json() } else { outcome.stderr.into() }
}

#[test]
fn read_shows_the_title_date_and_text_of_a_file_or_a_page() {
    let html = "<title>Tides</title><meta property=article:published_time content=2020-05-17T07:00:00Z>\
        <h2>Brest</h2><p>It moves 4 × 10<sup>5</sup> tonnes.";
    let (web, hdesk) = (FakeWeb::start(), with_file("tides.html", html));
    let url = web.serve("/tides", Page::bytes("text/html", html.into()));
    let text = "## Brest\n\nIt moves 4 × 10⁵ tonnes.";
    for address in ["tides.html", &url] {
        let read = hdesk.json(&["read", address, "--allow-private-hosts"]);
        let fields = ["title", "published", "text", "warnings"].map(|name| read[name].clone());
        assert_eq!(fields, [json!("Tides"), json!("2020-05-17"), json!(text), json!([])]);
    }
    assert_eq!(hdesk.run(&["read", "tides.html"]).exits(0).stdout.trim_end(), text);
    assert!(hdesk.run(&["read", &url]).exits(3).stderr.contains("private address"));
}

#[test]
fn read_names_a_guess_and_refuses_what_it_cannot_read() {
    let hdesk = with_file("a.txt", b"a\xe7\xf5es e informa\xe7\xe3o");
    let guessed = hdesk.run(&["read", "a.txt"]).exits(0);
    assert!(guessed.stdout.contains("ações") && guessed.stderr.contains("windows-1252"), "{guessed:?}");
    assert_eq!(hdesk.run(&["read", "a.txt", "--encoding", "latin1"]).exits(0).stderr, "");
    fs::write(hdesk.home().join("b.xlsx"), "not a workbook").unwrap();
    for (arguments, cause) in [
        (&["read", "a.txt", "--encoding", "utf-8"][..], "--encoding"),
        (&["read", "b.xlsx"], "damaged"),
        (&["read", "."], "folder"),
        (&["read", "gone.pdf"], "gone.pdf"),
    ] {
        assert!(hdesk.run(arguments).exits(2).stderr.contains(cause), "{arguments:?}");
    }
}

#[test]
fn research_quotes_a_file_in_the_encoding_that_it_has() {
    let report = research("a.txt", b"- a\xe7\xf5es\n- informa\xe7\xe3o\n- tide", "tide");
    assert!(report["evidence"].to_string().contains("informação"), "{report}");
}

#[test]
fn research_reads_a_small_table_with_long_column_names() {
    let header =
        ["the height of the tide at the harbour mouth, in metres above the chart's datum"; 8].join(";");
    let csv = format!("port;{header}\n{}Brest;7;7;7;7;7;7;7;73\n", "Cork;1;2;3;4;5;6;7;8\n".repeat(17_000));
    let report = research("tides.csv", csv, "Brest");
    assert!(report["evidence"].to_string().contains("Brest | 7"), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_pdf_that_takes_too_much_memory_is_refused_for_that() {
    use hermes_fakes::pdf::{HELVETICA, pdf_drawing};
    let file = pdf_drawing(&["n ".repeat(18_000_000)], HELVETICA, &[]);
    let refusal = with_file("a.pdf", file).run(&["read", "a.pdf"]).exits(2).stderr;
    assert!(refusal.contains("1024 MB of memory"), "{refusal}");
}
