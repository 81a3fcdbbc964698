//! A memo's event and its alerts: editing one part, several alerts, ends, several tasks, and ticking.

use serde_json::{Value, json};

use crate::hdesk::Hdesk;

pub fn minutes(times: &Value) -> Vec<String> {
    times.as_array().unwrap().iter().map(|time| time.as_str().unwrap()[..16].replace('T', " ")).collect()
}

pub fn parse(text: &str) -> Value {
    Hdesk::new().json(&["memo", "parse", text, "--now", "2027-04-07T10:00:00"])
}

#[test]
fn an_edit_changes_only_the_part_that_it_names() {
    let dentist = &["Dentist 2090-03-05 3pm"][..];
    let flight = &["Flight", "--when", "2090-04-10 2pm, remind me 1 day before"][..];
    for (add, edit, event, firings) in [
        (dentist, &["--when", "4pm"][..], "2090-03-05T16:00", &["2090-03-05 16:00"][..]),
        (
            &["2090年6月18日上午10点体检"],
            &["--when", "改到下午两点"],
            "2090-06-18T14:00",
            &["2090-06-18 14:00"],
        ),
        (
            &["Dentist at 3pm", "--when", "2090-03-05 3pm"],
            &["Dentist at 4pm"],
            "2090-03-05T16:00",
            &["2090-03-05 16:00"],
        ),
        (dentist, &["--when", "3pm, remind me 1 hour before"], "2090-03-05T15:00", &["2090-03-05 14:00"]),
        (dentist, &["--when", "1 hour before"], "2090-03-05T15:00", &["2090-03-05 14:00"]),
        (dentist, &["--when", "2090-03-09"], "2090-03-09T15:00", &["2090-03-09 15:00"]),
        (flight, &["--when", "提前两天"], "2090-04-10T14:00", &["2090-04-08 14:00"]),
        (dentist, &["--when", "改到8号"], "2090-03-08T15:00", &["2090-03-08 15:00"]),
        (dentist, &["--when", "move it 1 day earlier"], "2090-03-04T15:00", &["2090-03-04 15:00"]),
        (dentist, &["--when", "往前挪一天"], "2090-03-04T15:00", &["2090-03-04 15:00"]),
        (
            flight,
            &["--when", "also 2 hours before"],
            "2090-04-10T14:00",
            &["2090-04-09 14:00", "2090-04-10 12:00"],
        ),
        (flight, &["--when", "5pm"], "2090-04-10T17:00", &["2090-04-09 17:00"]),
        (flight, &["--when", "on time"], "2090-04-10T14:00", &["2090-04-10 14:00"]),
        (
            &["Iron every day at 8am from 2090-01-09 until 2090-01-10"],
            &["--when", "9pm"],
            "2090-01-09T21:00",
            &["2090-01-09 21:00", "2090-01-10 21:00"],
        ),
        (
            &["Iron every day at 8am from 2090-01-09"],
            &["--when", "until 2090-01-10, 1 hour before"],
            "2090-01-09T08:00",
            &["2090-01-09 07:00", "2090-01-10 07:00"],
        ),
    ] {
        let hdesk = Hdesk::new();
        hdesk.json(&[&["memo", "add"], add].concat());
        let memo = hdesk.json(&[&["memo", "edit", "1"], edit].concat());
        assert_eq!(minutes(&memo["firings"]), firings, "{add:?} {edit:?}");
        assert!(memo["event_at"].as_str().unwrap().starts_with(event), "{add:?} {edit:?}: {memo}");
    }
}

#[test]
fn a_repeat_keeps_its_days_through_a_new_hour_and_a_lead() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "Stand-up every Monday 9am"]);
    for (words, rings) in [("10am", "10:00"), ("30 min before", "09:30")] {
        let memo = hdesk.json(&["memo", "edit", "1", "--when", words]);
        assert_eq!(memo["repeat"], "Every Mon");
        assert!(minutes(&memo["firings"]).iter().all(|time| time.ends_with(rings)), "{memo}");
        assert!(memo["event_at"].as_str().unwrap().contains("T10:00"), "{memo}");
    }
}

#[test]
fn every_alert_is_shown_found_and_exported() {
    let hdesk = Hdesk::new();
    let memo =
        hdesk.json(&["memo", "add", "Flight 2090-04-10 2pm, remind me 1 day before and 2 hours before"]);
    assert_eq!(minutes(&memo["firings"]), ["2090-04-09 14:00", "2090-04-10 12:00"]);
    for command in [&["memo", "show", "1"][..], &["memo", "list"]] {
        let shown = hdesk.run(command).exits(0).stdout;
        assert!(shown.contains("2090-04-09 Sun 14:00") && shown.contains("2090-04-10 Mon 14:00"), "{shown}");
    }
    for (day, count) in [("08", 0), ("09", 1), ("10", 1), ("11", 0)] {
        let answer = hdesk.json(&["memo", "ask", &format!("reminders on 2090-04-{day}")]);
        assert_eq!(answer["memos"].as_array().unwrap().len(), count, "{day}");
    }
    hdesk.json(&["memo", "add", "Take iron every day at 8am until 2090-01-10"]);
    for (day, count) in [("10", 1), ("11", 0)] {
        let answer = hdesk.json(&["memo", "ask", &format!("reminders on 2090-01-{day}")]);
        assert_eq!(answer["memos"].as_array().unwrap().len(), count, "{day}");
    }
    let calendar = hdesk.run(&["memo", "export", "--format", "ics"]).stdout;
    assert!(
        ["-PT1440M", "-PT120M", "UNTIL=20900110T235959"].iter().all(|part| calendar.contains(part)),
        "{calendar}"
    );
}

