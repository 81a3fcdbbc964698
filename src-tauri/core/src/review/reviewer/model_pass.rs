//! Has the model read the pieces that it has not read before, and then try to refute what it found.

use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use super::{
    claim::{Claim, FullAnswer, Refutation, ShortAnswer, Verdict},
    excerpt::{Piece, without_numbers},
    locate::locate,
    prompt::Instructions,
};
use crate::{
    Error, Result,
    context::Context,
    review::{
        Activity, Problem, Stage,
        config::Config,
        finding::MOST_PER_FILE,
        record::Json,
        rules::KnownSecrets,
        source::{ChangedFile, Tree},
    },
    services::openai::{Model, Progress, Prompt, Usage, clip_to_tokens, estimate_tokens},
};

const CALLS_AT_ONCE: usize = 3;
/// After this many failures in a row the endpoint is taken to be down, and is asked no more.
const FAILURES_BORNE: usize = 2;
const REFUTE_REACH_LINES: u32 = 40;
const REFUTE_ANSWER_TOKENS: u32 = 400;
const LEAST_LOOKUP_TOKENS: usize = 150;
const MOST_LOOKUP_TOKENS: usize = 3_000;

/// What became of a piece. With an error, the claims are those that could not be checked.
pub(super) struct Reading {
    pub piece: Piece,
    pub claims: Vec<Claim>,
    pub error: Option<Error>,
}

/// Kept outside the calls, so that Stop loses only those in flight.
#[derive(Default)]
pub(super) struct Ledger {
    pub readings: Vec<Reading>,
    pub usage: Usage,
    failures: Vec<Error>,
}

pub(super) struct ModelPass<'a> {
    pub context: &'a Context,
    pub model: &'a Model,
    pub instructions: &'a Instructions,
    pub config: &'a Config,
    pub files: &'a [ChangedFile],
    pub tree: &'a Tree,
    pub secrets: &'a KnownSecrets,
    pub activity: &'a watch::Sender<Activity>,
    pub ledger: Mutex<Ledger>,
}

