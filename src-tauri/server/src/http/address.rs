//! Which names and addresses are the server's own.

use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use hermes_core::settings::ServeSettings;

pub(super) struct Own {
    listens_on: IpAddr,
    names: Vec<String>,
    public_origin: Option<String>,
}

impl Own {
    pub(super) fn new(listens_on: IpAddr, settings: &ServeSettings) -> Self {
        Self { listens_on, names: settings.names(), public_origin: settings.public_origin() }
    }

    /// A stranger's page can point its own name at us, but it cannot do so with an address. So a server on all
    /// addresses takes any, as it must behind a container's port, and a name only if the user gave it.
    pub(super) fn has_host(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().to_ascii_lowercase();
        let is_ours =
            |ip: IpAddr| ip.is_loopback() || ip == self.listens_on || self.listens_on.is_unspecified();
        name == "localhost"
            || self.names.contains(&name)
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(is_ours)
    }

    /// Another port of this computer is foreign too, though it gets the same cookies.
    pub(super) fn has_origin(&self, origin: &str, host: &str) -> bool {
        let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        authority.is_some_and(|it| it.eq_ignore_ascii_case(host))
            || self.public_origin.as_deref() == Some(origin)
    }
}

/// `bound`, or for all addresses the one that a home network would have given.
pub(super) fn reachable(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    // With no interface to be found, the server still answers on this computer.
    let all = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| interface.ip());
    // Containers and virtual machines take the private range that starts with 172.
    let rank = |ip: &IpAddr| match ip {
        IpAddr::V4(ip) if ip.is_private() => [192, 10, 172].iter().position(|first| *first == ip.octets()[0]),
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(3),
        _ => None,
    };
    let best = all.filter_map(|ip| Some((rank(&ip)?, ip))).min();
    SocketAddr::new(best.map_or(IpAddr::from([127, 0, 0, 1]), |(_, ip)| ip), bound.port())
}
