//! Researches one question on a Hermes gateway, which searches and reads by itself. What it read is taken
//! from its message history and stored, so that its quotes are checked like any others.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    corpus::{self, Corpus, IndexedPage, RankedPassage},
    excerpts::locate,
    reading::{self, SearchHit},
};
use crate::{
    Error, Result,
    research::{
        EventKind, Origin, Question,
        fault::ResearchFault,
        prompts::{self, Form, Tally},
        rows::{
            sources::{self, NewPage, Quote},
            timeline::{self, PhaseBranch},
        },
        run::{Run, Shown, is_over_budget, is_unusable},
        run_config::Filters,
    },
    services::{
        hermes::{HermesFault, Outcome, Reading},
        openai::{Prompt, is_moderated, json},
    },
    store::Tx,
};

const INVESTIGATE: &str = include_str!("../../../prompts/research/investigate.md");
const MOST_QUOTES: usize = 10;
const PASSAGES_IN_PLACE_OF_QUOTES: usize = 5;
/// Reserved from the budget for the pages that the run will read, since a gateway takes no cap.
const EXPECTED_TOKENS: usize = 16_000;
const DOCUMENT_TOKENS: usize = 4000;
const MOST_REFUSED_PAGES: usize = 3;
const MOST_CUT_PAGES: usize = 20;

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
    corpus: &Corpus,
    at: PhaseBranch,
    question: &Question,
) -> Result<Vec<Quote>> {
    let (topic, asked) = (run.config().topic(), format!("{} {}", question.question, question.query));
    let mut own = corpus::rank(corpus.indexed_pages.clone(), &asked, &topic).await?;
    own.retain(|ranked| ranked.coverage > 0.0 && !run.is_left_out(ranked.source().id));

    let delegated = async {
        let form = form(run, at, question, &own).await?;
        run.moderated(at, &form, |prompt| delegate(run, at, prompt)).await
    };
    let outcome = match delegated.await {
        Err(error) if is_over_budget(&error) => {
            run.add_event(at, EventKind::BudgetReached);
            return Ok(best_passages(run, at, &own));
        }
        outcome => outcome?,
    };
    let answer = match outcome.answer {
        // The pages that it read are still good.
        Err(error) if is_unusable(&error) => {
            run.add_event(at, EventKind::Warning { error });
            String::new()
        }
        answer => answer?,
    };
    let history = outcome.history.ok_or(HermesFault::NoHistory)?;
    history.warnings.into_iter().for_each(|warning| run.warn(at, warning));
    let has_read = !history.readings.is_empty() || !history.cut_urls.is_empty();
    match history.tool_errors.into_iter().next() {
        Some(cause) if !has_read => return Err(HermesFault::ToolFailed { cause }.into()),
        Some(cause) => {
            run.add_event(at, EventKind::Warning { error: HermesFault::ToolFailed { cause }.into() })
        }
        None if !has_read => run.add_event(at, EventKind::Warning { error: HermesFault::NothingRead.into() }),
        None => {}
    }
    let fetched = fetch_cut_pages(run, at, history.cut_urls).await?;
    let mut readings = history.readings;
    readings.retain(|it| fetched.iter().all(|indexed| indexed.page.source.url != it.document.url));
    let mut read = store(run, at, readings).await?;
    read.extend(fetched.iter().cloned());

    let mut quotes = find_quotes(run, at, answer.clone(), &read, &own).await?;
    if !quotes.is_empty() {
        run.add_event(at, EventKind::Quoted { count: quotes.len() as u32 });
        // The gateway's model saw too little of these to quote them.
        let mut unseen = corpus::rank(fetched, &asked, &topic).await?;
        unseen.retain(|ranked| ranked.coverage > 0.0);
        quotes.extend(best_passages(run, at, &unseen));
        return Ok(quotes);
    }
    // An answer in prose still hints at the passages that matter.
    let indexed_pages = read.into_iter().chain(corpus.indexed_pages.iter().cloned()).collect();
    let mut ranking = corpus::rank(indexed_pages, &format!("{asked} {answer}"), &topic).await?;
    ranking.retain(|ranked| ranked.coverage > 0.0 || ranked.source().origin == Origin::Search);
    Ok(best_passages(run, at, &ranking))
}

async fn form(run: &Run, at: PhaseBranch, question: &Question, own: &[RankedPassage]) -> Result<Form> {
    let form = Form::new(INVESTIGATE, run.config(), run.room(at).await?, EXPECTED_TOKENS)
        .with("most", MOST_QUOTES)
        .with("question", &question.question)
        .with("query", &question.query)
        .with("filters", in_words(&run.config().filters));
    let (tokens, mut tally) = ((form.free() / 2).min(DOCUMENT_TOKENS), Tally::default());
    let fits = |ranked: &&RankedPassage| tally.add(ranked.source(), &ranked.place, ranked.text(), tokens);
    let mut shown: Vec<&RankedPassage> = own.iter().take_while(fits).collect();
    shown.sort_by_key(|ranked| (ranked.source().id, ranked.range.start));
    let lines = (1..).zip(shown).map(|(n, ranked)| ranked.line(n));
    Ok(form.with_parts("passages", prompts::tagged("passages", prompts::numbered(lines))))
}

