//! Owns a run from its start to its end: saves its text, heeds a stop, records how it ended, and says so.

use rusqlite::params;
use tokio_util::sync::CancellationToken;

use super::Run;
use crate::{
    Error, Moment, Result, Route, Screen, jobs,
    outbox::{self, Channel, Message},
    research::{
        CritiquePoint, EventKind, Judgement, Status, knowledge, prose, rerun,
        rows::{
            Json,
            timeline::{self, PhaseBranch},
            versions::{self, Version},
        },
        stream,
    },
    settings::Settings,
    store::Tx,
};

/// What a pipeline hands back.
#[derive(Default)]
pub(in crate::research) struct Written {
    pub body: String,
    pub critique: Vec<CritiquePoint>,
    pub judgements: Option<Vec<Judgement>>,
}

impl Run {
    /// Runs `pipeline` until it ends or the user stops it. A stop drops it, which cancels its calls.
    pub async fn drive(
        &self,
        pipeline: impl Future<Output = Result<Written>>,
        stop: &CancellationToken,
    ) -> Result<Status> {
        let outcome = tokio::select! {
            biased;
            () = stop.cancelled() => Ok(None),
            written = jobs::catch_panic(pipeline) => written.map(Some),
            error = self.keep_saving_text() => Err(error),
        };
        if !matches!(outcome, Ok(Some(_))) {
            self.leave_gateway().await;
        }
        self.end(outcome).await
    }

    /// Not through the journal, whose every write makes the windows read the task again.
    async fn keep_saving_text(&self) -> Error {
        let (mut changes, version, mut saved) = (self.text.subscribe(), self.version.id, None);
        while changes.changed().await.is_ok() {
            let (update, end) = {
                let text = changes.borrow_and_update();
                (text.since(saved), text.end())
            };
            let Some(update) = update else { continue };
            if let Err(error) =
                self.context.store.write(move |tx| stream::save(tx, version, &update, end)).await
            {
                return error;
            }
            saved = Some(end);
            tokio::time::sleep(stream::BATCH).await;
        }
        Error::internal("the run's text is gone")
    }

    async fn end(&self, outcome: Result<Option<Written>>) -> Result<Status> {
        let (version, now, text) =
            (self.version.clone(), self.context.clock.now(), self.text.borrow().clone());
        let language = self.context.settings().await?.general.language();
        let (status, event, notices) = match &outcome {
            Ok(Some(written)) if self.config().rerun => {
                (Status::Done, EventKind::Finished, self.news(&written.body).await?)
            }
            Ok(Some(written)) => {
                let notices =
                    self.notices("done", "research.notice.done", prose::opening(&written.body)).await?;
                (Status::Done, EventKind::Finished, notices)
            }
            Ok(None) => (Status::Cancelled, EventKind::Stopped, Vec::new()),
            Err(error) => {
                let occasion = format!("failed:{}", now.0);
                let notices =
                    self.notices(&occasion, "research.notice.failed", error.message(language)).await?;
                (Status::Failed, EventKind::Failed { error: error.clone() }, notices)
            }
        };
        let record = move |tx: &Tx| {
            timeline::add_event(tx, version.id, PhaseBranch::default(), now, &event)?;
            notices.iter().try_for_each(|notice| outbox::enqueue(tx, notice).map(drop))?;
            if let Ok(Some(written)) = outcome {
                if version.config.rerun {
                    rerun::hide_idle_parent(tx, &version, &written.body)?;
                }
                return publish(tx, &version, &written, now);
            }
            if let Some(update) = text.since(None) {
                stream::save(tx, version.id, &update, text.end())?;
            }
            versions::end(tx, &version, status, outcome.err().as_ref(), now)
        };
        self.journal.commit(record).await?;
        Ok(status)
    }

    /// Tells a user who is looking elsewhere that the run waits for them.
    pub async fn call_user(&self, occasion: &str, title_key: &str) -> Result<()> {
        let mut notices = self.notices(occasion, title_key, String::new()).await?;
        notices.retain(|notice| notice.channel == Channel::Native);
        self.journal
            .commit(move |tx| notices.iter().try_for_each(|it| outbox::enqueue(tx, it).map(drop)))
            .await
    }

    async fn notices(&self, occasion: &str, title_key: &str, body: String) -> Result<Vec<Message>> {
        let (settings, now) = (self.context.settings().await?, self.context.clock.now());
        Ok(notices(&self.version, &settings, now, occasion, title_key, body))
    }

    /// A re-run tells only of claims that differ, and leads to the diff.
    async fn news(&self, body: &str) -> Result<Vec<Message>> {
        let (version, body) = (self.version.clone(), body.to_owned());
        let language = self.context.settings().await?.general.language();
        let compare = move |db: &rusqlite::Connection| {
            let before = versions::parent(db, &version)?.and_then(|parent| parent.body);
            Ok(rerun::news(&before.unwrap_or_default(), &body, language))
        };
        let Some(news) = self.context.store.read(compare).await? else { return Ok(Vec::new()) };
        let mut notices = self.notices("done", "research.notice.changed", prose::clip(&news, 280)).await?;
        for notice in &mut notices {
            let diff = format!("{}:diff:{}", self.version.task.0, self.version.number);
            // Nobody is waiting for it, so looking at the window is not seeing it.
            (notice.route, notice.only_in_background) = (Route::item(Screen::Research, diff), false);
        }
        Ok(notices)
    }
}

/// A native notification about `version`, and the same for Feishu if the user wants that.
pub(in crate::research) fn notices(
    version: &Version,
    settings: &Settings,
    now: Moment,
    occasion: &str,
    title_key: &str,
    body: String,
) -> Vec<Message> {
    let (task, goal) = (version.task.0, prose::clip(&prose::one_line(&version.config.goal), 60));
    let native = Message {
        key: format!("research:{task}:{}:{occasion}", version.number),
        subject: format!("research:{task}"),
        channel: Channel::Native,
        due: now,
        title: settings.general.language().text(title_key, &[("goal", &goal)]),
        body,
        route: Route::item(Screen::Research, task),
        only_in_background: true,
        ..Message::default()
    };
    let feishu = Message { channel: Channel::Feishu, only_in_background: false, ..native.clone() };
    [native].into_iter().chain(settings.research.notify_feishu.then_some(feishu)).collect()
}

/// Makes `written` the version's report, and lets go of what only an unfinished run needs.
pub(in crate::research) fn publish(tx: &Tx, version: &Version, written: &Written, now: Moment) -> Result<()> {
    tx.execute(
        "UPDATE research_versions SET body = ?2, critique = ?3, judgements = ?4 WHERE id = ?1",
        params![version.id.0, written.body, Json(&written.critique), written.judgements.as_ref().map(Json)],
    )?;
    tx.execute("DELETE FROM research_steps WHERE version_id = ?1", [version.id.0])?;
    tx.execute("DELETE FROM research_text WHERE version_id = ?1", [version.id.0])?;
    versions::end(tx, version, Status::Done, None, now)?;
    knowledge::refresh(tx, version.task)
}
