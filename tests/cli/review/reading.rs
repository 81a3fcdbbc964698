//! Reading a pull request from GitHub: settings, paging, moving heads, missing patches, limits and tokens.

use hermes_fakes::github::Fault;

use super::*;

#[test]
fn a_public_pull_request_is_reviewed_by_url_without_a_token_or_a_write() {
    let github = github_with(faulty_pull());
    let hdesk = Hdesk::new().env("GITHUB_API_URL", &github.url);
    let result = review(&hdesk, &["pr", "https://github.com/me/shop/pull/1/files"], 1);
    assert_eq!(found(&result)[..2], ["SQL_INJECTION orders.py:4", "LOG_PLACEHOLDER_MISMATCH orders.py:3"]);
    assert!(hdesk.run(&["review", "pr", PULL, "--post"]).exits(2).stderr.contains("token"));
    assert_eq!(github.count("POST"), 0);

    github.world().repos.get_mut("me/shop").unwrap().private_to = Some(vec![]);
    let failed = review(&hdesk, &["pr", PULL], 3);
    assert_eq!((&failed["complete"], &failed["error"]["code"]), (&json!(false), &json!("github.not_public")));
}

#[test]
fn settings_come_from_the_base_branch_as_it_is_now_or_else_from_this_computer() {
    let github = github_with(faulty_pull().file(".hermes.yml", "", "review:\n  enabled: false\n"));
    github.edit(PULL, |pull| pull.closed = true);
    let hdesk = signed_in(&github);
    assert_eq!(review(&hdesk, &["pr", PULL], 1)["config_source"], "defaults");

    write(hdesk.home(), "fast.yml", "review:\n  level: fast\n");
    review(&hdesk, &["repo", "me/shop", "--config", "fast.yml"], 0);
    assert_eq!(found(&review(&hdesk, &["pr", PULL], 1)), ["SQL_INJECTION orders.py:4"]);

    github.set_file("me/shop", ".hermes.yml", "ignore_files: [orders.py]\ncolour: red\n");
    let ignored = hdesk.run(&["review", "pr", PULL, "--json"]).exits(0);
    assert!(
        skipped(&ignored.json()) == ["orders.py ignored"] && ignored.stderr.contains("line 2"),
        "{ignored:?}"
    );
    review(&hdesk, &["pr", PULL, "--config", "fast.yml"], 1);

    github.set_file("me/shop", ".hermes.yml", "review:\n  enabled: false\n");
    assert_eq!(review(&hdesk, &["pr", PULL, "--post"], 0)["outcome"], "disabled");
    github.set_file("me/shop", ".hermes.yml", "review:\n  enabled: perhaps\n");
    assert!(hdesk.run(&["review", "pr", PULL, "--post"]).exits(2).stderr.contains("line 2"));
    assert_eq!(github.count("POST"), 0);
}

#[test]
fn every_page_of_files_is_read_from_one_head() {
    let pull = (0..5).fold(clean_pull("me/shop", 1), |pull, n| pull.file(&format!("m{n}.txt"), "", "text\n"));
    let github = github_with(pull.file("z.py", BEFORE, AFTER));
    github.world().page_size = Some(3);
    github.fail("GET /files", 1, Fault::PushAfter("a 文件.py", AFTER));
    let result = review(&signed_in(&github), &["pr", PULL], 1);
    assert_eq!(found(&result)[..2], ["SQL_INJECTION a 文件.py:4", "SQL_INJECTION z.py:4"]);
    assert_eq!(result["head"], github.pull(PULL).head);

    github.fail("GET /files", 99, Fault::PushAfter("a.txt", "again\n"));
    assert_eq!(review(&signed_in(&github), &["pr", PULL], 3)["error"]["code"], "review.head_keeps_moving");
}

#[test]
fn a_file_without_a_patch_is_compared_here_or_named_as_not_read() {
    let github = github_with(faulty_pull().file("blob.dat", "", "\0\u{1}"));
    github.edit(PULL, |pull| pull.patchless.push("orders.py".into()));
    let hdesk = signed_in(&github);
    let result = review(&hdesk, &["pr", PULL, "--post"], 1);
    assert_eq!(
        (&found(&result)[0], skipped(&result)),
        (&"SQL_INJECTION orders.py:4".into(), vec!["blob.dat binary".into()])
    );
    let posted = github.pull(PULL);
    assert!(posted.comments.is_empty() && text(&posted.reviews[0]["body"]).contains("DELETE FROM holds"));
    assert!(text(&posted.reviews[0]["body"]).contains("1 file was left out (Binary file)"));
    assert_eq!(github.count("POST"), 1);

    github.fail("contents/orders.py", 1, Fault::Refuse(404, "Not Found"));
    assert_eq!(skipped(&review(&hdesk, &["pr", PULL], 3))[0], "orders.py unavailable");
    github.edit(PULL, |pull| pull.unlisted = 7);
    assert!(hdesk.run(&["review", "pr", PULL]).exits(3).stderr.contains("only 2 of the 9"));
}

