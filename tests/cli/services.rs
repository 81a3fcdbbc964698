//! What only the real binary can show of the services: PDFs in a child process, and proxies.

use std::fs;

use hermes_fakes::{
    model::{FakeModel, Quirks, Reply},
    pdf::{pdf, pdf_without_characters},
    web::{FakeWeb, Page},
};

use crate::hdesk::Hdesk;

const PAGES: [&str; 2] = ["This guide is about harbours.", "The tidal range at Brest reaches 7.3 metres."];

#[test]
fn a_pdf_is_quoted_by_page_and_one_that_cannot_be_read_is_listed() {
    let hdesk = Hdesk::new();
    let folder = hdesk.home().join("papers");
    fs::create_dir(&folder).unwrap();
    for (name, bytes) in [
        ("a.pdf", pdf(&PAGES)),
        ("b.pdf", pdf_without_characters()),
        ("c.pdf", pdf(&[""])),
        ("d.pdf", b"%PDF-1.4 and no more".to_vec()),
    ] {
        fs::write(folder.join(name), bytes).unwrap();
    }
    let report = hdesk.json(&["research", "run", "tidal range at Brest", "--docs", "papers"]);
    let evidence = &report["evidence"][0];
    assert_eq!((evidence["quote"].as_str(), evidence["page"].as_u64()), (Some(PAGES[1]), Some(2)));
    let reasons: Vec<_> =
        report["skipped"].as_array().unwrap().iter().map(|skip| &skip["reason"]["code"]).collect();
    assert_eq!(reasons, ["document.pdf_unreadable", "document.pdf_scanned", "document.damaged"]);
}

#[test]
fn a_pdf_is_known_by_its_content_at_any_address() {
    let web = FakeWeb::start();
    let url = web.serve("/download", Page::bytes("application/octet-stream", pdf(&PAGES)));
    let report =
        Hdesk::new().json(&["research", "run", "tidal range", "--docs", &url, "--allow-private-hosts"]);
    assert!(report["markdown"].as_str().unwrap().contains("7.3 metres"));
}

#[test]
fn behind_a_proxy_pages_are_read_and_a_redirect_to_a_private_address_is_not() {
    let (proxy, private, hdesk) = (FakeWeb::start(), FakeWeb::start(), Hdesk::new());
    proxy.page("/tides", "Tides", PAGES[1]);
    proxy.serve("/moved", Page::redirect(&private.page("/secret", "Secret", "The tidal range is secret.")));
    hdesk.run(&["config", "set", "search.proxy", &proxy.url]).exits(0);
    // The name is reserved never to exist, so only the test's proxy can answer for it.
    let report =
        hdesk.json(&["research", "run", "tidal range http://site.invalid/tides http://site.invalid/moved"]);
    assert_eq!(report["sources"][0]["url"], "http://site.invalid/tides");
    assert_eq!(report["skipped"][0]["reason"]["code"], "page.private");
    assert!(private.fetches().is_empty() && proxy.fetches().len() == 2);
}

#[test]
fn doctor_names_the_window_and_a_refused_key_without_repeating_it() {
    let quirks = Quirks { key: Some("the-right-key".into()), window: Some(4096), ..Quirks::default() };
    let model = FakeModel::with(quirks, |_| Reply::text("OK"));
    let doctor = |key| Hdesk::new().env("LLM_BASE_URL", &model.url).env("LLM_API_KEY", key).run(&["doctor"]);
    assert!(doctor("the-right-key").exits(0).stdout.contains("4096 tokens"));
    let refused = doctor("the-wrong-key").exits(3).stdout;
    assert!(refused.contains("refused the API key") && !refused.contains("the-wrong-key"), "{refused}");
}
