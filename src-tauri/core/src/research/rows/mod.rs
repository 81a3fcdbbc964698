//! The SQL that several parts of research share, and how its types go into columns.

pub(super) mod evidence;
pub(super) mod passages;
pub(super) mod sources;
pub(super) mod timeline;
pub(super) mod versions;

use serde::de::DeserializeOwned;

pub(super) use crate::store::Json;

pub(super) fn json<T: DeserializeOwned>(row: &rusqlite::Row, column: &str) -> rusqlite::Result<T> {
    Ok(row.get::<_, Json<T>>(column)?.0)
}

pub(super) fn optional_json<T: DeserializeOwned>(
    row: &rusqlite::Row,
    column: &str,
) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Json<T>>>(column)?.map(|value| value.0))
}

/// Every row of a query.
pub(super) fn all<T>(
    db: &rusqlite::Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> crate::Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
}

pub(super) fn fingerprint(text: &str) -> String {
    crate::text::short_hash(text, 12)
}
