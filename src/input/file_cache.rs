//! The files that a run has read, so that each is read and parsed once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::kustomization::Kustomization;
use super::root::Root;
use super::walk::Given;
use super::{File, documents};
use crate::formats::json::tree::overlay;
use crate::formats::yaml::Document;

/// It reads nothing outside its root. All paths that it takes are absolute.
#[derive(Default)]
pub struct FileCache {
    pub root: Root,
    /// Each folder that reports name files by: its canonical path, and how the user wrote it.
    folders: Vec<(PathBuf, PathBuf)>,
    files: RefCell<HashMap<PathBuf, Option<Rc<File>>>>,
    documents: RefCell<HashMap<PathBuf, Rc<[Document]>>>,
    kustomizations: RefCell<HashMap<PathBuf, Option<Rc<Kustomization>>>>,
}

impl FileCache {
    pub fn new(given: &[PathBuf]) -> Self {
        let written = given.iter().map(PathBuf::as_path).filter(|path| path.is_dir()).chain([Path::new(".")]);
        let folders = written.filter_map(|folder| Some((folder.canonicalize().ok()?, folder.to_owned())));
        Self { root: Root::of(given), folders: folders.collect(), ..Self::default() }
    }

    /// The canonical path, or `None` if nothing is there. The error says why it is refused, and names it.
    pub fn confine(&self, path: &Path) -> Result<Option<PathBuf>, String> {
        self.root.resolve(path).map_err(|refusal| format!("{} {refusal}", self.name(path)))
    }

    /// The canonical path, if it exists and may be read.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        self.root.resolve(path).ok()?
    }

    pub fn add(&self, path: PathBuf, file: Rc<File>) {
        self.files.borrow_mut().insert(path, Some(file));
    }

    /// The path as reports show it.
    pub fn name(&self, path: &Path) -> String {
        if let Some((path, revision)) = self.root.working_copy(path) {
            return format!("{}@{revision}", self.name(&path));
        }
        let mut names = self.folders.iter().filter_map(|(folder, written)| {
            Some(written.components().chain(path.strip_prefix(folder).ok()?.components()).collect::<PathBuf>())
        });
        let name = names.next().unwrap_or_else(|| path.to_owned());
        let short = name.strip_prefix(".").ok().filter(|short| !short.as_os_str().is_empty());
        short.unwrap_or(&name).display().to_string()
    }

    pub fn file(&self, path: &Path) -> Option<Rc<File>> {
        let read = || {
            // A device or a pipe might never end.
            let file = self.resolve(path)?.is_file().then(|| File::read(Given::InFolder(path.to_owned())))?.ok()?;
            Some(Rc::new(File { name: self.name(path), ..file }))
        };
        self.files.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// The file's documents, up to its first error.
    pub fn documents(&self, path: &Path) -> Rc<[Document]> {
        let parse = || {
            let mut all = Vec::new();
            if let Some(file) = self.file(path) {
                documents(&file.text, |document| all.push(document)).ok();
            }
            all.into()
        };
        self.documents.borrow_mut().entry(path.to_owned()).or_insert_with(parse).clone()
    }

    /// The file's documents merged as Helm merges values, or `None` if it is missing or not valid.
    pub fn values(&self, path: &Path) -> Option<Value> {
        let mut merged = Value::Null;
        documents(&self.file(path)?.text, |document| overlay(&mut merged, document.value)).ok()?;
        Some(merged)
    }

    pub fn kustomization(&self, folder: &Path) -> Option<Rc<Kustomization>> {
        let read = || Kustomization::read(folder, self).map(Rc::new);
        self.kustomizations.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()
    }
}
