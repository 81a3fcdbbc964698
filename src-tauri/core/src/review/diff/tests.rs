use std::{collections::BTreeMap, fs, path::Path, process::Command};

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;

#[test]
fn diff_faults_are_worded() {
    crate::error::assert_worded::<DiffFault>();
}

#[test]
fn reads_the_headers_of_each_tool() {
    const HUNK: &str = "@@ -1 +1 @@\n-a\n+b\n";
    for (headers, path) in [
        ("--- a/x.py\n+++ b/x.py\n", "x.py"),
        ("--- old/src/x.py\t2026-01-01 10:00:00\n+++ new/src/x.py\t2026-01-02 10:00:00\n", "src/x.py"),
        ("--- x.py.orig\n+++ x.py\n", "x.py"),
        ("Index: x.py\n=====\n--- x.py\t(revision 4)\n+++ x.py\t(working copy)\n", "x.py"),
        ("diff --git src/x.py src/x.py\n--- src/x.py\n+++ src/x.py\n", "src/x.py"),
        ("diff --git i/a/x.py w/a/x.py\n--- i/a/x.py\n+++ w/a/x.py\n", "a/x.py"),
        ("\u{feff}diff --git a/x y.py b/x y.py\r\n--- a/x y.py\t\r\n+++ b/x y.py\t\r\n", "x y.py"),
        (
            "Subject: fix\n\n- a point\n---\n x.py | 2 +-\n\ndiff --git a/x.py b/x.py\n--- a/x.py\n+++ b/x.py\n",
            "x.py",
        ),
    ] {
        let files = parse(&format!("{headers}{HUNK}-- \n2.39.5\n")).unwrap();
        assert_eq!(files.len(), 1, "{headers}");
        assert_eq!(files[0].path, path);
        assert_eq!(files[0].added_lines().collect::<Vec<_>>(), [(1, "b")]);
    }
}

#[test]
fn a_copied_diff_reads_as_the_original() {
    const GIT: &str = "diff --git a/x y.py b/x y.py\nindex 1234567..89abcde 100644\n--- a/x y.py\t\n+++ b/x y.py\t\n\
        @@ -1,3 +1,3 @@ def f():\n > a\n\n-    b\n+    c\ndiff --git a/z.py b/z.py\nnew file mode 100644\n--- /dev/null\n\
        +++ b/z.py\n@@ -0,0 +1 @@\n+d\n";
    const PLAIN: &str = "--- old/x.py\t2026-01-01 10:00:00 +0800\n+++ new/x.py\t2026-01-02 10:00:00 +0800\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n";
    for original in [GIT, PLAIN] {
        let each = |edit: &dyn Fn(&str) -> String| {
            original.lines().map(|line| edit(line) + "\n").collect::<String>()
        };
        for copy in [
            each(&|line| format!("{:80}", line.replace('\t', "    "))),
            each(&|line| format!("{line}\t")),
            each(&|line| format!("{line}\r\r")),
            each(&|line| format!("{line}^M")),
            each(&|line| format!("{line}$")),
            each(&|line| format!("{line}\u{200b}")),
            original.replace('\n', "\r"),
            each(&|line| format!("    {line}")),
            each(&|line| format!("\t{line}")).trim().to_owned(),
            original.replace('\n', "\n> "),
            format!(
                "On Monday you wrote:\n{}\nThanks",
                each(&|line| format!(">> {line}").trim_end().to_owned())
            ),
            each(&|line| format!("\x1b[1;32m{line}\x1b[m")),
            original.replace("\n+", "\n\x1b[32m+"),
            original.replace(' ', "\u{a0}"),
            format!("```diff\n{original}```\n"),
            format!("commit 0403b98\n\n    Undo this:\n    @@ -1 +1 @@\n    -x\n\n{original}"),
        ] {
            assert_eq!(parse(&copy), Ok(parse(original).unwrap()), "{copy}");
        }
    }
    let own_colour = parse("--- a\n+++ a\n@@ -0,0 +1 @@\n+\x1b[1m \n").unwrap();
    assert_eq!(own_colour[0].added_lines().next(), Some((1, "\x1b[1m ")));
}

