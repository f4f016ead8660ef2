use super::Runtime;
use super::access::{AccessMode, Address};
use super::runtime::SKIP_VALIDATION;
use crate::finding::{Finding, Mode};
use crate::formats::url::{Host, Url};
use crate::formats::wording::quote;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-access-mode", Mode::Deny, &DOCS, check).reading([Read::get(kind::INGRESS_CLASS)])
}

const DOCS: Docs = Docs {
    summary: "The tunnel, ingress, route or URL by which Codefresh reaches the runtime cannot work.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\", or the runtime stays offline in \
        Codefresh.",
    cause: "The chart uses the first that is enabled of ingress, HTTP route and tunnel, and else `ingressUrl`. A \
        tunnel needs the account ID; an ingress needs a bare host, a protocol and a class that exists.",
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
    let mode = AccessMode::of(runtime)?;
    let mut findings = Vec::new();
    if let Some(address) = mode.address(runtime)? {
        findings.extend(invalid_host(runtime, &address));
        findings.extend(invalid_protocol(runtime, &address));
    }
    let unmet_need = match mode {
        AccessMode::Ingress => unusable_class(runtime, context),
        AccessMode::Route => missing_gateway(runtime),
        AccessMode::Tunnel => missing_account(runtime),
        AccessMode::Manual => invalid_url(runtime),
    };
    findings.extend(context.known(unmet_need).flatten());
    context.report_all(findings.into_iter().map(|finding| runtime.resting_on(mode.switches(), finding)));
    Ok(())
}

fn invalid_host(runtime: &Runtime, address: &Address) -> Option<Finding> {
    if Host::parse(&address.host).is_some_and(|host| host.port.is_none() || host.is_loopback()) {
        return None;
    }
    let message = if address.host.is_empty() {
        format!("{} is not a list with a host in it.", address.hosts_key)
    } else {
        format!("the host {} is not a valid host name.", quote(&address.host))
    };
    let remedy = "List a host with no scheme, port or path, such as [runtime.example.com].";
    // An Ingress takes a wildcard, so only the URL that the chart makes of it is in question.
    let is_wildcard = address.host.strip_prefix("*.").is_some_and(names::is_dns_name);
    Some(runtime.finding(address.hosts_key, message, remedy).keyed(&address.host).doubt_if(is_wildcard))
}

fn invalid_protocol(runtime: &Runtime, address: &Address) -> Option<Finding> {
    if matches!(address.protocol.as_str(), "http" | "https") {
        return None;
    }
    let message = format!("the protocol {} is not supported.", quote(&address.protocol));
    Some(runtime.finding(address.protocol_key, message, "Use https or http."))
}

fn missing_gateway(runtime: &Runtime) -> Result<Option<Finding>, Unknown> {
    if runtime.is_on(PARENTS)? {
        return Ok(None);
    }
    let message = "parentRefs is empty, so no Gateway would serve the runtime's HTTPRoute.";
    Ok(Some(runtime.finding(PARENTS, message, "List your Gateway there.")))
}

fn missing_account(runtime: &Runtime) -> Result<Option<Finding>, Unknown> {
    if !runtime.text(ACCOUNT)?.is_empty() {
        return Ok(None);
    }
    let remedy = "Set it to the ID in Codefresh's account settings, or enable global.runtime.ingress.";
    Ok(Some(runtime.finding(ACCOUNT, "accountId is missing, and the tunnel's address is made from it.", remedy)))
}

fn invalid_url(runtime: &Runtime) -> Result<Option<Finding>, Unknown> {
    let url = runtime.text(URL)?;
    let problem = match Url::parse(&url) {
        Ok(_) => return Ok(None),
        Err(_) if url.is_empty() => "is missing".to_owned(),
        Err(problem) => format!("{} {problem}", quote(&url)),
    };
    let message = format!("the ingress and the tunnel are both off, and ingressUrl {problem}.");
    Ok(Some(runtime.finding(URL, message, "Set it to the runtime's public address, or enable one of the two.")))
}

fn unusable_class(runtime: &Runtime, context: &Context<'_>) -> Result<Option<Finding>, Unknown> {
    let class = runtime.text(CLASS)?;
    if class.is_empty() {
        let finding = runtime.finding(CLASS, "the ingress has an empty className.", "Name your IngressClass.");
        return Ok(Some(finding.doubt_if(runtime.may_skip_validation())));
    }
    let is_looked_up = !runtime.is_on(SKIP_VALIDATION)?
        && runtime.is_local()
        && !runtime.is_on("global.runtime.ingress.skipValidation")?;
    if !is_looked_up || context.world.get(kind::INGRESS_CLASS, "", &class)?.is_some() {
        return Ok(None);
    }
    let remedy = "Name one from `kubectl get ingressclasses`, or set global.runtime.ingress.skipValidation.";
    Ok(Some(runtime.absence(CLASS, format!("there is no IngressClass {}.", quote(&class)), remedy)))
}
