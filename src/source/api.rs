//! Plain requests to the API server.
//!
//! kube supplies the connection and the credentials. Its typed calls are not used: they retry for minutes,
//! fail a whole list on one odd object, and log the body of a Secret that they cannot decode.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use http::{Method, Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use hyper_util::client::proxy::matcher::Matcher;
use kube::client::Body;
use kube::config::{KubeConfigOptions, Kubeconfig};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;

use crate::formats::url::Host;
use crate::json::Json;
use crate::json::tree::{self, Budget};
use crate::k8s::{Kind, Object, kind};

const MAX_CONCURRENT_REQUESTS: usize = 16;
const MAX_RESPONSE_BYTES: usize = 64 << 20;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    slots: Arc<Semaphore>,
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
    #[error("an authorizer failed")]
    Undecided,
}

impl Error {
    pub fn is(&self, status: StatusCode) -> bool {
        matches!(self, Self::Status(found) if *found == status)
    }

    fn unreachable(error: &(dyn std::error::Error + 'static)) -> Self {
        let root = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        Self::Unreachable(root.to_string())
    }
}

/// A list that is read page by page, so that only one page is ever in memory.
pub struct Pages<'a> {
    api: &'a Api,
    kind: &'a Kind,
    url: String,
    next: Option<String>,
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
        let options = KubeConfigOptions { context: context.map(str::to_owned), ..KubeConfigOptions::default() };
        let found = match kubeconfig {
            Some(path) => Kubeconfig::read_from(path).map(Some),
            None => match Kubeconfig::read() {
                Err(_) if context.is_none() && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => Ok(None),
                found => found.map(Some),
            },
        };
        let mut config = match found.map_err(kubeconfig_error)? {
            Some(found) => kube::Config::from_custom_kubeconfig(found, &options).await.map_err(kubeconfig_error)?,
            None => kube::Config::incluster().context("cannot use the pod's service account")?,
        };
        if is_proxy_uncalled_for(&config) {
            config.proxy_url = None;
        }
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(5));
        let client = kube::Client::try_from(config).context("cannot set up a client for the cluster")?;
        Ok(Self { client, slots: Arc::new(Semaphore::new(MAX_CONCURRENT_REQUESTS)) })
    }

    /// The namespace of the kubeconfig's context, or of the pod.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    pub async fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Object>, Error> {
        match self.call(Method::GET, &format!("{}/{name}", collection(kind, namespace)), None).await {
            Ok(object) => Ok(Some(Object::new(object, ""))),
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
            Err(Error::NotServed) if kind.is_custom() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// An empty `namespace` stands for all.
    pub fn list<'a>(&'a self, kind: &'a Kind, namespace: &str, selector: &str) -> Pages<'a> {
        // A Helm release can take a megabyte.
        let limit = if kind == kind::SECRET || kind == kind::CONFIG_MAP { 40 } else { 200 };
        let url = format!("{}?limit={limit}&labelSelector={}", collection(kind, namespace), escape(selector));
        Pages { api: self, kind, url, next: Some(String::new()), resource_version: String::new() }
    }

    pub async fn call(&self, method: Method, url: &str, body: Option<&Value>) -> Result<Value, Error> {
        parse(&self.exchange(method, url, body).await?)
    }

    /// A response that goes on, and so takes none of the slots.
    pub async fn stream(&self, url: &str) -> Result<Body, Error> {
        let response = self.send(Method::GET, url, None).await?;
        if response.status().is_success() { Ok(response.into_body()) } else { Err(Error::Status(response.status())) }
    }

    async fn exchange(&self, method: Method, url: &str, body: Option<&Value>) -> Result<Bytes, Error> {
        let attempt = async {
            let _slot = self.slots.acquire().await;
            let response = match self.send(method.clone(), url, body).await {
                // A pooled connection may have died with the API server's last restart.
                Err(_) if method == Method::GET => self.send(method, url, body).await?,
                response => response?,
            };
            let status = response.status();
            let body = Limited::new(response.into_body(), MAX_RESPONSE_BYTES).collect().await;
            let body = body.map_err(|error| Error::unreachable(&*error))?.to_bytes();
            match status {
                _ if status.is_success() => Ok(body),
                // Only a Status object says that the object is absent, and not the whole resource.
                StatusCode::NOT_FOUND if !parse(&body).is_ok_and(|it| it["kind"] == "Status") => Err(Error::NotServed),
                _ => Err(Error::Status(status)),
            }
        };
        let timed_out = || Error::Unreachable(format!("no answer in {} s", REQUEST_TIMEOUT.as_secs()));
        tokio::time::timeout(REQUEST_TIMEOUT, attempt).await.unwrap_or_else(|_| Err(timed_out()))
    }

    async fn send(&self, method: Method, url: &str, body: Option<&Value>) -> Result<Response<Body>, Error> {
        let content_type = match body {
            Some(Value::Array(_)) if method == Method::PATCH => "application/json-patch+json",
            Some(_) if method == Method::PATCH => "application/apply-patch+yaml",
            _ => "application/json",
        };
        let request = Request::builder()
            .method(method)
            .uri(url)
            .header(header::CONTENT_TYPE, content_type)
            .header(header::USER_AGENT, super::USER_AGENT)
            .body(body.map_or_else(Body::empty, |body| body.to_string().into_bytes().into()))
            .map_err(|error| Error::unreachable(&error))?;
        self.client.send(request).await.map_err(|error| Error::unreachable(&error))
    }
}

