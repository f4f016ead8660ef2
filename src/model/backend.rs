//! The Service behind a webhook: whether anything answers there, and whether an install may change that.

use serde_json::Value;

use crate::formats::json::Json;
use crate::install::Install;
use crate::k8s::{Workload, kind, names, selector};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub struct Backend<'a> {
    namespace: &'a str,
    name: &'a str,
    port: u64,
}

impl<'a> Backend<'a> {
    pub fn reads() -> [Read; 2] {
        [Read::get(kind::SERVICE), Read::list(kind::ENDPOINT_SLICE)]
    }

    /// `None` for a webhook behind a URL, of which nothing can be known.
    pub fn of(webhook: &'a Value) -> Option<Self> {
        let service = webhook.at("clientConfig.service");
        let backend = Self {
            namespace: service["namespace"].text(),
            name: service["name"].text(),
            port: service["port"].as_u64().unwrap_or(443),
        };
        (names::is_dns_label(backend.namespace) && names::is_dns_label(backend.name)).then_some(backend)
    }

    /// Why nothing answers there now, as in "its Service ... does not exist". `None` if something may answer.
    pub fn outage(&self, world: World<'_>) -> Result<Option<String>, Unknown> {
        let Self { namespace, name, port } = *self;
        let stored = world.stored();
        let Some(service) = stored.get(kind::SERVICE, namespace, name)? else {
            return Ok(Some(format!("its Service {namespace}/{name} does not exist")));
        };
        let spec = &service["spec"];
        // Such a Service leads to something outside, whose health Kubernetes does not track.
        if spec["type"] == "ExternalName" || !spec["selector"].is_truthy() {
            return Ok(None);
        }
        if !spec["ports"].items().iter().any(|entry| entry["port"] == port) {
            return Ok(Some(format!("its Service {namespace}/{name} has no port {port}")));
        }
        let of_service = selector::having(&[("kubernetes.io/service-name", &[name])]);
        let slices = stored.list(kind::ENDPOINT_SLICE, namespace, &of_service).complete()?;
        // kube-proxy falls back on an endpoint that is terminating but still serving.
        let answers =
            |endpoint: &Value| endpoint.at("conditions.ready") != false || endpoint.at("conditions.serving") == true;
        let has_endpoint = slices.iter().flat_map(|slice| slice["endpoints"].items()).any(answers);
        Ok((!has_endpoint).then(|| format!("its Service {namespace}/{name} has no ready endpoint")))
    }

    /// Whether the install writes the Service, or pods that it selects.
    pub fn is_touched_by(&self, install: &Install, world: World<'_>) -> Result<bool, Unknown> {
        if install.object_sets().any(|objects| objects.creates(kind::SERVICE, self.namespace, self.name)) {
            return Ok(true);
        }
        for member in Workload::kinds().flat_map(|kind| world.incoming_of_kind(kind, self.namespace)) {
            if let Some(workload) = Workload::of(&member.read())
                && self.is_served_by(&workload, world)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_served_by(&self, workload: &Workload<'_>, world: World<'_>) -> Result<bool, Unknown> {
        if workload.object.namespace() != self.namespace {
            return Ok(false);
        }
        let Some(service) = world.get(kind::SERVICE, self.namespace, self.name)? else { return Ok(false) };
        let wanted = service.at("spec.selector");
        Ok(wanted.is_truthy() && selector::has_all(workload.template.at("metadata.labels"), wanted))
    }
}
