//! Code is read however it was saved or copied, or else named; what was not read is never green.

use super::*;

const QUERY: &str = "db.query(`SELECT * FROM users WHERE id = ${req.params.id}`)\n";
/// "# 查询订单的全部记录，然后删除" in GBK.
const GBK_COMMENT: &[u8] = b"# \xb2\xe9\xd1\xaf\xb6\xa9\xb5\xa5\xb5\xc4\xc8\xab\xb2\xbf\xbc\xc7\xc2\xbc\xa3\xac\xc8\xbb\xba\xf3\xc9\xbe\xb3\xfd";

fn utf_16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn code_beside_what_is_too_large_to_parse_is_read_and_the_rest_is_a_gap() {
    let hdesk = Hdesk::new();
    let data = format!("// {}\n", "1, ".repeat(300)).repeat(2800);
    write(hdesk.home(), "a.diff", adding(&[("a.ts", &format!("{QUERY}{data}"))]));
    assert_eq!(found(&review(&hdesk, &["diff", "a.diff"], 1)), ["SQL_INJECTION a.ts:1"]);

    let one_line = format!("const rows = [{}]; {QUERY}", "1, ".repeat(800_000));
    write(hdesk.home(), "a.diff", adding(&[("a.ts", &one_line)]));
    let result = review(&hdesk, &["diff", "a.diff"], 3);
    assert_eq!((skipped(&result), &result["complete"]), (vec!["a.ts too_large".into()], &json!(false)));
}

#[test]
fn code_that_the_parser_gives_up_on_is_not_green() {
    let hdesk = Hdesk::new();
    let tangle = format!("{}\n", "a<b<c<(d<e<".repeat(40)).repeat(3900);
    write(hdesk.home(), "a.diff", adding(&[("a.ts", &format!("{QUERY}{tangle}"))]));
    let result = hdesk.run(&["review", "diff", "a.diff", "--json"]).json();
    // Which of the two depends on the machine's speed.
    assert!(found(&result) == ["SQL_INJECTION a.ts:1"] || skipped(&result) == ["a.ts too_large"], "{result}");
}

#[test]
fn a_diff_from_a_terminal_or_a_mail_is_read() {
    let hdesk = Hdesk::new();
    let diff = format!("diff --git a/a.ts b/a.ts\nnew file mode 100644\n{}", adding(&[("a.ts", QUERY)]));
    let coloured = diff.lines().map(|line| format!("\x1b[32m{line}\x1b[m\n")).collect();
    for copy in ["   \n", "\r", "\r\r\n", "\n    ", "\n> "]
        .map(|end| diff.replace('\n', end))
        .into_iter()
        .chain([coloured])
    {
        write(hdesk.home(), "a.diff", &copy);
        assert_eq!(found(&review(&hdesk, &["diff", "a.diff"], 1)), ["SQL_INJECTION a.ts:1"], "{copy}");
    }
    write(hdesk.home(), "a.diff", diff.replace('\n', "\n| "));
    hdesk.run(&["review", "diff", "a.diff"]).exits(2);
}

#[test]
fn a_negated_pattern_takes_files_back_and_a_mistaken_one_is_named() {
    let hdesk = Hdesk::new();
    write(hdesk.home(), "a.diff", adding(&[("app/a.ts", QUERY), ("lib/a.ts", QUERY)]));
    write(hdesk.home(), ".hermes.yml", "ignore_files: [\"**/*.ts\", \"!app/**\"]");
    assert_eq!(found(&review(&hdesk, &["diff", "a.diff"], 1)), ["SQL_INJECTION app/a.ts:1"]);
    write(hdesk.home(), ".hermes.yml", "ignore_files: app/**, lib/**");
    assert!(hdesk.run(&["review", "diff", "a.diff"]).exits(1).stderr.contains("matches nothing"));
}

