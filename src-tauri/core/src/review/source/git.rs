//! Runs git's plumbing, whose output no colour, prefix, pager, driver or attribute setting changes. Everything
//! here blocks, and nothing writes to the checkout.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

use super::LARGEST_FILE;
use crate::{
    Error, Result,
    review::{RepoName, diff::FileStatus, fault::ReviewFault},
};

/// Where work usually branches from, likeliest first.
const TRUNKS: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
];

const SUBMODULE_MODE: &str = "160000";

pub(super) struct Git {
    pub root: PathBuf,
}

pub(super) struct Entry {
    /// With each byte that is not UTF-8 written as `\xNN`.
    pub path: String,
    pub on_disk: PathBuf,
    pub old_path: Option<String>,
    pub status: FileStatus,
    pub old_blob: Option<String>,
    /// On each side on which it is a submodule, the commit.
    pub commits: [Option<String>; 2],
}

impl Git {
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::read_dir(folder).map_err(|cause| Error::reading(folder, &cause))?;
        match (Self { root: folder.to_owned() }).attempt(&["rev-parse", "--show-toplevel"])? {
            Ok(root) => Ok(Self { root: as_path(root.strip_suffix(b"\n").unwrap_or(&root)) }),
            Err(cause) => Err(ReviewFault::NotACheckout { path: folder.display().to_string(), cause }.into()),
        }
    }

    /// Where a dismissal applies: the repository that this is a clone of, or else this folder.
    pub fn scope(&self) -> String {
        let remote =
            self.ask(&["config", "--get", "remote.origin.url"]).and_then(|url| RepoName::from_address(&url));
        remote.map_or_else(|| self.root.display().to_string(), |repo| repo.to_string())
    }

    /// The output of a command that may rightly fail.
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        self.attempt(args).ok()?.ok().map(|output| shown(&output).trim().to_owned())
    }

    /// The tree to compare with: where HEAD parted from `base` or from the trunk, else HEAD, else nothing. And
    /// then the commit that this branch is at now.
    pub fn starting_point(&self, base: Option<&str>) -> Result<(String, String)> {
        let commit = |name: &str| {
            self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
        };
        let parted_from = |name: &str| self.ask(&["merge-base", name, "HEAD"]);
        if let Some(base) = base {
            let found = commit(base).ok_or_else(|| ReviewFault::UnknownBase { base: base.to_owned() })?;
            return Ok((parted_from(&found).unwrap_or_else(|| found.clone()), found));
        }
        let existing = shown(&self.run(&[&["for-each-ref", "--format=%(refname)"], &TRUNKS[..]].concat())?);
        let trunk = TRUNKS.iter().find(|trunk| existing.lines().any(|name| name == **trunk));
        if let Some(found) = trunk.and_then(|trunk| Some((parted_from(trunk)?, trunk.to_string()))) {
            return Ok(found);
        }
        let start = match commit("HEAD") {
            Some(start) => start,
            None => shown(&self.run(&["hash-object", "-t", "tree", "--stdin"])?).trim().to_owned(),
        };
        Ok((start.clone(), start))
    }

    pub fn tracked(&self) -> Result<Vec<String>> {
        let listing = self.run(&["ls-files", "-z"])?;
        let mut paths: Vec<String> =
            listing.split(|byte| *byte == 0).filter(|name| !name.is_empty()).map(shown).collect();
        // A file in conflict is listed for each side.
        paths.dedup();
        Ok(paths)
    }

    /// What may differ between `start` and the files on disk, untracked ones included.
    pub fn entries(&self, start: &str) -> Result<Vec<Entry>> {
        let listing = self.run(&[
            "diff-index",
            "--raw",
            "-z",
            "--no-abbrev",
            "-M",
            "--ignore-submodules=dirty",
            start,
            "--",
        ])?;
        let (mut fields, mut entries) = (listing.split(|byte| *byte == 0), Vec::new());
        while let (Some(facts), Some(first)) = (fields.next(), fields.next()) {
            let facts = shown(facts);
            let [old_mode, new_mode, blob, new_id, letter] = facts.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let (status, renamed) = match letter.chars().next() {
                Some('A') => (FileStatus::Added, None),
                Some('D') => (FileStatus::Removed, None),
                Some('R') => (FileStatus::Renamed, fields.next()),
                _ => (FileStatus::Modified, None),
            };
            let on_disk = self.root.join(as_path(renamed.unwrap_or(first)));
            let is_known = |id: &str| id.contains(|c| c != '0');
            let commits = [
                old_mode.ends_with(SUBMODULE_MODE).then(|| blob.to_owned()),
                (new_mode == SUBMODULE_MODE)
                    .then(|| if is_known(new_id) { new_id.to_owned() } else { head_of(&on_disk) }),
            ];
            entries.push(Entry {
                path: shown(renamed.unwrap_or(first)),
                on_disk,
                old_path: renamed.map(|_| shown(first)),
                status,
                old_blob: (is_known(blob) && commits[0].is_none()).then(|| blob.to_owned()),
                commits,
            });
        }
        let tracked = entries.len();
        let untracked = self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        for name in untracked.split(|byte| *byte == 0).filter(|name| !name.is_empty()) {
            // Only a repository inside this one is listed as a folder.
            let nested = name.strip_suffix(b"/");
            let (path, on_disk) = (shown(nested.unwrap_or(name)), self.root.join(as_path(name)));
            match entries[..tracked].iter_mut().find(|entry| entry.path == path) {
                Some(unstaged) => unstaged.status = FileStatus::Modified,
                None => entries.push(Entry {
                    path,
                    commits: [None, nested.map(|_| head_of(&on_disk))],
                    on_disk,
                    old_path: None,
                    status: FileStatus::Added,
                    old_blob: None,
                }),
            }
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    pub fn blobs(&self) -> Result<Blobs> {
        let mut command = self.command(&["cat-file", "--batch"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(failed)?;
        let answers =
            BufReader::new(child.stdout.take().ok_or_else(|| Error::internal("git has no output"))?);
        Ok(Blobs { child, answers })
    }

    fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        Ok(self.attempt(args)?.map_err(|cause| ReviewFault::Git { cause })?)
    }

    /// Its output, or the first line of its complaint.
    fn attempt(&self, args: &[&str]) -> Result<Result<Vec<u8>, String>> {
        let output = self.command(args).stdin(Stdio::null()).output().map_err(failed)?;
        Ok(match output.status.success() {
            true => Ok(output.stdout),
            false => {
                Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned())
            }
        })
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .current_dir(&self.root)
            .args(["-c", "core.fsmonitor=false", "--literal-pathspecs"])
            .args(args);
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // CREATE_NO_WINDOW
        command
    }
}

/// `HEAD` itself for a repository that has no commit yet.
fn head_of(folder: &Path) -> String {
    Git { root: folder.to_owned() }
        .ask(&["rev-parse", "--verify", "HEAD"])
        .unwrap_or_else(|| "HEAD".to_owned())
}

/// Git's output as text. Two names that are not UTF-8 stay two names.
fn shown(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

#[cfg(unix)]
fn as_path(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

/// Git for Windows writes names in UTF-8.
#[cfg(not(unix))]
fn as_path(name: &[u8]) -> PathBuf {
    shown(name).into()
}

fn failed(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => ReviewFault::GitMissing.into(),
        _ => ReviewFault::Git { cause: cause.to_string() }.into(),
    }
}

/// One git process that hands over blob after blob.
pub(super) struct Blobs {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Blobs {
    /// `None` if it is too large.
    pub fn read(&mut self, id: &str) -> Result<Option<Vec<u8>>> {
        if let Some(questions) = &mut self.child.stdin {
            writeln!(questions, "{id}").map_err(failed)?;
        }
        let mut header = String::new();
        self.answers.read_line(&mut header).map_err(failed)?;
        let size = header.split_whitespace().next_back().and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| ReviewFault::Git { cause: header.trim().to_owned() })?;
        // A newline follows the content.
        let (mut content, mut bytes) = ((&mut self.answers).take(size + 1), Vec::new());
        if size > LARGEST_FILE as u64 {
            return io::copy(&mut content, &mut io::sink()).map(|_| None).map_err(failed);
        }
        content.read_to_end(&mut bytes).map_err(failed)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // Either fails only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
