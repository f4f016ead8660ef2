//! What must hold for any input to each parser. `make fuzz` searches for more inputs; the tests replay the kept ones.

use std::sync::{Arc, LazyLock};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::config::Config;
use crate::engine::{Engine, Evaluation, Task, Verdict};
use crate::finding::Edit;
use crate::formats::json::{Json, Path};
use crate::formats::yaml;
use crate::input::fix::{self, Change};
use crate::input::{self};
use crate::install::{Install, ObjectSet, Phase, Release};
use crate::k8s::{Image, Object, names};
use crate::server::{envelope, response};
use crate::source::Source;
use crate::world::{Answer, Audience, Cache, Cached, Lookups, Query, Request};

const CONTROLLER: &str = include_str!("../tests/fixtures/arc-controller.yaml");
const LABEL: &str = "app.kubernetes.io/version";

pub struct Target {
    pub name: &'static str,
    /// Panics if the input breaks a promise.
    pub run: fn(&[u8]),
    /// Valid inputs to start from.
    pub starts: fn() -> Vec<String>,
}

pub const TARGETS: [Target; 6] = [
    Target { name: "envelope", run: review, starts: reviews },
    Target { name: "release", run: release, starts: releases },
    Target { name: "yaml", run: scalars, starts: examples },
    Target { name: "image", run: image, starts: || vec!["mirror:5000/arc/c:0.13.1-1a2b3c4@sha256:ab".to_owned()] },
    Target { name: "fix", run: editor, starts: runner_sets },
    Target { name: "preconditions", run: preconditions, starts: declarations },
];

/// The answer is JSON with the review's uid, and its patch applies to the object as it was sent.
fn review(body: &[u8]) {
    for task in [Task::Repair, Task::Judge] {
        let Ok(admission) = envelope::parse(body) else { return };
        let Ok(Some(write)) = admission.write else { continue };
        let verdict = judge(Install::alone(write.object, write.old), task, &WITH_CONTROLLER);
        let answer = response::render(&admission.uid, &verdict, task, true);
        let answer: Value = serde_json::from_slice(&answer).expect("the answer is JSON");
        assert_eq!(answer["response"]["uid"], admission.uid);
        if let Ok(mut sent) = serde_json::from_slice::<Value>(body)
            && let Some(object) = sent.pointer_mut("/request/object")
        {
            json_patch::patch(object, &verdict.patch).expect("the patch applies");
        }
    }
}

/// Whatever can be decoded can be judged, and each finding fits on one line.
fn release(packed: &[u8]) {
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret",
        "metadata": {"name": "sh.helm.release.v1.app.v1", "labels": {"owner": "helm", "status": "pending-install"}},
        "stringData": {"release": BASE64_STANDARD.encode(packed)},
    });
    let Ok(release) = Release::decode(&Object::new(secret, "ci"), Phase::Create) else { return };
    for decision in judge(Install::of_release(Arc::new(release)), Task::JudgeAsRepaired, &WITH_CONTROLLER).decisions {
        assert!(!decision.line().contains(char::is_control));
    }
}

/// What is read, written out as JSON and read again means the same.
fn scalars(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let _ = yaml::documents(text, |document| assert!(text.get(document.bytes).is_some()));
    let Ok(value) = yaml::values(&format!("key: {text}")) else { return };
    let json = value.to_string();
    // JSON allows characters that YAML does not, and longer keys.
    if json.len() < 1_000 && json.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && !value["key"].is_f64() {
        let again = yaml::values(&json).expect("JSON is YAML");
        assert!(again == value || !(value["key"].is_string() || value["key"].is_i64()), "{json}");
    }
}

