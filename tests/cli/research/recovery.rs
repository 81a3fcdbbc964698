//! Kills, stops and failing services: nothing finished is lost or paid for twice.

use std::{
    collections::HashSet,
    process::Child,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use hermes_fakes::{
    eventually,
    model::{Ending, Reply, Request},
    web::SearchFault,
};
use serde_json::{Value, json};

use super::stage::{Call, GOAL, Stage, author, items, text};
use crate::hdesk::Outcome;

/// A stage on which calls that are `chosen` get `fault` until the switch is turned off.
fn faulty(
    chosen: impl Fn(&Request) -> bool + Send + Sync + 'static,
    fault: Reply,
) -> (Stage, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(true));
    let is_on = switch.clone();
    let script = move |request: &Request| match is_on.load(SeqCst) && chosen(request) {
        true => fault.clone(),
        false => author(request),
    };
    (Stage::new(script), switch)
}

/// Of Research, only the last branch.
fn is(call: Call, request: &Request) -> bool {
    Call::of(request) == call
        && (call != Call::Quotes || request.text().contains("Question: How is wildlife"))
}

fn hanging() -> Reply {
    Reply::text("# Half a rep").ending(Ending::Hang)
}

/// Starts a Deep run, and waits until `call` is all that it is waiting for.
fn run_until(stage: &Stage, call: Call) -> Child {
    let args = ["research", "run", GOAL, "--depth", "deep", "--allow-private-hosts", "--json"];
    let child = stage.hdesk.command(&args).spawn().unwrap();
    eventually("the call", || stage.model.requests().iter().any(|request| is(call, request)).then_some(()));
    if call == Call::Quotes {
        let done = |timeline: Value| {
            items(&timeline["phases"][1]["branches"]).filter(|it| it["state"] == "done").count()
        };
        eventually("the other branches", || (done(stage.timeline()) == 2).then_some(()));
    }
    child
}

/// Fails if a model call other than `call`, a search or a fetch was made twice.
fn assert_only_repeated(stage: &Stage, call: Call) {
    let mut seen = HashSet::new();
    for request in stage.model.requests().iter().filter(|request| !is(call, request)) {
        assert!(seen.insert(request.text()), "{:?} was repeated after {call:?}", Call::of(request));
    }
    assert_eq!((stage.searches().len(), stage.fetches()), (4, 16), "after {call:?}");
}

#[test]
fn a_run_killed_in_any_phase_resumes_to_the_same_report_and_repeats_no_finished_call() {
    let undisturbed = Stage::new(author).run(&["--depth", "deep"]).exits(0).json();
    let kill_at = |call| {
        let (stage, switch) = faulty(move |request| is(call, request), hanging());
        let mut child = run_until(&stage, call);
        assert_eq!(stage.hdesk.json(&["research", "list"])[0]["status"], "running");
        stage.hdesk.run(&["research", "resume", "1"]).exits(2);
        child.kill().unwrap();
        child.wait().unwrap();
        let left = stage.hdesk.json(&["research", "show", "1"]);
        assert_eq!((&left["status"], &left["markdown"]), (&json!("interrupted"), &Value::Null));

        switch.store(false, SeqCst);
        assert_eq!(stage.hdesk.json(&["research", "resume", "1"])["body"], undisturbed["body"]);
        assert_only_repeated(&stage, call);
        assert_eq!(
            stage.model.requests().iter().filter(|request| is(call, request)).count(),
            2 + usize::from(call == Call::Judge)
        );
    };
    std::thread::scope(|scope| {
        for call in [Call::Plan, Call::Quotes, Call::Draft, Call::Judge, Call::Critique, Call::Revise] {
            scope.spawn(move || kill_at(call));
        }
    });
}

