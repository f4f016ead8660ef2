//! Reads and changes forecheck's own two webhook configurations.

use http::StatusCode;
use kube::core::params::{Patch, PatchParams};
use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::source::api::{self, Api};

pub const NAME: &str = "forecheck";
pub const KINDS: [&Kind; 2] = [kind::VALIDATING_WEBHOOKS, kind::MUTATING_WEBHOOKS];

/// One for each of [`KINDS`]. A missing one is no error, because deleting it is how an operator turns the webhook off.
pub type Read = [Result<Option<Object>, api::Error>; 2];

pub async fn read(api: &Api) -> Read {
    let [validating, mutating] = KINDS.map(|kind| api.get(kind, "", NAME));
    tokio::join!(validating, mutating).into()
}

/// `changes` go into the `clientConfig` of each entry in turn.
///
/// Returns what is stored afterwards, or `None` if there was nothing to change or someone else has written first.
pub async fn patch(
    api: &Api,
    kind: &Kind,
    configuration: &Object,
    changes: Vec<Option<Value>>,
) -> Result<Option<Object>, api::Error> {
    if changes.iter().all(Option::is_none) {
        return Ok(None);
    }
    // A strategic merge patch matches webhooks by name. Listing all of them keeps their order.
    let entry = |(webhook, change): (&Value, Option<Value>)| json!({"name": webhook["name"], "clientConfig": change.unwrap_or_else(|| json!({}))});
    let webhooks: Value = configuration["webhooks"].items().iter().zip(changes).map(entry).collect();
    let version = configuration.at("metadata.resourceVersion");
    let patch = Patch::Strategic(json!({"metadata": {"resourceVersion": version}, "webhooks": webhooks}));
    match api.patch(&api::collection(kind, ""), NAME, &PatchParams::default(), &patch).await {
        Err(error) if error.is(StatusCode::CONFLICT) => Ok(None),
        stored => Ok(Some(Object::new(stored?, ""))),
    }
}
