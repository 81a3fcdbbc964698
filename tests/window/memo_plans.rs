//! Splitting a sentence, editing a repeat, the agenda, tags and selections, in the real window.

use hermes_fakes::eventually;
use serde_json::{Value, json};

use crate::harness::{App, ENTER, SHORTCUT};

fn timeline(app: &App, id: u32) -> Value {
    app.call("memo_timeline", json!({ "id": id }))
}

#[test]
fn a_sentence_is_split_and_a_new_hour_keeps_the_event_and_its_alerts() {
    let app = App::start(&[]);
    app.go("memos", None);
    app.type_in("Write a memo", "Call the bank 2090-05-06 10am and collect the suit 2090-05-07 4pm");
    app.sees("No reminder for: 2090-05-07 4pm");
    app.inspect("memos-split-en-light");
    app.click("Save as 2 memos");
    eventually("both memos", || (app.call("memo_counts", json!({}))["all"] == 2).then_some(()));

    app.add_memo("Flight 2090-04-10 2pm, remind me 1 day before and 2 hours before");
    app.click("Flight");
    app.sees("1 day before · 2 hours before");
    app.click_in("dd button", "14:00");
    app.type_in("When", "5pm");
    let field = "return [...document.querySelectorAll('dialog [type=date], dialog [type=time]')].map((it) => it.value)";
    eventually("the same day", || {
        (app.script(field, json!([])) == json!(["2090-04-10", "17:00"])).then_some(())
    });
    app.click("Save");
    eventually("the new hour", || (app.detail().matches("17:00").count() == 2).then_some(()));
    app.sees("1 day before · 2 hours before");
    app.inspect("memos-event-en-light");

    app.look("zh", "dark");
    app.type_in("记一条备忘", "明天9点开会，下午3点取快递");
    app.sees("存为 2 条");
    app.inspect("memos-event-zh-dark");
}

#[test]
fn a_repeat_is_edited_moved_and_skipped_from_the_agenda() {
    let app = App::start(&[]);
    for text in [
        "Stand-up every Monday 9:30-10am, remind me 10 min before #team",
        "下周二到周四出差 #team",
        "Dentist in 3 days at 4pm",
    ] {
        app.add_memo(text);
    }
    app.sees("Coming up");
    app.sees("only while Hermes Desk is running");
    app.inspect("today-next-en-light");
    app.click("Got it");
    app.stops_seeing("only while Hermes Desk is running");

    app.go("memos", None);
    app.click("Upcoming");
    app.click("Stand-up");
    app.sees("10 min before");
    app.press("r");
    app.select("Ends", "count");
    app.select("Add an alert…", "1 day before");
    app.inspect("memos-plan-en-light");
    app.click("Save");
    app.sees("1 day before · 10 min before");
    let plan = app.call("memo_plan", json!({ "id": 1 }));
    assert_eq!(
        (&plan["count"], &plan["span"], &plan["repeat_text"]),
        (&json!(10), &json!({ "minutes": 30 }), &json!("Every Mon"))
    );

    app.click_in("dd button", "Move");
    app.type_in("Move this time only", &format!("11pm{ENTER}"));
    app.sees("23:00–23:30");
    app.click("Stand-up");
    app.click_in("dd button", "Skip");
    eventually("the history", || {
        (timeline(&app, 1)["history"][0]["outcome"]["kind"] == "skipped").then_some(())
    });
    app.click("Stand-up");
    app.sees("History");
    app.inspect("memos-agenda-en-light");
    app.look("zh", "dark");
    app.sees("历史");
    app.inspect("memos-agenda-zh-dark");
}

#[test]
fn several_memos_are_rescheduled_by_key_and_a_captured_question_is_answered() {
    let app = App::start(&[]);
    for text in ["bank 2090-05-06 10am #errands", "suit 2090-05-07 4pm #errands", "gym tomorrow 7pm"] {
        app.add_memo(text);
    }
    app.go("memos", None);
    app.click_in("nav button", "errands");
    app.stops_seeing("gym tomorrow");
    eventually("the first memo", || app.detail().contains("suit").then_some(()));
    let was = [timeline(&app, 1)["event_at"].take(), timeline(&app, 2)["event_at"].take()];
    for key in ["x", "j", "x"] {
        app.press(key);
    }
    app.sees("2 selected");
    app.inspect("memos-selection-en-light");
    app.press("r");
    app.type_in("Reschedule", &format!("+1d{ENTER}"));
    app.sees("2 memos changed");
    for (id, was) in (1..).zip(&was) {
        assert_eq!(timeline(&app, id)["event_at"], was.as_i64().unwrap() + 86_400_000);
    }
    app.click("Undo");
    eventually("both back", || {
        (1..).zip(&was).all(|(id, was)| timeline(&app, id)["event_at"] == *was).then_some(())
    });

    app.desktop.key(SHORTCUT);
    app.switch_to("capture");
    eventually("the capture window", || app.desktop.window("New memo"));
    app.type_in("Write a memo", "what's due tomorrow");
    app.sees("Show the answer");
    app.inspect("capture-question-en-light");
    app.desktop.key("ctrl+Return");
    app.switch_to("main");
    app.sees("gym tomorrow");
    app.sees("By time");
    assert_eq!(app.call("memo_counts", json!({}))["all"], 3);
}
