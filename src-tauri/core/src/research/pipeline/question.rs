//! Researches one question: search, read, let the model quote, and search again for what is missing.

use std::{collections::HashSet, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    corpus::{self, Corpus, IndexedPage, RankedPassage},
    investigation, reading,
};
use crate::{
    Result,
    research::{
        Chooser, Depth, Engine, EventKind, Origin, Question,
        citation::find_quote,
        fault::ResearchFault,
        passages::whole_sentences,
        prompts::{self, Form, Part, Tally},
        prose,
        rows::{sources::Quote, timeline::PhaseBranch},
        run::{Run, is_over_budget, is_unusable},
    },
};

/// Below this many tokens of room, the model is taken to be a small one and is asked for less.
const SMALL_ROOM: usize = 6000;
const FEW_QUOTES: usize = 4;
const MANY_QUOTES: usize = 10;
const MOST_PASSAGE_TOKENS: usize = 7000;
/// In bytes. Anything shorter is found in some page by chance.
const SHORTEST_QUOTE: usize = 12;
const LONGEST_QUOTE: usize = 1500;
/// The share of a question's words with which a passage counts even though the model passed it over.
const PLAINLY_RELEVANT: f32 = 0.5;

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Findings")]
struct Notes<const MOST: usize> {
    #[schemars(length(max = MOST))]
    findings: Vec<Excerpt>,
    #[serde(default)]
    #[schemars(length(max = 80))]
    next_query: String,
}

#[derive(Deserialize, JsonSchema)]
struct Excerpt {
    #[schemars(length(max = 500))]
    quote: String,
}

/// What one look at some passages gave.
#[derive(Default, Serialize, Deserialize)]
struct Round {
    quotes: Vec<Quote>,
    next_query: String,
    /// The passages that the model has now seen, by source and start.
    shown: Vec<(i64, usize)>,
}

/// The one place where a question becomes quotes. Each is a range of a stored page.
pub(super) async fn research(
    run: &Run,
    corpus: &Corpus,
    at: PhaseBranch,
    question: &Question,
) -> Result<Vec<Quote>> {
    if run.config().engine == Engine::Hermes && run.config().search {
        return investigation::research(run, corpus, at, question).await;
    }
    let query = if question.query.is_empty() { &question.question } else { &question.query };
    let mut inquiry = Inquiry {
        run,
        at,
        question: &question.question,
        indexed_pages: corpus.indexed_pages.clone(),
        queries: Vec::new(),
        visited: HashSet::new(),
        shown: HashSet::new(),
        quotes: Vec::new(),
    };
    if run.config().digest || run.config().depth == Depth::Quick {
        inquiry.skim(query).await
    } else {
        inquiry.pursue(query).await
    }
}

struct Inquiry<'a> {
    run: &'a Run,
    at: PhaseBranch,
    question: &'a str,
    indexed_pages: Vec<Arc<IndexedPage>>,
    queries: Vec<String>,
    visited: HashSet<String>,
    shown: HashSet<(i64, usize)>,
    quotes: Vec<Quote>,
}

