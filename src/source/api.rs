//! Plain requests to the API server.
//!
//! kube builds the requests and supplies the connection and the credentials. Its typed calls are not used: they retry
//! for minutes, fail a whole list on one odd object, and log the body of a Secret that they cannot decode.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use http::{HeaderValue, Method, Response, StatusCode, header};
use kube::client::Body;
use kube::core::params::{DeleteParams, GetParams, Patch, PatchParams, PostParams, Preconditions, WatchParams};
use kube::core::{ApiResource, DynamicObject, Request, Resource};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::payload::{self, Payload};
use super::{PlainHttp, cause, kubeconfig};
use crate::capacity::{Pool, Tenant};
use crate::formats::json::{Json, tree};
use crate::k8s::{Kind, Object};

pub const MAX_CONCURRENT_REQUESTS: usize = 24;
/// For all large answers that are being read.
const PAYLOAD_MEMORY: usize = 16 << 20;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
const LEAST_PAUSE: Duration = Duration::from_millis(100);

type HttpRequest = http::Request<Vec<u8>>;

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    slots: Arc<Semaphore>,
    payloads: Arc<Pool>,
    tenant: Tenant,
    /// The most that one object may take once it is parsed.
    pub(super) max_object_bytes: usize,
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
    #[error("the answer is too large to be read")]
    TooLarge,
    #[error("the answers to this namespace's reviews take too much memory")]
    NoRoom,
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

    pub(super) fn unreachable(error: &(dyn std::error::Error + 'static)) -> Self {
        Self::Unreachable(cause::of_client(error))
    }
}

