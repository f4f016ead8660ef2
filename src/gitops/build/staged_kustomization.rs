//! Puts kustomizations on the stage in a form in which kustomize can reach only what forecheck has checked.
//!
//! Each is written anew from what forecheck has parsed, so the two cannot read it differently. Each reference becomes
//! an alias in the kustomization's own folder, and kustomize's load restrictor refuses every file outside that folder.

use std::collections::HashSet;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::scratch::{create_file, create_folder};
use super::stage;
use crate::formats::json::Json;
use crate::formats::wording::{escape_controls_in_json, quote};
use crate::formats::yaml;
use crate::gitops::Run;
use crate::input::kustomization::{FILE_NAMES, Kustomization};
use crate::input::references::{self, Role};

/// All kustomizations share one area, in which kustomize finds the same cycles as in the repository.
const AREA: usize = 0;
/// A folder of configs may have these. With any other key it could write a reference into a config.
const KEYS_AROUND_CONFIGS: [&str; 10] = [
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "namespace",
    "namePrefix",
    "nameSuffix",
    "commonLabels",
    "commonAnnotations",
];
const MAX_CONFIG_FOLDERS: usize = 50;

#[derive(Default)]
pub struct Staged {
    /// The repository's files that it reads.
    pub files: Vec<(Role, PathBuf)>,
    /// Whether it names an allowed host.
    pub fetches: bool,
    /// The folders that it includes.
    bases: Vec<PathBuf>,
}

struct Writer<'a> {
    run: &'a Run<'a>,
    kustomization: &'a Kustomization,
    /// Its folder on the stage.
    place: &'a Path,
    config_folders: usize,
    staged: Staged,
}

/// Stages `outermost` at `place`, and all that it includes. The error completes "it was not built, because ...".
pub fn with_bases(outermost: &Kustomization, place: &Path, run: &Run<'_>) -> Result<Vec<Rc<Staged>>, String> {
    let mut all = vec![Rc::new(write(outermost, place, run)?)];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(staged) = all.get(next).cloned() {
        for folder in staged.bases.iter().filter(|folder| seen.insert((*folder).clone())) {
            let mut known = run.tools.stage.kustomizations.borrow_mut();
            all.push(known.entry(folder.clone()).or_insert_with(|| base(folder, run).map(Rc::new)).clone()?);
        }
        next += 1;
    }
    Ok(all)
}

fn base(folder: &Path, run: &Run<'_>) -> Result<Staged, String> {
    let place = run.tools.scratch.write(|scratch| {
        let place = stage::place(scratch, AREA, folder);
        create_folder(&place).map(|()| place)
    })?;
    write(&*read(folder, run)?, &place, run)
}

pub fn read(folder: &Path, run: &Run<'_>) -> Result<Rc<Kustomization>, String> {
    let mut found = 0;
    for name in FILE_NAMES {
        found += usize::from(run.cache.confine(&folder.join(name))?.is_some());
    }
    let name = run.cache.name(folder);
    let kustomization = run.cache.kustomization(folder).ok_or_else(|| format!("{name} has no kustomization"))?;
    match &kustomization.error {
        Some(error) => Err(format!("{} cannot be read at {error}", run.cache.name(&kustomization.path))),
        None if found > 1 => Err(format!("{name} has more than one kustomization file")),
        None => Ok(kustomization),
    }
}

fn write(kustomization: &Kustomization, place: &Path, run: &Run<'_>) -> Result<Staged, String> {
    let mut writer = Writer { run, kustomization, place, config_folders: 0, staged: Staged::default() };
    let mut value = kustomization.value.clone();
    if value["helmCharts"].is_truthy() {
        return Err(format!("{} has helmCharts, which is a plugin, and forecheck runs none", writer.name()));
    }
    writer.staged.files.push((Role::File, kustomization.path.clone()));
    writer.replace_references(&mut value, true)?;
    writer.write_documents(&place.join(file_name(kustomization)), &[value])?;
    Ok(writer.staged)
}

fn file_name(kustomization: &Kustomization) -> &'static str {
    FILE_NAMES.into_iter().find(|name| kustomization.folder.join(name).exists()).unwrap_or(FILE_NAMES[0])
}

