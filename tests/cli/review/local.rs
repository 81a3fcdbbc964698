//! Checkouts and diffs, with no GitHub.

use super::*;

const DIFF: &str =
    "--- a/a.py\n+++ b/a.py\n@@ -1 +1,2 @@\n import logging\n+logging.info(\"%s of %s\", done)\n";

#[test]
fn a_checkout_is_reviewed_with_its_commits_and_uncommitted_work_whatever_its_diff_settings() {
    let hdesk = Hdesk::new();
    let home = hdesk.home();
    checkout(
        &hdesk,
        &[
            ("订单.py", BEFORE),
            ("staged.py", BEFORE),
            ("gone.py", "x = 1\n"),
            (".gitattributes", "*.py -diff\n"),
        ],
    );
    git(home, &["checkout", "-q", "-b", "topic"]);
    write(home, "订单.py", AFTER);
    git(home, &["commit", "-q", "-a", "-m", "Cancel holds"]);
    write(home, "staged.py", AFTER.replace('\n', "\r\n"));
    git(home, &["add", "staged.py"]);
    git(home, &["rm", "-q", "gone.py"]);
    write(home, "new folder/untracked.py", AFTER);
    write(home, "Cargo.lock", "version = 4\n");
    write(home, "logo.bin", b"\x89\0\0");
    for setting in [
        "diff.noprefix=true",
        "color.ui=always",
        "diff.external=false",
        "diff.context=0",
        "diff.relative=true",
    ] {
        let (key, value) = setting.split_once('=').unwrap();
        git(home, &["config", key, value]);
    }

    let result = review(&hdesk, &["local"], 1);
    let errors: Vec<String> = found(&result).into_iter().filter(|name| name.starts_with("SQL")).collect();
    assert_eq!(
        errors,
        ["new folder/untracked.py", "staged.py", "订单.py"].map(|path| format!("SQL_INJECTION {path}:4"))
    );
    assert_eq!(skipped(&result), ["Cargo.lock lock", "gone.py removed", "logo.bin binary"]);
    assert_eq!((&result["complete"], &result["rules_only"]), (&json!(true), &json!(true)));
    assert!(!found(&review(&hdesk, &["local", "--base", "HEAD"], 1)).concat().contains("订单"));
}

#[test]
fn a_clean_checkout_and_a_first_commit_are_no_errors() {
    let hdesk = Hdesk::new();
    git(hdesk.home(), &["init", "-q"]);
    assert_eq!(review(&hdesk, &["local"], 0)["outcome"], "empty");
    write(hdesk.home(), "a.py", AFTER);
    assert!(found(&review(&hdesk, &["local"], 1)).contains(&"SQL_INJECTION a.py:4".into()));
}

#[test]
fn wrong_input_exits_2_and_leaves_no_review() {
    let hdesk = Hdesk::new();
    write(hdesk.home(), "a.diff", DIFF);
    write(hdesk.home(), "prose.txt", "Dear reader\n");
    write(hdesk.home(), "bad.yml", "review:\n  level: loud\n");
    let refused = |args: &[&str], cause: &str| {
        let stderr = hdesk.run(&[&["review"], args].concat()).exits(2).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    };
    refused(&["local"], "not a git checkout");
    refused(&["diff", "missing.diff"], "does not exist");
    refused(&["diff", "prose.txt"], "not a unified diff");
    refused(&["diff", "a.diff", "--config", "bad.yml"], "line 2");
    refused(&["diff", "a.diff", "--require-model"], "LLM_BASE_URL");
    refused(&["pr", "shop"], "not a pull request");
    refused(&["inbox"], "token");
    refused(&["show", "7"], "no review 7");
    checkout(&hdesk, &[]);
    refused(&["local", "--base=--all"], "no branch");
    assert_eq!(review(&hdesk, &["list"], 0), json!([]));
}

#[test]
fn a_rules_only_review_says_so_and_never_says_lgtm() {
    let hdesk = Hdesk::new();
    let warned = hdesk.run_with_input(&["review", "diff", "-"], DIFF.as_bytes()).exits(0).stdout;
    assert!(
        warned.contains("warning a.py:2  LOG_PLACEHOLDER_MISMATCH")
            && warned.contains("1 warning · rules only"),
        "{warned}"
    );
    let clean =
        hdesk.run_with_input(&["review", "diff", "-"], DIFF.replace(" of %s", "").as_bytes()).exits(0).stdout;
    assert!(clean.contains("No findings (rules only)") && !clean.contains("LGTM"), "{clean}");
}

