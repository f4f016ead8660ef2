//! One request to a host outside the cluster, and what came of it.

use std::fmt;
use std::sync::Arc;

use http::{HeaderMap, Method};
use serde_json::Value;

use crate::formats::x509::Der;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Probe {
    pub host: String,
    pub port: u16,
    /// Whether the operator listed this very host as a loopback address or as `localhost`.
    pub may_be_loopback: bool,
    pub channel: Channel,
    pub method: Method,
    pub path: String,
    pub json: Option<String>,
}

/// Only a verified channel can carry a credential.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Channel {
    Plain,
    /// TLS to whoever answers. The chain is collected, to be judged apart.
    Unverified,
    /// TLS under the system's roots and `roots`, with this `Authorization` header.
    Verified {
        roots: Vec<Der>,
        authorization: String,
    },
    /// TLS under the system's roots, as a client that pulls images. `token` is empty, or one that anybody is given.
    Registry {
        token: String,
    },
}

/// Nothing of a reply's body may be put in a message.
#[derive(Default)]
pub struct Response {
    /// Why no whole answer came, as in "the connection was refused".
    pub failure: Option<String>,
    pub status: u16,
    pub headers: HeaderMap,
    /// Null unless the body is JSON.
    pub json: Value,
    pub chain: Vec<Der>,
    pub system_roots: Arc<[Der]>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = if self.host.contains(':') { ("[", "]") } else { ("", "") };
        write!(formatter, "{open}{}{close}:{}", self.host, self.port)
    }
}

impl fmt::Debug for Probe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "HTTP {}", self.status)
    }
}
