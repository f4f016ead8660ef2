//! Files that look like objects but are never applied as they stand: templates and Kustomize patches.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::File;
use crate::json::Json;
use crate::yaml;

/// How many folders above a patch its kustomization is looked for.
const MAX_LEVELS: usize = 3;

/// Whether the file is a chart's template, even if it happens to be valid YAML.
pub fn is_helm_template(file: &File) -> bool {
    let is_in_chart = |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
    file.text.contains("{{") && file.path.iter().flat_map(|path| path.ancestors()).any(is_in_chart)
}

/// Whether template syntax explains why the file cannot be read at `line`.
pub fn looks_templated(file: &File, line: usize) -> bool {
    let mut lines = file.text.lines().zip(1..).take(line + 1);
    lines.any(|(text, number)| (number == line && text.contains("{{")) || (number + 2 > line && is_action(text)))
}

pub fn has_actions(file: &File) -> bool {
    file.text.lines().any(is_action)
}

fn is_action(line: &str) -> bool {
    line.trim_start().starts_with("{{") || line.trim_start().starts_with("{%")
}

/// The patch files that each folder's kustomization names.
#[derive(Default)]
pub struct Patches(HashMap<PathBuf, HashSet<PathBuf>>);

impl Patches {
    pub fn contains(&mut self, file: &File) -> bool {
        let Some(path) = file.path.as_ref().and_then(|path| path.canonicalize().ok()) else { return false };
        let mut folders = path.ancestors().skip(1).take(MAX_LEVELS);
        folders.any(|folder| self.0.entry(folder.to_owned()).or_insert_with(|| patches_of(folder)).contains(&path))
    }
}

fn patches_of(folder: &Path) -> HashSet<PathBuf> {
    let names = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
    let text = names.iter().find_map(|name| std::fs::read_to_string(folder.join(name)).ok());
    let kustomization = yaml::values(&text.unwrap_or_default()).unwrap_or_default();
    let entries = ["patches", "patchesStrategicMerge"].iter().flat_map(|key| kustomization[key].items());
    entries.filter_map(|entry| folder.join(entry["path"].text_or(entry.text())).canonicalize().ok()).collect()
}
