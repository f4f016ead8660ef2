use crate::deploy::argocd::{APPLICATION, Application};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::rules::{Context, Docs, Input, Objects, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-rollouts-missing", Mode::Warn, &DOCS, check).reading([Read::get(kind::CRD)])
}

const DOCS: Docs = Docs {
    summary: "Rollout resources headed for this cluster, which has no Argo Rollouts.",
    symptom: "The sync fails with \"the server could not find the requested resource\" for `argoproj.io/Rollout`.",
    cause: "Argo Rollouts is installed apart from Argo CD, on each target cluster. forecheck sees Rollouts in files, \
        in a Helm release, and in an Application's `status.resources`.",
    applies_to: "All versions. Codefresh's runtime bundled Argo Rollouts up to 0.25.",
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
};

const ROLLOUT: &Kind = &Kind::new("argoproj.io/v1alpha1", "Rollout", "rollouts");
const CRD: &str = "rollouts.argoproj.io";

/// An object that is, or deploys, a Rollout here. The text is the path of the field that shows it.
struct Rollouts(&'static str);

impl View for Rollouts {
    fn triggers() -> Vec<Trigger> {
        // A Rollout cannot be in the cluster without its CRD, so only those in files and releases are judged.
        vec![
            Trigger::Object(Objects::of(APPLICATION).when(deploys_rollout)),
            Trigger::Object(Objects::of(ROLLOUT).not_judged_alone().not_audited()),
        ]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let Some(object) = input.object() else { return Ok(Vec::new()) };
        if object.is(ROLLOUT) {
            return Ok(vec![Self("kind")]);
        }
        if Application(object.clone()).is_local() { Ok(vec![Self("status.resources")]) } else { Ok(Vec::new()) }
    }
}

fn deploys_rollout(application: &Object) -> bool {
    let mut resources = application.at("status.resources").items().iter();
    resources.any(|resource| resource["kind"] == *ROLLOUT.name && resource["group"] == ROLLOUT.group())
}

fn check(Rollouts(field): &Rollouts, context: &mut Context<'_>) -> Outcome {
    if context.world.get(kind::CRD, "", CRD)?.is_none() {
        let message = format!("a Rollout is headed for this cluster, which lacks the CRD {CRD}.");
        context.report(Finding::new(*field, message, "Install Argo Rollouts in this cluster.").absence());
    }
    Ok(())
}
