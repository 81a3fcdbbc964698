//! The command table: all that a window may ask of the engine, each command declared once.

mod app;
mod bindings;
mod devices;
mod feishu;
mod file_bytes;
mod finish;
mod inbox;
mod kept;
mod memo;
mod memo_changes;
mod memo_files;
mod memo_lists;
mod reports;
mod research;
mod research_runs;
mod review;
mod table;
mod tools;
mod webhook;

use std::sync::LazyLock;

pub(crate) use file_bytes::FileBytes;
pub use table::{Access, Description, Nothing, Table};
pub use tools::{Agent, ClientSetup, tools};

use crate::Desk;

/// The engine's commands.
pub fn commands() -> &'static Table<Desk> {
    static TABLE: LazyLock<Table<Desk>> = LazyLock::new(|| {
        let mut table = Table::default();
        for add_to in [
            app::add_to,
            devices::add_to,
            feishu::add_to,
            kept::add_to,
            memo::add_to,
            memo_files::add_to,
            memo_lists::add_to,
            memo_changes::add_to,
            reports::add_to,
            research::add_to,
            research_runs::add_to,
            review::add_to,
            inbox::add_to,
            webhook::add_to,
            finish::add_to,
        ] {
            add_to(&mut table);
        }
        table
    });
    &TABLE
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Options, Result};

    const GRANTS: [Access; 5] =
        [Access::Capture, Access::Read, Access::Write, Access::Publish, Access::Local];

    async fn desk() -> (tempfile::TempDir, Desk) {
        let folder = tempfile::tempdir().unwrap();
        let options = Options { data_dir: Some(folder.path().to_owned()), ..Options::default() };
        (folder, Desk::open(options).await.unwrap())
    }

    /// The error for an input that no command takes, so that none of them runs.
    async fn refusal(desk: &Desk, grant: Access, name: &str) -> String {
        let outcome: Result<()> = match commands().commands[name].is_stream {
            true => commands().follow(desk.clone(), grant, name, json!(7), |_| true).await,
            false => commands().call(desk.clone(), grant, name, json!(7)).await.map(drop),
        };
        outcome.unwrap_err().code
    }

    #[tokio::test]
    async fn every_command_refuses_each_lower_grant_before_it_reads_its_input() {
        let (_folder, desk) = desk().await;
        for (name, access) in commands().list() {
            for grant in GRANTS {
                let expected = if grant < access { "api.forbidden" } else { "api.bad_input" };
                assert_eq!(refusal(&desk, grant, name).await, expected, "{name} with {grant:?}");
            }
        }
    }

    #[test]
    fn the_capture_window_gets_only_its_own_commands_and_a_path_needs_the_highest_grant() {
        let lowest = commands().list().filter(|(_, access)| *access == Access::Capture).map(|(name, _)| name);
        assert_eq!(
            Vec::from_iter(lowest),
            ["app_draft", "app_keep_draft", "capture_read", "capture_save", "capture_split"]
        );
        for (name, command) in &commands().commands {
            let input = (command.signature)(&ts_rs::Config::new()).input;
            let names_a_path =
                [" file:", " folder:", "Target", "TaskOptions"].iter().any(|it| input.contains(it));
            assert!(!names_a_path || command.access == Access::Local, "{name}");
        }
    }

    #[tokio::test]
    async fn json_goes_in_and_comes_out() {
        let (_folder, desk) = desk().await;
        let call = async |name, input| commands().call(desk.clone(), Access::Read, name, input).await;
        let saved = call("capture_save", json!({ "memo": { "content": "买牛奶" } })).await.unwrap();
        assert_eq!(call("memo_get", json!({ "id": saved["id"] })).await.unwrap()["content"], "买牛奶");
        assert!(call("memo_get", json!({})).await.unwrap_err().to_string().contains("missing field `id`"));
        assert_eq!(call("memo_gets", json!({})).await.unwrap_err().code, "api.unknown");
    }

    #[test]
    fn every_input_is_described_as_an_object() {
        for command in commands().describe() {
            assert_eq!(command.input["type"], "object", "{}", command.name);
        }
        let get = commands().describe().find(|command| command.name == "memo_get").unwrap();
        assert_eq!(get.input["required"], json!(["id"]));
        assert_eq!(get.input["properties"]["id"]["type"], "integer");
    }

    #[test]
    fn faults_are_worded() {
        crate::error::assert_worded::<table::ApiFault>();
    }

    #[test]
    fn export_bindings_of_the_table() {
        commands().write_bindings("Core").unwrap();
    }
}
