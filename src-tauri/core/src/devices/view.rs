//! The settings as a device has them. Only those listed here reach it, so a new setting is hidden until it is added.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::{Devices, ServeFault};
use crate::{
    Result,
    settings::{Settings, SettingsView, parse_url},
};

/// None of these is a path, a key or an address, or widens who is trusted.
const CHANGEABLE: &[&str] = &[
    "general.language",
    "general.theme",
    "memo.china_workdays",
    "memo.date_order",
    "memo.default_hour",
    "memo.holidays",
    "memo.persona",
    "memo.repeat_until_done_minutes",
    "memo.snooze_minutes",
    "research.depth",
    "research.knowledge_base",
    "research.language",
    "research.notify_feishu",
    "research.review_plan",
    "research.token_budget",
    "review.cover_mine",
    "review.cover_repositories",
    "review.cover_requested",
    "review.sweep",
    "review.sweep_minutes",
    "review.token_limit",
    "review.weekly_push",
];
const VISIBLE: &[&str] = &["memo.use_model", "model.name", "model.prices", "research.engine", "review.model"];

#[derive(Serialize, TS)]
#[ts(export, export_to = "devices/")]
pub(crate) struct DeviceView {
    /// What is hidden has its default.
    view: SettingsView,
    changeable: Vec<String>,
    version: String,
}

impl Devices {
    pub(crate) async fn view(&self) -> Result<DeviceView> {
        let real = self.context.settings().await?;
        let (all, mut shown) = (serde_json::to_value(&real)?, serde_json::to_value(Settings::default())?);
        for (section, field) in CHANGEABLE.iter().chain(VISIBLE).filter_map(|key| key.split_once('.')) {
            shown[section][field] = all[section][field].clone();
        }
        let mut settings: Settings = serde_json::from_value(shown)?;
        // Screens ask whether there is a model. The rest of an address may hold a credential.
        let origin = parse_url(&real.model.base_url).map(|url| url.origin().ascii_serialization());
        settings.model.base_url = origin.unwrap_or_default();
        let language = settings.general.language();
        Ok(DeviceView {
            view: SettingsView { settings, secrets: BTreeMap::new(), overridden: BTreeMap::new(), language },
            changeable: CHANGEABLE.iter().map(|key| key.to_string()).collect(),
            version: env!("CARGO_PKG_VERSION").into(),
        })
    }

    pub(crate) async fn set(&self, key: String, value: Value) -> Result<()> {
        if !CHANGEABLE.contains(&key.as_str()) {
            return Err(ServeFault::OnlyAtHome { key }.into());
        }
        self.context.config.set(&key, value).await
    }
}
