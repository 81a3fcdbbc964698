//! The citation check sees a quote as it stands in its source.

use std::fs;

use hermes_fakes::model::{FakeModel, Reply};

use crate::hdesk::Hdesk;

/// The state of each of `sentences`, written from one file.
fn states(goal: &str, name: &str, text: &str, sentences: &[&str]) -> Vec<String> {
    let report: String = sentences.iter().map(|sentence| format!("{sentence} [1].\n\n")).collect();
    let model = FakeModel::start(move |_| Reply::text(format!("# Harbour\n\n{report}")));
    let hdesk = Hdesk::new().env("LLM_BASE_URL", &model.url);
    fs::write(hdesk.home().join(name), text).unwrap();
    let report = hdesk.json(&["research", "run", goal, "--depth", "quick", "--docs", name]);
    report["claims"]
        .as_array()
        .unwrap()
        .iter()
        .map(|claim| claim["check"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_figure_may_come_from_the_file_name_the_date_or_the_goal() {
    let page = r#"<meta property="article:published_time" content="2021-05-04"><p>The harbour opened 4 docks this year.</p>"#;
    let sentences = [
        "The DIN 4711 file counts 4 docks",
        "The harbour opened 4 docks in 2021",
        "A ship of 90 metres has a choice of 4 docks",
        "The harbour opened 4711 docks",
        "The harbour opened 4 docks in 2020",
    ];
    assert_eq!(
        states("Which harbour dock takes our ship of 90 metres?", "DIN-4711-harbour.html", page, &sentences),
        ["matched", "matched", "matched", "mismatch", "mismatch"]
    );
}

#[test]
fn a_figure_from_another_row_or_column_fails() {
    let table = "| Harbour dock | Depth | Cranes |\n|---|---|---|\n| North | 14 | 6 |\n| South | 11 | 9 |\n";
    let sentences = [
        "The South dock has a depth of 11",
        "The South dock has a depth of 14",
        "The South dock has 11 cranes",
    ];
    assert_eq!(
        states("How deep is each harbour dock?", "docks.md", table, &sentences),
        ["matched", "mismatch", "mismatch"]
    );
}
