//! The child process that reads one PDF, within limits of time and memory.

use std::{
    io::{self, Read, Write},
    process::{self, Output, Stdio},
};

use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore};

use crate::{
    Error, Result,
    services::documents::{Document, DocumentFault, MOST_MEMORY_MB, PATIENCE},
};

const ARGUMENT: &str = "--extract-pdf-text";

static CHILDREN: Semaphore = Semaphore::const_new(3);

pub(in crate::services::documents) async fn read(bytes: Vec<u8>) -> Result<Document> {
    let _turn = CHILDREN.acquire().await.map_err(Error::internal)?;
    let slow = |_| DocumentFault::Slow { seconds: PATIENCE.as_secs() };
    let output =
        tokio::time::timeout(PATIENCE, ask_child(bytes)).await.map_err(slow)?.map_err(Error::internal)?;
    match serde_json::from_slice::<Result<Document>>(&output.stdout) {
        Ok(outcome) => outcome,
        // These are the last words of a Rust program that was refused memory.
        Err(_) if String::from_utf8_lossy(&output.stderr).contains("memory allocation of") => {
            Err(DocumentFault::TooMuchMemory { limit_mb: MOST_MEMORY_MB }.into())
        }
        Err(_) => Err(DocumentFault::PdfUnreadable.into()),
    }
}

async fn ask_child(bytes: Vec<u8>) -> io::Result<Output> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(&bytes).await?;
    }
    child.wait_with_output().await
}

/// If this process was started to extract a PDF, does so and exits. Both binaries call this first.
pub fn serve_child_process() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    // A parent that was killed can no longer end a parser that loops.
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE * 2);
        process::exit(1);
    });
    process::exit(serve().map_or(1, |()| 0));
}

fn serve() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    limit_memory()?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let outcome = super::extract(&bytes).map_err(Error::from);
    io::stdout().write_all(&serde_json::to_vec(&outcome)?)?;
    io::stdout().flush()
}

#[cfg(target_os = "linux")]
fn limit_memory() -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Data).current.unwrap_or(u64::MAX).min((MOST_MEMORY_MB as u64) << 20);
    // Running out must not leave a gigabyte of the user's document on the disk.
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    Ok(setrlimit(Resource::Data, Rlimit { current: Some(limit), maximum: Some(limit) })?)
}