#[test]
fn a_repeat_ends_on_a_day_after_a_length_or_after_a_count() {
    for (text, count, last) in [
        ("pay the tutor on the 9th for 3 months", 3, "2027-06-09 09:00"),
        ("water seedlings every day at 7pm until April 11", 5, "2027-04-11 19:00"),
        ("stretch every day at 7am for 5 days", 5, "2027-04-12 07:00"),
        ("yoga every Friday 6pm for the next 3 weeks", 3, "2027-04-23 18:00"),
        ("drink water every 2 hours until 5pm", 3, "2027-04-07 16:00"),
        ("连续七天早上8点吃药", 7, "2027-04-14 08:00"),
        ("每天晚上9点背单词，到月底", 24, "2027-04-30 21:00"),
        ("每周三晚上7点上课，共4次", 4, "2027-04-28 19:00"),
    ] {
        let firings = minutes(&parse(text)["firings"]);
        assert_eq!((firings.len(), firings.last().unwrap().as_str()), (count, last), "{text}");
    }
    for endless in [
        "每周一到周五9点打卡",
        "每周一吃两天素",
        "run every day at 7am for 30 minutes",
        "desk every day 9am until 11am",
    ] {
        assert_eq!(minutes(&parse(endless)["firings"]).len(), 50, "{endless}");
    }
}

#[test]
fn a_second_task_is_named_or_saved_apart() {
    let (hdesk, text) = (Hdesk::new(), "Call the bank 2090-05-06 10am and collect the suit 2090-05-07 4pm");
    let said = hdesk.run(&["memo", "add", text]).exits(0).stderr;
    assert!(said.contains("2090-05-07 4pm") && said.contains("--split"), "{said}");
    let saved = hdesk.json(&["memo", "add", text, "--split"]);
    assert_eq!(saved[0]["content"], "Call the bank 2090-05-06 10am");
    assert_eq!(
        (&saved[1]["content"], &saved[1]["remind_at"]),
        (&json!("collect the suit 2090-05-07 4pm"), &json!("2090-05-07T16:00:00+08:00"))
    );

    let reading = parse("明天9点开会，带电脑，下午3点取快递");
    assert_eq!(
        (&reading["parts"][0]["text"], &reading["unread"]),
        (&json!("明天9点开会，带电脑"), &json!(["下午3点"]))
    );
    assert_eq!(minutes(&reading["firings"]), ["2027-04-08 09:00", "2027-04-08 15:00"]);
    assert_eq!(parse("周四的会改到周五")["unread"], json!([]));
}

#[test]
fn a_second_tick_changes_nothing_and_a_skip_does() {
    for is_due in [false, true] {
        let hdesk = Hdesk::new();
        let when = if is_due { &["--remind-at", "2026-01-01 08:00"][..] } else { &[] };
        hdesk.json(&[&["memo", "add", "Take pills every day at 8am"], when].concat());
        hdesk.run(&["remind", "--once"]);
        let doses = hdesk.json(&["memo", "show", "1"])["firings"].take();
        let next = usize::from(!is_due);
        for _ in 0..2 {
            assert_eq!(hdesk.json(&["memo", "done", "1"])["remind_at"], doses[next]);
        }
        assert_eq!(hdesk.json(&["memo", "skip", "1"])["remind_at"], doses[next + 1]);
    }
}

#[test]
fn one_occurrence_is_moved_or_skipped_and_several_memos_change_at_once() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "Iron #health every day at 8am from 2090-01-09, 3 times"]);
    hdesk.json(&["memo", "move", "1", "9pm", "--on", "2090-01-10"]);
    let memo = hdesk.json(&["memo", "skip", "1", "--on", "2090-01-11"]);
    assert_eq!(minutes(&memo["firings"]), ["2090-01-09 08:00", "2090-01-10 21:00"]);
    let history = hdesk.json(&["memo", "history", "1"]);
    assert_eq!([&history[0]["outcome"], &history[1]["moved_to"]], ["skipped", "2090-01-10T21:00:00+08:00"]);

    hdesk.json(&["memo", "add", "Away tomorrow"]);
    let agenda = hdesk.json(&["memo", "agenda", "--days", "1"]);
    assert_eq!(
        (&agenda["days"][0]["memos"][0]["id"], &agenda["days"][0]["memos"][0]["all_day"]),
        (&json!(2), &json!(true))
    );
    assert_eq!(hdesk.json(&["memo", "tag", "1,2", "trip"])[0]["tags"], json!(["health", "trip"]));
    assert_eq!(hdesk.json(&["memo", "tags"])[0], json!({ "name": "trip", "pending": 2 }));
    assert_eq!(hdesk.json(&["memo", "list", "--tag", "health"]).as_array().unwrap().len(), 1);
    hdesk.json(&["memo", "delete", "1,2"]);
    assert_eq!(hdesk.json(&["memo", "list"]), json!([]));
    hdesk.json(&["memo", "undo"]);
    assert_eq!(hdesk.json(&["memo", "list"]).as_array().unwrap().len(), 2);
}

#[test]
fn a_day_has_its_events_and_its_reminders_only_its_alerts() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "Flight 2090-05-07 2pm remind me 1 day before"]);
    hdesk.json(&["memo", "add", "Fair 2090-05-05 to 2090-05-08"]);
    for (question, count) in
        [("what's on 2090-05-07", 2), ("reminders on 2090-05-07", 0), ("what's on 2090-05-09", 0)]
    {
        assert_eq!(
            hdesk.json(&["memo", "ask", question])["memos"].as_array().unwrap().len(),
            count,
            "{question}"
        );
    }
}
