//! Reading a report: a very long one, and one whose files needed a guess.

use std::fs;

use hermes_fakes::eventually;
use serde_json::json;

use super::text_of;
use crate::harness::{App, ENTER};

/// The words of the first paragraph that is in view.
const IN_VIEW: &str = "return [...document.querySelectorAll('[data-report] p')]
    .find((it) => it.getBoundingClientRect().top > 200)?.innerText";

pub fn start_on_a_file(app: &App, goal: &str, bytes: &[u8], encoding: Option<&str>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tides.txt");
    fs::write(&file, bytes).unwrap();
    app.go("research", None);
    app.type_in("Paste a URL or a path", &format!("{}{ENTER}", file.display()));
    if let Some(encoding) = encoding {
        app.select("Encoding", encoding);
        app.inspect("research-encoding");
    }
    app.type_in("Goal", &format!("{goal}{ENTER}"));
    folder
}

#[test]
fn a_long_report_is_drawn_where_it_is_read_and_opens_there_again() {
    let mut app = App::start(&[]);
    let _folder = start_on_a_file(&app, "Tides", b"Tides at Brest reach 7.3 metres.", None);
    text_of(&app, "[data-report]");
    let name =
        |n: usize| n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect::<String>();
    let paragraph =
        |n| format!("Place {} has tides of **7.3 metres** [1]. They come twice a day.\n\n", name(n));
    let middle = "Oslo has tides of 99 metres [1], says [the table][t].\n\n";
    let [first, second] = [0..1500, 1500..3000].map(|places| places.map(paragraph).collect::<String>());
    let markdown = format!(
        "# Long\n\n{first}{middle}{second}## Last\n\nThe **very** end.\n\n[t]: https://tides.example/table\n"
    );
    app.call("research_edit", json!({ "id": 1, "from": 1, "markdown": markdown }));
    eventually("the edit", || text_of(&app, "[data-report]").contains("They come twice a day").then_some(()));
    let drawn = app.script("return document.querySelectorAll('[data-report] p').length", json!([]));
    assert!(drawn.as_u64().unwrap() < 200, "{drawn}");
    let whole = app.script(
        "return document.querySelector('[data-report]').textContent.includes('The very end.')",
        json!([]),
    );
    assert_eq!(whole, true);

    app.click("1 to check");
    app.click_in("[aria-label='Side panel'] button", "Oslo has tides");
    assert!(text_of(&app, "[data-claim]").contains("99 metres"));
    assert_eq!(text_of(&app, "[data-report] a[href='https://tides.example/table']"), "the table");
    let in_view = |app: &App| app.script(IN_VIEW, json!([]));
    let position = "await new Promise((done) => setTimeout(done, 500));
        return String(Math.round(document.querySelector('[data-report]').closest('[role=group]').scrollTop))";
    let is_kept =
        || app.script(position, json!([])) == app.call("app_kept", json!({}))["research.1.2.scroll"];
    eventually("the position to be kept", || is_kept().then_some(()));
    let left_at = in_view(&app);
    app.shot("research-long");

    app.restart();
    eventually("the same paragraph", || (in_view(&app) == left_at).then_some(()));
    app.click_in("[data-report] p:has([data-claim]) a", "Citation");
    assert!(text_of(&app, "mark").contains("Brest"));

    let shows = |selector: &str, words: &str| {
        let in_sight = "return [...document.querySelectorAll(arguments[0])].some((it) => {
            const { top, bottom } = it.getBoundingClientRect();
            return it.textContent.includes(arguments[1]) && top > 80 && bottom < innerHeight - 50;
        })";
        eventually(words, || (app.script(in_sight, json!([selector, words])) == true).then_some(()));
    };
    app.press("ctrl+f");
    app.type_in("Find in the report", "place cjjj has TIDES of 7.3");
    app.sees("1 of 1");
    shows("[data-report] p", "Place cjjj");
    app.shot("research-find");
    app.click("Back to where you were");
    shows("[data-claim]", "Oslo");
    app.click("Table of contents");
    app.click_in("nav button", "Last");
    shows("[data-report] p", "The very end.");
}

#[test]
fn a_guessed_encoding_is_named_and_another_can_be_chosen() {
    // 潮汐每天两次，杭州湾的潮差最大。
    let gbk = b"\xb3\xb1\xcf\xab\xc3\xbf\xcc\xec\xc1\xbd\xb4\xce\xa3\xac\xba\xbc\xd6\xdd\xcd\xe5\xb5\xc4\xb3\xb1\xb2\xee\xd7\xee\xb4\xf3\xa1\xa3";
    let app = App::start(&[]);
    let _folder = start_on_a_file(&app, "潮汐", gbk, None);
    assert!(text_of(&app, "[data-report]").contains("杭州湾"));
    app.sees("1 warning");
    app.sees("GBK");
    app.inspect("research-warning");

    let _folder = start_on_a_file(&app, "杭州湾", gbk, Some("GBK"));
    assert!(text_of(&app, "[data-report]").contains("潮汐每天两次"));
    assert!(!app.text().contains("1 warning"));
}
