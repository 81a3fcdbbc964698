//! Tries the chat and embedding endpoints with the smallest real request.

use std::time::Duration;

use super::{Models, Usage, call::Request, lock};
use crate::{
    Result,
    services::{Check, Service, http::HttpFault},
};

/// Real work waits for a local model without limit; a test has to end.
const PATIENCE: Duration = Duration::from_secs(120);

impl Models {
    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        let Some(connection) = self.connect(Service::Model).await? else { return Ok(Vec::new()) };
        let language = self.context.settings().await?.general.language();
        // The user has probably just changed something on the server.
        lock(&self.knowledge).clear();
        let attempt = async {
            let Some(model) = self.chat(None).await? else { return Ok(Vec::new()) };
            let request =
                Request { messages: vec![("user", "Reply with the word OK.")], max_tokens: 16, schema: None };
            model.complete(&request, &mut Usage::default(), &|_| {}).await?;
            let window =
                if model.reported_window().await.is_some() { "check.window" } else { "check.window_assumed" };
            Ok(vec![
                language.text("check.model", &[("name", model.name())]),
                language.text(window, &[("tokens", &model.window().await.to_string())]),
                language.text("check.parallel", &[("count", &model.parallel_calls().await.to_string())]),
            ])
        };
        let (host, route) = (connection.endpoint.host(), connection.endpoint.route);
        Ok(vec![Check::run(Service::Model, &host, route, in_time(&host, attempt)).await])
    }

    pub(crate) async fn check_embedding(&self) -> Result<Vec<Check>> {
        let Some(connection) = self.connect(Service::Embedding).await? else { return Ok(Vec::new()) };
        let language = self.context.settings().await?.general.language();
        let attempt = async {
            let Some(embedder) = self.embedder().await? else { return Ok(Vec::new()) };
            let size = embedder.embed(&["test".into()]).await?.concat().len();
            Ok(vec![
                language.text("check.model", &[("name", embedder.name())]),
                language.text("check.dimensions", &[("size", &size.to_string())]),
            ])
        };
        let (host, route) = (connection.endpoint.host(), connection.endpoint.route);
        Ok(vec![Check::run(Service::Embedding, &host, route, in_time(&host, attempt)).await])
    }
}

async fn in_time<T>(host: &str, attempt: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, attempt).await.map_err(|_| HttpFault::Timeout { host: host.to_owned() })?
}
