//! Recognises what an object is, and parses it once for the rules that judge it.

use std::sync::Arc;

use super::addcluster::{self, AddCluster};
use super::arc::{CONTROLLER_FLAG, ControllerDeployment, RunnerSet};
use super::argocd::{Application, ClusterSecret, Rollouts};
use super::codefresh::{self, Runtime};
use super::registry::Trust;
use super::release::Manifest;
use crate::helm::Release;
use crate::k8s::{Kind, Object, kind};
use crate::unknown::Unknown;
use crate::world::{Entry, Facts};

pub enum View {
    RunnerSet(RunnerSet),
    Controller(ControllerDeployment),
    Application(Application),
    Rollouts(Rollouts),
    ClusterSecret(ClusterSecret),
    Runtime(Box<Runtime>),
    AddCluster(AddCluster),
    Trust(Trust),
    Manifest(Manifest),
}

/// Where an audit finds the objects that have a view: each kind in the versions to try, and a label selector.
pub const AUDITED: &[(&[&Kind], &str)] = &[
    (&[kind::RUNNER_SET], ""),
    (&[kind::APPLICATION], ""),
    (kind::HELM_RELEASES, ""),
    (&[kind::SECRET], "argocd.argoproj.io/secret-type=cluster"),
    (&[kind::SECRET], "owner=helm,status=deployed"),
    (&[kind::CONFIG_MAP], ""),
    (kind::CLUSTERS, ""),
    (kind::KUBEADM_CONTROL_PLANES, ""),
    (kind::KUBEADM_CONTROL_PLANE_TEMPLATES, ""),
    (kind::KUBEADM_CONFIG_TEMPLATES, ""),
    (&[kind::TANZU_CLUSTER], ""),
    (&[kind::KAPP_CONTROLLER_CONFIG], ""),
    (&[kind::PACKAGE_REPOSITORY], ""),
    (&[kind::CARVEL_APP], ""),
];

/// Secrets that an audit asks for by name, since they have no label and all Secrets are too many to read.
pub const AUDITED_SECRETS: &[&str] = &[super::registry::KAPP_CONFIG];

impl View {
    pub fn of_object(object: &Arc<Object>, facts: Facts<'_>) -> Result<Vec<Self>, Unknown> {
        if object.is(kind::RUNNER_SET) {
            return Ok(vec![Self::RunnerSet(RunnerSet(object.clone()))]);
        }
        let mut views = Vec::new();
        views.extend(ControllerDeployment::of(object).map(Self::Controller));
        views.extend(object.is(kind::APPLICATION).then(|| Self::Application(Application(object.clone()))));
        views.extend(Rollouts::in_object(object).map(Self::Rollouts));
        views.extend(ClusterSecret::of(object).map(Self::ClusterSecret));
        views.extend(AddCluster::of(object).map(Self::AddCluster));
        views.extend(Trust::of(object).map(Self::Trust));
        views.extend(codefresh::carriers::in_object(object, facts)?.into_iter().map(Self::runtime));
        Ok(views)
    }

    /// The views of a release as a whole.
    pub fn of_release(release: &Arc<Release>, facts: Facts<'_>) -> Result<Vec<Self>, Unknown> {
        let runtimes = codefresh::carriers::in_release(release, facts)?.into_iter().map(Self::runtime);
        Ok(runtimes.chain([Self::Manifest(Manifest::of_release(release.clone()))]).collect())
    }

    /// The further view of an object in a stream that is to be applied to a known cluster.
    pub fn in_stream(object: &Arc<Object>) -> Option<Self> {
        Manifest::of_object(object).map(Self::Manifest)
    }

    fn runtime(runtime: Runtime) -> Self {
        Self::Runtime(Box::new(runtime))
    }

    /// Whether an object is judged early, at the Helm release that holds it, so that a denial leaves nothing.
    pub fn is_judged_in_release(entry: &Entry) -> bool {
        match entry.reference.kind.as_str() {
            "AutoscalingRunnerSet" | "Rollout" => true,
            "Deployment" => entry.mentions(CONTROLLER_FLAG),
            "Job" | "ConfigMap" => entry.mentions(addcluster::NAME),
            _ => false,
        }
    }

    /// The kind under which to look for the stored version of an object, if its verdict depends on that.
    pub fn updated_kind(object: &Arc<Object>) -> Option<&'static Kind> {
        let as_controller = || ControllerDeployment::of(object).map(|_| kind::DEPLOYMENT);
        object.is(kind::RUNNER_SET).then_some(kind::RUNNER_SET).or_else(as_controller)
    }

    /// The reason without any word that came from a Secret.
    pub fn masked(&self, unknown: Unknown) -> Unknown {
        match self {
            Self::Runtime(runtime) => Unknown::because(runtime.masked(&unknown.reason)),
            _ => unknown,
        }
    }

    /// The values key `forecheck.skip`, for a view of Helm values.
    pub fn skip_value(&self) -> Option<&serde_json::Value> {
        match self {
            Self::Runtime(runtime) => Some(runtime.shown("forecheck.skip")),
            _ => None,
        }
    }
}
