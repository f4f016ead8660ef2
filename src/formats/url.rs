//! URLs, parsed as Go parses them. Nothing is normalised, so rules see exactly what was written.

use std::net::IpAddr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Url<'a> {
    pub is_https: bool,
    pub host: Host<'a>,
    /// The path starts at its first slash, and has no query or fragment.
    pub path: &'a str,
}

/// `name`, `name:port` or `[v6]:port`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Host<'a> {
    pub name: &'a str,
    pub port: Option<u16>,
}

impl<'a> Url<'a> {
    /// The error completes the sentence "it ...".
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        if text.contains(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '<' | '>' | '"')) {
            return Err("contains a space, a quote or an angle bracket");
        }
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        let is_https = scheme.eq_ignore_ascii_case("https");
        if !is_https && !scheme.eq_ignore_ascii_case("http") {
            return Err("does not start with https:// or http://");
        }
        let rest = rest.split(['?', '#']).next().unwrap_or_default();
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let host = Host::parse(authority.rsplit('@').next().unwrap_or_default())
            .ok_or("does not have a valid host and port")?;
        Ok(Self { is_https, host, path })
    }
}

impl<'a> Host<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (name, port) = match text.strip_prefix('[') {
            Some(rest) => rest.split_once(']').filter(|(address, _)| address.parse::<std::net::Ipv6Addr>().is_ok())?,
            None => Some(text.split_at(text.find(':').unwrap_or(text.len()))).filter(|(name, _)| is_host_name(name))?,
        };
        let port = if port.is_empty() { None } else { Some(port.strip_prefix(':')?.parse().ok()?) };
        Some(Self { name, port })
    }

    /// Whether the name means "this machine", whichever machine reads it.
    pub fn is_loopback(&self) -> bool {
        self.name.eq_ignore_ascii_case("localhost")
            || self
                .name
                .parse::<IpAddr>()
                .is_ok_and(|address| address.to_canonical().is_loopback() || address.is_unspecified())
    }

    /// Whether the name means "the API server of the cluster that I am in".
    pub fn is_in_cluster(&self) -> bool {
        matches!(self.name, "kubernetes" | "kubernetes.default" | "kubernetes.default.svc")
            || self.name.starts_with("kubernetes.default.svc.")
    }
}

fn is_host_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '.' | '_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_taken_apart_or_refused() {
        let url = Url::parse("HTTPS://me:pw@[::1]:8443/a/b?c=/d").unwrap();
        assert_eq!((url.is_https, url.host.name, url.host.port, url.path), (true, "::1", Some(8443), "/a/b"));
        assert!(url.host.is_loopback());
        for text in [
            "github.com/org",
            "git@github.com:org",
            "https://",
            "https://a:port/",
            "https://a/<org>",
            "ftp://a",
            "httpfoo",
        ] {
            assert!(Url::parse(text).is_err(), "{text}");
        }
    }
}
