//! Takes turns at a model that serves few calls at once.

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::Run;
use crate::{
    Result,
    research::{Activity, Engine, rows::timeline::Spot},
};

impl Run {
    /// A step with a model call that other branches may be waiting behind. The client has a queue of its own, but
    /// that sends the next call before this answer is on disk, and a kill just then would cost both.
    pub async fn step_in_turn<T: Serialize + DeserializeOwned>(
        &self,
        spot: Spot,
        name: &str,
        inputs: impl Serialize,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut turn = None;
        let in_turn = async {
            turn = self.turn(spot).await?;
            work.await
        };
        self.step(name, inputs, in_turn).await
    }

    async fn turn(&self, spot: Spot) -> Result<Option<SemaphorePermit<'_>>> {
        if self.brief().engine != Engine::Direct {
            return Ok(None);
        }
        let count = || async {
            Ok::<_, crate::Error>(Semaphore::new(self.model(spot).await?.parallel_calls().await))
        };
        let turns = self.turns.get_or_try_init(count).await?;
        if turns.available_permits() == 0 {
            self.doing(spot, Activity::Queued);
        }
        Ok(turns.acquire().await.ok())
    }
}
