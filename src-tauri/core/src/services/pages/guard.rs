//! Keeps page fetching away from this computer and its network, whatever a link or a name leads to.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// Whether the address itself shows that it is private, with no lookup.
pub(super) fn is_private(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            let local = [".localhost", ".local", ".internal", ".lan", ".home.arpa"];
            !name.contains('.') || local.iter().any(|end| name.ends_with(end))
        }
        Some(Host::Ipv4(ip)) => !is_public(ip.into()),
        Some(Host::Ipv6(ip)) => !is_public(ip.into()),
        None => true,
    }
}

/// Those of a name's addresses that may be connected to; `None` if the name leads somewhere private.
pub(super) fn vet(mut addresses: Vec<SocketAddr>) -> Option<Vec<SocketAddr>> {
    // A proxy with fake-IP DNS answers every name from this range, and makes the real connection itself.
    let is_fake = |address: &SocketAddr| matches!(address.ip(), IpAddr::V4(ip) if matches!(ip.octets(), [198, 18 | 19, ..]));
    if addresses.iter().any(is_fake) {
        addresses.retain(is_fake);
        return Some(addresses);
    }
    addresses.iter().all(|address| is_public(address.ip())).then_some(addresses)
}

fn is_public(ip: IpAddr) -> bool {
    let embedded =
        |high: u16, low: u16| is_public(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into());
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            let special = matches!(
                ip.octets(),
                [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(special || ip.is_private() || ip.is_loopback() || ip.is_link_local() || ip.is_documentation())
        }
        IpAddr::V6(ip) => match ip.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
            [0x2001, 0 | 0xdb8, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the name leads to a private address")]
pub(super) struct PrivateName;

/// The connection uses the very addresses that were vetted, so a name cannot change its answer in between.
pub(super) struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses =
                vet(tokio::net::lookup_host((name.as_str(), 0)).await?.collect()).ok_or(PrivateName)?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_addresses_are_known_in_every_spelling() {
        let private = "localhost localhost. a.localhost nas printer.local 127.1 2130706433 0x7f.0.0.1 0.0.0.0 10.0.0.1 \
            172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 198.18.0.1 224.0.0.1 [::1] [::] [fd00::1] [fe80::1] \
            [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:7f00:1::]";
        let public = "example.org 93.184.216.34 172.32.0.1 100.128.0.1 [2606:2800::1] [64:ff9b::5db8:d822]";
        for (hosts, expected) in [(private, true), (public, false)] {
            for host in hosts.split_whitespace() {
                assert_eq!(is_private(&format!("http://{host}/").parse().unwrap()), expected, "{host}");
            }
        }
    }

    #[test]
    fn a_name_may_lead_to_public_or_fake_addresses_only() {
        let addresses =
            |ips: &[&str]| ips.iter().map(|ip| SocketAddr::new(ip.parse().unwrap(), 0)).collect::<Vec<_>>();
        assert!(vet(addresses(&["93.184.216.34"])).is_some());
        assert_eq!(vet(addresses(&["93.184.216.34", "10.0.0.1"])), None);
        assert_eq!(vet(addresses(&["198.18.0.7", "fc00::7"])), Some(addresses(&["198.18.0.7"])));
    }
}
