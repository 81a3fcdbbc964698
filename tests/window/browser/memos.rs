//! Memos on a phone, by touch alone, while another device edits the same one.

use super::{Host, inspect_in_both};
use crate::harness::Size;

#[test]
fn a_phone_plans_and_selects_memos_and_loses_no_text_to_another_device() {
    let host = Host::start(&[]);
    for text in [
        "Stand-up every Monday 9:30-10am, remind me 10 min before #team",
        "下周二到周四出差 #team",
        "buy milk",
    ] {
        host.hdesk(&["memo", "add", text]);
    }
    let phone = host.pair(Size::Phone);
    phone.click("Memos");
    phone.click("buy milk");
    phone.click("Edit the text");
    phone.type_in("Text", " and eggs");
    host.hdesk(&["memo", "edit", "3", "Today: buy milk"]);
    phone.click("Save");
    phone.sees("Today: buy milk and eggs");

    phone.click("Back");
    phone.type_in("Write a memo", "drops 8am and 8pm for 5 days, or until it clears");
    phone.sees("No reminder for: until");
    phone.inspect("phone-memo-typing");
    phone.click("Save");
    phone.click("Upcoming");
    inspect_in_both(&phone, "phone-agenda");
    phone.click("Stand-up");
    phone.sees("10 min before");
    phone.inspect("phone-memo-repeat");
    phone.click_in("dd button", "09:20");
    phone.select("Ends", "until");
    phone.inspect("phone-memo-plan");
    phone.click("Close");

    phone.click("Back");
    phone.click("All pending");
    phone.click("Select several");
    phone.click("出差");
    phone.click("drops");
    phone.sees("2 selected");
    phone.inspect("phone-memo-selection");
    phone.click_in("section button", "Done");
    phone.sees("2 memos changed");
}

#[test]
fn a_phone_uploads_a_backup_and_downloads_an_export() {
    let host = Host::start(&[]);
    let file = host.home.path().join("backup.csv");
    std::fs::write(&file, crate::memo_imports::TASKS).unwrap();
    let phone = host.pair(Size::Phone);
    phone.click("Memos");
    phone.click("Import and export");
    phone.upload("Import memos…", &file);
    phone.sees("TickTick: 4 new");
    phone.inspect("phone-import");
    phone.click("Import 4 memos");
    phone.sees("Imported 4");
    phone.click("Import and export");
    phone.click("as iCalendar");
    assert!(phone.downloaded(".ics").contains("RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TH"));
}
