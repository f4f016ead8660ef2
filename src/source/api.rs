//! Plain requests to the API server.
//!
//! kube builds the requests and supplies the connection and the credentials. Its typed calls are not used: they retry
//! for minutes, fail a whole list on one odd object, and log the body of a Secret that they cannot decode.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use http::{HeaderValue, Method, Response, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use kube::client::Body;
use kube::core::params::{
    DeleteParams, GetParams, ListParams, Patch, PatchParams, PostParams, Preconditions, WatchParams,
};
use kube::core::{ApiResource, DynamicObject, Request, Resource};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::{cause, kubeconfig};
use crate::json::Json;
use crate::json::tree::{self, Budget};
use crate::k8s::{Kind, Object, kind};

const MAX_CONCURRENT_REQUESTS: usize = 16;
const MAX_RESPONSE_BYTES: usize = 64 << 20;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
const LEAST_PAUSE: Duration = Duration::from_millis(100);

type HttpRequest = http::Request<Vec<u8>>;

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    slots: Arc<Semaphore>,
    /// Until when a request that the API server has throttled is sent again.
    retry_until: Option<Instant>,
}

/// No variant holds anything from a response's body, which may be a Secret.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the API server answered {0}")]
    Status(StatusCode),
    #[error("the API server does not serve this kind")]
    NotServed,
    #[error("the API server cannot be reached ({0})")]
    Unreachable(String),
    #[error("the API server's answer cannot be read")]
    Unreadable,
    #[error("they take more than the limit of {} MiB once parsed", super::live::MAX_LIST_BYTES >> 20)]
    TooLarge,
    #[error("the API server could not evaluate the permission check")]
    Undecided,
    #[error("the request is not valid ({0})")]
    InvalidRequest(kube::core::request::Error),
}

impl From<kube::core::request::Error> for Error {
    fn from(error: kube::core::request::Error) -> Self {
        Self::InvalidRequest(error)
    }
}

impl Error {
    pub fn is(&self, status: StatusCode) -> bool {
        matches!(self, Self::Status(found) if *found == status)
    }

    fn unreachable(error: &(dyn std::error::Error + 'static)) -> Self {
        Self::Unreachable(cause::of_client(error))
    }
}

/// A list that is read page by page, so that only one page is ever in memory.
pub struct Pages<'a> {
    api: &'a Api,
    kind: &'a Kind,
    collection: Request,
    parameters: ListParams,
    is_metadata_only: bool,
    is_finished: bool,
    pub resource_version: String,
}

#[derive(Deserialize)]
struct Page<'a> {
    metadata: Value,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