/// The parts are the reference's own, and no tag leads to an invalid label.
fn image(bytes: &[u8]) {
    let Ok(reference) = str::from_utf8(bytes) else { return };
    let Image { repository, tag } = Image::parse(reference);
    let named = tag.map_or(repository.to_owned(), |tag| format!("{repository}:{tag}"));
    assert!(reference.strip_prefix(&named).is_some_and(|rest| rest.is_empty() || rest.starts_with('@')));
    assert!(!tag.unwrap_or_default().contains(['/', ':', '@']));

    let mut controller = CONTROLLER_OBJECT.clone();
    controller["spec"]["template"]["spec"]["containers"][0]["image"] = reference.into();
    let mut set = json!({"apiVersion": "actions.github.com/v1alpha1", "kind": "AutoscalingRunnerSet", "metadata": {}});
    let install = Install::alone(Arc::new(Object::new(set.clone(), "ci")), None);
    let verdict = judge(install, Task::Repair, &cluster_with(controller));
    json_patch::patch(&mut set, &verdict.patch).expect("the patch applies");
    assert!(names::is_label_value(set["metadata"]["labels"][LABEL].text()));
}

/// An edited text holds the edits in each document, and editing it again changes nothing.
fn editor(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let edit = |text: &str| {
        let edits = [Edit::Set(Path::label(LABEL), "0.14.2".into()), Edit::Remove("spec.listenerTemplate".into())];
        let mut changes = Vec::new();
        input::documents(text, |it| changes.push(Change { bytes: it.bytes, edits: edits.to_vec() })).ok()?;
        fix::rewrite(text, &changes)
    };
    let Some(edited) = edit(text) else { return };
    let read = input::documents(&edited, |document| {
        assert_eq!(document.value["metadata"]["labels"][LABEL], "0.14.2");
        assert!(document.value["spec"].get("listenerTemplate").is_none());
    });
    read.expect("the edited text can be read");
    assert!(edit(&edited).is_none_or(|again| again == edited));
}

/// A chart's document makes forecheck ask only for valid names in the chart's own namespace. Any config can be judged by.
fn preconditions(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let config_map = json!({
        "apiVersion": "v1", "kind": "ConfigMap", "data": {"preconditions.yaml": text},
        "metadata": {"name": "shop", "labels": {"forecheck.dev/kind": "preconditions"}},
    });
    let install = Install::alone(Arc::new(Object::new(config_map, "ci")), None);
    let request = Request { audience: Audience::Requester(Arc::default()), ..Request::new("ci") };
    let config = Config::parse(text);
    let engine = Engine { config: config.as_ref().unwrap_or(&CONFIG), request: &request };
    let cluster = OwnNamespaceOnly { is_enforced: config.is_err() };
    for decision in Evaluation::new(engine, &install, Task::Judge).run(&Lookups::new(&cluster)).decisions {
        assert!(!decision.line().contains(char::is_control));
    }
}

/// An empty cluster, in which the requester may read everything.
struct OwnNamespaceOnly {
    is_enforced: bool,
}

impl Cache for OwnNamespaceOnly {
    fn cached(&self, query: &Query) -> Cached {
        match query {
            Query::AccessReview(_) => return Cached::Final(Ok(Answer::Allowed(true))),
            // forecheck itself looks for an autoscaler's status.
            Query::Get { name, .. } if name == "cluster-autoscaler-status" => {}
            Query::Get { namespace, name, .. } => {
                assert!(!name.contains(['/', '?', '%', '#']));
                assert!(!self.is_enforced || matches!(namespace.as_str(), "" | "ci"));
            }
            Query::Discovery { path } => assert!(!path.contains(['?', '%', '#']) && !path.contains("/.")),
            _ => {}
        }
        Cached::Final(Ok(query.absent()))
    }
}

static CONTROLLER_OBJECT: LazyLock<Value> = LazyLock::new(|| yaml::values(CONTROLLER).expect("the fixture is YAML"));
static WITH_CONTROLLER: LazyLock<Arc<ObjectSet>> = LazyLock::new(|| cluster_with(CONTROLLER_OBJECT.clone()));
static CONFIG: LazyLock<Config> = LazyLock::new(Config::default);

fn cluster_with(controller: Value) -> Arc<ObjectSet> {
    Arc::new(ObjectSet::of_one(Arc::new(Object::new(controller, "arc"))))
}

/// Judges in a cluster that holds only `objects`. Nothing is fetched, so no probe is sent.
fn judge(mut install: Install, task: Task, objects: &Arc<ObjectSet>) -> Verdict {
    install.companions.push(objects.clone());
    let engine = Engine { config: &CONFIG, request: &Request::new("ci") };
    Evaluation::new(engine, &install, task).run(&Lookups::new(&Source::offline(true)))
}

