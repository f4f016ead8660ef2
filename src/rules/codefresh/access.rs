//! How Codefresh's platform reaches a runtime.

use super::Runtime;
use super::chart::Schema;
use crate::formats::Version;
use crate::json::Json;
use crate::unknown::Unknown;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Ingress,
    Route,
    Tunnel,
    /// The user routes `ingressUrl` to the runtime.
    Manual,
}

impl Access {
    /// The first that is enabled, in the chart's order.
    pub fn of(runtime: &Runtime) -> Result<Self, Unknown> {
        let knows_routes =
            runtime.chart_version.map_or(runtime.schema != Some(Schema::External), |it| it >= Version(0, 29, 13));
        Ok(match () {
            () if runtime.is_on("global.runtime.ingress.enabled")? => Self::Ingress,
            () if knows_routes && runtime.is_on("global.runtime.httpRoute.enabled")? => Self::Route,
            () if runtime.is_on("tunnel-client.enabled")? => Self::Tunnel,
            () => Self::Manual,
        })
    }

    /// The keys of its host list and of its protocol.
    pub fn keys(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Ingress => Some(("global.runtime.ingress.hosts", "global.runtime.ingress.protocol")),
            Self::Route => Some(("global.runtime.httpRoute.hostnames", "global.runtime.httpRoute.protocol")),
            Self::Tunnel | Self::Manual => None,
        }
    }

    /// Its protocol and first host.
    pub fn address(self, runtime: &Runtime) -> Result<Option<(String, String)>, Unknown> {
        let Some((hosts, protocol)) = self.keys() else { return Ok(None) };
        Ok(Some((runtime.text(protocol)?, runtime.value(hosts)?[0].printed().into_owned())))
    }
}
