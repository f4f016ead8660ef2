//! Builds folders with kustomize. As Flux and Argo CD do, it writes their settings into the folder's kustomization.

use std::path::{Path as FilePath, PathBuf};
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::failure::Failure;
use super::staged_kustomization::Staged;
use super::tools::{Call, Output};
use super::{errors as build_error, staged_kustomization};
use crate::formats::json::tree::overlay;
use crate::formats::json::{Json, Path};
use crate::formats::yaml;
use crate::gitops::Run;
use crate::input::kustomization::Kustomization;
use crate::input::{self, FieldSource, Home, Layers, Origin};
use crate::k8s::Object;

const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";
/// These errors come of the confinement, or of a Secret that Flux decrypts before it builds.
const NOT_OF_REPOSITORY: [&str; 3] = ["security; file", "plugin", "ENC["];
pub const COMMANDS: [&[&str]; 2] = [&["kustomize", "build"], &["kubectl", "kustomize"]];

/// What is built, and what Flux or Argo CD lay over it.
#[derive(Default)]
pub struct Overlay {
    /// The folder that relative paths start in.
    pub folder: PathBuf,
    /// What a folder without a kustomization is made of.
    pub resources: Vec<PathBuf>,
    /// Fields of a kustomization, such as `patches`.
    pub settings: Map<String, Value>,
    /// Whether an entry of `images` keeps the name or the tag that it does not give, as under Flux.
    pub merges_images: bool,
    /// Where the settings are written.
    pub field_source: Option<FieldSource>,
}

impl Overlay {
    pub fn of(folder: &FilePath) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    /// Takes over those of `keys` that `source` sets. Flux and Argo CD mostly name them as kustomize does.
    pub fn copy(&mut self, source: &Value, keys: &[&str]) {
        for key in keys.iter().filter(|key| source[key].is_truthy()) {
            self.settings.insert((*key).to_owned(), source[key].clone());
        }
    }

    pub fn drop_missing_components(&mut self) {
        if let Some(Value::Array(components)) = self.settings.get_mut("components") {
            components.retain(|component| self.folder.join(component.text()).exists());
        }
    }

