//! What each row of a file would become, and what would be lost. Nothing is saved.

use std::path::Path;

use serde::Serialize;
use ts_rs::TS;

use super::{
    ImportOptions, Imported,
    draft::{Draft, Found, ImportSource},
    import::MemoFile,
    twins::already_here,
};
use crate::{
    Encoding, Moment, Result,
    memo::{MemoContext, Memos, category::Category, time::Event},
    text::clip,
};

const LONGEST_TEXT: usize = 300;
const FIRINGS_SHOWN: usize = 3;

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct ImportPreview {
    pub source: ImportSource,
    #[serde(flatten)]
    pub counts: Imported,
    /// Of the notes, those about the file as a whole. The others are in `rows`.
    pub remarks: Vec<String>,
    /// How many rows the file has, and how many of them lose something.
    pub total: usize,
    pub lossy: usize,
    pub rows: Vec<PreviewRow>,
    /// Some lines of a file whose encoding was guessed or chosen.
    pub sample: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct PreviewRow {
    pub line: usize,
    /// The start of the memo's text. None if the row gives no memo.
    pub content: Option<String>,
    pub category: Option<Category>,
    pub done: bool,
    /// It is here already, and would be skipped.
    pub is_here: bool,
    pub event: Option<Event>,
    pub repeat_text: Option<String>,
    /// The first few to come.
    pub firings: Vec<Moment>,
    /// In the user's language.
    pub lost: Vec<String>,
}

impl Memos {
    /// With every row of the file.
    pub async fn preview_import(&self, path: &Path, options: ImportOptions) -> Result<ImportPreview> {
        self.preview_file(MemoFile::At(path.to_owned()), options.encoding, usize::MAX).await
    }

    /// With the first `most` rows, and the first `most` that lose something.
    pub(crate) async fn preview_file(
        &self,
        file: MemoFile,
        encoding: Option<Encoding>,
        most: usize,
    ) -> Result<ImportPreview> {
        let (Found { source, drafts, notes: remarks, losses }, sample) =
            self.read_file(file, encoding).await?;
        self.query(move |db, context| {
            let here =
                already_here(db, &Vec::from_iter(drafts.iter().filter_map(|draft| draft.record.as_ref())))?;
            let skipped = here.iter().filter(|is_here| **is_here).count();
            let notes = [remarks.clone(), losses].concat();
            let counts = Imported { imported: here.len() - skipped, skipped, notes };
            let (mut here, mut rows, mut lossy) = (here.into_iter(), Vec::new(), 0);
            for (index, draft) in drafts.iter().enumerate() {
                let is_here = draft.record.is_some() && here.next() == Some(true);
                if index < most || (lossy < most && !draft.lost.is_empty()) {
                    rows.push(row(draft, is_here, context));
                }
                lossy += usize::from(!draft.lost.is_empty());
            }
            Ok(ImportPreview { source, counts, remarks, total: drafts.len(), lossy, rows, sample })
        })
        .await
    }
}

fn row(draft: &Draft, is_here: bool, context: &MemoContext) -> PreviewRow {
    let (zone, calendar, language) =
        (context.now.time_zone(), context.calendar(), context.preferences.language);
    let record = draft.record.as_ref();
    let (reminder, live) =
        (record.and_then(|it| it.reminder.as_ref()), record.and_then(|it| it.live_reminder()));
    PreviewRow {
        line: draft.line,
        content: record.map(|it| clip(&it.content, LONGEST_TEXT)),
        category: record.map(|it| it.category),
        done: record.is_some_and(|it| it.done_at.is_some()),
        is_here,
        event: reminder.and_then(|it| it.present_event(zone, calendar)),
        repeat_text: reminder.and_then(|it| it.plan.repeat_text(language)),
        firings: live.map(|it| it.firings(FIRINGS_SHOWN, zone, calendar)).unwrap_or_default(),
        lost: draft.lost.iter().map(|loss| loss.text(language)).collect(),
    }
}
