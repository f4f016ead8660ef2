//! What the gitops-runtime chart does by version.

use serde_json::{Value, json};

use crate::model::tree::overlay;
use crate::model::{Json, Version};

/// Where the chart looks for an existing Argo CD. It ignores the other place without a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    /// 0.18 to 0.25.
    External,
    /// From 0.26.
    Integrations,
}

impl Schema {
    /// `None` before the chart could use an existing Argo CD.
    pub fn of_version(version: Version) -> Option<Self> {
        match version {
            _ if version < Version(0, 18, 0) => None,
            _ if version < Version(0, 26, 0) => Some(Self::External),
            _ => Some(Self::Integrations),
        }
    }

    /// Tells by the keys present. Merged values name a component that only one range of versions has.
    pub fn of_values(values: &Value) -> Option<Self> {
        let is_used = |schema: Self| values.at(schema.root()).is_object();
        match (is_used(Self::External), is_used(Self::Integrations)) {
            (false, false) => None,
            (true, false) => Some(Self::External),
            (true, true) if values["argo-gateway"].is_null() && !values["cf-argocd-extras"].is_null() => {
                Some(Self::External)
            }
            _ => Some(Self::Integrations),
        }
    }

    pub fn root(self) -> &'static str {
        match self {
            Self::External => "global.external-argo-cd",
            Self::Integrations => "global.integrations.argo-cd",
        }
    }
}

/// The chart's defaults for the keys that rules read.
pub fn defaults(schema: Option<Schema>) -> Value {
    let mut values = json!({"argo-cd": {"enabled": true}});
    let endpoint = |service: &str, port: u16| json!({"svc": service, "port": port});
    let global = match schema {
        None => return values,
        Some(Schema::External) => json!({"external-argo-cd": {
            "server": endpoint("argocd-server", 80),
            "repoServer": endpoint("argocd-repo-server", 8081),
            "redis": endpoint("argocd-redis", 6379),
        }}),
        Some(Schema::Integrations) => json!({"integrations": {"argo-cd": {
            "server": endpoint("argo-cd-server", 80),
            "repoServer": endpoint("argo-cd-repo-server", 8081),
        }}}),
    };
    overlay(&mut values, json!({"global": global}));
    values
}
