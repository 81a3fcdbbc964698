//! What the model answers, and how a claim of its becomes a problem with lines and a suggestion.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    conversation::{Answer, LOOKUPS_AT_ONCE},
    locate::{Spot, squeeze},
};
use crate::review::{
    FoundBy, Problem,
    config::{Config, Level},
    rules::{MASK, Rule},
    source::{ChangedFile, notebook},
};

/// For whatever fits no other.
pub(super) const CATCH_ALL_RULE: &str = "LOGIC";
/// The rules that the prompt names.
const RULES: [&str; 11] = [
    "NULL_CHECK",
    "CRASH",
    "DATA_DAMAGE",
    "PERMISSION",
    "SECURITY",
    "CONCURRENCY",
    "TRANSACTION",
    "LEAK",
    "PERFORMANCE",
    "MISSED_BRANCH",
    CATCH_ALL_RULE,
];
const LONGEST_TEXT: usize = 1_200;
const LONGEST_CODE: usize = 3_000;

pub(super) type FullAnswer = Claims<12, 800>;
pub(super) type ShortAnswer = Claims<2, 200>;

// The bounds keep a small model, which cannot stop by itself, inside its window. `SIZE` is in characters.
// These are not doc comments, since those would be sent with the schema.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "review")]
pub(super) struct Claims<const MOST: usize, const SIZE: usize> {
    #[schemars(with = "Vec<ClaimShape<SIZE>>", length(max = MOST))]
    pub findings: Vec<Claim>,
    #[serde(default, deserialize_with = "or_default")]
    #[schemars(with = "Vec<String>", length(max = LOOKUPS_AT_ONCE), inner(length(max = 150)))]
    pub lookup: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    #[schemars(with = "String", length(max = 400))]
    pub summary: String,
}

impl<const MOST: usize, const SIZE: usize> Answer for Claims<MOST, SIZE> {
    fn lookups(&self) -> &[String] {
        &self.lookup
    }
}

struct ClaimShape<const SIZE: usize>;

impl<const SIZE: usize> JsonSchema for ClaimShape<SIZE> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "finding".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let text = |most: usize| serde_json::json!({ "type": "string", "maxLength": most });
        // The problem comes before its rule and level, so that the model has said what is wrong before it judges.
        schemars::json_schema!({
            "type": "object",
            "properties": {
                "path": text(SIZE / 2),
                "quote": text(SIZE),
                "line": { "type": "integer" },
                "problem": text(SIZE),
                "rule": text(40),
                "level": { "type": "string", "enum": ["error", "warning", "info"] },
                "fix": text(SIZE / 2),
                "replacement": text(SIZE),
            },
            "required": ["path", "quote", "line", "problem", "rule", "level", "fix", "replacement"],
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    #[serde(default, deserialize_with = "or_default", alias = "file")]
    pub path: String,
    pub quote: String,
    #[serde(default, deserialize_with = "line_hint")]
    pub line: Option<u32>,
    #[serde(alias = "message")]
    pub problem: String,
    #[serde(default, deserialize_with = "or_default")]
    pub rule: String,
    #[serde(default, deserialize_with = "or_default", alias = "severity")]
    pub level: String,
    #[serde(default, deserialize_with = "or_default")]
    pub fix: String,
    #[serde(default, deserialize_with = "or_default")]
    pub replacement: String,
}

/// It is only a hint, so anything but a line's number is none.
fn line_hint<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let number = serde_json::Value::deserialize(from)?.as_u64();
    Ok(number.and_then(|number| u32::try_from(number).ok()).filter(|number| *number > 0))
}

pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

