//! Commands by which the interface opens as it was left.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Read, Write},
    Nothing, Table,
};
use crate::Desk;

#[derive(Deserialize, TS, JsonSchema)]
struct Keep {
    key: String,
    value: Option<String>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("app_kept", Read, "How the interface was left, by key", async |desk, _: Nothing| {
        desk.kept().await
    });
    table.add(
        "app_keep",
        Write,
        "Keeps a part of the interface's state; null forgets it",
        async |desk, it: Keep| desk.keep(it.key, it.value).await,
    );
}
