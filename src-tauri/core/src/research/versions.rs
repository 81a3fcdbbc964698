//! Reads a task's versions, compares and exports them, and takes hand edits and discards.

use rusqlite::{Connection, params};

use super::{
    Comparison, EventKind, ExportFormat, Report, Research, Source, Status, StoredPage, TaskId, VersionKind,
    compare, conversation, export,
    fault::{ResearchFault, required},
    knowledge,
    rows::{
        self,
        evidence::{self, SourcedEvidence},
        sources,
        timeline::{self, PhaseBranch},
        versions::{self, Version},
    },
    run::{Written, publish},
};
use crate::{Result, store::Tx};

/// In characters.
const LONGEST_EDIT: usize = 500_000;

impl Report {
    /// The whole document: the body with failed claims marked, the sources, and the share of claims in each state.
    pub fn markdown(&self) -> Option<String> {
        self.markdown_titled(None)
    }

    /// The same, under the title that the user gave, if any.
    pub fn markdown_titled(&self, title: Option<&str>) -> Option<String> {
        self.body.is_some().then(|| export::to_markdown(self, title))
    }
}

impl Research {
    /// The version with this number, or the newest, whether or not it has finished.
    pub async fn report(&self, id: TaskId, version: Option<u32>) -> Result<Report> {
        let store = self.context.store.clone();
        let load = move |db: &Connection| {
            let mut version = versions::find(db, id, version)?;
            version.status = versions::status_now(&store, db, id, version.status)?;
            report(db, version)
        };
        self.context.store.read(load).await
    }

    /// The stored page that a piece of evidence, or a passage that an answer cites, was found in.
    pub async fn stored_page(&self, id: TaskId, version: u32, evidence: u32) -> Result<StoredPage> {
        let load = move |db: &Connection| {
            let version = versions::find(db, id, Some(version))?;
            let all = [evidence::of_version(db, version.id)?, conversation::turns(db, &version)?.1].concat();
            let found = all.into_iter().map(|item| item.evidence).find(|it| it.number == evidence);
            let found = found.ok_or(ResearchFault::NoSuchEvidence { number: evidence })?;
            let page = sources::page(db, found.source)?;
            Ok(StoredPage {
                page: found.page,
                before: page.text.get(..found.start as usize).unwrap_or_default().to_owned(),
                quote: found.quote,
                after: page.text.get(found.end as usize..).unwrap_or_default().to_owned(),
                source: page.source,
            })
        };
        self.context.store.read(load).await
    }

    pub async fn compare(&self, id: TaskId, from: u32, to: u32) -> Result<Comparison> {
        let compare = move |db: &Connection| {
            let (old, new) = (versions::finished(db, id, Some(from))?, versions::finished(db, id, Some(to))?);
            Ok(compare::compare(old.finished_body()?, new.finished_body()?))
        };
        self.context.store.read(compare).await
    }

    /// The bytes of a file in `format`.
    pub async fn export(&self, id: TaskId, version: u32, format: ExportFormat) -> Result<Vec<u8>> {
        Ok(self.export_with(id, version, format, export::Marks::Shown).await?.bytes)
    }

    /// Saves `markdown` as a new version with the evidence of version `from`, and gives its number.
    pub async fn edit(&self, id: TaskId, from: u32, markdown: &str) -> Result<u32> {
        let markdown = required(markdown, LONGEST_EDIT)?.replace("\r\n", "\n");
        let (lease, now) = (self.claim(id).await?, self.context.clock.now());
        let save = move |tx: &Tx| {
            let (parent, body) = (versions::finished(tx, id, Some(from))?, export::body_of(&markdown));
            if required(&body, LONGEST_EDIT)? == parent.finished_body()? {
                return Err(ResearchFault::Unchanged.into());
            }
            let mut config = parent.config.clone();
            config.request.clear();
            config.rerun = false;
            let version = versions::add(tx, id, VersionKind::HandEdit, Some(&parent), &config, now)?;
            let sql = "UPDATE research_versions SET plan = ?2 WHERE id = ?1";
            tx.execute(sql, params![version.id.0, parent.plan.map(rows::Json)])?;
            timeline::add_event(tx, version.id, PhaseBranch::default(), now, &EventKind::Edited)?;
            publish(tx, &version, &Written { body, ..Written::default() }, now)?;
            Ok(version.number)
        };
        let number = self.context.store.write(save).await?;
        lease.release().await?;
        Ok(number)
    }

    /// Hides a version, stopping it first if it is running. The last one cannot go: delete the task.
    pub async fn discard(&self, id: TaskId, version: u32) -> Result<()> {
        let task = self.task(id).await?;
        if task.summary.version == version && task.versions.len() > 1 {
            self.stop(id).await?;
        }
        self.set_discarded(id, version, true).await
    }

    /// Undoes [`Research::discard`].
    pub async fn restore_version(&self, id: TaskId, version: u32) -> Result<()> {
        self.set_discarded(id, version, false).await
    }

    async fn set_discarded(&self, id: TaskId, version: u32, discarded: bool) -> Result<()> {
        // A running version is always the newest, so only a change to that one needs its owner to be gone.
        let is_newest = self.task(id).await?.summary.version <= version;
        let lease = if is_newest { Some(self.claim(id).await?) } else { None };
        let now = self.context.clock.now();
        let set = move |tx: &Tx| {
            let sql = "UPDATE research_versions SET discarded = ?3 WHERE task_id = ?1 AND number = ?2";
            if tx.execute(sql, params![id.0, version, discarded])? == 0 {
                return Err(ResearchFault::NoSuchVersion { id: id.0, version }.into());
            }
            if versions::of_task(tx, id)?.is_empty() {
                return Err(ResearchFault::OnlyVersion.into());
            }
            knowledge::refresh(tx, id)?;
            versions::refresh_task(tx, id, now)
        };
        self.context.store.write(set).await?;
        match lease {
            Some(lease) => lease.release().await,
            None => Ok(()),
        }
    }
}

/// Claims are checked anew at each reading, so they can never disagree with the text.
fn report(db: &Connection, version: Version) -> Result<Report> {
    let evidence = evidence::of_version(db, version.id)?;
    let mut sources: Vec<Source> = Vec::new();
    for SourcedEvidence { source, .. } in &evidence {
        if sources.iter().all(|known| known.id != source.id) {
            sources.push(source.clone());
        }
    }
    let sql = "SELECT DISTINCT what -> 'error' FROM research_events WHERE version_id = ?1 AND tool IS NULL
               AND what ->> 'kind' IN ('warning', 'recall_failed')";
    Ok(Report {
        id: version.task,
        version: version.number,
        kind: version.kind,
        status: version.status,
        error: version.error,
        language: version.config.language.code().to_owned(),
        claims: evidence::check(
            db,
            version.body.as_deref().unwrap_or_default(),
            &evidence,
            &version.config.goal,
        )?,
        goal: version.config.goal,
        body: version.body.filter(|_| version.status == Status::Done),
        digest: version.config.digest,
        judgements: version.judgements,
        evidence: evidence.into_iter().map(|item| item.evidence).collect(),
        sources,
        skipped: version.skipped,
        warnings: rows::all(db, sql, [version.id.0], |row| row.get(0))?,
        critique: version.critique,
        usage: timeline::total(&timeline::spending(db, version.id)?),
        created_at: version.created_at,
        finished_at: version.finished_at,
    })
}
