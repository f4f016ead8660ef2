//! Sends dry runs. Every write that is built here has `dryRun=All`.

use std::time::Duration;

use http::{Method, header};
use http_body_util::{BodyExt, Limited};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::api::{Api, Error, collection};
use crate::formats::json::Json;
use crate::unknown::Unknown;
use crate::world::{Answer, DryRun, DryRunResult, Reply, Verb};

const FIELD_MANAGER: &str = "forecheck";
/// A single webhook may take 30 seconds.
const TIME_LIMIT: Duration = Duration::from_secs(40);
const MAX_RESPONSE_BYTES: usize = 8 << 20;

static SLOTS: Semaphore = Semaphore::const_new(8);

pub async fn send(api: &Api, write: &DryRun) -> Reply {
    let _slot = SLOTS.acquire().await;
    match tokio::time::timeout(TIME_LIMIT, attempt(api, write)).await {
        Ok(Ok(result)) => Ok(Answer::DryRun(result)),
        Ok(Err(error)) => Err(Unknown::because(format!("{write}: {error}"))),
        Err(_) => Err(Unknown::because(format!("{write}: there was no answer in {} s", TIME_LIMIT.as_secs()))),
    }
}

async fn attempt(
    api: &Api,
    DryRun { kind, namespace, name, verb, is_strict, body }: &DryRun,
) -> Result<DryRunResult, Error> {
    let encoded = |text| utf8_percent_encode(text, NON_ALPHANUMERIC);
    let (method, content_type, manager) = match verb {
        Verb::Create => (Method::POST, "application/json", FIELD_MANAGER),
        Verb::Apply { manager } => (Method::PATCH, "application/apply-patch+yaml", manager.as_str()),
        Verb::MergePatch => (Method::PATCH, "application/merge-patch+json", FIELD_MANAGER),
        Verb::Replace => (Method::PUT, "application/json", FIELD_MANAGER),
    };
    let mut url = collection(kind, namespace);
    if *verb != Verb::Create {
        url += &format!("/{}", encoded(name));
    }
    let validation = if *is_strict { "Strict" } else { "Ignore" };
    url += &format!("?dryRun=All&fieldValidation={validation}&fieldManager={}", encoded(manager));
    if matches!(verb, Verb::Apply { .. }) {
        url += "&force=true";
    }
    let request = http::Request::builder().method(method).uri(url).header(header::CONTENT_TYPE, content_type);
    exchange(api, request.body(body.as_bytes().to_vec()).map_err(kube::core::request::Error::BuildRequest)?).await
}

async fn exchange(api: &Api, request: http::Request<Vec<u8>>) -> Result<DryRunResult, Error> {
    let response = api.send(request).await?;
    let status = response.status();
    // Each is `299 - "TEXT"`, with backslashes as in JSON.
    let warnings = response.headers().get_all(header::WARNING).iter();
    let warnings =
        warnings.filter_map(|it| serde_json::from_slice(it.as_bytes().strip_prefix(b"299 - ")?).ok()).collect();
    let body = Limited::new(response.into_body(), MAX_RESPONSE_BYTES).collect().await.map_err(|_| Error::Unreadable)?;
    if status.is_success() {
        return Ok(DryRunResult { status: status.as_u16(), message: String::new(), warnings });
    }
    let answer: Value = serde_json::from_slice(&body.to_bytes()).map_err(|_| Error::Status(status))?;
    Ok(DryRunResult { status: status.as_u16(), message: answer["message"].text().to_owned(), warnings })
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;
    use crate::k8s::kind;
    use crate::review::{Fetch, FetchOptions, RequestPool};
    use crate::source::Source;
    use crate::world::Query;

    #[tokio::test]
    async fn the_source_of_the_webhook_sends_no_dry_run() {
        let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        server.set_nonblocking(true).unwrap();
        let kubeconfig = tempfile::NamedTempFile::new().unwrap();
        let content = serde_json::json!({
            "current-context": "test", "contexts": [{"name": "test", "context": {"cluster": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": format!("http://{}", server.local_addr().unwrap())}}],
        });
        std::fs::write(&kubeconfig, content.to_string()).unwrap();
        let api =
            Api::connect(Some(&kubeconfig.path().to_owned()), None, crate::source::PlainHttp::None).await.unwrap();

        let write = DryRun {
            kind: kind::POD.clone(),
            namespace: "shop".to_owned(),
            name: String::new(),
            verb: Verb::Create,
            is_strict: true,
            body: "{}".into(),
        };
        let fetch_options = FetchOptions {
            since: Instant::now(),
            deadline: Instant::now(),
            request_pool: RequestPool::Write,
            tenant: &Default::default(),
        };
        let reply = Source::watching(api, &[]).fetch(&Query::DryRun(Box::new(write)), fetch_options).await.reply;
        assert_eq!(reply.unwrap_err().reason, "only `check --cluster` sends dry runs");
        assert!(server.accept().is_err());
    }
}
