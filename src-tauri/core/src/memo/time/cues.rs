//! What the words around a time expression say about it: a request, a recollection, or only a mention.

use super::{
    folded::{self, ends_with, mentions, starts_with},
    frame::{Count, Frame},
    grammar::Expression,
    resolve::Leaning,
};

pub(super) const REMIND_ME: &str = "提醒我|提醒一下|提醒下|叫我|喊我|通知我|提我|remind me|ping me|alert me|notify me|nudge me|wake me|set a reminder|set an alarm|warn me|buzz me";

const INTENT: &str = "要|记得|记住|别忘|不要忘|提醒|将|需|得去|准备|打算|计划|约|截止|到期|过期|该|务必|必须|请|再|就|\
    will|ll|remind|remember|forget|need|needs|must|due|deadline|should|going to|have to|has to|scheduled|booked|expires";

/// Words that hold a character of `INTENT` and have none of its sense.
const LOOKALIKES: &str = "纪要|主要|重要|摘要|要点|需求|纽约|大约|申请|成就|麻将";

pub(super) const MOVED: &str = "moved|move|pushed|push|postponed|rescheduled|reschedule|resched|changed|change|delayed|bumped|shifted|switched|brought forward";

/// How a speaker takes back what was just said.
pub(super) const CORRECTIONS: &str = "呃不是|嗯不是|呃,不是|嗯,不是|不对|不对是|不对,是|啊不|哦不|噢不|啊不是|哦不是|噢不是|啊不,是|哦不,是|说错了|说错了是|说错了,是|\
    错了是|应该是|还是改|算了|->|→|=>|actually|sorry|wait|oops|no actually|correction|no wait|no, wait|wait no|no sorry|\
    no, sorry|i mean|i meant|or rather|make it|make that|scratch that";

/// A notice gives these times beside the one that it is about.
const INCIDENTAL: &str = "arrives|arrives at|arr|arriving|arrival|arrival:|lands|lands at|ends|ends at|check-out|check-out:|checkout|\
    cancel by|reschedule by|sent|sent:|issued|placed|placed on|open|hours|hours:|营业时间|营业时间:|退房|originally|originally on|原定|原定于|原来|原本|本来";

/// With one of these, "today" is when the news came.
const TOLD: &str = "说|通知|收到|接到|告诉|决定|了|said|says|told|heard|got|decided";

/// After these, a time is part of a supposition, or of how things usually are.
const SUPPOSED: &str = "如果|要是|假如|一般|通常|总是|经常|往往|what if|imagine|usually|normally|typically|tends to|runs on|runs at";

const CALLED_OFF: &str =
    "cancelled|canceled|called off|is off|取消了|已取消|不开了|不去了|不上了|不用去了|不用开了|不来了";

/// What follows one of these and a colon is a name or a quotation.
const TITLE_LABELS: &str = "rec|recs|playlist|song|songs|album|lyrics|quote|title|watchlist|to read|to watch|\
    podcast|poem|saying|歌单|书单|诗|名言|片单|歌名|书名|片名|歌词|台词";

