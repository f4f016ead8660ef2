//! What must hold for any input to each parser. `make fuzz` searches for more inputs; the tests replay the kept ones.

mod starts;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::config::Config;
use crate::engine::{Engine, Evaluation, Task, Verdict};
use crate::finding::Edit;
use crate::formats::json::{Json, Path};
use crate::formats::{x509, yaml};
use crate::gitops::{Limits, Variables};
use crate::input::fix::{self, Change};
use crate::input::{self};
use crate::install::{Install, ObjectSet, OldObjects, Phase, Release, Timing};
use crate::k8s::schema::built_in;
use crate::k8s::{Image, Object, names};
use crate::server::{envelope, response};
use crate::simulation::discovery;
use crate::source::snapshot::Snapshot;
use crate::source::{Source, memory};
use crate::world::{Answer, Audience, Cache, Cached, Lookups, Query, Reply, Request};

const CONTROLLER: &str = include_str!("../../tests/fixtures/arc-controller.yaml");
const LABEL: &str = "app.kubernetes.io/version";
/// Stands between the objects of the cluster and the manifest of the release.
const NEXT: &str = "\n===\n";

pub struct Target {
    pub name: &'static str,
    /// Panics if the input breaks a promise.
    pub run: fn(&[u8]),
    /// Valid inputs to start from.
    pub starts: fn() -> Vec<String>,
}

pub const TARGETS: [Target; 11] = [
    Target { name: "envelope", run: review, starts: starts::reviews },
    Target { name: "release", run: release, starts: starts::releases },
    Target { name: "yaml", run: scalars, starts: starts::examples },
    Target { name: "image", run: image, starts: || vec!["mirror:5000/arc/c:0.13.1-1a2b3c4@sha256:ab".to_owned()] },
    Target { name: "fix", run: editor, starts: starts::runner_sets },
    Target { name: "preconditions", run: preconditions, starts: starts::declarations },
    Target { name: "upgrade", run: upgrade, starts: starts::upgrades },
    Target { name: "schema", run: upgrade, starts: starts::schemas },
    Target { name: "snapshot", run: snapshot, starts: starts::snapshots },
    Target { name: "variables", run: variables, starts: || vec!["${a} $${b} ${c:=${list}} ${secret:-1}".to_owned()] },
    Target { name: "pem", run: pem, starts: starts::keys },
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
    let Some(release) = decoded(packed, Phase::Create) else { return };
    assert_one_line_each(judge(Install::of_release(release), Task::JudgeAsRepaired, &WITH_CONTROLLER));
}

/// Any release can be laid over any stored objects, with their schemas and managed fields, by both of Helm's methods.
fn upgrade(bytes: &[u8]) {
    str::from_utf8(bytes).into_iter().flat_map(verdicts_on_upgrade).for_each(assert_one_line_each);
}

fn verdicts_on_upgrade(text: &str) -> Vec<Verdict> {
    let Some((stored, manifest)) = text.split_once(NEXT) else { return Vec::new() };
    let mut objects = ObjectSet::default();
    let _ = yaml::documents(
        &format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: ci}}}}\n---\n{stored}"),
        |document| {
            objects.add_tree(Arc::new(Object::new(document.value, "ci")), Timing::main());
        },
    );
    let cluster = Answering(|query| match query {
        Query::OpenApi { .. } => Ok(Answer::Schemas(Some(built_in::as_published()))),
        Query::Discovery { path } => Ok(Answer::Object(discovery::document(path, &objects).map(Arc::new))),
        _ => memory::answer(query, &objects),
    });
    let judge_by = |method| {
        let record = json!({"name": "app", "manifest": manifest, "apply_method": method}).to_string();
        let mut install = Install::of_release(decoded(record.as_bytes(), Phase::Upgrade)?);
        install.previous.objects = OldObjects::InCluster;
        Some(judge_in(&install, Task::JudgeAsRepaired, &cluster))
    };
    ["csa", "ssa"].into_iter().filter_map(judge_by).collect()
}

