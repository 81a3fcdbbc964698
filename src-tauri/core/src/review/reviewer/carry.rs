//! Carries each open finding of the model into the next review, until it is seen to be fixed. That the model does
//! not mention it again is no such sight.

use super::{
    conversation::{Conversation, Seen},
    dedupe::{is_same, overlaps},
    earlier::{Open, changed_file},
    locate::locate_in_file,
    model_review::{ModelFindings, Reading},
    plan::Call,
    second_pass::{RECHECK, Verdict},
    surroundings::Surroundings,
};
use crate::{
    Result,
    review::{FoundBy, Problem, SkipReason, SkippedFile, record::write::Judged},
};

/// Takes each of `earlier` to where its code is now. It is then found again, fixed, or carried. Gives the places in
/// `found.problems` of the carried ones that `recheck` may still find fixed.
pub(super) async fn carry(
    earlier: &[Open],
    surroundings: &Surroundings,
    found: &mut ModelFindings,
    is_unchanged: bool,
) -> Result<Vec<usize>> {
    let (change, mut to_check) = (&*surroundings.change, Vec::new());
    for open in earlier {
        let old = &open.problem;
        let Some(level) = change.settings.config.level_for(&old.rule, old.level) else { continue };
        let file = changed_file(change, &old.path);
        let unread = change.skipped.iter().chain(&found.gaps).find(|file| file.leaves_open(&old.path));
        let is_unread = unread.is_some();
        let now = match file {
            Some(file) => open.in_changed_file(file).or_else(|| open.moved_within(change)),
            // The user has left its file out.
            None if unread.is_some_and(|file| !file.gap) => continue,
            None if is_unread || change.files.is_empty() => None,
            None if open.was_untouched => {
                let codebase = surroundings.whole().await?;
                let text = codebase.file(&old.path).map(|file| codebase.text(file));
                let spot = text.and_then(|text| locate_in_file(&old.code, Some(old.line), text));
                // A file that cannot be had now shows nothing to be fixed.
                spot.map(|spot| open.at(spot))
                    .or_else(|| (text.is_none() || open.restored).then(|| old.clone()))
            }
            None => open.moved_within(change),
        };
        let Some(now) = now.or_else(|| (is_unread || is_unchanged).then(|| old.clone())) else {
            found.fixed.push(old.clone());
            continue;
        };
        let now = Problem { level, ..now };

        let is_free =
            |it: &Judged| it.problem.found_by == FoundBy::Model && it.problem.fingerprint.is_empty();
        let again = found.problems.iter().position(|it| is_free(it) && is_same(&it.problem, &now));
        // The model's words and rule differ from run to run.
        let reworded =
            |it: &Judged| is_free(it) && overlaps(&it.problem, &now) && it.problem.level == now.level;
        let again = again.or_else(|| found.problems.iter().position(reworded));
        let at = match again {
            Some(at) if found.problems[at].filter.is_none() => {
                let fresh = &mut found.problems[at];
                (fresh.problem.fingerprint, fresh.carried, fresh.restored) =
                    (now.fingerprint, true, open.restored);
                continue;
            }
            Some(at) => {
                found.problems[at] = open.carried(now);
                at
            }
            None => {
                found.problems.push(open.carried(now));
                found.problems.len() - 1
            }
        };
        // The check would only refute again what the user has restored.
        if !(is_unread || is_unchanged || open.is_current || open.restored) {
            to_check.push(at);
        }
    }
    Ok(to_check)
}

impl Conversation<'_> {
    /// Asks about each carried finding beside the part of the change that concerns it. Adds to `fixed` the places of
    /// those that are, as it goes, so that Stop keeps them.
    pub async fn recheck(
        &self,
        calls: &[Call],
        readings: &[Reading],
        carried: Vec<(usize, Problem)>,
        fixed: &mut Vec<usize>,
    ) -> Result<Vec<SkippedFile>> {
        let (files, mut gaps) = (&self.surroundings.change.files, Vec::new());
        for reading in readings {
            let call = &calls[reading.call];
            let (mut places, mut problems) = (Vec::new(), Vec::new());
            for (place, problem) in &carried {
                let nearest = readings.iter().min_by_key(|other| calls[other.call].distance(problem, files));
                if nearest.is_some_and(|nearest| nearest.call == reading.call) {
                    places.push(*place);
                    problems.push(problem.clone());
                }
            }
            let mut seen: Seen = reading.seen.clone();
            let unshown = problems.iter().filter(|problem| call.distance(problem, files) > 0);
            let wanted: Vec<String> =
                unshown.map(|problem| format!("{}:{}", problem.path, problem.line)).collect();
            self.look_up(&mut seen, wanted).await?;
            let mut rulings = Vec::new();
            if let Err(error) = self.check(&mut seen, &problems, RECHECK, &mut rulings).await {
                for problem in &problems[rulings.len()..] {
                    gaps.push(SkippedFile::new(&problem.path, SkipReason::ModelFailed, Some(error.clone())));
                }
            }
            for (place, ruling) in places.into_iter().zip(rulings) {
                fixed.extend((ruling.verdict == Verdict::Refuted).then_some(place));
            }
        }
        Ok(gaps)
    }
}