impl Writer<'_> {
    fn name(&self) -> String {
        self.run.cache.name(&self.kustomization.folder.join(file_name(self.kustomization)))
    }

    fn replace_references(&mut self, settings: &mut Value, is_kustomization: bool) -> Result<(), String> {
        let name = self.name();
        references::visit(settings, &name, &mut |role, reference| {
            let (folder, place) = (&self.kustomization.folder, self.place);
            *reference = match role {
                Role::Config if is_kustomization => self.add_configs(reference, folder, place)?,
                _ => self.add(role, reference)?,
            };
            Ok(())
        })
    }

    /// Returns what takes the place of `reference`.
    fn add(&mut self, role: Role, reference: &str) -> Result<String, String> {
        let Some(target) = role.target(reference) else { return Ok(reference.to_owned()) };
        if references::is_remote(target) {
            return self.permit(target).map(|()| reference.to_owned());
        }
        let key =
            reference.split_once('=').map(|(key, _)| key).filter(|_| matches!(role, Role::KeyedFile | Role::EnvFile));
        let path = self.find(&self.kustomization.folder, target, key)?;
        let alias = self.run.tools.stage.alias(target);
        let place = self.place.join(&alias);
        if role == Role::Resource && path.is_dir() {
            self.run.tools.scratch.write(|scratch| symlink(stage::place(scratch, AREA, &path), place))?;
            self.staged.bases.push(path);
        } else {
            stage::add_file(&path, &place, self.run)?;
            self.staged.files.push((role, path));
        }
        if role != Role::KeyedFile {
            return Ok(alias);
        }
        let key = key.or(target.rsplit('/').next()).unwrap_or_default();
        Ok(format!("{key}={alias}"))
    }

    /// `reference` is written in `folder`, which is at `place`. A config's own references start at the kustomization
    /// that uses it, so each of those has its own copy.
    fn add_configs(&mut self, reference: &str, folder: &Path, place: &Path) -> Result<String, String> {
        let stage = &self.run.tools.stage;
        let Some(target) = Role::Config.target(reference) else {
            let alias = stage.alias(file_name(self.kustomization));
            return self.write_configs(reference, &self.name(), &place.join(&alias)).map(|()| alias);
        };
        if references::is_remote(target) {
            return self.permit(target).map(|()| reference.to_owned());
        }
        let path = self.find(folder, target, None)?;
        let alias = stage.alias(target);
        if path.is_dir() {
            self.add_config_folder(&*read(&path, self.run)?, &place.join(&alias))?;
        } else {
            let name = self.run.cache.name(&path);
            let file = self.run.cache.file(&path).ok_or_else(|| format!("{name} cannot be read as text"))?;
            self.write_configs(&file.text, &name, &place.join(&alias))?;
            self.staged.files.push((Role::Config, path));
        }
        Ok(alias)
    }

    fn add_config_folder(&mut self, kustomization: &Kustomization, place: &Path) -> Result<(), String> {
        let name = self.run.cache.name(&kustomization.path);
        self.config_folders += 1;
        if self.config_folders > MAX_CONFIG_FOLDERS {
            return Err(format!("{} has its configs in more than {MAX_CONFIG_FOLDERS} folders", self.name()));
        }
        let mut value = kustomization.value.clone();
        if let Some((key, _)) = value.entries().find(|(key, _)| !KEYS_AROUND_CONFIGS.contains(&key.as_str())) {
            return Err(format!("{name} has {}, which could change what a generator or transformer reads", quote(key)));
        }
        self.run.tools.scratch.write(|_| create_folder(place))?;
        references::visit(&mut value, &name, &mut |_, reference| {
            *reference = self.add_configs(reference, &kustomization.folder, place)?;
            Ok(())
        })?;
        self.write_documents(&place.join(file_name(kustomization)), &[value])
    }

    fn write_configs(&mut self, text: &str, name: &str, place: &Path) -> Result<(), String> {
        let mut configs = Vec::new();
        yaml::documents(text, |document| configs.push(document.value))
            .map_err(|error| format!("a config in {name} cannot be read at {error}"))?;
        for config in &mut configs {
            if !references::is_built_in(config) {
                return Err(format!("{name} has the plugin {}, and forecheck runs none", quote(config["kind"].text())));
            }
            self.replace_references(config, false)?;
        }
        self.write_documents(place, &configs)
    }

    /// What follows a `key` is not shown, since it may be a Secret's literal in the wrong list.
    fn find(&self, folder: &Path, target: &str, key: Option<&str>) -> Result<PathBuf, String> {
        let path = folder.join(target);
        self.run.cache.confine(&path)?.ok_or_else(|| match key {
            Some(key) => format!("the file that {} names for {} does not exist", self.name(), quote(key)),
            None => format!("{} does not exist", self.run.cache.name(&path)),
        })
    }

    fn permit(&mut self, address: &str) -> Result<(), String> {
        self.run.tools.permit(address)?;
        // kustomize takes what is no valid repository for a path, and this one would lead off the stage.
        if address.split('/').any(|part| part == "..") {
            return Err(format!("{} names {}, which has \"..\" in it", self.name(), quote(address)));
        }
        self.staged.fetches = true;
        Ok(())
    }

    fn write_documents(&self, place: &Path, documents: &[Value]) -> Result<(), String> {
        // YAML has more line breaks than JSON, and would fold them.
        let texts: Vec<String> = documents.iter().map(|value| escape_controls_in_json(&value.to_string())).collect();
        let text = texts.join("\n---\n");
        self.run.tools.limits.hold(text.len())?;
        self.run.tools.scratch.write(|_| create_file(place)?.write_all(text.as_bytes()))
    }
}
