use serde_json::Value;

use super::Runtime;
use super::endpoint::{Endpoint, has_port};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::wording::{list, quote};
use crate::k8s::{Object, names};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-port", Mode::Deny, &DOCS, check).reading(Endpoint::reads())
}

const DOCS: Docs = Docs {
    summary: "The runtime names a port that Argo CD's Service does not have, or one that is not a number.",
    symptom: "The runtime's pods log time-outs or refused connections to Argo CD.",
    cause: "The chart pastes the port into an address as it is. A port's name does not work there, and neither does \
        the port that the pods listen on behind the Service.",
    applies_to: "gitops-runtime 0.18.0 and later, with `argo-cd.enabled: false`.",
    remedy: "Use the number of one of the Service's own ports. The ports of an ExternalName Service are not judged.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   external-argo-cd:
     server:
-      port: 8080
+      port: 80
 argo-cd: {enabled: false}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    context.each(Endpoint::all(runtime)?, |endpoint, context| {
        let Some(port) = endpoint.port()? else {
            let given = endpoint.value("port")?.printed();
            let service = endpoint.service(context.world).ok().flatten();
            let remedy = match service.as_deref().and_then(|service| ports(service).named(&given)) {
                Some((_, entry)) => format!("Set it to {}, the number of that port.", entry["port"]),
                None => format!("Set it to the Service's port number, usually {}.", endpoint.component.usual_port),
            };
            let message = format!(
                "the port {} of Argo CD's {} is not a valid port number.",
                quote(&given),
                endpoint.component.title
            );
            context.report(endpoint.finding("port", message, remedy));
            return Ok(());
        };
        let Some(service) = endpoint.service(context.world)? else { return Ok(()) };
        let behind = ports(&service).items().iter().find(|entry| entry["targetPort"] == port);
        // A headless Service's name resolves to the pods themselves, whatever ports it lists.
        let is_headless = service["spec"]["clusterIP"] == "None";
        if service["spec"]["type"] == "ExternalName" || has_port(&service, port) || (is_headless && behind.is_some()) {
            return Ok(());
        }
        let offered = list(ports(&service).items().iter().map(describe));
        let message = format!("Service {} has no port {port}; it has {offered}.", quote(service.name()));
        let remedy = match behind {
            Some(entry) => format!("Set it to {}: {port} is the port of the pods behind the Service.", entry["port"]),
            None if has_port(&service, endpoint.component.usual_port) => {
                format!("Set it to {}.", endpoint.component.usual_port)
            }
            None => format!("Use one of those, or name the Service of Argo CD's {} in svc.", endpoint.component.title),
        };
        let finding = endpoint.finding("port", message, remedy).keyed((service.key(), port));
        context.report(runtime.unless_changed_alongside(finding, context).doubt_if(is_headless));
        Ok(())
    })
}

fn ports(service: &Object) -> &Value {
    &service["spec"]["ports"]
}

fn describe(entry: &Value) -> String {
    match entry["name"].text() {
        name if names::is_dns_label(name) => format!("{} ({name})", entry["port"]),
        _ => entry["port"].to_string(),
    }
}
