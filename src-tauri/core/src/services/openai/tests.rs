//! The client against an endpoint with each quirk and fault in turn.

mod providers;

use hermes_fakes::model::{Ending, FakeModel, Moderator, NAME, Quirks, Reply};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::*;
use crate::Clock;

struct Setup {
    fake: FakeModel,
    models: Models,
    seen: Mutex<Vec<Progress>>,
    _folder: tempfile::TempDir,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Tides {
    count: u32,
}

fn prompt(user: &str) -> Prompt {
    Prompt { system: "Be exact.".into(), user: user.into(), max_tokens: 300 }
}

impl Setup {
    /// The endpoint gives `replies` in turn, and then keeps to the last.
    fn new(quirks: Quirks, replies: &[Reply]) -> Self {
        let replies = replies.to_vec();
        let fake =
            FakeModel::with(quirks, move |request| replies[request.index.min(replies.len() - 1)].clone());
        let url = fake.url.trim_end_matches("/v1");
        let variables =
            [("LLM_BASE_URL", url), ("EMBEDDING_BASE_URL", url), ("LLM_API_KEY", "sk-model-test-key")];
        let (_folder, context) = Context::for_test(Clock::default(), &variables);
        Self { models: Models::new(context), fake, seen: Mutex::default(), _folder }
    }

    async fn model(&self) -> Model {
        self.models.chat(None).await.unwrap().unwrap()
    }

    async fn text(&self, user: &str) -> Result<Answer<String>> {
        self.model().await.text(&prompt(user), &|progress| lock(&self.seen).push(progress)).await
    }

    async fn tides(&self) -> Result<Answer<Tides>> {
        let validate = |tides: &Tides| if tides.count > 0 { Ok(()) } else { Err("count is zero".into()) };
        self.model().await.json(&prompt("Tides?"), &|_| {}, validate).await
    }

