//! The five categories, and the offline classifier that picks one.

mod evidence;
mod learned;

pub(crate) use evidence::Evidence;
pub use learned::Learned;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Language;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema,
)]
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

#[cfg(test)]
mod tests {
    use super::{Category::*, *};
    use crate::memo::time::folded::fold;

    fn classify(text: &str, learned: &Learned) -> Category {
        Evidence::of(&fold(text)).category(false, learned)
    }

    #[test]
    fn classifies_by_words_and_shape() {
        for (text, category) in [
            ("給客戶發報價單", Work),
            ("prep slides for the board meeting", Work),
            ("rebase the flaky branch", Work),
            ("问一下kafka那边的情况", Work),
            ("买两根type-c的线", Life),
            ("交水电费", Life),
            ("something else entirely", Life),
            ("要是雨伞能自己回家就好了", Idea),
            ("a lamp that dims as you yawn", Idea),
            ("复利的本质是指数增长", Learning),
            ("turns out owls cannot move their eyes", Learning),
            ("example.com/meeting-notes", Bookmark),
            ("工作：买咖啡豆", Work),
            ("coffee beans #work", Work),
        ] {
            assert_eq!(classify(text, &Learned::default()), category, "{text}");
        }
    }

    #[test]
    fn a_correction_carries_over_to_similar_memos_only() {
        let learned = Learned::new([("明天给面包店送货", Work), ("water the greenhouse tomatoes", Work)]);
        assert_eq!(classify("周五给面包店送样", &learned), Work);
        assert_eq!(classify("prune the greenhouse tomatoes", &learned), Work);
        assert_eq!(classify("明天给妈妈买花", &learned), Life);
        assert_eq!(classify("买菜", &Learned::new([("买菜", Work), ("买菜", Idea)])), Idea);
    }
}
