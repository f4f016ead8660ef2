use serde_json::Value;

use super::Runtime;
use super::endpoint::{Endpoint, PARAMETERS, pods_behind, server_container};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::kind;
use crate::model::pod;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-rootpath", Mode::Deny, &DOCS, check)
        .reading(Endpoint::reads())
        .reading([Read::list(kind::DEPLOYMENT), Read::get(kind::CONFIG_MAP)])
}

const DOCS: Docs = Docs {
    summary: "The runtime's root path for Argo CD has no leading slash, or is not the one that the server uses.",
    symptom: "The runtime gets 404 from Argo CD, or cannot resolve a host such as `argocd-serverargocd`.",
    cause: "The chart appends the root path to the Service's address as it is. The server takes its own from the \
        flag `--rootpath`, else from `ARGOCD_SERVER_ROOTPATH`, else from `server.rootpath` in `argocd-cmd-params-cm`.",
    applies_to: "gitops-runtime 0.18.0 and later, with `argo-cd.enabled: false`.",
    remedy: "Set `server.rootpath` to the server's root path with a leading slash, or leave it empty if it has none. \
        Argo CD's `basehref` is another setting and does not count.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   external-argo-cd:
     server:
-      rootpath: /argocd
+      rootpath: ''
 argo-cd: {enabled: false}
",
};

const VARIABLE: &str = "ARGOCD_SERVER_ROOTPATH";

#[derive(Default)]
struct RootPath {
    value: String,
    source: String,
    /// Whether nothing shows that the server reads this source.
    is_assumed: bool,
}

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let Some(server) = Endpoint::server(runtime)? else { return Ok(()) };
    let given = server.value("rootpath")?.printed();
    let live = live_root_paths(&server, context.world);
    let set_to = |path: &str| match path.trim_matches('/') {
        "" => "Leave it empty.".to_owned(),
        path => format!("Set it to {}.", quote(&format!("/{path}"))),
    };
    if !given.is_empty() && !given.starts_with('/') {
        let message = format!(
            "the root path {} has no leading slash, so it becomes part of the host name or port.",
            quote(&given)
        );
        let wanted = live.as_ref().ok().and_then(|live| live.first()).map_or(&*given, |live| &live.value);
        context.report(server.finding("rootpath", message, set_to(wanted)));
        return Ok(());
    }
    let live = live?;
    // The server trims slashes from its own setting.
    let differs = |live: &RootPath| live.value.trim_matches('/') != given.trim_matches('/');
    if let Some(first) = live.first().filter(|_| live.iter().all(differs)) {
        let actual = match first.value.trim_matches('/') {
            "" => "has no root path".to_owned(),
            _ if first.is_assumed => format!("is meant to serve under {} ({})", quote(&first.value), first.source),
            _ => format!("serves under {} ({})", quote(&first.value), first.source),
        };
        let message = format!("the runtime's root path for Argo CD is {}, but the server {actual}.", quote(&given));
        let finding = server.finding("rootpath", message, set_to(&first.value)).keyed(given.trim_matches('/'));
        let is_assumed = live.iter().any(|live| live.is_assumed);
        context.report(runtime.unless_changed_alongside(finding, context).doubt_if(is_assumed));
    }
    Ok(())
}

/// The root path of each server Deployment behind the Service.
fn live_root_paths(server: &Endpoint<'_>, world: World<'_>) -> Result<Vec<RootPath>, Unknown> {
    let Some(service) = server.service(world)? else { return Ok(Vec::new()) };
    let pods = pods_behind(&service, world)?;
    pods.iter().filter_map(server_container).map(|container| root_path(container, service.namespace(), world)).collect()
}

fn root_path(container: &Value, namespace: &str, world: World<'_>) -> Result<RootPath, Unknown> {
    let hidden = || Unknown::because("the Argo CD server takes its root path from a Secret or a variable");
    let literal = |value: &str, source: &str| {
        if value.contains('$') {
            return Err(hidden());
        }
        Ok(RootPath { value: value.to_owned(), source: source.to_owned(), is_assumed: false })
    };
    let from_config_map = |name: &str, key: &str| -> Result<Option<RootPath>, Unknown> {
        let value =
            world.get(kind::CONFIG_MAP, namespace, name)?.and_then(|config_map| config_map["data"].get(key).cloned());
        let source = format!("key {} of ConfigMap {}", quote(key), quote(name));
        Ok(value.map(|value| RootPath { value: value.text().to_owned(), source, is_assumed: false }))
    };
    if let Some(value) = pod::flag(container, "rootpath") {
        return literal(value, "its flag --rootpath");
    }
    // Of two variables with one name, the last wins.
    if let Some(variable) = container["env"].items().iter().rfind(|variable| variable["name"] == VARIABLE) {
        let reference = &variable["valueFrom"]["configMapKeyRef"];
        return match &variable["valueFrom"] {
            Value::Null => literal(variable["value"].text(), &format!("its variable {VARIABLE}")),
            _ if reference.is_null() => Err(hidden()),
            _ => from_config_map(reference["name"].text(), reference["key"].text()).map(Option::unwrap_or_default),
        };
    }
    for source in container["envFrom"].items().iter().rev() {
        let Some(key) = VARIABLE.strip_prefix(source["prefix"].text()) else { continue };
        if !source["secretRef"].is_null() {
            return Err(hidden());
        }
        if let Some(found) = from_config_map(source["configMapRef"]["name"].text(), key)? {
            return Ok(found);
        }
    }
    // The server does not read this ConfigMap itself. Upstream's manifests map it to the variable, and these do not.
    let unmapped = from_config_map(PARAMETERS, "server.rootpath")?.filter(|found| !found.value.is_empty());
    Ok(unmapped.map(|found| RootPath { is_assumed: true, ..found }).unwrap_or_default())
}