impl Claim {
    /// Models shorten a path, or keep a diff's prefix.
    pub fn names(&self, path: &str) -> bool {
        let ends_with =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|start| start.ends_with('/'));
        let own = self.path.trim();
        own == path || ends_with(own, path) || ends_with(path, own)
    }

    /// `None` if the settings silence it, or if it is about formatting.
    pub fn to_problem(&self, spot: &Spot, file: &ChangedFile, config: &Config) -> Option<Problem> {
        let named = self.rule.trim().to_uppercase().replace([' ', '-'], "_");
        let is_known = RULES.contains(&named.as_str())
            || config.focus_rule(&named).is_some()
            || Rule::ALL.iter().any(|rule| rule.id() == named);
        let mut level = match self.level.trim().to_lowercase().as_str() {
            "critical" | "high" => Level::Error,
            other => Level::parse(other).unwrap_or(Level::Warning),
        };
        let is_taste = !is_known && ["STYLE", "NAMING"].iter().any(|word| named.contains(word));
        if is_taste || named == Rule::TestMissing.id() {
            level = Level::Info;
        }
        let bare = |code: &str| squeeze(code).replace('\'', "\"");
        let only_reformats = level == Level::Info && bare(&self.replacement) == bare(&spot.code);
        // A wrong format string is no matter of layout.
        let is_layout =
            !is_known && named.starts_with("FORMAT") && !named.contains("STRING") && level != Level::Error;
        if self.problem.trim().is_empty() || only_reformats || is_layout {
            return None;
        }
        let rule = if is_known { named } else { CATCH_ALL_RULE.to_owned() };

        let (line, end_line, in_one_hunk) = spot.lines_in(&file.diff);
        let clip = |text: &str, most| text.chars().take(most).collect::<String>();
        let one_line =
            |text: &str| clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_TEXT);
        Some(Problem {
            path: file.diff.path.clone(),
            line,
            end_line,
            level: config.level_for(&rule, level)?,
            rule,
            message: one_line(&self.problem),
            fix: one_line(&self.fix),
            code: clip(&spot.code, LONGEST_CODE),
            suggestion: self
                .suggestion(spot, file)
                .filter(|_| in_one_hunk && !notebook::is_notebook(&file.diff.path)),
            found_by: FoundBy::Model,
            in_diff: file.on_github && file.diff.hunk_at(line).is_some(),
            fingerprint: String::new(),
        })
    }

    /// One click commits a suggestion, so it is offered only where it can replace exactly the quoted lines.
    fn suggestion(&self, spot: &Spot, file: &ChangedFile) -> Option<String> {
        let mut lines: Vec<&str> =
            self.replacement.trim_end().lines().filter(|line| !line.starts_with("```")).collect();
        if lines.iter().all(|line| line.starts_with('+')) {
            lines.iter_mut().for_each(|line| *line = &line[1..]);
        }
        let indent = |line: &str| line.len() - line.trim_start().len();
        let (wanted, given) = (&spot.code[..indent(spot.code.lines().next()?)], indent(lines.first()?));
        let is_filled = |line: &&&str| !line.trim().is_empty();
        // A model that drops the first line's indentation may or may not have dropped that of the others.
        let rest_is_placed = lines[1..].iter().filter(is_filled).map(|line| indent(line)).min()
            == Some(wanted.len())
            && !lines[0].trim_end().ends_with([':', '{', '(', '[']);
        let rest_is_placed =
            rest_is_placed || lines[1..].iter().filter(is_filled).all(|line| indent(line) > wanted.len());
        let missing = wanted.get(given..).unwrap_or_default();
        let place = |(at, line): (usize, &&str)| match line.trim().is_empty() || (at > 0 && rest_is_placed) {
            true => line.to_string(),
            false => format!("{missing}{line}"),
        };
        let code = lines.iter().enumerate().map(place).collect::<Vec<_>>().join("\n");

        let names_a_stranger = code.split('@').skip(1).any(|after| {
            let name = after.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            !name.is_empty() && !file.diff.lines().any(|line| line.text.contains(&format!("@{name}")))
        });
        let is_usable = spot.exact && code != spot.code && code.len() <= LONGEST_CODE && !names_a_stranger;
        (is_usable && !code.contains(MASK) && !spot.code.contains(MASK)).then_some(code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::{diff::FileDiff, reviewer::locate::Place};

    #[test]
    fn a_suggestion_takes_the_indentation_of_the_code_or_is_left_out() {
        let code = "        send(user.email)";
        let file = ChangedFile::bare(FileDiff::added("a.py", code));
        let spot = Spot { place: Place::Added, line: 1, end_line: 1, code: code.into(), exact: true };
        let guarded = Some("        if user:\n            send(user.email)");
        for (replacement, expected) in [
            ("        if user:\n            send(user.email)\n", guarded),
            ("if user:\n    send(user.email)", guarded),
            ("if user:\n            send(user.email)", guarded),
            ("+        if user:\n+            send(user.email)", guarded),
            ("check(user)\n        send(user)", Some("        check(user)\n        send(user)")),
            ("send(user.email)", None),
            ("send(user.email)  # @octocat", None),
            ("send(\"[hidden]\")", None),
            ("", None),
        ] {
            let claim = serde_json::json!({ "quote": code, "problem": "p", "replacement": replacement });
            let claim: Claim = serde_json::from_value(claim).unwrap();
            assert_eq!(claim.suggestion(&spot, &file).as_deref(), expected, "{replacement}");
        }
    }
}
