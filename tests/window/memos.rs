//! Memos in the real windows, with the real tray menu and notification daemon.

use hermes_fakes::{
    eventually,
    feishu::{FakeFeishu, Fault},
    model::{FakeModel, Reply},
};
use serde_json::{Value, json};

use crate::harness::{App, ENTER, ESCAPE, SHORTCUT};

const PARCEL: &str = "周六下午三点去取快递";
const SECRET: &str = "the signing secret";
const TAB: &str = "\u{e004}";

fn memo(app: &App, id: u32) -> Value {
    app.call("memo_get", json!({ "id": id }))
}

fn in_tray(app: &App, text: &str) -> bool {
    app.tray_items().iter().any(|(_, label)| label.contains(text))
}

#[test]
fn a_sentence_from_the_tray_comes_back_as_a_notification_and_a_signed_push() {
    let feishu = FakeFeishu::start().with_secret(SECRET);
    let app = App::start(&[("FEISHU_WEBHOOK_URL", &feishu.webhook_url()), ("FEISHU_SECRET", SECRET)]);
    app.look("zh", "dark");
    app.choose_in_tray("新建备忘");
    app.switch_to("capture");
    eventually("the capture window", || app.desktop.window("新建备忘").or(app.desktop.window("New memo")));
    app.inspect("capture-empty-zh-dark");
    app.type_in("记一条备忘", PARCEL);
    app.sees("周六 15:00");
    app.sees("生活日常");
    app.inspect("capture-zh-dark");
    app.type_in("记一条备忘", ENTER);
    app.stops_seeing("生活日常");

    app.switch_to("main");
    let saved = memo(&app, 1);
    assert_eq!([&saved["content"], &saved["category"]], [PARCEL, "life"]);
    app.add_memo("a later memo, which the list would select");
    app.bring_forward(1, 4);
    app.close_to_tray();
    app.desktop.wait_for_notification();
    eventually("the push", || (feishu.texts() == ["提醒：周六下午三点去取快递"]).then_some(()));
    eventually("the reminder in the tray", || in_tray(&app, PARCEL).then_some(()));

    app.desktop.click_notification();
    app.switch_to("main");
    eventually("the memo to open", || app.detail().contains(PARCEL).then_some(()));
    app.sees("已发送");
    app.inspect("memo-due-zh-dark");
    assert_eq!(app.desktop.notifications(), [("提醒 · 生活日常".to_owned(), PARCEL.to_owned())]);
    app.press("d");
    app.sees("已标记为完成");
    eventually("the tray to clear", || (!in_tray(&app, PARCEL)).then_some(()));
}

#[test]
fn a_reminder_is_snoozed_and_finished_without_the_window() {
    let app = App::start(&[]);
    app.bring_forward(app.add_memo("Vec<T> & <b>bold</b>"), 0);
    app.desktop.press_notification_button("Snooze");
    eventually("the snooze", || (memo(&app, 1)["reminder"]["snoozed"] == true).then_some(()));
    assert_eq!(app.desktop.notifications()[0].1, "Vec&lt;T&gt; &amp; &lt;b&gt;bold&lt;/b&gt;");

    app.bring_forward(app.add_memo("call the bank"), 0);
    app.desktop.press_notification_button("Done");
    eventually("Done in the notification", || memo(&app, 2)["done_at"].as_i64());

    app.bring_forward(app.add_memo("pay the rent"), 0);
    eventually("the reminder in the tray", || in_tray(&app, "pay the rent").then_some(()));
    app.choose_in_tray("Done");
    eventually("Done in the tray", || memo(&app, 3)["done_at"].as_i64());
}

#[test]
fn the_capture_window_reads_live_switches_readings_and_keeps_its_draft() {
    let mut app = App::start(&[]);
    app.desktop.key(SHORTCUT);
    app.switch_to("capture");
    eventually("the capture window", || app.desktop.window("New memo"));
    app.type_in("Write a memo", "Team sync every other Friday at 3pm");
    app.sees("Every 2 weeks");
    let marked = app.script(
        "return [...document.querySelectorAll('mark')].map((m) => m.textContent).join(' ')",
        json!([]),
    );
    assert!(
        marked.as_str().unwrap().contains("Friday") && !marked.as_str().unwrap().contains("Team"),
        "{marked}"
    );
    app.inspect("capture-en-light");

    let pinyin_enter = "const field = document.querySelector('textarea');
        field.dispatchEvent(new CompositionEvent('compositionend', { bubbles: true }));
        field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', keyCode: 229, bubbles: true }));";
    app.script(pinyin_enter, json!([]));
    app.type_in("Write a memo", ESCAPE);
    eventually("the window to hide", || app.desktop.window("New memo").is_none().then_some(()));
    eventually("the draft", || (app.call("app_draft", json!({ "key": "capture" })) != "").then_some(()));

    app.restart();
    assert_eq!(app.call("memo_counts", json!({}))["all"], 0);
    app.choose_in_tray("New memo");
    app.switch_to("capture");
    app.sees("Every 2 weeks");
    while app.text().contains("Every 2 weeks") {
        app.type_in("Write a memo", TAB);
    }
    app.type_in("Write a memo", ENTER);
    app.sees("Write one sentence");
    app.switch_to("main");
    assert_eq!(memo(&app, 1)["reminder"], Value::Null);
}

