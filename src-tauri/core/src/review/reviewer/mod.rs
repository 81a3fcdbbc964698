//! Reads a change: built-in rules and masking, the model and its second look, then caps and de-duplication.

mod brief;
mod claim;
mod excerpt;
mod locate;
mod model_pass;
mod plan;
mod screen;
mod settle;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use brief::Brief;
use excerpt::Piece;
use model_pass::{Ledger, ModelPass, Reading};
use rusqlite::{Connection, OptionalExtension};
use screen::Hidden;
use settle::Precedent;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    Activity, Dismissal, Problem, Reviews, SkipReason, SkippedFile,
    config::{Config, DismissReason},
    finding::digest,
    record::{
        Json, Notes, State,
        write::{Findings, Heading},
    },
    source::Change,
    triage,
};
use crate::{
    Language, Result,
    services::openai::{Model, Usage},
};

/// How many recent dismissals the model is told of.
const LESSONS: usize = 8;

/// What a run works with.
pub(super) struct Bench<'a> {
    pub model: Option<&'a Model>,
    pub activity: &'a watch::Sender<Activity>,
    pub stop: &'a CancellationToken,
}

#[derive(Default)]
struct ModelFindings {
    problems: Vec<Problem>,
    gaps: Vec<SkippedFile>,
    usage: Usage,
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
        precedent.is_follow_up |= heading.head.as_ref().is_some_and(|head| change.history.precedes(head));
        let wrong_files = lessons.extract_if(.., |lesson| lesson.reason == Some(DismissReason::WrongFile));
        let unwanted: HashSet<String> = wrong_files.map(|lesson| lesson.path).collect();
        lessons.truncate(LESSONS);

        let screening =
            tokio::task::spawn_blocking(move || (screen::screen(&mut change, &unwanted, language), change));
        let ((mut problems, hidden), change) = screening.await?;
        heading.title = hidden.mask_text(&heading.title);

        let change = Arc::new(change);
        let by_model =
            match bench.model.filter(|_| change.files.iter().any(|file| !file.diff.hunks.is_empty())) {
                None => ModelFindings::default(),
                Some(model) => {
                    let about = (heading.title.as_str(), change.description.as_str());
                    self.consult(model, &change, (about, &lessons), &hidden, &bench).await?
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

    async fn consult(
        &self,
        model: &Model,
        change: &Arc<Change>,
        (about, lessons): ((&str, &str), &[Dismissal]),
        hidden: &Hidden,
        bench: &Bench<'_>,
    ) -> Result<ModelFindings> {
        let (config, files) = (&change.settings.config, &change.files);
        let all_unread = |reason, error: Option<crate::Error>| ModelFindings {
            gaps: files.iter().map(|file| SkippedFile::new(&file.diff.path, reason, error.clone())).collect(),
            ..ModelFindings::default()
        };
        let Some(window) = bench.stop.run_until_cancelled(model.window()).await else {
            return Ok(all_unread(SkipReason::Stopped, None));
        };
        let brief = match Brief::new(window, config, self.language_of(config).await?, about, lessons) {
            Ok(brief) => Arc::new(brief),
            Err(error) => return Ok(all_unread(SkipReason::ModelFailed, Some(error))),
        };
        let (salt, limit) =
            (digest(&[model.name(), &brief.review]), self.context.settings().await?.review.token_limit);
        let (shared, planned) = (change.clone(), brief.clone());
        let Work { cached, calls, over_limit } =
            self.read(move |db, _| Work::plan(db, &shared, &planned, &salt, limit as usize)).await?;

        let mut unread: Vec<(String, usize)> =
            calls.iter().flatten().map(|piece| (piece.key.clone(), piece.file)).collect();
        let (context, tree, activity, ledger) =
            (&self.context, &change.tree, bench.activity, Mutex::default());
        let pass = ModelPass { context, model, brief: &brief, config, files, tree, hidden, activity, ledger };
        bench.stop.run_until_cancelled(pass.read(calls)).await.transpose()?;
        let Ledger { readings, usage, .. } = pass.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        unread.retain(|(key, _)| readings.iter().all(|reading| reading.piece.key != *key));

        let mut found = ModelFindings { usage, ..ModelFindings::default() };
        let mut gaps: Vec<_> =
            unread.into_iter().map(|(_, file)| (file, SkipReason::Stopped, None)).collect();
        for Reading { piece, claims, error } in cached.into_iter().chain(readings) {
            let file = &files[piece.file];
            let placed = claims.iter().filter_map(|claim| {
                claim.to_problem(&locate::locate(&claim.quote, &piece, file)?, file, config)
            });
            found.problems.extend(placed);
            gaps.extend(error.map(|error| (piece.file, SkipReason::ModelFailed, Some(error))));
        }
        gaps.extend(over_limit.into_iter().map(|file| (file, SkipReason::OverLimit, None)));
        gaps.sort_by_key(|(file, ..)| *file);
        gaps.dedup_by_key(|(file, ..)| *file);
        found.gaps = gaps
            .into_iter()
            .map(|(file, reason, error)| SkippedFile::new(&files[file].diff.path, reason, error))
            .collect();
        Ok(found)
    }
}

#[derive(Default)]
struct Work {
    cached: Vec<Reading>,
    calls: Vec<Vec<Piece>>,
    over_limit: Vec<usize>,
}

impl Work {
    /// Cached pieces count against `limit` too, or each sweep would spend it anew on the rest of a huge change.
    fn plan(db: &Connection, change: &Change, brief: &Brief, salt: &str, limit: usize) -> Result<Self> {
        let mut cache = db.prepare_cached("SELECT claims FROM review_cache WHERE key = ?1")?;
        let (mut work, mut fresh, mut spent) = (Self::default(), Vec::new(), 0);
        for (index, file) in change.files.iter().enumerate() {
            for piece in excerpt::pieces(index, file, brief.diff_room, salt) {
                if spent + piece.tokens > limit {
                    work.over_limit.push(index);
                    break;
                }
                spent += piece.tokens;
                match cache.query_row([&piece.key], |row| row.get(0)).optional()? {
                    Some(Json(claims)) => work.cached.push(Reading { piece, claims, error: None }),
                    None => fresh.push(piece),
                }
            }
        }
        work.calls = plan::calls(fresh, &change.files, brief);
        Ok(work)
    }
}

fn precedent(db: &Connection, heading: &Heading) -> Result<Precedent> {
    let fingerprints = |sql: &str, key: &str| -> Result<HashSet<String>> {
        Ok(db.prepare_cached(sql)?.query_map([key], |row| row.get(0))?.collect::<Result<_, _>>()?)
    };
    let dismissed = "SELECT fingerprint FROM review_verdicts WHERE scope = ?1 AND state = 'dismissed'";
    let dismissed = fingerprints(dismissed, &heading.scope)?;
    let found = "SELECT f.fingerprint FROM reviews r JOIN review_findings f ON f.review_id = r.id WHERE r.subject = ?1";
    let mut known = fingerprints(found, &heading.subject)?;
    known.extend(dismissed.iter().cloned());
    let earlier_push = "SELECT EXISTS (SELECT 1 FROM reviews
        WHERE subject = ?1 AND head != ?2 AND state = 'complete' AND model IS NOT NULL)";
    let is_follow_up = db.query_row(earlier_push, (&heading.subject, &heading.head), |row| row.get(0))?;
    Ok(Precedent { known, dismissed, is_follow_up })
}
