//! Setting the bot up: by a QR code, or by hand with a pairing code and a test of each step.

use jiff::SignedDuration;
use serde::Serialize;
use ts_rs::TS;

use super::{
    looks,
    state::{Pairing, State, Step},
};
use crate::{
    Error, Result,
    memo::Memos,
    services::{
        FeishuScan,
        feishu::{App, FeishuFault, NewTask, Refusal},
    },
    store::{Topic, Tx},
};

/// Long enough to finish in Feishu's console, which saves some settings only while a client is connected.
const CODE_HOLDS: SignedDuration = SignedDuration::from_mins(30);
const MOST_GUESSES: u32 = 20;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "feishu/")]
#[non_exhaustive]
pub struct FeishuStatus {
    pub has_owner: bool,
    /// Whoever sends this to the bot becomes its owner.
    pub code: Option<String>,
    pub steps: Vec<FeishuStep>,
}

/// With neither `works` nor an error, it has not been seen to work yet.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "feishu/")]
#[non_exhaustive]
pub struct FeishuStep {
    #[ts(type = r#""app" | "connection" | "messages" | "sending" | "buttons" | "catch_up" | "tasks""#)]
    pub name: &'static str,
    pub works: bool,
    pub error: Option<Error>,
}

impl Memos {
    /// How each step last went. Feishu is not asked.
    pub async fn feishu_status(&self) -> Result<FeishuStatus> {
        let (settings, mut state) =
            (self.context.settings().await?.feishu, self.context.store.read(State::load).await?);
        let (has_owner, is_held) = (!settings.owner.is_empty(), self.is_connection_held().await?);
        state.steps.retain(|step, _| match step {
            Step::App => !settings.app_id.is_empty(),
            Step::Connection => is_held,
            _ => has_owner,
        });
        let step = |step: Step| {
            let outcome = state.steps.get(&step);
            FeishuStep { name: step.name(), works: outcome == Some(&None), error: outcome.cloned().flatten() }
        };
        Ok(FeishuStatus {
            has_owner,
            code: state.code(self.context.clock.now()).map(str::to_owned),
            steps: Step::ALL
                .into_iter()
                .filter(|it| *it != Step::Tasks || settings.mirror)
                .map(step)
                .collect(),
        })
    }

    /// Tries each step that can be tried from here. The owner gets a card, whose button proves the last one.
    pub async fn check_feishu(&self) -> Result<FeishuStatus> {
        let app = self.services.feishu.app().await?.ok_or(FeishuFault::NoApp)?;
        let (settings, now) = (self.context.settings().await?, self.context.clock.now());
        let (owner, language) = (&settings.feishu.owner, settings.general.language());
        if self.tried(Step::App, app.sign_in().await).await?.is_some() && !owner.is_empty() {
            let once = format!("check {}", fastrand::u64(..));
            let posted = self
                .tried(Step::Sending, app.send_card(owner, &looks::greeting(language, now), &once).await)
                .await?;
            if let Some(posted) = posted {
                self.tried(Step::CatchUp, app.list(&posted.chat, now, None).await).await?;
            }
            if settings.feishu.mirror {
                self.tried(Step::Tasks, self.try_a_task(&app, &once).await).await?;
            }
        }
        // Work that is waiting after a refusal tries again at once.
        self.context.store.write(|tx| tx.changed(Topic::Settings, None)).await?;
        self.feishu_status().await
    }

    /// Makes a pairing code. While it holds, the bot is connected though it has no owner.
    pub async fn pair_feishu(&self) -> Result<FeishuStatus> {
        if self.context.config.variable("FEISHU_OWNER").is_some() {
            return Err(FeishuFault::SetByEnvironment { variable: "FEISHU_OWNER".to_owned() }.into());
        }
        let app = self.services.feishu.app().await?.ok_or(FeishuFault::NoApp)?;
        let signed_in = app.sign_in().await;
        self.tried(Step::App, signed_in.clone()).await?;
        signed_in.map_err(|refusal| refusal.error)?;
        let pairing = Pairing {
            code: format!("{:08}", getrandom::u64().map_err(Error::internal)? % 100_000_000),
            until: self.context.clock.now().plus(CODE_HOLDS),
            guesses_left: MOST_GUESSES,
        };
        self.set_pairing(Some(pairing)).await?;
        self.feishu_status().await
    }

    /// Waits until the pairing code has been used. Some process must be holding the connection.
    pub async fn until_feishu_is_paired(&self) -> Result<()> {
        loop {
            let state = self.context.store.read(State::load).await?;
            match (&state.pairing, state.code(self.context.clock.now())) {
                (None, _) => return Ok(()),
                (Some(_), None) => return Err(FeishuFault::CodeExpired.into()),
                (Some(_), Some(_)) => tokio::time::sleep(super::HOLDER_CHECK).await,
            }
        }
    }

    /// Forgets the owner and any code, which ends the connection.
    pub async fn unpair_feishu(&self) -> Result<()> {
        if self.context.config.variable("FEISHU_OWNER").is_some() {
            return Err(FeishuFault::SetByEnvironment { variable: "FEISHU_OWNER".to_owned() }.into());
        }
        self.context.config.set("feishu.owner", serde_json::Value::Null).await?;
        self.set_pairing(None).await
    }

    /// Asks Feishu for a QR code that makes the app.
    pub async fn begin_feishu_scan(&self) -> Result<FeishuScan> {
        self.services.feishu.begin_scan().await
    }

    /// Gives the scan to ask about next, or none once the app is in the settings.
    pub async fn poll_feishu_scan(&self, scan: FeishuScan) -> Result<Option<FeishuScan>> {
        self.services.feishu.poll_scan(scan).await
    }

    async fn set_pairing(&self, pairing: Option<Pairing>) -> Result<()> {
        let set = move |tx: &Tx| {
            State::change(tx, |state| state.pairing = pairing)?;
            tx.changed(Topic::Settings, None)
        };
        self.context.store.write(set).await
    }

    async fn tried<T: Send>(&self, step: Step, outcome: Result<T, Refusal>) -> Result<Option<T>> {
        let noted = outcome.as_ref().map(|_| ()).map_err(|refusal| refusal.error.clone());
        self.note_step(step, Some(noted)).await?;
        Ok(outcome.ok())
    }

    /// Assigned to nobody, so that nobody is told of it.
    async fn try_a_task(&self, app: &App, token: &str) -> Result<(), Refusal> {
        let due = self.context.clock.now().plus(CODE_HOLDS);
        let task = NewTask { summary: "Hermes Desk", assignee: None, due, rings_at: due, token };
        app.delete_task(&app.create_task(task).await?).await
    }
}
