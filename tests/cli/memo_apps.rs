//! Moving in from TickTick, Todoist, a calendar and flomo: what each row becomes, the preview, and the undo.

use serde_json::{Value, json};

use crate::hdesk::{Hdesk, Outcome};

const TICKTICK: &str = "\u{feff}\"Date: 2026-10-02+0000\"\n\"Version: 7.1\"\n\"Status: \n0 Normal\n1 Completed\n2 Archived\"
\"List Name\",\"Title\",\"Tags\",\"Content\",\"Start Date\",\"Due Date\",\"Reminder\",\"Repeat\",\"Status\",\"Timezone\",\"Is All Day\",\"parentId\"
收集箱,办护照,\"出国, 证件\",\"带照片\n带户口本\",2090-07-03T01:30:00+0000,2090-07-03T02:30:00+0000,\"-PT1H\nPT0S\",,0,Asia/Shanghai,false,
Garden,Prune roses,,,2090-02-19T16:00:00+0000,2090-02-19T16:00:00+0000,-P0DT15H0M0S,,0,Asia/Shanghai,true,
Inbox,Choir,,,2090-01-05T11:00:00+0000,,PT0S,RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TH;COUNT=2,0,Asia/Shanghai,false,
Inbox,Picnic,,▫rug▪flask,,,,,0,Asia/Shanghai,false,
Inbox,Fill the flask,,,,,,,2,Asia/Shanghai,false,4
Inbox,学德语,,,,,,,-1,Asia/Shanghai,false,
Inbox,复习单词,,,2090-03-01T00:00:00+0000,,,ERULE:NAME=FORGETTINGCURVE;CYCLE=0,0,Asia/Shanghai,false,
";

const TODOIST: &str =
    "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,DATE,DATE_LANG,TIMEZONE,DEADLINE,DEADLINE_LANG
meta,view_style=board,,,,,,,,
section,Car,,,,,,,,
task,Change tyres @garage,Winter set,4,1,Nov 8 2090 08:30,en,Europe/Berlin,,
note,Bring the key,,,,2026-09-01T10:00:00.000000Z,,,,
,,,,,,,,,
task,Renew insurance,,4,1,,,,2090-12-15,en
task,Laver la voiture,,4,1,chaque samedi,fr,,,
";

const CALENDAR: &str = "BEGIN:VCALENDAR
BEGIN:VTIMEZONE
TZID:W. Europe Standard Time
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
BEGIN:VEVENT
UID:a
DTSTART;TZID=\"W. Europe Standard Time\":20900712T100000
SUMMARY:Audit\\, part one
DESCRIPTION:Room 4.\\nBring the led
 ger.
BEGIN:VALARM
TRIGGER:-P0DT0H10M0S
END:VALARM
BEGIN:VALARM
ACTION:NONE
TRIGGER;VALUE=DATE-TIME:19760401T005545Z
END:VALARM
END:VEVENT
BEGIN:VEVENT
UID:b
DTSTART;TZID=Asia/Shanghai:20900102T183000
RRULE:FREQ=WEEKLY;COUNT=4
EXDATE;TZID=Asia/Shanghai:20900109T183000
SUMMARY:陶艺课
END:VEVENT
BEGIN:VEVENT
UID:b
RECURRENCE-ID;TZID=Asia/Shanghai:20900116T183000
DTSTART;TZID=Asia/Shanghai:20900118T200000
SUMMARY:陶艺课
END:VEVENT
BEGIN:VEVENT
UID:c
DTSTART;VALUE=DATE:20900901
SUMMARY:Lease ends
END:VEVENT
BEGIN:VEVENT
UID:d
DTSTART:20900301T020000Z
STATUS:CANCELLED
SUMMARY:Open day
END:VEVENT
BEGIN:VTODO
UID:e
DUE:20900420T030000Z
SUMMARY:Return the router
END:VTODO
BEGIN:VEVENT
UID:f
DTSTART:20900605T090000
RRULE:FREQ=YEARLY;BYWEEKNO=23;BYDAY=MO
SUMMARY:Stocktaking
END:VEVENT
END:VCALENDAR
";

