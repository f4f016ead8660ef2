use super::RunnerSet;
use super::chart::from_values;
use crate::finding::{Finding, Mode};
use crate::formats::json::Path;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-runner-bounds", Mode::Deny, &DOCS, check)
        .also_judging(from_values(&["minRunners", "maxRunners"], check))
}

const DOCS: Docs = Docs {
    summary: "`minRunners` above `maxRunners`.",
    symptom: "No listener runs, so no job is picked up.",
    cause: "ARC's chart refuses this, but the CRD does not, and the listener rejects its own configuration.",
    applies_to: "All versions. Up to 0.11.0 the listener exits; later it is never built.",
    remedy: "Lower `minRunners` or raise `maxRunners`. Without `maxRunners` there is no upper bound.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
-  minRunners: 5
+  minRunners: 2
   maxRunners: 2
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    // For a set that is written, the CRD sees to this.
    for field in ["minRunners", "maxRunners"]
        .into_iter()
        .filter(|field| set.is_model && set["spec"][field].as_i64().is_some_and(i64::is_negative))
    {
        context.report(Finding::new(
            Path::from("spec").key(field),
            format!("{field} is negative, which the chart refuses."),
            "Set it to 0 or more.",
        ));
    }
    let bounds = set["spec"]["minRunners"].as_i64().zip(set["spec"]["maxRunners"].as_i64());
    if let Some((min, max)) = bounds.filter(|(min, max)| min > max) {
        let message = format!("minRunners is {min}, which is above the maxRunners of {max}.");
        context.report(
            Finding::new("spec.minRunners", message, format!("Lower it to {max} or less, or raise maxRunners."))
                .keyed((min, max)),
        );
    }
    Ok(())
}
