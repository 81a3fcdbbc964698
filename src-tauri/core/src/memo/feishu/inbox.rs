//! What people write to the bot. Only the owner is obeyed, and each message counts once.

use jiff::SignedDuration;

use super::{
    cards::{self, About},
    looks,
    state::{State, Step},
};
use crate::{
    Moment, Result,
    memo::{MemoContext, MemoId, Memos, NewMemo, capture, reading::interpret, record::check_content},
    services::feishu::{App, Card, Incoming, Refusal},
    store::{Topic, Tx},
    text::half_width,
};

/// Events are known to stop while the connection seems sound. Each listing counts against the app's quota.
const LIST_EVERY: SignedDuration = SignedDuration::from_mins(30);
const OVERLAP: SignedDuration = SignedDuration::from_mins(1);

impl Memos {
    /// Takes a message that was pushed.
    pub(super) async fn receive(&self, message: Incoming) -> Result<()> {
        let was_code = self.pair_by(&message).await?;
        if self.owner().await?.as_ref() != Some(&message.sender) {
            return Ok(());
        }
        let chat = message.chat.clone();
        if !was_code {
            self.obey(message).await?;
        }
        let heard = move |state: &mut State| {
            state.chat = Some(chat);
            state.steps.insert(Step::Messages, None);
        };
        self.context.store.write(move |tx| State::change(tx, heard)).await
    }

    /// Fetches what was written while nobody listened, and says whether it asked Feishu.
    pub(super) async fn catch_up(&self, app: &App) -> Result<bool, Refusal> {
        let (state, now) = (self.context.store.read(State::load).await?, self.context.clock.now());
        let is_fresh = |listed: Moment| {
            Some(listed) >= state.connected_at.filter(|at| *at <= now)
                && (listed..listed.plus(LIST_EVERY)).contains(&now)
        };
        let (Some(chat), Some(from), false) =
            (state.chat.clone(), state.unread_from, state.listed_at.is_some_and(is_fresh))
        else {
            return Ok(false);
        };
        let (owner, mut next, mut newest) = (self.owner().await?, None, from);
        loop {
            let page = app.list(&chat, from, next.as_deref()).await?;
            for message in page.messages {
                if Some(&message.sender) == owner.as_ref() && message.sent_at >= from {
                    self.obey(message).await?;
                }
            }
            newest = newest.max(page.newest.unwrap_or(from));
            next = page.next;
            if next.is_none() {
                break;
            }
        }
        let listed = move |state: &mut State| {
            if state.chat == Some(chat) {
                state.listed_at = Some(now);
                state.unread_from = state.unread_from.max(Some(newest.plus(-OVERLAP)));
            }
        };
        self.context.store.write(move |tx| State::change(tx, listed)).await?;
        Ok(true)
    }

    /// Makes the sender the owner if the message is the pairing code.
    async fn pair_by(&self, message: &Incoming) -> Result<bool> {
        let (store, now) = (&self.context.store, self.context.clock.now());
        let typed = message.text.as_deref().unwrap_or_default().chars().map(half_width);
        let typed: String = typed.filter(|c| !c.is_whitespace() && *c != '-').collect();
        let state = store.read(State::load).await?;
        let Some(code) = state.code(now).filter(|_| !typed.is_empty()) else { return Ok(false) };
        if typed != code {
            let is_guess = u32::from(typed.bytes().all(|byte| byte.is_ascii_digit()));
            let count = move |state: &mut State| {
                state
                    .pairing
                    .iter_mut()
                    .for_each(|it| it.guesses_left = it.guesses_left.saturating_sub(is_guess))
            };
            return store.write(move |tx| State::change(tx, count)).await.map(|()| false);
        }
        self.context.config.set("feishu.owner", message.sender.as_str().into()).await?;
        self.owner().await?;
        let (message, language) = (message.clone(), self.context.settings().await?.general.language());
        let paired = move |tx: &Tx| {
            is_new(tx, &message)?;
            // The same owner as before has had no greeting.
            if State::load(tx)?.between == state.between {
                cards::queue(tx, &About::Fixed { card: looks::greeting(language, now) }, None, None, now)?;
            }
            State::change(tx, |state| (state.pairing, state.unread_from) = (None, Some(message.sent_at)))?;
            tx.changed(Topic::Settings, None)
        };
        store.write(paired).await.map(|()| true)
    }

    /// Saves or answers a message, as of the time when it was written.
    async fn obey(&self, message: Incoming) -> Result<()> {
        let (then, now) = (self.as_of(message.sent_at), self.context.clock.now());
        let context = then.memo_context().await?;
        let text = message.text.clone().unwrap_or_default();
        let language = context.preferences.language.for_text(&text);
        let refusal = |body: String| About::Fixed {
            card: Card { title: language.text("feishu.card.not_saved", &[]), body, ..Card::default() },
        };
        let about = match check_content(&text) {
            _ if text.is_empty() => refusal(language.text("feishu.card.only_text", &[])),
            Err(error) => refusal(error.message(language)),
            Ok(()) if then.read_fully(text.clone()).await?.is_question => {
                let answer = then.ask(text.clone()).await?;
                let (more, entries) = (answer.more, then.entries(answer.memos).await?);
                About::Answer {
                    card: looks::answer(&message, &entries, more, &context),
                    question: text.clone(),
                }
            }
            Ok(()) => About::Saved { had_more: message.has_more },
        };
        let store = move |tx: &Tx| {
            if !is_new(tx, &message)? {
                return Ok(());
            }
            let is_memo = matches!(about, About::Saved { .. });
            let memo = is_memo.then(|| then.save_text(tx, text, &context)).transpose()?;
            cards::queue(tx, &about, memo, Some(&message.id), now)
        };
        self.context.store.write(store).await
    }

    pub(super) fn save_text(&self, tx: &Tx, content: String, context: &MemoContext) -> Result<MemoId> {
        let said = interpret(&content, &context.now, &context.preferences, &*self.learned(tx)?);
        Ok(capture::insert(tx, NewMemo { content, ..NewMemo::default() }, said, context)?.id)
    }
}

/// Notes the message in the transaction that acts on it.
fn is_new(tx: &Tx, message: &Incoming) -> Result<bool> {
    Ok(tx.execute("INSERT INTO feishu_messages VALUES (?1) ON CONFLICT DO NOTHING", [&message.id])? > 0)
}
