//! The text of a PDF, page by page. The parser can panic, loop or overflow its stack, so it runs in a child.

use std::{
    io::{self, Read},
    panic::{self, AssertUnwindSafe},
    process::{self, Stdio},
};

use serde::{Deserialize, Serialize};
use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore};

use super::{Document, DocumentFault, LONGEST_TEXT_MB, PATIENCE, tidy};
use crate::{Error, Result};

const ARGUMENT: &str = "--extract-pdf-text";

static CHILDREN: Semaphore = Semaphore::const_new(3);

#[derive(Serialize, Deserialize)]
enum Extracted {
    /// A page that the parser failed on is `None`.
    Pages(Vec<Option<String>>),
    Locked,
    Damaged,
}

pub(super) async fn read(bytes: Vec<u8>) -> Result<Document> {
    let _turn = CHILDREN.acquire().await.map_err(Error::internal)?;
    let slow = |_| DocumentFault::Slow { seconds: PATIENCE.as_secs() };
    let output =
        tokio::time::timeout(PATIENCE, ask_child(bytes)).await.map_err(slow)?.map_err(Error::internal)?;
    let pages = match serde_json::from_slice(&output).map_err(|_| DocumentFault::PdfUnreadable)? {
        Extracted::Pages(pages) => pages,
        Extracted::Locked => return Err(DocumentFault::PdfLocked.into()),
        Extracted::Damaged => return Err(DocumentFault::Damaged.into()),
    };
    let mut document = Document::default();
    for page in &pages {
        document.page_starts.push(document.text.len());
        if let Some(text) = page.as_ref().filter(|text| !text.is_empty()) {
            document.text.extend([text, "\n\n"]);
        }
    }
    // A few lost pages are put up with; with most of them gone, the rest would misrepresent the file.
    if pages.iter().filter(|page| page.is_none()).count() * 2 > pages.len() {
        return Err(DocumentFault::PdfUnreadable.into());
    }
    if document.text.is_empty() {
        return Err(DocumentFault::PdfScanned.into());
    }
    Ok(document)
}

async fn ask_child(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(&bytes).await?;
    }
    Ok(child.wait_with_output().await?.stdout)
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
    let mut bytes = Vec::new();
    let served = io::stdin()
        .read_to_end(&mut bytes)
        .and_then(|_| Ok(serde_json::to_writer(io::stdout(), &extract(&bytes))?));
    process::exit(served.and_then(|()| io::Write::flush(&mut io::stdout())).map_or(1, |()| 0));
}

fn extract(bytes: &[u8]) -> Extracted {
    let Ok(mut file) = pdf_extract::Document::load_mem(bytes) else { return Extracted::Damaged };
    if file.is_encrypted() && file.decrypt("").is_err() {
        return Extracted::Locked;
    }
    let (mut pages, mut size) = (Vec::new(), 0);
    for number in file.get_pages().into_keys() {
        let page = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut text = String::new();
            let mut output = pdf_extract::PlainTextOutput::new(&mut text);
            pdf_extract::output_doc_page(&file, &mut output, number).ok()?;
            Some(without_ligatures(&tidy(&text)))
        }));
        let page = page.ok().flatten();
        size += page.as_ref().map_or(0, String::len);
        pages.push(page);
        // Enough for the parent to refuse it as too long.
        if size > LONGEST_TEXT_MB << 20 {
            break;
        }
    }
    if pages.is_empty() { Extracted::Damaged } else { Extracted::Pages(pages) }
}

/// A model quotes "efficient" with three letters where typesetting has one.
fn without_ligatures(text: &str) -> String {
    let ligatures = [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];
    ligatures.iter().fold(text.to_owned(), |text, (ligature, letters)| text.replace(*ligature, letters))
}
