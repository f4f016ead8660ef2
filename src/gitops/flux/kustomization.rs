//! What a Flux Kustomization applies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::known::{ARTIFACT, Known};
use super::variables::Variables;
use crate::collect::files::Skipped;
use crate::formats::json::{Json, tree};
use crate::gitops::Run;
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::build::kustomize::Overlay;
use crate::gitops::deployer::{Deployer, Plan, Surroundings};
use crate::gitops::discover::checkout::FOREIGN;
use crate::gitops::discover::source_ignore::SourceIgnores;
use crate::input::FieldSource;
use crate::install::{Owner, Tool};
use crate::k8s::Object;

/// The source that `flux bootstrap` makes for the repository itself.
const OWN_SOURCE: &str = "flux-system";
const IGNORED: &str = "A .sourceignore keeps it from Flux.";

pub fn plan(kustomization: &Deployer, around: Surroundings<'_>) -> Plan {
    let object = &kustomization.object;
    let spec = &object["spec"];
    let path = spec["path"].text();
    let found = resolve(kustomization, &spec["sourceRef"], path, around);
    let owner = Owner::new(Tool::Flux, object.namespace(), object.name());
    let job = |recipe| Job::new(owner, &kustomization.origin, &kustomization.flux_destination(), recipe);
    let Some(folder) = found.filter(|folder| folder.is_dir()) else {
        if has_own_source(kustomization, around) {
            return job(Recipe::missing(path)).into();
        }
        return kustomization.skip_source(path, around.run).into();
    };
    let mut overlay =
        Overlay { field_source: Some(FieldSource::new(&kustomization.origin, "spec")), ..Overlay::of(&folder) };
    overlay.copy(spec, &["patches", "images", "components", "namePrefix", "nameSuffix"]);
    if spec["targetNamespace"].is_truthy() {
        overlay.settings.insert("namespace".to_owned(), spec["targetNamespace"].clone());
    }
    if spec["ignoreMissingComponents"] == true
        && let Some(Value::Array(components)) = overlay.settings.get_mut("components")
    {
        components.retain(|component| folder.join(component.text()).exists());
    }
    let mut ignored = Vec::new();
    if around.run.cache.kustomization(&folder).is_none() {
        let mut ignores = SourceIgnores::default();
        (overlay.resources, ignored) = generated_resources(&folder, around.run)
            .into_iter()
            .partition(|path| !ignores.hides(path, around.run.cache));
    }
    let needs_kustomize = !overlay.settings.is_empty() || overlay.resources.iter().any(|resource| resource.is_dir());
    let recipe = if needs_kustomize && !overlay.resources.is_empty() {
        Recipe::Kustomize(overlay)
    } else {
        Recipe::Files(overlay.resources)
    };
    let (variables, recipe) = match variables(kustomization, around) {
        Ok(variables) => (variables, recipe),
        Err(reason) => (None, Recipe::Impossible { reason, files: around.run.files_in(&folder) }),
    };
    let doubt = is_foreign(kustomization, &spec["sourceRef"], around).then_some(FOREIGN);
    let job = Job { variables, doubt, common_metadata: spec["commonMetadata"].clone(), ..job(recipe) };
    let skip = |path: &PathBuf| Skipped::new(&around.run.cache.name(path), "ignored file", IGNORED);
    Plan { skipped: ignored.iter().map(skip).collect(), absorbed: ignored, ..job.into() }
}

/// The Flux Operator makes a Kustomization of a FluxInstance's `sync`, as `flux bootstrap` would write it.
pub fn plan_instance(instance: &Deployer, around: Surroundings<'_>) -> Plan {
    let sync = instance.object.at("spec.sync");
    let Some(path) = sync["path"].as_str() else { return Plan::default() };
    if around.checkout.resolve(sync["url"].text(), path).is_none() && !around.checkout.is_at(sync["url"].text()) {
        return instance.skip_source(path, around.run).into();
    }
    let namespace = instance.object.namespace();
    let kustomization = json!({
        "metadata": {"name": sync["name"].text_or(namespace), "namespace": namespace},
        "spec": {"path": path, "sourceRef": {"name": OWN_SOURCE}},
    });
    let object = Arc::new(Object::new(kustomization, ""));
    let mut plan = plan(&Deployer { object, origin: instance.origin.clone(), home: instance.home.clone() }, around);
    if around.checkout.is_foreign(sync["url"].text()) {
        plan.jobs.iter_mut().for_each(|job| job.doubt = Some(FOREIGN));
    }
    plan
}

