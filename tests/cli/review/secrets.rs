//! A secret that was found anywhere in a change is sent and stored nowhere.

use super::*;

const VALUE: &str = "Zq8vT3kLm29xWp4RbN7c";

fn named(value: &str) -> String {
    format!("db_password = \"{value}\"\n")
}

fn repeated(value: &str) -> String {
    format!("connect(\"{value}\")\n")
}

#[track_caller]
fn assert_nowhere(hdesk: &Hdesk, model: &FakeModel, part: &str) {
    let sent: String = model.requests().iter().map(Request::text).collect();
    assert!(sent.contains("connect(\"[hidden]\")") && !sent.contains(part), "the model got it");
    for entry in fs::read_dir(hdesk.data_dir()).unwrap().map(Result::unwrap).filter(|it| it.path().is_file())
    {
        assert!(
            !String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).contains(part),
            "it is in {entry:?}"
        );
    }
}

#[test]
fn however_many_and_however_long_the_secrets_are() {
    for (count, repeats) in [(1200, 1), (200, 49), (2, 80)] {
        let model = claiming(vec![]);
        let hdesk = using(Hdesk::new(), &model);
        let values = || (0..count).map(|n| format!("{n:04}{}", VALUE.repeat(repeats)));
        let [keys, uses] =
            [named, repeated].map(|line| values().map(|value| line(&value)).collect::<String>());
        write(hdesk.home(), "a.diff", adding(&[("keys.py", &keys), ("uses.py", &uses)]));
        review(&hdesk, &["diff", "a.diff"], 1);
        assert_nowhere(&hdesk, &model, VALUE);
    }
}

#[test]
fn when_the_file_that_names_it_is_not_reviewed() {
    let generated = format!("# @generated\n{}", named(VALUE));
    for (path, before, after) in [
        ("keys.py", named(VALUE), String::new()),
        ("local/keys.py", named(VALUE), "x = 1\n".to_owned()),
        ("vendor/keys.py", "x = 1\n".to_owned(), named(VALUE)),
        ("keys.py", "x = 1\n".to_owned(), generated),
    ] {
        let model = claiming(vec![]);
        let hdesk = using(Hdesk::new(), &model);
        checkout(&hdesk, &[(path, &before), (".hermes.yml", "ignore_files: [local/]")]);
        write(hdesk.home(), "uses.py", repeated(VALUE));
        match after.as_str() {
            "" => fs::remove_file(hdesk.home().join(path)).unwrap(),
            after => write(hdesk.home(), path, after),
        }
        review(&hdesk, &["local"], 0);
        assert_nowhere(&hdesk, &model, VALUE);

        let pull = Pull::new("me/shop", 1, "Connect").file(path, &before, &after).file(
            "uses.py",
            "",
            &repeated(VALUE),
        );
        let (github, model) = (github_with(pull), claiming(vec![]));
        github.set_file("me/shop", ".hermes.yml", "ignore_files: [local/]");
        let hdesk = using(signed_in(&github), &model);
        review(&hdesk, &["pr", PULL], 0);
        assert_nowhere(&hdesk, &model, VALUE);
    }
}

#[test]
fn when_it_is_short_wrapped_or_holds_another_secret() {
    let wrapped = format!(
        "--- a/k.py\n+++ b/k.py\n@@ -1,3 +1,3 @@\n db_password = (\n-    read()\n+    \"{VALUE}\"\n )\n"
    );
    let nested = format!("Hs6Jd1Fg{VALUE}");
    for (diff, secret) in [
        (adding(&[("k.py", &named("Xk3$9pq")), ("uses.py", &repeated("Xk3$9pq"))]), "Xk3$9pq"),
        (wrapped + &adding(&[("uses.py", &repeated(VALUE))]), VALUE),
        (adding(&[("k.py", &named(&nested)), ("uses.py", &(named(VALUE) + &repeated(&nested)))]), "Hs6Jd1Fg"),
    ] {
        let model = claiming(vec![]);
        let hdesk = using(Hdesk::new(), &model);
        write(hdesk.home(), "a.diff", diff);
        review(&hdesk, &["diff", "a.diff"], 1);
        assert_nowhere(&hdesk, &model, secret);
    }
}
