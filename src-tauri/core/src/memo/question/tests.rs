//! Questions, and the filters that they become.

use super::*;
use crate::memo::time::tests::{preferences, shown, wednesday};

fn filter(question: &str) -> String {
    let question = understand(question, &wednesday(), &preferences());
    let end = |at: Option<Moment>| {
        at.map(|at| shown(at, wednesday().time_zone()).replace(" 00:00", "")).unwrap_or_default()
    };
    let parts = [
        question.category.map(|category| category.as_str().to_owned()),
        question.done.map(|done| if done { "done" } else { "pending" }.to_owned()),
        question.reminders_only.then(|| "reminders".to_owned()),
        question.period.map(|period| format!("{:?} {}..{}", period.of, end(period.from), end(period.until))),
        (!question.words.is_empty()).then(|| format!("'{}'", question.words)),
        (question.order == QuestionOrder::Soonest).then(|| "soonest".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[test]
fn questions_become_filters() {
    let cases = [
        ("我今天有哪些提醒", "pending reminders Reminder 05-20..05-21 soonest"),
        ("帮我看看这周的工作待办有哪些？", "work pending ReminderOrCreated 05-18..05-25 soonest"),
        ("明天下午有什么安排", "pending reminders Reminder 05-21 12:00..05-21 18:00 soonest"),
        ("明天要做什么", "pending ReminderOrCreated 05-21..05-22 soonest"),
        ("未来三天的提醒", "pending reminders Reminder 05-20..05-24 soonest"),
        ("週末有什麼事", "pending ReminderOrCreated 05-23..05-25 soonest"),
        ("上周记了哪些想法", "idea Created 05-11..05-18"),
        ("最近7天记的学习笔记", "learning Created 05-13..05-21"),
        ("已完成的工作待办", "work done"),
        ("还有哪些没完成的", "pending"),
        ("有哪些过期的提醒", "pending reminders Reminder ..05-20 10:15 soonest"),
        ("关于快递的备忘", "'快递'"),
        ("我收藏了哪些东西", "bookmark"),
        ("what's due tomorrow", "pending reminders Reminder 05-21..05-22 soonest"),
        ("What work is due by Friday?", "work pending reminders Reminder ..05-23 soonest"),
        ("what do I have next week", "pending ReminderOrCreated 05-25..06-01 soonest"),
        ("show my ideas from last month", "idea ReminderOrCreated 04-01..05-01"),
        ("what did I write in the last 3 days", "Created 05-17..05-21"),
        ("what's coming up", "pending reminders Reminder 05-20 10:15.. soonest"),
        ("bookmarks about C++", "bookmark 'C++'"),
        ("what have I finished", "done"),
    ];
    let wrong = cases.iter().filter(|(question, expected)| filter(question) != *expected);
    let wrong: Vec<_> = wrong.map(|(question, _)| format!("{question}: {}", filter(question))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
