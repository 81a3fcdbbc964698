//! Commands for the GitHub App.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{Access::Local, Nothing, Table};
use crate::Desk;

#[derive(Deserialize, TS, JsonSchema)]
struct NewGithubApp {
    /// Where GitHub reaches this server.
    address: String,
    organization: Option<String>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("review_app", Local, "How reviews on GitHub's webhooks stand", async |desk, _: Nothing| {
        desk.reviews().app_status().await
    });
    table.add(
        "review_app_setup",
        Local,
        "A link that creates the GitHub App",
        async |desk, it: NewGithubApp| {
            desk.reviews().begin_app_setup(&it.address, it.organization.as_deref()).await
        },
    );
}
