//! Which keys are secrets, where each may be sent, and which environment variable overrides what.

/// Variables that override a setting or a secret, and are never saved.
pub(super) const VARIABLES: &[(&str, &str)] = &[
    ("LLM_BASE_URL", "model.base_url"),
    ("LLM_API_KEY", "model.api_key"),
    ("LLM_MODEL", "model.name"),
    ("EMBEDDING_BASE_URL", "embedding.base_url"),
    ("EMBEDDING_API_KEY", "embedding.api_key"),
    ("EMBEDDING_MODEL", "embedding.name"),
    ("HERMES_BASE_URL", "hermes.base_url"),
    ("HERMES_API_KEY", "hermes.api_key"),
    ("SEARXNG_URL", "search.searxng_url"),
    ("GITHUB_TOKEN", "github.token"),
    ("GITHUB_API_URL", "github.api_url"),
    ("GITHUB_APP_ID", "github.app_id"),
    ("GITHUB_APP_PRIVATE_KEY", "github.app_private_key"),
    ("GITHUB_WEBHOOK_SECRET", "github.webhook_secret"),
    ("FEISHU_WEBHOOK_URL", "feishu.webhook_url"),
    ("FEISHU_SECRET", "feishu.secret"),
    ("FEISHU_APP_ID", "feishu.app_id"),
    ("FEISHU_APP_SECRET", "feishu.app_secret"),
    ("FEISHU_API_URL", "feishu.app_url"),
    ("FEISHU_OWNER", "feishu.owner"),
];

/// Each secret, with the setting that holds the address it is sent to. A final dot stands for a family.
pub(super) const SECRETS: &[(&str, Option<&str>)] = &[
    ("model.api_key", Some("model.base_url")),
    ("embedding.api_key", Some("embedding.base_url")),
    ("hermes.api_key", Some("hermes.base_url")),
    ("search.tavily_key", Some("search.tavily_url")),
    ("search.bocha_key", Some("search.bocha_url")),
    ("search.zhipu_key", Some("search.zhipu_url")),
    ("github.token", Some("github.api_url")),
    ("github.bot_token", Some("github.api_url")),
    ("github.owner_token.", Some("github.api_url")),
    ("github.app_private_key", Some("github.api_url")),
    ("github.webhook_secret", None),
    ("feishu.webhook_url", None),
    ("feishu.secret", None),
    ("feishu.app_secret", Some("feishu.app_url")),
];

/// `None` for an ordinary key; for a secret, the setting that holds its address, if it has one.
pub(super) fn secret_address(key: &str) -> Option<Option<&'static str>> {
    let names = |name: &str| match name.ends_with('.') {
        true => key.strip_prefix(name).is_some_and(|member| !member.is_empty()),
        false => key == name,
    };
    SECRETS.iter().find(|(name, _)| names(name)).map(|(_, address)| *address)
}
