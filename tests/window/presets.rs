//! Choosing a provider's preset. No key is entered at its real address, so nothing is sent there.

use hermes_fakes::{
    eventually,
    model::{FakeModel, Quirks, Reply},
};
use serde_json::{Value, json};

use crate::harness::App;

fn listing(names: &[&str]) -> FakeModel {
    let listed = names.iter().map(|name| json!({ "id": name })).collect();
    FakeModel::with(Quirks { listed, ..Quirks::default() }, |_| Reply::text("OK"))
}

#[test]
fn a_presets_model_is_chosen_only_if_the_endpoint_lists_it() {
    let app = App::start(&[]);
    let setting =
        |key: &str| -> Value { app.call("app_status", json!({}))["view"]["settings"]["model"][key].clone() };
    let choose = |address: &str, stand_in: &FakeModel| {
        app.select("Model provider", address);
        app.sees("Get a key");
        assert_eq!((setting("base_url"), setting("name")), (json!(address), json!("")));
        app.set("model.base_url", stand_in.url.as_str());
    };
    app.click("Settings");
    app.click("Model");

    let current = listing(&["a-larger-one", "deepseek-flash"]);
    choose("https://api.deepseek.com/v1", &current);
    eventually("the listed suggestion", || (setting("name") == "deepseek-flash").then_some(()));
    app.click("Test");
    app.sees("Model: deepseek-flash");
    app.inspect("preset-en-light");

    let renamed = listing(&["whisper-1", "its-successor"]);
    choose("https://api.moonshot.cn/v1", &renamed);
    app.stops_seeing("Get a key");
    app.click("Test");
    app.sees("Model: its-successor");
    assert_eq!(setting("name"), "");
    app.look("zh", "dark");
    app.inspect("preset-zh-dark");
}
