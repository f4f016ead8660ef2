//! Who is believed, and what each caller and each reader of Events may learn.

use serde_json::{Value, json};

use crate::support::http::free_address;
use crate::support::objects::{VERSION, fixture, merged, one, release, review, runner_set, workload};
use crate::support::{Scene, Webhook, assert_says, eventually, project};

const VALIDATING: &str = "validatingwebhookconfiguration/forecheck";
const UNKNOWN: &str = "did not come by a secret path";

fn needing_database() -> Value {
    workload("Deployment", "web", "containers: [{name: web, image: web, envFrom: [{secretRef: {name: database}}]}]")
}

/// Merges `change` into one entry of the validating configuration.
fn change_entry(scene: &Scene, entry: &str, change: &str) {
    let entry = merged(json!({"name": format!("{entry}.forecheck.dev")}), change);
    scene.succeeds("kubectl", &["patch", VALIDATING, "-p", &json!({"webhooks": [entry]}).to_string()]);
}

fn await_paths(scene: &Scene) {
    eventually(20, "the API server is believed again", || {
        let set = scene.dry_run(&merged(runner_set("runners", "0.14.2"), "spec: {minRunners: 2, maxRunners: 1}"));
        set.status == 403
            && !set.text().contains(UNKNOWN)
            && !scene.dry_run(&needing_database()).text().contains(UNKNOWN)
    });
}

