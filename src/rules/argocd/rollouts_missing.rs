use std::sync::Arc;

use super::Application;
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::{Object, kind};
use crate::rules::{Check, Context, Outcome, Rule};

pub const RULE: Rule = Rule {
    id: "argocd-rollouts-missing",
    mode: Mode::Warn,
    summary: "Rollout resources headed for this cluster, which has no Argo Rollouts.",
    symptom: "The sync fails with \"the server could not find the requested resource\" for `argoproj.io/Rollout`.",
    cause: "Argo Rollouts is installed apart from Argo CD, on each target cluster. forecheck sees Rollouts in files, \
        in a Helm release, and in an Application's `status.resources`.",
    versions: "All versions. Codefresh's runtime bundled Argo Rollouts up to 0.25.",
    remedy: "Install Argo Rollouts on the target cluster.",
    example: "
 apiVersion: argoproj.io/v1alpha1
 kind: Application
 metadata: {name: runners}
 spec:
   project: default
   source: {repoURL: 'https://git.example.test/infra', path: runners}
   destination: {server: 'https://kubernetes.default.svc', namespace: default}
 status:
   resources:
-    - {group: argoproj.io, kind: Rollout, name: web}
+    - {group: apps, kind: Deployment, name: web}
",
    check: Check::Rollouts(check),
};

const CRD: &str = "rollouts.argoproj.io";

/// An object that is, or deploys, a Rollout here. Holds the field that says so.
pub struct Rollouts(&'static str);

impl Rollouts {
    pub fn in_object(object: &Arc<Object>) -> Option<Self> {
        if object.is(kind::APPLICATION) && Application(object.clone()).is_local() {
            let mut resources = object.at("status.resources").items().iter();
            return resources
                .any(|it| it["kind"] == "Rollout" && it["group"] == "argoproj.io")
                .then_some(Self("status.resources"));
        }
        (object.kind() == "Rollout" && object.group() == "argoproj.io").then_some(Self("kind"))
    }
}

fn check(Rollouts(field): &Rollouts, context: &mut Context<'_>) -> Outcome {
    if context.facts.get(kind::CRD, "", CRD)?.is_none() {
        let message = format!("a Rollout is headed for this cluster, which lacks the CRD {CRD}.");
        context.report(Finding::new(*field, message, "Install Argo Rollouts here.").absence());
    }
    Ok(())
}
