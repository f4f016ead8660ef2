//! The chart that a Flux HelmRelease installs, and the values that the repository has for it.

use serde_json::Value;

use super::source::Source;
use crate::collect::items::Item;
use crate::deploy::flux::{HelmRelease, values_key};
use crate::deploy::flux_chart::FluxChart;
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::gitops::build::chart::{CHART_FILE, Chart, ChartSource, ValueOrigins};
use crate::gitops::build::dependencies;
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::build::remote_chart::RemoteChart;
use crate::gitops::deployer::{self, Deployer, Plan, Surroundings};
use crate::input::FieldSource;
use crate::install::{Owner, Tool};
use crate::k8s::{Kind, kind};
use crate::unknown::Unknown;

const HIDDEN_VALUES: &str = "Some of its chart's values are in a Secret, or are not in the repository.";
/// What a template can learn only in the cluster.
const LIVE_WORDS: [&str; 4] = ["lookup ", ".Release.IsInstall", ".Release.IsUpgrade", ".Release.Revision"];
const HOOKS_AT_INSTALL: &str = "Its HelmRelease leaves the chart's hooks out of an upgrade.";
/// The fields that are modelled, for each map of a HelmRelease.
const MODELLED: [(&str, &str); 4] = [
    (
        "spec",
        "chart chartRef commonMetadata dependsOn driftDetection healthCheckExprs install interval kubeConfig maxHistory \
         persistentClient postRenderers releaseName rollback serviceAccountName storageNamespace \
         suspend targetNamespace test timeout uninstall upgrade values valuesFrom waitStrategy",
    ),
    (
        "spec.chart.spec",
        "chart ignoreMissingValuesFiles interval reconcileStrategy sourceRef valuesFiles verify version",
    ),
    ("spec.install", ACTION),
    ("spec.upgrade", ACTION),
];
const ACTION: &str = "chartNameChangeStrategy cleanupOnFail crds createNamespace disableHooks disableOpenAPIValidation \
    disableSchemaValidation disableTakeOwnership disableWait disableWaitForJobs force remediation replace \
    serverSideApply skipCRDs strategy timeout";

/// `item` is the HelmRelease, which learns where else its values and its chart's version can be changed.
pub fn plan(deployer: &Deployer, item: &mut Item, around: Surroundings<'_>) -> Plan {
    let run = around.run;
    let spec = &deployer.object["spec"];
    let helm_release = HelmRelease(&deployer.object);
    let namespace = helm_release.target_namespace();
    let owner = Owner::new(Tool::Helm, namespace, &helm_release.release_name());
    let mut plan = deployer.plan(owner.clone(), deployer.flux_destination());
    plan.batch.options = helm_release.apply_options();
    plan.batch.skips_hooks = spec.at("install.disableHooks") == true;
    if spec.at("install.createNamespace") == true {
        plan.batch.create_namespace(namespace, &Value::Null);
    }
    plan.suspect_other_fields(deployer, &MODELLED, around.known);
    let references = referenced_values(deployer, around);
    item.origin.overrides.extend(references.overrides(&"spec.values".into()));
    if let Some((_, origin)) = deployer.referent(&spec["chartRef"], around.known) {
        item.origin.overrides.push(("spec.chartRef".into(), FieldSource::new(origin, "spec.ref.tag")));
    }

    let mut origins = ValueOrigins::default();
    let mut files = Vec::new();
    let names = spec.at("chart.spec.valuesFiles").items();
    let mut source = remote_chart(deployer, around).map(ChartSource::Remote);
    if source.is_some() {
        files.extend(names.iter().map(|_| None));
    } else if spec.at("chart.spec.sourceRef.kind") != "HelmRepository" {
        let git = Source::named(spec.at("chart.spec.sourceRef"), deployer, &mut plan, around);
        let path = spec.at("chart.spec.chart").text();
        let folder = git.resolve(path);
        let missing = |path: &str, field: Path| git.checkout.missing(path, deployer.origin.at(field), run);
        if folder.is_none() && git.is_this_repository(path) {
            let recipe =
                Recipe::Impossible { failure: missing(path, "spec.chart.spec.chart".into()), files: Vec::new() };
            plan.jobs.push(Job::new(owner, &deployer.origin, recipe));
            return plan;
        }
        source = folder.filter(|folder| folder.join(CHART_FILE).is_file()).map(ChartSource::Local);
        for (index, name) in names.iter().map(Json::text).enumerate().filter(|_| source.is_some()) {
            let path = git.resolve(name).or_else(|| git.checkout.refused(name));
            if path.is_some() || spec.at("chart.spec.ignoreMissingValuesFiles") != true {
                if path.is_none() {
                    origins.refusal = Some(missing(name, Path::from("spec.chart.spec.valuesFiles").index(index)));
                }
                files.push(path.and_then(|path| origins.read(&path, run)));
            }
        }
    }
    let Some(source) = source else {
        let problem = "was not rendered, because neither its chart nor its source is in this repository";
        plan.leave_unrendered(deployer, namespace, problem, run);
        return plan;
    };
    origins.sources.extend(references.sources);
    origins.add(FieldSource::new(&deployer.origin, "spec.values"));
    let replaces_defaults = !files.is_empty();
    // A Secret's values would show in messages.
    let get = |kind: &Kind, name: &str| {
        let holder = around.known.get(&deployer.home, &kind.name, deployer.object.namespace(), name);
        let holder = holder.filter(|_| kind == kind::CONFIG_MAP).map(|(holder, _)| Some(holder));
        holder.ok_or_else(|| Unknown::because(HIDDEN_VALUES))
    };
    let release = helm_release.release(FluxChart::default(), files, false, get);
    let has_crds = spec.at("install.crds") != "Skip" && spec.at("install.skipCRDs") != true;
    let post_renderers = spec["postRenderers"].items().iter().map(|renderer| renderer["kustomize"].clone()).collect();
    let validates = ["install", "upgrade"].iter().all(|action| spec[action]["disableSchemaValidation"] != true);
    let chart =
        Chart { replaces_defaults, validates, post_renderers, ..Chart::new(source, release, origins, has_crds) };
    add_doubts(&chart, deployer, &mut plan, around);
    let job = Job::new(owner, &deployer.origin, Recipe::of_chart(chart, run));
    plan.jobs.push(Job { namespace: namespace.to_owned(), common_metadata: spec["commonMetadata"].clone(), ..job });
    plan
}

