//! Finding tasks again, recalling their findings, asking them questions, and being told when they end.

use std::fs;

use serde_json::{Value, json};

use super::stage::{Call, Stage, author, items, kinds, text};
use crate::hdesk::Hdesk;

fn digest(hdesk: &Hdesk, goal: &str, notes: &str) {
    fs::write(hdesk.home().join("notes.md"), notes).unwrap();
    hdesk.run(&["research", "run", goal, "--docs", "notes.md", "--docs-only"]);
}

#[test]
fn tasks_are_found_by_words_tags_status_and_pins_and_a_deletion_can_be_undone() {
    let hdesk = Hdesk::new();
    digest(&hdesk, "新能源汽车 #能源 #work", "新能源汽车电池成本下降了两成。");
    digest(&hdesk, "Templates in ticket #12", "Templates came to C++ in 1991.");
    digest(&hdesk, "Volcanoes", "Plain C has none.");
    let ids = |args: &[&str]| -> Vec<i64> {
        let list = hdesk.json(&[&["research", "list"], args].concat());
        items(&list).map(|task| task["id"].as_i64().unwrap()).collect()
    };
    assert_eq!(ids(&[]), [3, 2, 1]);
    assert_eq!(hdesk.json(&["research", "list"])[2]["goal"], "新能源汽车");
    for (words, found) in
        [("电池", &[1][..]), ("c++", &[2]), ("#WORK 成本", &[1]), ("#12", &[2]), ("#none", &[]), ("\"*", &[])]
    {
        assert_eq!(ids(&["--search", words]), found, "{words}");
    }
    assert_eq!(ids(&["--status", "failed"]), [3]);

    hdesk.json(&["research", "pin", "1"]);
    hdesk.json(&["research", "tag", "2", "work"]);
    assert_eq!((ids(&["--limit", "2"]), ids(&["--pinned"])), (vec![1, 3], vec![1]));
    assert_eq!(ids(&["--search", "#work"]), [1, 2]);

    hdesk.json(&["research", "delete", "1"]);
    assert_eq!((ids(&[]), hdesk.json(&["research", "recall", "电池"])), (vec![3, 2], json!([])));
    hdesk.run(&["research", "show", "1"]).exits(2);
    hdesk.json(&["research", "undelete", "1"]);
    assert_eq!(ids(&["--search", "电池"]), [1]);
}

#[test]
fn a_new_run_recalls_earlier_findings_by_the_models_other_words() {
    let stage = Stage::new(author);
    fs::write(stage.hdesk.home().join("notes.md"), "潮汐发电的度电成本是 2.58 元。").unwrap();
    stage.hdesk.json(&[
        "research",
        "run",
        "潮汐发电",
        "--depth",
        "quick",
        "--docs",
        "notes.md",
        "--docs-only",
    ]);
    // Only the plan's keywords are in Chinese.
    stage.run(&[]).exits(0);
    assert!(stage.prompt(Call::Quotes).contains("2.58 元"));
    assert!(kinds(&stage.hdesk.json(&["research", "timeline", "2"])).contains(&"recalled".to_owned()));

    stage.hdesk.json(&["config", "set", "research.knowledge_base", "false"]);
    stage.run(&[]).exits(0);
    assert!(!stage.prompt(Call::Quotes).contains("2.58 元"));
}

#[test]
fn with_an_embedder_findings_are_also_recalled_by_cosine() {
    let stage = Stage::new(author);
    let hdesk = Hdesk::new();
    digest(&hdesk, "电池", "电池成本低。");
    digest(&hdesk, "Volcanoes", "Volcanoes erupt.");
    // The same characters in another order: near for the fake embedder, and no keyword in common.
    assert_eq!(hdesk.json(&["research", "recall", "低本成池电"]), json!([]));
    let hdesk = hdesk.env("EMBEDDING_BASE_URL", &stage.model.url).env("EMBEDDING_MODEL", "embedder");
    let report = hdesk.json(&["research", "recall", "低本成池电"]);
    assert_eq!(items(&report).map(|it| text(&it["quote"])).collect::<Vec<_>>(), ["电池成本低。"]);

    let from_memory = hdesk.json(&["research", "run", "低本成池电"]);
    assert_eq!(from_memory["sources"][0]["origin"], "knowledge");
}

#[test]
fn a_question_gets_a_checked_answer_that_is_kept() {
    let stage = Stage::new(author);
    stage.run(&[]).exits(0);
    let answer = stage.hdesk.json(&["research", "ask", "1", "What about wildlife?"]);
    assert_eq!((&answer["claims"][0]["check"], &answer["usage"]["calls"]), (&json!("matched"), &json!(1)));
    assert_eq!(stage.hdesk.json(&["research", "ask", "1"]), Value::from(vec![answer]));

    let hdesk = Hdesk::new();
    digest(&hdesk, "Tides", "Tides rise 8 metres at Rance.");
    assert!(hdesk.run(&["research", "ask", "1", "How many metres?"]).exits(0).stdout.contains("8 metres"));
    hdesk.run(&["research", "judge", "1"]).exits(2);
}

#[test]
fn the_end_of_a_run_can_go_to_feishu() {
    let feishu = hermes_fakes::feishu::FakeFeishu::start();
    let hdesk = Hdesk::new().env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
    digest(&hdesk, "Quiet tides", "Tides rise 7 metres.");
    hdesk.json(&["config", "set", "research.notify_feishu", "true"]);
    digest(&hdesk, "Tides", "Tides rise 8 metres.");
    digest(&hdesk, "Volcanoes", "Tides rise 9 metres.");
    hdesk.run(&["remind", "--once"]).exits(0);
    let told = feishu.texts();
    assert_eq!(told.len(), 2, "{told:?}");
    assert!(told[0].starts_with("Report ready: Tides") && told[0].contains("8 metres"), "{told:?}");
    assert!(told[1].starts_with("Research failed: Volcanoes"), "{told:?}");
}
