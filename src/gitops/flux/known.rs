//! The objects of a cluster that Flux consults: sources, and the holders of variables and values.

use std::collections::HashMap;
use std::sync::Arc;

use crate::formats::json::Json;
use crate::gitops::batch::Destination;
use crate::input::Origin;
use crate::install::Member;
use crate::k8s::Object;

const KINDS: [&str; 5] = ["ConfigMap", "Secret", "GitRepository", "OCIRepository", "HelmRepository"];
/// An ArtifactGenerator is filed under each artifact that it makes.
pub const ARTIFACT: &str = "ExternalArtifact";

#[derive(Default)]
pub struct Known(HashMap<(Destination, String, String, String), (Member, Origin)>);

impl Known {
    pub fn add(&mut self, member: &Member, origin: &Origin, destination: &Destination) {
        let mut file = |kind: &str, name: &str| {
            let key = (destination.clone(), kind.to_owned(), member.key.namespace.clone(), name.to_owned());
            self.0.insert(key, (member.clone(), origin.clone()));
        };
        if KINDS.contains(&member.key.kind.as_str()) {
            file(&member.key.kind, &member.key.name);
        } else if member.key.kind == "ArtifactGenerator" {
            for artifact in member.read().at("spec.artifacts").items() {
                file(ARTIFACT, artifact["name"].text());
            }
        }
    }

    pub fn get(
        &self,
        destination: &Destination,
        kind: &str,
        namespace: &str,
        name: &str,
    ) -> Option<(Arc<Object>, &Origin)> {
        let (member, origin) =
            self.0.get(&(destination.clone(), kind.to_owned(), namespace.to_owned(), name.to_owned()))?;
        Some((member.read(), origin))
    }
}
