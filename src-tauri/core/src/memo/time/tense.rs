//! Whether a time is told as past, though its words alone would name one to come.

use super::{
    cues::{MOVED, REMIND_ME, Surroundings},
    days,
    folded::{ends_with, is_letter, mentions, starts_with},
    frame::{Count, Which},
    grammar::{self, Expression},
    resolve::Resolver,
};

const PAST_ENGLISH: &str = "had|was|were|went|met|saw|ate|did|got|bought|visited|happened|watched|born|learned|learnt|\
    finished|sold|came|took|spent|paid|ran|slept|woke|talked|spoke|died|began|started|ended|arrived|enjoyed|found|\
    earlier|noticed|realized|realised|heard|tried|missed|lost|played|called|sent|shipped|fixed|crashed|felt|walked|signed|discussed|\
    fed|drank|drove|flew|gave|made|rode|wrote|swam|broke|fell|built|used to";

const PAST_CHINESE: &str = "刚刚|已经|去过|吃过|看过|来过|说过|发现|想到|学到|看到|听到|读到|遇到|碰到|提到|聊到|听说|\
    出生|买的|说的|讲的|吃的|做的|拍的|量的|测的|交过|取过|打过|做完|写完|办完|已交|已付|已还|已取|已发|已完成";

/// With "today" or a part of the day, these make a remark of the clause.
const REMARKS: &str =
    "很|真|太|挺|不错|好累|好开心|天气|心情|有点|感觉|觉得|great|lovely|nice|tired|weather|feeling";

/// What an event leaves behind, as in 周一的会议纪要.
const RECORDS: &str = "纪要|记录|笔记|录像|录音|回放|照片|数据|notes|minutes|recording|photos";

/// These look like a past tense, and mostly tell of a plan.
const PLANNED: &str = "booked|scheduled|rescheduled|moved|pushed|postponed|delayed|changed|bumped|confirmed|promised|agreed|planned|\
    expected|invited|reserved|arranged|ordered|updated|revised|estimated|extended|required|needed|closed|shared|asked|\
    need|feed|seed|weed|speed|shred|shed|bed|wed|red|med|ted|fred|ned|embed|proceed|united|limited|advanced|annotated|guided";

/// With a number, these make a record of the memo.
const MEASURED: &str = "bp|weight|weighed|temp|glucose|hr|steps|体温|血压|血糖|体重|心率";

/// With one of these, a date that has just passed means the next year's.
const YEARLY: &str = "birthday|bday|anniversary|expires|expiry|renew|renewal|生日|纪念日|周年|到期|续费|年检";
const DAYS_JUST_PASSED: i64 = 45;

/// A past verb, at the start or after its subject. Elsewhere "revised" or "signed" describes a thing.
fn has_past_verb(words: &str) -> bool {
    let mut all = words.split(|c| !is_letter(c)).filter(|word| !word.is_empty());
    let verb = all
        .find(|word| !matches!(*word, "i" | "we" | "he" | "she" | "they" | "just" | "already" | "finally"));
    mentions(words, PAST_ENGLISH) || verb.is_some_and(|verb| verb.ends_with("ed") && !mentions(verb, PLANNED))
}

/// A verb, 得 and a degree: 开得不错, 睡得很晚. At the start, 得 is "must".
fn tells_how_it_went(words: &str) -> bool {
    words.split_once('得').is_some_and(|(verb, rest)| {
        !verb.trim().is_empty()
            && !mentions(verb, "要|别|可能|记|觉|值|免|省|还")
            && starts_with(rest, "很|太|挺|真|特别|非常|比较|不错|还行|不好|不太")
    })
}

pub(super) fn tells_the_past(text: &str) -> bool {
    has_past_verb(text) || mentions(text, PAST_CHINESE) || mentions(text, "刚才|yday|ago")
}

