//! What Helm, Argo CD and Flux are asked to install, as their own objects say it.

pub mod argocd;
pub mod flux;
pub mod flux_chart;

use serde_json::Value;

use crate::formats::json::Json;
use crate::k8s::{Object, ObjectKey};

/// The objects that a selector of Argo CD's or Flux's names. A pattern is taken to match anything.
fn selected_objects(selector: &Value) -> ObjectKey {
    let part = |key: &str| {
        let is_plain = |text: &&str| text.chars().all(|it| it.is_alphanumeric() || matches!(it, '-' | '.'));
        Some(selector[key].text()).filter(is_plain).unwrap_or_default().to_owned()
    };
    ObjectKey { group: part("group"), kind: part("kind"), namespace: part("namespace"), name: part("name") }
}

/// The keys of a JSON pointer, without its indexes.
fn pointer_keys(pointer: &str) -> Vec<String> {
    let keys = pointer.split('/').filter(|key| !key.is_empty() && key.parse::<usize>().is_err());
    keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect()
}

/// Whether a live object asks Flux or Argo CD not to prune it.
pub fn is_kept(object: &Object) -> bool {
    let is_disabled =
        |name: &str| [object.annotation(name), object.label(name)].iter().any(|it| it.eq_ignore_ascii_case("disabled"));
    is_disabled("kustomize.toolkit.fluxcd.io/prune")
        || is_disabled("kustomize.toolkit.fluxcd.io/reconcile")
        || object.annotation("argocd.argoproj.io/sync-options").contains("Prune=")
}
