//! What every feature and service is handed: the store, the clock, and the way to settings and secrets.

use std::sync::Arc;

use crate::{
    Clock, Result,
    redact::Secret,
    settings::{Config, Environment, Settings, Vault},
    store::Store,
};

#[derive(Clone)]
pub(crate) struct Context {
    pub store: Store,
    pub clock: Clock,
    pub config: Config,
}

impl Context {
    pub(crate) fn new(store: Store, clock: Clock, environment: Environment, use_keyring: bool) -> Self {
        let vault = Vault::new(store.folder(), use_keyring);
        Self { config: Config::new(store.clone(), vault, Arc::new(environment)), store, clock }
    }

    /// The settings in force now, with the environment applied.
    pub(crate) async fn settings(&self) -> Result<Settings> {
        self.config.settings().await
    }

    /// A secret by its key, if one is set and was saved for the address now in force.
    pub(crate) async fn secret(&self, key: &str) -> Result<Option<Secret>> {
        self.config.secret(key).await
    }

    /// A context on a fresh folder, with `variables` in place of the process's environment.
    #[cfg(test)]
    pub(crate) fn for_test(clock: Clock, variables: &[(&str, &str)]) -> (tempfile::TempDir, Self) {
        let folder = tempfile::tempdir().unwrap();
        let environment =
            variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let context = Self::new(Store::open(folder.path()).unwrap(), clock, environment, false);
        (folder, context)
    }
}
