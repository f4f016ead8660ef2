//! A Helm release, decoded from the Secret or ConfigMap in which Helm stores it.

use std::collections::HashSet;
use std::io::Read;
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{ObjectSet, Owner, Phase, Timing, Tool};
use crate::json::Json;
use crate::json::tree::{self, Budget};
use crate::k8s::{Kind, Object, ObjectKey, kind, names};
use crate::unknown::Unknown;
use crate::yaml;

const MAX_UNPACKED_BYTES: usize = 32 << 20;
const MAX_OBJECTS: usize = 20_000;
/// Helm leaves an object with this annotation in place when an upgrade no longer renders it.
pub const KEEP_ANNOTATION: &str = "helm.sh/resource-policy";
/// The name of a release's storage goes on with the release's name and revision.
pub const STORAGE_PREFIX: &str = "sh.helm.release.v1.";
/// The kinds in which Helm's `secret` and `configmap` drivers store releases.
pub const STORAGE_KINDS: [&Kind; 2] = [kind::SECRET, kind::CONFIG_MAP];

pub struct Release {
    /// Its namespace is where the release installs, which under Flux is not where it is stored.
    pub owner: Owner,
    pub phase: Phase,
    /// The Secret or ConfigMap that holds it, without its data.
    pub storage: Object,
    /// The size of its JSON.
    pub unpacked_size: usize,
    pub chart_name: String,
    pub chart_version: String,
    /// The top chart's defaults with the user's values over them.
    pub values: Value,
    /// The object names that occur in the user's own values.
    pub given_names: HashSet<String>,
    /// The hooks and the manifest.
    pub objects: Arc<ObjectSet>,
    /// The template that each object came from, by position.
    pub templates: Vec<String>,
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

/// The objects of a release while they are being read.
struct Rendered<'a> {
    namespace: &'a str,
    phase: Phase,
    objects: ObjectSet,
    templates: Vec<String>,
}

/// Whether Helm stores a release in `object`.
pub fn is_storage(object: &Object) -> bool {
    object.name().starts_with(STORAGE_PREFIX) && STORAGE_KINDS.iter().any(|kind| object.is(kind))
}

pub fn is_storage_key(key: &ObjectKey) -> bool {
    key.name.starts_with(STORAGE_PREFIX) && STORAGE_KINDS.iter().any(|kind| key.is(kind))
}

/// What Helm is doing with the release in `storage`.
pub fn phase(storage: &Object) -> Phase {
    match storage.label("status") {
        "pending-install" => Phase::Create,
        "pending-upgrade" => Phase::Upgrade,
        "pending-rollback" => Phase::Rollback,
        _ => Phase::Running,
    }
}

pub fn revision(storage: &Object) -> Option<u64> {
    storage.label("version").parse().ok()
}

impl Release {
    /// `phase` decides which hooks run. No error quotes the release, which holds secrets.
    pub fn decode(storage: &Object, phase: Phase) -> Result<Self, Unknown> {
        let unreadable = |cause: String| Unknown::because(format!("the Helm release in {} {cause}", storage.key()));
        let json = unpack(storage).map_err(unreadable)?;
        let stored: Stored<'_> = serde_json::from_slice(&json)
            .map_err(|error| unreadable(format!("is not the JSON that Helm writes (at column {})", error.column())))?;
        Self::read(stored, json.len(), storage, phase).map_err(unreadable)
    }

    fn read(stored: Stored<'_>, unpacked_size: usize, storage: &Object, phase: Phase) -> Result<Self, String> {
        let budget = Budget::default();
        let read = |raw: Option<&RawValue>| {
            tree::read(raw.map_or("null", RawValue::get), &budget).map_err(|error| format!("is unreadable: {error}"))
        };
        let chart = stored.chart.unwrap_or_default();
        let metadata = read(chart.metadata)?;
        let mut values = read(chart.values)?;
        let given_values = read(stored.config)?;
        let given_names = names_in(&given_values);
        if given_values.is_object() {
            tree::overlay(&mut values, given_values);
        }

        let namespace = if stored.namespace.is_empty() { storage.namespace() } else { &stored.namespace };
        let mut rendered = Rendered { namespace, phase, objects: ObjectSet::default(), templates: Vec::new() };
        for hook in stored.hooks.unwrap_or_default() {
            rendered.add_template(&hook.path, &hook.manifest, hook.events.map(|events| events.join(",")))?;
        }
        rendered.add_manifest(stored.manifest.unwrap_or_default())?;

        let header =
            json!({"apiVersion": storage["apiVersion"], "kind": storage["kind"], "metadata": storage["metadata"]});
        Ok(Self {
            owner: Owner::new(Tool::Helm, namespace, &stored.name),
            phase,
            storage: Object::new(header, ""),
            unpacked_size,
            chart_name: metadata["name"].text().to_owned(),
            chart_version: metadata["version"].text().to_owned(),
            values,
            given_names,
            objects: Arc::new(rendered.objects),
            templates: rendered.templates,
        })
    }

