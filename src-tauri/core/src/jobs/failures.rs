//! Failures of work that nobody is waiting for.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use crate::{Error, Result, sync::lock};

/// Logs and passes on a failure once, however often it repeats, until that work has succeeded again.
#[derive(Clone)]
pub(crate) struct Failures {
    lasting: Arc<Mutex<HashMap<&'static str, Error>>>,
    tell: Arc<dyn Fn(&Error) + Send + Sync>,
}

impl Failures {
    pub fn new(tell: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { lasting: Arc::default(), tell: Arc::new(tell) }
    }

    /// Notes how `work` went, and gives its value if it succeeded.
    pub fn note<T>(&self, work: &'static str, outcome: Result<T>) -> Option<T> {
        let mut lasting = lock(&self.lasting);
        let Err(error) = &outcome else {
            lasting.remove(work);
            return outcome.ok();
        };
        if lasting.get(work) != Some(error) {
            tracing::warn!("{work}: {error}");
        }
        // One full disk fails every kind of work.
        if !lasting.values().any(|known| known == error) {
            (self.tell)(error);
        }
        lasting.insert(work, error.clone());
        None
    }
}
