//! What an Argo CD Application applies.

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use globset::Glob;
use serde_json::{Value, json};

use super::value_files::ValueFiles;
use crate::collect::items::{Item, ItemContent};
use crate::deploy::argocd::{Application, Source};
use crate::formats::json::{Json, tree};
use crate::formats::wording::quote;
use crate::gitops::build::chart::{CHART_FILE, Chart, ChartSource, ValueOrigins};
use crate::gitops::build::dependencies;
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::build::kustomize::Overlay;
use crate::gitops::build::remote_chart::RemoteChart;
use crate::gitops::deployer::{self, Deployer, Plan, Surroundings};
use crate::gitops::discover::checkout::Checkout;
use crate::input::{FieldSource, Origin};
use crate::install::{ChartRelease, Content, LOCAL, Owner, Tool};
use crate::k8s::{Image, Object};
use crate::rules::values_title;

const REPLACED: &str = "A later source of its Application was not followed, and may replace this object.";
const PLUGIN: &str = "it has a config management plugin, and forecheck runs none";
const MODELLED_SPEC: &str = "destination ignoreDifferences info project revisionHistoryLimit source sources syncPolicy";
/// The fields that are modelled, for each map of a source.
const MODELLED: [(&str, &str); 4] = [
    ("", "chart directory helm kustomize name path plugin ref repoURL targetRevision"),
    ("directory", "exclude include jsonnet recurse"),
    (
        "helm",
        "apiVersions fileParameters ignoreMissingValueFiles kubeVersion namespace parameters passCredentials \
         releaseName skipCrds skipSchemaValidation skipTests valueFiles values valuesObject version",
    ),
    (
        "kustomize",
        "apiVersions commonAnnotations commonLabels components forceCommonAnnotations forceCommonLabels \
         ignoreMissingComponents images kubeVersion labelIncludeTemplates labelWithoutSelector namePrefix nameSuffix \
         namespace patches replicas",
    ),
];
const MODELLED_OPTIONS: &str = "ApplyOutOfSyncOnly ClientSideApplyMigration CreateNamespace Delete FailOnSharedResource \
    Force Prune PruneLast PrunePropagationPolicy Replace RespectIgnoreDifferences ServerSideApply \
    SkipDryRunOnMissingResource Validate";

struct Planner<'a> {
    deployer: &'a Deployer,
    around: Surroundings<'a>,
    plan: Plan,
    /// The releases of the charts that rules know by their values, and where those values are written.
    releases: Vec<ChartRelease>,
    origin: &'a mut Origin,
}

/// `item` is the Application, which learns the releases of its charts.
pub fn plan(deployer: &Deployer, item: &mut Item, around: Surroundings<'_>) -> Plan {
    let (application, run) = (Application(deployer.object.clone()), around.run);
    let owner = Owner::new(Tool::ArgoCd, application.namespace(), application.name());
    let remote = || application.at("spec.destination.server").text_or(application.at("spec.destination.name").text());
    let destination =
        if application.is_local() { deployer.home.clone() } else { Some(remote().trim_end_matches('/').into()) };
    let mut plan = deployer.plan(owner.clone(), destination);
    let namespace = application.destination_namespace();
    plan.batch.options = application.apply_options();
    if application.has_sync_option("CreateNamespace=true") {
        plan.batch.create_namespace(namespace, application.at("spec.syncPolicy.managedNamespaceMetadata.labels"));
    }
    if application.at("spec.sourceHydrator").is_truthy() {
        plan.leave_unfollowed(deployer, namespace, "it has a sourceHydrator", run);
        let source = application.at("spec.sourceHydrator.drySource");
        let folder = around.checkout.resolve(source["repoURL"].text(), source["path"].text());
        plan.left_out = folder.map(|folder| run.files_in(&folder)).unwrap_or_default();
        return plan;
    }
    plan.doubt_other_fields(deployer, "spec", MODELLED_SPEC, run);
    plan.doubt_other_fields(deployer, "spec.syncPolicy", "automated managedNamespaceMetadata retry syncOptions", run);
    let is_modelled = |option: &&str| MODELLED_OPTIONS.split(' ').any(|known| option.split('=').next() == Some(known));
    let mut options = application.at("spec.syncPolicy.syncOptions").items().iter().map(Json::text);
    if let Some(option) = options.find(|option| !is_modelled(option)) {
        plan.doubt(deployer, &format!("has the sync option {}, which forecheck does not model", quote(option)), run);
    }

    let mut planner = Planner { deployer, around, plan, releases: Vec::new(), origin: &mut item.origin };
    let sources = application.sources();
    let with_reference = sources.iter().filter(|source| source.value["ref"].is_string());
    let references: Vec<_> = with_reference.map(|source| (source.value, planner.checkout(source))).collect();
    for (index, source) in sources.iter().enumerate() {
        if let Some(recipe) = planner.recipe(source, index, &references) {
            let has_plugin = source.value["plugin"].is_object();
            let omission = has_plugin.then(|| PLUGIN.to_owned());
            let job = Job::new(&owner, &deployer.origin, recipe);
            planner.plan.jobs.push(Job {
                namespace: namespace.to_owned(),
                is_guess: has_plugin && !matches!(job.recipe, Recipe::Impossible { .. }),
                omission,
                ..job
            });
        }
    }
    let Planner { mut plan, releases, .. } = planner;
    // The charts count as present in the cluster that they go to.
    for release in releases.iter().filter(|_| !application.is_local()) {
        let content = Content::Values(Arc::new(ChartRelease { cluster: Some(LOCAL.to_owned()), ..release.clone() }));
        let title = values_title(&release.chart).unwrap_or_default();
        plan.batch.companions.push(Item::document(title, "", content, deployer.origin.clone()));
    }
    if let ItemContent::Object(member) = &mut item.content {
        member.charts = Some(releases.into()).filter(|releases: &Arc<[_]>| !releases.is_empty());
    }
    plan
}

