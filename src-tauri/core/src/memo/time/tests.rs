//! The table in `cases.txt`, schedules across changes of offset, and text that must not panic the grammar.

use jiff::{ZonedDateTime, tz::TimeZone};
use proptest::prelude::*;

use super::{Calendar, Repeat};
use crate::{
    Language, Moment,
    memo::{
        category::Learned,
        full_reading::read_fully,
        question::understand,
        reading::{Preferences, Reading, read},
    },
    settings::MemoSettings,
};

const CASES: &str = include_str!("cases.txt");

pub(crate) fn preferences() -> Preferences {
    let calendar = Calendar::new(&MemoSettings::default());
    Preferences { default_hour: 9, day_first: false, calendar, language: Language::En }
}

pub(crate) fn wednesday() -> ZonedDateTime {
    "2026-05-20T10:15[Asia/Shanghai]".parse().unwrap()
}

pub(crate) fn shown(moment: Moment, zone: &TimeZone) -> String {
    moment.in_zone(zone).strftime("%Y-%m-%d %H:%M").to_string().replace("2026-", "")
}

fn reading(text: &str) -> Reading {
    read(text, &wednesday(), &preferences(), &Learned::default())
}

/// The first `count` firing times of `text`, read at `now`.
fn firings(text: &str, now: &str, preferences: &Preferences, count: usize) -> Vec<String> {
    let now: ZonedDateTime = now.parse().unwrap();
    let reminder = read(text, &now, preferences, &Learned::default()).reminder.unwrap();
    let next = |last: &Moment| reminder.schedule.next_after(*last, now.time_zone(), &preferences.calendar);
    std::iter::successors(Some(reminder.fires_at), next)
        .take(count)
        .map(|at| shown(at, now.time_zone()))
        .collect()
}

