//! Research on a Hermes Agent gateway.

use std::{process::Child, time::Duration};

use hermes_fakes::{
    eventually,
    hermes::{Ending, FakeHermes, KEY, Request, Script},
    web::FakeWeb,
};
use serde_json::{Value, json};

use crate::hdesk::{Hdesk, Outcome};

const URL: &str = "https://tides.example/brest";
const FACT: &str = "The tidal range at Brest reaches 7.3 metres.";
const REPORT: &str = "# Tides\n\n## Range\n\nThe tidal range at Brest reaches 7.3 metres [1].";
const FOREVER: Duration = Duration::from_secs(3600);

fn is_draft(request: &Request) -> bool {
    !request.instructions.contains("JSON schema")
}

/// What a capable agent would do at each step.
fn usual(request: &Request) -> Script {
    if request.wants("questions") {
        let question = |subject| json!({ "question": format!("What is the {subject} of tides at Brest?"), "query": subject });
        let questions = ["range", "cause", "period"].map(question);
        Script::answer(
            json!({ "title": "Tides", "sections": ["Range", "Cause", "Period"], "questions": questions, "keywords": [] }),
        )
    } else if request.wants("findings") {
        Script::answer(
            json!({ "findings": [{ "quote": FACT }, { "quote": "Brest has no tides worth the name." }] }),
        )
        .search(
            "tides",
            &[(URL, "Brest", "Tides at Brest"), ("https://unread.example/", "Other", "A snippet")],
        )
        .extract(URL, "Brest", &format!("Brest is a port. {FACT} Ships wait for it."))
    } else if request.wants("verdicts") {
        Script::answer(json!({ "verdicts": [{ "statement": 1, "verdict": "supported", "reason": "" }] }))
    } else if request.wants("resolved") {
        Script::answer(json!({ "points": [{ "point": 1, "resolved": true, "note": "" }] }))
    } else if request.wants("points") {
        Script::answer(
            json!({ "points": [{ "problem": "Say where Brest is.", "passage": "", "query": "" }] }),
        )
    } else {
        Script::answer(REPORT)
    }
}

fn set_up(script: impl Fn(&Request) -> Script + Send + Sync + 'static) -> (FakeHermes, Hdesk) {
    let gateway = FakeHermes::start(script);
    let hdesk = Hdesk::new().env("HERMES_BASE_URL", &gateway.url).env("HERMES_API_KEY", KEY);
    (gateway, hdesk)
}

fn launch(hdesk: &Hdesk, depth: &str) -> Child {
    hdesk.command(&["research", "run", "Tides at Brest", "--depth", depth, "--json"]).spawn().unwrap()
}

