//! Today, search and export, on a stored database of each released schema.

use std::fs;

use serde_json::{Value, json};

use crate::hdesk::Hdesk;

/// `tests/fixtures/schema-6.db` is never regenerated: it is what users of that release have.
pub fn opened_on_schema_6() -> Hdesk {
    let hdesk = Hdesk::new();
    fs::create_dir(hdesk.data_dir()).unwrap();
    fs::write(hdesk.data_dir().join("hermes.db"), include_bytes!("../fixtures/schema-6.db")).unwrap();
    hdesk
}

/// Later releases may add fields, and must keep these.
#[track_caller]
fn assert_holds(actual: &Value, stored: &Value, place: &str) {
    match stored {
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(name, value)| assert_holds(&actual[name], value, &format!("{place}.{name}")));
        }
        Value::Array(items) => {
            assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{place}");
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| assert_holds(&actual[at], item, &format!("{place}[{at}]")));
        }
        _ => assert_eq!(actual, stored, "{place}"),
    }
}

#[test]
fn a_database_of_schema_6_opens_whole_and_takes_writes() {
    let hdesk = opened_on_schema_6();
    let answers: Value = serde_json::from_str(include_str!("../fixtures/schema-6.json")).unwrap();
    for (command, stored) in answers.as_object().unwrap() {
        let args: Vec<&str> = command.split(' ').chain(["--json"]).collect();
        assert_holds(&hdesk.run(&args).json(), stored, command);
    }
    assert_eq!(hdesk.json(&["memo", "add", "a new memo"])["status"], "pending");
}

#[test]
fn search_spans_the_three_jobs() {
    let found = opened_on_schema_6().json(&["search", "电池"]);
    let kinds: Vec<&Value> = found.as_array().unwrap().iter().map(|item| &item["kind"]).collect();
    assert_eq!(kinds, ["memo", "research", "review"]);
    assert_eq!(Hdesk::new().json(&["search", "电池"]), json!([]));
}

#[test]
fn today_has_what_is_due() {
    let hdesk = Hdesk::new();
    assert_eq!(hdesk.run(&["today"]).exits(0).stdout, "Nothing needs you today.\n");
    hdesk.json(&["memo", "add", "no time here"]);
    hdesk.json(&["memo", "add", "交电费", "--remind-at", "2020-01-01 09:00"]);
    assert_eq!(hdesk.run(&["today"]).exits(0).stdout, "memo  2  交电费  2020-01-01 09:00\n");
}

#[test]
fn everything_is_exported_and_the_memos_import_again() {
    let hdesk = opened_on_schema_6();
    let folder = hdesk.home().join(hdesk.json(&["export", "."])["folder"].as_str().unwrap());
    let text_under = |part: &str| -> String {
        crate::privacy::files_in(&folder.join(part))
            .iter()
            .map(|(_, bytes)| String::from_utf8_lossy(bytes))
            .collect()
    };
    assert!(text_under("research").contains("175 Wh/kg"));
    assert!(text_under("reviews").contains("SQL_INJECTION"));
    assert!(text_under("memos").contains("BEGIN:VCALENDAR"));

    let imported = Hdesk::new().json(&["memo", "import", folder.join("memos/memos.json").to_str().unwrap()]);
    assert_eq!(imported["imported"], hdesk.json(&["memo", "list"]).as_array().unwrap().len());
}
