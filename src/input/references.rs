//! The fields in which a kustomization, or the config of a built-in generator or transformer, names what to read.

use serde_json::Value;

use crate::formats::json::Json;
use crate::formats::wording::quote;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A file of objects, or the folder of a kustomization.
    Resource,
    /// The config of a generator or transformer: a file, a folder, or the config itself.
    Config,
    /// A file, or the patch itself.
    Patch,
    /// A generator's `FILE` or `KEY=FILE`.
    KeyedFile,
    EnvFile,
    File,
}

/// These hold entries with references of their own.
const PARENTS: [&str; 6] =
    ["configmapgenerator", "openapi", "patches", "patchesjson6902", "replacements", "secretgenerator"];

impl Role {
    /// `key` is in lower case, since kustomize ignores its case.
    fn of(key: &str) -> Option<Self> {
        Some(match key {
            "resources" | "bases" | "components" => Self::Resource,
            "generators" | "transformers" | "validators" => Self::Config,
            "patches" | "patchesstrategicmerge" | "paths" => Self::Patch,
            "files" => Self::KeyedFile,
            "envs" | "env" => Self::EnvFile,
            "crds" | "configurations" | "path" | "targetfilepath" => Self::File,
            _ => return None,
        })
    }

    /// The path or the URL in `reference`. `None` if it is the content itself.
    pub fn target(self, reference: &str) -> Option<&str> {
        // Broken YAML counts too, so that no message shows it as a path.
        let is_content = || reference.trim().contains(['\n', '{']) || reference.contains(": ");
        match self {
            Self::KeyedFile => Some(reference.split_once('=').map_or(reference, |(_, path)| path)),
            Self::Config | Self::Patch if !is_remote(reference) && is_content() => None,
            _ => Some(reference),
        }
    }
}

/// Hands over each reference, which may be changed. It fails, naming `file`, where kustomize might see one more.
pub fn visit<E: From<String>>(
    settings: &mut Value,
    file: &str,
    visit_one: &mut impl FnMut(Role, &mut String) -> Result<(), E>,
) -> Result<(), E> {
    for (key, inner) in settings.as_object_mut().into_iter().flatten() {
        // Go takes `ſ` for `s`, and one of kustomize's parsers merges `<<` even in quotes.
        if !key.is_ascii() || key == "<<" {
            return Err(format!("{file} has the key {}, which is none of kustomize's", quote(key)).into());
        }
        let key = key.to_ascii_lowercase();
        let items = match inner {
            Value::Array(items) => items.as_mut_slice(),
            single => std::slice::from_mut(single),
        };
        for item in items {
            match (item, Role::of(&key)) {
                (Value::String(reference), Some(role)) if !reference.is_empty() => visit_one(role, reference)?,
                (entry, _) if PARENTS.contains(&key.as_str()) => visit(entry, file, visit_one)?,
                _ => {}
            }
        }
    }
    Ok(())
}

/// Whether `config` is that of one of kustomize's own generators or transformers.
pub fn is_built_in(config: &Value) -> bool {
    config["apiVersion"] == "builtin" && !config["kind"].text().ends_with("List")
}

/// kustomize tries each of these as a URL or a Git repository before it looks for a file.
pub fn is_remote(reference: &str) -> bool {
    let reference = reference.trim().to_ascii_lowercase();
    let first_part = reference.split('/').next().unwrap_or_default();
    let has_user = first_part.contains('@') && (first_part.contains(':') || reference.contains('/'));
    let is_url = first_part.ends_with(':') && reference.contains("://");
    let has_git_prefix = ["git::", "github.com/", "github.com:"].iter().any(|prefix| reference.starts_with(prefix));
    !first_part.contains(char::is_whitespace) && (has_user || is_url || has_git_prefix)
}

#[cfg(test)]
mod tests {
    use super::is_remote;

    #[test]
    fn references_that_dial_out_are_told_from_paths() {
        for remote in ["https://a.test/x.yaml", "GitHub.com/org/repo?ref=v1", "git@a.test:org/repo", "git::ssh://a/b"] {
            assert!(is_remote(remote), "{remote}");
        }
        for local in ["../base", "user@example.yaml", "users/a@b.yaml", "kind: A\nurl: https://a.test/"] {
            assert!(!is_remote(local), "{local}");
        }
    }
}
