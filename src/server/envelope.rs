//! Reads an `admission.k8s.io/v1` AdmissionReview.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::collect::admission::Write;
use crate::collect::scale;
use crate::json::tree::{self, Budget};
use crate::k8s::{Object, User};
use crate::unknown::Unknown;
use crate::world::Request;

pub const API_VERSION: &str = "admission.k8s.io/v1";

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

/// The objects are parsed in a second step, so that one which cannot be read still gets an answer with the uid.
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
    #[serde(borrow)]
    object: Option<&'a RawValue>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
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

/// The error says why `body` is not an AdmissionReview.
pub fn parse(body: &[u8]) -> Result<Admission, String> {
    let body = std::str::from_utf8(body).map_err(|error| error.to_string())?;
    let review: AdmissionReview<'_> = serde_json::from_str(body).map_err(|error| error.to_string())?;
    if review.kind != "AdmissionReview" || review.api_version != API_VERSION {
        return Err(format!("expected kind AdmissionReview and apiVersion {API_VERSION}"));
    }
    let sent = review.request;
    if sent.uid.is_empty() {
        return Err("request.uid is empty".to_owned());
    }
    let namespace = sent.namespace.as_deref().unwrap_or_default();
    let write = write(&sent, namespace);
    let request = Request {
        dry_run: sent.dry_run.unwrap_or(false),
        requester: Some(sent.user_info.unwrap_or_default()),
        ..Request::new(namespace)
    };
    Ok(Admission { uid: sent.uid, request, write })
}

/// The webhook configurations leave the same writes out, but this holds even if they are edited.
fn write(sent: &AdmissionRequest<'_>, namespace: &str) -> Result<Option<Write>, Unknown> {
    let is_update = sent.operation == "UPDATE";
    let is_subresource = sent.sub_resource.as_ref().is_some_and(|name| !name.is_empty());
    let resource = sent.resource.as_ref().and_then(|resource| resource.resource.as_deref());
    let scales_deployment = resource == Some("deployments") && sent.sub_resource.as_deref() == Some("scale");
    if (is_subresource && !scales_deployment) || !(is_update || sent.operation == "CREATE") {
        return Ok(None);
    }
    let budget = Budget::default();
    let read = |raw: Option<&RawValue>, field: &str| match tree::read(raw.map_or("null", RawValue::get), &budget) {
        Ok(value) if Object::is_object(&value) => Ok(Arc::new(Object::new(value, namespace))),
        Ok(_) => Err(Unknown::because(format!("the review's {field} is not a Kubernetes object"))),
        Err(error) => Err(Unknown::because(format!("the review's {field} cannot be read: {error}"))),
    };
    let object = read(sent.object, "object")?;
    if scales_deployment != scale::is_scale(&object) {
        return Ok(None);
    }
    let old = if is_update { Some(read(sent.old_object, "oldObject")?) } else { None };
    let field_manager = sent.options.as_ref().and_then(|options| options.field_manager.clone()).unwrap_or_default();
    Ok(Some(Write { object, old, field_manager }).filter(Write::is_judged))
}
