//! A true finding is not lost: not to the second pass, a cap, the cache or a later review.

use super::{scripted::*, *};

const RETURNS: &str = "def take_back(loans):\n    for loan in loans:\n        for page in loan.pages:\n            \
    deposit.pay_out(loan.member, loan.deposit)\n";
const PAID_TWICE: Bug = Bug {
    problem: "The deposit is paid out once for every page.",
    ..Bug::new("returns.py", "deposit.pay_out(loan.member", &["for page in loan.pages"])
};

/// Among the findings, leaving out the rule's remark on tests.
fn errors(result: &Value) -> Vec<String> {
    found(result).into_iter().filter(|name| !name.starts_with("TEST_MISSING")).collect()
}

#[test]
fn the_second_pass_sees_the_other_file_and_a_fix_there_is_seen() {
    let model = knowing(&[Bug::new(
        "bill.py",
        "due = price - waiver(member)",
        &["return member.credit, member.reason"],
    )]);
    let hdesk = on_branch(&model, &[("bill.py", "due = price\n"), ("waivers.py", "pass\n")]);
    write(hdesk.home(), "bill.py", "due = price - waiver(member)\n");
    write(hdesk.home(), "waivers.py", "def waiver(member):\n    return member.credit, member.reason\n");
    commit(&hdesk, "Waive");
    assert_eq!(errors(&review(&hdesk, &["local"], 1)), ["LOGIC bill.py:1"]);

    write(hdesk.home(), "waivers.py", "def waiver(member):\n    return member.credit\n");
    commit(&hdesk, "Give a number");
    let shown = hdesk.run(&["review", "local"]).exits(0).stdout;
    assert!(shown.contains("Fixed\n  bill.py:1") && shown.contains("LGTM"), "{shown}");
    assert_eq!(review(&hdesk, &["figures"], 0)["rules"][0]["accepted"], 1);
    assert_eq!(review(&hdesk, &["local"], 0)["fixed"], json!([]));
}

#[test]
fn an_open_finding_outlasts_a_silent_model_an_edit_and_a_rename_until_it_is_fixed() {
    let (model, fall_silent) = forgetful(&[PAID_TWICE]);
    let hdesk = on_branch(&model, &[("other.py", "pass\n")]);
    let with = |path: &str, code: &str, exit| {
        write(hdesk.home(), path, code);
        commit(&hdesk, "Step");
        review(&hdesk, &["local"], exit)
    };
    let name = with("returns.py", RETURNS, 1)["findings"][0]["fingerprint"].clone();
    fall_silent();
    let documented = RETURNS.replacen('\n', "\n    \"\"\"At closing time.\"\"\"\n", 1);
    let result = with("returns.py", &documented, 1);
    assert_eq!(
        (errors(&result), &result["findings"][0]["fingerprint"]),
        (vec!["LOGIC returns.py:5".into()], &name)
    );
    assert_eq!(result["carried"][0], result["findings"][0]["id"]);

    review(&hdesk, &["local", "--no-model"], 0);
    let edited = documented.replace("loan.deposit)", "loan.deposit, now)");
    assert_eq!(errors(&with("returns.py", &edited, 1)), ["LOGIC returns.py:5"]);
    git(hdesk.home(), &["mv", "returns.py", "desk.py"]);
    assert_eq!(errors(&with("desk.py", &edited, 1)), ["LOGIC desk.py:5"]);

    // Another branch is other work: nothing is open there, and nothing was fixed.
    git(hdesk.home(), &["checkout", "-q", "-b", "elsewhere", "main"]);
    let other = with("other.py", "x = 1\n", 0);
    assert_eq!((&other["outcome"], &other["fixed"]), (&json!("lgtm"), &json!([])));
    git(hdesk.home(), &["checkout", "-q", "topic"]);
    let mended = with("desk.py", &edited.replace("for page in loan.pages", "if loan.deposit"), 0);
    assert_eq!((errors(&mended), places(&mended, "fixed")), (vec![], vec!["desk.py:5".into()]));
}

#[test]
fn a_model_that_fails_fixes_nothing() {
    let model = FakeModel::start(|request| match request.user().contains("RUN = 2") {
        true => Reply::error(401, "Incorrect API key"),
        false => judge(request, &[PAID_TWICE], false),
    });
    let hdesk = on_branch(&model, &[("returns.py", "")]);
    write(hdesk.home(), "returns.py", RETURNS);
    review(&hdesk, &["local"], 1);
    write(hdesk.home(), "returns.py", "RUN = 2\n");
    let result = review(&hdesk, &["local"], 3);
    assert_eq!(errors(&result), ["LOGIC returns.py:4"]);
    write(hdesk.home(), "returns.py", "RUN = 3\n");
    assert_eq!(places(&review(&hdesk, &["local"], 0), "fixed"), ["returns.py:4"]);
}

