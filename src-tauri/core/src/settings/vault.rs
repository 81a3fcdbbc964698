//! Keys and tokens. They live in the OS keyring, or else in a file that only the user can read.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::SettingsFault;
use crate::{Error, Result, redact::Secret};

const KEYRING_SERVICE: &str = "hermes-desk";

/// What `secrets.json` holds for one name. Listing names must not wake the keyring.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The only origin that may receive it.
    pub origin: Option<String>,
    /// Absent when the keyring has it.
    value: Option<String>,
}

impl Entry {
    pub(crate) fn in_keyring(&self) -> bool {
        self.value.is_none()
    }
}

/// The stored secrets of one data folder. Every method blocks.
#[derive(Clone)]
pub(crate) struct Vault {
    file: PathBuf,
    use_keyring: bool,
}

impl Vault {
    pub(crate) fn new(data_dir: &Path, use_keyring: bool) -> Self {
        Self { file: data_dir.join("secrets.json"), use_keyring }
    }

    pub(crate) fn entries(&self) -> Result<BTreeMap<String, Entry>> {
        match fs::read(&self.file) {
            // The parser's own message could quote a value.
            Ok(json) => serde_json::from_slice(&json)
                .map_err(|_| SettingsFault::SecretsDamaged { path: self.file.display().to_string() }.into()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
            Err(cause) => Err(Error::reading(&self.file, &cause)),
        }
    }

    /// The secret, if it may go to `origin`. One saved before its address is bound to the first that it meets.
    pub(crate) fn get(&self, name: &str, origin: Option<&str>) -> Result<Option<Secret>> {
        let Some(entry) = self.entries()?.remove(name) else { return Ok(None) };
        match (entry.origin.as_deref(), origin) {
            (None, Some(origin)) => self.edit(|entries| {
                entries.insert(name.to_owned(), Entry { origin: Some(origin.to_owned()), ..entry.clone() });
            })?,
            (saved_for, asked) if saved_for != asked => return Ok(None),
            _ => {}
        }
        if let Some(value) = &entry.value {
            return Ok(Some(Secret::new(value)));
        }
        if !self.use_keyring {
            return Ok(None);
        }
        match keyring::Entry::new(KEYRING_SERVICE, name).and_then(|entry| entry.get_password()) {
            Ok(value) => Ok(Some(Secret::new(&value))),
            Err(keyring::Error::NoEntry) => Ok(None),
            Err(cause) => {
                Err(SettingsFault::Keyring { key: name.to_owned(), cause: cause.to_string() }.into())
            }
        }
    }

    pub(crate) fn set(&self, name: &str, secret: &Secret, origin: Option<String>) -> Result<()> {
        let in_keyring = self.use_keyring
            && keyring::Entry::new(KEYRING_SERVICE, name)
                .and_then(|entry| entry.set_password(secret.expose()))
                .is_ok();
        let value = (!in_keyring).then(|| secret.expose().to_owned());
        self.edit(|entries| drop(entries.insert(name.to_owned(), Entry { origin, value })))
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        if self.use_keyring && self.entries()?.get(name).is_some_and(Entry::in_keyring) {
            match keyring::Entry::new(KEYRING_SERVICE, name).and_then(|entry| entry.delete_credential()) {
                Ok(()) | Err(keyring::Error::NoEntry) => {}
                Err(cause) => {
                    return Err(
                        SettingsFault::Keyring { key: name.to_owned(), cause: cause.to_string() }.into()
                    );
                }
            }
        }
        self.edit(|entries| drop(entries.remove(name)))
    }

    fn edit(&self, change: impl FnOnce(&mut BTreeMap<String, Entry>)) -> Result<()> {
        let folder = self.file.parent().unwrap_or(Path::new("."));
        let _editing = crate::store::locks::wait_for(folder, "secrets")?;
        let mut entries = self.entries()?;
        change(&mut entries);
        let json = serde_json::to_vec_pretty(&entries)?;
        let replace = || -> io::Result<()> {
            // A temporary file is created with mode 0600.
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(&json)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.file)?;
            Ok(())
        };
        replace().map_err(|cause| Error::writing(&self.file, &cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_only_to_the_origin_it_was_saved_for() {
        let folder = tempfile::tempdir().unwrap();
        let vault = Vault::new(folder.path(), false);
        let key = Secret::new("key-for-one-origin");
        vault.set("model.api_key", &key, None).unwrap();
        assert_eq!(vault.get("model.api_key", Some("https://a.example")).unwrap(), Some(key));
        assert_eq!(vault.get("model.api_key", Some("https://b.example")).unwrap(), None);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(fs::metadata(&vault.file).unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}
