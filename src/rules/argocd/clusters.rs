//! The Secrets in which Argo CD keeps its clusters. Nothing in them may be quoted.

use std::sync::Arc;

use crate::formats::json::Path;
use crate::k8s::{Object, kind, selector};
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;

pub const TYPE_LABEL: &str = "argocd.argoproj.io/secret-type";

/// The one server that Argo CD knows without a Secret.
pub const IN_CLUSTER: &str = "https://kubernetes.default.svc";

pub struct ClusterSecret(pub Arc<Object>);

impl View for ClusterSecret {
    fn triggers() -> Vec<Trigger> {
        let secrets = Objects::of(kind::SECRET).when(|secret| secret.label(TYPE_LABEL) == "cluster");
        vec![Trigger::Object(secrets.labelled(selector::having(&[(TYPE_LABEL, &["cluster"])])))]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        input.wrapped(Self)
    }
}

impl ClusterSecret {
    /// The path of `key`, which a file or a Helm release may have under `stringData`.
    pub fn path(&self, key: &str) -> Path {
        let is_plain = self.0["stringData"].is_object()
            && (self.0["stringData"].get(key).is_some() || self.0["data"].get(key).is_none());
        Path::from(if is_plain { "stringData" } else { "data" }).key(key)
    }

    pub fn cluster_name(&self) -> String {
        self.0.data_text("name")
    }

    /// The namespaces to which Argo CD is limited in this cluster. There is no limit if the list is empty.
    pub fn namespaces(&self) -> Vec<String> {
        let listed = self.0.data_text("namespaces");
        listed.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
    }

    /// The server without trailing slashes, which Argo CD drops.
    pub fn server(&self) -> String {
        self.0.data_text("server").trim_end_matches('/').to_owned()
    }
}