#[test]
fn a_part_in_the_context_format_is_refused() {
    let mixed =
        "--- a\n+++ a\n@@ -0,0 +1 @@\n+x\n*** b\n--- b\n***************\n*** 0 ****\n--- 1 ----\n+ y\n";
    assert_eq!(parse(mixed).unwrap_err().code, "diff.context_format");
}

#[test]
fn reads_files_without_hunks() {
    let files = parse(
        "diff --git a/logo.png b/logo.png\nnew file mode 100644\nBinary files /dev/null and b/logo.png differ\n\
         diff --git a/run b/run\nold mode 100644\nnew mode 100755\n",
    )
    .unwrap();
    let seen: Vec<_> = files.iter().map(|file| (file.path.as_str(), file.status, file.binary)).collect();
    assert_eq!(seen, [("logo.png", FileStatus::Added, true), ("run", FileStatus::Modified, false)]);
    assert_eq!(parse(" \n").unwrap(), []);
}

#[test]
fn numbers_the_lines_of_a_bare_patch() {
    let hunks =
        parse_patch("@@ -7,3 +9,3 @@ def f():\n a\n--- b\n+++ c\n\n\\ No newline at end of file").unwrap();
    let lines: Vec<_> = hunks[0].lines.iter().map(|line| (line.old, line.new, line.text.as_str())).collect();
    assert_eq!(hunks[0].heading, "def f():");
    assert_eq!(
        lines,
        [(Some(7), Some(9), "a"), (Some(8), None, "-- b"), (None, Some(10), "++ c"), (Some(9), Some(11), "")]
    );
}

#[test]
fn bad_input_names_its_line() {
    for (text, code, line) in [
        ("--- a\n+++ a\n@@ -x +1 @@\n", "diff.bad_hunk_header", 3),
        ("--- a\n+++ a\n@@ -4294967295,9 +1 @@\n", "diff.bad_hunk_header", 3),
        ("--- a\n+++ a\n+b\n", "diff.bad_hunk_header", 3),
        ("--- a\n+++ a\n@@ -1,2 +1,9 @@\n a\n+b\n", "diff.hunk_cut_short", 6),
        ("--- a\n+++ a\n@@ -1,2 +1,2 @@\n a\nprose\n", "diff.hunk_cut_short", 5),
        ("--- a\n+++ a\n@@ -1 +1,2 @@\n a\n+b\n+c\n", "diff.hunk_too_long", 6),
        ("\n@@ -1 +1 @@\n-a\n+b\n", "diff.hunk_without_file", 2),
        ("diff --cc x\n", "diff.combined", 1),
        ("diff --git a/x b/x\n", "diff.hunks_missing", 1),
        ("diff --git a/x b/x\nindex 1234567..89abcde 100644\n", "diff.hunks_missing", 1),
        ("--- a\n+++ a\n@@ -1 +1 @@\n    x = [-1-]{+2+}\n", "diff.hunk_unmarked", 3),
        ("12:00 --- a\n12:00 +++ a\n12:00 @@ -1 +1 @@\n12:00 -a\n12:00 +b\n", "diff.hunk_not_read", 3),
        (
            "--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n> --- c\n> +++ c\n> @@ -1 +1 @@\n> -a\n> +b\n",
            "diff.hunk_not_read",
            8,
        ),
        (
            "--- a\n+++ a\n@@ -0,0 +1 @@\n+rows = connection.cursor().execute(f'SELECT name, price FROM items\nWHERE id = {key}')\n",
            "diff.hunk_too_long",
            5,
        ),
    ] {
        let error = parse(text).unwrap_err();
        assert_eq!((error.code.as_str(), &error.params["line"]), (code, &line.into()), "{text}");
    }
    assert_eq!(parse("print('hello')\n").unwrap_err().code, "diff.not_a_diff");
    assert_eq!(parse(&"x".repeat(MAX_BYTES + 1)).unwrap_err().code, "diff.too_large");
}

