//! The window opens as it was left.

use hermes_fakes::{
    eventually,
    model::{FakeModel, NAME, Reply},
};
use serde_json::{Value, json};

use crate::harness::App;

const LIST: &str = "main [role=group]";
const REPORT: &str = "[aria-label='Text']";

/// Scrolls as far as `top`, which may take several pages, and waits until that is stored.
fn scroll(app: &App, selector: &str, top: u32, stored: impl Fn(&Value) -> bool) {
    let script =
        "const it = document.querySelector(arguments[0]); it.scrollTop = arguments[1]; return it.scrollTop";
    eventually("the scroll", || (app.script(script, json!([selector, top])) == top).then_some(()));
    eventually("the position to be stored", || stored(&app.call("app_kept", json!({}))).then_some(()));
}

fn top_row(app: &App) -> Value {
    let script = "const box = document.querySelector(arguments[0])?.getBoundingClientRect();
        return box && document.elementFromPoint(box.left + 60, box.top + 3).closest('li')?.innerText.match(/idea \\d+/)[0]";
    app.script(script, json!([LIST]))
}

#[test]
fn the_view_the_selection_and_a_row_on_a_later_page_outlive_a_quit() {
    let mut app = App::start(&[]);
    let file = app.desktop.home.path().join("memos.json");
    let memos = (0..300).map(|n| json!({ "content": format!("idea {n}"), "category": "想法灵感" }));
    std::fs::write(&file, Value::from_iter(memos).to_string()).unwrap();
    app.call("memo_import", json!({ "file": file }));
    app.click("Memos");
    app.click_in("nav button", "Ideas");
    app.click_in("li", "idea 297");
    let is_deep = |kept: &Value| {
        let row = kept["memos.list.idea"].as_str().map(|row| serde_json::from_str::<Value>(row).unwrap());
        row.is_some_and(|row| row["index"].as_u64() > Some(200))
    };
    scroll(&app, LIST, 12_000, is_deep);
    let row = eventually("the top row", || Some(top_row(&app)).filter(Value::is_string));

    app.quit_and_reopen();
    eventually("the same top row", || (top_row(&app) == row).then_some(()));
    eventually("the same memo", || app.detail().contains("idea 297").then_some(()));
    let current = "return [...document.querySelectorAll('nav [aria-current]')].map((it) => it.innerText.split('\\n')[0])";
    assert_eq!(app.script(current, json!([])), json!(["Memos", "Ideas"]));

    app.press("ctrl+1");
    app.sees("Reminders");
    app.click("Memos");
    eventually("the same memo after another screen", || app.detail().contains("idea 297").then_some(()));

    // While the user is elsewhere, the memo is deleted for good.
    app.press("ctrl+1");
    app.sees("Reminders");
    let id: i64 =
        serde_json::from_str::<String>(app.call("app_kept", json!({}))["memos.item"].as_str().unwrap())
            .unwrap()
            .parse()
            .unwrap();
    app.call("memo_change", json!({ "id": id, "change": { "kind": "trash" } }));
    app.call("memo_empty_trash", json!({}));
    app.quit_and_reopen();
    app.click("Memos");
    eventually("the first memo in its place", || app.detail().contains("idea 299").then_some(()));
}

#[test]
fn a_reports_version_panel_and_position_outlive_a_crash() {
    let model = FakeModel::start(|_| Reply::text("# Tides\n\nThe moon causes the tides [1]."));
    let mut app = App::start(&[("LLM_BASE_URL", &model.url), ("LLM_MODEL", NAME)]);
    let file = app.desktop.home.path().join("tides.md");
    std::fs::write(&file, "The moon causes the tides, twice in each day.").unwrap();
    let mut options = hermes_core::research::TaskOptions::default();
    (options.docs, options.docs_only) = (vec![file.display().to_string()], true);
    options.depth = Some(hermes_core::research::Depth::Quick);
    let id = app.call("research_start", json!({ "goal": "What causes the tides?", "options": options }));
    eventually("the report", || {
        (app.call("research_task", json!({ "id": id }))["status"] == "done").then_some(())
    });
    for version in 2..=3 {
        let text: String = (0..200).map(|line| format!("Version {version}, paragraph {line}.\n\n")).collect();
        app.call("research_edit", json!({ "id": id, "from": version - 1, "markdown": text }));
    }
    app.go("research", Some(&id.to_string()));
    app.click_in("[aria-pressed]", "v2");
    app.sees("Version 2, paragraph 0");
    app.click("Ask about this report");
    scroll(&app, REPORT, 3000, |kept| kept[format!("research.{id}.2.scroll")] == "3000");

    app.restart();
    let top = "return document.querySelector(arguments[0])?.scrollTop";
    eventually("the same position", || (app.script(top, json!([REPORT])) == 3000).then_some(()));
    app.sees("Version 2, paragraph");
    let tabs =
        "return [...document.querySelectorAll('[aria-pressed=true]')].map((it) => it.innerText).join()";
    let chosen = app.script(tabs, json!([])).to_string();
    assert!(chosen.contains("v2") && chosen.contains("Ask"), "{chosen}");
}
