//! The model's second look at a saved memo, and the persona's line. The model only says which words are the time;
//! the grammar works out the date. What the user chose is never changed.

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Memo, MemoContext, MemoId, Memos, Refinement,
    category::{Category, Learned},
    change::save,
    full_reading::MOST_FIRINGS,
    leftovers,
    reading::{ReadReminder, opening, read},
    record::Record,
    reminder::Reminder,
    time::{Alert, Schedule, asks_for_reminder},
};
use crate::{
    Result,
    jobs::{self, Job, Kind, Runner},
    services::openai::{Model, Prompt, fill},
    store::{Topic, Tx},
};

/// Its key, item and request are the memo's id. Only the store can fail it: the model's failure is a result.
const REFINEMENT: Kind = Kind { topic: Some(Topic::Memo), attempts: u32::MAX, ..Kind::named("memo-refine") };

const REFINE: &str = include_str!("../../prompts/memo_refine.md");
const PERSONA: &str = include_str!("../../prompts/memo_persona.md");
const LONGEST_REPLY: usize = 200;

#[derive(Deserialize, JsonSchema)]
struct Opinion {
    #[schemars(extend("enum" = ["work", "life", "idea", "learning", "bookmark"]))]
    category: String,
    quote: String,
    time_is: TimeIs,
    when: String,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum TimeIs {
    Upcoming,
    OnlyMentioned,
    Absent,
}

impl Memos {
    /// Asks the model about one memo, if it is waiting for that. A failure is kept on the memo.
    pub async fn refine(&self, id: MemoId) -> Result<Memo> {
        let claim = REFINEMENT.claim(&self.context, &id.to_string()).await?;
        claim.job.begin_alone(Some(id.0)).await?;
        claim.run(self.ask_if_waiting(id)).await?;
        self.get(id).await
    }

    /// Refines each memo that is waiting, in the order of writing.
    pub async fn refine_waiting(&self) -> Result<Vec<Memo>> {
        let mut refined = Vec::new();
        for id in self.waiting_for_model().await? {
            refined.push(self.refine(id).await?);
        }
        Ok(refined)
    }

    pub(crate) fn add_jobs(&self, runner: &mut Runner) {
        runner.handle(&REFINEMENT, self, Self::refine_queued);
    }

    /// Queues a job for each waiting memo that has none.
    pub(super) async fn refine_in_background(&self) -> Result<()> {
        let unqueued = |db: &Connection| {
            let mut ids = Vec::new();
            for id in awaiting_model(db)? {
                if !jobs::is_pending(db, &REFINEMENT, &id.to_string())? {
                    ids.push(id);
                }
            }
            Ok(ids)
        };
        if self.context.store.read(unqueued).await?.is_empty() {
            return Ok(());
        }
        let queue = move |tx: &Tx| {
            unqueued(tx)?.iter().try_for_each(|id| jobs::enqueue(tx, &REFINEMENT, &id.to_string(), id, None))
        };
        self.context.store.write(queue).await
    }

    async fn refine_queued(self, _: Job, id: MemoId) -> Result<()> {
        // It may have been deleted since it was queued.
        if self.context.store.read(awaiting_model).await?.contains(&id) {
            self.ask_if_waiting(id).await?;
            self.announce_replies(vec![self.get(id).await?]).await?;
        }
        Ok(())
    }

    async fn ask_if_waiting(&self, id: MemoId) -> Result<()> {
        let asked = self.query(move |db, _| Record::load(db, id)).await?;
        if asked.awaits_model { self.ask_model(asked).await } else { Ok(()) }
    }

    async fn waiting_for_model(&self) -> Result<Vec<MemoId>> {
        let store = self.context.store.clone();
        let unowned = move |db: &Connection| {
            let mut ids = Vec::new();
            for id in awaiting_model(db)? {
                if !store.leases().is_held(db, &REFINEMENT.lease(&id.to_string()))? {
                    ids.push(id);
                }
            }
            Ok(ids)
        };
        self.context.store.read(unowned).await
    }

