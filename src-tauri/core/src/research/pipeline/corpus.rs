//! What every question may draw on, the user's documents and recalled findings, and the choice of passages.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::PathBuf,
    sync::Arc,
};

use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use rusqlite::{Connection, params};

use super::{plan::Planned, provenance, reading};
use crate::{
    Result,
    research::{
        Chooser, EventKind, Origin, Phase, SkippedDocument, Source, SourceId,
        fault::ResearchFault,
        knowledge,
        passages::{self, Passage, Words},
        prompts::{self, Line, Part},
        prose,
        rows::{
            self, Json,
            sources::{self, NewPage, Page, Quote},
            timeline::PhaseBranch,
        },
        run::Run,
        run_config::is_address,
    },
    services::documents,
    store::Tx,
};

const ADDRESSES_AT_ONCE: usize = 6;
const MOST_RECALLED: usize = 16;
/// In bytes. A shorter file is cut into passages again in less time than it takes to store them.
const INDEX_KEPT_FROM: usize = 8000;
/// How many passages are ranked for one question, which is more than any prompt takes.
const MOST_RANKED: usize = 200;

/// A stored page, cut into passages.
pub(super) struct IndexedPage {
    pub page: Page,
    pub passages: Vec<Passage>,
}

/// A passage, ranked for a question.
#[derive(Clone)]
pub(super) struct RankedPassage {
    pub indexed: Arc<IndexedPage>,
    pub range: Range<usize>,
    pub place: String,
    /// The share of the question's words that it has, or of the goal's if that is more.
    pub coverage: f32,
}

impl RankedPassage {
    pub fn source(&self) -> &Source {
        &self.indexed.page.source
    }

    pub fn text(&self) -> &str {
        &self.indexed.page.text[self.range.clone()]
    }

    pub fn line(&self, number: u32) -> Line<'_> {
        Line { number, source: self.source(), place: &self.place, text: self.text().to_owned() }
    }

    pub fn quote(&self) -> Quote {
        self.indexed.page.quote(self.range.clone(), Chooser::Code)
    }
}

pub(super) struct Corpus {
    pub indexed_pages: Vec<Arc<IndexedPage>>,
    /// How many of those are the user's documents, which come first.
    pub documents: usize,
    pub skipped: Vec<SkippedDocument>,
}

impl Corpus {
    /// Reads the user's documents before anything is spent, since they may turn out to hold nothing.
    pub async fn with_documents(run: &Run) -> Result<Self> {
        let (ids, skipped) = run.step("documents", &run.config().docs, read_documents(run)).await?;
        let corpus = Self { documents: ids.len(), indexed_pages: open(run, ids).await?, skipped };
        let has_only_documents = !run.config().search && !run.config().docs.is_empty();
        if has_only_documents && corpus.indexed_pages.is_empty() && run.version.parent.is_none() {
            corpus.require_evidence(run).await?;
        }
        Ok(corpus)
    }

    /// The documents' titles and first words, so that a plan can be about them.
    pub fn overview(&self, tokens: usize) -> Vec<Part> {
        let line = |indexed: &Arc<IndexedPage>| {
            let start =
                indexed.passages.first().map_or("", |passage| &indexed.page.text[passage.range.clone()]);
            let source = &indexed.page.source;
            let text = format!("- {}: {}\n", source.title, prose::clip(&prose::one_line(start), 160));
            Part { sources: vec![source.id], text }
        };
        prompts::tagged(
            "readers_documents",
            prompts::first_within(self.indexed_pages.iter().take(40).map(line), tokens),
        )
    }

    /// Adds what earlier tasks found on the subject. Only their quotes are passages, not their whole pages.
    pub async fn recall(&mut self, run: &Run, planned: &Planned) -> Result<()> {
        if !run.config().recall {
            return Ok(());
        }
        let asked = planned.plan.questions.iter().flat_map(|it| [&it.question, &it.query]);
        let mut queries: Vec<String> = asked.chain(&planned.keywords).cloned().collect();
        queries.push(run.config().topic());
        let places: Vec<(SourceId, Range<usize>)> =
            run.step("recall", &queries, recall(run, &queries)).await?;
        let load = move |db: &Connection| {
            let indexed = |(source, range): (SourceId, Range<usize>)| {
                let page = sources::page(db, source)?;
                let passages = page.text.get(range.clone()).map(|text| Passage {
                    words: Words::of(text),
                    place: String::new(),
                    range,
                });
                Ok(Arc::new(IndexedPage { page, passages: passages.into_iter().collect() }))
            };
            places.into_iter().map(indexed).collect::<Result<Vec<_>>>()
        };
        self.indexed_pages.extend(run.context.store.read(load).await?);
        Ok(())
    }