#[test]
fn annotations_keep_out_of_the_json() {
    let hdesk = Hdesk::new().env("GITHUB_ACTIONS", "true");
    write(hdesk.home(), "a.diff", DIFF.replace("a.py", "a,b.py"));
    let annotation = "::warning file=a%2Cb.py,line=2,endLine=2,title=LOG_PLACEHOLDER_MISMATCH::";
    assert!(hdesk.run(&["review", "diff", "a.diff"]).stdout.lines().any(|line| line.starts_with(annotation)));
    let outcome = hdesk.run(&["review", "diff", "a.diff", "--json"]);
    assert_eq!(found(&outcome.json()).len(), 1);
    assert!(outcome.stderr.starts_with(annotation), "{outcome:?}");
}

#[test]
fn a_dismissal_sticks_offers_a_setting_and_reaches_the_model_and_the_report() {
    let model = claiming(vec![]);
    let hdesk = using(Hdesk::new(), &model);
    checkout(&hdesk, &[("orders.py", BEFORE)]);
    write(hdesk.home(), "orders.py", AFTER);
    let first = review(&hdesk, &["local"], 1);
    let [error, warning] = [0, 1].map(|at| first["findings"][at]["id"].to_string());
    review(&hdesk, &["accept", &warning], 0);
    let dismissed =
        review(&hdesk, &["dismiss", &error, "--reason", "missing-context", "--note", "Ids are integers"], 0);
    assert!(text(&dismissed["offer"]["snippet"]).contains("orders.py: Ids are integers"));

    write(hdesk.home(), "orders.py", format!("import logging\n\n{AFTER}"));
    let later = review(&hdesk, &["local"], 0);
    assert_eq!(
        (later["dismissed"][0]["line"].as_u64(), &later["findings"][0]["triage"]["state"]),
        (Some(6), &json!("accepted"))
    );
    assert!(model.requests().last().unwrap().user().contains("Ids are integers"));
    let report = hdesk.run(&["review", "weekly"]).exits(0).stdout;
    assert!(
        report.contains("error: 0 accepted, 1 dismissed") && report.contains("## Missing context"),
        "{report}"
    );
    assert_eq!(
        review(&hdesk, &["figures"], 0)["rules"][1],
        json!({ "rule": "LOG_PLACEHOLDER_MISMATCH", "level": "warning", "accepted": 1, "dismissed": 0 })
    );

    review(&hdesk, &["reopen", &error], 0);
    review(&hdesk, &["local"], 1);
    review(&hdesk, &["dismiss", &error, "--reason", "wrong-file"], 0);
    assert_eq!(skipped(&review(&hdesk, &["local"], 0)), ["orders.py wrong_file"]);
}

#[test]
fn a_dismissal_follows_a_renamed_file_and_no_other() {
    let (hdesk, rest) = (Hdesk::new(), (0..40).map(|n| format!("LIMIT_{n} = {n}\n")).collect::<String>());
    checkout(&hdesk, &[("orders.py", &format!("{rest}{BEFORE}")), ("refunds.py", BEFORE)]);
    write(hdesk.home(), "orders.py", format!("{rest}{AFTER}"));
    let error = review(&hdesk, &["local"], 1)["findings"][0]["id"].to_string();
    review(&hdesk, &["dismiss", &error, "--reason", "missing-context"], 0);

    git(hdesk.home(), &["mv", "orders.py", "sales.py"]);
    assert_eq!(review(&hdesk, &["local"], 0)["dismissed"][0]["path"], "sales.py");
    write(hdesk.home(), "refunds.py", AFTER);
    assert_eq!(review(&hdesk, &["local"], 1)["findings"][0]["path"], "refunds.py");
}

#[test]
fn a_file_shows_its_five_worst_and_a_dismissal_makes_room_for_the_next() {
    let hdesk = Hdesk::new();
    let errors = (0..6).map(|n| format!("+cursor.execute(f\"DELETE FROM t{n} WHERE id = {{key{n}}}\")\n"));
    let diff = format!(
        "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,7 @@\n+logger.info(\"%s %s\", a)\n{}",
        errors.collect::<String>()
    );
    write(hdesk.home(), "a.diff", diff);
    let result = review(&hdesk, &["diff", "a.diff"], 1);
    assert_eq!(found(&result), [2, 3, 4, 5, 6].map(|line| format!("SQL_INJECTION a.py:{line}")));
    assert_eq!(result["held_back"], 2);
    review(&hdesk, &["dismiss", &result["findings"][0]["id"].to_string(), "--reason", "rule-too-broad"], 0);
    assert_eq!(found(&review(&hdesk, &["show", "1"], 0))[4], "SQL_INJECTION a.py:7");

    assert_eq!(review(&hdesk, &["list", "--search", "a.py"], 0)[0]["counts"]["error"], 5);
    review(&hdesk, &["delete", "1"], 0);
    assert_eq!(review(&hdesk, &["list", "--search", "a.py"], 0), json!([]));
}
