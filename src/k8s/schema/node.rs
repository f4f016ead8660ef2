//! A place in a kind's schema, with its references followed.

use std::sync::LazyLock;

use serde_json::Value;

use super::{Additional, Schema, Schemas, Type, Types, built_in};

static ANY: LazyLock<Schema> = LazyLock::new(Schema::default);
static TEXT: LazyLock<Schema> = LazyLock::new(|| Schema { types: Types::of(&[Type::String]), ..Schema::default() });

#[derive(Clone, Copy)]
pub struct Node<'a> {
    schemas: &'a Schemas,
    /// What the field itself says, such as its default and how it is patched.
    pub field: &'a Schema,
    /// The type that the field refers to, or else the field again.
    pub schema: &'a Schema,
    /// Empty unless it refers to one.
    pub type_name: &'a str,
    pub is_custom: bool,
    /// Whether it has an apiVersion, a kind and metadata without saying so.
    is_resource: bool,
    minor: Option<u32>,
}

impl<'a> Node<'a> {
    pub(super) fn root(schemas: &'a Schemas, type_name: &'a str, is_custom: bool, minor: Option<u32>) -> Self {
        let schema = schemas.types.get(type_name).map_or(&*ANY, Box::as_ref);
        Self { schemas, field: schema, schema, type_name, is_custom, is_resource: is_custom, minor }
    }

    fn to(self, field: &'a Schema) -> Self {
        // OpenAPI wraps a reference that has siblings.
        let reference = &field.all_of.first().filter(|_| field.reference.is_empty()).unwrap_or(field).reference;
        let type_name = reference.strip_prefix("#/components/schemas/").unwrap_or(reference);
        let schema =
            if type_name.is_empty() { field } else { self.schemas.types.get(type_name).map_or(&*ANY, Box::as_ref) };
        Self { field, schema, type_name, is_resource: field.is_embedded_resource, ..self }
    }

    /// The same value, or one within it, held to one part of a CRD's schema.
    pub fn restricted_by(self, part: &'a Schema) -> Self {
        Self { field: part, schema: part, type_name: "", is_resource: false, ..self }
    }

    /// A place at which anything may stand.
    pub fn any(self) -> Self {
        self.to(&ANY)
    }

    /// `None` for a field that the schema does not allow.
    pub fn child(self, key: &str) -> Option<Self> {
        match key {
            "apiVersion" | "kind" if self.is_resource => return Some(self.to(&TEXT)),
            "metadata" if self.is_resource => return Some(built_in::metadata()),
            _ => {}
        }
        let known = self.schema.entry(key).filter(|field| self.has(field));
        known.map(|field| self.to(field)).or_else(|| self.is_open().then(|| self.any()))
    }

    pub fn item(self) -> Self {
        self.to(self.schema.items.as_deref().unwrap_or(&ANY))
    }

    /// The fields that it names.
    pub fn children(self) -> impl Iterator<Item = (&'a str, Self)> {
        let known = self.schema.properties.iter().filter(move |(_, field)| self.has(field));
        known.map(move |(key, field)| (&**key, self.to(field)))
    }

    fn has(self, field: &Schema) -> bool {
        self.minor.is_none_or(|minor| field.since.unwrap_or(0) <= minor && minor <= field.until.unwrap_or(u32::MAX))
    }

    fn is_open(self) -> bool {
        let schema = self.schema;
        match schema.additional_properties {
            Additional::Forbidden => false,
            _ if self.is_custom => schema.preserves_unknown_fields || schema.types.is_any(),
            _ => schema.properties.is_empty(),
        }
    }

    pub fn is_quantity(self) -> bool {
        self.type_name.ends_with(".Quantity")
    }

    pub fn types(self) -> Types {
        if self.schema.is_int_or_string || &*self.schema.format == "int-or-string" {
            Types::of(&[Type::Integer, Type::String])
        } else if self.is_quantity() {
            Types::of(&[Type::Number, Type::String])
        } else {
            self.schema.types
        }
    }

    /// Whether a server-side apply replaces the map whole.
    pub fn is_atomic_map(self) -> bool {
        &*self.field.map_type == "atomic" || (self.field.map_type.is_empty() && &*self.schema.map_type == "atomic")
    }

    /// Whether a server-side apply merges the list item by item.
    pub fn is_keyed_list(self) -> bool {
        matches!(&*self.field.list_type, "map" | "set")
    }

    /// What tells an item of a keyed list from the others: its keys with their defaults, or itself in a set.
    pub fn key_of(self, item: &Value) -> Value {
        if &*self.field.list_type == "set" {
            return item.clone();
        }
        let of_item = self.item();
        let default = |key: &str| of_item.schema.properties.get(key)?.default.as_deref();
        let keys = self.field.list_map_keys.iter();
        keys.filter_map(|key| Some((&**key, item.get(&**key).or_else(|| default(key))?.clone()))).collect()
    }

    /// Whether the field has `word` among its strategies for a client-side patch.
    pub fn is_patched_by(self, word: &str) -> bool {
        self.field.patch_strategy.split(',').any(|own| own == word)
    }
}
