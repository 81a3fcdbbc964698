//! Has the model read one part of a change, and finds the lines that each of its claims is about.

use super::{
    claim::{Claim, FullAnswer, ShortAnswer},
    context::Codebase,
    conversation::{Conversation, Question, Seen},
    dedupe::is_same,
    locate::{Place, Spot, locate, locate_in_file, locate_misquoted, squeeze},
    plan::Call,
};
use crate::{
    Result,
    review::{
        Filter, Stage,
        diff::{FileDiff, FileStatus},
        record::write::Judged,
        source::{Change, ChangedFile},
    },
};

impl Conversation<'_> {
    /// The findings, worst first and each once, and the summary.
    pub async fn find(&self, call: &Call, seen: &mut Seen) -> Result<(Vec<Judged>, String)> {
        let (task, max_tokens) = (self.instructions.find, self.instructions.answer_tokens);
        let question = Question { subject: "", task, stage: Stage::Reading, max_tokens };
        let (claims, summary) = if self.instructions.is_small {
            let answer: ShortAnswer = self.ask(seen, &question).await?;
            (answer.findings, answer.summary)
        } else {
            let answer: FullAnswer = self.ask(seen, &question).await?;
            (answer.findings, answer.summary)
        };

        let (change, mut found) = (&*self.surroundings.change, Vec::<Judged>::new());
        for claim in claims {
            let is_in_call = call.pieces.iter().any(|piece| claim.names(&change.files[piece.file].diff.path));
            let mut placed = in_diff(&claim, call, change).filter(|_| is_in_call);
            if placed.is_none() {
                let codebase = self.surroundings.whole().await?;
                placed = in_named_file(&claim, call, codebase)
                    .or_else(|| in_diff(&claim, call, change))
                    .or_else(|| in_context(&claim, call, codebase));
            }
            found.extend(self.judged(&claim, placed)?);
        }
        found.sort_by_key(|judged| judged.problem.level);
        let mut distinct: Vec<Judged> = Vec::new();
        for judged in found {
            if !distinct
                .iter()
                .any(|kept| kept.filter == judged.filter && is_same(&kept.problem, &judged.problem))
            {
                distinct.push(judged);
            }
        }
        Ok((distinct, summary))
    }

    /// `None` if the settings silence it.
    fn judged(&self, claim: &Claim, placed: Option<(String, Spot)>) -> Result<Option<Judged>> {
        let (change, filter) = (&self.surroundings.change, placed.is_none().then_some(Filter::Unplaced));
        let (path, spot) = placed.unwrap_or_else(|| {
            let line = claim.line.unwrap_or(1);
            let spot = Spot {
                place: Place::Unchanged,
                line,
                end_line: line,
                code: claim.quote.clone(),
                exact: false,
            };
            (claim.path.trim().to_owned(), spot)
        });
        let untouched =
            ChangedFile::bare(FileDiff { status: FileStatus::Modified, ..FileDiff::added(&path, "") });
        let file =
            change.files.iter().find(|file| file.diff.path == path && filter.is_none()).unwrap_or(&untouched);
        let Some(mut problem) = claim.to_problem(&spot, file, &change.settings.config) else {
            return Ok(None);
        };
        problem.code = self.surroundings.masker.hide_repeats(&problem.code)?;
        Ok(Some(Judged { filter, ..problem.into() }))
    }
}

/// In a file whose diff the call showed, by preference the one that the claim names.
fn in_diff(claim: &Claim, call: &Call, change: &Change) -> Option<(String, Spot)> {
    let spots = call.pieces.iter().filter_map(|piece| {
        let file = &change.files[piece.file];
        let anywhere = || locate_in_file(&claim.quote, claim.line, file.text.as_deref()?);
        let misquoted = || {
            locate_misquoted(&claim.quote, claim.line?, &piece.rows).filter(|_| claim.names(&file.diff.path))
        };
        Some((
            &file.diff.path,
            locate(&claim.quote, claim.line, &piece.rows).or_else(anywhere).or_else(misquoted)?,
        ))
    });
    let best = spots.min_by_key(|(path, spot)| (!claim.names(path), spot.place, spot.distance(claim.line)));
    best.map(|(path, spot)| (path.clone(), spot))
}

fn in_named_file(claim: &Claim, call: &Call, codebase: &Codebase) -> Option<(String, Spot)> {
    in_file(claim, call, codebase, codebase.find(&claim.path)?)
}

fn in_context(claim: &Claim, call: &Call, codebase: &Codebase) -> Option<(String, Spot)> {
    call.related.keys().find_map(|path| in_file(claim, call, codebase, codebase.file(path)?))
}

fn in_file(claim: &Claim, call: &Call, codebase: &Codebase, file: usize) -> Option<(String, Spot)> {
    let path = codebase.path(file);
    // Of equal lines, the model means one that it was shown.
    let first_line = squeeze(claim.quote.trim().lines().next()?);
    let shown = call.related.get(path).into_iter().flat_map(|lines| codebase.excerpt(file, lines));
    let shown = shown.filter(|(_, line)| squeeze(line).contains(&first_line)).map(|(number, _)| number);
    let nearest = shown.min_by_key(|number| number.abs_diff(claim.line.unwrap_or(0)));
    let hinted = locate_in_file(&claim.quote, claim.line, codebase.text(file))?;
    let is_exact = claim.line.is_some() && hinted.distance(claim.line) == 0;
    let as_shown = nearest
        .filter(|_| !is_exact)
        .and_then(|line| locate_in_file(&claim.quote, Some(line), codebase.text(file)));
    Some((path.to_owned(), as_shown.unwrap_or(hinted)))
}