fn examples() -> Vec<String> {
    CONFIG.rules.iter().map(|rule| rule.docs.failing_example()).collect()
}

fn documents_in(example: &str) -> Vec<Value> {
    let mut values = Vec::new();
    let _ = yaml::documents(example, |document| values.push(document.value));
    values
}

fn declarations() -> Vec<String> {
    let requirements = [
        "{kubernetes: '>=1.30 <2 || ~3.1'}, {api: {apiVersion: a.test/v1, kind: A}}, {crd: {name: as.a.test, version: ^1}}",
        "{secret: {name: a, namespace: ci, keys: [b]}, action: deny, remedy: Add it.}, {service: {name: a, port: 80}}",
        "{nodes: {count: 2, cpu: 500m, memory: 1Gi, labels: {a: b}}}, {storageClass: {default: true}}",
        "{object: {apiVersion: v1, kind: Pod, name: a, condition: Ready}}",
        "{nodes: {every: true, kernel: '>=5.10', runtime: {name: a, version: ^1}, total: {cpu: 8}, osImages: [a*]}}",
        "{anyOf: [{not: {namespace: {name: a, labels: {b: c}}}}, {upgradeFrom: '>=2'}]}, {value: {path: 'a[*]', oneOf: [1]}}",
        "{object: {apiVersion: v1, kind: Pod, name: '*', labels: {a: b}, has: {'a[*].b': [null, {from: kind}]}}}",
        "{configMap: {name: {from: 'metadata.labels[\"forecheck.dev/kind\"]', default: a}}, when: {'a[*].b': [1, null]}}",
    ];
    let in_both_places = |list| {
        [
            format!("apiVersion: forecheck.dev/v1alpha1\nkind: Preconditions\nrequires: [{list}]\n"),
            format!("preconditions:\n- {{name: a, match: {{apiVersion: v1, kind: ConfigMap}}, requires: [{list}]}}\n"),
        ]
    };
    requirements.into_iter().flat_map(in_both_places).collect()
}

fn runner_sets() -> Vec<String> {
    let sets = examples().into_iter().filter(|example| example.contains("AutoscalingRunnerSet"));
    let as_json = |example: &str| documents_in(example).iter().map(|it| format!("{it:#}\n")).collect();
    sets.flat_map(|example| [as_json(&example), example.replace('\n', "\r\n"), example]).collect()
}

fn reviews() -> Vec<String> {
    let objects = examples().into_iter().flat_map(|example| documents_in(&example)).filter(Object::is_object);
    let review = |(index, object): (usize, Value)| {
        let (operation, old) = if index % 2 == 0 { ("CREATE", &Value::Null) } else { ("UPDATE", &object) };
        let request =
            json!({"uid": "1", "operation": operation, "namespace": "ci", "object": object, "oldObject": old});
        json!({"apiVersion": envelope::API_VERSION, "kind": "AdmissionReview", "request": request}).to_string()
    };
    objects.enumerate().map(review).collect()
}

/// As Helm wrote them before it used gzip, which mutations survive.
fn releases() -> Vec<String> {
    let release = |example: String| {
        let values = documents_in(&example).into_iter().find(|document| !Object::is_object(document));
        let name = if values.is_some() { "gitops-runtime" } else { "app" };
        let chart = json!({"metadata": {"name": name, "version": "0.22.2"}, "values": {}});
        json!({"name": "app", "chart": chart, "config": values, "manifest": example, "hooks": []}).to_string()
    };
    examples().into_iter().map(release).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starting_inputs_and_kept_cases_keep_every_promise() {
        // The folder is there once the fuzzer has found something.
        let cases = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/cases")).into_iter().flatten();
        for path in cases.map(|entry| entry.unwrap().path()) {
            let name = path.file_name().unwrap().to_str().unwrap();
            let target = TARGETS.iter().find(|target| name.starts_with(target.name)).expect(name);
            (target.run)(&std::fs::read(&path).unwrap());
        }
        for target in TARGETS {
            let starts = (target.starts)();
            assert!(!starts.is_empty());
            starts.iter().for_each(|input| (target.run)(input.as_bytes()));
        }
    }
}
