//! How Codefresh's platform reaches a runtime.

use super::Runtime;
use super::chart::Schema;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::unknown::Unknown;

const INGRESS: &str = "global.runtime.ingress.enabled";
const ROUTE: &str = "global.runtime.httpRoute.enabled";
const TUNNEL: &str = "tunnel-client.enabled";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AccessMode {
    Ingress,
    Route,
    Tunnel,
    /// The user routes `ingressUrl` to the runtime.
    Manual,
}

pub struct Address {
    pub protocol: String,
    pub protocol_key: &'static str,
    /// The first host of the list, from which the chart makes the runtime's URL.
    pub host: String,
    pub hosts_key: &'static str,
}

impl AccessMode {
    /// The first mode that is enabled, in the chart's order.
    pub fn of(runtime: &Runtime) -> Result<Self, Unknown> {
        let knows_routes = match runtime.version {
            Some(version) => version >= Version(0, 29, 13),
            None => runtime.schema != Some(Schema::External),
        };
        Ok(if runtime.is_on(INGRESS)? {
            Self::Ingress
        } else if knows_routes && runtime.is_on(ROUTE)? {
            Self::Route
        } else if runtime.is_on(TUNNEL)? {
            Self::Tunnel
        } else {
            Self::Manual
        })
    }

    /// The keys that decide for this mode.
    pub fn switches(self) -> &'static [&'static str] {
        match self {
            Self::Ingress => &[INGRESS],
            Self::Route => &[INGRESS, ROUTE],
            Self::Tunnel | Self::Manual => &[INGRESS, ROUTE, TUNNEL],
        }
    }

    /// The address of an ingress or a route. The other modes have none.
    pub fn address(self, runtime: &Runtime) -> Result<Option<Address>, Unknown> {
        let (hosts_key, protocol_key) = match self {
            Self::Ingress => ("global.runtime.ingress.hosts", "global.runtime.ingress.protocol"),
            Self::Route => ("global.runtime.httpRoute.hostnames", "global.runtime.httpRoute.protocol"),
            Self::Tunnel | Self::Manual => return Ok(None),
        };
        let protocol = runtime.text(protocol_key)?;
        let host = runtime.value(hosts_key)?[0].printed().into_owned();
        Ok(Some(Address { protocol, protocol_key, host, hosts_key }))
    }
}
