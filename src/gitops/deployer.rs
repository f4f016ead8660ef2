//! An object that has Flux or Argo CD apply something more.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::Run;
use super::batch::{Batch, Destination};
use super::build::job::Job;
use super::discover::checkout::{Checkout, FOREIGN};
use super::flux::known::Known;
use crate::collect::files::Skipped;
use crate::collect::items::Item;
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::{HELM_RELEASE, KUSTOMIZATION};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::input::{File, Origin};
use crate::install::{Doubt, Owner};
use crate::k8s::{Kind, Object, ObjectKey};

pub const FLUX_INSTANCE: &Kind = &Kind::new("fluxcd.controlplane.io/v1", "FluxInstance", "fluxinstances");
pub const APPLICATION_SET: &Kind = &Kind::new("argoproj.io/v1alpha1", "ApplicationSet", "applicationsets");
pub const REMOTE_CHART: &str = "remote chart";

#[derive(Clone)]
pub struct Deployer {
    pub object: Arc<Object>,
    pub origin: Origin,
    /// The cluster that the object itself is in.
    pub home: Destination,
    /// The deployer that applies the object, and the doubt about that.
    pub parent: Option<ObjectKey>,
    pub doubt: Option<Doubt>,
}

/// All that a deployer is read with.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub run: &'a Run<'a>,
    pub checkout: &'a Checkout<'a>,
    pub known: &'a Known,
}

/// What comes of one deployer.
#[derive(Default)]
pub struct Plan {
    /// The jobs have yet to add their objects.
    pub batch: Batch,
    pub jobs: Vec<Job>,
    pub skipped: Vec<Skipped>,
    /// The values files that are judged as a part of the deployer.
    pub absorbed: Vec<PathBuf>,
    /// The files in its folders that it does not apply.
    pub left_out: Vec<PathBuf>,
}

pub fn is_deployer(key: &ObjectKey) -> bool {
    [HELM_RELEASE, KUSTOMIZATION, FLUX_INSTANCE, APPLICATION, APPLICATION_SET].iter().any(|kind| key.is(kind))
}

impl Deployer {
    pub fn plan(&self, owner: Owner, destination: Destination) -> Plan {
        let (deployer, parent, doubt) = (Some(self.object.key()), self.parent.clone(), self.doubt.clone());
        let dependency = |entry: &Value| ObjectKey {
            namespace: entry["namespace"].text_or(self.object.namespace()).to_owned(),
            name: entry["name"].text().to_owned(),
            ..self.object.key()
        };
        let depends_on = self.object.at("spec.dependsOn").items().iter().map(dependency).collect();
        let asker = Some((self.object.clone(), self.origin.clone()));
        let batch =
            Batch { owner: Some(owner), deployer, asker, parent, depends_on, destination, doubt, ..Batch::default() };
        Plan { batch, ..Plan::default() }
    }

    /// The object that a reference such as `sourceRef` names.
    pub fn referent<'a>(&self, reference: &Value, known: &'a Known) -> Option<(Arc<Object>, &'a Origin)> {
        let namespace = reference["namespace"].text_or(self.object.namespace());
        known.get(&self.home, reference["kind"].text(), namespace, reference["name"].text())
    }

    /// The cluster that Flux applies to.
    pub fn flux_destination(&self) -> Destination {
        let config = self.object.at("spec.kubeConfig");
        match config.at("secretRef.name").text_or(config.at("configMapRef.name").text()) {
            "" => self.home.clone(),
            name => Some(format!("{}/{name}", self.object.namespace()).into()),
        }
    }

    /// `problem` completes a sentence that starts with the object's name.
    pub fn skip(&self, noun: &'static str, problem: &str, run: &Run<'_>) -> Skipped {
        Skipped::new(&self.origin.file_name(run.cache), noun, format!("{} {problem}.", self.object.key()))
    }
}

impl Plan {
    /// Has the install only warn, and says so even if it has no finding. `problem` is as for [`Deployer::skip`].
    pub fn doubt(&mut self, deployer: &Deployer, problem: &str, run: &Run<'_>) {
        self.batch.doubt(format!("{} {problem}.", deployer.object.key()));
        self.skipped.push(deployer.skip("setting", &format!("{problem}, so its findings only warn"), run));
    }

