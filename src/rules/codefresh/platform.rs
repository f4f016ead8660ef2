//! Asks Codefresh's platform about the account behind a token.

use std::sync::Arc;

use http::Method;
use serde_json::{Value, json};

use super::Runtime;
use super::credential::Credential;
use crate::formats::json::Json;
use crate::formats::url::Url;
use crate::formats::x509::{self, Der};
use crate::model::secrets::Found;
use crate::rules::Context;
use crate::rules::outside::Listed;
use crate::unknown::Unknown;
use crate::world::{Channel, Response};

const ME: &str = "query Me { me { id name activeAccount { id name admins gitProvider gitApiUrl sharedConfigRepo } } }";
const RUNTIME: &str = "query GetRuntime($name: String!) { runtime(name: $name) { metadata { name namespace } } }";
const AUTHORITY: &str = "global.codefresh.tls.caCerts";

pub enum PlatformReply<T> {
    Answer(T),
    TokenRefused,
    /// The host is not listed, or there is no token to ask with.
    NotAsked,
}

pub fn me(runtime: &Runtime, context: &Context<'_>) -> Result<PlatformReply<Value>, Unknown> {
    let read = |json: &Value| Some(&json["data"]["me"]).filter(|me| me["activeAccount"].is_object()).cloned();
    ask(runtime, || runtime.user_token(), json!({"query": ME, "variables": {}}), read, context)
}

/// Whether the account has a runtime of that name.
pub fn has_runtime<'a>(
    runtime: &'a Runtime,
    token: impl FnOnce() -> Result<Credential<'a>, Unknown>,
    context: &Context<'_>,
) -> Result<PlatformReply<bool>, Unknown> {
    let read = |json: &Value| {
        let errors = json["errors"].items();
        if errors.iter().any(|error| error["message"].text().contains("does not exist")) {
            return Some(false);
        }
        json["data"].get("runtime").filter(|_| errors.is_empty()).map(Value::is_object)
    };
    let query = json!({"query": RUNTIME, "variables": {"name": runtime.public_text("global.runtime.name")?}});
    ask(runtime, token, query, read, context)
}

pub fn is_listed(runtime: &Runtime, context: &Context<'_>) -> bool {
    !context.settings.allowed_hosts.is_empty()
        && listed(&runtime.text("global.codefresh.url").unwrap_or_default(), context).is_some()
}

pub fn listed<'a>(url: &'a str, context: &Context<'_>) -> Option<(Url<'a>, Listed<'a>)> {
    let url = Url::parse(url).ok()?;
    Some((url, context.listed(url.host, url.is_https)?))
}

fn ask<'a, T>(
    runtime: &'a Runtime,
    token: impl FnOnce() -> Result<Credential<'a>, Unknown>,
    query: Value,
    read: impl FnOnce(&Value) -> Option<T>,
    context: &Context<'_>,
) -> Result<PlatformReply<T>, Unknown> {
    if !is_listed(runtime, context) {
        return Ok(PlatformReply::NotAsked);
    }
    let url = format!("{}/2.0/api/graphql", runtime.public_text("global.codefresh.url")?.trim_end_matches('/'));
    let Some(token) = sendable(runtime, token()?, &url, context)? else { return Ok(PlatformReply::NotAsked) };
    let Some(response) = call(&url, Method::POST, token, authority(runtime, context)?, Some(query), context)? else {
        return Ok(PlatformReply::NotAsked);
    };
    let is_refusal = |error: &Value| {
        ["unauthorized", "unauthenticated", "invalid token"]
            .iter()
            .any(|words| error.to_string().to_lowercase().contains(words))
    };
    match response.status {
        401 => Ok(PlatformReply::TokenRefused),
        // A bare 403 may come from a firewall that only turns forecheck away.
        200 | 403 if response.json["errors"].items().iter().any(is_refusal) => Ok(PlatformReply::TokenRefused),
        200 => read(&response.json)
            .map(PlatformReply::Answer)
            .ok_or_else(|| Unknown::because("Codefresh answered with an error, or with nothing")),
        status => Err(Unknown::because(format!("Codefresh answered HTTP {status}"))),
    }
}

/// Sends a request with a credential. The answer is `None` if the host is not listed.
pub fn call(
    url: &str,
    method: Method,
    authorization: String,
    roots: Vec<Der>,
    json: Option<Value>,
    context: &Context<'_>,
) -> Result<Option<Arc<Response>>, Unknown> {
    let Some((url, listed)) = listed(url, context) else { return Ok(None) };
    if !url.is_https {
        return Err(Unknown::because(format!("{}: a token is never sent over plain HTTP", url.host.name)));
    }
    let path = if url.path.is_empty() { "/" } else { url.path };
    let response = context.probe(
        &listed,
        Channel::Verified { roots, authorization },
        method,
        path,
        json.map(|json| json.to_string()),
    )?;
    match &response.failure {
        Some(failure) => Err(Unknown::because(format!("{}: {failure}", url.host.name))),
        None => Ok(Some(response)),
    }
}

/// The token, if there is one and it may go to `url`.
pub fn sendable(
    runtime: &Runtime,
    credential: Credential<'_>,
    url: &str,
    context: &Context<'_>,
) -> Result<Option<String>, Unknown> {
    let Some((_, listed)) = listed(url, context) else { return Ok(None) };
    match credential {
        Credential::Inline(token) => runtime.unless_secret(token).map(Some),
        Credential::Reference { name, field, .. } if runtime.is_local() => {
            let Found::Present(secret) = context.world.secret(&runtime.namespace, name)? else { return Ok(None) };
            context.require_permission_to_send(&listed, &runtime.namespace, name)?;
            Ok(Some(secret.data_text(field)).filter(|token| !token.is_empty()))
        }
        Credential::Reference { .. } | Credential::None => Ok(None),
    }
}

/// The CA of an on-premises platform.
fn authority(runtime: &Runtime, context: &Context<'_>) -> Result<Vec<Der>, Unknown> {
    let given = runtime.shown(AUTHORITY);
    let reference = &given["secretKeyRef"];
    let pem = match reference["name"].text() {
        name if name.is_empty() || given.at("secret.create") == true || !runtime.is_local() => {
            given.at("secret.content").text().into()
        }
        name => match context.world.secret(&runtime.namespace, name)? {
            Found::Present(secret) => secret.data(reference["key"].text_or("ca-bundle.crt")).unwrap_or_default(),
            Found::Promised | Found::Missing => Vec::new(),
        },
    };
    Ok(x509::load(&pem))
}
