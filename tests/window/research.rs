//! The research journeys.

pub mod figures;
mod killed;
mod reading;
pub mod script;

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use hermes_fakes::{
    author::Call,
    eventually,
    hermes::{self, FakeHermes, Script},
    model::{Ending, FakeModel, Quirks, Reply, Request},
    web::FakeWeb,
};
use serde_json::json;

use self::script::{SODIUM, SODIUM_IN_CHINESE, Topic};
use crate::harness::{App, ENTER};

struct Scene {
    app: App,
    model: FakeModel,
    _web: FakeWeb,
}

/// The app on its Research screen, with a model and a search engine.
fn open(topic: &Topic, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Scene {
    let quirks = Quirks { window: Some(128_000), slots: Some(5), ..Quirks::default() };
    let (model, web) = (FakeModel::with(quirks, script), topic.web());
    let app =
        App::start(&[("LLM_BASE_URL", &model.url), ("LLM_MODEL", "fake-model"), ("SEARXNG_URL", &web.url)]);
    app.resize(1280, 800);
    app.click("Research");
    Scene { app, model, _web: web }
}

/// Starts from the form. The fake web is on this computer, so private addresses must be allowed.
fn start(app: &App, goal: &str) {
    app.click("More options");
    app.click("Allow private addresses");
    app.type_in("Goal", &format!("{goal}{ENTER}"));
}

/// Waits for an element, and gives its text.
#[track_caller]
fn text_of(app: &App, selector: &str) -> String {
    let read = "return document.querySelector(arguments[0])?.innerText";
    eventually(selector, || app.script(read, json!([selector])).as_str().map(str::to_owned))
}

fn is_writing(request: &Request) -> bool {
    request.schema().is_none()
}

#[test]
fn a_goal_becomes_a_cited_report_whose_follow_up_can_be_compared_after_a_restart() {
    let Scene { mut app, model: _model, _web } = open(&SODIUM, |request| SODIUM.reply(request));
    app.sees("No research yet");
    app.sees("Estimate: ");
    app.inspect("research-new");
    start(&app, &format!("{} #energy", SODIUM.goal));
    assert!(text_of(&app, "[data-report]").contains("should trial it now"));
    assert!(text_of(&app, "[data-claim]").contains("$45 per kWh"), "the wrong figure is marked");
    app.inspect("research-report");

    app.click_in("[data-report] li:first-child a", "Citation");
    assert!(text_of(&app, "mark").starts_with("The sodium-ion batteries kept 90%"));
    app.sees("Field trial of sodium-ion grid storage");
    app.inspect("research-source");
    app.click("Share or export");
    app.click("Share or print");
    app.sees("1 sentence is not supported.");
    app.inspect("research-share");
    app.click("Copy Markdown");
    app.sees("Copied");

    app.type_in("Follow up", &format!("Correct the forecast{ENTER}"));
    app.sees("Follow-up to v1: Correct the forecast");

    app.restart();
    app.click("Research");
    app.type_in("Search reports", "graphite");
    app.sees("Nothing matches");
    app.click("Show all");
    app.type_in("Search reports", "tolerable #energy");
    app.click_in("li", SODIUM.goal);
    app.click("Compare");
    assert_eq!((text_of(&app, "del"), text_of(&app, "ins")), ("45".into(), "40".into()));
    app.inspect("research-diff-lines");
    app.click("By claim");
    app.sees("Figure changed 1 · Added 1 · Dropped 0 · Only reworded 1");
    app.inspect("research-diff-claims");

    app.click("More");
    app.click("Run again on a schedule");
    app.click("every day 9am");
    app.sees("Next run");
    app.inspect("research-schedule");
    app.click("Save");
    eventually("the schedule", || app.call("research_schedule", json!({ "id": 1 }))["next_at"].as_i64());
    app.go("research", Some("1:diff:2"));
    assert_eq!(text_of(&app, "del"), "45");

    app.click("Compare");
    app.click("Ask about this report");
    app.type_in("Your question", &format!("What is left in the cold?{ENTER}"));
    app.click("Add to the report");
    app.sees("Follow-up to v2: Work the answer to this question into the report: What is left in the cold?");
}

#[test]
fn an_edited_plan_streams_and_a_stopped_run_keeps_its_text_and_resumes() {
    let first = AtomicBool::new(true);
    let Scene { app, model, _web } = open(&SODIUM, move |request| {
        if is_writing(request) && first.swap(false, Ordering::Relaxed) {
            let text = "# Sodium-ion\n\n".to_owned() + &"A paragraph that fills the page [1].\n\n".repeat(30);
            return Reply::text(text + "It stops in **the middle of").ending(Ending::Hang);
        }
        SODIUM.reply(request)
    });
    app.look("en", "light");
    app.set("research.review_plan", true);
    start(&app, SODIUM.goal);
    app.type_in("Question 1", " In Europe?");
    app.inspect("research-plan");
    assert_eq!(model.requests().len(), 1, "nothing is spent while the plan waits");
    app.click("Continue with this plan");

    eventually("the open bold", || {
        (text_of(&app, "[aria-busy=true] strong") == "the middle of").then_some(())
    });
    app.sees("3 of 3 done");
    app.sees("In Europe?");
    let gap = "const page = document.querySelector('[aria-busy=true]').closest('[role=group]');
        return page.scrollTop > 0 && page.scrollHeight - page.scrollTop - page.clientHeight < 2";
    assert_eq!(app.script(gap, json!([])), true, "the page follows the text");
    app.inspect("research-streaming");

    app.click("Stop");
    app.sees("Stopped. Finished steps are saved");
    app.sees("the middle of");
    app.resize(900, 600);
    app.inspect("research-stopped");
    let calls = model.requests().len();
    app.click("Resume");
    assert!(text_of(&app, "[data-report]").contains("should trial it now"));
    let again = Vec::from_iter(model.requests()[calls..].iter().map(Call::of));
    assert_eq!(again, [Call::Draft, Call::Judge, Call::Repair], "nothing before the draft is done again");
}

#[test]
fn a_deep_report_in_chinese_is_checked_asked_edited_and_filed() {
    let Scene { app, model: _model, _web } =
        open(&SODIUM_IN_CHINESE, |request| SODIUM_IN_CHINESE.reply(request));
    app.resize(900, 600);
    app.click("Deep");
    start(&app, SODIUM_IN_CHINESE.goal);
    assert_eq!(text_of(&app, "[data-report] strong"), "结论：");
    app.look("zh", "dark");
    app.inspect("research-zh-report");

    app.click("2 处存疑");
    app.sees("所引原文中没有数字 9000");
    app.click("引文说锂电池的寿命更长");
    let card = text_of(&app, "[role=tooltip]");
    assert!(["6000次", "无依据", "引文说锂电池的寿命更长"].iter().all(|part| card.contains(part)), "{card}");
    app.inspect("research-zh-checks");
    app.click("评审");
    app.sees(SODIUM_IN_CHINESE.criticism);
    app.inspect("research-zh-critique");
    app.click("提问");
    app.type_in("你的问题", &format!("低温下还剩多少容量？{ENTER}"));
    text_of(&app, "[aria-label=侧栏] .markdown a");
    app.inspect("research-zh-ask");
    app.click_in("[aria-label=侧栏] .markdown a", "");
    assert!(text_of(&app, "mark").contains("90%"));
    app.click_in("[aria-label=侧栏] button", "提问");
    app.sees("写进报告");
    app.click("关闭");

    app.press("e");
    app.type_in("报告的 Markdown", " 2031 [1]");
    app.inspect("research-zh-edit");
    app.click("保存为新版本");
    app.sees("基于 v1 手动编辑");
    app.click("更多");
    app.click("丢弃 v2");
    app.stops_seeing("基于 v1 手动编辑");
    app.click("撤销");
    app.click("v2");

    app.click("更多");
    app.click("删除这项调研");
    app.sees("还没有调研");
    app.inspect("research-zh-new");
    app.click("撤销");
    app.click("返回调研库");
    app.type_in("搜索报告", "高寒");
    app.click_in("li", SODIUM_IN_CHINESE.goal);
    app.sees("基于 v1 手动编辑");
}

#[test]
fn hostile_looking_text_stays_text_in_the_window_and_the_export() {
    const HOSTILE: Topic = Topic {
        pages: &[(
            "<img src=x onerror=window.ran=1>",
            "Sodium-ion batteries <script>window.ran=1</script> kept 90% on the grid.",
        )],
        report: "# <b>Sodium</b>\n\n## A\n\nIt kept 90% <img src=x onerror=window.ran=1> {90%}.\n\n\
                 ## B\n\n<script>window.ran=1</script>\n\n## C\n\n[Click](javascript:window.ran=1) ![chart](/chart.png)",
        ..SODIUM
    };
    let Scene { app, model: _model, _web } = open(&HOSTILE, |request| HOSTILE.reply(request));
    start(&app, "<i>Sodium-ion</i> batteries");
    assert!(text_of(&app, "[data-report]").contains("<script>window.ran=1</script>"));
    app.click("Citation 1");
    assert!(text_of(&app, "mark").contains("<script>"));
    let active = "return [window.ran ?? 0, document.querySelectorAll('main :is(img, script, i, b, [href^=javascript])').length]";
    assert_eq!(app.script(active, json!([])), json!([0, 0]));

    let file = app.desktop.data_dir().join("export.html");
    app.call("research_export", json!({ "id": 1, "version": 1, "format": "html", "file": file }));
    let html = std::fs::read_to_string(file).unwrap();
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("<img"), "{html}");
}

