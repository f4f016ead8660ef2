use super::RunnerSet;
use super::config_target::{FIELD, Target};
use super::controller::Controller;
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::k8s::names;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;

pub fn rule() -> Rule {
    Rule::new("arc-name", Mode::Deny, &DOCS, check).reading(Controller::reads())
}

const DOCS: Docs = Docs {
    summary: "A set or repository name that the controller cannot turn into a label.",
    symptom: "No listener appears. The controller logs that a label value is invalid.",
    cause: "The listener's name is the set's plus 18 characters, and becomes a label value of at most 63. The owner \
        and repository become label values too.",
    applies_to: "All versions for the length. Before 0.11.0, a repository name may not start or end with `.`, `-` or \
        `_`.",
    remedy: "Keep the set's name to 45 characters; `runnerScaleSetName` can hold a longer one for `runs-on`. For such \
        a repository, use ARC 0.11.0 or later.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
-  name: linux-runners-for-the-payments-platform-staging
+  name: linux-runners-for-the-payments-platform-stage
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:latest'}]
",
};

const MAX_LENGTH: usize = 45;

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if set.name().len() > MAX_LENGTH {
        let message =
            format!("it has {} characters, and the listener's labels have room for {MAX_LENGTH}.", set.name().len());
        context.report(Finding::new(
            "metadata.name",
            message,
            "Shorten it. spec.runnerScaleSetName can keep the long name for runs-on.",
        ));
    }
    let Ok(target) = Target::of(set) else { return Ok(()) };
    for name in std::iter::once(target.first).chain(target.second).filter(|name| !name.contains('%')) {
        // The controller cuts a long name and ends it with letters, and from 0.11.0 trims a short one.
        let cut = name.get(..58).filter(|_| name.len() > 63).map(|start| format!("{start}-trim"));
        if names::is_label_value(cut.as_deref().unwrap_or(name)) {
            continue;
        }
        if cut.is_some() || !names::is_label_value(name.trim_matches(['-', '_', '.'])) {
            let message = format!("the controller cannot make a label of {}.", quote(name));
            context.report(Finding::new(
                FIELD,
                message,
                "Check the name, or register the runners with the organisation.",
            ));
            continue;
        }
        let controllers = Controller::covering(set.namespace(), context)?;
        for controller in
            controllers.iter().filter(|it| it.release().is_some_and(|release| release < Version(0, 11, 0)))
        {
            let message = format!("{controller} is older than 0.11.0, and cannot make a label of {}.", quote(name));
            let finding = Finding::new(FIELD, message, "Upgrade ARC, or register the runners with the organisation.");
            context.report(finding.doubt_if(controller.enforced_build(set.namespace()).is_none()));
        }
    }
    Ok(())
}
