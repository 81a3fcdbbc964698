//! Words for full-text search. Chinese is indexed as characters and pairs, and `C++` stays whole.
//!
//! A search table is declared as
//! `USING fts5(words, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'")`,
//! filled with [`index_words`] and asked with [`match_query`].

/// A shorter prefix matches so much that it is slow and of no help.
const SHORTEST_PREFIX: usize = 3;

enum Run {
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

fn runs(text: &str) -> Vec<Run> {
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

fn pairs(ideographs: &[char]) -> impl Iterator<Item = String> {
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

/// What to store in a search table for `text`.
pub(crate) fn index_words(text: &str) -> String {
    let mut words = Vec::new();
    for run in runs(text) {
        match run {
            Run::Word(word) => words.push(word),
            // Pairs stand together, so that a phrase of pairs matches exactly that run of characters.
            Run::Ideographs(run) => words.extend(pairs(&run).chain(run.iter().map(char::to_string))),
        }
    }
    words.join(" ")
}

/// A `MATCH` expression for rows with every word that was typed; `None` if it holds no word.
pub(crate) fn match_query(typed: &str) -> Option<String> {
    let phrase = |run: Run| match run {
        Run::Word(word) if word.len() >= SHORTEST_PREFIX => format!("\"{word}\"*"),
        Run::Word(word) => format!("\"{word}\""),
        Run::Ideographs(one) if one.len() == 1 => format!("\"{}\"", one[0]),
        Run::Ideographs(many) => format!("\"{}\"", pairs(&many).collect::<Vec<_>>().join(" ")),
    };
    let phrases: Vec<String> = runs(typed).into_iter().map(phrase).collect();
    (!phrases.is_empty()).then(|| phrases.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_reader_would() {
        let db = rusqlite::Connection::open_in_memory().unwrap();
        let table = "fts5(words, content='', contentless_delete=1, tokenize=\"ascii tokenchars '+#'\")";
        db.execute_batch(&format!("CREATE VIRTUAL TABLE t USING {table}")).unwrap();
        for (text, typed, expected) in [
            ("记得买牛奶", "奶", true),
            ("新能源汽车电池成本", "电池", true),
            ("新能源汽车电池成本", "汽车电池 成本", true),
            ("电车的池子", "电池", false),
            ("学C++模板", "c++", true),
            ("plain C only", "C++", false),
            ("ＧＰＴ-5 notes", "gpt-5", true),
            ("Batteries", "batt", true),
            ("fix desk#12", "12", true),
            ("a \"quoted\" NEAR word", "\"quoted NEAR(", true),
        ] {
            db.execute("REPLACE INTO t (rowid, words) VALUES (1, ?1)", [index_words(text)]).unwrap();
            let sql = "SELECT count(*) FROM t WHERE t MATCH ?1";
            let found: bool = db.query_row(sql, [match_query(typed)], |row| row.get(0)).unwrap();
            assert_eq!(found, expected, "{typed} in {text}");
        }
        assert_eq!(match_query(" ？* "), None);
    }
}
