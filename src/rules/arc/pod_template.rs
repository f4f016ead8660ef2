use super::RunnerSet;
use super::chart::SetChart;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::install::Step;
use crate::model::pod::{
    self,
    resources::{self, LIMIT_RANGES},
};
use crate::model::validation;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-pod-template", Mode::Deny, &DOCS, check)
        .also_judging(check_values)
        .reading([Read::Catalog(&LIMIT_RANGES)])
}

const DOCS: Docs = Docs {
    summary: "A runner template whose pods the API server would refuse.",
    symptom: "EphemeralRunners are marked Failed with \"Failed to create the pod\", and keep their slots.",
    cause: "The CRD checks only the shape of the template. A container without an image, a mount without a volume, an \
        invalid label and all else that a Deployment would be refused for are refused only in the pod.",
    applies_to: "All versions. In the chart's values the rule also warns of a container that the chart drops.",
    remedy: "Correct the field that the message names. If another webhook completes your pods, skip this rule.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers:
         - name: runner
           image: ghcr.io/actions/actions-runner:latest
           command: [/home/runner/run.sh]
           volumeMounts: [{name: work, mountPath: /home/runner/_work}]
+      volumes: [{name: work, emptyDir: {}}]
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    // arc-runner-container reports a template without containers.
    if set.pod()["containers"].is_truthy() {
        let world = context.world;
        let may_get_limits = || {
            !set.has_namespace()
                || !resources::limit_ranges(world, set.namespace(), &Step::Done).is_ok_and(|all| all.is_empty())
        };
        let findings = validation::of_pod(set.at("spec.template.metadata"), set.pod(), may_get_limits);
        context.report_under(&"spec.template".into(), findings);
    }
    Ok(())
}

fn check_values(chart: &SetChart, context: &mut Context<'_>) -> Outcome {
    let check_all = |set: &RunnerSet, context: &mut Context<'_>| {
        let (mode, given) = (chart.release.shown("containerMode"), chart.release.shown("template.spec"));
        if let Some((index, _)) = given["containers"].named("dind").filter(|_| mode["type"] == "dind") {
            let message = "with containerMode dind the chart drops this container, and renders its own dind.";
            let remedy = "To change that container, remove containerMode and write the whole template.";
            context.report(
                Finding::new(Path::from("spec.template.spec.containers").index(index), message, remedy).doubt(),
            );
        }
        if mode["type"] == "kubernetes"
            && !mode["kubernetesModeWorkVolumeClaim"].is_truthy()
            && given["volumes"].named("work").is_none()
        {
            chart.release.values.get("template.spec.volumes")?;
            let message = "containerMode kubernetes needs kubernetesModeWorkVolumeClaim, or else the chart renders an invalid volume.";
            let remedy = "Give it accessModes and resources, or add a volume named work to the template.";
            // A values file is often one of several.
            let finding = Finding::new("spec.containerMode.kubernetesModeWorkVolumeClaim", message, remedy);
            context.report(
                finding.doubt_if(
                    chart.release.holder.is_none() || chart.release.values.may_change("template.spec.volumes"),
                ),
            );
        }
        // In a set that is written, the CRD sees to the types.
        for container in pod::containers(set.pod()) {
            let variables = container.value["env"].items().iter().enumerate();
            for (index, _) in variables.filter(|(_, it)| it["value"].is_number() || it["value"].is_boolean()) {
                let path = Path::from("spec.template.spec").join(container.path()).key("env").index(index).key("value");
                context.report(Finding::new(path, "a variable's value has to be text.", "Put it in quotes."));
            }
        }
        check(set, context)
    };
    chart.judge(&["template.spec.containers"], check_all, context)
}
