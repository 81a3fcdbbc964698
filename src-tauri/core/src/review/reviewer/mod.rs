//! Reads a change: built-in rules and masking, the model and its second look, then caps and de-duplication.

mod claim;
mod dedupe;
mod excerpt;
mod locate;
mod model_pass;
mod model_review;
mod plan;
mod prompt;
mod rules_pass;
mod secret_identity;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use dedupe::{Dismissed, PriorFindings};
use model_review::ModelFindings;
use prompt::Background;
use rules_pass::RuleFindings;
use rusqlite::Connection;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    Activity, Reviews, SkipReason, SkippedFile,
    config::{Config, DismissReason},
    record::{
        Json, Notes, State,
        write::{Findings, Heading},
    },
    source::Change,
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
        let about = heading.clone();
        let (mut prior, mut lessons) = self
            .read(move |db, _| {
                Ok((
                    prior_findings(db, &about)?,
                    triage::dismissals(db, Some(&about.scope), triage::EVER, 500)?,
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
        let (checked, change) = checking.await?;
        let RuleFindings { mut problems, doubts, leaks, secrets, left_out } = checked?;
        problems.extend(doubts.into_iter().map(|doubt| doubt.problem));
        heading.title = secrets.mask_text(&heading.title);
        problems.extend(self.name_leaks(leaks, heading, &change.tree, &secrets, &prior).await?);

        let change = Arc::new(change);
        let by_model = match run.model.filter(|_| change.files.iter().any(|file| !file.diff.hunks.is_empty()))
        {
            None => ModelFindings::default(),
            Some(model) => {
                let background =
                    Background { title: &heading.title, description: &change.description, lessons: &lessons };
                self.model_review(model, &change, &background, &secrets, &run).await?
            }
        };
        problems.extend(by_model.problems);

        let skipped: Vec<SkippedFile> =
            by_model.gaps.into_iter().chain(change.skipped.iter().cloned()).collect();
        let state = match () {
            () if !change.settings.config.enabled => State::Disabled,
            () if skipped.iter().any(|file| file.reason == SkipReason::Stopped) => State::Stopped,
            () if skipped.iter().any(|file| file.gap) => State::Partial,
            () if problems.is_empty() && change.files.iter().all(|file| file.diff.hunks.is_empty()) => {
                State::Empty
            }
            () => State::Complete,
        };
        let error = skipped.iter().find_map(|file| file.error.clone());
        let paths = change
            .files
            .iter()
            .map(|file| &file.diff.path)
            .chain(change.skipped.iter().map(|file| &file.path));
        let notes = Notes {
            paths: paths.cloned().collect(),
            skipped,
            warnings: change.settings.config.warnings.iter().chain(&change.warnings).cloned().collect(),
            config: secrets.mask_text(&change.settings.text),
            config_source: change.settings.source,
            ..Notes::default()
        };
        let files = change.files.iter().map(|file| file.diff.clone()).chain(left_out).collect();
        Ok(Findings {
            state,
            problems: dedupe::dedupe(problems, &prior),
            files,
            notes,
            usage: by_model.usage,
            error,
        })
    }

    /// The findings' language.
    pub(super) async fn language_of(&self, config: &Config) -> Result<Language> {
        Ok(config.language.unwrap_or(self.context.settings().await?.general.language()))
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
    let found = "SELECT f.fingerprint FROM reviews r JOIN review_findings f ON f.review_id = r.id WHERE r.subject = ?1";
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
