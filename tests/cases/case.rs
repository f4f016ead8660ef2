//! Expands the shorthands of a case file into a scenario, and runs it.

use std::sync::LazyLock;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use forecheck::simulation::{self, Line, NAMESPACE, Scenario};
use libtest_mimic::Failed;
use serde_json::{Map, Value, json};

use crate::{certificates, folder};

/// No output may hold these, which stand in the token fields of bases and fixtures.
const TOKENS: [&str; 2] = ["planted-token", "example-token"];

/// The keys of a scenario that list stored objects.
pub const STORES: [&str; 2] = ["cluster", "stale"];

/// The entries of every `*.bases.yaml`.
static BASES: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.to_str().unwrap().ends_with(".bases.yaml"));
    let mut bases = Map::new();
    for file in files {
        let entries = parse(&std::fs::read_to_string(&file).unwrap()).unwrap();
        for (name, base) in entries.as_object().unwrap() {
            assert!(bases.insert(name.clone(), base.clone()).is_none(), "there are two bases named {name}");
        }
    }
    bases
});

pub struct Case {
    /// A [`Scenario`].
    pub scenario: Value,
    rule: String,
    /// The other rules that have to deny. No further one may.
    also_denied: Vec<String>,
}

pub fn parse(text: &str) -> Result<Value, Failed> {
    Ok(serde_saphyr::from_str(&certificates::fill_in(text))?)
}

pub fn base(name: &str) -> Option<Value> {
    BASES.get(name).cloned()
}

impl Case {
    pub fn new(written: Value, rule: &str) -> Result<Self, Failed> {
        if !simulation::examples().iter().any(|example| example.rule == rule) {
            return Err(format!("there is no rule {rule}; name the folder after one, or give `rule`").into());
        }
        let mut case = expand(written)?;
        let fields = case.as_object_mut().ok_or("a case is a map")?;
        let also_denied = take_names(fields, "alsoDenied")?;
        let fixtures = take_names(fields, "fixtures")?;
        fields.entry("cluster").or_insert(json!([]));
        for key in STORES {
            let Some(store) = fields.get_mut(key) else { continue };
            let mut objects = items(store).to_vec();
            for name in fixtures.iter().map(String::as_str).chain(["arc-permissions"]) {
                add_fixture(name, &mut objects)?;
            }
            *store = objects.into();
        }
        for side in ["/check/files", "/check/with"] {
            let files = case.pointer_mut(side).and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
            for content in files.filter(|content| !content.is_string()) {
                *content = stream(items(content)).into();
            }
        }
        Ok(Self { scenario: case, rule: rule.to_owned(), also_denied })
    }

    /// What the case's rule says, with the notes and the patch if it says anything.
    pub fn run(&self) -> Result<Vec<Line>, Failed> {
        let mut lines = run(self.scenario.clone())?;
        if let Some(line) = lines.iter().find(|line| TOKENS.iter().any(|token| line.text.contains(token))) {
            return Err(format!("a token is shown: {}", line.text).into());
        }
        let is_own = |line: &Line| line.rule == self.rule || line.rule == "*";
        // A case gives its user only the permissions that its own rule asks about.
        let is_other =
            |line: &&Line| !is_own(line) && (line.rule != "release-forbidden" || self.scenario["user"].is_null());
        self.check_other_denials(lines.iter().filter(|line| line.kind == "deny").filter(is_other).collect())?;
        let does = |kind: &str| lines.iter().any(|line| is_own(line) && line.kind == kind);
        let has_patch = does("fix");
        let has_notes = does("deny") || (does("warn") && !lines.iter().any(|line| line.kind == "deny"));
        lines.retain(|line| is_own(line) || (line.kind == "patch" && has_patch) || (line.kind == "note" && has_notes));
        Ok(lines)
    }

    /// Without this, a case could show that its rule accepts an input which forecheck refuses all the same.
    fn check_other_denials(&self, denials: Vec<&Line>) -> Result<(), Failed> {
        let unnamed = denials.iter().filter(|line| !self.also_denied.contains(&line.rule));
        let absent = self.also_denied.iter().filter(|rule| !denials.iter().any(|line| line.rule == **rule));
        let problems: Vec<_> = unnamed
            .map(|line| format!("{} denies too, and `alsoDenied` does not name it: {}", line.rule, line.text))
            .chain(
                absent.map(|rule| format!("`alsoDenied` names {rule}, which is not among the other rules that deny")),
            )
            .collect();
        if problems.is_empty() { Ok(()) } else { Err(problems.join("\n").into()) }
    }
}