/// `flux bootstrap` or the Flux Operator makes this source, so the repository need not hold it.
pub fn bootstrapped_source(kustomization: &Deployer) -> Option<Object> {
    let reference =
        Some(kustomization.object.at("spec.sourceRef")).filter(|reference| reference["name"] == OWN_SOURCE)?;
    let metadata = json!({"name": OWN_SOURCE, "namespace": OWN_SOURCE});
    Some(Object::new(
        json!({"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": reference["kind"], "metadata": metadata}),
        "",
    ))
}

/// Without a Git remote to compare with, only the name that `flux bootstrap` gives tells.
fn has_own_source(kustomization: &Deployer, around: Surroundings<'_>) -> bool {
    let Some((source, _)) = kustomization.referent(kustomization.object.at("spec.sourceRef"), around.known) else {
        return false;
    };
    let checkout = around.checkout;
    checkout.is_at(source.at("spec.url").text()) || (!checkout.has_remote() && source.name() == OWN_SOURCE)
}

/// Whether something that it names may yet come out of another build.
pub fn is_waiting(kustomization: &Deployer, known: &Known) -> bool {
    let spec = &kustomization.object["spec"];
    let holders = spec.at("postBuild.substituteFrom").items().iter().filter(|holder| holder["kind"] == "ConfigMap");
    let source = Some(&spec["sourceRef"]).filter(|source| source["name"] != OWN_SOURCE);
    holders.chain(source).any(|reference| kustomization.referent(reference, known).is_none())
}

/// Whether the source that `reference` names seems to be another repository.
pub fn is_foreign(asker: &Deployer, reference: &Value, around: Surroundings<'_>) -> bool {
    let source = asker.referent(reference, around.known).filter(|_| reference["name"] != OWN_SOURCE);
    source.is_some_and(|(source, _)| around.checkout.is_foreign(source.at("spec.url").text()))
}

/// The file or folder at `path` in the source that `reference` names.
pub fn resolve(asker: &Deployer, reference: &Value, path: &str, around: Surroundings<'_>) -> Option<PathBuf> {
    let source = asker.referent(reference, around.known).map(|(source, _)| source);
    let path = path.trim_start_matches("./").trim_matches('/');
    if let Some(generator) = source.as_ref().filter(|_| reference["kind"] == ARTIFACT) {
        let mut copied = copied_from(generator, reference["name"].text(), path);
        return copied.find_map(|path| around.checkout.resolve("", &path));
    }
    let is_own = reference["name"] == OWN_SOURCE;
    let url = source.as_ref().filter(|_| !is_own).map_or("", |source| source.at("spec.url").text());
    let is_root = matches!(path, "" | ".");
    if is_root && url.is_empty() && !is_own {
        return None;
    }
    around.checkout.resolve(url, path)
}

/// The paths in the repository that an ArtifactGenerator may have copied to `path` of an artifact.
fn copied_from<'a>(generator: &'a Object, artifact: &str, path: &'a str) -> impl Iterator<Item = String> + 'a {
    let copies =
        generator.at("spec.artifacts").named(artifact).map_or(&[][..], |(_, artifact)| artifact["copy"].items());
    copies.iter().rev().filter_map(move |copy| {
        let (_, from) = copy["from"].text().split_once('/')?;
        let to = copy["to"].text().strip_prefix("@artifact")?.trim_matches('/');
        let rest = Path::new(path).strip_prefix(to).ok()?;
        Some(Path::new(from.trim_end_matches('*')).join(rest).to_string_lossy().into_owned())
    })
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
    let Some(settings) = kustomization.object["spec"].get("postBuild") else { return Ok(None) };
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
    Ok(Some(variables))
}
