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
            (prose::literal(&with_column_names(item)), format!(" [{}]", item.evidence.number));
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

/// The quote, with each cell of a table after the name of its column, however far below the head it stands.
fn with_column_names(item: &SourcedEvidence) -> String {
    let mut head = item.place.rsplit(" > ").next().filter(|it| it.contains('|')).map(citation::cells);
    let (quote, mut lines) = (citation::with_indexes_as_code(&item.evidence.quote), Vec::new());
    let mut rest = quote.lines().peekable();
    while let Some(line) = rest.next() {
        if rest.next_if(|next| citation::is_rule(next)).is_some() {
            head = Some(citation::cells(line));
            lines.extend(rest.peek().is_none().then(|| line.to_owned()));
            continue;
        }
        head = head.filter(|_| line.contains('|'));
        let named = |(column, cell): (usize, String)| match head.as_ref().and_then(|head| head.get(column)) {
            _ if cell.is_empty() => None,
            Some(name) if !name.is_empty() => Some(format!("{name}: {cell}")),
            _ => Some(cell),
        };
        lines.push(match head {
            Some(_) => {
                let cells: Vec<String> =
                    citation::cells(line).into_iter().enumerate().filter_map(named).collect();
                format!("| {} |", cells.join(" | "))
            }
            None => line.to_owned(),
        });
    }
    lines.join("\n")
}