#[test]
fn with_nothing_set_up_an_offered_goal_and_a_file_give_a_digest() {
    let mut app = App::start(&[]);
    let file = app.desktop.data_dir().join("notes.md");
    std::fs::write(&file, SODIUM.pages[0].1).unwrap();
    let route = json!({ "screen": "research", "item": format!("new:{}", SODIUM.goal) });
    app.call("app_remember_route", json!({ "route": route }));
    app.script("setTimeout(() => location.reload())", json!([]));
    app.type_in("Paste a URL or a path", &format!("{}{ENTER}", file.display()));
    app.inspect("research-set-up");
    eventually("the kept draft", || {
        app.call("app_draft", json!({ "key": "research.new" })).as_str()?.contains("notes.md").then_some(())
    });

    app.restart();
    app.click("Research");
    app.sees("notes.md");
    app.click("More options");
    app.inspect("research-options");
    app.click("Start research");
    assert!(text_of(&app, "[data-report]").contains("$59 per kWh"));
    app.sees("A digest, not a written report");
    app.inspect("research-digest");
    app.click("Settings");
    app.sees("General");
    app.click("Research");
    app.sees("Model for each phase");
    app.inspect("research-settings");
}

#[test]
fn a_finished_report_notifies_only_when_the_window_is_away_and_clicks_through() {
    static HELD: AtomicBool = AtomicBool::new(false);
    let Scene { app, model: _model, _web } = open(&SODIUM, |request| {
        while HELD.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(20));
        }
        SODIUM.reply(request)
    });
    app.press("Escape");
    start(&app, SODIUM.goal);
    app.sees("should trial it now");
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(app.desktop.notifications(), []);

    HELD.store(true, Ordering::Relaxed);
    app.type_in("Follow up", &format!("Correct the forecast{ENTER}"));
    app.sees("Stop");
    app.click("Today");
    app.close_to_tray();
    HELD.store(false, Ordering::Relaxed);
    app.desktop.click_notification();
    app.switch_to("main");
    app.sees("Follow-up to v1: Correct the forecast");
    assert_eq!(app.desktop.notifications().len(), 1);
}