impl<'a> Planner<'a> {
    fn checkout(&mut self, source: &Source<'_>) -> Checkout<'a> {
        let (url, revision) = (source.value["repoURL"].text(), source.value["targetRevision"].printed());
        self.plan.checkout(self.deployer, url, &revision, self.around)
    }

    fn recipe(&mut self, source: &Source<'_>, index: usize, references: &[(&Value, Checkout<'_>)]) -> Option<Recipe> {
        let run = self.around.run;
        let files = ValueFiles { run, own: self.around.checkout, chart: None, references };
        if let Some(remote) = remote_chart(source.value) {
            return Some(self.chart(source, ChartSource::Remote(remote), &files, self.deployer.origin.clone()));
        }
        // A source with only a `ref` supplies value files.
        let (url, path) = (source.value["repoURL"].text(), source.value["path"].as_str()?);
        let is_elsewhere = self.around.checkout.resolve(url, path).is_none() && !self.around.checkout.is_at(url);
        let own = if is_elsewhere { self.around.checkout.clone() } else { self.checkout(source) };
        let Some(folder) = own.resolve(url, path).filter(|folder| folder.is_dir()) else {
            if own.is_at(url) {
                let failure = own.missing(path, self.deployer.origin.at(source.path.key("path")), run);
                return Some(Recipe::Impossible { failure, files: Vec::new() });
            }
            let (release, origins) = files.release(source, &self.deployer.origin);
            self.plan.leave_unfollowed(self.deployer, &release.namespace, &deployer::not_here(path), run);
            self.add_release(release, &origins);
            if !self.plan.jobs.is_empty() {
                self.plan.batch.doubt(REPLACED);
            }
            return None;
        };
        let deployer = self.with_source_overrides(source, index, &folder);
        let application = Application(deployer.object.clone());
        let source = &application.sources().swap_remove(index);
        for (map, modelled) in MODELLED {
            let path = if map.is_empty() { source.path.clone() } else { source.path.key(map) };
            self.plan.doubt_other_fields(&deployer, path, modelled, run);
        }
        // Argo CD drops a map of settings in which nothing is set.
        let has_settings = |tool: &str| source.value[tool].entries().any(|(_, setting)| setting.is_truthy());
        let is_kustomization = run.cache.kustomization(&folder).is_some() && !has_settings("helm");
        // Most plugins run kustomize, and then fill in secrets.
        Some(if source.value["plugin"].is_object() && !is_kustomization {
            let files = run.files_in(&folder).into_iter().chain([folder]).collect();
            Recipe::Impossible { failure: PLUGIN.to_owned().into(), files }
        } else if is_kustomization && !has_settings("directory") {
            Recipe::Kustomize(overlay(source, &folder, &deployer.origin))
        } else if folder.join(CHART_FILE).is_file() && !has_settings("directory") {
            let files = ValueFiles { own: &own, chart: Some(&folder), ..files };
            self.chart(source, ChartSource::Local(folder.clone()), &files, deployer.origin)
        } else {
            self.plain_files(&source.value["directory"], &folder)
        })
    }

    /// Argo CD lays two hidden files of a source's folder over its settings. Its Image Updater writes to the second.
    fn with_source_overrides(&self, source: &Source<'_>, index: usize, folder: &FilePath) -> Deployer {
        let run = self.around.run;
        let mut overridden = self.deployer.clone();
        let names = [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", overridden.object.name())];
        for file in names.map(|name| folder.join(name)) {
            let overrides = run.cache.values(&file);
            let Some(overrides) = overrides.filter(|it| run.tools.limits.hold(tree::cost(it)).is_ok()) else {
                continue;
            };
            let mut value = Value::clone(&overridden.object);
            let is_listed = !value.at("spec.sources").items().is_empty();
            let settings = if is_listed { &mut value["spec"]["sources"][index] } else { &mut value["spec"]["source"] };
            for tool in ["helm", "kustomize", "directory"].into_iter().filter(|tool| overrides[tool].is_object()) {
                json_patch::merge(&mut settings[tool], &overrides[tool]);
                overridden.origin.overrides.push((source.path.key(tool), FieldSource::whole(file.clone()).join(tool)));
            }
            overridden.object = Arc::new(Object::new(value, ""));
        }
        overridden
    }

    fn chart(&mut self, source: &Source<'_>, chart: ChartSource, files: &ValueFiles<'_>, origin: Origin) -> Recipe {
        let run = self.around.run;
        let (release, origins) = files.release(source, &origin);
        let namespace = &release.namespace;
        match &chart {
            ChartSource::Remote(remote) => {
                if let Err(reason) = remote.permit(run) {
                    let problem = deployer::not_rendered(&remote.name, &reason);
                    self.plan.leave_unrendered(self.deployer, namespace, &problem, run);
                }
                self.add_release(release.clone(), &origins);
            }
            ChartSource::Local(folder) => {
                for (dependency, reason) in dependencies::unfetchable(folder, run) {
                    let mut extent = "left out";
                    if let Some((_, own, origins)) = dependency.release(folder, &release, &origins, run) {
                        self.origin.overrides.push((own.version_field.clone(), dependency.version_source(folder)));
                        self.add_release(own, &origins);
                        extent = "judged by its values alone";
                    }
                    let problem =
                        format!("has the dependency {}, which was {extent}, because {reason}", dependency.alias);
                    self.plan.leave_unrendered(self.deployer, namespace, &problem, run);
                    self.plan.batch.doubt(dependencies::WITHOUT_DEPENDENCIES);
                }
            }
        }
        let lacks_values = !release.values.is_whole() && origins.refusal.is_none();
        if lacks_values && !matches!(&chart, ChartSource::Remote(remote) if remote.permit(run).is_err()) {
            self.plan.doubt(self.deployer, "has values that are not in the repository", run);
        }
        let helm = &source.value["helm"];
        let mut chart = Chart::new(chart, release, origins, helm["skipCrds"] != true);
        chart.validates = helm["skipSchemaValidation"] != true;
        // Charts that make Applications often ask whether the cluster has that kind.
        let own = ["argoproj.io/v1alpha1", "argoproj.io/v1alpha1/Application"];
        let versions = own.into_iter().chain(helm["apiVersions"].items().iter().map(Json::text));
        chart.flags.extend(versions.map(|version| format!("--api-versions={version}")));
        chart.flags.extend(helm["kubeVersion"].as_str().map(|version| format!("--kube-version={version}")));
        Recipe::of_chart(chart, run)
    }

    fn add_release(&mut self, release: ChartRelease, origins: &ValueOrigins) {
        self.plan.absorbed.extend(origins.files.iter().cloned());
        if values_title(release.chart.trim_end_matches("-experimental")).is_some() {
            self.origin.overrides.extend(origins.overrides(&release.values.within));
            self.releases.push(release);
        }
    }

    fn plain_files(&mut self, directory: &Value, folder: &FilePath) -> Recipe {
        let run = self.around.run;
        let glob =
            |key: &str| Some(Glob::new(directory[key].as_str().filter(|it| !it.is_empty())?).ok()?.compile_matcher());
        let (include, exclude) = (glob("include"), glob("exclude"));
        let is_selected = |path: &PathBuf| {
            let relative = path.strip_prefix(folder).unwrap_or(path);
            (directory["recurse"] == true || path.parent() == Some(folder))
                && include.as_ref().is_none_or(|glob| glob.is_match(relative))
                && !exclude.as_ref().is_some_and(|glob| glob.is_match(relative))
        };
        let is_applied = |path: &PathBuf| {
            is_selected(path) && !run.cache.file(path).is_some_and(|it| it.text.contains("+argocd:skip-file-rendering"))
        };
        // Argo CD reads hidden folders too.
        let below = ignore::WalkBuilder::new(folder)
            .standard_filters(false)
            .filter_entry(|it| it.file_name() != ".git")
            .build();
        let is_hidden = |entry: &ignore::DirEntry| {
            entry.depth() > 0
                && entry.file_name().as_encoded_bytes().starts_with(b".")
                && entry.file_type().is_some_and(|it| it.is_dir())
        };
        let below: Vec<_> = below.flatten().collect();
        let hidden = below.iter().filter(|entry| is_hidden(entry)).flat_map(|entry| run.files_in(entry.path()));
        let (files, left_out): (_, Vec<_>) = run.files_in(folder).into_iter().chain(hidden).partition(is_applied);
        // An Application is often kept in its own folder, and left out there.
        let own_file = self.deployer.origin.file_name(run.cache);
        self.plan.left_out.extend(left_out.into_iter().filter(|path| run.cache.name(path) != own_file));
        let mut programs = below
            .into_iter()
            .map(|entry| entry.into_path())
            .filter(|path| path.extension().is_some_and(|it| it == "jsonnet"));
        if let Some(program) = programs.find(is_selected) {
            let problem = format!("{} is Jsonnet, which forecheck does not run", run.cache.name(&program));
            self.plan.leave_unfollowed(self.deployer, "", &problem, run);
        }
        Recipe::Files(files)
    }
}