    async fn ask_model(&self, asked: Record) -> Result<()> {
        let context = self.memo_context().await?;
        let (mut opinion, mut restated, mut refinement) = (None, None, Refinement::default());
        let questions = async {
            // The switch may have been turned off, or the memo thrown away, since the save.
            if context.uses_model()
                && asked.trashed_at.is_none()
                && let Some(model) = self.services.models.chat(None).await?
            {
                opinion = Some(ask_opinion(&model, &asked.content).await?);
                restated = leftovers::restated(&model, &asked, &context).await?;
                refinement.reply =
                    ask_persona(&model, &asked.content, context.settings.memo.persona.trim()).await?;
            }
            Ok(())
        };
        let outcome: Result<()> = questions.await;
        refinement.error = outcome.err();

        let context = self.memo_context().await?;
        self.context
            .store
            .write(move |tx| {
                let before = Record::load(tx, asked.id)?;
                // A memo that was rewritten meanwhile goes on waiting, and is asked about again.
                if before.content != asked.content {
                    return Ok(());
                }
                let mut record = Record { awaits_model: false, ..before.clone() };
                if let Some(opinion) = opinion.filter(|_| record.is_pending()) {
                    apply(&opinion, restated.as_deref(), &mut record, &mut refinement, &context);
                }
                record.refinement =
                    Some(refinement).filter(|refinement| *refinement != Refinement::default());
                save(tx, &before, &record, &context)
            })
            .await
    }
}

fn awaiting_model(db: &Connection) -> Result<Vec<MemoId>> {
    let mut query = db.prepare_cached("SELECT id FROM memos WHERE awaits_model ORDER BY id")?;
    Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

async fn ask_opinion(model: &Model, content: &str) -> Result<Opinion> {
    let prompt = Prompt { system: REFINE.to_owned(), user: opening(content).to_owned(), max_tokens: 200 };
    let validate = |opinion: &Opinion| match Category::parse(&opinion.category) {
        Some(_) => Ok(()),
        None => Err("category must be work, life, idea, learning or bookmark".to_owned()),
    };
    Ok(model.json(&prompt, &|_| {}, validate).await?.value)
}

async fn ask_persona(model: &Model, content: &str, persona: &str) -> Result<Option<String>> {
    if persona.is_empty() {
        return Ok(None);
    }
    let prompt = Prompt {
        system: fill(PERSONA, &[("persona", persona)]),
        user: opening(content).to_owned(),
        max_tokens: 200,
    };
    let answer = model.text(&prompt, &|_| {}).await?.value;
    Ok(answer
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .map(|line| line.chars().take(LONGEST_REPLY).collect()))
}

/// `restated` is what the model made of the words that were left unread.
fn apply(
    opinion: &Opinion,
    restated: Option<&str>,
    record: &mut Record,
    refinement: &mut Refinement,
    context: &MemoContext,
) {
    let category = Category::parse(&opinion.category).filter(|category| *category != record.category);
    if let Some(category) = category.filter(|_| record.corrected_at.is_none()) {
        refinement.category_was = Some(std::mem::replace(&mut record.category, category));
    }
    let was = record.reminder.as_ref().map(Reminder::listed_at);
    if record.timed_by_user || was.is_some_and(|was| was <= context.moment()) {
        return;
    }
    let completed = restated.and_then(|when| leftovers::completed(when, record, context));
    let completed =
        completed.filter(|plan| context.preferences.resolver(&context.now).next_firing(plan).is_some());
    let plan = match completed {
        Some(plan) => Some(plan),
        None => {
            let Some(schedule) = better_schedule(opinion, record, context) else { return };
            schedule.map(|schedule| match &record.reminder {
                Some(reminder) => reminder.plan.rescheduled(schedule),
                None => schedule.into(),
            })
        }
    };
    let reminder = plan.and_then(|plan| Reminder::new(plan, &context.now, context.calendar()));
    let firings = |it: &Reminder| it.firings(MOST_FIRINGS, context.now.time_zone(), context.calendar());
    if reminder.as_ref().map(firings) != record.reminder.as_ref().map(firings) {
        (record.reminder, refinement.reminder_changed, refinement.remind_at_was) = (reminder, true, was);
    }
}

/// `Some(None)` drops the reminder. Small models misread, so they decide only what the grammar was unsure of.
fn better_schedule(opinion: &Opinion, record: &Record, context: &MemoContext) -> Option<Option<Schedule>> {
    let written = record.created_at.in_zone(context.now.time_zone());
    let read = |text: &str| read(text, &written, &context.preferences, &Learned::default());
    let quote = opinion.quote.trim();
    if quote.is_empty() || !record.content.contains(quote) {
        return None;
    }
    let offline = read(&record.content);
    let is_loose = |found: &ReadReminder| {
        found.schedule.default_hour
            && found.schedule.repeat.is_none()
            && found.schedule.alert == Alert::AtEvent
    };
    match opinion.time_is {
        TimeIs::Absent => None,
        TimeIs::OnlyMentioned => (offline.reminder.as_ref().is_some_and(is_loose)
            && !asks_for_reminder(&record.content))
        .then_some(None),
        TimeIs::Upcoming => {
            let proposed =
                read(&opinion.when).reminder.filter(|proposed| proposed.fires_at > context.moment())?;
            let alternative =
                offline.alternatives.into_iter().find(|other| other.fires_at == proposed.fires_at);
            let adds_a_time = offline.reminder.is_none_or(|found| {
                is_loose(&found)
                    && !proposed.schedule.default_hour
                    && found.schedule.event.date() == proposed.schedule.event.date()
            });
            // The reading without its lead time is offered to the user, but is no improvement.
            let keeps_alert = |other: &ReadReminder| {
                record.reminder.as_ref().is_none_or(|it| it.plan.schedule.alert == other.schedule.alert)
            };
            alternative
                .filter(keeps_alert)
                .or(adds_a_time.then_some(proposed))
                .map(|chosen| Some(chosen.schedule))
        }
    }
}