    fn shown(&self) -> String {
        lock(&self.seen).iter().fold(String::new(), |shown, progress| match progress {
            Progress::Delta(delta) => shown + delta,
            Progress::Retract => String::new(),
            _ => shown,
        })
    }
}

#[tokio::test]
async fn the_whole_text_arrives_despite_quirks_and_passing_faults() {
    const TEXT: &str = "Two tides a day (每天两次潮汐), because of the moon.";
    let (plain, whole, start) = (Quirks::default, || Reply::text(TEXT), || Reply::text("Two tides a day"));
    let rest = || Reply::text(" (每天两次潮汐), because of the moon.");
    for (quirks, replies) in [
        (Quirks { ragged: true, ..plain() }, vec![whole().reasoning("reasoning_content", "Hm.")]),
        (Quirks { never_streams: true, ..plain() }, vec![Reply::text(format!("<think>Hm.</think>\n{TEXT}"))]),
        (Quirks { rejects: vec!["max_tokens", "temperature", "stream_options"], ..plain() }, vec![whole()]),
        (Quirks { loading: 8, ..plain() }, vec![whole()]),
        (plain(), vec![start().ending(Ending::Dropped), start().ending(Ending::Error), whole()]),
        (plain(), vec![start().ending(Ending::Unfinished), Reply::error(500, "oops"), whole()]),
        (plain(), vec![start().ending(Ending::Length), rest().ending(Ending::Dropped), rest()]),
        (plain(), vec![start().ending(Ending::Length), whole()]),
        (plain(), vec![Reply::text("").reasoning("reasoning", "Hm.").ending(Ending::Length), whole()]),
    ] {
        let setup = Setup::new(quirks, &replies);
        assert_eq!(setup.text("Tides?").await.unwrap().value, TEXT, "{replies:?}");
        assert_eq!(setup.shown(), TEXT, "{replies:?}");
    }
}

#[tokio::test]
async fn lasting_faults_are_named_after_a_bounded_number_of_calls() {
    for (reply, code, calls) in [
        (Reply::text("Two").ending(Ending::Length), "model.truncated", 4),
        (Reply::text("Two").ending(Ending::Unfinished), "model.cut", 3),
        (Reply::text("It is what it is. ".repeat(99)).ending(Ending::Length), "model.truncated", 1),
        (Reply::text(" "), "model.empty", 2),
        (Reply::error(401, "bad key sk-model-test-key"), "model.key_refused", 1),
        (Reply::error(429, "insufficient_quota"), "model.no_credit", 1),
        (Reply::rate_limited(3600.0), "model.rate_limited", 1),
        (Reply::error(200, "Unexpected endpoint or method"), "model.not_an_endpoint", 1),
        (Reply::error(422, "{'loc': ['body'], 'input': 'It was flagged'}"), "model.refused", 2),
        (Reply::error(502, "bad gateway"), "model.refused", 3),
        (Reply::error(400, "Prompt 超长"), "model.overflow", 1),
        (Reply::error(400, "The supported API model names are a, b"), "model.not_found", 1),
        (Reply::text("Two tides. ".repeat(9000)), "model.overran", 1),
    ] {
        let setup = Setup::new(Quirks::default(), &[reply]);
        let error = setup.text("Tides?").await.unwrap_err();
        assert_eq!((error.code.as_str(), setup.fake.requests().len()), (code, calls));
        assert!(!error.to_string().contains("sk-model"), "{error}");
    }
}

#[tokio::test]
async fn json_falls_back_from_schema_to_object_to_prompt_and_remembers() {
    let quirks = Quirks { rejects: vec!["json_schema", "json_object"], ..Quirks::default() };
    let setup = Setup::new(quirks, &[Reply::text("Here:\n```json\n{\"count\": 2}\n```")]);
    for _ in 0..2 {
        assert_eq!(setup.tides().await.unwrap().value.count, 2);
    }
    let requests = setup.fake.requests();
    let formats: Vec<_> =
        requests.iter().map(|request| request.body["response_format"]["type"].as_str()).collect();
    assert_eq!(formats, [Some("json_schema"), Some("json_object"), None, None]);
    assert!(requests[3].system().contains("\"count\""));
}

#[tokio::test]
async fn moderated_text_is_sent_once() {
    for moderator in Moderator::ALL {
        let quirks = Quirks { moderates: Some((moderator, "Tides")), ..Quirks::default() };
        let setup = Setup::new(quirks, &[Reply::text("Two")]);
        let error = setup.tides().await.unwrap_err();
        assert!(is_moderated(&error), "{error}");
        assert_eq!(setup.fake.requests().len(), 1, "{moderator:?}");
        assert_eq!(setup.text("Moon?").await.unwrap().value, "Two");
    }
}

#[tokio::test]
async fn json_is_repaired_once() {
    let (zero, two) = (Reply::json(json!({ "count": 0 })), Reply::json(json!({ "count": 2 })));
    let setup = Setup::new(Quirks::default(), &[zero.clone(), two.clone(), zero]);
    assert_eq!(setup.tides().await.unwrap().usage.calls, 2);
    assert!(setup.fake.requests()[1].user().contains("count is zero"));
    assert_eq!(setup.tides().await.unwrap_err().code, "model.bad_json");
    let setup = Setup::new(Quirks::default(), &[two.ending(Ending::Length)]);
    assert_eq!(setup.tides().await.unwrap_err().code, "model.truncated");
}

#[tokio::test]
async fn a_local_endpoint_gets_as_many_calls_as_it_has_slots() {
    for (slots, setting, expected) in [(None, 0, 1), (Some(2), 0, 2), (None, 3, 3)] {
        let slow = Reply::text("Two").after(Duration::from_millis(if expected == 1 { 50 } else { 600 }));
        let setup = Setup::new(Quirks { slots, ..Quirks::default() }, &[slow]);
        setup.models.context.config.set("model.parallel_calls", setting.into()).await.unwrap();
        let (model, prompt) = (setup.model().await, prompt("Tides?"));
        let on = |progress| lock(&setup.seen).push(progress);
        futures::future::try_join_all((0..4).map(|_| model.text(&prompt, &on))).await.unwrap();
        assert_eq!(setup.fake.most_at_once(), expected);
        assert!(lock(&setup.seen).contains(&Progress::Queued));
    }
}

#[tokio::test]
async fn a_rate_limit_holds_back_every_call_to_the_endpoint() {
    let setup = Setup::new(Quirks::default(), &[Reply::rate_limited(0.3), Reply::text("Two")]);
    tokio::try_join!(setup.text("a"), setup.text("b")).unwrap();
    let requests = setup.fake.requests();
    assert!(requests[1..].iter().all(|request| request.at - requests[0].at >= Duration::from_millis(300)));
}

#[tokio::test]
async fn the_window_is_detected_or_learned_from_an_overflow() {
    for (truncates_silently, at_first) in [(false, 4096), (true, 32_768)] {
        let setup = Setup::new(
            Quirks { window: Some(4096), truncates_silently, ..Quirks::default() },
            &[Reply::text("Two")],
        );
        assert_eq!(setup.model().await.window().await, at_first);
        let long = "tide ".repeat(6000);
        assert!(is_overflow(&setup.text(&long).await.unwrap_err()));
        let window = setup.model().await.window().await;
        assert!((3000..=4096).contains(&window), "{window}");
        setup.text(clip_to_tokens(&long, window - 400)).await.unwrap();
    }
}

#[tokio::test]
async fn usage_is_priced_and_marked_when_estimated() {
    for no_usage in [false, true] {
        let setup = Setup::new(Quirks { no_usage, ..Quirks::default() }, &[Reply::text("two a day...")]);
        let prices = json!({ NAME: { "input": 0.0, "output": 1000.0 } });
        setup.models.context.config.set("model.prices", prices).await.unwrap();
        let usage = setup.text("Tides?").await.unwrap().usage;
        assert_eq!((usage.estimated, usage.cost), (no_usage, Some(usage.output_tokens as f64 / 1000.0)));
        assert!(usage.output_tokens >= 3);
    }
}

#[tokio::test]
async fn embeddings_keep_their_order_across_batches_and_long_texts() {
    let setup = Setup::new(Quirks { window: Some(128), ..Quirks::default() }, &[]);
    let mut texts: Vec<String> = (0..11).map(|n| format!("word{n}")).collect();
    texts.extend(["word0 ".repeat(2000), String::new()]);
    let vectors = setup.models.embedder().await.unwrap().unwrap().embed(&texts).await.unwrap();
    let likeness = |a: usize, b: usize| vectors[a].iter().zip(&vectors[b]).map(|(x, y)| x * y).sum::<f32>();
    assert_eq!(vectors.len(), 13);
    assert!(likeness(0, 11) > 0.9 && likeness(1, 11) < 0.5);
}

#[test]
fn a_value_is_not_filled_in_again() {
    assert_eq!(fill("{{a}} {{b}} {{c}}", &[("a", "{{b}}"), ("b", "x")]), "{{b}} x {{c}}");
}