impl ModelPass<'_> {
    pub async fn read(&self, calls: Vec<Vec<Piece>>) -> Result<()> {
        let total = calls.iter().map(Vec::len).sum();
        self.activity.send_replace(Activity { stage: Stage::Reading, done: 0, total });
        let calls: Vec<_> = calls.into_iter().map(|pieces| self.read_call(pieces)).collect();
        stream::iter(calls).buffer_unordered(CALLS_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }

    async fn read_call(&self, pieces: Vec<Piece>) -> Result<()> {
        let (claims, looked_up, error) = match self.claims_about(&pieces).await {
            Ok((claims, looked_up)) => (claims, looked_up, None),
            Err(error) => (Vec::new(), String::new(), Some(error)),
        };
        let mut readings = Vec::new();
        for (found, piece) in self.share_out(claims, &pieces).into_iter().zip(pieces) {
            let mut reading = Reading { piece, claims: Vec::new(), error: error.clone() };
            for (claim, problem) in found {
                if reading.claims.len() == MOST_PER_FILE {
                    break;
                }
                match self.survives(&problem, &reading.piece, &looked_up).await {
                    Ok(false) => continue,
                    Ok(true) => {}
                    Err(error) => reading.error = Some(error),
                }
                reading.claims.push(claim);
            }
            readings.push(reading);
        }

        let sound = readings.iter().filter(|reading| reading.error.is_none());
        let rows: Vec<_> =
            sound.map(|reading| (reading.piece.key.clone(), Json(reading.claims.clone()))).collect();
        self.activity.send_modify(|activity| activity.done += readings.len());
        self.ledger().readings.extend(readings);
        let now = self.context.clock.now();
        self.context
            .store
            .write(move |tx| {
                let mut insert = tx.prepare_cached("REPLACE INTO review_cache VALUES (?1, ?2, ?3)")?;
                rows.into_iter()
                    .try_for_each(|(key, claims)| Ok(insert.execute((key, claims, now)).map(drop)?))
            })
            .await
    }

    /// The claims, and any further code that the model asked for and was given.
    async fn claims_about(&self, pieces: &[Piece]) -> Result<(Vec<Claim>, String)> {
        let code: Vec<String> = pieces.iter().map(|piece| piece.render(&self.files[piece.file])).collect();
        let user = format!("{}\n\n{}", self.instructions.background, code.join("\n"));
        let (claims, wanted) = self.ask_for_claims(user.clone()).await?;
        let room = self.instructions.room.saturating_sub(code.iter().map(|code| estimate_tokens(code)).sum());
        let looked_up = self.look_up(&wanted, room.min(MOST_LOOKUP_TOKENS)).await;
        if looked_up.is_empty() {
            return Ok((claims, looked_up));
        }
        let again = format!("{user}{looked_up}\nThere is no further lookup. Give all your findings now.");
        Ok((self.ask_for_claims(again).await?.0, looked_up))
    }

    async fn ask_for_claims(&self, user: String) -> Result<(Vec<Claim>, Vec<String>)> {
        let prompt = Prompt {
            system: self.instructions.review.clone(),
            user,
            max_tokens: self.instructions.answer_tokens,
        };
        let (mut claims, lookup) = if self.instructions.is_small {
            self.ask::<ShortAnswer>(&prompt, Stage::Reading)
                .await
                .map(|answer| (answer.findings, answer.lookup))?
        } else {
            self.ask::<FullAnswer>(&prompt, Stage::Reading)
                .await
                .map(|answer| (answer.findings, answer.lookup))?
        };
        for Claim { path, quote, problem, rule, fix, replacement, .. } in &mut claims {
            for text in [path, quote, problem, rule, fix, replacement] {
                *text = self.secrets.mask_text(&without_numbers(text));
            }
        }
        Ok((claims, lookup))
    }

    async fn look_up(&self, wanted: &[String], room: usize) -> String {
        let (wanted, mut found) = (&wanted[..wanted.len().min(2)], String::new());
        for request in wanted.iter().filter(|_| room >= LEAST_LOOKUP_TOKENS) {
            let (path, name) = request.trim().split_once('#').unwrap_or((request.trim(), ""));
            if self.config.skips_path(path).is_some() {
                continue;
            }
            let text = match self
                .files
                .iter()
                .find(|file| file.diff.path == path)
                .and_then(|file| file.text.clone())
            {
                Some(masked) => masked,
                None => match self.tree.file(path).await {
                    Some(raw) => self.secrets.mask_file(path, &raw),
                    None => continue,
                },
            };
            let part = clip_to_tokens(from_definition(&text, name), room / wanted.len());
            found += &format!("\nAs you asked, from {path}:\n{part}\n");
        }
        found
    }

    /// Gives each claim to the piece that holds its quote, worst first and one to a line. The others are dropped.
    fn share_out(&self, claims: Vec<Claim>, pieces: &[Piece]) -> Vec<Vec<(Claim, Problem)>> {
        let mut shares = vec![Vec::new(); pieces.len()];
        for claim in claims {
            let spots = pieces.iter().enumerate().filter_map(|(at, piece)| {
                let file = &self.files[piece.file];
                Some((at, file, locate(&claim.quote, claim.line, piece, file)?))
            });
            let best = spots.min_by_key(|(_, file, spot)| {
                (file.diff.path != claim.path.trim(), spot.place, spot.distance(claim.line))
            });
            if let Some((at, file, spot)) = best {
                shares[at].extend(claim.to_problem(&spot, file, self.config).map(|problem| (claim, problem)));
            }
        }
        for share in &mut shares {
            share.sort_by_key(|(_, problem): &(Claim, Problem)| problem.level);
            let mut lines = std::collections::HashSet::new();
            share.retain(|(_, problem)| lines.insert(problem.line));
        }
        shares
    }

    async fn survives(&self, problem: &Problem, piece: &Piece, looked_up: &str) -> Result<bool> {
        let code = piece.render_around(&self.files[piece.file], problem.line, REFUTE_REACH_LINES);
        let Problem { rule, message, code: quoted, .. } = problem;
        let quoted = clip_to_tokens(quoted, 200);
        let user = format!(
            "{}\n\n{code}{looked_up}\nClaim ({rule}) about:\n{quoted}\n{message}",
            self.instructions.background
        );
        let max_tokens = REFUTE_ANSWER_TOKENS.min(self.instructions.answer_tokens);
        let prompt = Prompt { system: self.instructions.refute.clone(), user, max_tokens };
        let Refutation { reason, verdict } = self.ask(&prompt, Stage::Checking).await?;
        if verdict == Verdict::Refuted {
            tracing::debug!(
                "{rule} at {}:{} was refuted: {}",
                problem.path,
                problem.line,
                self.secrets.mask_text(&reason)
            );
        }
        Ok(verdict == Verdict::Stands)
    }

    async fn ask<T: DeserializeOwned + JsonSchema + Send>(&self, prompt: &Prompt, stage: Stage) -> Result<T> {
        if let Some(error) = self.ledger().failures.get(FAILURES_BORNE - 1) {
            return Err(error.clone());
        }
        let show = |stage: Stage| {
            self.activity.send_if_modified(|now| std::mem::replace(&mut now.stage, stage) != stage)
        };
        show(stage);
        let on = |progress: Progress| {
            show(match progress {
                Progress::Queued | Progress::Waiting(_) => Stage::Queued,
                Progress::Loading => Stage::Loading,
                _ => stage,
            });
        };
        let answer = self.model.json::<T>(prompt, &on, |_| Ok(())).await;
        let mut ledger = self.ledger();
        let answer = answer.inspect_err(|error| ledger.failures.push(error.clone()))?;
        ledger.failures.clear();
        ledger.usage += answer.usage;
        Ok(answer.value)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The text from the line that seems to define `name`, or all of it.
fn from_definition<'a>(text: &'a str, name: &str) -> &'a str {
    let name = name.rsplit(['.', ':']).next().unwrap_or_default().trim_end_matches("()");
    let keywords = ["def ", "fn ", "func ", "function ", "class ", "struct ", "const ", ") ", " "];
    let found = keywords
        .iter()
        .filter(|_| !name.is_empty())
        .find_map(|keyword| text.find(&format!("{keyword}{name}")));
    &text[found.and_then(|at| text[..at].rfind('\n')).map_or(0, |newline| newline + 1)..]
}
