//! Counts tokens without a tokenizer. It errs high, since a prompt that does not fit costs more than spare room.

/// In hundredths of a token.
fn weight(c: char) -> usize {
    match c {
        'a'..='z' | ' ' => 25,
        'A'..='Z' => 45,
        '0'..='9' => 90,
        _ if c.len_utf8() <= 2 => 70,
        _ if c.len_utf8() == 3 => 120,
        _ => 250,
    }
}

pub(crate) fn estimate_tokens(text: &str) -> usize {
    text.chars().map(weight).sum::<usize>().div_ceil(100)
}

/// A count that errs low, for deciding that a model has written more than it may.
pub(crate) fn fewest_tokens(text: &str) -> f64 {
    let least = |c: char| match c {
        _ if c.is_ascii_digit() || c.is_ascii_punctuation() => 0.35,
        _ if c.len_utf8() <= 2 => 0.2,
        _ => 0.55,
    };
    text.chars().map(least).sum()
}

/// The longest start of `text` that is within `tokens`.
pub(crate) fn clip_to_tokens(text: &str, tokens: usize) -> &str {
    first_beyond(text.char_indices(), tokens).map_or(text, |(at, _)| &text[..at])
}

/// The longest end of `text` that is within `tokens`.
pub(super) fn tail(text: &str, tokens: usize) -> &str {
    first_beyond(text.char_indices().rev(), tokens).map_or(text, |(at, c)| &text[at + c.len_utf8()..])
}

fn first_beyond(mut chars: impl Iterator<Item = (usize, char)>, tokens: usize) -> Option<(usize, char)> {
    let mut spent = 0;
    chars.find(|(_, c)| {
        spent += weight(*c);
        spent > tokens.saturating_mul(100)
    })
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn clipped_text_is_within_its_limit(text in "\\PC{0,80}", tokens in 0..60usize) {
        assert!(estimate_tokens(clip_to_tokens(&text, tokens)) <= tokens);
        assert!(estimate_tokens(tail(&text, tokens)) <= tokens);
        assert_eq!(clip_to_tokens(&text, estimate_tokens(&text)), text);
    }
}
