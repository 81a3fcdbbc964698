//! Web search across the providers that the user has set up, each rate-limited and cached.

mod cache;
mod fault;
mod keywords;
mod limit;
mod provider;
mod requests;
mod results;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, sync::Arc, time::Duration};

use fault::SearchFault;
use futures::future::join_all;
use jiff::civil::Date;
use limit::Limiter;
use provider::Provider;
use serde::{Deserialize, Serialize};

use super::{
    Check, Service,
    http::{self, HttpFault},
    refusal::Refusal,
};
use crate::{Error, Result, context::Context};

const MOST_HITS: usize = 20;
const LARGEST_ANSWER: usize = 16 << 20;
const RETRIES: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(if cfg!(test) { 5 } else { 500 });
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Providers apply the filters as far as they can, so hits must still be checked against them.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Query {
    pub text: String,
    /// Such as `en` or `zh-CN`.
    pub language: Option<String>,
    pub since: Option<Date>,
    pub include_domains: Vec<String>,
    pub exclude_domains: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub url: String,
    pub title: String,
    pub snippet: String,
    /// The whole page, where the provider sends it.
    pub text: Option<String>,
    /// As `YYYY-MM-DD`.
    pub published: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Search {
    context: Context,
    limiter: Arc<Limiter>,
}

impl Search {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, limiter: Arc::default() }
    }

    pub(crate) async fn is_set_up(&self) -> Result<bool> {
        Ok(!provider::chosen(&self.context.settings().await?.search).is_empty())
    }

    /// The hits of every provider, best first, and why any provider failed or was not asked. There are no hits
    /// only if all that were asked answered and none had any.
    pub(crate) async fn find(&self, query: &Query) -> Result<(Vec<Hit>, Vec<Error>)> {
        let mut providers = Provider::all(&self.context).await?;
        let unfit = |provider: &mut Provider| requests::wordings(provider, &query.text).is_empty();
        let passed_over: Vec<Provider> = providers.extract_if(.., unfit).collect();
        let (mut lists, mut failures) = (Vec::new(), Vec::new());
        for answer in join_all(providers.iter().map(|provider| self.cached(provider, query))).await {
            match answer {
                Ok(hits) => lists.push(hits),
                Err(error) => failures.push(error),
            }
        }
        let mut seen = HashSet::new();
        let by_rank = (0..MOST_HITS).flat_map(|rank| lists.iter().filter_map(move |hits| hits.get(rank)));
        let hits: Vec<Hit> = by_rank
            .filter(|hit| seen.insert(hit.url.trim_end_matches('/')))
            .take(MOST_HITS)
            .cloned()
            .collect();
        if hits.is_empty() && !failures.is_empty() {
            return Err(failures.remove(0));
        }
        failures.extend(passed_over.iter().map(|it| SearchFault::NoWords { provider: it.name() }.into()));
        Ok((hits, failures))
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        let language = self.context.settings().await?.general.language();
        let query = &Query { text: "ocean tides".into(), language: Some("en".into()), ..Query::default() };
        let check = |provider: Provider| async move {
            let attempt = async {
                let count = self.ask(&provider, query).await?.len().to_string();
                Ok(vec![language.text("check.hits", &[("count", &count)])])
            };
            let target = format!("{} ({})", provider.name(), provider.endpoint.host());
            Check::run(Service::Search, target, provider.endpoint.route.clone(), attempt).await
        };
        Ok(join_all(Provider::all(&self.context).await?.into_iter().map(check)).await)
    }

    async fn cached(&self, provider: &Provider, query: &Query) -> Result<Vec<Hit>> {
        let key = cache::key(provider, query)?;
        if let Some(hits) = cache::get(&self.context, key.clone()).await? {
            return Ok(hits);
        }
        let hits = self.ask(provider, query).await?;
        if !hits.is_empty() {
            cache::put(&self.context, key, &hits).await?;
        }
        Ok(hits)
    }

    async fn ask(&self, provider: &Provider, query: &Query) -> Result<Vec<Hit>> {
        for text in requests::wordings(provider, &query.text) {
            let hits = self.send(provider, query, &text).await?;
            if !hits.is_empty() {
                return Ok(hits);
            }
        }
        Ok(Vec::new())
    }

    async fn send(&self, provider: &Provider, query: &Query, text: &str) -> Result<Vec<Hit>> {
        let (endpoint, clock) = (&provider.endpoint, &self.context.clock);
        let mut retries = 0;
        loop {
            let request =
                requests::build(provider, query, text, clock.zoned().date())?.timeout(http::TIMEOUT);
            let _turn = self.limiter.turn(provider).await?;
            let pause = http::back_off(FIRST_PAUSE, retries);
            let (fault, pause) = match request.send().await.map_err(|cause| endpoint.fault(cause)) {
                Ok(response) if response.status().is_success() => {
                    let body = endpoint.body(response, LARGEST_ANSWER).await?;
                    let (provider, query) = (provider.clone(), query.clone());
                    return tokio::task::spawn_blocking(move || Ok(results::read(&provider, &query, &body)?))
                        .await?;
                }
                Ok(response) => {
                    let refusal = Refusal::read(endpoint, response, clock.now()).await;
                    let may_pass = matches!(refusal.status, 429 | 500..) && !refusal.is_out_of_credit();
                    (
                        SearchFault::of(provider, &refusal).into(),
                        may_pass.then(|| refusal.retry_after.unwrap_or(pause)),
                    )
                }
                Err(fault @ HttpFault::Broken { .. }) => (fault.into(), Some(pause)),
                Err(fault) => (SearchFault::unreachable(provider, fault), None),
            };
            match pause.filter(|pause| retries < RETRIES && *pause <= LONGEST_PAUSE) {
                Some(pause) => self.limiter.pause(provider, pause),
                None => return Err(fault),
            }
            retries += 1;
        }
    }
}
