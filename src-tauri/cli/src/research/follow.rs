//! Stays with a run: shows its progress, puts its questions to the user, and stops it at Ctrl-C.

use std::{
    env, fs,
    io::{self, IsTerminal, Write},
    process,
    time::Duration,
};

use console::{Term, truncate_str};
use hermes_core::{
    Error, Result,
    research::{
        ApprovalChoice, Awaiting, EventKind, Plan, Research, RunProgress, Started, TaskId, WorkState,
    },
};
use indicatif::ProgressBar;

use super::{read_plan, show};
use crate::output::{Output, plain};

const LOOK: Duration = Duration::from_millis(250);

pub async fn until_finished(started: Started, research: &Research, out: &Output) -> Result<()> {
    let (id, version) = (started.id, started.version);
    let seen = research.events(id, version, 0).await?.last().map_or(0, |event| event.id);
    let mut follower = Follower { research, out, id, version, seen, spinner: out.progress() };
    let mut finish = std::pin::pin!(started.finish());
    let ended = tokio::select! {
        ended = &mut finish => Ok(ended),
        error = follower.follow() => Err(Some(error)),
        Ok(()) = tokio::signal::ctrl_c() => Err(None),
    };
    follower.spinner.finish_and_clear();
    match ended {
        Ok(ended) => ended,
        Err(error) => {
            research.stop(id).await?;
            finish.await.and(error.map_or(Ok(()), Err))
        }
    }
}

struct Follower<'a> {
    research: &'a Research,
    out: &'a Output,
    id: TaskId,
    version: u32,
    /// The last event that has been shown.
    seen: i64,
    spinner: ProgressBar,
}

impl Follower<'_> {
    async fn follow(&mut self) -> Error {
        loop {
            if let Err(error) = self.look().await {
                return error;
            }
            tokio::time::sleep(LOOK).await;
        }
    }

    async fn look(&mut self) -> Result<()> {
        let progress = self.research.progress(self.id, Some(self.version)).await?;
        let width = usize::from(Term::stderr().size().1).saturating_sub(3);
        let line = |text: &str| truncate_str(&plain(text).replace('\n', " "), width, "…").into_owned();
        for event in self.research.events(self.id, self.version, self.seen).await? {
            self.seen = event.id;
            if !matches!(event.what, EventKind::PhaseStarted | EventKind::Finished | EventKind::Failed { .. })
            {
                self.spinner.println(console::style(line(&event.text)).for_stderr().dim().to_string());
            }
        }
        self.spinner.set_message(line(&self.headline(&progress)));

        let answered = match (progress.awaiting, progress.plan, progress.approvals.first()) {
            (Some(Awaiting::Plan), Some(plan), _) => self.review(&plan).await,
            (_, _, Some(approval)) => {
                let params = [("command", approval.command.as_str()), ("description", &approval.description)];
                let typed = self.ask(self.out.text("research.cli.approve", &params)).await;
                if typed.is_none() {
                    self.out.note(&self.out.text("research.cli.denied", &params));
                }
                let allowed = typed.is_some_and(|typed| typed == "y" || typed == "yes");
                let choice = if allowed { ApprovalChoice::Once } else { ApprovalChoice::Deny };
                self.research.answer_approval(approval.id, choice).await
            }
            _ => Ok(()),
        };
        // An edit may be invalid, and the window may have answered first. Neither ends the run.
        if let Err(error) = answered {
            self.out.note(&error.message(self.out.language));
        }
        Ok(())
    }

    fn headline(&self, progress: &RunProgress) -> String {
        let Some(running) = progress.phases.iter().find(|phase| phase.work.state == WorkState::Running)
        else {
            return String::new();
        };
        let done = running.branches.iter().filter(|branch| branch.work.state == WorkState::Done).count();
        let count = match running.branches.len() {
            0 => String::new(),
            all => format!(" {done}/{all}"),
        };
        let activity = running.work.activity.map(|activity| {
            format!(" · {}", self.out.text(&format!("research.cli.activity.{}", show::name(&activity)), &[]))
        });
        let (phase, spent) =
            (running.phase.label(self.out.language), show::spending(&progress.usage, self.out));
        format!("{phase}{count}{} · {spent}", activity.unwrap_or_default())
    }

    async fn review(&self, plan: &Plan) -> Result<()> {
        let question =
            format!("\n{}\n\n{}", show::plan(plan, self.out), self.out.text("research.cli.accept_plan", &[]));
        match self.ask(question).await.as_deref() {
            Some("q") => self.research.stop(self.id).await,
            Some("e") => {
                let edited = tokio::task::block_in_place(|| self.spinner.suspend(|| edit(plan, self.out)))?;
                self.research.accept_plan(self.id, Some(edited)).await
            }
            _ => self.research.accept_plan(self.id, None).await,
        }
    }

    /// What the user types, in lower case; `None` when there is no terminal to ask at.
    async fn ask(&self, question: String) -> Option<String> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        // Hidden, not suspended, since suspending would hold its lock against a Ctrl-C.
        self.spinner.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        // A terminal that fails is no terminal: a command is then denied.
        let read = move || {
            let mut typed = String::new();
            Term::stderr().clear_line().and_then(|()| write!(io::stderr(), "{question} ")).ok()?;
            io::stdin().read_line(&mut typed).ok().map(|_| typed.trim().to_lowercase())
        };
        let typed = tokio::task::spawn_blocking(read).await.ok().flatten();
        self.spinner.set_draw_target(indicatif::ProgressDrawTarget::stderr());
        typed
    }
}

/// Opens the plan as JSON in the user's editor.
fn edit(plan: &Plan, out: &Output) -> Result<Plan> {
    let path = env::temp_dir().join(format!("hdesk-plan-{}.json", process::id()));
    let json = serde_json::to_string_pretty(plan)?;
    let written = fs::File::create_new(&path).and_then(|mut file| file.write_all(json.as_bytes()));
    written.map_err(|cause| Error::writing(&path, &cause))?;
    let usual = if cfg!(windows) { "notepad" } else { "vi" };
    let editor = env::var("VISUAL").or_else(|_| env::var("EDITOR")).unwrap_or_default();
    let mut words = editor.split_whitespace();
    let program = words.next().unwrap_or(usual);
    let closed = process::Command::new(program).args(words).arg(&path).status();
    let edited = closed
        .map_err(|cause| Error::reading(program.as_ref(), &cause))
        .and_then(|_| read_plan(&path, None, out));
    let _only_a_temporary_file = fs::remove_file(&path);
    edited
}