    /// No evidence means no report. Fails with the likeliest reason.
    pub async fn require_evidence(&self, run: &Run) -> Result<()> {
        if !run.evidence().await?.is_empty() {
            return Ok(());
        }
        let (task, version) = (run.version.task, run.version.id);
        let look = move |db: &Connection| {
            let sql = "SELECT what FROM research_events WHERE version_id = ?1 AND tool = 'fetch'";
            let fetches: Vec<EventKind> = rows::all(db, sql, [version.0], |row| rows::json(row, "what"))?;
            Ok((sources::addresses(db, task)?.len(), fetches))
        };
        let (count, fetches) = run.context.store.read(look).await?;
        let unread = fetches.into_iter().filter_map(|event| match event {
            EventKind::Unread { error, .. } => Some(error),
            _ => None,
        });
        // Looking again is the only way that a resume could end otherwise.
        let sql = "DELETE FROM research_steps WHERE version_id = ?1 AND key NOT LIKE '%plan:%'";
        run.journal.note(move |tx| Ok(tx.execute(sql, [version.0]).map(drop)?));
        Err(match self.skipped.iter().map(|it| it.reason.clone()).chain(unread).next() {
            _ if count > 0 && run.count_left_out() >= count => ResearchFault::EverySourceRefused,
            _ if count > 0 => ResearchFault::NothingRelevant { count },
            Some(cause) => ResearchFault::NothingReadable { cause },
            None => ResearchFault::NothingFound,
        }
        .into())
    }
}

async fn read_documents(run: &Run) -> Result<(Vec<SourceId>, Vec<SkippedDocument>)> {
    let (addresses, paths): (Vec<String>, Vec<String>) =
        run.config().docs.iter().cloned().partition(|document| is_address(document));
    let paths: Vec<PathBuf> = paths.into_iter().map(PathBuf::from).collect();
    let store = run.context.store.clone();
    let before = move |hash: String| {
        let store = store.clone();
        async move { store.read(move |db| sources::file(db, hash)).await }.boxed()
    };
    let (files, skipped) = documents::read_changed(&paths, run.config().encoding, &before).await?;
    files.iter().for_each(|file| reading::pass_on_warnings(run, Phase::Research.into(), file));
    let skip = |it: documents::Skipped| SkippedDocument { path: it.path, reason: it.reason };
    let mut skipped: Vec<SkippedDocument> = skipped.into_iter().map(skip).collect();

    let (task, version, now) = (run.version.task, run.version.id, run.context.clock.now());
    let store_files = move |tx: &Tx| {
        let store = |document| {
            let (asked_url, origin) = (String::new(), Origin::User);
            sources::store(tx, task, &NewPage { document, asked_url, origin, snippet_only: false }, now)
        };
        let read = files.into_iter().map(store).collect::<Result<Vec<_>>>()?;
        Ok([sources::uploads(tx, task)?, read].concat())
    };
    let mut ids = run.context.store.write(store_files).await?;
    if !ids.is_empty() {
        run.add_event(Phase::Research, EventKind::FilesRead { count: ids.len() as u32 });
    }

    let visit = |url: String| async move {
        let page = reading::visit(run, Phase::Research.into(), &url).await?;
        Ok::<_, crate::Error>(page.map_err(|reason| SkippedDocument { path: url, reason }))
    };
    for page in stream::iter(addresses).map(visit).buffered(ADDRESSES_AT_ONCE).try_collect::<Vec<_>>().await?
    {
        match page {
            Ok(id) => ids.push(id),
            Err(unread) => skipped.push(unread),
        }
    }
    let (sql, list) = ("UPDATE research_versions SET skipped = ?2 WHERE id = ?1", Json(skipped.clone()));
    run.journal.note(move |tx| Ok(tx.execute(sql, params![version.0, list]).map(drop)?));
    Ok((ids, skipped))
}

async fn recall(run: &Run, queries: &[String]) -> Result<Vec<(SourceId, Range<usize>)>> {
    let (task, at) = (run.version.task, PhaseBranch::from(Phase::Research));
    let mut recalled =
        knowledge::recall(&run.context, &run.services, queries, Some(task), MOST_RECALLED).await?;
    if let Some(error) = recalled.embedding_failure {
        run.add_event(at, EventKind::RecallFailed { error });
    }
    let filters = &run.config().filters;
    recalled.findings.retain(|it| filters.allow(&it.source.url, it.source.published.as_deref()));
    if recalled.findings.is_empty() {
        return Ok(Vec::new());
    }
    run.add_event(at, EventKind::Recalled { count: recalled.findings.len() as u32 });
    let copy = move |tx: &Tx| {
        let mut places = Vec::new();
        for finding in recalled.findings {
            let range = finding.start as usize..finding.start as usize + finding.quote.len();
            places.extend(sources::copy(tx, task, finding.source.id)?.map(|source| (source, range)));
        }
        Ok(places)
    };
    run.context.store.write(copy).await
}

