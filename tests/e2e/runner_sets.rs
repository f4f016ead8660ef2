//! The version label and the listener template.

use serde_json::{Value, json};

use crate::support::objects::{VERSION, controller, fixture, merged, runner_set};
use crate::support::{Scene, eventually};

const MARK: &str = "forecheck.dev/injected-version";

fn label(set: &Value) -> &Value {
    &set["metadata"]["labels"][VERSION]
}

fn with_container(mut controller: Value, change: &str) -> Value {
    let container = &mut controller["spec"]["template"]["spec"]["containers"][0];
    *container = merged(container.take(), change);
    controller
}

fn confined(name: &str, version: &str, namespace: &str) -> Value {
    let arguments = format!("args: [--auto-scaling-runner-set-only, --watch-single-namespace, {namespace}]");
    merged(with_container(controller(version), &arguments), &format!("metadata: {{name: {name}}}"))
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
fn an_injected_label_follows_the_controller_until_the_user_takes_it_over() {
    let scene = Scene::with_arc("0.14.1");
    let set = scene.create(&runner_set("runners", "")).admitted();
    scene.delete(&controller("0.14.1")).admitted();
    scene.given(&[controller("0.14.2")]);
    assert_eq!(label(&scene.patch(&set, "spec: {maxRunners: 3}").warned(&["out of date"])), "0.14.2");

    let taken_over = scene.patch(&set, "metadata: {labels: {app.kubernetes.io/version: 0.14.0}}").admitted();
    assert!(taken_over["metadata"]["annotations"][MARK].is_null());
    assert_eq!(label(&scene.patch(&set, "spec: {maxRunners: 4}").clean()), "0.14.0");
    assert_eq!(label(&scene.patch(&set, "metadata: {labels: null}").warned(&["Put \"0.14.0\" back"])), "0.14.0");
}

#[test]
fn a_guessed_version_warns_until_the_config_settles_it() {
    let mut scene = Scene::new();
    scene.given(&fixture("arc-namespace.yaml"));
    scene.given(&[with_container(controller("0.14.2"), "image: mirror.example.test:5000/controller:latest")]);
    scene.dry_run(&runner_set("runners", "0.13.1")).warned(&["arc-version-mismatch", "a guess from its version label"]);
    scene.configure("arc: {controllerVersion: 0.12.1}");
    scene.create(&runner_set("runners", "0.13.1")).denied(&["0.12.*", "arc.controllerVersion"]);
}

#[test]
fn only_the_controllers_of_the_namespace_count() {
    let scene = Scene::new();
    scene.given(&[
        confined("other", "0.9.2", "elsewhere"),
        with_container(controller("0.27.6"), "args: [--sync-period=1m]"),
    ]);
    let elsewhere = format!("{}-team", scene.namespace);
    scene.add_namespace(&elsewhere);
    let set = |version| merged(runner_set("runners", version), &format!("metadata: {{namespace: {elsewhere}}}"));
    scene.create(&set("")).denied(&["arc-version-label", "Install the controller first"]);
    scene.dry_run(&set("")).warned(&["Install the controller first"]);

    scene.given(&[confined("own", "0.13.1", &elsewhere)]);
    assert_eq!(label(&scene.dry_run(&set("")).admitted()), "0.13.1");
    scene.given(&[confined("second", "0.14.2", &elsewhere)]);
    scene.create(&set("")).denied(&["no value suits all", "0.13.1", "0.14.2"]);
    scene.create(&set("0.13.1")).denied(&["arc-version-mismatch", "No label suits all"]);
}

#[test]
fn a_controller_without_its_chart_s_label_is_still_found() {
    let scene = Scene::new();
    scene.given(&[merged(controller("0.13.1"), "metadata: {labels: null}")]);
    assert_eq!(label(&scene.create(&runner_set("runners", "")).admitted()), "0.13.1");
}

#[test]
fn a_controller_that_is_scaled_to_zero_denies_nothing() {
    let scene = Scene::with_arc("0.14.2");
    scene.patch(&controller("0.14.2"), "spec: {replicas: 0}").admitted();
    scene.create(&runner_set("runners", "0.13.1")).warned(&["arc-version-mismatch", "scaled to zero"]);
}

#[test]
fn an_update_is_denied_only_for_what_it_adds() {
    let scene = Scene::with_arc("0.14.2");
    let set =
        merged(runner_set("runners", "0.9.2"), "spec: {listenerTemplate: {spec: {containers: [{name: listener}]}}}");
    scene.given_unguarded(std::slice::from_ref(&set));
    let stored = scene.patch(&set, "spec: {maxRunners: 3}").warned(&["arc-version-mismatch"]);
    assert!(stored["spec"]["listenerTemplate"].is_object());
    scene.patch(&set, "metadata: {labels: {app.kubernetes.io/version: 0.9.3}}").denied(&["0.9.3"]);
}

#[test]
fn modes_exemptions_and_the_skip_annotation_hold() {
    let mut scene = Scene::with_arc("0.14.2");
    let skipping = |rules: &str| {
        merged(runner_set("runners", "0.9.2"), &format!("metadata: {{annotations: {{forecheck.dev/skip: '{rules}'}}}}"))
    };
    scene.dry_run(&skipping("arc-listener-template, arc-version-mismatch")).clean();
    scene.dry_run(&skipping("arc-version-mismach")).denied(&["Did you mean \"arc-version-mismatch\"?"]);

    scene.configure("{allowSkip: false, rules: {arc-listener-template: deny}, exemptions: [{names: [legacy-*]}]}");
    scene.dry_run(&skipping("arc-version-mismatch")).denied(&["allowSkip: false"]);
    scene.dry_run(&fixture("runner-set.yaml")[0]).denied(&["arc-listener-template"]);
    scene.dry_run(&runner_set("legacy-linux", "0.9.2")).clean();

    scene.configure("rules: {arc-version-mismatch: fix}");
    assert_eq!(label(&scene.dry_run(&runner_set("runners", "0.9.2")).warned(&["Changed it"])), "0.14.2");
}

#[test]
fn an_outage_blocks_changes_to_runner_sets_and_nothing_else() {
    let mut scene = Scene::with_arc("0.14.2");
    let set = scene.create(&runner_set("runners", "0.14.2")).clean();
    scene.webhook = None;
    assert_eq!(scene.create(&runner_set("new", "")).status, 500);
    assert_eq!(scene.patch(&set, "spec: {maxRunners: 3}").status, 500);
    assert_eq!(scene.patch(&set, "spec: {githubConfigSecret: null}").status, 500);
    assert_eq!(scene.patch(&set, "metadata: {labels: null}").status, 500);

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
