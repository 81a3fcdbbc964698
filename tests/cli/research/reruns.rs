//! A report is run again, on request or on a schedule, and tells of it only if a claim differs.

use std::fs;

use hermes_fakes::{
    eventually,
    model::Reply,
    web::{FakeWeb, Page},
};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::stage::{Call, Stage, author, evidence_in, items, text};
use crate::{background::Reminding, hdesk::Hdesk};

const TOLL: &str = "The tidal toll is 40 dollars.";
const GATE: &str = "The tidal gate is 14 m wide.";

/// Two pages, and a model that writes one sentence for each piece of evidence on them.
fn stage() -> Stage {
    let Stage { hdesk, model, .. } = Stage::new(|request| match Call::of(request) {
        Call::Quotes => {
            let quotes = evidence_in(request).into_iter().map(|(_, quote)| json!({ "quote": quote }));
            Reply::json(json!({ "findings": Vec::from_iter(quotes) }))
        }
        Call::Draft => {
            let mut said =
                Vec::from_iter(evidence_in(request).into_iter().filter(|(_, it)| it.contains("tidal")));
            said.sort_by(|a, b| a.1.cmp(&b.1));
            Reply::text(said.iter().map(|(number, it)| format!("{it} [{number}]\n\n")).collect::<String>())
        }
        _ => author(request),
    });
    let web = FakeWeb::start();
    web.page("/toll", "Toll", TOLL);
    web.page("/gate", "Gate", GATE);
    Stage { hdesk: hdesk.env("SEARXNG_URL", &web.url), model, web }
}

fn change(stage: &Stage, path: &str, html: &str) {
    stage.web.serve(path, Page::bytes("text/html; charset=utf-8", html.into()));
}

fn rerun(hdesk: &Hdesk) -> Value {
    hdesk.json(&["research", "rerun", "1"])
}

/// The route and the text of each notification after the first report's.
fn notices(hdesk: &Hdesk) -> Vec<String> {
    let db = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    let sql = "SELECT (route ->> 'item') || ' ' || title || ' ' || body FROM deliveries WHERE channel = 'native' ORDER BY id";
    let mut rows = db.prepare(sql).unwrap();
    rows.query_map([], |row| row.get(0)).unwrap().skip(1).map(Result::unwrap).collect()
}

#[test]
fn pages_are_fetched_again_and_only_a_changed_claim_is_told() {
    for depth in ["quick", "standard", "deep"] {
        let stage = stage();
        let (first, hdesk) = (stage.run(&["--depth", depth]).exits(0).json(), &stage.hdesk);
        let calls = stage.calls().len();
        for _ in 0..2 {
            let same = rerun(hdesk);
            assert_eq!((&same["claims"], &same["status"]), (&first["claims"], &first["status"]), "{depth}");
        }
        assert_eq!((stage.calls().len(), stage.fetches(), notices(hdesk)), (calls, 6, vec![]), "{depth}");
        let versions = hdesk.json(&["research", "versions", "1"]);
        assert_eq!(Vec::from_iter(items(&versions["versions"]).map(|it| &it["version"])), [1, 3]);

        change(&stage, "/toll", "<p>The tidal toll is 55 dollars.</p>");
        let changed = rerun(hdesk);
        let prompt = stage.prompt(Call::Draft);
        let (evidence, previous) = prompt.split_once("<previous_report>").unwrap();
        assert!(!evidence.contains("40 dollars") && previous.contains("40 dollars"), "{prompt}");
        assert!(!changed["evidence"].to_string().contains("40 dollars"));
        let numbers = |report: &Value, words: &str| {
            items(&report["evidence"]).find(|it| text(&it["quote"]).contains(words)).unwrap()["number"]
                .as_u64()
        };
        assert!(numbers(&changed, GATE) == numbers(&first, GATE) && numbers(&changed, "55") > Some(2));
        let told = notices(hdesk);
        assert!(told.len() == 1 && told[0].starts_with("1:diff:4 Report changed"), "{told:?}");
        assert!(told[0].contains("1 changed, 0 added, 0 dropped. The tidal toll is 55 dollars."), "{told:?}");
        assert_eq!(hdesk.json(&["research", "diff", "1", "3", "4"])["claims"][0]["kind"], "figure_changed");
        assert_eq!(hdesk.json(&["research", "show", "1", "--version", "1"])["claims"], first["claims"]);
    }
}

