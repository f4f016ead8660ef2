//! The order in which the folders of `src` may import each other.

use std::path::{Path, PathBuf};

use crate::support::project;

/// Each may import its own line and those above it.
const LAYERS: [&[&str]; 14] = [
    &["unknown", "formats", "k8s", "finding", "tls", "metrics", "capacity"],
    &["input"],
    &["install"],
    &["world"],
    &["deploy", "model"],
    &["rules"],
    &["config"],
    &["engine"],
    &["review", "source"],
    &["collect"],
    &["gitops"],
    &["report"],
    &["check", "server"],
    &["cli", "simulation", "fuzz", "lib", "main"],
];

/// The source below `folder`, without its tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut all = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(sources(&path));
        } else if path.extension().unwrap() == "rs" && !path.ends_with("tests.rs") && !path.ends_with("shipped.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            all.push((path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
        }
    }
    all
}

#[test]
fn nothing_imports_a_later_layer() {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name)).expect(name);
    for (path, text) in sources(&project("src")) {
        let own = path.strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        for rest in text.split("crate::").skip(1) {
            let imported = rest.split(|character: char| !character.is_alphanumeric()).next().unwrap();
            assert!(layer(imported) <= layer(own.trim_end_matches(".rs")), "{} imports {imported}", path.display());
        }
    }
}

#[test]
fn general_code_knows_no_family() {
    for (path, text) in ["src/model", "src/rules/release", "src/rules/api"].iter().flat_map(|it| sources(&project(it)))
    {
        for family in ["arc", "argocd", "codefresh", "addcluster", "registry"] {
            assert!(!text.contains(&format!("rules::{family}")), "{} imports {family}", path.display());
        }
    }
}
