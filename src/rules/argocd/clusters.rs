//! The Secrets in which Argo CD keeps its clusters. Nothing in them may be quoted.

use std::sync::Arc;

use crate::json::Path;
use crate::k8s::selector::Selector;
use crate::k8s::{Object, kind};
use crate::unknown::Unknown;
use crate::world::{Facts, Listing};

const TYPE_LABEL: &str = "argocd.argoproj.io/secret-type";

pub struct ClusterSecret(pub Arc<Object>);

impl ClusterSecret {
    pub fn of(object: &Arc<Object>) -> Option<Self> {
        (object.is(kind::SECRET) && object.label(TYPE_LABEL) == "cluster").then(|| Self(object.clone()))
    }

    /// The first other cluster Secret in its namespace for which `clashes` holds.
    pub fn rival(&self, clashes: impl Fn(&Self) -> bool, facts: Facts<'_>) -> Result<Option<Self>, Unknown> {
        let all = Self::all_in(self.0.namespace(), facts);
        let others = all.found.into_iter().filter(|other| other.name() != self.0.name() && !other.is_terminating());
        match others.map(Self).find(clashes) {
            None => all.gap.map_or(Ok(None), Err),
            rival => Ok(rival),
        }
    }

    /// Where a key was written, which in a file may be `stringData`.
    pub fn path(&self, key: &str) -> Path {
        Path::from(if self.0["stringData"].is_object() { "stringData" } else { "data" }).key(key)
    }

    pub fn all_in(namespace: &str, facts: Facts<'_>) -> Listing {
        facts.list(kind::SECRET, namespace, Selector::of(TYPE_LABEL, &["cluster"]))
    }

    pub fn cluster_name(&self) -> String {
        self.0.data_text("name")
    }

    /// Argo CD drops trailing slashes.
    pub fn server(&self) -> String {
        self.0.data_text("server").trim_end_matches('/').to_owned()
    }
}
