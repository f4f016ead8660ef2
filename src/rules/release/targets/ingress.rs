//! The Services and ports that an Ingress sends requests to.

use serde_json::Value;

use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::formats::wording::{did_you_mean, list, quote};
use crate::k8s::{Object, kind};
use crate::model::producers::Producers;
use crate::rules::release::consumers::missing;
use crate::rules::{Context, Outcome};

/// With this port, the load balancer controllers of AWS and Alibaba read the backend from an annotation.
const ANNOTATED_PORT: &str = "use-annotation";
/// Words in the annotations with which a controller answers by itself, and never calls the backend.
const OWN_ANSWERS: [&str; 3] = ["/permanent-redirect", "/temporal-redirect", "/redirect-to"];

pub fn judge(ingress: &Object, context: &mut Context<'_>) -> Outcome {
    let mut annotations = ingress.at("metadata.annotations").entries();
    if annotations.any(|(key, _)| OWN_ANSWERS.iter().any(|ending| key.ends_with(ending))) {
        return Ok(());
    }
    let mut backends = vec![Path::from("spec.defaultBackend.service")];
    for (position, rule) in ingress.at("spec.rules").items().iter().enumerate() {
        let paths = Path::from("spec.rules").index(position).join("http.paths");
        backends
            .extend((0..rule.at("http.paths").items().len()).map(|index| paths.index(index).join("backend.service")));
    }
    context.each(backends, |path, context| judge_backend(ingress, &path, context))
}

fn judge_backend(ingress: &Object, path: &Path, context: &mut Context<'_>) -> Outcome {
    let backend = path.value_in(ingress);
    let namespace = ingress.namespace();
    let name = backend["name"].text();
    if name.is_empty() || backend.at("port.name") == ANNOTATED_PORT {
        return Ok(());
    }
    let Some(service) = context.world.get(kind::SERVICE, namespace, name)? else {
        if !Producers::of(context.install).may_bring_target(kind::SERVICE, namespace, name)? {
            let others = context.world.incoming_of_kind(kind::SERVICE, namespace);
            let hint = did_you_mean(name, others.map(|member| member.key.name.as_str()));
            let message = format!("there is no backend Service {} in namespace {namespace}.{hint}", quote(name));
            let finding = Finding::new(path.key("name"), message, "Create it, or correct the name.");
            context.report(missing(finding.shared((namespace, name), 1), context.install));
        }
        return Ok(());
    };

    let is_named = backend.at("port.name").is_truthy();
    let (field, service_field) = if is_named { ("port.name", "name") } else { ("port.number", "port") };
    let wanted = backend.at(field).printed();
    let ports = service.at("spec.ports").items();
    let may_match = |port: &Value| port.printed() == wanted || placeholder::is_in(port);
    // An ExternalName Service need not declare the ports of the host that it stands for.
    if wanted.is_empty()
        || service.at("spec.type") == "ExternalName"
        || ports.iter().any(|port| may_match(&port[service_field]))
    {
        return Ok(());
    }
    let mut message = if is_named {
        format!("backend Service {} has no port named {}.", quote(name), quote(&wanted))
    } else {
        format!("backend Service {} has no port {wanted}.", quote(name))
    };
    let describe = |port: &Value| match port["name"].text() {
        "" => port["port"].printed().into_owned(),
        name => format!("{} ({})", port["port"].printed(), quote(name)),
    };
    message += &format!(" It has {}.", list(ports.iter().map(describe)));
    let finding = Finding::new(path.join(field), message, "Name a port of the Service, not of its pods.");
    context.report(missing(finding.shared((namespace, name, &wanted), 1), context.install));
    Ok(())
}
