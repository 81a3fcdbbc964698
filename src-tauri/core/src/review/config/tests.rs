use super::*;
use crate::review::diff::FileDiff;

const FULL: &str = r#"# Shared by the whole team.
project:
  name: shop
  language: python
  context: |
    Orders are never deleted.
review:
  enabled: true
  level: strict
  language: zh-CN
  instructions: Check every refund path.
  never_comment_on: [naming, TEST_MISSING]
  ignore_files:
    - "**/migrations/*.py" # written by Django
  commit_status: true
  labels: yes
  reviewers:
    - paths: ["pay/**"]
      users: ["@ada", acme/payments]
    - title: hotfix
      users: ada
focus_rules:
- id: NULL_CHECK
  level: error
  message: "请在解引用前增加空值判断"
- id: secret_leak
"#;

#[test]
fn config_faults_are_worded() {
    crate::error::assert_worded::<ConfigFault>();
}

#[test]
fn reads_every_key() {
    let config = Config::parse(FULL).unwrap();
    assert_eq!(config.warnings, []);
    assert_eq!((config.project_name.as_str(), config.project_language.as_str()), ("shop", "python"));
    assert_eq!(config.context, ["Orders are never deleted."]);
    assert_eq!(config.instructions, ["Check every refund path."]);
    assert_eq!(config.language, Some(Language::Zh));
    assert!(config.enabled && config.commit_status && config.labels);
    assert_eq!(config.level_for("NULL_CHECK", Level::Info), Some(Level::Error));
    assert_eq!(config.level_for("SECRET_LEAK", Level::Error), Some(Level::Error));
    assert_eq!(config.level_for("TEST_MISSING", Level::Info), None);
    assert_eq!(config.reviewers_for("HOTFIX: refunds", &["pay/a/b.py"]), ["acme/payments", "ada"]);
    assert!(config.reviewers_for("Docs", &["README.md"]).is_empty());
}

#[test]
fn fast_keeps_errors_only_and_an_empty_file_is_the_defaults() {
    let fast = Config::parse("review: {level: fast}").unwrap();
    assert_eq!(Level::ALL.map(|level| fast.level_for("X", level)), [Some(Level::Error), None, None]);
    for text in ["", "# nothing yet\n", "---\n", "review:\n"] {
        assert!(Config::parse(text).unwrap().enabled);
    }
}

#[test]
fn text_as_it_is_pasted_or_typed_reads_the_same() {
    for text in [
        "```yaml\nreview:\n  level: fast\n```",
        "review:\n\u{a0}\u{a0}level:\u{a0}fast",
        "review: {level: Ｆａｓｔ。}",
    ] {
        let config = Config::parse(text).unwrap();
        assert_eq!((config.depth, config.warnings), (Depth::Fast, vec![]), "{text}");
    }
}

#[test]
fn a_mistake_names_its_line() {
    for (text, code, line) in [
        ("review:\n  enabled: true\n  level: quick\n", "bad_choice", 3),
        ("review:\n  enabled: maybe\n", "bad_choice", 2),
        ("project:\n  name: a\n  language: b: c\n", "syntax", 3),
        ("focus_rules:\n  - id: A\n  - level: error\n", "missing_key", 3),
        ("focus_rules:\n  - id: A\n    level: fatal\n", "bad_choice", 3),
        ("ignore_files:\n  - ok\n  - 'a[b'\n", "bad_pattern", 3),
        ("\nignore_files:\n  a: b\n", "needs_list", 2),
        ("\nreview: strict\n", "needs_keys", 2),
        ("project:\n  name: [a]\n", "needs_text", 2),
        ("review:\nproject:\nreview:\n", "duplicate_key", 3),
    ] {
        let error = Config::parse(text).unwrap_err();
        assert_eq!(
            (error.code, &error.params["line"]),
            (format!("hermes_yml.{code}"), &line.into()),
            "{text}"
        );
    }
}

#[test]
fn an_unknown_key_warns() {
    let config = Config::parse("review:\n  ignore_file: [a]\n  level: fast\ncolour: red\n").unwrap();
    let warned: Vec<_> =
        config.warnings.iter().map(|warning| warning.params["line"].as_u64().unwrap()).collect();
    assert_eq!((warned, config.depth), (vec![2, 4], Depth::Fast));
}

#[test]
fn the_last_pattern_that_covers_a_file_decides() {
    for (list, ignored, read) in [
        ("['**/*.py', '!app/**']", "lib/a.py", "app/db/a.py"),
        ("['*.py', '!app/']", "a.py", "app/a.py"),
        ("[docs/, '!docs/api.md']", "docs/a/b.md", "docs/api.md"),
        ("['!a.py', '*.py']", "a.py", "a.go"),
        ("['./gen', '*.{csv,tsv}']", "gen/a.py", "src/gen/a.py"),
        ("['#*#']", "src/#a.py#", "a.py"),
        ("['my docs/**', 'app/\\[id\\]/*']", "app/[id]/a.ts", "app/i/a.ts"),
        ("|\n  a/**\n  b/**\n", "b/a.py", "c/a.py"),
    ] {
        let config = Config::parse(&format!("ignore_files: {list}")).unwrap();
        assert_eq!(
            [ignored, read].map(|path| config.skips_path(path)),
            [Some(Skip::Ignored), None],
            "{list}"
        );
        assert_eq!(config.warnings, [], "{list}");
    }
}

