//! Reads a change: built-in rules and masking, the model's two passes with the repository at hand, what
//! earlier reviews left open, and then caps and de-duplication.

mod carry;
mod claim;
mod context;
mod conversation;
mod dedupe;
mod earlier;
mod excerpt;
mod first_pass;
mod locate;
mod model_review;
mod order;
mod plan;
mod prompt;
mod rules_pass;
mod second_pass;
mod secret_identity;
mod surroundings;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use dedupe::{Dismissed, PriorFindings};
use earlier::Earlier;
use model_review::{Assignment, ModelFindings};
use rules_pass::RuleFindings;
use rusqlite::Connection;
use surroundings::Surroundings;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    Activity, Problem, Reviews, SkipReason, SkippedFile,
    config::{Config, DismissReason},
    diff::FileStatus,
    record::{
        Json, Notes, State,
        write::{Findings, Heading, Judged},
    },
    source::{Change, ChangedFile, notebook},
    triage,
};
use crate::{Language, Result, services::openai::Model};

/// How many recent dismissals the model is told of.
const LESSONS: usize = 8;

/// What a run works with.
pub(super) struct ReviewContext<'a> {
    pub model: Option<&'a Model>,
    pub activity: &'a watch::Sender<Activity>,
    pub stop: &'a CancellationToken,
}

impl Reviews {
    pub(super) async fn examine(
        &self,
        mut change: Change,
        heading: &mut Heading,
        run: ReviewContext<'_>,
    ) -> Result<Findings> {
        let language = self.language_of(&change.settings.config).await?;
        let (about, origin) = (heading.clone(), change.origin.clone());
        let (mut prior, mut lessons, earlier) = self
            .read(move |db, _| {
                Ok((
                    prior_findings(db, &about)?,
                    triage::dismissals(db, Some(&about.scope), triage::EVER, 500)?,
                    Earlier::read(db, &about, origin.as_ref())?,
                ))
            })
            .await?;
        prior.known.extend(change.history.reported.iter().cloned());
        prior.reported_at.clone_from(&change.history.reported_at);
        prior.gone.extend(change.history.paths());
        for diff in change.files.iter().map(|file| &file.diff) {
            prior.gone.remove(&diff.path);
            prior.renamed.extend(diff.old_path.clone().map(|old| (diff.path.clone(), old)));
        }
        prior.is_follow_up |= heading.head.as_ref().is_some_and(|head| change.history.precedes(head));
        let wrong_files = lessons.extract_if(.., |lesson| lesson.reason == Some(DismissReason::WrongFile));
        let unwanted: HashSet<String> = wrong_files.map(|lesson| lesson.path).collect();
        lessons.truncate(LESSONS);

        let title = heading.title.clone();
        let checking = tokio::task::spawn_blocking(move || {
            (rules_pass::run(&mut change, &title, &unwanted, language), change)
        });
        let (checked, mut change) = checking.await?;
        let RuleFindings { mut problems, doubts, leaks, secrets, left_out } = checked?;
        heading.title = secrets.mask_text(&heading.title);
        problems.extend(self.name_leaks(leaks, heading, &change.tree, &secrets, &prior).await?);
        if run.model.is_some() {
            let deleted: HashSet<&str> = change.files.iter().map(|file| file.diff.path.as_str()).collect();
            change
                .skipped
                .retain(|file| file.reason != SkipReason::Removed || !deleted.contains(file.path.as_str()));
        }

        let surroundings = Surroundings::new(Arc::new(change), &secrets);
        let change = &*surroundings.change;
        let by_model = match run.model.filter(|_| change.settings.config.enabled) {
            None => ModelFindings::unsettled(&doubts),
            Some(model) => {
                let open = earlier.by_model.unwrap_or_else(|| earlier::posted(change, heading, &prior));
                let (title, basis) = (heading.title.as_str(), earlier.basis.as_deref());
                let assignment = Assignment { title, lessons: &lessons, doubts: &doubts, open: &open, basis };
                self.model_review(model, &surroundings, &assignment, &run).await?
            }
        };
        let mut found: Vec<Judged> =
            problems.into_iter().map(Judged::from).chain(by_model.problems).collect();
        found.iter_mut().for_each(|judged| name_cell(&mut judged.problem, change, language));
        let mut problems = dedupe::dedupe(found, &by_model.fixed, &prior);
        let mut fixed = earlier::fixed_by_rules(&earlier.by_rules, &mut problems, change);
        fixed.extend(by_model.fixed);

        let skipped: Vec<SkippedFile> =
            by_model.gaps.into_iter().chain(change.skipped.iter().cloned()).collect();
        let was_read = |file: &ChangedFile| match run.model {
            Some(_) => excerpt::is_worth_reading(file),
            None => !file.diff.hunks.is_empty() && file.diff.status != FileStatus::Removed,
        };
        let state = match () {
            () if !change.settings.config.enabled => State::Disabled,
            () if skipped.iter().any(|file| file.reason == SkipReason::Stopped) => State::Stopped,
            () if skipped.iter().any(|file| file.gap) => State::Partial,
            () if problems.is_empty() && !change.files.iter().any(was_read) => State::Empty,
            () => State::Complete,
        };
        let error = skipped.iter().find_map(|file| file.error.clone());
        let mut named = HashSet::new();
        let warnings = change.settings.config.warnings.iter().chain(&change.warnings).cloned();
        let notes = Notes {
            paths: change.paths().filter(|path| named.insert(*path)).map(str::to_owned).collect(),
            skipped,
            warnings: warnings.chain(surroundings.warnings()).collect(),
            config: secrets.mask_text(&change.settings.text),
            config_source: change.settings.source,
            summary: by_model.summary,
            reading_order: order::reading_order(&change.files),
            fixed,
            origin: change.origin.as_ref().map(|(origin, _)| origin.clone()),
            basis: by_model.basis,
        };
        let files = change.files.iter().map(|file| file.diff.clone()).chain(left_out).collect();
        Ok(Findings { state, problems, files, notes, usage: by_model.usage, error })
    }

