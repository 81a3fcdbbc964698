//! Wakes this process when another has written, so that nothing needs to poll.

use std::{fs, path::Path, time::Duration};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::watch;

/// The database's own files will not do: they change before a commit can be seen, and some systems
/// report a file only once it is closed.
const SIGNAL: &str = "written";
/// In case the writer died between its commit and its signal, or the drive reports nothing.
const SLOW_POLL: Duration = Duration::from_secs(5);
const POLL_WITHOUT_WATCH: Duration = Duration::from_millis(500);

/// Tells every other process that a write was committed.
pub(super) fn signal(folder: &Path) {
    let _the_slow_poll_finds_it = fs::write(folder.join("locks").join(SIGNAL), "\n");
}

pub(super) struct Watch(Option<RecommendedWatcher>);

impl Watch {
    pub(super) fn start(folder: &Path, announce: watch::Sender<()>) -> Self {
        let is_signal =
            |event: Event| !event.kind.is_access() && event.paths.iter().any(|path| path.ends_with(SIGNAL));
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // An error may stand for events that were lost.
            if event.map_or(true, is_signal) {
                announce.send_replace(());
            }
        })
        .and_then(|mut watcher| {
            watcher.watch(&folder.join("locks"), RecursiveMode::NonRecursive).map(|()| watcher)
        });
        Self(
            watcher
                .inspect_err(|cause| tracing::warn!("polling, as the data folder cannot be watched: {cause}"))
                .ok(),
        )
    }

    /// The longest that a write by another process may go unnoticed.
    pub(super) fn poll(&self) -> Duration {
        if self.0.is_some() { SLOW_POLL } else { POLL_WITHOUT_WATCH }
    }
}
