//! The report when no model is set: quotes in the order of their rank, under a heading that says so.

use super::Writer;
use crate::{
    Result,
    research::{citation, prose, rows::evidence::SourcedEvidence, run::Run},
};

pub(super) async fn write(run: &Run) -> Result<String> {
    let (config, writer) = (run.config(), Writer::new(run).await?);
    let asked = prose::one_line(&config.request);
    let mut evidence: Vec<&SourcedEvidence> = writer.evidence.iter().collect();
    // Evidence was numbered by rank. What a follow-up asked for comes before what it inherited.
    evidence.sort_by_key(|item| item.question != asked);
    let title = prose::literal(&prose::clip(&config.goal, 200));
    let label = config.language.locale().text("research.digest.heading", &[]);
    Ok(writer.tidy(&format!("# {title}\n\n## {label}\n\n{}", list_quotes(&evidence))))
}

/// A numbered list in which every sentence carries its marker.
pub(in crate::research) fn list_quotes(evidence: &[&SourcedEvidence]) -> String {
    let item = |(rank, item): (u32, &&SourcedEvidence)| {
        let (mut text, marker) =
            (prose::literal(&item.evidence.quote), format!(" [{}]", item.evidence.number));
        let claims = citation::check(&text, &[]);
        let ends = claims.iter().map(|claim| claim.range.end).rev().skip(1);
        for end in [text.len()].into_iter().chain(ends) {
            let words = text[..end].trim_end_matches(['.', '!', '?', ';', '。', '！', '？', '；']);
            text.insert_str(words.len(), &marker);
        }
        format!("{rank}. {text}")
    };
    (1..).zip(evidence).map(item).collect::<Vec<_>>().join("\n")
}
