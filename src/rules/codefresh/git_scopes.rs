use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::Method;

use super::Runtime;
use super::credential::Credential;
use super::platform::{self, PlatformReply};
use crate::finding::Mode;
use crate::json::Json;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::wording::list;
use crate::world::{Read, Response};
use crate::x509;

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
        judged. Once Secret `codefresh-token` exists, the rule only warns.",
    remedy: "Give the token the scopes that the message lists.",
    example: "
 global:
   codefresh:
     url: https://g.codefresh.io
     accountId: 0123456789abcdef01234567
     userToken: {token: example-token}
   runtime:
     name: demo
     gitCredentials:
-      password: {value: token-with-repo}
+      password: {value: token-with-repo-and-hooks}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if !platform::is_listed(runtime, context) || matches!(runtime.git_password()?, Credential::None) {
        return Ok(());
    }
    let PlatformReply::Answer(me) = platform::me(runtime, context)? else { return Ok(()) };
    let provider = me.at("activeAccount.gitProvider").text();
    let api = me.at("activeAccount.gitApiUrl").text().trim_end_matches('/');
    let Some((url, _)) = platform::listed(api, context) else { return Ok(()) };
    let Some(token) = platform::sendable(runtime, runtime.git_password()?, api, context)? else { return Ok(()) };
    let roots = x509::load(runtime.shown("argo-cd.configs.tls.certificates")[url.host.name].text().as_bytes());
    // An enterprise server's address may come without the API's own path.
    let ask = |method, root: &str, path: &str, authorization: String| {
        let url = format!("{api}{}{path}", if url.path.is_empty() { root } else { "" });
        platform::call(&url, method, authorization, roots.clone(), None, context)?
            .ok_or(Unknown::because("the Git host is not listed"))
    };
    let problem = match provider {
        // A fine-grained token reports no scopes.
        "GITHUB" if token.starts_with("github_pat") => None,
        "GITHUB" => {
            let response = ask(
                Method::HEAD,
                if url.host.name == "api.github.com" { "" } else { "/api/v3" },
                "",
                format!("token {token}"),
            )?;
            lacking(&response, &[&["repo"], &["admin:repo_hook"]])?
        }
        "BITBUCKET" => {
            let login = BASE64_STANDARD
                .encode(format!("{}:{token}", runtime.public_text("global.runtime.gitCredentials.username")?));
            let needs: [&[&str]; 4] = [
                &["repository:admin"],
                &["account:read", "account", "account:write"],
                &["team", "team:write"],
                &["webhook"],
            ];
            lacking(&*ask(Method::HEAD, "/api/2.0", "/user", format!("Basic {login}"))?, &needs)?
        }
        "GITLAB" => {
            let [user, own] = ["/user", "/personal_access_tokens/self"]
                .map(|path| ask(Method::GET, "/api/v4", path, format!("Bearer {token}")));
            gitlab(&*user?, &*own?)
        }
        _ => None,
    };
    if let Some(problem) = problem {
        let finding = runtime
            .finding(
                "global.runtime.gitCredentials.password",
                format!("the Git token {problem}."),
                "Create one with the scopes in `forecheck explain codefresh-git-scopes`.",
            )
            .keyed(runtime.git_password()?);
        context.report(runtime.unless_installed(finding, context).doubt_if(runtime.may_skip_validation()));
    }
    Ok(())
}

/// Each need is met by any one of its spellings.
fn lacking(response: &Response, needs: &[&[&str]]) -> Result<Option<String>, Unknown> {
    let scopes: Vec<_> = match response.header("x-oauth-scopes") {
        _ if response.status == 401 => return Ok(Some("is refused by the Git provider".to_owned())),
        None => {
            return Err(Unknown::because(format!(
                "the Git provider answered HTTP {} without the token's scopes",
                response.status
            )));
        }
        Some(scopes) => scopes.split(',').map(str::trim).collect(),
    };
    let missing: Vec<_> =
        needs.iter().filter(|need| !need.iter().any(|scope| scopes.contains(scope))).map(|need| need[0]).collect();
    Ok((!missing.is_empty()).then(|| format!("lacks the scope {}", list(missing))))
}

fn gitlab(user: &Response, own: &Response) -> Option<String> {
    let scopes = &own.json["scopes"];
    let problem = if user.status == 401 {
        "is refused by the Git provider"
    } else if user.json["bot"] == true && user.json["username"].text().starts_with("project") {
        "is a project token, which cannot create repositories"
    } else if scopes.is_array() && !scopes.items().iter().any(|scope| scope == "api") {
        "lacks the scope api"
    } else {
        return None;
    };
    Some(problem.to_owned())
}
