//! `hdesk feishu`: setting up the bot that takes memos.

use std::time::Duration;

use clap::Subcommand;
use console::style;
use hermes_core::{
    Desk, Result,
    memo::{FeishuStatus, FeishuStep},
};
use serde_json::json;

use crate::output::{Exit, Output, plain, table};

/// For the greeting to go out before this process ends.
const LAST_WORDS: Duration = Duration::from_secs(2);

#[derive(Subcommand)]
pub enum Command {
    /// Make the bot by scanning a QR code with Feishu
    Setup,
    /// Show a code, and wait until you have sent it to a bot that was made by hand
    Pair,
    /// Forget the owner, so that nothing is received
    Unpair,
    /// Show how each step last went
    Status,
    /// Try each step, and name any scope that is missing
    Check,
}

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<Exit> {
    let memos = desk.memos();
    match command {
        Command::Status => return Ok(report(&memos.feishu_status().await?, out)),
        Command::Check => return Ok(report(&memos.check_feishu().await?, out)),
        Command::Unpair => {
            memos.unpair_feishu().await?;
            out.result(&json!({ "has_owner": false }), || out.text("feishu.cli.unpaired", &[]));
            return Ok(Exit::Done);
        }
        Command::Pair => pair(desk, out).await?,
        Command::Setup => {
            let scan = memos.begin_feishu_scan().await?;
            out.result(&json!({ "link": scan.link }), || {
                format!(
                    "{}\n{}\n{}",
                    crate::serve::drawn(&scan.qr),
                    out.text("feishu.cli.scan", &[]),
                    plain(&scan.link)
                )
            });
            let mut waiting = Some(scan);
            while let Some(scan) = waiting {
                tokio::time::sleep(Duration::from_secs(scan.wait_seconds.into())).await;
                waiting = memos.poll_feishu_scan(scan).await?;
            }
            // Feishu need not say who scanned.
            if !memos.feishu_status().await?.has_owner {
                pair(desk, out).await?;
            }
        }
    }
    out.result(&json!({ "has_owner": true }), || out.text("feishu.cli.ready", &[]));
    Ok(Exit::Done)
}

async fn pair(desk: &Desk, out: &Output) -> Result<()> {
    let code = desk.memos().pair_feishu().await?.code.unwrap_or_default();
    out.result(&json!({ "code": code }), || out.text("feishu.cli.code", &[("code", &code)]));
    let (tell, mut failures) = tokio::sync::mpsc::unbounded_channel();
    // Sending fails only once this command is ending.
    desk.start_reminding_with(move |error| drop(tell.send(error.clone()))).await?;
    loop {
        tokio::select! {
            paired = desk.memos().until_feishu_is_paired() => break paired?,
            Some(error) = failures.recv() => out.warn(&error),
        }
    }
    tokio::time::sleep(LAST_WORDS).await;
    Ok(())
}

fn report(status: &FeishuStatus, out: &Output) -> Exit {
    let row = |step: &FeishuStep| {
        let (mark, remark) = match &step.error {
            Some(error) => (style("✗").red(), plain(&error.message(out.language))),
            None if step.works => (style("✓").green(), String::new()),
            None => (style("-"), out.text(&format!("feishu.step.{}.waiting", step.name), &[])),
        };
        vec![mark.to_string(), out.text(&format!("feishu.step.{}", step.name), &[]), remark]
    };
    out.result(status, || {
        let owner =
            out.text(if status.has_owner { "feishu.setup.paired" } else { "feishu.setup.no_owner" }, &[]);
        format!("{owner}\n{}", table(&Vec::from_iter(status.steps.iter().map(row))))
    });
    if status.steps.iter().any(|step| step.error.is_some()) { Exit::Unfinished } else { Exit::Done }
}
