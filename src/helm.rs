//! A Helm release, decoded from the Secret or ConfigMap in which Helm stores it.

use std::collections::HashSet;
use std::io::Read;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json::Json;
use crate::json::tree::{self, Budget};
use crate::k8s::{Object, ObjectRef, kind, names};
use crate::unknown::Unknown;
use crate::world::Inventory;
use crate::yaml;

const MAX_UNPACKED_BYTES: usize = 32 << 20;
const MAX_OBJECTS: usize = 20_000;

pub struct Release {
    pub name: String,
    /// Where it installs, which under Flux is not where it is stored.
    pub namespace: String,
    pub chart_name: String,
    pub chart_version: String,
    /// The top chart's defaults with the user's values over them.
    pub values: Value,
    /// The object names that occur in the user's own values.
    pub given_names: HashSet<String>,
    pub is_upgrade: bool,
    /// The manifest, and the hooks that an install or upgrade runs.
    pub objects: Inventory,
    /// The template that each object came from, by position.
    pub sources: Vec<String>,
}

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(default)]
    name: String,
    #[serde(default)]
    namespace: String,
    #[serde(borrow)]
    chart: Option<Chart<'a>>,
    config: Option<&'a RawValue>,
    manifest: Option<String>,
    hooks: Option<Vec<Hook>>,
}

#[derive(Default, Deserialize)]
struct Chart<'a> {
    #[serde(borrow)]
    metadata: Option<&'a RawValue>,
    values: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hook {
    path: String,
    manifest: String,
    events: Option<Vec<String>>,
}

/// Whether Helm stores a release in `object`.
pub fn is_storage(object: &Object) -> bool {
    object.name().starts_with("sh.helm.release.v1.") && (object.is(kind::SECRET) || object.is(kind::CONFIG_MAP))
}

impl Release {
    /// No error quotes the release, which holds secrets.
    pub fn decode(storage: &Object) -> Result<Self, Unknown> {
        let unreadable =
            |cause: String| Unknown::because(format!("the Helm release in {} {cause}", storage.reference()));
        let json = unpack(storage).map_err(unreadable)?;
        let stored: Stored<'_> = serde_json::from_slice(&json)
            .map_err(|error| unreadable(format!("is not the JSON that Helm writes (at column {})", error.column())))?;
        Self::read(stored, storage).map_err(unreadable)
    }

    fn read(stored: Stored<'_>, storage: &Object) -> Result<Self, String> {
        let budget = Budget::default();
        let read = |raw: Option<&RawValue>| {
            tree::read(raw.map_or("null", RawValue::get), &budget).map_err(|error| format!("is unreadable: {error}"))
        };
        let chart = stored.chart.unwrap_or_default();
        let (metadata, mut values, config) = (read(chart.metadata)?, read(chart.values)?, read(stored.config)?);
        let mut given_names = HashSet::new();
        config.for_each_text(&mut |text| given_names.extend(names::is_dns_name(text).then(|| text.to_owned())));
        if config.is_object() {
            tree::overlay(&mut values, config);
        }
        let mut release = Self {
            name: stored.name,
            namespace: if stored.namespace.is_empty() { storage.namespace().to_owned() } else { stored.namespace },
            chart_name: metadata["name"].text().to_owned(),
            chart_version: metadata["version"].text().to_owned(),
            values,
            given_names,
            is_upgrade: storage.label("status") == "pending-upgrade",
            objects: Inventory::default(),
            sources: Vec::new(),
        };
        for hook in stored.hooks.unwrap_or_default() {
            let runs_now = |event: &String| event.ends_with("-install") || event.ends_with("-upgrade");
            if hook.events.as_ref().is_none_or(|events| events.iter().any(runs_now)) {
                release.add_template(&hook.path, &hook.manifest)?;
            }
        }
        let mut manifest = stored.manifest.unwrap_or_default();
        manifest.insert(0, '\n');
        let mut templates = manifest.split("\n---\n# Source: ");
        release.add_template("", templates.next().unwrap_or_default())?;
        for (source, text) in templates.filter_map(|template| template.split_once('\n')) {
            release.add_template(source, text)?;
        }
        Ok(release)
    }

