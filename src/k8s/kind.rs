//! Kinds of objects. Kubernetes' own are listed here; each family of rules declares those of its product.

use std::borrow::Cow;

use kube::core::{ApiResource, GroupVersionKind};

use super::names;

/// A kind in one API version. It is a run-time value, so that a config file can name one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub api_version: Cow<'static, str>,
    pub name: Cow<'static, str>,
    pub plural: Cow<'static, str>,
}

pub const RBAC_GROUP: &str = "rbac.authorization.k8s.io";
/// kustomize reads these objects itself, and no cluster serves them.
pub const KUSTOMIZE_GROUP: &str = "kustomize.config.k8s.io";

pub const CLAIM: &Kind = &Kind::new("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
pub const CONFIG_MAP: &Kind = &Kind::new("v1", "ConfigMap", "configmaps");
pub const EVENT: &Kind = &Kind::new("v1", "Event", "events");
pub const LIMIT_RANGE: &Kind = &Kind::new("v1", "LimitRange", "limitranges");
pub const NAMESPACE: &Kind = &Kind::new("v1", "Namespace", "namespaces");
pub const NODE: &Kind = &Kind::new("v1", "Node", "nodes");
pub const POD: &Kind = &Kind::new("v1", "Pod", "pods");
pub const REPLICATION_CONTROLLER: &Kind = &Kind::new("v1", "ReplicationController", "replicationcontrollers");
pub const RESOURCE_QUOTA: &Kind = &Kind::new("v1", "ResourceQuota", "resourcequotas");
pub const SECRET: &Kind = &Kind::new("v1", "Secret", "secrets");
pub const SERVICE: &Kind = &Kind::new("v1", "Service", "services");
pub const SERVICE_ACCOUNT: &Kind = &Kind::new("v1", "ServiceAccount", "serviceaccounts");
pub const VOLUME: &Kind = &Kind::new("v1", "PersistentVolume", "persistentvolumes");

pub const DAEMON_SET: &Kind = &Kind::new("apps/v1", "DaemonSet", "daemonsets");
pub const DEPLOYMENT: &Kind = &Kind::new("apps/v1", "Deployment", "deployments");
pub const REPLICA_SET: &Kind = &Kind::new("apps/v1", "ReplicaSet", "replicasets");
pub const STATEFUL_SET: &Kind = &Kind::new("apps/v1", "StatefulSet", "statefulsets");
pub const CRON_JOB: &Kind = &Kind::new("batch/v1", "CronJob", "cronjobs");
pub const JOB: &Kind = &Kind::new("batch/v1", "Job", "jobs");

pub const AUTOSCALER: &Kind = &Kind::new("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers");
pub const DISRUPTION_BUDGET: &Kind = &Kind::new("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");

pub const ROLE: &Kind = &Kind::new("rbac.authorization.k8s.io/v1", "Role", "roles");
pub const ROLE_BINDING: &Kind = &Kind::new("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings");
pub const CLUSTER_ROLE: &Kind = &Kind::new("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles");
pub const CLUSTER_ROLE_BINDING: &Kind =
    &Kind::new("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings");

pub const INGRESS: &Kind = &Kind::new("networking.k8s.io/v1", "Ingress", "ingresses");
pub const INGRESS_CLASS: &Kind = &Kind::new("networking.k8s.io/v1", "IngressClass", "ingressclasses");
pub const NETWORK_POLICY: &Kind = &Kind::new("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");
pub const PRIORITY_CLASS: &Kind = &Kind::new("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses");
pub const RUNTIME_CLASS: &Kind = &Kind::new("node.k8s.io/v1", "RuntimeClass", "runtimeclasses");
pub const CSI_DRIVER: &Kind = &Kind::new("storage.k8s.io/v1", "CSIDriver", "csidrivers");
pub const STORAGE_CLASS: &Kind = &Kind::new("storage.k8s.io/v1", "StorageClass", "storageclasses");

pub const ENDPOINT_SLICE: &Kind = &Kind::new("discovery.k8s.io/v1", "EndpointSlice", "endpointslices");
pub const API_SERVICE: &Kind = &Kind::new("apiregistration.k8s.io/v1", "APIService", "apiservices");
pub const CRD: &Kind = &Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
pub const MUTATING_WEBHOOKS: &Kind =
    &Kind::new("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
pub const VALIDATING_WEBHOOKS: &Kind =
    &Kind::new("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations");

/// The API groups that Kubernetes itself serves, each with its kinds that have no namespace.
const BUILT_IN_GROUPS: [(&str, &[&str]); 23] = [
    ("", &["Namespace", "Node", "PersistentVolume"]),
    ("apps", &[]),
    ("autoscaling", &[]),
    ("batch", &[]),
    ("extensions", &[]),
    ("policy", &["PodSecurityPolicy"]),
    (
        "admissionregistration.k8s.io",
        &[
            "MutatingAdmissionPolicy",
            "MutatingAdmissionPolicyBinding",
            "MutatingWebhookConfiguration",
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionPolicyBinding",
            "ValidatingWebhookConfiguration",
        ],
    ),
    ("apiextensions.k8s.io", &["CustomResourceDefinition"]),
    ("apiregistration.k8s.io", &["APIService"]),
    ("authentication.k8s.io", &[]),
    ("authorization.k8s.io", &[]),
    ("certificates.k8s.io", &["CertificateSigningRequest", "ClusterTrustBundle"]),
    ("coordination.k8s.io", &[]),
    ("discovery.k8s.io", &[]),
    ("events.k8s.io", &[]),
    ("flowcontrol.apiserver.k8s.io", &["FlowSchema", "PriorityLevelConfiguration"]),
    ("internal.apiserver.k8s.io", &["StorageVersion"]),
    ("networking.k8s.io", &["IPAddress", "IngressClass", "ServiceCIDR"]),
    ("node.k8s.io", &["RuntimeClass"]),
    (RBAC_GROUP, &["ClusterRole", "ClusterRoleBinding"]),
    ("resource.k8s.io", &["DeviceClass", "ResourceSlice"]),
    ("scheduling.k8s.io", &["PriorityClass"]),
    ("storage.k8s.io", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"]),
];

impl Kind {
    pub const fn new(api_version: &'static str, name: &'static str, plural: &'static str) -> Self {
        Self { api_version: Cow::Borrowed(api_version), name: Cow::Borrowed(name), plural: Cow::Borrowed(plural) }
    }

    /// The kind of an object, with the plural that Kubernetes' conventions give it. That is right for all its own kinds.
    pub fn guessed(api_version: &str, name: &str) -> Self {
        let plural = ApiResource::from_gvk(&GroupVersionKind::gvk("", "", name)).plural;
        Self { api_version: api_version.to_owned().into(), name: name.to_owned().into(), plural: plural.into() }
    }

    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    /// The plural with its API group, as kubectl writes it.
    pub fn resource(&self) -> String {
        match self.group() {
            "" => self.plural.to_string(),
            group => format!("{}.{group}", self.plural),
        }
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    /// The same kind in another version of its group. `None` if `api_version` is not one, since it goes into a URL.
    pub fn in_version(&self, api_version: &str) -> Option<Self> {
        let version = api_version.rsplit('/').next()?;
        let is_valid = group_of(api_version) == self.group() && names::is_dns_label(version);
        is_valid.then(|| Self { api_version: api_version.to_owned().into(), ..self.clone() })
    }

    /// By convention, such a kind is in no namespace.
    pub fn is_named_like_a_class(&self) -> bool {
        self.name.ends_with("Class") || (self.name.starts_with("Cluster") && self.name != "Cluster")
    }

    /// Whether the kind comes from a CRD, which a cluster may lack.
    pub fn is_custom(&self) -> bool {
        is_custom_group(self.group())
    }

    pub fn is_cluster_scoped(&self) -> bool {
        is_cluster_scoped(self.group(), &self.name)
    }
}

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

pub fn is_custom_group(group: &str) -> bool {
    BUILT_IN_GROUPS.iter().all(|(built_in, _)| *built_in != group)
}

/// A custom kind is taken to have a namespace, since only its CRD could tell otherwise.
pub fn is_cluster_scoped(group: &str, kind: &str) -> bool {
    BUILT_IN_GROUPS.iter().any(|(built_in, kinds)| *built_in == group && kinds.contains(&kind))
}
