//! The files of the source that a Flux Kustomization or HelmRelease names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::known::ARTIFACT;
use crate::deploy::flux::OWN_SOURCE;
use crate::formats::json::Json;
use crate::gitops::deployer::{Deployer, Plan, Surroundings};
use crate::gitops::discover::checkout::{Checkout, FOREIGN};
use crate::k8s::Object;

const MODELLED: &str = "url secretRef provider serviceAccountName interval timeout ref verify proxySecretRef ignore \
    suspend recurseSubmodules gitImplementation";

pub struct Source<'a> {
    pub object: Option<Arc<Object>>,
    pub checkout: Checkout<'a>,
    reference: Value,
}

impl<'a> Source<'a> {
    pub fn named(reference: &Value, asker: &Deployer, plan: &mut Plan, around: Surroundings<'a>) -> Self {
        let found = asker.referent(reference, around.known);
        let object = found.as_ref().map(|(object, _)| object.clone());
        let mut source = Self { object, checkout: around.checkout.clone(), reference: reference.clone() };
        let mut revision = "";
        if let Some((object, origin)) = found.as_ref().filter(|(object, _)| object.kind() == "GitRepository") {
            let holder = Deployer { object: object.clone(), origin: (*origin).clone(), ..asker.clone() };
            plan.doubt_other_fields(&holder, "spec", MODELLED, around.run);
            let given = ["commit", "name", "semver", "tag", "branch"].map(|key| object.at("spec.ref")[key].text());
            revision = given.into_iter().find(|given| !given.is_empty()).unwrap_or_default();
        }
        if reference["kind"] == "Bucket" && reference["name"] != OWN_SOURCE {
            plan.batch.doubt(FOREIGN);
        }
        source.checkout = plan.checkout(asker, source.url(), revision, around);
        source
    }

    /// Without a Git remote to compare with, only the name that `flux bootstrap` gives tells.
    pub fn is_this_repository(&self, path: &str) -> bool {
        let is_it = |object: &Arc<Object>| {
            self.checkout.is_at(object.at("spec.url").text())
                || (!self.checkout.has_remote() && object.name() == OWN_SOURCE)
        };
        let is_among_own = || {
            let folder = path.trim_start_matches("./").trim_matches('/').rsplit_once('/');
            self.reference["name"] == OWN_SOURCE && folder.is_some_and(|(folder, _)| self.resolve(folder).is_some())
        };
        self.object.as_ref().map_or_else(is_among_own, is_it)
    }

    /// The file or folder at `path`.
    pub fn resolve(&self, path: &str) -> Option<PathBuf> {
        let path = path.trim_start_matches("./").trim_matches('/');
        if let Some(generator) = self.object.as_ref().filter(|_| self.reference["kind"] == ARTIFACT) {
            let mut copied = copied_from(generator, self.reference["name"].text(), path);
            return copied.find_map(|path| self.checkout.resolve("", &path));
        }
        if matches!(path, "" | ".") && self.url().is_empty() && self.reference["name"] != OWN_SOURCE {
            return None;
        }
        self.checkout.resolve(self.url(), path)
    }

    /// It is empty where it shows nothing.
    fn url(&self) -> &str {
        let other = self.object.as_ref().filter(|_| self.reference["name"] != OWN_SOURCE);
        other.map_or("", |object| object.at("spec.url").text())
    }
}

/// The paths in the repository that an ArtifactGenerator may have copied to `path` of an artifact.
fn copied_from<'a>(generator: &'a Object, artifact: &str, path: &'a str) -> impl Iterator<Item = String> + 'a {
    let copies =
        generator.at("spec.artifacts").named(artifact).map_or(&[][..], |(_, artifact)| artifact["copy"].items());
    copies.iter().rev().filter_map(move |copy| {
        let (_, from) = copy["from"].text().split_once('/')?;
        let to = copy["to"].text().strip_prefix("@artifact")?.trim_matches('/');
        let rest = Path::new(path).strip_prefix(to).ok()?;
        Some(Path::new(from.trim_end_matches('*')).join(rest).to_string_lossy().into_owned())
    })
}
