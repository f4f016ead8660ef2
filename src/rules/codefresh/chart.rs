//! What the gitops-runtime chart does by version.

use serde_json::{Value, json};

use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::json::tree::overlay;

pub const INTEGRATIONS_SINCE: Version = Version(0, 26, 0);
/// From this chart on, the validation Job runs version 1 of Codefresh's CLI. The rules follow the source of 0.2.16.
pub const NEWER_CLI_SINCE: Version = Version(0, 27, 4);
/// What a later chart does is a guess, unless its rendered objects say so.
pub const NEWEST_KNOWN: Version = Version(0, 30, 0);

/// Where the chart looks for an existing Argo CD. It silently ignores the other place.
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
        if version < Version(0, 18, 0) {
            None
        } else if version < INTEGRATIONS_SINCE {
            Some(Self::External)
        } else {
            Some(Self::Integrations)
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

    pub fn auth(self) -> &'static str {
        match self {
            Self::External => "global.external-argo-cd.auth",
            Self::Integrations => "global.integrations.argo-cd.server.auth",
        }
    }
}

/// The chart's defaults for the keys that rules read.
pub fn defaults(schema: Option<Schema>) -> Value {
    let mut values = json!({
        "argo-cd": {"enabled": true},
        "tunnel-client": {"enabled": true},
        "app-proxy": {
            "resources": {
                "requests": {"cpu": "100m", "memory": "512Mi", "ephemeral-storage": "2Gi"},
                "limits": {"cpu": "1500m", "memory": "1Gi", "ephemeral-storage": "6Gi"},
            },
            "initContainer": {"resources": {"requests": {"cpu": "200m", "memory": "256Mi"}}},
        },
        "installer": {"argoCdVersionCheck": {
            "argoServerLabels": {"app.kubernetes.io/component": "server", "app.kubernetes.io/part-of": "argocd"},
        }},
        "global": {
            "codefresh": {"url": "https://g.codefresh.io"},
            "runtime": {
                "ingress": {"className": "nginx", "protocol": "https"},
                "httpRoute": {"protocol": "https"},
                "gitCredentials": {"username": "username"},
            },
        },
    });
    let Some(schema) = schema else { return values };
    let endpoint = |service: &str, port: u16| json!({"svc": service, "port": port});
    let endpoints = match schema {
        Schema::External => json!({
            "server": endpoint("argocd-server", 80),
            "repoServer": endpoint("argocd-repo-server", 8081),
            "redis": endpoint("argocd-redis", 6379),
        }),
        Schema::Integrations => {
            json!({"server": endpoint("argo-cd-server", 80), "repoServer": endpoint("argo-cd-repo-server", 8081)})
        }
    };
    let auth = json!({
        "type": "password", "username": "admin",
        "passwordSecretKeyRef": {"name": "argocd-initial-admin-secret", "key": "password"},
    });
    overlay(&mut values, nested(schema.root(), endpoints));
    overlay(&mut values, nested(schema.auth(), auth));
    values
}

/// `value` under a dotted key.
pub fn nested(key: &str, value: Value) -> Value {
    key.rsplit('.').fold(value, |inner, key| json!({key: inner}))
}
