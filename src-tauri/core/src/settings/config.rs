//! Reads and writes settings and secrets by key.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use url::Url;

use super::{
    Proxy, SearchProvider, Settings, SettingsFault, Vault, keys,
    stored::{self, slot},
};
use crate::{
    Error, Language, Result,
    redact::Secret,
    store::{Store, Topic},
};

const LONGEST_VALUE: usize = 100_000;

pub(crate) type Environment = HashMap<String, String>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum SecretPlace {
    Keyring,
    File,
    Environment,
    /// Saved for another address than the one now set, so it is not sent.
    OtherAddress,
}

/// All that a settings screen may know. Secrets appear by place, never by value.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct SettingsView {
    pub settings: Settings,
    pub secrets: BTreeMap<String, SecretPlace>,
    /// The variable that overrides each overridden key.
    pub overridden: BTreeMap<String, String>,
    pub language: Language,
}

#[derive(Clone)]
pub struct Config {
    store: Store,
    vault: Vault,
    environment: Arc<Environment>,
}

impl Config {
    pub(crate) fn new(store: Store, vault: Vault, environment: Arc<Environment>) -> Self {
        Self { store, vault, environment }
    }

    /// The settings in force now, with the environment applied.
    pub async fn settings(&self) -> Result<Settings> {
        let mut tree = self.store.read(stored::read).await?.tree;
        for (variable, key, value) in
            self.overrides().filter(|(_, key, _)| keys::secret_address(key).is_none())
        {
            *slot(&mut tree, key)? = value.into();
            if variable == "SEARXNG_URL" {
                *slot(&mut tree, "search.providers")? = serde_json::to_value([SearchProvider::Searxng])?;
            }
        }
        hide_credentials_in_addresses(&tree);
        Ok(serde_json::from_value(tree)?)
    }

    /// What is stored and cannot be used: a setting that has its default for now, or the file of keys.
    pub async fn warnings(&self) -> Result<Vec<Error>> {
        let vault = self.vault.clone();
        let all =
            move |db: &_| Ok(stored::read(db)?.warnings.into_iter().chain(vault.entries().err()).collect());
        self.store.read(all).await
    }

    pub async fn view(&self) -> Result<SettingsView> {
        let settings = self.settings().await?;
        let vault = self.vault.clone();
        let mut secrets = BTreeMap::new();
        // `warnings` names a file of keys that cannot be read, and whatever needs a key fails.
        for (key, entry) in tokio::task::spawn_blocking(move || vault.entries()).await?.into_iter().flatten()
        {
            let place = match () {
                () if entry.origin.is_some() && entry.origin != origin_for(&settings, &key)? => {
                    SecretPlace::OtherAddress
                }
                () if entry.in_keyring() => SecretPlace::Keyring,
                () => SecretPlace::File,
            };
            secrets.insert(key, place);
        }
        let mut overridden = BTreeMap::new();
        for (variable, key, _) in self.overrides() {
            overridden.insert(key.to_owned(), variable.to_owned());
            if keys::secret_address(key).is_some() {
                secrets.insert(key.to_owned(), SecretPlace::Environment);
            }
        }
        Ok(SettingsView { language: settings.general.language(), settings, secrets, overridden })
    }

    /// Every key with its value. A secret shows as `{"secret": place}`, or as null when it is not set.
    pub async fn list(&self) -> Result<BTreeMap<String, Value>> {
        let view = self.view().await?;
        let unset = keys::SECRETS.iter().filter(|(key, _)| !key.ends_with('.'));
        let mut list: BTreeMap<String, Value> =
            unset.map(|(key, _)| (key.to_string(), Value::Null)).collect();
        list.extend(
            view.secrets.into_iter().map(|(key, place)| (key, serde_json::json!({ "secret": place }))),
        );
        let sections: BTreeMap<String, BTreeMap<String, Value>> =
            serde_json::from_value(serde_json::to_value(view.settings)?)?;
        for (section, fields) in sections {
            list.extend(fields.into_iter().map(|(field, value)| (format!("{section}.{field}"), value)));
        }
        Ok(list)
    }

    pub async fn get(&self, key: &str) -> Result<Value> {
        let unset_secret = keys::secret_address(key).map(|_| Value::Null);
        let value = self.list().await?.remove(key).or(unset_secret);
        value.ok_or_else(|| SettingsFault::UnknownKey { key: key.to_owned() }.into())
    }

    /// Sets a setting or a secret. Text is read as the key's type (`true`, `8`, `a,b`); null restores the default.
    pub async fn set(&self, key: &str, value: Value) -> Result<()> {
        let key = key.to_owned();
        if value.to_string().len() > LONGEST_VALUE {
            return Err(SettingsFault::TooLong { key, limit: LONGEST_VALUE }.into());
        }
        if let Some(text) = value.as_str().map(str::trim).filter(|text| !text.is_empty()) {
            check_address(&key, text)?;
        }
        if keys::secret_address(&key).is_some() {
            return self.set_secret(key, value).await;
        }
        self.store
            .write(move |tx| {
                let mut tree = stored::read(tx)?.tree;
                let default = slot(&mut serde_json::to_value(Settings::default())?, &key)?.take();
                *slot(&mut tree, &key)? =
                    if value.is_null() { default.clone() } else { coerce(value, &default) };
                let settings = Settings::deserialize(&tree).map_err(|cause| SettingsFault::BadValue {
                    key: key.clone(),
                    cause: cause.to_string(),
                })?;
                settings.validate()?;
                match slot(&mut serde_json::to_value(settings)?, &key)?.take() {
                    value if value == default => tx.execute("DELETE FROM settings WHERE key = ?1", [&key])?,
                    value => {
                        tx.execute("REPLACE INTO settings VALUES (?1, ?2)", [&key, &value.to_string()])?
                    }
                };
                tx.changed(Topic::Settings, None)
            })
            .await
    }

