//! Words for full-text search. Chinese is indexed as characters and pairs, and `C++` stays whole.
//!
//! A search table is declared as
//! `USING fts5(words, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'")`,
//! filled with [`index_words`] and asked with [`match_query`].

use crate::text::{Run, pairs, runs};

/// A shorter prefix matches so much that it is slow and of no help.
const SHORTEST_PREFIX: usize = 3;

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
