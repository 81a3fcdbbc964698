//! Today, the palette, the links between the jobs, and a tour of every screen with a month of data.

use hermes_fakes::{
    eventually,
    github::{FakeGithub, TOKEN},
};
use serde_json::json;

use crate::{
    harness::{App, ENTER},
    month,
    research::script::SODIUM,
};

fn after_a_month() -> (App, FakeGithub) {
    let github = FakeGithub::start();
    let app = App::start_on(true, |desktop| {
        tokio::runtime::Runtime::new().unwrap().block_on(month::fill(&desktop.data_dir(), &github));
        desktop.set("GITHUB_API_URL", &github.url);
        desktop.set("GITHUB_TOKEN", TOKEN);
    });
    app.sees("Reply to the security audit");
    // The missed reminder, which would cover a corner of each screenshot.
    app.desktop.wait_for_notification();
    app.desktop.notifications();
    (app, github)
}

fn in_palette(app: &App, typed: &str, entry: &str) {
    app.press("ctrl+k");
    app.type_in("Search memos, reports", typed);
    let chosen = "return document.querySelector('[cmdk-item][aria-selected=true]')?.innerText ?? ''";
    eventually(entry, || {
        app.script(chosen, json!([])).as_str().filter(|text| text.contains(entry)).map(drop)
    });
    app.press("Return");
}

#[test]
fn a_new_user_saves_a_memo_by_typing_at_once() {
    let app = App::start(&[]);
    app.sees("Nothing is due today");
    app.inspect("today-first-run");
    app.press("m");
    app.desktop.run("xdotool", &["type", "ilk"]);
    app.press("Return");
    app.sees("Saved");
    assert_eq!(app.call("overview_search", json!({ "words": "milk" }))["memos"][0]["content"], "milk");
}

#[test]
fn today_and_the_palette_reach_all_three_jobs_and_the_jobs_meet() {
    let (app, _github) = after_a_month();
    app.sees("支付回调");
    app.click_in("li", "Let support refund");
    app.sees("NULL_CHECK");

    in_palette(&app, "remind me", "Remind me");
    app.type_in("When", &format!("in 3 days{ENTER}"));
    in_palette(&app, "tolerable", SODIUM.goal);
    app.sees("should trial it now");
    in_palette(&app, "support refund", "Let support refund");
    app.click("me/shop#58");
    app.sees("NULL_CHECK");

    in_palette(&app, "曲线", "灵感");
    app.click("Research this");
    let goal =
        "return [...document.querySelectorAll('textarea')].some((field) => field.value.includes('成本曲线'))";
    eventually("the idea as a goal", || (app.script(goal, json!([])) == true).then_some(()));
    in_palette(&app, "chinese", "切换到中文");
    app.sees("备忘");
}

#[test]
fn every_screen_is_sound_in_both_languages_themes_and_sizes() {
    let (app, _github) = after_a_month();
    let settings =
        ["general", "memos", "research", "review", "model", "search", "hermes", "github", "feishu", "data"];
    let screens = [
        ("today", None),
        ("memos", Some("21")),
        ("research", Some("2")),
        ("research", Some("1")),
        ("research", Some("new:")),
    ]
    .into_iter()
    .chain([("review", Some("me/shop#58")), ("review", Some("figures"))])
    .chain(settings.map(|page| ("settings", Some(page))));
    let screens: Vec<_> = screens.collect();
    for (language, theme, width, height) in [
        ("en", "dark", 1360, 840),
        ("zh", "light", 1360, 840),
        ("en", "light", 900, 600),
        ("zh", "dark", 900, 600),
    ] {
        app.look(language, theme);
        app.resize(width, height);
        for (screen, item) in &screens {
            app.go(screen, *item);
            let item: String = item.unwrap_or_default().chars().filter(char::is_ascii_alphanumeric).collect();
            app.inspect(&format!("tour-{language}-{theme}-{screen}-{item}"));
        }
        app.press("ctrl+k");
        app.type_in("", "电池");
        app.sees("成本曲线");
        app.inspect(&format!("tour-{language}-{theme}-palette"));
        app.press("Escape");
    }
}
