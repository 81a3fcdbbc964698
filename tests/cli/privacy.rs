//! Secrets stay out of everything that is stored or shown, and outside text stays text.

use std::{fs, path::Path};

use hermes_fakes::{
    Server,
    feishu::FakeFeishu,
    github::{FakeGithub, Pull, TOKEN},
    model::{FakeModel, Reply},
    web::FakeWeb,
};
use serde_json::json;

use crate::hdesk::Hdesk;

pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |entry: std::io::Result<fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => files_in(&path),
        path => vec![(path.display().to_string(), fs::read(path).unwrap())],
    };
    fs::read_dir(folder).unwrap().flat_map(read).collect()
}

#[test]
fn a_planted_secret_is_in_no_log_database_export_backup_or_message() {
    let planted = |name: &str| format!("planted-{name}-5f2c81d7");
    let server = Server::quoting_refusals();
    let hdesk = Hdesk::new().env("FEISHU_SECRET", &planted("from-environment"));
    let set = |key: &str, value: &str| drop(hdesk.run(&["config", "set", key, value]).exits(0));
    for key in
        ["model.base_url", "embedding.base_url", "hermes.base_url", "search.tavily_url", "github.api_url"]
    {
        set(key, &server.url);
    }
    for key in ["model.api_key", "embedding.api_key", "hermes.api_key", "search.tavily_key", "github.token"] {
        set(key, &planted(key));
    }
    set("feishu.webhook_url", &format!("{}/open-apis/bot/v2/hook/{}", server.url, planted("hook")));
    for (key, value) in [
        ("model.name", "m"),
        ("embedding.name", "e"),
        ("search.providers", "tavily"),
        ("memo.use_model", "true"),
    ] {
        set(key, value);
    }
    let outside = tempfile::tempdir().unwrap();
    let (diff, notes) = (outside.path().join("change.diff"), outside.path().join("notes.md"));
    fs::write(&diff, format!("--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+password = \"{}\"\n", planted("Xq9")))
        .unwrap();
    fs::write(&notes, "Tides rise twice a day.").unwrap();

    let runs: [(&[&str], i32); 11] = [
        (&["doctor"], 3),
        (&["memo", "add", "call home", "--remind-at", "2020-01-01 09:00"], 0),
        (&["remind", "--once"], 3),
        (&["research", "run", "tides", "--depth", "quick"], 3),
        (&["research", "run", "tides", "--docs", notes.to_str().unwrap()], 3),
        (&["research", "run", "tides", "--engine", "hermes"], 3),
        (&["review", "diff", diff.to_str().unwrap()], 3),
        (&["review", "pr", "me/shop#1"], 3),
        (&["config", "list"], 0),
        (&["backup", "copy.db"], 0),
        (&["export", "."], 0),
    ];
    let mut seen = Vec::new();
    for format in [&[][..], &["--json"]] {
        for (args, code) in runs {
            let run = hdesk.run(&[args, format].concat()).exits(code);
            seen.push((args.join(" "), (run.stdout + &run.stderr).into_bytes()));
        }
    }
    assert!(String::from_utf8_lossy(&seen[0].1).contains("[hidden]"), "the server did quote the keys");
    seen.extend(files_in(hdesk.home()));
    let holders: Vec<&str> = seen
        .iter()
        .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains("planted-"))
        .map(|(name, _)| name.as_str())
        .collect();
    assert_eq!(holders, [hdesk.data_dir().join("secrets.json").to_str().unwrap()]);
}

const HOSTILE: &str =
    "tides \x1b]0;title\x07\x1b[2J\u{9b}31m\u{202e} <at user_id=\"all\"></at> <script>alert(1)</script>";

#[test]
fn hostile_text_stays_text_in_the_terminal_feishu_and_the_html_export() {
    let (github, web, feishu) = (FakeGithub::start(), FakeWeb::start(), FakeFeishu::start());
    let code = format!("logger.info(\"%s %s {}\", one)\n", HOSTILE.replace('"', "'"));
    github.open(Pull::new("me/shop", 1, HOSTILE).file("a.py", "", &code));
    web.page("/tides", HOSTILE, &format!("The tides rise twice a day. {HOSTILE}"));
    let model = FakeModel::start(|request| match request.wants("findings") {
        true => Reply::json(json!({ "findings": [] })),
        false => Reply::text(format!("# {HOSTILE}\n\nThe tides rise twice a day [1]. {HOSTILE}")),
    });
    let hdesk = Hdesk::new()
        .env("GITHUB_API_URL", &github.url)
        .env("GITHUB_TOKEN", TOKEN)
        .env("SEARXNG_URL", &web.url)
        .env("FEISHU_WEBHOOK_URL", &feishu.webhook_url())
        .env("LLM_BASE_URL", &model.url)
        .env("LLM_MODEL", "any");

    let runs: [&[&str]; 12] = [
        &["memo", "add", HOSTILE, "--remind-at", "2020-01-01 09:00"],
        &["memo", "list"],
        &["memo", "export"],
        &["research", "run", HOSTILE, "--depth", "quick", "--allow-private-hosts"],
        &["research", "show", "1"],
        &["research", "list"],
        &["research", "timeline", "1"],
        &["review", "inbox"],
        &["review", "pr", "me/shop#1"],
        &["review", "list"],
        &["today"],
        &["search", "tides"],
    ];
    for args in runs {
        for format in [&[][..], &["--json"]] {
            let run = hdesk.run(&[args, format].concat()).exits(0);
            let shown = run.stdout + &run.stderr;
            assert!(shown.contains("tides"), "{args:?}: {shown}");
            assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{args:?}: {shown:?}");
        }
    }
    assert_eq!(hdesk.json(&["memo", "list"])[0]["content"], HOSTILE, "the text itself is never altered");

    hdesk.run(&["remind", "--once"]).exits(0);
    let pushed = feishu.texts().concat();
    assert!(pushed.contains("user_id") && !pushed.contains("<at"), "{pushed}");

    hdesk.run(&["research", "export", "1", "report.html"]).exits(0);
    let html = fs::read_to_string(hdesk.home().join("report.html")).unwrap();
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script"), "{html}");
}
