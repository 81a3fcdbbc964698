//! Researches one question: search, read, let the model quote, and search again for what is missing.

use std::{collections::HashSet, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    investigation, reading,
    shelf::{self, Book, Pick, Shelf},
};
use crate::{
    Result,
    research::{
        Chooser, Depth, Engine, Happening, Origin, Question,
        citation::find_quote,
        passages::whole_sentences,
        prompts::{self, Form},
        prose,
        rows::{sources::Quote, timeline::Spot},
        run::{Run, is_over_budget, is_unusable},
    },
    services::openai::clip_to_tokens,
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
    shelf: &Shelf,
    spot: Spot,
    question: &Question,
) -> Result<Vec<Quote>> {
    if run.brief().engine == Engine::Hermes && run.brief().search {
        return investigation::research(run, shelf, spot, question).await;
    }
    let query = if question.query.is_empty() { &question.question } else { &question.query };
    let mut inquiry = Inquiry {
        run,
        spot,
        question: &question.question,
        books: shelf.books.clone(),
        queries: Vec::new(),
        visited: HashSet::new(),
        shown: HashSet::new(),
        quotes: Vec::new(),
    };
    if run.brief().digest || run.brief().depth == Depth::Quick {
        inquiry.skim(query).await
    } else {
        inquiry.pursue(query).await
    }
}

struct Inquiry<'a> {
    run: &'a Run,
    spot: Spot,
    question: &'a str,
    books: Vec<Arc<Book>>,
    queries: Vec<String>,
    visited: HashSet<String>,
    shown: HashSet<(i64, usize)>,
    quotes: Vec<Quote>,
}

