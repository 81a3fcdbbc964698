//! What the words around a time expression say about it: a request, a recollection, or only a mention.

use super::{
    days,
    folded::{self, ends_with, mentions, starts_with},
    frame::{Count, Frame},
    grammar::{self, Expression},
    resolve::{Leaning, Resolver},
};

const REMIND_ME: &str = "提醒我|提醒一下|提醒下|叫我|喊我|通知我|提我|remind me|ping me|alert me|notify me|nudge me|wake me|set a reminder|set an alarm";

const INTENT: &str = "要|记得|记住|别忘|不要忘|提醒|将|需|得去|准备|打算|计划|约|截止|到期|过期|该|务必|必须|请|再|就|\
    will|ll|remind|remember|forget|need|needs|must|due|deadline|should|going to|have to|has to|scheduled|booked|expires";

/// Words that hold a character of `INTENT` and have none of its sense.
const LOOKALIKES: &str = "纪要|主要|重要|摘要|要点|需求|纽约|大约|申请|成就|麻将";

const PAST_ENGLISH: &str = "had|was|were|went|met|saw|ate|did|got|bought|visited|happened|watched|born|learned|learnt|\
    finished|sold|came|took|spent|paid|ran|slept|woke|talked|spoke|died|began|started|ended|arrived|enjoyed|found|\
    earlier|noticed|realized|realised|heard|tried|missed|lost|played|called|sent|shipped|fixed|crashed|felt|walked|signed|discussed";

const PAST_CHINESE: &str = "刚刚|已经|去过|吃过|看过|来过|说过|发现|想到|学到|看到|听到|读到|遇到|碰到|提到|聊到|听说|\
    出生|买的|说的|讲的|吃的|做的|拍的";

/// With "today" or a part of the day, these make a remark of the clause.
const REMARKS: &str =
    "很|真|太|挺|不错|好累|好开心|天气|心情|有点|感觉|觉得|great|lovely|nice|tired|weather|feeling";

/// What an event leaves behind, as in 周一的会议纪要.
const RECORDS: &str = "纪要|记录|笔记|录像|录音|回放|照片|数据|notes|minutes|recording|photos";

pub(super) const MOVED: &str =
    "moved|move|pushed|push|postponed|rescheduled|reschedule|changed|delayed|bumped";

/// How a speaker takes back what was just said.
const CORRECTIONS: &str = "不对|不对是|不对,是|啊不|哦不|噢不|说错了|说错了是|说错了,是|no wait|no, wait|wait no|no sorry|\
    no, sorry|i mean|i meant|or rather|make it|make that|scratch that";

/// What follows one of these and a colon is a name or a quotation.
const TITLE_LABELS: &str = "rec|recs|playlist|song|songs|album|lyrics|quote|title|watchlist|to read|to watch|\
    歌单|书单|片单|歌名|书名|片名|歌词|台词";

/// With one of these, a date that has just passed means the next year's.
const YEARLY: &str = "birthday|bday|anniversary|expires|expiry|renew|renewal|生日|纪念日|周年|到期|续费|年检";
const DAYS_JUST_PASSED: i64 = 45;

pub(super) struct Surroundings<'a> {
    text: &'a str,
    /// The clause's words before the expression, and after it.
    before: &'a str,
    after: &'a str,
    expression: &'a Expression,
}

impl<'a> Surroundings<'a> {
    pub fn of(text: &'a str, expression: &'a Expression) -> Self {
        let (range, clause) = (&expression.range, folded::clause(text, &expression.range));
        Self {
            text,
            before: &text[clause.start..range.start],
            after: &text[range.end..clause.end],
            expression,
        }
    }

    /// 八点提醒我.
    pub fn precedes_request(&self) -> bool {
        let after =
            self.after.trim_start_matches([' ', '再', '就', '先', '请', '的', '时', '候', '记', '得']);
        starts_with(after, "提醒|叫我|喊我|通知我|提我|reminder")
    }

    /// "Remind me at 8".
    pub fn follows_request(&self) -> bool {
        mentions(self.before, REMIND_ME)
            || ends_with(
                self.before,
                "提醒|提醒时间|提醒:|remind|remind at|remind on|reminder|reminder at|reminder:|alarm|alarm at|alarm for",
            )
    }

