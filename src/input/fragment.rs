//! Tells templates and other tools' files from manifests that are broken.

use std::path::Path;

use super::File;

/// Whether the file is a chart's template, even if it happens to be valid YAML.
pub fn is_helm_template(file: &File) -> bool {
    let is_in_chart = |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
    file.path.iter().flat_map(|path| path.ancestors()).any(is_in_chart)
}

/// Whether template syntax explains why the file cannot be read at `line`.
pub fn looks_templated(file: &File, line: usize) -> bool {
    let mut lines = file.text.lines().zip(1..).take(line + 1);
    lines.any(|(text, number)| (number == line && text.contains("{{")) || (number + 2 > line && is_action(text)))
}

/// ytt's actions are comments to YAML, so its templates parse, with a null in place of each value.
pub fn is_ytt_template(file: &File) -> bool {
    file.text.contains("#@") && file.text.lines().any(|line| line.contains(": #@ ") || line.starts_with("#@overlay/"))
}

pub fn has_actions(file: &File) -> bool {
    file.text.lines().any(is_action)
}

fn is_action(line: &str) -> bool {
    line.trim_start().starts_with("{{") || line.trim_start().starts_with("{%")
}

/// Whether the text is meant as Kubernetes objects, even if it cannot be read.
pub fn looks_like_manifest(file: &File) -> bool {
    let has_key = |key: &str| file.text.contains(&format!("{key}:")) || file.text.contains(&format!("\"{key}\""));
    has_key("kind") && (has_key("apiVersion") || has_key("metadata"))
}