#[test]
fn reads_each_case() {
    let mut misread = Vec::new();
    for case in CASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (text, expected) = case.split_once(" | ").unwrap();
        let found = reading(&text.replace("\\n", "\n")).reminder.map_or("-".to_owned(), |reminder| {
            let time = shown(reminder.fires_at, wednesday().time_zone());
            reminder.repeat_text.map_or(time.clone(), |repeat| format!("{time} | {repeat}"))
        });
        if found != expected {
            misread.push(format!("{case}, but read as {found}"));
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn highlights_the_time_words_in_utf16_units() {
    let text = "🎂 週六下午３點取蛋糕，提前半小時提醒";
    let units: Vec<u16> = text.encode_utf16().collect();
    let words = |span: &crate::memo::reading::TextSpan| {
        String::from_utf16_lossy(&units[span.start as usize..span.end as usize])
    };
    assert_eq!(reading(text).spans.iter().map(words).collect::<Vec<_>>(), ["週六下午３點", "提前半小時"]);
}

#[test]
fn highlights_the_words_as_they_were_typed() {
    let text = "um b4 I forget, call Jo tmrrw at uh 415 about the hall";
    let span = reading(text).spans.pop().unwrap();
    assert_eq!(&text[span.start as usize..span.end as usize], "tmrrw at uh 415");
}

#[test]
fn offers_the_other_plausible_reading() {
    for (text, other) in [
        ("明天8点开会", "05-21 20:00"),
        ("exam on 06/07", "07-06 09:00"),
        ("call next Friday", "05-22 09:00"),
        ("六月十二交稿", "07-25 09:00"),
        ("we met on Monday", "05-25 09:00"),
    ] {
        assert_eq!(shown(reading(text).alternatives[0].fires_at, wednesday().time_zone()), other, "{text}");
    }
}

#[test]
fn follows_the_default_hour_and_the_date_order() {
    let preferences = Preferences { default_hour: 8, day_first: true, ..preferences() };
    assert_eq!(firings("exam on 06/07", "2026-05-20T10:15[UTC]", &preferences, 2), ["07-06 08:00"]);
    assert!(reading("明天交稿").reminder.unwrap().schedule.default_hour);
    assert!(!reading("明天9点交稿").reminder.unwrap().schedule.default_hour);
}

#[test]
fn repeats_run_on_as_said() {
    for (text, expected) in [
        ("每月31号对账", ["05-31 09:00", "06-30 09:00", "07-31 09:00"]),
        ("every other Friday 4pm", ["05-22 16:00", "06-05 16:00", "06-19 16:00"]),
        ("每天早上8点和晚上8点吃药", ["05-20 20:00", "05-21 08:00", "05-21 20:00"]),
        ("每周一9点例会，提前一天提醒", ["05-24 09:00", "05-31 09:00", "06-07 09:00"]),
        ("每年中秋回家", ["09-25 09:00", "2027-09-15 09:00", "2028-10-03 09:00"]),
        ("农历每月十五上香", ["05-31 09:00", "06-29 09:00", "07-28 09:00"]),
    ] {
        assert_eq!(firings(text, "2026-05-20T10:15[Asia/Shanghai]", &preferences(), 3), expected, "{text}");
    }
}

#[test]
fn lists_and_exceptions_give_each_firing() {
    for (text, expected) in [
        ("viva at 3pm tomorrow, remind me 20 and 5 min before", "05-21 14:40, 05-21 14:55"),
        ("viva june 20 remind me 7, 3 and 1 days before", "06-13 09:00, 06-17 09:00, 06-19 09:00"),
        ("dinner tomorrow at 8, 5 min before", "05-21 19:55"),
        ("明天3点答辩 提前30和10分钟提醒", "05-21 14:30, 05-21 14:50"),
        ("周六周日上午10点 值班", "05-23 10:00, 05-24 10:00"),
        ("周末上午10点 值班", "05-23 10:00"),
        ("明天和后天早上8点 监考", "05-21 08:00, 05-22 08:00"),
        ("physio june 12 and 19 at 3pm", "06-12 15:00, 06-19 15:00"),
        ("6月12、13号 下午2点 培训", "06-12 14:00, 06-13 14:00"),
        ("工作日9点打卡 周五除外", "05-21 09:00, 05-25 09:00, 05-26 09:00, 05-27 09:00"),
        ("每天8点跑步 周六休息", "05-21 08:00, 05-22 08:00, 05-24 08:00, 05-25 08:00"),
        ("daily 8am stretch, skip fridays", "05-21 08:00, 05-23 08:00, 05-24 08:00, 05-25 08:00"),
        ("every 12 hours for 2 days starting 2pm", "05-20 14:00, 05-21 02:00, 05-21 14:00, 05-22 02:00"),
        ("rent 15th and last day of every month", "05-31 09:00, 06-15 09:00, 06-30 09:00, 07-15 09:00"),
        ("每隔两小时喝水 下午3点结束", "05-20 12:15, 05-20 14:15"),
        ("6月15、16、19号早上8点阅卷", "06-15 08:00, 06-16 08:00, 06-19 08:00"),
        ("marking June 9, 11 and 16 at 8:15am", "06-09 08:15, 06-11 08:15, 06-16 08:15"),
        ("wake tomorrow 5:30, 5:50 and 6:10 am", "05-21 05:30, 05-21 05:50, 05-21 06:10"),
        ("swim 7am every day but Friday", "05-21 07:00, 05-23 07:00, 05-24 07:00, 05-25 07:00"),
        ("下周二和下周四下午两点 巡检", "05-26 14:00, 05-28 14:00"),
        ("mon physio 9am, tue garage 8am", "05-25 09:00, 05-26 08:00"),
        ("会议时间：2026/06/14 14:00-15:30 (GMT+08:00) 线上", "06-14 14:00"),
    ] {
        let read = read_fully(text, &wednesday(), &preferences(), &Learned::default());
        let firings = read.firings.iter().take(4).map(|at| shown(*at, wednesday().time_zone()));
        assert_eq!(firings.collect::<Vec<_>>().join(", "), expected, "{text}");
    }
}

#[test]
fn a_repeat_keeps_its_hour_across_daylight_saving_and_travel() {
    let spring = firings("every day at 2:30am", "2026-03-07T00:00[America/New_York]", &preferences(), 3);
    assert_eq!(spring, ["03-07 02:30", "03-08 03:30", "03-09 02:30"]);
    let autumn = firings("every day at 1:30am", "2026-10-31T00:00[America/New_York]", &preferences(), 3);
    assert_eq!(autumn, ["10-31 01:30", "11-01 01:30", "11-02 01:30"]);

    let (london, now) = (TimeZone::get("Europe/London").unwrap(), Moment::from(&wednesday()));
    let abroad =
        |text| reading(text).reminder.unwrap().schedule.next_after(now, &london, &preferences().calendar);
    assert_eq!(shown(abroad("每天晚上8点吃药").unwrap(), &london), "05-20 20:00");
    assert_eq!(abroad("in 20 min"), Some(Moment(now.0 + 20 * 60_000)));
}

#[test]
fn working_days_follow_the_tables() {
    let with = |settings| Preferences { calendar: Calendar::new(&settings), ..preferences() };
    let run = |preferences: &Preferences, now| firings("每个工作日9点打卡", now, preferences, 3);
    let eve = "2026-09-30T12:00[Asia/Shanghai]";
    assert_eq!(run(&preferences(), eve), ["10-08 09:00", "10-09 09:00", "10-10 09:00"]);
    let plain = with(MemoSettings { china_workdays: false, ..Default::default() });
    assert_eq!(run(&plain, eve), ["10-01 09:00", "10-02 09:00", "10-05 09:00"]);

    let later = "2040-09-30T12:00[Asia/Shanghai]";
    let unknown = |preferences| {
        read("每个工作日9点", &later.parse().unwrap(), preferences, &Learned::default())
            .reminder
            .unwrap()
            .unknown_year
    };
    let (built_in, own) = (
        preferences(),
        with(MemoSettings { holidays: "2040-10-01..2040-10-07 休".into(), ..Default::default() }),
    );
    assert_eq!((unknown(&built_in), unknown(&own), unknown(&plain)), (Some(2040), None, None));
    assert_eq!(run(&own, later)[0], "2040-10-08 09:00");
}

#[test]
fn describes_repeats_in_chinese() {
    for (repeat, text) in [
        (Repeat::Weekly { every: 1, days: vec![2, 4] }, "每周二、周四"),
        (Repeat::Monthly { every: 1, days: vec![-1] }, "每月最后一天"),
        (Repeat::Lunar { month: Some(12), day: 23 }, "每年农历腊月廿三"),
    ] {
        assert_eq!(repeat.describe(Language::Zh), text);
    }
}

/// Sentences stitched from pieces of the cases and from numbers, which reach far more rules than random text.
fn time_like_text() -> impl Strategy<Value = String> {
    let characters: Vec<char> =
        CASES.lines().flat_map(|line| line.split(" | ").next().unwrap().chars().chain([' '])).collect();
    let piece = (0..characters.len() - 12, 1..12_usize)
        .prop_map(move |(at, length)| String::from_iter(&characters[at..at + length]));
    let piece =
        prop_oneof![6 => piece, 1 => "[0-9]{1,10}", 1 => "[-/.:,~' 零一二三十百廿半]{1,4}", 1 => "\\PC{1,3}"];
    prop::collection::vec(piece, 1..7).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics_or_fires_in_the_past(
        text in prop_oneof![5 => time_like_text(), 1 => any::<String>()],
        now in prop_oneof![9 => 0..4_000_000_000_000_i64, 1 => any::<i64>()],
    ) {
        let now = Moment(now).in_zone(&TimeZone::get("America/New_York").unwrap());
        let reading = read(&text, &now, &preferences(), &Learned::default());
        for reminder in reading.reminder.iter().chain(&reading.alternatives) {
            prop_assert!(reminder.fires_at > Moment::from(&now));
        }
        let length = text.encode_utf16().count() as u32;
        prop_assert!(reading.spans.iter().all(|span| span.start < span.end && span.end <= length));
        prop_assert!(reading.spans.is_sorted_by(|earlier, later| earlier.end <= later.start));
        understand(&text, &now, &preferences());
    }
}
