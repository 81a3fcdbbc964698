//! The stored settings, laid over the defaults. A row that cannot be used costs only its own key.

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;

use super::{Settings, SettingsFault};
use crate::{Error, Result};

pub(super) struct Stored {
    /// Always a valid [`Settings`].
    pub tree: Value,
    /// One for each key that took its default in place of its row.
    pub warnings: Vec<Error>,
}

pub(super) fn read(db: &Connection) -> Result<Stored> {
    let mut query = db.prepare_cached("SELECT key, value FROM settings")?;
    let rows: Vec<(String, String)> = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let defaults = serde_json::to_value(Settings::default())?;
    if let Some(tree) = overlaid(&defaults, &rows) {
        return Ok(Stored { tree, warnings: Vec::new() });
    }
    let mut stored = Stored { tree: defaults, warnings: Vec::new() };
    for row in rows.chunks(1) {
        match overlaid(&stored.tree, row) {
            Some(tree) => stored.tree = tree,
            None => stored.warnings.push(SettingsFault::Unusable { key: row[0].0.clone() }.into()),
        }
    }
    Ok(stored)
}

/// `base` with `rows`, if that is valid.
fn overlaid(base: &Value, rows: &[(String, String)]) -> Option<Value> {
    let mut tree = base.clone();
    for (key, json) in rows {
        // A key that a later release added stays stored, and unread.
        if let Ok(slot) = slot(&mut tree, key) {
            *slot = serde_json::from_str(json).ok()?;
        }
    }
    Settings::deserialize(&tree).is_ok_and(|settings| settings.validate().is_ok()).then_some(tree)
}

pub(super) fn slot<'a>(tree: &'a mut Value, key: &str) -> Result<&'a mut Value> {
    let found = key.split_once('.').and_then(|(section, field)| tree.get_mut(section)?.get_mut(field));
    found.ok_or_else(|| SettingsFault::UnknownKey { key: key.to_owned() }.into())
}