    async fn set_secret(&self, key: String, value: Value) -> Result<()> {
        let text = value.as_str().unwrap_or("");
        // A PEM key is the one secret of several lines.
        let text = if key.ends_with("_private_key") { crate::text::one_line(text) } else { text.to_owned() };
        let secret = Secret::new(&text);
        if !(value.is_string() || value.is_null()) || secret.expose().contains(char::is_control) {
            return Err(SettingsFault::BadSecret { key }.into());
        }
        let (vault, origin) = (self.vault.clone(), origin_for(&self.settings().await?, &key)?);
        tokio::task::spawn_blocking(move || match secret.expose() {
            "" => vault.remove(&key),
            _ => vault.set(&key, &secret, origin),
        })
        .await??;
        self.store.write(|tx| tx.changed(Topic::Settings, None)).await
    }

    pub(crate) async fn secret(&self, key: &str) -> Result<Option<Secret>> {
        if let Some((_, _, value)) = self.overrides().find(|(_, overridden, _)| *overridden == key) {
            return Ok(Some(Secret::new(value)));
        }
        let (vault, origin, key) =
            (self.vault.clone(), origin_for(&self.settings().await?, key)?, key.to_owned());
        tokio::task::spawn_blocking(move || vault.get(&key, origin.as_deref())).await?
    }

    /// A variable of the environment that the desk was opened with. An empty one counts as unset.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn overrides(&self) -> impl Iterator<Item = (&'static str, &'static str, &str)> {
        keys::VARIABLES.iter().filter_map(|(variable, key)| Some((*variable, *key, self.variable(variable)?)))
    }
}

fn origin_for(settings: &Settings, secret: &str) -> Result<Option<String>> {
    let Some(address) = keys::secret_address(secret).flatten() else { return Ok(None) };
    let url = slot(&mut serde_json::to_value(settings)?, address)?.as_str().and_then(super::parse_url);
    Ok(url.map(|url: Url| url.origin().ascii_serialization()))
}

/// Some endpoints take their key in the address. Servers quote it in errors, and devices read those.
fn hide_credentials_in_addresses(tree: &Value) {
    let sections = tree.as_object().into_iter().flat_map(|sections| sections.values());
    let fields = sections.filter_map(Value::as_object).flatten().filter(|(key, _)| key.ends_with("_url"));
    let texts = fields.filter_map(|(_, value)| value.as_str()).filter(|text| text.contains(['?', '@']));
    for url in texts.filter_map(super::parse_url) {
        let pairs = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        // An error about Azure's version must be able to name it.
        let values = pairs.filter(|(name, _)| *name != "api-version").map(|(_, value)| value);
        for value in values.chain(url.password()) {
            Secret::new(value);
        }
    }
}

fn check_address(key: &str, text: &str) -> Result<()> {
    // A password inside an address would end up in the database.
    let plain = |url: Url| url.username().is_empty() && url.password().is_none();
    if key.ends_with("_url") && !super::parse_url(text).is_some_and(plain) {
        return Err(SettingsFault::BadUrl { key: key.to_owned() }.into());
    }
    if key.ends_with(".proxy") && Proxy::try_from(text.to_owned()).is_err() {
        return Err(SettingsFault::BadProxy { key: key.to_owned() }.into());
    }
    Ok(())
}

/// Reads text from a command line as the type that `default` has.
fn coerce(value: Value, default: &Value) -> Value {
    let Some(text) = value.as_str().map(str::trim) else { return value };
    match default {
        Value::String(_) => text.into(),
        Value::Array(_) if !text.starts_with('[') => {
            text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
        }
        Value::Null if text.is_empty() => Value::Null,
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

#[cfg(test)]
mod tests {
    use crate::{Clock, context::Context};

    #[tokio::test]
    async fn a_stored_key_does_not_follow_the_address_elsewhere() {
        let (_folder, context) = Context::for_test(Clock::default(), &[]);
        context.config.set("model.base_url", "https://a.example/v1".into()).await.unwrap();
        context.config.set("model.api_key", "key-saved-for-a".into()).await.unwrap();
        context.config.set("model.base_url", "https://a.example/v2".into()).await.unwrap();
        assert_eq!(context.secret("model.api_key").await.unwrap().unwrap().expose(), "key-saved-for-a");
        context.config.set("model.base_url", "https://b.example/v1".into()).await.unwrap();
        assert_eq!(context.secret("model.api_key").await.unwrap(), None);
        assert_eq!(context.config.get("model.api_key").await.unwrap()["secret"], "other_address");
    }

    #[tokio::test]
    async fn bad_values_are_refused_by_name() {
        let (_folder, context) = Context::for_test(Clock::default(), &[]);
        for (key, value, code) in [
            ("model.nmae", "x", "settings.unknown_key"),
            ("general.theme", "purple", "settings.bad_value"),
            ("model.base_url", "ftp://a.example", "settings.bad_url"),
            ("model.base_url", "https://me:pw@a.example", "settings.bad_url"),
            ("model.proxy", "gopher://a.example", "settings.bad_proxy"),
            ("model.api_key", "two\nlines", "settings.bad_secret"),
        ] {
            assert_eq!(context.config.set(key, value.into()).await.unwrap_err().code, code, "{key}");
        }
        assert_eq!(context.settings().await.unwrap(), Default::default());
    }
}
