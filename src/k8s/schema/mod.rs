//! The schemas of kinds: from the cluster's OpenAPI documents, from CRDs, or as shipped for Kubernetes' own kinds.

pub mod built_in;
mod difference;
mod folders;
mod keywords;
mod node;

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;

pub use self::folders::SchemaFolders;
pub use self::keywords::{Additional, Schema, Type, Types, Validation};
pub use self::node::Node;

/// The types of one OpenAPI document, or the versions of one CRD with their status subresources.
#[derive(Debug)]
pub struct Schemas {
    pub source: SchemaSource,
    types: HashMap<String, Box<Schema>>,
    /// The name of the type of each apiVersion and kind.
    kinds: HashMap<(String, String), String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SchemaSource {
    OpenApi,
    Shipped,
    Crd {
        name: String,
        /// Whether it is stored and has never changed, so that no stored object can break it.
        is_unrevised: bool,
    },
    /// Nothing is known of the kind but that it has metadata.
    Missing,
}

/// The schema of one kind in one version.
#[derive(Clone, Debug)]
pub struct KindSchema {
    schemas: Arc<Schemas>,
    type_name: String,
    /// Whether the API server validates by the schema itself. Any other kind is decoded into a Go type.
    pub is_custom: bool,
    /// The minor version of Kubernetes whose fields count, among the shipped ones. Without one, those of all do.
    pub minor: Option<u32>,
}

#[derive(Deserialize)]
pub struct OpenApiDocument {
    components: Components,
}

#[derive(Deserialize)]
struct Components {
    #[serde(default)]
    schemas: HashMap<String, Box<Schema>>,
}

#[derive(Deserialize)]
pub struct Crd {
    metadata: CrdMetadata,
    spec: CrdSpec,
}

#[derive(Deserialize)]
struct CrdMetadata {
    name: String,
    generation: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CrdSpec {
    group: String,
    names: CrdNames,
    versions: Vec<CrdVersion>,
    preserve_unknown_fields: Option<bool>,
}

#[derive(Deserialize)]
struct CrdNames {
    kind: String,
}

#[derive(Deserialize)]
struct CrdVersion {
    name: String,
    schema: Option<CrdValidation>,
    subresources: Option<HashMap<String, serde::de::IgnoredAny>>,
}

#[derive(Deserialize)]
struct CrdValidation {
    #[serde(rename = "openAPIV3Schema")]
    root: Schema,
}

impl Schemas {
    pub fn of_document(document: OpenApiDocument, source: SchemaSource) -> Self {
        let types = document.components.schemas;
        let mut kinds = HashMap::new();
        for (name, schema) in &types {
            for kind in &schema.kinds {
                let api_version = format!("{}/{}", kind.group, kind.version).trim_start_matches('/').to_owned();
                kinds.insert((api_version, kind.kind.clone()), name.clone());
            }
        }
        Self { source, types, kinds }
    }

    /// A CRD in a file may have any `generation`.
    pub fn of_crd(Crd { metadata, spec }: Crd, is_stored: bool) -> Self {
        let is_unrevised = is_stored && metadata.generation == Some(1);
        let source = SchemaSource::Crd { name: metadata.name, is_unrevised };
        let mut schemas = Self { source, types: HashMap::new(), kinds: HashMap::new() };
        // With this legacy setting a schema need not be structural, and nothing is pruned.
        for version in spec.versions.into_iter().filter(|_| spec.preserve_unknown_fields != Some(true)) {
            let Some(CrdValidation { mut root }) = version.schema else { continue };
            if version.subresources.is_some_and(|all| all.contains_key("status")) {
                schemas
                    .types
                    .extend(root.take_status().map(|status| (format!("{}/status", version.name), Box::new(status))));
            }
            let api_version = format!("{}/{}", spec.group, version.name);
            schemas.kinds.insert((api_version, spec.names.kind.clone()), version.name.clone());
            schemas.types.insert(version.name, Box::new(root));
        }
        schemas
    }

    pub fn bytes(&self) -> usize {
        self.types.iter().map(|(name, schema)| name.len() + schema.bytes()).sum()
    }

    pub fn kind(self: &Arc<Self>, api_version: &str, kind: &str) -> Option<KindSchema> {
        let type_name = self.kinds.get(&(api_version.to_owned(), kind.to_owned()))?.clone();
        // In an OpenAPI document the spec of a Go type is a type of its own, and that of a custom resource is inline.
        let is_inline = |root: &Schema| root.properties.get("spec").is_some_and(|spec| !spec.types.is_any());
        let is_custom = match self.source {
            SchemaSource::OpenApi => super::kind::is_custom_group(super::kind::group_of(api_version)),
            SchemaSource::Shipped => false,
            SchemaSource::Crd { .. } | SchemaSource::Missing => true,
        };
        let is_aggregated = is_custom && self.source == SchemaSource::OpenApi && !is_inline(&self.types[&type_name]);
        (!is_aggregated).then(|| KindSchema { schemas: self.clone(), type_name, is_custom, minor: None })
    }
}

impl Schema {
    /// A write to the object itself leaves its status subresource as it is.
    fn take_status(&mut self) -> Option<Self> {
        self.required = self.required.iter().filter(|name| &***name != "status").cloned().collect();
        self.properties.insert("status".into(), Box::default()).map(|status| *status)
    }
}

impl KindSchema {
    pub fn root(&self) -> Node<'_> {
        Node::root(&self.schemas, &self.type_name, self.is_custom, self.minor)
    }

    pub fn source(&self) -> &SchemaSource {
        &self.schemas.source
    }

    /// Whether both are the very same answer.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.schemas, &other.schemas) && self.minor == other.minor
    }
}