fn take_names(fields: &mut Map<String, Value>, key: &str) -> Result<Vec<String>, Failed> {
    serde_json::from_value(fields.remove(key).unwrap_or(json!([])))
        .map_err(|_| format!("`{key}` is a list of names").into())
}

/// All that forecheck says.
pub fn run(scenario: Value) -> Result<Vec<Line>, Failed> {
    Ok(simulation::run(&serde_json::from_value::<Scenario>(scenario)?)?)
}

/// Adds the fixture's objects, except those for which the case has its own.
fn add_fixture(name: &str, cluster: &mut Vec<Value>) -> Result<(), Failed> {
    let text = std::fs::read_to_string(folder().join(format!("../fixtures/{name}.yaml")))?;
    let identity = |object: &Value| (object["kind"].clone(), object["metadata"]["name"].clone());
    let own: Vec<_> = cluster.iter().map(identity).collect();
    let objects: Vec<Value> = serde_saphyr::from_multiple(&text)?;
    cluster.extend(objects.into_iter().filter(|object| !own.contains(&identity(object))));
    Ok(())
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn stream(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("---\n{}", serde_saphyr::to_string(document).unwrap())).collect()
}

/// Resolves `base`, `helmRelease` and `asYaml`, at any depth.
fn expand(value: Value) -> Result<Value, Failed> {
    let mut fields = match value {
        Value::Array(items) => return items.into_iter().map(expand).collect(),
        Value::Object(fields) => fields,
        scalar => return Ok(scalar),
    };
    for inner in fields.values_mut() {
        *inner = expand(inner.take())?;
    }
    if let Some(release) = fields.remove("helmRelease") {
        return Ok(helm_storage(&release));
    }
    if let Some(document) = fields.remove("asYaml") {
        return Ok(serde_saphyr::to_string(&document)?.into());
    }
    let Some(name) = fields.remove("base") else { return Ok(fields.into()) };
    let mut merged = expand(name.as_str().and_then(base).ok_or(format!("there is no base {name}"))?)?;
    json_patch::merge(&mut merged, &fields.into());
    Ok(merged)
}

/// The Secret or ConfigMap in which Helm would store a release.
fn helm_storage(release: &Value) -> Value {
    let field = |name: &str, default: &str| release[name].as_str().unwrap_or(default).to_owned();
    let name = field("name", "shop");
    let namespace = field("namespace", NAMESPACE);
    let revision = release["revision"].as_u64().unwrap_or(1).to_string();
    let mut manifest = String::new();
    let mut hooks = Vec::new();
    for object in items(&release["objects"]) {
        match object["metadata"]["annotations"]["helm.sh/hook"].as_str() {
            Some(events) => hooks.push(json!({"manifest": object.to_string(), "events": [events]})),
            None => manifest += &format!("---\n# Source: {}\n{object}\n", field("template", "shop/templates/all.yaml")),
        }
    }
    let files = json!([{"name": "crds/all.yaml", "data": BASE64_STANDARD.encode(stream(items(&release["crds"])))}]);
    let chart = json!({"metadata": {"name": field("chart", "shop"), "version": release["version"]}, "values": release["defaults"], "files": files});
    let content = json!({
        "name": name, "namespace": namespace, "chart": chart, "config": release["values"], "manifest": manifest, "hooks": hooks,
        "apply_method": release["applyMethod"],
    });
    let kind = field("storage", "Secret");
    let labels =
        json!({"owner": "helm", "name": name, "status": field("status", "pending-install"), "version": revision});
    json!({
        "apiVersion": "v1", "kind": kind,
        "metadata": {"name": format!("sh.helm.release.v1.{name}.v{revision}"), "namespace": field("storedIn", &namespace), "labels": labels},
        if kind == "Secret" { "stringData" } else { "data" }: {"release": BASE64_STANDARD.encode(content.to_string())},
    })
}
