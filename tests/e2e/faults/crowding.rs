//! Work that must not crowd out other work.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{bounded_peak, measured, scaled};
use crate::support::http::{Connection, dial};
use crate::support::large::{node, placed_deployment};
use crate::support::objects::{release, release_of, review, runner_set, stream, workload};
use crate::support::relay::{Fault, FaultyPath};
use crate::support::{Scene, assert_says, eventually, in_parallel};

const SLOW: Fault = Fault::Slow(Duration::from_millis(200));

#[test]
fn f25_releases_on_a_slow_api_server_do_not_starve_the_guard() {
    let mut scene = Scene::with_arc("0.14.2");
    let path = FaultyPath::insert(&mut scene);
    let (releases, secrets) = scaled((8, 40), (40, 60));
    let body = |chart: usize| {
        let consumer = |index: usize| {
            let container =
                format!("{{name: web, image: web, envFrom: [{{secretRef: {{name: absent-{chart}-{index}}}}}]}}");
            workload("Deployment", &format!("web-{index}"), &format!("containers: [{container}]"))
        };
        review(&scene.namespace, release(&scene.namespace, &(0..secrets).map(consumer).collect::<Vec<_>>()))
    };
    let bodies: Vec<_> = (0..releases).map(body).collect();
    path.set(SLOW);
    thread::scope(|scope| {
        for body in &bodies {
            scope.spawn(|| assert_eq!(scene.webhook().post_for("helm-releases", body).status, 200));
        }
        let mut asked = 0;
        eventually(30, "the releases' lookups queue up", || {
            asked += path.take_requests().iter().filter(|line| line.contains("/absent-")).count();
            asked >= 32
        });
        let reply = scene.dry_run(&runner_set("runners", "0.9.2"));
        path.set(Fault::None);
        reply.denied(&["arc-version-mismatch"]);
    });
    measured(25, format_args!("a wrong set is denied beside {releases} releases of {secrets} lookups each"));
}

#[test]
fn f29_large_charts_that_wait_for_lookups_are_not_shed() {
    let mut scene = Scene::new();
    let path = FaultyPath::insert(&mut scene);
    let stored = json!({
        "name": "app", "namespace": scene.namespace, "manifest": stream(&[workload("Deployment", "web", "")]),
        "chart": {"metadata": {"name": "app", "version": "1.0.0"}, "files": [{"name": "a", "data": "x".repeat(2_200 << 10)}]},
    });
    let body = review(&scene.namespace, release_of(stored.to_string().as_bytes()));
    let charts = scaled(20, 200);
    path.with(SLOW, || {
        in_parallel(20, charts, |_| {
            let response = scene.webhook().post(&scene.webhook().url_of("helm-releases", 5), &body);
            assert!(response.status == 200 && !response.body.contains("could not check"), "{response:?}");
        });
    });
    measured(29, format_args!("0 of {charts} shed, 20 at a time, peak {:.0} MiB", bounded_peak(&scene)));
}

/// A request that declares a body and sends only the start of it.
fn stall(scene: &Scene, declared: usize, start: &[u8]) -> Connection {
    let stream = dial(scene.lab.listen).unwrap();
    stream.set_write_timeout(Some(Duration::from_millis(200))).unwrap();
    let mut connection = scene.webhook().connect_over(stream);
    let head = format!("POST /validate?timeout=30s HTTP/1.1\r\nHost: a\r\nContent-Length: {declared}\r\n\r\n");
    connection.write(head.as_bytes()).unwrap();
    // The server is free to stop reading such a body, or to close its connection.
    connection.write(start).ok();
    connection
}

#[test]
fn f31_stalled_bodies_cost_only_themselves() {
    let scene = Scene::with_arc("0.14.2");
    let mut set = runner_set("runners", "0.14.2");
    set["metadata"]["annotations"] = json!({"example.test/notes": "x".repeat(100_000)});
    let (small, large) = (1 << 20, 16 << 20);
    // The bytes that each body declares, and those that it sends.
    let bodies =
        [(large, 0), (small, small - 1_000), (large, 1_000), (small, 0), (small, 1_000), (large, large - 1_000)];
    let (counts, bodies) = scaled((&[16][..], &bodies[..3]), (&[16, 160], &bodies));
    for &count in counts {
        for &(declared, sent) in bodies {
            let (start, stalled) = (vec![b' '; sent], Mutex::new(Vec::new()));
            in_parallel(count, count, |_| {
                let connection = stall(&scene, declared, &start);
                stalled.lock().unwrap().push(connection);
            });
            let reply = scene.dry_run(&set);
            let is_clean = reply.status == 201 && reply.warnings.is_empty();
            assert!(is_clean, "beside {count} bodies that sent {sent} of {declared} bytes: {}", reply.text());
        }
    }
    measured(31, format_args!("no set failed beside {counts:?} stalled bodies, peak {:.0} MiB", bounded_peak(&scene)));
}

