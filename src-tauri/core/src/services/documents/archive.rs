//! The ZIP archive that an office file or a book is.

use std::io::{Cursor, Read};

use super::{DocumentFault, MOST_UNPACKED_MB};

pub(super) struct Archive<'a> {
    zip: zip::ZipArchive<Cursor<&'a [u8]>>,
    /// The bytes that may still be unpacked, whatever sizes the archive claims.
    room: u64,
}

const TOO_LARGE: DocumentFault = DocumentFault::UnpacksTooLarge { limit_mb: MOST_UNPACKED_MB };

/// Refuses at once an archive whose own list of sizes is over the limit.
pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, DocumentFault> {
    let zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| DocumentFault::Damaged)?;
    let room = (MOST_UNPACKED_MB as u64) << 20;
    if zip.decompressed_size().is_some_and(|size| size > u128::from(room)) {
        return Err(TOO_LARGE);
    }
    Ok(Archive { zip, room })
}

impl Archive<'_> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// `None` if the part is missing or broken.
    pub(super) fn part(&mut self, name: &str) -> Result<Option<Vec<u8>>, DocumentFault> {
        let Ok(part) = self.zip.by_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        let is_whole = part.take(self.room + 1).read_to_end(&mut bytes).is_ok();
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or(TOO_LARGE)?;
        Ok(is_whole.then_some(bytes))
    }
}