/// Whatever is read as a snapshot can be judged against.
fn snapshot(bytes: &[u8]) {
    let Some(snapshot) = str::from_utf8(bytes).ok().and_then(|text| Snapshot::parse(text).ok()) else { return };
    let install = Install::alone(Arc::new(Object::new(CONTROLLER_OBJECT.clone(), "default")), None);
    assert_one_line_each(judge_in(&install, Task::Judge, &Answering(|query| snapshot.answer(query))));
}

/// Flux's substitution changes only text that has a variable, and never puts in one whose value is secret.
fn variables(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let values = [("a", Some("1")), ("list", Some("[é, {b: c}]")), ("empty", Some("")), ("secret", None)];
    let values = values.map(|(name, value)| (name.to_owned(), value.map(str::to_owned))).into();
    let mut object = json!({"plain": text, "secret": "${secret}", "data": {text: 1}});
    if (Variables { values, has_hidden_source: false }).fill(&mut object, &Limits::new(Duration::MAX)).is_ok() {
        assert!(text.contains("${") || object["plain"] == text);
        assert_eq!(object["secret"], "${secret}");
    }
}

/// Text before or after a block changes nothing of what is loaded from it.
fn pem(bytes: &[u8]) {
    let read = |pem: &[u8]| (x509::load(pem), x509::has_private_key(pem, &["PRIVATE KEY", "RSA PRIVATE KEY"]));
    assert!(read(bytes) == read(&[b"text\n", bytes, b"\ntext"].concat()));
}

fn assert_one_line_each(verdict: Verdict) {
    assert!(verdict.decisions.iter().all(|decision| !decision.line().contains(char::is_control)));
}

fn decoded(packed: &[u8], phase: Phase) -> Option<Arc<Release>> {
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret",
        "metadata": {"name": "sh.helm.release.v1.app.v1", "labels": {"owner": "helm", "status": "pending-install"}},
        "stringData": {"release": BASE64_STANDARD.encode(packed)},
    });
    Release::decode(&Object::new(secret, "ci"), phase).ok().map(Arc::new)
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
    let cluster = Answering(|query| Ok(in_own_namespace(query, config.is_err())));
    assert_one_line_each(Evaluation::new(engine, &install, Task::Judge).run(&Lookups::new(&cluster)));
}

/// The answer of an empty cluster, in which the requester may read everything.
fn in_own_namespace(query: &Query, is_enforced: bool) -> Answer {
    match query {
        Query::AccessReview(_) => return Answer::Allowed(true),
        // forecheck itself looks for an autoscaler's status.
        Query::Get { name, .. } if name == "cluster-autoscaler-status" => {}
        Query::Get { namespace, name, .. } => {
            assert!(!name.contains(['/', '?', '%', '#']));
            assert!(!is_enforced || matches!(namespace.as_str(), "" | "ci"));
        }
        Query::Discovery { path } => assert!(!path.contains(['?', '%', '#']) && !path.contains("/.")),
        _ => {}
    }
    query.absent()
}

/// A cluster that answers at once.
struct Answering<F: Fn(&Query) -> Reply>(F);

impl<F: Fn(&Query) -> Reply + Sync> Cache for Answering<F> {
    fn cached(&self, query: &Query) -> Cached {
        Cached::Final(self.0(query))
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
    judge_in(&install, task, &Source::offline(true))
}

fn judge_in(install: &Install, task: Task, cluster: &dyn Cache) -> Verdict {
    let engine = Engine { config: &CONFIG, request: &Request::new("ci") };
    Evaluation::new(engine, install, task).run(&Lookups::new(cluster))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn upgrades_start_from_inputs_that_reach_managed_fields_and_custom_schemas() {
        let said = |inputs: Vec<String>| -> String {
            let verdicts = inputs.iter().flat_map(|input| verdicts_on_upgrade(input));
            verdicts.flat_map(|verdict| verdict.decisions).map(|decision| decision.line() + "\n").collect()
        };
        let (upgrades, schemas) = (said(starts::upgrades()), said(starts::schemas()));
        assert!(upgrades.contains("[release-conflict] Service web"), "{upgrades}");
        assert!(schemas.contains("[release-invalid] A a") && schemas.contains("self % 3"), "{schemas}");
    }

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
