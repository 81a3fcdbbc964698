//! A search provider as the settings describe it.

use crate::{
    Result,
    context::Context,
    redact::Secret,
    services::http::Endpoint,
    settings::{SearchProvider as Kind, SearchSettings},
};

#[derive(Clone)]
pub(super) struct Provider {
    pub kind: Kind,
    pub endpoint: Endpoint,
    pub key: Option<Secret>,
    pub contact: String,
}

/// SearXNG first, if it has an address, and then those that were switched on.
pub(super) fn chosen(settings: &SearchSettings) -> Vec<Kind> {
    let others = [Kind::Tavily, Kind::Bocha, Kind::Zhipu, Kind::Wikipedia, Kind::Arxiv];
    let searxng = (!settings.searxng_url.is_empty()).then_some(Kind::Searxng);
    searxng.into_iter().chain(others.into_iter().filter(|kind| settings.providers.contains(kind))).collect()
}

impl Provider {
    pub(super) async fn all(context: &Context) -> Result<Vec<Self>> {
        let settings = context.settings().await?.search;
        let mut providers = Vec::new();
        for kind in chosen(&settings) {
            let (setting, address, secret) = match kind {
                Kind::Searxng => ("search.searxng_url", &settings.searxng_url, None),
                Kind::Tavily => ("search.tavily_url", &settings.tavily_url, Some("search.tavily_key")),
                Kind::Bocha => ("search.bocha_url", &settings.bocha_url, Some("search.bocha_key")),
                Kind::Zhipu => ("search.zhipu_url", &settings.zhipu_url, Some("search.zhipu_key")),
                Kind::Wikipedia => ("search.wikipedia_url", &settings.wikipedia_url, None),
                Kind::Arxiv => ("search.arxiv_url", &settings.arxiv_url, None),
            };
            let key = match secret {
                Some(secret) => context.secret(secret).await?,
                None => None,
            };
            let endpoint = Endpoint::new(setting, address, &settings.proxy).await?;
            let contact = settings.contact.chars().filter(char::is_ascii_graphic).collect();
            providers.push(Self { kind, endpoint, key, contact });
        }
        Ok(providers)
    }

    pub(super) fn name(&self) -> &'static str {
        match self.kind {
            Kind::Searxng => "SearXNG",
            Kind::Tavily => "Tavily",
            Kind::Bocha => "Bocha",
            Kind::Zhipu => "Zhipu",
            Kind::Wikipedia => "Wikipedia",
            Kind::Arxiv => "arXiv",
        }
    }

    /// The Wikipedia in `language`. An address that names a site of its own is kept as it is.
    pub(super) fn wiki(&self, language: Option<&str>) -> Endpoint {
        let mut endpoint = self.endpoint.clone();
        let code = language.and_then(|code| code.split('-').next()).unwrap_or("en");
        if endpoint.url.domain() == Some("wikipedia.org")
            && endpoint.url.set_host(Some(&format!("{code}.wikipedia.org"))).is_err()
        {
            return self.wiki(None);
        }
        endpoint
    }
}
