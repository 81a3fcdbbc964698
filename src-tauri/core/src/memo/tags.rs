//! `#tags`. They are words of a memo's text, and `memo_tags` is only their index.

use serde::Serialize;
use ts_rs::TS;

use super::{ChangedMemos, Memo, MemoId, Memos, fault::MemoFault, record::check_length};
use crate::{Result, text::hashtags};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoTag")]
#[non_exhaustive]
pub struct Tag {
    /// In lower case, without the sign.
    pub name: String,
    pub pending: u32,
}

impl Memo {
    /// In lower case, without the sign.
    pub fn tags(&self) -> Vec<String> {
        hashtags(&self.content)
    }
}

impl Memos {
    /// The tags of pending memos, the most used first.
    pub async fn tags(&self) -> Result<Vec<Tag>> {
        self.query(|db, _| {
            let sql = "SELECT tag, count(*) FROM memo_tags WHERE pending GROUP BY tag ORDER BY 2 DESC, tag";
            let mut query = db.prepare_cached(sql)?;
            let tags = query.query_map([], |row| Ok(Tag { name: row.get(0)?, pending: row.get(1)? }))?;
            Ok(tags.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// Adds the tag to the text of each memo that lacks it.
    pub async fn tag(&self, ids: Vec<MemoId>, name: &str) -> Result<ChangedMemos> {
        check_length(name)?;
        let name = name.trim().trim_start_matches(['#', '＃']).to_owned();
        let known = name.to_lowercase();
        if hashtags(&format!("#{name}")) != [known.as_str()] {
            return Err(MemoFault::BadTag { name }.into());
        }
        self.change_each(ids, move |record, _, _| {
            if !hashtags(&record.content).contains(&known) {
                record.content = format!("{} #{name}", record.content.trim_end());
            }
            check_length(&record.content)
        })
        .await
    }
}