impl Api {
    /// Finds the cluster as kubectl does.
    pub async fn connect(kubeconfig: Option<&PathBuf>, context: Option<&str>) -> anyhow::Result<Self> {
        let mut config = kubeconfig::load(kubeconfig, context).await?;
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(5));
        let client = kubeconfig::client(config)
            .map_err(|error| anyhow!("cannot set up a client for the cluster: {}", cause::of_client(&error)))?;
        Ok(Self { client, slots: Arc::new(Semaphore::new(MAX_CONCURRENT_REQUESTS)), retry_until: None })
    }

    /// A client whose requests do not wait for those of this one.
    pub fn with_own_slots(&self) -> Self {
        Self { slots: Arc::new(Semaphore::new(MAX_CONCURRENT_REQUESTS)), ..self.clone() }
    }

    pub fn retrying_until(&self, deadline: Instant) -> Self {
        Self { retry_until: Some(deadline), ..self.clone() }
    }

    /// Returns the namespace of the kubeconfig's context, or of the pod.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    pub async fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Object>, Error> {
        let request = Request::new(collection(kind, namespace)).get(name, &GetParams::default())?;
        match self.fetch_kind(kind, request).await {
            Ok(body) => Ok(Some(Object::new(parse(&body)?, ""))),
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
            Err(Error::NotServed) if kind.is_custom() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// An empty `namespace` stands for all namespaces, and an empty `selector` for all labels.
    pub fn list<'a>(&'a self, kind: &'a Kind, namespace: &str, selector: &str) -> Pages<'a> {
        // Secrets and ConfigMaps hold Helm releases, which can take a megabyte each.
        let limit = if kind == kind::SECRET || kind == kind::CONFIG_MAP { 40 } else { 200 };
        Pages {
            api: self,
            kind,
            collection: Request::new(collection(kind, namespace)),
            parameters: ListParams::default().labels(selector).limit(limit),
            is_metadata_only: false,
            is_finished: false,
            resource_version: String::new(),
        }
    }

    /// Posts `object` to the path of a [`collection`].
    pub async fn create(&self, collection: &str, object: &Value) -> Result<Value, Error> {
        self.fetch_json(Request::new(collection).create(&PostParams::default(), object.to_string().into())?).await
    }

    pub async fn replace(&self, collection: &str, name: &str, object: &Value) -> Result<Value, Error> {
        let request = Request::new(collection).replace(name, &PostParams::default(), object.to_string().into())?;
        self.fetch_json(request).await
    }

    /// Deletes `object` as it was read, and nothing that has taken its place or changed since.
    pub async fn delete(&self, collection: &str, object: &Object) -> Result<Value, Error> {
        let field = |name: &str| object["metadata"][name].as_str().map(str::to_owned);
        let preconditions = Preconditions { uid: field("uid"), resource_version: field("resourceVersion") };
        let parameters = DeleteParams::default().preconditions(preconditions);
        self.fetch_json(Request::new(collection).delete(object.name(), &parameters)?).await
    }

    pub async fn patch(
        &self,
        collection: &str,
        name: &str,
        parameters: &PatchParams,
        patch: &Patch<Value>,
    ) -> Result<Value, Error> {
        self.fetch_json(Request::new(collection).patch(name, parameters, patch)?).await
    }

    /// Sends plain JSON to a path that is not a resource, such as `/version`.
    pub async fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value, Error> {
        let request = http::Request::builder()
            .method(method)
            .uri(path)
            .header(header::CONTENT_TYPE, "application/json")
            .body(body.map(Value::to_string).unwrap_or_default().into_bytes())
            .map_err(kube::core::request::Error::BuildRequest)?;
        self.fetch_json(request).await
    }

    /// Watches all namespaces. A watch stays open, so it does not count against the limit on concurrent requests.
    pub async fn watch(&self, kind: &Kind, parameters: &WatchParams, resource_version: &str) -> Result<Body, Error> {
        let response = self.send(Request::new(collection(kind, "")).watch(parameters, resource_version)?).await?;
        if response.status().is_success() { Ok(response.into_body()) } else { Err(Error::Status(response.status())) }
    }

    async fn fetch_json(&self, request: HttpRequest) -> Result<Value, Error> {
        parse(&self.fetch(request).await?)
    }

    /// The API server checks permissions first, so it answers 403 even for a kind that it does not serve.
    async fn fetch_kind(&self, kind: &Kind, request: HttpRequest) -> Result<Bytes, Error> {
        match self.fetch(request).await {
            Err(error) if error.is(StatusCode::FORBIDDEN) && kind.is_custom() && self.is_unserved(kind).await => {
                Err(Error::NotServed)
            }
            answer => answer,
        }
    }

    /// Whether discovery, which every user may read, shows that the cluster does not serve `kind`.
    async fn is_unserved(&self, kind: &Kind) -> bool {
        match self.call(Method::GET, &format!("/apis/{}", kind.api_version), None).await {
            Ok(discovery) => discovery["resources"]
                .as_array()
                .is_some_and(|resources| resources.iter().all(|resource| resource["name"].text() != kind.plural)),
            Err(error) => matches!(error, Error::NotServed) || error.is(StatusCode::NOT_FOUND),
        }
    }

    async fn fetch(&self, request: HttpRequest) -> Result<Bytes, Error> {
        let latest = Instant::now() + REQUEST_TIMEOUT;
        let retry_until = self.retry_until.map_or(latest, |deadline| deadline.min(latest));
        loop {
            let timed_out = |_| Error::Unreachable(format!("there was no answer in {} s", REQUEST_TIMEOUT.as_secs()));
            let response =
                tokio::time::timeout(REQUEST_TIMEOUT, self.exchange(&request)).await.map_err(timed_out)??;
            let status = response.status();
            if status.is_success() {
                return Ok(response.into_body());
            }
            // A 404 for one missing object carries a Status. A 404 for a kind that is not served does not.
            if status == StatusCode::NOT_FOUND && !parse(response.body()).is_ok_and(|answer| answer["kind"] == "Status")
            {
                return Err(Error::NotServed);
            }
            match pause_before_retry(&response).filter(|pause| Instant::now() + *pause < retry_until) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(Error::Status(status)),
            }
        }
    }

    async fn exchange(&self, request: &HttpRequest) -> Result<Response<Bytes>, Error> {
        let _slot = self.slots.acquire().await;
        let response = match self.send(request.clone()).await {
            // A pooled connection may have died with the API server's last restart.
            Err(_) if request.method() == Method::GET => self.send(request.clone()).await?,
            response => response?,
        };
        let (head, body) = response.into_parts();
        let body =
            Limited::new(body, MAX_RESPONSE_BYTES).collect().await.map_err(|error| Error::unreachable(&*error))?;
        Ok(Response::from_parts(head, body.to_bytes()))
    }

    pub(super) async fn send(&self, mut request: HttpRequest) -> Result<Response<Body>, Error> {
        request.headers_mut().insert(header::USER_AGENT, HeaderValue::from_static(super::USER_AGENT));
        self.client.send(request.map(Body::from)).await.map_err(|error| Error::unreachable(&error))
    }
}

