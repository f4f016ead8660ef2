use super::ClusterSecret;
use super::registrations::{CLUSTERS, INSTANCE_LABEL, Registration, Registrations};
use crate::finding::{Finding, Mode};
use crate::formats::wording::quote;
use crate::k8s::{Object, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-cluster-name", Mode::Deny, &DOCS, check).reading([Read::Catalog(&CLUSTERS)])
}

const DOCS: Docs = Docs {
    summary: "Another cluster Secret in the namespace has the same name and a different server.",
    symptom: "Applications that address the cluster by name fail with \"there are 2 clusters with the same name\".",
    cause: "Argo CD does not keep cluster names unique.",
    applies_to: "All versions. It only warns if the other Secret belongs to the same Helm release, Application or \
        Kustomization, which may be about to delete it.",
    remedy: "Choose another name, or remove the old Secret first.",
    example: "
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
   name: staging
   server: https://staging.example.test:6443
 ---
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging-eu
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
-  name: staging
+  name: staging-eu
   server: https://staging-eu.example.test:6443
",
};

fn check(secret: &ClusterSecret, context: &mut Context<'_>) -> Outcome {
    let name = secret.cluster_name();
    if name.is_empty() {
        return Ok(());
    }
    let server = secret.server();
    let clusters = Registrations::of(secret.0.namespace(), context.world);
    let clashes = |other: &Registration| other.server != server;
    let Some(first) = clusters.find_other(secret, ("name", &name), clashes)? else { return Ok(()) };
    let stays = |other: &Registration| clashes(other) && !may_be_replaced(other, &secret.0, context);
    let lasting = clusters.find_other(secret, ("name", &name), stays)?;
    let other = lasting.as_ref().unwrap_or(&first);
    let message = format!("Secret {} gives the same cluster name to another server.", quote(&other.secret));
    let remedy = "Choose another name, or remove that Secret.";
    context.report(Finding::new(secret.path("name"), message, remedy).keyed(&name).doubt_if(lasting.is_none()));
    Ok(())
}

/// Whether the tool that writes `secret` may delete or change `other` next. All of them create before they prune.
fn may_be_replaced(other: &Registration, secret: &Object, context: &Context<'_>) -> bool {
    if matches!(context.world.incoming(kind::SECRET, secret.namespace(), &other.secret), Ok(Some(_))) {
        return false;
    }
    let install = context.install;
    // Files do not say who applies them.
    let may_share_owner = other.owner == install.owner || install.is_in_files;
    let instance = &other.instance;
    let shares_instance = !instance.is_empty() && instance == secret.label(INSTANCE_LABEL);
    (other.owner.is_named() && may_share_owner) || shares_instance
}
