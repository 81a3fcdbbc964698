//! The devices that may use the engine from elsewhere: their pairing, their keys, and the settings that they see.

mod fault;
mod keys;
#[cfg(test)]
mod tests;
mod view;

use std::{fs, path::PathBuf};

pub use fault::ServeFault;
use jiff::SignedDuration;
use rusqlite::{Connection, OptionalExtension, params_from_iter, types::Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Moment, Result, context::Context, store::Topic};

const CODE_LIFE: SignedDuration = SignedDuration::from_mins(10);
/// A device's last use is kept to within this, so that reading does not become writing.
const USE_PRECISION: SignedDuration = SignedDuration::from_mins(1);
const LONGEST_NAME: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "devices/")]
#[non_exhaustive]
pub struct DeviceId(pub i64);

impl From<i64> for DeviceId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "devices/")]
#[non_exhaustive]
pub struct Device {
    pub id: DeviceId,
    pub name: String,
    pub created_at: Moment,
    pub last_used_at: Option<Moment>,
    /// Until when its link can pair a browser. Absent once it has, or has run out.
    pub link_ends_at: Option<Moment>,
}

/// All that is shown only once.
#[derive(Serialize, TS)]
#[ts(export, export_to = "devices/")]
#[non_exhaustive]
pub struct NewDevice {
    pub id: DeviceId,
    /// For scripts, if one was asked for.
    pub token: Option<String>,
    pub url: String,
    /// The end of `url`, for a device that cannot open a link.
    pub code: String,
}

impl NewDevice {
    /// `url` as a QR code without its margin: a row of modules each, true for dark.
    pub fn qr(&self) -> Result<Vec<Vec<bool>>> {
        crate::text::qr_code(&self.url).map_err(Error::internal)
    }
}

#[derive(Clone)]
pub struct Devices {
    context: Context,
}

impl Devices {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    /// Adds a device, with a link that pairs one browser.
    pub async fn add(&self, name: &str, with_token: bool) -> Result<NewDevice> {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(ServeFault::BadName { limit: LONGEST_NAME }.into());
        }
        let (token, code) = (with_token.then(keys::token).transpose()?, keys::code()?);
        let (url, now) = (format!("{}/#pair={code}", self.address().await?), self.context.clock.now());
        let row = (name, now, token.as_deref().map(keys::hash), keys::hash_code(&code), now.plus(CODE_LIFE));
        let sql = "INSERT INTO devices (name, created_at, token_hash, code_hash, code_ends_at)
            VALUES (?1, ?2, ?3, ?4, ?5) RETURNING id";
        let id = (self.context.store)
            .write(move |tx| {
                tx.changed(Topic::Settings, None)?;
                Ok(DeviceId(tx.query_row(sql, row, |row| row.get(0))?))
            })
            .await?;
        Ok(NewDevice { id, token, url, code })
    }

    pub async fn list(&self) -> Result<Vec<Device>> {
        let now = self.context.clock.now();
        let sql = "SELECT id, name, created_at, last_used_at, iif(code_ends_at > ?1, code_ends_at, NULL)
            FROM devices ORDER BY id";
        let read = move |db: &Connection| -> Result<Vec<Device>> {
            let mut query = db.prepare(sql)?;
            let rows = query.query_map([now], |row| {
                let (id, name, created_at, last_used_at, link_ends_at) = row.try_into()?;
                Ok(Device { id: DeviceId(id), name, created_at, last_used_at, link_ends_at })
            })?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        };
        self.context.store.read(read).await
    }

    /// Its token, cookie and link stop working at once. The change makes the server close its streams.
    pub async fn remove(&self, id: DeviceId) -> Result<()> {
        (self.context.store)
            .write(move |tx| match tx.execute("DELETE FROM devices WHERE id = ?1", [id.0])? {
                0 => Err(ServeFault::NoSuchDevice { id: id.0 }.into()),
                _ => tx.changed(Topic::Settings, None),
            })
            .await
    }

    /// Trades a code, once, for the value of a browser's cookie. `None` if it is wrong, used or too old.
    pub async fn pair(&self, code: &str) -> Result<Option<String>> {
        let (cookie, now) = (keys::token()?, self.context.clock.now());
        // The upper bound holds against a clock that was set back.
        let sql =
            "UPDATE devices SET cookie_hash = ?2, code_hash = NULL, code_ends_at = NULL, last_used_at = ?3
            WHERE code_hash = ?1 AND code_ends_at > ?3 AND code_ends_at <= ?4";
        let row = (keys::hash_code(code), keys::hash(&cookie), now, now.plus(CODE_LIFE));
        (self.context.store)
            .write(move |tx| match tx.execute(sql, row)? {
                0 => Ok(None),
                _ => tx.changed(Topic::Settings, None).map(|()| Some(cookie)),
            })
            .await
    }

    /// The device with this token or cookie. It counts as a use.
    pub async fn recognise(&self, key: &str) -> Result<Option<DeviceId>> {
        let (hash, now, store) = (keys::hash(key), self.context.clock.now(), &self.context.store);
        let sql = "SELECT id, last_used_at FROM devices WHERE token_hash = ?1 OR cookie_hash = ?1";
        let find = move |db: &Connection| -> Result<Option<(i64, Option<Moment>)>> {
            Ok(db.prepare_cached(sql)?.query_row([hash], |row| row.try_into()).optional()?)
        };
        let Some((id, last_used_at)) = store.read(find).await? else { return Ok(None) };
        if last_used_at.is_none_or(|last| !(last..last.plus(USE_PRECISION)).contains(&now)) {
            let sql = "UPDATE devices SET last_used_at = ?2 WHERE id = ?1";
            // A full disk must not keep the owner from reading.
            if let Err(error) = store.write(move |tx| Ok(tx.execute(sql, (id, now))?)).await {
                tracing::warn!("the last use of device {id}: {error}");
            }
        }
        Ok(Some(DeviceId(id)))
    }

    fn address_file(&self) -> PathBuf {
        self.context.store.folder().join("locks").join("served-at")
    }

    /// Tells the processes that make links where the server is. Blocks briefly.
    pub fn note_served_at(&self, url: &str) -> Result<()> {
        fs::write(self.address_file(), url).map_err(|cause| Error::writing(&self.address_file(), &cause))
    }

    /// The public address, or else where a server last listened, or else where one would.
    async fn address(&self) -> Result<String> {
        let settings = self.context.settings().await?.serve;
        // There is no such file before the first server.
        let last = tokio::fs::read_to_string(self.address_file()).await.ok();
        Ok(settings.public_origin().or(last).unwrap_or_else(|| format!("http://{}", settings.listen)))
    }
}

/// Gives a restored database the devices of the one that it replaces, so that no removed device comes back.
pub(crate) fn carry_over(replaced: &Connection, restored: &Connection) -> Result<()> {
    if !restored.table_exists(None::<&str>, "devices")? {
        return Ok(());
    }
    restored.execute("DELETE FROM devices", [])?;
    if replaced.table_exists(None::<&str>, "devices")? {
        const COLUMNS: &str = "id, name, created_at, last_used_at, token_hash, cookie_hash";
        let mut all = replaced.prepare(&format!("SELECT {COLUMNS} FROM devices"))?;
        let mut rows = all.query([])?;
        while let Some(row) = rows.next()? {
            let values: Vec<Value> = (0..6).map(|column| row.get(column)).collect::<Result<_, _>>()?;
            let sql = format!("INSERT INTO devices ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)");
            restored.execute(&sql, params_from_iter(values))?;
        }
    }
    Ok(())
}
