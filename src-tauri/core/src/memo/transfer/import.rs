//! Reads a file of memos in whichever format it has, and saves them.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use serde::Serialize;
use ts_rs::TS;

use super::{
    FileFault, ImportId,
    draft::{Found, Importer},
    fields, flomo, ics, json, markdown,
    row::Rows,
    table, ticktick, todoist,
};
use crate::{Decoded, Encoding, Error, Result, memo::Memos};

const LARGEST_FILE_MB: u64 = 100;
const SAMPLE_CHARACTERS: usize = 600;
/// How archives, spreadsheets, word processors and PDF start.
const OTHER_FORMATS: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-"];

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// In place of a guess.
    pub encoding: Option<Encoding>,
    /// Gives the same counts and notes, and saves nothing.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemosImported")]
pub struct Imported {
    pub imported: usize,
    /// Memos that were here already.
    pub skipped: usize,
    /// What was assumed or lost, in the user's language.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub notes: Vec<String>,
}

#[derive(Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub(crate) struct FinishedImport {
    #[serde(flatten)]
    counts: Imported,
    /// By which it is undone. None if nothing was saved.
    id: Option<ImportId>,
}

pub(crate) enum MemoFile {
    At(PathBuf),
    Uploaded { name: String, bytes: Vec<u8> },
}

impl Memos {
    pub async fn import(&self, path: &Path) -> Result<Imported> {
        self.import_with(path, ImportOptions::default()).await
    }

    pub async fn import_with(&self, path: &Path, options: ImportOptions) -> Result<Imported> {
        let file = MemoFile::At(path.to_owned());
        Ok(match options.dry_run {
            true => self.preview_file(file, options.encoding, 0).await?.counts,
            false => self.import_file(file, options.encoding).await?.counts,
        })
    }

    pub(crate) async fn import_file(
        &self,
        file: MemoFile,
        encoding: Option<Encoding>,
    ) -> Result<FinishedImport> {
        let name = Path::new(&file.name()).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (Found { drafts, notes, losses, .. }, _) = self.read_file(file, encoding).await?;
        let (counts, id) =
            self.save_new(name, drafts.into_iter().filter_map(|draft| draft.record).collect()).await?;
        Ok(FinishedImport { counts: Imported { notes: [notes, losses].concat(), ..counts }, id })
    }

    /// Also gives, if the encoding was guessed or chosen, some lines by which a person can judge it.
    pub(super) async fn read_file(
        &self,
        file: MemoFile,
        encoding: Option<Encoding>,
    ) -> Result<(Found, Option<String>)> {
        let (context, memos) = (self.memo_context().await?, self.clone());
        let learned = self.context.store.read(move |db| memos.learned(db)).await?;
        let read = move || -> Result<_> {
            let name = file.name();
            let Decoded { text, guess } = Decoded::from_bytes(&name, &file.bytes()?, encoding)?;
            let sample = (guess.is_some() || encoding.is_some()).then(|| sample(&text));
            let mut found = find(&name, text, &Importer { context: &context, learned: &learned })?;
            found.notes.splice(..0, guess.map(|guess| guess.message(context.preferences.language)));
            Ok((found, sample))
        };
        tokio::task::spawn_blocking(read).await?
    }
}

impl MemoFile {
    fn name(&self) -> String {
        match self {
            Self::At(path) => path.display().to_string(),
            Self::Uploaded { name, .. } => crate::text::clip(name, 200),
        }
    }

    fn bytes(self) -> Result<Vec<u8>> {
        let bytes = match self {
            Self::At(path) => read_whole(&path)?,
            Self::Uploaded { bytes, .. } => bytes,
        };
        if OTHER_FORMATS.iter().any(|start| bytes.starts_with(start)) {
            return Err(FileFault::NotText.into());
        }
        Ok(ics::with_whole_characters(bytes))
    }
}

fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::reading(path, &cause);
    let (file, most, mut bytes) = (File::open(path).map_err(unreadable)?, LARGEST_FILE_MB << 20, Vec::new());
    // A pipe has no size to ask for, so the reading is capped too.
    if file.metadata().map_err(unreadable)?.len() > most
        || file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most
    {
        return Err(FileFault::TooLarge { limit_mb: LARGEST_FILE_MB }.into());
    }
    Ok(bytes)
}

/// The first lines that are not plain ASCII.
fn sample(text: &str) -> String {
    let all_are_ascii = text.is_ascii();
    let telling = text.split_inclusive('\n').filter(|line| all_are_ascii || !line.is_ascii());
    telling.flat_map(str::chars).take(SAMPLE_CHARACTERS).collect()
}

/// The text tells the format. The name's ending only settles a doubt.
pub(super) fn find(name: &str, text: String, importer: &Importer) -> Result<Found, FileFault> {
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if ics::is_calendar(text) {
        ics::read(text, importer)
    } else if flomo::is_page(text) {
        flomo::read(text, importer)
    } else if json::start(text).is_some() {
        fields::read(json::rows(text)?, importer)
    } else if let Some(sheet) = ticktick::header(text) {
        ticktick::read(text, &sheet, importer)
    } else if let Some(sheet) = todoist::header(text) {
        todoist::read(text, &sheet, importer)
    } else {
        fields::read(rows(name, text, importer)?, importer)
    }
}

fn rows(name: &str, text: &str, importer: &Importer) -> Result<Rows, FileFault> {
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let header = table::header(text);
    match extension.as_str() {
        _ if header.as_ref().is_some_and(|header| header.own_columns() > 1) => table::rows(text),
        "json" | "jsonl" => json::rows(text),
        "csv" | "tsv" => table::rows(text),
        "ics" | "ical" => Err(FileFault::NotCalendar),
        _ => {
            let (times, zone) = (importer.timestamps([].into_iter()), importer.context.now.time_zone());
            match markdown::rows(text, |time| times.parse(time, zone).is_some()) {
                Err(FileFault::NoList) if header.is_some() => table::rows(text),
                list => list,
            }
        }
    }
}
