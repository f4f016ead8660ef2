//! What a Flux Kustomization applies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::known::Known;
use super::source::Source;
use super::variables::Variables;
use crate::collect::files::Skipped;
use crate::deploy::flux::{self, KUSTOMIZATION, OWN_SOURCE};
use crate::formats::json::{Json, tree};
use crate::gitops::Run;
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::build::kustomize::Overlay;
use crate::gitops::deployer::{self, Deployer, FLUX_INSTANCE, Plan, Surroundings};
use crate::gitops::discover::checkout::FOREIGN;
use crate::gitops::discover::source_ignore::SourceIgnores;
use crate::input::FieldSource;
use crate::install::{Owner, Tool};
use crate::k8s::Object;

const IGNORED: &str = "A .sourceignore or its source's spec.ignore keeps it from Flux.";
const MODELLED: &str = "buildMetadata commonMetadata components decryption deletionPolicy dependsOn force \
    healthCheckExprs healthChecks ignore ignoreMissingComponents images interval kubeConfig namePrefix nameSuffix \
    patches path postBuild prune retryInterval serviceAccountName sourceRef suspend targetNamespace timeout validation \
    wait";
const POST_BUILD: &str = "substitute substituteFrom substituteStrategy";

pub fn plan(kustomization: &Deployer, around: Surroundings<'_>) -> Plan {
    let (object, run) = (&kustomization.object, around.run);
    let spec = &object["spec"];
    let owner = Owner::new(Tool::Flux, object.namespace(), object.name());
    let mut plan = kustomization.plan(owner.clone(), kustomization.flux_destination());
    plan.batch.options = flux::apply_options(object);
    plan.doubt_other_fields(kustomization, "spec", MODELLED, run);
    plan.doubt_other_fields(kustomization, "spec.postBuild", POST_BUILD, run);
    plan.suspect_other_fields(kustomization, &[("spec", MODELLED), ("spec.postBuild", POST_BUILD)], around.known);
    let source = Source::named(&spec["sourceRef"], kustomization, &mut plan, around);
    let path = spec["path"].text();
    let (variables, recipe) = match source.resolve(path).filter(|folder| folder.is_dir()) {
        Some(folder) => match variables(kustomization, around) {
            Ok(variables) => (variables, recipe(kustomization, &folder, &source, &mut plan, run)),
            Err(reason) => (None, Recipe::Impossible { failure: reason.into(), files: run.files_in(&folder) }),
        },
        None if source.is_this_repository(path) => {
            let failure = source.checkout.missing(path, kustomization.origin.at("spec.path"), run);
            (None, Recipe::Impossible { failure, files: Vec::new() })
        }
        None => {
            plan.leave_unfollowed(kustomization, spec["targetNamespace"].text(), &deployer::not_here(path), run);
            return plan;
        }
    };
    let common_metadata = spec["commonMetadata"].clone();
    plan.jobs.push(Job { variables, common_metadata, ..Job::new(owner, &kustomization.origin, recipe) });
    plan
}

fn recipe(kustomization: &Deployer, folder: &Path, source: &Source<'_>, plan: &mut Plan, run: &Run<'_>) -> Recipe {
    let spec = &kustomization.object["spec"];
    let field_source = Some(FieldSource::new(&kustomization.origin, "spec"));
    let mut overlay = Overlay { field_source, merges_images: true, ..Overlay::of(folder) };
    overlay.copy(spec, &["patches", "images", "components", "namePrefix", "nameSuffix"]);
    if spec["targetNamespace"].is_truthy() {
        overlay.settings.insert("namespace".to_owned(), spec["targetNamespace"].clone());
    }
    if spec["ignoreMissingComponents"] == true {
        overlay.drop_missing_components();
    }
    if run.cache.kustomization(folder).is_some() {
        return Recipe::Kustomize(overlay);
    }
    let depth = spec["path"].text().split('/').filter(|part| !matches!(*part, "" | ".")).count();
    let patterns = source.object.as_ref().map_or("", |source| source.at("spec.ignore").text());
    let mut ignores = SourceIgnores::with(folder.ancestors().nth(depth).unwrap_or(folder), patterns);
    let resources = generated_resources(folder, run).into_iter();
    (overlay.resources, plan.absorbed) = resources.partition(|path| !ignores.hides(path, run.cache));
    plan.skipped.extend(plan.absorbed.iter().map(|path| Skipped::new(&run.cache.name(path), "ignored file", IGNORED)));
    let needs_kustomize = !overlay.settings.is_empty() || overlay.resources.iter().any(|resource| resource.is_dir());
    if needs_kustomize && !overlay.resources.is_empty() {
        Recipe::Kustomize(overlay)
    } else {
        Recipe::Files(overlay.resources)
    }
}

