//! The Feishu bot in both directions, through `hdesk remind` and `hdesk feishu`.

use std::io::{BufRead, BufReader};

use hermes_fakes::{
    eventually,
    feishu::{APP_ID, APP_SECRET, FakeFeishu, Fault, OWNER, now},
    model::{FakeModel, NAME, Reply},
};
use serde_json::{Value, json};

use crate::{background::Reminding, hdesk::Hdesk};

fn set_up(feishu: &FakeFeishu, variables: usize) -> Hdesk {
    feishu
        .variables()
        .into_iter()
        .take(variables)
        .fold(Hdesk::new(), |hdesk, (name, value)| hdesk.env(name, value))
}

fn connect(hdesk: &Hdesk, feishu: &FakeFeishu) -> Reminding {
    let running = Reminding::start(hdesk);
    eventually("the connection", || (feishu.connections() == 1).then_some(()));
    feishu.card_with("becomes a memo");
    running
}

fn pending(hdesk: &Hdesk) -> Vec<String> {
    let list = hdesk.json(&["memo", "list"]);
    let mut all =
        Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["content"].as_str().unwrap().to_owned()));
    all.sort();
    all
}

fn step(status: &Value, name: &str) -> Value {
    status["steps"].as_array().unwrap().iter().find(|step| step["name"] == name).unwrap().clone()
}

#[test]
fn a_message_becomes_a_memo_and_its_card_can_change_or_undo_it() {
    let feishu = FakeFeishu::start();
    let hdesk = set_up(&feishu, 4);
    let _running = connect(&hdesk, &feishu);
    let remind_at = || hdesk.json(&["memo", "show", "1"])["remind_at"].clone();

    let message = feishu.say(OWNER, "2031年3月5日8点取快递 <at id=all></at>");
    let card = feishu.card_with("取快递");
    assert_eq!(card.replies_to, Some(message.id));
    assert!(
        card.text().contains("已记下") && card.text().contains("2031-03-05 周三 08:00"),
        "{}",
        card.text()
    );
    assert!(!card.content.to_string().contains("<at"));
    assert_eq!(feishu.press("ou_stranger", &card, "撤销")["type"], "warning");
    assert_eq!(feishu.press(OWNER, &card, "20:00")["type"], "success");
    assert_eq!(remind_at(), "2031-03-05T20:00:00+08:00");
    feishu.press(OWNER, &feishu.card_with("周三 20:00"), "撤销");
    assert_eq!(pending(&hdesk).len(), 0);
    feishu.press(OWNER, &feishu.card_with("回收站"), "恢复");
    feishu.press(OWNER, &feishu.card_with("周三 20:00"), "不提醒");
    assert_eq!((pending(&hdesk).len(), remind_at()), (1, Value::Null));

    feishu.say(OWNER, "Call the bank 2031-05-06 10am and collect the suit 2031-05-07 4pm");
    let both = feishu.card_with("No reminder for");
    assert_eq!(feishu.press(OWNER, &both, "Save as 2")["type"], "success");
    assert_eq!(feishu.press(OWNER, &both, "Save as 2")["type"], "warning");
    feishu.card_with("2031-05-07 Wed 16:00");
    assert_eq!(pending(&hdesk).len(), 3);

    feishu.say(OWNER, "2031年5月7日有哪些提醒");
    let answer = feishu.card_with("共 1 条");
    assert!(answer.text().contains("collect the suit") && pending(&hdesk).len() == 3);
    feishu.press(OWNER, &answer, "记成备忘");
    feishu.press(OWNER, &answer, "记成备忘");
    assert_eq!(pending(&hdesk).len(), 4);

    feishu.announce(&feishu.write(OWNER, "audio", json!({ "file_key": "k" }), now()), "p2p");
    feishu.card_with("Only text");
    feishu.say(OWNER, &"\"长".repeat(10_001));
    feishu.card_with("没有记下");
    feishu.say(OWNER, &"\"".repeat(20_000));
    feishu.card_with("\"\"\"…");
    assert_eq!(feishu.violations(), Vec::<String>::new());
}

