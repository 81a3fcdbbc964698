//! More of a change than its stored diff: whole files, and the diffs of files that the review left out.

use super::{Place, Side, fault::FinishFault};
use crate::{
    Error, Result,
    review::{
        PullRef, ReviewId, Reviews,
        diff::FileDiff,
        fault::ReviewFault,
        record::{diffs, read},
        rules::{KnownSecrets, MASK, SecretValues},
        source::from_row,
    },
};

const LONGEST_RANGE: u32 = 500;

impl Reviews {
    /// One of a review's files after the change, with secrets masked. A pasted diff has none.
    pub async fn file_text(&self, id: ReviewId, path: &str) -> Result<String> {
        let (review, diff) =
            self.read(move |db, leases| Ok((read::review(db, leases, id)?, diffs::load(db, id)?))).await?;
        let findings = review.findings.iter().chain(&review.dismissed).map(|finding| &finding.problem.path);
        let skipped = review.skipped.iter().map(|file| &file.path).filter(|_| review.summary.pull.is_some());
        // A paired device may ask, so the path must be one that the review has named.
        if !diff.iter().map(|file| &file.path).chain(findings).chain(skipped).any(|known| known == path) {
            return Err(FinishFault::NoSuchFile { path: path.to_owned() }.into());
        }
        let text = self.reviewed_file(id, path).await?;
        as_reviewed(path, &text.ok_or_else(|| FinishFault::NoWholeFile { path: path.to_owned() })?, &diff)
    }

    /// The diffs of the files that a pull request's review left out, such as lock files, with secrets masked.
    pub async fn skipped_diff(&self, id: ReviewId) -> Result<Vec<FileDiff>> {
        let (review, stored) =
            self.read(move |db, leases| Ok((read::summary(db, leases, id)?, diffs::load(db, id)?))).await?;
        let name = review.pull.ok_or(FinishFault::OnlyForPulls)?;
        let mut diff = self.diff_on_github(&name).await?;
        if review.head != Some(self.fetch_pull(&name).await?.head.sha) {
            return Err(ReviewFault::HeadMoved.into());
        }
        mask_all(&mut diff, SecretValues::default())?;
        diff.retain(|file| stored.iter().all(|known| known.path != file.path));
        Ok(diff)
    }

    /// The hunks that GitHub shows now, not masked.
    pub(in crate::review) async fn diff_on_github(&self, name: &PullRef) -> Result<Vec<FileDiff>> {
        let rows = self.services.github.reader(name.repo.owner()).await?.files(name).await?;
        Ok(rows.into_iter().map(|row| from_row(row).0).collect())
    }

    /// The lines at `place`: from the diff, or else from the whole file.
    pub(super) async fn code_at(&self, id: ReviewId, place: &Place) -> Result<String> {
        let missing = || Error::from(FinishFault::NoSuchLines { place: place.to_string() });
        if place.line == 0 || place.end_line < place.line {
            return Err(missing());
        }
        if place.end_line - place.line >= LONGEST_RANGE {
            return Err(FinishFault::RangeTooLong { limit: LONGEST_RANGE }.into());
        }
        let (review, diff) =
            self.read(move |db, leases| Ok((read::review(db, leases, id)?, diffs::load(db, id)?))).await?;
        if let Some(code) = place.code_in(&diff) {
            return Ok(code);
        }
        let is_skipped =
            review.summary.pull.is_some() && review.skipped.iter().any(|file| file.path == place.path);
        if is_skipped && let Some(code) = place.code_in(&self.skipped_diff(id).await?) {
            return Ok(code);
        }
        if place.side == Side::Old {
            return Err(missing());
        }
        let (text, count) =
            (self.file_text(id, &place.path).await?, (place.end_line - place.line) as usize + 1);
        let lines: Vec<&str> = text.lines().skip(place.line as usize - 1).take(count).collect();
        if lines.len() == count { Ok(lines.join("\n")) } else { Err(missing()) }
    }
}

/// Hides in each file the secrets of them all, and those in `values`.
pub(super) fn mask_all(diff: &mut [FileDiff], mut values: SecretValues) -> Result<()> {
    diff.iter().for_each(|file| values.learn_diff(file));
    let secrets = KnownSecrets::new(&values)?;
    diff.iter_mut().for_each(|file| secrets.mask_diff(file));
    Ok(())
}

/// Fails unless `text` is the file that `diff` was made from. Where their masks differ, the diff's is taken.
fn as_reviewed(path: &str, text: &str, diff: &[FileDiff]) -> Result<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    for line in diff.iter().filter(|file| file.path == path).flat_map(FileDiff::lines) {
        let Some(at) = line.new.and_then(|number| (number as usize).checked_sub(1)) else { continue };
        match lines.get_mut(at) {
            Some(shown) if line.text.contains(MASK) => *shown = line.text.as_str(),
            Some(shown) if *shown == line.text || shown.contains(MASK) => {}
            _ => return Err(FinishFault::FileChanged { path: path.to_owned() }.into()),
        }
    }
    Ok(lines.iter().flat_map(|line| [*line, "\n"]).collect())
}
