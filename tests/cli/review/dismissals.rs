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
