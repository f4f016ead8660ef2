//! A Helm release, decoded from the Secret or ConfigMap in which Helm stores it.

use std::collections::HashSet;
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::storage::{header, unpack};
use super::{ApplyMethod, HelmReleaseRef, Member, ObjectSet, Owner, Phase, Timing, Tool};
use crate::capacity::Reservation;
use crate::finding::Key;
use crate::formats::json::Json;
use crate::formats::json::tree::{self, Budget};
use crate::formats::wording::shortened;
use crate::formats::yaml;
use crate::k8s::{Object, ObjectKey, names};
use crate::unknown::{Cause, Unknown};

const MAX_DESCRIPTION: usize = 2_000;
const MAX_OBJECTS: usize = 20_000;
/// The memory that one release may take, with all that rules make of it.
pub const MAX_MEMORY: usize = 64 << 20;
/// Rules keep the trees of only some objects, and a tree's cost is an upper estimate, so it counts by this fraction.
const TREE_SHARE: usize = 2;
/// An object's key, its entries in the indexes, and its template's name.
const MEMBER_COST: usize = 1_000;
/// Helm leaves an object with this annotation in place when an upgrade no longer renders it.
pub const KEEP_ANNOTATION: &str = "helm.sh/resource-policy";
/// What a rehearsal sends in place of values that it does not know. Helm always writes a map there.
pub const UNKNOWN_VALUES: &str = "unknown";
pub const WITHOUT_VALUES: &str = "one of the cluster's preconditions reads the chart's values, which the input does \
    not show in full. Give `check` the chart's folder, and your values with -f";

pub struct Release {
    /// Its namespace is where the release installs, which under Flux is not where it is stored.
    pub owner: Owner,
    pub phase: Phase,
    /// The Secret or ConfigMap that holds it, without its data.
    pub storage: Object,
    /// The memory that it is charged with.
    pub memory: usize,
    /// That memory stays booked for as long as anyone holds the release.
    pub _reservation: Reservation,
    pub chart_name: String,
    pub chart_version: String,
    /// Whether the chart has a schema, which may refuse a value that it does not know.
    pub has_values_schema: bool,
    /// Helm's last word on the revision. An error in it may quote any value.
    pub description: String,
    /// The top chart's defaults with the user's values over them.
    pub values: Value,
    /// False if the record has [`UNKNOWN_VALUES`].
    pub shows_values: bool,
    /// Tells whether two revisions have the same chart version and the same values from the user.
    pub inputs: Key,
    /// Flux labels each object of a release with its HelmRelease.
    pub helm_release: Option<HelmReleaseRef>,
    /// The object names that occur in the user's own values.
    pub given_names: HashSet<String>,
    /// The hooks and the manifest.
    pub objects: Arc<ObjectSet>,
    /// The template that each object came from, by position.
    pub templates: Vec<String>,
    /// The positions of the items of Lists, which Helm sends after all kinds that it knows.
    pub list_items: HashSet<usize>,
    pub apply_method: ApplyMethod,
    /// The text of each manifest in the chart's `crds` folder. Helm does not record those of subcharts.
    pub crd_files: Vec<String>,
}

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(default)]
    name: String,
    #[serde(default)]
    namespace: String,
    #[serde(borrow)]
    chart: Option<Chart<'a>>,
    info: Option<Info>,
    config: Option<&'a RawValue>,
    manifest: Option<String>,
    hooks: Option<&'a RawValue>,
    /// Helm 3 does not write this.
    apply_method: Option<String>,
}

#[derive(Deserialize)]
struct Info {
    description: Option<String>,
}

#[derive(Default, Deserialize)]
struct Chart<'a> {
    #[serde(borrow)]
    metadata: Option<&'a RawValue>,
    values: Option<&'a RawValue>,
    files: Option<&'a RawValue>,
    schema: Option<&'a RawValue>,
}

/// The objects of a release while they are being read.
struct Rendered<'a> {
    namespace: &'a str,
    phase: Phase,
    objects: ObjectSet,
    templates: Vec<String>,
    list_items: HashSet<usize>,
    helm_release: Option<HelmReleaseRef>,
    /// How much more memory may go to trees that are kept.
    room_for_trees: usize,
    budget: &'a Budget,
}

