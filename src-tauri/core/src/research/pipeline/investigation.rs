//! Researches one question on a Hermes gateway, which searches and reads by itself. What it read is taken
//! from its message history and stored, so that its quotes are checked like any others.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    question::locate,
    shelf::{self, Book, Pick, Shelf},
};
use crate::{
    Result,
    research::{
        Happening, Origin, Question,
        brief::Filters,
        prompts::{self, Form},
        rows::{
            sources::{self, NewPage, Quote},
            timeline::Spot,
        },
        run::{Run, Shown, is_over_budget, is_unusable},
    },
    services::{
        hermes::{HermesFault, Reading},
        openai::{Prompt, json},
    },
    store::Tx,
};

const INVESTIGATE: &str = include_str!("../../../prompts/research/investigate.md");
const MOST_QUOTES: usize = 10;
const PASSAGES_IN_PLACE_OF_QUOTES: usize = 5;
/// Reserved from the budget for the pages that the run will read, since a gateway takes no cap.
const EXPECTED_TOKENS: usize = 16_000;
const DOCUMENT_TOKENS: usize = 4000;

#[derive(Deserialize, JsonSchema)]
struct Findings {
    findings: Vec<Excerpt>,
}

#[derive(Deserialize, JsonSchema)]
struct Excerpt {
    quote: String,
}

pub(super) async fn research(
    run: &Run,
    shelf: &Shelf,
    spot: Spot,
    question: &Question,
) -> Result<Vec<Quote>> {
    let (topic, asked) = (run.brief().topic(), format!("{} {}", question.question, question.query));
    let mut own = shelf::rank(shelf.books.clone(), &asked, &topic).await?;
    own.retain(|pick| pick.coverage > 0.0);

    let delegated = async { run.delegate(spot, &prompt(run, spot, question, &own).await?, Shown::No).await };
    let outcome = match delegated.await {
        Err(error) if is_over_budget(&error) => {
            run.tell(spot, Happening::BudgetReached);
            return Ok(best_passages(run, spot, &own));
        }
        outcome => outcome?,
    };
    let answer = match outcome.answer {
        // The pages that it read are still good.
        Err(error) if is_unusable(&error) => {
            run.tell(spot, Happening::Warning { error });
            String::new()
        }
        answer => answer?,
    };
    let history = outcome.history.ok_or(HermesFault::NoHistory)?;
    match history.tool_errors.into_iter().next() {
        Some(cause) if history.readings.is_empty() => return Err(HermesFault::ToolFailed { cause }.into()),
        Some(cause) => run.tell(spot, Happening::Warning { error: HermesFault::ToolFailed { cause }.into() }),
        None if history.readings.is_empty() => {
            run.tell(spot, Happening::Warning { error: HermesFault::NothingRead.into() })
        }
        None => {}
    }
    let read = store(run, spot, history.readings).await?;

    let quotes = find_quotes(run, spot, answer.clone(), &read, &own).await?;
    if !quotes.is_empty() {
        run.tell(spot, Happening::Quoted { count: quotes.len() as u32 });
        return Ok(quotes);
    }
    // An answer in prose still hints at the passages that matter.
    let books = read.into_iter().chain(shelf.books.iter().cloned()).collect();
    let mut picks = shelf::rank(books, &format!("{asked} {answer}"), &topic).await?;
    picks.retain(|pick| pick.coverage > 0.0 || pick.book.page.source.origin == Origin::Search);
    Ok(best_passages(run, spot, &picks))
}

async fn prompt(run: &Run, spot: Spot, question: &Question, own: &[Pick]) -> Result<Prompt> {
    let form = Form::new(INVESTIGATE, run.brief(), run.room(spot).await?, EXPECTED_TOKENS)
        .with("most", MOST_QUOTES)
        .with("question", &question.question)
        .with("query", &question.query)
        .with("filters", in_words(&run.brief().filters));
    let mut tokens = (form.free() / 2).min(DOCUMENT_TOKENS);
    let fits = |pick: &&Pick| {
        let left = tokens.checked_sub(prompts::cost(&pick.book.page.source, pick.text()));
        left.inspect(|left| tokens = *left).is_some()
    };
    let lines = (1..)
        .zip(own.iter().take_while(fits))
        .map(|(n, pick)| (n, &pick.book.page.source, pick.text().to_owned()));
    let passages = match prompts::numbered(lines) {
        lines if lines.is_empty() => lines,
        lines => format!("<passages>\n{lines}\n</passages>"),
    };
    let mut prompt = form.with("passages", passages).prompt();
    prompt.system = format!("{}\n\n{}", prompt.system, json::describe(&json::schema_of::<Findings>()));
    Ok(prompt)
}

fn in_words(filters: &Filters) -> String {
    let since = filters.since.map(|day| day.to_string()).unwrap_or_default();
    let limits = [
        ("Only pages published since", since),
        ("Only these sites", filters.include_domains.join(", ")),
        ("Never these sites", filters.exclude_domains.join(", ")),
    ];
    limits
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(limit, value)| format!("{limit}: {value}\n"))
        .collect()
}

async fn store(run: &Run, spot: Spot, mut readings: Vec<Reading>) -> Result<Vec<Arc<Book>>> {
    readings.retain(|reading| run.brief().filters.allow(&reading.document.url, None));
    for Reading { document, .. } in readings.iter().filter(|reading| !reading.snippet_only) {
        run.tell(spot, Happening::Read { url: document.url.clone(), title: document.title.clone() });
    }
    let (task, now) = (run.version.task, run.context.clock.now());
    let store_all = move |tx: &Tx| {
        let store = |Reading { document, snippet_only }| {
            let asked_url = document.url.clone();
            sources::store(
                tx,
                task,
                &NewPage { document, asked_url, origin: Origin::Search, snippet_only, published: None },
                now,
            )
        };
        readings.into_iter().map(store).collect()
    };
    shelf::open(run, run.context.store.write(store_all).await?).await
}

/// Those of the answer's quotes that are in a page that was read, or in the user's own passages.
async fn find_quotes(
    run: &Run,
    spot: Spot,
    answer: String,
    read: &[Arc<Book>],
    own: &[Pick],
) -> Result<Vec<Quote>> {
    let whole = |book: &Arc<Book>| Pick { book: book.clone(), range: 0..book.page.text.len(), coverage: 1.0 };
    let places: Vec<Pick> = read.iter().map(whole).chain(own.iter().cloned()).collect();
    let locate_all = move || {
        let findings = json::read(&answer, &json::schema_of::<Findings>()).map(|it: Findings| it.findings);
        findings
            .unwrap_or_default()
            .iter()
            .take(2 * MOST_QUOTES)
            .map(|excerpt| locate(&excerpt.quote, &places))
            .collect()
    };
    let located: Vec<Option<Quote>> = tokio::task::spawn_blocking(locate_all).await?;
    let dropped = located.iter().filter(|quote| quote.is_none()).count() as u32;
    if dropped > 0 {
        run.tell(spot, Happening::QuotesDropped { count: dropped });
    }
    Ok(located.into_iter().flatten().collect())
}

fn best_passages(run: &Run, spot: Spot, picks: &[Pick]) -> Vec<Quote> {
    let quotes: Vec<Quote> = picks.iter().take(PASSAGES_IN_PLACE_OF_QUOTES).map(Pick::quote).collect();
    if !quotes.is_empty() {
        run.tell(spot, Happening::PassagesChosen { count: quotes.len() as u32 });
    }
    quotes
}
