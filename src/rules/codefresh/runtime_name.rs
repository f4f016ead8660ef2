use super::Runtime;
use super::access::AccessMode;
use crate::finding::Mode;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-runtime-name", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The runtime's name is missing, malformed or too long.",
    symptom: "The install fails late, or the tunnel never gets an address.",
    cause: "Nothing in the chart checks the form of the name, yet it becomes part of object names, and with a \
        tunnel, of the host name `ACCOUNT-NAME`.",
    applies_to: "All versions. Once Secret `codefresh-token` exists, the rule only warns.",
    remedy: "Use lower-case letters, digits and hyphens, with a letter first: at most 38 with a tunnel, else 63.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime:
-    name: Demo_Runtime
+    name: demo-runtime
",
};

const KEY: &str = "global.runtime.name";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let name = runtime.text(KEY)?;
    // A tunnel's host label holds the 24 characters of the account id and a hyphen too.
    let limit = if AccessMode::of(runtime) == Ok(AccessMode::Tunnel) { 38 } else { 63 };
    let message = if name.is_empty() {
        "the runtime's name is missing.".to_owned()
    } else if name.len() > limit {
        format!("the runtime's name {} has {} characters.", quote(&name), name.len())
    } else if !names::is_dns_label(&name) || !name.starts_with(char::is_lowercase) {
        format!("{} is not a valid runtime name.", quote(&name))
    } else {
        return Ok(());
    };
    let remedy =
        format!("Use lower-case letters, digits and inner hyphens, with a letter first, and at most {limit} of them.");
    context.report(runtime.unless_installed(runtime.finding(KEY, message, remedy), context));
    Ok(())
}
