//! Finds the documents among the user's files and folders, and accounts for each file that is left out.

use std::{
    collections::HashSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use futures::{FutureExt, StreamExt, future::BoxFuture, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;
use walkdir::{DirEntry, WalkDir};

use super::{Document, DocumentFault, Format, extract};
use crate::{Error, ErrorKind, Result, encoding::Encoding, text::short_hash};

const MOST_FILES: usize = 2000;
const MOST_MB: u64 = 500;
const AT_ONCE: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Skipped {
    pub path: String,
    pub reason: Error,
}

/// Gives the document that was read before under a [`Document::file_hash`].
type ReadBefore = dyn Fn(String) -> BoxFuture<'static, Result<Option<Document>>> + Send + Sync;

pub(super) async fn read_all_with(
    paths: &[PathBuf],
    encoding: Option<Encoding>,
) -> Result<(Vec<Document>, Vec<Skipped>)> {
    read_changed(paths, encoding, &|_| async { Ok(None) }.boxed()).await
}

/// Reads files, and folders in depth, in the order given and then by name. What `before` has is not parsed again.
pub(crate) async fn read_changed(
    paths: &[PathBuf],
    encoding: Option<Encoding>,
    before: &ReadBefore,
) -> Result<(Vec<Document>, Vec<Skipped>)> {
    let (paths, mut reads) = (paths.to_vec(), Vec::new());
    for (path, format) in tokio::task::spawn_blocking(move || find(&paths)).await? {
        let outcome = async move {
            let document = async { read(&path, format?, encoding, before).await }.await;
            document.map_err(|reason| Skipped { path: path.display().to_string(), reason })
        };
        reads.push(outcome.boxed());
    }
    let (mut documents, mut skipped) = (Vec::new(), Vec::new());
    for outcome in stream::iter(reads).buffered(AT_ONCE).collect::<Vec<_>>().await {
        match outcome {
            Ok(document) => documents.push(document),
            Err(skip) => skipped.push(skip),
        }
    }
    Ok((documents, skipped))
}

/// One file that the user named, so that what is wrong with it is a fault of the input.
pub(crate) async fn read_one(path: PathBuf, encoding: Option<Encoding>) -> Result<Document> {
    let reason: Error = if path.is_dir() {
        DocumentFault::Folder.into()
    } else {
        match read_all_with(&[path], encoding).await? {
            (mut documents, _) if !documents.is_empty() => return Ok(documents.remove(0)),
            (_, mut skipped) => skipped.pop().ok_or(DocumentFault::NoText)?.reason,
        }
    };
    Err(match reason.fault::<DocumentFault>() {
        Some(DocumentFault::Slow { .. }) | None => reason,
        Some(_) => Error { kind: ErrorKind::Input, ..reason },
    })
}

/// A file that came as bytes. Its `name` is only shown, and its address is `upload:NAME`.
pub(crate) async fn read_upload(name: &str, bytes: Vec<u8>, encoding: Option<Encoding>) -> Result<Document> {
    let format = Format::of_name(name).unwrap_or(Format::Text);
    if bytes.len() > format.limit_mb() << 20 {
        return Err(DocumentFault::TooLarge { limit_mb: format.limit_mb() }.into());
    }
    let mut document = extract(name.to_owned(), bytes, format, encoding).await?;
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    document.url = format!("upload:{}", utf8_percent_encode(name, ESCAPED));
    if document.title.is_empty() {
        document.title = name.to_owned();
    }
    Ok(document)
}

/// The name and size of each file that would be read. Blocks.
pub(crate) fn sizes(paths: &[PathBuf]) -> Vec<(String, u64)> {
    // A run names the files that it cannot read.
    let size = |(path, format): (PathBuf, Result<Format>)| {
        format.ok()?;
        Some((path.display().to_string(), fs::metadata(&path).ok()?.len()))
    };
    find(paths).into_iter().filter_map(size).collect()
}

fn find(roots: &[PathBuf]) -> Vec<(PathBuf, Result<Format>)> {
    let (mut found, mut seen, mut files, mut bytes) = (Vec::new(), HashSet::new(), 0, 0);
    for root in roots {
        for entry in WalkDir::new(on_disk(root)).sort_by_file_name().into_iter().filter_entry(is_content) {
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

/// Paths are stored as text, where a name that is not UTF-8 has U+FFFD for its odd bytes. This finds it again.
fn on_disk(path: &Path) -> PathBuf {
    let lossy = path.to_string_lossy().contains(char::REPLACEMENT_CHARACTER);
    let (Some(parent), Some(name), true) = (path.parent(), path.file_name(), lossy && !path.exists()) else {
        return path.to_owned();
    };
    let parent = on_disk(parent);
    // If the folder cannot be listed, or two names look the same, reading the path as given reports it.
    let entries = fs::read_dir(Path::new(".").join(&parent)).into_iter().flatten().flatten();
    let alike: Vec<_> =
        entries.map(|entry| entry.file_name()).filter(|other| name == &*other.to_string_lossy()).collect();
    parent.join(if let [only] = &alike[..] { only.as_os_str() } else { name })
}

/// Hidden files, Word's lock files and installed packages are not what anyone means by their documents.
fn is_content(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name.starts_with("~$") || name == "node_modules")
}

fn inspect(entry: &DirEntry) -> Result<(Format, u64)> {
    let metadata = fs::metadata(entry.path()).map_err(|cause| Error::reading(entry.path(), &cause))?;
    if !metadata.is_file() {
        return Err(DocumentFault::Unsupported.into());
    }
    let name = entry.file_name().to_string_lossy();
    let format = match Format::of_name(&name) {
        Some(format) => format,
        // A file that the user named is read whatever it is called, if it turns out to be text.
        None if entry.depth() == 0 => Format::Text,
        None if Format::holds_no_words(&name) => return Err(DocumentFault::Unsupported.into()),
        None => by_content(entry.path())?,
    };
    if metadata.len() > (format.limit_mb() as u64) << 20 {
        return Err(DocumentFault::TooLarge { limit_mb: format.limit_mb() }.into());
    }
    Ok((format, metadata.len()))
}

/// For a file in a folder whose name says nothing. Its start tells a program or a picture from text.
fn by_content(path: &Path) -> Result<Format> {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    read.map_err(|cause| Error::reading(path, &cause))?;
    if start.starts_with(b"%PDF-") {
        Ok(Format::Pdf)
    } else if start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none() {
        Err(DocumentFault::Unsupported.into())
    } else if String::from_utf8_lossy(&start).contains("PRIVATE KEY-----") {
        Err(DocumentFault::PrivateKey.into())
    } else {
        Ok(Format::Text)
    }
}

async fn read(
    path: &Path,
    format: Format,
    encoding: Option<Encoding>,
    before: &ReadBefore,
) -> Result<Document> {
    let whole = std::path::absolute(path).map_err(|cause| Error::reading(path, &cause))?;
    let url: String = Url::from_file_path(&whole).map_err(|()| DocumentFault::Unsupported)?.into();
    let load = move || fs::read(whole).map(|bytes| (short_hash(&bytes, 16), bytes));
    let (content, bytes) =
        tokio::task::spawn_blocking(load).await?.map_err(|cause| Error::reading(path, &cause))?;
    // Another release may read the same bytes better.
    let hash = short_hash(format!("{} {url} {encoding:?} {content}", env!("CARGO_PKG_VERSION")), 16);
    if let Some(unchanged) = before(hash.clone()).await? {
        return Ok(unchanged);
    }
    let mut document = extract(path.display().to_string(), bytes, format, encoding).await?;
    (document.url, document.file_hash) = (url, Some(hash));
    if document.title.is_empty() {
        document.title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(document)
}
