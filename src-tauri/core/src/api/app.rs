//! Commands that span the jobs: Today, search, drafts, settings, backup and export.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Capture, Local, Read},
    FileBytes, Nothing, Table,
};
use crate::{
    Desk,
    services::{Service, github::Github},
};

const SHOWN_OF_EACH_KIND: u32 = 6;

#[derive(Deserialize, TS, JsonSchema)]
struct Search {
    words: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Draft {
    key: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct KeepDraft {
    key: String,
    text: String,
    /// The text that the caller last read or kept. Another device's text is then not lost.
    #[ts(optional)]
    base: Option<String>,
}

#[derive(Deserialize, TS, JsonSchema)]
pub(super) struct SetSetting {
    pub key: String,
    #[ts(type = "unknown")]
    pub value: serde_json::Value,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneService {
    service: Service,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneFile {
    file: PathBuf,
}

#[derive(Deserialize, TS, JsonSchema)]
struct SaveFile {
    file: PathBuf,
    content: FileBytes,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneFolder {
    folder: PathBuf,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Agents {
    read_only: bool,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add(
        "overview_today",
        Read,
        "Due reminders, recent research and waiting pull requests",
        async |desk, _: Nothing| desk.today().await,
    );
    table.add(
        "overview_search",
        Read,
        "The first few memos, reports and pull requests with these words",
        async |desk, it: Search| desk.search(&it.words, SHOWN_OF_EACH_KIND).await,
    );
    table.add("app_draft", Capture, "The unsent text kept under a key", async |desk, it: Draft| {
        desk.draft(it.key).await
    });
    table.add(
        "app_keep_draft",
        Capture,
        "Keeps unsent text; an empty one forgets it",
        async |desk: Desk, it: KeepDraft| desk.context.store.keep_draft(it.key, it.text, it.base).await,
    );
    table.add(
        "settings_set",
        Local,
        "Sets a setting or a secret; null restores the default",
        async |desk, it: SetSetting| match it
            .value
            .as_str()
            .filter(|token| Github::is_token_key(&it.key) && !token.trim().is_empty())
        {
            Some(token) => desk.reviews().save_token(&it.key, token).await.map(drop),
            None => desk.config().set(&it.key, it.value.clone()).await,
        },
    );
    table.add(
        "settings_warnings",
        Read,
        "Unusable settings, and failing background work",
        async |desk, _: Nothing| {
            Ok([desk.config().warnings().await?, desk.background_failures().await?].concat())
        },
    );
    table.add("settings_check", Local, "Tries each endpoint of a service", async |desk, it: OneService| {
        desk.check(it.service).await
    });
    table.add(
        "settings_models",
        Local,
        "The models that an endpoint offers",
        async |desk, it: OneService| desk.models(it.service).await,
    );
    table.add("settings_agents", Local, "The lines that connect MCP clients", async |desk, it: Agents| {
        desk.agent_setup(it.read_only)
    });
    table.add(
        "data_save",
        Local,
        "Writes what another command gave to a file",
        async |desk, it: SaveFile| desk.write_file(it.file, it.content.decode()?).await,
    );
    table.add("data_back_up", Local, "Writes the database to a file", async |desk, it: OneFile| {
        desk.back_up(it.file).await
    });
    table.add(
        "data_export",
        Local,
        "Exports everything, and gives the folder that it made",
        async |desk, it: OneFolder| desk.export_all(&it.folder).await,
    );
}
