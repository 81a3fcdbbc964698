//! What every part does with text in Chinese and English: folding, splitting into words, and hashing.

mod hashtags;

pub(crate) use hashtags::{hashtags, tag_ranges};
use sha2::{Digest, Sha256};

/// A stretch of one script.
pub(crate) enum Run {
    Word(String),
    Ideographs(Vec<char>),
}

/// Chinese characters, kana and hangul: the scripts that we cannot split at spaces.
pub(crate) fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3134f}')
}

/// The ASCII form of a full-width letter, digit, sign or space.
pub(crate) fn half_width(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '\u{3000}' => ' ',
        _ => c,
    }
}

pub(crate) fn runs(text: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut chars = text.chars().map(half_width).peekable();
    while let Some(first) = chars.next() {
        if is_ideograph(first) {
            let rest = std::iter::from_fn(|| chars.next_if(|c| is_ideograph(*c)));
            runs.push(Run::Ideographs(std::iter::once(first).chain(rest).collect()));
        } else if first.is_alphanumeric() {
            let rest = std::iter::from_fn(|| chars.next_if(|c| c.is_alphanumeric() && !is_ideograph(*c)));
            let mut word: String = std::iter::once(first).chain(rest).flat_map(char::to_lowercase).collect();
            let signs: String = std::iter::from_fn(|| chars.next_if(|c| matches!(c, '+' | '#'))).collect();
            // `C++` and `C#` are names; the signs in `a+b` and `repo#12` are separators.
            let ends_here = !chars.peek().is_some_and(char::is_ascii_alphanumeric);
            if signs == "++" || (signs == "#" && ends_here && word.len() == 1) {
                word.push_str(&signs);
            }
            runs.push(Run::Word(word));
        }
    }
    runs
}

pub(crate) fn pairs(ideographs: &[char]) -> impl Iterator<Item = String> {
    ideographs.windows(2).map(String::from_iter)
}

/// Lower-case words and Chinese pairs in order, for ranking and classifying. A lone character stands for itself.
pub(crate) fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for run in runs(text) {
        match run {
            Run::Word(word) => terms.push(word),
            Run::Ideographs(one) if one.len() == 1 => terms.push(one[0].to_string()),
            Run::Ideographs(many) => terms.extend(pairs(&many)),
        }
    }
    terms
}

/// The words of `text` with one space between them.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// `text` as a QR code without its margin: a row of modules each, true for dark.
pub(crate) fn qr_code(text: &str) -> qrcode::QrResult<Vec<Vec<bool>>> {
    let code = qrcode::QrCode::with_error_correction_level(text, qrcode::EcLevel::L)?;
    let dark: Vec<bool> = code.to_colors().into_iter().map(|colour| colour.select(true, false)).collect();
    Ok(dark.chunks(code.width()).map(<[bool]>::to_vec).collect())
}

/// At most `most` characters of `text`, and an ellipsis if there were more.
pub(crate) fn clip(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first `length` bytes of the SHA-256 of `content`, in hexadecimal.
pub(crate) fn short_hash(content: impl AsRef<[u8]>, length: usize) -> String {
    Sha256::digest(content).iter().take(length).map(|byte| format!("{byte:02x}")).collect()
}
