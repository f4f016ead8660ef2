//! Valid objects with one field changed at random, judged by `check --cluster` and by the API server's dry run.
//!
//! FORECHECK_SEED picks other changes, and FORECHECK_CHANGES their number.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::cli::json_of;
use crate::support::objects::fixture;
use crate::support::{Scene, eventually};

const LEAST_FORESEEN: f64 = 0.95;

struct Dice(TestRng);

struct Trial {
    change: String,
    /// Empty if the API server accepts the object.
    refusal: String,
    /// Whether another field manager could apply it, as a part of the live object. A file does not say whose it is.
    may_be_patch: bool,
}

impl Dice {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()].clone()
    }

    /// Changes one field, and says how.
    fn change(&mut self, object: &mut Value) -> String {
        let is_fixed = |it: &&String| ["/apiVersion", "/kind", "/metadata", "/metadata/name"].contains(&it.as_str());
        let fields = pointers(object, "");
        let pointer = self.pick(&fields.iter().filter(|it| !is_fixed(it)).collect::<Vec<_>>());
        let (above, key) = pointer.rsplit_once('/').unwrap();
        let key = key.replace("~1", "/");
        match (self.pick(&[0, 1, 2, 3, 4, 5]), object.pointer_mut(above).unwrap()) {
            (0, Value::Array(items)) => format!("{pointer} without {}", items.remove(key.parse().unwrap())),
            (0, Value::Object(fields)) => format!("{pointer} without {}", fields.remove(&key).unwrap()),
            (1, Value::Object(fields)) => {
                let value = fields.remove(&key).unwrap();
                fields.insert(format!("{key}e"), value);
                format!("{pointer} misspelt")
            }
            _ => {
                let value = object.pointer_mut(pointer).unwrap();
                *value = self.pick(&slips(value));
                format!("{pointer} = {value}")
            }
        }
    }
}

fn pointers(value: &Value, above: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.replace('/', "~1"), it)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect(),
        _ => Vec::new(),
    };
    let with_own = |(key, child): (String, &Value)| {
        let own = format!("{above}/{key}");
        [pointers(child, &own), vec![own]].concat()
    };
    children.into_iter().flat_map(with_own).collect()
}

fn slips(value: &Value) -> Vec<Value> {
    let all = match value {
        Value::Bool(flag) => json!([!flag, flag.to_string(), null]),
        Value::Number(number) => json!([0, -2, number.as_i64().unwrap() * 2, 99_999, 1.5, number.to_string(), null]),
        Value::String(text) => json!(["", text.to_uppercase(), format!("{text}2"), format!("{text} !"), 12, null]),
        Value::Array(items) => json!([[], [items[0], items[0]], items[0], null]),
        _ => json!([{}, [value], "none", null]),
    };
    all.as_array().unwrap().clone()
}

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn nothing_valid_is_denied_and_nearly_all_refusals_are_foreseen() {
    let (scene, bases) = (Scene::new(), fixture("valid-objects.yaml"));
    scene.label_namespace("forecheck.dev/ignore: 'true'");
    scene.given(&fixture("topic-crd.yaml"));
    eventually(20, "the CRD's schema is published", || {
        scene.lab.call("GET", "/openapi/v3/apis/differential.example.test/v1", &Value::Null).status == 200
    });
    let seed = (setting("FORECHECK_SEED", 1) as u64).to_le_bytes().repeat(4);
    let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
    let mut trial = |index: usize| {
        let mut object = dice.pick(&bases);
        object["metadata"]["name"] = format!("trial-{index}").into();
        let (path, is_update) = (scene.path(&object), index % 2 == 1);
        if is_update {
            scene.lab.apply(&path, "kubectl", &object).admitted();
        }
        let change = format!("{} (update: {is_update}) {}", object["kind"].clone(), dice.change(&mut object));
        scene.file(&format!("trials/{index}.json"), object.to_string());
        let mut reply = scene.lab.apply(&path, "kubectl&dryRun=All", &object);
        if reply.status >= 300 && !is_update {
            // Files do not say how they are applied, so a create may be a client-side one.
            let path = format!("{}?dryRun=All&fieldValidation=Strict", scene.collection(&object));
            reply = scene.lab.call("POST", &path, &object);
        }
        let may_be_patch = is_update && scene.lab.apply(&path, "other&force=true&dryRun=All", &object).status < 300;
        Trial { change, refusal: reply.message().to_owned(), may_be_patch }
    };
    let trials: Vec<Trial> = (0..setting("FORECHECK_CHANGES", 400)).map(&mut trial).collect();
    scene.label_namespace("forecheck.dev/ignore: null");

    let folder = scene.dir.path().join("trials");
    let arguments = ["check", folder.to_str().unwrap(), "--cluster", "-n", &scene.namespace, "-o", "json"];
    let report = json_of(&scene.forecheck(&arguments));
    let (mut wrong, mut missed) = (Vec::new(), Vec::new());
    for (index, Trial { change, refusal, may_be_patch }) in trials.iter().enumerate() {
        let is_about_it = |finding: &&Value| {
            let is_refusal = finding["rule"] == "release-invalid" || finding["rule"] == "release-immutable";
            is_refusal && finding["file"].as_str().unwrap().ends_with(&format!("trials/{index}.json"))
        };
        let findings: Vec<&Value> = report["findings"].as_array().unwrap().iter().filter(is_about_it).collect();
        match findings.iter().find(|finding| finding["action"] == "deny") {
            Some(denial) if refusal.is_empty() => wrong.push(format!("{change}: {}", denial["message"])),
            _ if findings.is_empty() && !refusal.is_empty() && !may_be_patch => {
                missed.push(format!("{change}: {refusal}"))
            }
            _ => {}
        }
    }
    let refused = trials.iter().filter(|trial| !trial.refusal.is_empty() && !trial.may_be_patch).count();
    println!("{} changes, {refused} refused, {} missed, {} wrong denials", trials.len(), missed.len(), wrong.len());
    assert!(wrong.is_empty(), "wrong denials:\n{}", wrong.join("\n"));
    assert!(refused > trials.len() / 3, "only {refused} changes were refused");
    assert!(missed.len() as f64 <= refused as f64 * (1.0 - LEAST_FORESEEN), "missed:\n{}", missed.join("\n"));
}
