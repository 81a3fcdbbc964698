//! What Draft, Revise and answers share: the evidence in order of use, and a model's text made fit to keep.

use std::collections::{HashMap, HashSet};

use crate::{
    Result,
    research::{
        citation::{self, Cited, Claim, find_markers},
        fault::ResearchFault,
        passages::{self, Words},
        prose,
        rows::{
            sources::{self, Exhibit},
            timeline::Spot,
        },
        run::{Run, Shown},
    },
    services::openai::Prompt,
};

pub(in crate::research) struct Writer<'a> {
    pub run: &'a Run,
    pub exhibits: Vec<Exhibit>,
    /// The addresses of the task's stored pages.
    read: HashSet<String>,
}

impl<'a> Writer<'a> {
    pub async fn new(run: &'a Run) -> Result<Self> {
        let task = run.version.task;
        let read = run.context.store.read(move |db| sources::addresses(db, task)).await?;
        Ok(Self { run, exhibits: run.exhibits().await?, read: read.into_iter().collect() })
    }

    /// The model's text, without small talk, a source list of its own, or an address that was never read.
    pub async fn write(&self, spot: Spot, prompt: &Prompt, shown: Shown) -> Result<String> {
        let text = self.tidy(&prose::without_small_talk(&self.run.text(spot, prompt, shown).await?));
        match prose::sections(&text).iter().any(|(_, text)| text.contains(char::is_alphanumeric)) {
            true => Ok(text),
            false => Err(ResearchFault::EmptyAnswer.into()),
        }
    }

    pub fn tidy(&self, markdown: &str) -> String {
        let was_read = |url: &str| self.read.contains(url) || self.read.contains(&format!("{url}/"));
        citation::tidy(markdown, self.run.brief().language.locale(), &was_read)
    }

    /// Makes the run's visible text `markdown`.
    pub fn show(&self, markdown: &str) {
        self.run.text.send_modify(|text| text.replace(markdown));
    }

    pub async fn check(&self, markdown: &str) -> Result<Vec<Claim>> {
        let (markdown, exhibits) = (markdown.to_owned(), self.exhibits.clone());
        Ok(tokio::task::spawn_blocking(move || Exhibit::check(&markdown, &exhibits)).await?)
    }

    /// All the evidence, taking from each question in turn, so that a cut costs each its weakest quotes.
    pub fn evenly(&self) -> Vec<&Exhibit> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut ranked: Vec<(usize, &Exhibit)> = Vec::new();
        for exhibit in &self.exhibits {
            let count = counts.entry(&exhibit.question).or_default();
            *count += 1;
            ranked.push((*count, exhibit));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, exhibit)| exhibit).collect()
    }

    /// All the evidence: first what `cited_in` cites, then the rest by how near it is to `subject`.
    pub fn nearest(&self, subject: &str, cited_in: &str) -> Vec<&Exhibit> {
        let cited: HashSet<u32> =
            find_markers(cited_in).into_iter().flat_map(|marker| marker.numbers).collect();
        let exhibits = self.evenly();
        let words: Vec<Words> =
            exhibits.iter().map(|it| Words::of(&format!("{} {}", it.question, it.evidence.quote))).collect();
        let scores = passages::scores(&Words::of(subject), &words.iter().collect::<Vec<_>>());
        let mut nearest: Vec<&Exhibit> =
            passages::best_first(&scores).into_iter().map(|at| exhibits[at]).collect();
        nearest.sort_by_key(|exhibit| !cited.contains(&exhibit.evidence.number));
        nearest
    }
}

impl Exhibit {
    /// The claims of `markdown`, checked against `exhibits`.
    pub fn check(markdown: &str, exhibits: &[Self]) -> Vec<Claim> {
        let cited = exhibits.iter().map(|it| Cited { number: it.evidence.number, quote: &it.evidence.quote });
        citation::check(markdown, &cited.collect::<Vec<_>>())
    }
}
