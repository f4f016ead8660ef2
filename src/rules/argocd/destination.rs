use super::clusters::IN_CLUSTER;
use super::installation;
use super::registrations::{self, CLUSTERS, Registration, Registrations};
use crate::deploy::argocd::Application;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-destination", Mode::Warn, &DOCS, check).reading([
        Read::get(kind::NAMESPACE),
        Read::Catalog(&CLUSTERS),
        Read::list(kind::SERVICE),
    ])
}

const DOCS: Docs = Docs {
    summary: "An Application's destination cluster is ambiguous or not registered, or its local namespace is missing without \
        `CreateNamespace=true`.",
    symptom: "The Application shows \"cluster not found\", or its sync fails with \"namespace not found\".",
    cause: "Argo CD accepts any destination, and creates a namespace only when it is asked to. It takes a \
        name or a server, but not both, and knows its own cluster only as `https://kubernetes.default.svc`.",
    applies_to: "All versions. For an Application outside Argo CD's own namespace, the cluster is not judged. \
        A cluster Secret that an ExternalSecret or a SealedSecret of the same install will make counts as registered.",
    remedy: "Register the cluster with `argocd cluster add`. Create the namespace, or add `CreateNamespace=true` to \
        `syncOptions`.",
    example: "
 apiVersion: argoproj.io/v1alpha1
 kind: Application
 metadata: {name: runners}
 spec:
   project: default
   source: {repoURL: 'https://git.example.test/infra', path: runners}
   destination: {server: 'https://kubernetes.default.svc', namespace: arc-runners}
+  syncPolicy: {syncOptions: [CreateNamespace=true]}
",
};

fn check(application: &Application, context: &mut Context<'_>) -> Outcome {
    let server = application.at("spec.destination.server").text().trim_end_matches('/');
    let name = application.at("spec.destination.name").text();
    if server.is_empty() && name.is_empty() {
        let message = "the destination has neither a server nor a name.";
        let remedy = format!("Set server, such as {IN_CLUSTER}.");
        context.report(Finding::new("spec.destination", message, remedy).keyed("neither"));
        return Ok(());
    }
    if !server.is_empty() && !name.is_empty() {
        let message = "the destination has both a server and a name, which Argo CD refuses.";
        context.report(Finding::new("spec.destination", message, "Remove one of the two.").keyed("both"));
        return Ok(());
    }
    if application.is_local() {
        let outcome = local_namespace(application, context);
        context.known(outcome);
    }
    if server == IN_CLUSTER || name == "in-cluster" {
        Ok(())
    } else if server.is_empty() {
        registration(application, "name", name, context)
    } else {
        registration(application, "server", server, context)
    }
}

fn local_namespace(application: &Application, context: &mut Context<'_>) -> Outcome {
    let namespace = application.destination_namespace();
    let deploys_namespace = application
        .at("status.resources")
        .items()
        .iter()
        .any(|resource| resource["kind"] == "Namespace" && resource["name"] == namespace);
    let is_provided = deploys_namespace
        || application.has_sync_option("CreateNamespace=true")
        || names::BUILT_IN_NAMESPACES.contains(&namespace)
        || ["", application.namespace()].contains(&namespace);
    if !is_provided && context.world.get(kind::NAMESPACE, "", namespace)?.is_none() {
        let remedy = "Add CreateNamespace=true to spec.syncPolicy.syncOptions, unless the source creates it.";
        context.report(
            Finding::new("spec.destination.namespace", format!("there is no namespace {}.", quote(namespace)), remedy)
                .absence(),
        );
    }
    Ok(())
}

/// Looks for the cluster Secret that has `wanted`, the value of the destination's `field`.
fn registration(application: &Application, field: &'static str, wanted: &str, context: &mut Context<'_>) -> Outcome {
    let path = Path::from("spec.destination").key(field);
    let home = application.namespace();
    let clusters = Registrations::of(home, context.world);
    let matching = clusters.having(field, wanted, if field == "name" { usize::MAX } else { 2 });
    match matching.as_slice() {
        [] if registrations::is_promised(home, field, wanted, context.world) => {}
        [] => {
            if clusters.is_empty()? && !installation::elsewhere(home, context.world)?.is_empty() {
                return Ok(());
            }
            if context.world.may_hold_placeholders() && clusters.has_placeholder_in(field) {
                return Err(Unknown::because(format!("the {field} of a cluster Secret holds a placeholder")));
            }
            let message = format!("no cluster Secret in namespace {home} registers {}.", quote(wanted));
            let remedy = "Register the cluster, as with `argocd cluster add`, or correct the destination.";
            context.report(Finding::new(path, message, remedy).absence());
        }
        [cluster] => context.report_all(unmanaged_namespace(application, cluster)),
        several if field == "name" => {
            let message =
                format!("{} cluster Secrets have the name {}, so Argo CD uses none.", several.len(), quote(wanted));
            let remedy = "Rename or remove all but one, or give the destination's server instead.";
            context.report(Finding::new(path, message, remedy).keyed(("ambiguous", wanted)));
        }
        _ => {}
    }
    Ok(())
}

/// This is not proof, since each object of the Application may name a namespace of its own.
fn unmanaged_namespace(application: &Application, cluster: &Registration) -> Option<Finding> {
    let namespace = application.destination_namespace();
    if namespace.is_empty() || cluster.manages(namespace) {
        return None;
    }
    let message = format!(
        "namespace {} is not among the namespaces of cluster Secret {}.",
        quote(namespace),
        quote(&cluster.secret)
    );
    Some(
        Finding::new("spec.destination.namespace", message, "Add it there, or deploy to a listed one.")
            .keyed(("unmanaged", namespace))
            .doubt(),
    )
}
