use super::Runtime;
use super::credential::Credential;
use crate::finding::Mode;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-git-credentials", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The Git password's reference does not resolve, or there is a password but no username.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "Git credentials are optional, but the validation Job fails on half of them.",
    applies_to: "All versions. With `installer.skipValidation` the rule only warns.",
    remedy: "Create the Secret before the install and give a username, or leave the password out.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime:
     name: demo
     gitCredentials:
-      username: ''
+      username: ci-bot
       password: {value: example-token}
",
};

const USERNAME: &str = "global.runtime.gitCredentials.username";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let password = runtime.git_password()?;
    if matches!(password, Credential::None) {
        return Ok(());
    }
    let mut findings = Vec::from_iter(context.known(runtime.unresolved(&password, context)).flatten());
    if context.known(runtime.text(USERNAME)).is_some_and(|name| name.is_empty()) {
        findings.push(runtime.finding(
            USERNAME,
            "the Git username is empty, though there is a password.",
            "Set it; for a token, any name will do.",
        ));
    }
    let is_skipped = runtime.may_skip_validation();
    context.report_all(findings.into_iter().map(|finding| finding.doubt_if(is_skipped)));
    Ok(())
}
