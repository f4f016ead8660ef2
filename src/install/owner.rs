//! Who ships an install, as told by the labels and annotations that each tool puts on its objects.

use std::fmt;

use crate::k8s::{Object, names};

pub const HELM_NAME: &str = "meta.helm.sh/release-name";
pub const HELM_NAMESPACE: &str = "meta.helm.sh/release-namespace";
const ARGO_CD_TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const ARGO_CD_INSTANCE: &str = "argocd.argoproj.io/instance";
const FLUX_NAME: &str = "kustomize.toolkit.fluxcd.io/name";
const FLUX_NAMESPACE: &str = "kustomize.toolkit.fluxcd.io/namespace";
const HELM_RELEASE_NAME: &str = "helm.toolkit.fluxcd.io/name";
const HELM_RELEASE_NAMESPACE: &str = "helm.toolkit.fluxcd.io/namespace";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub tool: Tool,
    /// Empty where the tool does not record it.
    pub namespace: String,
    /// The name of the release, Application or Kustomization.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tool {
    Helm,
    ArgoCd,
    Flux,
    /// The input of `check`, which some tool has yet to apply.
    Files,
    /// kubectl, or any other client that leaves no mark.
    Unmarked,
}

/// The Flux HelmRelease that an object comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HelmReleaseRef {
    pub namespace: String,
    pub name: String,
}

impl HelmReleaseRef {
    /// The names go into a command that is printed, so only valid ones count.
    pub fn of(object: &Object) -> Option<Self> {
        let (namespace, name) = (object.label(HELM_RELEASE_NAMESPACE), object.label(HELM_RELEASE_NAME));
        let is_valid = names::is_dns_label(namespace) && names::is_dns_name(name);
        is_valid.then(|| Self { namespace: namespace.to_owned(), name: name.to_owned() })
    }
}

impl Owner {
    pub fn new(tool: Tool, namespace: &str, name: &str) -> Self {
        Self { tool, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn of(object: &Object) -> Self {
        let release = object.annotation(HELM_NAME);
        if !release.is_empty() {
            return Self::new(Tool::Helm, object.annotation(HELM_NAMESPACE), release);
        }
        let application = match object.annotation(ARGO_CD_TRACKING_ID).split_once(':') {
            Some((application, _)) => application,
            None => object.label(ARGO_CD_INSTANCE),
        };
        if !application.is_empty() {
            // Argo CD writes NAMESPACE_NAME for an Application outside its own namespace.
            let (namespace, name) = application.split_once('_').unwrap_or(("", application));
            return Self::new(Tool::ArgoCd, namespace, name);
        }
        match object.label(FLUX_NAME) {
            "" => Self::new(Tool::Unmarked, object.namespace(), ""),
            kustomization => Self::new(Tool::Flux, object.label(FLUX_NAMESPACE), kustomization),
        }
    }

    pub fn is_named(&self) -> bool {
        !self.name.is_empty()
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tool, namespace, name } = self;
        let title = match tool {
            Tool::Helm => "Helm release",
            Tool::ArgoCd => "Argo CD Application",
            Tool::Flux => "Flux Kustomization",
            Tool::Files => return formatter.write_str("the input"),
            Tool::Unmarked if namespace.is_empty() => return formatter.write_str("the cluster"),
            Tool::Unmarked => return write!(formatter, "namespace {namespace}"),
        };
        if namespace.is_empty() {
            write!(formatter, "{title} {name}")
        } else {
            write!(formatter, "{title} {namespace}/{name}")
        }
    }
}
