//! Finds the documents among the user's files and folders, and accounts for each file that is left out.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use futures::{StreamExt, stream};
use url::Url;
use walkdir::{DirEntry, WalkDir};

use super::{Document, DocumentFault, Format, extract};
use crate::{Error, Result};

const MOST_FILES: usize = 2000;
const MOST_MB: u64 = 500;
const AT_ONCE: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Skipped {
    pub path: String,
    pub reason: Error,
}

/// Reads files, and folders in depth, in the order given and then by name.
pub(crate) async fn read_all(paths: &[PathBuf]) -> Result<(Vec<Document>, Vec<Skipped>)> {
    let paths = paths.to_vec();
    let found = tokio::task::spawn_blocking(move || find(&paths)).await?;
    let outcome = |(path, format): (PathBuf, Result<Format>)| async move {
        let document = async { read(&path, format?).await }.await;
        document.map_err(|reason| Skipped { path: path.display().to_string(), reason })
    };
    let (mut documents, mut skipped) = (Vec::new(), Vec::new());
    for outcome in stream::iter(found).map(outcome).buffered(AT_ONCE).collect::<Vec<_>>().await {
        match outcome {
            Ok(document) => documents.push(document),
            Err(skip) => skipped.push(skip),
        }
    }
    Ok((documents, skipped))
}

fn find(roots: &[PathBuf]) -> Vec<(PathBuf, Result<Format>)> {
    let (mut found, mut seen, mut files, mut bytes) = (Vec::new(), HashSet::new(), 0, 0);
    for root in roots {
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_content) {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() || !seen.insert(entry.path().to_owned()) => continue,
                Ok(entry) if entry.depth() == 0 && entry.path().is_dir() => continue,
                Ok(entry) => entry,
                Err(cause) => {
                    let path = cause.path().unwrap_or(root).to_owned();
                    let cause = cause.into_io_error().unwrap_or_else(|| std::io::ErrorKind::Other.into());
                    found.push((path.clone(), Err(Error::reading(&path, &cause))));
                    continue;
                }
            };
            let inspected = inspect(&entry);
            if let Ok((_, size)) = inspected {
                (files, bytes) = (files + 1, bytes + size);
            }
            if files > MOST_FILES || bytes > MOST_MB << 20 || found.len() > MOST_FILES * 5 {
                let fault = DocumentFault::TooMany { files: MOST_FILES, limit_mb: MOST_MB };
                found.push((entry.into_path(), Err(fault.into())));
                return found;
            }
            found.push((entry.into_path(), inspected.map(|(format, _)| format)));
        }
    }
    found
}

/// Hidden files, Word's lock files and installed packages are not what anyone means by their documents.
fn is_content(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name.starts_with("~$") || name == "node_modules")
}

fn inspect(entry: &DirEntry) -> Result<(Format, u64)> {
    let metadata = fs::metadata(entry.path()).map_err(|cause| Error::reading(entry.path(), &cause))?;
    // A file that the user named is read whatever it is called, if it turns out to be text.
    let format = Format::of_name(&entry.file_name().to_string_lossy())
        .or((entry.depth() == 0).then_some(Format::Text));
    let format = format.filter(|_| metadata.is_file()).ok_or(DocumentFault::Unsupported)?;
    if metadata.len() > (format.limit_mb() as u64) << 20 {
        return Err(DocumentFault::TooLarge { limit_mb: format.limit_mb() }.into());
    }
    Ok((format, metadata.len()))
}

async fn read(path: &Path, format: Format) -> Result<Document> {
    let unreadable = |cause| Error::reading(path, &cause);
    let mut document = extract(tokio::fs::read(path).await.map_err(unreadable)?, format, None).await?;
    let url = Url::from_file_path(std::path::absolute(path).map_err(unreadable)?);
    document.url = url.map_err(|()| DocumentFault::Unsupported)?.into();
    if document.title.is_empty() {
        document.title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(document)
}

#[tokio::test]
async fn a_folder_gives_its_documents_and_says_why_the_rest_were_left_out() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("a.md", &b"\xef\xbb\xbf# Tides\r\n\r\n\r\nTwo a day.\r\n"[..]),
        ("b.TXT", &encoding_rs::GBK.encode("每天两次潮汐。").0),
        (".hidden.md", b"Never read"),
        ("c.png", b"\x89PNG"),
        ("d.txt", &[1, 2, 3, 4, 5, 6, 7]),
        ("e.md", b"\n"),
        ("f.docx", b"not a zip"),
        ("g.txt", b""),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::File::create(folder.path().join("g.txt")).unwrap().set_len(11 << 20).unwrap();
    let paths = [folder.path().to_owned(), folder.path().join("a.md"), folder.path().join("gone")];
    let (documents, skipped) = read_all(&paths).await.unwrap();
    let read: Vec<_> =
        documents.iter().map(|document| (document.title.as_str(), document.text.as_str())).collect();
    assert_eq!(read, [("Tides", "# Tides\n\nTwo a day."), ("b.TXT", "每天两次潮汐。")]);
    let reasons: Vec<_> =
        skipped.iter().map(|skip| skip.reason.code.trim_start_matches("document.")).collect();
    assert_eq!(reasons, ["unsupported", "not_text", "no_text", "damaged", "too_large", "base.file_missing"]);
}