impl Pages<'_> {
    /// Narrows the list by a field selector, such as `type=helm.sh/release.v1`, in addition to any earlier one.
    pub fn with_fields(mut self, selector: &str) -> Self {
        if !selector.is_empty() {
            self.parameters.field_selector = Some(match self.parameters.field_selector.take() {
                Some(earlier) => format!("{earlier},{selector}"),
                None => selector.to_owned(),
            });
        }
        self
    }

    /// For objects that are known to be small, though others of their kind are not.
    pub fn in_long_pages(self) -> Self {
        Self { parameters: self.parameters.limit(500), ..self }
    }

    /// Has the API server leave out all but each object's metadata.
    pub fn metadata_only(self) -> Self {
        Self { is_metadata_only: true, ..self.in_long_pages() }
    }

    /// Hands the next page's objects to `visit`, one by one. Returns whether there was a page.
    pub async fn next(&mut self, mut visit: impl FnMut(Object)) -> Result<bool, Error> {
        if self.is_finished {
            return Ok(false);
        }
        // An error ends the list too.
        self.is_finished = true;
        let list = if self.is_metadata_only { Request::list_metadata } else { Request::list };
        let body = match self.api.fetch_kind(self.kind, list(&self.collection, &self.parameters)?).await {
            Err(error) if error.is(StatusCode::NOT_FOUND) => Err(Error::NotServed),
            body => body,
        }?;
        let page: Page<'_> = serde_json::from_slice(&body).map_err(|_| Error::Unreadable)?;
        for item in page.items.unwrap_or_default() {
            visit(object(self.kind, item)?);
        }
        let token = page.metadata["continue"].text();
        self.is_finished = token.is_empty();
        self.parameters.continue_token = Some(token.to_owned());
        self.resource_version = page.metadata["resourceVersion"].text().to_owned();
        Ok(true)
    }

    pub async fn for_each(&mut self, mut visit: impl FnMut(Object)) -> Result<(), Error> {
        while self.next(&mut visit).await? {}
        Ok(())
    }
}

