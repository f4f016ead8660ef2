use super::Runtime;
use super::access::Access;
use crate::finding::Mode;
use crate::formats::url::{Host, Url};
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-access-mode", Mode::Deny, &DOCS, check).reading([Read::get(kind::INGRESS_CLASS)])
}

const DOCS: Docs = Docs {
    summary: "The tunnel, ingress, route or URL by which Codefresh reaches the runtime cannot work.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\", or the runtime stays offline in \
        Codefresh.",
    cause: "The chart uses the first that is enabled of ingress, HTTP route and tunnel, and else `ingressUrl`. A \
        tunnel needs the account id; an ingress needs a bare host, a protocol and a class that exists.",
    applies_to: "All versions; `httpRoute` from 0.29.13.",
    remedy: "Fill in the key that the message names.",
    example: "
 global:
   codefresh:
+    accountId: 0123456789abcdef01234567
     userToken: {token: example-token}
   runtime: {name: demo}
",
};

const ACCOUNT: &str = "global.codefresh.accountId";
const URL: &str = "global.runtime.ingressUrl";
const CLASS: &str = "global.runtime.ingress.className";
const PARENTS: &str = "global.runtime.httpRoute.parentRefs";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let access = Access::of(runtime)?;
    if let Some(((protocol, host), (hosts_key, protocol_key))) = access.address(runtime)?.zip(access.keys()) {
        if Host::parse(&host).is_none_or(|host| host.port.is_some() && !host.is_loopback()) {
            let message = if host.is_empty() {
                "it is no list with a host in it.".to_owned()
            } else {
                format!("{} is no bare host name.", quote(&host))
            };
            context.report(runtime.finding(
                hosts_key,
                message,
                "List a host with no scheme, port or path, such as [runtime.example.com].",
            ));
        }
        if protocol != "http" && protocol != "https" {
            context.report(runtime.finding(
                protocol_key,
                format!("{} is no protocol for this.", quote(&protocol)),
                "Use https or http.",
            ));
        }
    }
    match access {
        Access::Ingress => return ingress_class(runtime, context),
        Access::Route if !runtime.is_on(PARENTS)? => {
            context.report(runtime.finding(
                PARENTS,
                "it is empty, so no Gateway would serve the route.",
                "List your Gateway there.",
            ));
        }
        Access::Tunnel if runtime.text(ACCOUNT)?.is_empty() => {
            let remedy = "Set it to the id in Codefresh's account settings, or enable global.runtime.ingress.";
            context.report(runtime.finding(
                ACCOUNT,
                "it is missing, and the tunnel's address is made from it.",
                remedy,
            ));
        }
        Access::Manual => {
            let url = runtime.text(URL)?;
            if let Err(problem) = Url::parse(&url) {
                let message = format!("ingress and tunnel are both off, and {} {problem}.", quote(&url));
                context.report(runtime.finding(
                    URL,
                    message,
                    "Set it to the runtime's public address, or enable one of the two.",
                ));
            }
        }
        Access::Route | Access::Tunnel => {}
    }
    Ok(())
}

fn ingress_class(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let class = runtime.text(CLASS)?;
    let is_validated = !runtime.is_on("installer.skipValidation")?;
    if class.is_empty() {
        context.report(runtime.finding(CLASS, "it is empty.", "Name your IngressClass.").doubt_if(!is_validated));
    } else if is_validated
        && runtime.is_local()
        && !runtime.is_on("global.runtime.ingress.skipValidation")?
        && context.world.get(kind::INGRESS_CLASS, "", &class)?.is_none()
    {
        let remedy = "Name one from `kubectl get ingressclasses`, or set global.runtime.ingress.skipValidation.";
        context.report(runtime.absence(CLASS, format!("there is no IngressClass {}.", quote(&class)), remedy));
    }
    Ok(())
}
