//! Finds the Services that Argo CD really has, to suggest them.

use std::sync::Arc;

use super::endpoint::{Endpoint, PARAMETERS, REDIS, SERVER, has_port};
use crate::formats::json::Json;
use crate::install::Listing;
use crate::k8s::{Object, kind, selector};
use crate::world::{Read, World};

pub fn reads() -> [Read; 3] {
    [Read::list(kind::SERVICE), Read::get(kind::SERVICE), Read::get(kind::CONFIG_MAP)]
}

/// An empty `namespace` stands for all.
pub fn argo_cd_services(namespace: &str, world: World<'_>) -> Listing {
    world.list(kind::SERVICE, namespace, &selector::having(&[("app.kubernetes.io/part-of", &["argocd"])]))
}

/// The names of the Services in `namespace` that `endpoint` could use. A failed lookup only shortens the list.
pub fn suggestions(endpoint: &Endpoint<'_>, namespace: &str, world: World<'_>) -> Vec<String> {
    let mut names = candidates(endpoint, &argo_cd_services(namespace, world).found);
    if names.is_empty() {
        names.extend(configured_in_argo_cd(endpoint, namespace, world));
    }
    names
}

/// Several Services share one component's labels: metrics, and in HA one for each Redis pod.
pub fn candidates(endpoint: &Endpoint<'_>, services: &[Arc<Object>]) -> Vec<String> {
    let is_proxy = |service: &Object| endpoint.component == REDIS && service.name().ends_with("-haproxy");
    let mut found: Vec<&Object> = services.iter().map(|service| &**service).collect();
    found.retain(|service| {
        service.label("app.kubernetes.io/component") == endpoint.component.label || is_proxy(service)
    });
    found.retain(|service| !service.name().ends_with("-metrics"));
    let mut prefer = |wanted: &dyn Fn(&Object) -> bool| {
        if found.iter().any(|service| wanted(service)) {
            found.retain(|service| wanted(service));
        }
    };
    prefer(&is_proxy);
    prefer(&|service| endpoint.port().ok().flatten().is_some_and(|port| has_port(service, port)));
    prefer(&|service| has_port(service, endpoint.component.usual_port));
    prefer(&|service| !service.name().ends_with("-grpc"));
    found.into_iter().map(|service| service.name().to_owned()).collect()
}

/// The Service through which Argo CD itself reaches that part, whatever its labels.
fn configured_in_argo_cd(endpoint: &Endpoint<'_>, namespace: &str, world: World<'_>) -> Option<String> {
    let key = match endpoint.component {
        SERVER => return None,
        REDIS => "redis.server",
        _ => "repo.server",
    };
    let parameters = world.get(kind::CONFIG_MAP, namespace, PARAMETERS).ok()??;
    let name = parameters["data"][key].text().split([':', '.']).next()?;
    Some(world.get(kind::SERVICE, namespace, name).ok()??.name().to_owned())
}
