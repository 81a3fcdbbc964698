//! Commands that a gateway wants to run. Each is a row until the user answers it, from any process.

use rusqlite::{OptionalExtension, params};

use super::Run;
use crate::{
    Result,
    research::{
        ApprovalChoice, ApprovalId, EventKind, Research,
        fault::ResearchFault,
        rows::{Json, json, optional_json, timeline::PhaseBranch},
    },
    store::{Topic, Tx},
};

/// Withdraws the question when its asker stops waiting.
struct Asked<'a>(&'a Run, ApprovalId);

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        let (sql, id) = ("DELETE FROM research_approvals WHERE id = ?1", self.1);
        self.0.journal.note(move |tx| Ok(tx.execute(sql, [id.0]).map(drop)?));
    }
}

impl Run {
    /// Puts `command` to the user and waits for one of `choices`. Drop the future to withdraw it.
    pub async fn seek_approval(
        &self,
        at: PhaseBranch,
        command: &str,
        description: &str,
        choices: &[ApprovalChoice],
    ) -> Result<ApprovalChoice> {
        let row = (self.version.id.0, command.to_owned(), description.to_owned(), Json(choices.to_vec()));
        let sql = "INSERT INTO research_approvals (version_id, command, description, choices)
                   VALUES (?1, ?2, ?3, ?4) RETURNING id";
        let id = ApprovalId(
            self.context.store.write(move |tx| Ok(tx.query_row(sql, row, |row| row.get(0))?)).await?,
        );
        let _asked = Asked(self, id);
        self.add_event(at, EventKind::ApprovalAsked { command: command.to_owned() });
        self.call_user(&format!("approval:{}", id.0), "research.notice.approval").await?;
        let sql = "SELECT choice FROM research_approvals WHERE id = ?1";
        let choice = self
            .wait_for(move |db| Ok(db.query_row(sql, [id.0], |row| optional_json(row, "choice"))?))
            .await?;
        self.add_event(at, EventKind::ApprovalAnswered { command: command.to_owned(), choice });
        Ok(choice)
    }
}

impl Research {
    pub async fn answer_approval(&self, id: ApprovalId, choice: ApprovalChoice) -> Result<()> {
        let answer = move |tx: &Tx| {
            let sql = "SELECT task_id, choices FROM research_approvals a JOIN research_versions v ON v.id = version_id
                       WHERE a.id = ?1 AND choice IS NULL";
            let asked: Option<(i64, Vec<ApprovalChoice>)> = tx
                .query_row(sql, [id.0], |row| Ok((row.get("task_id")?, json(row, "choices")?)))
                .optional()?;
            let offered =
                asked.filter(|(_, choices)| choice == ApprovalChoice::Deny || choices.contains(&choice));
            let (task, _) = offered.ok_or(ResearchFault::NoSuchApproval)?;
            tx.execute(
                "UPDATE research_approvals SET choice = ?2 WHERE id = ?1",
                params![id.0, Json(choice)],
            )?;
            tx.changed(Topic::Research, Some(task))
        };
        self.context.store.write(answer).await
    }
}
