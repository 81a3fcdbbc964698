//! The times that a chat prints beside pasted messages. They say when each was sent.

use std::ops::Range;

/// In minutes. Lines further apart are as likely to be a day's plan.
const LONGEST_PAUSE: i32 = 30;

pub(super) fn is_stamp(text: &str, range: &Range<usize>) -> bool {
    text[range.clone()].contains(':') && (is_bracketed(text, range) || is_one_of_several(text, range))
}

/// "[10:02] Ana: …".
fn is_bracketed(text: &str, range: &Range<usize>) -> bool {
    let names_a_sender = |line: &str| line.chars().take(24).take_while(|c| *c != '\n').any(|c| c == ':');
    text[..range.start].ends_with('[') && text[range.end..].strip_prefix(']').is_some_and(names_a_sender)
}

/// "Ana 10:02" above one message, and "Ben 10:05" above the next.
fn is_one_of_several(text: &str, range: &Range<usize>) -> bool {
    let lines: Vec<Option<i32>> = text.split('\n').map(minute_after_a_name).collect();
    let at = text[..range.start].matches('\n').count();
    let heading = |line: usize| lines[line].filter(|_| lines.get(line + 1) == Some(&None));
    let Some(own) = heading(at) else { return false };
    let mut others = (0..lines.len()).filter(|line| *line != at).filter_map(heading);
    others.any(|other| (other - own).abs() <= LONGEST_PAUSE)
}

fn minute_after_a_name(line: &str) -> Option<i32> {
    let line = line.trim_end().trim_end_matches("am").trim_end_matches("pm").trim_end();
    let (name, time) = line.rsplit_once(' ').filter(|(name, _)| !name.contains(':'))?;
    let mut parts = time.split(':').map(|part| part.parse::<u8>().ok().map(i32::from));
    let minute = parts.next()?? * 60 + parts.next()??;
    (1..=2).contains(&name.split_whitespace().count()).then_some(minute)
}
