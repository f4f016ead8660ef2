//! The Helm chart, as a platform team sets it.

mod cluster;
mod lifecycle;
mod monitoring;
mod rollout;
mod values;

use serde_json::Value;

#[track_caller]
fn find<'a>(objects: &'a [Value], kind: &str, name: &str) -> &'a Value {
    objects.iter().find(|object| object["kind"] == kind && object["metadata"]["name"] == name).expect(kind)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
