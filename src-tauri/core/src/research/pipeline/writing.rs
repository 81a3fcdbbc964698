//! What Draft, Revise and answers share: the evidence in order of use, and a model's text made fit to keep.

use std::collections::{HashMap, HashSet};

use crate::{
    Result,
    research::{
        SourceId,
        citation::{self, Claim, find_markers},
        fault::ResearchFault,
        passages::{self, Words},
        prompts::{Form, Part},
        prose,
        rows::{
            evidence::{self, SourcedEvidence},
            sources,
            timeline::PhaseBranch,
        },
        run::{Run, Shown},
    },
};

pub(in crate::research) struct Writer<'a> {
    pub run: &'a Run,
    pub evidence: Vec<SourcedEvidence>,
    /// The addresses of the task's stored pages.
    read: HashSet<String>,
}

impl<'a> Writer<'a> {
    pub async fn new(run: &'a Run) -> Result<Self> {
        let task = run.version.task;
        let read = run.context.store.read(move |db| sources::addresses(db, task)).await?;
        Ok(Self { run, evidence: run.evidence().await?, read: read.into_iter().collect() })
    }

    /// The model's text, without small talk, a source list of its own, or an address that was never read.
    pub async fn write(&self, at: PhaseBranch, form: &Form, shown: Shown) -> Result<String> {
        let text = self.tidy(&prose::without_small_talk(&self.run.text(at, form, shown).await?));
        match prose::sections(&text).iter().any(|(_, text)| text.contains(char::is_alphanumeric)) {
            true => Ok(text),
            false => Err(ResearchFault::EmptyAnswer.into()),
        }
    }

    pub fn tidy(&self, markdown: &str) -> String {
        let was_read = |url: &str| self.read.contains(url) || self.read.contains(&format!("{url}/"));
        citation::tidy(markdown, self.run.config().language.locale(), &was_read)
    }

    /// Makes the run's visible text `markdown`.
    pub fn show(&self, markdown: &str) {
        self.run.text.send_modify(|text| text.replace(markdown));
    }

    pub async fn check(&self, markdown: &str) -> Result<Vec<Claim>> {
        let (markdown, evidence) = (markdown.to_owned(), self.evidence.clone());
        let goal = self.run.config().goal.clone();
        self.run.context.store.read(move |db| evidence::check(db, &markdown, &evidence, &goal)).await
    }

    /// The sources of the evidence that `text` cites.
    pub fn cited_sources(&self, text: &str) -> Vec<SourceId> {
        let numbers = find_markers(text).into_iter().flat_map(|marker| marker.numbers);
        let found = numbers
            .filter_map(|number| self.evidence.binary_search_by_key(&number, |it| it.evidence.number).ok());
        found.map(|index| self.evidence[index].source.id).collect()
    }

    /// A text for a prompt, cut so that a sentence can be left out with the source that it cites.
    pub fn parts(&self, markdown: &str) -> Vec<Part> {
        let (mut parts, mut from) = (Vec::new(), 0);
        for Claim { range, .. } in citation::check(markdown, &[]) {
            if let (Some(between), Some(text)) =
                (markdown.get(from..range.start), markdown.get(range.clone()))
            {
                parts.extend([
                    Part::own(between),
                    Part { sources: self.cited_sources(text), text: text.to_owned() },
                ]);
                from = range.end;
            }
        }
        parts.push(Part::own(&markdown[from..]));
        parts
    }

    /// Fails if moderation has left no evidence to write from.
    pub fn require_usable_evidence(&self) -> Result<()> {
        match self.evidence.is_empty() || self.evidence.iter().any(|it| !self.run.is_left_out(it.source.id)) {
            true => Ok(()),
            false => Err(ResearchFault::EverySourceRefused.into()),
        }
    }

    /// The evidence that may be sent, taking from each question in turn, so that a cut costs each its weakest quotes.
    pub fn evenly(&self) -> Vec<&SourcedEvidence> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut ranked: Vec<(usize, &SourcedEvidence)> = Vec::new();
        for item in self.evidence.iter().filter(|it| !self.run.is_left_out(it.source.id)) {
            let count = counts.entry(&item.question).or_default();
            *count += 1;
            ranked.push((*count, item));
        }
        ranked.sort_by_key(|(rank, item)| (item.is_background(), *rank));
        ranked.into_iter().map(|(_, item)| item).collect()
    }

    /// The same: first what `cited_in` cites, then the rest by how near it is to `subject`.
    pub fn nearest(&self, subject: &str, cited_in: &str) -> Vec<&SourcedEvidence> {
        let cited: HashSet<u32> =
            find_markers(cited_in).into_iter().flat_map(|marker| marker.numbers).collect();
        let evidence = self.evenly();
        let words: Vec<Words> = evidence
            .iter()
            .map(|it| Words::of(&format!("{} {} {}", it.question, it.place, it.evidence.quote)))
            .collect();
        let scores = passages::scores(&Words::of(subject), &words.iter().collect::<Vec<_>>());
        let mut nearest: Vec<&SourcedEvidence> =
            passages::best_first(&scores).into_iter().map(|index| evidence[index]).collect();
        nearest.sort_by_key(|item| !cited.contains(&item.evidence.number));
        nearest
    }
}
