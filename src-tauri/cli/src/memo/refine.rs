//! Gives the model its turn after `hdesk memo add`, without making a script wait for a slow one.

use std::time::Duration;

use hermes_core::{
    Result,
    memo::{Memo, Memos},
};

use super::print::Printer;
use crate::output::Exit;

const SCRIPT_PATIENCE: Duration = Duration::from_millis(1500);
const PERSON_PATIENCE: Duration = Duration::from_secs(60);

/// Prints a memo that was just saved. A person at a terminal sees it at once, and then what the model made of it.
pub async fn print_saved(saved: Memo, memos: &Memos, print: &Printer<'_>) -> Result<()> {
    let (out, is_watched) = (print.out, !print.out.json && console::user_attended());
    if is_watched || !saved.awaits_model {
        print.memo(&saved).await?;
    }
    if !saved.awaits_model {
        return Ok(());
    }
    let spinner = out.progress().with_message(out.text("memo_refine.asking", &[]));
    let refined = tokio::time::timeout(
        if is_watched { PERSON_PATIENCE } else { SCRIPT_PATIENCE },
        memos.refine(saved.id),
    )
    .await;
    spinner.finish_and_clear();
    let memo = refined.unwrap_or(Ok(saved))?;
    if !is_watched || memo.refinement.is_some() {
        print.memo(&memo).await?;
    }
    if memo.awaits_model {
        out.note(&out.text("memo_refine.later", &[]));
    } else if let Some(error) =
        memo.refinement.and_then(|refinement| refinement.error).filter(|_| !is_watched)
    {
        out.note(&out.text("memo.model.failed", &[("cause", &error.message(out.language))]));
    }
    Ok(())
}

pub async fn waiting(memos: &Memos, print: &Printer<'_>) -> Result<Exit> {
    let refined = memos.refine_waiting().await?;
    print.list(&refined).await?;
    let failures = refined.iter().filter_map(|memo| memo.refinement.as_ref()?.error.as_ref());
    Ok(failures.map(|error| print.out.failure(error)).max().unwrap_or(Exit::Done))
}
