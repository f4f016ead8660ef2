//! Builds folders with kustomize, through a kustomization of forecheck's own that records where each object is from.

use std::path::{Path as FilePath, PathBuf};
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::tools::{Call, Output};
use super::{errors as build_error, staged_kustomization};
use crate::formats::json::{Json, Path};
use crate::formats::yaml;
use crate::gitops::Run;
use crate::input::kustomization::Kustomization;
use crate::input::{self, FieldSource, Home, Layers, Origin};
use crate::k8s::Object;

const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";
const COMMANDS: [&[&str]; 2] = [&["kustomize", "build"], &["kubectl", "kustomize"]];

/// What is built, and what Flux or Argo CD lay over it.
pub struct Overlay {
    /// The folder that relative paths start in.
    pub folder: PathBuf,
    pub resources: Vec<PathBuf>,
    /// Fields of a kustomization, such as `patches`.
    pub settings: Map<String, Value>,
    /// Where the settings are written.
    pub field_source: Option<FieldSource>,
}

impl Overlay {
    pub fn of(folder: &FilePath) -> Self {
        Self { folder: folder.to_owned(), resources: vec![folder.to_owned()], settings: Map::new(), field_source: None }
    }

    /// Takes over those of `keys` that `source` sets. Flux and Argo CD mostly name them as kustomize does.
    pub fn copy(&mut self, source: &Value, keys: &[&str]) {
        for key in keys.iter().filter(|key| source[key].is_truthy()) {
            self.settings.insert((*key).to_owned(), source[key].clone());
        }
    }

    /// Also returns every file and kustomization that goes into it.
    pub async fn build(
        &self,
        asker: &Origin,
        run: &Run<'_>,
        visit: &mut impl FnMut(Value, Origin),
    ) -> (Vec<PathBuf>, Result<(), String>) {
        let own = Rc::new(Kustomization::of(&self.folder, PathBuf::new(), self.wrapper(run), run.cache));
        let all = own.closure(run.cache);
        let mut reached = Vec::new();
        for kustomization in &all {
            reached.push(kustomization.path.clone());
            reached.extend(
                [&kustomization.included, &kustomization.resources, &kustomization.accessories]
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
        }
        let output = run_kustomize(&own, run).await;
        let outermost =
            self.field_source.clone().map(|field_source| (Value::Object(self.settings.clone()), field_source));
        let layers = Rc::new(Layers { outermost, kustomizations: all[1..].to_vec() });
        let outcome = output.and_then(|text| {
            let read = input::documents(&text, |mut document| {
                let origin =
                    take_origin(&mut document.value, &self.folder, &layers, run).unwrap_or_else(|| asker_itself(asker));
                if Object::is_object(&document.value) {
                    visit(document.value, origin);
                }
            });
            read.map_err(|error| format!("kustomize's output cannot be read at {error}"))
        });
        (reached, outcome)
    }

    fn wrapper(&self, run: &Run<'_>) -> Value {
        let mut wrapper = Value::Object(self.settings.clone());
        wrapper["resources"] = self.resources.iter().map(|path| path.to_string_lossy()).collect();
        // Flux and Argo CD add their components to the folder's own kustomization, whose namespace so covers them.
        let base = run.cache.kustomization(&self.folder);
        if let Some(base) = base.filter(|_| wrapper["components"].is_truthy() && wrapper["namespace"].is_null()) {
            wrapper["namespace"] = base.value["namespace"].clone();
        }
        wrapper["buildMetadata"] = json!(["originAnnotations"]);
        wrapper
    }
}

/// The origin of an object that no file of the repository holds.
pub fn asker_itself(asker: &Origin) -> Origin {
    Home::Generated(FieldSource::new(asker, "")).into()
}

async fn run_kustomize(wrapper: &Kustomization, run: &Run<'_>) -> Output {
    let key = format!("{} {}", wrapper.folder.display(), wrapper.value);
    let output = run.tools.once(key, async |build_dir| {
        let layers = staged_kustomization::with_bases(wrapper, build_dir.folder(), run)?;
        let call = Call {
            commands: &COMMANDS,
            arguments: &[".".to_owned(), "--load-restrictor=LoadRestrictionsRootOnly".to_owned()],
            fetches: layers.iter().any(|layer| layer.fetches),
            explain: &|errors| build_error::of_kustomize(errors, &wrapper.value, &layers, run),
        };
        build_dir.run(call).await
    });
    output.await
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
