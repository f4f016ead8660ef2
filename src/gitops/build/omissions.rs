//! Builds the local part of a kustomization that also has a remote base or a plugin.

use std::rc::Rc;

use serde_json::Value;

use crate::formats::json::Json;
use crate::gitops::Run;
use crate::input::kustomization::Kustomization;
use crate::input::references;

/// kustomize fails if one of these finds no object.
const NEED_THEIR_TARGET: [&str; 5] = ["patchesStrategicMerge", "patchesJson6902", "replacements", "replicas", "vars"];

/// Takes out of `value` the references that were blanked, and all that would fail without the objects that are left out.
///
/// Returns whether the objects that remain may differ from the real ones.
pub fn trim(value: &mut Value, kustomization: &Kustomization, lacks_config: bool, run: &Run<'_>) -> bool {
    let is_blank = |entry: &Value| entry == "" || entry["path"] == "";
    let mut is_altered = lacks_config && value["transformers"].is_truthy();
    let lacks_objects = std::cell::LazyCell::new(|| {
        let included = kustomization.included.iter().filter_map(|folder| run.cache.kustomization(folder));
        let layers: Vec<Rc<Kustomization>> = included.flat_map(|base| base.closure(run.cache)).collect();
        layers.iter().map(|layer| &**layer).chain([kustomization]).any(|layer| leaves_out_objects(layer, run))
    });
    let Some(fields) = value.as_object_mut() else { return false };
    fields.retain(|field, _| field != "helmCharts" && field != "helmGlobals");
    for (field, entries) in fields.iter_mut().filter_map(|(field, value)| Some((field.as_str(), value.as_array_mut()?)))
    {
        let needs_target = |entry: &Value| match field {
            "patches" => entry["target"].is_null(),
            "configMapGenerator" | "secretGenerator" => matches!(entry["behavior"].text(), "merge" | "replace"),
            _ => NEED_THEIR_TARGET.contains(&field),
        };
        let before = entries.len();
        entries.retain(|entry| !(is_blank(entry) || (needs_target(entry) && *lacks_objects)));
        is_altered |= entries.len() < before && !["resources", "bases", "generators"].contains(&field);
    }
    if kustomization.value["helmCharts"].is_truthy() {
        // kustomize refuses a kustomization that says nothing.
        fields.entry("resources").or_insert_with(|| Value::Array(Vec::new()));
    }
    is_altered
}

fn leaves_out_objects(layer: &Kustomization, run: &Run<'_>) -> bool {
    let named = ["resources", "bases", "components"].into_iter().flat_map(|field| layer.value[field].items());
    let mut remote = named.map(Json::text).filter(|reference| references::is_remote(reference));
    let has_plugin = |generator: &Value| {
        let file = run.cache.file(&layer.folder.join(generator.text()));
        !file.as_ref().map_or(generator.text(), |file| &file.text).contains("builtin")
    };
    layer.value["helmCharts"].is_truthy()
        || remote.any(|address| run.tools.permit(address).is_err())
        || layer.value["generators"].items().iter().any(has_plugin)
}