const NAMES: [&str; 6] = ["a.py", "src/订单 服务.py", "with space.txt", "b/b/x.go", "文档/说明.md", "x b/y"];
const TEXTS: [&str; 10] =
    ["", " ", "x = 1", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\ back", "diff --git a b", "中文", "\tend"];

#[derive(Debug, Clone)]
enum Edit {
    Rewrite(String),
    Append(String),
    Rename(String),
    Add,
    Remove,
}

fn content() -> impl Strategy<Value = String> {
    (vec(select(&TEXTS[..]), 0..30), select(&["\n", "\r\n"][..]), any::<bool>())
        .prop_map(|(lines, ending, ends)| lines.join(ending) + if ends { ending } else { "" })
}

fn edit() -> impl Strategy<Value = Edit> {
    let tail = || select(&TEXTS[..]).prop_map(str::to_owned);
    prop_oneof![
        content().prop_map(Edit::Rewrite),
        tail().prop_map(Edit::Append),
        tail().prop_map(Edit::Rename),
        Just(Edit::Add),
        Just(Edit::Remove),
    ]
}

type Tree = BTreeMap<String, String>;

fn git(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command.env("GIT_CONFIG_GLOBAL", folder.join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn diff_by_git(before: &Tree, after: &Tree, context: u32) -> String {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    git(folder, &["init", "-q"]);
    let [old, new] = [before, after].map(|tree| {
        for (name, text) in tree {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), text).unwrap();
        }
        git(folder, &["add", "-A"]);
        tree.keys().for_each(|name| fs::remove_file(folder.join(name)).unwrap());
        git(folder, &["write-tree"])
    });
    git(folder, &["diff", "-M", &format!("-U{context}"), old.trim(), new.trim()])
}

/// Applies the hunks to `old`, checking each line's text and numbers on the way.
fn apply(old: &str, file: &FileDiff) -> Vec<String> {
    let old: Vec<&str> = old.lines().collect();
    let (mut new, mut used) = (Vec::new(), 0);
    for line in file.lines() {
        let unchanged = match (line.old, line.new) {
            (Some(number), _) => number as usize - 1 - used,
            (None, number) => number.unwrap() as usize - 1 - new.len(),
        };
        new.extend(old[used..used + unchanged].iter().map(|text| text.to_string()));
        used += unchanged;
        if line.old.is_some() {
            assert_eq!(old[used], line.text);
            used += 1;
        }
        if let Some(number) = line.new {
            new.push(line.text.clone());
            assert_eq!(number as usize, new.len());
        }
    }
    new.extend(old[used..].iter().map(|text| text.to_string()));
    new
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_diff_made_by_git_turns_the_old_files_into_the_new(
        files in vec((content(), edit()), NAMES.len()), context in 0..4u32,
    ) {
        let (mut before, mut after) = (Tree::new(), Tree::new());
        for (name, (text, edit)) in NAMES.iter().map(|name| name.to_string()).zip(files) {
            if !matches!(edit, Edit::Add) {
                before.insert(name.clone(), text.clone());
            }
            after.extend(match edit {
                Edit::Rewrite(other) => Some((name, other)),
                Edit::Append(tail) => Some((name, text + &tail)),
                Edit::Rename(tail) => Some((format!("新 目录/{name}"), text + &tail)),
                Edit::Add => Some((name, text)),
                Edit::Remove => None,
            });
        }
        let lines = |tree: &Tree| -> BTreeMap<String, Vec<String>> {
            tree.iter().map(|(name, text)| (name.clone(), text.lines().map(str::to_owned).collect())).collect()
        };
        let mut patched = lines(&before);
        for file in parse(&diff_by_git(&before, &after, context)).unwrap() {
            let old_path = file.old_path.as_ref().unwrap_or(&file.path);
            prop_assert_eq!(patched.remove(old_path).is_none(), file.status == FileStatus::Added);
            let new = apply(before.get(old_path).map_or("", String::as_str), &file);
            if file.status != FileStatus::Removed {
                patched.insert(file.path, new);
            }
        }
        prop_assert_eq!(patched, lines(&after));
    }

    #[test]
    fn a_diff_cut_anywhere_is_read_or_refused(cut in 0..150usize) {
        let whole = "diff --git \"a/\\344\\270\\255\" \"b/\\344\\270\\255\"\n--- \"a/\\344\\270\\255\"\n\
                     +++ \"b/\\344\\270\\255\"\n@@ -1,2 +1,2 @@ 中\n 中\n-文\n+字\n";
        if let Err(error) = parse(&whole.chars().take(cut).collect::<String>()) {
            prop_assert!(error.code.starts_with("diff."));
        }
    }
}
