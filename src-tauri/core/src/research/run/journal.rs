//! Writes for one run, in order. Those that arrive together share a transaction, so parallel branches
//! do not queue for the disk and nothing waits for an event to be saved.

use tokio::sync::{mpsc, oneshot};

use crate::{
    Error, Result,
    research::TaskId,
    store::{Store, Topic, Tx},
};

type Write = Box<dyn FnOnce(&Tx) -> Result<()> + Send>;
type Receipt = oneshot::Sender<Result<()>>;

pub(in crate::research) struct Journal(mpsc::UnboundedSender<(Write, Option<Receipt>)>);

impl Journal {
    pub fn start(store: Store, task: TaskId) -> Self {
        let (sender, mut receiver) = mpsc::unbounded_channel::<(Write, Option<Receipt>)>();
        tokio::spawn(async move {
            let (mut batch, mut lost) = (Vec::new(), None);
            while receiver.recv_many(&mut batch, 256).await > 0 {
                let (writes, receipts): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
                let write_all = move |tx: &Tx| {
                    writes.into_iter().try_for_each(|write| write(tx))?;
                    tx.changed(Topic::Research, Some(task.0))
                };
                lost = store.write(write_all).await.err().or(lost);
                // Nobody waits for a note, so the next to wait learns that one was lost.
                if receipts.iter().any(Option::is_some) {
                    let outcome = lost.take().map_or(Ok(()), Err);
                    receipts.into_iter().flatten().for_each(|receipt| drop(receipt.send(outcome.clone())));
                }
            }
        });
        Self(sender)
    }

    /// Writes soon.
    pub fn note(&self, write: impl FnOnce(&Tx) -> Result<()> + Send + 'static) {
        let _closed_only_at_exit = self.0.send((Box::new(write), None));
    }

    /// Returns once this write and all before it are on disk.
    pub async fn commit(&self, write: impl FnOnce(&Tx) -> Result<()> + Send + 'static) -> Result<()> {
        let (receipt, received) = oneshot::channel();
        let _closed_only_at_exit = self.0.send((Box::new(write), Some(receipt)));
        received.await.map_err(Error::internal)?
    }
}
