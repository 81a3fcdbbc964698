//! Fetches a web page or an online document and extracts its readable text.

mod guard;
#[cfg(test)]
mod tests;

use std::{error::Error as _, sync::Arc, time::Duration};

use office_oxide::DocumentFormat;
use percent_encoding::percent_decode_str;
use reqwest::{Client, Response, header};
use serde::Serialize;
use tokio::sync::OnceCell;
use ts_rs::TS;
use url::Url;

use super::{
    documents::{self, Document, Format},
    http::{self, Endpoint, HttpFault, NetworkRoute},
};
use crate::{
    Error, Result,
    context::Context,
    encoding::Encoding,
    error::{ErrorKind, Fault},
    settings::Proxy,
};

const MOST_REDIRECTS: usize = 8;
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const LOOKUP_BEHIND_PROXY: Duration = Duration::from_secs(2);
const ACCEPT: &str = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5";

#[derive(Clone)]
pub(crate) struct Pages {
    context: Context,
    /// Connects directly, and only to public addresses.
    guarded: Arc<OnceCell<Client>>,
}

impl Pages {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, guarded: Arc::default() }
    }

    /// The document's `url` is where the redirects ended.
    pub(crate) async fn fetch(&self, address: &str, allow_private: bool) -> Result<Document> {
        self.fetch_with(address, allow_private, None).await
    }

    /// `encoding` replaces the one that the page declares.
    pub(crate) async fn fetch_with(
        &self,
        address: &str,
        allow_private: bool,
        encoding: Option<Encoding>,
    ) -> Result<Document> {
        let url = Url::parse(address.trim()).map_err(|_| PageFault::BadAddress)?;
        let timed_out = HttpFault::Timeout { host: http::host_of(&url) };
        let download = async {
            let (endpoint, response) = self.follow(url, allow_private).await?;
            let (format, charset) = format_of(&endpoint.url, &response)?;
            let body = endpoint.body(response, format.limit_mb() << 20).await?;
            Ok::<_, Error>((endpoint.url, body, format, charset))
        };
        let (mut url, body, format, charset) =
            tokio::time::timeout(http::TIMEOUT, download).await.map_err(|_| timed_out)??;
        let mut document = documents::extract(url.to_string(), body, format, encoding.or(charset)).await?;
        if document.title.is_empty() && format != Format::Html {
            let name = url.path().rsplit('/').next().unwrap_or_default();
            document.title = documents::one_line(&percent_decode_str(name).decode_utf8_lossy());
        }
        url.set_fragment(None);
        Ok(Document { url: url.into(), ..document })
    }

    async fn follow(&self, mut url: Url, allow_private: bool) -> Result<(Endpoint, Response)> {
        let proxy = self.context.settings().await?.search.proxy;
        let mut has_paused = false;
        for _ in 0..=MOST_REDIRECTS {
            let endpoint = self.admit(url, &proxy, allow_private).await?;
            let request = endpoint.client.get(endpoint.url.clone()).header(header::ACCEPT, ACCEPT);
            let response = request.send().await.map_err(|cause| failure(&endpoint, cause))?;
            let status = response.status();
            let pause = http::retry_after(response.headers(), self.context.clock.now());
            url = match (response.headers().get(header::LOCATION), pause) {
                _ if status.is_success() => return Ok((endpoint, response)),
                (Some(location), _) if status.is_redirection() => endpoint
                    .url
                    .join(&String::from_utf8_lossy(location.as_bytes()))
                    .map_err(|_| PageFault::BadAddress)?,
                (_, Some(pause)) if pause <= LONGEST_PAUSE && !std::mem::replace(&mut has_paused, true) => {
                    tokio::time::sleep(pause).await;
                    endpoint.url
                }
                _ => return Err(PageFault::Refused { host: endpoint.host(), status: status.as_u16() }.into()),
            };
        }
        Err(PageFault::Redirects { limit: MOST_REDIRECTS }.into())
    }

    /// The way to `url`, unless it is off limits.
    async fn admit(&self, url: Url, proxy: &Proxy, allow_private: bool) -> Result<Endpoint> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(PageFault::BadAddress.into());
        }
        let (route, is_private) = (NetworkRoute::to(&url, proxy), guard::is_private(&url));
        if !allow_private {
            if is_private || (route.proxy().is_some() && resolves_to_private(&url).await) {
                return Err(PageFault::Private { host: http::host_of(&url) }.into());
            }
            if route.proxy().is_none() {
                return Ok(Endpoint { url, route, client: self.guarded_client().await? });
            }
        }
        // A proxy elsewhere could not reach the user's own network.
        Endpoint::new("url", url.as_str(), if is_private { &Proxy::None } else { proxy }).await
    }

    async fn guarded_client(&self) -> Result<Client> {
        let build = || {
            NetworkRoute::Direct
                .builder()?
                .dns_resolver(guard::PublicResolver)
                .build()
                .map_err(Error::internal)
        };
        self.guarded.get_or_try_init(|| async { tokio::task::spawn_blocking(build).await? }).await.cloned()
    }
}

