//! Asks the GitHub CLI for the token of its login. Runs only when the user asks for it.

use std::{process::Stdio, time::Duration};

use tokio::process::Command;

use super::GithubFault;
use crate::{Result, redact::Secret};

/// An app started from the macOS Dock does not have the shell's PATH.
const PROGRAMS: [&str; 3] = ["gh", "/opt/homebrew/bin/gh", "/usr/local/bin/gh"];
/// Long enough to answer a keyring's prompt.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) async fn gh_token(host: &str) -> Result<Secret> {
    let signed_out = || GithubFault::GhSignedOut { host: host.to_owned() };
    for program in PROGRAMS {
        let mut command = Command::new(program);
        command.args(["auth", "token", "--hostname", host]).stdin(Stdio::null()).kill_on_drop(true);
        #[cfg(windows)]
        command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
        let Ok(output) = tokio::time::timeout(PATIENCE, command.output()).await.map_err(|_| signed_out())?
        else {
            continue;
        };
        let token = Secret::new(&String::from_utf8_lossy(&output.stdout));
        let found = output.status.success() && !token.expose().is_empty();
        return if found { Ok(token) } else { Err(signed_out().into()) };
    }
    Err(GithubFault::GhMissing.into())
}
