//! The names that the user gives to tasks.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use super::{
    Research, TaskId,
    fault::required,
    rows::{self, versions},
};
use crate::{Result, store::Tx, text::one_line};

/// In characters.
const LONGEST_TITLE: usize = 200;

impl Research {
    /// Names a task in the library, and heads its reports and exports. An empty title takes the name away.
    pub async fn rename(&self, id: TaskId, title: &str) -> Result<()> {
        let title = one_line(&title.replace(char::is_control, " "));
        let title = if title.is_empty() { None } else { Some(required(&title, LONGEST_TITLE)?.to_owned()) };
        let now = self.context.clock.now();
        let rename = move |tx: &Tx| {
            versions::task(tx, id)?;
            tx.execute("UPDATE research_tasks SET title = ?2 WHERE id = ?1", params![id.0, title])?;
            versions::refresh_task(tx, id, now)
        };
        self.context.store.write(rename).await
    }

    /// Those of the tasks that have been renamed, by the task's number.
    pub async fn titles(&self) -> Result<BTreeMap<i64, String>> {
        let sql = "SELECT id, title FROM research_tasks WHERE title IS NOT NULL";
        let load = move |db: &Connection| rows::all::<(i64, String)>(db, sql, [], |row| row.try_into());
        Ok(self.context.store.read(load).await?.into_iter().collect())
    }
}
