//! A dismissal hides what was dismissed, and nothing else.

use super::*;

const FAULTY: &str = "cursor.execute(f\"DELETE FROM holds WHERE id = {key}\")\n";

#[track_caller]
fn review_in(hdesk: &Hdesk, folder: &str, diff: &str, code: i32) -> Value {
    write(hdesk.home(), &format!("{folder}/a.diff"), diff);
    let mut command = hdesk.command(&["review", "diff", "a.diff", "--json"]);
    crate::hdesk::Outcome::from(command.current_dir(hdesk.home().join(folder)).output().unwrap())
        .exits(code)
        .json()
}

#[test]
fn on_a_diff_it_holds_for_the_folders_repository_or_else_for_the_folder() {
    for reason in ["missing-context", "wrong-file"] {
        let (hdesk, diff) = (Hdesk::new(), adding(&[("app/db.py", FAULTY)]));
        let moved = adding(&[("app/db.py", &format!("import os\n{FAULTY}"))]);
        dismiss_first(&hdesk, &review_in(&hdesk, "a", &diff, 1), reason);
        review_in(&hdesk, "a", &moved, 0);
        review_in(&hdesk, "b", &diff, 1);

        for clone in ["one", "two"] {
            git(hdesk.home(), &["init", "-q", clone]);
            git(&hdesk.home().join(clone), &["remote", "add", "origin", "https://github.com/me/shop.git"]);
        }
        dismiss_first(&hdesk, &review_in(&hdesk, "one/app", &diff, 1), reason);
        assert_eq!(review_in(&hdesk, "two", &moved, 0)["scope"], "me/shop");
        review_in(&hdesk, "b", &diff, 1);
    }
}

#[test]
fn a_dismissed_secret_stays_dismissed_and_hides_no_other() {
    let hdesk = Hdesk::new();
    checkout(&hdesk, &[("keys.py", "")]);
    let with = |code: String, exit| {
        write(hdesk.home(), "keys.py", code);
        review(&hdesk, &["local"], exit)
    };
    dismiss_first(&hdesk, &with(leak('a'), 1), "missing-context");
    assert_eq!(found(&with(leak('b'), 1)), ["SECRET_LEAK keys.py:1"]);
    assert_eq!(found(&with(leak('b') + &leak('a'), 1)), ["SECRET_LEAK keys.py:1"]);
    with(format!("import os\n{}", leak('a')), 0);
}

#[test]
fn the_wrong_file_is_still_checked_for_secrets() {
    let hdesk = Hdesk::new();
    checkout(&hdesk, &[("db.py", "")]);
    write(hdesk.home(), "db.py", FAULTY);
    dismiss_first(&hdesk, &review(&hdesk, &["local"], 1), "wrong-file");
    write(hdesk.home(), "db.py", leak('a') + FAULTY);
    let result = review(&hdesk, &["local"], 1);
    assert_eq!(
        (found(&result), &result["outcome"]),
        (vec!["SECRET_LEAK db.py:1".into()], &json!("findings"))
    );
}

#[test]
fn any_machine_tells_a_posted_secret_from_the_next_by_markers_that_say_nothing_of_either() {
    let posted = |seed| {
        let github = github_with(Pull::new("me/shop", 1, "Add a key").file("keys.py", "", &leak(seed)));
        let name =
            review(&signed_in(&github), &["pr", PULL, "--post"], 1)["findings"][0]["fingerprint"].clone();
        (github, name)
    };
    let (github, name) = posted('a');
    assert_eq!(name, posted('b').1);
    let comments_after = |code: String| {
        github.push(PULL, "keys.py", &code);
        review(&signed_in(&github), &["pr", PULL, "--post"], 1);
        github.pull(PULL).comments.len()
    };
    assert_eq!(comments_after(format!("import os\n{}", leak('a'))), 1);
    assert_eq!(comments_after(leak('b')), 2);
    assert_eq!(comments_after(format!("import os\n{}", leak('b'))), 2);
}

#[test]
fn one_from_release_0403b98_holds_for_the_diff_that_it_was_made_on() {
    let hdesk = Hdesk::new();
    write(&hdesk.data_dir(), "hermes.db", include_bytes!("../../fixtures/reviews-0403b98.db"));
    assert_eq!(review(&hdesk, &["show", "1"], 0)["dismissed"].as_array().unwrap().len(), 2);
    let same = review_in(&hdesk, "a", &adding(&[("db.py", &(leak('a') + FAULTY))]), 0);
    assert_eq!(same["dismissed"].as_array().unwrap().len(), 2);
    assert_eq!(found(&review_in(&hdesk, "a", &adding(&[("db.py", &(leak('b') + FAULTY))]), 1)).len(), 2);
}

#[test]
fn one_of_the_models_findings_hides_itself_in_other_words_and_no_other_problem_on_its_line() {
    let said = |rule: &str, level: &str, problem: &str| json!({ "path": "orders.py", "quote": QUOTE, "rule": rule, "level": level, "problem": problem });
    let claims = [
        said("LOGIC", "warning", "The result of notify is ignored, so a failed delivery goes unnoticed."),
        said("CRASH", "warning", "A failed delivery is unnoticed because nothing checks the result."),
        said("LOGIC", "warning", "The owner gets a notify for each item, not once for the order."),
        said("LOGIC", "error", "A failed delivery goes unnoticed, and the refund is lost with it."),
    ];
    let model = FakeModel::start(move |request| {
        let run = (0..claims.len()).find(|run| request.user().contains(&format!("RUN = {run}")));
        answer(request, &claims[run.unwrap()..][..1])
    });
    let hdesk = using(Hdesk::new(), &model);
    let run = |run: usize, code| {
        write(hdesk.home(), "a.diff", adding(&[("orders.py", &format!("RUN = {run}\n{QUOTE}\n"))]));
        review(&hdesk, &["diff", "a.diff"], code)
    };
    dismiss_first(&hdesk, &run(0, 0), "missing-context");
    assert_eq!([run(1, 0), run(2, 0), run(3, 1)].map(|result| found(&result).len()), [0, 1, 1]);
}
