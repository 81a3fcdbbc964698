//! Turns a question such as 我今天有哪些提醒 or "what's due tomorrow" into a filter, offline.

mod period;
#[cfg(test)]
mod tests;

use jiff::ZonedDateTime;
use serde::Serialize;
use ts_rs::TS;

use super::{
    category::Category,
    reading::{Preferences, opening},
    time::folded,
};
use crate::Moment;

/// A memo answers the question when it meets every part that is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Question {
    pub category: Option<Category>,
    /// True for done memos only, false for pending ones only.
    pub done: Option<bool>,
    pub period: Option<Period>,
    pub reminders_only: bool,
    /// To search for, separated by spaces. Empty for none.
    pub words: String,
    pub order: QuestionOrder,
}

/// From `from` up to, and not including, `until`. An end that is none is open.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Period {
    pub from: Option<Moment>,
    pub until: Option<Moment>,
    pub of: PeriodOf,
}

/// Which of a memo's times must lie in the period.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum PeriodOf {
    /// A firing time; for a repeat, any one.
    Reminder,
    Created,
    /// A firing time, or the time of writing for a memo with no reminder.
    ReminderOrCreated,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum QuestionOrder {
    #[default]
    Newest,
    /// By firing time, with memos that have none last.
    Soonest,
}

const CATEGORIES: [(&str, Category); 5] = [
    ("工作待办|工作上|工作相关|工作|work-related|work", Category::Work),
    ("生活日常|生活上|生活|日常|personal|daily life|life|errands|chores", Category::Life),
    ("想法灵感|想法|灵感|点子|ideas|idea", Category::Idea),
    (
        "学习笔记|学习|笔记|学了|学到|learning notes|study notes|learning|learned|learn|study",
        Category::Learning,
    ),
    ("收藏夹|收藏|书签|链接|bookmarked|bookmarks|bookmark|links", Category::Bookmark),
];

const PENDING: &str = "还没有完成|还没完成|没有完成|未完成|没完成|没做完|还没做|没做|待处理|未处理|没处理|待办|要做|要办|该做|要干|还剩|\
    not done|not finished|not completed|haven't done|haven't i done|haven't finished|haven't i finished|unfinished|incomplete|undone|\
    pending|outstanding|open|left|remaining|to-dos|to-do|todos|todo|to do";
const DONE: &str = "已经完成|已完成|完成|做完|已办|办完|搞定|done|completed|complete|finished|finish";
const OVERDUE: &str = "已过期|过期|逾期|超期|错过|overdue|past due|missed|miss|late";
const UPCOMING: &str = "即将到来|即将|接下来|将要|快到期|未来|以后|coming up|upcoming|next up|next|soon";
const REMINDERS: &str = "提醒事项|提醒|闹钟|日程|安排|到期|截止|reminders|reminder|remind|reminded|due|deadlines|deadline|scheduled|schedule|agenda|planned|plans";
const WRITTEN: &str = "记录了|记录的|记录过|记下|记了|记的|记过|写了|写的|存了|存的|添加|新增|创建|保存|\
    write down|wrote|write|written|added|add|saved|save|noted|created|captured|capture|jot down|jotted";
const RECENT: &str = "最近|近期|这几天|recently|recent|lately|latest";

/// What is left of a question without these is searched for.
const EMPTY_WORDS: &str = "有没有|是不是|有哪些|有什么|帮我|给我|告诉我|看一下|看看|看下|查一下|查查|查看|查询|找一下|找找|搜索|列一下|列出|显示|一下|请问|\
    哪些|什么时候|什么|多少|几个|几条|几点|关于|有关|相关|所有|全部|备忘录|备忘|记录|事情|事项|事儿|任务|东西|内容|需要|我们|已经|之前|以前|\
    what's|whats|what|which|when's|when|where|how many|how|show|list|find|search|tell|give|see|get|got|please|can|could|you|me|my|mine|i've|i|we|\
    do|does|did|have|has|had|is|are|was|were|be|been|there|any|anything|everything|all|the|a|an|of|for|on|in|at|to|from|by|before|until|since|\
    with|about|related|mentioning|containing|that|and|still|yet|already|need|should|must|up|going|memos|memo|notes|note|items|things|tasks|task|stuff|plate";
const PARTICLES: [char; 24] = [
    '我', '的', '了', '有', '吗', '呢', '啊', '呀', '吧', '还', '都', '是', '啥', '事', '要', '请', '里',
    '过', '和', '跟', '在', '内', '些', '哪',
];