/// A proxy resolves names itself, so this is a precaution, and a name unknown here may well be known there.
async fn resolves_to_private(url: &Url) -> bool {
    let Some(name) = url.domain() else { return false };
    let found = tokio::time::timeout(LOOKUP_BEHIND_PROXY, tokio::net::lookup_host((name, 0))).await;
    found.ok().and_then(Result::ok).is_some_and(|addresses| guard::vet(addresses.collect()).is_none())
}

fn failure(endpoint: &Endpoint, cause: reqwest::Error) -> Error {
    match std::iter::successors(cause.source(), |cause| (*cause).source())
        .any(|cause| cause.is::<guard::PrivateName>())
    {
        true => PageFault::Private { host: endpoint.host() }.into(),
        false => endpoint.fault(cause).into(),
    }
}

/// The format and the declared charset.
fn format_of(url: &Url, response: &Response) -> Result<(Format, Option<Encoding>), PageFault> {
    let declared = response.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let declared = declared.unwrap_or_default().to_lowercase();
    let (kind, parameters) = declared.split_once(';').unwrap_or((&declared, ""));
    let charset = parameters.split_once("charset=").and_then(|(_, rest)| rest.split(';').next());
    let by_name = Format::of_name(url.path());
    let format = match kind.trim() {
        "" => by_name.unwrap_or(Format::Html),
        kind if kind.contains("html") => Format::Html,
        kind if kind.ends_with("pdf") => Format::Pdf,
        kind if kind.contains("wordprocessingml") => Format::Office(DocumentFormat::Docx),
        kind if kind.contains("spreadsheetml") => Format::Office(DocumentFormat::Xlsx),
        kind if kind.contains("presentationml") => Format::Office(DocumentFormat::Pptx),
        "application/epub+zip" => Format::Epub,
        "text/markdown" => Format::Markdown,
        // Code hosts serve every file as plain text.
        "text/plain" => by_name
            .filter(|format| matches!(format, Format::Markdown | Format::Table | Format::Code(_)))
            .unwrap_or(Format::Text),
        "text/csv" | "text/tab-separated-values" => Format::Table,
        kind if kind.starts_with("text/") || kind.ends_with("json") || kind.ends_with("/xml") => Format::Text,
        kind if kind.ends_with("octet-stream") || kind.ends_with("download") => {
            by_name.unwrap_or(Format::Text)
        }
        kind => by_name.ok_or_else(|| PageFault::Unsupported { kind: kind.chars().take(80).collect() })?,
    };
    // As in a browser, an unknown label is no label.
    Ok((format, charset.and_then(|label| label.trim_matches(['"', '\'', ' ']).parse().ok())))
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum PageFault {
    BadAddress,
    Private { host: String },
    Refused { host: String, status: u16 },
    Redirects { limit: usize },
    Unsupported { kind: String },
}

impl Fault for PageFault {
    const AREA: &'static str = "page";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Failed
    }
}
