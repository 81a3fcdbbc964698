//! A small web: pages, and all six search providers over them. Any provider's base URL is [`FakeWeb::url`].

mod providers;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, Uri},
    response::{IntoResponse, Response},
};

use crate::Server;

/// The only key that the providers accept.
pub const KEY: &str = "fake-search-key";

pub struct FakeWeb {
    pub url: String,
    site: Shared,
    _server: Server,
}

#[derive(Debug, Clone, Default)]
pub struct Page {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

#[derive(Debug, Clone, Copy)]
pub enum SearchFault {
    Status(u16),
    /// No results, and a list of SearXNG's engines that did not respond.
    EnginesDown,
    /// A challenge page under HTTP 200.
    Captcha,
    /// Zhipu's 429 for a spent balance.
    NoBalance,
    /// Finds only what holds every word, as Wikipedia and arXiv do.
    WantsEveryWord,
}

#[derive(Clone)]
struct Listing {
    url: String,
    title: String,
    text: String,
}

#[derive(Default)]
struct Site {
    pages: Vec<(String, Page)>,
    listings: Vec<Listing>,
    fault: Option<SearchFault>,
    search_delay: Duration,
    page_delay: Duration,
    searches: Vec<String>,
    fetches: Vec<String>,
}

type Shared = Arc<Mutex<Site>>;

impl FakeWeb {
    pub fn start() -> Self {
        let site = Shared::default();
        let server =
            Server::start(Router::new().merge(providers::router()).fallback(page).with_state(site.clone()));
        Self { url: server.url.clone(), site, _server: server }
    }

    /// Serves an article with a paragraph for each line of `text`, lists it in search, and gives its address.
    pub fn page(&self, path: &str, title: &str, text: &str) -> String {
        let paragraphs: String = text.lines().map(|line| format!("<p>{}</p>", escape(line))).collect();
        let html = format!("<title>{}</title><nav>Home</nav><article>{paragraphs}</article>", escape(title));
        let url = self.serve(path, Page::bytes("text/html; charset=utf-8", html.into()));
        self.list(&url, title, text);
        url
    }

    /// Serves `page` without listing it, and gives its address.
    pub fn serve(&self, path: &str, page: Page) -> String {
        self.site.lock().unwrap().pages.push((path.into(), page));
        format!("{}{path}", self.url)
    }

    /// Lists an address in search. Every query finds every listing, those that share most words with it first.
    pub fn list(&self, url: &str, title: &str, text: &str) {
        self.site.lock().unwrap().listings.push(Listing {
            url: url.into(),
            title: title.into(),
            text: text.into(),
        });
    }

    pub fn fail_searches(&self, fault: Option<SearchFault>) {
        self.site.lock().unwrap().fault = fault;
    }

    pub fn delay(&self, search: Duration, page: Duration) {
        let mut site = self.site.lock().unwrap();
        (site.search_delay, site.page_delay) = (search, page);
    }

    /// The query of each search so far.
    pub fn searches(&self) -> Vec<String> {
        self.site.lock().unwrap().searches.clone()
    }

    /// The path of each page asked for so far.
    pub fn fetches(&self) -> Vec<String> {
        self.site.lock().unwrap().fetches.clone()
    }
}

impl Page {
    pub fn bytes(content_type: &str, body: Vec<u8>) -> Self {
        Self { status: 200, headers: vec![("content-type", content_type.into())], body }
    }

    pub fn status(status: u16) -> Self {
        Self { status, ..Self::default() }
    }

    pub fn redirect(location: &str) -> Self {
        Self { status: 302, headers: vec![("location", location.into())], body: Vec::new() }
    }
}

/// Answers by path alone, so it also plays an HTTP proxy.
async fn page(State(site): State<Shared>, uri: Uri) -> Response {
    let (page, delay) = {
        let mut site = site.lock().unwrap();
        site.fetches.push(uri.path().into());
        let page = site.pages.iter().rfind(|(path, _)| path == uri.path());
        (page.map_or(Page::status(404), |(_, page)| page.clone()), site.page_delay)
    };
    tokio::time::sleep(delay).await;
    let mut response = (StatusCode::from_u16(page.status).unwrap(), page.body).into_response();
    for (name, value) in page.headers {
        response.headers_mut().insert(name, value.parse().unwrap());
    }
    response
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
