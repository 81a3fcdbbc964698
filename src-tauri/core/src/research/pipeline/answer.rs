//! Answers a question about a finished report from the stored sources: whole if they fit the model's window, and
//! else from their passages nearest to the question.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use super::{REFITS, Writer, background::candidates, corpus, list_quotes, ranking::in_order_of_worth};
use crate::{
    Result,
    research::{
        Evidence, ReportAnswer, Source,
        citation::{apply_edits, find_markers, without_markers},
        fault::ResearchFault,
        passages::Words,
        prompts::{self, Form, Part, Tally},
        prose,
        rows::{
            self,
            evidence::{SourcedEvidence, after},
            sources,
            timeline::PhaseBranch,
        },
        run::Shown,
    },
    services::openai::{clip_to_tokens, estimate_tokens, is_overflow},
};

const LONGEST_ANSWER: usize = 2000;
const QUOTES_IN_A_DIGEST: usize = 3;
/// Enough passages to choose those quotes from.
const DIGEST_TOKENS: usize = 4000;

/// The passages that the answer cites beyond the writer's evidence are added to that, under the next numbers.
pub(in crate::research) async fn answer(
    writer: &mut Writer<'_>,
    earlier: &[ReportAnswer],
    question: &str,
) -> Result<String> {
    let known = writer.evidence.len();
    for _ in 0..REFITS {
        match answer_once(writer, earlier, question).await {
            Err(error) if is_overflow(&error) => writer.evidence.truncate(known),
            outcome => return outcome,
        }
    }
    answer_once(writer, earlier, question).await
}

async fn answer_once(writer: &mut Writer<'_>, earlier: &[ReportAnswer], question: &str) -> Result<String> {
    let (run, at, known) = (writer.run, PhaseBranch::default(), writer.evidence.len());
    if run.config().digest {
        add_passages(writer, question, DIGEST_TOKENS).await?;
        let markdown = nearest_quotes(writer, question)?;
        return Ok(keep_cited(writer, known, &markdown));
    }
    writer.require_usable_evidence()?;
    let room = run.room(at).await?;
    let form = Form::new(prompts::ASK, run.config(), room, LONGEST_ANSWER)
        .with("question", clip_to_tokens(question, room / 8));
    let report = prompts::fitted_report(run.version.finished_body()?, form.free() / 3);
    let form = form.with_parts("report", writer.parts(&report));
    let history = history(writer, earlier, form.free() / 4);
    let form = form.with_parts("conversation", prompts::tagged("conversation", history));

    // "And in 2020?" has its subject in the turn before.
    let (asked, said) = earlier.last().map_or(("", ""), |it| (it.question.as_str(), it.markdown.as_str()));
    let subject = format!("{question}\n{asked}");
    add_passages(writer, &subject, form.free()).await?;
    let mut seen = HashSet::new();
    let in_turn = writer.nearest(question, "").into_iter().zip(writer.nearest(&subject, said));
    let wanted = in_turn.flat_map(|(a, b)| [a, b]).filter(|it| seen.insert(it.evidence.number));
    let fitting = prompts::fitting(wanted, form.free());
    let offered: HashSet<u32> = fitting.iter().map(|it| it.evidence.number).collect();
    let form = form.with_material("evidence", prompts::evidence(&fitting));
    let markdown = writer.write(at, &form, Shown::No).await?;

    let passages = writer.evidence.split_off(known);
    writer.evidence.extend(passages.into_iter().filter(|it| offered.contains(&it.evidence.number)));
    Ok(keep_cited(writer, known, &markdown))
}

/// The latest turns that `tokens` hold, oldest first.
fn history(writer: &Writer<'_>, earlier: &[ReportAnswer], mut tokens: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for turn in earlier.iter().rev() {
        let asked = format!("Reader: {}\nYou: ", prose::one_line(&without_markers(&turn.question)));
        let Some(left) = tokens.checked_sub(estimate_tokens(&asked) + 2) else { break };
        let said = prose::one_line(clip_to_tokens(&turn.markdown, left));
        tokens = left.saturating_sub(estimate_tokens(&said));
        parts = [vec![Part::own(asked)], writer.parts(&said), vec![Part::own("\n\n")], parts].concat();
    }
    parts
}