    pub fn is_requested(&self) -> bool {
        self.precedes_request() || self.follows_request()
    }

    /// 改到周五, "moved to Friday": this time replaces one named before it.
    pub fn is_replacement(&self) -> bool {
        let moved = mentions(self.before, MOVED);
        let said = self.text[..self.expression.range.start].trim_end_matches([' ', ',', '.', '…', '-']);
        ends_with(
            self.before,
            "改到|改成|改为|改在|改至|推迟到|推到|延期到|延到|延至|挪到|提前到|调到|调整到|调整为|换到|而是",
        ) || (moved && ends_with(self.before, "to|until|to the"))
            || ends_with(said, CORRECTIONS)
    }

    pub fn is_deadline(&self) -> bool {
        starts_with(self.after, "前|之前|以前|内|之内|截止|到期")
            || ends_with(self.before, "by|before|due|until|deadline|截止")
    }

    fn shows_intent(&self) -> bool {
        let intends = |words: &str| {
            mentions(
                &LOOKALIKES.split('|').fold(words.to_owned(), |words, word| words.replace(word, " ")),
                INTENT,
            )
        };
        self.is_deadline() || intends(self.before) || intends(self.after) || mentions(self.text, REMIND_ME)
    }

    /// Whether this is something to be reminded of. `is_note` says that the memo records a thought or a fact.
    pub fn is_appointment(&self, is_note: bool) -> bool {
        let frame = &self.expression.frame;
        let asks = mentions(self.text, REMIND_ME) || self.after.trim() == "提醒";
        if self.is_requested() && (asks || !is_note) {
            return true;
        }
        let in_note = is_note && !asks && !self.stands_out_of_note();
        !(self.expression.weak
            || in_note
            || self.is_recollection()
            || self.is_vague()
            || self.is_only_mentioned(frame))
    }

    /// A plan added to a note, as against a time that the note is about.
    fn stands_out_of_note(&self) -> bool {
        let frame = &self.expression.frame;
        let is_firm = frame.looks_ahead()
            || frame.weekdays.is_some()
            || frame.day.is_some()
            || (frame.has_day() && frame.has_time());
        let earlier = &self.text[..self.expression.range.start];
        let in_later_clause = earlier.len() > self.before.len();
        if earlier.trim().is_empty() {
            return (is_firm || frame.clock.is_some() || frame.shift.is_some())
                && !starts_with(self.after, "是|is");
        }
        let is_body = mentions(earlier, ":|-|that|where|why|about|if|如果|假如|要是");
        // With a link, any plain time is when to open it.
        let follows_a_link = self.before.contains(folded::HIDDEN) && !is_body && frame.shift.is_some();
        follows_a_link
            || frame.every.is_none()
                && is_firm
                && (!is_body
                    || (in_later_clause
                        && (frame.looks_ahead()
                            || frame.has_time()
                            || frame.day.is_some()
                            || self.shows_intent())))
    }

    fn is_recollection(&self) -> bool {
        let frame = &self.expression.frame;
        let is_pinned =
            matches!(frame.year, Some(Count::Is(_))) || (frame.days_ahead.is_some() && frame.clock.is_some());
        if frame.looks_ahead() || is_pinned || self.shows_intent() || ends_with(self.before, "for|to") {
            return false;
        }
        let told_in_english = mentions(self.before, PAST_ENGLISH)
            || starts_with(
                self.after,
                "was|were|i had|we had|i was|i went|we went|i learned|i met|i saw|i realized|went",
            )
            || (starts_with(self.after, "'s") || self.text[..self.expression.range.end].ends_with('s'))
                && mentions(self.after, PAST_ENGLISH);
        // A past verb that reports a plan: "got a dentist appointment on Friday".
        let reports_a_plan = mentions(self.before, "appointment|tickets|ticket|invited|is|are|said|says");
        if told_in_english && !reports_a_plan {
            return true;
        }
        // 了 is no past tense in an order: 把房租交了, 别迟到了.
        let is_completed = self.after.split_once('了').is_some_and(|(verb, rest)| {
            let is_order = mentions(verb, "把|别|不") || (rest.is_empty() && frame.clock.is_some());
            let is_other_word = ends_with(verb, "为|除|好|完") || rest.starts_with('解');
            !is_order && !is_other_word
        });
        let is_remark = self.sets_the_scene()
            && (mentions(self.after, PAST_ENGLISH)
                || mentions(self.before, REMARKS)
                || mentions(self.after, REMARKS));
        let names_a_record =
            frame.clock.is_none() && starts_with(self.after, "的|'s") && mentions(self.after, RECORDS);
        let is_told = mentions(self.after, PAST_CHINESE) && !self.after.contains('把')
            || starts_with(self.after, "会上|的会上") && self.after.contains('说')
            || mentions(self.before, "刚才|刚刚|那天|当时|上次|曾经|生于|始于|成立于");
        frame.shift.is_none()
            && frame.every.is_none()
            && (is_completed || is_remark || names_a_record || is_told)
    }

