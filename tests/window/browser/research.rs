//! Research on a phone, by touch alone: from an uploaded file to a shared report.

use hermes_fakes::model::{FakeModel, Quirks, Reply};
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