#[test]
fn only_the_owner_is_obeyed_and_a_message_counts_once_however_it_comes() {
    let feishu = FakeFeishu::start();
    let hdesk = set_up(&feishu, 4);
    let running = connect(&hdesk, &feishu);
    let write = |person, text: &str, at| feishu.write(person, "text", json!({ "text": text }), at);
    assert_eq!(feishu.announce(&write("ou_stranger", "from a stranger", now()), "p2p"), Some(1));
    assert_eq!(feishu.announce(&write(OWNER, "in a group", 0), "group"), Some(1));

    feishu.lose_acks(2);
    feishu.fail(Fault::AnswerLost, 1);
    let repeated = write(OWNER, "buy milk", now());
    assert_eq!(feishu.announce(&repeated, "p2p"), Some(3));
    feishu.card_with("buy milk");

    drop(running);
    eventually("the end of the connection", || (feishu.connections() == 0).then_some(()));
    ["missed 1", "missed 2", "missed 3"].iter().for_each(|text| drop(feishu.say(OWNER, text)));
    feishu.recall(&feishu.say(OWNER, "taken back"));
    let _running = connect(&hdesk, &feishu);
    feishu.card_with("missed 3");
    assert_eq!(feishu.announce(&repeated, "p2p"), Some(1));

    // A pushed message that is hours old is read as of then, and one that was recalled is answered plainly.
    let late = write(OWNER, "tea in 10 minutes", now() / 60_000 * 60_000 - 7 * 3_600_000);
    feishu.recall(&late);
    feishu.announce(&late, "p2p");
    feishu.card_with("Reminder: tea");
    let fires_at: jiff::Timestamp =
        hdesk.json(&["memo", "show", "5"])["remind_at"].as_str().unwrap().parse().unwrap();
    assert_eq!(fires_at.as_millisecond(), late.sent_at + 600_000);
    eventually("every card", || (feishu.cards().len() == 7).then_some(()));
    assert_eq!(pending(&hdesk), ["buy milk", "missed 1", "missed 2", "missed 3", "tea in 10 minutes"]);
    assert_eq!(feishu.violations(), Vec::<String>::new());
}

#[test]
fn a_reminder_has_buttons_and_its_card_follows_the_memo() {
    let feishu = FakeFeishu::start();
    let hdesk = set_up(&feishu, 4);
    let _running = connect(&hdesk, &feishu);
    let ring = |text: &str| {
        hdesk.json(&["memo", "add", text, "--remind-at", "2026-01-01 09:00"]);
        feishu.card_with(&format!("Reminder: {text}"))
    };
    let pills = ring("Take pills every day at 8am");
    assert_eq!(pills.buttons(), ["Done", "Snooze"]);
    assert_eq!(feishu.press(OWNER, &pills, "Done")["type"], "success");
    let next = hdesk.json(&["memo", "show", "1"])["remind_at"].clone();
    assert_eq!(feishu.press(OWNER, &pills, "Done")["type"], "warning");
    assert_eq!(hdesk.json(&["memo", "show", "1"])["remind_at"], next);

    feishu.press(OWNER, &ring("Pay the rent"), "Snooze");
    assert!(feishu.card_with("Snoozed until").buttons().is_empty());
    ring("Call Bo");
    hdesk.json(&["memo", "done", "3"]);
    feishu.card_with("Done\nCall Bo");
    assert_eq!(feishu.cards().len(), 4);
}

#[test]
fn the_persona_answers_on_the_card_and_a_refused_card_holds_up_no_other() {
    let feishu = FakeFeishu::start();
    let model = FakeModel::start(|request| match request.wants("category") {
        true => Reply::json(json!({ "category": "idea", "quote": "", "time_is": "absent", "when": "" })),
        false => Reply::text("Aye, noted."),
    });
    let hdesk = set_up(&feishu, 4).env("LLM_BASE_URL", &model.url).env("LLM_MODEL", NAME);
    hdesk.run(&["config", "set", "memo.use_model", "true"]).exits(0);
    hdesk.run(&["config", "set", "memo.persona", "a ship's captain"]).exits(0);
    let _running = connect(&hdesk, &feishu);
    feishu.fail(Fault::Blocked, 1);
    feishu.say(OWNER, "a number that may not be sent");
    feishu.say(OWNER, "a boat with wheels");
    assert!(feishu.card_with("Aye, noted.").text().contains("Ideas\na boat with wheels"));
    assert_eq!(pending(&hdesk).len(), 2);
}

