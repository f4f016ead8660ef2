use std::collections::BTreeSet;

use super::Runtime;
use super::discovery::{self, argo_cd_services, candidates, suggestions};
use super::endpoint::{Endpoint, Resolution};
use super::runtime::Delivery;
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::wording::{list, quote};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::World;

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-service", Mode::Deny, &DOCS, check)
        .reading(Endpoint::reads())
        .reading(discovery::reads())
}

const DOCS: Docs = Docs {
    summary: "The runtime names an Argo CD server, repo server or Redis Service that does not exist.",
    symptom: "The install succeeds, and then the runtime reports that it could not connect to Argo CD.",
    cause: "The chart detects nothing: an omitted `svc` means a default name, and no step checks that the Service \
        exists. The defaults from 0.26.0 on (`argo-cd-server`, `argo-cd-repo-server`) match no standard Argo CD \
        install.",
    applies_to: "gitops-runtime 0.18.0 and later, with `argo-cd.enabled: false`. The keys are under \
        `global.external-argo-cd` up to 0.25, and under `global.integrations.argo-cd` from 0.26.",
    remedy: "Name the Services that Argo CD has, and install the runtime in Argo CD's namespace. `NAME.NAMESPACE` and \
        `NAME.NAMESPACE.svc` are looked up in that namespace; any other host is not judged.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   external-argo-cd:
     server:
-      svc: argocd
+      svc: argocd-server
 argo-cd: {enabled: false}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    context.each(Endpoint::all(runtime)?, |endpoint, context| {
        let world = context.world;
        match endpoint.resolve(world)? {
            Resolution::Service(_) | Resolution::Elsewhere => {}
            Resolution::Malformed => {
                let message = format!("{} is not a valid Service name.", quote(&endpoint.value("svc")?.printed()));
                let remedy =
                    format!("Give no scheme, port or path here. {}", remedy(&endpoint, &runtime.namespace, world));
                context.report(endpoint.finding("svc", message, remedy));
            }
            Resolution::Missing { namespace, name } => {
                let message = format!("there is no Service {} in namespace {namespace}.", quote(&name));
                let finding = endpoint.finding("svc", message, remedy(&endpoint, &namespace, world));
                context.report(finding.absence().doubt_if(runtime.delivery != Delivery::Now));
            }
        }
        Ok(())
    })
}

/// The remedy uses whatever can be looked up. A failed lookup costs the suggestion, and not the finding.
fn remedy(endpoint: &Endpoint<'_>, namespace: &str, world: World<'_>) -> String {
    let title = endpoint.component.title;
    if !endpoint.runtime.is_local() {
        return format!("Name the Service of Argo CD's {title}.");
    }
    let qualified =
        |name: String| if namespace == endpoint.runtime.namespace { name } else { format!("{name}.{namespace}.svc") };
    let names: Vec<_> =
        suggestions(endpoint, namespace, world).into_iter().map(|name| quote(&qualified(name))).collect();
    match &names[..] {
        [name] => return format!("Set it to {name}, the Service of Argo CD's {title} there."),
        [_, ..] => return format!("Set it to the Service of Argo CD's {title}, one of {}.", list(names)),
        [] => {}
    }
    let nearby = argo_cd_services(namespace, world);
    if nearby.found.is_empty() && nearby.gap.is_none() {
        let everywhere = argo_cd_services("", world);
        let homes: BTreeSet<_> = everywhere.found.iter().map(|service| service.namespace()).collect();
        if !homes.is_empty() {
            let homes = list(homes);
            let names = candidates(endpoint, &everywhere.found);
            let service =
                names.first().map(|name| format!(", where its {title} is {}", quote(name))).unwrap_or_default();
            return format!("Argo CD is in namespace {homes}{service}. Install the runtime in that namespace.");
        }
        return "Install Argo CD in this namespace first, or set argo-cd.enabled: true for the bundled one.".to_owned();
    }
    format!("Set it to the Service of Argo CD's {title}. `kubectl get services --all-namespaces` lists the Services.")
}
