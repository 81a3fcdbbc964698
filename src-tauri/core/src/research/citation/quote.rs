//! Finds a quote in a stored text, whatever happened to its spacing, width, case and quotation marks.

use std::ops::Range;

/// How many bytes an ellipsis inside a quote may stand for.
const LONGEST_OMISSION: usize = 400;
/// From this many bytes on, a quote cut in mid-word is completed; a shorter one may be another word.
const COMPLETED_FROM: usize = 30;

/// The bytes of `text` that `quote` repeats. Keep `text[range]` as the evidence, not the model's copy: it
/// includes whatever an ellipsis left out.
pub(crate) fn find_quote(text: &str, quote: &str) -> Option<Range<usize>> {
    Folded::new(text).find(text, quote)
}

/// Full-width ASCII and the ideographic space as their ordinary forms.
pub(super) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '\u{3000}' | '\u{a0}' => ' ',
        _ => c,
    }
}

pub(super) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3134f}')
}

/// The length of the footnote mark, such as `[^12]`, with which `text` begins, or 0. A quote may leave it out.
fn note_mark(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("[^") else { return 0 };
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    if after.len() < rest.len() && after.starts_with(']') { text.len() - after.len() + 1 } else { 0 }
}

/// A letter or digit of a script that separates its words with spaces.
fn in_word(c: char) -> bool {
    c.is_alphanumeric() && (c < '\u{2e80}' || ligature(c).is_some())
}

/// Text reduced to what two copies of it must share.
pub(super) struct Folded {
    text: String,
    /// For each byte of `text`, where its character starts in the original.
    origins: Vec<usize>,
}

impl Folded {
    pub(super) fn new(original: &str) -> Self {
        let mut folded = Self { text: String::new(), origins: Vec::new() };
        let (mut spaced, mut hyphen) = (false, None);
        let mut skipped_to = 0;
        for (at, c) in original.char_indices() {
            skipped_to = skipped_to.max(at + note_mark(&original[at..]));
            if at < skipped_to {
                continue;
            }
            let c = match narrow(c) {
                '"' | '\'' | '“' | '”' | '‘' | '’' | '「' | '」' | '『' | '』' | '«' | '»' | '„' =>
                {
                    continue;
                }
                '*' | '`' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{feff}' => continue,
                '‐'..='―' | '−' => '-',
                '。' => '.',
                '、' => ',',
                c => c,
            };
            let last = folded.text.chars().next_back();
            if c.is_whitespace() {
                spaced = true;
                continue;
            }
            // A hyphen between letters is dropped, because PDFs break words with one.
            if c == '-' && !spaced && hyphen.is_none() && last.is_some_and(|last| last.is_ascii_alphabetic())
            {
                hyphen = Some(at);
                continue;
            }
            match hyphen.take() {
                Some(at) if !c.is_ascii_alphabetic() => folded.push('-', at),
                None if spaced && last.is_some_and(|last| space_matters(last, c)) => folded.push(' ', at),
                _ => {}
            }
            spaced = false;
            match ligature(c) {
                Some(letters) => letters.chars().for_each(|letter| folded.push(letter, at)),
                None => c.to_lowercase().for_each(|lower| folded.push(lower, at)),
            }
        }
        folded
    }

    fn push(&mut self, c: char, origin: usize) {
        self.text.push(c);
        self.origins.resize(self.text.len(), origin);
    }

    pub(super) fn find(&self, original: &str, quote: &str) -> Option<Range<usize>> {
        let whole = Self::new(quote).text;
        let edge = |c: char| matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | '…' | ' ');
        if !whole.chars().any(char::is_alphanumeric) {
            return None;
        }
        let elided = whole.replace("[...]", "…").replace("[…]", "…").replace("...", "…");
        let parts: Vec<&str> =
            elided.split('…').map(|part| part.trim_matches(edge)).filter(|part| !part.is_empty()).collect();
        let found = self.find_parts(original, &[&whole]).or_else(|| self.find_parts(original, &parts))?;
        let last = self.origins[found.end - 1];
        Some(self.origins[found.start]..last + original[last..].chars().next()?.len_utf8())
    }

    fn find_parts(&self, original: &str, parts: &[&str]) -> Option<Range<usize>> {
        let (first, rest) = parts.split_first()?;
        self.places(original, first, 0..self.text.len()).find_map(|start| {
            let follow = |end: usize, part: &&str| {
                let limit = self.text.floor_char_boundary(end + LONGEST_OMISSION + part.len());
                Some(self.places(original, part, end..limit).next()?.end)
            };
            Some(start.start..rest.iter().try_fold(start.end, follow)?)
        })
    }

    /// Where `part` occurs without being a piece of a longer number or word.
    fn places(&self, original: &str, part: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.text[within.clone()].match_indices(part).filter_map(move |(at, _)| {
            let found = within.start + at..within.start + at + part.len();
            if self.splits_number(original, found.start) || self.splits_number(original, found.end) {
                return None;
            }
            let letters = |side: &mut dyn Iterator<Item = char>| -> usize {
                side.take_while(char::is_ascii_alphabetic).count()
            };
            let mut whole = found.clone();
            if self.splits_word(original, found.start) {
                whole.start -= letters(&mut self.text[..found.start].chars().rev());
            }
            if self.splits_word(original, found.end) {
                whole.end += letters(&mut self.text[found.end..].chars());
            }
            (whole == found || part.len() >= COMPLETED_FROM).then_some(whole)
        })
    }

    /// The original's two characters on each side of a place in the folded text, nearest first.
    fn around(&self, original: &str, at: usize) -> Option<[[char; 2]; 2]> {
        let (before, after) = original.split_at(*self.origins.get(at)?);
        let two = |side: &mut dyn Iterator<Item = char>| [(); 2].map(|()| side.next().unwrap_or(' '));
        Some([two(&mut before.chars().rev()), two(&mut after.chars())])
    }

    fn splits_number(&self, original: &str, at: usize) -> bool {
        let digit = |c: char| narrow(c).is_ascii_digit();
        let joins = |[near, far]: [char; 2]| digit(near) || (matches!(near, '.' | ',') && digit(far));
        self.around(original, at).is_some_and(|[before, after]| {
            let is_cut = !self.text[at..].starts_with(' ');
            is_cut && ((digit(before[0]) && joins(after)) || (digit(after[0]) && joins(before)))
        })
    }

    fn splits_word(&self, original: &str, at: usize) -> bool {
        self.around(original, at)
            .is_some_and(|[before, after]| before[0].is_ascii_alphabetic() && after[0].is_ascii_alphabetic())
    }
}

/// `now here` is not `nowhere` and `1 2` is not `12`, but `5 kg` is `5kg`.
fn space_matters(before: char, after: char) -> bool {
    in_word(before) && in_word(after) && before.is_numeric() == after.is_numeric()
}

fn ligature(c: char) -> Option<&'static str> {
    ["ff", "fi", "fl", "ffi", "ffl"].get((c as usize).checked_sub(0xfb00)?).copied()
}
