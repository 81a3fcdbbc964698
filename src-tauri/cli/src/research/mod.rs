//! `hdesk research`.

mod arguments;
mod follow;
mod outlook;
mod show;

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

pub use arguments::Command;
use arguments::Version;
use hermes_core::{
    Decoded, Desk, Encoding, Error, Result,
    research::{
        ApprovalId, ExportFormat, Plan, Research, Started, Status, TaskFilter, TaskId, export::Marks,
    },
};
use serde_json::json;

use crate::output::{Exit, Output};

/// More than the longest report takes in any encoding.
const LARGEST_FILE: u64 = 4 << 20;

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<Exit> {
    let research = desk.research();
    match command {
        Command::Run { goal, options, encoding } => {
            return follow_to_end(
                research.start_with(&goal, (*options).into(), encoding).await?,
                research,
                out,
            )
            .await;
        }
        Command::FollowUp { task, from, answer: Some(answer), .. } => {
            let (id, number) = finished(Version { task, number: from }, research).await?;
            return follow_to_end(research.follow_up_on_answer(id, number, answer).await?, research, out)
                .await;
        }
        Command::FollowUp { task, request, from, encoding, .. } => {
            return follow_to_end(
                research.follow_up_with(task.id(), from, &request.unwrap_or_default(), encoding).await?,
                research,
                out,
            )
            .await;
        }
        Command::Estimate { goal, options } => {
            outlook::estimate(&research.estimate(&goal, (*options).into()).await?, out)
        }
        Command::Rerun(task) => return follow_to_end(research.rerun(task.id()).await?, research, out).await,
        Command::Schedule { task, when, off } => {
            let schedule = match when.is_some() || off {
                true => desk.schedule_report(task.id(), when.as_deref()).await?,
                false => desk.report_schedule(task.id()).await?,
            };
            outlook::schedule(schedule.as_ref(), desk.clock(), out);
        }
        Command::Resume { task, token_budget } => {
            return follow_to_end(research.resume_task(task.id(), token_budget).await?, research, out).await;
        }
        Command::Show(version) => {
            show_report(version.task.id(), version.number, research, out).await?;
        }
        Command::Diff { task, from, to } => {
            show::comparison(&research.compare(task.id(), from, to).await?, out)
        }
        Command::List { search, status, pinned, limit } => {
            let filter = TaskFilter { search, status, pinned_only: pinned, after: None, limit };
            let is_filtered = filter != TaskFilter::default();
            let (tasks, titles) = (research.list(filter).await?.tasks, research.titles().await?);
            show::tasks(&tasks, &titles, is_filtered, desk.clock(), out);
        }
        Command::Versions(task) => show::versions(&research.task(task.id()).await?, desk.clock(), out),
        Command::Timeline(version) => {
            let progress = research.progress(version.task.id(), version.number).await?;
            let events = research.events(version.task.id(), progress.version, 0).await?;
            show::timeline(&progress, &events, desk.clock(), out);
        }
        Command::Stop(task) => done(research.stop(task.id()).await, out)?,
        Command::Plan { task, accept: false, file: None, .. } => {
            let plan = research.progress(task.id(), None).await?.plan;
            let none = || out.text("research.cli.no_plan", &[]);
            out.result(&plan, || plan.as_ref().map_or_else(none, |plan| show::plan(plan, out)));
        }
        Command::Plan { task, file, encoding, .. } => {
            let edited = file.map(|file| read_plan(&file, encoding, out)).transpose()?;
            done(research.accept_plan(task.id(), edited).await, out)?;
        }
        Command::Approve { approval, choice } => {
            done(research.answer_approval(ApprovalId(approval), choice).await, out)?
        }
        Command::Source { version, evidence } => {
            let (id, number) = finished(version, research).await?;
            show::stored_page(&research.stored_page(id, number, evidence).await?, out);
        }
        Command::Edit { version, file, encoding } => {
            let (id, number) = finished(version, research).await?;
            let number = research.edit(id, number, &read(&file, encoding, out)?).await?;
            show_report(id, Some(number), research, out).await?;
        }
        Command::Discard { task, version, undo: true } => {
            done(research.restore_version(task.id(), version).await, out)?
        }
        Command::Discard { task, version, undo: false } => {
            research.discard(task.id(), version).await?;
            let names = [("id", &*task.id().0.to_string()), ("version", &*version.to_string())];
            out.result(&json!({ "done": true }), || out.text("research.cli.discarded", &names));
        }
        Command::Judge(version) => {
            let (id, number) = finished(version, research).await?;
            consulting(research.judge(id, number), id, number, research, out).await?;
            show::judgements(&research.report(id, Some(number)).await?, out);
        }
        Command::Ask { version, question } => {
            let (id, number) = finished(version, research).await?;
            match question {
                Some(question) => {
                    let answer =
                        consulting(research.ask(id, number, &question), id, number, research, out).await?;
                    out.result(&answer, || show::answer(&answer, out));
                }
                None => show::answers(&research.answers(id, number).await?, out),
            }
        }
        Command::Export { version, file, format, clean } => {
            let format = format.map_or_else(|| ExportFormat::of_file(&file), Ok)?;
            let (id, number) = finished(version, research).await?;
            let marks = if clean { Marks::LeftOut } else { Marks::Shown };
            let exported = research.export_with(id, number, format, marks).await?;
            desk.write_file(file.clone(), exported.bytes).await?;
            exported.warnings.iter().for_each(|warning| out.warn(warning));
            let path = file.display().to_string();
            out.result(&json!({ "path": path }), || out.text("research.cli.saved", &[("path", &path)]));
        }
        Command::Recall { words, limit } => show::findings(&research.recall(&words, limit).await?, out),
        Command::Rename { task, title } => done(research.rename(task.id(), &title).await, out)?,
        Command::Tag { task, tags } => done(research.set_tags(task.id(), tags).await, out)?,
        Command::Pin(task) => done(research.set_pinned(task.id(), true).await, out)?,
        Command::Unpin(task) => done(research.set_pinned(task.id(), false).await, out)?,
        Command::Delete(task) => {
            research.delete(task.id()).await?;
            let id = task.id().0.to_string();
            out.result(&json!({ "done": true }), || out.text("research.cli.deleted", &[("id", &id)]));
        }
        Command::Undelete(task) => done(research.undelete(task.id()).await, out)?,
        Command::EmptyTrash => {
            let count = research.erase_deleted().await?;
            out.result(&json!({ "erased": count }), || {
                out.text("research.erased", &[("count", &count.to_string())])
            });
        }
    }
    Ok(Exit::Done)
}

