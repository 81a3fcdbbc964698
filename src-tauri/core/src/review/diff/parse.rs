//! Reads unified diffs as git, `diff -u` and GitHub write them. Text around them, such as a commit
//! message, is passed over; a hunk that does not add up is refused, since lines would go unreviewed.

use super::{DiffFault, FileDiff, FileStatus, Hunk, Line, LineKind, MAX_BYTES, paste, paths};
use crate::Result;

/// Copying a diff often loses its last, blank, lines of context.
const LOST_CONTEXT: u32 = 2;
/// How the id of an empty file starts, in SHA-1 and in SHA-256.
const EMPTY_BLOBS: [&str; 2] = ["e69d", "473a"];
/// How `diff -c` starts a hunk.
const CONTEXT_HUNK: &str = "***************";
/// Nothing wraps lines that are shorter.
const NARROWEST_WRAP: usize = 60;
/// How the lines start that tools write directly after a hunk.
const AFTER_A_HUNK: [&str; 10] =
    ["@@", "diff ", "--", "Index: ", "Only in ", "Binary files ", "Submodule ", "commit ", "From ", "```"];

/// The files of a whole diff. Blank input is a change with no files.
pub(crate) fn parse(text: &str) -> Result<Vec<FileDiff>> {
    if text.len() > MAX_BYTES {
        return Err(DiffFault::TooLarge { limit_mb: MAX_BYTES >> 20 }.into());
    }
    let text = paste::restore(text);
    let (mut reader, mut files) = (Reader::new(&text), Vec::new());
    // A commit's message may quote a diff. It lasts until a further file has been read.
    let mut message_after = None;
    while let Some(line) = reader.peek() {
        if line.starts_with("diff --git ") {
            files.push(reader.git_file()?);
        } else if reader.at_file_names() {
            files.push(reader.plain_file()?);
        } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(DiffFault::Combined { line: reader.number() }.into());
        } else if line == CONTEXT_HUNK && reader.lines.clone().nth(1).is_some_and(|it| it.ends_with(" ****"))
        {
            return Err(DiffFault::ContextFormat { line: reader.number() }.into());
        } else if line.starts_with("@@ -") {
            return Err(DiffFault::HunkWithoutFile { line: reader.number() }.into());
        } else if message_after != Some(files.len()) && paste::before_hunk_header(line).is_some() {
            return Err(DiffFault::HunkNotRead { line: reader.number() }.into());
        } else {
            if starts_commit(line) {
                message_after = Some(files.len());
            }
            files.extend(plain_binary(line));
            reader.advance();
        }
    }
    if files.is_empty() && !text.trim().is_empty() {
        return Err(DiffFault::NotADiff.into());
    }
    Ok(files)
}

/// The hunks of GitHub's `patch`, which has no file headers.
pub(crate) fn parse_patch(patch: &str) -> Result<Vec<Hunk>> {
    let mut reader = Reader::new(patch);
    let hunks = reader.hunks()?;
    match reader.peek() {
        Some(_) => Err(DiffFault::BadHunkHeader { line: reader.number() }.into()),
        None => Ok(hunks),
    }
}