impl Release {
    /// `phase` decides which hooks run. No error quotes the release, which holds secrets.
    pub fn decode(storage: &Object, phase: Phase) -> Result<Self, Unknown> {
        Self::decode_within(storage, phase, MAX_MEMORY, 0)
    }

    /// Fails with [`Cause::TooLarge`] if the release needs more than `memory`.
    ///
    /// The first objects stay parsed, as far as `room_for_trees` goes. That comes on top of `memory`.
    pub fn decode_within(
        storage: &Object,
        phase: Phase,
        memory: usize,
        room_for_trees: usize,
    ) -> Result<Self, Unknown> {
        // A tree that is in memory takes all of its cost, and stands beside the unpacked text.
        let budget = Budget::of(memory * TREE_SHARE).with_largest_tree(memory / 2);
        let unreadable =
            |cause, problem| Unknown::new(cause, format!("the Helm release in {} {problem}", storage.key()));
        match unpack(storage).and_then(|json| Self::read(json, storage, phase, &budget, room_for_trees)) {
            _ if budget.is_overdrawn() => Err(unreadable(
                Cause::TooLarge,
                format!("takes more than the limit of {} MiB once parsed", memory >> 20),
            )),
            Ok(release) => Ok(Self { memory: release.memory + memory - budget.left() / TREE_SHARE, ..release }),
            Err(problem) => Err(unreadable(Cause::Other, problem)),
        }
    }