pub(super) struct Surroundings<'a> {
    pub text: &'a str,
    /// The clause's words before the expression, and after it.
    pub before: &'a str,
    pub after: &'a str,
    pub expression: &'a Expression,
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
        let after = self.after.trim_start_matches([
            ' ', '再', '就', '先', '请', '的', '时', '候', '记', '得', '各', '都', '也', '要',
        ]);
        starts_with(after, "提醒|叫我|喊我|通知我|提我|叫醒我|reminder|闹钟|定闹钟")
    }

    /// "Remind me at 8".
    pub fn follows_request(&self) -> bool {
        mentions(self.before, REMIND_ME)
            || ends_with(
                self.before,
                "提醒|提醒时间|提醒:|remind|remind at|remind on|reminder|reminder at|reminder:|alarm|alarm at|alarm for|\
                reminders|reminders at|alert|alert at|alerts|alerts at|ping at|nudge at|闹钟",
            )
    }

    pub fn is_requested(&self) -> bool {
        self.precedes_request() || self.follows_request()
    }

    /// 改到周五, "moved to Friday": this time replaces one named before it.
    pub fn is_replacement(&self) -> bool {
        let moved = mentions(self.before, MOVED);
        let said = self.text[..self.expression.range.start].trim_end_matches([' ', ',', '.', '…', '-']);
        let said = folded::closing(said, "at|on").map_or(said, |at| said[..at].trim_end_matches([' ', ',']));
        // 八点，不，八点半.
        let is_taken_back = said.strip_suffix('不').is_some_and(|said| {
            ends_with(said.trim_end_matches([' ', ',']), "点|分|半|天|号|一|二|三|四|五|六")
                && self.expression.frame.lead().is_none()
        });
        // "At 3 no Friday".
        let is_taken_back = is_taken_back
            || said.strip_suffix(" no").map(|said| said.trim_end_matches(',')).is_some_and(|said| {
                said.ends_with(|c: char| c.is_ascii_digit())
                    || ["am", "pm", "day", "tomorrow"].iter().any(|end| said.ends_with(end))
            }) && folded::clause(self.text, &self.expression.range).end == self.expression.range.end;
        let is_new =
            ends_with(said, "now") && mentions(self.text, "was|moved|changed|is now|its now|it's now");
        ends_with(
            self.before,
            "改到|改成|改为|改在|改至|推迟到|推到|延期到|延到|延至|挪到|提前到|调到|调整到|调整为|换到|而是|\
            改|换成|推迟至|延期至|推后到|延后到|顺延到|顺延至|提前至|调整至|改期到|挪至|移到|变成",
        ) || is_new
            || is_taken_back
            || (moved && ends_with(self.before, "to|until|to the"))
            || ends_with(said, CORRECTIONS)
            // Dictation puts spaces between Chinese words.
            || said.strip_suffix(" 是").is_some_and(|said| ends_with(said, CORRECTIONS))
    }

    /// 不是周四, "not 3pm": this is the time that it is not.
    pub fn is_denied(&self) -> bool {
        ends_with(self.before, "不是|not|not at|not on|instead of|rather than")
            && !ends_with(self.before, "是不是")
            && !self.is_replacement()
    }

    /// 从周一起, "starting tomorrow": a repeat begins here and goes on.
    pub fn is_start(&self) -> bool {
        let words = &self.text[self.expression.range.clone()];
        let is_from = starts_with(self.after, "开始|起") && !starts_with(self.after, "起床|起飞|起来|起草");
        is_from
            || mentions(words, "starting|starts|beginning|开始|起")
            || ends_with(
                self.before,
                "starting|starting on|starting from|from|start|starts|beginning|as of|从|自",
            )
    }

    /// Nothing else is said in its clause, as in "…, repeat monthly".
    pub fn stands_alone(&self) -> bool {
        let before = folded::closing(
            self.before,
            "repeat|repeats|repeating|recurring|and repeat|do this|on|at|重复|以后|之后",
        );
        let after = self.after.trim_start_matches(['都', '要', '重', '复', '提', '醒', '我', '一', '次']);
        !folded::has_words(&self.before[..before.unwrap_or(self.before.len())]) && !folded::has_words(after)
    }

    /// How far this is from being what the memo is about: 0 for a task's own time.
    pub fn distance(&self, is_typed: bool) -> u8 {
        let frame = &self.expression.frame;
        let is_incidental =
            ends_with(self.before, INCIDENTAL) || starts_with(self.after, "抵达|到达|落地|结束|发布于");
        // 明天买周五的票 is done tomorrow.
        let describes_a_thing = frame.clock.is_none()
            && frame.every.is_none()
            && (starts_with(self.after, "的|'s") || ends_with(self.before, "for"));
        let is_told = || mentions(self.before, TOLD) || mentions(self.after, TOLD);
        // A notice is signed with its date.
        let is_signature = !is_typed
            && !frame.has_time()
            && frame.day.is_some()
            && !folded::has_words(&self.text[self.expression.range.end..]);
        if self.is_replacement() {
            0
        } else if is_incidental || (is_signature && !self.shows_intent()) {
            3
        } else if self.sets_the_scene() && (!is_typed || (frame.part.is_none() && is_told())) {
            2
        } else {
            u8::from(describes_a_thing)
        }
    }

    /// Whether a reader would take words that gave no reminder for a time. "Sun" and "weekly" seldom are one.
    pub fn looks_like_a_time(&self, has_reminder: bool) -> bool {
        let Expression { range, frame, weak, .. } = self.expression;
        !weak
            || self.text[range.clone()].contains(|c: char| c.is_ascii_digit())
            || (has_reminder && frame.clock.is_some())
    }

    pub fn is_deadline(&self) -> bool {
        starts_with(self.after, "前|之前|以前|内|之内|截止|到期")
            || ends_with(self.before, "by|before|due|until|deadline|截止")
    }

    pub fn shows_intent(&self) -> bool {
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
                && (frame.has_time() || frame.looks_ahead() || !starts_with(self.after, "的"))
                && (!is_body
                    || (in_later_clause
                        && (frame.looks_ahead()
                            || frame.has_time()
                            || frame.day.is_some()
                            || self.shows_intent())))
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

    pub fn is_only_mentioned(&self, frame: &Frame) -> bool {
        let describes_a_place = mentions(
            self.before,
            "营业时间|开放时间|opening hours|open from|hours are|时长|用时|配速|成绩|pace",
        ) || (frame.end.is_some()
            && !frame.has_date()
            && mentions(self.text, "open|opens|hours|营业|开放|开门"))
            || (!frame.has_day() && mentions(self.text, "末班|首班") && !self.shows_intent());
        let is_supposed = (mentions(self.before, SUPPOSED) && !self.shows_intent())
            || ends_with(self.before, "表示|代表|意思是|是指|means|stands for");
        let is_a_term = frame.shift.is_some()
            && (starts_with(self.after, "有效|无理由|可退|包退|免费")
                || mentions(self.before, "保质期|有效期"));
        let is_cancelled = (starts_with(self.after, "不用|不开|不去") || mentions(self.after, CALLED_OFF))
            && !self.shows_intent()
            || (frame.days_ahead == Some(0) && starts_with(self.before, "no") && frame.clock.is_none());
        let is_a_greeting = ends_with(self.before, "good|happy|merry");
        let times_a_code = frame.shift.is_some_and(|shift| shift.length.seconds != 0)
            && mentions(self.text, "code|otp|passcode")
            && mentions(self.before, "expires|expire|valid");
        let label = self.text[..self.expression.range.start].split_once(':').map(|(label, _)| label);
        let is_a_title = frame.clock.is_none() && label.is_some_and(|label| ends_with(label, TITLE_LABELS));
        // Nobody sets a reminder to the second.
        let words = &self.text[self.expression.range.clone()];
        let is_a_length = !frame.has_day()
            && words.split(':').count() == 3
            && words.bytes().all(|it| it.is_ascii_digit() || it == b':')
            && !words.ends_with(":00")
            && !self.shows_intent();
        describes_a_place
            || is_a_length
            || is_supposed
            || is_a_term
            || is_cancelled
            || is_a_greeting
            || times_a_code
            || is_a_title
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
    const MORNING: &str = "起床|早饭|早餐|早会|晨|早班|早自习|叫醒|闹钟|站会|早起|空腹|早高峰|snooze|fasting|school run|wake|wakeup|get up|breakfast|alarm|sunrise|standup|stand-up";
    const EVENING: &str = "晚饭|晚餐|晚宴|晚会|夜宵|宵夜|睡觉|年夜饭|聚餐|电影|演唱会|dinner|supper|drinks|party|movie|concert|bed|sunset|pub|bbq|gig|theatre|theater|cinema|choir|book club|quiz night|karaoke|poker|date night|晚自习|夜跑|饭局|火锅|烧烤|约会";
    match (mentions(text, MORNING), mentions(text, EVENING)) {
        (true, false) => Leaning::Morning,
        (false, true) => Leaning::Evening,
        _ => Leaning::Neither,
    }
}
