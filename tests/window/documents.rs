//! A stored document in the source view.

use std::fs;

use hermes_fakes::{eventually, pdf::pdf};
use serde_json::{Value, json};

use crate::harness::App;

const PAGE: &str = "<title>Harbour guide</title><h1>Harbour guide</h1><p>It moves 4 × 10<sup>5</sup> tonnes a year\
    <sup><a href='#n'>2</a></sup>.<h2>水位 Water levels</h2><table><tr><th>Port<th>Low<th>High<tr><td>Cork<td>0.4<td>4.1\
    <tr><td>Brest<td><td>7.3</table><ol><li>Call <code>VHF 12</code><ul><li>an hour ahead</ul><li>等待引航员登船。</ol>\
    <pre>depth = chart + height</pre>";

/// Researches one file with no model, and opens its first quote.
fn open_source(app: &App, name: &str, bytes: &[u8], goal: &str) {
    let file = app.desktop.data_dir().with_file_name(name);
    fs::write(&file, bytes).unwrap();
    let options = json!({ "docs": [file], "docs_only": true });
    let id = app.call("research_start", json!({ "goal": goal, "options": options }));
    app.go("research", Some(&id.to_string()));
    app.click("Citation 1");
}

fn texts(app: &App, selector: &str) -> Vec<Value> {
    let read = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)";
    eventually(selector, || {
        app.script(read, json!([selector])).as_array().filter(|all| !all.is_empty()).cloned()
    })
}

#[test]
fn the_source_view_shows_a_quoted_row_in_its_table() {
    let app = App::start(&[]);
    app.resize(1280, 800);
    open_source(&app, "guide.html", PAGE.as_bytes(), "Brest");
    assert!(texts(&app, "td mark").ends_with(&[json!("Brest"), json!("7.3")]));
    assert_eq!(texts(&app, "table:has(mark) th"), ["Port", "Low", "High"]);
    app.inspect("source-structure");
    app.look("zh", "dark");
    app.inspect("source-structure-zh");
}

#[test]
fn the_app_reads_a_pdf_in_a_child_of_its_own() {
    let app = App::start(&[]);
    open_source(
        &app,
        "guide.pdf",
        &pdf(&["Harbours.", "The range at Brest is 7.3 metres."]),
        "range at Brest",
    );
    assert_eq!(texts(&app, "mark"), ["The range at Brest is 7.3 metres."]);
}