#[test]
fn a_job_with_no_database_carries_what_was_posted() {
    let (model, fall_silent) = forgetful(&[PAID_TWICE]);
    let github = github_with(Pull::new("me/shop", 1, "Take back").file("returns.py", "", RETURNS));
    let job = |exit| review(&using(signed_in(&github), &model), &["pr", PULL, "--post"], exit);
    job(1);
    fall_silent();
    github.push(PULL, "returns.py", &format!("import deposit\n{RETURNS}"));
    assert_eq!(errors(&job(1)), ["LOGIC returns.py:5"]);
    github.push(PULL, "returns.py", &RETURNS.replace("for page in loan.pages", "if loan.deposit"));
    assert_eq!(places(&job(0), "fixed"), ["returns.py:4"]);
}

#[test]
fn a_rules_finding_is_said_to_be_fixed_and_one_that_was_only_rewritten_is_not() {
    let hdesk = Hdesk::new();
    checkout(&hdesk, &[("a.py", "")]);
    let fixed = |code: &str| {
        write(hdesk.home(), "a.py", code);
        places(&review(&hdesk, &["local"], 0), "fixed")
    };
    assert!(fixed("logger.info(\"%s of %s\", done)\n").is_empty());
    assert!(fixed("logger.info(\"%s out of %s\", done)\n").is_empty());
    assert_eq!(fixed("logger.info(\"%s out of %s\", done, total)\n"), ["a.py:1"]);
}

#[test]
fn a_dismissed_warning_hides_no_later_error_on_the_same_line() {
    let ignored =
        Bug { problem: "Nobody reads the result.", level: "warning", evidence: &["if loan"], ..PAID_TWICE };
    let model = knowing(&[ignored, PAID_TWICE]);
    let hdesk = on_branch(&model, &[("returns.py", "")]);
    write(hdesk.home(), "returns.py", RETURNS.replace("for page in loan.pages", "if loan.deposit"));
    dismiss_first(&hdesk, &review(&hdesk, &["local"], 0), "missing-context");
    write(hdesk.home(), "returns.py", RETURNS);
    assert_eq!(errors(&review(&hdesk, &["local"], 1)), ["LOGIC returns.py:4"]);
}

#[test]
fn only_a_refutation_filters_a_finding_and_a_restored_one_stays() {
    let claims = ["first(a)", "second(b)", "third(c)", "invented(d)"].map(|quote| claim(quote, "error"));
    let model = FakeModel::start(move |request| match request.wants("findings") {
        true => answer(request, &claims),
        false => Reply::json(
            json!({ "verdicts": [{ "reason": "It is checked above.", "verdict": "Refuted" }, "stands", "no idea"] }),
        ),
    });
    let hdesk = on_branch(&model, &[("a.py", "")]);
    write(hdesk.home(), "a.py", "first(a)\nsecond(b)\nthird(c)\n");
    let result = review(&hdesk, &["local"], 1);
    assert_eq!(
        (places(&result, "findings"), model.requests().len()),
        (vec!["a.py:2".into(), "a.py:3".into()], 2)
    );
    let by_filter =
        |name: &str| result["filtered"].as_array().unwrap().iter().find(|it| it["filter"] == name).unwrap();
    assert_eq!(by_filter("refuted")["reason"], "It is checked above.");
    assert_eq!(by_filter("unplaced")["reason"], "The code that it quotes was not found");
    let id = by_filter("refuted")["id"].to_string();
    assert!(hdesk.run(&["review", "show", "1"]).stdout.contains(&format!("#{id} a.py:1")));

    let errors_after = |args: &[&str]| {
        review(&hdesk, &[&["restore", &id], args].concat(), 0);
        review(&hdesk, &["show", "1"], 0)["counts"]["error"].clone()
    };
    assert_eq!([errors_after(&[]), errors_after(&["--undo"]), errors_after(&[])], [3, 2, 3]);
    write(hdesk.home(), "a.py", "import b\nfirst(a)\nsecond(b)\nthird(c)\n");
    assert_eq!(places(&review(&hdesk, &["local"], 1), "findings"), ["a.py:2", "a.py:3", "a.py:4"]);
    assert!(hdesk.run(&["review", "restore", "999"]).exits(2).stderr.contains("no finding 999"));
}

