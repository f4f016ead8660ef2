//! The Secret or ConfigMap in which Helm stores one revision of a release.

use std::io::Read;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::Phase;
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, ObjectKey, kind};

pub(super) const MAX_UNPACKED_BYTES: usize = 32 << 20;
/// Helm itself puts five on a release's Secret.
const MAX_LABELS: usize = 200;
/// The name of a release's storage goes on with the release's name and revision.
pub const STORAGE_PREFIX: &str = "sh.helm.release.v1.";
/// The kinds in which Helm's `secret` and `configmap` drivers store releases.
pub const STORAGE_KINDS: [&Kind; 2] = [kind::SECRET, kind::CONFIG_MAP];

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

/// What identifies a release's Secret or ConfigMap. Whatever else it holds could be of any size.
pub fn header(storage: &Object) -> Object {
    let texts = |map: &Value| -> Value {
        map.entries().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).take(MAX_LABELS).collect()
    };
    let mut metadata = texts(&storage["metadata"]);
    for field in ["labels", "annotations"] {
        metadata[field] = texts(&storage["metadata"][field]);
    }
    Object::new(json!({"apiVersion": storage["apiVersion"], "kind": storage["kind"], "metadata": metadata}), "")
}

/// The [`header`], with the packed release.
pub fn essentials(storage: &Object) -> Object {
    let mut essentials = header(storage).into_value();
    for field in ["data", "stringData", "binaryData"] {
        if let Some(packed) = storage[field]["release"].as_str() {
            essentials[field] = json!({"release": packed});
        }
    }
    Object::new(essentials, "")
}

fn packed(storage: &Object) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(storage.data("release")?).ok()
}

/// The size that the release claims to unpack to, which [`unpack`] holds it to.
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

pub(super) fn unpack(storage: &Object) -> Result<Vec<u8>, String> {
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