/// The Flux Operator installs Flux, and makes of a FluxInstance's `sync` what `flux bootstrap` would write.
pub fn plan_instance(instance: &Deployer, around: Surroundings<'_>) -> Plan {
    let namespace = instance.object.namespace();
    let sync = instance.object.at("spec.sync");
    let (name, url) = (sync["name"].text_or(namespace), sync["url"].text());
    let mut plan = instance.plan(Owner::new(Tool::Flux, namespace, name), instance.home.clone());
    match sync["path"].as_str() {
        Some(path) if around.checkout.resolve(url, path).is_none() && !around.checkout.is_at(url) => {
            plan.leave_unfollowed(instance, "", &deployer::not_here(path), around.run);
        }
        Some(path) => {
            let kustomization = json!({
                "apiVersion": KUSTOMIZATION.api_version, "kind": KUSTOMIZATION.name,
                "metadata": {"name": name, "namespace": namespace},
                "spec": {"path": path, "sourceRef": {"kind": sync["kind"], "name": name}},
            });
            plan =
                self::plan(&Deployer { object: Arc::new(Object::new(kustomization, "")), ..instance.clone() }, around);
            if around.checkout.is_foreign(url) {
                plan.batch.doubt(FOREIGN);
            }
        }
        None => {}
    }
    plan.batch.unrendered.push(namespace.to_owned());
    plan
}

/// `flux bootstrap` or the Flux Operator makes this source, so the repository need not hold it.
pub fn bootstrapped_source(deployer: &Deployer) -> Option<Object> {
    let object = &deployer.object;
    let sync = object.at("spec.sync");
    let (kind, namespace, name) = if object.is(FLUX_INSTANCE) && sync.is_object() {
        (&sync["kind"], object.namespace(), sync["name"].text_or(object.namespace()))
    } else {
        let references = ["spec.sourceRef", "spec.chart.spec.sourceRef"].map(|field| object.at(field));
        (&references.into_iter().find(|reference| reference["name"] == OWN_SOURCE)?["kind"], OWN_SOURCE, OWN_SOURCE)
    };
    let source = json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": kind, "metadata": {"name": name, "namespace": namespace},
        "spec": {"url": sync["url"].text(), "ref": {"name": sync["ref"]}},
    });
    Some(Object::new(source, ""))
}

/// Whether something that it names may yet come out of another build.
pub fn is_waiting(kustomization: &Deployer, known: &Known) -> bool {
    let spec = &kustomization.object["spec"];
    let holders = spec.at("postBuild.substituteFrom").items().iter();
    let source = Some(&spec["sourceRef"]).filter(|source| source["name"] != OWN_SOURCE);
    holders.chain(source).any(|reference| kustomization.referent(reference, known).is_none())
}

/// Without a kustomization, Flux takes every manifest below the folder, and each kustomization as a whole.
fn generated_resources(folder: &Path, run: &Run<'_>) -> Vec<PathBuf> {
    let mut resources: Vec<PathBuf> = Vec::new();
    for path in run.files_in(folder) {
        let between = path.ancestors().skip(1).take_while(|above| *above != folder);
        let outermost = between.filter(|above| run.cache.kustomization(above).is_some()).last();
        let is_yaml = path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        let is_manifest =
            || run.cache.file(&path).is_some_and(|file| crate::input::fragment::looks_like_manifest(&file));
        match outermost {
            Some(kustomization) if resources.last().is_some_and(|last| last == kustomization) => {}
            Some(kustomization) => resources.push(kustomization.to_owned()),
            None if is_yaml && is_manifest() => resources.push(path),
            None => {}
        }
    }
    resources
}

fn variables(kustomization: &Deployer, around: Surroundings<'_>) -> Result<Option<Variables>, String> {
    let settings: &Value = kustomization.object.at("spec.postBuild");
    let mut variables = Variables::default();
    for reference in settings["substituteFrom"].items() {
        let Some((holder, _)) = kustomization.referent(reference, around.known) else {
            variables.has_hidden_source = true;
            continue;
        };
        around.run.tools.limits.hold(tree::cost(&holder))?;
        for key in holder.data_keys() {
            // A Secret's value would show in messages.
            let value = (holder.kind() == "ConfigMap").then(|| holder.data_text(key).replace('\n', ""));
            variables.values.insert(key.to_owned(), value);
        }
    }
    for (key, value) in settings["substitute"].entries() {
        variables.values.insert(key.clone(), Some(value.printed().replace('\n', "")));
    }
    let has_any = variables.has_hidden_source || !variables.values.is_empty();
    Ok((has_any || settings["substituteStrategy"] == "Always").then_some(variables))
}