    fn add_template(&mut self, source: &str, text: &str) -> Result<(), String> {
        let read = yaml::documents(text, |document| {
            if Object::is_object(&document.value) && self.sources.len() <= MAX_OBJECTS {
                self.objects.add(&Object::new(document.value, &self.namespace));
                self.sources.push(source.to_owned());
            }
        });
        read.map_err(|error| format!("holds YAML that cannot be read: {source} {error}"))?;
        if self.sources.len() > MAX_OBJECTS { Err(format!("holds more than {MAX_OBJECTS} objects")) } else { Ok(()) }
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef { namespace: self.namespace.clone(), kind: "Helm release".to_owned(), name: self.name.clone() }
    }
}

fn packed(storage: &Object) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(storage.data("release")?).ok()
}

/// The size that the release claims to unpack to, which [`Release::decode`] holds it to.
pub fn unpacked_size(storage: &Object) -> usize {
    packed(storage).map_or(0, |packed| claimed_size(&packed))
}

fn claimed_size(packed: &[u8]) -> usize {
    match packed.last_chunk() {
        Some(trailer) if is_gzip(packed) => u32::from_le_bytes(*trailer) as usize,
        _ => packed.len(),
    }
}

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

fn unpack(storage: &Object) -> Result<Vec<u8>, String> {
    let packed = packed(storage).ok_or("has no base64 under the key \"release\"")?;
    if !is_gzip(&packed) {
        return Ok(packed);
    }
    let size = claimed_size(&packed);
    if size > MAX_UNPACKED_BYTES {
        return Err(format!("unpacks to more than {} MiB", MAX_UNPACKED_BYTES >> 20));
    }
    let mut json = Vec::with_capacity(size + 1);
    match GzDecoder::new(packed.as_slice()).take(size as u64 + 1).read_to_end(&mut json) {
        Ok(length) if length == size => Ok(json),
        _ => Err("is damaged gzip".to_owned()),
    }
}

#[cfg(test)]
pub mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;
    use serde_json::json;

    use super::*;

    pub fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    pub fn storage(packed: &[u8]) -> Object {
        let secret = json!({
            "apiVersion": "v1", "kind": "Secret",
            "metadata": {"name": "sh.helm.release.v1.app.v1", "labels": {"owner": "helm", "status": "pending-install"}},
            "stringData": {"release": BASE64_STANDARD.encode(packed)},
        });
        Object::new(secret, "flux-system")
    }

    fn error(packed: &[u8]) -> String {
        Release::decode(&storage(packed)).err().unwrap().reason
    }

    #[test]
    fn objects_land_in_the_namespace_of_the_release() {
        let object = |name| format!("apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\n");
        let stored = json!({
            "name": "app", "namespace": "target",
            "manifest": format!("---\n# Source: app/templates/a.yaml\n{}---\n{}", object("a"), object("b")),
            "hooks": [
                {"manifest": object("early"), "events": ["pre-install"]},
                {"manifest": object("never"), "events": ["test", "pre-delete"]},
            ],
        });
        let release = Release::decode(&storage(&gzip(stored.to_string().as_bytes()))).unwrap();
        let names: Vec<_> = release.objects.entries().iter().map(|entry| entry.reference.to_string()).collect();
        assert_eq!(names, ["Service target/early", "Service target/a", "Service target/b"]);
        assert_eq!(release.sources[1], "app/templates/a.yaml");
    }

    #[test]
    fn a_bomb_is_refused_even_when_its_trailer_lies() {
        let mut bomb = gzip(&vec![b' '; MAX_UNPACKED_BYTES + 1]);
        assert!(error(&bomb).contains("more than 32 MiB"));
        *bomb.last_chunk_mut().unwrap() = 100_u32.to_le_bytes();
        assert!(error(&bomb).contains("damaged gzip"));
    }

    #[test]
    fn errors_do_not_quote_the_release() {
        assert!(!error(&gzip(br#"{"hooks": "hush-hush"}"#)).contains("hush"));
    }
}
