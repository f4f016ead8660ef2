//! Races, stale watches and an API server that misbehaves.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{measured, scaled};
use crate::support::objects::{
    VERSION, controller, fixture, fixture_text, hook, merged, review, runner_set, runtime_values, stream,
};
use crate::support::relay::{Fault, FaultyPath};
use crate::support::{Scene, Webhook, assert_says, eventually, in_parallel};

const CONTROLLER_WATCH: &str = r#"forecheck_watch_healthy{resource="deployments"}"#;

fn service(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": {"type": "ExternalName", "externalName": "a.test"}})
}

fn replace_controller(scene: &Scene, version: &str) {
    scene.delete(&controller(version));
    scene.create(&controller(version)).admitted();
}

fn injected(scene: &Scene) -> Value {
    scene.dry_run(&runner_set("probe", "")).body["metadata"]["labels"][VERSION].take()
}

#[test]
fn f01_what_was_just_created_is_never_missing() {
    let mut scene = Scene::with_argo_cd();
    FaultyPath::insert(&mut scene).with(Fault::StalledWatch, || {
        let pairs = scaled(40, 10_000);
        in_parallel(4, pairs, |index| {
            let name = format!("redis-{index}");
            scene.lab.call("POST", &scene.collection(&service(&name)), &service(&name)).admitted();
            let values = runtime_values(&format!("global: {{external-argo-cd: {{redis: {{svc: {name}}}}}}}"));
            scene.dry_run(&hook(&values)).clean();
            scene.delete(&service(&name)).admitted();
        });
        scene.create(&controller("0.14.2")).admitted();
        assert_eq!(injected(&scene), "0.14.2");
        measured(1, format_args!("{pairs} pairs from 4 writers, 0 wrong findings"));
    });
}

#[test]
fn f02_an_upgrade_is_noticed_at_once_and_a_deletion_within_a_second() {
    let scene = Scene::with_arc("0.14.2");
    let rounds = scaled(4, 200);
    for version in ["0.13.1", "0.14.2"].iter().cycle().take(rounds) {
        replace_controller(&scene, version);
        assert_eq!(injected(&scene), *version, "a stale version was injected");
    }
    scene.given(&fixture("argo-cd.yaml"));
    let values = hook(&runtime_values("{}"));
    (0..100).for_each(|_| drop(scene.dry_run(&values).clean()));
    scene.delete(&fixture("argo-cd.yaml")[0]).admitted();
    sleep(Duration::from_secs(1));
    scene.dry_run(&values).warned(&["codefresh-argocd-service"]);
    measured(2, format_args!("0 stale versions in {rounds} upgrades; a deleted Service is noticed within 1 s"));
}

#[test]
fn f03_a_chart_may_hold_both_what_is_needed_and_what_needs_it() {
    let scene = Scene::new();
    let hook = merged(hook(&runtime_values("{}")), "metadata: {annotations: {helm.sh/hook: pre-install}}");
    let mut objects = [fixture("argo-cd.yaml"), fixture("arc-namespace.yaml")].concat();
    objects.extend([controller("0.14.2"), runner_set("runners", "0.14.2"), hook]);
    let (chart, file) = (scene.chart("all", &stream(&objects)), scene.file("all.yaml", stream(&objects)));
    assert_says(
        &scene.succeeds("kubectl", &["apply", "--dry-run=server", "-f", &file]),
        &["Warning: [codefresh-argocd-service]"],
    );
    let installs = scaled(2, 100);
    for _ in 0..installs {
        let said = scene.succeeds("helm", &["install", "all", &chart]);
        assert!(!said.contains("[arc-") && !said.contains("[codefresh-"), "{said}");
        scene.succeeds("helm", &["uninstall", "all"]);
    }
    measured(3, format_args!("{installs} of {installs} installs pass without a warning; a dry run warns"));
}

#[test]
fn f04_a_cold_start_answers_rightly_from_the_first_call() {
    let mut scene = Scene::with_arc("0.14.2");
    let services = scaled(100, 10_000);
    let collection = scene.collection(&service(""));
    in_parallel(4, services, |index| {
        drop(scene.lab.call("POST", &collection, &service(&format!("s-{index}"))).admitted())
    });
    scene.webhook = None;
    let started = Instant::now();
    scene.webhook = Some(Webhook::launch(scene.lab.listen, &mut Webhook::command()));
    eventually(5, "the webhook is ready", || {
        let reply = scene.dry_run(&runner_set("runners", "0.14.2"));
        assert!(reply.status == 500 || reply.warnings.is_empty(), "{}", reply.text());
        reply.status == 201 && scene.webhook().get("/readyz").status == 200
    });
    measured(4, format_args!("ready in {:.0?} beside {services} Services, 0 wrong answers", started.elapsed()));
    scene.lab.call("DELETE", &collection, &Value::Null).admitted();
}

#[test]
fn f05_a_stalled_watch_is_noticed_and_denies_nothing() {
    let mut scene = Scene::with_arc("0.13.1");
    let path = FaultyPath::insert(&mut scene);
    path.with(Fault::StalledWatch, || {
        replace_controller(&scene, "0.14.2");
        let took = eventually(30, "the stall is noticed", || {
            scene.dry_run(&runner_set("runners", "0.14.2")).clean();
            sleep(Duration::from_millis(200));
            scene.webhook().metric(CONTROLLER_WATCH) == 0.0
        });
        assert_eq!(injected(&scene), "0.14.2");
        measured(5, format_args!("noticed after {took:.0?}, 0 denials"));
    });
}

