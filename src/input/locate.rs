//! Traces a field of an object back to the line that someone can edit.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;

use super::{FieldSource, File, FileCache, Home, Origin, Place, ValueSources, patches, template};
use crate::finding::{Location, SourceLine};
use crate::formats::json::{Json, Path};
use crate::formats::yaml::outline::{Located, Node, outline};

pub struct Locator<'a> {
    cache: &'a FileCache,
    /// The findings of one document come one after another, so its outline is made once.
    last_outline: Option<(Rc<File>, usize, Rc<Node>)>,
}

struct Found {
    file: Rc<File>,
    span: Range<usize>,
    /// How many steps of the path are not written there.
    missing: usize,
    may_show: bool,
}

impl<'a> Locator<'a> {
    pub fn new(cache: &'a FileCache) -> Self {
        Self { cache, last_outline: None }
    }

    /// The first line of the object.
    pub fn start_of(&mut self, origin: &Origin) -> Option<Place> {
        if let Some(template) = &origin.template {
            return Some(Place::unread(&self.template_name(template), 1));
        }
        match &origin.home {
            Home::Whole(path) | Home::Template { path, .. } => Some(Place::unread(&self.cache.name(path), 1)),
            Home::Within(field_source) | Home::Generated(field_source) => self.start_of(&field_source.origin),
            Home::Written { .. } | Home::Kustomized { .. } => {
                let (file, bytes) = self.source(origin)?;
                Some(file.place(bytes.start..bytes.start, false))
            }
        }
    }

    /// The field at `location`, or the nearest parent that is written anywhere. `object` is as it was judged.
    pub fn place(&mut self, origin: &Origin, object: &Value, location: &Location) -> Option<Place> {
        if let Some(SourceLine { file: name, number }) = &location.line {
            let file = self.source(origin).map(|(file, _)| file).filter(|file| file.name == *name);
            return file.and_then(|file| file.place_of_line(*number)).or_else(|| Some(Place::unread(name, *number)));
        }
        let path = location.full_path();
        let found = match &origin.template {
            Some(template) => template_on_disk(template)
                .and_then(|file| self.at_home(&Home::Template { path: file, values: Rc::new([]) }, object, &path)),
            None => self.find(origin, object, &path),
        };
        let in_values =
            found.as_ref().is_none_or(|found| found.missing > 0).then(|| self.in_values(origin, object, &path));
        match in_values.flatten().or(found) {
            Some(found) => Some(found.file.place(found.span, found.may_show && object["kind"] != "Secret")),
            None => self.start_of(origin),
        }
    }

    pub fn file_name(&self, origin: &Origin) -> String {
        origin.file_name(self.cache)
    }

    /// The document that an object was read or built from, unless a template made it.
    pub fn source(&self, origin: &Origin) -> Option<(Rc<File>, Range<usize>)> {
        match &origin.home {
            Home::Written { file, bytes } => Some((file.clone(), bytes.first()?.clone())),
            Home::Kustomized { path, kind, name, .. } => {
                let documents = self.cache.documents(path);
                let bytes = documents[source_position(&documents, kind, name)?].bytes.clone();
                Some((self.cache.file(path)?, bytes))
            }
            _ => None,
        }
    }

    /// Whether the field is not in `object` as its source has it, so that an edit of the source would miss.
    pub fn is_changed_by_build(&self, origin: &Origin, object: &Value, path: &Path) -> bool {
        match &origin.home {
            _ if origin.overrides.iter().any(|(field, _)| field == path) => true,
            Home::Kustomized { path: file, kind, name, layers } => {
                let documents = self.cache.documents(file);
                let source = source_position(&documents, kind, name).map(|position| &documents[position].value);
                let is_kept =
                    |source: &Value| source["kind"] == *kind && path.value_in(source) == path.value_in(object);
                !source.is_some_and(is_kept) || patches::setter(layers, object, path, self.cache).is_some()
            }
            // Only Flux's substitutions can change a file that is applied as it stands.
            Home::Written { file, bytes } => {
                bytes.iter().filter(|bytes| file.text[(*bytes).clone()].contains("${")).any(|bytes| {
                    let located =
                        outline(&file.text, bytes.clone()).map(|root| root.locate(&file.text, path.segments()));
                    let is_whole = |found: &Located| found.depth == path.segments().len();
                    located.filter(is_whole).is_some_and(|found| {
                        file.text[found.span].contains("${") && !path.value_in(object).to_string().contains("${")
                    })
                })
            }
            _ => true,
        }
    }

    fn template_name(&self, template: &str) -> String {
        template_on_disk(template).map_or_else(|| template.to_owned(), |path| self.cache.name(&path))
    }

