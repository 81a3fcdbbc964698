//! Errors as a code with parameters. Each area has an enum of its own faults; the locale files word them.

use std::{fmt, io, path::Path};

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Language, redact::redact};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum ErrorKind {
    /// Wrong usage, input or settings. Nothing was changed.
    Input,
    /// The work could not be finished.
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, rename = "DeskError")]
pub struct Error {
    pub kind: ErrorKind,
    /// `area.fault`, worded by the locale key `error.area.fault`.
    pub code: String,
    /// A parameter may itself be an error, which is then worded in its place.
    #[ts(type = "Record<string, unknown>")]
    pub params: Box<Map<String, Value>>,
}

/// An enum of what can go wrong in one area, serialised with `tag = "code", rename_all = "snake_case"`.
pub trait Fault: Serialize {
    const AREA: &'static str;

    fn kind(&self) -> ErrorKind;
}

impl<F: Fault> From<F> for Error {
    fn from(fault: F) -> Self {
        serde_json::to_value(&fault)
            .map_or_else(Self::internal, |fields| Self::from_fields(F::AREA, fault.kind(), fields))
    }
}

impl Error {
    fn from_fields(area: &str, kind: ErrorKind, fields: Value) -> Self {
        let mut params = if let Value::Object(map) = fields { map } else { Map::new() };
        let name = params.remove("code").unwrap_or_default();
        // Servers echo keys in their messages, and HTTP clients print URLs that are credentials.
        for value in params.values_mut() {
            if let Value::String(text) = value {
                *text = redact(text);
            }
        }
        Self { kind, code: format!("{area}.{}", name.as_str().unwrap_or_default()), params: Box::new(params) }
    }

    /// The fault that this error was made from, if it is an `F`: `matches!(error.fault(), Some(StoreFault::Busy))`.
    pub(crate) fn fault<F: Fault + DeserializeOwned>(&self) -> Option<F> {
        let name = self.code.strip_prefix(F::AREA)?.strip_prefix('.')?;
        let mut fields = (*self.params).clone();
        fields.insert("code".to_owned(), name.into());
        // One stored by another release may name a variant that `F` lacks.
        serde_json::from_value(fields.into()).ok()
    }

    /// The cause and the next step, in the given language.
    pub fn message(&self, language: Language) -> String {
        let params: Vec<(&str, String)> =
            self.params.iter().map(|(name, value)| (name.as_str(), word(value, language))).collect();
        let params: Vec<(&str, &str)> = params.iter().map(|(name, text)| (*name, text.as_str())).collect();
        language.text(&format!("error.{}", self.code), &params)
    }

    /// A file could not be read.
    pub fn reading(path: &Path, cause: &io::Error) -> Self {
        let path = path.display().to_string();
        match cause.kind() {
            io::ErrorKind::NotFound => BaseFault::FileMissing { path },
            _ => BaseFault::FileUnreadable { path, cause: cause.to_string() },
        }
        .into()
    }

    /// A file could not be written.
    pub fn writing(path: &Path, cause: &io::Error) -> Self {
        let path = path.display().to_string();
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => BaseFault::DiskFull { path },
            _ => BaseFault::FileUnwritable { path, cause: cause.to_string() },
        }
        .into()
    }

    /// A state that only a bug in this program can reach.
    pub fn internal(cause: impl fmt::Display) -> Self {
        BaseFault::Internal { cause: cause.to_string() }.into()
    }
}

fn word(value: &Value, language: Language) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(|item| word(item, language)).collect::<Vec<_>>().join(", "),
        _ => Error::deserialize(value).map_or_else(|_| value.to_string(), |cause| cause.message(language)),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(Language::En))
    }
}

impl std::error::Error for Error {}

impl ToSql for Error {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_string(self);
        to.assign_transient_text(json.map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?)
    }
}

impl FromSql for Error {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map_err(|cause| FromSqlError::Other(cause.into()))
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::internal(cause)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum BaseFault {
    FileMissing { path: String },
    FileUnreadable { path: String, cause: String },
    FileUnwritable { path: String, cause: String },
    DiskFull { path: String },
    OwnFile { path: String },
    UnknownEncoding { label: String },
    WrongEncoding { path: String, encoding: String },
    EncodingGuessed { path: String, encoding: String },
    JobFailing { job: String, cause: Error },
    NoDataFolder,
    DraftTooLong { limit_mb: usize },
    Internal { cause: String },
}

impl Fault for BaseFault {
    const AREA: &'static str = "base";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::FileUnwritable { .. } | Self::DiskFull { .. } | Self::Internal { .. } => ErrorKind::Failed,
            _ => ErrorKind::Input,
        }
    }
}

/// Fails unless the locale files word every variant of `F`, naming only parameters that it has.
#[cfg(test)]
pub(crate) fn assert_worded<F: Fault + TS>() {
    let declaration = F::inline(&ts_rs::Config::new());
    let variants: Vec<&str> = declaration.split("\"code\": \"").skip(1).collect();
    assert!(!variants.is_empty(), "no variants in {declaration}");
    // The interface takes its union of codes from these keys.
    for name in crate::locale::keys_under(&format!("error.{}.", F::AREA)) {
        assert!(
            declaration.contains(&format!("\"code\": \"{name}\"")),
            "{name} words no fault of {}",
            F::AREA
        );
    }
    for variant in variants {
        let (name, fields) = variant.split_once('"').unwrap();
        let key = format!("error.{}.{name}", F::AREA);
        let template = Language::En.text(&key, &[]);
        assert_ne!(template, key, "no wording");
        for parameter in crate::locale::placeholders(&template) {
            assert!(fields.contains(&format!("{parameter}:")), "{key} has no parameter {parameter}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_faults_are_worded() {
        assert_worded::<BaseFault>();
    }

    #[test]
    fn an_error_is_worded_in_both_languages_and_hides_secrets() {
        let _known = crate::redact::Secret::new("sk-planted-in-an-error");
        let error = Error::internal("refused sk-planted-in-an-error");
        assert_eq!(error.code, "base.internal");
        for language in [Language::En, Language::Zh] {
            assert!(error.message(language).contains("refused [hidden]"));
        }
        assert_ne!(error.message(Language::En), error.message(Language::Zh));
    }
}
