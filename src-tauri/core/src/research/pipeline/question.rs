//! Researches one question: search, read, let the model quote, and search again for what is missing.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    corpus::{self, Corpus, RankedPassage},
    excerpts::locate,
    gathering::{Gatherer, first_pages},
    investigation,
};
use crate::{
    Result,
    research::{
        Depth, Engine, EventKind, Origin, Question, SourceId,
        citation::without_markers,
        fault::ResearchFault,
        prompts::{self, Form, Part, Tally},
        prose,
        rows::{sources::Quote, timeline::PhaseBranch},
        run::{Run, is_over_budget, is_unusable},
    },
};

/// The name of the steps that each hold one disagreement, for Draft.
pub(super) const DISAGREEMENT: &str = "disagreement";
/// Below this many tokens of room, the model is taken to be a small one and is asked for less.
const SMALL_ROOM: usize = 6000;
const FEW_QUOTES: usize = 4;
const MANY_QUOTES: usize = 10;
const MOST_PASSAGE_TOKENS: usize = 7000;
/// The share of a question's words with which a passage counts even though the model passed it over.
const PLAINLY_RELEVANT: f32 = 0.5;
/// The results that a later round reads, and the same where the answer so far rests on one source or is disputed.
const MORE_PAGES: usize = 3;
const MANY_MORE_PAGES: usize = 6;

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Findings")]
struct Notes<const MOST: usize> {
    #[schemars(length(max = MOST))]
    findings: Vec<Excerpt>,
    #[serde(default)]
    #[schemars(length(max = 300))]
    disagreement: String,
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
    #[serde(default)]
    disagreement: String,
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
    let query = first_query(question);
    let mut inquiry = Inquiry {
        run,
        at,
        question: &question.question,
        gatherer: Gatherer::new(run, corpus, at, &question.question),
        shown: HashSet::new(),
        quotes: Vec::new(),
    };
    if run.config().digest || run.config().depth == Depth::Quick {
        inquiry.skim(query).await
    } else {
        inquiry.pursue(query).await
    }
}

pub(super) fn first_query(question: &Question) -> &str {
    if question.query.is_empty() { &question.question } else { &question.query }
}

struct Inquiry<'a> {
    run: &'a Run,
    at: PhaseBranch,
    question: &'a str,
    gatherer: Gatherer<'a>,
    shown: HashSet<(i64, usize)>,
    quotes: Vec<Quote>,
}