impl Inquiry<'_> {
    /// With no call to a model: the best passages are the evidence.
    async fn skim(&mut self, query: &str) -> Result<Vec<Quote>> {
        let brief = self.run.brief();
        let (pages, passages) = match brief.depth {
            Depth::Quick if !brief.digest => (6, 24),
            Depth::Quick => (6, 8),
            Depth::Standard => (8, 14),
            Depth::Deep => (12, 24),
        };
        let share = if brief.request.is_empty() { 1 } else { 3 };
        self.gather(query, pages / share).await?;
        let mut picks = self.unseen_passages(query).await?;
        // A search engine or a model may see a relevance that shared words do not show. A digest of files has neither.
        let relevant = picks.iter().filter(|pick| pick.coverage > 0.0).count();
        picks.retain(|pick| match brief.digest {
            true => pick.coverage > 0.0 || (relevant == 0 && pick.book.page.source.origin == Origin::Search),
            false => pick.coverage > 0.0 || relevant < passages / 3,
        });
        if brief.digest {
            // With no model to pass over them, passages that share one stray word would pad the list.
            let least = picks.iter().map(|pick| pick.coverage).fold(0.0, f32::max) * 0.4;
            let mut rank = 0..;
            picks.retain(|pick| rank.next() < Some(FEW_QUOTES) || pick.coverage >= least);
        }
        Ok(picks.iter().take(passages).map(Pick::quote).collect())
    }

    async fn pursue(mut self, first_query: &str) -> Result<Vec<Quote>> {
        let rounds = if self.run.brief().depth == Depth::Deep { 3 } else { 2 };
        let mut query = first_query.to_owned();
        for round in 1..=rounds {
            let gathered = self.gather(&query, if round == 1 { 4 } else { 3 }).await;
            if gathered.is_err() && !self.quotes.is_empty() {
                // The timeline shows the failure, and the question has an answer in part.
                break;
            }
            let new_pages = gathered?;
            let mut picks = self.unseen_passages(&query).await?;
            if round > 1 && new_pages == 0 {
                picks.retain(|pick| pick.coverage >= PLAINLY_RELEVANT);
            }
            let inputs = (self.spot.phase, self.question, round);
            let found = match picks.is_empty() {
                // The query may have been too narrow.
                true if round == 1 => Round { next_query: self.question.to_owned(), ..Round::default() },
                true => break,
                false => self.run.step_in_turn(self.spot, "quotes", inputs, self.quote(picks)).await?,
            };
            self.quotes.extend(found.quotes);
            self.shown.extend(found.shown);
            self.run.count_quotes(self.spot, self.quotes.len());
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
        if !self.run.brief().search || query.is_empty() {
            return Ok(0);
        }
        let leads = reading::search(self.run, self.spot, query).await?;
        let leads: Vec<_> =
            leads.into_iter().filter(|lead| self.visited.insert(lead.url.clone())).take(most).collect();
        let pages = reading::follow(self.run, self.spot, &leads).await?;
        let books = shelf::open(self.run, pages.into_iter().flatten().collect()).await?;
        let count = books.len();
        self.books.extend(books);
        Ok(count)
    }

    async fn unseen_passages(&self, query: &str) -> Result<Vec<Pick>> {
        let asked = format!("{} {query}", self.question);
        let mut picks = shelf::rank(self.books.clone(), &asked, &self.run.brief().topic()).await?;
        picks.retain(|pick| !self.shown.contains(&place(pick)));
        Ok(picks)
    }

    /// Asks the model for quotes and keeps those that are in the pages. Where it gives none, code chooses.
    async fn quote(&self, mut picks: Vec<Pick>) -> Result<Round> {
        let (run, spot) = (self.run, self.spot);
        let (excerpts, next_query, declined) = match self.ask(&mut picks).await {
            Ok((excerpts, next_query)) => {
                let declined = excerpts.is_empty();
                (excerpts, next_query, declined)
            }
            Err(error) if is_over_budget(&error) || is_unusable(&error) => {
                run.tell(
                    spot,
                    if is_unusable(&error) { Happening::Warning { error } } else { Happening::BudgetReached },
                );
                (Vec::new(), String::new(), false)
            }
            Err(error) => return Err(error),
        };
        let shown = picks.clone();
        let locate_all = move || excerpts.iter().map(|excerpt| locate(&excerpt.quote, &shown)).collect();
        let located: Vec<Option<Quote>> = tokio::task::spawn_blocking(locate_all).await?;
        let dropped = located.iter().filter(|quote| quote.is_none()).count() as u32;
        if dropped > 0 {
            run.tell(spot, Happening::QuotesDropped { count: dropped });
        }
        let mut quotes: Vec<Quote> = located.into_iter().flatten().collect();
        if !quotes.is_empty() {
            run.tell(spot, Happening::Quoted { count: quotes.len() as u32 });
        } else if self.quotes.is_empty() {
            let least = if declined { PLAINLY_RELEVANT } else { f32::MIN_POSITIVE };
            quotes = picks
                .iter()
                .filter(|pick| pick.coverage >= least)
                .take(FEW_QUOTES)
                .map(Pick::quote)
                .collect();
            if !quotes.is_empty() {
                run.tell(spot, Happening::PassagesChosen { count: quotes.len() as u32 });
            }
        }
        Ok(Round { quotes, next_query, shown: picks.iter().map(place).collect() })
    }

    /// Leaves in `picks` those that the model was shown.
    async fn ask(&self, picks: &mut Vec<Pick>) -> Result<(Vec<Excerpt>, String)> {
        let room = self.run.room(self.spot).await?;
        let (most, answer) = if room < SMALL_ROOM { (FEW_QUOTES, 900) } else { (MANY_QUOTES, 3000) };
        let found: String =
            self.quotes.iter().map(|quote| format!("- {}\n", prose::one_line(&quote.text))).collect();
        let found = match clip_to_tokens(&found, room / 8) {
            "" => String::new(),
            found => format!("<already_found>\n{found}</already_found>"),
        };
        let form = Form::new(prompts::QUOTES, self.run.brief(), room, answer)
            .with("most", most)
            .with("found", found)
            .with("queries", self.queries.join("; "))
            .with("question", self.question);
        // Half of what is free, so that a repair, which repeats the answer, fits too.
        let mut tokens = (form.free() / 2).clamp(300, MOST_PASSAGE_TOKENS);
        picks.retain(|pick| {
            let left = tokens.checked_sub(prompts::cost(&pick.book.page.source, pick.text()));
            left.inspect(|left| tokens = *left).is_some()
        });
        let mut in_reading_order: Vec<&Pick> = picks.iter().collect();
        in_reading_order.sort_by_key(|pick| (&pick.book.page.source.url, pick.range.start));
        let lines =
            (1..).zip(in_reading_order).map(|(n, pick)| (n, &pick.book.page.source, pick.text().to_owned()));
        let prompt = form.with("passages", prompts::numbered(lines)).prompt();
        let (mut findings, next_query) = if most == FEW_QUOTES {
            let notes: Notes<FEW_QUOTES> = self.run.json(self.spot, &prompt).await?;
            (notes.findings, notes.next_query)
        } else {
            let notes: Notes<MANY_QUOTES> = self.run.json(self.spot, &prompt).await?;
            (notes.findings, notes.next_query)
        };
        findings.truncate(2 * MANY_QUOTES);
        Ok((findings, next_query))
    }
}

fn place(pick: &Pick) -> (i64, usize) {
    (pick.book.page.source.id.0, pick.range.start)
}

/// Finds the model's words in a passage that it was shown, or running on from one into the next.
pub(super) fn locate(excerpt: &str, shown: &[Pick]) -> Option<Quote> {
    let excerpt = match excerpt.trim().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim(),
        _ => excerpt.trim(),
    };
    if !(SHORTEST_QUOTE..=LONGEST_QUOTE).contains(&excerpt.len()) {
        return None;
    }
    let within = |pick: &Pick, beyond: usize| {
        let (page, start) = (&pick.book.page, pick.range.start);
        let text = &page.text[start..page.text.ceil_char_boundary(pick.range.end + beyond)];
        let found = whole_sentences(text, find_quote(text, excerpt)?);
        Some(page.quote(start + found.start..start + found.end, Chooser::Model))
    };
    [0, 2 * LONGEST_QUOTE].into_iter().find_map(|beyond| shown.iter().find_map(|pick| within(pick, beyond)))
}
