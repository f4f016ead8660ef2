use super::Writes;
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("release-conflict", Mode::Warn, &DOCS, check).about_the_write().reading(Writes::reads())
}

const DOCS: Docs = Docs {
    summary: "A server-side apply would stop at a field that another manager owns.",
    symptom: "The upgrade stops half way with \"Apply failed with 1 conflict\".",
    cause: "Helm 4 applies on the server. A field that `kubectl scale`, `kubectl edit` or a controller has changed \
        since belongs to that program, and Helm does not take it back unless it is told to.",
    applies_to: "Helm releases and `check --cluster`. The rule never denies, since `--force-conflicts` leaves no trace \
        in Helm's record. It is silent under Flux and Argo CD, which always force.",
    remedy: "Upgrade with `--force-conflicts`, or remove the field from the manifest.",
    example: "
 # In the cluster:
 apiVersion: apps/v1
 kind: Deployment
 metadata:
   name: web
   namespace: default
   managedFields:
     - {manager: helm, operation: Apply, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {}}}}
     - {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {'f:spec': {'f:replicas': {}}}}
 spec:
   replicas: 5
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec: {containers: [{name: web, image: web}]}
 ---
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
-  replicas: 2
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec: {containers: [{name: web, image: web}]}
",
};

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    writes.each(context, |write, context| {
        let prediction = write.prediction(context)?;
        context.report_all(prediction.conflicts.iter().cloned());
        Ok(())
    })
}
