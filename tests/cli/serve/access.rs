//! Only the owner gets in.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    time::{Duration, Instant},
};

use hermes_core::api::{Access, commands};
use hermes_fakes::{Server, eventually};
use serde_json::{Value, json};

use super::served::{Events, Served, outcome};
use crate::hdesk::Hdesk;

/// The names of the fields that take text, a list or a switch, at any depth of a schema.
fn plain_fields(schema: &Value, names: &mut Vec<String>) {
    let fields = schema["properties"].as_object().into_iter().flatten();
    names.extend(fields.filter(|(_, field)| field.get("properties").is_none()).map(|(name, _)| name.clone()));
    match schema {
        Value::Object(parts) => parts.values().for_each(|part| plain_fields(part, names)),
        Value::Array(parts) => parts.iter().for_each(|part| plain_fields(part, names)),
        _ => {}
    }
}

#[test]
fn every_command_refuses_a_stranger_and_every_local_one_a_paired_device() {
    let hdesk = Hdesk::new();
    let served = Served::start(&hdesk);
    let listed: Vec<Value> = served.get("/api").bearer_auth(&served.token).send().unwrap().json().unwrap();
    // No command takes this, so none runs.
    let input = json!(7);
    let mut locals = 0;
    for command in commands().describe() {
        let name = command.name;
        assert_eq!(outcome(served.post(&format!("/api/{name}"), &input)), "401 serve.not_paired", "{name}");
        let entry = listed.iter().find(|entry| entry["name"] == name);
        if command.access == Access::Local {
            locals += 1;
            assert_eq!(outcome(served.request(name, &input)), "403 serve.only_at_home", "{name}");
            assert_eq!(entry, None);
        } else if command.is_stream {
            assert_eq!(Events::of(served.request(name, &input)).next_of("end")["code"], "api.bad_input");
        } else {
            assert_eq!(outcome(served.request(name, &input)), "400 api.bad_input", "{name}");
        }
        if command.access != Access::Local {
            let entry = entry.unwrap();
            assert_eq!((&entry["access"], &entry["input"]), (&json!(command.access), &command.input));
            let mut fields = Vec::new();
            plain_fields(&command.input, &mut fields);
            let reaches_the_host =
                ["file", "folder", "dir", "docs", "private", "proxy", "secret", "base_url"];
            fields.retain(|field| {
                reaches_the_host.iter().any(|word| field.split('_').any(|it| it == *word) || field == word)
            });
            // A switch that only narrows what is read.
            fields.retain(|field| field != "docs_only");
            assert_eq!(fields, Vec::<String>::new(), "{name}");
        }
        let followed = served.events(&format!("follow={name}&input=7")).next_of("end");
        assert_eq!(
            followed["code"] == "api.bad_input",
            command.is_stream && command.access <= Access::Read,
            "{name}"
        );
    }
    assert!(locals > 10 && listed.len() > 50, "{locals} and {}", listed.len());
    for path in ["/api", "/events"] {
        assert_eq!(outcome(served.get(path)), "401 serve.not_paired");
    }
    assert_eq!(outcome(served.request("app_quit", &json!({}))), "404 serve.no_such_command");
}

#[test]
fn a_link_pairs_one_browser_and_removal_ends_its_open_stream() {
    let hdesk = Hdesk::new();
    let served = Served::start(&hdesk);
    let phone = hdesk.json(&["device", "add", "phone"]);
    let code = phone["url"].as_str().unwrap().strip_prefix(&format!("{}/#pair=", served.url)).unwrap();
    let pair = || served.post("/pair", &json!({ "code": code })).header("origin", &served.url);
    let paired = pair().send().unwrap();
    let (cookie, flags) = paired.headers()["set-cookie"].to_str().unwrap().split_once(';').unwrap();
    assert!(flags.ends_with("Path=/; HttpOnly; SameSite=Strict"), "{flags}");
    assert_eq!(outcome(pair()), "403 serve.wrong_code");

    let with_cookie = |path| served.get(path).header("cookie", format!("other=1; {cookie}"));
    let mut events = Events::of(with_cookie("/events"));
    events.next_of("alive");
    let listed = hdesk.json(&["device", "list"]);
    assert_eq!((listed[0]["last_used_at"].is_null(), listed[1]["last_used_at"].is_null()), (true, false));
    for file in ["hermes.db", "hermes.db-wal"] {
        let stored = String::from_utf8_lossy(&fs::read(hdesk.data_dir().join(file)).unwrap()).into_owned();
        for key in [code, cookie.split_once('=').unwrap().1, phone["token"].as_str().unwrap()] {
            assert!(!stored.contains(key) && !stored.contains(&key.replace('-', "")), "{file}");
        }
    }

    hdesk.json(&["backup", "with-the-phone.db"]);
    hdesk.json(&["device", "remove", &phone["id"].to_string()]);
    let removed = Instant::now();
    assert!(events.take(10).count() < 10 && removed.elapsed() < Duration::from_secs(3));
    assert_eq!(outcome(with_cookie("/api")), "401 serve.not_paired");
    assert_eq!(
        outcome(served.get("/api").bearer_auth(phone["token"].as_str().unwrap())),
        "401 serve.not_paired"
    );
    hdesk.run(&["device", "remove", &phone["id"].to_string()]).exits(2);

    drop(served);
    hdesk.json(&["restore", "with-the-phone.db"]);
    assert_eq!(
        hdesk.json(&["device", "list"]).as_array().unwrap().len(),
        1,
        "a restore brings no device back"
    );
}

