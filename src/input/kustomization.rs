//! What a kustomization refers to. Only kustomize itself says what comes of that.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::FileCache;
use super::references::{self, Role};
use crate::formats::json::Json;
use crate::formats::yaml;

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct Kustomization {
    pub folder: PathBuf,
    pub path: PathBuf,
    pub value: Value,
    /// The folders of the kustomizations that it includes.
    pub included: Vec<PathBuf>,
    /// The files that hold its objects.
    pub resources: Vec<PathBuf>,
    /// Its patches, and all other files that it reads.
    pub accessories: Vec<PathBuf>,
    /// Why its file cannot be read.
    pub error: Option<yaml::Error>,
}

impl Kustomization {
    pub(super) fn read(folder: &Path, cache: &FileCache) -> Option<Self> {
        let path = FILE_NAMES.iter().find_map(|name| cache.resolve(&folder.join(name)))?;
        let parsed = yaml::first_document(&cache.file(&path)?.text);
        let error = parsed.as_ref().err().cloned();
        let value = parsed.unwrap_or_default();
        // Flux has a kind of the same name, and people name its file after it.
        if value["apiVersion"].text().contains("fluxcd.io") {
            return None;
        }
        Some(Self { error, ..Self::of(folder, path, value, cache) })
    }

    pub fn of(folder: &Path, path: PathBuf, mut value: Value, cache: &FileCache) -> Self {
        let mut kustomization = Self {
            folder: folder.to_owned(),
            path,
            value: Value::Null,
            included: Vec::new(),
            resources: Vec::new(),
            accessories: Vec::new(),
            error: None,
        };
        kustomization.scan(&mut value, cache, true);
        Self { value, ..kustomization }
    }

    /// A component has no meaning until a kustomization includes it.
    pub fn is_component(&self) -> bool {
        self.value["kind"] == "Component"
    }

    /// Itself and all that it includes, each before those that it includes.
    pub fn closure(self: &Rc<Self>, cache: &FileCache) -> Vec<Rc<Self>> {
        let mut all = vec![self.clone()];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(kustomization) = all.get(next).cloned() {
            let new = kustomization.included.iter().filter(|folder| seen.insert((*folder).clone()));
            all.extend(new.filter_map(|folder| cache.kustomization(folder)));
            next += 1;
        }
        all
    }

    /// A config's own `transformers` are not opened, so that configs which name each other cannot make it loop.
    fn scan(&mut self, settings: &mut Value, cache: &FileCache, opens_configs: bool) {
        let mut add = |role: Role, reference: &mut String| {
            let target = role.target(reference).filter(|target| !references::is_remote(target));
            let path = target.and_then(|target| cache.resolve(&self.folder.join(target)));
            if role == Role::Config && opens_configs {
                let file = path.as_ref().and_then(|path| cache.file(path));
                let configs = file.as_ref().map_or(reference.as_str(), |file| &file.text);
                yaml::documents(configs, |mut document| self.scan(&mut document.value, cache, false)).ok();
            }
            match path {
                Some(path) if path.is_dir() && matches!(role, Role::Resource | Role::Config) => {
                    self.included.push(path)
                }
                Some(path) if role == Role::Resource => self.resources.push(path),
                Some(path) => self.accessories.push(path),
                None => {}
            }
            Ok::<_, String>(())
        };
        // What is wrong with it is reported when it is built.
        references::visit(settings, "", &mut add).ok();
    }
}
