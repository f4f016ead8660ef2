//! The kinds of object that rules judge or look up. A list holds one kind's versions, newest first.

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub api_version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
}

const fn kind(api_version: &'static str, name: &'static str, plural: &'static str) -> Kind {
    Kind { api_version, name, plural }
}

pub const CONFIG_MAP: &Kind = &kind("v1", "ConfigMap", "configmaps");
pub const NAMESPACE: &Kind = &kind("v1", "Namespace", "namespaces");
pub const SECRET: &Kind = &kind("v1", "Secret", "secrets");
pub const SERVICE: &Kind = &kind("v1", "Service", "services");
pub const DEPLOYMENT: &Kind = &kind("apps/v1", "Deployment", "deployments");
pub const JOB: &Kind = &kind("batch/v1", "Job", "jobs");
pub const RUNNER_SET: &Kind = &kind("actions.github.com/v1alpha1", "AutoscalingRunnerSet", "autoscalingrunnersets");

pub const SERVICE_ACCOUNT: &Kind = &kind("v1", "ServiceAccount", "serviceaccounts");
pub const ROLE: &Kind = &kind("rbac.authorization.k8s.io/v1", "Role", "roles");
pub const ROLE_BINDING: &Kind = &kind("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings");
pub const CLUSTER_ROLE: &Kind = &kind("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles");
pub const CLUSTER_ROLE_BINDING: &Kind =
    &kind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings");
pub const CRD: &Kind = &kind("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
pub const APPLICATION: &Kind = &kind("argoproj.io/v1alpha1", "Application", "applications");
pub const NODE: &Kind = &kind("v1", "Node", "nodes");
pub const RESOURCE_QUOTA: &Kind = &kind("v1", "ResourceQuota", "resourcequotas");
pub const LIMIT_RANGE: &Kind = &kind("v1", "LimitRange", "limitranges");
pub const NETWORK_POLICY: &Kind = &kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");
pub const INGRESS_CLASS: &Kind = &kind("networking.k8s.io/v1", "IngressClass", "ingressclasses");
pub const CLAIM: &Kind = &kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
pub const VOLUME: &Kind = &kind("v1", "PersistentVolume", "persistentvolumes");
pub const STORAGE_CLASS: &Kind = &kind("storage.k8s.io/v1", "StorageClass", "storageclasses");
pub const PRIORITY_CLASS: &Kind = &kind("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses");
pub const RUNTIME_CLASS: &Kind = &kind("node.k8s.io/v1", "RuntimeClass", "runtimeclasses");
pub const HELM_RELEASES: &[&Kind] = &[
    &kind("helm.toolkit.fluxcd.io/v2", "HelmRelease", "helmreleases"),
    &kind("helm.toolkit.fluxcd.io/v2beta1", "HelmRelease", "helmreleases"),
];
pub const CLUSTERS: &[&Kind] = &[
    &kind("cluster.x-k8s.io/v1beta2", "Cluster", "clusters"),
    &kind("cluster.x-k8s.io/v1beta1", "Cluster", "clusters"),
];
pub const KUBEADM_CONTROL_PLANES: &[&Kind] = &[
    &kind("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlane", "kubeadmcontrolplanes"),
    &kind("controlplane.cluster.x-k8s.io/v1beta1", "KubeadmControlPlane", "kubeadmcontrolplanes"),
];
pub const KUBEADM_CONTROL_PLANE_TEMPLATES: &[&Kind] = &[
    &kind("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlaneTemplate", "kubeadmcontrolplanetemplates"),
    &kind("controlplane.cluster.x-k8s.io/v1beta1", "KubeadmControlPlaneTemplate", "kubeadmcontrolplanetemplates"),
];
pub const KUBEADM_CONFIG_TEMPLATES: &[&Kind] = &[
    &kind("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfigTemplate", "kubeadmconfigtemplates"),
    &kind("bootstrap.cluster.x-k8s.io/v1beta1", "KubeadmConfigTemplate", "kubeadmconfigtemplates"),
];
pub const TANZU_CLUSTER: &Kind =
    &kind("run.tanzu.vmware.com/v1alpha3", "TanzuKubernetesCluster", "tanzukubernetesclusters");
pub const KAPP_CONTROLLER_CONFIG: &Kind =
    &kind("run.tanzu.vmware.com/v1alpha3", "KappControllerConfig", "kappcontrollerconfigs");
pub const PACKAGE_REPOSITORY: &Kind =
    &kind("packaging.carvel.dev/v1alpha1", "PackageRepository", "packagerepositories");
pub const CARVEL_APP: &Kind = &kind("kappctrl.k14s.io/v1alpha1", "App", "apps");
pub const EVENT: &Kind = &kind("v1", "Event", "events");
pub const MUTATING_WEBHOOKS: &Kind =
    &kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
pub const VALIDATING_WEBHOOKS: &Kind =
    &kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations");

impl Kind {
    pub fn group(&self) -> &'static str {
        group_of(self.api_version)
    }

    /// Whether the kind comes from a CRD, which a cluster may lack.
    pub fn is_custom(&self) -> bool {
        is_custom_group(self.group())
    }
}

pub fn is_custom_group(group: &str) -> bool {
    group.contains('.') && !group.ends_with(".k8s.io")
}

pub fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

pub fn is_cluster_scoped(kind: &str) -> bool {
    matches!(
        kind,
        "Namespace"
            | "Node"
            | "PersistentVolume"
            | "ClusterRole"
            | "ClusterRoleBinding"
            | "CustomResourceDefinition"
            | "IngressClass"
            | "PriorityClass"
            | "RuntimeClass"
            | "StorageClass"
    )
}
