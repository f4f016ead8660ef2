use super::Runtime;
use super::chart::NEWER_CLI_SINCE;
use super::credential::Credential;
use super::runtime::SKIP_VALIDATION;
use crate::finding::Mode;
use crate::formats::Version;
use crate::k8s::kind;
use crate::model::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-git-token-kind", Mode::Warn, &DOCS, check).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "A fine-grained GitHub token, which this version's validation refuses.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\", or Codefresh shows \"Invalid Git \
        token\".",
    cause: "Validation reads a token's scopes from a header that GitHub sends only for classic tokens.",
    applies_to: "The validation Job of charts before 0.27.4, on a first install; later ones are not judged. Up to \
        0.18.0, app-proxy too.",
    remedy: "Use a classic token, or set `installer.skipValidation`. Up to 0.18.0 also set \
        `app-proxy.config.skipGitPermissionValidation: \"true\"`.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime:
     name: demo
     gitCredentials:
-      password: {value: github_pat_example}
+      password: {value: ghp_example}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if runtime.version.is_some_and(|version| version >= NEWER_CLI_SINCE) {
        return Ok(());
    }
    let token = match runtime.git_password()? {
        Credential::Inline(token) => token,
        Credential::Reference { name, field, .. } if runtime.is_local() => {
            match context.world.secret(&runtime.namespace, name)? {
                Found::Present(secret) => secret.data_text(field),
                Found::Promised | Found::Missing => return Ok(()),
            }
        }
        Credential::Reference { .. } | Credential::None => return Ok(()),
    };
    if !token.starts_with("github_pat") {
        return Ok(());
    }
    let proxy_refuses = runtime.version.is_some_and(|version| version <= Version(0, 18, 0))
        && runtime.text("app-proxy.config.skipGitPermissionValidation")? != "true";
    let job_refuses = !runtime.is_on(SKIP_VALIDATION)? && runtime.is_installed(context) != Ok(true);
    let mut settings = Vec::new();
    if job_refuses {
        settings.push("installer.skipValidation: true");
    }
    if proxy_refuses {
        settings.push("app-proxy.config.skipGitPermissionValidation: \"true\"");
    }
    if !settings.is_empty() {
        let message =
            "the Git password is a fine-grained GitHub token, whose scopes the chart's validation cannot read.";
        let remedy = format!("Use a classic token, or set {}.", settings.join(" and "));
        context.report(runtime.finding("global.runtime.gitCredentials.password", message, remedy));
    }
    Ok(())
}
