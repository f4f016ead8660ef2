//! Reads an `admission.k8s.io/v1` AdmissionReview.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::SystemTime;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::engine::{Previous, Task};
use crate::helm;
use crate::json::tree::{self, Budget, Inline};
use crate::k8s::{Object, User};
use crate::unknown::Unknown;
use crate::world::{Origin, Request};

pub const API_VERSION: &str = "admission.k8s.io/v1";
/// The objects in a body of this size cannot come near the memory budget.
const SMALL_BODY: usize = 64 << 10;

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
struct Review<'a, O> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    request: Call<'a, O>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request")]
struct Call<'a, O> {
    uid: String,
    #[serde(borrow, default)]
    operation: Cow<'a, str>,
    sub_resource: Option<String>,
    namespace: Option<String>,
    dry_run: Option<bool>,
    user_info: Option<User>,
    object: Option<O>,
    old_object: Option<O>,
}

/// The error says why `body` is no AdmissionReview.
pub fn parse(body: &[u8], task: Task) -> Result<Admission, String> {
    let body = std::str::from_utf8(body).map_err(|error| error.to_string())?;
    let in_one_pass = match task {
        _ if body.len() > SMALL_BODY => None,
        Task::Repair => parse_with(body, |object: Inline<true>| Ok(object.0)).ok(),
        _ => parse_with(body, |object: Inline<false>| Ok(object.0)).ok(),
    };
    // Read apart from the envelope, an object that cannot be read does not cost the uid.
    let budget = Budget::default();
    in_one_pass.map_or_else(|| parse_with(body, |raw: &RawValue| tree::read(raw.get(), &budget)), Ok)
}

fn parse_with<'a, O: Deserialize<'a>>(
    body: &'a str,
    read: impl Fn(O) -> serde_json::Result<Value>,
) -> Result<Admission, String> {
    let review: Review<'_, O> = serde_json::from_str(body).map_err(|error| error.to_string())?;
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
    Ok(Admission { write: write(&mut call, &request.namespace, read), uid: call.uid, request })
}

/// The webhook configurations leave the same writes out; this holds even if they are edited.
fn write<O>(
    call: &mut Call<'_, O>,
    namespace: &str,
    read: impl Fn(O) -> serde_json::Result<Value>,
) -> Result<Option<Write>, Unknown> {
    let is_update = call.operation == "UPDATE";
    if !(is_update || call.operation == "CREATE") || call.sub_resource.as_ref().is_some_and(|name| !name.is_empty()) {
        return Ok(None);
    }
    let read = |object: Option<O>, title: &str| match object.map_or(Ok(Value::Null), &read) {
        Ok(value) if Object::is_object(&value) => Ok(Arc::new(Object::new(value, namespace))),
        Ok(_) => Err(Unknown::because(format!("the review's {title} is no Kubernetes object"))),
        Err(error) => Err(Unknown::because(format!("the review's {title} cannot be read: {error}"))),
    };
    let object = read(call.object.take(), "object")?;
    let starts_release = !is_update && matches!(object.label("status"), "pending-install" | "pending-upgrade");
    if object.is_terminating() || (helm::is_storage(&object) && !starts_release) {
        return Ok(None);
    }
    let previous = if is_update { Previous::Given(read(call.old_object.take(), "oldObject")?) } else { Previous::None };
    Ok(Some(Write { object, previous }))
}