#[test]
fn the_screen_edits_answers_snoozes_and_undoes() {
    let feishu = FakeFeishu::start();
    feishu.fail(Fault::Throttled, 99);
    let app = App::start(&[("FEISHU_WEBHOOK_URL", &feishu.webhook_url())]);
    app.click("Memos");
    app.sees("One sentence is enough");
    app.inspect("memos-empty-en-light");
    for text in [
        "收藏 https://www.sqlite.org/fts5.html，讲全文检索的分词",
        "一个可能的博客选题：充值 20 美金跑几个任务就没了，Agent 节省的时间能赚回 Tokens 的钱吗？",
        "Rust 笔记：Pin 保证的是值不再被移动",
        "每个工作日早上9点半站会",
        "跟产品经理对齐一下需求",
        "明天下午三点和客户开需求评审会，提前半小时提醒我",
    ] {
        app.add_memo(text);
    }
    app.type_in("Write a memo", "Dentist tomorrow at 4pm");
    app.sees("16:00");
    app.inspect("memos-typing-en-light");
    app.type_in("Write a memo", ENTER);
    eventually("the new memo to open", || app.detail().contains("Dentist").then_some(()));

    app.click("Edit the text");
    app.type_in("Text", &format!(", bring the X-ray{ENTER}"));
    eventually("the new text", || {
        (memo(&app, 7)["content"] == "Dentist tomorrow at 4pm, bring the X-ray").then_some(())
    });
    app.select("Category", "work");
    eventually("the new category", || (memo(&app, 7)["category"] == "work").then_some(()));
    app.press("r");
    app.type_in("When", "tomorrow 5:30pm");
    eventually("the fields to follow the words", || {
        (app.script("return document.querySelector('dialog [type=time]').value", json!([])) == "17:30")
            .then_some(())
    });
    app.select("Repeat", "weekly");
    app.inspect("memos-reminder-en-light");
    app.click("Save");
    eventually("the new reminder", || {
        (app.detail().contains("17:30") && app.detail().contains("Every")).then_some(())
    });

    app.type_in("Search memos or ask", &format!("what's due tomorrow{ENTER}"));
    app.sees("By time");
    app.stops_seeing("对齐一下需求");
    app.sees("需求评审会");
    app.inspect("memos-question-en-light");
    app.type_in("Search memos or ask", &format!("{ESCAPE}检索"));
    app.sees("fts5.html");
    app.stops_seeing("需求评审会");
    assert_eq!(
        app.script("return document.querySelector('main a')?.href", json!([])),
        "https://www.sqlite.org/fts5.html"
    );

    app.bring_forward(app.add_memo(PARCEL), 0);
    app.click("Overdue");
    app.sees("Feishu is throttling");
    app.desktop.notifications();
    app.resize(900, 600);
    app.inspect("memos-retrying-en-light");
    app.click("Snooze");
    app.click("Snooze for 1 hour");
    app.sees("You are all caught up");
    app.click("Undo");
    app.sees(PARCEL);
    assert_eq!(memo(&app, 8)["reminder"]["due"], true);

    app.look("zh", "dark");
    app.click("全部待处理");
    app.click("博客选题");
    app.inspect("memos-idea-zh-dark");
    app.press("Delete");
    app.stops_seeing("博客选题");
    app.click("回收站");
    app.sees("博客选题");
    app.inspect("memos-trash-zh-dark");
    app.press("ctrl+z");
    app.stops_seeing("博客选题");

    app.click("设置");
    app.click("飞书");
    app.sees("电脑关机");
    app.inspect("settings-feishu-zh-dark");
    app.look("en", "light");
    app.click("Memos");
    app.sees("Default hour");
    app.inspect("settings-memos-en-light");
}

#[test]
fn the_models_change_is_shown_and_its_persona_answers_a_capture() {
    let model = FakeModel::start(|request| match request.schema() {
        Some(_) => Reply::json(json!({ "category": "idea", "quote": "", "time_is": "absent", "when": "" })),
        None => Reply::text("Very good, sir."),
    });
    let app = App::start(&[("LLM_BASE_URL", &model.url), ("LLM_MODEL", hermes_fakes::model::NAME)]);
    app.set("memo.use_model", true);
    app.set("memo.persona", "a butler");
    app.close_to_tray();
    app.add_memo("buy milk");
    app.desktop.click_notification();
    app.switch_to("main");
    app.sees("Very good, sir.");
    app.sees("The model moved this from Life.");
    app.inspect("memos-refined-en-light");
    app.click("Research this");
    let has_goal =
        "return [...document.querySelectorAll('textarea')].some((field) => field.value === 'buy milk')";
    eventually("the research form", || (app.script(has_goal, json!([])) == true).then_some(()));
}