/// Parses an item of a list or a watch, and adds the `apiVersion` and `kind` that lists of built-in kinds leave out.
pub fn object(kind: &Kind, raw: &RawValue) -> Result<Object, Error> {
    let Value::Object(mut item) = parse(raw.get().as_bytes())? else { return Err(Error::Unreadable) };
    item.insert("apiVersion".to_owned(), kind.api_version.to_string().into());
    item.insert("kind".to_owned(), kind.name.to_string().into());
    Ok(Object::new(item.into(), ""))
}

/// Returns the path of a kind's objects. An empty `namespace` stands for all namespaces, or for a cluster-scoped kind.
pub fn collection(kind: &Kind, namespace: &str) -> String {
    let resource = ApiResource {
        group: kind.group().to_owned(),
        version: kind.api_version.rsplit('/').next().unwrap_or_default().to_owned(),
        api_version: kind.api_version.to_string(),
        kind: kind.name.to_string(),
        plural: kind.plural.to_string(),
    };
    DynamicObject::url_path(&resource, Some(namespace).filter(|namespace| !namespace.is_empty()))
}

/// The API server has done nothing with a request that it answers with 429, so any request can be sent again.
fn pause_before_retry(response: &Response<Bytes>) -> Option<Duration> {
    let header =
        response.headers().get(header::RETRY_AFTER).filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS)?;
    let seconds: u32 = header.to_str().ok()?.trim().parse().ok()?;
    Some(Duration::from_secs(seconds.into()).max(LEAST_PAUSE))
}

fn parse(body: &[u8]) -> Result<Value, Error> {
    let text = std::str::from_utf8(body).map_err(|_| Error::Unreadable)?;
    tree::read(text, &Budget::default()).map_err(|_| Error::Unreadable)
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use parking_lot::Mutex;
    use serde_json::json;

    use super::*;

    /// Returns a client whose server gives `answers` in turn, and the log of the requests that the server got.
    fn api_answering<const N: usize>(answers: [Value; N]) -> (Api, Arc<Mutex<Vec<String>>>) {
        let answers = Arc::new(Mutex::new(VecDeque::from(answers)));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let server = axum::Router::new().fallback(move |uri: http::Uri| async move {
            log.lock().push(uri.to_string());
            answers.lock().pop_front().unwrap().to_string()
        });
        (
            Api { client: kube::Client::new(server, "default"), slots: Arc::new(Semaphore::new(1)), retry_until: None },
            requests,
        )
    }

    #[tokio::test]
    async fn every_page_is_requested_with_all_selectors() {
        let (api, requests) = api_answering([
            json!({"metadata": {"continue": "a+b="}, "items": [{"metadata": {"name": "one"}}]}),
            json!({"metadata": {"resourceVersion": "7"}, "items": [{"metadata": {"name": "two"}}]}),
        ]);
        let mut pages = api
            .list(kind::SECRET, "team", "owner=helm")
            .with_fields("type=x")
            .with_fields("")
            .with_fields("metadata.name=web");
        let mut names = Vec::new();
        pages.for_each(|object| names.push(object.name().to_owned())).await.unwrap();
        assert_eq!(names, ["one", "two"]);
        assert_eq!(pages.resource_version, "7");
        let first = "/api/v1/namespaces/team/secrets?&fieldSelector=type%3Dx%2Cmetadata.name%3Dweb\
            &labelSelector=owner%3Dhelm&limit=40";
        assert_eq!(*requests.lock(), [first.to_owned(), format!("{first}&continue=a%2Bb%3D")]);
    }

    #[tokio::test]
    async fn a_name_or_a_namespace_cannot_change_the_path() {
        let (api, requests) = api_answering([json!({})]);
        assert!(matches!(api.get(kind::JOB, "team", "../secrets").await, Err(Error::InvalidRequest(_))));
        api.get(kind::JOB, "a/b", "c?d").await.unwrap();
        assert_eq!(*requests.lock(), ["/apis/batch/v1/namespaces/a%2Fb/jobs/c%3Fd"]);
    }
}
