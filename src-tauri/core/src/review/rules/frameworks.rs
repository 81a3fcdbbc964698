//! The names that the SQL rule knows from one language or framework, read from `frameworks.yml`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::syntax::Syntax;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Request,
    RequestParameter,
    Route,
    Raw,
    Binds,
    Safe,
    Number,
    SqlPart,
    Template,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SourceLanguage {
    Python,
    Javascript,
    Go,
    Java,
    Rust,
    Php,
    Csharp,
    Ruby,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the tests read the framework and the example"))]
pub(super) struct Entry {
    pub language: SourceLanguage,
    pub framework: String,
    pub role: Role,
    pub names: String,
    pub example: String,
}

pub(super) static ENTRIES: LazyLock<Vec<Entry>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("frameworks.yml")).expect("a test reads it"));

/// Whether the parts of a name, such as `["request", "args", "get"]`, hold one that has `role` in this language.
pub(super) fn has_role(syntax: Syntax, role: Role, parts: &[impl AsRef<str>]) -> bool {
    let language = match syntax {
        Syntax::Python => SourceLanguage::Python,
        Syntax::JavaScript | Syntax::TypeScript | Syntax::Tsx => SourceLanguage::Javascript,
        Syntax::Go => SourceLanguage::Go,
        Syntax::Java | Syntax::Kotlin => SourceLanguage::Java,
        Syntax::Php => SourceLanguage::Php,
        Syntax::CSharp => SourceLanguage::Csharp,
        Syntax::Ruby => SourceLanguage::Ruby,
        Syntax::Rust => SourceLanguage::Rust,
    };
    let holds = |name: &str| {
        let mut runs = parts.windows(name.split('.').count());
        runs.any(|run| run.iter().map(AsRef::<str>::as_ref).eq(name.split('.')))
    };
    let entries = ENTRIES.iter().filter(|entry| entry.language == language && entry.role == role);
    entries.flat_map(|entry| entry.names.split_whitespace()).any(holds)
}
