//! The five categories, and the offline classifier that picks one.

mod learned;

pub use learned::Learned;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum Category {
    Work,
    Life,
    Idea,
    Learning,
    Bookmark,
}

impl Category {
    pub const ALL: [Self; 5] = [Self::Work, Self::Life, Self::Idea, Self::Learning, Self::Bookmark];

    /// From an English or Chinese name, whole or short, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        Self::ALL.into_iter().find(|category| category.names().contains(&name.as_str()))
    }

    /// As stored, and as `hdesk` prints it in JSON.
    pub fn as_str(self) -> &'static str {
        self.names()[0]
    }

    pub fn label(self, language: Language) -> String {
        language.text(&format!("category.{}", self.as_str()), &[])
    }

    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Work => &["work", "工作待办", "工作待辦", "工作"],
            Self::Life => &["life", "生活日常", "生活", "日常", "personal"],
            Self::Idea => &["idea", "ideas", "想法灵感", "想法靈感", "想法", "灵感", "靈感", "点子"],
            Self::Learning => &["learning", "学习笔记", "學習筆記", "学习", "學習", "笔记", "筆記", "study"],
            Self::Bookmark => &["bookmark", "bookmarks", "收藏", "书签", "書籤"],
        }
    }
}

impl ToSql for Category {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        to.assign_transient_text(self.as_str())
    }
}

impl FromSql for Category {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::parse(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}
