//! What is known of a kustomization even though its build has failed.

use super::batch::Batch;
use super::build::job::{Job, Recipe};
use super::{Run, chart_values};
use crate::collect::items::Item;
use crate::formats::json::Json;
use crate::input::{Home, references};
use crate::install::Tool;
use crate::k8s::Object;

/// Rules ask only whether objects of these kinds exist, or which Secret they make. A patch seldom changes that.
const KINDS_THAT_COUNT: [&str; 11] = [
    "AppProject",
    "Certificate",
    "ClusterIssuer",
    "ClusterSecretStore",
    "ExternalSecret",
    "Gateway",
    "GatewayClass",
    "Issuer",
    "SealedSecret",
    "SecretStore",
    "ServiceAccount",
];

/// Stands in for what `job` would have applied.
pub fn stand_in(job: &Job, batch: &mut Batch, run: &Run<'_>) {
    batch.is_incomplete = true;
    let folder = match &job.recipe {
        Recipe::Kustomize(overlay) => Some(&overlay.folder),
        // The files of a plugin end with its folder.
        Recipe::Impossible { files, .. } => files.last(),
        _ => None,
    };
    let own = folder.and_then(|folder| run.cache.kustomization(folder));
    let layers = own.map(|own| own.closure(run.cache)).unwrap_or_default();
    batch.items.extend(chart_values::in_kustomizations(&layers, run));
    let of_job = if job.namespace.is_empty() { run.options.namespace } else { &job.namespace };
    for layer in &layers {
        let namespace = layers[0].value["namespace"].text_or(layer.value["namespace"].text_or(of_job));
        let charts = layer.value["helmCharts"].items().iter().map(|chart| chart["namespace"].text_or(namespace));
        let has_remote_base = layer.value["resources"].items().iter().any(|it| references::is_remote(it.text()));
        batch.unrendered.extend(charts.chain(has_remote_base.then_some(namespace)).map(str::to_owned));
        for path in &layer.resources {
            let documents = run.cache.documents(path);
            let counted = documents.iter().filter(|document| KINDS_THAT_COUNT.contains(&document.value["kind"].text()));
            let objects = counted.map(|document| Object::new(document.value.clone(), namespace));
            batch
                .companions
                .extend(objects.map(|object| Item::object(&object, Tool::Files, Home::Whole(path.clone()).into())));
        }
    }
}
