//! The client against a gateway with each of the real one's traps.

use std::sync::Mutex;

use futures::FutureExt;
use hermes_fakes::hermes::{Ending, FakeHermes, KEY, Script};

use super::*;

struct Seen {
    outcome: Outcome,
    events: Vec<Event>,
    fake: FakeHermes,
}

fn hermes(fake: &FakeHermes, key: &str) -> (tempfile::TempDir, Hermes) {
    let url = format!("{}/v1/", fake.url);
    let (folder, context) =
        Context::for_test(Clock::default(), &[("HERMES_BASE_URL", &url), ("HERMES_API_KEY", key)]);
    (folder, Hermes::new(context))
}

/// The user allows every command that is put to them.
async fn run(script: Script) -> Seen {
    let fake = FakeHermes::start(move |_| script.clone());
    let (_folder, hermes) = hermes(&fake, KEY);
    let gateway = hermes.gateway().await.unwrap().unwrap();
    let Ok(Admission::Started(id)) = gateway.start(None, "", "Tides?", Duration::ZERO).await else {
        panic!("no run")
    };
    let events = Mutex::new(Vec::new());
    let on = |event| events.lock().unwrap().push(event);
    let outcome = gateway.watch(&id, true, &on, &|_| async { Ok("once".to_owned()) }.boxed()).await.unwrap();
    Seen { outcome, events: events.into_inner().unwrap(), fake }
}

#[tokio::test]
async fn the_answer_the_tools_and_the_pages_arrive_even_if_the_stream_breaks() {
    let script = Script::answer("Two a day.")
        .search(
            "tides",
            &[("https://a.example/", "A", "Snippet A"), ("https://b.example/", "B", "Snippet B")],
        )
        .extract("https://b.example/", "B", "All of B");
    for script in [script.clone(), script.breaking_after(2)] {
        let Seen { outcome, events, .. } = run(script).await;
        assert_eq!(outcome.answer.unwrap(), "Two a day.");
        let history = outcome.history.unwrap();
        let read: Vec<_> =
            history.readings.iter().map(|it| (it.document.text.as_str(), it.snippet_only)).collect();
        assert_eq!(read, [("All of B", false), ("Snippet A", true)]);
        assert!(history.tool_errors.is_empty());
        let previews = events.iter().filter_map(|event| match event {
            Event::Tool { preview, .. } => Some(preview.as_str()),
            _ => None,
        });
        assert_eq!(previews.collect::<Vec<_>>(), ["tides", "https://b.example/"]);
    }
}

#[tokio::test]
async fn a_run_without_a_whole_answer_is_a_failure_whatever_its_status() {
    for (ending, code) in [
        (Ending::NoReply, "model.empty"),
        (Ending::Glued, "model.truncated"),
        (Ending::Failed, "hermes.run_failed"),
        (Ending::Shutdown, "hermes.interrupted"),
        (Ending::Forgotten, "hermes.lost"),
    ] {
        assert_eq!(run(Script::answer("Two").ending(ending)).await.outcome.answer.unwrap_err().code, code);
    }
}

#[tokio::test]
async fn a_command_is_put_to_the_user_and_refused_if_it_could_not_be_shown() {
    let script = Script::answer("Done.").command("rm notes.txt");
    assert_eq!(run(script.clone()).await.fake.approvals(), ["once"]);
    assert_eq!(run(script.breaking_after(0)).await.fake.approvals(), ["deny"]);
}

#[tokio::test]
async fn the_check_tries_the_key_and_warns_of_a_terminal() {
    let fake = FakeHermes::start(|_| Script::answer(""));
    let (_folder, refused) = hermes(&fake, "another-key");
    assert_eq!(refused.check().await.unwrap()[0].error.as_ref().unwrap().code, "hermes.key_refused");
    let (_folder, accepted) = hermes(&fake, KEY);
    assert!(accepted.check().await.unwrap()[0].notes.iter().any(|note| note.contains("terminal")));
}

#[tokio::test]
async fn a_cut_result_is_a_warning_and_leaves_its_addresses_to_fetch() {
    let (a, b, c) = ("https://a.example/", "https://b.example/", "https://c.example/");
    let script = Script::answer("Two")
        .extract_cut(&[a, b])
        .extract_cut(&[c, a, "file:///notes"])
        .extract(b, "B", "All of B");
    let history = run(script).await.outcome.history.unwrap();
    assert_eq!(history.cut_urls, [a, c]);
    let codes: Vec<_> = history.warnings.iter().map(|warning| warning.code.as_str()).collect();
    assert_eq!(codes, ["hermes.result_cut"; 2]);
}

#[tokio::test]
async fn a_long_page_is_kept_without_the_footer_and_links() {
    let page =
        format!("See [the range](https://a.example/1987).\n{}The end.", "Two tides a day.\n".repeat(2000));
    let history = run(Script::answer("Two").extract("https://a.example/", "A", &page)).await.outcome.history;
    let text = &history.unwrap().readings[0].document.text;
    assert!(text.starts_with("See the range.") && text.ends_with("The end.") && text.len() < 16_000);
    assert!(!text.contains("omitted"));
}

#[tokio::test]
async fn only_a_listed_model_is_routed() {
    let fake = FakeHermes::start(|_| Script::answer(""));
    fake.route("large");
    let (_folder, hermes) = hermes(&fake, KEY);
    let gateway = hermes.gateway().await.unwrap().unwrap();
    assert!(gateway.route("small").await.unwrap().unwrap_err().to_string().contains("hermes-agent, large"));
    let alias = gateway.route("large").await.unwrap().unwrap();
    gateway.start(Some(&alias), "", "Tides?", Duration::ZERO).await.unwrap();
    assert_eq!(fake.runs()[0].model.as_deref(), Some("large"));
}

#[tokio::test]
async fn an_answer_past_the_limit_is_not_used() {
    let script = Script::answer("Two tides. ".repeat(20_000)).breaking_after(0);
    assert_eq!(run(script).await.outcome.answer.unwrap_err().code, "model.overran");
}
