//! The view of anything that says which registries to trust.

use std::sync::Arc;

use http::Method;

use super::carvel::{self, KAPP_CONFIG, TKR_CONFIG};
use super::cluster_api;
use super::settings::{Registry, Settings};
use super::tanzu::{self, Tanzu};
use crate::formats::url::Host;
use crate::k8s::{Kind, Object, kind};
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;
use crate::world::{Channel, Read, Response};

const CLUSTER: &Kind = &Kind::new("cluster.x-k8s.io/v1beta2", "Cluster", "clusters");
const TANZU_CLUSTER: &Kind =
    &Kind::new("run.tanzu.vmware.com/v1alpha3", "TanzuKubernetesCluster", "tanzukubernetesclusters");
const KAPP_CONTROLLER_CONFIG: &Kind =
    &Kind::new("run.tanzu.vmware.com/v1alpha3", "KappControllerConfig", "kappcontrollerconfigs");
const PACKAGE_REPOSITORY: &Kind =
    &Kind::new("packaging.carvel.dev/v1alpha1", "PackageRepository", "packagerepositories");
const CARVEL_APP: &Kind = &Kind::new("kappctrl.k14s.io/v1alpha1", "App", "apps");
/// Each kind that holds a kubeadm config, with the path of its files.
const KUBEADM_CONFIGS: [(&Kind, &str); 3] = [
    (
        &Kind::new("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlane", "kubeadmcontrolplanes"),
        "spec.kubeadmConfigSpec.files",
    ),
    (
        &Kind::new(
            "controlplane.cluster.x-k8s.io/v1beta2",
            "KubeadmControlPlaneTemplate",
            "kubeadmcontrolplanetemplates",
        ),
        "spec.template.spec.kubeadmConfigSpec.files",
    ),
    (
        &Kind::new("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfigTemplate", "kubeadmconfigtemplates"),
        "spec.template.spec.files",
    ),
];

pub struct Trust {
    pub source: TrustSource,
    settings: Result<Settings, Unknown>,
}

/// Where the settings are written, for the rules that judge how they are spelled.
pub enum TrustSource {
    Tanzu(Tanzu),
    KappConfig(Arc<Object>),
    Other,
}

impl View for Trust {
    fn triggers() -> Vec<Trigger> {
        let mut objects = Vec::from(
            [CLUSTER, TANZU_CLUSTER, KAPP_CONTROLLER_CONFIG, PACKAGE_REPOSITORY, CARVEL_APP].map(Objects::of),
        );
        // What Cluster API derives from a Cluster is judged there; refusing it here would wedge the controller.
        let is_written_by_user = |config: &Object| config.labels().get("topology.cluster.x-k8s.io/owned").is_none();
        objects.extend(KUBEADM_CONFIGS.map(|(kind, _)| Objects::of(kind).when(is_written_by_user)));
        objects.push(Objects::of(kind::CONFIG_MAP).when(|config| [KAPP_CONFIG, TKR_CONFIG].contains(&config.name())));
        // The Secret has no label, and all Secrets are too many to read.
        let secret = Objects::of(kind::SECRET).when(|secret| secret.name() == KAPP_CONFIG);
        objects.push(secret.audited_where(format!("metadata.name={KAPP_CONFIG}")));

        let config_file = Trigger::Text { title: "Tanzu config", recognises: tanzu::is_config };
        objects.into_iter().map(Trigger::Object).chain([config_file]).collect()
    }

    fn reads() -> Vec<Read> {
        [kind::SECRET, kind::CONFIG_MAP, kind::DEPLOYMENT].map(Read::get).into()
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let trust = match input {
            Input::Document(document) => {
                let tanzu = Tanzu::of(document, &context.install.documents);
                Self { settings: Ok(tanzu.settings()), source: TrustSource::Tanzu(tanzu) }
            }
            Input::Object(object) => Self::of_object(object, context),
            Input::Chart(_) | Input::Whole => return Ok(Vec::new()),
        };
        Ok(vec![trust])
    }
}

impl Trust {
    fn of_object(object: &Arc<Object>, context: &Context<'_>) -> Self {
        let kubeadm_files = KUBEADM_CONFIGS.iter().find(|(kind, _)| object.is(kind));
        let settings = if object.is(CLUSTER) {
            cluster_api::of_cluster(object, context)
        } else if object.is(TANZU_CLUSTER) {
            cluster_api::of_tanzu_cluster(object)
        } else if let Some((_, files)) = kubeadm_files {
            cluster_api::of_kubeadm(object, files, context)
        } else if object.is(PACKAGE_REPOSITORY) || object.is(CARVEL_APP) {
            carvel::of_fetches(object, context)
        } else if object.is(kind::CONFIG_MAP) && object.name() == TKR_CONFIG {
            Ok(carvel::of_tkr_config(object, context))
        } else {
            let settings = Ok(carvel::of_kapp_config(object, context));
            return Self { source: TrustSource::KappConfig(object.clone()), settings };
        };
        Self { source: TrustSource::Other, settings }
    }

    pub fn settings(&self) -> Result<&Settings, Unknown> {
        self.settings.as_ref().map_err(Unknown::clone)
    }
}

impl Registry {
    /// The registry's answer to an anonymous `GET /v2/`, if the operator has listed its host.
    pub fn ask(&self, context: &Context<'_>) -> Result<Option<(Host<'_>, Arc<Response>)>, Unknown> {
        let Some(host) = Host::parse(self.host_text()) else { return Ok(None) };
        let Some(listed) = context.listed(host, true) else { return Ok(None) };
        Ok(Some((host, context.probe(&listed, Channel::Unverified, Method::GET, "/v2/", None)?)))
    }
}
