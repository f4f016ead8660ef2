//! Where Argo CD is installed. Applications may be in any namespace, but it reads clusters only from its own.

use std::collections::BTreeSet;

use crate::k8s::{kind, selector};
use crate::unknown::Unknown;
use crate::world::World;

/// The namespaces that have an Argo CD instead of `namespace`. The set is empty if that one has it, or if none has.
pub fn elsewhere(namespace: &str, world: World<'_>) -> Result<BTreeSet<String>, Unknown> {
    let services = world.list(kind::SERVICE, "", &selector::having(&[("app.kubernetes.io/part-of", &["argocd"])]));
    if services.found.iter().any(|service| service.namespace() == namespace) {
        return Ok(BTreeSet::new());
    }
    Ok(services.complete()?.iter().map(|service| service.namespace().to_owned()).collect())
}