fn finish(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

fn timeline(hdesk: &Hdesk) -> Value {
    hdesk.json(&["research", "timeline", "1"])
}

#[test]
fn a_deep_run_cites_only_what_the_gateway_read() {
    let (gateway, hdesk) = set_up(|request| match is_draft(request) {
        true => usual(request).search("chatter first", &[]),
        false => usual(request),
    });
    gateway.be_full(2);
    let report = finish(launch(&hdesk, "deep")).exits(0).json();
    assert_eq!(
        (&report["claims"][0]["check"], &report["sources"][0]["url"]),
        (&json!("matched"), &json!(URL))
    );
    let text = report.to_string();
    assert!(
        !["no tides worth", "Let me look", "unread.example"].iter().any(|stray| text.contains(stray)),
        "{text}"
    );

    let runs = gateway.runs();
    assert_eq!(runs.iter().filter(|run| run.wants("findings")).count(), 3);
    assert_eq!(report["usage"]["input_tokens"], runs.len() * 100);
    assert!(runs.iter().all(|run| run.instructions.contains("to avoid Markdown")));
    assert!(timeline(&hdesk).to_string().contains("web_extract"));
}

#[test]
fn a_broken_stream_is_polled_and_a_lost_run_is_run_again() {
    let (gateway, hdesk) = set_up(|request| match request.index {
        0 => usual(request).ending(Ending::Forgotten),
        _ => usual(request).pause(Duration::from_millis(100)).breaking_after(1),
    });
    let report = finish(launch(&hdesk, "quick")).exits(0).json();
    assert_eq!(report["claims"][0]["check"], "matched");
    assert_eq!(gateway.runs().len(), 3);
}

#[test]
fn a_stop_reaches_every_run_on_the_gateway_and_a_resume_finishes() {
    let (gateway, hdesk) = set_up(|request| match request.index {
        1..=3 => usual(request).pause(FOREVER),
        _ => usual(request),
    });
    let child = launch(&hdesk, "standard");
    eventually("three questions", || (gateway.runs().len() == 4).then_some(()));
    hdesk.run(&["research", "stop", "1"]).exits(0);
    assert_eq!(finish(child).json()["status"], "cancelled");
    assert_eq!(gateway.stops(), 3);
    assert_eq!(hdesk.json(&["research", "resume", "1"])["status"], "done");
}

#[test]
fn a_resume_takes_up_the_run_that_a_killed_process_left() {
    let (gateway, hdesk) = set_up(|request| match request.index {
        // The kill lands in the pause, so it is the second process that meets the command.
        0 => usual(request).pause(std::time::Duration::from_secs(5)).command("wait"),
        _ => usual(request),
    });
    let mut child = launch(&hdesk, "quick");
    eventually("the question", || (!gateway.runs().is_empty()).then_some(()));
    eventually("its tool calls", || timeline(&hdesk).to_string().contains("web_extract").then_some(()));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(hdesk.json(&["research", "resume", "1"])["claims"][0]["check"], "matched");
    assert_eq!((gateway.runs().len(), gateway.approvals()), (2, vec!["deny".to_owned()]));
}

/// With no terminal the command is denied at once, so util-linux's `script` lends the run one.
#[cfg(target_os = "linux")]
#[test]
fn a_command_waits_for_the_user() {
    let (gateway, hdesk) = set_up(|request| match request.index {
        0 => usual(request).command("rm notes.txt"),
        _ => usual(request),
    });
    let plain = hdesk.command(&[]);
    let child = std::process::Command::new("script")
        .args(["-qec", r#""$PROGRAM" research run "Tides at Brest" --depth quick"#, "/dev/null"])
        .env_clear()
        .envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("PROGRAM", plain.get_program())
        .stdin(std::process::Stdio::piped())
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    eventually("the question", || (!gateway.runs().is_empty()).then_some(()));
    let approval = eventually("an approval", || timeline(&hdesk)["approvals"].get(0).cloned());
    assert_eq!((&approval["command"], gateway.approvals().len()), (&json!("rm notes.txt"), 0));
    hdesk.run(&["research", "approve", &approval["id"].to_string(), "once"]).exits(0);
    finish(child).exits(0);
    assert_eq!(gateway.approvals(), ["once"]);
}

#[test]
fn neither_a_glued_draft_nor_a_blocked_search_gives_a_report() {
    let glued = |request: &Request| {
        usual(request).ending(if is_draft(request) { Ending::Glued } else { Ending::Completed })
    };
    let blocked = |_: &Request| Script::answer("I know it anyway.").blocked_search("quota used up");
    for ((_gateway, hdesk), cause) in [(set_up(glued), "tokens"), (set_up(blocked), "quota used up")] {
        let outcome = finish(launch(&hdesk, "quick")).exits(3);
        assert_eq!(outcome.json()["markdown"], Value::Null);
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn an_answer_that_runs_far_past_the_budget_is_stopped() {
    let (_gateway, hdesk) = set_up(|request| match is_draft(request) {
        true => Script::answer(format!("# Tides\n\n{}", "The tide comes in [1]. ".repeat(4800))),
        false => usual(request),
    });
    let run = ["research", "run", "Tides at Brest", "--depth", "quick", "--token-budget", "20000", "--json"];
    assert_eq!(hdesk.run(&run).exits(3).json()["error"]["code"], "research.budget_spent");
}

#[test]
fn pages_lost_with_a_cut_result_are_fetched_and_the_cut_is_named() {
    for answer in [json!({ "findings": [] }), json!({ "findings": [{ "quote": "Ships wait for it." }] })] {
        let web = FakeWeb::start();
        let url = web.page("/brest", "Brest", FACT);
        let (gateway, hdesk) = set_up(move |request| match request.wants("findings") {
            true => Script::answer(&answer).extract(URL, "Port", "Ships wait for it.").extract_cut(&[&url]),
            false => usual(request),
        });
        let run = ["research", "run", "Tides at Brest", "--depth", "quick", "--json"];
        let report = hdesk.run(&[&run[..], &["--allow-private-hosts"]].concat()).exits(0).json();
        assert!(report["evidence"].to_string().contains(FACT), "{report}");
        assert_eq!(report["warnings"][0]["code"], "hermes.result_cut");
        assert!(gateway.runs()[0].instructions.contains("one address in each call"));

        hdesk.run(&run);
        assert_eq!(web.fetches(), ["/brest"], "a gateway's word opens no private address");
    }
}

#[test]
fn a_phases_model_is_sent_if_the_gateway_lists_it_and_named_if_not() {
    let (gateway, hdesk) = set_up(usual);
    gateway.route("writer");
    let models = ["--model", "draft=writer", "--model", "research=absent"];
    let outcome = hdesk.run(&[&["research", "run", "Tides at Brest"][..], &models].concat()).exits(0);
    let sent: Vec<Option<String>> = gateway.runs().into_iter().map(|run| run.model).collect();
    let writer = Some("writer".to_owned());
    assert_eq!(sent, [None, None, None, None, writer.clone(), writer], "the draft, and the judging of it");
    assert_eq!(outcome.stderr.matches("absent").count(), 1, "{}", outcome.stderr);
}

#[test]
fn a_page_after_which_moderation_ends_a_run_is_avoided_and_named() {
    let refused = "https://tides.example/refused";
    let (_gateway, hdesk) =
        set_up(move |request| match request.wants("findings") && !request.input.contains(refused) {
            true => Script::answer("").extract(refused, "Refused", "Words").ending(Ending::Moderated),
            false => usual(request),
        });
    let outcome = finish(launch(&hdesk, "quick")).exits(0);
    assert_eq!(outcome.json()["claims"][0]["check"], "matched");
    assert!(outcome.stderr.contains(refused), "{}", outcome.stderr);
}
