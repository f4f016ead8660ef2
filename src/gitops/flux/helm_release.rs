//! The chart that a Flux HelmRelease installs, and the values that the repository has for it.

use serde_json::Value;

use super::known::Known;
use super::kustomization as flux;
use crate::deploy::flux::HelmRelease;
use crate::deploy::values::Overrides;
use crate::formats::json::{Json, Path};
use crate::formats::{placeholder, yaml};
use crate::gitops::build::chart::{CHART_FILE, Chart, ChartSource, RemoteChart, Values};
use crate::gitops::build::dependencies;
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::deployer::{Deployer, Plan, REMOTE_CHART, Surroundings};
use crate::gitops::discover::checkout::FOREIGN;
use crate::input::FieldSource;
use crate::install::{Owner, Tool};

const HIDDEN_VALUES: &str = "Some of its chart's values are in a Secret, or are not in the repository.";
const POST_RENDERED: &str = "Its HelmRelease has postRenderers, which were not run.";

pub fn plan(release: &Deployer, around: Surroundings<'_>) -> Plan {
    let run = around.run;
    let spec = &release.object["spec"];
    let Some(source) = source(release, around) else {
        let problem = "was not rendered, because neither its chart nor its source is in this repository";
        return release.skip(REMOTE_CHART, problem, run).into();
    };
    let mut plan = Plan::default();
    if let ChartSource::Remote(remote) = &source
        && let Err(reason) = remote.permit(run)
    {
        plan.skipped.push(release.skip_chart(&remote.name, &reason, run));
    }
    let mut values = Values::default();
    let mut doubt = spec["postRenderers"].is_truthy().then_some(POST_RENDERED);
    for file in spec.at("chart.spec.valuesFiles").items() {
        let path = flux::resolve(release, spec.at("chart.spec.sourceRef"), file.text(), around);
        let path = path.or_else(|| around.checkout.refused(file.text()));
        if path.and_then(|path| values.add_file(&path, run)).is_none() {
            doubt = Some(HIDDEN_VALUES);
        }
    }
    if !add_referenced_values(release, around, &mut values) {
        doubt = Some(HIDDEN_VALUES);
    }
    values.add(spec["values"].clone(), FieldSource::new(&release.origin, "spec.values"), run);
    values.merged.for_each_text(&mut |text| {
        if text.starts_with("ENC[") || (text.starts_with("${") && placeholder::is_in_text(text)) {
            doubt = Some(HIDDEN_VALUES);
        }
    });
    if let ChartSource::Local(folder) = &source {
        for (dependency, reason) in dependencies::unfetchable(folder, run) {
            let problem = format!("was rendered without its dependency {}, because {reason}", dependency.alias);
            plan.skipped.push(release.skip(REMOTE_CHART, &problem, run));
            doubt = Some(dependencies::WITHOUT_DEPENDENCIES);
        }
        if flux::is_foreign(release, spec.at("chart.spec.sourceRef"), around) {
            doubt = Some(FOREIGN);
        }
    }

    let namespace = HelmRelease(&release.object).target_namespace().to_owned();
    let name = &HelmRelease(&release.object).release_name();
    let flags = if spec.at("install.crds") == "Skip" { Vec::new() } else { vec!["--include-crds".to_owned()] };
    let chart = Chart { source, release: name.to_owned(), namespace: namespace.clone(), values, flags };
    let owner = Owner::new(Tool::Helm, &namespace, name);
    let job = Job::new(owner, &release.origin, &release.flux_destination(), Recipe::of_chart(chart, run));
    plan.jobs.push(Job { namespace, doubt, common_metadata: spec["commonMetadata"].clone(), ..job });
    plan
}

pub fn created_namespace(release: &Deployer) -> Option<String> {
    let creates = release.object.at("spec.install.createNamespace") == true;
    creates.then(|| HelmRelease(&release.object).target_namespace().to_owned())
}

/// The places outside the HelmRelease at which its values and its chart's version can be changed.
pub fn overrides(release: &Deployer, known: &Known) -> Vec<(Path, FieldSource)> {
    let references = release.object.at("spec.valuesFrom").items().iter();
    let documents =
        references.filter(|reference| reference["kind"] == "ConfigMap" && reference["targetPath"].is_null());
    let field_override = |reference: &Value| {
        let (_, origin) = release.referent(reference, known)?;
        Some(("spec.values".into(), FieldSource::new(origin, Path::from("data").key(values_key(reference)))))
    };
    let source = release.referent(release.object.at("spec.chartRef"), known);
    let version = source.map(|(_, origin)| ("spec.chartRef".into(), FieldSource::new(origin, "spec.ref.tag")));
    documents.filter_map(field_override).chain(version).collect()
}

fn source(release: &Deployer, around: Surroundings<'_>) -> Option<ChartSource> {
    let spec = &release.object["spec"];
    if spec["chartRef"].is_object() {
        let (source, _) = release.referent(&spec["chartRef"], around.known)?;
        let version = source.at("spec.ref.semver").text_or(source.at("spec.ref.tag").text());
        let url = source.at("spec.url").as_str()?;
        return Some(ChartSource::Remote(RemoteChart::in_registry(url, version)));
    }
    let chart = spec.at("chart.spec");
    if chart.at("sourceRef.kind") != "HelmRepository" {
        let folder = flux::resolve(release, &chart["sourceRef"], chart["chart"].text(), around)?;
        return folder.join(CHART_FILE).is_file().then_some(ChartSource::Local(folder));
    }
    let (source, _) = release.referent(&chart["sourceRef"], around.known)?;
    Some(ChartSource::Remote(RemoteChart {
        repository: source.at("spec.url").text().to_owned(),
        name: chart["chart"].text().to_owned(),
        version: chart["version"].printed().into_owned(),
    }))
}

/// Returns whether all of `valuesFrom` could be merged. A Secret's values are left out, since they would show.
fn add_referenced_values(release: &Deployer, around: Surroundings<'_>, values: &mut Values) -> bool {
    let mut is_whole = true;
    for reference in release.object.at("spec.valuesFrom").items() {
        let holder = release.referent(reference, around.known).filter(|(holder, _)| holder.kind() == "ConfigMap");
        let key = values_key(reference);
        let Some((holder, origin)) = holder.filter(|(holder, _)| holder.has_data(key)) else {
            is_whole = false;
            continue;
        };
        let text = holder.data_text(key);
        let mut added = Overrides::new(Path::default());
        match reference["targetPath"].as_str() {
            Some(target) => added.set(target, Overrides::typed(&text)),
            None => added.merge(yaml::first_document(&text).unwrap_or_default()),
        }
        values.add(added.shown, FieldSource::new(origin, Path::from("data").key(key)), around.run);
    }
    is_whole
}

fn values_key(reference: &Value) -> &str {
    reference["valuesKey"].text_or("values.yaml")
}