const FLOMO: &str = r#"<!DOCTYPE html><html><body><div class="memos">
<div class="memo"><div class="time">2024-06-01 07:05:00</div>
<div class="content"><p>#跑步 今晚八点<b>慢跑</b></p><ol><li><p>热身 &amp; 拉伸</p></li></ol></div><div class="files"></div></div>
<div class="memo"><div class="time">2024-05-30 22:00:00</div><div class="content"></div><div class="files"><img src="a.jpg"></div></div>
</div></body></html>"#;

fn import(hdesk: &Hdesk, name: &str, text: &str, flags: &[&str]) -> Outcome {
    std::fs::write(hdesk.home().join(name), text).unwrap();
    hdesk.run(&[&["memo", "import", name, "--json"], flags].concat())
}

/// Each memo as its text, then ` done` or its firings.
fn saved(hdesk: &Hdesk) -> Vec<String> {
    let describe = |id: usize| {
        let memo = hdesk.json(&["memo", "show", &id.to_string()]);
        let minute = |time: &Value| format!(" @{}", &time.as_str().unwrap()[..16]);
        let firings: String = memo["firings"].as_array().unwrap().iter().map(minute).collect();
        format!(
            "{}{firings}{}",
            memo["content"].as_str().unwrap(),
            if memo["status"] == "done" { " done" } else { "" }
        )
    };
    (1..=hdesk.json(&["memo", "export"]).as_array().unwrap().len()).map(describe).collect()
}

/// With either line ending, and under a name that says nothing. A second import adds nothing.
#[track_caller]
fn check(text: &str, memos: &[&str], noted: &[&str]) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let hdesk = Hdesk::new();
        let counts = import(&hdesk, "backup.txt", &text, &["--dry-run"]).exits(0).json();
        assert_eq!(saved(&hdesk), [""; 0]);
        let outcome = import(&hdesk, "backup.txt", &text, &[]).exits(0);
        assert_eq!(saved(&hdesk), memos);
        assert_eq!(outcome.json(), counts);
        assert!(noted.iter().all(|part| outcome.stderr.contains(part)), "{}", outcome.stderr);
        assert_eq!(import(&hdesk, "backup.txt", &text, &[]).json()["skipped"], memos.len());
    }
}

#[test]
fn a_ticktick_backup_keeps_dates_alerts_repeats_tags_and_what_is_done() {
    let memos = [
        "办护照\n带照片\n带户口本 #出国 #证件 @2090-07-03T08:30 @2090-07-03T09:30",
        "Prune roses #garden @2090-02-19T09:00",
        "Choir @2090-01-05T19:00 @2090-01-19T19:00",
        "Picnic\n☐ rug\n☑ flask",
        "Fill the flask done",
        "学德语 done",
        "复习单词 @2090-03-01T08:00",
    ];
    check(TICKTICK, &memos, &["FORGETTINGCURVE", "parentId"]);
}

#[test]
fn a_todoist_project_gives_a_memo_for_each_task_and_names_a_date_in_another_language() {
    let memos = [
        "Change tyres #garage\nWinter set\nBring the key #car @2090-11-08T15:30",
        "Renew insurance #car @2090-12-15T09:00",
        "Laver la voiture #car",
    ];
    check(TODOIST, &memos, &["chaque samedi"]);

    let hdesk = Hdesk::new();
    let repeats = "TYPE,CONTENT,INDENT,DATE,DATE_LANG\ntask,Bins,1,every thu @ 21:00,en\ntask,对账,1,每月5号 10:00,zh\n";
    let rows = import(&hdesk, "a.csv", repeats, &["--preview"]).json()["rows"].take();
    assert_eq!(rows[0]["repeat"], "Every Thu");
    let first = |row: usize| rows[row]["firings"][0].as_str().unwrap();
    assert!(first(0).contains("T21:00") && first(1).contains("-05T10:00"), "{rows}");

    let resaved = "TYPE,CONTENT,INDENT,DATE,DATE_LANG\ntask,Passport,1,69400,en\n";
    let rows = import(&hdesk, "b.csv", resaved, &["--preview"]).json()["rows"].take();
    assert!(rows[0]["firings"][0].as_str().unwrap().starts_with("2090-01-02T09:00"), "{rows}");

    let zoned = "TYPE,CONTENT,INDENT,DATE,TIMEZONE\ntask,Call,1,2090-01-02 10:00,Mars/Olympus\ntask,Pay,1,2090-01-02,Mars/Olympus\n";
    let rows = import(&hdesk, "c.csv", zoned, &["--preview"]).json()["rows"].take();
    let lost = "The zone “Mars/Olympus” could not be used, so its time is taken as local.";
    assert_eq!((&rows[0]["lost"], &rows[1]["lost"]), (&json!([lost]), &json!([])));
}

