//! The text of the files that a review reads.

use std::{fs, io::Read, path::Path};

use crate::{
    Decoded, Encoding, Error, Result,
    review::{diff::MAX_BYTES, fault::ReviewFault, rules},
};

/// Git too looks this far for a zero byte.
const SNIFFED_BYTES: usize = 8000;

/// A diff or settings file, in the encoding that it seems to have; `-` is standard input. Blocks.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(read_text_with(path, None)?.text)
}

/// As `read_text`, in `encoding` if that is given, and naming the guess if not.
pub fn read_text_with(path: &Path, encoding: Option<Encoding>) -> Result<Decoded> {
    let unreadable = |cause| Error::reading(path, &cause);
    let reader: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(fs::File::open(path).map_err(unreadable)?),
    };
    let (mut bytes, path) = (Vec::new(), path.display().to_string());
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_BYTES {
        return Err(ReviewFault::FileTooLarge { path, limit_mb: MAX_BYTES >> 20 }.into());
    }
    Decoded::from_bytes(&path, &bytes, encoding)
}

/// A repository's file, or `None` if it is binary. One that is named as code is text or an error, never binary.
pub(super) fn as_text(path: &str, bytes: &[u8], encoding: Option<Encoding>) -> Result<Option<Decoded>> {
    let may_be_binary = !rules::is_source(path);
    let is_marked = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    if may_be_binary
        && encoding.is_none()
        && !is_marked
        && bytes.iter().take(SNIFFED_BYTES).any(|byte| *byte == 0)
    {
        return Ok(None);
    }
    match Decoded::from_bytes(path, bytes, encoding) {
        Err(_) if may_be_binary && bytes.contains(&0) => Ok(None),
        decoded => decoded.map(Some),
    }
}
