use super::Runtime;
use super::credential::{Credential, RUNTIME_TOKEN};
use crate::finding::{Basis, Mode};
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-user-token", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The user token is neither inline nor in an existing Secret and key.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "The validation Job and app-proxy read the token from the runtime's namespace. The name `codefresh-token` \
        is taken by the runtime itself.",
    applies_to: "All versions. Once Secret `codefresh-token` exists, the rule only warns. So it does of a \
        missing Secret with `installer.skipValidation`.",
    remedy: "Create the Secret before the install, or set `global.codefresh.userToken.token`. For a token that \
        comes by `--set`, check the output of `helm template` instead of the values file.",
    example: "
+apiVersion: v1
+kind: Secret
+metadata: {name: codefresh-user}
+stringData: {token: example-token}
+---
 global:
   codefresh:
     accountId: 0123456789abcdef01234567
     userToken: {secretKeyRef: {name: codefresh-user, key: token}}
   runtime: {name: demo}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let finding = match runtime.user_token()? {
        Credential::None => Some(runtime.finding(
            "global.codefresh.userToken",
            "the Codefresh user token is missing.",
            "Set token, or secretKeyRef with a name and a key.",
        )),
        Credential::Reference { key, name: RUNTIME_TOKEN, .. } => Some(runtime.finding(
            &key,
            format!("the Secret name {RUNTIME_TOKEN} is reserved for the runtime's own token."),
            "Give your Secret another name.",
        )),
        credential => runtime.unresolved(&credential, context)?,
    };
    if let Some(finding) = finding {
        // Without the Job nothing fails, and app-proxy waits for the Secret.
        let is_awaited = finding.basis == Basis::Absence && runtime.may_skip_validation();
        context.report(runtime.unless_installed(finding, context).doubt_if(is_awaited));
    }
    Ok(())
}
