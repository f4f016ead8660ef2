//! The files that `check` is given: finding them, reading them, and editing them in place.

mod encoding;
mod file;
pub mod fix;
mod place;
mod walk;

use std::ops::Range;
use std::path::PathBuf;

pub use file::{File, Problem};
pub use place::{Locator, Place};

use crate::facts::Inventory;
use crate::model::{Object, Version};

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
        let mut input = Self::default();
        // The judged come last, so that they replace context of the same name.
        for (paths, is_judged) in [(context, false), (judged, true)] {
            for found in walk::files(paths) {
                match found.and_then(File::read) {
                    Ok(file) => input.add(file, is_judged, defaults),
                    Err(problem) => input.problems.push(problem),
                }
            }
        }
        input
    }

    fn add(&mut self, file: File, is_judged: bool, defaults: &Defaults) {
        if file.is_in_folder && file.is_helm_template() {
            self.templates += 1;
            return;
        }
        let mut items = Vec::new();
        let read = file
            .objects(defaults, |object: Object, bytes| items.push(Item { position: self.objects.add(&object), bytes }));
        match read {
            Err(error) if file.is_in_folder && file.looks_templated(error.line) => self.templates += 1,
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
