//! Tries the chat and embedding endpoints with the smallest real request.

use std::time::Duration;

use super::{
    Models, Usage,
    call::Request,
    connection::Connection,
    listing::{self, Kind, Listed},
    lock,
};
use crate::{
    Language, Result,
    services::{Check, Service, http::HttpFault},
};

/// Real work waits far longer for a local model; a test has to end.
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
            let mut notes = about(&model.connection, model.name(), Kind::Chat, language).await;
            notes.push(language.text(window, &[("tokens", &model.window().await.to_string())]));
            notes.push(
                language.text("check.parallel", &[("count", &model.parallel_calls().await.to_string())]),
            );
            Ok(notes)
        };
        let (host, route) = (connection.endpoint.host(), connection.endpoint.route.clone());
        Ok(vec![Check::run(Service::Model, &host, route, in_time(&host, attempt)).await])
    }

    pub(crate) async fn check_embedding(&self) -> Result<Vec<Check>> {
        let Some(connection) = self.connect(Service::Embedding).await? else { return Ok(Vec::new()) };
        let language = self.context.settings().await?.general.language();
        let attempt = async {
            let Some(embedder) = self.embedder().await? else { return Ok(Vec::new()) };
            let size = embedder.embed(&["test".into()]).await?.concat().len();
            let mut notes = about(&connection, embedder.name(), Kind::Embedding, language).await;
            notes.push(language.text("check.dimensions", &[("size", &size.to_string())]));
            Ok(notes)
        };
        let (host, route) = (connection.endpoint.host(), connection.endpoint.route.clone());
        Ok(vec![Check::run(Service::Embedding, &host, route, in_time(&host, attempt)).await])
    }
}

/// Names a model that has just answered, and warns if it may not for long.
async fn about(connection: &Connection, name: &str, kind: Kind, language: Language) -> Vec<String> {
    // A model works without a list, which some endpoints lack.
    let listed = connection.listed_once().await.unwrap_or_default();
    let names = listing::names(&listed, kind);
    let warning = match listed.iter().find(|model| Listed::is_named(&model.name, name)) {
        Some(Listed { shutdown: Some(date), .. }) => Some(
            language
                .text("check.shutdown", &[("name", name), ("date", &date.to_string()), ("names", &names)]),
        ),
        None if !listed.is_empty() => {
            Some(language.text("check.unlisted", &[("name", name), ("names", &names)]))
        }
        _ => None,
    };
    [language.text("check.model", &[("name", name)])].into_iter().chain(warning).collect()
}

async fn in_time<T>(host: &str, attempt: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, attempt).await.map_err(|_| HttpFault::Timeout { host: host.to_owned() })?
}