impl Api {
    /// Finds the cluster as kubectl does.
    pub async fn connect(
        kubeconfig: Option<&PathBuf>,
        context: Option<&str>,
        plain: PlainHttp,
    ) -> anyhow::Result<Self> {
        let mut config = kubeconfig::load(kubeconfig, context, plain).await?;
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(5));
        let client = kubeconfig::client(config)
            .map_err(|error| anyhow!("cannot set up a client for the cluster: {}", cause::of_client(&error)))?;
        Ok(Self::of(client))
    }

    fn of(client: kube::Client) -> Self {
        Self {
            client,
            slots: Arc::new(Semaphore::new(MAX_CONCURRENT_REQUESTS)),
            payloads: Arc::new(Pool::new(PAYLOAD_MEMORY, payload::MAX_BYTES)),
            tenant: Tenant::default(),
            max_object_bytes: tree::MAX_BYTES,
            retry_until: None,
        }
    }

    /// A client for the webhook, in which an object may take less memory than in a command.
    pub fn sparing(self) -> Self {
        Self { max_object_bytes: payload::MAX_OBJECT_BYTES, ..self }
    }

    /// A client whose requests do not wait for those of this one.
    pub fn with_own_slots(&self) -> Self {
        Self { slots: Arc::new(Semaphore::new(MAX_CONCURRENT_REQUESTS)), ..self.clone() }
    }

    pub fn for_review(&self, tenant: &Tenant, deadline: Instant) -> Self {
        Self { tenant: tenant.clone(), retry_until: Some(deadline), ..self.clone() }
    }

    /// Returns the namespace of the kubeconfig's context, or of the pod.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    pub async fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Object>, Error> {
        let body = self.get_unparsed(kind, namespace, name).await?;
        body.map(|body| Ok(Object::new(self.parse(&body)?, ""))).transpose()
    }

    pub(super) async fn get_unparsed(
        &self,
        kind: &Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Payload>, Error> {
        let request = Request::new(collection(kind, namespace)).get(name, &GetParams::default())?;
        let body = match self.fetch_kind(kind, &request, payload::USUAL_BYTES).await {
            Err(Error::TooLarge) => self.fetch_kind(kind, &request, payload::MAX_BYTES).await,
            body => body,
        };
        match body {
            Ok(body) => Ok(Some(body)),
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
            Err(Error::NotServed) if kind.is_custom() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The OpenAPI document of `api/v1` or `apis/GROUP/VERSION`.
    pub(super) async fn open_api(&self, path: &str) -> Result<Option<Payload>, Error> {
        let request = http::Request::get(format!("/openapi/v3/{path}")).header(header::ACCEPT, "application/json");
        let request = request.body(Vec::new()).map_err(kube::core::request::Error::BuildRequest)?;
        let body = match self.fetch(&request, payload::USUAL_BYTES).await {
            Err(Error::TooLarge) => self.fetch(&request, payload::MAX_BYTES).await,
            body => body,
        };
        match body {
            Err(error) if matches!(error, Error::NotServed) || error.is(StatusCode::NOT_FOUND) => Ok(None),
            body => body.map(Some),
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
        self.parse(&self.fetch(&request, payload::USUAL_BYTES).await?)
    }

    fn parse(&self, body: &Payload) -> Result<Value, Error> {
        payload::parsing(&body.bytes, || payload::parse(&body.bytes, self.max_object_bytes))
    }

    /// The API server checks permissions first, so it answers 403 even for a kind that it does not serve.
    pub(super) async fn fetch_kind(&self, kind: &Kind, request: &HttpRequest, limit: usize) -> Result<Payload, Error> {
        match self.fetch(request, limit).await {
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

    async fn fetch(&self, request: &HttpRequest, limit: usize) -> Result<Payload, Error> {
        let latest = Instant::now() + REQUEST_TIMEOUT;
        let retry_until = self.retry_until.map_or(latest, |deadline| deadline.min(latest));
        loop {
            let timed_out = |_| Error::Unreachable(format!("there was no answer in {} s", REQUEST_TIMEOUT.as_secs()));
            let response =
                tokio::time::timeout(REQUEST_TIMEOUT, self.exchange(request, limit)).await.map_err(timed_out)??;
            let status = response.status();
            if status.is_success() {
                return Ok(response.into_body());
            }
            // A 404 for one missing object carries a Status. A 404 for a kind that is not served does not.
            if status == StatusCode::NOT_FOUND
                && !self.parse(response.body()).is_ok_and(|answer| answer["kind"] == "Status")
            {
                return Err(Error::NotServed);
            }
            match pause_before_retry(&response).filter(|pause| Instant::now() + *pause < retry_until) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(Error::Status(status)),
            }
        }
    }

    async fn exchange(&self, request: &HttpRequest, limit: usize) -> Result<Response<Payload>, Error> {
        let _slot = self.slots.acquire().await;
        let response = match self.send(request.clone()).await {
            // A pooled connection may have died with the API server's last restart.
            Err(_) if request.method() == Method::GET => self.send(request.clone()).await?,
            response => response?,
        };
        let (head, body) = response.into_parts();
        let body = Payload::read(body, limit, &self.payloads, &self.tenant, Instant::now() + REQUEST_TIMEOUT).await?;
        Ok(Response::from_parts(head, body))
    }

    pub(super) async fn send(&self, mut request: HttpRequest) -> Result<Response<Body>, Error> {
        request.headers_mut().insert(header::USER_AGENT, HeaderValue::from_static(super::USER_AGENT));
        self.client.send(request.map(Body::from)).await.map_err(|error| Error::unreachable(&error))
    }
}

/// Returns the path of a kind's objects. An empty `namespace` stands for all namespaces, or for a cluster-scoped kind.
pub fn collection(kind: &Kind, namespace: &str) -> String {
    let resource = ApiResource {
        group: kind.group().to_owned(),
        version: kind.version().to_owned(),
        api_version: kind.api_version.to_string(),
        kind: kind.name.to_string(),
        plural: kind.plural.to_string(),
    };
    DynamicObject::url_path(&resource, Some(namespace).filter(|namespace| !namespace.is_empty()))
}

/// As in client-go, the header is the API server's word that the request can be sent again.
fn pause_before_retry(response: &Response<Payload>) -> Option<Duration> {
    let is_passing = response.status() == StatusCode::TOO_MANY_REQUESTS || response.status().is_server_error();
    let header = response.headers().get(header::RETRY_AFTER).filter(|_| is_passing)?;
    let seconds: u32 = header.to_str().ok()?.trim().parse().ok()?;
    Some(Duration::from_secs(seconds.into()).max(LEAST_PAUSE))
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use parking_lot::Mutex;
    use serde_json::json;

    use super::*;
    use crate::k8s::kind;

    /// Returns a client whose server gives `answers` in turn, and the log of the requests that the server got.
    fn api_answering<const N: usize>(answers: [Value; N]) -> (Api, Arc<Mutex<Vec<String>>>) {
        let answers = Arc::new(Mutex::new(VecDeque::from(answers)));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let server = axum::Router::new().fallback(move |uri: http::Uri| async move {
            log.lock().push(uri.to_string());
            answers.lock().pop_front().unwrap().to_string()
        });
        (Api::of(kube::Client::new(server, "default")), requests)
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
    async fn a_page_that_is_too_large_is_asked_for_again_with_fewer_objects() {
        let large = json!({"metadata": {"name": "large"}, "data": "x".repeat(payload::USUAL_BYTES)});
        let page = json!({"metadata": {}, "items": [large]});
        let (api, requests) = api_answering([page.clone(), page.clone(), page]);
        let mut names = Vec::new();
        api.list(kind::SECRET, "", "").for_each(|object| names.push(object.name().to_owned())).await.unwrap();
        assert_eq!(names, ["large"]);
        let limits: Vec<_> = requests.lock().iter().map(|url| url.rsplit('=').next().unwrap().to_owned()).collect();
        assert_eq!(limits, ["40", "5", "1"]);
    }

    #[tokio::test(start_paused = true)]
    async fn an_unavailable_server_is_asked_again_only_if_it_says_when() {
        for (header, is_retried) in [(header::RETRY_AFTER, true), (header::AGE, false)] {
            let statuses = Arc::new(Mutex::new(vec![StatusCode::OK, StatusCode::SERVICE_UNAVAILABLE]));
            let answer = move || async move { (statuses.lock().pop().unwrap(), [(header, "1")], "{}") };
            let api = Api::of(kube::Client::new(axum::Router::new().fallback(answer), "default"));
            assert_eq!(api.get(kind::JOB, "team", "a").await.is_ok(), is_retried);
        }
    }

    #[tokio::test]
    async fn a_name_or_a_namespace_cannot_change_the_path() {
        let (api, requests) = api_answering([json!({})]);
        assert!(matches!(api.get(kind::JOB, "team", "../secrets").await, Err(Error::InvalidRequest(_))));
        api.get(kind::JOB, "a/b", "c?d").await.unwrap();
        assert_eq!(*requests.lock(), ["/apis/batch/v1/namespaces/a%2Fb/jobs/c%3Fd"]);
    }
}