#[test]
fn f34_the_health_port_answers_during_heavy_reviews() {
    let scene = Scene::new();
    let (nodes, workloads, reviews) = scaled((20, 100, 4), (1_000, 1_000, 16));
    scene.given(&(0..nodes).map(node).collect::<Vec<_>>());
    let workloads: Vec<_> = (0..workloads).map(|index| placed_deployment(index, index)).collect();
    let body = review(&scene.namespace, release(&scene.namespace, &workloads));
    let (answered, mut probes, mut slowest) = (AtomicUsize::new(0), 0, Duration::ZERO);
    thread::scope(|scope| {
        let load = scope.spawn(|| {
            in_parallel(reviews, reviews, |_| {
                assert_eq!(scene.webhook().post_for("helm-releases", &body).status, 200);
                answered.fetch_add(1, Ordering::Relaxed);
            });
        });
        while !load.is_finished() {
            let started = Instant::now();
            assert_eq!(scene.webhook().get("/healthz").status, 200);
            slowest = slowest.max(started.elapsed());
            probes += usize::from(answered.load(Ordering::Relaxed) == 0);
            thread::sleep(Duration::from_millis(5));
        }
    });
    assert!(probes >= 3, "only {probes} probes were answered before the first review");
    measured(
        34,
        format_args!(
            "{reviews} releases of {} workloads on {nodes} nodes, slowest probe {slowest:.0?}",
            workloads.len()
        ),
    );
}

#[test]
fn f36_runner_sets_in_new_namespaces_do_not_starve_their_own_guard() {
    let mut scene = Scene::with_arc("0.14.2");
    let path = FaultyPath::insert(&mut scene);
    scene.webhook().wait_for_watch("deployments");
    let sets = scaled(20, 100);
    path.with(SLOW, || {
        in_parallel(sets, sets, |index| {
            let body = review(&format!("tenant-{index}"), runner_set("runners", "0.9.2"));
            let answer = scene.webhook().post("/validate?timeout=4s", &body);
            assert_eq!(answer.json()["response"]["status"]["code"], 403, "{}", answer.body);
        });
    });
    measured(36, format_args!("{sets} of {sets} wrong sets are denied"));
}

#[test]
fn f40_one_namespace_s_large_releases_leave_room_for_another_s() {
    let mut scene = Scene::new();
    let path = FaultyPath::insert(&mut scene);
    let greedy = format!("{}-greedy", scene.namespace);
    scene.add_namespace(&greedy);
    let url = scene.webhook().url_of("helm-releases", 3);
    // Each takes a namespace's whole share of the memory, and holds it while its lookups hang.
    let stored = json!({"name": "app", "config": vec!["x".repeat(1 << 20); 10], "manifest": stream(&[workload("Deployment", "web", "")])});
    let large = review(&greedy, release_of(stored.to_string().as_bytes()));
    let invalid = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "Not Valid"}});
    let small = review(&scene.namespace, release(&scene.namespace, &[invalid]));
    let (calls, shed) = (scaled(12, 40), AtomicUsize::new(0));
    path.set(SLOW);
    thread::scope(|scope| {
        for _ in 0..calls {
            scope.spawn(|| {
                let answer = scene.webhook().post(&url, &large).json()["response"].take();
                assert!(answer["uid"] == "u-1" && answer["allowed"] == true, "{answer}");
                let is_shed =
                    answer["warnings"][0] == "could not check this write: forecheck has too many reviews under way";
                shed.fetch_add(is_shed.into(), Ordering::Relaxed);
            });
        }
        let answer = scene.webhook().post(&scene.webhook().url_of("helm-releases", 5), &small);
        assert_says(&answer.body, &[r#""allowed":false"#, "release-invalid"]);
    });
    assert!(shed.load(Ordering::Relaxed) > 0);
    scene.expect_log(&["could not check", "too many reviews"]);
    measured(40, format_args!("{shed:?} of {calls} shed with a warning, peak {:.0} MiB", bounded_peak(&scene)));
}
