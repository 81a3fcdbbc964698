//! `hdesk remind`: delivery to Feishu without a window.

use hermes_core::{Desk, Result, outbox::Tally, store::Topic};
use serde_json::json;

use crate::output::{Exit, Output};

#[derive(clap::Args)]
pub struct Remind {
    /// Send what is due, with its first retries, and exit
    #[arg(long)]
    once: bool,
}

pub async fn remind(command: Remind, desk: &Desk, out: &Output) -> Result<Exit> {
    if !desk.outbox().is_feishu_set_up().await? {
        out.note(&out.text("feishu.not_set_up", &[]));
    }
    if command.once {
        let tally = desk.remind_once().await?;
        report(&tally, out);
        return Ok(if tally.undelivered > 0 { Exit::Unfinished } else { Exit::Done });
    }
    tokio::select! {
        failure = keep_reminding(desk, out) => failure,
        Ok(()) = tokio::signal::ctrl_c() => Ok(Exit::Done),
    }
}

/// Prints the totals since the start whenever they change.
async fn keep_reminding(desk: &Desk, out: &Output) -> Result<Exit> {
    let (start, mut feed, mut reported) = (desk.clock().now(), desk.follow().await?, Tally::default());
    let (tell, mut failures) = tokio::sync::mpsc::unbounded_channel();
    // Sending fails only once this command is ending.
    desk.start_reminding_with(move |error| drop(tell.send(error.clone()))).await?;
    out.note(&out.text("memo.cli.reminding", &[]));
    loop {
        let changes = tokio::select! {
            changes = feed.next() => changes?,
            Some(error) = failures.recv() => {
                out.note(&error.message(out.language));
                continue;
            }
        };
        if changes.iter().any(|change| change.topic == Topic::Delivery) {
            let counting = std::time::Instant::now();
            let tally = desk.outbox().tally(start).await?;
            let cost = counting.elapsed();
            if tally != reported {
                report(&tally, out);
                reported = tally;
            }
            // Counting a long backlog again after each send would cost more than sending it.
            tokio::time::sleep(cost * 100).await;
        }
    }
}

fn report(Tally { sent, undelivered, errors }: &Tally, out: &Output) {
    let reasons: Vec<String> = errors.iter().map(|error| error.message(out.language)).collect();
    reasons.iter().for_each(|reason| out.note(reason));
    out.result(&json!({ "sent": sent, "undelivered": undelivered, "reasons": reasons }), || {
        out.text("memo.cli.tally", &[("sent", &sent.to_string()), ("undelivered", &undelivered.to_string())])
    });
}
