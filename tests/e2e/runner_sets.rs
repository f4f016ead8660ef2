//! The two webhook entries for runner sets: repairs reach the stored object, and an outage blocks only what it must.

use serde_json::{Value, json};

use crate::support::objects::{VERSION, controller, fixture, merged, runner_set};
use crate::support::{Scene, eventually};

const MARK: &str = "forecheck.dev/injected-version";

fn label(set: &Value) -> &Value {
    &set["metadata"]["labels"][VERSION]
}

#[test]
fn a_set_is_repaired_with_a_warning_and_a_log_line() {
    let scene = Scene::with_arc("0.9.2");
    let stored = scene.create(&fixture("runner-set.yaml")[0]).warned(&[
        "arc-version-label",
        "listener: image",
        "ignoreDifferences",
    ]);
    assert_eq!(label(&stored), "0.9.2");
    assert_eq!(stored["metadata"]["annotations"][MARK], "0.9.2");
    assert!(stored["spec"]["listenerTemplate"].is_null());
    scene.expect_log(&[r#""rule":"arc-version-label""#, r#""action":"fix""#, "/runners"]);
}

#[test]
fn a_generated_name_and_a_dry_run_get_the_same_repair() {
    let scene = Scene::with_arc("0.14.2");
    let set = merged(runner_set("", ""), "metadata: {name: null, generateName: runners-}");
    assert_eq!(label(&scene.dry_run(&set).admitted()), "0.14.2");
    assert_eq!(label(&scene.create(&set).admitted()), "0.14.2");
}

#[test]
fn a_controller_without_its_chart_s_label_is_still_found() {
    let scene = Scene::new();
    scene.given(&[merged(controller("0.13.1"), "metadata: {labels: null}")]);
    assert_eq!(label(&scene.create(&runner_set("runners", "")).admitted()), "0.13.1");
}

#[test]
fn an_outage_blocks_only_what_could_get_a_set_deleted() {
    let mut scene = Scene::with_arc("0.14.2");
    let set = scene.create(&runner_set("runners", "0.14.2")).clean();
    scene.webhook = None;
    assert_eq!(scene.create(&runner_set("new", "")).status, 500);
    assert_eq!(scene.patch(&set, "metadata: {labels: null}").status, 500);
    assert_eq!(scene.patch(&set, "metadata: {labels: {app.kubernetes.io/version: 0.9.2}}").status, 500);
    scene.patch(&set, "spec: {maxRunners: 3}").clean();

    // All that the controller itself writes.
    let metadata =
        "metadata: {finalizers: [example.test/hold], annotations: {runner-scale-set-id: '7'}, labels: {a: b}}";
    scene.patch(&set, metadata).clean();
    scene.patch(&set, "spec: {runnerScaleSetName: runners}").clean();
    scene.lab.call("PATCH", &format!("{}/status", scene.path(&set)), &json!({"status": {"currentRunners": 1}})).clean();

    scene.create(&merged(runner_set("system", ""), "metadata: {namespace: kube-system}")).clean();
    scene.given(&fixture("argo-cd.yaml"));
    scene.delete(&set).admitted();
    scene.patch(&set, "metadata: {finalizers: null}").clean();
    eventually(5, "the set is gone", || scene.get(&set).status == 404);
}

#[test]
fn a_template_that_gets_in_again_during_an_outage_goes_at_the_next_write() {
    let mut scene = Scene::with_arc("0.14.2");
    let set = scene.create(&fixture("runner-set.yaml")[0]).warned(&["arc-listener-template"]);
    scene.webhook = None;
    let stored = scene.patch(&set, "spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}}}}").clean();
    assert!(stored["spec"]["listenerTemplate"].is_object());
    scene.restart(&[]);
    let stored = scene.patch(&set, "metadata: {labels: {a: b}}").warned(&["arc-listener-template"]);
    assert!(stored["spec"]["listenerTemplate"].is_null());
}
