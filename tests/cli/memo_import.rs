//! Memo files as people and other programs write them, their limits, and exports that must not harm.

use hermes_fakes::eventually;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::hdesk::{Hdesk, Outcome};

fn import(hdesk: &Hdesk, name: &str, bytes: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    std::fs::write(hdesk.home().join(name), bytes).unwrap();
    hdesk.run(&[&["memo", "import", name, "--json"], flags].concat())
}

/// Each memo as its text, then ` @time` and ` done` if it has them.
fn saved(hdesk: &Hdesk) -> Vec<String> {
    let describe = |memo: &Value| {
        let time = memo["remind_at"].as_str().map(|time| format!(" @{time}")).unwrap_or_default();
        format!(
            "{}{time}{}",
            memo["content"].as_str().unwrap(),
            if memo["status"] == "已完成" { " done" } else { "" }
        )
    };
    hdesk.json(&["memo", "export"]).as_array().unwrap().iter().map(describe).collect()
}

/// `noted` is part of what is said on stderr; empty if nothing is.
#[track_caller]
fn check(name: &str, text: &str, memos: &[&str], noted: &str) {
    let hdesk = Hdesk::new();
    let said = import(&hdesk, name, text, &[]).exits(0).stderr;
    assert_eq!(saved(&hdesk), memos, "{text}");
    assert!(said.contains(noted) && said.is_empty() == noted.is_empty(), "{text}: {said}");
}

#[test]
fn a_guessed_encoding_is_named_and_a_label_replaces_it() {
    let (hdesk, russian) = (Hdesk::new(), b"- \xea\xf3\xef\xe8\xf2\xfc \xf5\xeb\xe5\xe1\n");
    let refusal = import(&hdesk, "a.md", russian, &["--encoding", "utf-8"]).exits(2).stderr;
    assert!(["a.md", "UTF-8", "--encoding"].iter().all(|part| refusal.contains(part)), "{refusal}");
    assert!(import(&hdesk, "a.md", russian, &[]).exits(0).stderr.contains("windows-1251"));
    assert_eq!(import(&hdesk, "b.md", b"- \xb3\xb1\xcf\xab\n", &["--encoding", "gbk"]).exits(0).stderr, "");
    assert_eq!(saved(&hdesk), ["купить хлеб", "潮汐"]);

    let line = b"{\"text\": \"\xc3\xf7\xcc\xec\"}\n";
    assert!(hdesk.run_with_input(&["memo", "parse"], line).exits(2).stderr.contains("--encoding"));
    let reading =
        hdesk.run_with_input(&["memo", "parse", "--json", "--encoding", "gbk"], line).exits(0).json();
    assert_eq!(reading["time_words"], json!(["明天"]));
}

#[test]
fn an_unclosed_quote_is_refused_by_its_line() {
    let hdesk = Hdesk::new();
    for rows in [
        "life,\"Buy a monitor\nwork,Call Bob\n",
        "life,\"Buy a monitor\nwork,\"Call Bob\"\n",
        "life,\"Buy a monitor",
    ] {
        let refusal =
            import(&hdesk, "a.csv", format!("category,content\nlife,milk\n{rows}"), &[]).exits(2).stderr;
        assert!(refusal.contains("line 3"), "{refusal}");
    }
    assert!(saved(&hdesk).is_empty());
    check(
        "a.csv",
        "category,content\nlife,\"two\nlines, \"\"quoted\"\"\"\nlife,27\" screen\n",
        &["two\nlines, \"quoted\"", "27\" screen"],
        "",
    );
}

#[test]
fn other_programs_columns_are_read_or_named() {
    let at_three = ["交表 @2099-05-26 15:00"];
    check("a.csv", "内容,日期,时间\n交表,2099/5/26,下午3点\n", &at_three, "");
    check("a.csv", "事项,提醒日期,提醒时间\n交表,2099-05-26,15:00\n", &at_three, "");
    check("a.csv", "Task,DATE\n交表,2099-05-26 15:00\n", &at_three, "");
    check(
        "a.csv",
        "Tasks\ntitle,date,due date,Priority\n交表,2020-01-01,2099-05-26 15:00,1\n",
        &at_three,
        "Priority, date",
    );
    check(
        "a.json",
        r#"[{"title": "交表", "due_date": "2099-05-26T15:00", "tags": ["a"]}]"#,
        &at_three,
        "tags",
    );
    check(
        "a.csv",
        "title,content,done\nTrip,Book the hotel,yes\nMilk,,\n",
        &["Trip\nBook the hotel done", "Milk"],
        "",
    );
    check("a.csv", "content,category,status\nmilk,ｌｉｆｅ,Done.\n", &["milk done"], "");
    check("a.csv", "content,remind_at,date\nmilk,,2099-05-26\n", &["milk"], "date");
    check("a.csv", "content,due\nmilk,soonish\n", &["milk"], "line 2 came in without “soonish”");
}

