//! The view of anything that says which registries to trust.

use std::sync::Arc;

use http::Method;

use super::settings::{Registry, Settings};
use super::tanzu::{self, Tanzu};
use super::{carvel, cluster_api};
use crate::formats::url::Host;
use crate::k8s::{Object, kind};
use crate::rules::Context;
use crate::unknown::Unknown;
use crate::world::{Channel, Response};

pub enum Trust {
    Tanzu(Box<Tanzu>),
    Cluster(Arc<Object>),
    TanzuCluster(Arc<Object>),
    /// With the dotted path of its files.
    Kubeadm(Arc<Object>, &'static str),
    KappConfig(Arc<Object>),
    TkrConfig(Arc<Object>),
    Fetches(Arc<Object>),
}

impl Trust {
    pub fn of(object: &Arc<Object>) -> Option<Self> {
        // What Cluster API derives from a Cluster is judged there; refusing it here would wedge the controller.
        let kubeadm = |files| {
            object
                .labels()
                .get("topology.cluster.x-k8s.io/owned")
                .is_none()
                .then(|| Self::Kubeadm(object.clone(), files))
        };
        Some(match (object.group(), object.kind()) {
            ("", tanzu::KIND) => Self::Tanzu(Box::new(Tanzu::of(object))),
            ("cluster.x-k8s.io", "Cluster") => Self::Cluster(object.clone()),
            ("run.tanzu.vmware.com", "TanzuKubernetesCluster") => Self::TanzuCluster(object.clone()),
            ("controlplane.cluster.x-k8s.io", "KubeadmControlPlane") => kubeadm("spec.kubeadmConfigSpec.files")?,
            ("controlplane.cluster.x-k8s.io", "KubeadmControlPlaneTemplate") => {
                kubeadm("spec.template.spec.kubeadmConfigSpec.files")?
            }
            ("bootstrap.cluster.x-k8s.io", "KubeadmConfigTemplate") => kubeadm("spec.template.spec.files")?,
            ("run.tanzu.vmware.com", "KappControllerConfig") => Self::KappConfig(object.clone()),
            ("", "ConfigMap" | "Secret") if object.name() == carvel::KAPP_CONFIG => Self::KappConfig(object.clone()),
            _ if object.is(kind::CONFIG_MAP) && object.name() == carvel::TKR_CONFIG => Self::TkrConfig(object.clone()),
            ("packaging.carvel.dev", "PackageRepository") | ("kappctrl.k14s.io", "App") => {
                Self::Fetches(object.clone())
            }
            _ => return None,
        })
    }

    pub fn settings(&self, context: &Context<'_>) -> Result<Settings, Unknown> {
        match self {
            Self::Tanzu(tanzu) => Ok(tanzu.settings()),
            Self::Cluster(cluster) => cluster_api::of_cluster(cluster, context),
            Self::TanzuCluster(cluster) => cluster_api::of_tanzu_cluster(cluster),
            Self::Kubeadm(config, files) => cluster_api::of_kubeadm(config, files, context),
            Self::KappConfig(config) => Ok(carvel::of_kapp_config(config, context)),
            Self::TkrConfig(config) => Ok(carvel::of_tkr_config(config, context)),
            Self::Fetches(object) => carvel::of_fetches(object, context),
        }
    }
}

impl Registry {
    /// The text before the first slash.
    pub fn authority_text(&self) -> &str {
        self.address.value.split('/').next().unwrap_or_default()
    }

    /// Its answer to an anonymous `GET /v2/`, if the operator has listed it.
    pub fn ask(&self, context: &Context<'_>) -> Result<Option<(Host<'_>, Arc<Response>)>, Unknown> {
        let Some((host, listed)) =
            Host::parse(self.authority_text()).and_then(|host| Some((host, context.listed(host, true)?)))
        else {
            return Ok(None);
        };
        Ok(Some((host, context.probe(&listed, Channel::Unverified, Method::GET, "/v2/", None)?)))
    }
}