impl Inquiry<'_> {
    /// With no call to a model: the best passages are the evidence.
    async fn skim(&mut self, query: &str) -> Result<Vec<Quote>> {
        let config = self.run.config();
        let passages = match config.depth {
            Depth::Quick if config.digest => 8,
            Depth::Standard => 14,
            Depth::Quick | Depth::Deep => 24,
        };
        let pages = first_pages(config);
        self.gatherer.search(query, pages).await?;
        let mut ranking = self.unseen_passages(query).await?;
        if self.gatherer.has_more() && pages_on_the_question(&ranking) < pages / 2 {
            self.gatherer.read_more(pages).await?;
            ranking = self.unseen_passages(query).await?;
        }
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

    /// Goes on while the model has something to search for, or the answer is thin or disputed.
    async fn pursue(mut self, first_query: &str) -> Result<Vec<Quote>> {
        let usual_rounds = if self.run.config().depth == Depth::Deep { 3 } else { 2 };
        let (mut query, mut is_new_query) = (first_query.to_owned(), true);
        let (mut pages, mut was_disputed) = (first_pages(self.run.config()), false);
        for round in 1_u32.. {
            let gathered = match is_new_query {
                true => self.gatherer.search(&query, pages).await,
                false => self.gatherer.read_more(pages).await,
            };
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

            let sources: HashSet<SourceId> = self.quotes.iter().map(|quote| quote.source).collect();
            let (is_thin, is_disputed) =
                (sources.len() < 2, sources.len() > 1 && !found.disagreement.is_empty());
            let next = prose::clip(&prose::one_line(&found.next_query), 200);
            is_new_query = !next.is_empty()
                && !self.gatherer.queries.iter().any(|made| made.eq_ignore_ascii_case(&next));
            was_disputed |= is_disputed;
            let has_a_lead = is_new_query || (is_thin || is_disputed) && self.gatherer.has_more();
            let goes_on = has_a_lead && round < usual_rounds + u32::from(was_disputed);
            if is_disputed {
                let note = self.note_dispute(found.disagreement, sources, goes_on);
                self.run.step(DISAGREEMENT, inputs, note).await?;
            }
            if !goes_on {
                break;
            }
            pages = if is_thin || is_disputed { MANY_MORE_PAGES } else { MORE_PAGES };
            query = if is_new_query { next } else { query };
        }
        Ok(self.quotes)
    }

    async fn note_dispute(&self, what: String, sources: HashSet<SourceId>, goes_on: bool) -> Result<Part> {
        let note = Part { sources: sources.into_iter().collect(), text: format!("- {what}\n") };
        if goes_on {
            let error = ResearchFault::SourcesDisagree { what }.into();
            self.run.add_event(self.at, EventKind::AskedAgain { error });
        }
        Ok(note)
    }

    async fn unseen_passages(&self, query: &str) -> Result<Vec<RankedPassage>> {
        let asked = format!("{} {query}", self.question);
        let mut pages = self.gatherer.pages.clone();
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
        let (declined, (excerpts, next_query, disagreement)) = match asked {
            Ok(notes) => (notes.0.is_empty(), notes),
            Err(error) if is_over_budget(&error) || is_unusable(&error) => {
                run.add_event(
                    at,
                    if is_unusable(&error) { EventKind::Warning { error } } else { EventKind::BudgetReached },
                );
                (false, Default::default())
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
        let disagreement = prose::clip(&prose::one_line(&without_markers(&disagreement)), 400);
        Ok(Round { quotes, next_query, disagreement, shown: ranking.iter().map(place).collect() })
    }

    /// The quotes, the next query and any disagreement. Leaves in `ranking` those that the model was shown.
    async fn ask(&self, ranking: &mut Vec<RankedPassage>) -> Result<(Vec<Excerpt>, String, String)> {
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
            .with("queries", self.gatherer.queries.join("; "))
            .with("question", self.question);
        // Half of what is free, so that a repair, which repeats the answer, fits too.
        let (tokens, mut tally) = ((form.free() / 2).clamp(300, MOST_PASSAGE_TOKENS), Tally::default());
        ranking.retain(|ranked| tally.add(ranked.source(), &ranked.place, ranked.text(), tokens));
        let mut in_reading_order: Vec<&RankedPassage> = ranking.iter().collect();
        in_reading_order.sort_by_key(|ranked| (&ranked.source().url, ranked.range.start));
        let lines = (1..).zip(in_reading_order).map(|(n, ranked)| ranked.line(n));
        let form = form.with_material("passages", prompts::numbered(lines));
        let (mut findings, next_query, disagreement) = if most == FEW_QUOTES {
            let notes: Notes<FEW_QUOTES> = self.run.json(self.at, &form).await?;
            (notes.findings, notes.next_query, notes.disagreement)
        } else {
            let notes: Notes<MANY_QUOTES> = self.run.json(self.at, &form).await?;
            (notes.findings, notes.next_query, notes.disagreement)
        };
        findings.truncate(2 * MANY_QUOTES);
        Ok((findings, next_query, disagreement))
    }
}

/// How many whole pages have a passage with any of the question's words.
fn pages_on_the_question(ranking: &[RankedPassage]) -> usize {
    let relevant = ranking.iter().filter(|ranked| ranked.coverage > 0.0 && !ranked.source().snippet_only);
    relevant.map(|ranked| ranked.source().id).collect::<HashSet<_>>().len()
}

fn place(ranked: &RankedPassage) -> (i64, usize) {
    (ranked.source().id.0, ranked.range.start)
}