    fn find(&mut self, origin: &Origin, object: &Value, path: &Path) -> Option<Found> {
        let replacement = origin.overrides.iter().rfind(|(field, _)| field == path);
        if let Some(found) = replacement.and_then(|(_, field_source)| self.at_source(field_source)) {
            return Some(found);
        }
        let mut best = self.at_home(&origin.home, object, path);
        for (field, field_source) in origin.overrides.iter().rev() {
            if best.as_ref().is_some_and(|best| best.missing == 0) {
                break;
            }
            let found = path.after(field).and_then(|rest| self.at_source(&field_source.join(rest)));
            best = best.into_iter().chain(found).min_by_key(|found| found.missing);
        }
        best
    }

    /// The value of the chart that the field was evidently filled from.
    fn in_values(&mut self, origin: &Origin, object: &Value, path: &Path) -> Option<Found> {
        let (values, sources) = origin.values.as_deref()?;
        self.in_sources(sources, &template::key_of_value(values, path, path.value_in(object))?)
    }

    fn in_sources(&mut self, sources: &ValueSources, key: &Path) -> Option<Found> {
        let narrowed = sources.iter().rev().filter_map(|(field, source)| Some(source.join(key.after(field)?)));
        narrowed.filter_map(|source| self.at_source(&source)).find(|found| found.missing == 0)
    }

    fn at_source(&mut self, field_source: &FieldSource) -> Option<Found> {
        self.find(&field_source.origin, &Value::Null, &field_source.path)
    }

    fn at_home(&mut self, home: &Home, object: &Value, path: &Path) -> Option<Found> {
        match home {
            Home::Written { file, bytes } => self.in_documents(file, bytes.iter().cloned(), path),
            Home::Whole(file) => {
                let documents = self.cache.documents(file);
                let bytes = documents.iter().map(|document| document.bytes.clone());
                self.in_documents(&self.cache.file(file)?, bytes, path)
            }
            Home::Kustomized { path: file, kind, name, layers } => {
                if let Some(field_source) = patches::setter(layers, object, path, self.cache) {
                    return self.at_source(&field_source);
                }
                let documents = self.cache.documents(file);
                let document = &documents[source_position(&documents, kind, name)?];
                let path = patches::translated(path, object, &document.value);
                self.in_documents(&self.cache.file(file)?, [document.bytes.clone()], &path)
            }
            Home::Template { path: file, values } => {
                let file = self.cache.file(file)?;
                let span = template::line_of(&file.text, path, object)?;
                let key = template::values_key(&file.text[span.clone()]);
                let in_values = key.and_then(|key| self.in_sources(values, &key));
                // An override of the field is a better place than a guess.
                in_values.or(Some(Found { file, span, missing: 1, may_show: true }))
            }
            Home::Within(field_source) => self.at_source(&field_source.join(path.clone())),
            Home::Generated(_) => None,
        }
    }

    fn in_documents(
        &mut self,
        file: &Rc<File>,
        documents: impl IntoIterator<Item = Range<usize>>,
        path: &Path,
    ) -> Option<Found> {
        let outlines = documents.into_iter().filter_map(|bytes| self.outline(file, bytes));
        let located = outlines.map(|root| root.locate(&file.text, path.segments())).max_by_key(|found| found.depth)?;
        let missing = path.segments().len() - located.depth;
        Some(Found { file: file.clone(), span: located.span, missing, may_show: !located.is_opaque })
    }

    fn outline(&mut self, file: &Rc<File>, bytes: Range<usize>) -> Option<Rc<Node>> {
        if let Some((last_file, start, root)) = &self.last_outline
            && Rc::ptr_eq(last_file, file)
            && *start == bytes.start
        {
            return Some(root.clone());
        }
        let root = outline(&file.text, bytes.clone())?;
        self.last_outline = Some((file.clone(), bytes.start, root.clone()));
        Some(root)
    }
}

/// Helm starts the path with the chart's name, and people render from beside, inside or above the chart's folder.
fn template_on_disk(template: &str) -> Option<PathBuf> {
    let (_, inside) = template.split_once('/')?;
    if template.starts_with('/') || template.contains("..") || inside.starts_with('/') {
        return None;
    }
    let candidates = [template.to_owned(), format!("charts/{template}"), inside.to_owned()];
    candidates.iter().find_map(|candidate| std::fs::canonicalize(candidate).ok())
}

/// The document whose name is the longest part of the built name, which may have gained a prefix or a suffix.
///
/// If there is none, a patch has renamed the object, or the file is the kustomization that generated it.
fn source_position(documents: &[crate::formats::yaml::Document], kind: &str, name: &str) -> Option<usize> {
    let likeness = |position: &usize| {
        let value = &documents[*position].value;
        let own_name = value.at("metadata.name").text();
        (value["kind"] == kind, name.contains(own_name), own_name.len())
    };
    (0..documents.len()).rev().max_by_key(likeness)
}
