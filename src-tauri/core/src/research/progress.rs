//! Reads how a run is going, or went, from its rows. The same serves a live run and a reopened one.

use rusqlite::{Connection, Row};
use serde_json::Value;

use super::{
    Approval, ApprovalId, Awaiting, Branch, Event, EventKind, Phase, PhaseProgress, Research, RunProgress,
    Status, TaskId, VersionKind, Work, WorkState,
    rows::{
        self, json, optional_json,
        timeline::{self, PhaseBranch},
        versions::{self, Version},
    },
};
use crate::{Error, Language, Result, services::Usage};

impl Research {
    pub async fn progress(&self, id: TaskId, version: Option<u32>) -> Result<RunProgress> {
        let store = self.context.store.clone();
        let load = move |db: &Connection| {
            let mut version = versions::find(db, id, version)?;
            version.status = versions::status_now(&store, db, id, version.status)?;
            progress(db, version)
        };
        self.context.store.read(load).await
    }

    /// A version's timeline after the event with id `after`; 0 gives all of it.
    pub async fn events(&self, id: TaskId, version: u32, after: i64) -> Result<Vec<Event>> {
        let language = self.context.settings().await?.general.language();
        let load = move |db: &Connection| {
            let sql = "SELECT * FROM research_events WHERE version_id = ?1 AND id > ?2 ORDER BY id";
            rows::all(db, sql, [versions::find(db, id, Some(version))?.id.0, after], |row| {
                let (PhaseBranch { phase, branch }, what) = (phase_branch(row)?, json(row, "what")?);
                let (branch, text) = ((branch > 0).then_some(branch), worded(&what, phase, language));
                Ok(Event { id: row.get("id")?, at: row.get("at")?, phase, branch, what, text })
            })
        };
        self.context.store.read(load).await
    }
}

impl Phase {
    pub fn label(self, language: Language) -> String {
        language.text(&format!("research.phase.{}", format!("{self:?}").to_lowercase()), &[])
    }
}

fn worded(what: &EventKind, phase: Option<Phase>, language: Language) -> String {
    let Ok(Value::Object(fields)) = serde_json::to_value(what) else { return String::new() };
    let word = |(name, value): (String, Value)| {
        let text = match value {
            Value::String(choice) if name == "choice" => {
                language.text(&format!("research.choice.{choice}"), &[])
            }
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            error => serde_json::from_value::<Error>(error)
                .map(|error| error.message(language))
                .unwrap_or_default(),
        };
        (name, text)
    };
    let mut fields: Vec<(String, String)> = fields.into_iter().map(word).collect();
    fields.extend(phase.map(|phase| ("phase".to_owned(), phase.label(language))));
    let params: Vec<(&str, &str)> =
        fields.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    // Serde writes the tag first.
    language.text(&format!("research.event.{}", params[0].1), &params)
}

fn phase_branch(row: &Row) -> rusqlite::Result<PhaseBranch> {
    Ok(PhaseBranch { phase: optional_json(row, "phase")?, branch: row.get("branch")? })
}

fn progress(db: &Connection, version: Version) -> Result<RunProgress> {
    let is_running = version.status == Status::Running;
    let (spending, last_heard) = (timeline::spending(db, version.id)?, timeline::last_heard(db, version.id)?);
    let sql = "SELECT phase, branch, tool FROM research_events WHERE version_id = ?1 AND tool IS NOT NULL";
    let calls: Vec<(PhaseBranch, String)> =
        rows::all(db, sql, [version.id.0], |row| Ok((phase_branch(row)?, row.get("tool")?)))?;

    let sql = "SELECT * FROM research_work WHERE version_id = ?1 ORDER BY branch";
    let rows: Vec<(PhaseBranch, Branch)> = rows::all(db, sql, [version.id.0], |row| {
        let at = phase_branch(row)?;
        let is_within =
            |other: &PhaseBranch| other.phase == at.phase && (at.branch == 0 || other.branch == at.branch);
        let mut work = Work {
            state: json(row, "state")?,
            activity: optional_json(row, "activity")?,
            usage: timeline::total(spending.iter().filter(|(at, _)| is_within(at))),
            tools: counted(calls.iter().filter(|(at, _)| is_within(at)).map(|(_, tool)| tool)),
            elapsed_ms: row.get("elapsed_ms")?,
            running_since: row.get("running_since")?,
            error: row.get("error")?,
        };
        if let Some(since) = work.running_since.take_if(|_| !is_running) {
            work.elapsed_ms += (last_heard.0 - since.0).max(0);
            (work.state, work.activity) = (WorkState::Stopped, None);
        }
        Ok((
            at,
            Branch { number: at.branch, question: row.get("question")?, quotes: row.get("quotes")?, work },
        ))
    })?;
    let phase = |phase: &Phase| {
        let of_phase = rows.iter().filter(|(at, _)| at.phase == Some(*phase)).map(|(_, row)| row.clone());
        let (mut own, branches): (Vec<Branch>, Vec<Branch>) = of_phase.partition(|row| row.number == 0);
        PhaseProgress { phase: *phase, work: own.pop().map_or_else(pending, |row| row.work), branches }
    };

    let sql = "SELECT * FROM research_approvals WHERE version_id = ?1 AND choice IS NULL AND ?2 ORDER BY id";
    let approvals = rows::all(db, sql, (version.id.0, version.status != Status::Interrupted), |row| {
        Ok(Approval {
            id: ApprovalId(row.get("id")?),
            command: row.get("command")?,
            description: row.get("description")?,
            choices: json(row, "choices")?,
        })
    })?;
    let awaits_plan = (is_running && version.awaiting_plan).then_some(Awaiting::Plan);
    let phases = if version.kind == VersionKind::HandEdit { &[] } else { version.config.phases() };
    Ok(RunProgress {
        version: version.number,
        status: version.status,
        awaiting: awaits_plan.or(approvals.first().map(|_| Awaiting::Approval)),
        engine: version.config.engine,
        plan: version.plan,
        phases: phases.iter().map(phase).collect(),
        approvals,
        usage: timeline::total(&spending),
        token_budget: version.config.token_budget,
    })
}

fn counted<'a>(tools: impl Iterator<Item = &'a String>) -> Vec<(String, u32)> {
    let mut counts: Vec<(String, u32)> = Vec::new();
    for tool in tools {
        match counts.iter_mut().find(|(known, _)| known == tool) {
            Some((_, count)) => *count += 1,
            None => counts.push((tool.clone(), 1)),
        }
    }
    counts
}

fn pending() -> Work {
    Work {
        state: WorkState::Pending,
        activity: None,
        usage: Usage::default(),
        tools: Vec::new(),
        elapsed_ms: 0,
        running_since: None,
        error: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_event_is_worded() {
        let declaration = <EventKind as ts_rs::TS>::inline(&ts_rs::Config::new());
        let kinds: Vec<&str> =
            declaration.split("\"kind\": \"").skip(1).filter_map(|it| it.split('"').next()).collect();
        assert!(kinds.len() > 20, "{declaration}");
        for key in kinds.iter().map(|kind| format!("research.event.{kind}")) {
            assert_ne!(Language::En.text(&key, &[]), key);
        }
        let asked = EventKind::Searched { query: "tides".into(), count: 1 };
        assert_eq!(worded(&asked, None, Language::En), "Searched for “tides”: 1 result");
    }
}
