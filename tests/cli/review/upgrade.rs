//! What release 0403b98 posted and scheduled goes on working.

use hermes_fakes::feishu::FakeFeishu;

use super::{posting::*, *};

/// GitHub with the review and comments that the release posted on `pull`.
fn as_the_release_left_it(pull: Pull, case: &str) -> FakeGithub {
    let posted: Value = serde_json::from_str(include_str!("../../fixtures/posted-by-0403b98.json")).unwrap();
    let list = |name: &str| posted[case][name].as_array().unwrap().clone();
    github_with(Pull { reviews: list("reviews"), comments: list("comments"), ..pull })
}

#[test]
fn its_markers_keep_a_finding_from_being_posted_again_on_that_head_and_the_next() {
    let secret = Pull::new("me/shop", 1, "Add a key").file("keys.py", "", &leak('a'));
    for (case, pull, comments) in [("faults", faulty_pull(), 2), ("secret", secret, 1)] {
        let github = as_the_release_left_it(pull, case);
        review(&signed_in(&github), &POST, 1);
        assert_eq!(tally(&github), (1, comments), "{case}");
        github.push(PULL, "notes.txt", "A line.\n");
        review(&signed_in(&github), &POST, 1);
        assert_eq!(tally(&github).1, comments, "{case}");
    }
}

#[test]
fn its_pending_reminder_is_sent_once() {
    let feishu = FakeFeishu::start();
    let hdesk = crate::overview::opened_on_schema_6().env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
    for _ in 0..2 {
        hdesk.run(&["remind", "--once"]).exits(0);
        assert_eq!(feishu.texts().concat().matches("今晚11点59前交电费").count(), 1, "{:?}", feishu.texts());
    }
}
