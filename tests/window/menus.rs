//! A drop-down's code is loaded at its first use, which must not show.

use hermes_fakes::eventually;
use serde_json::json;

use crate::harness::App;

#[test]
fn the_first_use_of_a_menu_works_by_keyboard() {
    let app = App::start(&[]);
    app.click("Memos");
    let has_focus = |selector: &str| {
        let script = "return document.activeElement.matches(arguments[0])";
        eventually(selector, || (app.script(script, json!([selector])) == true).then_some(()));
    };
    app.sees("One sentence is enough");
    app.script("document.querySelector('[aria-haspopup=menu]').focus()", json!([]));
    for _ in 0..2 {
        app.press("Return");
        has_focus("[role=menu], [role=menuitem]");
        app.press("Down");
        has_focus("[role=menuitem]");
        app.inspect("menu-en-light");
        app.press("Escape");
        has_focus("[aria-haspopup=menu]");
    }
}
