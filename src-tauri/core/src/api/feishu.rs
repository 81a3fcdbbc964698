//! Commands that set the Feishu bot up. Each shows or changes who may write memos, so all are local.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{Access::Local, Nothing, Table};
use crate::{Desk, services::FeishuScan};

#[derive(Deserialize, TS, JsonSchema)]
struct OneScan {
    scan: FeishuScan,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add(
        "feishu_status",
        Local,
        "How each step of the Feishu bot last went",
        async |desk, _: Nothing| desk.memos().feishu_status().await,
    );
    table.add("feishu_check", Local, "Tries each step of the Feishu bot", async |desk, _: Nothing| {
        desk.memos().check_feishu().await
    });
    table.add(
        "feishu_pair",
        Local,
        "Makes a code whose sender becomes the bot's owner",
        async |desk, _: Nothing| desk.memos().pair_feishu().await,
    );
    table.add("feishu_unpair", Local, "Forgets the bot's owner", async |desk, _: Nothing| {
        desk.memos().unpair_feishu().await
    });
    table.add("feishu_scan", Local, "Asks for a QR code that makes the bot", async |desk, _: Nothing| {
        desk.memos().begin_feishu_scan().await
    });
    table.add(
        "feishu_poll_scan",
        Local,
        "Asks whether that code has been scanned",
        async |desk, it: OneScan| desk.memos().poll_feishu_scan(it.scan).await,
    );
}
