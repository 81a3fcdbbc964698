//! Words beside a figure that change what it says: "at least" or "at most", "a month" or "a year".

use std::sync::LazyLock;

use regex::RegexSet;

/// Each with the kind that it is of. Two of one kind exclude each other.
const QUALIFIERS: [(&str, &str); 12] = [
    ("bound", r"\bat least\b|至少|最少|不少于|不低于"),
    ("bound", r"\b(?:at most|up to|less than|fewer than)\b|至多|最多|不超过"),
    ("period", r"\b(?:annual|yearly|(?:per|a|each) year)|每年|年[产均薪租销]"),
    ("period", r"\b(?:quarterly|(?:per|each) quarter)|每季"),
    ("period", r"\b(?:monthly|(?:per|a|each) month)|每月|月[产均薪租销]"),
    ("period", r"\b(?:weekly|(?:per|a|each) week)|每周"),
    ("period", r"\b(?:daily|(?:per|a|each) day)|每[天日]|日[产均薪租销]"),
    ("base", r"\byear[- ]o(?:n|ver)[- ]year|同比"),
    ("base", r"\b(?:month|quarter)[- ]o(?:n|ver)[- ](?:month|quarter)|环比"),
    ("clock", r"[0-9] ?a\.?m\b|上午"),
    ("clock", r"[0-9] ?p\.?m\b|下午|晚上"),
    ("dollar", r"(?-i:\b(?:HK|NT|CA?|AU?|NZ|S))\$"),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let sources = QUALIFIERS.map(|(_, words)| format!("(?i){}", words.replace(r"\b", r"(?-u:\b)")));
    RegexSet::new(sources).expect("valid patterns")
});

/// Those of one clause, as indices.
#[derive(Clone, Default)]
pub(super) struct Qualifiers(Vec<usize>);

impl Qualifiers {
    pub(super) fn of(clause: &str) -> Self {
        Self(PATTERNS.matches(clause).into_iter().collect())
    }

    /// Whether it has one that `source` lacks, where that has another of the kind. A plain $ is another dollar.
    pub(super) fn differ_from(&self, source: &Self) -> bool {
        let kind = |index: &usize| QUALIFIERS[*index].0;
        let is_rivalled = |own: &usize| {
            kind(own) == "dollar" || source.0.iter().any(|it| kind(it) == kind(own) && !self.0.contains(it))
        };
        self.0.iter().any(|own| !source.0.contains(own) && is_rivalled(own))
    }
}