#[test]
fn a_calendar_keeps_zones_alarms_and_changed_occurrences() {
    let memos = [
        "Audit, part one\nRoom 4.\nBring the ledger. @2090-07-12T15:50",
        "陶艺课 @2090-01-02T18:30 @2090-01-18T20:00 @2090-01-23T18:30",
        "Lease ends @2090-09-01T09:00",
        "Open day done",
        "Return the router @2090-04-20T11:00",
        "Stocktaking @2090-06-05T09:00",
    ];
    check(CALENDAR, &memos, &["BYWEEKNO=23"]);

    let hdesk = Hdesk::new();
    let cut = &CALENDAR[..CALENDAR.find("SUMMARY:Lease").unwrap()];
    assert!(import(&hdesk, "a.ics", cut, &[]).exits(2).stderr.contains("line 42"));
    assert_eq!(saved(&hdesk), [""; 0]);

    let again = CALENDAR.replace("TRIGGER:-P0DT0H10M0S", "TRIGGER:-PT30M\nREPEAT:1\nDURATION:PT20M");
    import(&hdesk, "b.ics", &again, &[]).exits(0);
    assert!(saved(&hdesk)[0].ends_with("@2090-07-12T15:30 @2090-07-12T15:50"), "{:?}", saved(&hdesk));
}

#[test]
fn flomo_gives_plain_text_with_its_time_of_writing_and_no_reminder() {
    check(FLOMO, &["#跑步 今晚八点慢跑\n1. 热身 & 拉伸"], &["1 entry gives no memo"]);
    let hdesk = Hdesk::new();
    import(&hdesk, "index.html", FLOMO, &[]).exits(0);
    assert_eq!(hdesk.json(&["memo", "show", "1"])["created_at"], "2024-06-01T07:05:00+08:00");
}

#[test]
fn a_preview_shows_each_row_and_an_undo_spares_what_was_changed_since() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "milk"]);
    let preview = import(&hdesk, "car.csv", TODOIST, &["--preview"]).exits(0).json();
    assert_eq!((&preview["source"], &preview["imported"]), (&json!("todoist"), &json!(3)));
    assert_eq!((&preview["rows"][1]["all_day"], &preview["rows"][2]["line"]), (&json!(true), &json!(8)));
    assert_eq!(preview["rows"][2]["lost"], json!(["The date “chaque samedi” could not be read."]));
    assert_eq!(hdesk.json(&["memo", "imports"]), json!([]));

    import(&hdesk, "car.csv", TODOIST, &[]).exits(0);
    hdesk.json(&["memo", "done", "2"]);
    assert_eq!(hdesk.json(&["memo", "imports"])[0]["file"], "car.csv");
    assert_eq!(hdesk.json(&["memo", "import", "--undo"]), json!({ "removed": 2, "kept": 1 }));
    assert_eq!(saved(&hdesk), ["milk", "Change tyres #garage\nWinter set\nBring the key #car done"]);
    assert_eq!(hdesk.json(&["search", "insurance"]), json!([]));
    hdesk.run(&["memo", "import", "--undo"]).exits(2);
}
