//! Finds the files in the paths given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Problem;

pub enum Found {
    StandardInput,
    Named(PathBuf),
    InFolder(PathBuf),
}

/// In the order given, and by name within a folder. No file comes twice.
pub fn files(paths: &[PathBuf]) -> Vec<Result<Found, Problem>> {
    let mut found = Vec::new();
    for path in paths {
        match path {
            _ if path.as_os_str() == "-" => found.push(Ok(Found::StandardInput)),
            _ if path.is_dir() => descend(path, &mut found),
            _ => found.push(Ok(Found::Named(path.clone()))),
        }
    }
    let mut seen = HashSet::new();
    found.retain(|found| match found {
        Ok(Found::Named(path) | Found::InFolder(path)) => {
            seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
        }
        Ok(Found::StandardInput) => seen.insert(PathBuf::new()),
        Err(_) => true,
    });
    found
}

fn descend(folder: &Path, found: &mut Vec<Result<Found, Problem>>) {
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match entries {
        Ok(paths) => paths,
        Err(error) => return found.push(Err(Problem::new(folder.display(), error))),
    };
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.starts_with('.') || name == "node_modules" {
            continue;
        }
        // A link to a folder could lead in a circle.
        if path.is_dir() && !path.is_symlink() {
            descend(&path, found);
        } else if path.is_file() && [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending)) {
            found.push(Ok(Found::InFolder(path.strip_prefix(".").map_or(path.clone(), Path::to_owned))));
        }
    }
}
