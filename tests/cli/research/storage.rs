//! Text is stored once, and goes with the last task that has it.

use std::fs;

use hermes_fakes::model::{FakeModel, Reply};
use rusqlite::Connection;
use serde_json::Value;

use super::stage::{Call, Stage, author, items};
use crate::hdesk::Hdesk;

fn count(hdesk: &Hdesk, sql: &str) -> i64 {
    Connection::open(hdesk.data_dir().join("hermes.db"))
        .unwrap()
        .query_row(sql, [], |row| row.get(0))
        .unwrap()
}

fn database_size(hdesk: &Hdesk) -> i64 {
    count(hdesk, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
}

/// Writes ten files in which no sentence comes twice, and gives their size.
fn write_folder(hdesk: &Hdesk) -> i64 {
    fs::create_dir(hdesk.home().join("notes")).unwrap();
    let write = |file: i64| {
        let paragraph = |line| {
            format!(
                "Site {file} logged tide {line}. The cost of its power follows the output, and the wildlife follows both. \
                     Its keepers wrote that down in ledger {line} of shelf {file}.\n\n"
            )
        };
        let text: String = (0..200).map(paragraph).collect();
        fs::write(hdesk.home().join(format!("notes/{file}.md")), &text).unwrap();
        text.len() as i64
    };
    (0..10).map(write).sum()
}

#[test]
fn each_further_report_on_a_folder_adds_under_a_fifth_of_it_and_erasing_frees_it() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Draft => Reply::text("# Tides\n\nThe cost follows the output [1]."),
        _ => author(request),
    });
    let (hdesk, folder) = (&stage.hdesk, write_folder(&stage.hdesk));
    hdesk.json(&["research", "list"]);
    let mut sizes = vec![database_size(hdesk)];
    for depth in ["quick", "standard"].repeat(4) {
        stage.run(&["--docs", "notes", "--docs-only", "--depth", depth]).exits(0);
        sizes.push(database_size(hdesk));
    }
    assert!(sizes[1] - sizes[0] > folder, "{sizes:?}");
    assert!(sizes[1..].windows(2).all(|pair| pair[1] - pair[0] < folder / 5), "{folder}: {sizes:?}");

    for id in 1..=7 {
        hdesk.json(&["research", "delete", &id.to_string()]);
    }
    assert_eq!(hdesk.json(&["research", "empty-trash"])["erased"], 7);
    hdesk.run(&["research", "undelete", "1"]).exits(2);
    assert!(hdesk.json(&["research", "source", "8", "1"]).to_string().contains("ledger 199"));
    hdesk.json(&["research", "delete", "8"]);
    hdesk.json(&["research", "empty-trash"]);
    assert_eq!(count(hdesk, "SELECT count(*) FROM texts"), 0);
    assert!(database_size(hdesk) - sizes[0] < folder / 5);
}

#[test]
fn versions_share_evidence_with_their_parent_alone() {
    let stage = Stage::new(author);
    let first = stage.run(&[]).exits(0).json();
    let second = stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
    stage.hdesk.json(&["research", "discard", "1", "1"]);
    assert_eq!(stage.hdesk.json(&["research", "show", "1"])["evidence"], second["evidence"]);
    stage.hdesk.json(&["research", "discard", "1", "1", "--undo"]);
    let edit = ["research", "edit", "1", "-", "--version", "1", "--json"];
    assert_eq!(
        stage.hdesk.run_with_input(&edit, b"Mine [1].").exits(0).json()["evidence"],
        first["evidence"]
    );

    let pieces = items(&second["evidence"]).count();
    assert!(pieces > items(&first["evidence"]).count());
    assert_eq!(count(&stage.hdesk, "SELECT count(*) FROM research_evidence"), pieces as i64);
}

/// The release with schema 6 wrote both fixtures. Task 1 has two follow-ups of version 1, of which one is
/// discarded and has a hand edit. Task 2 read the same files, and task 3 failed in Draft.
#[test]
fn research_of_schema_6_is_the_same_afterwards_and_stored_once() {
    let Stage { hdesk, model, .. } = Stage::new(author);
    fs::create_dir(hdesk.data_dir()).unwrap();
    fs::write(hdesk.data_dir().join("hermes.db"), include_bytes!("../../fixtures/schema-6-research.db"))
        .unwrap();
    let answers: Value = serde_json::from_str(include_str!("../../fixtures/schema-6-research.json")).unwrap();
    for (command, stored) in answers.as_object().unwrap() {
        let answer = hdesk.json(&["research"].into_iter().chain(command.split(' ')).collect::<Vec<_>>());
        match stored.as_object() {
            Some(fields) => {
                fields.iter().for_each(|(name, value)| assert_eq!(&answer[name], value, "{command}"))
            }
            None => assert_eq!(&answer, stored, "{command}"),
        }
    }
    assert_eq!(count(&hdesk, "SELECT count(DISTINCT text_id) FROM research_sources"), 4);
    assert_eq!(count(&hdesk, "SELECT count(*) FROM research_vectors"), 5);
    assert_eq!(count(&hdesk, "SELECT count(*) FROM research_evidence WHERE version_id IN (2, 3, 4)"), 2);

    assert_eq!(hdesk.json(&["research", "resume", "3"])["status"], "done");
    assert_eq!(model.requests().iter().map(Call::of).collect::<Vec<_>>(), [Call::Draft, Call::Judge]);
    for id in ["1", "2", "3"] {
        hdesk.json(&["research", "delete", id]);
    }
    hdesk.json(&["research", "empty-trash"]);
    assert_eq!(
        count(&hdesk, "SELECT (SELECT count(*) FROM texts) + (SELECT count(*) FROM research_vectors)"),
        0
    );
}

#[test]
fn an_unchanged_file_is_neither_parsed_nor_indexed_again() {
    let hdesk = Hdesk::new();
    let (file, filler) = (hdesk.home().join("tides.md"), "The keeper walks along the bank.\n\n".repeat(400));
    fs::write(&file, format!("# Tides\n\nThe tide rises 4 m.\n\n# Walks\n\n{filler}")).unwrap();
    hdesk.json(&["research", "run", "tide rises", "--docs", "tides.md", "--docs-only"]);
    // What only the store holds can come back only from there.
    let plant = "UPDATE research_sources SET title = 'Planted'; UPDATE research_passages SET passages = x'090000001200000000000000'";
    Connection::open(hdesk.data_dir().join("hermes.db")).unwrap().execute_batch(plant).unwrap();
    let model = FakeModel::start(author);
    let hdesk = hdesk.env("LLM_BASE_URL", &model.url);
    let run = || {
        hdesk.json(&[
            "research",
            "run",
            "tide rises",
            "--docs",
            "tides.md",
            "--docs-only",
            "--depth",
            "quick",
        ])
    };
    let again = run();
    assert_eq!([&again["sources"][0]["title"], &again["evidence"][0]["quote"]], ["Planted", "The tide "]);

    fs::write(&file, format!("# Tides\n\nThe tide rises 5 m.\n\n# Walks\n\n{filler}")).unwrap();
    let changed = run();
    assert_eq!(
        [&changed["sources"][0]["title"], &changed["evidence"][0]["quote"]],
        ["Tides", "The tide rises 5 m."]
    );
}