struct Reader<'a> {
    lines: std::str::Lines<'a>,
    read: usize,
    /// The length of the longest line, where a text was perhaps wrapped.
    width: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self { lines: text.lines(), read: 0, width: text.lines().map(str::len).max().unwrap_or(0) }
    }

    fn peek(&self) -> Option<&'a str> {
        self.lines.clone().next()
    }

    fn advance(&mut self) -> &'a str {
        self.read += 1;
        self.lines.next().unwrap_or_default()
    }

    /// The number of the line that `peek` gives.
    fn number(&self) -> usize {
        self.read + 1
    }

    fn at_file_names(&self) -> bool {
        let mut ahead = self.lines.clone();
        ["--- ", "+++ "].iter().all(|mark| ahead.next().is_some_and(|line| line.starts_with(mark)))
    }

    fn git_file(&mut self) -> Result<FileDiff> {
        let header_line = self.number();
        let names = &self.advance()["diff --git ".len()..];
        let mut path = paths::of_git_header(names);
        let (mut file, mut has_new_text) = (modified(names), false);
        while let Some(line) = self.peek() {
            let mut words = line.splitn(3, ' ');
            match (words.next().unwrap_or_default(), words.next().unwrap_or_default(), words.next()) {
                ("new", "file", _) => file.status = FileStatus::Added,
                ("deleted", "file", _) => file.status = FileStatus::Removed,
                (verb @ ("rename" | "copy"), "from", Some(name)) => {
                    file.status = if verb == "copy" { FileStatus::Copied } else { FileStatus::Renamed };
                    file.old_path = Some(paths::unquote(name));
                }
                ("rename" | "copy", "to", Some(name)) => path = Some(paths::unquote(name)),
                ("Binary", "files", _) | ("GIT", "binary", _) => file.binary = true,
                ("index", ids, _) => {
                    let (old, new) = ids.split_once("..").unwrap_or_default();
                    has_new_text = old != new && !EMPTY_BLOBS.iter().any(|empty| new.starts_with(empty));
                }
                ("similarity" | "dissimilarity", ..) | ("old" | "new", "mode", _) => {}
                _ => break,
            }
            self.advance();
        }
        if self.at_file_names() {
            let sides = self.plain_file()?;
            file.path = sides.path;
            file.hunks = sides.hunks;
            if file.status == FileStatus::Modified {
                file.status = sides.status;
            }
        } else if self.read == header_line
            || (has_new_text && !file.binary && file.status != FileStatus::Removed)
        {
            return Err(DiffFault::HunksMissing { line: header_line }.into());
        }
        file.path = path.unwrap_or(file.path);
        Ok(file)
    }

    fn plain_file(&mut self) -> Result<FileDiff> {
        let (old, new) = (paths::side(&self.advance()[4..]), paths::side(&self.advance()[4..]));
        let (status, path) = match (&old, &new) {
            (Some(old), Some(new)) => (FileStatus::Modified, path_of(old, new)),
            (Some(old), None) => (FileStatus::Removed, paths::without_prefix(old)),
            (None, new) => (FileStatus::Added, paths::without_prefix(new.as_deref().unwrap_or_default())),
        };
        let hunks = self.hunks()?;
        if hunks.is_empty() {
            return Err(DiffFault::BadHunkHeader { line: self.number() }.into());
        }
        Ok(FileDiff { status, hunks, ..modified(path) })
    }

    fn hunks(&mut self) -> Result<Vec<Hunk>> {
        let mut hunks = Vec::new();
        while self.peek().is_some_and(|line| line.starts_with("@@")) {
            let header_line = self.number();
            let hunk = self.hunk()?;
            if hunk.lines.iter().all(|line| line.kind == LineKind::Context) {
                return Err(DiffFault::HunkUnmarked { line: header_line }.into());
            }
            if hunk.lines.last().is_some_and(|last| self.continues(last)) {
                return Err(DiffFault::HunkTooLong { line: self.number(), header_line }.into());
            }
            hunks.push(hunk);
            while self.peek().is_some_and(|line| line.trim().is_empty() || line.starts_with('\\')) {
                self.advance();
            }
            // `-- ` opens the signature that `git format-patch` appends.
            let is_change =
                |line: &str| line.starts_with(['+', '-']) && !matches!(line, "-- " | "--" | "---");
            let next_unlike_context = self.lines.clone().find(|line| !line.starts_with(' '));
            if next_unlike_context.is_some_and(is_change) && !self.at_file_names() {
                return Err(DiffFault::HunkTooLong { line: self.number(), header_line }.into());
            }
        }
        Ok(hunks)
    }

    /// Whether the next line seems to be the rest of `last`, wrapped. Inside a hunk, the count of lines tells.
    fn continues(&self, last: &Line) -> bool {
        let next = self.peek().filter(|next| !AFTER_A_HUNK.iter().any(|start| next.starts_with(start)));
        let word =
            next.filter(|next| !next.starts_with('\\')).and_then(|next| next.split_whitespace().next());
        let would_not_fit = |word: &str| last.text.len() + word.len() + 2 > self.width;
        last.kind == LineKind::Added && self.width >= NARROWEST_WRAP && word.is_some_and(would_not_fit)
    }

    fn hunk(&mut self) -> Result<Hunk> {
        let header_line = self.number();
        let (mut old, mut new, heading) =
            hunk_header(self.advance()).ok_or(DiffFault::BadHunkHeader { line: header_line })?;
        let mut hunk = Hunk {
            old_start: old.start,
            new_start: new.start,
            heading: heading.to_owned(),
            lines: Vec::new(),
        };
        while !old.is_empty() || !new.is_empty() {
            let line = self.number();
            let Some(text) = self.peek() else {
                let lost = old.end - old.start;
                if lost == new.end - new.start && lost <= LOST_CONTEXT && !hunk.lines.is_empty() {
                    break;
                }
                return Err(DiffFault::HunkCutShort { line, header_line }.into());
            };
            self.advance();
            let kind = match text.bytes().next() {
                Some(b' ') | None => LineKind::Context,
                Some(b'+') => LineKind::Added,
                Some(b'-') => LineKind::Removed,
                Some(b'\\') => continue,
                Some(_) => return Err(DiffFault::HunkCutShort { line, header_line }.into()),
            };
            let number = |side: &mut Span, absent: LineKind| {
                let next = (kind != absent).then(|| side.next());
                next.map(|number| number.ok_or(DiffFault::HunkTooLong { line, header_line })).transpose()
            };
            hunk.lines.push(Line {
                kind,
                old: number(&mut old, LineKind::Added)?,
                new: number(&mut new, LineKind::Removed)?,
                text: text.get(1..).unwrap_or_default().trim_end_matches('\r').to_owned(),
            });
        }
        Ok(hunk)
    }
}

/// The line numbers that one side of a hunk has yet to show.
type Span = std::ops::Range<u32>;

fn hunk_header(line: &str) -> Option<(Span, Span, &str)> {
    let (spans, heading) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = spans.split_once(" +")?;
    let span = |text: &str| {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let start: u32 = start.parse().ok()?;
        Some(start..start.checked_add(count.parse().ok()?)?)
    };
    Some((span(old)?, span(new)?, heading.trim()))
}

/// The first line of a commit in `git log`, or of a mail from `git format-patch`.
fn starts_commit(line: &str) -> bool {
    let id =
        line.strip_prefix("commit ").or(line.strip_prefix("From ")).and_then(|rest| rest.split(' ').next());
    id.is_some_and(|id| id.len() >= 7 && id.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn modified(path: &str) -> FileDiff {
    FileDiff {
        path: path.to_owned(),
        old_path: None,
        status: FileStatus::Modified,
        binary: false,
        hunks: vec![],
    }
}

fn path_of<'a>(old: &'a str, new: &'a str) -> &'a str {
    paths::shared(old, new).unwrap_or_else(|| paths::without_prefix(new))
}

/// `diff -r` names a changed binary file on one line, with no other header.
fn plain_binary(line: &str) -> Option<FileDiff> {
    let (old, new) = line.strip_prefix("Binary files ")?.strip_suffix(" differ")?.split_once(" and ")?;
    Some(FileDiff { binary: true, ..modified(path_of(old, new)) })
}
