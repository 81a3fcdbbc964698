//! What the model is shown, and what becomes of its answers.

use hermes_fakes::{eventually, model::Quirks};

use super::*;

fn on_orders(model: &FakeModel) -> Hdesk {
    let hdesk = using(Hdesk::new(), model);
    checkout(
        &hdesk,
        &[("orders.py", BEFORE), ("owners.py", "def owner_of(order):\n    return order.buyer\n")],
    );
    write(hdesk.home(), "orders.py", format!("{BEFORE}    {QUOTE}\n    archive(order.items[0])\n"));
    hdesk
}

#[test]
fn a_finding_needs_a_real_quote_and_must_survive_the_second_pass() {
    let mut guarded = claim(QUOTE, "error");
    guarded["replacement"] = "if order.owner:\n    notify(order.owner.email)".into();
    let claims = [
        guarded,
        claim(QUOTE, "info"),
        claim("archive(order.items[0])", "error"),
        claim("refund(order)", "error"),
    ];
    let model = FakeModel::start(move |request| match request.wants("verdicts") {
        true => Reply::json(json!({ "verdicts": ["stands", "refuted"] })),
        false => answer(request, &claims),
    });
    let result = review(&on_orders(&model), &["local"], 1);
    assert_eq!(found(&result), ["NULL_CHECK orders.py:3"]);
    assert_eq!(result["findings"][0]["suggestion"], "    if order.owner:\n        notify(order.owner.email)");
    assert_eq!((model.requests().len(), &result["usage"]["calls"]), (2, &json!(2)));
}

