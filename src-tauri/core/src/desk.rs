//! Opens the store and wires the services and features together.

use std::{collections::HashMap, path::PathBuf};

use crate::{
    Clock, DataFolder, Encoding, Result,
    context::Context,
    devices::Devices,
    error::BaseFault,
    memo::Memos,
    outbox::Outbox,
    research::Research,
    review::Reviews,
    services::{Check, Document, Service, Services, documents},
    settings::Config,
    store::{ChangeFeed, Store},
};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// In place of `HDESK_DATA_DIR` and the platform's data folder.
    pub data_dir: Option<PathBuf>,
    pub clock: Clock,
    pub environment: HashMap<String, String>,
    /// Opens a folder that is full or read-only too, as it is at this moment. Every write then fails.
    pub read_if_unwritable: bool,
}

impl Options {
    /// The system clock and this process's environment.
    pub fn from_environment(data_dir: Option<PathBuf>) -> Self {
        // No variable of ours has a name or a value that is not text.
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self {
            data_dir,
            clock: Clock::default(),
            environment: std::env::vars_os().filter_map(text).collect(),
            read_if_unwritable: false,
        }
    }

    /// The folder for the database, backups and logs.
    pub fn folder(&self) -> Result<DataFolder> {
        let variable =
            self.environment.get("HDESK_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = self
            .data_dir
            .clone()
            .or(variable)
            .or_else(DataFolder::of_platform)
            .ok_or(BaseFault::NoDataFolder)?;
        Ok(DataFolder(std::path::absolute(&folder).unwrap_or(folder)))
    }
}

/// The engine. Cheap to clone.
#[derive(Clone)]
pub struct Desk {
    pub(crate) context: Context,
    pub(crate) services: Services,
    outbox: Outbox,
    memos: Memos,
    research: Research,
    reviews: Reviews,
}

impl Desk {
    pub async fn open(options: Options) -> Result<Self> {
        let context = tokio::task::spawn_blocking(move || -> Result<Context> {
            let folder = options.folder()?.0;
            crate::log::start(&folder);
            let use_keyring = Some(&folder) == DataFolder::of_platform().as_ref();
            let open = if options.read_if_unwritable { Store::open_or_snapshot } else { Store::open };
            Ok(Context::new(open(&folder)?, options.clock, options.environment, use_keyring))
        })
        .await??;
        let services = Services::new(&context);
        Ok(Self {
            outbox: Outbox::new(context.clone(), services.clone()),
            memos: Memos::new(context.clone(), services.clone()),
            research: Research::new(context.clone(), services.clone()),
            reviews: Reviews::new(context.clone(), services.clone()),
            context,
            services,
        })
    }

    pub fn memos(&self) -> &Memos {
        &self.memos
    }

    pub fn research(&self) -> &Research {
        &self.research
    }

    pub fn reviews(&self) -> &Reviews {
        &self.reviews
    }

    pub fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    pub fn devices(&self) -> Devices {
        Devices::new(self.context.clone())
    }

    pub fn config(&self) -> &Config {
        &self.context.config
    }

    pub fn clock(&self) -> &Clock {
        &self.context.clock
    }

    /// A feed of what any process commits from now on.
    pub async fn follow(&self) -> Result<ChangeFeed> {
        self.context.store.follow().await
    }

    /// Tries each endpoint that is set up for `service`.
    pub async fn check(&self, service: Service) -> Result<Vec<Check>> {
        self.services.check(service).await
    }

    /// The models that the chat or the embedding endpoint offers.
    pub async fn models(&self, service: Service) -> Result<Vec<String>> {
        self.services.models.list(service).await
    }

    /// A file or a web address, as research would store it. Nothing is stored.
    pub async fn read_document(
        &self,
        address: PathBuf,
        encoding: Option<Encoding>,
        allow_private_hosts: bool,
    ) -> Result<Document> {
        match address.to_str().filter(|address| address.contains("://")) {
            Some(url) => self.services.pages.fetch_with(url, allow_private_hosts, encoding).await,
            None => documents::read_one(address, encoding).await,
        }
    }

    /// Unsent text kept under `key`; empty if there is none.
    pub async fn draft(&self, key: String) -> Result<String> {
        self.context.store.draft(key).await
    }

    pub async fn keep_draft(&self, key: String, text: String) -> Result<()> {
        self.context.store.keep_draft(key, text, None).await
    }

    /// Writes the whole database to `file`. Secrets are not in it.
    pub async fn back_up(&self, file: PathBuf) -> Result<()> {
        self.context.store.back_up(file).await
    }

    /// Writes `file` whole or not at all. The database and the app's other files are refused.
    pub async fn write_file(&self, file: PathBuf, bytes: Vec<u8>) -> Result<()> {
        self.context.store.save_file(file, bytes).await
    }

    pub(crate) async fn back_up_if_due(&self) -> Result<()> {
        self.context.store.back_up_daily(self.clock().zoned().date()).await
    }
}
