//! The weekly report of false positives, as Markdown and as a message to Feishu.

use serde::Serialize;
use ts_rs::TS;

use super::{
    Acceptance, Dismissal, Reviews, RuleFigure,
    config::Level,
    fault::ReviewFault,
    figures,
    publish::markdown::{code_span, prose},
    record::name_of,
    triage,
};
use crate::{
    Language, Moment, Result, Route, Screen,
    outbox::{self, Channel, Message},
};

const CASES: u32 = 100;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct WeeklyReport {
    pub start: Moment,
    pub end: Moment,
    pub total: Acceptance,
    /// Newest first, at most a hundred.
    pub dismissals: Vec<Dismissal>,
    pub markdown: String,
}

impl Reviews {
    /// The report for the week from Monday, `weeks_ago` before this one.
    pub async fn weekly_report(&self, weeks_ago: u16) -> Result<WeeklyReport> {
        let (start, end) = (self.week_start(weeks_ago.into())?, self.week_start(i32::from(weeks_ago) - 1)?);
        let (rules, dismissals) = self
            .read(move |db, _| {
                Ok((figures::by_rule(db, start, end)?, triage::dismissals(db, None, start..end, CASES)?))
            })
            .await?;
        let language = self.context.settings().await?.general.language();
        let day = |moment: Moment| moment.in_zone(&self.context.clock.zone()).date().to_string();
        let title =
            language.text("reviewer.weekly.title", &[("from", &day(start)), ("to", &day(Moment(end.0 - 1)))]);
        let markdown = format!("# {title}\n\n{}", body(&rules, &dismissals, language));
        Ok(WeeklyReport { start, end, total: sum(rules.iter()), dismissals, markdown })
    }

    /// Queues that report for Feishu.
    pub async fn push_weekly_report(&self, weeks_ago: u16) -> Result<()> {
        if self.services.feishu.bot().await?.is_none() {
            return Err(ReviewFault::FeishuNotSetUp.into());
        }
        let report = self.weekly_report(weeks_ago).await?;
        let message = Message {
            key: format!("review-weekly:{}", super::finding::digest(&[&report.markdown])),
            subject: "review-weekly".into(),
            channel: Channel::Feishu,
            due: self.context.clock.now(),
            body: report.markdown,
            route: Route::screen(Screen::Review),
            ..Message::default()
        };
        self.context.store.write(move |tx| outbox::enqueue(tx, &message)).await
    }

    pub(super) async fn push_last_week(self) -> Result<()> {
        if let Err(error) = self.collect_replies().await {
            tracing::warn!("the weekly report may lack some replies: {error}");
        }
        if self.weekly_report(1).await?.total == Acceptance::default() {
            return Ok(());
        }
        self.push_weekly_report(1).await
    }
}

fn sum<'a>(rules: impl Iterator<Item = &'a RuleFigure>) -> Acceptance {
    let mut total = Acceptance::default();
    rules.for_each(|rule| total.add(rule.acceptance));
    total
}

fn body(rules: &[RuleFigure], dismissals: &[Dismissal], language: Language) -> String {
    let text = |key: &str| language.text(&format!("reviewer.weekly.{key}"), &[]);
    let figure = |name: &str, acceptance: Acceptance| {
        let percent = acceptance.percent()?.to_string();
        let (accepted, dismissed) = (acceptance.accepted.to_string(), acceptance.dismissed.to_string());
        let params =
            [("name", name), ("accepted", &accepted), ("dismissed", &dismissed), ("percent", &percent)];
        Some(format!("- {}", language.text("reviewer.weekly.figure", &params)))
    };
    if rules.is_empty() {
        return text("empty") + "\n";
    }
    let mut lines = vec![format!("## {}\n", text("by_level"))];
    for level in Level::ALL {
        lines.extend(figure(level.as_str(), sum(rules.iter().filter(|rule| rule.level == level))));
    }
    lines.push(format!("\n## {}\n", text("by_rule")));
    for RuleFigure { rule, level, acceptance } in rules {
        lines.extend(figure(&format!("{} ({})", code_span(rule), level.as_str()), *acceptance));
    }
    let mut groups: Vec<(String, Vec<&Dismissal>)> = Vec::new();
    for dismissal in dismissals {
        let reason = dismissal.reason.as_ref().map_or_else(|| "teammate".to_owned(), name_of);
        match groups.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, cases)) => cases.push(dismissal),
            None => groups.push((reason, vec![dismissal])),
        }
    }
    for (reason, cases) in groups {
        lines.push(format!("\n## {}\n\n{}\n", text(&reason), text(&format!("{reason}.advice"))));
        for Dismissal { subject, path, rule, message, note, teammate, .. } in cases {
            lines.push(format!(
                "- {} {} {}: {}",
                code_span(subject),
                code_span(path),
                code_span(rule),
                prose(message)
            ));
            let by = teammate.as_ref().map(|name| format!("{}: ", prose(name))).unwrap_or_default();
            lines.extend(note.as_ref().map(|note| format!("  - {by}{}", prose(note))));
        }
    }
    lines.join("\n") + "\n"
}
