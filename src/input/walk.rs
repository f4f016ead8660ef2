//! Finds the files in the paths given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::Problem;
use super::root::Root;

/// How a file came to be in the input.
pub enum Given {
    StandardInput,
    Named(PathBuf),
    InFolder(PathBuf),
}

/// Returns each file once, in the order given and by name within a folder.
pub fn files(paths: &[PathBuf]) -> Vec<Result<Given, Problem>> {
    let root = Root::of(paths);
    let confined = |given: Given| match &given {
        Given::InFolder(path) if path.is_symlink() => match root.resolve(path) {
            Err(refusal) => Err(Problem { is_refused_link: true, ..Problem::new(path.display(), refusal) }),
            Ok(_) => Ok(given),
        },
        _ => Ok(given),
    };
    let mut found = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            found.push(Ok(Given::StandardInput));
        } else if path.is_dir() {
            found.extend(manifests_in(path).map(|given| given.and_then(confined)));
        } else {
            found.push(Ok(Given::Named(path.clone())));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| match file {
        Ok(Given::Named(path) | Given::InFolder(path)) => {
            seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
        }
        Ok(Given::StandardInput) => seen.insert(PathBuf::new()),
        Err(_) => true,
    });
    found
}

/// The files below `folder` that may be manifests. One that is a link may lead anywhere.
pub fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    manifests_in(folder).filter_map(|file| if let Ok(Given::InFolder(path)) = file { Some(path) } else { None })
}

/// Follows links to files, but not links to folders, which could form a cycle.
fn manifests_in(folder: &Path) -> impl Iterator<Item = Result<Given, Problem>> {
    // Ignore files are not honoured, because rendered manifests are often in .gitignore.
    let walk = WalkBuilder::new(folder)
        .standard_filters(false)
        .filter_entry(|entry| !is_skipped(entry))
        .sort_by_file_name(Ord::cmp)
        .build();
    walk.filter_map(move |entry| match entry {
        Ok(entry) if is_manifest(&entry) => {
            Some(Ok(Given::InFolder(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned())))
        }
        Ok(_) => None,
        Err(error) => Some(Err(problem(folder, &error))),
    })
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || name.eq_ignore_ascii_case("node_modules")
}

fn is_manifest(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let has_ending = [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending));
    (has_ending || name == "kustomization") && entry.path().is_file()
}

/// Takes the error apart, since its own text names the path twice.
fn problem(folder: &Path, error: &ignore::Error) -> Problem {
    match error {
        ignore::Error::WithPath { path, err } => problem(path, err),
        ignore::Error::WithDepth { err, .. } => problem(folder, err),
        ignore::Error::Io(error) => Problem::new(folder.display(), error.kind()),
        other => Problem::new(folder.display(), other),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_folder_yields_its_manifests_by_name_whatever_gitignore_says() {
        let scratch = tempfile::tempdir().unwrap();
        // A hidden folder and a link to a folder are searched if they are named.
        let folder = scratch.path().join(".deploy");
        let names = "b.YML a/z.json a.yaml notes.txt .hidden.yaml .git/a.yaml node_modules/a.json ../outside/a.yaml";
        for name in names.split(' ') {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), "").unwrap();
        }
        std::fs::write(folder.join(".gitignore"), "*.yaml").unwrap();
        std::fs::write(folder.join(".ignore"), "*.json").unwrap();
        symlink(".hidden.yaml", folder.join("linked.yaml")).unwrap();
        symlink("../outside", folder.join("c")).unwrap();
        symlink("missing", folder.join("dangling.yaml")).unwrap();

        let found_in = |path: PathBuf| -> Vec<PathBuf> {
            let relative = |file| match file {
                Ok(Given::InFolder(path)) => path.strip_prefix(&folder).unwrap().to_owned(),
                _ => panic!("only files in the folder were expected"),
            };
            files(&[path]).into_iter().map(relative).collect()
        };
        assert_eq!(found_in(folder.clone()), ["a/z.json", "a.yaml", "b.YML", "linked.yaml"].map(PathBuf::from));
        assert_eq!(found_in(folder.join("c")), [PathBuf::from("c/a.yaml")]);
    }
}
