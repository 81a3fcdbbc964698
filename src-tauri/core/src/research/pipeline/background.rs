//! Fills the model's window with the sources themselves, around the quotes that Research chose: whole if they fit,
//! and else the passages nearest to each part of the goal. The report may cite them like any evidence.

use std::{collections::HashSet, ops::Range, sync::Arc};

use super::{
    corpus::{self, Corpus, IndexedPage},
    draft::{LONGEST_ANSWER, WINDOW_FOR_A_REPORT},
    provenance,
    ranking::{in_order_of_worth, parts_of},
};
use crate::{
    Result,
    research::{
        Chooser, Depth, Phase, Plan, SourceId,
        passages::Words,
        prompts::{self, Form, Tally},
        rows::{
            evidence::{self, SourcedEvidence},
            sources::{self, Quote},
        },
        run::Run,
    },
    services::openai::estimate_tokens,
};

/// What Quick takes of sources that do not fit. Our count errs high: by a hosted model's, this is about 32,000.
pub(in crate::research) const QUICK_TOKENS: usize = 44_000;
/// For the outline, and the words around a previous report.
const SPARE_TOKENS: usize = 500;

/// Words of a stored page that are not evidence yet.
pub(super) struct Candidate {
    pub indexed: Arc<IndexedPage>,
    passage: usize,
    range: Range<usize>,
}

impl Candidate {
    pub fn words(&self) -> &Words {
        &self.indexed.passages[self.passage].words
    }

    pub fn source(&self) -> SourceId {
        self.indexed.page.source.id
    }

    pub fn text(&self) -> &str {
        &self.indexed.page.text[self.range.clone()]
    }

    pub fn place(&self) -> &str {
        &self.indexed.passages[self.passage].place
    }

    pub fn quote(&self) -> Quote {
        self.indexed.page.quote(self.range.clone(), Chooser::Code)
    }

    pub fn fits(&self, tally: &mut Tally, limit: usize) -> bool {
        tally.add(&self.indexed.page.source, &self.indexed.passages[self.passage].place, self.text(), limit)
    }
}

pub(super) async fn add(run: &Run, corpus: &Corpus, plan: &Plan, previous: Option<&str>) -> Result<()> {
    let add = async {
        let (config, at) = (run.config(), Phase::Draft.into());
        if run.window(at).await? < WINDOW_FOR_A_REPORT {
            return Ok(());
        }
        let form = Form::new(prompts::REPORT, config, run.room(at).await?, LONGEST_ANSWER);
        // Standard has its sentences judged. Deep also sends this evidence to Critique and Revise, beside the draft.
        let (calls, draft) = match config.depth {
            Depth::Quick => (2, 0),
            Depth::Standard => (3, 0),
            Depth::Deep => (5, form.answer_tokens()),
        };
        let beside = draft + previous.map_or(0, estimate_tokens) + SPARE_TOKENS;
        let room = form.free().saturating_sub(beside).min(run.tokens_left(at) / calls);
        let most_ranked = if config.depth == Depth::Quick { room.min(QUICK_TOKENS) } else { room };

        let (known, parts) = (run.evidence().await?, parts_of(&config.topic(), plan));
        let pages = stored_pages(run, corpus).await?;
        let choose = move || {
            let candidates = candidates(&pages, &known);
            let mut tally = tally_of(&known);
            if candidates.iter().all(|it| it.fits(&mut tally, room)) {
                return candidates.iter().map(Candidate::quote).collect::<Vec<_>>();
            }
            let (mut tally, mut texts) = (tally_of(&known), HashSet::new());
            let ranked = in_order_of_worth(&candidates, &parts).into_iter().map(|index| &candidates[index]);
            ranked
                .filter(|it| texts.insert(it.text()) && it.fits(&mut tally, most_ranked))
                .map(Candidate::quote)
                .collect()
        };
        let (version, chosen) = (run.version.id, tokio::task::spawn_blocking(choose).await?);
        run.journal.note(move |tx| evidence::add_background(tx, version, &chosen));
        Ok(())
    };
    run.step("background", (), add).await
}

/// The user's documents and every page that a search led to. Of a recalled page only its finding is offered.
pub(super) async fn stored_pages(run: &Run, corpus: &Corpus) -> Result<Vec<Arc<IndexedPage>>> {
    let task = run.version.task;
    let found = run.context.store.read(move |db| sources::found_by_search(db, task)).await?;
    let mut pages = corpus.indexed_pages[..corpus.documents].to_vec();
    pages.extend(corpus::open(run, found).await?);
    let mut seen = HashSet::new();
    pages.retain(|it| !run.is_left_out(it.page.source.id) && seen.insert(it.page.source.id));
    Ok(pages)
}

fn tally_of(evidence: &[SourcedEvidence]) -> Tally {
    let mut tally = Tally::default();
    for item in evidence {
        tally.add(&item.source, &item.place, &item.evidence.quote, usize::MAX);
    }
    tally
}

/// The passages of `pages` in reading order, less the words that are evidence already, and copies.
pub(super) fn candidates(pages: &[Arc<IndexedPage>], known: &[SourcedEvidence]) -> Vec<Candidate> {
    let (mut candidates, copied) = (Vec::new(), provenance::copied_passages(pages));
    for indexed in pages {
        let of_page = known.iter().filter(|it| it.source.id == indexed.page.source.id);
        let mut taken: Vec<(usize, usize)> =
            of_page.map(|it| (it.evidence.start as usize, it.evidence.end as usize)).collect();
        taken.sort_unstable();
        for (passage, whole) in indexed.passages.iter().map(|it| &it.range).enumerate() {
            if copied.contains(&(indexed.page.source.id, whole.start)) {
                continue;
            }
            let mut from = whole.start;
            let inside =
                taken.iter().copied().filter(|(start, end)| *start < whole.end && whole.start < *end);
            for (start, end) in inside.chain([(whole.end, whole.end)]) {
                let gap = &indexed.page.text[from..start.max(from)];
                if gap.contains(char::is_alphanumeric) {
                    let first = start - gap.trim_start().len();
                    candidates.push(Candidate {
                        indexed: indexed.clone(),
                        passage,
                        range: first..first + gap.trim().len(),
                    });
                }
                from = from.max(end);
            }
        }
    }
    candidates
}