#[test]
fn a_short_limit_and_a_server_error_are_waited_out_and_a_long_limit_is_reported() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github);
    github.fail("GET /files", 1, Fault::SlowDown(1));
    github.fail("GET /files", 1, Fault::ActThenFail(502));
    let started = std::time::Instant::now();
    review(&hdesk, &["pr", PULL], 1);
    assert!(started.elapsed().as_secs() >= 1);

    github.world().quota = Some(0);
    let before = github.count("GET");
    assert!(hdesk.run(&["review", "pr", PULL]).exits(3).stderr.contains("rate limit"));
    assert_eq!(github.count("GET"), before + 1);
}

#[test]
fn a_refused_token_is_named_as_the_cause_and_never_shown() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github).env("GITHUB_TOKEN", "expired-credential");
    for args in [&["review", "pr", PULL][..], &["review", "inbox"], &["review", "open"], &["doctor"]] {
        let outcome = format!("{:?}", hdesk.run(args).exits(3));
        assert!(
            outcome.contains("refused the token") && !outcome.contains("expired-credential"),
            "{outcome}"
        );
    }
    assert!(signed_in(&github).run(&["doctor"]).stdout.contains("Signed in as me"));
}

#[cfg(unix)]
#[test]
fn the_gh_login_is_used_only_on_request() {
    use std::os::unix::fs::PermissionsExt;
    let github = github_with(faulty_pull());
    let hdesk = Hdesk::new().env("GITHUB_API_URL", &github.url);
    let bin = hdesk.home().join("bin");
    write(&bin, "gh", format!("#!/bin/sh\n[ \"$*\" = 'auth token --hostname 127.0.0.1' ] && echo {TOKEN}\n"));
    fs::set_permissions(bin.join("gh"), fs::Permissions::from_mode(0o755)).unwrap();
    let hdesk = hdesk.env("PATH", bin.to_str().unwrap());
    hdesk.run(&["review", "inbox"]).exits(2);
    assert_eq!(review(&hdesk, &["login"], 0)["login"], "me");
    assert_eq!(review(&hdesk, &["inbox"], 0)["pulls"][0]["number"], 1);
}

#[test]
fn settings_in_another_encoding_are_read_with_a_word_or_refused() {
    let github = github_with(faulty_pull().file("купить.py", BEFORE, AFTER));
    let store = |bytes: &[u8]| {
        github
            .world()
            .repos
            .get_mut("me/shop")
            .unwrap()
            .raw_files
            .insert(".hermes.yml".into(), bytes.to_vec());
    };
    store(b"# \xea\xf3\xef\xe8\xf2\xfc \xf5\xeb\xe5\xe1\nignore_files: [\xea\xf3\xef\xe8\xf2\xfc.py]\n");
    let read = signed_in(&github).run(&["review", "pr", PULL, "--json"]).exits(1);
    assert!(
        skipped(&read.json()) == ["купить.py ignored"] && read.stderr.contains("windows-1251"),
        "{read:?}"
    );

    store(&"ignore_files: []".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(signed_in(&github).run(&["review", "pr", PULL]).exits(2).stderr.contains("Save it as UTF-8"));
}

#[test]
fn a_file_that_cannot_be_fetched_whole_is_reviewed_by_its_patch_with_a_warning() {
    let rest = "done = True\n".repeat(9);
    let pull = Pull::new("me/shop", 1, "Cancel").file(
        "orders.py",
        &format!("{BEFORE}{rest}"),
        &format!("{AFTER}{rest}"),
    );
    let github = github_with(pull);
    github.fail("contents/orders.py", 1, Fault::Refuse(403, "This blob is too large"));
    let stderr = signed_in(&github).run(&["review", "pr", PULL]).exits(1).stderr;
    assert!(stderr.contains("by its patch alone") && stderr.contains("This blob is too large"), "{stderr}");
}
