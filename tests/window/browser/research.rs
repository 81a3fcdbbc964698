//! Research in a browser: from an uploaded file to a shared report, and a run that outlives its page and its server.

use std::sync::atomic::{AtomicBool, Ordering};

use hermes_fakes::model::{Ending, FakeModel, Quirks, Reply};
use serde_json::json;

use super::{Host, inspect_in_both};
use crate::{harness::Size, research::figures};

#[test]
fn a_phone_uploads_a_file_and_reads_questions_and_shares_its_report() {
    let model = FakeModel::with(Quirks { window: Some(128_000), ..Quirks::default() }, |request| {
        Reply::text(if request.user().contains("<report>") {
            "Cork has 4.2 metres [1]."
        } else {
            figures::REPORT
        })
    });
    let host = Host::start(&[("LLM_BASE_URL", &model.url), ("LLM_MODEL", "fake-model")]);
    let file = host.home.path().join("潮汐 tides.txt");
    std::fs::write(&file, figures::SOURCE).unwrap();
    let phone = host.pair(Size::Phone);
    phone.click_in("nav button", "Research");
    phone.click("New research");
    phone.type_in("Goal", "How high are the tides at Brest and Cork?");
    phone.click("Quick");
    phone.upload("Add files", &file);
    phone.sees("潮汐 tides.txt");
    phone.sees("Estimate: ");
    phone.click("More options");
    assert!(!phone.text().contains("Allow private addresses"));
    phone.inspect("phone-research-new");
    phone.click("Start research");
    phone.sees("This diagram could not be drawn");
    phone.click("Show as a chart");
    inspect_in_both(&phone, "phone-research-report");

    phone.click_in("td span", "Oslo");
    phone.sees("The figure 99 metres is not in the cited quote");
    phone.inspect("phone-research-verdict");
    phone.click("Open source [1]");
    phone.sees("Tides reach 7.3 metres");
    phone.inspect("phone-research-source");
    phone.click("Close");
    phone.click("Table of contents");
    phone.inspect("phone-research-contents");
    phone.click_in("nav button", "Energy");
    phone.click("Find in the report");
    phone.type_in("Find in the report", "metres");
    phone.sees(" of 3");
    phone.inspect("phone-research-find");

    phone.click("Ask about this report");
    phone.type_in("Your question", "And at Cork?");
    phone.click("Send");
    phone.sees("Add to the report");
    phone.inspect("phone-research-ask");
    phone.click("Share or export");
    phone.click("Share or print");
    phone.inspect("phone-research-share");
    phone.click("HTML");
    let html = phone.downloaded("Tides v1.html");
    assert!(
        html.contains("潮汐 tides.txt") && html.contains("data:image/png") && !html.contains("upload:"),
        "{html}"
    );
    assert_eq!(
        phone.call("research_conversation", json!({ "id": 1, "version": 1 }))["answers"][0]["claims"][0]["check"],
        "matched"
    );
}

#[test]
fn a_run_is_followed_across_a_reload_and_a_restart_of_the_server() {
    let has_begun = AtomicBool::new(false);
    let model = FakeModel::with(Quirks { window: Some(128_000), ..Quirks::default() }, move |_| {
        match has_begun.swap(true, Ordering::SeqCst) {
            false => Reply::text("# Tides\n\nThe draft has come this far.\n\nAnd").ending(Ending::Hang),
            true => Reply::text("# Tides\n\nCork has 4.2 metres [1]."),
        }
    });
    let mut host = Host::start(&[("LLM_BASE_URL", &model.url), ("LLM_MODEL", "fake-model")]);
    let file = host.home.path().join("tides.txt");
    std::fs::write(&file, "Spring tides reach 4.2 metres at Cork.").unwrap();
    let desktop = host.pair(Size::Desktop);
    desktop.click_in("nav button", "Research");
    desktop.type_in("Goal", "How high are the tides at Cork?");
    desktop.click("Quick");
    desktop.upload("Add files", &file);
    desktop.sees("tides.txt");
    desktop.click("Start research");
    desktop.sees("has come this far");
    desktop.act("/refresh", json!({}));
    desktop.sees("has come this far");
    desktop.inspect("desktop-research-run");
    let phone = host.pair(Size::Phone);
    phone.sees("has come this far");
    inspect_in_both(&phone, "phone-research-run");

    host.serving.kill();
    phone.sees("Not connected");
    host.start_again();
    for browser in [&phone, &desktop] {
        browser.sees("Cork has 4.2 metres");
    }
    desktop.click_in("[data-report] a", "Citation");
    desktop.sees("Spring tides reach 4.2 metres at Cork.");
    desktop.inspect("desktop-research-quote");
}
