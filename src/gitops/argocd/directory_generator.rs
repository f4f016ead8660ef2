//! An ApplicationSet's Git generator, which makes one Application of each folder that its patterns match.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobMatcher};
use ignore::WalkBuilder;
use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::gitops::discover::checkout::Checkout;

const KNOWN_KEYS: [&str; 4] = ["repoURL", "revision", "directories", "requeueAfterSeconds"];

/// The template's values for each folder. `None` if the generator reads files, or matches nothing here.
pub fn elements(generator: &Value, checkout: &Checkout<'_>) -> Option<Vec<Value>> {
    if !generator.entries().all(|(key, _)| KNOWN_KEYS.contains(&key.as_str())) {
        return None;
    }
    let (exclusions, inclusions): (Vec<_>, Vec<_>) =
        generator["directories"].items().iter().partition(|entry| entry["exclude"] == true);
    let mut folders = BTreeSet::new();
    for entry in inclusions {
        folders.extend(matching(entry["path"].text(), generator["repoURL"].text(), checkout)?);
    }
    for entry in exclusions {
        let excluded = matcher(entry["path"].text())?;
        folders.retain(|folder| !excluded.is_match(folder));
    }
    (!folders.is_empty()).then(|| folders.iter().map(|folder| element(folder)).collect())
}

/// Argo CD matches with Go's `path.Match`, in which no `*` crosses a slash.
fn matcher(pattern: &str) -> Option<GlobMatcher> {
    Some(GlobBuilder::new(&pattern.replace("**", "*")).literal_separator(true).build().ok()?.compile_matcher())
}

/// The paths from the repository's root.
fn matching(pattern: &str, url: &str, checkout: &Checkout<'_>) -> Option<Vec<String>> {
    let parts: Vec<&str> = pattern.split('/').collect();
    let fixed = parts.iter().take_while(|part| !part.contains(['*', '?', '['])).count();
    let start = checkout.resolve(url, &parts[..fixed].join("/"))?;
    let root = start.ancestors().nth(fixed)?;
    let wanted = matcher(pattern)?;
    let walk =
        WalkBuilder::new(&start).standard_filters(false).hidden(true).max_depth(Some(parts.len() - fixed)).build();
    let folders = walk.flatten().filter(|entry| entry.path().is_dir());
    let paths = folders.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.to_owned()));
    Some(paths.filter(|path| !path.is_empty() && wanted.is_match(path)).collect())
}

/// Each value has the name that a plain template calls it by, and that of a Go template.
fn element(path: &str) -> Value {
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_foreign = |character: char| !character.is_ascii_alphanumeric() && !matches!(character, '-' | '.');
    let normalized = name.to_lowercase().replace(is_foreign, "-");
    let mut element = json!({
        "path": path, "path.path": path, "path.basename": name,
        "path.basenameNormalized": normalized.trim_matches(['-', '.']),
    });
    for (index, part) in path.split('/').enumerate() {
        element[format!("path[{index}]")] = part.into();
        element[format!("index .path.segments {index}")] = part.into();
    }
    element
}
