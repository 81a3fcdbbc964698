//! The report when no model is set: quotes in the order of their rank, under a heading that says so.

use super::Writer;
use crate::{
    Result,
    research::{citation, prose, rows::sources::Exhibit, run::Run},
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
        let (mut text, marker) =
            (prose::literal(&exhibit.evidence.quote), format!(" [{}]", exhibit.evidence.number));
        let claims = citation::check(&text, &[]);
        let ends = claims.iter().map(|claim| claim.range.end).rev().skip(1);
        for end in [text.len()].into_iter().chain(ends) {
            let words = text[..end].trim_end_matches(['.', '!', '?', ';', '。', '！', '？', '；']);
            text.insert_str(words.len(), &marker);
        }
        format!("{rank}. {text}")
    };
    (1..).zip(exhibits).map(item).collect::<Vec<_>>().join("\n")
}
