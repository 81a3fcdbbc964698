//! A pull request reviewed and approved on a phone, by touch alone.

use super::{Host, inspect_in_both};
use crate::{
    harness::Size,
    review_finishing::{assert_approved, github, model, variables},
};

#[test]
fn a_phone_takes_a_pull_request_to_an_approval_and_is_offered_no_folder() {
    let (github, model) = (github(), model());
    let host = Host::start(&variables(&github, &model));
    let phone = host.pair(Size::Phone);
    phone.click("PR review");
    phone.click("New review");
    phone.sees("Pasted diff");
    assert!(!phone.text().contains("Local folder"));
    phone.inspect("phone-review-new");
    phone.click("Cancel");
    phone.sees("Let customers cancel an order");
    phone.inspect("phone-review-inbox");
    phone.click("Let customers cancel an order");
    phone.click("Start review");
    phone.sees("which releases holds");
    phone.sees("1 failed");
    inspect_in_both(&phone, "phone-review-summary");

    phone.click("service.py:55");
    phone.inspect("phone-review-finding");
    phone.click_in("[aria-label=NULL_CHECK] button", "Accept");
    phone.click_in("[title='Line 56']", "");
    phone.click_in("[title='Line 57']", "");
    phone.sees("service.py:56–57");
    phone.inspect("phone-review-lines");
    phone.click("Comment");
    phone.type_in("Your comment", "Do both in one transaction.");
    phone.inspect("phone-review-composer");
    phone.click("Add to the review");
    phone.sees("Not posted yet");
    phone.click("Reply");
    phone.type_in("Your reply", "It is idempotent.");
    phone.click("Reply on GitHub");
    phone.sees("Replied on GitHub");
    phone.click("0 of 2 viewed");
    phone.inspect("phone-review-files");
    phone.click("Close");

    phone.click("Preview and post");
    phone.select("Findings to post", "accepted");
    phone.sees("1 undecided finding was not posted");
    phone.click("Approve");
    phone.inspect("phone-review-preview");
    phone.click("Approve on GitHub");
    phone.sees("Approved on GitHub");
    assert_approved(&github, "Do both in one transaction.", (56, 57));
    phone.click("Back");
    phone.click("Insights");
    phone.sees("Undecided");
    inspect_in_both(&phone, "phone-review-figures");
}
