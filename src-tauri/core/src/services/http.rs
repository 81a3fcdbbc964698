//! The one HTTP policy: the route to a host, time and size limits, back-off, and naming why a request failed.

use std::{
    collections::HashMap,
    error::Error as _,
    sync::{LazyLock, Mutex, PoisonError},
    time::Duration,
};

use hyper_util::client::proxy::matcher::Matcher;
use jiff::fmt::rfc2822;
use reqwest::{Client, ClientBuilder, Response, header::HeaderMap, redirect};
use serde::Serialize;
use ts_rs::TS;
use url::{Host, Url};

use crate::{
    Error, Moment, Result,
    error::{ErrorKind, Fault},
    settings::{self, Proxy},
};

pub(crate) const USER_AGENT: &str = concat!("HermesDesk/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// For an ordinary request, from connecting to the last byte. Streams keep timers of their own.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// The way that a request leaves this computer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "via", rename_all = "snake_case")]
#[ts(export, export_to = "services/")]
pub enum NetworkRoute {
    Loopback,
    Direct,
    SystemProxy { address: String },
    ManualProxy { address: String },
}

impl NetworkRoute {
    pub(crate) fn to(url: &Url, proxy: &Proxy) -> Self {
        match proxy {
            _ if is_loopback(url) => Self::Loopback,
            Proxy::None => Self::Direct,
            Proxy::Manual(address) => Self::ManualProxy { address: address.clone() },
            Proxy::System => {
                let found = url.as_str().parse().ok().and_then(|uri| Matcher::from_system().intercept(&uri));
                found.map_or(Self::Direct, |proxy| Self::SystemProxy { address: proxy.uri().to_string() })
            }
        }
    }

    pub(crate) fn proxy(&self) -> Option<&str> {
        match self {
            Self::SystemProxy { address } | Self::ManualProxy { address } => Some(address),
            Self::Loopback | Self::Direct => None,
        }
    }

    /// A builder under the policy. It follows no redirect, so a key cannot be led to another origin.
    pub(crate) fn builder(&self) -> Result<ClientBuilder> {
        let builder = Client::builder()
            .user_agent(USER_AGENT)
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(redirect::Policy::none());
        Ok(match self {
            Self::Loopback | Self::Direct => builder.no_proxy(),
            Self::SystemProxy { .. } => builder,
            // With socks5h the proxy resolves names, which is what works where local DNS is filtered.
            Self::ManualProxy { address } => builder.proxy(
                reqwest::Proxy::all(address.replace("socks5://", "socks5h://")).map_err(Error::internal)?,
            ),
        })
    }
}

/// An address of a service, with the client and route that reach it.
#[derive(Clone)]
pub(crate) struct Endpoint {
    pub url: Url,
    pub route: NetworkRoute,
    pub client: Client,
}

impl Endpoint {
    /// `key` names the setting that `address` came from, for the error. Set a timeout on each request.
    pub(crate) async fn new(key: &str, address: &str, proxy: &Proxy) -> Result<Self> {
        let url = settings::parse_url(address)
            .ok_or_else(|| settings::SettingsFault::BadUrl { key: key.into() })?;
        let route = NetworkRoute::to(&url, proxy);
        let client = shared_client(route.clone(), url.scheme() == "https").await?;
        Ok(Self { url, route, client })
    }

    /// The address with `path` appended to its own path.
    pub(crate) fn join(&self, path: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{}", self.url.path().trim_end_matches('/'), path.trim_start_matches('/')));
        url
    }

    pub(crate) fn host(&self) -> String {
        host_of(&self.url)
    }

    pub(crate) fn fault(&self, cause: reqwest::Error) -> HttpFault {
        HttpFault::of(cause, &self.url, &self.route)
    }

    /// The whole body, decompressed, unless it is over `limit` bytes.
    pub(crate) async fn body(&self, mut response: Response, limit: usize) -> Result<Vec<u8>, HttpFault> {
        let too_large = || HttpFault::TooLarge { host: self.host(), limit_mb: limit.div_ceil(1 << 20) };
        if response.content_length().is_some_and(|length| length > limit as u64) {
            return Err(too_large());
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|cause| self.fault(cause))? {
            if body.len() + chunk.len() > limit {
                return Err(too_large());
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }
}

/// Clients are kept for their connection pools, and because loading the system's certificates takes a while.
async fn shared_client(route: NetworkRoute, tls: bool) -> Result<Client> {
    static CLIENTS: LazyLock<Mutex<HashMap<String, Client>>> = LazyLock::new(Mutex::default);
    tokio::task::spawn_blocking(move || {
        let key = format!("{route:?} {tls}");
        let mut clients = CLIENTS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(&key) {
            return Ok(client.clone());
        }
        let mut builder = route.builder()?;
        if !tls && route.proxy().is_none() {
            builder = builder.tls_certs_only([]);
        }
        // A pooled connection dies with the runtime that made it, and each unit test has its own.
        if cfg!(test) {
            builder = builder.pool_max_idle_per_host(0);
        }
        let client = builder.build().map_err(Error::internal)?;
        clients.insert(key, client.clone());
        Ok(client)
    })
    .await?
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback(),
        None => false,
    }
}

/// Host and port alone, since a path or query may hold a credential.
pub(crate) fn host_of(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

/// The wait that a server asks for: `retry-after-ms`, or `Retry-After` as seconds or as a date.
pub(crate) fn retry_after(headers: &HeaderMap, now: Moment) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let seconds = |text: &str, unit: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * unit).ok();
    let until = |text: &str| {
        let date = Moment::from(rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?);
        Some(Duration::from_millis(u64::try_from(date.0 - now.0).unwrap_or(0)))
    };
    header("retry-after-ms")
        .and_then(|text| seconds(text, 0.001))
        .or_else(|| header("retry-after").and_then(|text| seconds(text, 1.0).or_else(|| until(text))))
}

/// The wait before retry number `attempt` (from 0): doubling from `first`, with up to a quarter of jitter.
pub(crate) fn back_off(first: Duration, attempt: u32) -> Duration {
    first.saturating_mul(1 << attempt.min(16)).mul_f64(1.0 + fastrand::f64() / 4.0)
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum HttpFault {
    UnknownHost { host: String },
    Refused { host: String },
    Unreachable { host: String, cause: String },
    Proxy { host: String, proxy: String, cause: String },
    Certificate { host: String, cause: String },
    Timeout { host: String },
    Broken { host: String, cause: String },
    TooLarge { host: String, limit_mb: usize },
}

impl HttpFault {
    pub(crate) fn of(error: reqwest::Error, url: &Url, route: &NetworkRoute) -> Self {
        let (host, error) = (host_of(url), error.without_url());
        let chain: Vec<String> = std::iter::successors(error.source(), |cause| (*cause).source())
            .map(ToString::to_string)
            .collect();
        let mentions = |word: &str| chain.iter().any(|text| text.to_lowercase().contains(word));
        let cause = chain.last().cloned().unwrap_or_else(|| error.to_string());
        match route.proxy() {
            _ if !error.is_connect() && error.is_timeout() => Self::Timeout { host },
            _ if !error.is_connect() => Self::Broken { host, cause },
            _ if mentions("certificate") => Self::Certificate { host, cause },
            Some(proxy) => Self::Proxy { host, proxy: proxy.to_owned(), cause },
            None if mentions("dns error") => Self::UnknownHost { host },
            None if mentions("refused") => Self::Refused { host },
            None => Self::Unreachable { host, cause },
        }
    }

    /// Whether the server may have acted on the request. If not, even a POST can be sent again.
    pub(crate) fn may_have_arrived(&self) -> bool {
        matches!(self, Self::Timeout { .. } | Self::Broken { .. } | Self::TooLarge { .. })
    }
}

impl Fault for HttpFault {
    const AREA: &'static str = "http";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn http_faults_are_worded() {
        crate::error::assert_worded::<HttpFault>();
    }

    #[test]
    fn loopback_never_takes_a_proxy() {
        let proxy = Proxy::Manual("socks5://proxy.example:1080".into());
        for address in ["http://localhost:11434", "http://127.0.0.2", "http://[::1]:80"] {
            assert_eq!(NetworkRoute::to(&address.parse().unwrap(), &proxy), NetworkRoute::Loopback);
        }
        let route = NetworkRoute::to(&"https://api.example".parse().unwrap(), &proxy);
        assert_eq!(route.proxy(), Some("socks5://proxy.example:1080"));
    }

    #[test]
    fn reads_every_spelling_of_retry_after() {
        for (name, value, millis) in [
            ("retry-after", "2", Some(2000)),
            ("retry-after", "0.5", Some(500)),
            ("retry-after-ms", "250", Some(250)),
            ("retry-after", "Thu, 01 Jan 1970 00:00:09 GMT", Some(9000)),
            ("retry-after", "-1", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert(name, value.parse().unwrap());
            assert_eq!(retry_after(&headers, Moment(0)).map(|wait| wait.as_millis()), millis, "{value}");
        }
    }
}
