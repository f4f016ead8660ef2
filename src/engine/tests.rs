//! What must hold for every patch, over generated runner sets.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};
use serde_json::{Value, json};

use super::{Engine, Evaluation, Task, Verdict};
use crate::config::Config;
use crate::formats::json::Json;
use crate::formats::yaml;
use crate::install::{Install, ObjectSet};
use crate::k8s::{Object, names};
use crate::unknown::Unknown;
use crate::world::{Cache, Cached, Lookups, Query, Request};

const LABEL: &str = "app.kubernetes.io/version";
const MARK: &str = "forecheck.dev/injected-version";

struct NoCluster;

impl Cache for NoCluster {
    fn cached(&self, _: &Query) -> Cached {
        Cached::Final(Err(Unknown::because("there is no cluster")))
    }
}

fn repair(set: &Value, old: Option<&Value>, tag: &str, overwrite: bool) -> Verdict {
    let controller = include_str!("../../tests/fixtures/arc-controller.yaml").replace("0.14.2", tag);
    let controller = Arc::new(Object::new(yaml::values(&controller).unwrap(), "arc"));
    let config = Config::parse(if overwrite { "rules: {arc-version-mismatch: fix}" } else { "" }).unwrap();
    let object = |value: &Value| Arc::new(Object::new(value.clone(), "ci"));
    let mut install = Install::alone(object(set), old.map(object));
    install.companions.push(Arc::new(ObjectSet::of_one(controller)));
    let engine = Engine { config: &config, request: &Request::new("ci") };
    Evaluation::new(engine, &install, Task::Repair).run(&Lookups::new(&NoCluster))
}

/// A map in which each field is absent, null or one of `values`, beside keys that need escaping.
fn map(fields: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let fields = fields.into_iter().map(|(key, value)| {
        prop_oneof![3 => Just(None), 1 => Just(Some(Value::Null)), 6 => value.prop_map(Some)]
            .prop_map(move |it| (key, it))
    });
    (fields.collect::<Vec<_>>(), prop::collection::vec("[a~/01.]{0,5}", 0..3))
        .prop_map(|(fields, odd_keys)| {
            let fields = fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
            fields.chain(odd_keys.into_iter().map(|key| (key, json!("odd")))).collect()
        })
        .boxed()
}

fn one_of(values: &'static [&'static str]) -> BoxedStrategy<Value> {
    prop::sample::select(values).prop_map(Value::from).boxed()
}

fn runner_set() -> impl Strategy<Value = Value> {
    const VERSIONS: &[&str] = &["", "0.14.2", "0.14.0", "0.9.2", "latest"];
    let metadata = map(vec![
        ("labels", map(vec![(LABEL, one_of(VERSIONS))])),
        ("annotations", map(vec![(MARK, one_of(VERSIONS))])),
    ]);
    let pod = map(vec![("spec", map(vec![("restartPolicy", one_of(&["Never", "Always", ""]))]))]);
    let spec = map(vec![("listenerTemplate", map(vec![("spec", map(vec![]))])), ("template", pod)]);
    (metadata, prop::option::of(spec)).prop_map(|(mut metadata, spec)| {
        metadata["name"] = "runners".into();
        metadata["namespace"] = "ci".into();
        let mut set =
            json!({"apiVersion": "actions.github.com/v1alpha1", "kind": "AutoscalingRunnerSet", "metadata": metadata});
        if let Some(spec) = spec {
            set["spec"] = spec;
        }
        set
    })
}

/// The set without the fields that repairs own, and without the empty parents that they may create.
fn untouched_part(set: &Value) -> Value {
    let mut set = set.clone();
    let owned = [
        ("/metadata/labels", LABEL),
        ("/metadata/annotations", MARK),
        ("/metadata/annotations", "forecheck.dev/listener-template-removed"),
        ("/spec", "listenerTemplate"),
        ("/spec/template/spec", "restartPolicy"),
    ];
    for (parent, key) in owned {
        set.pointer_mut(parent).and_then(Value::as_object_mut).map(|map| map.remove(key));
    }
    set["metadata"].as_object_mut().unwrap().retain(|_, value| value.is_truthy());
    set
}

proptest! {
    #![proptest_config(Cases { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Cases::default() })]

    #[test]
    fn every_patch_applies_touches_nothing_else_and_is_final(
        set in runner_set(),
        old in prop::option::of(runner_set()),
        tag in prop::sample::select(&["0.14.2", "0.9.2", "0.13.1-1a2b3c4", "0.14.2+b", "1.2.3+b", "canary"][..]),
        overwrite in any::<bool>(),
    ) {
        let verdict = repair(&set, old.as_ref(), tag, overwrite);
        let mut patched = set.clone();
        json_patch::patch(&mut patched, &verdict.patch).unwrap();

        prop_assert_eq!(verdict.patch.is_empty(), verdict.decisions.is_empty());
        prop_assert_eq!(untouched_part(&patched), untouched_part(&set));
        let label = patched["metadata"]["labels"][LABEL].text();
        prop_assert!(names::is_label_value(label));
        // Nothing valid tells the version of an image tagged 1.2.3+b, and an invalid label must not be made up.
        prop_assert!(!label.is_empty() || tag == "1.2.3+b");
        prop_assert_eq!(repair(&patched, old.as_ref(), tag, overwrite).patch, vec![]);
    }
}
