use super::Runtime;
use super::access::AccessMode;
use super::chart::Schema;
use super::credential::{Credential, GIT_PASSWORD};
use crate::finding::Mode;
use crate::formats::Version;
use crate::formats::wording::quote;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-runtime-name", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The runtime's name is missing, malformed or too long.",
    symptom: "The install fails late, or the tunnel never gets an address.",
    cause: "Nothing in the chart checks the form of the name, yet it becomes a label's value (from 0.24.4), the \
        start of the name of the Secret for an inline Git password, and with a tunnel, part of the host name \
        `ACCOUNT-NAME`.",
    applies_to: "All versions. A name that only Codefresh's docs rule out, such as one with a digit first, draws a \
        warning. So does any name once Secret `codefresh-token` exists.",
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
const MAX_LABEL: usize = 63;
const USUAL_ACCOUNT_ID: usize = 24;

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let name = runtime.text(KEY)?;
    let has_tunnel = AccessMode::of(runtime) == Ok(AccessMode::Tunnel);
    let limit = if has_tunnel { room_in_tunnel_host(runtime) } else { MAX_LABEL };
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
    let finding = runtime.finding(KEY, message, remedy);
    let finding = if name.is_empty() || (is_used_as_label(runtime) && !names::is_label_value(&name)) {
        finding
    } else if has_tunnel && (name.len() > limit || !names::is_dns_label(&name)) {
        runtime.resting_on(AccessMode::Tunnel.switches(), finding)
    } else {
        // The chart keeps an inline Git password in the Secret NAME-git-password.
        let names_secret = matches!(runtime.git_password(), Ok(Credential::Inline(_)));
        runtime.resting_on(&[GIT_PASSWORD], finding).doubt_if(!names_secret || names::is_dns_name(&name))
    };
    context.report(runtime.unless_installed(finding, context));
    Ok(())
}

/// From 0.24.4 on, the chart labels its objects with the name.
fn is_used_as_label(runtime: &Runtime) -> bool {
    runtime.version.map_or(runtime.schema != Some(Schema::External), |version| version >= Version(0, 24, 4))
}

/// The first label of a tunnel's host is ACCOUNT-NAME.
fn room_in_tunnel_host(runtime: &Runtime) -> usize {
    let account = runtime.text("global.codefresh.accountId").unwrap_or_default();
    let account_length = if account.is_empty() { USUAL_ACCOUNT_ID } else { account.len().min(USUAL_ACCOUNT_ID) };
    MAX_LABEL - account_length - 1
}
