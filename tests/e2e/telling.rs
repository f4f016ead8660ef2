//! Findings reach those who can act on them: on the deployer, before an install, and after a failure.

use serde_json::{Value, json};

use crate::support::objects::{merged, one, runner_set, workload};
use crate::support::{Scene, assert_says, eventually, printed};

const NEEDS_DATABASE: &str = "containers: [{name: web, image: web, envFrom: [{secretRef: {name: database}}]}]";
const DENIES_MISSING: &str = "rules: {release-reference-missing: deny}";

fn events_of(scene: &Scene, object: &Value) -> Vec<Value> {
    scene.events().into_iter().filter(|event| event["involvedObject"]["uid"] == object["metadata"]["uid"]).collect()
}

#[test]
fn the_repair_of_a_new_set_has_its_uid() {
    let scene = Scene::with_arc("0.14.2");
    let set = scene.create(&runner_set("new", "")).admitted();
    eventually(15, "an Event has the set's uid", || !events_of(&scene, &set).is_empty());
}

#[test]
fn a_finding_is_shown_on_a_deployer_that_the_requester_may_read() {
    let scene = Scene::new();
    let application =
        scene.create(&one("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}}")).admitted();
    scene.label_namespace("{pod-security.kubernetes.io/enforce: restricted}");
    scene.grant("stranger", &scene.namespace, &["create"], &["deployments"]);
    let tracked = |name| {
        let mark =
            format!("metadata: {{annotations: {{argocd.argoproj.io/tracking-id: '{}_shop:x'}}}}", scene.namespace);
        merged(workload("Deployment", name, "containers: [{name: a, image: a}]"), &mark)
    };
    scene.create_as("stranger", &tracked("forged")).admitted();
    scene.create(&tracked("web")).warned(&["release-pod-security", "Deployment web"]);
    let said = || json!(events_of(&scene, &application)).to_string();
    eventually(10, "the Application has the Deployment's Event", || said().contains("Deployment web"));
    assert!(!said().contains("forged"), "{}", said());
}

#[test]
fn the_way_out_that_a_denial_offers_works_under_a_closed_schema() {
    let mut scene = Scene::new();
    scene.configure(DENIES_MISSING);
    let chart = scene.chart("shop", &workload("Deployment", "web", NEEDS_DATABASE).to_string());
    std::fs::write(format!("{chart}/values.schema.json"), r#"{"type": "object", "additionalProperties": false}"#)
        .unwrap();
    let denial = scene.fails("helm", &["install", "shop", &chart]);
    assert!(!denial.contains("forecheck.skip"), "{denial}");
    let labels = denial.split_once("`--labels ").unwrap().1.split('`').next().unwrap();
    scene.succeeds("helm", &["install", "shop", &chart, "--labels", labels]);
}

#[test]
fn a_tenant_gets_the_webhook_s_verdict_beforehand() {
    let mut scene = Scene::new();
    scene.configure("preconditions: [{name: login, match: {chart: shop}, requires: [{secret: {name: login}}]}]");
    scene.grant("tenant", &scene.namespace, &["*"], &["*"]);
    let web = workload("Deployment", "web", "containers: [{name: a, image: a}]");
    let rendered =
        scene.file("rendered.yaml", merged(web, "metadata: {labels: {helm.sh/chart: shop-1.0.0}}").to_string());
    let kubeconfig = scene.kubeconfig_of("tenant");
    let rehearse = || {
        scene.forecheck(&[
            "check",
            "--cluster",
            "--rehearse",
            "--strict",
            "--kubeconfig",
            &kubeconfig,
            "-n",
            &scene.namespace,
            &rendered,
        ])
    };
    let denied = rehearse();
    assert_eq!(denied.status.code(), Some(1));
    assert_says(&printed(&denied), &["error[release-refused]", "denies this by precondition-unmet", "login"]);
    scene.given(&[one("{apiVersion: v1, kind: Secret, metadata: {name: login}}")]);
    let passed = rehearse();
    assert_eq!(
        (passed.status.code(), printed(&passed).matches("could not check").count()),
        (Some(0), 1),
        "{}",
        printed(&passed)
    );
}

#[test]
fn a_rehearsal_without_the_values_is_not_denied_for_them() {
    let mut scene = Scene::new();
    scene.configure(
        "preconditions: [{name: login, match: {chart: shop}, requires: [{secret: {name: {from: login, default: absent}}}]}]",
    );
    let web = workload("Deployment", "web", "containers: [{name: a, image: a}]");
    let web = merged(web, "metadata: {labels: {helm.sh/chart: shop-1.0.0}}").to_string();
    scene.given(&[one("{apiVersion: v1, kind: Secret, metadata: {name: present}}")]);
    let rehearse = |input: &[&str]| {
        let output = scene.forecheck(&[&["check", "--cluster", "--rehearse", "-n", &scene.namespace], input].concat());
        (output.status.code(), printed(&output))
    };
    let (code, said) = rehearse(&[&scene.file("rendered.yaml", &web)]);
    assert_eq!(code, Some(0), "{said}");
    assert_says(&said, &["could not check", "reads the chart's values"]);

    let chart = scene.chart("shop", &web);
    scene.file("shop/values.yaml", "login: present");
    let (code, said) = rehearse(&[&chart, "-f", &scene.file("none.yaml", "{}")]);
    assert_eq!((code, said.contains("could not check")), (Some(0), false), "{said}");
    let (code, said) = rehearse(&[&chart, "-f", &scene.file("mine.yaml", "login: mistyped")]);
    assert_eq!(code, Some(1), "{said}");
    assert_says(&said, &["denies this by precondition-unmet", "mistyped"]);
}

#[test]
fn a_viewer_audits_one_release_and_learns_why_its_pods_are_refused() {
    let scene = Scene::new();
    let web = workload("Deployment", "web", "containers: [{name: a, image: a}]");
    scene.succeeds("helm", &["install", "shop", &scene.chart("shop", &web.to_string())]);
    scene.given(&[workload("Deployment", "bystander", NEEDS_DATABASE)]);
    let mut stored = scene.get(&web).admitted();
    stored["status"] =
        json!({"conditions": [{"type": "ReplicaFailure", "status": "True", "message": "the policy says no"}]});
    scene.lab.call("PUT", &format!("{}/status", scene.path(&web)), &stored).admitted();
    scene.grant("viewer", &scene.namespace, &["get", "list"], &["deployments", "pods", "events", "configmaps"]);
    let kubeconfig = scene.kubeconfig_of("viewer");
    let audit =
        |name| scene.forecheck(&["audit", "--release", name, "-n", &scene.namespace, "--kubeconfig", &kubeconfig]);
    let said = printed(&audit("shop"));
    assert_says(&said, &["release-stuck", "the policy says no", "kubectl describe deployment web"]);
    assert!(!said.contains("bystander"), "{said}");
    assert_eq!(audit("shpo").status.code(), Some(2));
}
