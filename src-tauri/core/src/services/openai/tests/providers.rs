//! The client against the limits and habits of real providers.

use hermes_fakes::model::{HOSTED_URL, Thinking};

use super::*;

impl Setup {
    async fn hosted(quirks: Quirks, reply: Reply) -> Self {
        let fake = FakeModel::with(quirks, move |_| reply.clone());
        let (_folder, context) = Context::for_test(Clock::default(), &[("LLM_BASE_URL", HOSTED_URL)]);
        context.config.set("model.proxy", fake.proxy().into()).await.unwrap();
        Self { models: Models::new(context), fake, seen: Mutex::default(), _folder }
    }

    fn caps(&self) -> Vec<usize> {
        self.fake.requests().iter().map(|request| request.cap()).collect()
    }
}

fn two() -> Reply {
    Reply::json(json!({ "count": 2 }))
}

#[tokio::test]
async fn unseen_reasoning_has_room_at_once_when_hosted_and_after_one_call_behind_a_local_address() {
    for way in [Thinking::Gemini, Thinking::OpenAi] {
        let quirks = Quirks { thinks: Some((way, 9000)), ..Quirks::default() };
        let (hosted, local) = (Setup::hosted(quirks.clone(), two()).await, Setup::new(quirks, &[two()]));
        for (setup, calls) in [(hosted, 1), (local, 2)] {
            let usage = setup.tides().await.unwrap().usage;
            assert_eq!((usage.calls, usage.output_tokens > 9000), (calls, true), "{way:?}");
            let last = setup.fake.requests().pop().unwrap();
            assert!(last.schema().is_some() && last.body["max_tokens"].is_u64());
            assert_eq!(setup.fake.requests()[0].body["reasoning_effort"], "low");
        }
    }
}

#[tokio::test]
async fn a_refused_effort_is_dropped_and_the_schema_is_kept() {
    let setup = Setup::new(Quirks::default(), &[Reply::error(400, "m does not support thinking"), two()]);
    for _ in 0..2 {
        setup.tides().await.unwrap();
    }
    let requests = setup.fake.requests();
    let sent = requests.iter().map(|it| (it.body["reasoning_effort"].is_string(), it.schema().is_some()));
    assert_eq!(sent.collect::<Vec<_>>(), [(true, true), (false, true), (false, true)]);
}

#[tokio::test]
async fn room_to_reason_gives_way_to_a_smaller_cap_or_window() {
    let plain = Quirks::default;
    for (quirks, refused) in [
        (Quirks { largest_cap: Some(8192), ..plain() }, 1),
        (Quirks { unlisted_window: Some(8192), ..plain() }, 1),
        (Quirks { listed: vec![json!({ "id": NAME, "max_output_tokens": 8192 })], ..plain() }, 0),
    ] {
        let setup = Setup::hosted(quirks, two()).await;
        assert_eq!(setup.model().await.window().await, 128_000);
        for _ in 0..2 {
            setup.tides().await.unwrap();
        }
        let caps = setup.caps();
        assert!(
            caps.len() == refused + 2 && caps[refused..].iter().all(|cap| (7000..=8192).contains(cap)),
            "{caps:?}"
        );
    }
}

#[tokio::test]
async fn ollama_is_asked_for_its_window_once_the_model_is_loaded() {
    let setup = Setup::new(Quirks { ollama_window: Some(16_384), ..Quirks::default() }, &[two()]);
    assert_eq!(setup.model().await.window().await, 16_384);
    let cloud = setup.models.chat(Some("large:cloud")).await.unwrap().unwrap();
    assert_eq!(cloud.window().await, 131_072);
    assert!(setup.fake.requests().is_empty());
}

#[tokio::test]
async fn calls_wait_behind_each_other_for_longer_than_a_rate_limit_is_waited_for() {
    let quirks = Quirks { calls_at_once: Some(1), ..Quirks::default() };
    let setup = Setup::hosted(quirks, Reply::text("Two").after(gate::SECOND * 90)).await;
    futures::future::try_join_all((0..4).map(|_| setup.text("Tides?"))).await.unwrap();
    assert!(setup.caps().len() < 12, "{:?}", setup.caps());
}

#[tokio::test]
async fn a_limit_by_the_minute_is_outlasted() {
    let quirks = Quirks { calls_within: Some((3, gate::SECOND * 60)), ..Quirks::default() };
    let setup = Setup::hosted(quirks, Reply::text("Two")).await;
    futures::future::try_join_all((0..8).map(|_| setup.text("Tides?"))).await.unwrap();
}

#[tokio::test]
async fn an_endpoint_that_stays_unavailable_is_given_up_after_its_time() {
    for (reply, code, seconds) in [
        (Reply::error(429, "slow down"), "model.rate_limited", 75),
        (Reply::error(503, "server busy, please try again"), "model.refused", 30),
        (Reply::error(503, "Loading model"), "model.refused", 600),
    ] {
        let (setup, started) = (Setup::new(Quirks::default(), &[reply]), std::time::Instant::now());
        assert_eq!(setup.text("Tides?").await.unwrap_err().code, code);
        assert!(started.elapsed() >= gate::SECOND * seconds);
        let calls = setup.caps().len();
        assert!(calls <= seconds as usize / 2 + 5, "{calls}");
        // A call that was queued behind it does not wait all over again.
        assert_eq!(setup.text("Moon?").await.unwrap_err().code, code);
        assert_eq!(setup.caps().len(), calls + 1);
    }
}

#[tokio::test]
async fn an_answer_a_little_over_its_cap_is_used() {
    let long = "Two tides. ".repeat(400);
    let setup = Setup::new(Quirks::default(), &[Reply::text(&long)]);
    assert_eq!(setup.text("Tides?").await.unwrap().value, long.trim());
}

#[tokio::test]
async fn with_no_name_set_the_first_lasting_model_of_the_kind_is_used() {
    let mut listed = vec![json!({ "id": "old", "shutdown_date": "2027-01-14" })];
    listed.extend(["whisper-1", "dall-e-3", "bge-m3", "new", "newer"].map(|id| json!({ "id": id })));
    let setup = Setup::new(Quirks { listed, ..Quirks::default() }, &[two()]);
    assert_eq!(setup.model().await.name(), "new");
    assert_eq!(setup.models.embedder().await.unwrap().unwrap().name(), "bge-m3");
}
