//! Writes a finding's suggestion into the checkout, and takes it out again. Nothing else in the file changes.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OptionalExtension};

use super::{Place, Side, fault::FinishFault};
use crate::{
    Error, Result,
    review::{
        Decision, FindingId, ReviewId, ReviewKind, Reviews,
        record::{diffs, read},
        rules::MASK,
        triage,
    },
    store::{Store, Topic, Tx},
};

impl Reviews {
    /// Puts the suggestion in place of the lines that it was made for, and accepts the finding.
    pub async fn apply_suggestion(&self, id: FindingId) -> Result<()> {
        self.swap_suggestion(id, true).await
    }

    /// Puts the earlier lines back, and reopens the finding.
    pub async fn revert_suggestion(&self, id: FindingId) -> Result<()> {
        self.swap_suggestion(id, false).await
    }

    async fn swap_suggestion(&self, id: FindingId, applies: bool) -> Result<()> {
        let (store, now) = (self.context.store.clone(), self.context.clock.now());
        // In the one transaction, two swaps cannot overwrite each other.
        let swap = move |tx: &Tx| {
            let triage::Located { review, subject, problem, .. } = triage::locate(tx, id)?;
            if read::summary(tx, store.leases(), review)?.kind != ReviewKind::Checkout {
                return Err(FinishFault::OnlyForCheckouts.into());
            }
            let suggestion =
                problem.suggestion.filter(|text| !text.contains(MASK)).ok_or(FinishFault::NoSuggestion)?;
            let sql = "SELECT line, replaced FROM review_applied WHERE finding_id = ?1";
            let earlier: Option<(u32, String)> =
                tx.query_row(sql, [id.0], |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
            let file = File { store: &store, root: Path::new(&subject), path: &problem.path };
            triage::decide(tx, id, if applies { &Decision::Accept } else { &Decision::Reopen }, now)?;
            match (applies, earlier) {
                (true, Some(_)) => {}
                (true, None) => {
                    let (line, end_line) = (problem.line, problem.end_line);
                    let place = Place { path: problem.path.clone(), side: Side::New, line, end_line };
                    let replaced =
                        place.code_in(&diffs::load(tx, review)?).ok_or(FinishFault::NoSuggestion)?;
                    let moved =
                        file.replace(shifted(tx, review, &problem.path, line)?, &replaced, &suggestion)?;
                    let growth = count(&suggestion) - count(&replaced);
                    let sql = "INSERT INTO review_applied VALUES (?1, ?2, ?3, ?4)";
                    tx.execute(sql, (id.0, moved, replaced, growth))?;
                }
                (false, Some((line, replaced))) => {
                    file.replace(line.into(), &suggestion, &replaced)?;
                    tx.execute("DELETE FROM review_applied WHERE finding_id = ?1", [id.0])?;
                }
                (false, None) => return Err(FinishFault::NotApplied.into()),
            }
            tx.changed(Topic::Review, Some(review.0))
        };
        self.context.store.write(swap).await
    }
}

pub(super) fn applied(db: &Connection, id: ReviewId) -> Result<Vec<FindingId>> {
    let sql = "SELECT f.id FROM review_findings f JOIN review_applied a ON a.finding_id = f.id WHERE f.review_id = ?1";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map([id.0], |row| row.get(0).map(FindingId))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Where `line` is after the suggestions above it that were applied.
fn shifted(db: &Connection, review: ReviewId, path: &str, line: u32) -> Result<i64> {
    let sql = "SELECT ?3 + coalesce(sum(a.growth), 0) FROM review_findings f JOIN review_applied a ON a.finding_id = f.id
        WHERE f.review_id = ?1 AND f.path = ?2 AND f.problem ->> 'line' < ?3";
    Ok(db.query_row(sql, (review.0, path, line), |row| row.get(0))?)
}

fn count(code: &str) -> i64 {
    code.lines().count() as i64
}

struct File<'a> {
    store: &'a Store,
    root: &'a Path,
    path: &'a str,
}

impl File<'_> {
    /// A regular file inside the checkout, reached through no link.
    fn on_disk(&self) -> Result<PathBuf> {
        let real = |path: &Path| path.canonicalize().map_err(|cause| Error::reading(path, &cause));
        let root = real(self.root)?;
        let on_disk = self.path.split('/').fold(root.clone(), |folder, part| folder.join(part));
        match on_disk.starts_with(&root) && real(&on_disk)? == on_disk && on_disk.is_file() {
            true => Ok(on_disk),
            false => Err(FinishFault::LinesChanged { path: self.path.to_owned() }.into()),
        }
    }

    /// Gives the line at which `old` was found.
    fn replace(&self, line: i64, old: &str, new: &str) -> Result<u32> {
        let (on_disk, path) = (self.on_disk()?, self.path.to_owned());
        let bytes = fs::read(&on_disk).map_err(|cause| Error::reading(&on_disk, &cause))?;
        let text = String::from_utf8(bytes).map_err(|_| FinishFault::NotUtf8 { path: path.clone() })?;
        let (text, line) = replaced(&text, line, old, new).ok_or(FinishFault::LinesChanged { path })?;
        self.store.write_file(&on_disk, |file| {
            file.write_all(text.as_bytes()).map_err(|cause| Error::writing(&on_disk, &cause))
        })?;
        Ok(line)
    }
}

/// `text` with `new` in place of the lines `old`, which are at `line` or else at only one place.
fn replaced(text: &str, line: i64, old: &str, new: &str) -> Option<(String, u32)> {
    let body = text.trim_start_matches('\u{feff}');
    let (lines, old): (Vec<&str>, Vec<&str>) = (body.split_inclusive('\n').collect(), old.lines().collect());
    let is_at = |at: &usize| {
        let run = lines.get(*at..at + old.len());
        run.is_some_and(|run| {
            run.iter().map(|line| line.trim_end_matches(['\r', '\n'])).eq(old.iter().copied())
        })
    };
    let elsewhere = || {
        let mut places = (0..lines.len()).filter(is_at);
        places.next().filter(|_| places.next().is_none())
    };
    let at = usize::try_from(line - 1).ok().filter(is_at).or_else(elsewhere)?;
    let ending = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let mut put: String = new.lines().flat_map(|line| [line, ending]).collect();
    if lines[at..at + old.len()].last().is_some_and(|last| !last.ends_with('\n')) {
        put.truncate(put.len().saturating_sub(ending.len()));
    }
    let mark = &text[..text.len() - body.len()];
    Some((format!("{mark}{}{put}{}", lines[..at].concat(), lines[at + old.len()..].concat()), at as u32 + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_line_ends_and_the_mark_and_is_undone_to_the_byte() {
        for (text, line, expected) in [
            ("a\nb\nc\n", 2, Some("a\nx\ny\nc\n")),
            ("a\r\nb\r\n", 2, Some("a\r\nx\r\ny\r\n")),
            ("\u{feff}b\nc\n", 1, Some("\u{feff}x\ny\nc\n")),
            ("a\nb", 2, Some("a\nx\ny")),
            ("new\na\nb\n", 2, Some("new\na\nx\ny\n")),
            ("b\nb\n", 2, Some("b\nx\ny\n")),
            ("b\na\nb\n", 2, None),
            ("a\nchanged\n", 2, None),
        ] {
            let applied = replaced(text, line, "b", "x\ny");
            assert_eq!(applied.as_ref().map(|(text, _)| text.as_str()), expected, "{text:?}");
            if let Some((applied, line)) = applied {
                assert_eq!(replaced(&applied, line.into(), "x\ny", "b").unwrap().0, text);
            }
        }
    }
}