    /// Doubts the install for any field of the map at `path` but the `modelled` ones, which are separated by spaces.
    pub fn doubt_other_fields(&mut self, deployer: &Deployer, path: impl Into<Path>, modelled: &str, run: &Run<'_>) {
        let path = path.into();
        let set = path.value_in(&deployer.object).entries().filter(|(_, value)| value.is_truthy());
        if let Some((key, _)) = set.into_iter().find(|(key, _)| !modelled.split(' ').any(|known| known == *key)) {
            self.doubt(deployer, &format!("has {}, which forecheck does not model", path.key(key)), run);
        }
    }

    /// Warns of a field that is a slip away from a known one, or that belongs in another of the `maps`.
    ///
    /// The API server refuses it, but the repository often has no CRD to prove that by.
    pub fn suspect_other_fields(&mut self, deployer: &Deployer, maps: &[(&str, &str)], known: &Known) {
        if known.has_crd(&deployer.home, &deployer.object) {
            return;
        }
        for (map, fields) in maps {
            for (key, _) in deployer.object.at(map).entries().filter(|(key, _)| !fields.split(' ').any(|it| it == *key))
            {
                let meant = fields.split(' ').find(|field| strsim::osa_distance(field, key) == 1);
                let home = maps.iter().find(|(_, fields)| fields.split(' ').any(|field| field == key));
                let hints =
                    meant.map(|it| format!("Did you mean {it}?")).or(home.map(|(it, _)| format!("Move it to {it}.")));
                let message = format!("a {} has no field {} under {map}.", deployer.object.kind(), quote(key));
                let finding = hints.map(|hint| Finding::new(Path::from(*map).key(key), message, hint).doubt());
                self.batch.items.extend(finding.map(|finding| Item::build_fault(finding, deployer.origin.clone())));
            }
        }
    }

    /// The files of a source at `url` as they are at `revision`. Without one, that is the working tree.
    pub fn checkout<'a>(
        &mut self,
        deployer: &Deployer,
        url: &str,
        revision: &str,
        around: Surroundings<'a>,
    ) -> Checkout<'a> {
        // A repository of the same name under another owner is followed too, since this may be its fork.
        if !url.is_empty() && around.checkout.has_remote() && !around.checkout.is_at(url) {
            self.batch.doubt(FOREIGN);
            return around.checkout.clone();
        }
        around.checkout.at(revision, around.run).unwrap_or_else(|reason| {
            let problem =
                format!("is at revision {}, and was judged by the working tree, because {reason}", quote(revision));
            self.doubt(deployer, &problem, around.run);
            around.checkout.clone()
        })
    }

    /// `problem` completes "it was not followed, because ...". Anything may then come to `namespace`.
    pub fn leave_unfollowed(&mut self, deployer: &Deployer, namespace: &str, problem: &str, run: &Run<'_>) {
        self.batch.is_incomplete = true;
        self.batch.unrendered.extend((!namespace.is_empty()).then(|| namespace.to_owned()));
        self.skipped.push(deployer.skip("remote source", &format!("was not followed, because {problem}"), run));
    }

    pub fn leave_unrendered(&mut self, deployer: &Deployer, namespace: &str, problem: &str, run: &Run<'_>) {
        self.batch.unrendered.push(namespace.to_owned());
        self.skipped.push(deployer.skip(REMOTE_CHART, problem, run));
    }
}

pub fn not_here(path: &str) -> String {
    format!("its path {} is not in this repository", quote(path))
}

/// Completes a sentence that starts with the name of the chart's Application or HelmRelease.
pub fn not_rendered(chart: &str, reason: &str) -> String {
    if crate::rules::values_title(chart).is_some() {
        format!("was judged by its values alone. Its chart was not rendered, because {reason}")
    } else {
        format!("was not rendered, because {reason}")
    }
}

/// A cheap test that decides only what is built first.
pub fn may_be_in(file: &File) -> bool {
    let mentions = |text: &str| file.text.contains(text);
    let has_application = mentions("argoproj.io/") && mentions("Application") && mentions("destination");
    mentions(KUSTOMIZATION.group()) || mentions("kind: FluxInstance") || has_application
}
