//! Typed settings under dotted keys such as `model.base_url`. Stored rows override the defaults, and the
//! environment overrides both.

mod config;
mod feishu;
mod general;
mod github;
mod keys;
mod memo;
mod models;
mod proxy;
mod research;
mod review;
mod search;
mod serve;
mod stored;
mod vault;

pub(crate) use config::Environment;
pub use config::{Config, SecretPlace, SettingsView};
pub use feishu::*;
pub use general::*;
pub use github::*;
pub use memo::*;
pub use models::*;
pub use proxy::Proxy;
pub use research::*;
pub use review::*;
pub use search::*;
use serde::{Deserialize, Serialize};
pub use serve::ServeSettings;
use ts_rs::TS;
pub(crate) use vault::Vault;

use crate::{
    Result,
    error::{ErrorKind, Fault},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct Settings {
    pub general: GeneralSettings,
    pub model: ModelSettings,
    pub embedding: EmbeddingSettings,
    pub hermes: HermesSettings,
    pub search: SearchSettings,
    pub github: GithubSettings,
    pub feishu: FeishuSettings,
    pub memo: MemoSettings,
    pub research: ResearchSettings,
    pub review: ReviewSettings,
    pub serve: ServeSettings,
}

impl Settings {
    /// Limits that the types cannot state. Keys that end in `_url` are checked when they are set.
    fn validate(&self) -> Result<()> {
        self.model.validate()?;
        self.memo.validate()?;
        self.research.validate()?;
        self.serve.validate()?;
        self.review.validate()
    }
}

/// An http(s) address as people type it. Without a scheme, a port means http and none means https.
pub(crate) fn parse_url(text: &str) -> Option<url::Url> {
    let text = text.trim();
    let has_port = text.split('/').next().is_some_and(|host| host.contains(':'));
    let scheme = match (text.contains("://"), has_port) {
        (true, _) => "",
        (false, true) => "http://",
        (false, false) => "https://",
    };
    let url = url::Url::parse(&format!("{scheme}{text}")).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.has_host()).then_some(url)
}

/// Refuses a number outside `range`, naming its key.
fn within<T: PartialOrd + ToString>(key: &str, value: T, range: std::ops::RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = (range.start().to_string(), range.end().to_string());
    Err(SettingsFault::OutOfRange { key: key.to_owned(), least, most }.into())
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum SettingsFault {
    UnknownKey { key: String },
    BadValue { key: String, cause: String },
    BadUrl { key: String },
    BadHost { text: String },
    BadProxy { key: String },
    BadHoliday { entry: String },
    BadRepositories { entry: String },
    BadSecret { key: String },
    OutOfRange { key: String, least: String, most: String },
    TooLong { key: String, limit: usize },
    Keyring { key: String, cause: String },
    Unusable { key: String },
    SecretsDamaged { path: String },
}

impl Fault for SettingsFault {
    const AREA: &'static str = "settings";

    fn kind(&self) -> ErrorKind {
        if matches!(self, Self::Keyring { .. }) { ErrorKind::Failed } else { ErrorKind::Input }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_faults_are_worded() {
        crate::error::assert_worded::<SettingsFault>();
    }
}
