//! How the program that sends an object goes about it. For plain files the live object tells how that was last done.

use crate::install::{ApplyMethod, HELM_NAME, Install, Tool};
use crate::k8s::managed_fields::Manager;
use crate::k8s::{Object, kind};

const HELM_CONTROLLER: &str = "helm-controller";
const KUSTOMIZE_CONTROLLER: &str = "kustomize-controller";
const ARGO_CD: &str = "argocd-controller";

pub struct Client {
    program: Program,
    /// It is never [`ApplyMethod::Unknown`].
    pub method: ApplyMethod,
    /// Whether the install says how it is applied.
    pub is_known: bool,
    /// Who has set most of the live object.
    main_manager: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Program {
    Helm,
    HelmController,
    KustomizeController,
    ArgoCd,
    Kubectl,
}

impl Client {
    pub fn of(install: &Install, manifest: &Object, managers: &[Manager]) -> Self {
        let main = managers.iter().filter(|it| it.subresource.is_empty()).max_by_key(|it| it.fields.size());
        let was_patched = main.is_some_and(|main| !main.is_applier());
        let asked = install.method_of(manifest);
        let is_flux =
            install.deployer.is_some() || install.release.as_ref().is_some_and(|it| it.helm_release.is_some());
        let program = match (install.owner.tool, main.map_or("", |main| &main.name)) {
            (Tool::Helm, _) if is_flux => Program::HelmController,
            (Tool::Helm, _) => Program::Helm,
            (Tool::Flux, _) => Program::KustomizeController,
            (Tool::ArgoCd, _) | (_, ARGO_CD) => Program::ArgoCd,
            // Only Argo CD's annotation gives a plain file a method.
            _ if asked != ApplyMethod::Unknown => Program::ArgoCd,
            (_, HELM_CONTROLLER) => Program::HelmController,
            (_, KUSTOMIZE_CONTROLLER) => Program::KustomizeController,
            (_, name) if name.contains("helm") => Program::Helm,
            _ => Program::Kubectl,
        };
        let method = match asked {
            ApplyMethod::Unknown if was_patched || (main.is_none() && program == Program::Kubectl) => {
                ApplyMethod::ClientSide
            }
            ApplyMethod::Unknown => ApplyMethod::ServerSide,
            // Flux keeps to the method with which a release was installed.
            ApplyMethod::ServerSide if program == Program::HelmController && install.is_in_files && was_patched => {
                ApplyMethod::ClientSide
            }
            method => method,
        };
        Self { program, method, is_known: asked != ApplyMethod::Unknown, main_manager: main.map(|it| it.name.clone()) }
    }

    pub fn is_helm(&self) -> bool {
        matches!(self.program, Program::Helm | Program::HelmController)
    }

    pub fn is_server_side(&self) -> bool {
        self.method == ApplyMethod::ServerSide
    }

    /// Whether nothing at all tells how it will be sent.
    pub fn is_open(&self) -> bool {
        !self.is_known && self.main_manager.is_none()
    }

    pub fn forces_conflicts(&self) -> bool {
        !matches!(self.program, Program::Helm | Program::Kubectl)
    }

    /// Whether it copies the whole object into an annotation.
    pub fn keeps_last_applied(&self) -> bool {
        self.method == ApplyMethod::ClientSide && !self.is_helm()
    }

    /// Whether it reads the object into its Go type before it sends it, and so loses what that lacks.
    pub fn decodes(&self, object: &Object) -> bool {
        let is_passed_on =
            [kind::ROLE, kind::CLUSTER_ROLE, kind::CRD, kind::API_SERVICE].iter().any(|it| object.is(it));
        self.program == Program::KustomizeController && !kind::is_custom_group(object.group()) && !is_passed_on
    }

    /// Who drops an unknown field without an error. `None` if the API server refuses the object for it.
    pub fn drops_unknown_fields(&self, object: &Object) -> Option<&'static str> {
        match self.program {
            _ if self.decodes(object) => Some("Flux"),
            _ if self.is_server_side() => None,
            Program::Helm | Program::HelmController => Some("Helm's client-side apply"),
            Program::ArgoCd => Some("Argo CD's client-side apply"),
            Program::KustomizeController | Program::Kubectl => None,
        }
    }

    /// Whether a server-side apply removes the fields of `manager` that the manifest lacks.
    pub fn is(&self, manager: &Manager) -> bool {
        let name = manager.name.as_str();
        let is_other_client =
            ["kubectl", ARGO_CD, KUSTOMIZE_CONTROLLER, HELM_CONTROLLER].iter().any(|it| name.starts_with(it));
        manager.subresource.is_empty()
            && match self.program {
                // Helm's library goes by the name of the program that it is built into.
                Program::Helm => !is_other_client && (name.contains("helm") || manager.has_annotation(HELM_NAME)),
                Program::HelmController => name == HELM_CONTROLLER,
                // Flux and Argo CD take over what kubectl has set.
                Program::KustomizeController => {
                    name == KUSTOMIZE_CONTROLLER || name.starts_with("kubectl") || name == "before-first-apply"
                }
                Program::ArgoCd => name == ARGO_CD || name == "kubectl-client-side-apply",
                Program::Kubectl => self.main_manager.as_deref() == Some(name) && manager.is_applier(),
            }
    }
}
