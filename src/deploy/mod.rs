//! What Helm, Argo CD and Flux are asked to install, as their own objects say it.

pub mod argocd;
pub mod flux;
pub mod flux_chart;

use serde_json::Value;

use crate::formats::json::Json;
use crate::install::IgnoredFields;
use crate::k8s::ObjectKey;

/// `selector` names the objects as Argo CD or Flux do. A pattern in it is taken to match anything.
fn ignored_field(selector: &Value, pointer: &str, is_certain: bool) -> IgnoredFields {
    let part = |key: &str| {
        let is_plain = |text: &&str| text.chars().all(|it| it.is_alphanumeric() || matches!(it, '-' | '.'));
        Some(selector[key].text()).filter(is_plain).unwrap_or_default().to_owned()
    };
    let objects =
        ObjectKey { group: part("group"), kind: part("kind"), namespace: part("namespace"), name: part("name") };
    let keys = pointer.split('/').filter(|key| !key.is_empty() && key.parse::<usize>().is_err());
    IgnoredFields { objects, field: keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect(), is_certain }
}
