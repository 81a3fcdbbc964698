//! Findings and the user's comments as a prompt, for a coding agent to act on.

use super::{Place, Side, fault::FinishFault};
use crate::{
    Language, Result,
    review::{Finding, FindingId, ReviewId, Reviews, fault::ReviewFault, publish::markdown::code_block},
};

impl Reviews {
    /// For one finding, or else for all that stand and are not applied, with the user's own comments.
    pub async fn agent_prompt(&self, id: ReviewId, only: Option<FindingId>) -> Result<String> {
        let (review, sheet) = (self.review(id).await?, self.worksheet(id).await?);
        let language = self.context.settings().await?.general.language();
        let mut items: Vec<String> = Vec::new();
        if let Some(only) = only {
            let found = review.findings.iter().chain(&review.dismissed).find(|finding| finding.id == only);
            items.push(finding_item(found.ok_or(ReviewFault::NoSuchFinding { id: only.0 })?, language));
        } else {
            let unmended = review.findings.iter().filter(|finding| !sheet.applied.contains(&finding.id));
            items.extend(unmended.map(|finding| finding_item(finding, language)));
            items.extend(sheet.comments.iter().map(|comment| {
                let (label, code) =
                    (language.text("finish.prompt.comment", &[]), code_block("", &comment.code));
                format!("{} ({label})\n\n{code}\n\n{}", comment.place, comment.body)
            }));
        }
        if items.is_empty() {
            return Err(FinishFault::NothingToFix.into());
        }
        let change =
            review.summary.pull.as_ref().map_or_else(|| review.summary.title.clone(), ToString::to_string);
        let mut parts = vec![language.text("finish.prompt.task", &[("change", &change)])];
        parts.extend(items.iter().enumerate().map(|(at, item)| format!("## {}. {item}", at + 1)));
        Ok(parts.join("\n\n") + "\n")
    }
}

fn finding_item(finding: &Finding, language: Language) -> String {
    let problem = &finding.problem;
    let place =
        Place { path: problem.path.clone(), side: Side::New, line: problem.line, end_line: problem.end_line };
    let suggested = |code: &String| {
        format!("{}\n\n{}", language.text("finish.prompt.suggestion", &[]), code_block("", code))
    };
    let parts = [
        Some(format!("{place} ({}, {})", problem.level.as_str(), problem.rule)),
        (!problem.code.is_empty()).then(|| code_block("", &problem.code)),
        Some(problem.message.clone()),
        (!problem.fix.is_empty()).then(|| language.text("reviewer.fix", &[("fix", &problem.fix)])),
        problem.suggestion.as_ref().map(suggested),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
