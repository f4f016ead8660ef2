//! The files that `check` is given: finding them, reading them, and editing them in place.

mod encoding;
mod file;
pub mod fix;
mod fragment;
mod place;
mod walk;

use std::ops::Range;
use std::path::PathBuf;

#[cfg(any(test, feature = "fuzzing"))]
pub use file::documents;
pub use file::{File, Problem};
pub use place::{Locator, Place};

use crate::formats::Version;
use crate::k8s::Object;
use crate::rules::registry::tanzu;
use crate::world::Inventory;

/// What is needed to make objects of documents.
pub struct Defaults {
    pub namespace: String,
    pub chart_version: Option<Version>,
}

#[derive(Default)]
pub struct Input {
    /// Every object, including those that are only there for the others' sake.
    pub objects: Inventory,
    /// The files to judge.
    pub files: Vec<(File, Vec<Item>)>,
    pub problems: Vec<Problem>,
    pub unrelated_files: usize,
    pub templates: usize,
    pub patches: usize,
}

/// An object in a file.
pub struct Item {
    /// Its position in [`Input::objects`].
    pub position: usize,
    /// Its text. A values file can have several documents.
    pub bytes: Vec<Range<usize>>,
}

impl Input {
    /// A broken file becomes a problem, and the others are still read.
    pub fn read(judged: &[PathBuf], context: &[PathBuf], defaults: &Defaults) -> Self {
        let (mut input, mut tanzu_files, mut patches) = (Self::default(), Vec::new(), fragment::Patches::default());
        // The judged come last, so that they replace context of the same name.
        for (paths, is_judged) in [(context, false), (judged, true)] {
            for found in walk::files(paths) {
                match found.and_then(File::read) {
                    Ok(file) if patches.contains(&file) => input.patches += 1,
                    Ok(file) if file.is_in_folder && fragment::is_helm_template(&file) => input.templates += 1,
                    Ok(file) if !tanzu::is_config(&file.text) => input.add(file, is_judged, defaults),
                    Ok(file) if fragment::has_actions(&file) => input.templates += 1,
                    Ok(file) => tanzu_files.push((file, is_judged)),
                    Err(problem) => input.problems.push(problem),
                }
            }
        }
        input.add_tanzu(tanzu_files);
        input
    }

    /// Each file is resolved over the global one: that at the CLI's own path, or else one given as context.
    fn add_tanzu(&mut self, files: Vec<(File, bool)>) {
        let variables = std::env::vars_os()
            .filter_map(|(key, value)| Some((key.into_string().ok()?, value.to_string_lossy().into_owned())));
        let environment = variables.filter(|(key, _)| tanzu::is_trust_key(key)).collect();
        let is_at_home = |file: &File| {
            file.path.iter().filter_map(|it| it.canonicalize().ok()).any(|it| it.ends_with("tkg/config.yaml"))
        };
        let global =
            files.iter().position(|(file, _)| is_at_home(file)).or(files.iter().position(|(_, is_judged)| !is_judged));
        let base = global.map(|index| (files[index].0.name.clone(), files[index].0.text.clone()));
        let has_others = files.len() > 1;
        for (index, (file, _)) in files
            .into_iter()
            .enumerate()
            .filter(|(index, (_, is_judged))| *is_judged || (has_others && Some(*index) == global))
        {
            let mut layers = vec![(file.name.as_str(), file.text.as_str())];
            layers.extend(
                base.iter().filter(|_| Some(index) != global).map(|(name, text)| (name.as_str(), text.as_str())),
            );
            let position =
                self.objects.add(&tanzu::as_object(&layers, &environment, has_others && Some(index) == global));
            let item = Item { position, bytes: std::iter::once(0..file.text.len()).collect() };
            self.files.push((file, vec![item]));
        }
    }

    fn add(&mut self, file: File, is_judged: bool, defaults: &Defaults) {
        let mut items = Vec::new();
        let read = file
            .objects(defaults, |object: Object, bytes| items.push(Item { position: self.objects.add(&object), bytes }));
        match read {
            Err(error) if file.is_in_folder && fragment::looks_templated(&file, error.line) => self.templates += 1,
            // JSON with comments, such as an editor's settings.
            Err(_) if file.is_in_folder && file.name.ends_with(".json") && !file.text.contains("\"kind\"") => {
                self.unrelated_files += 1;
            }
            Err(error) => self.problems.push(file.problem(&error)),
            Ok(()) => self.unrelated_files += usize::from(items.is_empty() && is_judged),
        }
        if is_judged && (!items.is_empty() || file.path.is_none()) {
            self.files.push((file, items));
        }
    }
}