pub(super) async fn open(run: &Run, ids: Vec<SourceId>) -> Result<Vec<Arc<IndexedPage>>> {
    let load = move |db: &Connection| {
        let (mut pages, mut new) = (Vec::new(), Vec::<Arc<IndexedPage>>::new());
        for id in ids {
            let page = sources::page(db, id)?;
            let stored = rows::passages::load(db, id)?.and_then(|it| passages::from_bytes(&page.text, &it));
            let is_new =
                stored.is_none() && page.source.origin == Origin::User && page.text.len() >= INDEX_KEPT_FROM;
            let passages = stored.unwrap_or_else(|| passages::split(&page.text, &page.page_starts));
            let indexed = Arc::new(IndexedPage { page, passages });
            new.extend(is_new.then(|| indexed.clone()));
            pages.push(indexed);
        }
        Ok((pages, new))
    };
    let (pages, new) = run.context.store.read(load).await?;
    for it in new {
        run.journal
            .note(move |tx| rows::passages::save(tx, it.page.source.id, &passages::to_bytes(&it.passages)));
    }
    Ok(pages)
}

/// The passages of `indexed_pages`, best first. Those with no word in common come last, in reading order: they may be
/// in another language.
pub(super) async fn rank(
    indexed_pages: Vec<Arc<IndexedPage>>,
    question: &str,
    topic: &str,
) -> Result<Vec<RankedPassage>> {
    let (question, topic) = (Words::of(question), Words::of(topic));
    let rank = move || {
        let all: Vec<(&Arc<IndexedPage>, &Passage)> = indexed_pages
            .iter()
            .flat_map(|indexed| indexed.passages.iter().map(move |passage| (indexed, passage)))
            .collect();
        let words: Vec<&Words> = all.iter().map(|(_, passage)| &passage.words).collect();
        let mut scores = passages::scores(&question, &words);
        for (score, on_topic) in scores.iter_mut().zip(passages::scores(&topic, &words)) {
            *score += 0.4 * on_topic + 0.001;
        }
        // A page about the subject need not name it in every passage.
        let in_title = |indexed: &Arc<IndexedPage>| {
            (indexed.page.source.id, question.share_in(&Words::of(&indexed.page.source.title)))
        };
        let in_title: HashMap<SourceId, f32> = indexed_pages.iter().map(in_title).collect();
        for (score, (indexed, _)) in scores.iter_mut().zip(&all) {
            *score *= 1.0 + in_title[&indexed.page.source.id];
        }
        // A finding recalled by its meaning may share no word with the question. They come best first.
        let is_recalled = |indexed: &IndexedPage| indexed.page.source.origin == Origin::Knowledge;
        let mut floor = scores.iter().copied().fold(0.0, f32::max) * 0.5;
        for (score, _) in scores.iter_mut().zip(&all).filter(|(_, (indexed, _))| is_recalled(indexed)) {
            *score = score.max(floor);
            floor *= 0.8;
        }
        // Each further passage of a source counts for less, so that one long page cannot crowd out the rest.
        let mut taken: HashMap<SourceId, f32> = HashMap::new();
        for index in passages::best_first(&scores) {
            let before = taken.entry(all[index].0.page.source.id).or_default();
            scores[index] /= 1.0 + 0.15 * *before;
            *before += 1.0;
        }
        let ranked = |index: usize| {
            let (indexed, Passage { range, place, words }) = all[index];
            let least = if is_recalled(indexed) { f32::MIN_POSITIVE } else { 0.0 };
            let coverage = question.share_in(words).max(topic.share_in(words)).max(least);
            RankedPassage { indexed: indexed.clone(), range: range.clone(), place: place.clone(), coverage }
        };
        let (mut texts, copied) = (HashSet::new(), provenance::copied_passages(&indexed_pages));
        let is_original =
            |index: &usize| !copied.contains(&(all[*index].0.page.source.id, all[*index].1.range.start));
        let ranking = passages::best_first(&scores).into_iter().filter(is_original).map(ranked);
        ranking.filter(|ranked| texts.insert(ranked.text().to_owned())).take(MOST_RANKED).collect()
    };
    Ok(tokio::task::spawn_blocking(rank).await?)
}
