//! The objects of a cluster that Flux consults: sources, and the holders of variables and values.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::gitops::batch::Destination;
use crate::input::Origin;
use crate::install::{Member, Timing};
use crate::k8s::{Kind, Object};
use crate::model::producers::operators;

const CRD: &str = "CustomResourceDefinition";
const KINDS: [&str; 6] = [CRD, "ConfigMap", "Secret", "GitRepository", "OCIRepository", "HelmRepository"];
/// An ArtifactGenerator is filed under each artifact that it makes.
pub const ARTIFACT: &str = "ExternalArtifact";

#[derive(Default)]
pub struct Known(HashMap<(Destination, String, String, String), (Member, Origin)>);

impl Known {
    pub fn add(&mut self, member: &Member, origin: &Origin, destination: &Destination) {
        // Only the keys of a Secret are ever read, so what makes one can stand in for it.
        if let Some((name, keys)) =
            operators::secret_of(member).and_then(|name| Some((name, operators::keys_of(member)?)))
        {
            let data: Value = keys.into_iter().map(|key| (key, "")).collect();
            let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "data": data});
            return self.add(
                &Member::of(&Object::new(secret, &member.key.namespace), Timing::main()),
                origin,
                destination,
            );
        }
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

    pub fn has_crd(&self, destination: &Destination, object: &Object) -> bool {
        let name = Kind::guessed(object["apiVersion"].text(), object.kind()).resource();
        self.0.contains_key(&(destination.clone(), CRD.to_owned(), String::new(), name))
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
