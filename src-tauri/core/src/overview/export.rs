//! Everything that the user has stored, as files that other programs read.

use std::path::{Path, PathBuf};

use tokio::fs;

use crate::{Desk, Error, Result, store::Unfinished};

impl Desk {
    /// Writes memos, reports, reviews and settings into a new folder inside `parent`, and gives that folder.
    /// It appears whole or not at all.
    pub async fn export_all(&self, parent: &Path) -> Result<PathBuf> {
        let failed = |cause| Error::writing(parent, &cause);
        fs::create_dir_all(parent).await.map_err(failed)?;
        let draft = Unfinished::inside(parent).map_err(failed)?;
        let [memos, research, reviews] = ["memos", "research", "reviews"].map(|part| draft.path().join(part));
        for part in [&memos, &research, &reviews] {
            fs::create_dir_all(part).await.map_err(failed)?;
        }
        self.memos().export_all(&memos).await?;
        self.research().export_all(&research).await?;
        self.reviews().export_all(&reviews).await?;
        let settings = serde_json::to_vec_pretty(&self.config().settings().await?)?;
        self.write_file(draft.path().join("settings.json"), settings).await?;

        let name = self.clock().zoned().strftime("hermes-desk-%Y-%m-%d-%H%M%S").to_string();
        let mut folder = parent.join(&name);
        for count in 2.. {
            if !folder.exists() {
                break;
            }
            folder.set_file_name(format!("{name}-{count}"));
        }
        fs::rename(draft.path(), &folder).await.map_err(failed)?;
        Ok(folder)
    }
}