    /// The findings' language.
    pub(super) async fn language_of(&self, config: &Config) -> Result<Language> {
        Ok(config.language.unwrap_or(self.context.settings().await?.general.language()))
    }
}

/// A notebook has no lines that its reader could go to. One that is carried names its cell already.
fn name_cell(problem: &mut Problem, change: &Change, language: Language) {
    let is_its = |file: &&ChangedFile| file.diff.path == problem.path && notebook::is_notebook(&problem.path);
    let Some(code) = change.files.iter().find(is_its).and_then(|file| file.text.as_deref()) else { return };
    let number = notebook::cell_at(code, problem.line).to_string();
    let in_cell =
        |message: &str| language.text("reviewer.in_cell", &[("number", &number), ("message", message)]);
    let opening = in_cell("").replace(&number, "");
    if !problem.message.replace(|c: char| c.is_ascii_digit(), "").starts_with(&opening) {
        problem.message = in_cell(&problem.message);
    }
}

fn prior_findings(db: &Connection, heading: &Heading) -> Result<PriorFindings> {
    let texts = |sql: &str, key: &str| -> Result<HashSet<String>> {
        Ok(db.prepare_cached(sql)?.query_map([key], |row| row.get(0))?.collect::<Result<_, _>>()?)
    };
    let sql = "SELECT fingerprint, rule, level, message FROM review_verdicts WHERE scope = ?1 AND state = 'dismissed'";
    let said = |row: &rusqlite::Row| -> rusqlite::Result<(String, Dismissed)> {
        let (fingerprint, rule, Json(level), message): (String, String, Json<_>, String) = row.try_into()?;
        Ok((fingerprint, Dismissed { rule, level, message }))
    };
    let dismissed: HashMap<String, Dismissed> =
        db.prepare_cached(sql)?.query_map([&heading.scope], said)?.collect::<Result<_, _>>()?;
    let found = "SELECT f.fingerprint FROM reviews r JOIN review_findings f ON f.review_id = r.id
        WHERE r.subject = ?1 AND (f.filtered IS NULL OR f.restored)";
    let mut known = texts(found, &heading.subject)?;
    known.extend(dismissed.keys().cloned());
    // The reviews of a checkout have no head, and are of unrelated changes.
    let paths = "SELECT f.path FROM reviews r JOIN review_findings f ON f.review_id = r.id
        WHERE r.subject = ?1 AND r.head IS NOT NULL";
    let gone = texts(paths, &heading.subject)?.into_iter().collect();
    let earlier_push = "SELECT EXISTS (SELECT 1 FROM reviews
        WHERE subject = ?1 AND head != ?2 AND state = 'complete' AND model IS NOT NULL)";
    let is_follow_up = db.query_row(earlier_push, (&heading.subject, &heading.head), |row| row.get(0))?;
    Ok(PriorFindings { known, dismissed, gone, is_follow_up, ..PriorFindings::default() })
}