    fn read(
        json: Vec<u8>,
        storage: &Object,
        phase: Phase,
        budget: &Budget,
        room_for_trees: usize,
    ) -> Result<Self, String> {
        let mut stored: Stored<'_> = serde_json::from_slice(&json)
            .map_err(|error| format!("is not the JSON that Helm writes (at column {})", error.column()))?;
        let trees = budget.for_one_tree();
        let read = |raw: Option<&RawValue>| {
            let tree = tree::read(raw.map_or("null", RawValue::get), &trees);
            if trees.is_overdrawn() {
                budget.overdraw();
            }
            tree.map_err(|error| format!("is unreadable: {error}"))
        };
        let chart = stored.chart.take().unwrap_or_default();
        let metadata = read(chart.metadata)?;
        let mut values = read(chart.values)?;
        let given_values = read(stored.config)?;
        let hooks = read(stored.hooks)?;
        let inputs =
            Key::of((&metadata["name"], &metadata["version"], given_values.is_truthy().then_some(&given_values)));
        let shows_values = given_values != UNKNOWN_VALUES;
        let given_names = if shows_values { names_in(&given_values) } else { HashSet::new() };
        if given_values.is_object() {
            tree::overlay(&mut values, given_values);
        }
        // Unlike most objects, the values stay a tree.
        budget.spend(tree::cost(&values) * TREE_SHARE + tree::cost(&hooks)).map_err(|error| error.to_string())?;
        let crd_files = crd_files(chart.files.map_or("", RawValue::get), budget);
        let has_values_schema = chart.schema.is_some_and(|schema| schema.get() != "\"\"");
        let Stored { name, namespace, manifest, apply_method, info, .. } = stored;
        drop(json);

        let namespace = if namespace.is_empty() { storage.namespace() } else { &namespace };
        let mut rendered = Rendered {
            namespace,
            phase,
            objects: ObjectSet::default(),
            templates: Vec::new(),
            list_items: HashSet::new(),
            helm_release: None,
            room_for_trees,
            budget,
        };
        if !hooks.is_array() && !hooks.is_null() {
            return Err("is not the JSON that Helm writes, since its hooks are not a list".to_owned());
        }
        for hook in hooks.items() {
            let events =
                hook["events"].as_array().map(|events| events.iter().map(Json::text).collect::<Vec<_>>().join(","));
            rendered.add_template(hook["path"].text(), hook["manifest"].text(), events)?;
        }
        rendered.add_manifest(manifest.unwrap_or_default())?;

        Ok(Self {
            owner: Owner::new(Tool::Helm, namespace, &name),
            phase,
            storage: header(storage),
            memory: room_for_trees - rendered.room_for_trees,
            _reservation: Reservation::default(),
            chart_name: metadata["name"].text().to_owned(),
            chart_version: metadata["version"].text().to_owned(),
            has_values_schema,
            description: shortened(info.and_then(|info| info.description).unwrap_or_default(), MAX_DESCRIPTION),
            values,
            shows_values,
            inputs,
            helm_release: rendered.helm_release,
            given_names,
            objects: Arc::new(rendered.objects),
            templates: rendered.templates,
            list_items: rendered.list_items,
            crd_files,
            apply_method: match apply_method.as_deref() {
                Some("ssa") => ApplyMethod::ServerSide,
                None | Some("" | "csa") => ApplyMethod::ClientSide,
                Some(_) => ApplyMethod::Unknown,
            },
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
        let read = yaml::documents_within(text, self.budget, |document| {
            // Every document is charged, since even one that is dropped has taken time.
            let cost = tree::cost(&document.value);
            let is_paid = self.budget.spend(cost).is_ok();
            if !is_paid || !Object::is_object(&document.value) || self.templates.len() > MAX_OBJECTS {
                return;
            }
            let object = Object::new(document.value, self.namespace);
            self.helm_release = self.helm_release.take().or_else(|| HelmReleaseRef::of(&object));
            let timing = match &events {
                Some(events) => Timing::of_helm_hook(&object, events, self.phase),
                // Helm reads only the annotations of the List itself.
                None if document.is_list_item => Timing::main(),
                None => Timing::under_helm(&object, self.phase),
            };
            let mut member = Member::of(&object, timing);
            // The budget has been charged with the rest of it.
            if let Some(left) = self.room_for_trees.checked_sub(cost - cost / TREE_SHARE) {
                self.room_for_trees = left;
                member = member.keeping(object);
            }
            let position = self.objects.push(member);
            self.list_items.extend(document.is_list_item.then_some(position));
            let Member { key, .. } = &self.objects[position];
            let text = self.objects[position].text().map_or(0, |text| text.len());
            let names = key.namespace.len() + key.kind.len() + key.name.len() + template.len();
            self.budget.spend((MEMBER_COST + text + 2 * names) * TREE_SHARE).ok();
            self.templates.push(template.to_owned());
        });
        read.map_err(|error| format!("holds YAML that cannot be read: {template} {error}"))?;
        if self.templates.len() > MAX_OBJECTS {
            return Err(format!("holds more than {MAX_OBJECTS} objects"));
        }
        Ok(())
    }
}

/// They are left out where they would take the room of the release's own objects.
fn crd_files(files: &str, budget: &Budget) -> Vec<String> {
    let files = files.contains("\"crds/").then(|| tree::read(files, &Budget::of(budget.left() / 8)).ok()).flatten();
    let is_manifest = |file: &&Value| {
        let name = file["name"].text();
        name.starts_with("crds/") && [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending))
    };
    let files = files.iter().flat_map(Json::items).filter(is_manifest);
    let texts = files.filter_map(|file| String::from_utf8(BASE64_STANDARD.decode(file["data"].text()).ok()?).ok());
    texts.filter(|text| budget.spend(text.len() * TREE_SHARE).is_ok()).collect()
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

#[cfg(test)]
pub mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;

    use serde_json::json;

    use super::*;
    use crate::install::storage::MAX_UNPACKED_BYTES;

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
    fn one_budget_holds_for_all_templates_and_hooks() {
        let aliased = format!(
            "\n---\n# Source: a\nkind: A\napiVersion: v1\na: &a {}\nb: [{}]",
            "x".repeat(12_000),
            "*a,".repeat(1_000)
        );
        let hooks = format!(r#"{{"hooks": [{}{{}}]}}"#, "{},".repeat(1_000_000));
        for release in [json!({"manifest": aliased.repeat(30)}).to_string(), hooks] {
            assert!(error(&gzip(release.as_bytes())).ends_with("takes more than the limit of 64 MiB once parsed"));
        }
    }

    #[test]
    fn errors_do_not_quote_the_release() {
        assert!(!error(&gzip(br#"{"hooks": "hush-hush"}"#)).contains("hush"));
    }
}