fn remote_chart(source: &Value) -> Option<RemoteChart> {
    let url = source["repoURL"].text();
    let version = source["targetRevision"].printed();
    match source["chart"].text() {
        "" => url.starts_with("oci://").then(|| RemoteChart::in_registry(url, &version)),
        name => {
            // Argo CD writes a registry without its scheme.
            let repository = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
            Some(RemoteChart { repository, name: name.to_owned(), version: version.into_owned() })
        }
    }
}

fn overlay(source: &Source<'_>, folder: &FilePath, origin: &Origin) -> Overlay {
    let settings = &source.value["kustomize"];
    let field_source = Some(FieldSource::new(origin, source.path.key("kustomize")));
    let mut overlay = Overlay { field_source, ..Overlay::of(folder) };
    overlay.copy(settings, &["patches", "components", "namePrefix", "nameSuffix", "namespace", "commonAnnotations"]);
    if settings["ignoreMissingComponents"] == true {
        overlay.drop_missing_components();
    }
    let count =
        |entry: &Value| Some(json!({"name": entry["name"], "count": entry["count"].printed().parse::<u32>().ok()?}));
    let labels = |pairs: &Value| {
        let pairs: serde_json::Map<_, _> =
            pairs.entries().map(|(key, it)| (key.clone(), source.expanded(&it.printed()).into())).collect();
        let (in_selectors, in_templates) =
            (settings["labelWithoutSelector"] != true, settings["labelIncludeTemplates"] == true);
        json!({"pairs": pairs, "includeSelectors": in_selectors, "includeTemplates": in_templates})
    };
    let images = settings["images"].items().iter().map(|image| image_setting(&source.expanded(image.text())));
    let edits = json!({
        "images": images.collect::<Vec<_>>(),
        "replicas": settings["replicas"].items().iter().filter_map(count).collect::<Vec<_>>(),
        "labels": settings.get("commonLabels").map(labels).into_iter().collect::<Vec<_>>(),
    });
    overlay.copy(&edits, &["images", "replicas", "labels"]);
    overlay
}

/// Argo CD writes an image as `kustomize edit set image` takes it: `[OLD=]NEW[:TAG][@DIGEST]`.
fn image_setting(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (reference, digest) = new.split_once('@').map_or((new, None), |(reference, digest)| (reference, Some(digest)));
    let tag = Image::parse(reference).tag;
    let name = tag.and_then(|tag| reference.strip_suffix(tag)?.strip_suffix(':')).unwrap_or(reference);
    json!({"name": old.unwrap_or(name), "newName": name, "newTag": tag, "digest": digest})
}
