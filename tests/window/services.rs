//! Setting up a model and search, from the screen that needs them and in Settings.

use hermes_fakes::{
    eventually,
    hermes::{self, FakeHermes, Script},
    model::{FakeModel, NAME, Quirks, Reply},
    web::FakeWeb,
};
use serde_json::json;

use crate::harness::{App, ENTER};

#[test]
fn services_are_set_up_and_tested() {
    let model = FakeModel::with(Quirks { window: Some(8192), ..Quirks::default() }, |_| Reply::text("OK"));
    let (web, gateway) = (FakeWeb::start(), FakeHermes::start(|_| Script::answer("")));
    web.page("/tides", "Tides", "Two a day.");
    let app = App::start(&[]);

    app.click("Research");
    app.click("Set up a model");
    app.select("Model provider", " ");
    app.type_in("Base URL", &format!("{}{ENTER}", model.url));
    app.select("Model name", NAME);
    app.click("Test");
    app.sees("Context window: 8192 tokens");
    app.inspect("set-up-model-en-light");
    app.click_in("button", "Done");
    app.stops_seeing("Set up a model");

    app.set("search.tavily_url", web.url.as_str());
    app.click("Set up search");
    assert!(web.searches().is_empty());
    app.click("Tavily");
    app.sees("Tavily key");
    app.click("Test");
    app.sees("One result for a test query");
    app.inspect("set-up-search-en-light");
    app.click_in("button", "Done");

    app.click("Settings");
    app.click("Model");
    app.type_in("Output", &format!("1.5{ENTER}"));
    let price =
        || app.call("app_status", json!({}))["view"]["settings"]["model"]["prices"][NAME]["output"].as_f64();
    assert_eq!(eventually("the price", price), 1.5);
    app.inspect("settings-model-en-light");

    app.click("Hermes Agent");
    app.type_in("Gateway address", &format!("{}{ENTER}", gateway.url));
    app.type_in("API key", &format!("{}{ENTER}", hermes::KEY));
    app.sees("Kept in");
    app.click("Test");
    app.sees("can also use: terminal");

    app.look("zh", "dark");
    app.resize(900, 600);
    app.inspect("settings-hermes-zh-dark");
    app.click("网络搜索");
    app.inspect("settings-search-zh-dark");
    app.click("模型");
    app.inspect("settings-model-zh-dark");
}
