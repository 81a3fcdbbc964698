//! Commands that import and export memos: by a path on this computer, or by the file's bytes from any device.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Access::{Local, Read, Write},
    FileBytes, Nothing, Table,
};
use crate::{
    Desk, Encoding, Result,
    memo::{ExportFormat, ImportId, MemoFile},
};

const ROWS_PREVIEWED: usize = 2000;

#[derive(Deserialize, TS, JsonSchema)]
struct Import {
    file: PathBuf,
    encoding: Option<Encoding>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Upload {
    upload: FileBytes,
    encoding: Option<Encoding>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneImport {
    id: ImportId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Export {
    format: ExportFormat,
    file: PathBuf,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Download {
    format: ExportFormat,
}

#[derive(Serialize, TS)]
#[ts(export, export_to = "memos/")]
struct MemoDownload {
    content: FileBytes,
    count: usize,
}

impl Upload {
    fn file(&self) -> Result<MemoFile> {
        Ok(MemoFile::Uploaded { name: self.upload.name.clone(), bytes: self.upload.decode()? })
    }
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add(
        "memo_import_preview",
        Local,
        "What each row of a file would become",
        async |desk, it: Import| {
            desk.memos().preview_file(MemoFile::At(it.file), it.encoding, ROWS_PREVIEWED).await
        },
    );
    table.add("memo_import", Local, "Imports a file of memos", async |desk, it: Import| {
        desk.memos().import_file(MemoFile::At(it.file), it.encoding).await
    });
    table.add(
        "memo_upload_preview",
        Read,
        "What each row of an uploaded file would become",
        async |desk, it: Upload| desk.memos().preview_file(it.file()?, it.encoding, ROWS_PREVIEWED).await,
    );
    table.add("memo_upload", Write, "Imports an uploaded file of memos", async |desk, it: Upload| {
        desk.memos().import_file(it.file()?, it.encoding).await
    });
    table.add("memo_imports", Read, "The imports that can be undone", async |desk, _: Nothing| {
        desk.memos().imports().await
    });
    table.add(
        "memo_undo_import",
        Write,
        "Removes an import's unchanged memos",
        async |desk, it: OneImport| desk.memos().undo_import(Some(it.id)).await,
    );
    table.add(
        "memo_export",
        Local,
        "Writes all memos to a file, and counts them",
        async |desk, it: Export| {
            let (text, count) = desk.memos().export_in_full(it.format).await?;
            desk.write_file(it.file, text.into_bytes()).await.map(|()| count)
        },
    );
    table.add("memo_download", Read, "All memos as a file", async |desk, it: Download| {
        let exported = desk.memos().export_in_full(it.format).await;
        exported.map(|(text, count)| MemoDownload {
            content: FileBytes::new(it.format.file_name(), text.as_bytes()),
            count,
        })
    });
}
