//! The report when no model is set: quotes in the order of their rank, under a heading that says so.

use super::Writer;
use crate::{
    Result,
    research::{passages::sentences, prose, rows::sources::Exhibit, run::Run},
};

pub(super) async fn write(run: &Run) -> Result<String> {
    let (brief, writer) = (run.brief(), Writer::new(run).await?);
    let asked = prose::one_line(&brief.request);
    let mut exhibits: Vec<&Exhibit> = writer.exhibits.iter().collect();
    // Evidence was numbered by rank. What a follow-up asked for comes before what it inherited.
    exhibits.sort_by_key(|exhibit| exhibit.question != asked);
    let title = prose::literal(&prose::clip(&brief.goal, 200));
    let label = brief.language.locale().text("research.digest.heading", &[]);
    Ok(writer.tidy(&format!("# {title}\n\n## {label}\n\n{}", list_quotes(&exhibits))))
}

/// A numbered list in which every sentence carries its marker.
pub(in crate::research) fn list_quotes(exhibits: &[&Exhibit]) -> String {
    let item = |(rank, exhibit): (u32, &&Exhibit)| {
        let quote = &exhibit.evidence.quote;
        let cited = sentences(quote, 0..quote.len()).into_iter().map(|sentence| {
            let sentence = prose::literal(&quote[sentence]);
            let words = sentence.trim_end_matches(['.', '!', '?', '。', '！', '？']);
            format!("{words} [{}]{}", exhibit.evidence.number, &sentence[words.len()..])
        });
        format!("{rank}. {}", cited.collect::<Vec<_>>().join(" "))
    };
    (1..).zip(exhibits).map(item).collect::<Vec<_>>().join("\n")
}
