//! Puts kustomizations on the stage in a form in which kustomize can reach only what forecheck has checked.
//!
//! Each is written anew from what forecheck has parsed, so the two cannot read it differently. Each reference becomes
//! an alias in the kustomization's own folder, and kustomize's load restrictor refuses every file outside that folder.

use std::collections::HashMap;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::digest::Digest;
use super::failure::Failure;
use super::scratch::{create_file, create_folder};
use super::{omissions, stage};
use crate::formats::json::{Json, Path as FieldPath};
use crate::formats::wording::{escape_controls_in_json, quote};
use crate::formats::{placeholder, yaml};
use crate::gitops::Run;
use crate::input::kustomization::{FILE_NAMES, Kustomization};
use crate::input::references::{self, Role};
use crate::input::root::normalised;
use crate::input::{Home, Origin};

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
    /// Why parts of it were left out, and whether that may change its objects.
    pub omissions: Vec<String>,
    pub is_altered: bool,
    /// The folders that it includes.
    bases: Vec<PathBuf>,
    /// That of its own files.
    digest: Digest,
}

struct Writer<'a> {
    run: &'a Run<'a>,
    kustomization: &'a Kustomization,
    /// Its folder on the stage.
    place: &'a Path,
    config_folders: usize,
    aliases: usize,
    lacks_config: bool,
    staged: Staged,
}

/// Stages `outermost` at `place`, and all that it includes. The digest is that of them all, wherever they are.
pub fn with_bases(
    outermost: &Kustomization,
    place: &Path,
    run: &Run<'_>,
) -> Result<(Vec<Rc<Staged>>, Digest), Failure> {
    let mut all = vec![Rc::new(write(outermost, place, run)?)];
    let mut positions = HashMap::new();
    let mut digest = Digest::default();
    let mut next = 0;
    while let Some(staged) = all.get(next).cloned() {
        digest = digest.and(staged.digest);
        for folder in &staged.bases {
            let position = *positions.entry(folder.clone()).or_insert(all.len());
            digest = digest.and(position.to_string());
            if position == all.len() {
                let mut known = run.tools.stage.kustomizations.borrow_mut();
                all.push(known.entry(folder.clone()).or_insert_with(|| base(folder, run).map(Rc::new)).clone()?);
            }
        }
        next += 1;
    }
    Ok((all, digest))
}

fn base(folder: &Path, run: &Run<'_>) -> Result<Staged, Failure> {
    let place = run.tools.scratch.write(|scratch| {
        let place = stage::place(scratch, AREA, folder);
        create_folder(&place).map(|()| place)
    })?;
    write(&*read(folder, run)?, &place, run)
}

pub fn read(folder: &Path, run: &Run<'_>) -> Result<Rc<Kustomization>, Failure> {
    let mut found = 0;
    for name in FILE_NAMES {
        found += usize::from(run.cache.confine(&folder.join(name))?.is_some());
    }
    let name = run.cache.name(folder);
    let kustomization = run.cache.kustomization(folder).ok_or_else(|| format!("{name} has no kustomization"))?;
    let file = run.cache.name(&kustomization.path);
    let proven = |reason, remedy| Failure::proven(reason, Some(Home::Whole(kustomization.path.clone()).into()), remedy);
    match &kustomization.error {
        Some(error) => {
            Err(proven(format!("{file} cannot be read at {error}"), "Correct the YAML.").on_line(file, error.line))
        }
        None if found > 1 => Err(proven(format!("{name} has more than one kustomization file"), "Keep only one.")),
        None => Ok(kustomization),
    }
}