#[test]
fn f06_restarts_and_expired_watches_heal_by_themselves() {
    let mut scene = Scene::with_arc("0.14.2");
    let idle = scene.webhook().mebibytes("VmRSS");
    let mut slowest = Duration::ZERO;
    let rounds = scaled(1, 20);
    for version in ["0.13.1", "0.14.2"].iter().cycle().take(rounds) {
        scene.lab.restart_api_server();
        replace_controller(&scene, version);
        let is_healed = || injected(&scene) == *version && scene.webhook().metric(CONTROLLER_WATCH) == 1.0;
        slowest = slowest.max(eventually(10, "the watch is back", is_healed));
    }
    let growth = scene.webhook().mebibytes("VmRSS") / idle;
    assert!(growth < 2.0);
    measured(6, format_args!("{rounds} restarts, healed in {slowest:.1?} at most, {growth:.2} times the idle memory"));

    FaultyPath::insert(&mut scene).with(Fault::ExpiredWatch, || {
        for version in ["0.9.2", "0.12.1"].iter().cycle().take(rounds) {
            replace_controller(&scene, version);
            eventually(10, "the new version is injected", || injected(&scene) == *version);
        }
    });
}

#[test]
fn f07_a_failing_lookup_is_unknown_and_never_missing() {
    let mut scene = Scene::new();
    let path = FaultyPath::insert(&mut scene);
    // The server sets its deadline by the time-out in the URL.
    let seconds = scaled(2, 5);
    let in_time = Duration::from_secs(seconds) * 4 / 5;
    for fault in [Fault::Status(403), Fault::Status(429), Fault::Status(500), Fault::Hang] {
        path.set(fault);
        for (entry, object) in
            [("runtime-values", hook(&runtime_values("{}"))), ("runner-set-checks", runner_set("runners", ""))]
        {
            let url = scene.webhook().url_of(entry, seconds);
            let started = Instant::now();
            let answer = scene.webhook().post(&url, &review(&scene.namespace, object)).json();
            let warnings = answer["response"]["warnings"].as_array().unwrap();
            assert!(answer["response"]["allowed"] == true && started.elapsed() < in_time, "{answer}");
            assert!(
                warnings.iter().all(|warning| warning.as_str().unwrap().starts_with("could not check")),
                "{answer}"
            );
            if fault == Fault::Hang {
                measured(7, format_args!("answered after {:.1?} of {seconds} s", started.elapsed()));
            }
        }
    }
    assert_says(&scene.webhook().get("/metrics").body, &[r#"result="timeout""#, r#"result="error""#]);
}

#[test]
fn f08_a_crd_may_come_and_go() {
    let mut scene = Scene::with_arc("0.14.2");
    let crds = scene.file("crds.yaml", fixture_text("crds.yaml"));
    let crd = &fixture("crds.yaml")[0];
    scene.succeeds("kubectl", &["delete", "crd", crd["metadata"]["name"].as_str().unwrap()]);
    let path = FaultyPath::insert(&mut scene);
    let watches = |requests: Vec<String>| {
        requests.into_iter().filter(|line| line.contains("autoscalingrunnersets")).collect::<Vec<_>>()
    };
    path.take_requests();
    // The server asks again every 6 s. A short wait lets the CRD be back before the first retry.
    let waited = scaled(2, 60);
    sleep(Duration::from_secs(waited));
    let polls = watches(path.take_requests()).len();
    let was_ready = scene.webhook().get("/readyz").status == 200;

    scene.succeeds("kubectl", &["apply", "-f", &crds]);
    let took = eventually(10, "the CRD is noticed", || {
        watches(path.take_requests()).iter().any(|line| line.contains("watch=true"))
    });
    assert!(was_ready && polls as u64 <= waited / 5, "{polls} requests");
    assert_eq!(injected(&scene), "0.14.2");
    measured(8, format_args!("ready throughout, {polls} requests in {waited} s, noticed after {took:.1?}"));
}

#[test]
fn f22_deleting_gets_stuck_on_nothing() {
    let scene = Scene::with_arc("0.14.2");
    let held = |index| merged(runner_set(&format!("set-{index}"), ""), "metadata: {finalizers: [example.test/hold]}");
    let sets: Vec<_> = (0..scaled(10, 100)).map(held).collect();
    scene.given(&sets);
    fixture("arc-namespace.yaml")
        .iter()
        .chain([&controller("0.14.2")])
        .for_each(|object| drop(scene.delete(object).admitted()));
    // No controller manager runs here, so this does what the namespace controller would.
    scene.lab.call("DELETE", &format!("/api/v1/namespaces/{}", scene.namespace), &Value::Null).admitted();
    scene.lab.call("DELETE", &scene.collection(&sets[0]), &Value::Null).admitted();
    for set in &sets {
        scene.patch(set, "metadata: {finalizers: null, labels: null}").clean();
        assert_eq!(scene.get(set).status, 404);
    }
    measured(22, format_args!("0 of {} stuck", sets.len()));
}
