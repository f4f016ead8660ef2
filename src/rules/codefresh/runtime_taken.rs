use super::Runtime;
use super::credential::{Credential, RUNTIME_TOKEN};
use super::platform::{self, PlatformReply};
use crate::finding::Mode;
use crate::formats::wording::quote;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-runtime-taken", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET), Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: a first install with a name that the account already has, or a leftover `codefresh-token` of no \
        runtime.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "Without Secret `codefresh-token` the Job takes the install for a first one, and the name must be free. \
        With it, the Job uses that token, and the runtime must exist.",
    applies_to: "Runs only when the host of `global.codefresh.url` is in `allowHosts` or `--allow-host`. With \
        `installer.skipValidation` the rule only warns.",
    remedy: "Choose another name or remove the old runtime in Codefresh. Delete a leftover Secret.",
    example: "
 global:
   codefresh:
     url: https://g.codefresh.io
     accountId: 0123456789abcdef01234567
     userToken: {token: example-token}
   runtime:
-    name: production
+    name: demo
",
};

const NAME: &str = "global.runtime.name";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if !runtime.is_local() || !platform::is_listed(runtime, context) || runtime.text(NAME)?.is_empty() {
        return Ok(());
    }
    let is_installed = runtime.is_installed(context)?;
    let name = quote(&runtime.text(NAME)?);
    let token = || {
        if is_installed {
            Ok(Credential::Reference { key: String::new(), name: RUNTIME_TOKEN, field: "token" })
        } else {
            runtime.user_token()
        }
    };
    let finding = match (is_installed, platform::has_runtime(runtime, token, context)?) {
        (false, PlatformReply::Answer(true)) => runtime.finding(
            NAME,
            format!("the Codefresh account already has a runtime named {name}."),
            "Choose another name, or remove that runtime in Codefresh.",
        ),
        (true, PlatformReply::Answer(false) | PlatformReply::TokenRefused) => {
            let message = format!(
                "namespace {} has a Secret {RUNTIME_TOKEN}, but it belongs to no runtime named {name}.",
                runtime.namespace
            );
            runtime.finding(
                NAME,
                message,
                "If it is left from an earlier install, delete it. Otherwise, use that runtime's name.",
            )
        }
        _ => return Ok(()),
    };
    context.report(finding.doubt_if(runtime.may_skip_validation()));
    Ok(())
}