const ASKING_FIRST: &str = "what|whats|which|show|list|anything|any|is there|are there|do i have|have i got|how many|\
    查一下|查查|看看|列出";
const ASKING_WHEN: &str = "when is my|when's my|what time is my";
const ASKING: &str = "哪些|什么|啥|有没有|几个|几条|几点|多少|吗";

/// Whether `text`, typed where memos are written, asks about memos.
pub(crate) fn is_question(text: &str, now: &ZonedDateTime, preferences: &Preferences) -> bool {
    let folded = folded::fold(opening(text));
    let asked = folded.trim_end_matches(['?', ' ', '。', '\n']);
    if asked.chars().count() > 60
        || folded::starts_with(asked, "what about|what if")
        || !(folded::starts_with(asked, ASKING_FIRST)
            || folded::starts_with(asked, ASKING_WHEN)
            || folded::mentions(asked, ASKING))
    {
        return false;
    }
    let question = understand(text, now, preferences);
    let has_filter = question.period.is_some()
        || question.reminders_only
        || question.category.is_some()
        || question.done.is_some();
    let asks_when = folded::starts_with(asked, ASKING_WHEN)
        || (folded::ends_with(asked, "是什么时候|是几点") && !folded::mentions(asked, "问|确认|查"));
    asks_when || (has_filter && question.words.is_empty())
}

pub fn understand(question: &str, now: &ZonedDateTime, preferences: &Preferences) -> Question {
    let question = opening(question);
    let mut text = folded::fold(question);
    let original = text.clone();
    let mut period = period::take(&mut text, preferences.day_first, &preferences.resolver(now));
    let mut take = |phrases: &str| blank_out(&mut text, phrases);
    let category = CATEGORIES.into_iter().find(|(names, _)| take(names)).map(|(_, category)| category);
    let (is_overdue, is_upcoming, is_written, is_recent) =
        (take(OVERDUE), take(UPCOMING), take(WRITTEN), take(RECENT));
    let (is_pending, is_done) = (take(PENDING), take(DONE));
    let reminders_only = take(REMINDERS) | is_overdue | is_upcoming;
    take(EMPTY_WORDS);

    let moment = Some(Moment::from(now));
    let (from, until) = period.unwrap_or_default();
    if is_overdue {
        period = Some((from, until.into_iter().chain(moment).min()));
    } else if period.is_none() && (is_upcoming || (is_recent && reminders_only)) {
        period = Some((moment, None));
    }
    let is_kept = matches!(category, Some(Category::Idea | Category::Learning | Category::Bookmark));
    let of = match (is_written, reminders_only) {
        (true, _) => PeriodOf::Created,
        (_, true) => PeriodOf::Reminder,
        _ => PeriodOf::ReminderOrCreated,
    };
    // What lies ahead is what is not done, unless the question is about what was written.
    let looks_ahead = period.is_some_and(|(_, until)| until.is_none_or(|until| Some(until) > moment))
        && !is_written
        && !is_kept;
    let wants_pending = is_pending || reminders_only || looks_ahead || original.contains("待办");
    Question {
        category,
        done: if is_done && (!is_pending || original.contains("待办")) {
            Some(true)
        } else {
            wants_pending.then_some(false)
        },
        period: period.map(|(from, until)| Period { from, until, of }),
        reminders_only,
        words: search_words(question, &text),
        order: if !is_written && (reminders_only || looks_ahead) {
            QuestionOrder::Soonest
        } else {
            QuestionOrder::Newest
        },
    }
}

/// Replaces each of the phrases with as many spaces, and says whether there was one.
fn blank_out(text: &mut String, phrases: &str) -> bool {
    let mut found = false;
    for phrase in phrases.split('|') {
        for range in folded::occurrences(text, phrase).collect::<Vec<_>>().into_iter().rev() {
            blank(text, range);
            found = true;
        }
    }
    found
}

fn blank(text: &mut String, range: std::ops::Range<usize>) {
    let spaces = " ".repeat(text[range.clone()].chars().count());
    text.replace_range(range, &spaces);
}

/// The words that are left, as the user spelled them.
fn search_words(question: &str, left: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || "+#.-".contains(c);
    let kept: String = question
        .chars()
        .zip(left.chars())
        .map(|(typed, left)| if is_kept(left) { typed } else { ' ' })
        .collect();
    let words = kept.split([' ', '的']).map(|word| word.trim_matches(PARTICLES).trim_matches(['.', '-']));
    words
        .filter(|word| !matches!(*word, "" | "s" | "做" | "干" | "个" | "前" | "找" | "查"))
        .collect::<Vec<_>>()
        .join(" ")
}
