//! Reads a change: built-in rules and masking, the model and its second look, then caps and de-duplication.

mod brief;
mod claim;
mod consult;
mod excerpt;
mod locate;
mod model_pass;
mod plan;
mod screen;
mod settle;

use std::{collections::HashSet, sync::Arc};

use brief::Background;
use consult::ModelFindings;
use rusqlite::Connection;
use settle::Precedent;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    Activity, Reviews, SkipReason, SkippedFile,
    config::{Config, DismissReason},
    record::{
        Notes, State,
        write::{Findings, Heading},
    },
    source::Change,
    triage,
};
use crate::{Language, Result, services::openai::Model};

/// How many recent dismissals the model is told of.
const LESSONS: usize = 8;

/// What a run works with.
pub(super) struct Bench<'a> {
    pub model: Option<&'a Model>,
    pub activity: &'a watch::Sender<Activity>,
    pub stop: &'a CancellationToken,
}

impl Reviews {
    pub(super) async fn examine(
        &self,
        mut change: Change,
        heading: &mut Heading,
        bench: Bench<'_>,
    ) -> Result<Findings> {
        let language = self.language_of(&change.settings.config).await?;
        let about = heading.clone();
        let (mut precedent, mut lessons) = self
            .read(move |db, _| {
                Ok((precedent(db, &about)?, triage::dismissals(db, Some(&about.scope), triage::EVER, 500)?))
            })
            .await?;
        precedent.known.extend(change.history.reported.iter().cloned());
        precedent.gone.extend(change.history.paths());
        for diff in change.files.iter().map(|file| &file.diff) {
            precedent.gone.remove(&diff.path);
            precedent.renamed.extend(diff.old_path.clone().map(|old| (diff.path.clone(), old)));
        }
        precedent.is_follow_up |= heading.head.as_ref().is_some_and(|head| change.history.precedes(head));
        let wrong_files = lessons.extract_if(.., |lesson| lesson.reason == Some(DismissReason::WrongFile));
        let unwanted: HashSet<String> = wrong_files.map(|lesson| lesson.path).collect();
        lessons.truncate(LESSONS);

        let screening =
            tokio::task::spawn_blocking(move || (screen::screen(&mut change, &unwanted, language), change));
        let ((mut problems, hidden), change) = screening.await?;
        heading.title = hidden.mask_text(&heading.title);

        let change = Arc::new(change);
        let by_model = match bench
            .model
            .filter(|_| change.files.iter().any(|file| !file.diff.hunks.is_empty()))
        {
            None => ModelFindings::default(),
            Some(model) => {
                let background =
                    Background { title: &heading.title, description: &change.description, lessons: &lessons };
                self.consult(model, &change, &background, &hidden, &bench).await?
            }
        };
        problems.extend(by_model.problems);

        let skipped: Vec<SkippedFile> =
            by_model.gaps.into_iter().chain(change.skipped.iter().cloned()).collect();
        let state = match () {
            () if !change.settings.config.enabled => State::Disabled,
            () if skipped.iter().any(|file| file.reason == SkipReason::Stopped) => State::Stopped,
            () if skipped.iter().any(|file| file.gap) => State::Partial,
            () if change.files.iter().all(|file| file.diff.hunks.is_empty()) => State::Empty,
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
            config: hidden.mask_text(&change.settings.text),
            config_source: change.settings.source,
        };
        let files = change.files.iter().map(|file| file.diff.clone()).collect();
        Ok(Findings {
            state,
            problems: settle::settle(problems, &precedent),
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

fn precedent(db: &Connection, heading: &Heading) -> Result<Precedent> {
    let texts = |sql: &str, key: &str| -> Result<HashSet<String>> {
        Ok(db.prepare_cached(sql)?.query_map([key], |row| row.get(0))?.collect::<Result<_, _>>()?)
    };
    let dismissed = "SELECT fingerprint FROM review_verdicts WHERE scope = ?1 AND state = 'dismissed'";
    let dismissed = texts(dismissed, &heading.scope)?;
    let found = "SELECT f.fingerprint FROM reviews r JOIN review_findings f ON f.review_id = r.id WHERE r.subject = ?1";
    let mut known = texts(found, &heading.subject)?;
    known.extend(dismissed.iter().cloned());
    // The reviews of a checkout have no head, and are of unrelated changes.
    let paths = "SELECT f.path FROM reviews r JOIN review_findings f ON f.review_id = r.id
        WHERE r.subject = ?1 AND r.head IS NOT NULL";
    let gone = texts(paths, &heading.subject)?.into_iter().collect();
    let earlier_push = "SELECT EXISTS (SELECT 1 FROM reviews
        WHERE subject = ?1 AND head != ?2 AND state = 'complete' AND model IS NOT NULL)";
    let is_follow_up = db.query_row(earlier_push, (&heading.subject, &heading.head), |row| row.get(0))?;
    Ok(Precedent { known, dismissed, gone, is_follow_up, ..Precedent::default() })
}
