//! The addresses that a probe refuses even for an allowed host. Private ranges pass, because registries live there.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Metadata services outside the link-local ranges: Alibaba, Azure, Oracle, AWS and Google.
const METADATA: [IpAddr; 6] = [
    IpAddr::V4(Ipv4Addr::new(100, 100, 100, 200)),
    IpAddr::V4(Ipv4Addr::new(168, 63, 129, 16)),
    IpAddr::V4(Ipv4Addr::new(192, 0, 0, 192)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x23)),
    IpAddr::V6(Ipv6Addr::new(0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254)),
];

/// The error says what kind of address it is.
pub fn vet(address: IpAddr, may_be_loopback: bool) -> Result<(), &'static str> {
    let address = match address.to_canonical() {
        // NAT64 carries an IPv4 address in its last bits.
        IpAddr::V6(v6) if v6.segments()[..2] == [0x64, 0xff9b] => Ipv4Addr::from_bits(v6.to_bits() as u32).into(),
        address => address,
    };
    let (is_link_local, is_broadcast_or_zero_network) = match address {
        IpAddr::V4(v4) => (v4.is_link_local(), v4.is_broadcast() || v4.octets()[0] == 0),
        IpAddr::V6(v6) => (v6.is_unicast_link_local(), false),
    };
    if METADATA.contains(&address) {
        Err("a cloud metadata address")
    } else if address.is_loopback() && !may_be_loopback {
        Err("a loopback address unless it is allowed literally")
    } else if address.is_unspecified() || address.is_multicast() || is_broadcast_or_zero_network {
        Err("an address that is not unicast")
    } else if is_link_local {
        Err("a link-local address")
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_and_link_local_are_always_refused_and_loopback_unless_listed() {
        let verdicts = |address: &str| [false, true].map(|is_listed| vet(address.parse().unwrap(), is_listed).is_ok());
        let never = "169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fe80::1 fd00:ec2::254 100.100.100.200 \
            168.63.129.16 0.0.0.0 :: 224.0.0.1";
        never.split(' ').for_each(|address| assert_eq!(verdicts(address), [false, false], "{address}"));
        "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1"
            .split(' ')
            .for_each(|address| assert_eq!(verdicts(address), [false, true], "{address}"));
        "10.0.0.5 192.168.1.9 fd12::1 203.0.113.7"
            .split(' ')
            .for_each(|address| assert_eq!(verdicts(address), [true, true], "{address}"));
    }
}
