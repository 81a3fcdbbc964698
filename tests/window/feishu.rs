//! Setting up the Feishu bot in Settings, and a memo from the phone.

use hermes_fakes::{
    eventually,
    feishu::{FakeFeishu, OWNER},
};
use serde_json::json;

use crate::harness::App;

#[test]
fn the_bot_is_made_by_a_scan_tested_step_by_step_and_paired_again_by_a_code() {
    let feishu = FakeFeishu::start();
    let app = App::start(&[("FEISHU_API_URL", feishu.url())]);
    let read = |selector: &str, property: &str| {
        let script = "return document.querySelector(arguments[0])?.[arguments[1]]";
        eventually(selector, || app.script(script, json!([selector, property])).as_str().map(str::to_owned))
    };
    app.go("settings", Some("feishu"));
    app.click("Set up by hand");
    app.inspect("feishu-by-hand-en-light");
    app.click("Set up by hand");
    app.click("Set up with a QR code");
    let link = read("dialog a", "href");
    app.inspect("feishu-scan-en-light");
    assert_eq!(feishu.tokens_issued(), 0);
    feishu.withhold("im:message:readonly");
    feishu.scan(&link, true);
    app.sees("Paired.");
    app.sees("one of these scopes and publish a new version: im:message:readonly");
    app.inspect("feishu-steps-en-light");
    feishu.grant("im:message:readonly");
    app.click("Test each step");
    app.stops_seeing("one of these scopes");

    app.click("Unpair");
    eventually("the end of the connection", || (feishu.connections() == 0).then_some(()));
    app.look("zh", "dark");
    app.click("获取配对码");
    let code = read("output", "textContent");
    eventually("the connection", || (feishu.connections() == 1).then_some(()));
    app.inspect("feishu-code-zh-dark");
    feishu.say(OWNER, &code);
    app.sees("已配对");
    // The steps above it change their height meanwhile, so a click at its place may miss.
    let switch = "[role=switch][aria-label=把提醒同步为飞书任务]";
    read(switch, "ariaLabel");
    app.script("document.querySelector(arguments[0]).click()", json!([switch]));
    app.sees("同时发送机器人卡片");
    feishu.say(OWNER, "后天下午三点去取快递");
    let task = eventually("its task", || feishu.tasks().pop());
    app.inspect("feishu-paired-zh-dark");
    feishu.finish_task(&task);
    feishu.card_with("已完成\n后天下午三点去取快递");
}