#[test]
fn what_the_cap_hides_is_filtered_and_can_be_restored() {
    let lines: Vec<String> = (0..7).map(|n| format!("shelve(book_{n})")).collect();
    let model = claiming(lines.iter().map(|line| claim(line, "error")).collect());
    let hdesk = on_branch(&model, &[("a.py", "")]);
    write(hdesk.home(), "a.py", lines.join("\n"));
    let result = review(&hdesk, &["local"], 1);
    assert_eq!(
        (places(&result, "filtered"), &result["held_back"]),
        (vec!["a.py:6".into(), "a.py:7".into()], &json!(2))
    );
    assert!(text(&result["filtered"][0]["reason"]).contains("five findings"));
    review(&hdesk, &["restore", &result["filtered"][1]["id"].to_string()], 0);
    let later = review(&hdesk, &["show", "1"], 0);
    assert_eq!((places(&later, "filtered"), &later["counts"]["error"]), (vec!["a.py:6".into()], &json!(6)));
}

#[test]
fn the_model_may_ask_for_one_test_beside_an_error_on_the_same_line() {
    let said = |quote: &str, rule: &str, problem: &str| json!({ "quote": quote, "rule": rule, "level": "error", "problem": problem });
    let model = claiming(vec![
        said("deposit.pay_out", "LOGIC", PAID_TWICE.problem),
        said("for loan in loans", "TEST_MISSING", "No test returns an empty list."),
        said("deposit.pay_out", "TEST_MISSING", "No test has a loan without a deposit."),
    ]);
    let hdesk = on_branch(&model, &[("returns.py", "")]);
    write(hdesk.home(), "returns.py", RETURNS);
    let result = review(&hdesk, &["local"], 1);
    assert_eq!(found(&result), ["LOGIC returns.py:4", "TEST_MISSING returns.py:2"]);
    assert_eq!(
        (&result["findings"][1]["level"], places(&result, "filtered")),
        (&json!("info"), vec!["returns.py:4".into()])
    );
}

#[test]
fn a_finding_follows_its_code_into_another_file() {
    let (model, fall_silent) = forgetful(&[PAID_TWICE]);
    let hdesk = on_branch(&model, &[("returns.py", "")]);
    write(hdesk.home(), "returns.py", RETURNS);
    commit(&hdesk, "Take back");
    review(&hdesk, &["local"], 1);
    fall_silent();
    write(hdesk.home(), "returns.py", "from desk import take_back\n");
    write(hdesk.home(), "desk.py", RETURNS);
    commit(&hdesk, "Move");
    assert_eq!(errors(&review(&hdesk, &["local"], 1)), ["LOGIC desk.py:4"]);
}

#[test]
fn two_problems_under_one_rule_a_format_string_and_a_slip_in_the_quote_are_all_shown() {
    let model = FakeModel::start(|request| {
        let finding = |rule: &str, line: u32, quote: &str, problem: &str| json!({ "path": "a.py", "line": line, "rule": rule, "level": "error", "quote": quote, "problem": problem });
        let findings = [
            finding("CRASH", 1, "till.charge(order.total)", "Nothing has opened it yet."),
            finding("CRASH", 1, "till.charge(order.total)", "A draft lacks any amount."),
            finding("FORMAT_STRING", 2, "note = '%s %s' % (order,);", "One argument is missing."),
        ];
        let stands = json!({ "reason": "It does.", "verdict": "stands" });
        Reply::json(match request.wants("findings") {
            true => json!({ "findings": findings }),
            false => json!({ "verdicts": [stands, stands, stands] }),
        })
    });
    let hdesk = on_branch(&model, &[("a.py", "")]);
    write(hdesk.home(), "a.py", "till.charge(order.total)\nnote = '%s %s' % (order,)\n");
    assert_eq!(errors(&review(&hdesk, &["local"], 1)), ["CRASH a.py:1", "CRASH a.py:1", "LOGIC a.py:2"]);
}

#[test]
fn a_dismissed_query_hides_no_later_one_with_the_same_value() {
    let model = knowing(&[]);
    let hdesk = on_branch(&model, &[("a.py", "")]);
    let query = |name: &str| {
        format!("def {name}(who):\n    db.execute(f\"DELETE FROM {name} WHERE a = '{{who}}'\")\n")
    };
    write(hdesk.home(), "a.py", query("loans"));
    dismiss_first(&hdesk, &review(&hdesk, &["local"], 1), "missing-context");
    review(&hdesk, &["local"], 0);
    write(hdesk.home(), "a.py", query("loans") + &query("fines"));
    dismiss_first(&hdesk, &review(&hdesk, &["local"], 1), "missing-context");
    review(&hdesk, &["local"], 0);
}
