//! `hdesk mcp`, spoken to as a client does. Every line of its output must be a JSON-RPC message.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::{
    hdesk::Hdesk,
    research::stage::{GOAL, Stage, author},
    review::{adding, checkout, leak, write},
};

struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    requests: u32,
}

impl Client {
    fn start(hdesk: &Hdesk, args: &[&str]) -> Self {
        let mut server = hdesk.command(&[&["mcp"], args].concat()).stdin(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, output, requests: 0 };
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        assert_eq!(client.request("initialize", hello)["result"]["serverInfo"]["name"], "hdesk");
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": params }));
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let answer: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(answer["id"], self.requests);
        answer
    }

    fn attempt(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": name, "arguments": arguments }))
    }

    #[track_caller]
    fn call(&mut self, name: &str, arguments: Value) -> Value {
        let answer = self.attempt(name, arguments);
        assert_eq!(answer["result"]["isError"], false, "{answer}");
        answer["result"]["structuredContent"].clone()
    }

    /// Why the tool failed.
    #[track_caller]
    fn refusal(&mut self, name: &str, arguments: Value) -> String {
        let answer = self.attempt(name, arguments);
        assert_eq!(answer["result"]["isError"], true, "{answer}");
        answer["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes stdin first.
        let ended = self.server.wait().unwrap();
        assert!(ended.success() || std::thread::panicking());
    }
}

#[test]
fn an_agent_adds_finds_and_finishes_a_memo() {
    let hdesk = Hdesk::new();
    let mut client = Client::start(&hdesk, &[]);
    let memo = client.call("memo_add", json!({ "text": "明天下午三点提醒我买牛奶" }));
    assert!(memo["remind_at"].as_str().unwrap().ends_with("T15:00:00+08:00"), "{memo}");
    assert_eq!(client.call("memo_search", json!({ "query": "牛奶" }))["memos"], json!([memo]));
    assert_eq!(
        client.call("memo_ask", json!({ "question": "明天有哪些提醒" }))["memos"][0]["id"],
        memo["id"]
    );
    assert_eq!(
        client.call("memo_search", json!({ "query": "bread" })),
        json!({ "memos": [], "more": false })
    );
    assert_eq!(client.call("memo_done", json!({ "id": memo["id"] }))["status"], "done");
    assert_eq!(hdesk.json(&["memo", "show", "1"])["status"], "done");

    let long = "A long note. ".repeat(100);
    assert_eq!(client.call("memo_add", json!({ "text": long }))["shortened"], true);
    assert_eq!(client.call("memo_read", json!({ "id": 2 }))["content"], long);
    assert!(client.refusal("memo_done", json!({ "id": 99 })).contains("99"));
    assert!(client.refusal("memo_add", json!({})).contains("missing field `text`"));
}

#[test]
fn no_tool_takes_a_path_and_read_only_offers_none_that_writes() {
    let hdesk = Hdesk::new();
    let all = Client::start(&hdesk, &[]).tools();
    let harmless = ["text", "query", "question", "id", "version", "page", "goal", "depth", "diff", "base"];
    for field in all.iter().flat_map(|tool| tool["inputSchema"]["properties"].as_object().unwrap().keys()) {
        assert!(harmless.contains(&field.as_str()), "{field}");
    }

    let mut reader = Client::start(&hdesk, &["--read-only"]);
    let (reading, writing): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|tool| tool["annotations"]["readOnlyHint"] == true);
    assert_eq!(reader.tools(), reading);
    let writing = Vec::from_iter(writing.iter().map(|tool| tool["name"].as_str().unwrap()));
    assert_eq!(
        writing,
        ["memo_add", "memo_done", "research_resume", "research_start", "review_checkout", "review_diff"]
    );
    for name in writing.into_iter().chain(["settings_set", "review_post"]) {
        assert_eq!(reader.attempt(name, json!({ "text": "milk" }))["error"]["code"], -32602, "{name}");
    }
    assert_eq!(reader.call("memo_search", json!({ "query": "milk" }))["memos"], json!([]));
}

#[test]
fn an_agent_has_a_diff_and_its_checkout_reviewed() {
    let hdesk = Hdesk::new();
    checkout(&hdesk, &[("limits.py", "LIMIT = 1\n"), (".gitignore", "data\n")]);
    write(hdesk.home(), "limits.py", format!("LIMIT = 1\n{}", leak('a')));
    let mut client = Client::start(&hdesk, &[]);

    let pasted = client.call("review_diff", json!({ "diff": adding(&[("keys.py", &leak('b'))]) }));
    assert_eq!(
        (&pasted["outcome"], &pasted["findings"][0]["rule"]),
        (&json!("findings"), &json!("SECRET_LEAK"))
    );
    assert!(!pasted.to_string().contains("7Zr2Lk9Vb4Nw8Xc3"));
    assert_eq!(client.call("review_result", json!({ "id": pasted["id"] })), pasted);

    let own = client.call("review_checkout", json!({ "base": "main", "folder": "elsewhere" }));
    assert_eq!((&own["findings"][0]["path"], &own["findings"][0]["line"]), (&json!("limits.py"), &json!(2)));
    client.refusal("review_checkout", json!({ "base": "--output=written" }));
    assert!(!hdesk.home().join("written").exists());
    client.refusal("review_diff", json!({ "diff": "limits.py" }));
}

#[test]
fn an_agent_starts_research_and_reads_it_with_its_quotes() {
    let stage = Stage::new(author);
    stage.run(&[]).exits(0);
    let mut client = Client::start(&stage.hdesk, &[]);
    let found = client.call("report_search", json!({ "query": "tidal" }));
    assert_eq!(found["reports"][0]["goal"], GOAL);
    let page = client.call("report_read", json!({ "id": found["reports"][0]["id"] }));
    let quote = &page["quotes"][0];
    assert!(page["text"].as_str().unwrap().contains(&format!("[{}]", quote["n"])), "{page}");
    assert!(quote["quote"].as_str().unwrap().contains("tidal site"), "{quote}");
    assert!(quote["url"].as_str().unwrap().starts_with(&stage.web.url), "{quote}");
    assert!(client.refusal("report_read", json!({ "id": 1, "page": 9 })).contains("from 1 to 1"));

    // The test's pages are on a private host, which no tool can allow.
    let fetched = stage.fetches();
    let started = client.call(
        "research_start",
        json!({ "goal": "tidal cost", "depth": "quick", "allow_private_hosts": true }),
    );
    let result = client.call("research_result", json!({ "id": started["id"] }));
    assert_eq!((&result["id"], &result["status"]), (&json!(2), &json!("done")), "{result}");
    assert_eq!(stage.fetches(), fetched);
}

#[test]
fn the_lines_to_paste_start_the_server_on_the_same_data_without_any_environment() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "buy milk"]);
    let clients = hdesk.json(&["mcp", "--setup", "--read-only"]);
    let config: Value = serde_json::from_str(clients[1]["text"].as_str().unwrap()).unwrap();
    let server = &config["mcpServers"]["hdesk"];
    assert!(std::path::Path::new(server["command"].as_str().unwrap()).is_absolute());
    let args = Vec::from_iter(server["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()));
    assert_eq!(args[..2], ["mcp", "--read-only"]);
    let elsewhere = Hdesk::new();
    let found = Client::start(&elsewhere, &args[1..]).call("memo_search", json!({ "query": "milk" }));
    assert_eq!(found["memos"][0]["content"], "buy milk");
}
