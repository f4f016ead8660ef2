//! Reads an `admission.k8s.io/v1` AdmissionReview.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::collect::admission::{Write, scale};
use crate::formats::json::tree::{self, Budget};
use crate::k8s::{Object, User};
use crate::unknown::Unknown;
use crate::world::{Audience, Request};

pub const API_VERSION: &str = "admission.k8s.io/v1";
/// An update has two objects.
const MAX_OBJECT_BYTES: usize = tree::MAX_BYTES / 2;

pub struct Admission {
    pub uid: String,
    pub request: Request,
    /// `None` for a write that is never judged.
    pub write: Result<Option<Write>, Unknown>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
struct AdmissionReview<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: AdmissionRequest<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request")]
struct AdmissionRequest<'a> {
    uid: String,
    #[serde(borrow, default)]
    operation: Cow<'a, str>,
    resource: Option<Resource>,
    sub_resource: Option<String>,
    namespace: Option<String>,
    dry_run: Option<bool>,
    user_info: Option<User>,
    options: Option<Options>,
    object: Option<Bounded>,
    old_object: Option<Bounded>,
}

/// `None` for an object that is too large, which still gets an answer with the uid.
struct Bounded(Option<Value>);

impl<'de> Deserialize<'de> for Bounded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let budget = Budget::of(MAX_OBJECT_BYTES);
        let value = tree::deserialize(deserializer, &budget)?;
        Ok(Self((!budget.is_overdrawn()).then_some(value)))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "the options of a write")]
struct Options {
    field_manager: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a resource")]
struct Resource {
    resource: Option<String>,
}

/// What the API server sends before the objects, so that a review can be queued or answered without reading them.
#[derive(Default)]
pub struct Head {
    pub uid: String,
    pub namespace: String,
}

impl Head {
    /// Takes what it can from the start of a body.
    pub fn peek(start: &[u8]) -> Self {
        let mut head = Self::default();
        head.deserialize(&mut serde_json::Deserializer::from_slice(start)).ok();
        head
    }
}

impl<'de> DeserializeSeed<'de> for &mut Head {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for &mut Head {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while self.uid.is_empty() || self.namespace.is_empty() {
            match fields.next_key()? {
                Some("request") => fields.next_value_seed(&mut *self)?,
                Some("uid") => self.uid = fields.next_value()?,
                Some("namespace") => self.namespace = fields.next_value()?,
                Some(_) => fields.next_value().map(|IgnoredAny| ())?,
                None => break,
            }
        }
        Err(de::Error::custom("the rest is not needed"))
    }
}

/// The error says why `body` is not an AdmissionReview.
pub fn parse(body: &[u8]) -> Result<Admission, String> {
    let body = std::str::from_utf8(body).map_err(|error| error.to_string())?;
    let review: AdmissionReview<'_> = serde_json::from_str(body).map_err(|error| error.to_string())?;
    if review.kind != "AdmissionReview" || review.api_version != API_VERSION {
        return Err(format!("expected kind AdmissionReview and apiVersion {API_VERSION}"));
    }
    let mut sent = review.request;
    if sent.uid.is_empty() {
        return Err("request.uid is empty".to_owned());
    }
    let namespace = &sent.namespace.take().unwrap_or_default();
    let write = write(&mut sent, namespace);
    let request = Request {
        dry_run: sent.dry_run.unwrap_or(false),
        audience: Audience::Requester(Arc::new(sent.user_info.unwrap_or_default())),
        is_admission: true,
        writes_workload: matches!(&write, Ok(Some(write)) if write.is_workload()),
        ..Request::new(namespace)
    };
    Ok(Admission { uid: sent.uid, request, write })
}

/// The webhook configurations leave the same writes out, but this holds even if they are edited.
fn write(sent: &mut AdmissionRequest<'_>, namespace: &str) -> Result<Option<Write>, Unknown> {
    let is_update = sent.operation == "UPDATE";
    let is_subresource = sent.sub_resource.as_ref().is_some_and(|name| !name.is_empty());
    let resource = sent.resource.as_ref().and_then(|resource| resource.resource.as_deref());
    let scales_deployment = resource == Some("deployments") && sent.sub_resource.as_deref() == Some("scale");
    if (is_subresource && !scales_deployment) || !(is_update || sent.operation == "CREATE") {
        return Ok(None);
    }
    let read = |sent: Option<Bounded>, field: &str| match sent {
        Some(Bounded(Some(value))) if Object::is_object(&value) => Ok(Arc::new(Object::new(value, namespace))),
        Some(Bounded(None)) => {
            let limit = MAX_OBJECT_BYTES >> 20;
            Err(Unknown::because(format!("the review's {field} holds more values than fit in {limit} MiB")))
        }
        _ => Err(Unknown::because(format!("the review's {field} is not a Kubernetes object"))),
    };
    let object = read(sent.object.take(), "object")?;
    if scales_deployment != scale::is_scale(&object) {
        return Ok(None);
    }
    let old = if is_update { Some(read(sent.old_object.take(), "oldObject")?) } else { None };
    let field_manager = sent.options.as_ref().and_then(|options| options.field_manager.clone()).unwrap_or_default();
    Ok(Some(Write { object, old, field_manager }).filter(Write::is_judged))
}
