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
use crate::{Error, Result, encoding::Encoding};

const MOST_FILES: usize = 2000;
const MOST_MB: u64 = 500;
const AT_ONCE: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Skipped {
    pub path: String,
    pub reason: Error,
}

/// Reads files, and folders in depth, in the order given and then by name.
pub(crate) async fn read_all_with(
    paths: &[PathBuf],
    encoding: Option<Encoding>,
) -> Result<(Vec<Document>, Vec<Skipped>)> {
    let paths = paths.to_vec();
    let found = tokio::task::spawn_blocking(move || find(&paths)).await?;
    let outcome = |(path, format): (PathBuf, Result<Format>)| async move {
        let document = async { read(&path, format?, encoding).await }.await;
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
    // A file that the user named is read whatever it is called, if it turns out to be text.
    let format = Format::of_name(&entry.file_name().to_string_lossy())
        .or((entry.depth() == 0).then_some(Format::Text));
    let format = format.filter(|_| metadata.is_file()).ok_or(DocumentFault::Unsupported)?;
    if metadata.len() > (format.limit_mb() as u64) << 20 {
        return Err(DocumentFault::TooLarge { limit_mb: format.limit_mb() }.into());
    }
    Ok((format, metadata.len()))
}

async fn read(path: &Path, format: Format, encoding: Option<Encoding>) -> Result<Document> {
    let unreadable = |cause| Error::reading(path, &cause);
    let bytes = tokio::fs::read(path).await.map_err(unreadable)?;
    let mut document = extract(path.display().to_string(), bytes, format, encoding).await?;
    let url = Url::from_file_path(std::path::absolute(path).map_err(unreadable)?);
    document.url = url.map_err(|()| DocumentFault::Unsupported)?.into();
    if document.title.is_empty() {
        document.title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(document)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_folder_gives_its_documents_and_says_why_the_rest_were_left_out() {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in [
            ("a.md", &b"\xef\xbb\xbf# Tides\r\n\r\n\r\nTwo a day.\r\n"[..]),
            ("b.TXT", &encoding_rs::GBK.encode("每天有两次潮汐，涨落的时间各不相同。").0),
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
        let (documents, skipped) = read_all_with(&paths, None).await.unwrap();
        let read: Vec<_> =
            documents.iter().map(|document| (document.title.as_str(), document.text.as_str())).collect();
        assert_eq!(
            read,
            [("Tides", "# Tides\n\nTwo a day."), ("b.TXT", "每天有两次潮汐，涨落的时间各不相同。")]
        );
        let reasons: Vec<_> =
            skipped.iter().map(|skip| skip.reason.code.trim_start_matches("document.")).collect();
        assert_eq!(
            reasons,
            ["unsupported", "not_text", "no_text", "damaged", "too_large", "base.file_missing"]
        );
    }

    #[tokio::test]
    async fn a_guessed_encoding_is_named_and_a_given_one_is_obeyed() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("a.txt")];
        for (label, text) in [("windows-1252", "ações e informação"), ("euc-kr", "우유 사기\n내일 회의")]
        {
            let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
            fs::write(&paths[0], encoding.encode(text).0).unwrap();
            let guessed = read_all_with(&paths, None).await.unwrap().0.remove(0);
            assert_eq!(
                (guessed.text.as_str(), guessed.warnings[0].code.as_str()),
                (text, "base.encoding_guessed")
            );
            let told = read_all_with(&paths, label.parse().ok()).await.unwrap().0.remove(0);
            assert_eq!((told.text.as_str(), told.warnings), (text, Vec::new()));
            let (_, skipped) = read_all_with(&paths, "utf-8".parse().ok()).await.unwrap();
            assert_eq!(skipped[0].reason.code, "base.wrong_encoding");
        }
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_name_that_is_not_utf_8_is_found_again_from_its_text() {
        use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(OsStr::from_bytes(b"\xb3\xb1/caf\xe9.txt"));
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(&path, "Two a day.").unwrap();
        let (documents, _) = read_all_with(&[path.display().to_string().into()], None).await.unwrap();
        assert_eq!(documents[0].text, "Two a day.");
    }
}
