//! The way from observing to enforcing: `warnOnly`, `overrides` and standing reports.

use serde_json::{Value, json};

use crate::support::objects::{merged, one, runner_set, workload};
use crate::support::{Scene, assert_says, eventually, in_parallel, printed};

const NEEDS_DATABASE: &str = "containers: [{name: web, image: web, envFrom: [{secretRef: {name: database}}]}]";

#[test]
fn what_warn_only_withholds_is_counted_logged_and_marked() {
    let mut scene = Scene::with_arc("0.14.2");
    scene.configure("warnOnly: true");
    scene.create(&runner_set("old", "0.9.2")).warned(&["arc-version-mismatch", "this would be denied"]);
    scene.create(&runner_set("unlabelled", "")).warned(&["arc-version-label", "this would be repaired"]);
    for (rule, action) in [("arc-version-mismatch", "deny"), ("arc-version-label", "fix")] {
        assert_eq!(
            scene.webhook().metric(&format!(r#"forecheck_withheld_total{{rule="{rule}",action="{action}"}}"#)),
            1.0
        );
        scene.expect_log(&[rule, &format!(r#""withheld":"{action}""#)]);
        let is_marked = |event: &Value| event["metadata"]["labels"]["forecheck.dev/withheld"] == action;
        eventually(10, "the Event is marked", || scene.events().iter().any(is_marked));
    }
}

#[test]
fn an_override_enforces_in_its_namespaces_alone() {
    let mut scene = Scene::new();
    let chart = scene.chart("shop", &workload("Deployment", "web", NEEDS_DATABASE).to_string());
    let config =
        |namespace: &str| format!("overrides: [{{namespaces: [{namespace}], rules: [release-*], mode: deny}}]");
    scene.configure(&config(&scene.namespace));
    assert_says(
        &scene.fails("helm", &["install", "shop", &chart]),
        &["denied the request", "release-reference-missing"],
    );
    scene.configure(&config("prod-*"));
    assert_says(&scene.succeeds("helm", &["install", "shop", &chart]), &["release-reference-missing"]);
}

#[test]
fn reports_follow_the_findings_and_leave_those_of_others_alone() {
    let scene = Scene::new();
    let audit = || scene.forecheck(&["audit", "-n", &scene.namespace, "--write-reports"]);
    let api = "openreports.io/v1alpha1";
    scene.serve_kind(api, "Report");
    let reports = || {
        let path = format!("/apis/{api}/namespaces/{}/reports", scene.namespace);
        scene.lab.call("GET", &path, &Value::Null).admitted()["items"].as_array().unwrap().clone()
    };
    let foreign = json!({"apiVersion": api, "kind": "Report", "metadata": {"name": "forecheck"}, "results": [{"policy": "theirs"}]});
    let foreign = scene.create(&foreign).admitted();
    let other_namespace = "{apiVersion: forecheck.dev/v1alpha1, kind: Preconditions, requires: [{secret: {name: a, namespace: kube-system}}]}";
    let declaration =
        one("{apiVersion: v1, kind: ConfigMap, metadata: {name: asks, labels: {forecheck.dev/kind: preconditions}}}");
    let declaration = merged(declaration, &format!("data: {{preconditions.yaml: '{other_namespace}'}}"));
    scene.given(&[
        workload("Deployment", "web", NEEDS_DATABASE),
        workload("Deployment", "api", NEEDS_DATABASE),
        declaration.clone(),
    ]);

    assert_eq!(audit().status.code(), Some(0), "{}", printed(&audit()));
    let written = reports();
    let describe = |result: &Value| format!("{} {}", result["policy"], result["resources"][0]["name"]).replace('"', "");
    let mut results: Vec<String> = written[1]["results"].as_array().unwrap().iter().map(describe).collect();
    results.sort();
    assert_eq!(
        results,
        ["precondition-invalid asks", "release-reference-missing api", "release-reference-missing web"]
    );
    assert_eq!(written[1]["summary"], json!({"pass": 0, "fail": 0, "warn": 3, "error": 0, "skip": 0}));
    audit();
    assert_eq!(reports(), written, "an audit without news has written something");

    scene.given(&[one("{apiVersion: v1, kind: Secret, metadata: {name: database}}")]);
    scene.delete(&declaration).admitted();
    audit();
    assert_eq!(reports(), [foreign]);

    let definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    for name in ["reports.openreports.io", "policyreports.wgpolicyk8s.io"] {
        scene.lab.call("DELETE", &format!("{definitions}/{name}"), &Value::Null);
    }
    eventually(20, "the audit says that neither API is there", || {
        let output = audit();
        output.status.code() == Some(2) && printed(&output).contains("serves neither PolicyReport")
    });
}

#[test]
fn a_report_suggests_no_key_of_a_secret() {
    let scene = Scene::new();
    scene.serve_kind("openreports.io/v1alpha1", "Report");
    scene.serve_kind("argoproj.io/v1alpha1", "AppProject");
    let document = "{apiVersion: forecheck.dev/v1alpha1, kind: Preconditions, requires: [{secret: {name: vault, keys: [unseal]}}]}";
    let metadata = "{name: asks, labels: {forecheck.dev/kind: preconditions}}";
    scene.given(&[
        one("{apiVersion: v1, kind: Secret, metadata: {name: vault}, stringData: {unseal1: a}}"),
        one(&format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {metadata}, data: {{preconditions.yaml: '{document}'}}}}"
        )),
        one("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: gone}}"),
    ]);
    let audit = |flags: &[&str]| printed(&scene.forecheck(&[&["audit", "-n", &scene.namespace], flags].concat()));
    assert_says(&audit(&[]), &["Did you mean \"unseal1\"?", "no AppProject \"gone\""]);
    let published = audit(&["--write-reports"]);
    assert_says(&published, &["has no key \"unseal\"", "may not list appprojects"]);
    assert!(!published.contains("unseal1"), "{published}");
}

#[test]
fn overlapping_audits_leave_one_report_in_each_namespace() {
    let scene = Scene::new();
    scene.serve_kind("openreports.io/v1alpha1", "Report");
    let namespaces: Vec<_> = (0..10).map(|index| format!("{}-{index}", scene.namespace)).collect();
    for secret in ["first", "second"] {
        for namespace in &namespaces {
            scene.lab.call("POST", "/api/v1/namespaces", &json!({"metadata": {"name": namespace}}));
            let pod = format!("containers: [{{name: a, image: a, envFrom: [{{secretRef: {{name: {secret}}}}}]}}]");
            let web = merged(workload("Deployment", secret, &pod), &format!("metadata: {{namespace: {namespace}}}"));
            scene.create(&web).admitted();
        }
        in_parallel(3, 3, |_| {
            let output = scene.forecheck(&["audit", "--write-reports", "--exit-zero"]);
            assert!(output.status.success(), "{}", printed(&output));
        });
        for namespace in &namespaces {
            let url = format!("/apis/openreports.io/v1alpha1/namespaces/{namespace}/reports");
            let reports = scene.lab.call("GET", &url, &Value::Null).admitted()["items"].take();
            assert!(reports[1].is_null() && reports[0].to_string().contains(secret), "{reports}");
        }
    }
}
