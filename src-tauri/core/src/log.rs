//! A log file per day in the data folder, kept for a week, with known secrets hidden.

use std::{
    io::{self, Write},
    path::Path,
    sync::Mutex,
};

use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use crate::redact::redact;

const DAYS_KEPT: usize = 7;

/// Starts logging, once per process. A folder that cannot be written means no log, not no program.
pub(crate) fn start(data_dir: &Path) {
    let folder = data_dir.join("logs");
    let builder = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    let Ok(()) = crate::store::create_private(&folder) else { return };
    let Ok(file) = builder.filename_prefix("hermes-desk").filename_suffix("log").build(folder) else {
        return;
    };
    let targets = Targets::new().with_target("hermes", Level::INFO).with_default(Level::ERROR);
    let layer = tracing_subscriber::fmt::layer().with_ansi(false).with_writer(Mutex::new(Redacting(file)));
    let _already_started = tracing_subscriber::registry().with(layer).with(targets).try_init();
}

struct Redacting(RollingFileAppender);

impl Write for Redacting {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write_all(redact(&String::from_utf8_lossy(line)).as_bytes())?;
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
