//! Sends dry runs. Every write that is built here has `dryRun=All`.

use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use kube::core::Request;
use kube::core::params::{Patch, PatchParams, PostParams};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::api::{Api, Error, collection};
use crate::formats::json::Json;
use crate::unknown::Unknown;
use crate::world::{Answer, DryRun, DryRunResult, Reply};

const FIELD_MANAGER: &str = "forecheck";
/// A single webhook may take 30 seconds.
const TIME_LIMIT: Duration = Duration::from_secs(40);
const MAX_RESPONSE_BYTES: usize = 8 << 20;
/// How the API server begins its message if an object does not fit the schema that server-side apply merges by.
const UNMERGEABLE: &str = "failed to create typed ";

static SLOTS: Semaphore = Semaphore::const_new(8);

pub async fn send(api: &Api, write: &DryRun) -> Reply {
    let _slot = SLOTS.acquire().await;
    match tokio::time::timeout(TIME_LIMIT, attempt(api, write)).await {
        Ok(Ok(result)) => Ok(Answer::DryRun(result)),
        Ok(Err(error)) => Err(Unknown::because(format!("{write}: {error}"))),
        Err(_) => Err(Unknown::because(format!("{write}: there was no answer in {} s", TIME_LIMIT.as_secs()))),
    }
}

async fn attempt(api: &Api, write: &DryRun) -> Result<DryRunResult, Error> {
    let requests = Request::new(collection(&write.kind, &write.namespace));
    let whole = PostParams { dry_run: true, field_manager: Some(FIELD_MANAGER.to_owned()) };
    let create = async || exchange(api, requests.create(&whole, write.body.as_bytes().to_vec())?).await;
    let Some(name) = &write.applied_as else { return create().await };

    let mut object: Value = serde_json::from_str(&write.body).map_err(|_| Error::Unreadable)?;
    let parameters = PatchParams::apply(FIELD_MANAGER).force().dry_run();
    let applied = exchange(api, requests.patch(name, &parameters, &Patch::Apply(&object))?).await?;
    let is_unmergeable = applied.message.contains(UNMERGEABLE);
    if applied.status != 422 && !is_unmergeable {
        return Ok(applied);
    }
    // An apply keeps the fields that the real installer would remove, and refuses repeated list keys that a plain
    // write takes. So the object is at fault only if it is also refused as a whole.
    let stored = match api.get(&write.kind, &write.namespace, name).await? {
        Some(stored) => stored,
        None if is_unmergeable => return create().await,
        None => return Ok(applied),
    };
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.insert("resourceVersion".to_owned(), stored.at("metadata.resourceVersion").clone());
    }
    let replaced = exchange(api, requests.replace(name, &whole, object.to_string().into())?).await?;
    // A replacement lacks what the server has filled in, so only its acceptance, or its failure to decode, counts.
    Ok(if replaced.status < 300 || (is_unmergeable && replaced.status == 400) { replaced } else { applied })
}

async fn exchange(api: &Api, request: http::Request<Vec<u8>>) -> Result<DryRunResult, Error> {
    let response = api.send(request).await?;
    let status = response.status();
    let body = Limited::new(response.into_body(), MAX_RESPONSE_BYTES).collect().await.map_err(|_| Error::Unreadable)?;
    if status.is_success() {
        return Ok(DryRunResult { status: status.as_u16(), message: String::new() });
    }
    let answer: Value = serde_json::from_slice(&body.to_bytes()).map_err(|_| Error::Status(status))?;
    Ok(DryRunResult { status: status.as_u16(), message: answer["message"].text().to_owned() })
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

        let write =
            DryRun { kind: kind::POD.clone(), namespace: "shop".to_owned(), applied_as: None, body: "{}".into() };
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
