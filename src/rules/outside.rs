//! The only way in which a rule can have an outside host called.

use std::sync::Arc;

use http::Method;

use super::{AllowedHost, Context};
use crate::formats::url::Host;
use crate::k8s::kind;
use crate::unknown::Unknown;
use crate::world::{Channel, Probe, Response};

/// A host that the operator has listed.
pub struct Listed<'a> {
    host: Host<'a>,
    default_port: u16,
    is_exact: bool,
    may_be_loopback: bool,
}

impl Context<'_> {
    /// Returns `None` for a host that the operator has not listed, about which a probe rule says nothing.
    pub fn listed<'a>(&self, host: Host<'a>, is_https: bool) -> Option<Listed<'a>> {
        let default_port = if is_https { 443 } else { 80 };
        let entries = || self.settings.allowed_hosts.iter().filter(|entry| entry.matches(host, default_port));
        entries().next()?;
        let is_exact = entries().any(AllowedHost::is_exact);
        let may_be_loopback = entries().any(AllowedHost::is_literal_loopback);
        Some(Listed { host, default_port, is_exact, may_be_loopback })
    }

    pub fn probe(
        &self,
        listed: &Listed<'_>,
        channel: Channel,
        method: Method,
        path: &str,
        json: Option<String>,
    ) -> Result<Arc<Response>, Unknown> {
        let host = listed.host.name.to_ascii_lowercase();
        let port = listed.host.port.unwrap_or(listed.default_port);
        let probe =
            Probe { host, port, may_be_loopback: listed.may_be_loopback, channel, method, path: path.to_owned(), json };
        self.world.probe(probe)
    }

    /// A stored token leaves only for someone who could read it and send it there themselves.
    pub fn require_permission_to_send(&self, to: &Listed<'_>, namespace: &str, secret: &str) -> Result<(), Unknown> {
        // An object's author picks the host, and may well own one below a listed suffix.
        if !to.is_exact {
            return Err(Unknown::because(format!(
                "a token from a Secret goes to {} only if that very name is listed",
                to.host.name
            )));
        }
        self.world.require_reader(kind::SECRET, namespace, secret)
    }
}
