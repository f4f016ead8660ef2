//! Reads the files of a chart, also those in its archives.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::formats::json::Json;
use crate::formats::json::tree::{self, Budget};

/// Helm unpacks no more of one chart.
const MAX_BYTES: u64 = 100 << 20;
const MAX_NESTING: usize = 8;

type Test<'a> = &'a dyn Fn(&str) -> bool;

/// Whether a file whose name `is_wanted` has a text that `matches`. It is true if an archive cannot be read.
pub fn any(files: &[PathBuf], is_wanted: Test<'_>, matches: Test<'_>) -> bool {
    let mut left = MAX_BYTES;
    let mut search_file = |path: &Path| {
        let name = path.to_string_lossy();
        if is_wanted(&name) || name.ends_with(".tgz") {
            return search(&name, &mut std::fs::File::open(path)?, (is_wanted, matches), &mut left, 0);
        }
        Ok(false)
    };
    files.iter().any(|path| search_file(path).unwrap_or(true))
}

fn search(
    name: &str,
    file: &mut dyn Read,
    tests: (Test<'_>, Test<'_>),
    left: &mut u64,
    nesting: usize,
) -> io::Result<bool> {
    let (is_wanted, matches) = tests;
    if !name.ends_with(".tgz") {
        return Ok(is_wanted(name) && matches(&io::read_to_string(file)?));
    }
    for entry in tar::Archive::new(GzDecoder::new(file).take(MAX_BYTES)).entries()? {
        let mut entry = entry?;
        *left = left.checked_sub(entry.size()).filter(|_| nesting < MAX_NESTING).ok_or(io::ErrorKind::FileTooLarge)?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if search(&name, &mut entry, tests, left, nesting + 1)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// False if a values schema refers to a URL or a file, which helm would fetch or read.
pub fn can_be_validated(files: &[PathBuf]) -> bool {
    fn refers_outside(schema: &Value) -> bool {
        let is_outside = |(keyword, value): (&String, &Value)| match (keyword.as_str(), value.as_str()) {
            ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => !target.starts_with('#'),
            ("$schema", Some(url)) => url.split('/').nth(2) != Some("json-schema.org"),
            _ => refers_outside(value),
        };
        schema.entries().any(is_outside) || schema.items().iter().any(refers_outside)
    }
    let is_unsafe = |text: &str| tree::read(text, &Budget::default()).ok().is_none_or(|schema| refers_outside(&schema));
    !any(files, &|name| name.to_lowercase().ends_with("values.schema.json"), &is_unsafe)
}
