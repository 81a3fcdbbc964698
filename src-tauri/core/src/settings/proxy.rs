//! How one service is reached: `system`, `none`, or the address of an HTTP or SOCKS5 proxy.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(export, export_to = "settings/", type = "string")]
pub enum Proxy {
    #[default]
    System,
    None,
    Manual(String),
}

impl TryFrom<String> for Proxy {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim() {
            "system" | "" => Ok(Self::System),
            "none" => Ok(Self::None),
            address => {
                let address =
                    if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
                let usable = |url: Url| {
                    matches!(url.scheme(), "http" | "https" | "socks5" | "socks5h")
                        && url.has_host()
                        && url.username().is_empty()
                        && url.password().is_none()
                        && address
                            .rsplit(':')
                            .next()
                            .is_some_and(|port| port.trim_end_matches('/').parse::<u16>().is_ok())
                };
                match Url::parse(&address).is_ok_and(usable) {
                    true => Ok(Self::Manual(address)),
                    false => Err("expected system, none, or a proxy address with a port"),
                }
            }
        }
    }
}

impl From<Proxy> for String {
    fn from(proxy: Proxy) -> Self {
        match proxy {
            Proxy::System => "system".into(),
            Proxy::None => "none".into(),
            Proxy::Manual(address) => address,
        }
    }
}