impl Inquiry<'_> {
    /// With no call to a model: the best passages are the evidence.
    async fn skim(&mut self, query: &str) -> Result<Vec<Quote>> {
        let config = self.run.config();
        let (pages, passages) = match config.depth {
            Depth::Quick if !config.digest => (6, 24),
            Depth::Quick => (6, 8),
            Depth::Standard => (8, 14),
            Depth::Deep => (12, 24),
        };
        let share = if config.request.is_empty() { 1 } else { 3 };
        self.gather(query, pages / share).await?;
        let mut ranking = self.unseen_passages(query).await?;
        // A search engine or a model may see a relevance that shared words do not show. A digest of files has neither.
        let relevant = ranking.iter().filter(|ranked| ranked.coverage > 0.0).count();
        ranking.retain(|ranked| match config.digest {
            true => ranked.coverage > 0.0 || (relevant == 0 && ranked.source().origin == Origin::Search),
            false => ranked.coverage > 0.0 || relevant < passages / 3,
        });
        if config.digest {
            // With no model to pass over them, passages that share one stray word would pad the list.
            let least = ranking.iter().map(|ranked| ranked.coverage).fold(0.0, f32::max) * 0.4;
            let mut rank = 0..;
            ranking.retain(|ranked| rank.next() < Some(FEW_QUOTES) || ranked.coverage >= least);
        }
        Ok(ranking.iter().take(passages).map(RankedPassage::quote).collect())
    }

    async fn pursue(mut self, first_query: &str) -> Result<Vec<Quote>> {
        let rounds = if self.run.config().depth == Depth::Deep { 3 } else { 2 };
        let mut query = first_query.to_owned();
        for round in 1..=rounds {
            let gathered = self.gather(&query, if round == 1 { 4 } else { 3 }).await;
            if gathered.is_err() && !self.quotes.is_empty() {
                // The timeline shows the failure, and the question has an answer in part.
                break;
            }
            let new_pages = gathered?;
            let mut ranking = self.unseen_passages(&query).await?;
            if round > 1 && new_pages == 0 {
                ranking.retain(|ranked| ranked.coverage >= PLAINLY_RELEVANT);
            }
            let inputs = (self.at.phase, self.question, round);
            let found = match ranking.is_empty() {
                // The query may have been too narrow.
                true if round == 1 => Round { next_query: self.question.to_owned(), ..Round::default() },
                true => break,
                false => self.run.queued_step(self.at, "quotes", inputs, self.quote(&query, ranking)).await?,
            };
            self.quotes.extend(found.quotes);
            self.shown.extend(found.shown);
            self.run.count_quotes(self.at, self.quotes.len());
            query = prose::clip(&prose::one_line(&found.next_query), 200);
            if query.is_empty() || self.queries.iter().any(|made| made.eq_ignore_ascii_case(&query)) {
                break;
            }
        }
        Ok(self.quotes)
    }

    /// Searches, and reads up to `most` results that this question has not read. Gives how many it could.
    async fn gather(&mut self, query: &str, most: usize) -> Result<usize> {
        self.queries.push(query.to_owned());
        if !self.run.config().search || query.is_empty() {
            return Ok(0);
        }
        let hits = reading::search(self.run, self.at, query).await?;
        let hits: Vec<_> =
            hits.into_iter().filter(|hit| self.visited.insert(hit.url.clone())).take(most).collect();
        let pages = reading::follow(self.run, self.at, &hits).await?;
        let indexed_pages = corpus::open(self.run, pages.into_iter().flatten().collect()).await?;
        let count = indexed_pages.len();
        self.indexed_pages.extend(indexed_pages);
        Ok(count)
    }

    async fn unseen_passages(&self, query: &str) -> Result<Vec<RankedPassage>> {
        let asked = format!("{} {query}", self.question);
        let mut pages = self.indexed_pages.clone();
        pages.retain(|indexed| !self.run.is_left_out(indexed.page.source.id));
        let mut ranking = corpus::rank(pages, &asked, &self.run.config().topic()).await?;
        ranking.retain(|ranked| !self.shown.contains(&place(ranked)));
        Ok(ranking)
    }

    /// Asks the model for quotes and keeps those that are in the pages. Where it gives none, code chooses.
    async fn quote(&self, query: &str, mut ranking: Vec<RankedPassage>) -> Result<Round> {
        let (run, at) = (self.run, self.at);
        let mut asked = self.ask(&mut ranking).await;
        while asked
            .as_ref()
            .is_err_and(|error| matches!(error.fault(), Some(ResearchFault::EverySourceRefused)))
        {
            ranking = self.unseen_passages(query).await?;
            if ranking.is_empty() {
                return Ok(Round { next_query: self.question.to_owned(), ..Round::default() });
            }
            asked = self.ask(&mut ranking).await;
        }
        ranking.retain(|ranked| !run.is_left_out(ranked.source().id));
        let (excerpts, next_query, declined) = match asked {
            Ok((excerpts, next_query)) => {
                let declined = excerpts.is_empty();
                (excerpts, next_query, declined)
            }
            Err(error) if is_over_budget(&error) || is_unusable(&error) => {
                run.add_event(
                    at,
                    if is_unusable(&error) { EventKind::Warning { error } } else { EventKind::BudgetReached },
                );
                (Vec::new(), String::new(), false)
            }
            Err(error) => return Err(error),
        };
        let shown = ranking.clone();
        let locate_all = move || excerpts.iter().map(|excerpt| locate(&excerpt.quote, &shown)).collect();
        let located: Vec<Option<Quote>> = tokio::task::spawn_blocking(locate_all).await?;
        let dropped = located.iter().filter(|quote| quote.is_none()).count() as u32;
        if dropped > 0 {
            run.add_event(at, EventKind::QuotesDropped { count: dropped });
        }
        let mut quotes: Vec<Quote> = located.into_iter().flatten().collect();
        if !quotes.is_empty() {
            run.add_event(at, EventKind::Quoted { count: quotes.len() as u32 });
        } else if self.quotes.is_empty() {
            let least = if declined { PLAINLY_RELEVANT } else { f32::MIN_POSITIVE };
            quotes = ranking
                .iter()
                .filter(|ranked| ranked.coverage >= least)
                .take(FEW_QUOTES)
                .map(RankedPassage::quote)
                .collect();
            if !quotes.is_empty() {
                run.add_event(at, EventKind::PassagesChosen { count: quotes.len() as u32 });
            }
        }
        Ok(Round { quotes, next_query, shown: ranking.iter().map(place).collect() })
    }

    /// Leaves in `ranking` those that the model was shown.
    async fn ask(&self, ranking: &mut Vec<RankedPassage>) -> Result<(Vec<Excerpt>, String)> {
        let room = self.run.room(self.at).await?;
        let (most, answer) = if room < SMALL_ROOM { (FEW_QUOTES, 900) } else { (MANY_QUOTES, 3000) };
        let line = |quote: &Quote| Part {
            sources: vec![quote.source],
            text: format!("- {}\n", prose::one_line(&quote.text)),
        };
        let found =
            prompts::tagged("already_found", prompts::first_within(self.quotes.iter().map(line), room / 8));
        let form = Form::new(prompts::QUOTES, self.run.config(), room, answer)
            .with("most", most)
            .with_parts("found", found)
            .with("queries", self.queries.join("; "))
            .with("question", self.question);
        // Half of what is free, so that a repair, which repeats the answer, fits too.
        let (tokens, mut tally) = ((form.free() / 2).clamp(300, MOST_PASSAGE_TOKENS), Tally::default());
        ranking.retain(|ranked| tally.add(ranked.source(), &ranked.place, ranked.text(), tokens));
        let mut in_reading_order: Vec<&RankedPassage> = ranking.iter().collect();
        in_reading_order.sort_by_key(|ranked| (&ranked.source().url, ranked.range.start));
        let lines = (1..).zip(in_reading_order).map(|(n, ranked)| ranked.line(n));
        let form = form.with_material("passages", prompts::numbered(lines));
        let (mut findings, next_query) = if most == FEW_QUOTES {
            let notes: Notes<FEW_QUOTES> = self.run.json(self.at, &form).await?;
            (notes.findings, notes.next_query)
        } else {
            let notes: Notes<MANY_QUOTES> = self.run.json(self.at, &form).await?;
            (notes.findings, notes.next_query)
        };
        findings.truncate(2 * MANY_QUOTES);
        Ok((findings, next_query))
    }
}

fn place(ranked: &RankedPassage) -> (i64, usize) {
    (ranked.source().id.0, ranked.range.start)
}

/// Finds the model's words in a passage that it was shown, or running on from one into the next.
pub(super) fn locate(excerpt: &str, shown: &[RankedPassage]) -> Option<Quote> {
    let excerpt = match excerpt.trim().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim(),
        _ => excerpt.trim(),
    };
    if !(SHORTEST_QUOTE..=LONGEST_QUOTE).contains(&excerpt.len()) {
        return None;
    }
    let within = |ranked: &RankedPassage, beyond: usize| {
        let (page, start) = (&ranked.indexed.page, ranked.range.start);
        let text = &page.text[start..page.text.ceil_char_boundary(ranked.range.end + beyond)];
        let found = whole_sentences(text, find_quote(text, excerpt)?);
        Some(page.quote(start + found.start..start + found.end, Chooser::Model))
    };
    [0, 2 * LONGEST_QUOTE]
        .into_iter()
        .find_map(|beyond| shown.iter().find_map(|ranked| within(ranked, beyond)))
}
