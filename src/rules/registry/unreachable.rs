use http::Method;

use super::Trust;
use crate::finding::Mode;
use crate::formats::url::{Host, Url};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::{Channel, Read, Response};

pub fn rule() -> Rule {
    Rule::new("registry-unreachable", Mode::Warn, &DOCS, check).reading([Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: no registry answers there, or its token realm is on another host.",
    symptom: "Pulls time out, or fail on the certificate of a host that you never configured.",
    cause: "Harbor sends clients for a token to its configured external URL, which needs trust as well. forecheck \
        sees the network from where it runs, which may differ from a node's view.",
    applies_to: "Any OCI registry. Runs only for a host in `allowHosts` or `--allow-host`. For a private or local \
        address that kapp-controller or the TKR controller fetches from, plain HTTP counts too.",
    remedy: "Correct the address, or use the registry's own external name.",
    example: "
 apiVersion: cluster.x-k8s.io/v1beta1
 kind: Cluster
 metadata: {name: shop}
 spec:
   topology:
     class: tkg-vsphere-default-v1.0.0
     variables:
       - name: imageRepository
         value:
-          host: harbor.example.test:8443/tkg
+          host: harbor.example.test/tkg
       - name: trust
         value:
           additionalTrustedCAs:
             - {name: imageRepository, data: <ca.crt in base64>}
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    context.each(&trust.settings()?.registries, |registry, context| {
        let Some((host, mut response)) = registry.ask(context)? else { return Ok(()) };
        if failure(&response).is_some() && registry.falls_back_to_http(host) {
            let Some(listed) = context.listed(host, false) else { return Ok(()) };
            let plain = context.probe(&listed, Channel::Plain, Method::GET, "/v2/", None)?;
            if failure(&plain).is_none() {
                response = plain;
            }
        }
        let name = registry.host_text();
        if let Some(reason) = failure(&response) {
            let message = format!("no registry answers at {name}: {reason}");
            let finding = registry.address.finding(message, "Check the address, and the network route to it.");
            context.report(finding.keyed(("no answer", name)));
        } else if let Some(realm) = foreign_realm(&response, host) {
            let message = format!("{name} sends clients to {realm} for a token");
            let finding = registry.address.finding(message, "Make sure that nodes reach and trust that host too.");
            context.report(finding.keyed(("realm", name)));
        }
        Ok(())
    })
}

/// Why `response` is not a registry's answer.
fn failure(response: &Response) -> Option<String> {
    match response.status {
        _ if response.failure.is_some() => response.failure.clone(),
        200 | 401 | 403 => None,
        status => Some(format!("/v2/ gives HTTP {status}")),
    }
}

/// The host that hands out the registry's tokens, if that is not `registry` itself.
fn foreign_realm(response: &Response, registry: Host<'_>) -> Option<String> {
    let (_, quoted) = response.header("www-authenticate")?.split_once("realm=\"")?;
    let realm = Url::parse(quoted.split('"').next()?).ok()?.host;
    if realm.name.eq_ignore_ascii_case(registry.name) && realm.port.unwrap_or(443) == registry.port.unwrap_or(443) {
        return None;
    }
    Some(realm.port.map_or(realm.name.to_owned(), |port| format!("{}:{port}", realm.name)))
}