impl Pages<'_> {
    /// Narrows the list to objects of one name, unless that is empty.
    pub fn named(mut self, name: &str) -> Self {
        if !name.is_empty() {
            self.url += &format!("&fieldSelector=metadata.name%3D{}", escape(name));
        }
        self
    }

    /// Hands the next page's objects to `visit`, one by one. Returns whether there was a page.
    pub async fn next(&mut self, mut visit: impl FnMut(Object)) -> Result<bool, Error> {
        let Some(token) = self.next.take() else { return Ok(false) };
        let url = format!("{}&continue={}", self.url, escape(&token));
        let body = match self.api.exchange(Method::GET, &url, None).await {
            Err(error) if error.is(StatusCode::NOT_FOUND) => Err(Error::NotServed),
            body => body,
        }?;
        let page: Page<'_> = serde_json::from_slice(&body).map_err(|_| Error::Unreadable)?;
        for item in page.items.unwrap_or_default() {
            visit(object(self.kind, item)?);
        }
        self.resource_version = page.metadata["resourceVersion"].text().to_owned();
        self.next = Some(page.metadata["continue"].text().to_owned()).filter(|token| !token.is_empty());
        Ok(true)
    }

    pub async fn for_each(&mut self, mut visit: impl FnMut(Object)) -> Result<(), Error> {
        while self.next(&mut visit).await? {}
        Ok(())
    }
}

/// An item of a list or a watch. Those of built-in kinds come without their kind.
pub fn object(kind: &Kind, raw: &RawValue) -> Result<Object, Error> {
    let Value::Object(mut item) = parse(raw.get().as_bytes())? else { return Err(Error::Unreadable) };
    item.insert("apiVersion".to_owned(), kind.api_version.into());
    item.insert("kind".to_owned(), kind.name.into());
    Ok(Object::new(item.into(), ""))
}

pub fn collection(kind: &Kind, namespace: &str) -> String {
    let root = if kind.group().is_empty() { "api" } else { "apis" };
    let scope = if namespace.is_empty() { String::new() } else { format!("/namespaces/{namespace}") };
    format!("/{root}/{}{scope}/{}", kind.api_version, kind.plural)
}

pub fn escape(text: &str) -> String {
    text.bytes().fold(String::new(), |mut escaped, byte| {
        match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'.' | b'_' => escaped.push(byte.into()),
            _ => write!(escaped, "%{byte:02X}").unwrap_or_default(),
        }
        escaped
    })
}

fn parse(body: &[u8]) -> Result<Value, Error> {
    let text = std::str::from_utf8(body).map_err(|_| Error::Unreadable)?;
    tree::read(text, &Budget::default()).map_err(|_| Error::Unreadable)
}

/// kube sends everything to the proxy in the environment; kubectl leaves out loopback and NO_PROXY.
fn is_proxy_uncalled_for(config: &kube::Config) -> bool {
    let in_environment = ["HTTPS_PROXY", "https_proxy"]
        .iter()
        .any(|name| std::env::var(name).ok().and_then(|it| it.parse().ok()) == config.proxy_url);
    let is_loopback = config.cluster_url.host().and_then(Host::parse).is_some_and(|host| host.is_loopback());
    in_environment && (is_loopback || Matcher::from_env().intercept(&config.cluster_url).is_none())
}

/// Only the first line: a parse error goes on to quote the file, credentials and all.
fn kubeconfig_error(error: kube::config::KubeconfigError) -> anyhow::Error {
    let cause = error.to_string();
    anyhow::anyhow!(
        "found no cluster: {}. Set KUBECONFIG, or give --kubeconfig and --context",
        cause.lines().next().unwrap_or_default()
    )
}
