use super::Application;
use super::clusters::ClusterSecret;
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::{kind, selector};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::wording::quote;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-destination", Mode::Warn, &DOCS, check).reading([
        Read::get(kind::NAMESPACE),
        Read::list(kind::SECRET),
        Read::list(kind::SERVICE),
    ])
}

const DOCS: Docs = Docs {
    summary: "An Application's destination cluster is not registered, or its local namespace is missing without \
        `CreateNamespace=true`.",
    symptom: "The Application shows \"cluster not found\", or its sync fails with \"namespace not found\".",
    cause: "Argo CD accepts any destination, and creates a namespace only when it is asked to.",
    applies_to: "All versions. For an Application outside Argo CD's own namespace, the cluster is not judged.",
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
    if application.is_local() { local_namespace(application, context) } else { remote_cluster(application, context) }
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
        || ["", "default", application.namespace()].contains(&namespace);
    if !is_provided && context.world.get(kind::NAMESPACE, "", namespace)?.is_none() {
        let remedy = "Add CreateNamespace=true to spec.syncPolicy.syncOptions, unless the source creates it.";
        context.report(
            Finding::new("spec.destination.namespace", format!("there is no namespace {}.", quote(namespace)), remedy)
                .absence(),
        );
    }
    Ok(())
}

fn remote_cluster(application: &Application, context: &mut Context<'_>) -> Outcome {
    let server = application.at("spec.destination.server").text();
    let name = application.at("spec.destination.name").text();
    if server.is_empty() && name.is_empty() {
        context.report(Finding::new(
            "spec.destination",
            "the destination has neither a server nor a name.",
            "Set server, such as https://kubernetes.default.svc.",
        ));
        return Ok(());
    }
    let clusters = ClusterSecret::all_in(application.namespace(), context.world);
    let is_destination = |cluster: ClusterSecret| {
        if server.is_empty() {
            cluster.cluster_name() == name
        } else {
            cluster.server() == server.trim_end_matches('/')
        }
    };
    if clusters.found.iter().cloned().map(ClusterSecret).any(is_destination)
        || (clusters.complete()?.is_empty() && is_argo_cd_elsewhere(application, context)?)
    {
        return Ok(());
    }
    let (field, value) =
        if server.is_empty() { ("spec.destination.name", name) } else { ("spec.destination.server", server) };
    let message = format!("no cluster Secret in namespace {} registers {}.", application.namespace(), quote(value));
    context.report(
        Finding::new(field, message, "Register the cluster, as with `argocd cluster add`, or correct the destination.")
            .absence(),
    );
    Ok(())
}

/// Applications may live in any namespace, but clusters are registered in Argo CD's own.
fn is_argo_cd_elsewhere(application: &Application, context: &Context<'_>) -> Result<bool, Unknown> {
    let services = context
        .world
        .list(kind::SERVICE, "", &selector::having(&[("app.kubernetes.io/part-of", &["argocd"])]))
        .complete()?;
    Ok(!services.is_empty() && services.iter().all(|service| service.namespace() != application.namespace()))
}