/// Stays with a run until it ends, and prints its version however that went.
async fn follow_to_end(started: Started, research: &Research, out: &Output) -> Result<Exit> {
    let (id, version) = (started.id, started.version);
    follow::until_finished(started, research, out).await?;
    let status = show_report(id, Some(version), research, out).await?;
    Ok(if status == Status::Done { Exit::Done } else { Exit::Unfinished })
}

async fn show_report(id: TaskId, version: Option<u32>, research: &Research, out: &Output) -> Result<Status> {
    let report = research.report(id, version).await?;
    show::report(&report, research.titles().await?.get(&id.0).map(String::as_str), out);
    Ok(report.status)
}

/// The version that was named, or else the newest that has a report.
async fn finished(version: Version, research: &Research) -> Result<(TaskId, u32)> {
    let task = research.task(version.task.id()).await?;
    let newest_done = task.versions.iter().rfind(|it| it.status == Status::Done).map(|it| it.version);
    Ok((task.summary.id, version.number.or(newest_done).unwrap_or(task.summary.version)))
}

/// Waits for a call about a finished version, and shows the warnings that it adds.
async fn consulting<T>(
    call: impl Future<Output = Result<T>>,
    id: TaskId,
    version: u32,
    research: &Research,
    out: &Output,
) -> Result<T> {
    let before = research.report(id, Some(version)).await?.warnings;
    let spinner = out.progress();
    let outcome = call.await;
    spinner.finish_and_clear();
    for warning in research.report(id, Some(version)).await?.warnings.iter().filter(|it| !before.contains(it))
    {
        out.warn(warning);
    }
    outcome
}

fn done(outcome: Result<()>, out: &Output) -> Result<()> {
    outcome.map(|()| out.result(&json!({ "done": true }), || out.text("research.cli.done", &[])))
}

fn read(file: &Path, encoding: Option<Encoding>, out: &Output) -> Result<String> {
    let mut bytes = Vec::new();
    let read = match file == Path::new("-") {
        true => io::stdin().take(LARGEST_FILE + 1).read_to_end(&mut bytes),
        false => fs::File::open(file).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)),
    };
    read.map_err(|cause| Error::reading(file, &cause))?;
    if bytes.len() as u64 > LARGEST_FILE {
        let cause = out.text("research.cli.too_large", &[("limit", &(LARGEST_FILE >> 20).to_string())]);
        return Err(Error::reading(file, &io::Error::other(cause)));
    }
    let decoded = Decoded::from_bytes(&file.display().to_string(), &bytes, encoding)?;
    if let Some(guess) = decoded.guess {
        out.warn(&guess);
    }
    Ok(decoded.text)
}

fn read_plan(file: &Path, encoding: Option<Encoding>, out: &Output) -> Result<Plan> {
    serde_json::from_str(&read(file, encoding, out)?).map_err(|cause| Error::reading(file, &cause.into()))
}
