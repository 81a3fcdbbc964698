//! Draft: the whole report in one call, or section by section where the model's window is too small for that.

use std::time::Duration;

use super::{Writer, digest::list_quotes, question::DISAGREEMENT};
use crate::{
    Error, Result,
    research::{
        Depth, EventKind, Phase, Plan,
        citation::find_markers,
        fault::ResearchFault,
        prompts::{self, Form, Part},
        prose,
        rows::{evidence::SourcedEvidence, timeline::PhaseBranch},
        run::{Run, Shown, is_unusable},
    },
    services::openai::{clip_to_tokens, estimate_tokens, fill},
};

const PHASE: PhaseBranch = PhaseBranch { phase: Some(Phase::Draft), branch: 0 };
/// In tokens. In a smaller one, a report in one call would have too little evidence or too few words.
pub(super) const WINDOW_FOR_A_REPORT: usize = 7000;
/// The most that every hosted model accepts as its cap.
pub(super) const LONGEST_ANSWER: usize = 8000;
const SECTION_ANSWER: usize = 700;
const SECTION_WORDS: usize = 200;
/// If this many sections in a row cannot be written before any is, the model is not up to the rest either.
const MOST_FAILED_AT_FIRST: usize = 3;

pub(super) async fn write(run: &Run, plan: &Plan, previous: Option<&str>) -> Result<String> {
    let draft = async {
        let drafter = Drafter { writer: Writer::new(run).await?, plan, previous };
        drafter.writer.require_usable_evidence()?;
        // Sections repeat the instructions, so they are no way to save tokens when it is the budget that is short.
        if plan.sections.is_empty() || run.window(PHASE).await? >= WINDOW_FOR_A_REPORT {
            drafter.whole().await
        } else {
            drafter.by_sections().await
        }
    };
    let draft = run.step("draft", plan, draft).await?;
    run.text.send_modify(|text| text.replace(&draft));
    Ok(draft)
}

struct Drafter<'a> {
    writer: Writer<'a>,
    plan: &'a Plan,
    previous: Option<&'a str>,
}

