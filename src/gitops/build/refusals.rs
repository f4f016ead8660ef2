//! The objects that a build puts out, and that its deployer then refuses.

use serde_json::Value;

use crate::deploy::flux::{KUSTOMIZATION, OWN_SOURCE};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::gitops::batch::Batch;
use crate::install::{ApplyMethod, Member, Tool};
use crate::k8s::kind;
use crate::k8s::schema::built_in;

/// What is read of an object before it is given a namespace.
pub struct Written {
    has_namespace: bool,
    has_name: bool,
    is_encrypted: bool,
}

impl Written {
    pub fn of(object: &Value) -> Self {
        let has = |field| object["metadata"][field].is_truthy();
        Self { has_namespace: has("namespace"), has_name: has("name"), is_encrypted: object["sops"].is_object() }
    }

    /// `is_as_written` tells that no kustomize or helm has built it.
    pub fn refusal(&self, member: &Member, batch: &Batch, is_as_written: bool) -> Option<Finding> {
        let (key, (deployer, _)) = (&member.key, batch.asker.as_ref().filter(|_| member.timing.is_applied())?);
        let title = format!("{} {}", key.kind, quote(&key.name));
        let is_namespaced = || {
            let is_built_in = built_in::kind(&member.api_version, &key.kind, None).is_some();
            (is_built_in && !kind::is_cluster_scoped(&key.group, &key.kind))
                || key.group.ends_with(".toolkit.fluxcd.io")
        };
        let is_applied = || {
            let has_own_way = ["argocd.argoproj.io/hook", "argocd.argoproj.io/sync-options", "helm.sh/hook"];
            batch.options.method != ApplyMethod::Replace && has_own_way.iter().all(|it| member.annotation(it).is_none())
        };
        // A patch of the Flux Operator may give the first Kustomization its key.
        let decrypts =
            !deployer.is(KUSTOMIZATION) || deployer.name() == OWN_SOURCE || deployer.at("spec.decryption").is_truthy();
        Some(match batch.tool() {
            Tool::Flux if !self.has_namespace && is_namespaced() => Finding::new(
                "metadata",
                format!("{title} has no namespace, so Flux fails with \"namespace not specified\"."),
                "Give it a namespace, or give the Kustomization a targetNamespace.",
            ),
            Tool::Flux if self.is_encrypted && !decrypts => Finding::new(
                "sops",
                format!("SOPS has encrypted {title}, and its Kustomization has no decryption."),
                "Add spec.decryption to the Kustomization, or Flux stores the ciphertext.",
            )
            .doubt(),
            Tool::ArgoCd if key.group == kind::KUSTOMIZE_GROUP && is_as_written => Finding::new(
                "kind",
                format!("Argo CD applies this {} as an object, and no cluster serves that kind.", key.kind),
                "Remove `directory` from the Application, so that Argo CD builds the folder, or exclude the file.",
            ),
            Tool::ArgoCd if !self.has_name && !key.name.is_empty() && is_applied() => Finding::new(
                "metadata.generateName",
                format!("{title} has only a generateName and is no hook, so Argo CD cannot apply it."),
                "Give it a name, or the annotation argocd.argoproj.io/hook.",
            ),
            _ => return None,
        })
    }
}
