//! Importing memos in the real window: the preview, the encoding and the undo.

use hermes_fakes::eventually;
use serde_json::json;

use crate::harness::App;

pub const TASKS: &str = "List Name,Title,Content,Start Date,Reminder,Repeat,Status,Timezone,Is All Day
Travel,办护照,带照片和户口本,2090-07-03T01:30:00+0000,\"-PT1H\nPT0S\",,0,Asia/Shanghai,false
Inbox,Choir,,2090-01-05T11:00:00+0000,,FREQ=WEEKLY;INTERVAL=2;BYDAY=TH,0,Asia/Shanghai,false
Inbox,复习单词,,2090-03-01T00:00:00+0000,,ERULE:NAME=FORGETTINGCURVE,0,Asia/Shanghai,false
Inbox,Fill the flask,,,,,2,Asia/Shanghai,false
";

/// On the Memos screen. The system's file dialog is outside the page, so its answer is supplied.
fn with_file(name: &str, bytes: &[u8]) -> App {
    let app = App::start(&[]);
    let file = app.desktop.home.path().join(name);
    std::fs::write(&file, bytes).unwrap();
    app.go("memos", None);
    let choose = "const [file] = arguments, real = fetch;
        window.fetch = async (url, ...rest) => String(url).endsWith('/app_choose')
            ? Response.json([file], { headers: { 'Tauri-Response': 'ok' } }) : real(url, ...rest)";
    app.script(choose, json!([file]));
    app
}

#[track_caller]
fn has_pending(app: &App, count: u32) {
    eventually("the count", || (app.call("memo_counts", json!({}))["all"] == count).then_some(()));
}

#[test]
fn an_import_is_previewed_and_undone_at_once_or_later() {
    let app = with_file("TickTick-backup.csv", TASKS.as_bytes());
    app.click("Import memos…");
    app.sees("TickTick: 4 new");
    app.inspect("import-preview-en-light");
    app.click("With a loss 1");
    app.stops_seeing("Choir");
    app.sees("cannot be kept");
    has_pending(&app, 0);
    app.click("Import 4 memos");
    has_pending(&app, 3);
    app.click("Undo");
    app.sees("Removed 4 imported memos");
    has_pending(&app, 0);

    app.look("zh", "dark");
    app.click("导入备忘");
    app.sees("办护照");
    app.inspect("import-preview-zh-dark");
    app.click("导入 4 条");
    has_pending(&app, 3);
    app.look("en", "light");
    app.click("Import and export");
    app.click("Undo an import…");
    app.sees("TickTick-backup.csv");
    app.inspect("imports-en-light");
    app.click("Delete 4");
    has_pending(&app, 0);
}

#[test]
fn a_file_that_is_not_utf_8_is_shown_before_it_is_imported() {
    // 潮汐 in GBK.
    let app = with_file("tides.md", b"- \xb3\xb1\xcf\xab\n");
    app.click("Import memos…");
    app.sees("which is a guess");
    app.inspect("import-en-light");
    app.select("Encoding", "UTF-8");
    app.sees("is not text in UTF-8");
    app.select("Encoding", "GBK");
    app.sees("- 潮汐");
    has_pending(&app, 0);
    app.click("Import 1 memo");
    app.sees("Imported 1");
    assert_eq!(app.call("memo_get", json!({ "id": 1 }))["content"], "潮汐");
}
