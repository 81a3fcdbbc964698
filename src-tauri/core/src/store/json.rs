//! How a Rust value goes into a text column.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Serialize, de::DeserializeOwned};

/// A value as JSON text. An enum without fields is stored as its bare name, so that SQL can compare it.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_string(&self.0)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
        to.assign_transient_text(json.trim_matches('"'))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let text = value.as_str()?;
        let value = match text.starts_with(['{', '[']) {
            true => serde_json::from_str(text),
            false => serde_json::from_value(text.into()),
        };
        value.map(Self).map_err(|cause| FromSqlError::Other(cause.into()))
    }
}
