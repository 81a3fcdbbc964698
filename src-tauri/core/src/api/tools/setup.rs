//! The lines that make a client start `hdesk mcp`.

use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use crate::{Desk, Error, Result};

#[derive(Debug, Serialize, TS)]
#[ts(export)]
#[non_exhaustive]
pub struct ClientSetup {
    pub client: String,
    /// Where the text goes.
    pub file: String,
    pub text: String,
}

impl Desk {
    /// Clients strip the environment, so the program and any data folder of the user's own are named in full.
    pub fn agent_setup(&self, read_only: bool) -> Result<Vec<ClientSetup>> {
        let name = format!("hdesk{}", std::env::consts::EXE_SUFFIX);
        let beside = std::env::current_exe().map_err(Error::internal)?.with_file_name(&name);
        let command = json!(if beside.exists() { beside.to_string_lossy().into_owned() } else { name });

        let folder = self.context.store.folder();
        let mut args = vec!["mcp".into()];
        args.extend(read_only.then(|| "--read-only".into()));
        if crate::DataFolder::of_platform().as_deref() != Some(folder) {
            args.extend(["--data-dir".into(), folder.to_string_lossy()]);
        }
        let args = json!(args);

        // A JSON string or list is also one in YAML and in TOML.
        let yaml = format!("mcp_servers:\n  hdesk:\n    command: {command}\n    args: {args}");
        let toml = format!("[mcp_servers.hdesk]\ncommand = {command}\nargs = {args}");
        let server = json!({ "hdesk": { "type": "stdio", "command": command, "args": args } });
        let clients = [
            ("Hermes Agent", "~/.hermes/config.yaml", yaml),
            ("Claude Code", ".mcp.json", format!("{:#}", json!({ "mcpServers": server }))),
            ("VS Code", ".vscode/mcp.json", format!("{:#}", json!({ "servers": server }))),
            ("Codex", "~/.codex/config.toml", toml),
        ];
        Ok(Vec::from(clients.map(|(client, file, text)| ClientSetup {
            client: client.into(),
            file: file.into(),
            text,
        })))
    }
}
