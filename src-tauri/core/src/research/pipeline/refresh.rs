//! The start of a re-run: searches and fetches again, and keeps of the earlier evidence what its sources still say.

use std::collections::{BTreeMap, HashMap};

use futures::future::try_join_all;
use rusqlite::Connection;
use url::Url;

use super::{
    corpus::Corpus,
    gathering::{Gatherer, first_pages},
    question::first_query,
    reading,
};
use crate::{
    Moment, Result,
    research::{
        Engine, Origin, Phase, Plan, Question, Source, SourceId,
        citation::find_quote,
        fault::ResearchFault,
        outline::Outline,
        rows::{
            evidence::{self, SourcedEvidence},
            sources::{self, Page, Quote},
            versions::Version,
        },
        run::Run,
        run_config::is_address,
    },
};

/// Gives whether there is anything new to write from. If not, no model need be asked.
pub(super) async fn refresh(run: &Run, corpus: &Corpus, plan: &Plan, parent: &Version) -> Result<bool> {
    let refresh = async {
        // A gateway searches only as a part of its own run, so it must be asked to know what is new.
        let is_delegated = run.config().engine == Engine::Hermes && run.config().search;
        let mut searches = Vec::new();
        for question in &plan.questions {
            searches.push(search_again(run, corpus, question));
        }
        if !is_delegated {
            try_join_all(searches).await?;
        }

        let (task, version, earlier) = (run.version.task, run.version.id, parent.id);
        let old = run.context.store.read(move |db| evidence::of_version(db, earlier)).await?;
        let quoted: BTreeMap<SourceId, Source> =
            old.iter().map(|it| (it.source.id, it.source.clone())).collect();
        let mut reads = Vec::new();
        for source in quoted.values() {
            reads.push(as_it_is_now(run, corpus, source));
        }
        let present = try_join_all(reads).await?;
        let now: HashMap<SourceId, Option<SourceId>> = quoted.keys().copied().zip(present).collect();

        let since = parent.finished_at.unwrap_or(Moment(0));
        let has_new_document = corpus.indexed_pages.iter().any(|it| it.page.source.read_at > since);
        let gains_a_model = parent.config.digest && !run.config().digest;
        let compare = move |db: &Connection| {
            let mut is_new = is_delegated
                || gains_a_model
                || has_new_document
                || now.iter().any(|(old, new)| *new != Some(*old));
            for id in sources::found_by_search(db, task)? {
                is_new |= sources::find(db, id)?.read_at > since;
            }
            Ok((still_standing(db, old, &now)?, is_new))
        };
        let (kept, is_new) = run.context.store.read(compare).await?;
        run.journal.note(move |tx| {
            // An earlier try may have come as far as this.
            tx.execute("DELETE FROM research_evidence WHERE version_id = ?1", [version.0])?;
            kept.iter().try_for_each(|(old, quote)| {
                evidence::insert(tx, version, old.evidence.number, &old.question, quote)
            })
        });
        Ok(is_new)
    };
    run.step("refresh", (), refresh).await
}

async fn search_again(run: &Run, corpus: &Corpus, question: &Question) -> Result<usize> {
    let mut gatherer = Gatherer::new(run, corpus, Phase::Research.into(), &question.question);
    gatherer.search(first_query(question), first_pages(run.config())).await
}

/// What cannot be read today stays as it was, so that an outage drops no claim. `None` for a file that is gone.
async fn as_it_is_now(run: &Run, corpus: &Corpus, source: &Source) -> Result<Option<SourceId>> {
    let id = source.id;
    if let Some(document) = corpus.indexed_pages.iter().find(|it| it.page.source.url == source.url) {
        return Ok(Some(document.page.source.id));
    }
    let path = Url::parse(&source.url)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    match (source.origin, path) {
        (Origin::User, Some(path)) => {
            let is_unread =
                corpus.skipped.iter().any(|it| !is_address(&it.path) && path.starts_with(&it.path));
            Ok(is_unread.then_some(id))
        }
        (Origin::Search, _) => {
            let url = run.context.store.read(move |db| sources::asked_url(db, id)).await?;
            match reading::revisit(run, Phase::Research.into(), source, url).await? {
                Ok(page) => return Ok(Some(page)),
                Err(_) if source.snippet_only => {}
                Err(cause) => {
                    run.warn(Phase::Research, ResearchFault::NotReadAgain { url: source.url.clone(), cause })
                }
            }
            Ok(Some(id))
        }
        // The report names the user's pages that were skipped. A recalled finding belongs to another report.
        _ => Ok(Some(id)),
    }
}

/// Those of `old` whose words are in the present text of their source, each with its place there.
fn still_standing(
    db: &Connection,
    mut old: Vec<SourcedEvidence>,
    now: &HashMap<SourceId, Option<SourceId>>,
) -> Result<Vec<(SourcedEvidence, Quote)>> {
    old.sort_by_key(|it| it.source.id);
    let mut kept = Vec::<(SourcedEvidence, Quote)>::new();
    for of_source in old.chunk_by(|a, b| a.source.id == b.source.id) {
        let Some(Some(id)) = now.get(&of_source[0].source.id) else { continue };
        let page = sources::page(db, *id)?;
        kept.extend(of_source.iter().filter_map(|it| Some((it.clone(), found_again(it, &page)?))));
    }
    Ok(kept)
}

/// The same words under other headings or columns are not the same evidence.
fn found_again(old: &SourcedEvidence, page: &Page) -> Option<Quote> {
    let range = match old.source.id == page.source.id {
        true => old.evidence.start as usize..old.evidence.end as usize,
        false => {
            let (outline, words) = (Outline::of(&page.text), &old.evidence.quote);
            let exact = page.text.match_indices(words.as_str()).map(|(at, _)| at..at + words.len());
            let loose = std::iter::once_with(|| find_quote(&page.text, words)).flatten();
            exact.chain(loose).find(|range| outline.place(range.start) == old.place)?
        }
    };
    Some(page.quote(range, old.evidence.chosen_by))
}
