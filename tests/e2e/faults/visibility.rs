//! What operators see: messages, Events, metrics, and the first roll-out.

use serde_json::Value;

use crate::support::objects::{
    PLANTED, VERSION, fixture, hook, merged, release, review, runner_set, runtime_values, stream,
};
use crate::support::{Scene, assert_says, eventually};

#[test]
fn f23_a_flood_of_findings_stays_readable_in_helm() {
    let mut scene = Scene::with_arc("0.14.2");
    let sets: Vec<_> = (0..200).map(|index| runner_set(&format!("set-{index}"), "0.9.2\u{1b}[31m")).collect();
    // Such a label is invalid too, which would double each finding.
    scene.configure("rules: {release-invalid: 'off'}");
    let chart = scene.chart("flood", &stream(&sets));
    let said = scene.fails("helm", &["install", "flood", &chart]);
    assert_says(&said, &["200 problems", "Set the label to", "And 150 more"]);
    assert!(!said.contains('\u{1b}'));

    scene.configure("rules: {release-invalid: 'off', arc-version-mismatch: warn}");
    let reply = scene.create(&release(&scene.namespace, &sets));
    assert!(reply.warnings.concat().chars().count() <= 4_096);
    reply.warned(&["Set the label to", "more warnings"]);
}

#[test]
fn findings_become_events_metrics_and_audit_annotations_but_a_dry_run_writes_nothing() {
    let scene = Scene::with_arc("0.14.2");
    scene.dry_run(&runner_set("dry", "0.9.2")).denied(&[]);
    for _ in 0..3 {
        scene.create(&runner_set("wrong", "0.9.2")).denied(&[]);
    }
    scene.create(&runner_set("bare", "")).admitted();
    eventually(5, "both Events exist", || scene.events().len() >= 2);
    let summary = |event: &Value| {
        format!("{} {}", event["reason"].as_str().unwrap(), event["involvedObject"]["name"].as_str().unwrap())
    };
    let mut summaries: Vec<_> = scene.events().iter().map(summary).collect();
    summaries.sort();
    assert_eq!(summaries, ["PreconditionDenied wrong", "PreconditionRepaired bare"]);
    assert_eq!(scene.webhook().metric(r#"forecheck_decisions_total{rule="arc-version-mismatch",action="deny"}"#), 4.0);

    let answer = scene.webhook().post("/validate", &review(&scene.namespace, runner_set("wrong", "0.9.2"))).json();
    assert_eq!(answer["response"]["auditAnnotations"]["deny"], "arc-version-mismatch");
}

#[test]
fn events_are_rate_limited_and_hold_no_token() {
    let scene = Scene::with_arc("0.14.2");
    assert!(!scene.create(&hook(&runtime_values("{}"))).denied(&[]).contains(PLANTED));
    let (mut connection, url) = (scene.webhook().connect(), scene.webhook().path_of("checked-repairs"));
    for index in 0..300 {
        let set = merged(runner_set(&format!("set-{index}"), ""), "metadata: {uid: stored}");
        connection.send("POST", &url, "", &review(&scene.namespace, set)).unwrap();
    }
    eventually(10, "the burst is sent", || scene.events().len() >= 30);
    assert!(scene.events().len() < 60 && !Value::from(scene.events()).to_string().contains(PLANTED));

    // That namespace has used only its own share.
    let other = format!("{}-other", scene.namespace);
    scene.add_namespace(&other);
    scene.create(&merged(runner_set("wrong", "0.9.2"), &format!("metadata: {{namespace: {other}}}"))).denied(&[]);
    eventually(10, "the other namespace gets its Event", || {
        let events = scene.lab.call("GET", &format!("/api/v1/namespaces/{other}/events"), &Value::Null);
        events.body.to_string().contains("PreconditionDenied")
    });
}

#[test]
fn warn_only_denies_and_repairs_nothing_and_the_config_reloads() {
    let mut scene = Scene::with_arc("0.14.2");
    scene.configure("warnOnly: true");
    let stored = scene.dry_run(&fixture("runner-set.yaml")[0]).warned(&[
        "arc-version-label",
        "arc-listener-template",
        "would be repaired",
    ]);
    assert!(stored["metadata"]["labels"][VERSION].is_null() && stored["spec"]["listenerTemplate"].is_object());
    scene.dry_run(&runner_set("runners", "0.9.2")).warned(&["arc-version-mismatch", "would be denied"]);

    scene.file("config.yaml", "warnOnly: false");
    eventually(5, "the new config holds", || scene.dry_run(&runner_set("runners", "0.9.2")).status == 403);
    scene.restart(&["--warn-only"]);
    scene.dry_run(&runner_set("runners", "0.9.2")).warned(&["would be denied"]);
}

#[test]
fn without_the_permission_to_read_something_its_rules_say_so() {
    let mut scene = Scene::new();
    let kubeconfig = scene.kubeconfig_of_blind_webhook();
    scene.restart(&["--kubeconfig", &kubeconfig]);
    scene.create(&runner_set("runners", "")).warned(&["could not check", "403 Forbidden"]);
}
