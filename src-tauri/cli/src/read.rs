//! `hdesk read`: a document as Markdown, with what was not read of it.

use std::path::PathBuf;

use clap::Args;
use hermes_core::{Desk, Encoding, Result};

use crate::output::{Exit, Output, plain};

#[derive(Args)]
pub struct Read {
    /// A PDF, Word, Excel, PowerPoint, EPUB, HTML, Markdown, CSV or text file, or its web address
    #[arg(value_name = "PATH_OR_URL")]
    address: PathBuf,
    /// The encoding of a text file or page, such as gbk, in place of the declared or guessed one
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Also read addresses on this computer or its network
    #[arg(long)]
    allow_private_hosts: bool,
}

pub async fn run(command: Read, desk: &Desk, out: &Output) -> Result<Exit> {
    let document = desk.read_document(command.address, command.encoding, command.allow_private_hosts).await?;
    document.warnings.iter().for_each(|warning| out.warn(warning));
    out.result(&document, || plain(&document.text));
    Ok(Exit::Done)
}
