//! What a run is asked to do, with the date and the settings frozen as they were when it began.

use std::{path::Path, sync::LazyLock};

use jiff::civil::Date;
use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    Depth, Engine, Phase, PhaseModels, Readiness, Research, TaskOptions, fault::ResearchFault,
    language::ReportLanguage,
};
use crate::{Encoding, Error, Result, services::openai::estimate_tokens, settings::EngineChoice};

const MOST_DOCUMENTS: usize = 1000;
/// In tokens.
const SHORT_REQUEST: usize = 60;

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)https?://[!#-&(-;=?-~]+"#).expect("a valid pattern"));

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct RunConfig {
    pub goal: String,
    /// What a follow-up asks for; empty for a first version.
    pub request: String,
    pub today: Date,
    pub depth: Depth,
    pub engine: Engine,
    /// No model was set, so code ranks quotes and writes nothing.
    pub digest: bool,
    pub language: ReportLanguage,
    pub docs: Vec<String>,
    /// That of the user's text files, in place of a guess.
    #[serde(default)]
    pub encoding: Option<Encoding>,
    /// The task has documents that came as bytes, and were stored as it began.
    #[serde(default)]
    pub has_uploads: bool,
    /// It reads its parent's sources again, and brings that report up to date.
    #[serde(default)]
    pub rerun: bool,
    pub search: bool,
    pub recall: bool,
    pub allow_private_hosts: bool,
    pub review_plan: bool,
    pub filters: Filters,
    pub token_budget: Option<u32>,
    pub models: PhaseModels,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Filters {
    pub since: Option<Date>,
    pub include_domains: Vec<String>,
    pub exclude_domains: Vec<String>,
}

impl Filters {
    /// Not every search service applies the filters that it is sent. A page without a date passes.
    pub fn allow(&self, url: &str, published: Option<&str>) -> bool {
        let host = Url::parse(url).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
        let covers = |domain: &String| host == *domain || host.ends_with(&format!(".{domain}"));
        let day = published.and_then(day_of);
        (self.include_domains.is_empty() || self.include_domains.iter().any(covers))
            && !self.exclude_domains.iter().any(covers)
            && self.since.zip(day).is_none_or(|(since, day)| day >= since)
    }
}

impl RunConfig {
    pub fn phases(&self) -> &'static [Phase] {
        use Phase::*;
        match self.depth {
            _ if self.digest || self.rerun => &[Research, Draft],
            Depth::Quick => &[Research, Draft],
            Depth::Standard => &[Plan, Research, Draft],
            Depth::Deep => &[Plan, Research, Draft, Critique, Revise],
        }
    }

    /// The name of the model for `phase`, where it is not the usual one.
    pub fn model(&self, phase: Phase) -> Option<&str> {
        let name = match phase {
            Phase::Plan => &self.models.plan,
            Phase::Research => &self.models.research,
            Phase::Draft => &self.models.draft,
            Phase::Critique => &self.models.critique,
            Phase::Revise => &self.models.revise,
        };
        Some(name.as_str()).filter(|name| !name.is_empty())
    }

    /// A request of a sentence or two opens a small gap, and is given less research.
    pub fn is_small_follow_up(&self) -> bool {
        (1..=SHORT_REQUEST).contains(&estimate_tokens(&self.request))
    }

    /// The goal and the request without their addresses, as words to search and rank by.
    pub fn topic(&self) -> String {
        let words = format!("{} {}", self.request, self.goal);
        ADDRESS.replace_all(&words, "").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Research {
    pub async fn readiness(&self) -> Result<Readiness> {
        let settings = self.context.settings().await?;
        let (model, hermes) = (!settings.model.base_url.is_empty(), !settings.hermes.base_url.is_empty());
        let engine = match settings.research.engine {
            EngineChoice::Auto if hermes && !model => Engine::Hermes,
            EngineChoice::Auto | EngineChoice::Direct => Engine::Direct,
            EngineChoice::Hermes => Engine::Hermes,
        };
        Ok(Readiness { model, hermes, engine, search: self.services.search.is_set_up().await? })
    }

    pub(super) async fn run_config(
        &self,
        goal: &str,
        request: &str,
        options: &TaskOptions,
    ) -> Result<RunConfig> {
        let (settings, ready) = (self.context.settings().await?.research, self.readiness().await?);
        let engine = options.engine.unwrap_or(ready.engine);
        if engine == Engine::Hermes && !ready.hermes {
            return Err(ResearchFault::NoGateway.into());
        }
        let either = |own: &String, usual: String| if own.is_empty() { usual } else { own.clone() };
        let mut docs = options.docs.clone();
        for address in addresses(goal).chain(addresses(request)) {
            if !docs.contains(&address) {
                docs.push(address);
            }
        }
        Ok(RunConfig {
            goal: goal.to_owned(),
            request: request.to_owned(),
            today: self.context.clock.zoned().date(),
            depth: options.depth.unwrap_or(settings.depth),
            engine,
            digest: engine == Engine::Direct && !ready.model,
            language: ReportLanguage::choose(&either(&options.language, settings.language), goal),
            docs,
            encoding: None,
            has_uploads: false,
            rerun: false,
            search: !options.docs_only && (ready.search || engine == Engine::Hermes),
            recall: !options.docs_only && settings.knowledge_base,
            allow_private_hosts: options.allow_private_hosts,
            review_plan: options.review_plan.unwrap_or(settings.review_plan),
            filters: Filters {
                since: options.since,
                include_domains: options.include_domains.clone(),
                exclude_domains: options.exclude_domains.clone(),
            },
            token_budget: Some(options.token_budget.unwrap_or(settings.token_budget)).filter(|n| *n > 0),
            models: PhaseModels {
                plan: either(&options.models.plan, settings.plan_model),
                research: either(&options.models.research, settings.research_model),
                draft: either(&options.models.draft, settings.draft_model),
                critique: either(&options.models.critique, settings.critique_model),
                revise: either(&options.models.revise, settings.revise_model),
            },
        })
    }
}

/// Some services give words such as "3 days ago", which name no day.
pub(super) fn day_of(published: &str) -> Option<Date> {
    published.get(..10)?.parse().ok()
}

pub(super) fn is_address(document: &str) -> bool {
    document.contains("://")
}

fn addresses(text: &str) -> impl Iterator<Item = String> {
    ADDRESS.find_iter(text).map(|found| {
        let address = found.as_str().trim_end_matches(['.', ',', ';', ':', '!', '?']);
        if address.contains('(') { address } else { address.trim_end_matches(')') }.to_owned()
    })
}

/// Options that mean the same from any working folder: whole paths that exist, and bare domains. Blocks.
pub(super) fn checked(mut options: TaskOptions) -> Result<TaskOptions> {
    if options.docs.len() > MOST_DOCUMENTS {
        return Err(ResearchFault::TooManyDocuments { limit: MOST_DOCUMENTS }.into());
    }
    options.docs.retain(|document| !document.trim().is_empty());
    for document in &mut options.docs {
        *document = located(document)?;
    }
    for domains in [&mut options.include_domains, &mut options.exclude_domains] {
        domains.retain(|domain| !domain.trim().is_empty());
        for domain in domains {
            let url = crate::settings::parse_url(domain.trim().trim_start_matches(['*', '.']));
            let host = url.as_ref().and_then(Url::host_str);
            let host = host.ok_or_else(|| ResearchFault::BadDomain { domain: domain.clone() })?;
            *domain = host.trim_start_matches("www.").to_owned();
        }
    }
    Ok(options)
}

fn located(document: &str) -> Result<String> {
    let bad = || ResearchFault::BadAddress { address: document.to_owned() };
    let path = match is_address(document).then(|| Url::parse(document.trim())) {
        None => Path::new(document).to_owned(),
        Some(Ok(url)) if matches!(url.scheme(), "http" | "https") => return Ok(url.into()),
        Some(Ok(url)) if url.scheme() == "file" => url.to_file_path().map_err(|()| bad())?,
        Some(_) => return Err(bad().into()),
    };
    let whole = path.metadata().and_then(|_| std::path::absolute(&path));
    Ok(whole.map_err(|cause| Error::reading(&path, &cause))?.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_go_by_whole_domains_and_known_dates() {
        let filters = Filters {
            since: Some(jiff::civil::date(2025, 1, 1)),
            include_domains: vec!["example.org".into()],
            exclude_domains: vec!["ads.example.org".into()],
        };
        for (url, published, allowed) in [
            ("https://example.org/a", None, true),
            ("https://news.example.org/a", Some("2025-01-01T08:00:00Z"), true),
            ("https://news.example.org/a", Some("2024-12-31"), false),
            ("https://badexample.org/a", None, false),
            ("https://ads.example.org/a", None, false),
        ] {
            assert_eq!(filters.allow(url, published), allowed, "{url} {published:?}");
        }
    }

    #[test]
    fn addresses_end_where_the_sentence_goes_on() {
        let found: Vec<String> =
            addresses("读 https://a.example/x，再看 (https://b.example/y). https://c.example/T_(sea)")
                .collect();
        assert_eq!(found, ["https://a.example/x", "https://b.example/y", "https://c.example/T_(sea)"]);
    }
}
