//! A new text for a memo: what it does to the reminder, and what happens when two people wrote one at once.

use std::ops::Range;

use jiff::ZonedDateTime;

use super::{
    MemoContext,
    category::Learned,
    reading::{Reading, interpret},
    record::Record,
    reminder::Reminder,
    time::amend,
};

/// The reminder follows the text only if its time words changed: mending a typo the next day must not move 明天.
pub(super) fn rewrite(record: &mut Record, content: String, context: &MemoContext, learned: &Learned) {
    let written = record.created_at.in_zone(context.now.time_zone());
    let interpret = |text: &str, now: &ZonedDateTime| interpret(text, now, &context.preferences, learned);
    let (old, new) = (interpret(&record.content, &written), interpret(&content, &context.now));
    let as_written = interpret(&content, &written);
    if time_words(&record.content, &old.reading) != time_words(&content, &as_written.reading)
        && (new.timing.chosen.is_some() || !record.timed_by_user)
    {
        let resolver = context.preferences.resolver(&context.now);
        let amended = record.reminder.take().and_then(|it| {
            amend::by_text(
                &it.into_plan(&context.now, context.calendar()),
                &old.timing,
                &as_written.timing,
                &resolver,
            )
        });
        record.timed_by_user &= amended.is_some();
        record.reminder = amended
            .or(new.timing.chosen)
            .and_then(|plan| Reminder::new(plan, &context.now, context.calendar()));
    }
    match &mut record.corrected_at {
        Some(corrected_at) => *corrected_at = context.moment(),
        // A category that came from an import or the model is not the classifier's to change.
        None if old.reading.category != record.category => {}
        None => record.category = new.reading.category,
    }
    (record.content, record.refinement) = (content, None);
}

fn time_words(text: &str, reading: &Reading) -> Vec<u16> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let words = reading.spans.iter().filter_map(|span| units.get(span.start as usize..span.end as usize));
    words.flatten().copied().collect()
}

/// Both edits of `base`: in one text if they are in different places, and else one text below the other.
pub(super) fn merged(base: &str, stored: &str, typed: &str) -> String {
    if stored == base || stored == typed {
        return typed.to_owned();
    }
    if typed == base {
        return stored.to_owned();
    }
    let mut edits = [edit(base, stored), edit(base, typed)];
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let [(first, first_text), (second, second_text)] = edits;
    match base.get(first.end..second.start) {
        Some(between) if !between.is_empty() || first.is_empty() || second.is_empty() => {
            [&base[..first.start], first_text, between, second_text, &base[second.end..]].concat()
        }
        _ => format!("{stored}\n\n{typed}"),
    }
}

/// The stretch of `base` that `edited` replaces, and what with. Two edits of one word or number overlap.
fn edit<'a>(base: &str, edited: &'a str) -> (Range<usize>, &'a str) {
    let same = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let mut start: usize = base.chars().zip(edited.chars()).map_while(same).sum();
    let mut tail: usize =
        base[start..].chars().rev().zip(edited[start..].chars().rev()).map_while(same).sum();
    let is_word = |c: char| c.is_ascii_alphanumeric();
    if base[start..].starts_with(is_word) || edited[start..].starts_with(is_word) {
        start = base[..start].trim_end_matches(is_word).len();
    }
    if base[..base.len() - tail].ends_with(is_word) || edited[..edited.len() - tail].ends_with(is_word) {
        tail = base[base.len() - tail..].trim_start_matches(is_word).len();
    }
    (start..base.len() - tail, &edited[start..edited.len() - tail])
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_edits_of_one_text_are_both_kept() {
        for (base, stored, typed, merged) in [
            ("buy milk", "buy milk", "buy tea", "buy tea"),
            ("buy milk", "buy tea", "buy milk", "buy tea"),
            ("buy milk", "Bo: buy milk", "buy milk and eggs", "Bo: buy milk and eggs"),
            ("买牛奶", "买牛奶、鸡蛋", "买牛奶、面包", "买牛奶、鸡蛋、面包"),
            ("call at 10", "call at 20", "call at 11", "call at 20\n\ncall at 11"),
        ] {
            assert_eq!(super::merged(base, stored, typed), merged);
        }
    }
}