/// A run that moderation ends just after it has opened a page is run again, and told to keep away from that page.
async fn delegate(run: &Run, at: PhaseBranch, mut prompt: Prompt) -> Result<Outcome> {
    prompt.system = format!("{}\n\n{}", prompt.system, json::describe(&json::schema_of::<Findings>()));
    let (task, version) = (run.version.task, run.version.id);
    let warnings = run.context.store.read(move |db| timeline::warnings_of_task(db, task)).await?;
    let refused_page = |warning: &Error| match warning.fault()? {
        ResearchFault::PageRefused { url, .. } => Some(url),
        _ => None,
    };
    let mut avoided: Vec<String> = warnings.iter().filter_map(refused_page).collect();
    let most = avoided.len() + MOST_REFUSED_PAGES;
    loop {
        let never: String = avoided.iter().map(|url| format!("\nNever open: {url}")).collect();
        let outcome = run
            .delegate(at, &Prompt { user: prompt.user.clone() + &never, ..prompt.clone() }, Shown::No)
            .await?;
        let cause = match &outcome.answer {
            Err(error) if is_moderated(error) => error.clone(),
            _ => return Ok(outcome),
        };
        run.journal.commit(|_| Ok(())).await?;
        match run.context.store.read(move |db| timeline::last_opened(db, version, at)).await? {
            Some(url) if !avoided.contains(&url) && avoided.len() < most => {
                avoided.push(url.clone());
                run.warn(at, ResearchFault::PageRefused { url, cause });
            }
            _ => return Err(cause),
        }
    }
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

/// Fetches the pages that were lost with a result which the gateway cut, under the rules for any search result.
async fn fetch_cut_pages(run: &Run, at: PhaseBranch, mut urls: Vec<String>) -> Result<Vec<Arc<IndexedPage>>> {
    urls.retain(|url| run.config().filters.allow(url, None));
    let hits: Vec<SearchHit> = urls.into_iter().take(MOST_CUT_PAGES).map(SearchHit::bare).collect();
    // The timeline names each page that could not be read.
    corpus::open(run, reading::follow(run, at, &hits).await?.into_iter().flatten().collect()).await
}

async fn store(run: &Run, at: PhaseBranch, mut readings: Vec<Reading>) -> Result<Vec<Arc<IndexedPage>>> {
    readings.retain(|reading| run.config().filters.allow(&reading.document.url, None));
    for Reading { document, .. } in readings.iter().filter(|reading| !reading.snippet_only) {
        run.add_event(at, EventKind::Read { url: document.url.clone(), title: document.title.clone() });
    }
    let (task, now) = (run.version.task, run.context.clock.now());
    let store_all = move |tx: &Tx| {
        let store = |Reading { document, snippet_only }| {
            let asked_url = document.url.clone();
            sources::store(
                tx,
                task,
                &NewPage { document, asked_url, origin: Origin::Search, snippet_only },
                now,
            )
        };
        readings.into_iter().map(store).collect()
    };
    corpus::open(run, run.context.store.write(store_all).await?).await
}

/// Those of the answer's quotes that are in a page that was read, or in the user's own passages.
async fn find_quotes(
    run: &Run,
    at: PhaseBranch,
    answer: String,
    read: &[Arc<IndexedPage>],
    own: &[RankedPassage],
) -> Result<Vec<Quote>> {
    let whole = |indexed: &Arc<IndexedPage>| RankedPassage {
        indexed: indexed.clone(),
        range: 0..indexed.page.text.len(),
        place: String::new(),
        coverage: 1.0,
    };
    let places: Vec<RankedPassage> = read.iter().map(whole).chain(own.iter().cloned()).collect();
    let locate_all = move || {
        let findings = json::read(&answer, &json::schema_of::<Findings>()).map(|it: Findings| it.findings);
        // An answer in prose has no quotes, and the caller then has code choose passages.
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
        run.add_event(at, EventKind::QuotesDropped { count: dropped });
    }
    Ok(located.into_iter().flatten().collect())
}

fn best_passages(run: &Run, at: PhaseBranch, ranking: &[RankedPassage]) -> Vec<Quote> {
    let quotes: Vec<Quote> =
        ranking.iter().take(PASSAGES_IN_PLACE_OF_QUOTES).map(RankedPassage::quote).collect();
    if !quotes.is_empty() {
        run.add_event(at, EventKind::PassagesChosen { count: quotes.len() as u32 });
    }
    quotes
}
