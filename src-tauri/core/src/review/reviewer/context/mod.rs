//! The repository as the model is shown it. `interests` and `leads` find the code that a change concerns, `selection` fits it
//! into a prompt, and `lookup` answers what the model asks for besides.

mod interests;
mod leads;
mod lookup;
mod outline;
mod selection;
pub(super) mod words;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::Range,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

pub(super) use interests::Interests;
pub(super) use leads::Index;
use outline::Definition;
pub(super) use selection::{Allowance, Selection};
use words::Kind;

use crate::{
    Result,
    review::{
        diff::FileStatus,
        rules::{KnownSecrets, SecretValues},
        source::ChangedFile,
    },
    sync::lock,
};

/// Of a longer line only the start is shown, and no name is looked for in it.
const LONGEST_LINE: usize = 1_000;
const LARGEST_CHANGED_FILE: usize = 4 << 20;

/// Masks the change's secrets, and those of every other file that is shown.
pub(super) struct Masker {
    of_change: KnownSecrets,
    learned: Mutex<SecretValues>,
}

impl Masker {
    pub fn new(of_change: KnownSecrets) -> Self {
        Self { of_change, learned: Mutex::default() }
    }

    pub fn mask_file(&self, path: &str, text: &str) -> String {
        let (masked, values) = self.of_change.mask_and_learn(path, text);
        lock(&self.learned).add_long(values);
        masked
    }

    /// For text of no file, such as an answer.
    pub fn mask_text(&self, text: &str) -> String {
        self.of_change.mask_text(text)
    }

    /// The last step before text leaves: one file may repeat a value that only another shows to be a secret.
    pub fn hide_repeats(&self, text: &str) -> Result<String> {
        Ok(KnownSecrets::new(&lock(&self.learned))?.hide_repeats(text))
    }
}

/// A file after the change. Lines count from 1.
struct Source {
    path: String,
    kind: Kind,
    /// Unmasked, unless it is `is_changed`. It is searched, and never shown.
    text: String,
    is_changed: bool,
    lines: OnceLock<Vec<Range<usize>>>,
    outline: OnceLock<Vec<Definition>>,
    masked: OnceLock<String>,
}

impl Source {
    fn new(path: String, text: String, is_changed: bool) -> Self {
        let (lines, outline, masked) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
        Self { kind: Kind::of(&path), path, text, is_changed, lines, outline, masked }
    }

    fn spans(&self) -> &[Range<usize>] {
        let span = |line: &str| {
            let start = words::offset(&self.text, line);
            start..start + line.len()
        };
        self.lines.get_or_init(|| self.text.lines().map(span).collect())
    }

    fn last_line(&self) -> u32 {
        self.spans().len() as u32
    }

    fn line(&self, number: u32) -> Option<&str> {
        Some(&self.text[self.spans().get((number as usize).checked_sub(1)?)?.clone()])
    }
}

pub(super) struct Codebase {
    /// The changed files, and then the others, nearest first.
    sources: Vec<Source>,
    by_path: HashMap<String, usize>,
    masker: Arc<Masker>,
    /// Bytes that may still be parsed. After that, files are outlined by their indentation.
    parse_budget: AtomicUsize,
}

impl Codebase {
    /// `changed` is masked already, and `repository` is not.
    pub fn new(
        changed: &[ChangedFile],
        repository: Vec<(String, String)>,
        masker: Arc<Masker>,
        parse_budget: usize,
    ) -> Self {
        let (mut sources, mut known) = (Vec::new(), HashSet::new());
        for ChangedFile { diff, text, .. } in changed {
            let added = || diff.added_lines().flat_map(|(_, line)| [line, "\n"]).collect::<String>();
            let text = text.clone().or_else(|| (diff.status == FileStatus::Added).then(added));
            let text =
                text.filter(|text| diff.status != FileStatus::Removed && text.len() <= LARGEST_CHANGED_FILE);
            if text.is_some() || diff.status == FileStatus::Removed {
                known.insert(diff.path.as_str());
            }
            sources.extend(text.map(|text| Source::new(diff.path.clone(), text, true)));
        }
        let others = repository.into_iter().filter(|(path, _)| !known.contains(path.as_str()));
        sources.extend(others.map(|(path, text)| Source::new(path, text, false)));
        let by_path = sources.iter().enumerate().map(|(at, source)| (source.path.clone(), at)).collect();
        Self { sources, by_path, masker, parse_budget: AtomicUsize::new(parse_budget) }
    }

    pub fn file(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    /// By a path as a model writes it, which may lack its folders or keep a diff's prefix.
    pub fn find(&self, path: &str) -> Option<usize> {
        let path = path.trim().trim_start_matches("./").trim_start_matches('/');
        let by_its_end = || {
            let ending = format!("/{path}");
            self.sources.iter().position(|source| source.path.ends_with(&ending))
        };
        let unprefixed = path.strip_prefix("a/").or(path.strip_prefix("b/"));
        self.file(path).or_else(|| self.file(unprefixed?)).or_else(by_its_end)
    }

    pub fn path(&self, file: usize) -> &str {
        &self.sources[file].path
    }

    /// Masked whole, since a part may not show that a value in it is a secret.
    pub fn text(&self, file: usize) -> &str {
        let source = &self.sources[file];
        if source.is_changed {
            return &source.text;
        }
        source.masked.get_or_init(|| self.masker.mask_file(&source.path, &source.text))
    }

    /// These lines, masked and with their numbers. One that is too long is cut.
    pub fn excerpt<'a>(
        &'a self,
        file: usize,
        lines: &'a BTreeSet<u32>,
    ) -> impl Iterator<Item = (u32, &'a str)> {
        let chosen = (1u32..).zip(self.text(file).lines()).filter(move |(number, _)| lines.contains(number));
        chosen.map(|(number, line)| (number, &line[..line.floor_char_boundary(LONGEST_LINE)]))
    }

    /// Lines of a file whose diff is not beside them.
    pub fn render(&self, file: usize, lines: &BTreeSet<u32>) -> String {
        let (mut text, mut expected) = (format!("\nFrom {}:\n", self.path(file)), 0);
        for (number, line) in self.excerpt(file, lines) {
            if number != expected {
                text += &format!("@@ {number}\n");
            }
            text.extend([line.trim_end(), "\n"]);
            expected = number + 1;
        }
        text
    }

    fn outline(&self, file: usize) -> &[Definition] {
        let source = &self.sources[file];
        source.outline.get_or_init(|| {
            let is_affordable = self.parse_budget.load(Ordering::Relaxed) >= source.text.len();
            let tags = is_affordable.then(|| outline::tags(&source.path, &source.text)).flatten();
            if tags.is_some() {
                // Two lookups at once may both have been let through.
                let left = self.parse_budget.load(Ordering::Relaxed).saturating_sub(source.text.len());
                self.parse_budget.store(left, Ordering::Relaxed);
            }
            if source.kind == Kind::Prose { Vec::new() } else { outline::of(&source.text, tags) }
        })
    }

    /// The definitions that hold `line`, innermost first.
    fn around(&self, file: usize, line: u32) -> impl Iterator<Item = &Definition> {
        self.outline(file).iter().rev().filter(move |definition| definition.lines.contains(&line))
    }
}
