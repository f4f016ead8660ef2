//! `audit` and `check --cluster`, against the live cluster.

use serde_json::json;

use crate::cli::{json_of, rules_in};
use crate::support::objects::{fixture, merged, runner_set, runtime_values, stream};
use crate::support::{Scene, assert_says, printed, project};

#[test]
fn audit_judges_stored_objects_and_deployed_releases_page_by_page() {
    let scene = Scene::with_arc("0.14.2");
    scene.given(&fixture("argo-cd.yaml"));
    let chart = project("tests/fixtures/charts/runtime");
    for command in ["install", "upgrade"] {
        scene.succeeds("helm", &[command, "cf", chart.to_str().unwrap()]);
    }
    scene.delete(&fixture("argo-cd.yaml")[3]).admitted();
    let set =
        |index| merged(runner_set(&format!("set-{index:03}"), if index == 209 { "0.9.2" } else { "0.14.2" }), "{}");
    scene.given_unguarded(&(0..210).map(set).collect::<Vec<_>>());

    let output = scene.forecheck(&["audit", "-n", &scene.namespace, "-o", "json"]);
    assert_eq!(output.status.code(), Some(1));
    let report = json_of(&output);
    let of_products: Vec<_> = rules_in(&report).into_iter().filter(|rule| !rule.starts_with("release-")).collect();
    assert_eq!(of_products, ["arc-version-mismatch", "codefresh-argocd-service"]);
    assert_says(&printed(&scene.forecheck(&["audit"])), &[&format!("== namespace {} ==", scene.namespace), "set-209"]);

    scene.label_namespace("forecheck.dev/ignore: 'true'");
    assert_eq!(scene.forecheck(&["audit", "-n", &scene.namespace]).status.code(), Some(0));
}

#[test]
fn what_the_user_may_not_read_is_unchecked() {
    let scene = Scene::new();
    let kubeconfig = scene.kubeconfig_of("nobody");
    let output = scene.forecheck(&["audit", "--kubeconfig", &kubeconfig, "--context", "lab"]);
    assert_eq!(output.status.code(), Some(0));
    assert_says(&printed(&output), &["could not check", "403 Forbidden"]);
    assert_eq!(scene.forecheck(&["audit", "--kubeconfig", &kubeconfig, "--strict"]).status.code(), Some(1));

    let values = scene.file("values.yaml", stream(&[runtime_values("{}")]));
    let report = json_of(&scene.forecheck(&["check", &values, "--cluster", "--kubeconfig", &kubeconfig, "-o", "json"]));
    assert_eq!((rules_in(&report).len(), &report["unchecked"][0]["rule"]), (0, &json!("codefresh-argocd-service")));
}

#[test]
fn a_values_file_is_judged_against_the_cluster_by_its_chart_version() {
    let scene = Scene::with_argo_cd();
    let values = scene.file("values.yaml", stream(&[runtime_values("{}")]));
    let check =
        |more: &[&str]| scene.forecheck(&[&["check", &values, "--cluster", "-n", &scene.namespace], more].concat());
    assert_says(&printed(&check(&[])), &["no findings"]);
    assert_says(&printed(&check(&["--chart-version", "0.30.0"])), &["no Service \"argo-cd-server\""]);
}
