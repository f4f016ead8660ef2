//! The outside hosts that the operator lets probes call.

use std::str::FromStr;

use crate::formats::url::Host;

/// `host`, `host:port`, `*.suffix` or `*.suffix:port`. Without a port it stands for the scheme's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedHost {
    name: String,
    is_suffix: bool,
    port: Option<u16>,
}

impl AllowedHost {
    pub fn matches(&self, host: Host<'_>, default_port: u16) -> bool {
        if self.port.unwrap_or(default_port) != host.port.unwrap_or(default_port) {
            return false;
        }
        let name = host.name.to_ascii_lowercase();
        if !self.is_suffix {
            return name == self.name;
        }
        // A suffix is for names: `*.0.0.1` must not let an address in.
        let is_address = name.ends_with(|last: char| last.is_ascii_digit());
        !is_address && name.strip_suffix(&self.name).is_some_and(|prefix| prefix.ends_with('.'))
    }

    /// The ports that it stands for, by HTTP or HTTPS.
    #[cfg(target_os = "linux")]
    pub fn ports(&self) -> [u16; 2] {
        [80, 443].map(|default| self.port.unwrap_or(default))
    }

    pub fn is_exact(&self) -> bool {
        !self.is_suffix
    }

    pub fn is_literal_loopback(&self) -> bool {
        !self.is_suffix && Host { name: &self.name, port: None }.is_loopback()
    }
}

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let suffix = text.strip_prefix("*.");
        let host = Host::parse(suffix.unwrap_or(text))
            .ok_or("expected HOST, HOST:PORT or *.SUFFIX, with no scheme or path")?;
        Ok(Self { name: host.name.to_ascii_lowercase(), is_suffix: suffix.is_some(), port: host.port })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_listed_host_and_port_match() {
        let matches =
            |entry: &str, host| entry.parse::<AllowedHost>().unwrap().matches(Host::parse(host).unwrap(), 443);
        assert!(
            matches("Harbor.test", "harbor.test:443")
                && matches("*.corp.test:5000", "a.b.corp.test:5000")
                && matches("[::1]:1", "[::1]:1")
        );
        for (entry, host) in [
            ("harbor.test", "harbor.test:22"),
            ("*.corp.test", "corp.test"),
            ("*.corp.test", "evilcorp.test"),
            ("*.0.0.1", "10.0.0.1"),
        ] {
            assert!(!matches(entry, host), "{entry} {host}");
        }
        assert!(
            ["*", "https://a.test", "a.test/path", "*.", ""].iter().all(|entry| entry.parse::<AllowedHost>().is_err())
        );
    }
}
