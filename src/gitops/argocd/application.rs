//! What an Argo CD Application applies.

use std::path::Path as FilePath;
use std::sync::Arc;

use globset::Glob;
use serde_json::{Value, json};

use super::application_values::Inlined;
use crate::deploy::argocd::Application;
use crate::formats::json::{Json, Path, tree};
use crate::gitops::Run;
use crate::gitops::build::chart::{self, CHART_FILE, Chart, ChartSource, RemoteChart};
use crate::gitops::build::dependencies;
use crate::gitops::build::job::{Destination, Job, Recipe};
use crate::gitops::build::kustomize::Overlay;
use crate::gitops::deployer::{Deployer, Plan, REMOTE_CHART, Surroundings};
use crate::gitops::discover::checkout::FOREIGN;
use crate::input::FieldSource;
use crate::install::{Owner, Tool};
use crate::k8s::{Image, Object};

const HIDDEN_VALUES: &str = "Some of its chart's values are not in the repository.";

/// Also returns the Application as rules are to see it, with its value files inline.
pub fn plan(deployer: &Deployer, around: Surroundings<'_>) -> (Plan, Deployer) {
    let deployer = &with_source_overrides(deployer, around);
    let application = Application(deployer.object.clone());
    let destination = destination(deployer);
    let mut plan = Plan::default();
    let mut inlined = Inlined::new(deployer, around);
    for (index, source) in application.sources().iter().enumerate() {
        let source = Source { deployer, index, path: &source.path, value: source.path.value_in(&application), around };
        if let Some((recipe, doubt)) = source.recipe(&mut inlined, &mut plan) {
            let owner = Owner::new(Tool::ArgoCd, application.namespace(), application.name());
            let is_foreign =
                source.remote_chart().is_none() && around.checkout.is_foreign(source.value["repoURL"].text());
            plan.jobs.push(Job {
                namespace: application.destination_namespace().to_owned(),
                doubt: is_foreign.then_some(FOREIGN).or(doubt),
                ..Job::new(owner, &deployer.origin, &destination, recipe)
            });
        }
    }
    (plan, inlined.into_deployer())
}

/// Argo CD lays two hidden files of a source's folder over its settings. Its Image Updater writes to the second.
fn with_source_overrides(deployer: &Deployer, around: Surroundings<'_>) -> Deployer {
    let mut overridden = deployer.clone();
    let application = Application(deployer.object.clone());
    for (index, source) in application.sources().iter().enumerate() {
        let settings = source.path.value_in(&application);
        let folder =
            settings["path"].as_str().and_then(|path| around.checkout.resolve(settings["repoURL"].text(), path));
        let names = [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", application.name())];
        for file in folder.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))) {
            let Some(overrides) = around.run.cache.values(&file) else { continue };
            if around.run.tools.limits.hold(tree::cost(&overrides)).is_err() {
                return overridden;
            }
            let mut value = Value::clone(&overridden.object);
            let is_listed = !value.at("spec.sources").items().is_empty();
            let settings = if is_listed { &mut value["spec"]["sources"][index] } else { &mut value["spec"]["source"] };
            for tool in ["helm", "kustomize", "directory"].into_iter().filter(|tool| overrides[tool].is_object()) {
                json_patch::merge(&mut settings[tool], &overrides[tool]);
                overridden.origin.overrides.push((source.path.key(tool), FieldSource::whole(file.clone()).join(tool)));
            }
            overridden.object = Arc::new(Object::new(value, ""));
        }
    }
    overridden
}

pub fn created_namespace(application: &Deployer) -> Option<String> {
    let application = Application(application.object.clone());
    application.has_sync_option("CreateNamespace=true").then(|| application.destination_namespace().to_owned())
}

pub fn destination(application: &Deployer) -> Destination {
    if Application(application.object.clone()).is_local() {
        return application.home.clone();
    }
    let destination = application.object.at("spec.destination");
    Some(destination["server"].text_or(destination["name"].text()).trim_end_matches('/').into())
}

/// The Application as if it were in the cluster that it deploys to, so that its charts count as present there.
pub fn moved_to_destination(application: &Object) -> Object {
    let mut moved = Value::clone(application);
    let namespace = application.at("spec.destination.namespace");
    if let Some(destination) = moved.pointer_mut("/spec/destination") {
        *destination = json!({"name": "in-cluster", "namespace": namespace});
    }
    Object::new(moved, "")
}

struct Source<'a> {
    deployer: &'a Deployer,
    index: usize,
    path: &'a Path,
    value: &'a Value,
    around: Surroundings<'a>,
}

