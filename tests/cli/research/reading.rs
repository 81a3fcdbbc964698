//! What becomes of pages and files on their way in: shells, dates and encodings.

use std::fs;

use hermes_fakes::web::{FakeWeb, Page};
use serde_json::{Value, json};

use super::stage::{items, text};
use crate::hdesk::Hdesk;

/// `# 潮汐`, and `潮汐每天两次，杭州湾的潮差最大。` in GBK.
const GBK: &[u8] = b"# \xb3\xb1\xcf\xab\x0a\x0a\xb3\xb1\xcf\xab\xc3\xbf\xcc\xec\xc1\xbd\xb4\xce\xa3\xac\xba\xbc\xd6\xdd\xcd\xe5\xb5\xc4\xb3\xb1\xb2\xee\xd7\xee\xb4\xf3\xa1\xa3";
/// `Цена прилива` in KOI8-R.
const KOI8: &[u8] = b"\xe3\xc5\xce\xc1 \xd0\xd2\xc9\xcc\xc9\xd7\xc1";

fn digest_of(web: &FakeWeb, options: &[&str]) -> Value {
    let run = ["research", "run", "tidal range", "--allow-private-hosts"];
    Hdesk::new().env("SEARXNG_URL", &web.url).json(&[&run, options].concat())
}

fn listed(web: &FakeWeb, path: &str, html: &str, snippet: &str) -> String {
    let url = web.serve(path, Page::bytes("text/html; charset=utf-8", html.into()));
    web.list(&url, "Tides", snippet);
    url
}

#[test]
fn the_snippet_stands_for_a_page_that_says_less() {
    let web = FakeWeb::start();
    let snippet =
        "The tidal range at Brest reaches 7.3 metres at the equinox, which is the most on that coast.";
    let shell = listed(
        &web,
        "/shell",
        "<title>Tides</title><div id=app>Loading… Please enable JavaScript.</div>",
        snippet,
    );
    let short = listed(
        &web,
        "/short",
        "<p>The tidal range at Oslo is 0.4 metres.</p>",
        "May 3 · The tidal range at Oslo is 0.4 metres, or",
    );
    let report = digest_of(&web, &[]);
    let is_snippet =
        |url: &str| items(&report["sources"]).find(|it| it["url"] == url).unwrap()["snippet_only"].clone();
    assert_eq!((is_snippet(&shell), is_snippet(&short)), (json!(true), json!(false)));
    assert!(text(&report["body"]).contains("7.3 metres") && !report.to_string().contains("Loading"));
}

#[test]
fn a_page_that_dates_itself_is_filtered_by_that_date() {
    let web = FakeWeb::start();
    let page =
        |head: &str, place: &str| format!("<head>{head}</head><p>The tidal range at {place} is large.</p>");
    let meta = |day: &str| format!("<meta property=article:published_time content={day}T08:00:00Z>");
    let linked = r#"<script type="application/ld+json">{"@context":"https://schema.org","@type":"Article","datePublished":"2018-05-04"}</script>"#;
    let old = listed(&web, "/old", &page(&meta("2019-03-01"), "Brest"), "Tidal range");
    listed(&web, "/older", &page(linked, "Derby"), "Tidal range");
    listed(&web, "/new", &page(&meta("2025-06-30"), "Fundy"), "Tidal range");
    listed(&web, "/undated", &page("", "Bristol"), "Tidal range");
    let dates = |report: Value| {
        let mut dates: Vec<String> =
            items(&report["sources"]).map(|it| it["published"].to_string()).collect();
        dates.sort();
        dates.join(" ")
    };
    assert_eq!(dates(digest_of(&web, &["--since", "2024-01-01"])), r#""2025-06-30" null"#);
    let named = digest_of(&web, &["--since", "2024-01-01", "--docs", &old, "--docs-only"]);
    assert_eq!(dates(named), r#""2019-03-01""#, "a page that the user names is read whatever its date");
}

#[test]
fn a_guess_at_a_documents_encoding_is_named_and_a_given_one_is_kept_for_follow_ups() {
    let hdesk = Hdesk::new();
    fs::write(hdesk.home().join("tides.md"), GBK).unwrap();
    let guessed = hdesk.run(&["research", "run", "潮汐", "--docs", "tides.md", "--docs-only"]).exits(0);
    assert!(guessed.stdout.contains("杭州湾"));
    assert!(guessed.stderr.contains("tides.md") && guessed.stderr.contains("GBK"), "{}", guessed.stderr);

    fs::write(hdesk.home().join("price.txt"), [KOI8, b" 1"].concat()).unwrap();
    let given = hdesk.json(&[
        "research",
        "run",
        "Цена",
        "--docs",
        "price.txt",
        "--docs-only",
        "--encoding",
        "koi8-r",
    ]);
    assert_eq!((&given["evidence"][0]["quote"], &given["warnings"]), (&json!("Цена прилива 1"), &json!([])));
    fs::write(hdesk.home().join("price.txt"), [KOI8, b" 2"].concat()).unwrap();
    let next = hdesk.json(&["research", "follow-up", "2", "прилива"]);
    assert_eq!((&next["evidence"][1]["quote"], &next["warnings"]), (&json!("Цена прилива 2"), &json!([])));

    let refused =
        hdesk.run(&["research", "run", "潮汐", "--docs", "tides.md", "--docs-only", "--encoding", "utf-8"]);
    assert!(refused.exits(3).stderr.contains("UTF-8"));
}

#[test]
fn an_edit_is_decoded_or_refused() {
    let hdesk = Hdesk::new();
    fs::write(hdesk.home().join("tides.md"), "Tides come twice a day.").unwrap();
    hdesk.json(&["research", "run", "Tides", "--docs", "tides.md"]);
    let edit = |bytes: &[u8], options: &[&str]| {
        hdesk.run_with_input(&[&["research", "edit", "1", "-", "--json"], options].concat(), bytes)
    };
    let guessed = edit(GBK, &[]).exits(0);
    assert!(text(&guessed.json()["body"]).starts_with("# 潮汐") && guessed.stderr.contains("GBK"));
    let marked: Vec<u8> = "\u{feff}# 涨潮".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(edit(&marked, &[]).exits(0).json()["body"], "# 涨潮");
    assert_eq!(edit(KOI8, &["--encoding", "koi8-r"]).exits(0).json()["body"], "Цена прилива");
    assert!(edit(GBK, &["--encoding", "utf-8"]).exits(2).stderr.contains("UTF-8"));
    assert!(
        edit(&[b"# Long".as_slice(), &vec![b' '; 5 << 20], b"end"].concat(), &[])
            .exits(2)
            .stderr
            .contains("4 MB")
    );
    assert_eq!(hdesk.json(&["research", "show", "1"])["version"], 4);

    let database = hdesk.data_dir().join("hermes.db");
    hdesk.run(&["research", "export", "1", database.to_str().unwrap(), "--format", "markdown"]).exits(2);
    hdesk.json(&["research", "show", "1"]);
}
