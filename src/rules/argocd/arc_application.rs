use crate::deploy::argocd::Application;
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::wording::{count, list, quote};
use crate::install::ChartRelease;
use crate::k8s::{Image, kind, selector};
use crate::model::pod;
use crate::rules::arc::{ChartControllers, Controller, ControllerChart, RUNNER_SETS};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-arc-application", Mode::Warn, &DOCS, check)
        .also_judging(deletions)
        .reading(ChartControllers::reads())
        .reading(Controller::reads())
        .reading([Read::Catalog(&RUNNER_SETS), Read::get(kind::CONFIG_MAP), Read::list(kind::DEPLOYMENT)])
}

const DOCS: Docs = Docs {
    summary: "An Application for one of ARC's charts that cannot render, cannot sync, or gets runner sets deleted.",
    symptom: "The Application shows \"No gha-rs-controller deployment found\" or \"metadata.annotations: Too long\", \
        or it recreates its set or listener in a loop.",
    cause: "The set chart finds the controller by a live lookup, which Argo CD does not make. The controller chart's \
        CRDs are too large for client-side apply. A set's labels are copied to its listener, which label \
        tracking then prunes. And the two charts' versions must suit each other.",
    applies_to: "ARC 0.5.0 and later; label copying from 0.9.2. Argo CD tracks by label by default before 3.0.",
    remedy: "Set `controllerServiceAccount.name` and `.namespace` for the set chart, and `ServerSideApply=true` for \
        the controller chart. Keep both charts at one version, and use annotation tracking.",
    example: "
 apiVersion: argoproj.io/v1alpha1
 kind: Application
 metadata: {name: runners}
 spec:
   project: default
   source:
     repoURL: ghcr.io/actions/actions-runner-controller-charts
     chart: gha-runner-scale-set
     targetRevision: 0.14.2
     helm:
       valuesObject:
         githubConfigUrl: https://github.com/example-org
         githubConfigSecret: github-token
+        controllerServiceAccount: {name: arc-gha-rs-controller, namespace: arc-systems}
   destination: {server: 'https://kubernetes.default.svc', namespace: default}
",
};

fn check(application: &Application, context: &mut Context<'_>) -> Outcome {
    let releases = application.releases(|chart| chart.starts_with("gha-runner-scale-set"), context.install);
    context.each(releases, |release, context| match release.chart.trim_end_matches("-experimental") {
        "gha-runner-scale-set" => {
            context.each([account, set_version, pruning], |check, context| check(application, &release, context))
        }
        "gha-runner-scale-set-controller" => controller_chart(application, &release, context),
        _ => Ok(()),
    })
}

fn account(_: &Application, release: &ChartRelease, context: &mut Context<'_>) -> Outcome {
    let values = &release.values;
    if !values.get("controllerServiceAccount.name")?.is_truthy()
        || !values.get("controllerServiceAccount.namespace")?.is_truthy()
    {
        let message = "controllerServiceAccount needs a name and a namespace, because Argo CD cannot make the lookup with \
            which the chart finds the controller.";
        let remedy = "Set its name and namespace to the controller's ServiceAccount.";
        context.report(Finding::new("controllerServiceAccount", message, remedy).within(values.within.clone()));
    }
    Ok(())
}

fn set_version(application: &Application, release: &ChartRelease, context: &mut Context<'_>) -> Outcome {
    let Some(version) = release.version.filter(|_| application.is_local()) else { return Ok(()) };
    let namespace = application.destination_namespace();
    // arc-version-mismatch compares it with the controllers of the input.
    if !ChartControllers::of_local_namespace(namespace, context).is_empty() {
        return Ok(());
    }
    let mut controllers = Controller::covering(namespace, context)?;
    controllers.retain(|controller| !controller.is_in(context.install));
    for controller in controllers {
        if let Some(build) = controller.build.as_ref().filter(|_| controller.keeps(&version.to_string()) == Ok(false)) {
            let message =
                format!("the chart is at {version}, but {controller} keeps only sets labelled {}.", build.demand());
            context.report(Finding::new(release.version_field.clone(), message, format!("Use {}.", build.version)));
        }
    }
    Ok(())
}

fn pruning(application: &Application, release: &ChartRelease, context: &mut Context<'_>) -> Outcome {
    let copies_labels = release.version.is_none_or(|version| version >= Version(0, 9, 2));
    if !copies_labels || application.at("spec.syncPolicy.automated.prune") != true || !application.is_local() {
        return Ok(());
    }
    let Some(label) = tracking_label(application.namespace(), context)? else { return Ok(()) };
    let excludes = |controller: &Controller| {
        pod::flags(controller.container(), "exclude-label-propagation-prefix").any(|prefix| label.starts_with(prefix))
    };
    if !Controller::covering(application.destination_namespace(), context)?.iter().any(excludes) {
        let message = format!(
            "Argo CD tracks by the label {}, which ARC copies to the listener, so the listener \
             would be pruned in a loop.",
            quote(&label)
        );
        let remedy = "Set application.resourceTrackingMethod: annotation in argocd-cm, or add the label to \
            excludeLabelPropagationPrefixes in the controller's chart.";
        context.report(Finding::new("spec.syncPolicy.automated.prune", message, remedy));
    }
    Ok(())
}

/// The label by which the Argo CD in `namespace` tracks its objects, if it is known to use one.
fn tracking_label(namespace: &str, context: &Context<'_>) -> Result<Option<String>, Unknown> {
    let Some(settings) = context.world.get(kind::CONFIG_MAP, namespace, "argocd-cm")? else { return Ok(None) };
    let uses_label = match settings["data"]["application.resourceTrackingMethod"].text() {
        "" => {
            let labels = selector::having(&[
                ("app.kubernetes.io/part-of", &["argocd"]),
                ("app.kubernetes.io/component", &["server"]),
            ]);
            let servers = context.world.list(kind::DEPLOYMENT, namespace, &labels).complete()?;
            let mut tags = servers
                .iter()
                .filter_map(|server| Image::parse(server.at("spec.template.spec.containers")[0]["image"].text()).tag);
            tags.any(|tag| Version::parse(tag).is_some_and(|version| version.0 == 2))
        }
        method => method == "label",
    };
    Ok(uses_label
        .then(|| settings["data"]["application.instanceLabelKey"].text_or("app.kubernetes.io/instance").to_owned()))
}

fn controller_chart(application: &Application, release: &ChartRelease, context: &mut Context<'_>) -> Outcome {
    let avoids_annotation =
        application.has_sync_option("ServerSideApply=true") || application.has_sync_option("Replace=true");
    if !avoids_annotation && release.field.value_in(application).at("helm.skipCrds") != true {
        let message = "ARC's CRDs are too large for client-side apply.";
        context.report(Finding::new("spec.syncPolicy.syncOptions", message, "Add ServerSideApply=true."));
    }
    Ok(())
}

fn deletions(chart: &ControllerChart, context: &mut Context<'_>) -> Outcome {
    if chart.0.application().is_some()
        && let Some((build, doomed)) = chart.deletions(context)?
    {
        let sets = count(doomed.len(), "runner set");
        let message = format!("a controller at {} would delete {sets}: {}.", build.version, list(&doomed));
        context.report(Finding::new(
            chart.version_field(),
            message,
            "Follow `forecheck explain arc-controller-upgrade`.",
        ));
    }
    Ok(())
}