impl Source<'_> {
    fn recipe(&self, inlined: &mut Inlined<'_>, plan: &mut Plan) -> Option<(Recipe, Option<&'static str>)> {
        let run = self.around.run;
        let url = self.value["repoURL"].text();
        if let Some(remote) = self.remote_chart() {
            let values = inlined.values_of(self.index, None);
            plan.absorbed.extend(values.0.files.iter().cloned());
            if let Err(reason) = remote.permit(run) {
                plan.skipped.push(self.deployer.skip_chart(&remote.name, &reason, run));
            }
            return Some(self.chart(ChartSource::Remote(remote), values));
        }
        // A source with only a `ref` supplies value files.
        let path = self.value["path"].as_str()?;
        let Some(folder) = self.around.checkout.resolve(url, path).filter(|folder| folder.is_dir()) else {
            if self.around.checkout.is_at(url) {
                return Some((Recipe::missing(path), None));
            }
            plan.skipped.push(self.deployer.skip_source(path, run));
            return None;
        };
        let is_plain = self.value["directory"].is_object();
        if self.value["plugin"].is_object() {
            let reason = "it has a config management plugin, and forecheck runs none".to_owned();
            let files = run.files_in(&folder).into_iter().chain([folder]).collect();
            Some((Recipe::Impossible { reason, files }, None))
        } else if folder.join(CHART_FILE).is_file() && !is_plain && !self.value["kustomize"].is_object() {
            Some(self.local_chart(&folder, inlined, plan))
        } else if run.cache.kustomization(&folder).is_some() && !is_plain {
            Some((Recipe::Kustomize(self.overlay(&folder)), None))
        } else {
            Some((self.plain_files(&folder, run), None))
        }
    }

    fn remote_chart(&self) -> Option<RemoteChart> {
        let url = self.value["repoURL"].text();
        let version = self.value["targetRevision"].printed();
        match self.value["chart"].text() {
            "" => url.starts_with("oci://").then(|| RemoteChart::in_registry(url, &version)),
            name => {
                // Argo CD writes a registry without its scheme.
                let repository = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
                Some(RemoteChart { repository, name: name.to_owned(), version: version.into_owned() })
            }
        }
    }

    fn local_chart(
        &self,
        folder: &FilePath,
        inlined: &mut Inlined<'_>,
        plan: &mut Plan,
    ) -> (Recipe, Option<&'static str>) {
        let run = self.around.run;
        let values = inlined.values_of(self.index, Some(folder));
        let unfetchable = dependencies::unfetchable(folder, run);
        for (dependency, reason) in &unfetchable {
            let extent = if inlined.add_dependency(dependency, folder, &values) {
                "judged by its values alone"
            } else {
                "left out"
            };
            let problem = format!("has the dependency {}, which was {extent}, because {reason}", dependency.alias);
            plan.skipped.push(self.deployer.skip(REMOTE_CHART, &problem, run));
        }
        let (recipe, doubt) = self.chart(ChartSource::Local(folder.to_owned()), values);
        (recipe, doubt.or((!unfetchable.is_empty()).then_some(dependencies::WITHOUT_DEPENDENCIES)))
    }

    fn chart(&self, source: ChartSource, (values, is_whole): (chart::Values, bool)) -> (Recipe, Option<&'static str>) {
        let application = Application(Arc::clone(&self.deployer.object));
        let helm = &self.value["helm"];
        // Charts that make Applications often ask whether the cluster has that kind.
        let mut flags = vec!["--api-versions=argoproj.io/v1alpha1,argoproj.io/v1alpha1/Application".to_owned()];
        flags.extend(helm["apiVersions"].items().iter().map(|version| format!("--api-versions={}", version.text())));
        flags.extend(helm["kubeVersion"].as_str().map(|version| format!("--kube-version={version}")));
        if helm["skipCrds"] != true {
            flags.push("--include-crds".to_owned());
        }
        let namespace = helm["namespace"].text_or(application.destination_namespace());
        let namespace = if namespace.is_empty() { self.around.run.options.namespace } else { namespace }.to_owned();
        let release = helm["releaseName"].text_or(application.name()).to_owned();
        (
            Recipe::of_chart(Chart { source, release, namespace, values, flags }, self.around.run),
            (!is_whole).then_some(HIDDEN_VALUES),
        )
    }

    fn overlay(&self, folder: &FilePath) -> Overlay {
        let settings = &self.value["kustomize"];
        let field_source = FieldSource::new(&self.deployer.origin, self.path.key("kustomize"));
        let mut overlay = Overlay { field_source: Some(field_source), ..Overlay::of(folder) };
        overlay
            .copy(settings, &["patches", "components", "namePrefix", "nameSuffix", "namespace", "commonAnnotations"]);
        let mut set = |key: &str, items: Vec<Value>| {
            if !items.is_empty() {
                overlay.settings.insert(key.to_owned(), items.into());
            }
        };
        set("images", settings["images"].items().iter().map(|image| image_setting(image.text())).collect());
        let count = |entry: &Value| {
            Some(json!({"name": entry["name"], "count": entry["count"].printed().parse::<u32>().ok()?}))
        };
        set("replicas", settings["replicas"].items().iter().filter_map(count).collect());
        let labels = |pairs| json!({"pairs": pairs, "includeSelectors": settings["labelWithoutSelector"] != true});
        set("labels", settings.get("commonLabels").map(labels).into_iter().collect());
        overlay
    }

    fn plain_files(&self, folder: &FilePath, run: &Run<'_>) -> Recipe {
        let directory = &self.value["directory"];
        let glob = |key: &str| {
            Some(Glob::new(directory[key].as_str().filter(|text| !text.is_empty())?).ok()?.compile_matcher())
        };
        let (include, exclude) = (glob("include"), glob("exclude"));
        let mut files = run.files_in(folder);
        files.retain(|path| {
            let relative = path.strip_prefix(folder).unwrap_or(path);
            (directory["recurse"] == true || path.parent() == Some(folder))
                && include.as_ref().is_none_or(|glob| glob.is_match(relative))
                && !exclude.as_ref().is_some_and(|glob| glob.is_match(relative))
        });
        Recipe::Files(files)
    }
}

/// Argo CD writes an image as `kustomize edit set image` takes it: `[OLD=]NEW[:TAG][@DIGEST]`.
fn image_setting(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (reference, digest) = new.split_once('@').map_or((new, None), |(reference, digest)| (reference, Some(digest)));
    let tag = Image::parse(reference).tag;
    let name = tag.and_then(|tag| reference.strip_suffix(tag)?.strip_suffix(':')).unwrap_or(reference);
    json!({"name": old.unwrap_or(name), "newName": name, "newTag": tag, "digest": digest})
}