#[test]
fn a_command_of_the_gateway_waits_for_the_user() {
    let gateway = FakeHermes::start(|_| Script::answer("Nothing was found.").command("ls notes"));
    let app = App::start(&[("HERMES_BASE_URL", &gateway.url), ("HERMES_API_KEY", hermes::KEY)]);
    app.click("Research");
    app.click("Quick");
    start(&app, SODIUM.goal);
    assert_eq!(text_of(&app, "main pre"), "ls notes");
    app.inspect("research-approval");
    app.click("Deny");
    assert_eq!(eventually("the answer", || gateway.approvals().first().cloned()), "deny");
}

/// Times each frame that draws streamed text: parsing, React, and the layout that scrolling forces.
#[test]
#[ignore = "a measurement: run it with --ignored --nocapture"]
fn time_per_update_of_a_long_report() {
    const LENGTH: usize = 30_000;
    let Scene { app, model: _model, _web } = open(&SODIUM, |request| {
        if !is_writing(request) {
            return SODIUM.reply(request);
        }
        let body = SODIUM.report.split_once("\n\n").unwrap().1.replace(['{', '}'], "") + " [1]\n\n";
        let text = body.repeat(LENGTH / body.len() + 1) + "THE END";
        Reply::text(text).paced(Duration::from_millis(15)).ending(Ending::Hang)
    });
    let time_frames = "const request = requestAnimationFrame; window.frames_ms = [];
        window.requestAnimationFrame = (draw) => request((time) => {
            const start = performance.now();
            draw(time);
            const took = performance.now() - start, text = document.querySelector('[aria-busy=true]');
            if (text) frames_ms.push([text.firstElementChild?.childElementCount ?? 0, took]);
        });";
    app.script(time_frames, json!([]));
    start(&app, SODIUM.goal);
    let ended = "return document.querySelector('[aria-busy=true]')?.lastElementChild?.textContent.endsWith('THE END')";
    let finished = (0..180).any(|_| {
        std::thread::sleep(Duration::from_secs(1));
        app.script(ended, json!([])) == true
    });
    assert!(finished);
    let frames: Vec<(usize, f64)> =
        serde_json::from_value(app.script("return frames_ms", json!([]))).unwrap();
    let blocks = frames.last().unwrap().0 + 1;
    for fifth in 0..5 {
        let mut times: Vec<f64> =
            frames.iter().filter(|(at, _)| at * 5 / blocks == fifth).map(|(_, ms)| *ms).collect();
        times.sort_by(f64::total_cmp);
        let (count, mean) = (times.len(), times.iter().sum::<f64>() / times.len() as f64);
        let (median, slow) = (times[count / 2], times[count * 95 / 100]);
        let end = (fifth + 1) * LENGTH / 5;
        println!(
            "up to {end} characters: {count} updates, mean {mean:.1} ms, median {median:.0} ms, p95 {slow:.0} ms"
        );
    }
}
