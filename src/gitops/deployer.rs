//! An object that has Flux or Argo CD apply something more.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::Run;
use super::build::job::{Destination, Job};
use super::discover::checkout::Checkout;
use super::flux::known::Known;
use crate::collect::files::Skipped;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::input::{File, Origin};
use crate::k8s::Object;

pub const FLUX_GROUP: &str = "kustomize.toolkit.fluxcd.io";
const FLUX_OPERATOR_GROUP: &str = "fluxcd.controlplane.io";
pub const REMOTE_CHART: &str = "remote chart";

#[derive(Clone)]
pub struct Deployer {
    pub object: Arc<Object>,
    pub origin: Origin,
    /// The cluster that the object itself is in.
    pub home: Destination,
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
    pub jobs: Vec<Job>,
    pub skipped: Vec<Skipped>,
    /// The values files that are judged as a part of the deployer.
    pub absorbed: Vec<PathBuf>,
    /// The folders that it may apply with changes that are not known.
    pub changed_folders: Vec<PathBuf>,
}

impl Deployer {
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

    pub fn skip_source(&self, path: &str, run: &Run<'_>) -> Skipped {
        let problem = format!("was not followed, because its path {} is not in this repository", quote(path));
        self.skip("remote source", &problem, run)
    }

    pub fn skip_chart(&self, chart: &str, reason: &str, run: &Run<'_>) -> Skipped {
        let problem = if crate::rules::is_judged_by_values(chart) {
            format!("was judged by its values alone. Its chart was not rendered, because {reason}")
        } else {
            format!("was not rendered, because {reason}")
        };
        self.skip(REMOTE_CHART, &problem, run)
    }
}

impl From<Job> for Plan {
    fn from(job: Job) -> Self {
        Self { jobs: vec![job], ..Self::default() }
    }
}

impl From<Skipped> for Plan {
    fn from(skipped: Skipped) -> Self {
        Self { skipped: vec![skipped], ..Self::default() }
    }
}

pub fn is_flux_kustomization(group: &str, kind: &str) -> bool {
    kind == "Kustomization" && group == FLUX_GROUP
}

pub fn is_flux_instance(group: &str, kind: &str) -> bool {
    kind == "FluxInstance" && group == FLUX_OPERATOR_GROUP
}

/// A cheap test that decides only what is built first.
pub fn may_be_in(file: &File) -> bool {
    let mentions = |text: &str| file.text.contains(text);
    let has_application = mentions("argoproj.io/") && mentions("Application") && mentions("destination");
    mentions(FLUX_GROUP) || mentions("kind: FluxInstance") || has_application
}
