use http::Method;

use super::Runtime;
use super::access::{AccessMode, Address};
use super::runtime::SKIP_VALIDATION;
use crate::finding::Mode;
use crate::formats::url::Host;
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::{Channel, Read};

pub fn rule() -> Rule {
    Rule::new("codefresh-ingress-unreachable", Mode::Warn, &DOCS, check).reading([Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: the ingress host does not answer.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "The Job sends a HEAD request to the first host before the Ingress exists. Any status will do, but \
        something must answer.",
    applies_to: "Runs only when that host is in `allowHosts` or `--allow-host`.",
    remedy: "Point the name at your ingress controller first, or set `global.runtime.ingress.skipValidation`.",
    example: "
 apiVersion: networking.k8s.io/v1
 kind: IngressClass
 metadata: {name: nginx}
 spec: {controller: k8s.io/ingress-nginx}
 ---
 global:
   codefresh:
     url: https://g.codefresh.io
     accountId: 0123456789abcdef01234567
     userToken: {token: example-token}
   runtime:
     name: demo
     ingress:
       enabled: true
-      hosts: [rumtime.example.test]
+      hosts: [runtime.example.test]
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if context.settings.allowed_hosts.is_empty() {
        return Ok(());
    }
    let Some(Address { protocol, host, hosts_key, .. }) = AccessMode::of(runtime)?.address(runtime)? else {
        return Ok(());
    };
    let Some(listed) = Host::parse(&host).and_then(|host| context.listed(host, protocol != "http")) else {
        return Ok(());
    };
    if runtime.is_on(SKIP_VALIDATION)? || runtime.is_on("global.runtime.ingress.skipValidation")? {
        return Ok(());
    }
    let channel = if protocol == "http" { Channel::Plain } else { Channel::Unverified };
    if let Some(failure) = &context.probe(&listed, channel, Method::HEAD, "/", None)?.failure {
        let remedy = "Point the name at your ingress controller first, or set global.runtime.ingress.skipValidation.";
        let message = format!("the ingress host {} does not answer: {failure}.", quote(&host));
        context.report(runtime.finding(hosts_key, message, remedy).keyed(&host));
    }
    Ok(())
}