    /// The objects of `previous` that Helm deletes because this revision no longer renders them. Hooks stay.
    pub fn removes_from(&self, previous: &Self) -> HashSet<ObjectKey> {
        let manifest = previous.objects.members().iter().filter(|member| !member.timing.is_hook());
        let dropped = manifest.filter(|member| self.objects.with_key(&member.key).all(|new| new.timing.is_hook()));
        let deleted = dropped.filter(|member| member.annotation(KEEP_ANNOTATION).is_none());
        deleted.map(|member| member.key.clone()).collect()
    }
}

impl Rendered<'_> {
    fn add_manifest(&mut self, mut manifest: String) -> Result<(), String> {
        manifest.insert(0, '\n');
        let mut templates = manifest.split("\n---\n# Source: ");
        self.add_template("", templates.next().unwrap_or_default(), None)?;
        for (template, text) in templates.filter_map(|template| template.split_once('\n')) {
            self.add_template(template, text, None)?;
        }
        Ok(())
    }

    /// `events` are those that Helm recorded for a hook.
    fn add_template(&mut self, template: &str, text: &str, events: Option<String>) -> Result<(), String> {
        let read = yaml::documents(text, |document| {
            if !Object::is_object(&document.value) || self.templates.len() > MAX_OBJECTS {
                return;
            }
            let object = Object::new(document.value, self.namespace);
            let timing = match &events {
                Some(events) => Timing::of_helm_hook(&object, events, self.phase),
                None => Timing::under_helm(&object, self.phase),
            };
            self.objects.add(&object, timing);
            self.templates.push(template.to_owned());
        });
        read.map_err(|error| format!("holds YAML that cannot be read: {template} {error}"))?;
        if self.templates.len() > MAX_OBJECTS {
            return Err(format!("holds more than {MAX_OBJECTS} objects"));
        }
        Ok(())
    }
}

fn names_in(values: &Value) -> HashSet<String> {
    let mut found = HashSet::new();
    values.for_each_text(&mut |text| {
        if names::is_dns_name(text) {
            found.insert(text.to_owned());
        }
    });
    found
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
    const DAMAGED: &str = "holds cut-off or damaged gzip";
    let packed = packed(storage).ok_or("has no base64 under the key \"release\"")?;
    if !is_gzip(&packed) {
        return Ok(packed);
    }
    let size = claimed_size(&packed);
    if size > MAX_UNPACKED_BYTES {
        // The last bytes of a gzip that was cut off are not its size, so only unpacking tells the two apart.
        let mut unpacked = GzDecoder::new(packed.as_slice()).take(MAX_UNPACKED_BYTES as u64 + 1);
        return Err(match std::io::copy(&mut unpacked, &mut std::io::sink()) {
            Ok(_) if unpacked.limit() == 0 => format!("unpacks to more than {} MiB", MAX_UNPACKED_BYTES >> 20),
            _ => DAMAGED.to_owned(),
        });
    }
    let mut json = Vec::with_capacity(size + 1);
    match GzDecoder::new(packed.as_slice()).take(size as u64 + 1).read_to_end(&mut json) {
        Ok(length) if length == size => Ok(json),
        _ => Err(DAMAGED.to_owned()),
    }
}

#[cfg(test)]
pub mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;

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
        Release::decode(&storage(packed), Phase::Create).err().unwrap().reason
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
        let release = Release::decode(&storage(&gzip(stored.to_string().as_bytes())), Phase::Create).unwrap();
        let names: Vec<_> = release.objects.applied().map(|(_, member)| member.key.to_string()).collect();
        assert_eq!(names, ["Service target/early", "Service target/a", "Service target/b"]);
        assert_eq!(release.templates[2], "app/templates/a.yaml");
    }

    #[test]
    fn a_bomb_is_refused_even_when_its_trailer_lies() {
        let mut bomb = gzip(&vec![b' '; MAX_UNPACKED_BYTES + 1]);
        assert!(error(&bomb).contains("more than 32 MiB"));
        *bomb.last_chunk_mut().unwrap() = 100_u32.to_le_bytes();
        assert!(error(&bomb).contains("damaged gzip"));
        let whole = gzip(br#"{"name": "shop", "manifest": "kind: Service"}"#);
        for length in 2..whole.len() {
            assert!(error(&whole[..length]).contains("cut-off"), "{length}");
        }
    }

    #[test]
    fn errors_do_not_quote_the_release() {
        assert!(!error(&gzip(br#"{"hooks": "hush-hush"}"#)).contains("hush"));
    }
}
