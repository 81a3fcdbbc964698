//! `hdesk config`.

use std::io::Read;

use clap::Subcommand;
use hermes_core::{Desk, Error, Result};
use serde_json::{Value, json};

use crate::output::{Output, plain, table};

/// More than any setting may hold, so that the core is the one to refuse it.
const MOST_READ: u64 = 1 << 20;

#[derive(Subcommand)]
pub enum Command {
    /// Print one setting; a key or token is never printed
    Get { key: String },
    /// Change one setting, key or token
    Set {
        key: String,
        /// Lists are separated by commas. "-" reads standard input, which keeps a key out of the shell's history
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Return a setting to its default, or remove a key or token
    Unset { key: String },
    /// Print all settings
    List,
}

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<()> {
    let config = desk.config();
    let (key, value) = match command {
        Command::Get { key } => {
            let value = config.get(&key).await?;
            out.result(&value, || for_people(&value, out));
            return Ok(());
        }
        Command::List => {
            let list = config.list().await?;
            let row =
                |(key, value): (&String, &Value)| vec![plain(key), for_people(value, out).replace('\n', " ")];
            out.result(&list, || table(&list.iter().map(row).collect::<Vec<_>>()));
            return Ok(());
        }
        Command::Set { key, value } if value == "-" => {
            let text = std::io::read_to_string(std::io::stdin().take(MOST_READ));
            (key, text.map_err(|cause| Error::reading("-".as_ref(), &cause))?.into())
        }
        Command::Set { key, value } => (key, value.into()),
        Command::Unset { key } => (key, Value::Null),
    };
    config.set(&key, value).await?;
    if let Some(variable) = config.view().await?.overridden.get(&key) {
        out.note(&out.text("cli.overridden", &[("variable", variable)]));
    }
    out.result(&json!({ "key": key, "value": config.get(&key).await? }), String::new);
    Ok(())
}

fn for_people(value: &Value, out: &Output) -> String {
    match (value, value["secret"].as_str()) {
        (_, Some(place)) => format!("({})", out.text(&format!("settings.secret.{place}"), &[])),
        (Value::Null, _) => String::new(),
        (Value::String(text), _) => plain(text),
        (Value::Array(items), _) => {
            items.iter().map(|item| for_people(item, out)).collect::<Vec<_>>().join(",")
        }
        _ => plain(&value.to_string()),
    }
}
