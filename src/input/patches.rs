//! Finds the patch or the setting of a kustomization that gave a field its value.

use std::path::Path as FilePath;

use serde_json::Value;

use super::{FieldSource, FileCache, Layers};
use crate::formats::json::{Json, Path, Segment};
use crate::formats::yaml;

const PATCH_LISTS: [&str; 3] = ["patches", "patchesJson6902", "patchesStrategicMerge"];

/// The outermost place at which a layer gives the field at `path` the value that it has in `built`.
pub fn setter(layers: &Layers, built: &Value, path: &Path, cache: &FileCache) -> Option<FieldSource> {
    let field = Field { built, path, cache };
    if path.value_in(built).is_null() {
        return None;
    }
    let outermost =
        layers.outermost.as_ref().and_then(|(settings, field_source)| field.in_layer(settings, field_source, None));
    outermost.or_else(|| {
        let mut patching = layers.kustomizations.iter().filter(|layer| may_patch(&layer.value));
        patching.find_map(|layer| {
            field.in_layer(&layer.value, &FieldSource::whole(layer.path.clone()), Some(&layer.folder))
        })
    })
}

/// The path in `source` that leads to the same field as `path` does in `built`. A merge reorders named items.
pub fn translated(path: &Path, mut built: &Value, mut source: &Value) -> Path {
    let mut segments = Vec::new();
    for segment in path.segments() {
        match segment {
            Segment::Key(key) => {
                (built, source) = (&built[key.as_str()], &source[key.as_str()]);
                segments.push(segment.clone());
            }
            Segment::Index(index) => {
                built = &built[index];
                let namesake = built["name"].as_str().map(|name| source.named(name));
                let index = namesake.map_or(*index, |found| found.map_or(usize::MAX, |(index, _)| index));
                source = &source[index];
                segments.push(Segment::Index(index));
            }
        }
    }
    Path::default().followed_by(segments)
}

fn may_patch(settings: &Value) -> bool {
    PATCH_LISTS.iter().chain(&["images", "labels", "commonLabels"]).any(|key| settings[key].is_truthy())
}

struct Field<'a> {
    built: &'a Value,
    path: &'a Path,
    cache: &'a FileCache,
}

impl Field<'_> {
    fn in_layer(&self, settings: &Value, field_source: &FieldSource, folder: Option<&FilePath>) -> Option<FieldSource> {
        if let Some(index) = self.in_images(&settings["images"]) {
            return Some(field_source.join(Path::from("images").index(index)));
        }
        if let Some(path) = self.in_labels(settings) {
            return Some(field_source.join(path));
        }
        PATCH_LISTS.iter().find_map(|list| {
            let mut entries = settings[list].items().iter().enumerate().rev();
            entries.find_map(|(index, entry)| {
                self.in_entry(entry, &field_source.join(Path::from(*list).index(index)), folder)
            })
        })
    }

    fn in_images(&self, images: &Value) -> Option<usize> {
        let is_image = self.path.segments().last()?.as_key() == Some("image");
        let image = self.path.value_in(self.built).as_str().filter(|_| is_image)?;
        images.items().iter().position(|entry| {
            let name = entry["newName"].text_or(entry["name"].text());
            !name.is_empty() && image.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '@']))
        })
    }

    fn in_labels(&self, settings: &Value) -> Option<Path> {
        let in_labels = self.path.after(&"metadata.labels".into())?;
        let lists = (0..settings["labels"].items().len()).map(|index| Path::from("labels").index(index).key("pairs"));
        let mut places = lists.chain(["commonLabels".into()]).map(|pairs| pairs.join(in_labels.clone()));
        places.find(|place| place.value_in(settings) == self.path.value_in(self.built))
    }

    fn in_entry(&self, entry: &Value, field_source: &FieldSource, folder: Option<&FilePath>) -> Option<FieldSource> {
        let target = &entry["target"];
        if target["kind"].is_string() && target["kind"] != self.built["kind"] {
            return None;
        }
        let inline = entry["patch"].as_str().or(entry.as_str().filter(|text| text.contains('\n')));
        if let Some(text) = inline {
            let inside = self.in_patch(&yaml::first_document(text).ok()?, target)?;
            return Some(field_source.join(if entry.is_string() { "" } else { "patch" }).join(inside));
        }
        let path = self.cache.resolve(&folder?.join(entry["path"].text_or(entry.text())))?;
        let file = self.cache.file(&path)?;
        self.cache.documents(&path).iter().rev().find_map(|document| {
            let inside = self.in_patch(&document.value, target)?;
            Some(FieldSource::new(&super::Origin::written(&file, vec![document.bytes.clone()]), inside))
        })
    }

    fn in_patch(&self, patch: &Value, target: &Value) -> Option<Path> {
        let name = self.built.at("metadata.name").text();
        let wanted = if target.is_null() { patch.at("metadata.name").text() } else { target["name"].text() };
        // The name may have gained a prefix or a suffix since, and a target's name can be a regular expression.
        let is_pattern = wanted.contains(['*', '|', '(', '[', '+']);
        if !name.contains(wanted) && !is_pattern {
            return None;
        }
        if patch.is_array() {
            let index = patch.items().iter().rposition(|operation| self.is_set_by(operation))?;
            return Some(Path::default().index(index).key("value"));
        }
        let path = translated(self.path, self.built, patch);
        let is_for_kind = !target.is_null() || patch["kind"] == self.built["kind"];
        (is_for_kind && path.value_in(patch) == self.path.value_in(self.built)).then_some(path)
    }

    fn is_set_by(&self, operation: &Value) -> bool {
        let tokens: Vec<&str> = operation["path"].text().split('/').skip(1).collect();
        let Some((start, rest)) = self.path.segments().split_at_checked(tokens.len()) else { return false };
        let is_on_the_way = tokens.iter().zip(start).all(|(token, segment)| match segment {
            Segment::Key(key) => token.replace("~1", "/").replace("~0", "~") == *key,
            Segment::Index(index) => *token == "-" || token.parse() == Ok(*index),
        });
        let value = Path::default().followed_by(rest.to_vec()).value_in(&operation["value"]);
        is_on_the_way && value == self.path.value_in(self.built)
    }
}