/// What the version could have read: of each address one text, and not the pages behind recalled findings.
async fn stored_sources(writer: &Writer<'_>) -> Result<Vec<Source>> {
    let (task, finished) = (writer.run.version.task, writer.run.version.finished_at);
    let sql = format!(
        "SELECT {} FROM research_sources s WHERE task_id = ?1 AND origin != 'knowledge' AND read_at <= ?2",
        sources::COLUMNS
    );
    let load = move |db: &Connection| rows::all(db, &sql, params![task.0, finished], sources::source);
    let mut all = writer.run.context.store.read(load).await?;
    let quoted: HashSet<_> = writer.evidence.iter().map(|it| it.source.id).collect();
    all.sort_by_key(|it| (it.url.clone(), it.snippet_only, !quoted.contains(&it.id), -it.id.0));
    all.dedup_by(|a, b| a.url == b.url);
    all.retain(|it| !writer.run.is_left_out(it.id));
    Ok(all)
}

/// Adds to the writer's evidence as many passages as `tokens` hold, the nearest to `subject` if not all.
async fn add_passages(writer: &mut Writer<'_>, subject: &str, tokens: usize) -> Result<()> {
    let ids = stored_sources(writer).await?.iter().map(|it| it.id).collect();
    let (pages, known, subject) =
        (corpus::open(writer.run, ids).await?, writer.evidence.clone(), subject.to_owned());
    let choose = move || {
        let all = candidates(&pages, &known);
        let (mut chosen, mut tally) = (in_order_of_worth(&all, &[subject]), Tally::default());
        chosen.retain(|index| all[*index].fits(&mut tally, tokens));
        chosen.sort_unstable();
        let numbered = |(number, index): (u32, usize)| {
            let sources::Quote { source, start, text, page, chosen_by } = all[index].quote();
            let end = start + text.len() as u32;
            SourcedEvidence {
                evidence: Evidence { number, source, quote: text, start, end, page, chosen_by },
                source: all[index].indexed.page.source.clone(),
                question: String::new(),
                place: all[index].place().to_owned(),
            }
        };
        numbers_after(&known).zip(chosen).map(numbered).collect::<Vec<_>>()
    };
    writer.evidence.extend(tokio::task::spawn_blocking(choose).await?);
    Ok(())
}

fn numbers_after(evidence: &[SourcedEvidence]) -> impl Iterator<Item = u32> + use<> {
    let last = evidence.last().map_or(0, |it| it.evidence.number);
    std::iter::successors(Some(after(last)), |number| Some(after(*number)))
}

/// Of the evidence after the first `known`, keeps what `markdown` cites, and closes the gaps in its numbers.
fn keep_cited(writer: &mut Writer<'_>, known: usize, markdown: &str) -> String {
    let markers = find_markers(markdown);
    let cited: HashSet<u32> = markers.iter().flat_map(|marker| marker.numbers.iter().copied()).collect();
    let mut passages = writer.evidence.split_off(known);
    passages.retain(|it| cited.contains(&it.evidence.number));
    // A number that cites nothing must go on citing nothing.
    let is_free =
        |number: &u32| !cited.contains(number) || passages.iter().any(|it| it.evidence.number == *number);
    let free = numbers_after(&writer.evidence).filter(is_free);
    let renumbered: HashMap<u32, u32> = passages.iter().map(|it| it.evidence.number).zip(free).collect();
    let new = |number: &u32| renumbered.get(number).copied().unwrap_or(*number);
    for mut passage in passages {
        passage.evidence.number = new(&passage.evidence.number);
        writer.evidence.push(passage);
    }
    let edits = markers.into_iter().map(|marker| {
        (marker.range, marker.numbers.iter().map(|it| format!("[{}]", new(it))).collect::<String>())
    });
    apply_edits(markdown, edits.collect())
}

fn nearest_quotes(writer: &Writer<'_>, question: &str) -> Result<String> {
    let (asked, mut nearest) = (Words::of(question), writer.nearest(question, ""));
    nearest.retain(|item| asked.share_in(&Words::of(&item.evidence.quote)) > 0.0);
    nearest.truncate(QUOTES_IN_A_DIGEST);
    if nearest.is_empty() {
        return Err(ResearchFault::NoAnswer.into());
    }
    Ok(writer.tidy(&list_quotes(&nearest)))
}
