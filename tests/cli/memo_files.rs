//! Importing and exporting memos, and the model's refinement of a saved one.

use std::time::Duration;

use hermes_fakes::model::{FakeModel, Reply};
use serde_json::{Value, json};

use crate::hdesk::{Hdesk, Outcome};

fn import(hdesk: &Hdesk, name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    std::fs::write(hdesk.home().join(name), bytes).unwrap();
    hdesk.run(&["memo", "import", name, "--json"])
}

fn five_fields() -> Value {
    json!([
        {"content": "交周报, 抄送 \"老板\"", "category": "工作待办", "needs_reminder": true, "remind_at": "2099-05-26 14:45", "status": "待处理"},
        {"content": "买牛奶", "category": "生活日常", "needs_reminder": false, "remind_at": null, "status": "已完成"},
    ])
}

#[test]
fn the_same_memos_arrive_from_each_format_and_only_once() {
    let csv = "我的备忘\r\n\r\nStatus;Content;Category;Needs Reminder;Remind_At\r\n\
        Pending;\"交周报, 抄送 \"\"老板\"\"\";WORK;TRUE;26/5/2099 2:45 PM\r\n;;;;\r\n已完成;买牛奶;生活日常;否;\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{csv}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("memos.json", format!("\u{feff}{:#}", five_fields()).into_bytes()),
        ("wrapped.json", json!({"tags": ["a"], "memos": five_fields()}).to_string().into_bytes()),
        ("memos.csv", csv.into()),
        ("utf16.txt", utf16),
        ("memos.md", "# 未完成\n\n- 交周报, 抄送 \"老板\" ⏰ 2099-05-26 14:45\n* [x] 买牛奶\n".into()),
    ] {
        let hdesk = Hdesk::new();
        assert_eq!(
            import(&hdesk, name, &bytes).exits(0).json(),
            json!({"imported": 2, "skipped": 0}),
            "{name}"
        );
        assert_eq!(
            import(&hdesk, name, &bytes).exits(0).json(),
            json!({"imported": 0, "skipped": 2}),
            "{name}"
        );
        assert_eq!(hdesk.run(&["memo", "export"]).exits(0).json(), five_fields(), "{name}");
    }
}

#[test]
fn a_bad_file_names_the_line_and_imports_nothing() {
    let hdesk = Hdesk::new();
    for (name, text) in [
        ("time.csv", "content,remind_at\ngood,\n\nbad,2099-02-30 10:00\n"),
        ("cells.csv", "content,category\ngood,work\ngood too,life\nmilk, eggs,life\n"),
        ("quote.csv", "content,category\ngood,work\n\n\"open,life\nnext,life\n"),
        ("syntax.json", "[\n{\"content\": \"good\"},\n{\"content\": \"bad\",\n \"status\" 1}\n]"),
        ("category.json", "[\n{\"content\": \"good\"},\n\n{\"content\": \"bad\", \"category\": \"misc\"}\n]"),
    ] {
        let refused = import(&hdesk, name, text).exits(2);
        assert!(refused.stderr.contains("line 4"), "{name}: {}", refused.stderr);
    }
    std::fs::File::create(hdesk.home().join("huge.csv")).unwrap().set_len(101 << 20).unwrap();
    assert!(hdesk.run(&["memo", "import", "huge.csv"]).exits(2).stderr.contains("100 MB"));
    assert_eq!(hdesk.json(&["memo", "list"]), json!([]));
}

#[test]
fn old_reminders_stay_silent_and_repeats_go_on() {
    let hdesk = Hdesk::new();
    let csv = "content,remind_at\n取快递,2020-01-04 15:00\n每周一早上9点例会,2020-01-06 09:00\n";
    import(&hdesk, "old.csv", csv).exits(0);
    import(&hdesk, "old.md", "- 明天下午三点开会\n").exits(0);
    hdesk.run(&["remind", "--once"]).exits(0);
    let memos = hdesk.json(&["memo", "list"]);
    assert_eq!((&memos[0]["category"], &memos[0]["remind_at"]), (&json!("work"), &Value::Null));
    assert_eq!(memos[1]["repeat"], "Every Mon");
    assert_eq!((&memos[2]["due"], &memos[2]["deliveries"][0]), (&json!(false), &Value::Null));
    assert_eq!(import(&hdesk, "old.csv", csv).json()["imported"], 0);
}

#[test]
fn exports_markdown_that_reads_back_and_a_calendar() {
    let (hdesk, other) = (Hdesk::new(), Hdesk::new());
    hdesk.json(&["memo", "add", "2099年5月26日下午3点评审; 提前半小时提醒"]);
    hdesk.json(&["memo", "add", "gym every other Friday 7pm"]);
    hdesk.json(&["memo", "add", &format!("idea: <b>{}</b>\n- not a memo\n\nlast line", "长".repeat(40))]);

    let markdown = hdesk.run(&["memo", "export", "--format", "md"]).exits(0).stdout;
    import(&other, "memos.md", markdown).exits(0);
    assert_eq!(other.json(&["memo", "export"]), hdesk.json(&["memo", "export"]));

    hdesk.json(&["memo", "export", "--output", "memos.ics"]);
    let calendar = std::fs::read_to_string(hdesk.home().join("memos.ics")).unwrap();
    for line in
        ["DTSTART:20990526T070000Z", "TRIGGER:-PT30M", "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=FR", "BEGIN:VTODO"]
    {
        assert!(calendar.contains(&format!("\r\n{line}\r\n")), "{line} in {calendar}");
    }
    assert!(calendar.contains("评审\\; ") && calendar.split("\r\n").all(|line| line.len() <= 75));
}

