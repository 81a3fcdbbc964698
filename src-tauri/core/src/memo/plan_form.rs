//! A memo's plan as the fields of a dialog hold it.

use jiff::civil::DateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    ChangedMemo, MemoId, Memos, Timing,
    fault::MemoFault,
    record::Record,
    reminder::Reminder,
    time::{Alert, Plan, Schedule, Span},
};
use crate::Result;

const MOST_ALERTS: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "memos/")]
pub(crate) struct PlanForm {
    schedule: Schedule,
    alerts: Vec<Alert>,
    span: Option<Span>,
    /// The local time after which a repeat has no event.
    #[ts(type = "string | null")]
    #[schemars(with = "Option<String>")]
    until: Option<DateTime>,
    /// How many events a repeat has from its first. It overrides `until`.
    count: Option<u16>,
    /// The repeat in words, without its end. Not read.
    repeat_text: Option<String>,
}

impl Memos {
    /// A memo's plan, or what an edit with `words` would make of it. Nothing is changed.
    pub(crate) async fn plan_form(&self, id: MemoId, words: Option<String>) -> Result<Option<PlanForm>> {
        self.query(move |db, context| {
            let mut plan =
                Record::load(db, id)?.reminder.map(|it| it.into_plan(&context.now, context.calendar()));
            if let Some(words) = words {
                plan = Timing::Words(words).applied_to(plan, context)?.map(|reminder| reminder.plan);
            }
            Ok(plan.map(|plan| PlanForm {
                alerts: plan.alerts(),
                span: plan.span,
                until: plan.until,
                count: plan.count,
                repeat_text: plan
                    .schedule
                    .repeat
                    .as_ref()
                    .map(|it| it.describe(context.preferences.language)),
                schedule: plan.schedule,
            }))
        })
        .await
    }

    /// Occurrences that were skipped or moved stay so while the repeat has the same days.
    pub(crate) async fn replan(&self, id: MemoId, form: PlanForm) -> Result<ChangedMemo> {
        if form.alerts.len() > MOST_ALERTS {
            return Err(MemoFault::TooManyAlerts { limit: MOST_ALERTS }.into());
        }
        self.change_by(id, move |record, context, _| {
            let (now, calendar) = (&context.now, context.calendar());
            let plan = match record.reminder.take() {
                Some(reminder) => reminder.into_plan(now, calendar).rescheduled(form.schedule.clone()),
                None => Plan::from(form.schedule.clone()),
            };
            let (mut plan, repeats) = (plan.with_alerts(form.alerts.clone()), form.schedule.repeat.is_some());
            (plan.span, plan.until, plan.count) = (form.span, form.until.filter(|_| repeats), None);
            let plan = match form.count.filter(|_| repeats) {
                Some(count) => plan.ending_after(count, now.time_zone(), calendar),
                None => Some(plan),
            };
            let reminder =
                plan.and_then(|plan| Reminder::new(plan, now, calendar)).ok_or(MemoFault::NeverFires)?;
            (record.reminder, record.timed_by_user) = (Some(reminder), true);
            record.refinement.iter_mut().for_each(|refinement| refinement.reminder_changed = false);
            Ok(())
        })
        .await
    }
}
