use super::Runtime;
use super::chart::Schema;
use super::credential::Credential;
use crate::finding::Mode;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-auth", Mode::Warn, &DOCS, check)
        .reading([Read::get(kind::SECRET), Read::get(kind::CONFIG_MAP)])
}

const DOCS: Docs = Docs {
    summary: "The Secret with Argo CD's password or token is missing, or the account cannot issue API keys.",
    symptom: "app-proxy stays in CreateContainerConfigError, or logs \"account does not have apiKey capability\".",
    cause: "By default the runtime logs in as `admin` with `argocd-initial-admin-secret`, which many delete, and \
        then makes itself a token, which `admin` may not do by default.",
    applies_to: "gitops-runtime 0.18.0 and later, with `argo-cd.enabled: false`. Before 0.24.4 a password's Secret \
        reference, even the default one, beats an inline value. From then on, `app-proxy.config.argoCdUsername` \
        beats `auth.username`.",
    remedy: "Use `auth.type: token` with a token that does not expire. For a password, add `accounts.USER: apiKey, \
        login` to `argocd-cm`.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: argocd-cm}
 data:
-  accounts.admin: login
+  accounts.admin: apiKey, login
 ---
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   external-argo-cd: {auth: {type: password}}
 argo-cd: {enabled: false}
",
};

const PROXY_USERNAME: &str = "app-proxy.config.argoCdUsername";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let Some(schema) = runtime.external_argo_cd()? else { return Ok(()) };
    let key = |field: &str| format!("{}.{field}", schema.auth());
    let method = runtime.text(&key("type"))?;
    if method != "password" && method != "token" {
        context.report(runtime.finding(
            &key("type"),
            format!("the auth type {} is not valid.", quote(&method)),
            "Use token or password.",
        ));
        return Ok(());
    }
    let credential = credential(runtime, schema, &method)?;
    if matches!(credential, Credential::None) {
        let remedy = format!("Set {method}, or {method}SecretKeyRef with a name and a key.");
        context.report(runtime.finding(
            schema.auth(),
            format!("the auth type is {method}, but no {method} for Argo CD is given."),
            remedy,
        ));
    }
    let unresolved = context.known(runtime.unresolved(&credential, context)).flatten();
    context.report_all(unresolved);
    if method == "token" || !runtime.is_local() {
        return Ok(());
    }
    let Some(user_key) = username_key(runtime, schema)? else { return Ok(()) };
    let user = runtime.text(&user_key)?;
    let Some(settings) = context.world.get(kind::CONFIG_MAP, &runtime.namespace, "argocd-cm")? else { return Ok(()) };
    let account = format!("accounts.{user}");
    if !settings["data"][&account].text().split(',').any(|capability| capability.trim() == "apiKey") {
        let message = format!(
            "Argo CD's account {} cannot issue API keys, which the runtime needs after it logs in.",
            quote(&user)
        );
        let remedy = format!("Set {} to \"apiKey, login\" in ConfigMap argocd-cm, or use a token.", quote(&account));
        context.report(runtime.finding(&user_key, message, remedy));
    }
    Ok(())
}

/// Chart 0.24.4 rewrote the login. Where the version is not given, the older default of app-proxy's user shows it.
fn has_older_login(runtime: &Runtime, schema: Schema) -> bool {
    match runtime.version {
        Some(version) => version < Version(0, 24, 4),
        None => schema == Schema::External && runtime.shown(PROXY_USERNAME) == "admin",
    }
}

/// The key that names the account. It is `None` if the name comes from a Secret.
fn username_key(runtime: &Runtime, schema: Schema) -> Result<Option<String>, Unknown> {
    let key = format!("{}.username", schema.auth());
    Ok(if has_older_login(runtime, schema) {
        let is_in_secret = runtime.is_on(&format!("{key}SecretKeyRef"))?;
        (!is_in_secret).then_some(key)
    } else if runtime.is_on(PROXY_USERNAME)? {
        Some(PROXY_USERNAME.to_owned())
    } else {
        Some(key)
    })
}

fn credential<'a>(runtime: &'a Runtime, schema: Schema, method: &str) -> Result<Credential<'a>, Unknown> {
    let inline = format!("{}.{method}", schema.auth());
    let reference = format!("{inline}SecretKeyRef");
    // Merged values without the default reference have had it taken out.
    let is_taken_out = runtime.is_merged() && !runtime.shown(&reference).is_truthy();
    match runtime.reference(&reference)? {
        found @ Credential::Reference { .. }
            if has_older_login(runtime, schema) && method == "password" && !is_taken_out =>
        {
            Ok(found)
        }
        _ => runtime.credential(&inline, &reference),
    }
}