impl Surroundings<'_> {
    pub(super) fn is_recollection(&self) -> bool {
        let frame = &self.expression.frame;
        if ends_with(self.before, "已于|已在|已经于|曾于|曾在") && !frame.looks_ahead() {
            return true;
        }
        let opens_the_memo = self.text.starts_with(self.before);
        if opens_the_memo && starts_with(self.before, "以前|从前|小时候|那时候") && !self.shows_intent()
        {
            return true;
        }
        let is_pinned =
            matches!(frame.year, Some(Count::Is(_))) || (frame.days_ahead.is_some() && frame.clock.is_some());
        if frame.looks_ahead()
            || is_pinned
            || self.shows_intent()
            || ends_with(self.before, "for|to")
            || self.is_replacement()
        {
            return false;
        }
        let is_measurement = |words: &str| {
            let rest = MEASURED.split('|').find_map(|name| words.trim_start().strip_prefix(name));
            rest.is_some_and(|rest| {
                rest.trim_start_matches([' ', ':']).starts_with(|c: char| c.is_ascii_digit())
            })
        };
        if is_measurement(self.before) || is_measurement(self.after) {
            return true;
        }
        let told_in_english = has_past_verb(self.before)
            || (self.before.trim().is_empty()
                && frame.every.is_none()
                && frame.shift.is_none()
                && starts_with(self.after, PAST_ENGLISH))
            || starts_with(
                self.after,
                "was|were|i had|we had|i was|i went|we went|i learned|i met|i saw|i realized|went",
            )
            || (ends_with(self.before, "the")
                && mentions(self.after, "was|were|went")
                && !mentions(self.after, MOVED))
            || (starts_with(self.after, "'s")
                || self.text[..self.expression.range.end].ends_with('s')
                || self.text[self.expression.range.clone()].contains("'s "))
                && mentions(self.after, PAST_ENGLISH);
        // A past verb that reports a plan: "got a dentist appointment on Friday".
        let reports_a_plan = mentions(
            self.before,
            "signed up|registered|appointment|appt|reservation|booking|tickets|ticket|invited|is|are|said|says|\
            check if|check whether|check that|see if|ask if|make sure",
        );
        if told_in_english && !reports_a_plan {
            return true;
        }
        // 了 is no past tense in an order: 把房租交了, 别迟到了.
        let is_completed = self.after.split_once('了').is_some_and(|(verb, rest)| {
            let is_order = mentions(verb, "把|别|不") || (rest.is_empty() && frame.clock.is_some());
            let is_other_word = ends_with(verb, "为|除|好|完|订|约|预定|排|挂") || rest.starts_with('解');
            !is_order && !is_other_word
        });
        let is_remark = self.sets_the_scene()
            && (mentions(self.after, PAST_ENGLISH)
                || mentions(self.before, REMARKS)
                || mentions(self.after, REMARKS));
        let names_a_record =
            frame.clock.is_none() && starts_with(self.after, "的|'s") && mentions(self.after, RECORDS);
        let is_over = starts_with(self.after, "的") && ends_with(self.after, "完了|结束了")
            || (starts_with(self.after, "'s") || self.text[..self.expression.range.end].ends_with("'s"))
                && ends_with(self.after, "is done|is over|is finished");
        let is_told = is_over
            || (mentions(self.after, PAST_CHINESE) || tells_how_it_went(self.after))
                && !self.after.contains('把')
            || starts_with(self.after, "会上|的会上") && self.after.contains('说')
            || mentions(self.before, "刚才|刚刚|那天|当时|上次|曾经|生于|始于|成立于");
        frame.shift.is_none()
            && frame.every.is_none()
            && (is_completed || is_remark || names_a_record || is_told)
    }

    /// Whether it is plain that this is no time to come, so that nothing was left unread.
    pub fn is_settled(&self, resolver: &Resolver) -> bool {
        let (frame, today) = (&self.expression.frame, resolver.now.date());
        let has_passed = frame.which == Some(Which::Last)
            || frame.shift.is_some_and(|shift| !shift.anchored && shift.length.is_negative())
            || resolver.day(frame, today).is_some_and(|day| day < today);
        has_passed || self.is_recollection() || self.is_only_mentioned(frame) || self.is_log_entry(resolver)
    }

    /// Whether this tells when something was done, though the words alone would name a time to come.
    pub fn is_log_entry(&self, resolver: &Resolver) -> bool {
        self.passed_minutes_ago(resolver) || self.passed_days_ago(resolver) || self.heads_a_message(resolver)
    }

    /// "Order placed on May 18", read on May 20, is not about next year.
    fn passed_days_ago(&self, resolver: &Resolver) -> bool {
        let (frame, today) = (&self.expression.frame, resolver.now.date());
        let is_plain_date = matches!(frame.month, Some(Count::Is(_)))
            && frame.day.is_some()
            && frame.year.is_none()
            && frame.every.is_none();
        let day = || resolver.day(frame, days::add_days(today, -DAYS_JUST_PASSED)?);
        // A notice says 于 and counts to 24 hours.
        let now = i32::from(resolver.now.hour()) * 60 + i32::from(resolver.now.minute());
        let was_earlier = ends_with(self.before, "于")
            && !self.shows_intent()
            && frame.part.is_none()
            && self.text[self.expression.range.clone()].contains(':')
            && frame.clock.is_some_and(|clock| clock.hour * 60 + clock.minute < now);
        // A date on its own is what the user has set.
        is_plain_date
            && [self.before, self.after].iter().any(|words| words.contains(char::is_alphabetic))
            && day().is_some_and(|day| day < today || (day == today && was_earlier))
            && !mentions(self.text, YEARLY)
            && !mentions(self.text, REMIND_ME)
    }

    /// A short line of a name and a time that has passed, above a pasted message that names its own day.
    fn heads_a_message(&self, resolver: &Resolver) -> bool {
        let (Expression { range, frame, .. }, now) = (self.expression, resolver.now);
        let message = self.text[range.end..].trim_start_matches(' ').strip_prefix('\n');
        let (Some(clock), Some(message)) = (frame.clock, message) else { return false };
        let name = self.text[..range.start].rsplit('\n').next().unwrap_or_default();
        let minutes = (clock.hour * 60 + clock.minute, i32::from(now.hour()) * 60 + i32::from(now.minute()));
        self.text[range.clone()].contains(':')
            && (1..=2).contains(&name.split_whitespace().count())
            && resolver.day(frame, now.date()).is_some_and(|day| (day, minutes.0) <= (now.date(), minutes.1))
            && grammar::expressions(message, false).iter().any(|later| !later.weak && later.frame.has_day())
    }

    /// A time with no day that passed minutes ago, as in "10:10 took the pill", is a log and not for tomorrow.
    fn passed_minutes_ago(&self, resolver: &Resolver) -> bool {
        let frame = &self.expression.frame;
        let now = i32::from(resolver.now.hour()) * 60 + i32::from(resolver.now.minute());
        let just_passed = || resolver.minutes(frame).iter().any(|minute| (1..10).contains(&(now - minute)));
        frame.clock.is_some()
            && !frame.has_day()
            && frame.zone.is_none()
            && just_passed()
            && !self.shows_intent()
    }
}
