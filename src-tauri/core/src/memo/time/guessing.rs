//! Numbers and lengths that are times only by what the rest of the sentence says: "lunch with Bo 1230", "pizza 12 min".

use super::{
    cues::Surroundings,
    folded::{self, ends_with, mentions, starts_with},
    frame::{Frame, Shift},
    grammar::{self, Expression, Extent, LooseClock, MONEY, Mark},
    tense,
};

/// What people do at an hour.
const APPOINTMENTS: &str = "alarm|wake|wakeup|get up|up at|leave|leaves|meet|meeting|mtg|standup|stand-up|sync|call|ring|interview|demo|\
    review|retro|breakfast|brunch|lunch|dinner|drinks|coffee|pick up|pickup|collect|drop off|dropoff|dentist|doctor|doc|dr|gp|vet|\
    physio|haircut|barber|appt|appointment|gym|yoga|swim|class|practice|kickoff|train|taxi|uber|movie|show|pub|party|meds|remind|\
    会|面试|出发|出门|起床|叫我|提醒|闹钟|接|送|取|吃饭|吃药|见|抢|上课|打卡|集合|打电话|评审|培训|直播|健身";
/// A number after one of these belongs to that word.
const BOUND: &str = "for|of|to|in|on|is|was|are|were|and|or|than|by|the|a|an|x|get|got|buy|need|needs|bring|take|only|top|plus|no|\
    table|line|flight|class|year|grade|group|team|round|has|have|at|with|w|from|about|us|是|共|剩|买|要|有|到|室|楼|层|座|厅|号|栋|在";
const BEFORE_A_LENGTH: &str = "remind|remind me|reminder|alert|alert me|alarm|ping|ping me|heads up|warn me|notify me|nudge|nudge me|\
    闹钟|定个|定一个|设个";
const AFTER_A_LENGTH: &str = "reminder|alert|alarm|提醒|叫我|喊我|闹钟|的闹钟";
/// What people set a timer for.
const TIMED: &str = "check|oven|pizza|eggs|egg|tea|pasta|rice|laundry|washing|dryer|parking|meter|nap|take out|turn off|flip|drain|\
    关火|出锅|取出";

/// The expressions of `text`, with those that only the sentence vouches for.
pub(super) fn expressions(text: &str, day_first: bool) -> Vec<Expression> {
    let mut found = grammar::expressions(text, day_first);
    let is_free = |found: &[Expression], range: &std::ops::Range<usize>| {
        found.iter().all(|it| it.weak || !folded::overlap(&it.range, range))
    };
    let add = |found: &mut Vec<Expression>, new: Expression| {
        found.retain(|it| !folded::overlap(&it.range, &new.range));
        found.insert(found.partition_point(|it| it.range.start < new.range.start), new);
    };
    // "Two thirty" after "make that" is a time, and so is "two" if it takes the place of one.
    let mut has_hour = false;
    for it in found.iter_mut() {
        let Some(clock) = it.frame.clock else { continue };
        let is_bare_word = clock.minute == 0 && text[it.range.clone()].is_ascii();
        it.weak = it.weak && !(Surroundings::of(text, it).is_replacement() && (has_hour || !is_bare_word));
        has_hour |= !it.weak;
    }
    for loose in grammar::loose_clocks(text) {
        let frame = Frame { clock: Some(loose.time), ..Frame::default() };
        let guess = Expression { range: loose.range.clone(), frame, ..Expression::default() };
        if is_free(&found, &guess.range) && is_a_time(text, &loose, &guess, &found) {
            add(&mut found, guess);
        }
    }
    let lengths = grammar::extents(text);
    for (range, extent, mark) in lengths.iter().cloned() {
        let Extent::For(length) = extent else { continue };
        let (before, after) = (text[..range.start].trim_end_matches([' ', ':']), &text[range.end..]);
        let is_asked = ends_with(before, BEFORE_A_LENGTH) || starts_with(after, AFTER_A_LENGTH);
        let has_event = found.iter().any(|it| !it.weak && it.frame.lead().is_none());
        let is_timer = || {
            let is_at_an_end = !folded::has_words(before) || !folded::has_words(after);
            lengths.len() == 1
                && is_at_an_end
                && text.chars().count() < 32
                && mentions(text, TIMED)
                && !tense::tells_the_past(text)
        };
        let shift = match has_event {
            true if is_asked && mark == Mark::Bare => Shift { length: length.reversed(), anchored: true },
            false if length.seconds != 0 && (is_asked || is_timer()) => Shift { length, anchored: false },
            _ => continue,
        };
        if is_free(&found, &range) {
            let frame = Frame { shift: Some(shift), ..Frame::default() };
            add(&mut found, Expression { range, frame, ..Expression::default() });
        }
    }
    found
}

fn is_a_time(text: &str, loose: &LooseClock, guess: &Expression, found: &[Expression]) -> bool {
    let clause = folded::clause(text, &loose.range);
    let (before, after) = (&text[clause.start..loose.range.start], &text[loose.range.end..clause.end]);
    let strong = || found.iter().filter(|it| !it.weak && it.frame.lead().is_none());
    let earlier_clock = strong().rfind(|it| it.frame.clock.is_some() && it.range.end <= loose.range.start);
    if loose.time.minute % 5 != 0 || mentions(text, MONEY) {
        return false;
    }
    if Surroundings::of(text, guess).is_replacement() {
        return (loose.ends_phrase || !after.is_ascii())
            && (earlier_clock.is_some()
                || mentions(text, APPOINTMENTS)
                || (loose.has_minutes && strong().next().is_some()));
    }
    if ends_with(before, "alarm|alarm for|wake up|wake me|get up|remind|remind me|leave|闹钟") {
        return loose.has_minutes || loose.ends_phrase;
    }
    if !folded::has_words(before) {
        // "Tomorrow 8 drop off, 330 pickup" is a list of times and tasks.
        let is_plan = earlier_clock
            .is_some_and(|it| text[it.range.end..].trim_start().starts_with(char::is_alphanumeric));
        let opens = clause.start == 0
            && loose.has_minutes
            && !(1900..2100).contains(&(loose.time.hour * 100 + loose.time.minute));
        return folded::has_words(after)
            && (is_plan || (opens && mentions(after, APPOINTMENTS) && !mentions(after, "室|厅|room")));
    }
    // "Sat 9 football 1 lunch" goes on as it began.
    let is_bare = |it: &Expression| {
        it.frame.clock.is_some_and(|clock| !clock.settled)
            && folded::has_words(&text[it.range.end..loose.range.start])
    };
    if earlier_clock.is_some_and(is_bare)
        && before.is_ascii()
        && starts_with(after, APPOINTMENTS)
        && !ends_with(before, BOUND)
    {
        return true;
    }
    let has_clock = strong().any(|it| it.frame.clock.is_some() && folded::overlap(&it.range, &clause));
    let day_follows =
        strong().any(|it| text.get(loose.range.end..it.range.start).is_some_and(|gap| gap.trim().is_empty()));
    let follows_a_code = before.trim_end().ends_with(|c: char| c.is_ascii_digit());
    if ends_with(before, BOUND) || follows_a_code || has_clock || !(loose.ends_phrase || day_follows) {
        return false;
    }
    let has_day = strong().any(|it| it.frame.has_day() && !it.frame.is_elapsed());
    match loose.has_minutes {
        true => {
            mentions(before, APPOINTMENTS)
                || (has_day && loose.time.minute % 15 == 0 && loose.time.minute > 0)
        }
        false => {
            before.is_ascii() && mentions(before, APPOINTMENTS) && before.split_whitespace().count() <= 6
        }
    }
}
