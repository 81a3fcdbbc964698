//! Settings for serving the interface to other devices.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::SettingsFault;
use crate::Result;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ServeSettings {
    /// Whether the app serves. `hdesk serve` always does.
    pub enabled: bool,
    #[ts(type = "string")]
    pub listen: SocketAddr,
    /// Where devices reach the server, if by a name or through a proxy. Pairing links start with it.
    pub public_url: String,
    /// More names that the server answers to.
    pub hosts: Vec<String>,
}

impl Default for ServeSettings {
    fn default() -> Self {
        let listen = SocketAddr::from(([127, 0, 0, 1], 8787));
        Self { enabled: false, listen, public_url: String::new(), hosts: Vec::new() }
    }
}

impl ServeSettings {
    pub(super) fn validate(&self) -> Result<()> {
        let is_bare = |text: &String| super::parse_url(text).is_some_and(|url| url.path() == "/");
        let mut given = self.hosts.iter().chain(Some(&self.public_url).filter(|url| !url.is_empty()));
        match given.find(|text| !is_bare(text)) {
            Some(text) => Err(SettingsFault::BadHost { text: text.clone() }.into()),
            None => Ok(()),
        }
    }

    /// `public_url` as a browser would name it in `Origin`.
    pub fn public_origin(&self) -> Option<String> {
        super::parse_url(&self.public_url).map(|url| url.origin().ascii_serialization())
    }

    /// The names that the user gave, as a browser would send them in `Host`, without their ports.
    pub fn names(&self) -> Vec<String> {
        let given = self.hosts.iter().chain([&self.public_url]);
        given.filter_map(|text| Some(super::parse_url(text)?.host_str()?.to_owned())).collect()
    }
}
