//! Follow-ups, hand edits, diffs and discards.

use hermes_fakes::model::Reply;
use serde_json::json;

use super::stage::{Call, Stage, author, items, text};

#[test]
fn a_follow_up_researches_only_the_gap_and_gives_a_whole_report() {
    let stage = Stage::new(author);
    let first = stage.run(&[]).exits(0).json();
    let calls = (stage.searches().len(), stage.fetches());
    let second = stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
    assert_eq!((calls, stage.searches().len(), stage.fetches()), ((3, 12), 4, 16));
    assert!(stage.prompt(Call::Plan).contains(text(&first["body"])));

    assert_eq!(second["version"], 2);
    assert_eq!(second["evidence"].as_array().unwrap()[..12], first["evidence"].as_array().unwrap()[..]);
    let body = text(&second["body"]);
    assert!(body.contains("wildlife") && body.contains("korea") && !body.contains("I have added"), "{body}");
    assert_eq!(stage.hdesk.json(&["research", "show", "1", "--version", "1"]), first);

    let diff = stage.hdesk.json(&["research", "diff", "1", "1", "2"]);
    assert!(
        items(&diff["claims"]).all(|claim| claim["kind"] == "added") && diff["unchanged_claims"] == 12,
        "{diff}"
    );
    assert!(stage.hdesk.run(&["research", "diff", "1", "1", "2"]).exits(0).stdout.contains("+ The korea"));

    let third = stage.hdesk.json(&["research", "follow-up", "1", "Add Korea again", "--from", "1"]);
    assert_eq!((&third["version"], stage.fetches()), (&json!(3), 16), "stored pages are not fetched again");
}

#[test]
fn a_long_report_is_compressed_for_the_next_plan() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Draft => {
            let part =
                |n| format!("## Part {n}\n\nIt opens [1]. {}\n\n", "Then it goes on at length. ".repeat(80));
            Reply::text((1..=7).map(part).collect::<String>())
        }
        _ => author(request),
    });
    stage.run(&[]).exits(0);
    stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
    let prompt = stage.prompt(Call::Plan);
    let previous = prompt.split("previous_report>").nth(1).unwrap();
    assert!(previous.len() <= 6010 && previous.contains("## Part 7"), "{previous}");
}

#[test]
fn a_hand_edit_is_a_new_version_with_its_citations_checked_again() {
    let stage = Stage::new(author);
    let body = text(&stage.run(&[]).exits(0).json()["body"]).to_owned();
    let edit = |markdown: &str| {
        stage.hdesk.run_with_input(&["research", "edit", "1", "-", "--json"], markdown.as_bytes())
    };
    edit(&body).exits(2);
    let edited = edit(&body.replacen("2019", "2091", 1)).exits(0).json();
    assert_eq!((&edited["version"], &edited["claims"][0]["check"]), (&json!(2), &json!("mismatch")));
    assert_eq!(stage.hdesk.json(&["research", "diff", "1", "1", "2"])["claims"][0]["kind"], "figure_changed");
    // What `show` adds to the text (a mark on the wrong figure, sources, the summary) is no edit.
    assert!(text(&edited["markdown"]).contains('⚠'));
    edit(text(&edited["markdown"])).exits(2);

    stage.hdesk.json(&["research", "discard", "1", "2"]);
    assert_eq!(stage.hdesk.json(&["research", "show", "1"])["version"], 1);
    stage.hdesk.run(&["research", "show", "1", "--version", "2"]).exits(2);
    stage.hdesk.run(&["research", "discard", "1", "1"]).exits(2);
    assert_eq!(edit("Short [1].").exits(0).json()["version"], 3, "a number is never used twice");
    stage.hdesk.json(&["research", "discard", "1", "2", "--undo"]);
    assert_eq!(items(&stage.hdesk.json(&["research", "versions", "1"])["versions"]).count(), 3);
}

#[test]
fn a_report_is_exported_in_the_format_of_its_file_name() {
    let stage = Stage::new(author);
    stage.run(&["--depth", "quick"]).exits(0);
    for (file, opening) in [("a.md", "# "), ("a.html", "<!doctype"), ("a.docx", "pk")] {
        stage.hdesk.json(&["research", "export", "1", file]);
        let bytes = std::fs::read(stage.hdesk.home().join(file)).unwrap();
        assert!(bytes.to_ascii_lowercase().starts_with(opening.as_bytes()), "{file}");
    }
}

#[test]
fn an_export_can_be_clean_and_an_unknown_extension_is_refused() {
    let stage = Stage::new(author);
    stage.run(&["--depth", "quick"]).exits(0);
    let refused = stage.hdesk.run(&["research", "export", "1", "a.pdf"]).exits(2);
    assert!(refused.stderr.contains(".html") && !stage.hdesk.home().join("a.pdf").exists());
    for (flags, has_check) in [(&[][..], true), (&["--clean"][..], false)] {
        stage.hdesk.json(&[&["research", "export", "1", "a.md"][..], flags].concat());
        let text = std::fs::read_to_string(stage.hdesk.home().join("a.md")).unwrap();
        assert_eq!((text.contains("## Sources"), text.contains("## Citation check")), (true, has_check));
    }
}
