//! What a review asks of the API server.

use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use super::{measured, scaled};
use crate::support::large::{applied_by_helm, node};
use crate::support::objects::{VERSION, base64, release, review, runner_set, workload};
use crate::support::relay::{Fault, FaultyPath};
use crate::support::{Scene, assert_says};

#[test]
fn f26_a_throttled_lookup_is_tried_again() {
    let mut scene = Scene::with_arc("0.14.2");
    let path = FaultyPath::insert(&mut scene);
    path.take_requests();
    path.set(Fault::Throttled);
    let body = review(&scene.namespace, runner_set("runners", "0.9.2"));
    let answer = scene.webhook().post("/validate?timeout=30s", &body);
    assert_eq!(answer.json()["response"]["allowed"], false, "{}", answer.body);
    assert_says(&answer.body, &["arc-version-mismatch"]);
    assert!(!answer.body.contains("could not check"), "{}", answer.body);
    let lookups = path.take_lookups();
    let tries = |line: &String| lookups.iter().filter(|other| *other == line).count();
    assert!(!lookups.is_empty() && lookups.iter().all(|line| tries(line) > 1), "{lookups:#?}");
    measured(26, format_args!("a wrong set is denied after {} requests", lookups.len()));
}

#[test]
fn f30_a_warning_does_not_list_the_nodes_again() {
    let mut scene = Scene::new();
    let (nodes, warnings) = scaled((5, 2), (500, 100));
    scene.given(&(0..nodes).map(node).collect::<Vec<_>>());
    let path = FaultyPath::insert(&mut scene);
    scene.webhook().wait_for_watch("nodes");
    path.take_requests();
    let pod = "containers: [{name: web, image: web, resources: {requests: {cpu: '100'}}}]";
    let agent = "containers: [{name: agent, image: agent, envFrom: [{secretRef: {name: absent}}]}]";
    for index in 0..warnings {
        scene.dry_run(&workload("Deployment", &format!("web-{index}"), pod)).warned(&["release-unschedulable"]);
        scene.dry_run(&workload("DaemonSet", &format!("agent-{index}"), agent)).warned(&["release-reference-missing"]);
    }
    let lookups = path.take_lookups();
    assert!(!lookups.iter().any(|line| line.contains("/api/v1/nodes")), "{lookups:#?}");
    measured(30, format_args!("{} warnings on {nodes} nodes, 0 lists of nodes", warnings * 2));
}

#[test]
fn f32_a_second_runner_set_in_a_namespace_asks_little() {
    let mut scene = Scene::with_arc("0.14.2");
    let path = FaultyPath::insert(&mut scene);
    scene.create(&runner_set("first", "0.14.2")).clean();
    // The pause outlasts what is kept only for a burst of writes.
    sleep(Duration::from_millis(scaled(1_200, 3_000)));
    path.take_requests();
    scene.create(&runner_set("second", "0.14.2")).clean();
    let lookups = path.take_lookups();
    assert!(lookups.len() <= 6, "{lookups:#?}");
    measured(32, format_args!("{} requests", lookups.len()));
}

#[test]
fn f33_the_sets_of_one_release_share_one_read_of_it() {
    let mut scene = Scene::with_arc("0.14.2");
    let set = |index| applied_by_helm(runner_set(&format!("set-{index}"), ""), &scene.namespace);
    let sets: Vec<_> = (0..scaled(10, 300)).map(set).collect();
    // No other answer is as large as one that holds this Secret's data.
    let (mut storage, padding) = (release(&scene.namespace, &sets), 500_000);
    storage["data"]["padding"] = base64("x".repeat(padding)).into();
    scene.given_unguarded(&[storage]);
    let path = FaultyPath::insert(&mut scene);
    let url = format!("{}?fieldManager=helm", scene.collection(&sets[0]));
    let seconds = scene.webhook().cpu_seconds_for(|| {
        for set in &sets {
            assert_eq!(scene.lab.call("POST", &url, set).admitted()["metadata"]["labels"][VERSION], "0.14.2");
        }
    });
    assert_eq!(path.answers_larger_than(padding), 1, "so many answers held the release");
    measured(33, format_args!("{} sets repaired with 1 read of their release, in {seconds:.2} CPU s", sets.len()));
}

#[test]
fn f38_a_label_that_the_cache_knows_to_be_wrong_is_not_admitted_for_want_of_time() {
    let mut scene = Scene::with_arc("0.14.2");
    let path = FaultyPath::insert(&mut scene);
    scene.webhook().wait_for_watch("deployments");
    let answer =
        |url: &str, set: &Value| scene.webhook().post(url, &review(&scene.namespace, set)).json()["response"].take();
    let [wrong, right] = ["0.9.2", "0.14.2"].map(|version| runner_set("runners", version));
    let checks = scene.webhook().url_of("runner-set-checks", 1);
    // The first time, not even the controller's permissions are known.
    for is_first in [true, false] {
        path.with(Fault::Slow(Duration::from_secs(1)), || {
            let of_helm = applied_by_helm(wrong.clone(), &scene.namespace);
            for (url, set) in [("/validate?timeout=1s", &wrong), (&checks, &wrong), (&checks, &of_helm)] {
                let status = &answer(url, set)["status"];
                assert!(status["code"] == 503 && status["details"]["retryAfterSeconds"] == 1, "{is_first}: {status}");
            }
            assert_eq!(answer("/validate?timeout=1s", &right)["allowed"], true);
        });
        scene.dry_run(&wrong).denied(&["arc-version-mismatch"]);
    }
    measured(38, format_args!("a wrong label gets 503 with Retry-After, and a right one is admitted"));
}
