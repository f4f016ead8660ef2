//! One input file, and the objects in it.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::encoding::{self, Encoding};
use super::fragment;
use super::walk::Given;
use crate::formats::json::Json;
use crate::formats::json::tree::{self, Budget};
use crate::formats::yaml::{self, Document};
use crate::k8s::Object;

pub const MAX_FILE_BYTES: u64 = 128 << 20;
const NOT_TEXT: &str = "the file has a NUL character, so it is neither UTF-8 nor UTF-16 with a byte order mark";
const NO_KIND: &str = "every object needs both apiVersion and kind, also as an item of a List";

pub struct File {
    /// The name that reports show.
    pub name: String,
    /// `None` for standard input.
    pub path: Option<PathBuf>,
    pub is_in_folder: bool,
    pub text: String,
    pub encoding: Encoding,
    pub(super) line_starts: OnceLock<Vec<usize>>,
}

/// The documents of a file that are not Kubernetes objects, merged as Helm merges values.
#[derive(Default)]
pub struct Rest {
    pub values: Value,
    pub bytes: Vec<Range<usize>>,
}

/// Why a file could not be read, or written.
#[derive(Debug)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
    /// What was taken from standard input and cannot be used, for a filter to pass on.
    pub unusable_input: Option<Vec<u8>>,
    /// Whether the file was only found in a folder, and shows no sign of being a manifest.
    pub is_foreign: bool,
    /// Whether the file was only found in a folder, and is a link that may not be followed.
    pub is_refused_link: bool,
}

impl Problem {
    pub fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        let (file, cause) = (file.to_string(), cause.to_string());
        Self { file, line: None, cause, unusable_input: None, is_foreign: false, is_refused_link: false }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.file, self.cause)
    }
}

impl File {
    pub(super) fn read(given: Given) -> Result<Self, Problem> {
        let (path, is_in_folder) = match given {
            Given::StandardInput => (None, false),
            Given::Named(path) => (Some(path), false),
            Given::InFolder(path) => (Some(path), true),
        };
        let name = path.as_ref().map_or("<stdin>".to_owned(), |path| path.display().to_string());
        let bytes = read_bounded(path.as_ref()).map_err(|error| Problem::new(&name, error))?;
        Self::of_bytes(name, path, is_in_folder, bytes)
    }

    pub fn of_bytes(name: String, path: Option<PathBuf>, is_in_folder: bool, bytes: Vec<u8>) -> Result<Self, Problem> {
        let problem = if bytes.len() as u64 > MAX_FILE_BYTES {
            Problem::new(&name, too_large())
        } else {
            match encoding::decode(&bytes) {
                Ok((text, encoding)) => {
                    return Ok(Self { name, path, is_in_folder, text, encoding, line_starts: OnceLock::new() });
                }
                Err(line) => {
                    let without_nul: String =
                        bytes.iter().filter(|byte| **byte != 0).map(|byte| char::from(*byte)).collect();
                    let is_foreign = is_in_folder && !without_nul.contains("apiVersion");
                    Problem { line: Some(line), is_foreign, ..Problem::new(&name, NOT_TEXT) }
                }
            }
        };
        Err(Problem { unusable_input: path.is_none().then_some(bytes), ..problem })
    }

    /// Hands over each object with its place, and returns the rest of the file, which may be a chart's values.
    pub fn read_objects(&self, mut visit: impl FnMut(Value, Range<usize>)) -> (Rest, Result<(), yaml::Error>) {
        let mut rest = Rest::default();
        let mut first_damaged = None;
        let mut has_objects = false;
        let read = documents(&self.text, |Document { value, bytes, .. }| {
            let has_half_a_type = value["kind"].is_string() != value["apiVersion"].is_string();
            // Other tools' files, such as OpenShift's install-config.yaml, also have a version and a name.
            let is_meant_as_object = !self.is_in_folder || has_objects || has_body(&value);
            if Object::is_list(&value)
                || (has_half_a_type && value.at("metadata.name").is_string() && is_meant_as_object)
            {
                first_damaged.get_or_insert(bytes.start);
            } else if Object::is_object(&value) {
                has_objects = true;
                visit(value, bytes);
            } else if value.is_object() {
                tree::overlay(&mut rest.values, value);
                rest.bytes.push(bytes);
            }
        });
        if read.is_err() {
            return (Rest::default(), read);
        }
        // Skipping a damaged object would pass a file that kubectl refuses.
        let Some(start) = first_damaged else { return (rest, Ok(())) };
        let line = self.text[..start].matches('\n').count() + 1;
        (rest, Err(yaml::Error { line, cause: NO_KIND.to_owned() }))
    }

    pub fn problem(&self, error: &yaml::Error) -> Problem {
        let mut near = self.text.lines().take(error.line).skip(error.line.saturating_sub(2));
        let hint = if fragment::looks_templated(self, error.line) {
            ". Render a template first, as with `helm template`"
        } else if near.any(|line| line.contains('\u{a0}')) {
            ". A no-break space is on or before this line, as in text that was pasted from a web page"
        } else {
            ""
        };
        Problem { line: Some(error.line), ..Problem::new(&self.name, format_args!("{}{hint}", error.cause)) }
    }
}

fn has_body(document: &Value) -> bool {
    ["spec", "data", "stringData", "rules", "roleRef"].iter().any(|field| document.get(field).is_some())
}

pub fn too_large() -> std::io::Error {
    std::io::Error::other(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

/// Reads a file, or standard input, and stops one byte past the size limit.
fn read_bounded(path: Option<&PathBuf>) -> std::io::Result<Vec<u8>> {
    let (source, size): (Box<dyn Read>, u64) = match path.map(std::fs::File::open).transpose()? {
        Some(file) => file.metadata().map(|metadata| (Box::new(file) as _, metadata.len()))?,
        None => (Box::new(std::io::stdin()), 0),
    };
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Like kubectl, reads text that starts with `{` as a run of JSON values if it can, and else as YAML.
pub fn documents(text: &str, mut visit: impl FnMut(Document)) -> Result<(), yaml::Error> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
        kind: &'a str,
        #[serde(default, rename = "apiVersion")]
        api_version: String,
    }

    let json = || serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<&RawValue>, _>>().ok();
    let Some(values) = text.trim_start().starts_with('{').then(json).flatten() else {
        return yaml::documents(text, visit);
    };
    for raw in values {
        let list = serde_json::from_str(raw.get()).ok().filter(|list: &List<'_>| list.kind.ends_with("List"));
        let list_type = list.as_ref().map(|list| (list.api_version.clone(), list.kind));
        for raw in list.map_or(vec![raw], |list| list.items) {
            let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
            let error = |line, cause| yaml::Error { line: text[..start].matches('\n').count() + line, cause };
            let mut value =
                tree::read(raw.get(), &Budget::default()).map_err(|cause| error(cause.line(), cause.to_string()))?;
            if let Some((api_version, kind)) = &list_type {
                yaml::list::give_type(&mut value, api_version, kind);
                if !Object::is_object(&value) {
                    return Err(error(1, NO_KIND.to_owned()));
                }
            }
            visit(Document { value, bytes: start..start + raw.get().len(), is_list_item: false });
        }
    }
    Ok(())
}