#[test]
fn only_the_tasks_of_a_markdown_file_become_memos() {
    check("a.md", "---\ntags:\n  - home\n  - todo\n---\n- milk\n", &["milk"], "3 lines");
    check("a.md", "---\n- milk\n---\n- eggs\n", &["milk", "eggs"], "");
    check(
        "a.md",
        "- milk\n\n```yaml\n# done\n- run: x\n```\n<!--\n- old\n-->\n- eggs\n",
        &["milk", "eggs"],
        "3 lines",
    );
    check("a.md", "- set up\n  ```\n  - run: x\n  ```\n", &["set up\n```\n- run: x\n```"], "");
    check("a.md", "```markdown\n- milk\n```\n", &["milk"], "");
    check(
        "a.md",
        "1.买菜\n2.PPT改一下\n3.交表\n4.3点开会\n\n3.14 is pi\n",
        &["买菜", "PPT改一下", "交表", "3点开会"],
        "1 line",
    );
    check("a.md", "## 已完成\n### 五月\n- 交表\n## 其他\n- 买菜\n", &["交表 done", "买菜"], "");
    let spaced =
        "-\u{a0}[\u{a0}]\u{a0}milk\u{a0}⏰\u{a0}2099-05-26\u{a0}15:00\n- ~~eggs~~ ⏰ 2099/5/26 3pm\n";
    check("a.md", spaced, &["milk @2099-05-26 15:00", "eggs @2099-05-26 15:00 done"], "");
    check("a.md", "- open \\\\nas\\docs and `a\\*b`\n", &["open \\\\nas\\docs and `a\\*b`"], "");
}

#[test]
fn markup_in_a_memo_is_exported_as_text() {
    let (hdesk, other) = (Hdesk::new(), Hdesk::new());
    for text in
        ["~~struck~~", "at ⏰ 2020-01-01 09:00", "![x](http://localhost/x)", "C:\\temp\\<dir>", "[x] a\n2.b"]
    {
        hdesk.json(&["memo", "add", text, "--no-reminder", "--category", "life"]);
    }
    let markdown = hdesk.run(&["memo", "export", "--format", "md"]).exits(0).stdout;
    assert!(markdown.contains("!\\[x]") && markdown.contains("temp\\\\\\<dir>"), "{markdown}");
    import(&other, "a.md", markdown, &[]).exits(0);
    assert_eq!(saved(&other), saved(&hdesk));
}

#[test]
fn an_export_never_replaces_the_database() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "milk"]);
    hdesk.run(&["memo", "export", "-o", "data/hermes.db"]).exits(2);
    assert_eq!(saved(&hdesk), ["milk"]);
}

#[test]
fn too_many_rows_are_refused_and_a_dry_run_saves_nothing() {
    let hdesk = Hdesk::new();
    assert!(import(&hdesk, "a.md", "- a\n".repeat(500_001), &[]).exits(2).stderr.contains("500000"));
    assert_eq!(
        import(&hdesk, "a.md", "- a\n- b\n", &["--dry-run"]).exits(0).json(),
        json!({"imported": 2, "skipped": 0})
    );
    assert!(saved(&hdesk).is_empty());
}

#[test]
fn a_save_goes_through_during_an_import_and_a_killed_import_is_finished_by_the_next() {
    const ROWS: i64 = 20_000;
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "list"]);
    let rows: String = (0..ROWS).map(|number| format!("row {number},life,no\n")).collect();
    std::fs::write(hdesk.home().join("a.csv"), format!("content,category,needs_reminder\n{rows}")).unwrap();
    let db = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    // A slow disk, so that the import outlasts the save on any machine.
    let slow = "CREATE TRIGGER slow AFTER INSERT ON memos BEGIN SELECT hex(zeroblob(500000)); END";
    db.execute_batch(slow).unwrap();
    let count = || db.query_row("SELECT count(*) FROM memos", [], |row| row.get::<_, i64>(0)).unwrap();
    let mut importing = hdesk.command(&["memo", "import", "a.csv"]).spawn().unwrap();
    eventually("the first rows", || (count() > 0).then_some(()));
    hdesk.json(&["memo", "add", "milk"]);
    importing.kill().and_then(|()| importing.wait()).unwrap();
    assert!(count() < ROWS, "the save waited for the whole import");
    db.execute_batch("DROP TRIGGER slow").unwrap();
    hdesk.json(&["memo", "import", "a.csv"]);
    assert_eq!(count(), ROWS + 1);
}