#[test]
fn a_clean_review_says_lgtm_is_priced_and_is_paid_for_once() {
    let model = claiming(vec![]);
    let hdesk = on_orders(&model);
    hdesk
        .run(&["config", "set", "model.prices", r#"{"fake-model": {"input": 1000, "output": 1000}}"#])
        .exits(0);
    assert!(hdesk.run(&["review", "local"]).exits(0).stdout.contains("LGTM"));
    assert_eq!(review(&hdesk, &["local"], 0)["usage"]["calls"], 0);
    write(hdesk.home(), "extra.py", "RETRIES = 3\n");
    review(&hdesk, &["local"], 0);
    let requests = model.requests();
    assert!(requests.len() == 2 && requests[1].user().contains("RETRIES"));
    let month = &review(&hdesk, &["figures"], 0)["months"][0];
    assert!(month["reviews"] == 3 && month["usage"]["cost"].as_f64().unwrap() > 0.5, "{month}");
}

#[test]
fn at_the_fast_level_the_model_sees_the_function_and_the_projects_rules_and_may_ask_once_for_tracked_code() {
    let model = FakeModel::start(|_| {
        Reply::json(json!({ "findings": [], "lookup": ["owners.py#owner_of", "notes.txt"] }))
    });
    let hdesk = using(Hdesk::new(), &model);
    let steps: String = (0..12).map(|n| format!("    step_{n}(order)\n")).collect();
    let code =
        |last: &str| format!("def other():\n    unrelated()\n\n\ndef cancel(order):\n{steps}    {last}\n");
    let settings = "review:\n  level: fast\n  language: zh\nfocus_rules:\n  - id: MONEY\n    level: error\n    message: Use Decimal\n";
    let owners = "def owner_of(order):\n    return order.buyer\n";
    checkout(
        &hdesk,
        &[
            ("orders.py", &code("pass")),
            ("owners.py", owners),
            (".hermes.yml", settings),
            (".gitignore", "notes.txt"),
        ],
    );
    write(hdesk.home(), "notes.txt", "private notes");
    write(hdesk.home(), "orders.py", code(QUOTE));
    review(&hdesk, &["local"], 0);

    let [first, second] = &model.requests()[..] else { panic!("one question, one answer") };
    assert!(
        first.user().contains(" def cancel(order):\n     step_0(order)")
            && !first.user().contains("unrelated")
    );
    assert!(first.system().contains("MONEY (error): Use Decimal") && first.system().contains("in Chinese"));
    assert!(second.user().contains("order.buyer") && !second.user().contains("private notes"));
}

#[test]
fn a_failing_model_makes_a_partial_review_that_keeps_the_rules_findings() {
    let model = FakeModel::start(|_| Reply::error(401, "Incorrect API key"));
    let hdesk = on_orders(&model);
    write(hdesk.home(), "orders.py", AFTER);
    let result = review(&hdesk, &["local"], 3);
    assert_eq!(
        (&result["complete"], skipped(&result)),
        (&json!(false), vec!["orders.py model_failed".into()])
    );
    assert_eq!(found(&result)[0], "SQL_INJECTION orders.py:4");
    review(&hdesk, &["local", "--no-model"], 1);
}

#[test]
fn a_failed_second_pass_is_not_taken_for_a_refutation() {
    let model = FakeModel::start(|request| match request.wants("findings") {
        true => answer(request, &[claim(QUOTE, "warning")]),
        false => Reply::text("Who can say?"),
    });
    assert_eq!(found(&review(&on_orders(&model), &["local"], 3)), ["NULL_CHECK orders.py:3"]);
}

#[test]
fn a_large_file_is_split_to_fit_a_small_window_up_to_the_token_limit() {
    let model =
        FakeModel::with(Quirks { window: Some(4096), ..Quirks::default() }, |request| answer(request, &[]));
    let hdesk = on_orders(&model);
    write(
        hdesk.home(),
        "rates.py",
        (0..600).map(|n| format!("rate_{n} = convert(prices, region={n})\n")).collect::<String>(),
    );
    assert_eq!(review(&hdesk, &["local"], 0)["outcome"], "lgtm");
    let sent: String = model.requests().iter().map(Request::user).collect();
    assert!((0..600).all(|n| sent.matches(&format!("+rate_{n} =")).count() == 1));

    hdesk.run(&["config", "set", "review.token_limit", "3000"]).exits(0);
    assert_eq!(skipped(&review(&hdesk, &["local"], 3)), ["rates.py over_limit"]);
}

#[test]
fn stop_ends_a_review_from_another_process_and_a_killed_one_shows_as_interrupted() {
    let model = FakeModel::start(|request| answer(request, &[]).after(std::time::Duration::from_secs(120)));
    let hdesk = on_orders(&model);
    let start = |calls: usize| {
        let child = hdesk.command(&["review", "local", "--json"]).spawn().unwrap();
        eventually("the model call", || (model.requests().len() == calls).then_some(()));
        child
    };
    let child = start(1);
    review(&hdesk, &["stop", "1"], 0);
    let stopped = crate::hdesk::Outcome::from(child.wait_with_output().unwrap()).exits(3).json();
    assert_eq!(
        (&stopped["outcome"], skipped(&stopped)),
        (&json!("stopped"), vec!["orders.py stopped".into()])
    );

    let mut child = start(2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(review(&hdesk, &["show", "2"], 0)["outcome"], "interrupted");
}

#[test]
fn a_found_secret_reaches_neither_the_model_nor_the_database_nor_github() {
    let secret = "Zq8vT3kLm29xWp4RbN7c";
    let body: String = (0..8).map(|n| format!("    step_{n}()\n")).collect();
    let old = format!("def connect():\n    db_password = \"{secret}x\"\n{body}");
    let mut pull = Pull::new("me/shop", 1, "Connect")
        .file("db.py", &old, &format!("{old}    open_pool(size=4)\n"))
        .file("keys.py", "", &format!("API_SECRET = \"{secret}\"\n"))
        .file("notes.txt", "", &format!("Try it with {secret}.\n"));
    pull.body = format!("I used {secret} here.");
    let (github, model) = (github_with(pull), claiming(vec![claim("Try it with [hidden].", "warning")]));
    let hdesk = using(signed_in(&github), &model);
    let result = review(&hdesk, &["pr", PULL, "--post"], 1);
    assert_eq!(found(&result), ["SECRET_LEAK keys.py:1", "NULL_CHECK notes.txt:1"]);
    assert!(model.requests()[0].user().contains("db_password"));

    let files =
        [hdesk.data_dir(), hdesk.data_dir().join("logs")].into_iter().flat_map(fs::read_dir).flatten();
    let stored = files
        .flat_map(|entry| fs::read(entry.unwrap().path()))
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    for place in stored.chain([format!("{:?} {:?} {result}", model.requests(), github.pull(PULL).reviews)]) {
        assert!(!place.contains(secret));
    }
}

#[test]
fn a_window_that_is_smaller_than_was_thought_is_fitted_again() {
    let model = FakeModel::start(|request| match request.tokens() > 3000 {
        true => Reply::error(400, "This model's maximum context length is 4096 tokens."),
        false => answer(request, &[]),
    });
    let hdesk = on_orders(&model);
    write(
        hdesk.home(),
        "rates.py",
        (0..400).map(|n| format!("rate_{n} = convert(prices, region={n})\n")).collect::<String>(),
    );
    assert_eq!(review(&hdesk, &["local"], 0)["outcome"], "lgtm");
    assert!(model.requests()[0].tokens() > 3000);
}
