use super::Writes;
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("release-field-dropped", Mode::Warn, &DOCS, check).reading(Writes::reads())
}

const DOCS: Docs = Docs {
    summary: "An object has a field that its kind lacks, and the write drops that field without an error.",
    symptom: "The install succeeds, and a probe, a limit or a toleration that the manifest has is not in force.",
    cause: "A client-side apply, such as Helm 3's or Argo CD's, lets the API server drop what it does not know. A Flux \
        Kustomization drops it by itself from most built-in kinds.",
    applies_to: "Helm releases and `check`. Where the write is refused for the field, as under Helm 4 and kubectl, the \
        finding is one of `release-invalid`.",
    remedy: "Correct the field's name or its indentation. For a custom resource, apply the CRD that has the field.",
    example: "
 apiVersion: v1
 kind: Service
 metadata:
   name: web
   annotations: {argocd.argoproj.io/sync-options: ServerSideApply=false}
 spec:
   ports:
     - port: 80
-      targetport: 8080
+      targetPort: 8080
",
};

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    writes.each(context, |write, context| {
        let prediction = write.prediction(context)?;
        context.report_all(prediction.dropped.iter().cloned());
        Ok(())
    })
}