#[test]
fn an_outage_or_a_change_beside_the_claims_tells_nothing_and_a_change_back_does() {
    let stage = stage();
    let (first, hdesk) = (stage.run(&["--depth", "quick"]).exits(0).json(), &stage.hdesk);
    stage.web.serve("/toll", Page::status(503));
    let outage = rerun(hdesk);
    assert_eq!(
        (&outage["body"], text(&outage["warnings"][0]["code"])),
        (&first["body"], "research.not_read_again")
    );

    change(&stage, "/toll", &format!("<p>{TOLL}</p><h2>Visitors</h2><p>Seen 918 times.</p>"));
    assert_eq!((&rerun(hdesk)["body"], stage.calls().len(), notices(hdesk)), (&first["body"], 2, vec![]));

    for toll in ["The tidal toll is 55 dollars.", TOLL] {
        change(&stage, "/toll", &format!("<p>{toll}</p>"));
        let body = rerun(hdesk)["body"].to_string();
        assert!(body.contains(toll) && body.matches("dollars").count() == 1, "{body}");
    }
    assert_eq!(notices(hdesk).len(), 2);
    hdesk.json(&["research", "follow-up", "1", "Shorter"]);
    assert!(!stage.prompt(Call::Draft).contains("55 dollars"), "a follow-up has only what stands now");
}

#[test]
fn a_file_that_comes_or_goes_adds_or_drops_its_claims_with_no_model_too() {
    let hdesk = Hdesk::new();
    let file = |name: &str| hdesk.home().join("notes").join(name);
    fs::create_dir(file("")).unwrap();
    fs::write(file("toll.md"), TOLL).unwrap();
    hdesk.json(&["research", "run", "tidal", "--docs", "notes"]);
    fs::write(file("gate.md"), GATE).unwrap();
    rerun(&hdesk);
    fs::remove_file(file("toll.md")).unwrap();
    assert!(!text(&rerun(&hdesk)["body"]).contains("toll"));
    let told = notices(&hdesk);
    assert!(told[0].contains("1 added, 0 dropped") && told[1].contains("0 added, 1 dropped"), "{told:?}");
}

#[test]
fn a_schedule_is_said_as_in_a_memo_and_can_be_shown_and_ended() {
    let stage = stage();
    let schedule =
        |more: &[&str]| stage.hdesk.run(&[&["--json", "research", "schedule", "1"], more].concat());
    schedule(&["every Monday 9am"]).exits(2);
    stage.run(&["--depth", "quick"]).exits(0);
    assert_eq!(schedule(&[]).exits(0).json(), Value::Null);
    let set = schedule(&["every Monday 9am"]).exits(0).json();
    let next = jiff::Timestamp::from_millisecond(set["next_at"].as_i64().unwrap()).unwrap();
    let local = next.to_zoned_datetime(jiff::tz::TimeZone::get("Asia/Shanghai").unwrap());
    assert_eq!(local.strftime("%a %H:%M").to_string(), "Mon 09:00");
    assert_eq!(schedule(&["每周一上午9点"]).exits(0).json()["next_at"], set["next_at"]);
    for words in ["", "whenever it suits", "2020-01-01 09:00"] {
        assert!(schedule(&[words]).exits(2).stderr.contains("every Monday 9am"), "{words}");
    }
    assert_eq!(schedule(&[]).exits(0).json()["when"], "每周一上午9点");
    schedule(&["--off"]).exits(0);
    assert_eq!(schedule(&[]).exits(0).json(), Value::Null);
}

#[test]
fn a_run_that_was_missed_is_made_once_and_the_next_is_queued() {
    let stage = stage();
    let hdesk = &stage.hdesk;
    for id in ["1", "2", "3"] {
        stage.run(&["--depth", "quick"]).exits(0);
        hdesk.json(&["research", "schedule", id, "every Monday 9am"]);
    }
    hdesk.json(&["research", "schedule", "2", "--off"]);
    hdesk.json(&["research", "delete", "3"]);
    change(&stage, "/toll", "<p>The tidal toll is 55 dollars.</p>");
    let db = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    db.execute("UPDATE jobs SET run_at = 1 WHERE kind = 'research-rerun'", []).unwrap();
    let _running = Reminding::start(hdesk);
    eventually("the notice", || notices(hdesk).into_iter().find(|it| it.starts_with("1:diff:2")));

    let shown = hdesk.json(&["research", "schedule", "1"]);
    let sql = "SELECT group_concat(key ORDER BY key) FROM jobs WHERE kind = 'research-rerun' AND run_at = ?1";
    let queued =
        || db.query_row(sql, [shown["next_at"].as_i64()], |row| row.get::<_, Option<String>>(0)).unwrap();
    eventually("the next runs", || queued().filter(|keys| keys == "1,3"));
    assert!(shown["last_run_at"].is_i64());
    hdesk.json(&["research", "undelete", "3"]);
    assert_eq!(["1", "2", "3"].map(|id| hdesk.json(&["research", "show", id])["version"].clone()), [2, 1, 1]);
}