#[test]
fn a_guessed_encoding_is_named_and_a_given_one_is_obeyed() {
    let hdesk = Hdesk::new();
    let line = [b"cursor.execute(f\"DELETE FROM t WHERE id = {key}\")  ", GBK_COMMENT, b"\n"].concat();
    checkout(&hdesk, &[(".gitignore", "*.diff\n*.yml\n")]);
    write(hdesk.home(), "db.py", &line);
    write(hdesk.home(), "a.diff", [b"--- /dev/null\n+++ b/db.py\n@@ -0,0 +1 @@\n+", &line[..]].concat());
    write(hdesk.home(), "rules.yml", GBK_COMMENT);
    let run = |args: &[&str], more: &[&str]| hdesk.run(&[&["review"], args, more].concat());
    for (args, file) in [
        (&["local"][..], "db.py"),
        (&["diff", "a.diff"], "a.diff"),
        (&["local", "--config", "rules.yml"], "rules.yml"),
    ] {
        assert!(run(args, &[]).exits(1).stderr.contains(&format!("{file} was read as GBK")));
        let told = run(args, &["--encoding", "gbk"]).exits(1);
        assert!(told.stdout.contains("查询订单") && told.stderr.is_empty(), "{told:?}");
    }
    for args in [&["diff", "a.diff"][..], &["repo", "me/shop", "--config", "rules.yml"]] {
        assert!(run(args, &["--encoding", "utf-8"]).exits(2).stderr.contains("is not text in UTF-8"));
    }
    write(hdesk.home(), ".hermes.yml", GBK_COMMENT);
    assert!(run(&["local"], &[]).stderr.contains(".hermes.yml was read as GBK"));
    run(&["local"], &["--encoding", "utf-8"]).exits(2);
}

#[test]
fn code_that_cannot_be_decoded_is_a_gap_and_not_a_binary_file() {
    let hdesk = Hdesk::new();
    checkout(&hdesk, &[("a.ts", "")]);
    write(hdesk.home(), "a.ts", utf_16(QUERY));
    let result = review(&hdesk, &["local"], 3);
    assert_eq!(
        (skipped(&result), &result["error"]["code"]),
        (vec!["a.ts unavailable".into()], &json!("base.wrong_encoding"))
    );
    assert_eq!(found(&review(&hdesk, &["local", "--encoding", "utf-16le"], 1)), ["SQL_INJECTION a.ts:1"]);

    write(hdesk.home(), "a.diff", "diff --git a/a.ts b/a.ts\nBinary files a/a.ts and b/a.ts differ\n");
    assert_eq!(skipped(&review(&hdesk, &["diff", "a.diff"], 3)), ["a.ts unavailable"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf_8_is_read() {
    use std::os::unix::ffi::OsStrExt;
    let hdesk = Hdesk::new();
    checkout(&hdesk, &[("a.txt", "")]);
    fs::write(hdesk.home().join(std::ffi::OsStr::from_bytes(b"caf\xe9.ts")), QUERY).unwrap();
    assert_eq!(found(&review(&hdesk, &["local"], 1)), ["SQL_INJECTION caf\\xe9.ts:1"]);
    git(hdesk.home(), &["add", "*.ts"]);
    review(&hdesk, &["local"], 1);
}

#[test]
fn the_model_sees_the_end_of_a_very_long_added_line() {
    let model = claiming(vec![claim(QUOTE, "error")]);
    let hdesk = using(Hdesk::new(), &model);
    let code = format!("import os\n{}{QUOTE}\n", "step(order); ".repeat(400));
    write(hdesk.home(), "a.diff", adding(&[("a.py", &code)]));
    assert_eq!(found(&review(&hdesk, &["diff", "a.diff"], 1)), ["NULL_CHECK a.py:2"]);
}

#[test]
fn a_submodule_is_named_with_its_commits() {
    let hdesk = Hdesk::new();
    let (home, inner) = (hdesk.home(), hdesk.home().join("lib"));
    checkout(&hdesk, &[(".gitignore", "data/")]);
    git(home, &["init", "-q", "lib"]);
    let commit = || {
        git(&inner, &["commit", "-q", "--allow-empty", "-m", "Step"]);
        let head = Command::new("git").current_dir(&inner).args(["rev-parse", "HEAD"]).output().unwrap();
        String::from_utf8(head.stdout[..12].to_vec()).unwrap()
    };
    let names = |from: &str, to: &str| {
        let outcome = hdesk.run(&["review", "local"]).exits(0);
        assert!(outcome.stderr.contains(&format!("lib changed ({from} → {to})")), "{outcome:?}");
        assert!(!outcome.stdout.contains("Nothing to review"));
    };
    let first = commit();
    names("—", &first);
    git(home, &["add", "lib"]);
    names("—", &first);
    git(home, &["commit", "-q", "-m", "Add lib"]);
    assert_eq!(review(&hdesk, &["local"], 0)["outcome"], "empty");
    names(&first, &commit());
}

#[test]
fn a_file_that_a_diff_of_folders_only_names_is_named() {
    let hdesk = Hdesk::new();
    write(hdesk.home(), "a.diff", adding(&[("a.txt", "a")]) + "Only in new/app: db.py\n");
    assert!(hdesk.run(&["review", "diff", "a.diff"]).stderr.contains("not read: new/app/db.py"));
}
