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

#[test]
fn true_sentences_in_other_words_are_matched_and_changed_figures_are_not() {
    const RAISED: &str = "<p>The harbour holds 3 × 10<sup>4</sup> tonnes.</p>";
    const NOTED: &str = "<p>The harbour has 21<sup><a href='#n'>5</a></sup> cranes.</p>";
    const STAFF: &str = "The harbour has 14 pilots and 31 dockers.";
    const CSV: &str = "Harbour dock,Depth,Cranes\nNorth,14,6\nSouth,11,9\n";
    const DAY: &str = "The harbour reopened on March 7, 2018";
    // A file's kind and text, then a sentence that it bears out and one that it does not.
    for (kind, source, truth, falsehood) in [
        (
            "md",
            "# Census 305\n\nThe harbour employs 66 people.",
            "Census 305 counts 66 people",
            "It employs 305 people",
        ),
        ("txt", "The harbour reopened on 07 MAR 2018.", DAY, "It reopened on March 8, 2018"),
        ("txt", "The harbour reopened on 7-Mar-2018.", DAY, "It reopened on May 7, 2018"),
        ("txt", "The harbour reopened on 2018/Mar/07.", DAY, "It reopened on March 7, 2019"),
        (
            "txt",
            STAFF,
            "Its 14 pilots and 31 dockers make 45 workers",
            "Its 14 pilots and 31 dockers make 55 workers",
        ),
        (
            "txt",
            "Harbour trade rose from 200 to 280 tonnes.",
            "Trade rose 40%, from 200 to 280 tonnes",
            "Trade rose 28%",
        ),
        ("txt", "港口吞吐量从200吨增至280吨。", "吞吐量增加了80吨", "吞吐量增加了60吨"),
        (
            "txt",
            "The harbour wall is 2.6 km long.",
            "The wall is 2,600 metres long",
            "The wall is 260 metres long",
        ),
        ("html", RAISED, "It holds 30,000 tonnes", "It holds 104 tonnes"),
        ("html", NOTED, "It has 21 cranes", "It has 215 cranes"),
        ("txt", "The harbour chart takes 72 KiB.", "The chart takes 72 KiB", "The chart takes 72 TiB"),
        ("txt", "The harbour horn sounds at 90 Hz.", "The horn sounds at 90 Hz", "The horn sounds at 90 kHz"),
        ("txt", "The harbour rope is 9 mm thick.", "The rope is 0.9 cm thick", "The rope is 9 cm thick"),
        (
            "txt",
            "The harbour link carries 80 Mb a second.",
            "It carries 10 MB a second",
            "It carries 80 MB a second",
        ),
        ("txt", "港口占地45亩。", "港口占地3公顷", "港口占地45公顷"),
        ("txt", "The harbour gate needs Ruby 2.14.", "The gate needs Ruby 2.14", "The gate needs Ruby 2.1"),
        ("txt", "The harbour gate needs Ruby 2.10.", "The gate needs Ruby 2.10", "The gate needs Ruby 2.1"),
        (
            "txt",
            "The harbour buoy weighs 2.14 tonnes.",
            "The buoy weighs 2.1 tonnes",
            "The buoy weighs 2.4 tonnes",
        ),
        ("csv", CSV, "The South dock has a depth of 11", "The South dock has a depth of 14"),
        ("csv", CSV, "The South dock has 9 cranes", "The South dock has 11 cranes"),
    ] {
        let found =
            states("How is the harbour (港口)?", &format!("notes.{kind}"), source, &[truth, falsehood]);
        assert_eq!(found, ["matched", "mismatch"], "{source}");
    }
}
