//! Measures the rules: how many planted faults they catch, and what they say about sound code.

use super::*;

/// Model-written, all but the fourth without sight of the rules. `§` breaks up the made-up credentials.
const PLANTED: [&str; 5] = [
    include_str!("../../../../../../tests/fixtures/planted-faults.jsonl"),
    include_str!("../../../../../../tests/fixtures/planted-faults-2.jsonl"),
    include_str!("../../../../../../tests/fixtures/planted-faults-3.jsonl"),
    include_str!("../../../../../../tests/fixtures/planted-faults-4.jsonl"),
    include_str!("../../../../../../tests/fixtures/planted-faults-5.jsonl"),
];

#[derive(serde::Deserialize)]
struct Planted {
    rule: String,
    language: String,
    path: String,
    code: String,
    line: u32,
}

impl Planted {
    /// Found on a bare diff, at the rule's own level, and on the planted line. That is a query's first
    /// line, while the finding is on the line of the spliced value, which may be up to three below.
    fn is_caught(&self) -> bool {
        let file = FileDiff::added(&self.path, &self.code);
        let mut found = review(&file, None);
        found.extend(check_change(&[file], &Config::default(), Language::En));
        found.iter().any(|finding| {
            let is_there = match finding.rule {
                Rule::TestMissing => true,
                Rule::SqlInjection => (self.line..=self.line + 3).contains(&finding.line),
                _ => finding.line == self.line,
            };
            finding.rule.id() == self.rule && finding.level == finding.rule.usual_level() && is_there
        })
    }
}

#[test]
fn nine_in_ten_planted_faults_are_caught_for_each_rule_and_language() {
    let mut scores: BTreeMap<(String, String), (usize, usize)> = BTreeMap::new();
    for line in PLANTED.iter().flat_map(|set| set.lines()) {
        let planted: Planted = serde_json::from_str(&line.replace('§', "")).unwrap();
        let is_caught = planted.is_caught();
        if !is_caught {
            println!("missed: {line}");
        }
        let (caught, all) = scores.entry((planted.rule, planted.language)).or_default();
        (*caught, *all) = (*caught + usize::from(is_caught), *all + 1);
    }
    for ((rule, language), (caught, all)) in &scores {
        println!("{rule} {language}: {caught} of {all}");
    }
    assert!(scores.values().all(|(caught, all)| caught * 10 >= all * 9));
}

/// A change is this many lines of one file, added where they stand.
const CHANGE_LINES: usize = 200;

/// Adds each source file of the folders in `HDESK_SOUND_CODE` piece by piece, and counts the changes that hold SQL.
#[test]
#[ignore = "needs folders of code, named in HDESK_SOUND_CODE"]
fn findings_in_sound_code() {
    let folders = std::env::var_os("HDESK_SOUND_CODE").expect("HDESK_SOUND_CODE names folders, like PATH");
    let sql = r"(?is)\bselect\s.{1,300}?\sfrom\s|\binsert into\s|\bupdate\s+\S+\s+set\s|\bdelete from\s|\b(create|alter|drop) table\s";
    let sql = regex::bytes::RegexBuilder::new(sql).unicode(false).build().unwrap();
    for folder in std::env::split_paths(&folders) {
        let (mut changes, mut blocked, mut warned) = (0, 0, 0);
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten() {
            let path = entry.path().strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
            let text = Syntax::of(&path).and_then(|_| std::fs::read_to_string(entry.path()).ok());
            let Some(text) = text.filter(|text| sql.is_match(text.as_bytes())) else { continue };
            let whole = FileDiff::added(&path, &text);
            if Config::default().skips(&whole, Some(&text)).is_some() || test_missing::is_test(&path) {
                continue;
            }
            for lines in whole.hunks[0].lines.chunks(CHANGE_LINES) {
                let code: String = lines.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect();
                if !sql.is_match(code.as_bytes()) {
                    continue;
                }
                let mut change = whole.clone();
                change.hunks[0].lines = lines.to_vec();
                let found = review(&change, Some(&text));
                changes += 1;
                blocked += usize::from(found.iter().any(|finding| finding.level == Level::Error));
                warned += usize::from(found.iter().any(|finding| finding.level == Level::Warning));
                for RuleFinding { level, rule, line, .. } in found {
                    let code = mask_secrets(text.lines().nth(line as usize - 1).unwrap());
                    println!("{} {} {path}:{line}: {}", level.as_str(), rule.id(), code.trim());
                }
            }
        }
        assert!(changes > 0, "no SQL in {}", folder.display());
        println!("total {}: {changes} changes, {blocked} blocked, {warned} with a warning", folder.display());
    }
}