#[test]
fn a_run_that_a_service_failed_resumes_with_only_that_call() {
    let fail_at = |call, fault, code: &str| {
        let (stage, switch) = faulty(move |request| is(call, request), fault);
        let failed = stage.run(&["--depth", "deep"]).exits(3).json();
        assert_eq!((&failed["status"], &failed["markdown"]), (&json!("failed"), &Value::Null));
        assert_eq!(failed["error"]["code"], code);
        switch.store(false, SeqCst);
        let report = stage.hdesk.json(&["research", "resume", "1"]);
        assert!(!text(&report["markdown"]).contains("Half a rep"));
        assert_only_repeated(&stage, call);
    };
    let half = |ending| Reply::text("# Half a report\n\nThe barrage [1]").ending(ending);
    std::thread::scope(|scope| {
        for (call, fault, code) in [
            (Call::Draft, Reply::rate_limited(0.01), "model.rate_limited"),
            (Call::Draft, half(Ending::Dropped), "http.broken"),
            (Call::Draft, half(Ending::Length), "model.truncated"),
            (Call::Revise, half(Ending::Length), "model.truncated"),
            (Call::Quotes, Reply::error(402, "No."), "model.no_credit"),
        ] {
            scope.spawn(move || fail_at(call, fault, code));
        }
    });
}

#[test]
fn a_branch_that_fails_twice_is_left_out_and_the_report_says_so() {
    let (stage, _on) = faulty(|request| is(Call::Quotes, request), Reply::error(402, "No."));
    stage.run(&[]).exits(3);
    let resumed = stage.hdesk.run(&["research", "resume", "1", "--json"]).exits(0);
    assert_eq!(resumed.json()["warnings"][0]["code"], "research.question_skipped");
    assert!(resumed.stderr.contains("How is wildlife"), "{}", resumed.stderr);
}

#[test]
fn a_blocked_search_is_an_error_and_not_nothing_found() {
    let stage = Stage::new(author);
    stage.web.fail_searches(Some(SearchFault::EnginesDown));
    let failed = stage.run(&[]).exits(3).json();
    assert!(text(&failed["error"]["code"]).starts_with("search."), "{failed}");
    stage.web.fail_searches(None);
    stage.hdesk.json(&["research", "resume", "1"]);
    assert_eq!(stage.calls().iter().filter(|call| **call == Call::Plan).count(), 1);
}

#[test]
fn a_provider_that_fails_beside_one_that_answers_is_named_in_the_report() {
    let stage = Stage::new(author);
    let blocked = hermes_fakes::web::FakeWeb::start();
    blocked.fail_searches(Some(SearchFault::Captcha));
    let hdesk = crate::hdesk::Hdesk::new().env("LLM_BASE_URL", &stage.model.url);
    for (key, value) in [
        ("search.searxng_url", stage.web.url.as_str()),
        ("search.providers", "arxiv"),
        ("search.arxiv_url", &blocked.url),
    ] {
        hdesk.run(&["config", "set", key, value]).exits(0);
    }
    let report = hdesk.json(&["research", "run", GOAL, "--depth", "quick", "--allow-private-hosts"]);
    assert_eq!(
        (&report["status"], &report["warnings"][0]["code"]),
        (&json!("done"), &json!("search.not_results"))
    );
}

#[test]
fn another_process_can_stop_a_run_and_resume_it() {
    let (stage, switch) = faulty(|request| is(Call::Draft, request), hanging());
    let child = run_until(&stage, Call::Draft);
    stage.hdesk.json(&["research", "stop", "1"]);
    let stopped = Outcome::from(child.wait_with_output().unwrap()).exits(3).json();
    assert_eq!((&stopped["status"], &stopped["markdown"]), (&json!("cancelled"), &Value::Null));
    assert_eq!(stage.timeline()["phases"][2]["state"], "stopped");

    switch.store(false, SeqCst);
    let report = stage.hdesk.json(&["research", "resume", "1"]);
    assert_only_repeated(&stage, Call::Draft);
    let calls = stage.calls().len();
    assert_eq!(stage.hdesk.json(&["research", "resume", "1"]), report);
    assert_eq!(stage.calls().len(), calls);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_run_and_still_prints_its_state() {
    let (stage, _on) = faulty(|request| is(Call::Draft, request), hanging());
    let child = run_until(&stage, Call::Draft);
    let signal = ["-c", "kill -INT $0", &child.id().to_string()];
    assert!(std::process::Command::new("sh").args(signal).status().unwrap().success());
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).exits(3).json()["status"], "cancelled");
}
