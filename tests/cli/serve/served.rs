//! `hdesk serve` with one device, and requests to it.

use std::{
    io::{BufRead, BufReader, Lines},
    time::Duration,
};

use hermes_fakes::Serving;
use reqwest::blocking::{Client, RequestBuilder, Response};
use serde_json::Value;

use crate::hdesk::Hdesk;

pub struct Served {
    pub url: String,
    pub token: String,
    pub process: Serving,
    pub http: Client,
}

impl Served {
    pub fn start(hdesk: &Hdesk) -> Self {
        let process = Serving::start(hdesk.command(&[]), 0, &[]);
        let token = hdesk.json(&["device", "add", "script"])["token"].as_str().unwrap().to_owned();
        let http = Client::builder().no_proxy().timeout(Duration::from_secs(60)).build().unwrap();
        Self { url: process.url.clone(), token, process, http }
    }

    /// Without a key, like [`Served::post`].
    pub fn get(&self, path: &str) -> RequestBuilder {
        self.http.get(format!("{}{path}", self.url))
    }

    pub fn post(&self, path: &str, body: &Value) -> RequestBuilder {
        self.http.post(format!("{}{path}", self.url)).json(body)
    }

    /// A command with the device's token.
    pub fn request(&self, name: &str, input: &Value) -> RequestBuilder {
        self.post(&format!("/api/{name}"), input).bearer_auth(&self.token)
    }

    #[track_caller]
    pub fn call(&self, name: &str, input: Value) -> Value {
        let response = self.request(name, &input).send().unwrap();
        let (status, answer) = (response.status(), response.json::<Value>().unwrap());
        assert_eq!(status, 200, "{name}: {answer}");
        answer
    }

    pub fn events(&self, query: &str) -> Events {
        Events::of(self.get(&format!("/events?{query}")).bearer_auth(&self.token))
    }
}

/// The status, and the code of the error if there is one, such as `401 serve.not_paired`.
pub fn outcome(request: RequestBuilder) -> String {
    let response = request.send().unwrap();
    assert!(response.headers().keys().all(|name| !name.as_str().starts_with("access-control")));
    let status = response.status().as_u16();
    let body = response.json::<Value>().unwrap_or_default();
    format!("{status} {}", body["code"].as_str().unwrap_or_default()).trim().to_owned()
}

pub struct Events {
    lines: Lines<BufReader<Response>>,
    pub last_id: String,
}

impl Events {
    pub fn of(request: RequestBuilder) -> Self {
        let response = request.send().unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self { lines: BufReader::new(response).lines(), last_id: String::new() }
    }

    /// The data of the next event with this name.
    #[track_caller]
    pub fn next_of(&mut self, wanted: &str) -> Value {
        self.take(100).find(|(name, _)| name == wanted).unwrap_or_else(|| panic!("no {wanted} came")).1
    }
}

impl Iterator for Events {
    type Item = (String, Value);

    fn next(&mut self) -> Option<Self::Item> {
        let (mut name, mut data) = (String::new(), Value::Null);
        loop {
            match self.lines.next()?.unwrap().split_once(": ") {
                Some(("event", value)) => name = value.to_owned(),
                Some(("data", value)) => data = serde_json::from_str(value).unwrap(),
                Some((_id, value)) => self.last_id = value.to_owned(),
                None => return Some((name, data)),
            }
        }
    }
}
