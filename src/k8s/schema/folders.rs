//! Folders of JSON Schemas for custom kinds, in the layout that kubeconform reads: `GROUP/KIND_VERSION.json`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use super::{Schema, SchemaSource, Schemas};
use crate::formats::json::tree::{self, Budget};
use crate::k8s::{Kind, names};

const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// A file is read when its kind first comes up, since a public catalog has thousands.
#[derive(Debug, Default)]
pub struct SchemaFolders {
    folders: Vec<PathBuf>,
    files: Mutex<HashMap<String, Option<Arc<Schemas>>>>,
    failures: Mutex<Vec<(PathBuf, String)>>,
}

impl SchemaFolders {
    pub fn new(folders: &[PathBuf]) -> Self {
        Self { folders: folders.to_vec(), ..Self::default() }
    }

    /// The first folder that has the kind counts.
    pub fn of(&self, kind: &Kind) -> Option<Arc<Schemas>> {
        let name = kind.name.to_lowercase();
        if self.folders.is_empty() || ![kind.group(), &name, kind.version()].into_iter().all(names::is_dns_name) {
            return None;
        }
        let file = format!("{}/{name}_{}.json", kind.group(), kind.version());
        let find = |file: &String| {
            let path = self.folders.iter().map(|folder| folder.join(file)).find(|path| path.is_file())?;
            read(&path, kind).map_err(|error| self.failures.lock().push((path, error.to_string()))).ok()
        };
        self.files.lock().entry(file).or_insert_with_key(find).clone()
    }

    /// The files that could not be read, each with the cause.
    pub fn failures(&self) -> Vec<(PathBuf, String)> {
        self.failures.lock().clone()
    }
}

fn read(path: &Path, kind: &Kind) -> anyhow::Result<Arc<Schemas>> {
    let text = std::fs::read_to_string(path)?;
    let mut written = tree::read(text.trim_start_matches('\u{feff}'), &Budget::default())?;
    as_in_crd(&mut written);
    let mut root = Schema::deserialize(written)?;
    root.take_status();
    Ok(Arc::new(Schemas {
        source: SchemaSource::Crd { name: kind.resource(), is_unrevised: false },
        types: [(String::new(), Box::new(root))].into(),
        kinds: [((kind.api_version.to_string(), kind.name.to_string()), String::new())].into(),
    }))
}

/// JSON Schema allows any field that it does not forbid, and the tools that convert a CRD forbid even those that it keeps.
fn as_in_crd(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    if keywords.get(KEEPS_UNKNOWN).is_some_and(|keeps| keeps == true) {
        keywords.retain(|keyword, value| keyword != "additionalProperties" || *value != false);
    } else if keywords.contains_key("type") {
        keywords.entry("additionalProperties").or_insert(true.into());
    }
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(number) = keywords.get_mut(exclusive).filter(|value| value.is_number()) {
            let number = std::mem::replace(number, true.into());
            keywords.insert(bound.to_owned(), number);
        }
    }
    for (keyword, inner) in keywords {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(as_in_crd),
            ("allOf" | "anyOf" | "oneOf", Value::Array(parts)) => parts.iter_mut().for_each(as_in_crd),
            ("items" | "additionalProperties" | "not", inner) => as_in_crd(inner),
            _ => {}
        }
    }
}
