//! Where the parts of an object are written.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;

use super::kustomization::Kustomization;
use super::{File, FileCache};
use crate::formats::json::Path;

#[derive(Clone)]
pub struct Origin {
    pub home: Home,
    /// Fields whose content comes from elsewhere. For a nested field, the object's own file wins, then the last override.
    pub overrides: Vec<(Path, FieldSource)>,
    /// The template that a stream names for the object, which reports show in place of the stream.
    pub template: Option<String>,
    /// The values that the object's chart was given, and where they are written.
    pub values: Option<Rc<(Value, ValueSources)>>,
}

#[derive(Clone)]
pub enum Home {
    /// It stands in the file as it is judged. A values file can have several YAML documents.
    Written { file: Rc<File>, bytes: Vec<Range<usize>> },
    /// All documents of a file that has yet to be parsed.
    Whole(PathBuf),
    /// kustomize has built it from one of the documents in `path`.
    Kustomized { path: PathBuf, kind: String, name: String, layers: Rc<Layers> },
    /// Helm has rendered it.
    Template { path: PathBuf, values: ValueSources },
    /// It is a field of another object, as a template is of its ApplicationSet.
    Within(FieldSource),
    /// It comes from a remote base or chart, so only the object that asks for it can be edited.
    Generated(FieldSource),
}

/// A field of something that is written somewhere.
#[derive(Clone)]
pub struct FieldSource {
    pub origin: Rc<Origin>,
    pub path: Path,
}

/// Where a chart's values are written, each with the key that it holds. Each beats those before it.
pub type ValueSources = Rc<[(Path, FieldSource)]>;

/// What may have patched the objects of one build.
pub struct Layers {
    /// The settings of the Flux Kustomization or Application that asked for the build.
    pub outermost: Option<(Value, FieldSource)>,
    /// Each comes before those that it includes.
    pub kustomizations: Vec<Rc<Kustomization>>,
}

impl Origin {
    pub fn written(file: &Rc<File>, bytes: Vec<Range<usize>>) -> Self {
        Home::Written { file: file.clone(), bytes }.into()
    }

    /// The origin of one of its fields.
    pub fn at(&self, path: impl Into<Path>) -> Self {
        Home::Within(FieldSource::new(self, path)).into()
    }

    pub fn file_name(&self, cache: &FileCache) -> String {
        match &self.home {
            Home::Written { file, .. } => file.name.clone(),
            Home::Whole(path) | Home::Kustomized { path, .. } | Home::Template { path, .. } => cache.name(path),
            Home::Within(field_source) | Home::Generated(field_source) => field_source.origin.file_name(cache),
        }
    }
}

impl From<Home> for Origin {
    fn from(home: Home) -> Self {
        Self { home, overrides: Vec::new(), template: None, values: None }
    }
}

impl FieldSource {
    pub fn new(origin: &Origin, path: impl Into<Path>) -> Self {
        Self { origin: Rc::new(origin.clone()), path: path.into() }
    }

    pub fn whole(file: PathBuf) -> Self {
        Self { origin: Rc::new(Home::Whole(file).into()), path: Path::default() }
    }

    pub fn join(&self, rest: impl Into<Path>) -> Self {
        Self { origin: self.origin.clone(), path: self.path.join(rest) }
    }
}
