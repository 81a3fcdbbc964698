//! Gets the model's findings for a whole change: from the cache where it can, and by calls for the rest.

use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::{Connection, OptionalExtension};

use super::{
    ReviewContext,
    excerpt::{self, Piece},
    locate,
    model_pass::{Ledger, ModelPass, Reading},
    plan,
    prompt::{Background, Instructions},
};
use crate::{
    Error, Result,
    review::{
        Problem, Reviews, SkipReason, SkippedFile, finding::digest, record::Json, rules::KnownSecrets,
        source::Change,
    },
    services::openai::{Model, Usage, is_overflow},
};

/// How often the change is cut up again because the window turned out smaller than it was thought to be.
const REFITS: usize = 4;

#[derive(Default)]
pub(super) struct ModelFindings {
    pub problems: Vec<Problem>,
    pub gaps: Vec<SkippedFile>,
    pub usage: Usage,
}

impl Reviews {
    pub(super) async fn model_review(
        &self,
        model: &Model,
        change: &Arc<Change>,
        background: &Background<'_>,
        secrets: &KnownSecrets,
        run: &ReviewContext<'_>,
    ) -> Result<ModelFindings> {
        let mut found = self.model_review_once(model, change, background, secrets, run).await?;
        for _ in 0..REFITS {
            if !found.gaps.iter().flat_map(|file| &file.error).any(is_overflow) {
                break;
            }
            let spent = found.usage;
            found = self.model_review_once(model, change, background, secrets, run).await?;
            found.usage += spent;
        }
        Ok(found)
    }

    async fn model_review_once(
        &self,
        model: &Model,
        change: &Arc<Change>,
        background: &Background<'_>,
        secrets: &KnownSecrets,
        run: &ReviewContext<'_>,
    ) -> Result<ModelFindings> {
        let (config, files) = (&change.settings.config, &change.files);
        let all_unread = |reason, error: Option<Error>| ModelFindings {
            gaps: files.iter().map(|file| SkippedFile::new(&file.diff.path, reason, error.clone())).collect(),
            ..ModelFindings::default()
        };
        let Some(window) = run.stop.run_until_cancelled(model.window()).await else {
            return Ok(all_unread(SkipReason::Stopped, None));
        };
        let instructions =
            match Instructions::new(window, config, self.language_of(config).await?, background) {
                Ok(instructions) => Arc::new(instructions),
                Err(error) => return Ok(all_unread(SkipReason::ModelFailed, Some(error))),
            };
        let (salt, limit) = (
            digest(&[model.name(), &instructions.review]),
            self.context.settings().await?.review.token_limit,
        );
        let (shared, planned) = (change.clone(), instructions.clone());
        let Work { cached, calls, over_limit } =
            self.read(move |db, _| Work::plan(db, &shared, &planned, &salt, limit as usize)).await?;

        let mut unread: Vec<(String, usize)> =
            calls.iter().flatten().map(|piece| (piece.key.clone(), piece.file)).collect();
        let (context, tree, activity, ledger) = (&self.context, &change.tree, run.activity, Mutex::default());
        let pass = ModelPass {
            context,
            model,
            instructions: &instructions,
            config,
            files,
            tree,
            secrets,
            activity,
            ledger,
        };
        run.stop.run_until_cancelled(pass.read(calls)).await.transpose()?;
        let Ledger { readings, usage, .. } = pass.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        unread.retain(|(key, _)| readings.iter().all(|reading| reading.piece.key != *key));

        let mut found = ModelFindings { usage, ..ModelFindings::default() };
        let mut gaps: Vec<_> =
            unread.into_iter().map(|(_, file)| (file, SkipReason::Stopped, None)).collect();
        for Reading { piece, claims, error } in cached.into_iter().chain(readings) {
            let file = &files[piece.file];
            let placed = claims.iter().filter_map(|claim| {
                claim.to_problem(&locate::locate(&claim.quote, claim.line, &piece, file)?, file, config)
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
    fn plan(
        db: &Connection,
        change: &Change,
        instructions: &Instructions,
        salt: &str,
        limit: usize,
    ) -> Result<Self> {
        let mut cache = db.prepare_cached("SELECT claims FROM review_cache WHERE key = ?1")?;
        let (mut work, mut fresh, mut spent) = (Self::default(), Vec::new(), 0);
        for (index, file) in change.files.iter().enumerate() {
            for piece in excerpt::pieces(index, file, instructions.diff_room, salt) {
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
        work.calls = plan::calls(fresh, &change.files, instructions);
        Ok(work)
    }
}
