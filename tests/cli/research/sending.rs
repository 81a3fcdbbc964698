//! Renaming a report, talking about it, and sending it.

use std::fs;

use hermes_fakes::model::{Quirks, Reply, Request};
use serde_json::Value;

use super::stage::{Call, Stage, evidence_in, items, text};

/// Cites the passage that has `words`, if the prompt has it.
fn cite(request: &Request, sentence: &str, words: &str) -> String {
    match evidence_in(request).into_iter().find(|(_, text)| text.contains(words)) {
        Some((number, _)) => format!("{sentence} [{number}]."),
        None => "The sources do not say.".into(),
    }
}

fn quarryman(request: &Request) -> Reply {
    let prompt = request.user();
    let question = prompt.rsplit_once("Question: ").map_or("", |(_, question)| question);
    Reply::text(if question.starts_with("How deep") {
        cite(request, "The Elm pit is 52 m deep", "Elm pit is 52")
    } else if question.starts_with("And the other") && prompt.contains("Reader: How deep") {
        cite(request, "The Ash pit is 37 m deep", "Ash pit is 37")
    } else if prompt.contains("<previous_report>") {
        format!("# The quarry\n\n{}", cite(request, "The Elm pit is 52 m deep", "Elm pit is 52"))
    } else {
        format!("# The quarry\n\n{}", cite(request, "It employs 74 people", "74 people"))
    })
}

/// A report on a file that is several times the model's window, with two facts far down that the goal never asks for.
fn quarry() -> Stage {
    let stage = Stage::with(Quirks { window: Some(8000), ..Quirks::default() }, quarryman);
    let filler = |shift: u32| {
        format!(
            "On shift {shift} the staff of the quarry swept the yard, counted the pallets and wrote it in the log.\n\n"
        )
    };
    let [early, late] = [0..600, 600..1200].map(|shifts| shifts.map(filler).collect::<String>());
    let pits = "## Elm\n\nThe Elm pit is 52 m deep.\n\n## Ash\n\nThe Ash pit is 37 m deep.\n\n## Log\n\n";
    let file = format!("The quarry employs 74 people.\n\n{early}{pits}{late}");
    fs::write(stage.hdesk.home().join("quarry.md"), file).unwrap();
    let goal = "How many staff does the quarry employ?";
    stage.hdesk.json(&["research", "run", goal, "--depth", "quick", "--docs", "quarry.md", "--docs-only"]);
    stage
}

#[test]
fn a_conversation_draws_on_all_that_was_stored_and_an_answer_becomes_a_version() {
    let stage = quarry();
    let hdesk = &stage.hdesk;
    let report = hdesk.json(&["research", "show", "1"]);
    assert!(!report.to_string().contains("Elm pit"), "{report}");
    let last = items(&report["evidence"]).last().unwrap()["number"].as_u64().unwrap();

    let questions = ["How deep is the Elm pit?", "And the other one?"];
    let answers = questions.map(|question| hdesk.json(&["research", "ask", "1", question]));
    for ((answer, number), depth) in answers.iter().zip(last + 1..).zip(["52 m", "37 m"]) {
        let claim = &answer["claims"][0];
        assert!(claim["check"] == "matched" && claim["evidence"][0] == number, "{answer}");
        assert!(
            text(&hdesk.json(&["research", "source", "1", &number.to_string()])["quote"]).contains(depth)
        );
    }
    assert_eq!(hdesk.json(&["research", "ask", "1"]), Value::from(answers.to_vec()));
    assert_eq!(hdesk.json(&["research", "show", "1"])["evidence"], report["evidence"]);

    hdesk.run(&["research", "follow-up", "1", "--answer", "3"]).exits(2);
    let second = hdesk.json(&["research", "follow-up", "1", "--answer", "1"]);
    assert!(stage.prompt(Call::Draft).contains(questions[0]));
    assert!(second["version"] == 2 && second["claims"][0]["check"] == "matched", "{second}");
}

#[test]
fn a_title_names_the_task_in_lists_searches_and_exports_until_it_is_taken_away() {
    let stage = quarry();
    let hdesk = &stage.hdesk;
    hdesk.json(&["research", "rename", "1", " Headcount\n人数 "]);
    assert_eq!(hdesk.json(&["research", "list", "--search", "headcount"])[0]["title"], "Headcount 人数");
    assert!(hdesk.run(&["research", "show", "1"]).exits(0).stdout.starts_with("# Headcount 人数\n"));
    hdesk.json(&["research", "export", "1", "a.html"]);
    let html = fs::read_to_string(hdesk.home().join("a.html")).unwrap();
    assert!(
        html.contains("<title>Headcount 人数</title>") && html.contains("<h1>Headcount 人数</h1>"),
        "{html}"
    );

    hdesk.run(&["research", "rename", "1", &"x".repeat(201)]).exits(2);
    hdesk.run(&["research", "rename", "7", "x"]).exits(2);
    hdesk.json(&["research", "rename", "1", ""]);
    assert_eq!(items(&hdesk.json(&["research", "list", "--search", "headcount"])).count(), 0);
    assert!(hdesk.run(&["research", "show", "1"]).stdout.starts_with("# The quarry\n"));
}

#[test]
fn an_export_draws_formulas_and_flowcharts_names_what_it_cannot_and_comes_back_unmarked() {
    let stage = quarry();
    let hdesk = &stage.hdesk;
    let cited = &hdesk.json(&["research", "show", "1"])["claims"][0]["evidence"][0];
    let body = format!(
        "# Q\n\nIt employs 75 (or so) people [{cited}]. Its side is $\\sqrt[3]{{V}}$.\n\n\
         ```mermaid\ngraph LR\nPit --> Crusher\n```\n\n```mermaid\npie\n\"Ore\": 1\n```"
    );
    let edit =
        |markdown: &str| hdesk.run_with_input(&["research", "edit", "1", "-", "--json"], markdown.as_bytes());
    edit(&body).exits(0);
    let export = |file: &str| {
        let said = hdesk.run(&["research", "export", "1", file]).exits(0).stderr;
        (fs::read_to_string(hdesk.home().join(file)).unwrap(), said)
    };
    let (html, said) = export("a.html");
    assert!(html.contains("<mroot>") && html.contains(">Crusher</text>"), "{html}");
    assert!(said.contains("The diagram “pie") && !said.contains("Crusher"), "{said}");

    let (first, _) = export("a.md");
    let saved = edit(&first.replace("Its side", "A side")).exits(0).json();
    assert_eq!(saved["body"], body.replace("Its side", "A side"));
    assert_eq!(first.matches('⚠').count(), 1);
    assert_eq!(export("b.md").0, first.replace("Its side", "A side"));
}
