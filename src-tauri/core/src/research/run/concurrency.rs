//! Limits the calls in flight to what the model serves at once.

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::Run;
use crate::{
    Result,
    research::{Activity, Engine, rows::timeline::PhaseBranch},
};

impl Run {
    /// A step with a model call that other branches may be waiting behind. The client has a queue of its own, but
    /// that sends the next call before this answer is on disk, and a kill just then would cost both.
    pub async fn queued_step<T: Serialize + DeserializeOwned>(
        &self,
        at: PhaseBranch,
        name: &str,
        inputs: impl Serialize,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut permit = None;
        let queued = async {
            permit = self.permit(at).await?;
            work.await
        };
        self.step(name, inputs, queued).await
    }

    async fn permit(&self, at: PhaseBranch) -> Result<Option<SemaphorePermit<'_>>> {
        if self.config().engine != Engine::Direct {
            return Ok(None);
        }
        let count =
            || async { Ok::<_, crate::Error>(Semaphore::new(self.model(at).await?.parallel_calls().await)) };
        let permits = self.permits.get_or_try_init(count).await?;
        if permits.available_permits() == 0 {
            self.doing(at, Activity::Queued);
        }
        Ok(permits.acquire().await.ok())
    }
}