#[test]
fn an_unknown_caller_is_told_nothing_and_causes_no_event() {
    let scene = Scene::with_arc("0.14.2");
    let guess = format!("/validate/{}", "0".repeat(48));
    let of_other_kinds = scene.webhook().path_of("helm-releases");
    for path in ["/", "/validate", &guess, &of_other_kinds] {
        let answer = scene.webhook().post(path, &review(&scene.namespace, needing_database())).body;
        assert!(answer.contains(UNKNOWN) && !answer.contains("database"), "{path}: {answer}");
    }
    let set = merged(runner_set("forged", "0.9.2"), "spec: {githubConfigSecret: absent}");
    let answer = scene.webhook().post("/validate", &review(&scene.namespace, set)).body;
    assert_says(&answer, &[r#""allowed":false"#, "ARC's controller is version 0.14.2"]);
    assert!(!answer.contains("absent") && !answer.contains(&scene.namespace), "{answer}");

    scene.create(&runner_set("real", "0.9.2")).denied(&[]);
    eventually(5, "the real write has its Event", || !scene.events().is_empty());
    assert!(scene.events().iter().all(|event| event["involvedObject"]["name"] == "real"));
}

#[test]
fn applying_the_manifests_again_keeps_the_paths() {
    let scene = Scene::with_arc("0.14.2");
    let before = scene.webhook().path_of("workloads");
    let manifests = project("manifests/webhooks.yaml");
    for how in [&["apply"][..], &["apply", "--server-side", "--force-conflicts", "--dry-run=server"]] {
        scene.succeeds("kubectl", &[how, &["-f", manifests.to_str().unwrap()]].concat());
        assert_eq!(scene.webhook().path_of("workloads"), before);
    }
    assert_eq!(scene.webhook().path_of("runner-sets"), "/validate");
}

#[test]
fn without_any_secret_path_the_core_jobs_are_still_done() {
    let mut scene = Scene::with_arc("0.14.2");
    let before = scene.webhook().path_of("runner-set-checks");
    // This replica may not write the paths again.
    let kubeconfig = scene.kubeconfig_of_blind_webhook();
    let reader =
        "{metadata: {name: blind-reader}, roleRef: {name: forecheck-reader}, subjects: [{kind: User, name: blind}]}";
    let rules =
        "{metadata: {name: forecheck-reader}, rules: [{apiGroups: [apps], resources: ['*'], verbs: [list, watch]}]}";
    let [role, binding] = <[Value; 2]>::try_from(fixture("arc-permissions.yaml")).unwrap();
    scene.given(&[merged(role, rules), merged(binding, reader)]);
    scene.restart(&["--kubeconfig", &kubeconfig]);
    for (configuration, position) in [("mutatingwebhookconfiguration/forecheck", 0), (VALIDATING, 1)] {
        let removal = json!([{"op": "remove", "path": format!("/webhooks/{position}/clientConfig/service/path")}]);
        scene.succeeds("kubectl", &["patch", configuration, "--type=json", "-p", &removal.to_string()]);
    }
    eventually(10, "the API server calls without the paths", || {
        let reply = scene.dry_run(&fixture("runner-set.yaml")[0]);
        reply.text().contains(UNKNOWN) && reply.text().contains("ARC's controller")
    });
    let stored = scene.dry_run(&fixture("runner-set.yaml")[0]).admitted();
    assert!(stored["metadata"]["labels"][VERSION] == "0.14.2" && stored["spec"]["listenerTemplate"].is_null());
    scene.dry_run(&runner_set("runners", "0.9.2")).denied(&["arc-version-mismatch"]);
    scene.expect_log(&["cannot load the webhook configuration", "403 Forbidden"]);

    scene.restart(&[]);
    await_paths(&scene);
    assert_ne!(scene.webhook().path_of("runner-set-checks"), before);
}

#[test]
fn an_entry_that_fails_closed_loses_its_secret_and_every_replica_follows() {
    let scene = Scene::with_arc("0.14.2");
    let other = Webhook::launch(free_address(), &mut Webhook::command()).ready();
    let body = review(&scene.namespace, needing_database());
    let shown = scene.webhook().path_of("workloads");
    change_entry(&scene, "workloads", "failurePolicy: Fail");
    eventually(10, "the path is withdrawn", || {
        other.path_of("workloads") == "/"
            && [&other, scene.webhook()].iter().all(|it| it.post(&shown, &body).body.contains(UNKNOWN))
    });
    change_entry(&scene, "workloads", "failurePolicy: Ignore");
    eventually(10, "there is a new path", || other.path_of("workloads") != "/");
    for replica in [&other, scene.webhook()] {
        assert_says(&replica.post_for("workloads", &body).body, &["release-reference-missing"]);
        assert_says(&replica.post(&shown, &body).body, &[UNKNOWN]);
    }
    await_paths(&scene);
}

#[test]
fn a_tenant_learns_of_a_stored_object_only_with_the_permission_for_it() {
    let scene = Scene::new();
    let sealed = |guess: &str| {
        one(&format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: pin}}, immutable: true, data: {{pin: '{guess}'}}}}"
        ))
    };
    let other = format!("{}-other", scene.namespace);
    let elsewhere = |guess| merged(sealed(guess), &format!("metadata: {{namespace: {other}}}"));
    scene.add_namespace(&other);
    scene.grant("tenant", &scene.namespace, &["create", "list", "update"], &["secrets"]);
    let ask = |guess| {
        let record = release(&scene.namespace, &[elsewhere(guess)]);
        let url = format!("{}?dryRun=All", scene.collection(&record));
        let reply = scene.lab.call_with("POST", &url, "Impersonate-User: tenant\r\n", &record.to_string());
        (reply.status, reply.text())
    };
    let while_absent = ask("1");
    scene.given(&[elsewhere("1")]);
    assert_eq!([ask("1"), ask("2")], [while_absent.clone(), while_absent]);
    scene.grant("tenant", &other, &["get", "patch"], &["configmaps", "namespaces"]);
    assert_eq!([ask("1").0, ask("2").0], [201, 403], "{}", ask("1").1);
}

#[test]
fn an_event_shows_nothing_of_another_namespace_even_for_an_admin_s_write() {
    let scene = Scene::with_arc("0.14.2");
    let other = format!("{}-payroll", scene.namespace);
    scene.add_namespace(&other);
    scene.create(&merged(runner_set("runners", "0.14.2"), &format!("metadata: {{namespace: {other}}}"))).admitted();
    scene.settle();
    scene.create(&runner_set("runners", "0.14.2")).warned(&["arc-duplicate-scale-set", &other]);
    eventually(5, "there is an Event", || !scene.events().is_empty());
    let events = Value::from(scene.events()).to_string();
    assert!(events.contains("[arc-duplicate-scale-set]") && !events.contains("payroll"), "{events}");
}
