//! The schemas of Kubernetes' own kinds in each supported version. `make schemas` writes the data.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::{KindSchema, Node, Schema, SchemaSource, Schemas};
use crate::formats::json::{Path, Segment};

/// The minor versions of Kubernetes 1 that the data covers.
pub const MINORS: RangeInclusive<u32> = 30..=34;

/// The fields that the oldest of them has, but drops unless a feature gate is on.
const GATED_IN_OLDEST: [&str; 14] = [
    "Container.resizePolicy",
    "Container.restartPolicy",
    "LifecycleHandler.sleep",
    "PersistentVolumeClaimSpec.volumeAttributesClassName",
    "PodAffinityTerm.matchLabelKeys",
    "PodAffinityTerm.mismatchLabelKeys",
    "PodSecurityContext.appArmorProfile",
    "PodSpec.hostUsers",
    "PodSpec.resourceClaims",
    "ResourceRequirements.claims",
    "SecurityContext.appArmorProfile",
    "SecurityContext.procMount",
    "VolumeMount.recursiveReadOnly",
    "VolumeProjection.clusterTrustBundle",
];

static SHIPPED: LazyLock<Arc<Schemas>> = LazyLock::new(|| read(SchemaSource::Shipped));

static MISSING: LazyLock<Arc<Schemas>> = LazyLock::new(|| {
    let types = [(String::new(), Box::<Schema>::default())].into();
    Arc::new(Schemas { source: SchemaSource::Missing, types, kinds: Default::default() })
});

fn read(source: SchemaSource) -> Arc<Schemas> {
    let document = serde_json::from_str(include_str!("built-in.json")).expect("the shipped schemas are valid");
    Arc::new(Schemas::of_document(document, source))
}

/// With a `minor` version, only what that version has.
pub fn kind(api_version: &str, kind: &str, minor: Option<u32>) -> Option<KindSchema> {
    let schema = KindSchema { minor, ..SHIPPED.kind(api_version, kind)? };
    minor.is_none_or(|minor| minors_of(schema.root().schema).contains(&minor)).then_some(schema)
}

/// Each apiVersion and kind, with the minor versions that can serve it.
pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str, RangeInclusive<u32>)> {
    let all = SHIPPED.kinds.iter();
    all.map(|((api_version, kind), name)| (&**api_version, &**kind, minors_of(&SHIPPED.types[name])))
}

fn minors_of(schema: &Schema) -> RangeInclusive<u32> {
    schema.since.unwrap_or(*MINORS.start())..=schema.until.unwrap_or(*MINORS.end())
}

/// The same schemas, as if a cluster had sent them.
#[cfg(feature = "simulation")]
pub fn as_published() -> Arc<Schemas> {
    static PUBLISHED: LazyLock<Arc<Schemas>> = LazyLock::new(|| read(SchemaSource::OpenApi));
    PUBLISHED.clone()
}

/// The schema of a kind of which nothing is known.
pub fn missing() -> KindSchema {
    KindSchema { schemas: MISSING.clone(), type_name: String::new(), is_custom: true, minor: None }
}

pub(super) fn metadata() -> Node<'static> {
    Node::root(&SHIPPED, "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta", false, None)
}

pub fn pod_spec() -> Node<'static> {
    Node::root(&SHIPPED, "io.k8s.api.core.v1.PodSpec", false, None)
}

/// Whether the API server may drop the field at `path` without a word, because a feature gate is off.
///
/// A schema lists such a field all the same, so any field counts that the oldest supported version lacks.
pub fn may_be_gated(api_version: &str, kind: &str, path: &Path) -> bool {
    let Some(schema) = self::kind(api_version, kind, Some(*MINORS.start())) else { return true };
    let is_listed = |node: Node<'_>, segment: &Segment| -> bool {
        let short_name = node.type_name.rsplit('.').next().unwrap_or_default();
        segment.as_key().is_some_and(|key| GATED_IN_OLDEST.contains(&format!("{short_name}.{key}").as_str()))
    };
    let reached = path.segments().iter().try_fold(schema.root(), |node, segment| match segment {
        _ if is_listed(node, segment) => None,
        Segment::Key(key) => node.child(key),
        Segment::Index(_) => Some(node.item()),
    });
    reached.is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_covers_the_versions_that_the_code_names() {
        let data: serde_json::Value = serde_json::from_str(include_str!("built-in.json")).unwrap();
        assert_eq!(data["minors"], serde_json::json!(MINORS.collect::<Vec<_>>()));
        for gated in GATED_IN_OLDEST {
            let (name, key) = gated.split_once('.').unwrap();
            assert!(SHIPPED.types[&format!("io.k8s.api.core.v1.{name}")].properties.contains_key(key), "{gated}");
        }
    }

    #[test]
    fn a_field_that_is_younger_than_the_oldest_version_may_be_gated() {
        let is_gated = |path: &str| may_be_gated("v1", "Pod", &Path::from("spec.volumes").index(0).join(path));
        assert_eq!(["image.reference", "configMap.name"].map(is_gated), [true, false]);
    }
}
