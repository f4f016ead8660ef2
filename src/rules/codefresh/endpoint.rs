//! The parts of Argo CD that a runtime connects to, and the Services and workloads behind them.

use std::sync::Arc;

use serde_json::Value;

use super::Runtime;
use super::chart::{NEWEST_KNOWN, Schema};
use super::runtime::BUNDLED_ARGO_CD;
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::k8s::selector::{self, Selector};
use crate::k8s::{Object, kind, names};
use crate::model::pod;
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub const PARAMETERS: &str = "argocd-cmd-params-cm";

#[derive(PartialEq, Eq)]
pub struct Component {
    /// Its key in the runtime's values.
    pub key: &'static str,
    /// Its `app.kubernetes.io/component` label.
    pub label: &'static str,
    pub title: &'static str,
    pub usual_port: u16,
}

pub const SERVER: &Component = &Component { key: "server", label: "server", title: "server", usual_port: 80 };
const REPO_SERVER: &Component =
    &Component { key: "repoServer", label: "repo-server", title: "repo server", usual_port: 8081 };
pub const REDIS: &Component = &Component { key: "redis", label: "redis", title: "Redis", usual_port: 6379 };

pub struct Endpoint<'a> {
    pub runtime: &'a Runtime,
    pub component: &'static Component,
    schema: Schema,
}

/// Where an endpoint's host name leads.
pub enum Resolution {
    Service(Arc<Object>),
    Missing {
        namespace: String,
        name: String,
    },
    /// The value is not a host name at all.
    Malformed,
    /// The host is not one of the cluster's Services, so it is not judged.
    Elsewhere,
}

impl<'a> Endpoint<'a> {
    /// What [`Self::resolve`] looks up.
    pub fn reads() -> [Read; 2] {
        [Read::get(kind::NAMESPACE), Read::get(kind::SERVICE)]
    }

    /// There are no endpoints with the bundled Argo CD, whose Services do not exist yet.
    pub fn all(runtime: &'a Runtime) -> Result<Vec<Self>, Unknown> {
        let Some(schema) = runtime.external_argo_cd()? else { return Ok(Vec::new()) };
        let components: &[&Component] =
            if schema == Schema::External { &[SERVER, REPO_SERVER, REDIS] } else { &[SERVER, REPO_SERVER] };
        Ok(components.iter().map(|component| Self { runtime, component, schema }).collect())
    }

    pub fn server(runtime: &'a Runtime) -> Result<Option<Self>, Unknown> {
        Ok(Self::all(runtime)?.into_iter().next())
    }

    pub fn key(&self, field: &str) -> String {
        format!("{}.{}.{field}", self.schema.root(), self.component.key)
    }

    pub fn value(&self, field: &str) -> Result<&'a Value, Unknown> {
        self.runtime.value(&self.key(field))
    }

    /// A finding about one of the endpoint's fields.
    pub fn finding(&self, field: &str, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Finding {
        let finding = self.runtime.finding(&self.key(field), message, remedy);
        self.runtime.resting_on(&[BUNDLED_ARGO_CD, &self.key("svc")], finding).doubt_if(self.is_guessed(field))
    }

    /// Whether the chart may use another value for `field` than the one that is judged.
    fn is_guessed(&self, field: &str) -> bool {
        let runtime = self.runtime;
        let has_block = |schema: Schema| runtime.shown(schema.root()).is_object();
        match runtime.version {
            Some(version) => version > NEWEST_KNOWN && runtime.shown(&self.key(field)).is_null(),
            None => !runtime.values.is_final() && has_block(Schema::External) && has_block(Schema::Integrations),
        }
    }

    pub fn port(&self) -> Result<Option<u16>, Unknown> {
        Ok(self.value("port")?.printed().trim_end_matches('\n').parse().ok().filter(|port| *port != 0))
    }

    pub fn resolve(&self, world: World<'_>) -> Result<Resolution, Unknown> {
        let host = self.value("svc")?.printed().to_ascii_lowercase();
        let home = self.runtime.namespace.as_str();
        if host.is_empty() || (host.contains(['/', ':', ' ']) && !host.starts_with('[')) {
            return Ok(Resolution::Malformed);
        }
        if !self.runtime.is_local() {
            return Ok(Resolution::Elsewhere);
        }
        let (name, namespace) = match host.split('.').collect::<Vec<_>>()[..] {
            [name] if !name.starts_with('[') => (name, home),
            [_, _, "svc", "clusterset", ..] => return Ok(Resolution::Elsewhere),
            [name, namespace, "svc", ..] if names::is_dns_label(namespace) => (name, namespace),
            // The search path tries `pod.headless-service` at home before `service.namespace`.
            [name, second] if world.get(kind::NAMESPACE, "", second)?.is_some() => {
                match (world.get(kind::SERVICE, second, name)?, world.get(kind::SERVICE, home, second)?) {
                    (None, Some(service)) if service["spec"]["clusterIP"] == "None" => {
                        return Ok(Resolution::Elsewhere);
                    }
                    _ => (name, second),
                }
            }
            _ => return Ok(Resolution::Elsewhere),
        };
        Ok(match world.get(kind::SERVICE, namespace, name)? {
            Some(service) => Resolution::Service(service),
            None => Resolution::Missing { namespace: namespace.to_owned(), name: name.to_owned() },
        })
    }

    /// The Service that the endpoint names, if that exists.
    pub fn service(&self, world: World<'_>) -> Result<Option<Arc<Object>>, Unknown> {
        Ok(if let Resolution::Service(service) = self.resolve(world)? { Some(service) } else { None })
    }
}

pub fn has_port(service: &Object, port: u16) -> bool {
    service["spec"]["ports"].items().iter().any(|entry| entry["port"] == port)
}

/// The pod templates of the Deployments that `service` selects.
pub fn pods_behind(service: &Object, world: World<'_>) -> Result<Vec<Value>, Unknown> {
    let wanted = &service["spec"]["selector"];
    if !wanted.is_truthy() {
        return Ok(Vec::new());
    }
    let listing = world.list(kind::DEPLOYMENT, service.namespace(), &Selector::default());
    let templates = listing.found.iter().map(|deployment| &deployment["spec"]["template"]);
    let behind: Vec<_> =
        templates.filter(|pod| selector::has_all(pod.at("metadata.labels"), wanted)).cloned().collect();
    match listing.gap {
        Some(unknown) if behind.is_empty() => Err(unknown),
        _ => Ok(behind),
    }
}

/// The container that runs Argo CD's API server, and not a proxy in front of it.
pub fn server_container(pod: &Value) -> Option<&Value> {
    let containers = pod["spec"]["containers"].items();
    let runs_server = |container: &&Value| pod::words(container).any(|word| word.ends_with("argocd-server"));
    containers
        .iter()
        .find(runs_server)
        .or_else(|| containers.iter().find(|container| container["name"] == "argocd-server"))
}
