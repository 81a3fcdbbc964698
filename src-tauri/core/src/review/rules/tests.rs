//! Cases for the rules. Made-up credentials are put together at run time, so that no scanner sees one here.

mod logging;
mod scores;
mod secrets;
mod sql;

use super::*;
use crate::review::diff::{self, FileStatus};

fn review(file: &FileDiff, full_text: Option<&str>) -> Vec<RuleFinding> {
    check(file, full_text, &Config::default(), Language::En).findings
}

/// Checks that each piece of code gives one finding of `rule` at `level`, or with `None` gives none.
fn expect(rule: Rule, level: Option<Level>, cases: &[(&str, &str)]) {
    let wrong: Vec<String> = cases
        .iter()
        .filter_map(|(path, code)| {
            let path = if path.contains('.') { path.to_string() } else { format!("src/shop.{path}") };
            let found = review(&FileDiff::added(&path, &code.replace('§', "")), None);
            let seen: Vec<_> = found.iter().map(|finding| (finding.rule, finding.level)).collect();
            (seen != Vec::from_iter(level.map(|level| (rule, level))))
                .then(|| format!("{path}: {code} gave {seen:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "expected {level:?}:\n{}", wrong.join("\n"));
}

/// A hunk from the middle of a file; its lines start with their markers.
fn hunk(path: &str, body: &str) -> FileDiff {
    let count = |absent: char| body.lines().filter(|line| !line.starts_with(absent)).count();
    let hunks = diff::parse_patch(&format!("@@ -40,{} +40,{} @@\n{body}", count('+'), count('-'))).unwrap();
    FileDiff { path: path.into(), old_path: None, status: FileStatus::Modified, binary: false, hunks }
}

#[test]
fn only_changed_statements_count_and_a_hunk_may_start_anywhere() {
    for (path, body, lines) in [
        ("a.py", "     log.info('%s %s', a)\n+    b = 1\n-    log.info('%s')\n", &[][..]),
        ("a.py", "     log.info(\n         '%s %s',\n-        a, b,\n+        a,\n     )\n", &[42]),
        ("a.py", "     Ends a docstring.\n     \"\"\"\n+    log.info('%s %s', a)\n     x = \"\"\"\n", &[42]),
        ("a.py", "+    log.info('%s %s', a)\n     \"\"\"\n     pass\n", &[]),
        ("a.py", "         b)\n   else:\n+    log.info('%s %s', a)\n def broken(:\n", &[42]),
        (
            "a.java",
            "      * Isn't code.\n+     * log.info(\"{}\");\n      */\n+    log.info(\"{}\");\n",
            &[43],
        ),
        ("a.go", "     }\n   }\n   case 2:\n+  log.Printf(\"%d %d\", a)\n   if x {\n", &[43]),
        ("a.ts", "   `;\n  }\n+ async f(a: A) { console.log('%s %s', a);\n", &[42]),
    ] {
        let found: Vec<u32> = review(&hunk(path, body), None).iter().map(|finding| finding.line).collect();
        assert_eq!(found, lines, "{body}");
    }
}

#[test]
fn the_whole_file_is_used_unless_it_disagrees_with_the_diff() {
    let file = hunk("a.py", "+log.info('%s %s', a)\n");
    let in_docstring = format!("'''{}log.info('%s %s', a)\n'''\n", "\n".repeat(39));
    assert_eq!(review(&file, Some(&in_docstring)), []);
    assert_eq!(review(&file, Some("edited since")).len(), 1);
}

#[test]
fn settings_give_the_level_the_words_and_the_language() {
    let file = FileDiff::added("a.py", "log.info('%s')\ndb.execute(f'SELECT * FROM t ORDER BY {sort}')\n");
    let under = |yaml: &str| check(&file, None, &Config::parse(yaml).unwrap(), Language::En).findings;
    let found = under(
        "review: {language: zh}\nfocus_rules:\n- {id: LOG_PLACEHOLDER_MISMATCH, level: error, message: 请核对}\n\
         - {id: SQL_INJECTION, level: error}",
    );
    assert_eq!([found[0].level, found[1].level], [Level::Error, Level::Warning]);
    assert!(
        found[0].problem.contains("占位符") && found[0].problem.ends_with("请核对"),
        "{}",
        found[0].problem
    );
    assert_eq!(found[0].line, 1);
    assert_eq!(under("review: {level: fast}"), []);
    assert_eq!(under("focus_rules: [{id: SQL_INJECTION, level: off}]").len(), 1);
}

#[test]
fn new_logic_without_a_test_is_noted_once() {
    let noted = |files: &[(&str, &str)]| {
        let files: Vec<_> = files.iter().map(|(path, text)| FileDiff::added(path, text)).collect();
        check_change(&files, &Config::default(), Language::En).map(|finding| (finding.level, finding.line))
    };
    let python = ("shop.py", "\ndef refund(order):\n    if order.paid:\n        order.undo()\n");
    for source in [
        python,
        ("a.go", "\nfunc (s *Shop) Refund(o Order) error {\n\tif o.Paid {\n\t}\n}"),
        ("A.java", "\n  public List<A> refund(Order o) {\n    for (A a : o) {\n    }\n  }"),
        ("a.ts", "\nexport const refund = async (o: Order) => {\n  if (o.paid) return;\n};"),
        ("a.js", "\n  async refund(o) {\n    a();\n    b();\n    c();\n  }"),
        ("a.rs", "\nfn refund<T>(o: T)\nwhere\n    T: Paid,\n{\n    o.undo();\n}"),
        ("a.py", "\ndef due(orders):\n    paid = [o for o in orders]\n    return sum(paid)"),
        ("a.rs", "\npub fn refund<T>(o: T) {\n    match o {\n    }\n}"),
    ] {
        assert_eq!(noted(&[source, ("b.py", python.1)]), Some((Level::Info, 2)), "{source:?}");
    }
    for test in ["tests/shop.py", "shop_test.go", "ShopTest.java", "shop.spec.ts", "test_shop.py"] {
        assert_eq!(noted(&[python, (test, "x")]), None);
    }
    assert!(noted(&[python, ("latest.py", "x")]).is_some());
    assert_eq!(noted(&[("a.py", "def name(self):\n    return self.n\n"), ("notes.md", python.1)]), None);
    assert_eq!(noted(&[("vendor/a.py", python.1)]), None);
}

proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_jumble_of_code_is_reviewed_and_masked_line_for_line(
        parts in proptest::collection::vec(proptest::sample::select(&[
            "log.info(", "f\"", "\"", "'", "`", "${", "{", "}", "%s", "%(", "(", ")", ",", "+", "%", "\\", "\n", "中",
            "SELECT * FROM t WHERE a = ", ".format(", "password", "=", "@", "://a:", "x", "/*", "r#\"", "\"\"\"",
            "-----BEGIN ", "PRIVATE KEY", "-----END", "q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQ", "format!(", "new Object[]", "$", "#{", "<mapper>", "<script>", " for ", "=>", "[", "]", "?", ":", ".map(",
        ][..]), 0..40),
    ) {
        let text = parts.concat();
        for path in ["a.py", "a.ts", "a.go", "a.java", "a.rs", "a.env", "a.php", "a.cs", "a.kt", "a.rb", "a.vue", "a.xml"] {
            let lines = text.lines().count() as u32;
            assert!(review(&FileDiff::added(path, &text), None).iter().all(|finding| finding.line <= lines));
            assert_eq!(KnownSecrets::default().mask_file(path, &text).lines().count() as u32, lines);
        }
    }
}
