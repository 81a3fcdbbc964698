//! Keeps the inbox fresh while the app runs, and tells of new requests for a review.

use jiff::SignedDuration;

use super::{Inbox, InboxPull, Section};
use crate::{
    Moment, Result, Route, Screen,
    outbox::{self, Message},
    review::Reviews,
    store::Tx,
};

fn requests(inbox: &Inbox) -> impl Iterator<Item = &InboxPull> {
    inbox.pulls.iter().filter(|pull| pull.sections.contains(&Section::Requested) && !pull.facts.draft)
}

impl Reviews {
    /// An inbox that nobody has opened is left alone, unless the user wants to be told of requests.
    pub(in crate::review) async fn refresh_is_due(self, last: Option<Moment>) -> Result<bool> {
        let settings = self.context.settings().await?.review;
        let sql = "SELECT max(fetched_at) FROM review_sections";
        let fetched: Option<Moment> =
            self.read(move |db, _| Ok(db.query_row(sql, [], |row| row.get(0))?)).await?;
        let (now, pause) =
            (self.context.clock.now(), SignedDuration::from_mins(settings.refresh_minutes.into()));
        Ok(settings.refresh_minutes > 0
            && (fetched.is_some() || settings.notify_requests)
            && last.max(fetched.filter(|at| *at <= now)).is_none_or(|at| at.plus(pause) <= now)
            && self.services.github.is_signed_in().await?)
    }

    pub(in crate::review) async fn refresh_and_notify(self) -> Result<()> {
        let (before, after) = (self.inbox().await?, self.refresh().await?);
        let settings = self.context.settings().await?;
        let was_known =
            before.sections.iter().any(|it| it.section == Section::Requested && it.fetched_at.is_some());
        if !settings.review.notify_requests || !was_known {
            return Ok(());
        }
        let (language, due) = (settings.general.language(), self.context.clock.now());
        let is_new =
            |pull: &&InboxPull| requests(&before).all(|known| known.facts.name() != pull.facts.name());
        let notice = |InboxPull { facts, .. }: &InboxPull| {
            let message = Message {
                key: format!("review-request:{}:{}", facts.name(), facts.updated_at.0),
                subject: "review-request".into(),
                due,
                title: language.text("finish.notice.requested", &[("login", &facts.author)]),
                body: format!("{}: {}", facts.name(), facts.title),
                route: Route::item(Screen::Review, facts.name()),
                ..Message::default()
            };
            (facts.name().to_string(), facts.updated_at, message)
        };
        let notices: Vec<_> = requests(&after).filter(is_new).map(notice).collect();
        let notify = move |tx: &Tx| {
            for (subject, updated_at, message) in &notices {
                // GitHub's search lags, and may bring back a request that the user has just answered.
                let sql = "SELECT 1 FROM review_signoffs WHERE subject = ?1 AND answered_at >= ?2";
                if !tx.prepare_cached(sql)?.exists((subject, updated_at))? {
                    outbox::enqueue(tx, message)?;
                }
            }
            Ok(())
        };
        self.context.store.write(notify).await
    }
}
