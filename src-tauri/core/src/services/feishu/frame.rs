//! The long connection's frames, and the joining of an event that came in parts.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

pub(super) const CONTROL: i32 = 0;
const MOST_PARTS: usize = 1000;
/// For all unfinished events together.
const MOST_BYTES: usize = 16 << 20;
const PARTS_KEPT: Duration = Duration::from_secs(10);

/// Proto2, in which the required fields are written even when they are 0.
#[derive(Clone, PartialEq, prost::Message)]
pub(super) struct Frame {
    #[prost(uint64, required, tag = "1")]
    sequence: u64,
    #[prost(uint64, required, tag = "2")]
    log: u64,
    #[prost(int32, required, tag = "3")]
    service: i32,
    #[prost(int32, required, tag = "4")]
    pub method: i32,
    #[prost(message, repeated, tag = "5")]
    headers: Vec<Header>,
    #[prost(string, optional, tag = "6")]
    encoding: Option<String>,
    #[prost(string, optional, tag = "7")]
    kind: Option<String>,
    #[prost(bytes = "vec", optional, tag = "8")]
    pub payload: Option<Vec<u8>>,
    #[prost(string, optional, tag = "9")]
    new_log: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Header {
    #[prost(string, required, tag = "1")]
    key: String,
    #[prost(string, required, tag = "2")]
    value: String,
}

impl Frame {
    pub(super) fn ping(service: i32) -> Self {
        Self { service, ..Self::default() }.with("type", "ping")
    }

    pub(super) fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.headers.push(Header { key: key.to_owned(), value: value.to_string() });
        self
    }

    pub(super) fn header(&self, key: &str) -> &str {
        self.headers.iter().find(|header| header.key == key).map_or("", |header| &header.value)
    }
}

type Payload = Vec<u8>;

/// The parts of unfinished events, with the time at which the latest of each came.
#[derive(Default)]
pub(super) struct Parts(HashMap<String, (Instant, Vec<Option<Payload>>)>);

impl Parts {
    /// Takes the frame's payload, and gives the whole event if this completes it. A part that does not fit is
    /// dropped, and Feishu pushes its event again.
    pub(super) fn join(&mut self, frame: &mut Frame) -> Option<Vec<u8>> {
        let number = |key: &str| frame.header(key).parse::<usize>().ok();
        let (sum, place, id) =
            (number("sum").unwrap_or(1), number("seq"), frame.header("message_id").to_owned());
        let payload = frame.payload.take().unwrap_or_default();
        if sum <= 1 {
            return Some(payload);
        }
        self.0.retain(|_, (latest, _)| latest.elapsed() < PARTS_KEPT);
        let held: usize = self.0.values().flat_map(|(_, parts)| parts.iter().flatten()).map(Vec::len).sum();
        (sum <= MOST_PARTS && held + payload.len() <= MOST_BYTES).then_some(())?;
        let (latest, parts) = self.0.entry(id.clone()).or_insert_with(|| (Instant::now(), vec![None; sum]));
        *parts.get_mut(place?)? = Some(payload);
        *latest = Instant::now();
        parts.iter().all(Option::is_some).then_some(())?;
        Some(self.0.remove(&id)?.1.into_iter().flatten().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;

    #[test]
    fn a_ping_has_the_bytes_that_the_official_client_sends() {
        let hex: String = Frame::ping(7).encode_to_vec().iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hex, "08001000180720002a0c0a0474797065120470696e67");
    }

    #[test]
    fn parts_join_as_bytes_in_any_order_and_one_out_of_range_is_dropped() {
        let (mut parts, bytes) = (Parts::default(), "取件".as_bytes());
        let mut add = |sum: usize, place: usize, payload: &[u8]| {
            let frame = Frame { payload: Some(payload.to_vec()), ..Frame::default() };
            parts.join(&mut frame.with("message_id", "a").with("sum", sum).with("seq", place))
        };
        assert_eq!(add(2, 1, &bytes[2..]), None);
        assert_eq!(add(2, 2, b"x"), None);
        assert_eq!(add(usize::MAX, 0, b"x"), None);
        assert_eq!(add(2, 0, &bytes[..2]).as_deref(), Some(bytes));
    }
}