    /// A whole year or month, or "this week", gives no day to act on.
    fn is_vague(&self) -> bool {
        let frame = &self.expression.frame;
        let names_a_day = frame.has_exact_day()
            || frame.weekdays.is_some()
            || frame.shift.is_some()
            || frame.every.is_some();
        let is_next = frame.weeks_ahead > Some(0) || matches!(frame.month, Some(Count::Ahead(1..)));
        let is_due_this_week = frame.weeks_ahead == Some(0) && self.is_deadline();
        let is_planned_for_next = is_next && !starts_with(self.after, "的|'s");
        frame.has_date() && !names_a_day && !is_planned_for_next && !is_due_this_week
    }

    fn is_only_mentioned(&self, frame: &Frame) -> bool {
        let describes_a_place = mentions(
            self.before,
            "营业时间|开放时间|opening hours|open from|hours are|时长|用时|配速|成绩|pace",
        );
        let is_a_term = frame.shift.is_some()
            && (starts_with(self.after, "有效|无理由|可退|包退|免费")
                || mentions(self.before, "保质期|有效期"));
        let is_cancelled = starts_with(self.after, "不用|不开|不去") && !self.shows_intent();
        let is_a_greeting = ends_with(self.before, "good|happy|merry");
        let times_a_code = frame.shift.is_some_and(|shift| shift.length.seconds != 0)
            && mentions(self.text, "code|otp|passcode")
            && mentions(self.before, "expires|expire|valid");
        let label = self.text[..self.expression.range.start].split_once(':').map(|(label, _)| label);
        let is_a_title = frame.clock.is_none() && label.is_some_and(|label| ends_with(label, TITLE_LABELS));
        describes_a_place || is_a_term || is_cancelled || is_a_greeting || times_a_code || is_a_title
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
        // A date on its own is what the user has set.
        is_plain_date
            && [self.before, self.after].iter().any(|words| words.contains(char::is_alphabetic))
            && day().is_some_and(|day| day < today)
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

    /// A bare "today" or part of the day often only sets the context, so another time in the memo comes first.
    pub fn sets_the_scene(&self) -> bool {
        let frame = &self.expression.frame;
        frame.clock.is_none() && (frame.days_ahead == Some(0) || !frame.has_day()) && !self.shows_intent()
    }
}

pub(crate) fn asks_for_reminder(text: &str) -> bool {
    mentions(&folded::fold(text), "提醒|记得|别忘|叫我|remind|reminder|remember|forget")
}

pub(super) fn leaning(text: &str) -> Leaning {
    const MORNING: &str = "起床|早饭|早餐|早会|晨|早班|早自习|叫醒|闹钟|站会|wake|get up|breakfast|alarm|sunrise|standup|stand-up";
    const EVENING: &str = "晚饭|晚餐|晚宴|晚会|夜宵|宵夜|睡觉|年夜饭|聚餐|电影|演唱会|dinner|supper|drinks|party|movie|concert|bed|sunset";
    match (mentions(text, MORNING), mentions(text, EVENING)) {
        (true, false) => Leaning::Morning,
        (false, true) => Leaning::Evening,
        _ => Leaning::Neither,
    }
}
