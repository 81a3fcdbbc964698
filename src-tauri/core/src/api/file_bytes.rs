//! A file inside a command's JSON: how a device uploads and downloads, since it may name no path.

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ErrorKind, Result, error::Fault};

/// The server allows a larger body to a command whose input holds one of these.
const MOST_MB: usize = 32;

#[derive(Serialize, Deserialize, TS, JsonSchema)]
#[ts(export)]
pub(crate) struct FileBytes {
    /// The sender's word for it, and never a path.
    pub name: String,
    base64: String,
}

impl FileBytes {
    pub(crate) fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { name: name.into(), base64: STANDARD.encode(bytes) }
    }

    pub(crate) fn decode(&self) -> Result<Vec<u8>> {
        if self.base64.len() / 4 * 3 > (MOST_MB << 20) + 2 {
            return Err(UploadFault::TooLarge { limit_mb: MOST_MB }.into());
        }
        STANDARD.decode(&self.base64).map_err(|_| UploadFault::NotBase64 { name: self.name.clone() }.into())
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum UploadFault {
    TooLarge { limit_mb: usize },
    NotBase64 { name: String },
}

impl Fault for UploadFault {
    const AREA: &'static str = "upload";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_and_other_text_is_refused_by_name() {
        assert_eq!(FileBytes::new("a.bin", &[0, 255, 7]).decode().unwrap(), [0, 255, 7]);
        let with = |base64: String| FileBytes { name: "a.pdf".into(), base64 }.decode().unwrap_err();
        assert!(with("not base64!".into()).to_string().contains("a.pdf"));
        assert_eq!(with("A".repeat(48 << 20)).code, "upload.too_large");
        crate::error::assert_worded::<UploadFault>();
    }
}