#[test]
fn what_would_do_nothing_is_named() {
    for list in
        ["a/**, b/**", "a/** b/**", "[a，b]", "a;b", "legacy\\**", "src\\old.py", "“*.py”", "\n  -a/**"]
    {
        let warnings = Config::parse(&format!("ignore_files: {list}")).unwrap().warnings;
        assert_eq!(
            Vec::from_iter(warnings.iter().map(|it| it.code.as_str())),
            ["hermes_yml.doubtful_pattern"],
            "{list}"
        );
    }
    let two = Config::parse("review: {level: fast}\n---\nignore_files: [a]\n").unwrap();
    assert_eq!(
        (two.warnings[0].code.as_str(), &two.warnings[0].params["line"]),
        ("hermes_yml.second_document", &3.into())
    );
    assert_eq!(Config::parse("---\n---\nreview: {level: fast}\n---\n").unwrap().depth, Depth::Fast);
    assert_eq!(Config::parse("ignore_files:\n  - !app/**\n").unwrap_err().code, "hermes_yml.needs_quotes");
}

#[test]
fn oversized_files_and_runaway_aliases_are_refused() {
    assert_eq!(Config::parse(&"#".repeat(300_000)).unwrap_err().code, "hermes_yml.too_large");
    let doubling: String = (1..40).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert_eq!(Config::parse(&format!("k0: &a0 x\n{doubling}")).unwrap_err().code, "hermes_yml.too_complex");
}

#[test]
fn skips_files_with_a_reason() {
    let config =
        Config::parse("ignore_files: ['**/migrations/*.py', '*.csv', docs/]\ninclude_files: [vendor/ours]")
            .unwrap();
    for (path, text, expected) in [
        ("migrations/0001.py", "", Some(Skip::Ignored)),
        ("app/migrations/deep/x.py", "", None),
        ("a/b/data.csv", "", Some(Skip::Ignored)),
        ("docs/a/b.md", "", Some(Skip::Ignored)),
        ("ui/package-lock.json", "", Some(Skip::Lock)),
        ("Cargo.lock", "", Some(Skip::Lock)),
        ("src/lock.rs", "", None),
        ("vendor/x/y.go", "", Some(Skip::Vendored)),
        ("vendor/ours/y.go", "", None),
        ("app/vendor.py", "", None),
        ("web/app.min.js", "", Some(Skip::Generated)),
        ("api.go", "// Code generated by stringer. DO NOT EDIT.", Some(Skip::Generated)),
        ("ids.go", "// Ids are generated here.", None),
        ("logo.PNG", "", Some(Skip::Binary)),
    ] {
        assert_eq!(config.skips(&FileDiff::added(path, text), None), expected, "{path}");
    }
}

fn offered(current: &str, reason: DismissReason, rule: &str, path: &str) -> (String, Config) {
    let offer =
        offer(current, &Dismissed { reason, rule, level: Level::Error, path, note: "Never \"null\"." });
    assert_eq!(Config::parse(&offer.snippet).unwrap().warnings, []);
    let updated = offer.updated.unwrap_or_else(|| panic!("no edit of {current}"));
    let config = Config::parse(&updated).unwrap();
    assert_eq!(config.warnings, [], "{updated}");
    (updated, config)
}

#[test]
fn each_dismissal_offers_a_change_that_works() {
    for current in
        ["", FULL, "review:\n    level: strict\nproject:\n", "ignore_files: [a]\r\nfocus_rules: []\r\n"]
    {
        for rule in ["NULL_CHECK", "SECRET_LEAK", "CRASH"] {
            let (_, config) = offered(current, DismissReason::RuleTooBroad, rule, "a.py");
            assert_eq!(config.level_for(rule, Level::Error), Some(Level::Info));
        }
        for path in ["app/[id]/page.tsx", "db/fixtures/a.sql", "setup.py"] {
            let (_, config) = offered(current, DismissReason::WrongFile, "CRASH", path);
            assert_eq!(
                (config.skips_path(path), config.skips_path("src/setup.py")),
                (Some(Skip::Ignored), None)
            );
        }
        let (_, config) = offered(current, DismissReason::MissingContext, "CRASH", "a.py");
        assert_eq!(config.context.last().unwrap(), "a.py: Never \"null\".");
    }
}

#[test]
fn an_offered_change_keeps_the_rest_of_the_file() {
    let (updated, _) = offered(FULL, DismissReason::WrongFile, "CRASH", "src/a.py");
    assert_eq!(updated.replace("    - \"src/a.py\"\n", ""), FULL);
    let (_, config) = offered(FULL, DismissReason::MissingContext, "CRASH", "a.py");
    assert_eq!(config.context[0], "Orders are never deleted.");
}
