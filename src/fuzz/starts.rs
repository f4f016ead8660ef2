//! The valid inputs that each target starts from.

use serde_json::{Value, json};

use super::{CONFIG, NEXT};
use crate::formats::yaml;
use crate::k8s::Object;
use crate::server::envelope;

pub fn examples() -> Vec<String> {
    CONFIG.rules.iter().map(|rule| rule.docs.failing_example()).collect()
}

fn documents_in(example: &str) -> Vec<Value> {
    let mut values = Vec::new();
    let _ = yaml::documents(example, |document| values.push(document.value));
    values
}

pub fn declarations() -> Vec<String> {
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

pub fn runner_sets() -> Vec<String> {
    let sets = examples().into_iter().filter(|example| example.contains("AutoscalingRunnerSet"));
    let as_json = |example: &str| documents_in(example).iter().map(|it| format!("{it:#}\n")).collect();
    sets.flat_map(|example| [as_json(&example), example.replace('\n', "\r\n"), example]).collect()
}

pub fn reviews() -> Vec<String> {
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
pub fn releases() -> Vec<String> {
    let release = |example: String| {
        let values = documents_in(&example).into_iter().find(|document| !Object::is_object(document));
        let name = if values.is_some() { "gitops-runtime" } else { "app" };
        let chart = json!({"metadata": {"name": name, "version": "0.22.2"}, "values": {}});
        json!({"name": "app", "chart": chart, "config": values, "manifest": example, "hooks": []}).to_string()
    };
    examples().into_iter().map(release).collect()
}

pub fn upgrades() -> Vec<String> {
    let managed = "
apiVersion: v1
kind: Service
metadata:
  name: web
  managedFields:
    - {manager: a, operation: Apply, fieldsV1: {'f:spec': {'f:ports': {'k:{\"port\":80,\"protocol\":\"TCP\"}': {'f:name': {}}}}}}
spec: {ports: [{name: http, port: 80, protocol: TCP}]}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: '*/5 1-3 * JAN sun', timeZone: Etc/UTC}}
";
    let examples = CONFIG.rules.iter().filter(|rule| rule.id.starts_with("release-"));
    let examples = examples.map(|rule| rule.docs.passing_example() + NEXT + &rule.docs.failing_example());
    examples.chain([format!("{managed}{NEXT}{}", managed.replace("http", "web"))]).collect()
}

pub fn schemas() -> Vec<String> {
    let fields = [
        ("{type: string, pattern: '^\\d+[[:alpha:]]{1,3}\\b$', maxLength: 9, enum: [1a]}", "1a"),
        ("{type: string, format: date-time, default: a, nullable: true}", "null"),
        ("{type: integer, minimum: 1, multipleOf: 2, x-kubernetes-validations: [{rule: 'self % 3 == 0'}]}", "4"),
        (
            "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b], items: {type: object}}",
            "[{b: 1}]",
        ),
        ("{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {not: {type: string}}]}", "a"),
        ("{type: object, additionalProperties: {type: number}, required: [b], oneOf: [{required: [c]}]}", "{b: 1.5}"),
    ];
    let with_resource = |(schema, value)| {
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: as.a.test}}\nspec:\n  \
             group: a.test\n  scope: Namespaced\n  names: {{kind: A, plural: as}}\n  versions:\n  - {{name: v1, served: true, \
             storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {schema}}}}}}}}}\n\
             {NEXT}{{apiVersion: a.test/v1, kind: A, metadata: {{name: a}}, spec: {value}}}\n"
        )
    };
    fields.map(with_resource).into()
}

pub fn snapshots() -> Vec<String> {
    let snapshot = |example: String| {
        let objects: Vec<_> = documents_in(&example).into_iter().filter(Object::is_object).collect();
        let apis = json!([{"apiVersion": "apps/v1", "kind": "Deployment", "name": "deployments", "namespaced": true}]);
        let listed = ["limitranges", "namespaces", "nodes", "resourcequotas", "secrets", "deployments.apps"];
        json!({"snapshotVersion": 1, "kubernetesVersion": "v1.34.3", "apis": apis, "listed": listed, "objects": objects})
            .to_string()
    };
    examples().into_iter().map(snapshot).collect()
}

pub fn keys() -> Vec<String> {
    let made = rcgen::generate_simple_self_signed(["a.test".to_owned()]).expect("the name is valid");
    vec![made.cert.pem(), made.signing_key.serialize_pem()]
}