fn write(kustomization: &Kustomization, place: &Path, run: &Run<'_>) -> Result<Staged, Failure> {
    let staged = Staged::default();
    let mut writer = Writer { run, kustomization, place, config_folders: 0, aliases: 0, lacks_config: false, staged };
    let mut value = kustomization.value.clone();
    if value["helmCharts"].is_truthy() {
        let reason = format!("{} has helmCharts, which is a plugin, and forecheck runs none", writer.name());
        writer.staged.omissions.push(reason);
    }
    writer.staged.files.push((Role::File, kustomization.path.clone()));
    writer.replace_references(&mut value, true)?;
    writer.staged.is_altered = omissions::trim(&mut value, kustomization, writer.lacks_config, run);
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

    fn alias(&mut self, reference: &str) -> String {
        self.aliases += 1;
        self.run.tools.stage.alias(reference, self.aliases)
    }

    fn replace_references(&mut self, settings: &mut Value, is_kustomization: bool) -> Result<(), Failure> {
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
    fn add(&mut self, role: Role, reference: &str) -> Result<String, Failure> {
        let Some(target) = role.target(reference) else { return Ok(reference.to_owned()) };
        if references::is_remote(target) {
            return self.permit(reference, target);
        }
        let key =
            reference.split_once('=').map(|(key, _)| key).filter(|_| matches!(role, Role::KeyedFile | Role::EnvFile));
        let path = self.find(&self.kustomization.folder, reference, target, key)?;
        let alias = self.alias(target);
        let place = self.place.join(&alias);
        if role == Role::Resource && path.is_dir() {
            if self.run.cache.kustomization(&path).is_none() {
                let reason = format!("{} has no kustomization", self.run.cache.name(&path));
                return Err(Failure::missing(reason, &path.join(FILE_NAMES[0]), self.origin_of(reference), self.run));
            }
            self.run.tools.scratch.write(|scratch| symlink(stage::place(scratch, AREA, &path), place))?;
            self.staged.bases.push(path);
        } else {
            self.staged.digest = self.staged.digest.and(&alias).and(stage::add_file(&path, &place, self.run)?);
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
    fn add_configs(&mut self, reference: &str, folder: &Path, place: &Path) -> Result<String, Failure> {
        let Some(target) = Role::Config.target(reference) else {
            let alias = self.alias(file_name(self.kustomization));
            return self.write_configs(reference, &self.name(), &place.join(&alias)).map(|()| alias);
        };
        if references::is_remote(target) {
            return self.permit(reference, target);
        }
        let path = self.find(folder, reference, target, None)?;
        let alias = self.alias(target);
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

    fn add_config_folder(&mut self, kustomization: &Kustomization, place: &Path) -> Result<(), Failure> {
        let name = self.run.cache.name(&kustomization.path);
        self.config_folders += 1;
        if self.config_folders > MAX_CONFIG_FOLDERS {
            return Err(format!("{} has its configs in more than {MAX_CONFIG_FOLDERS} folders", self.name()).into());
        }
        let mut value = kustomization.value.clone();
        if let Some((key, _)) = value.entries().find(|(key, _)| !KEYS_AROUND_CONFIGS.contains(&key.as_str())) {
            let reason = format!("{name} has {}, which could change what a generator or transformer reads", quote(key));
            return Err(reason.into());
        }
        self.run.tools.scratch.write(|_| create_folder(place))?;
        references::visit(&mut value, &name, &mut |_, reference| {
            *reference = self.add_configs(reference, &kustomization.folder, place)?;
            Ok::<_, Failure>(())
        })?;
        self.write_documents(&place.join(file_name(kustomization)), &[value])
    }

    fn write_configs(&mut self, text: &str, name: &str, place: &Path) -> Result<(), Failure> {
        let mut configs = Vec::new();
        yaml::documents(text, |document| configs.push(document.value))
            .map_err(|error| format!("a config in {name} cannot be read at {error}"))?;
        let omitted_before = self.staged.omissions.len();
        for plugin in configs.extract_if(.., |config| !references::is_built_in(config)) {
            let kind = quote(plugin["kind"].text());
            self.staged.omissions.push(format!("{name} has the plugin {kind}, and forecheck runs none"));
        }
        configs.iter_mut().try_for_each(|config| self.replace_references(config, false))?;
        self.lacks_config |= self.staged.omissions.len() > omitted_before;
        self.write_documents(place, &configs)
    }

    /// What follows a `key` is not shown, since it may be a Secret's literal in the wrong list.
    fn find(&self, folder: &Path, reference: &str, target: &str, key: Option<&str>) -> Result<PathBuf, Failure> {
        let path = folder.join(target);
        self.run.cache.confine(&path)?.ok_or_else(|| {
            let (reason, origin) = match key {
                Some(key) => (format!("the file that {} names for {}", self.name(), quote(key)), self.origin_of("")),
                None => (self.run.cache.name(&normalised(&path)), self.origin_of(reference)),
            };
            let failure = Failure::missing(format!("{reason} does not exist"), &path, origin, self.run);
            if placeholder::is_in_text(target) { failure.unproven() } else { failure }
        })
    }

    /// Where the kustomization names `reference`.
    fn origin_of(&self, reference: &str) -> Origin {
        let file = Origin::from(Home::Whole(self.kustomization.path.clone()));
        file.at(field_with(&self.kustomization.value, reference).unwrap_or_default())
    }

    /// Returns `reference`, or nothing if its host may not be called.
    fn permit(&mut self, reference: &str, address: &str) -> Result<String, Failure> {
        if let Err(reason) = self.run.tools.permit(address) {
            self.staged.omissions.push(reason);
            return Ok(String::new());
        }
        // kustomize takes what is no valid repository for a path, and this one would lead off the stage.
        if address.split('/').any(|part| part == "..") {
            return Err(format!("{} names {}, which has \"..\" in it", self.name(), quote(address)).into());
        }
        self.staged.fetches = true;
        Ok(reference.to_owned())
    }

    fn write_documents(&mut self, place: &Path, documents: &[Value]) -> Result<(), Failure> {
        // YAML has more line breaks than JSON, and would fold them.
        let texts: Vec<String> = documents.iter().map(|value| escape_controls_in_json(&value.to_string())).collect();
        let text = texts.join("\n---\n");
        self.run.tools.limits.hold(text.len())?;
        self.staged.digest =
            self.staged.digest.and(place.file_name().unwrap_or_default().as_encoded_bytes()).and(&text);
        Ok(self.run.tools.scratch.write(|_| create_file(place)?.write_all(text.as_bytes()))?)
    }
}

/// The first field that has `text` as its value.
fn field_with(value: &Value, text: &str) -> Option<FieldPath> {
    let root = FieldPath::default();
    let in_map = || value.entries().find_map(|(key, inner)| Some(root.key(key).join(field_with(inner, text)?)));
    let in_list =
        || value.items().iter().enumerate().find_map(|(at, it)| Some(root.index(at).join(field_with(it, text)?)));
    if value == text { Some(root) } else { in_map().or_else(in_list) }
}
