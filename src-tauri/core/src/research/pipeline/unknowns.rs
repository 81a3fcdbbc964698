//! Before a report says that something is unknown, code looks for it in the stored text that the model has not seen.

use std::sync::LazyLock;

use regex::Regex;

use super::{Writer, background, corpus::Corpus, revise};
use crate::{
    Result,
    research::{
        Critic, CritiquePoint, EventKind, Phase,
        citation::{self, find_markers, without_markers},
        fault::ResearchFault,
        passages::{self, Words},
        prompts::{self, Tally},
        rows::{evidence, sources::Quote},
        run::{Run, Written, is_over_budget, is_refused, is_unusable},
    },
};

const MOST_UNKNOWNS: usize = 8;
const PASSAGES_FOR_EACH: usize = 8;
/// A passage must score this share of the best one's score, whether or not the model has seen that one.
const NEAR_THE_BEST: f32 = 0.5;

static SAYS_UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let telling = "(?:state|say|said|specif|mention|give|provide|report|disclos|document|cover|address|indicat|list|know\
        |found|find|locat|confirm|determin|includ|contain|describ|discuss|explain|tell|identif|establish|quantif|verif\
        |publish|record|reveal|detail|answer|offer|name)";
    let denial = r"(?:not|cannot|never|n['’]t|none of (?:the |these )?\w+|neither \w+|(?:unable|fails?|failed|impossible) to)";
    let material =
        r"(?:data|information|evidence|figures?|sources?|documents?|materials?|details?|mention|records?)\b";
    let english = format!(
        r"\b(?:unknown|unclear|uncertain|unavailable|unspecified|unstated|undisclosed|undocumented|unreported|silent|not (?:available|clear)|nothing (?:about|on|in|of)|(?:no|lacks? of|insufficient|not enough) (?:\w+ )?{material}|{material} (?:lack|omit|leave)|(?:missing|absent) from|{denial} (?:be |been |\w+ly )?{telling})"
    );
    let chinese = "未知|不详|不明|不清楚|尚无|暂无|不得而知|无从|未见|[查找]不到|无法(?:确定|确认|得知|判断|核实|回答|找到|获[得取知])\
        |(?:未|没有?)(?:能|被|予|作|明确|具体|直接)*(?:提供|提及|提到|说明|给出|披露|公布|涉及|找到|查到|列出|记载|包含|涵盖|描述|介绍|交代)\
        |(?:缺少|缺乏|没有|无相关).{0,20}(?:数据|信息|证据|资料|记录)|(?:数据|信息|证据|资料)(?:缺失|不足)";
    Regex::new(&format!("(?i){english}|{chinese}")).expect("a valid pattern")
});

/// Has the model rewrite `written` if the search turns anything up. If it cannot, the text stays, with a warning.
pub(super) async fn look_up(run: &Run, corpus: &Corpus, phase: Phase, written: &mut Written) -> Result<()> {
    let sentences: Vec<String> =
        run.step("unknowns", &written.body, search(run, corpus, phase, &written.body)).await?;
    if sentences.is_empty() {
        return Ok(());
    }
    let point = |passage: String| CritiquePoint {
        critic: Critic::Check,
        problem: prompts::UNKNOWN.trim_end().to_owned(),
        passage,
        query: String::new(),
        outcome: None,
        note: String::new(),
    };
    let draft = Written {
        body: written.body.clone(),
        critique: sentences.into_iter().map(point).collect(),
        judgements: None,
    };
    let writer = Writer::new(run).await?;
    match run.step("known after all", &draft.body, revise::rewrite(&writer, phase, &draft)).await {
        // A weak model may answer with the one sentence, or drop every citation.
        Ok(body) if body.len() < draft.body.len() / 2 || find_markers(&body).is_empty() => {
            run.warn(phase, ResearchFault::NotRewritten)
        }
        Ok(body) => written.body = body,
        Err(error) if is_over_budget(&error) || is_refused(&error) || is_unusable(&error) => {
            run.warn(phase, error)
        }
        Err(error) => return Err(error),
    }
    writer.show(&written.body);
    Ok(())
}

/// Adds what it finds to the evidence, and gives the sentences for which it found something.
async fn search(run: &Run, corpus: &Corpus, phase: Phase, body: &str) -> Result<Vec<String>> {
    let sentences = citation::check(body, &[]).into_iter().map(|claim| without_markers(&claim.text));
    let sentences: Vec<String> =
        sentences.filter(|it| SAYS_UNKNOWN.is_match(it)).take(MOST_UNKNOWNS).collect();
    if sentences.is_empty() {
        return Ok(sentences);
    }
    let (known, pages) = (run.evidence().await?, background::stored_pages(run, corpus).await?);
    let tokens = run.window(phase.into()).await? / 4 / sentences.len();
    let find = move || {
        let candidates = background::candidates(&pages, &known);
        let seen: Vec<Words> =
            known.iter().map(|it| Words::of(&format!("{} {}", it.place, it.evidence.quote))).collect();
        let words: Vec<&Words> = candidates.iter().map(|it| it.words()).chain(&seen).collect();
        let with_passages = |sentence: String| {
            let scores = passages::scores(&Words::of(&sentence), &words);
            let least = (scores.iter().copied().fold(0.0, f32::max) * NEAR_THE_BEST).max(f32::MIN_POSITIVE);
            let best = passages::best_first(&scores[..candidates.len()]).into_iter().take(PASSAGES_FOR_EACH);
            let mut tally = Tally::default();
            let near =
                best.filter(|index| scores[*index] >= least && candidates[*index].fits(&mut tally, tokens));
            let quotes: Vec<Quote> = near.map(|index| candidates[index].quote()).collect();
            (!quotes.is_empty()).then_some((sentence, quotes))
        };
        sentences.into_iter().filter_map(with_passages).collect::<Vec<_>>()
    };
    let (version, found) = (run.version.id, tokio::task::spawn_blocking(find).await?);
    for (sentence, _) in &found {
        run.add_event(
            phase,
            EventKind::AskedAgain { error: ResearchFault::MayBeKnown { sentence: sentence.clone() }.into() },
        );
    }
    let sentences = found.iter().map(|(sentence, _)| sentence.clone()).collect();
    run.journal.note(move |tx| {
        evidence::add(
            tx,
            version,
            found.iter().flat_map(|(asked, quotes)| quotes.iter().map(move |it| (asked.as_str(), it))),
        )
    });
    Ok(sentences)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_told_from_a_plain_denial() {
        for (sentence, is_gap) in [
            ("The sources do not state the depth of the pit.", true),
            ("No pricing information is available for the drill.", true),
            ("How long it lasts remains unclear.", true),
            ("None of the documents gives a date.", true),
            ("The manuals say nothing about the drill.", true),
            ("I could not find the price of the drill.", true),
            ("The documents do not include a price.", true),
            ("The evidence lacks a date for it.", true),
            ("Its depth is missing from the sources.", true),
            ("资料里找不到钻机的价格。", true),
            ("现有资料未提及矿坑的深度。", true),
            ("目前缺乏关于钻机价格的数据。", true),
            ("The drill does not run on Sundays.", false),
            ("矿坑没有积水。", false),
        ] {
            assert_eq!(SAYS_UNKNOWN.is_match(sentence), is_gap, "{sentence}");
        }
    }
}
