use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::Method;
use serde_json::Value;

use super::Runtime;
use super::chart::NEWER_CLI_SINCE;
use super::credential::Credential;
use super::platform::{self, PlatformReply};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::wording::list;
use crate::formats::x509;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Read, Response};

pub fn rule() -> Rule {
    Rule::new("codefresh-git-scopes", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET), Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: the Git token lacks a scope that the runtime needs.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\", or Codefresh shows \"Invalid Git \
        token\".",
    cause: "The Job tests the token against the Git provider of the Codefresh account. GitHub needs `repo` and \
        `admin:repo_hook`; GitLab `api`, and no project token; Bitbucket Cloud `repository:admin`, `account`, \
        `team` and `webhook`.",
    applies_to: "Runs only when the host of `global.codefresh.url` is in `allowHosts` or `--allow-host`. The provider's \
        API host must be listed too. Bitbucket Server and Gerrit have no read-only way to ask, and are not \
        judged; nor are fine-grained tokens. The scopes are those of charts before 0.27.4, so for a later or unknown \
        version a missing scope only warns. Once Secret `codefresh-token` exists, the rule only warns.",
    remedy: "Give the token the scopes that the message lists.",
    example: "
 apiVersion: helm.toolkit.fluxcd.io/v2
 kind: HelmRelease
 metadata: {name: runtime}
 spec:
   chart: {spec: {chart: gitops-runtime, version: 0.27.3}}
   values:
     global:
       codefresh:
         url: https://g.codefresh.io
         accountId: 0123456789abcdef01234567
         userToken: {token: example-token}
       runtime:
         name: demo
         gitCredentials:
-          password: {value: token-with-repo}
+          password: {value: token-with-repo-and-hooks}
",
};

const PASSWORD: &str = "global.runtime.gitCredentials.password";
const GITHUB_NEEDS: [&str; 2] = ["repo", "admin:repo_hook"];
const BITBUCKET_NEEDS: [&str; 4] = ["repository:admin", "account", "team", "webhook"];

enum TokenFault {
    Refused,
    OfProject,
    Lacks(Vec<&'static str>),
}

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if !platform::is_listed(runtime, context) || matches!(runtime.git_password()?, Credential::None) {
        return Ok(());
    }
    let PlatformReply::Answer(user) = platform::me(runtime, context)? else { return Ok(()) };
    let Some(fault) = ask_provider(runtime, &user["activeAccount"], context)? else { return Ok(()) };
    let message = match &fault {
        TokenFault::Refused => "the Git provider refuses the Git token.".to_owned(),
        TokenFault::OfProject => "the Git token is a project token, which cannot create repositories.".to_owned(),
        TokenFault::Lacks(scopes) if scopes.len() == 1 => format!("the Git token lacks the scope {}.", list(scopes)),
        TokenFault::Lacks(scopes) => format!("the Git token lacks the scopes {}.", list(scopes)),
    };
    let mut remedy = "Create one with the scopes in `forecheck explain codefresh-git-scopes`.".to_owned();
    let is_certain = matches!(fault, TokenFault::Refused) || runtime.is_before(NEWER_CLI_SINCE);
    if !is_certain {
        remedy += &format!(" Charts before {NEWER_CLI_SINCE} require those, and later ones probably do.");
    }
    let finding = runtime.finding(PASSWORD, message, remedy).keyed(runtime.git_password()?);
    context.report(runtime.unless_installed(finding, context).doubt_if(!is_certain || runtime.may_skip_validation()));
    Ok(())
}

fn ask_provider(runtime: &Runtime, account: &Value, context: &Context<'_>) -> Result<Option<TokenFault>, Unknown> {
    let api = account["gitApiUrl"].text().trim_end_matches('/');
    let Some((url, _)) = platform::listed(api, context) else { return Ok(None) };
    let Some(token) = platform::sendable(runtime, runtime.git_password()?, api, context)? else { return Ok(None) };
    let roots = x509::load(runtime.shown("argo-cd.configs.tls.certificates")[url.host.name].text().as_bytes());
    // An enterprise server's address may come without the API's own path.
    let ask = |method, root: &str, path: &str, authorization: String| {
        let url = format!("{api}{}{path}", if url.path.is_empty() { root } else { "" });
        platform::call(&url, method, authorization, roots.clone(), None, context)?
            .ok_or(Unknown::because("the Git host is not listed"))
    };
    match account["gitProvider"].text() {
        // A fine-grained token reports no scopes.
        "GITHUB" if token.starts_with("github_pat") => Ok(None),
        "GITHUB" => {
            let root = if url.host.name == "api.github.com" { "" } else { "/api/v3" };
            let response = ask(Method::HEAD, root, "", format!("token {token}"))?;
            lacking(&response, &GITHUB_NEEDS, |header, scope| header.split(',').any(|given| given.trim() == scope))
        }
        "BITBUCKET" => {
            let username = runtime.public_text("global.runtime.gitCredentials.username")?;
            let login = BASE64_STANDARD.encode(format!("{username}:{token}"));
            let response = ask(Method::HEAD, "/api/2.0", "/user", format!("Basic {login}"))?;
            // The Job only searches this header for each word.
            lacking(&response, &BITBUCKET_NEEDS, |header, scope| header.contains(scope))
        }
        "GITLAB" => {
            let [user, own] = ["/user", "/personal_access_tokens/self"]
                .map(|path| ask(Method::GET, "/api/v4", path, format!("Bearer {token}")));
            gitlab(&*user?, &*own?)
        }
        _ => Ok(None),
    }
}

fn lacking(
    response: &Response,
    needed: &[&'static str],
    grants: fn(&str, &str) -> bool,
) -> Result<Option<TokenFault>, Unknown> {
    if response.status == 401 {
        return Ok(Some(TokenFault::Refused));
    }
    let Some(header) = response.header("x-oauth-scopes") else {
        let status = response.status;
        return Err(Unknown::because(format!("the Git provider answered HTTP {status} without the token's scopes")));
    };
    let missing: Vec<_> = needed.iter().copied().filter(|scope| !grants(header, scope)).collect();
    Ok((!missing.is_empty()).then_some(TokenFault::Lacks(missing)))
}

/// The Job tries to create a project, which is a write. The token's own record says as much for a classic token.
fn gitlab(user: &Response, own: &Response) -> Result<Option<TokenFault>, Unknown> {
    if user.status == 401 {
        return Ok(Some(TokenFault::Refused));
    }
    if user.json["bot"] == true && user.json["username"].text().starts_with("project") {
        return Ok(Some(TokenFault::OfProject));
    }
    let scopes = own.json["scopes"].items();
    let has_scope = |wanted: &str| scopes.iter().any(|scope| scope == wanted);
    if has_scope("api") {
        return Ok(None);
    }
    if scopes.is_empty() || has_scope("granular") || own.json["granular"] == true {
        return Err(Unknown::because("GitLab lists no classic scopes for the token, as for a fine-grained one"));
    }
    Ok(Some(TokenFault::Lacks(vec!["api"])))
}
