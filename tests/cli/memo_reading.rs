//! What `hdesk memo parse` makes of ranges, lists, implied repeats and leftovers, on Wednesday 2027-04-07 at 10:00.

use hermes_fakes::model::{self, FakeModel, Reply};
use serde_json::json;

use crate::{
    hdesk::Hdesk,
    memo_events::{minutes, parse},
};

/// The sentence, its first firings, and how many there are, of 50 at most.
const FIRINGS: &[(&str, &str, usize)] = &[
    ("pay rent on the 1st, repeat monthly at 9am", "05-01 09:00, 06-01 09:00", 50),
    ("renew the licence every 5/5", "05-05 09:00, 2028-05-05 09:00", 50),
    ("每月15号和月底对账", "04-15 09:00, 04-30 09:00, 05-15 09:00, 05-31 09:00", 50),
    ("call home 730 in the evening", "04-07 19:30", 1),
    ("send the invoice on the 20th of the next month", "05-20 09:00", 1),
    ("haircut friday 23 at 4", "04-23 16:00", 1),
    ("parcel tomorrow mid day", "04-08 12:00", 1),
    ("drops at 7, 1 and 9pm every day", "04-07 13:00, 04-07 21:00, 04-08 07:00", 50),
    ("cream 9am and 9pm for 3 days starting tmrw", "04-08 09:00, 04-08 21:00", 6),
    ("每天早晚七点喂鱼，连续两天", "04-07 19:00, 04-08 07:00", 3),
    ("pottery thurs 6pm for 4 weeks", "04-08 18:00, 04-15 18:00", 4),
    ("cleaner every fri x3", "04-09 09:00", 3),
    ("每月20号还款 还有5期", "04-20 09:00", 5),
    ("下周二到周四每天8点值班", "04-13 08:00", 3),
    ("5月3日至5日每天9点培训", "05-03 09:00", 3),
    ("swim mwf 7am", "04-09 07:00, 04-12 07:00", 50),
    ("walk every day except saturday 7am", "04-08 07:00, 04-09 07:00, 04-11 07:00", 50),
    ("stretch hourly 9-12 tomorrow", "04-08 09:00", 4),
    ("exam 20 apr 9am, alerts 1 wk and 1 day before", "04-13 09:00, 04-19 09:00", 2),
    ("明天11点抢号 10点和10点55各提醒一次", "04-08 10:00, 04-08 10:55", 2),
    ("28号交稿 提前两天提醒 当天再提醒一次", "04-26 09:00, 04-28 09:00", 2),
    ("tmrw 8 school run, 315 pickup", "04-08 08:00, 04-08 15:15", 2),
    ("周六搬家 周四体检", "04-08 09:00, 04-10 09:00", 2),
    ("3pm book a hotel for 5 days", "04-07 15:00", 1),
    ("5pm buy milk x2", "04-07 17:00", 1),
];

#[test]
fn each_sentence_fires_as_it_says() {
    for (text, first, count) in FIRINGS {
        let firings = minutes(&parse(text)["firings"]);
        let shown = firings.join(", ").replace("2027-", "");
        assert!(shown.starts_with(first) && firings.len() == *count, "{text}: {shown}");
    }
}

#[test]
fn an_event_is_an_instant_a_range_or_whole_days() {
    let days = ["till", "until", "through"].map(|word| format!("away 6 {word} 9 May"));
    let others = [
        "conference from the 6th to the 9th of May",
        "away between 6 and 9 May",
        "away May 6-9",
        "5月6日至9日出差",
        "5.6-5.9出差",
    ];
    let ranges = days
        .iter()
        .map(String::as_str)
        .chain(others)
        .map(|text| (text, "05-06T09:00", Some("05-09T23:59"), true));
    for (text, start, end, all_day) in ranges.chain([
        ("明天交稿", "04-08T09:00", Some("04-08T23:59"), true),
        ("明天下午3点到5点培训", "04-08T15:00", Some("04-08T17:00"), false),
        ("fri 1130-1 workshop", "04-09T11:30", Some("04-09T13:00"), false),
        ("call at 3pm for 45 min", "04-07T15:00", Some("04-07T15:45"), false),
        ("call tomorrow afternoon", "04-08T15:00", None, false),
    ]) {
        let reading = parse(text);
        let time = |name: &str| reading[name].as_str().map(|time| time[5..16].to_owned());
        assert_eq!((time("event_at").as_deref(), time("ends_at").as_deref()), (Some(start), end), "{text}");
        assert_eq!((&reading["all_day"], &reading["unread"]), (&json!(all_day), &json!([])), "{text}");
    }
}

#[test]
fn words_like_a_time_that_were_not_used_are_named() {
    for (text, unread) in [
        ("pills every day at 8am until I run out", &["until"][..]),
        ("pay on Feb 30", &["Feb 30"]),
        ("节后交材料", &["节后"]),
        ("dentist tomorrow 3pm", &[]),
        ("ran 5k in 28 min yesterday", &[]),
    ] {
        assert_eq!(parse(text)["unread"], json!(unread), "{text}");
    }
}

#[test]
fn a_question_gets_no_reminder_and_is_pointed_to_its_answer() {
    for (text, is_question) in
        [("我明天有哪些提醒", true), ("what's due on Friday?", true), ("明天问一下要带什么", false)]
    {
        let reading = parse(text);
        assert_eq!(
            [&reading["is_question"], &reading["needs_reminder"]],
            [is_question, !is_question],
            "{text}"
        );
    }
    assert!(Hdesk::new().run(&["memo", "add", "what's due today"]).exits(0).stderr.contains("memo ask"));
}

#[test]
fn the_model_is_asked_about_the_leftovers_and_cannot_move_what_was_read() {
    let model = FakeModel::start(|request| match request.body.to_string() {
        asked if !asked.contains("Not understood") => {
            Reply::json(json!({ "category": "life", "quote": "", "time_is": "absent", "when": "" }))
        }
        asked if asked.contains("Not understood: until") => Reply::json(json!({ "when": "for 3 days" })),
        _ => Reply::json(json!({ "when": "2091-01-01 5pm" })),
    });
    let hdesk = Hdesk::new().env("LLM_BASE_URL", &model.url).env("LLM_MODEL", model::NAME);
    hdesk.run(&["config", "set", "memo.use_model", "true"]).exits(0);
    for (id, text, firings) in [
        ("1", "pills every day at 8am until the three-pack is empty", 3),
        ("2", "dentist 2090-03-05 3pm or later", 1),
        ("3", "dentist 2090-03-05 3pm", 1),
    ] {
        hdesk.json(&["memo", "add", text]);
        hdesk.run(&["memo", "refine"]).exits(0);
        let memo = hdesk.json(&["memo", "show", id]);
        assert_eq!(minutes(&memo["firings"]).len(), firings, "{memo}");
        assert!(firings > 1 || memo["remind_at"] == "2090-03-05T15:00:00+08:00", "{memo}");
    }
    assert!(!model.requests().last().unwrap().body.to_string().contains("Not understood"));
}
