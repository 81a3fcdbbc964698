//! Fetching from the test's own server.

use hermes_fakes::web::{FakeWeb, Page};

use super::*;
use crate::Clock;

fn pages() -> (tempfile::TempDir, Pages) {
    let (folder, context) = Context::for_test(Clock::default(), &[]);
    (folder, Pages::new(context))
}

#[test]
fn page_faults_are_worded() {
    crate::error::assert_worded::<PageFault>();
}

#[tokio::test]
async fn a_private_address_is_not_contacted_unless_allowed() {
    let ((_folder, pages), web) = (pages(), FakeWeb::start());
    let url = web.page("/tides", "Tides", "Two a day.");
    assert_eq!(pages.fetch(&url, false).await.unwrap_err().code, "page.private");
    // The resolver refuses by itself, whatever the name looks like.
    let by_name = pages
        .admit(url.replace("127.0.0.1", "localhost").parse().unwrap(), &Proxy::None, true)
        .await
        .unwrap();
    let refused = pages.guarded_client().await.unwrap().get(by_name.url.clone()).send().await.unwrap_err();
    assert_eq!(failure(&by_name, refused).code, "page.private");
    assert!(web.fetches().is_empty());

    let moved = web.serve("/moved", Page::redirect("/tides#top"));
    let page = pages.fetch(&moved, true).await.unwrap();
    assert_eq!((page.url, page.title, page.text), (url, "Tides".into(), "Two a day.".into()));
}

#[tokio::test]
async fn what_cannot_be_read_is_named() {
    let ((_folder, pages), web) = (pages(), FakeWeb::start());
    for (page, code) in [
        (Page::status(403), "page.refused"),
        (Page::redirect("/page"), "page.redirects"),
        (Page::redirect("file:///notes.txt"), "page.bad_address"),
        (Page::bytes("image/png", b"PNG".into()), "page.unsupported"),
        (Page::bytes("text/html", b"<script>render()</script>".into()), "document.no_text"),
        (Page::bytes("text/html", vec![b'a'; 11 << 20]), "http.too_large"),
    ] {
        assert_eq!(pages.fetch(&web.serve("/page", page), true).await.unwrap_err().code, code);
    }
}

#[tokio::test]
async fn a_declared_charset_is_obeyed_and_a_guess_is_named() {
    let ((_folder, pages), web) = (pages(), FakeWeb::start());
    let text = "新能源汽车的电池成本今年又下降了";
    for (kind, meta, outcome) in [
        ("text/html", "<meta charset=gb2312>", Ok(None)),
        ("text/html; charset=GBK", "<meta charset=utf-8>", Ok(None)),
        ("text/html; charset=none", "", Ok(Some("base.encoding_guessed"))),
        ("text/html; charset=utf-8", "", Err("base.wrong_encoding")),
    ] {
        let body = encoding_rs::GBK.encode(&format!("{meta}<p>{text}")).0.into_owned();
        match pages.fetch(&web.serve("/page", Page::bytes(kind, body)), true).await {
            Ok(page) => {
                assert_eq!(page.text, text);
                assert_eq!(Ok(page.warnings.first().map(|warning| warning.code.as_str())), outcome);
            }
            Err(error) => assert_eq!(Err(error.code.as_str()), outcome),
        }
    }
}
