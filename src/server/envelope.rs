//! Reads an `admission.k8s.io/v1` AdmissionReview.
//!
//! The objects are parsed apart from the envelope, so that one which cannot be read does not cost the uid.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::SystemTime;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::engine::Previous;
use crate::helm;
use crate::model::tree::{self, Budget};
use crate::model::{Object, Origin, Request, Unknown, User};

pub const API_VERSION: &str = "admission.k8s.io/v1";

pub struct Admission {
    pub uid: String,
    pub request: Request,
    /// `None` for a write that is never judged.
    pub write: Result<Option<Write>, Unknown>,
}

pub struct Write {
    pub object: Arc<Object>,
    pub previous: Previous,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
struct Review<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    request: Call<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request")]
struct Call<'a> {
    uid: String,
    #[serde(borrow, default)]
    operation: Cow<'a, str>,
    sub_resource: Option<String>,
    namespace: Option<String>,
    dry_run: Option<bool>,
    user_info: Option<User>,
    object: Option<&'a RawValue>,
    old_object: Option<&'a RawValue>,
}

/// The error says why `body` is no AdmissionReview.
pub fn parse(body: &[u8]) -> Result<Admission, String> {
    let body = std::str::from_utf8(body).map_err(|error| error.to_string())?;
    let review: Review<'_> = serde_json::from_str(body).map_err(|error| error.to_string())?;
    if review.kind != "AdmissionReview" || review.api_version != API_VERSION {
        return Err(format!("expected kind AdmissionReview and apiVersion {API_VERSION}"));
    }
    let mut call = review.request;
    if call.uid.is_empty() {
        return Err("request.uid is empty".to_owned());
    }
    let request = Request {
        origin: Origin::Admission,
        namespace: call.namespace.take().unwrap_or_default(),
        dry_run: call.dry_run.unwrap_or(false),
        requester: Some(call.user_info.take().unwrap_or_default()),
        is_caller_verified: false,
        received: Some(SystemTime::now()),
    };
    Ok(Admission { write: write(&call, &request.namespace), uid: call.uid, request })
}

/// The webhook configurations leave the same writes out; this holds even if they are edited.
fn write(call: &Call<'_>, namespace: &str) -> Result<Option<Write>, Unknown> {
    let is_update = call.operation == "UPDATE";
    if !(is_update || call.operation == "CREATE") || call.sub_resource.as_ref().is_some_and(|name| !name.is_empty()) {
        return Ok(None);
    }
    let budget = Budget::default();
    let read = |raw: Option<&RawValue>, title: &str| match tree::read(raw.map_or("null", RawValue::get), &budget) {
        Ok(value) if Object::is_object(&value) => Ok(Arc::new(Object::new(value, namespace))),
        Ok(_) => Err(Unknown(format!("the review's {title} is no Kubernetes object"))),
        Err(error) => Err(Unknown(format!("the review's {title} cannot be read: {error}"))),
    };
    let object = read(call.object, "object")?;
    let starts_release = !is_update && matches!(object.label("status"), "pending-install" | "pending-upgrade");
    if object.is_terminating() || (helm::is_storage(&object) && !starts_release) {
        return Ok(None);
    }
    let previous = if is_update { Previous::Given(read(call.old_object, "oldObject")?) } else { Previous::None };
    Ok(Some(Write { object, previous }))
}
