//! Registry settings in one form, whichever file or object they come from.

use std::net::Ipv4Addr;
use std::sync::Arc;

use crate::finding::{Finding, SourceLine};
use crate::formats::json::Path;
use crate::formats::url::Host;
use crate::formats::x509::{self, Der};
use crate::formats::{base64, placeholder};
use crate::unknown::Unknown;

/// A Secret or a gzipped file can be named many times over, so what one object brings in is bounded.
pub const MAX_ENTRIES: usize = 200;
const MAX_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Settings {
    pub authorities: Vec<Authority>,
    pub addresses: Vec<(Field, Shape)>,
    /// The settings that turn verification off.
    pub skips: Vec<Field>,
    pub registries: Vec<Registry>,
    /// The settings that can never take effect, each with the reason and the remedy.
    pub ignored: Vec<Finding>,
    /// Whether the fields may mean something else here, so that nothing is proven.
    pub is_doubtful: bool,
    /// Whether the puller has a proxy or a proxy CA, and so may be served another certificate.
    pub has_proxy: bool,
}

#[derive(Clone, Default)]
pub struct Field {
    pub path: Path,
    pub value: String,
    /// Where the value came from, if that is not simply `path`.
    pub source: Option<String>,
    pub line: Option<SourceLine>,
    pub is_secret: bool,
}

#[derive(Clone)]
pub struct Authority {
    pub field: Field,
    pub encoding: Encoding,
    /// The certificates that the program which reads the field would load.
    pub certificates: Arc<[Der]>,
    /// Whether pulls may work even if this CA is broken, since it may be unused or be read in another way.
    pub is_doubtful: bool,
}

/// How a field wants a CA written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Pem,
    Base64,
    /// The Tanzu CLI parses values as YAML again, which turns line breaks into spaces.
    Base64Line,
}

/// How a field wants a registry written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `host[:port]`
    Host,
    /// `host[:port]/path`
    Repository,
    /// A repository with a tag or digest.
    Image,
}

/// A registry that something will pull from, and what that puller trusts.
pub struct Registry {
    pub address: Field,
    pub authority: Option<Authority>,
    pub is_skipped: bool,
    pub usage: Usage,
    /// How to configure a CA for this registry. It completes the sentence "Either ...".
    pub how_to_trust: String,
    /// How to turn verification off for this registry, in the same form.
    pub how_to_skip: String,
}

/// What a registry is configured for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// The Tanzu CLI's bootstrap cluster pulls from it.
    Bootstrap,
    /// It is an additional registry in the Tanzu CLI's config.
    Additional,
    /// The nodes of a Cluster pull from it.
    Nodes,
    /// kapp-controller or the TKR controller fetches from it.
    Controller,
}

impl Settings {
    pub fn require_room(&self) -> Result<(), Unknown> {
        let bytes: usize = self.authorities.iter().map(|authority| authority.field.value.len()).sum();
        if self.authorities.len().max(self.addresses.len()) > MAX_ENTRIES || bytes > MAX_BYTES {
            return Err(Self::too_large());
        }
        Ok(())
    }

    pub fn too_large() -> Unknown {
        Unknown::because(format!(
            "the object names more than {MAX_ENTRIES} CAs or registries, or {} MiB of CAs",
            MAX_BYTES >> 20
        ))
    }
}

impl Field {
    pub fn new(path: Path, value: &str) -> Self {
        Self { path, value: value.to_owned(), ..Self::default() }
    }

    /// `message` has no full stop: where the value came from goes after it.
    pub fn finding(&self, message: impl std::fmt::Display, remedy: impl Into<String>) -> Finding {
        let source = self.source.as_ref().map(|source| format!(" (from {source})")).unwrap_or_default();
        let finding = Finding::new(self.path.clone(), format!("{message}{source}."), remedy);
        // The engine cannot see into a Tanzu config for its placeholders.
        let is_unfilled = self.line.is_some() && placeholder::is_in_text(&self.value);
        finding.on_line(self.line.clone()).keyed(&self.value).doubt_if(is_unfilled)
    }

    /// The value for a message, unless it comes from a Secret.
    pub fn quoted(&self) -> String {
        if self.is_secret { "(hidden)".to_owned() } else { crate::formats::wording::quote(&self.value) }
    }
}

impl Registry {
    /// Whether the puller tries plain HTTP when HTTPS fails, as imgpkg does for a private or local address.
    pub fn falls_back_to_http(&self, host: Host<'_>) -> bool {
        let is_private = host.name.parse::<Ipv4Addr>().is_ok_and(|address| address.is_private());
        let is_loopback = ["localhost", "127.0.0.1", "::1"].contains(&host.name);
        let is_local_name = host.name.ends_with(".local") || host.name.ends_with(".localhost");
        self.usage == Usage::Controller && (is_private || is_loopback || is_local_name)
    }

    /// The host and port, which are the text before the first slash.
    pub fn host_text(&self) -> &str {
        self.address.value.split('/').next().unwrap_or_default()
    }
}

impl Authority {
    /// Returns `None` for an empty field, which sets no CA.
    pub fn of(field: Field, encoding: Encoding) -> Option<Self> {
        let certificates = match (encoding, field.value.as_str()) {
            (_, text) if text.trim().is_empty() => return None,
            (Encoding::Pem, text) => x509::load(text.as_bytes()),
            (Encoding::Base64Line, text) if text.trim_end().contains('\n') => Vec::new(),
            (Encoding::Base64 | Encoding::Base64Line, text) => x509::load(&base64::decode(text).unwrap_or_default()),
        };
        Some(Self { field, encoding, certificates: certificates.into(), is_doubtful: false })
    }

    pub fn doubt_if(self, is_doubtful: bool) -> Self {
        Self { is_doubtful, ..self }
    }

    /// Whether this CA has every certificate that `other` has.
    pub fn covers(&self, other: &Self) -> bool {
        other.certificates.iter().all(|certificate| self.certificates.contains(certificate))
    }
}