fn with_model(model: &FakeModel) -> Hdesk {
    let hdesk = Hdesk::new().env("LLM_BASE_URL", &model.url).env("LLM_MODEL", hermes_fakes::model::NAME);
    hdesk.run(&["config", "set", "memo.use_model", "true"]).exits(0);
    hdesk
}

/// Adds a memo, and gives it once the model has had its turn, however slow the machine.
fn refined(hdesk: &Hdesk, args: &[&str]) -> Value {
    let id = hdesk.json(&[&["memo", "add"], args].concat())["id"].to_string();
    hdesk.run(&["memo", "refine"]);
    hdesk.json(&["memo", "show", &id])
}

fn opinion(quote: &str, time_is: &str, when: &str) -> Reply {
    Reply::json(json!({"category": "work", "quote": quote, "time_is": time_is, "when": when}))
}

#[test]
fn the_model_refines_visibly_and_never_overrides_the_user() {
    let model = FakeModel::start(|request| match request.schema() {
        Some(_) => opinion("mañana", "upcoming", "2099-05-26 3pm"),
        None => Reply::text("Onward, then.\nA second line."),
    });
    let hdesk = with_model(&model);
    hdesk.run(&["config", "set", "memo.persona", "a ship's captain"]).exits(0);
    let memo = refined(&hdesk, &["see Ruiz mañana"]);
    assert_eq!(
        (&memo["category"], &memo["remind_at"]),
        (&json!("work"), &json!("2099-05-26T15:00:00+08:00"))
    );
    let expected =
        json!({"category_was": "life", "reminder_changed": true, "reply": "Onward, then.", "error": null});
    assert_eq!(memo["model"], expected);

    let chosen = refined(&hdesk, &["see Vega mañana", "--category", "idea", "--no-reminder"]);
    assert_eq!((&chosen["category"], &chosen["remind_at"]), (&json!("idea"), &Value::Null));

    let calls = model.requests().len();
    hdesk.run(&["config", "unset", "memo.use_model"]).exits(0);
    assert_eq!(refined(&hdesk, &["a private thought"])["model"], Value::Null);
    assert_eq!(model.requests().len(), calls);
}

#[test]
fn the_model_drops_only_a_reminder_that_was_loosely_read() {
    let model = FakeModel::start(|_| opinion("Friday", "only_mentioned", ""));
    let hdesk = with_model(&model);
    assert_eq!(refined(&hdesk, &["Friday feeling"])["needs_reminder"], false);
    assert_eq!(refined(&hdesk, &["dentist Friday 3pm"])["needs_reminder"], true);
}

#[test]
fn a_slow_or_failing_model_does_not_hold_up_the_save() {
    let slow = FakeModel::start(|_| opinion("", "absent", "").after(Duration::from_secs(600)));
    let saved = with_model(&slow).run(&["memo", "add", "买牛奶", "--json"]).exits(0);
    assert_eq!(saved.json()["category"], "life");
    assert!(saved.stderr.contains("not answered yet"), "{}", saved.stderr);

    let refusing = FakeModel::start(|_| Reply::error(401, "bad key"));
    let memo = refined(&with_model(&refusing), &["买牛奶"]);
    assert!(memo["model"]["error"].is_string() && memo["category"] == "life", "{memo}");
}

#[test]
fn the_model_labelled_memos_meet_the_targets() {
    let fixture = include_str!("../fixtures/memos.jsonl");
    let readings =
        Hdesk::new().run_with_input(&["memo", "parse", "--json"], fixture.as_bytes()).exits(0).stdout;
    let parse = |line| serde_json::from_str::<Value>(line).unwrap();
    let (mut times, mut silences, mut categories) = (Vec::new(), Vec::new(), Vec::new());
    for (case, reading) in fixture.lines().map(parse).zip(readings.lines().map(parse)) {
        let (accepted, time) = (case["accept"].as_array().unwrap(), reading["remind_at"].as_str());
        if accepted.is_empty() {
            silences.push(time.is_none());
        } else {
            times.push(
                accepted
                    .iter()
                    .any(|label| time.is_some_and(|time| time.starts_with(label.as_str().unwrap()))),
            );
        }
        categories.push(reading["category"] == case["category"]);
    }
    assert_eq!(categories.len(), 300);
    for (measure, results, target) in
        [("time", times, 92), ("silence", silences, 96), ("category", categories, 85)]
    {
        let percent = results.iter().filter(|is_right| **is_right).count() * 100 / results.len();
        assert!(percent >= target, "{measure}: {percent}%");
    }
}
