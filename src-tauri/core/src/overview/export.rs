//! Everything that the user has stored, as files that other programs read.

use std::path::{Path, PathBuf};

use tokio::fs;

use crate::{Desk, Error, Result};

impl Desk {
    /// Writes memos, reports, reviews and settings into a new folder inside `parent`, and gives that folder.
    pub async fn export_all(&self, parent: &Path) -> Result<PathBuf> {
        let name = self.clock().zoned().strftime("hermes-desk-%Y-%m-%d-%H%M%S").to_string();
        let folder = parent.join(name);
        let [memos, research, reviews] = ["memos", "research", "reviews"].map(|part| folder.join(part));
        for part in [&memos, &research, &reviews] {
            fs::create_dir_all(part).await.map_err(|cause| Error::writing(part, &cause))?;
        }
        self.memos().export_all(&memos).await?;
        self.research().export_all(&research).await?;
        self.reviews().export_all(&reviews).await?;

        let (file, settings) = (folder.join("settings.json"), self.config().settings().await?);
        let json = serde_json::to_vec_pretty(&settings)?;
        fs::write(&file, json).await.map_err(|cause| Error::writing(&file, &cause))?;
        Ok(folder)
    }
}
