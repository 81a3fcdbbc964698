//! Server-sent events from a response, with a limit on silence and on size.

use std::time::Duration;

use bytes::Bytes;
use eventsource_stream::{EventStreamError, Eventsource};
use futures::{StreamExt, stream, stream::BoxStream};
use reqwest::Response;

use super::http::{Endpoint, HttpFault};

const LIMIT_MB: usize = 64;

/// The `data` of each event. Comments are skipped, but do count as a sign of life within `silence`.
pub(super) fn data(
    endpoint: &Endpoint,
    response: Response,
    silence: Duration,
) -> BoxStream<'static, Result<String, HttpFault>> {
    let host = endpoint.host();
    let chunks = stream::try_unfold(
        (response, endpoint.clone(), 0),
        move |(mut response, endpoint, read)| async move {
            let next = tokio::time::timeout(silence, response.chunk()).await;
            let next = next.map_err(|_| HttpFault::Timeout { host: endpoint.host() })?;
            let Some(chunk) = next.map_err(|cause| endpoint.fault(cause))? else { return Ok(None) };
            let total = read + chunk.len();
            if total > LIMIT_MB << 20 {
                return Err(HttpFault::TooLarge { host: endpoint.host(), limit_mb: LIMIT_MB });
            }
            // The parser panics on a leading byte-order mark.
            let start = if read == 0 && chunk.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
            Ok(Some((chunk.slice(start..), (response, endpoint, total))))
        },
    );
    // Some servers leave out the blank line that ends their last event.
    let blank_line = || stream::iter([Ok(Bytes::from_static(b"\n\n"))]);
    let events = blank_line().chain(chunks).chain(blank_line()).eventsource();
    events
        .map(move |event| match event {
            Ok(event) => Ok(event.data),
            Err(EventStreamError::Transport(fault)) => Err(fault),
            Err(_) => Err(HttpFault::Broken { host: host.clone(), cause: "malformed event stream".into() }),
        })
        .boxed()
}