#[test]
fn only_our_own_names_and_pages_are_answered() {
    let hdesk = Hdesk::new();
    hdesk.json(&["config", "set", "serve.public_url", "https://desk.test"]);
    let served = Served::start(&hdesk);
    let own = format!("127.0.0.1:{}", served.process.port);
    for (host, origin, expected) in [
        (own.as_str(), served.url.as_str(), "200"),
        ("LOCALHOST:1", "http://localhost:1", "200"),
        ("[::1]:1", "http://[::1]:1", "200"),
        ("desk.test", "https://desk.test", "200"),
        (own.as_str(), "https://desk.test", "200"),
        ("other.test", "http://other.test", "403 serve.unknown_host"),
        ("desk.test.other.test", "http://desk.test.other.test", "403 serve.unknown_host"),
        ("127.0.0.1.other.test", "http://127.0.0.1.other.test", "403 serve.unknown_host"),
        (own.as_str(), "http://other.test", "403 serve.foreign_origin"),
        (own.as_str(), "http://127.0.0.1:1", "403 serve.foreign_origin"),
        (own.as_str(), "null", "403 serve.foreign_origin"),
    ] {
        let request = served.request("memo_counts", &json!({})).header("host", host).header("origin", origin);
        assert_eq!(outcome(request), expected, "{host} from {origin}");
    }
    assert_eq!(outcome(served.get("/").header("host", "other.test")), "403 serve.unknown_host");
    assert_eq!(outcome(served.get("/api/memo_empty_trash").bearer_auth(&served.token)), "405");
    let form =
        served.http.post(format!("{}/api/memo_counts", served.url)).header("content-type", "text/plain");
    assert_eq!(outcome(form.bearer_auth(&served.token).body("{}")), "415 serve.not_json");

    let tablet = hdesk.json(&["device", "add", "tablet"]);
    let pair = served.post("/pair", &json!({ "code": tablet["url"] })).header("origin", "https://desk.test");
    assert!(pair.send().unwrap().headers()["set-cookie"].to_str().unwrap().ends_with("; Secure"));
}

#[test]
fn size_attempts_and_connections_are_limited() {
    let hdesk = Hdesk::new();
    let served = Served::start(&hdesk);
    let connect = || TcpStream::connect(("127.0.0.1", served.process.port)).unwrap();
    let status_on = |mut stream: TcpStream| {
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    // Refused by its stated length, before any of it is sent; and without one, once it has passed the limit.
    let head = format!(
        "POST /api/capture_save HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\nContent-Type: application/json",
        served.token
    );
    let chunk = format!("Transfer-Encoding: chunked\r\n\r\n600000\r\n{}", " ".repeat(6 << 20));
    for rest in ["Content-Length: 999999999\r\n\r\n", chunk.as_str()] {
        let mut stream = connect();
        stream.write_all(format!("{head}\r\n{rest}").as_bytes()).unwrap();
        assert_eq!(status_on(stream), "413");
    }

    let wrong_key = || outcome(served.get("/api").bearer_auth("wrong"));
    assert!((0..20).all(|_| wrong_key() == "401 serve.not_paired"));
    assert_eq!(wrong_key(), "429 serve.too_many_attempts");
    served.call("memo_counts", json!({}));
    let pair = |code: &Value| outcome(served.post("/pair", &json!({ "code": code })));
    assert!((0..10).all(|_| pair(&json!("0000-0000-0000")) == "403 serve.wrong_code"));
    assert_eq!(pair(&hdesk.json(&["device", "add", "phone"])["code"]), "429 serve.too_many_attempts");

    let idle: Vec<TcpStream> = (0..256).map(|_| connect()).collect();
    assert_eq!(status_on(connect()), "503");
    drop(idle);
    let is_served =
        || served.get("/api").bearer_auth(&served.token).send().is_ok_and(|it| it.status() == 200);
    eventually("room again", || is_served().then_some(()));
}

#[test]
fn a_device_learns_no_key_and_reaches_no_private_host_through_a_task() {
    let careless = Server::quoting_refusals();
    let hdesk = Hdesk::new();
    fs::write(hdesk.home().join("notes.md"), "Sodium-ion cells cost $59 per kWh in 2025.").unwrap();
    let run = |more: &[&str]| {
        hdesk.run(
            &[&["research", "run", "What do sodium-ion cells cost?", "--docs", "notes.md"][..], more]
                .concat(),
        )
    };
    run(&["--allow-private-hosts"]).exits(0);
    hdesk.json(&[
        "config",
        "set",
        "model.base_url",
        &format!("{}/v1?key=planted-in-the-address", careless.url),
    ]);
    hdesk.json(&["config", "set", "model.name", "any"]);
    hdesk.json(&["config", "set", "model.api_key", "planted-as-a-key"]);
    run(&[]).exits(3);

    let served = Served::start(&hdesk);
    let steer = json!({ "id": 1, "from": 1, "request": format!("Also read {}/admin", careless.url) });
    assert_eq!(outcome(served.request("research_follow_up", &steer)), "400 serve.private_hosts");
    for key in ["model.base_url", "model.api_key", "serve.hosts"] {
        let set = served.request("device_set", &json!({ "key": key, "value": careless.url }));
        assert_eq!(outcome(set), "400 serve.only_at_home");
    }
    let failed = json!({ "id": 2, "version": 1, "after": 0 });
    for name in ["device_view", "settings_warnings", "research_task", "research_report", "research_events"] {
        let answer = served.call(name, failed.clone()).to_string();
        assert!(!answer.contains("planted"), "{name}: {answer}");
    }
}