#[test]
fn one_process_holds_the_connection_and_none_without_an_owner() {
    let feishu = FakeFeishu::start();
    let hdesk = set_up(&feishu, 3);
    let ownerless = Reminding::start(&hdesk);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!((feishu.connection_attempts(), feishu.tokens_issued()), (0, 0));
    drop(ownerless);

    let hdesk = hdesk.env("FEISHU_OWNER", OWNER);
    feishu.set_full(true);
    let first = Reminding::start(&hdesk);
    let refusal =
        || step(&hdesk.run(&["feishu", "status", "--json"]).json(), "connection")["error"]["code"].clone();
    eventually("the refusal", || (refusal() == "feishu.too_many_connections").then_some(()));
    feishu.set_full(false);
    eventually("the connection", || (feishu.connections() == 1).then_some(()));
    let (attempts, _second) = (feishu.connection_attempts(), Reminding::start(&hdesk));
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(feishu.connection_attempts(), attempts);

    drop(first);
    feishu.say(OWNER, "between two holders");
    feishu.card_with("between two holders");
    eventually("the connection", || (feishu.connections() == 1).then_some(()));
    feishu.drop_connections();
    feishu.say(OWNER, "after a drop");
    feishu.card_with("after a drop");
    assert_eq!((pending(&hdesk).len(), feishu.connections()), (2, 1));
}

#[test]
fn a_code_binds_the_owner_and_a_check_names_the_missing_scope() {
    let feishu = FakeFeishu::start();
    assert!(Hdesk::new().run(&["feishu", "pair"]).exits(2).stderr.contains("App ID"));
    let hdesk = set_up(&feishu, 3);
    let mut pairing = hdesk.command(&["feishu", "pair", "--json"]).spawn().unwrap();
    let mut lines = BufReader::new(pairing.stdout.take().unwrap()).lines();
    let shown: Value = lines.next().unwrap().unwrap().parse().unwrap();
    eventually("the connection", || (feishu.connections() == 1).then_some(()));
    feishu.say("ou_stranger", "12345678");
    feishu.say(OWNER, "hello");
    let code = feishu.say(OWNER, &format!(" {} ", shown["code"].as_str().unwrap()));
    assert!(pairing.wait().unwrap().success());
    assert_eq!(hdesk.json(&["config", "get", "feishu.owner"]), OWNER);

    let _running = connect(&hdesk, &feishu);
    feishu.announce(&code, "p2p");
    feishu.say("ou_stranger", shown["code"].as_str().unwrap());
    assert_eq!(hdesk.json(&["config", "get", "feishu.owner"]), OWNER);
    hdesk.run(&["config", "set", "feishu.mirror", "true"]).exits(0);
    for scope in ["task:task:write", "im:message:readonly"] {
        feishu.withhold(scope);
        assert!(hdesk.run(&["feishu", "check"]).exits(3).stdout.contains(scope));
        feishu.grant(scope);
    }
    feishu.press(OWNER, &feishu.card_with("becomes a memo"), "Test");
    let status = hdesk.json(&["feishu", "check"]);
    assert!(status["steps"].as_array().unwrap().iter().all(|step| step["works"] == true), "{status}");
    assert_eq!((pending(&hdesk).len(), feishu.tasks().len()), (0, 0));
    hdesk.run(&["feishu", "unpair"]).exits(0);
    eventually("the end of the connection", || (feishu.connections() == 0).then_some(()));
}

#[test]
fn one_scan_makes_the_app_with_no_more_scopes_than_it_needs() {
    for agrees in [false, true] {
        let feishu = FakeFeishu::start();
        let hdesk = set_up(&feishu, 1);
        let mut setup = hdesk.command(&["feishu", "setup", "--json"]).spawn().unwrap();
        let mut lines = BufReader::new(setup.stdout.take().unwrap()).lines();
        let shown: Value = lines.next().unwrap().unwrap().parse().unwrap();
        let asked = feishu.scan(shown["link"].as_str().unwrap(), agrees);
        assert_eq!(
            (&asked["preset"], asked["scopes"]["tenant"].as_array().unwrap().len()),
            (&json!(false), 4)
        );
        assert_eq!(setup.wait().unwrap().success(), agrees);
        assert_eq!(hdesk.json(&["config", "get", "feishu.app_id"]) == APP_ID, agrees);
        if agrees {
            assert!(!hdesk.run(&["config", "list"]).stdout.contains(APP_SECRET));
            connect(&hdesk, &feishu);
        }
    }
}
