//! The Secrets in which Argo CD keeps its clusters. Nothing in them may be quoted.

use std::sync::Arc;

use crate::facts::{Facts, Listing};
use crate::model::selector::Selector;
use crate::model::{Object, kind};

const TYPE_LABEL: &str = "argocd.argoproj.io/secret-type";

pub struct ClusterSecret(pub Arc<Object>);

impl ClusterSecret {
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