    /// Also returns every file and kustomization that goes into it.
    pub async fn build(
        &self,
        asker: &Origin,
        run: &Run<'_>,
        visit: &mut impl FnMut(Value, Origin),
    ) -> (Vec<PathBuf>, Result<Output, Failure>) {
        let own = run.cache.kustomization(&self.folder);
        let path = own.as_ref().map(|own| own.path.clone()).unwrap_or_default();
        let edited = Rc::new(Kustomization::of(&self.folder, path, self.edited(own.as_deref()), run.cache));
        let all = edited.closure(run.cache);
        let mut reached: Vec<PathBuf> = own.iter().map(|own| own.folder.clone()).collect();
        for kustomization in &all {
            reached.push(kustomization.path.clone());
            reached.extend(
                [&kustomization.included, &kustomization.resources, &kustomization.accessories]
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
        }
        let is_readable = own.as_ref().map_or(Ok(()), |_| staged_kustomization::read(&self.folder, run).map(drop));
        let output = async {
            is_readable?;
            run_kustomize(&edited, run).await
        }
        .await;
        let outermost =
            self.field_source.clone().map(|field_source| (Value::Object(self.settings.clone()), field_source));
        let layers =
            Rc::new(Layers { outermost, kustomizations: own.into_iter().chain(all[1..].iter().cloned()).collect() });
        let outcome = output.and_then(|output| {
            let read = input::documents(&output.text, |mut document| {
                let origin =
                    take_origin(&mut document.value, &self.folder, &layers, run).unwrap_or_else(|| asker_itself(asker));
                if Object::is_object(&document.value) {
                    visit(document.value, origin);
                }
            });
            read.map(|()| output).map_err(|error| format!("kustomize's output cannot be read at {error}").into())
        });
        (reached, outcome)
    }

    fn edited(&self, own: Option<&Kustomization>) -> Value {
        // The folder's own path must not count in the cache.
        let relative = |path: &PathBuf| FilePath::new(".").join(path.strip_prefix(&self.folder).unwrap_or(path));
        let resources: Vec<_> = self.resources.iter().map(|path| relative(path).display().to_string()).collect();
        let own = own.map(|own| own.value.as_object().cloned().unwrap_or_default());
        let mut edited = own.map_or_else(|| json!({"resources": resources}), Value::Object);
        for (key, setting) in &self.settings {
            let mut list = edited[key].items().to_vec();
            for entry in setting.items() {
                let is_named = matches!(key.as_str(), "images" | "replicas") && entry.is_object();
                match list.iter_mut().find(|old| is_named && old["name"] == entry["name"] && old.is_object()) {
                    Some(old) if key == "images" => self.set_image(old, entry),
                    Some(old) => *old = entry.clone(),
                    None => list.push(entry.clone()),
                }
            }
            overlay(&mut edited[key], if setting.is_array() { list.into() } else { setting.clone() });
        }
        edited["buildMetadata"] = [edited["buildMetadata"].items(), &[json!("originAnnotations")]].concat().into();
        edited
    }

    /// `kustomize edit set image`, which Argo CD runs, keeps only what is given as `*`.
    fn set_image(&self, old: &mut Value, new: &Value) {
        for fields in [&["newName"][..], &["newTag", "digest"]] {
            let is_kept = |field: &&str| if self.merges_images { !new[field].is_truthy() } else { new[field] == "*" };
            let keeps = if self.merges_images { fields.iter().all(is_kept) } else { fields.iter().any(is_kept) };
            for field in fields.iter().filter(|_| !keeps) {
                old[field] = new[field].clone();
            }
        }
    }
}

/// The origin of an object that no file of the repository holds.
pub fn asker_itself(asker: &Origin) -> Origin {
    Home::Generated(FieldSource::new(asker, "")).into()
}

async fn run_kustomize(edited: &Kustomization, run: &Run<'_>) -> Result<Output, Failure> {
    let key = format!("{} {}", edited.folder.display(), edited.value);
    let output = run.tools.once(key, async |build_dir| {
        let (layers, digest) = staged_kustomization::with_bases(edited, build_dir.folder(), run)?;
        let omissions: Vec<String> = layers.iter().flat_map(|layer| layer.omissions.iter().cloned()).collect();
        let fetches = layers.iter().any(|layer| layer.fetches);
        let explain = &|errors: &str| {
            let reason = build_error::of_kustomize(errors, &edited.value, &layers, run);
            let may_pass = fetches || !omissions.is_empty() || NOT_OF_REPOSITORY.iter().any(|it| errors.contains(it));
            let culprit = culprit(&reason, &layers, run);
            if may_pass {
                reason.into()
            } else {
                Failure::proven(reason, culprit, "`kustomize build` shows the whole error.")
            }
        };
        let arguments = &[".".to_owned(), "--load-restrictor=LoadRestrictionsRootOnly".to_owned()];
        let text = build_dir.run(Call { commands: &COMMANDS, arguments, fetches, input: Some(digest), explain }).await;
        let text = text.map_err(|failure| omissions.first().cloned().map_or(failure, Failure::from))?;
        Ok(Output { text, omissions, is_altered: layers.iter().any(|layer| layer.is_altered) })
    });
    output.await
}

/// The file that an error names, or else the innermost kustomization that it does.
fn culprit(reason: &str, layers: &[Rc<Staged>], run: &Run<'_>) -> Option<Origin> {
    let files = || layers.iter().flat_map(|layer| &layer.files).map(|(_, path)| path).filter(|path| path.is_file());
    let is_quoted = |name: &str| {
        [format!("'{name}'"), format!("/{name}'"), format!("\"{name}\"")].iter().any(|it| reason.contains(it))
    };
    let is_named = |path: &&PathBuf| path.file_name().is_some_and(|name| is_quoted(&name.to_string_lossy()));
    let kustomizations = || layers.iter().filter_map(|layer| layer.files.first()).map(|(_, path)| path);
    let in_named_folder = |path: &&PathBuf| path.parent().is_some_and(|folder| is_quoted(&run.cache.name(folder)));
    let own = || kustomizations().rfind(in_named_folder).or(kustomizations().next()).filter(|path| path.is_file());
    Some(Home::Whole(files().rfind(is_named).or_else(own)?.clone()).into())
}

fn take_origin(object: &mut Value, folder: &FilePath, layers: &Rc<Layers>, run: &Run<'_>) -> Option<Origin> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let annotation = annotations.remove(ORIGIN_ANNOTATION)?;
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    let recorded = yaml::first_document(annotation.text()).ok().filter(|recorded| recorded["repo"].is_null())?;
    let path = run.tools.stage.original(folder, recorded["path"].text_or(recorded["configuredIn"].text()))?;
    let name = object.at("metadata.name").text().to_owned();
    let overrides = if recorded["path"].is_null() { generator_files(&path, object, run) } else { Vec::new() };
    let home = Home::Kustomized { path, kind: object["kind"].text().to_owned(), name, layers: layers.clone() };
    Some(Origin { overrides, ..home.into() })
}

/// The file behind each key of a generated ConfigMap.
fn generator_files(kustomization: &FilePath, config_map: &Value, run: &Run<'_>) -> Vec<(Path, FieldSource)> {
    let Some(kustomization) = kustomization.parent().and_then(|folder| run.cache.kustomization(folder)) else {
        return Vec::new();
    };
    let name = config_map.at("metadata.name").text();
    let generators = kustomization.value["configMapGenerator"].items().iter();
    let own = generators.filter(|generator| name.contains(generator["name"].text()));
    let generator = own.max_by_key(|generator| generator["name"].text().len());
    let field_override = |entry: &Value| {
        let base_name = entry.text().rsplit('/').next()?;
        let (key, file) = entry.text().split_once('=').unwrap_or((base_name, entry.text()));
        Some((Path::from("data").key(key), FieldSource::whole(run.cache.resolve(&kustomization.folder.join(file))?)))
    };
    generator.iter().flat_map(|generator| generator["files"].items()).filter_map(field_override).collect()
}