fn add_doubts(chart: &Chart, deployer: &Deployer, plan: &mut Plan, Surroundings { run, .. }: Surroundings<'_>) {
    let spec = &deployer.object["spec"];
    let namespace = &chart.release.namespace;
    plan.batch.options.renders_in_cluster = chart.may_mention(&LIVE_WORDS, run);
    match &chart.source {
        ChartSource::Remote(remote) => {
            if let Err(reason) = remote.permit(run) {
                plan.leave_unrendered(deployer, namespace, &deployer::not_rendered(&remote.name, &reason), run);
            }
        }
        ChartSource::Local(folder) => {
            for (dependency, reason) in dependencies::unfetchable(folder, run) {
                let problem = format!("was rendered without its dependency {}, because {reason}", dependency.alias);
                plan.leave_unrendered(deployer, namespace, &problem, run);
                plan.batch.doubt(dependencies::WITHOUT_DEPENDENCIES);
            }
        }
    }
    let mut has_hidden_values = !chart.release.values.is_whole();
    chart.release.values.shown.for_each_text(&mut |text| {
        has_hidden_values |= text.starts_with("ENC[") || (text.starts_with("${") && placeholder::is_in_text(text));
    });
    let doubts = [
        (has_hidden_values && chart.origins.refusal.is_none(), HIDDEN_VALUES),
        (spec.at("upgrade.disableHooks") == true && !plan.batch.skips_hooks, HOOKS_AT_INSTALL),
    ];
    doubts.into_iter().filter(|(holds, _)| *holds).for_each(|(_, doubt)| plan.batch.doubt(doubt));
    // Nothing of a chart that is not rendered is judged by these.
    if !matches!(&chart.source, ChartSource::Remote(remote) if remote.permit(run).is_err()) {
        let renderers = (0..chart.post_renderers.len()).map(|index| Path::from("spec.postRenderers").index(index));
        let of_renderers = renderers.map(|renderer| (renderer.key("kustomize"), "images patches"));
        for (path, modelled) in
            MODELLED.map(|(path, modelled)| (Path::from(path), modelled)).into_iter().chain(of_renderers)
        {
            plan.doubt_other_fields(deployer, path, modelled, run);
        }
    }
}

/// Where the ConfigMaps of `valuesFrom` are written.
fn referenced_values(deployer: &Deployer, around: Surroundings<'_>) -> ValueOrigins {
    let source = |reference: &Value| {
        let (_, origin) = deployer.referent(reference, around.known).filter(|_| reference["kind"] == "ConfigMap")?;
        let target = reference["targetPath"].as_str().map(Path::from).unwrap_or_default();
        Some((target, FieldSource::new(origin, Path::from("data").key(values_key(reference)))))
    };
    let sources = deployer.object.at("spec.valuesFrom").items().iter().filter_map(source).collect();
    ValueOrigins { sources, ..ValueOrigins::default() }
}

fn remote_chart(deployer: &Deployer, around: Surroundings<'_>) -> Option<RemoteChart> {
    let spec = &deployer.object["spec"];
    if spec["chartRef"].is_object() {
        let (source, _) = deployer.referent(&spec["chartRef"], around.known)?;
        let version = source.at("spec.ref.semver").text_or(source.at("spec.ref.tag").text());
        return Some(RemoteChart::in_registry(source.at("spec.url").as_str()?, version));
    }
    let chart = Some(spec.at("chart.spec")).filter(|chart| chart.at("sourceRef.kind") == "HelmRepository")?;
    let (source, _) = deployer.referent(&chart["sourceRef"], around.known)?;
    Some(RemoteChart {
        repository: source.at("spec.url").text().to_owned(),
        name: chart["chart"].text().to_owned(),
        version: chart["version"].printed().into_owned(),
    })
}
