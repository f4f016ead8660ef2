//! `check --cluster --rehearse`, in which the real API server and its policies decide.

use serde_json::{Value, json};

use crate::support::objects::{PLANTED, merged, one, stream};
use crate::support::{Scene, assert_says, eventually, printed};

fn workload(kind: &str, image: &str) -> Value {
    one(&format!(
        "{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: web}}, spec: {{selector: {{matchLabels: {{app: web}}}},
          template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{{name: web, image: '{image}'}}]}}}}}}}}"
    ))
}

fn job(image: &str) -> Value {
    one(&format!(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{name: setup}},
          spec: {{template: {{spec: {{restartPolicy: Never, containers: [{{name: setup, image: '{image}'}}]}}}}}}}}"
    ))
}

/// Has `expression` guard a core resource in the scene's namespace, and waits until it refuses `refused`.
fn guard(scene: &Scene, resource: &str, expression: &str, message: &str, refused: &Value) {
    let api = "admissionregistration.k8s.io/v1";
    let name = format!("{}-{resource}", scene.namespace);
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": [resource], "operations": ["CREATE"]});
    let scope = json!({"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": scene.namespace}}});
    scene.given(&[
        json!({"apiVersion": api, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": name}, "spec": {
            "matchConstraints": {"resourceRules": [rule]},
            "validations": [{"expression": expression, "messageExpression": message}],
        }}),
        json!({"apiVersion": api, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": name}, "spec": {
            "policyName": name, "validationActions": ["Deny"], "matchResources": scope,
        }}),
    ]);
    eventually(30, "the policy is in force", || scene.dry_run(refused).message().contains("denied request"));
}

fn guard_images(scene: &Scene) {
    let pod = one("{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: web, image: web}]}}");
    let expression = "object.spec.containers.all(container, container.image.startsWith('corp/'))";
    guard(scene, "pods", expression, "'only images from corp'", &pod);
}

/// The exit code, and all that was printed.
fn rehearse(scene: &Scene, objects: &[Value], options: &[&str]) -> (i32, String) {
    let file = scene.file("install.yaml", stream(objects));
    let output =
        scene.forecheck(&[&["check", "--cluster", "--rehearse", "-n", &scene.namespace, &file], options].concat());
    // Long messages are wrapped.
    (output.status.code().unwrap(), printed(&output).split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_rehearsal(scene: &Scene, objects: &[Value], code: i32, words: &[&str]) -> String {
    let (found, said) = rehearse(scene, objects, &[]);
    assert_eq!(found, code, "{said}");
    assert_says(&said, words);
    said
}

#[test]
fn a_policy_on_pods_is_met_and_nothing_is_stored() {
    let scene = Scene::new();
    guard_images(&scene);
    let account = one("{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}");
    let class = one("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: rehearsed}, value: 5}");
    let stateful = "spec:
        template: {spec: {serviceAccountName: web, priorityClassName: rehearsed}}
        volumeClaimTemplates:
          - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    let install = |image: &str| {
        let mut set = merged(workload("StatefulSet", image), stateful);
        set["spec"]["template"]["spec"]["containers"][0]["volumeMounts"] = one("[{name: data, mountPath: /data}]");
        let generated = merged(job("corp/setup"), "metadata: {name: null, generateName: setup-}");
        [account.clone(), class.clone(), set, generated]
    };
    let said = assert_rehearsal(&scene, &install("corp/web"), 0, &[]);
    assert!(!said.contains("release-refused"), "{said}");
    assert_rehearsal(
        &scene,
        &install("web"),
        1,
        &["release-refused", "pods of this StatefulSet", "only images from corp"],
    );

    for object in &install("web")[..3] {
        assert_eq!(scene.get(object).status, 404);
    }
    for collection in [scene.collection(&job("")), format!("/api/v1/namespaces/{}/pods", scene.namespace)] {
        assert_eq!(scene.lab.call("GET", &collection, &Value::Null).body["items"], json!([]));
    }
}

#[test]
fn stored_objects_are_updated_and_hooks_are_recreated() {
    let scene = Scene::new();
    let with_probe = |probe: &str| {
        let mut web = workload("Deployment", "web");
        web["spec"]["template"]["spec"]["containers"][0]["readinessProbe"] = one(probe);
        web
    };
    let stored = with_probe("httpGet: {port: 80}");
    scene.given(&[stored.clone(), job("setup:1")]);
    let before = scene.get(&stored).body;

    // An apply by another field manager would leave both handlers in the probe.
    let hook = merged(job("setup:2"), "metadata: {annotations: {helm.sh/hook: post-install}}");
    assert_rehearsal(&scene, &[with_probe("tcpSocket: {port: 80}"), hook], 0, &["no findings"]);
    assert_rehearsal(&scene, &[job("setup:2")], 1, &["immutable"]);
    let after = scene.get(&stored).body;
    assert_eq!(after["spec"], before["spec"]);
    assert!(!after["metadata"]["managedFields"].to_string().contains("forecheck"));
}

#[test]
fn only_what_a_plain_write_refuses_is_refused() {
    let scene = Scene::new();
    let mut web = workload("Deployment", "web");
    web["spec"]["template"]["spec"]["containers"][0]["env"] = one("[{name: A, value: a}, {name: A, value: b}]");
    assert!(!assert_rehearsal(&scene, &[web.clone()], 0, &["a server-side apply refuses"]).contains("release-refused"));
    assert_rehearsal(&scene, &[merged(web, "spec: {replicas: many}")], 1, &["replicas"]);
}

#[test]
fn what_cannot_be_tried_is_unchecked() {
    let scene = Scene::new();
    let namespace = one("{apiVersion: v1, kind: Namespace, metadata: {name: rehearsed}}");
    let inside = merged(workload("Deployment", "web"), "metadata: {namespace: rehearsed}");
    assert_rehearsal(&scene, &[namespace.clone(), inside], 0, &["namespace rehearsed before it exists"]);
    assert_eq!(scene.get(&namespace).status, 404);
}

#[test]
fn a_forbidden_write_is_an_answer() {
    let scene = Scene::new();
    let stranger = scene.kubeconfig_of("stranger");
    let (code, said) = rehearse(&scene, &[workload("Deployment", "web")], &["--kubeconfig", &stranger]);
    assert!(code == 1 && said.contains("is forbidden"), "{said}");
    assert_eq!(scene.forecheck(&["check", "--rehearse", "-"]).status.code(), Some(2));
}

#[test]
fn the_refusal_of_a_secret_is_not_shown() {
    let scene = Scene::new();
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret", "metadata": {"name": "database", "annotations": {"copy": PLANTED}},
        "stringData": {"password": PLANTED},
    });
    guard(&scene, "secrets", "false", "string(object.metadata.annotations.copy)", &secret);
    assert!(scene.dry_run(&secret).message().contains(PLANTED));
    let said = assert_rehearsal(&scene, &[secret], 1, &["release-refused", "is not shown"]);
    assert!(!said.contains(PLANTED), "{said}");
}
