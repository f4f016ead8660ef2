//! Merges the OpenAPI documents of several Kubernetes releases into one, for `make schemas`.
//!
//! Each argument is a folder that is named after its release, the oldest first. A type or a field that only some
//! releases have gets `since` or `until`, with a minor version.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

type Schemas = BTreeMap<String, Value>;

const KINDS: &str = "x-kubernetes-group-version-kind";

fn main() -> anyhow::Result<()> {
    let mut releases: Vec<(u32, Schemas)> = Vec::new();
    for folder in std::env::args_os().skip(1).map(PathBuf::from) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        releases.push((name.split('.').nth(1).unwrap_or_default().parse()?, schemas_in(&folder)?));
    }
    let all: Vec<(u32, &Schemas)> = releases.iter().map(|(minor, schemas)| (*minor, schemas)).collect();
    let names: BTreeSet<&String> = all.iter().flat_map(|(_, schemas)| schemas.keys()).collect();
    let mut lines = Vec::new();
    for name in names {
        let versions: Vec<_> = all.iter().map(|(minor, schemas)| (*minor, schemas.get(name))).collect();
        lines.push(format!("{}:{}", json!(name), merged(&versions)));
    }
    let minors: Vec<u32> = all.iter().map(|(minor, _)| *minor).collect();
    println!("{{\"minors\":{},\"components\":{{\"schemas\":{{\n{}\n}}}}}}", json!(minors), lines.join(",\n"));
    Ok(())
}

/// The kinds that can be written, and all the types that they refer to.
fn schemas_in(folder: &Path) -> anyhow::Result<Schemas> {
    let mut all = Schemas::new();
    let mut written = BTreeSet::new();
    for file in folder.read_dir()? {
        let document: Value = serde_json::from_slice(&std::fs::read(file?.path())?)?;
        all.extend(entries(&document["components"]["schemas"]).map(|(name, schema)| (name.clone(), schema.clone())));
        let collections = entries(&document["paths"]).filter(|(path, _)| !path.contains("{name}"));
        written.extend(collections.map(|(_, methods)| methods["post"][KINDS].to_string()));
    }
    let is_kind = |name: &str, schema: &Value| {
        let kind = &schema[KINDS][0];
        name.starts_with("io.k8s.") && kind.is_object() && written.contains(&kind.to_string())
    };
    let mut open: Vec<String> =
        all.iter().filter(|(name, it)| is_kind(name, it)).map(|(name, _)| name.clone()).collect();
    let mut kept = Schemas::new();
    while let Some(name) = open.pop() {
        if let Some(mut schema) = all.remove(&name) {
            trim(&mut schema, &mut open);
            kept.insert(name, schema);
        }
    }
    Ok(kept)
}

/// Drops what forecheck does not read, and notes each type that is referred to.
fn trim(schema: &mut Value, references: &mut Vec<String>) {
    let Some(map) = schema.as_object_mut() else { return };
    if let Some(wrapped) = map.remove("allOf") {
        map.insert("$ref".to_owned(), wrapped[0]["$ref"].clone());
    }
    map.retain(|key, value| match key.as_str() {
        "description" | "required" | "oneOf" | "x-kubernetes-unions" => false,
        "default" => *value != json!({}),
        "x-kubernetes-list-type" => value != "atomic",
        _ => true,
    });
    if let Some(Value::String(reference)) = map.get_mut("$ref") {
        *reference = reference.trim_start_matches("#/components/schemas/").to_owned();
        references.push(reference.clone());
    }
    let is_kind = map.contains_key(KINDS);
    for (key, inner) in map {
        match (key.as_str(), inner) {
            ("items" | "additionalProperties", inner) => trim(inner, references),
            ("properties", Value::Object(properties)) => {
                // The API server ignores the status that is sent with an object.
                if let Some(status) = properties.get_mut("status").filter(|_| is_kind) {
                    *status = json!({});
                }
                properties.values_mut().for_each(|property| trim(property, references));
            }
            _ => {}
        }
    }
}

/// The newest version of a schema, with the fields and the enum values of all versions.
fn merged(versions: &[(u32, Option<&Value>)]) -> Value {
    let present: Vec<(u32, &Value)> = versions.iter().filter_map(|(minor, it)| Some((*minor, (*it)?))).collect();
    let (Some((since, _)), Some((until, newest))) = (present.first(), present.last()) else { return Value::Null };
    let mut schema = (*newest).clone();
    if versions[0].1.is_none() {
        schema["since"] = json!(since);
    }
    if versions[versions.len() - 1].1.is_none() {
        schema["until"] = json!(until);
    }
    let keys: BTreeSet<&String> =
        present.iter().flat_map(|(_, it)| entries(&it["properties"])).map(|it| it.0).collect();
    let mut properties = Map::new();
    for key in keys {
        let of_field: Vec<_> = present.iter().map(|(minor, it)| (*minor, it["properties"].get(key))).collect();
        properties.insert(key.clone(), merged(&of_field));
    }
    if !properties.is_empty() {
        schema["properties"] = properties.into();
    }
    if schema["enum"].is_array() {
        let values = present.iter().filter_map(|(_, it)| it["enum"].as_array()).flatten().filter_map(Value::as_str);
        schema["enum"] = values.collect::<BTreeSet<_>>().into_iter().collect();
    }
    schema
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
