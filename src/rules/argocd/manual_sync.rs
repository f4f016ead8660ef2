use crate::deploy::argocd::Application;
use crate::finding::{Finding, Mode};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("argocd-manual-sync", Mode::Off, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "An Application without automated sync.",
    symptom: "The Application shows OutOfSync, and nothing happens.",
    cause: "Argo CD syncs by itself only when `syncPolicy.automated` is a map without `enabled: false`. It is not a \
        boolean.",
    applies_to: "All versions.",
    remedy: "Add `syncPolicy.automated: {}`. Manual sync is a valid choice, so this rule is off unless you turn it \
        on.",
    example: "
 apiVersion: argoproj.io/v1alpha1
 kind: Application
 metadata: {name: runners}
 spec:
   project: default
   source: {repoURL: 'https://git.example.test/infra', path: runners}
   destination: {server: 'https://kubernetes.default.svc', namespace: default}
+  syncPolicy: {automated: {}}
",
};

fn check(application: &Application, context: &mut Context<'_>) -> Outcome {
    if !application.syncs_by_itself() {
        let message = "automated sync is off, so a change in Git waits for someone to sync it.";
        context.report(Finding::new(
            "spec.syncPolicy.automated",
            message,
            "Set syncPolicy.automated to {}, or to {prune: true, selfHeal: true}.",
        ));
    }
    Ok(())
}
