//! Starts research for a caller who is not at this computer, and so may name none of its paths or private hosts.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;
use url::Url;

use super::{
    Depth, EventKind, Origin, Phase, Research, Started, TaskOptions,
    fault::ResearchFault,
    pipeline, prose,
    rows::{
        sources::{self, NewPage},
        timeline,
        versions::Version,
    },
};
use crate::{
    Encoding, Moment, Result,
    services::{Document, documents},
    store::Tx,
};

const MOST_UPLOADS: usize = 20;
const MOST_UPLOADED_MB: usize = 20;
const LONGEST_NAME: usize = 200;

/// What is absent comes from the settings.
#[derive(Default, Deserialize, TS, JsonSchema)]
pub(crate) struct NewTask {
    /// What to find out.
    pub goal: String,
    #[ts(optional = nullable)]
    pub depth: Option<Depth>,
    /// The report's language, as a code or a name, in place of the goal's.
    #[ts(optional = nullable)]
    pub language: Option<String>,
    /// Leave out what is known to be published before this day (`YYYY-MM-DD`).
    #[ts(as = "Option<String>", optional = nullable)]
    #[schemars(with = "Option<String>")]
    pub since: Option<Date>,
    #[ts(optional = nullable)]
    pub include_domains: Option<Vec<String>>,
    #[ts(optional = nullable)]
    pub exclude_domains: Option<Vec<String>>,
    /// Tokens that one version may spend in all; 0 for no limit.
    #[ts(optional = nullable)]
    pub token_budget: Option<u32>,
    /// Wait after Plan until the user has accepted or edited it.
    #[ts(optional = nullable)]
    pub review_plan: Option<bool>,
    /// Read only the uploads and addresses, with no search and no knowledge base.
    #[ts(optional = nullable)]
    pub docs_only: Option<bool>,
    /// Public web pages to read.
    #[ts(optional = nullable)]
    pub addresses: Option<Vec<String>>,
    /// That of uploaded text, in place of a guess.
    #[ts(optional = nullable)]
    pub encoding: Option<Encoding>,
}

impl Research {
    /// `uploads` are names and bytes. If one cannot be read, nothing is started.
    pub(crate) async fn start_new(&self, task: NewTask, uploads: Vec<(String, Vec<u8>)>) -> Result<Started> {
        let size: usize = uploads.iter().map(|(_, bytes)| bytes.len()).sum();
        if uploads.len() > MOST_UPLOADS || size > MOST_UPLOADED_MB << 20 {
            return Err(
                ResearchFault::TooManyUploads { limit: MOST_UPLOADS, limit_mb: MOST_UPLOADED_MB }.into()
            );
        }
        let options = TaskOptions {
            depth: task.depth,
            docs: web_addresses(task.addresses.unwrap_or_default())?,
            docs_only: task.docs_only.unwrap_or_default(),
            review_plan: task.review_plan,
            language: task.language.unwrap_or_default(),
            since: task.since,
            include_domains: task.include_domains.unwrap_or_default(),
            exclude_domains: task.exclude_domains.unwrap_or_default(),
            token_budget: task.token_budget,
            ..TaskOptions::default()
        };
        let mut read = Vec::new();
        for (name, bytes) in uploads {
            let name = prose::clip(
                &prose::one_line(name.rsplit(['/', '\\']).next().unwrap_or_default()),
                LONGEST_NAME,
            );
            let document = documents::read_upload(&name, bytes, task.encoding).await;
            read.push(document.map_err(|cause| ResearchFault::UploadUnreadable { name, cause })?);
        }
        self.start_reading(&task.goal, options, task.encoding, read).await
    }
}

/// Anything else would be taken for a path.
pub(super) fn web_addresses(addresses: Vec<String>) -> Result<Vec<String>> {
    let checked = |address: String| -> Result<String> {
        match Url::parse(address.trim()) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url.into()),
            _ => Err(ResearchFault::NotWebAddress { address: prose::clip(&address, 200) }.into()),
        }
    };
    addresses.into_iter().filter(|address| !address.trim().is_empty()).map(checked).collect()
}

pub(super) fn store_uploads(tx: &Tx, version: &Version, uploads: Vec<Document>, now: Moment) -> Result<()> {
    for document in uploads {
        for error in pipeline::warnings_of(&document) {
            timeline::add_event(tx, version.id, Phase::Research.into(), now, &EventKind::Warning { error })?;
        }
        let page = NewPage { document, asked_url: String::new(), origin: Origin::User, snippet_only: false };
        sources::store(tx, version.task, &page, now)?;
    }
    Ok(())
}