impl Drafter<'_> {
    async fn whole(&self) -> Result<String> {
        let run = self.writer.run;
        let first = run.step("whole draft", self.plan, self.attempt_whole("")).await?;
        if !find_markers(&first).is_empty() {
            return Ok(first);
        }
        run.add_event(PHASE, EventKind::AskedAgain { error: ResearchFault::NothingCited.into() });
        match self.attempt_whole(prompts::UNCITED).await {
            Ok(second) if !find_markers(&second).is_empty() => Ok(second),
            // Whatever became of the second, the first is whole, and the check shows its every claim as uncited.
            _ => Ok(first),
        }
    }

    async fn attempt_whole(&self, reminder: &str) -> Result<String> {
        let (run, Plan { title, sections, .. }) = (self.writer.run, self.plan);
        let form = Form::new(prompts::REPORT, run.config(), run.room(PHASE).await?, LONGEST_ANSWER);
        let words = match run.config().depth {
            Depth::Quick => 600,
            Depth::Standard => 1600,
            Depth::Deep => 2500,
        };
        let headings: String = sections.iter().map(|heading| format!("\n## {heading}")).collect();
        let outline = match sections.is_empty() || run.config().rerun {
            true => String::new(),
            false => fill(prompts::OUTLINE, &[("headings", &format!("# {title}{headings}"))]),
        };
        // A re-run must have room for all that it is to keep.
        let kept = self.previous.filter(|_| run.config().rerun).map_or(0, estimate_tokens);
        let words = kept.max(words).min(form.answer_tokens() / 300 * 100);
        let form = form.with("words", words).with("outline", outline + reminder);
        let previous = self.recalling(self.previous.unwrap_or_default(), form.free() / 2);
        let disputes = self.disputes(form.free() / 10).await?;
        let form = form.with_parts("previous", previous).with_parts("disagreements", disputes);
        let wanted = match self.previous {
            Some(previous) if run.config().rerun => self.writer.nearest(&run.config().topic(), previous),
            Some(_) => self.writer.nearest(&run.config().request, ""),
            None => self.writer.evenly(),
        };
        let evidence = prompts::evidence(&prompts::fitting(wanted, form.free()));
        self.writer.show("");
        self.writer.write(PHASE, &form.with_material("evidence", evidence), Shown::Live).await
    }

    /// What Research found the sources to disagree on.
    async fn disputes(&self, tokens: usize) -> Result<Vec<Part>> {
        let mut notes: Vec<Part> = self.writer.run.outputs(DISAGREEMENT).await?;
        notes.sort_by(|a, b| a.text.cmp(&b.text));
        notes.dedup_by(|a, b| a.text == b.text);
        let mut parts = prompts::first_within(notes.into_iter(), tokens);
        if !parts.is_empty() {
            parts.insert(0, Part::own(prompts::DISAGREEMENTS));
        }
        Ok(parts)
    }

    /// What a follow-up or a re-run is told about the previous report, or one section of it.
    fn recalling(&self, previous: &str, tokens: usize) -> Vec<Part> {
        if previous.is_empty() {
            return Vec::new();
        }
        let request = clip_to_tokens(&self.writer.run.config().request, tokens / 4);
        let previous = prompts::fitted_report(previous, (tokens * 3 / 4).saturating_sub(80));
        let task = if self.writer.run.config().rerun { prompts::RERUN } else { prompts::PREVIOUS };
        let mut parts = prompts::tagged("previous_report", self.writer.parts(&format!("{previous}\n")));
        parts.push(Part::own(format!("\n\n{}", fill(task, &[("request", request)]))));
        parts
    }

    async fn by_sections(&self) -> Result<String> {
        let run = self.writer.run;
        let mut report = self.writer.tidy(&format!("# {}", self.plan.title));
        let (mut used, mut failures) = (Vec::new(), Vec::new());
        for (index, heading) in self.plan.sections.iter().enumerate() {
            report += &format!("\n\n{}\n\n", self.writer.tidy(&format!("## {heading}")));
            let wanted = self.evidence_for(index, &used);
            // The first section sums up, so what it cites is still to be told in full.
            used.extend(wanted.iter().filter(|_| index > 0).map(|item| item.evidence.number));
            match run.step("section", (self.plan, index), self.section(&report, index, &wanted)).await {
                Ok(text) => report += &text,
                Err(cause) if is_unusable(&cause) => {
                    let all_failed = failures.len() == index;
                    if all_failed && index + 1 == MOST_FAILED_AT_FIRST.min(self.plan.sections.len()) {
                        return Err(cause);
                    }
                    let label = run.config().language.locale().text("research.section.unwritten", &[]);
                    let quotes = self.writer.tidy(&list_quotes(&wanted[..wanted.len().min(3)]));
                    report += &format!("*{label}*\n\n{quotes}");
                    failures.push(Error::from(ResearchFault::SectionUnwritten {
                        section: heading.clone(),
                        cause,
                    }));
                }
                Err(error) => return Err(error),
            }
        }
        failures.into_iter().for_each(|error| run.add_event(PHASE, EventKind::Warning { error }));
        Ok(report)
    }

    /// A section's share of the evidence, with what other sections have had coming last.
    fn evidence_for(&self, index: usize, used: &[u32]) -> Vec<&SourcedEvidence> {
        let heading = &self.plan.sections[index];
        let subject = if index == 0 {
            format!("{heading} {}", self.writer.run.config().topic())
        } else {
            heading.clone()
        };
        let mut wanted = self.writer.nearest(&subject, self.previous_section(heading));
        let best = wanted.len().min(2);
        wanted[best..].sort_by_key(|item| used.contains(&item.evidence.number));
        wanted.truncate((wanted.len() * 3 / 2).div_ceil(self.plan.sections.len()).max(5));
        wanted
    }

    fn previous_section(&self, heading: &str) -> &str {
        let sections = prose::sections(self.previous.unwrap_or_default());
        let same = sections.into_iter().find(|(line, _)| line.trim_start_matches(['#', ' ']) == heading);
        same.map_or("", |(_, text)| text)
    }

    /// An answer that loops or runs into the token cap is thrown away, and a simpler one is asked for once.
    async fn section(&self, before: &str, index: usize, wanted: &[&SourcedEvidence]) -> Result<String> {
        match self.attempt_section(prompts::SECTION, before, index, wanted).await {
            Err(error) if is_unusable(&error) => {
                self.writer.run.add_event(PHASE, EventKind::AskedAgain { error });
                self.attempt_section(prompts::SECTION_SHORT, before, index, &wanted[..wanted.len().min(3)])
                    .await
            }
            outcome => outcome,
        }
    }

    async fn attempt_section(
        &self,
        template: &'static str,
        before: &str,
        index: usize,
        wanted: &[&SourcedEvidence],
    ) -> Result<String> {
        let (run, heading) = (self.writer.run, &self.plan.sections[index]);
        let room = run.room_for_one_of(PHASE, self.plan.sections.len() - index).await?;
        let form = Form::new(template, run.config(), room, SECTION_ANSWER)
            .with("headings", clip_to_tokens(&self.plan.sections.join("; "), room / 12))
            .with("heading", heading)
            .with("words", SECTION_WORDS);
        let previous = self.recalling(self.previous_section(heading), form.free() / 3);
        let form = form.with_parts("previous", previous);
        let evidence = prompts::evidence(&prompts::fitting(wanted.iter().copied(), form.free()));
        let form = form.with_parts("evidence", evidence);
        self.writer.show(before);
        // Left alone, a loop would be continued several times over, for minutes on a slow machine.
        let looping = async {
            let runs_away =
                |text: &str| prose::is_looping(text) || estimate_tokens(text) > SECTION_ANSWER * 5 / 4;
            while !runs_away(run.text.borrow().after(before.len())) {
                tokio::time::sleep(Duration::from_secs(2)).await;
            }
        };
        tokio::select! {
            text = self.writer.write(PHASE, &form, Shown::Live) => Ok(prose::under_a_heading(&text?)),
            () = looping => Err(ResearchFault::Looped.into()),
        }
    }
}
