//! Input that is too large, too deep, too much or too slow.

use std::io::Read;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{bounded_peak, measured, scaled};
use crate::support::http::Connection;
use crate::support::objects::{PLANTED, controller, hook, release, release_of, review, runner_set, runtime_values};
use crate::support::{Scene, Webhook, assert_says, eventually, in_parallel};

/// A set with the given label, and `json` in a field that no rule reads.
fn set_holding(version: &str, json: &str) -> String {
    runner_set("runners", version)
        .to_string()
        .replace(r#""spec":{"github"#, &format!(r#""spec":{{"extra":{json},"github"#))
}

fn answer(scene: &Scene, object: impl std::fmt::Display) -> Value {
    scene.webhook().post("/validate", &review(&scene.namespace, object)).json()["response"].take()
}

#[test]
fn f14_a_large_review_is_judged_and_a_larger_one_refused() {
    let scene = Scene::with_arc("0.14.2");
    let sized = |bytes: usize| set_holding("0.9.2", &format!("\"{}\"", r"\u003c".repeat(bytes / 6)));
    assert_eq!(answer(&scene, sized(12_500_000))["allowed"], false);
    let refused = scene.webhook().post("/validate", &review(&scene.namespace, sized(32_000_000)));
    assert_eq!((refused.status, refused.body.as_str()), (413, "the review is larger than 16 MiB\n"));
    scene.create(&release_of(&vec![b' '; 33 << 20])).warned(&["could not check", "more than 32 MiB"]);
    measured(14, format_args!("12.5 MB judged, 32 MB gets 413, peak {:.0} MiB", scene.webhook().mebibytes("VmHWM")));
}

#[test]
fn f15_bodies_of_tiny_objects_stay_within_the_memory_limit() {
    let scene = Scene::with_arc("0.14.2");
    let tiny = format!("[{}0]", r#"{"a":1},"#.repeat(380_000));
    let fewer = format!("[{}0]", r#"{"a":1},"#.repeat(40_000));
    let release = release_of(format!(r#"{{"config":{tiny},"pad":"{}"}}"#, " ".repeat(28 << 20)).as_bytes());
    // Both sets have a wrong label. Only the one that fits the memory budget can be denied for it.
    let cases = [
        (review(&scene.namespace, set_holding("0.9.2", &tiny)), true, "more values than fit"),
        (review(&scene.namespace, set_holding("0.9.2", &fewer)), false, "arc-version-mismatch"),
        (review(&scene.namespace, release), true, "more than the limit of 64 MiB"),
    ];
    let is_answered = |index: usize| {
        let (body, is_allowed, words) = &cases[index % cases.len()];
        let entry = if body.contains("AutoscalingRunnerSet") { "runner-set-checks" } else { "helm-releases" };
        let response = scene.webhook().post_for(entry, body);
        if response.body.contains("too many reviews") {
            return false;
        }
        assert_eq!(response.json()["response"]["allowed"], *is_allowed, "{}", response.body);
        assert_says(&response.body, &[words]);
        true
    };
    let shed = AtomicUsize::new(0);
    let calls = scaled(20, 200);
    in_parallel(20, calls, |index| {
        if !is_answered(index) {
            shed.fetch_add(1, Ordering::Relaxed);
        }
    });
    assert!((0..cases.len()).all(is_answered), "a review was shed although the server was idle");
    let peak = bounded_peak(&scene);
    measured(15, format_args!("{calls} calls, 20 at a time, {shed:?} shed, peak {peak:.0} MiB"));
}

#[test]
fn f16_any_depth_that_the_api_server_stores_is_judged_and_watched() {
    let scene = Scene::with_arc("0.14.2");
    let nested = |depth: usize| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    for depth in [128, 1_000, 9_990] {
        let answer = answer(&scene, set_holding("0.9.2", &nested(depth)));
        assert_eq!((&answer["uid"], &answer["allowed"]), (&json!("u-1"), &json!(false)));
    }
    let collection = scene.collection(&runner_set("", ""));
    assert_eq!(scene.lab.call_with("POST", &collection, "", &set_holding("", &nested(9_900))).status, 201);
    scene.settle();
    scene.create(&runner_set("other", "0.14.2")).clean();
    assert_eq!(scene.webhook().metric(r#"forecheck_watch_healthy{resource="autoscalingrunnersets"}"#), 1.0);
}

/// The agreement with Helm is in src/formats/yaml/differential.rs; the generated objects of fault 18 are in src/engine/tests.rs.
#[test]
fn f17_hostile_values_are_admitted_unchecked() {
    let scene = Scene::new();
    let bomb: String = (1..60).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let mut object = hook(&runtime_values("{}"));
    object["data"]["values.yaml"] =
        format!("{}a0: &a0 x\n{bomb}", object["data"]["values.yaml"].as_str().unwrap()).into();
    let started = Instant::now();
    scene.create(&object).warned(&["could not check", "aliases expand"]);
    measured(17, format_args!("an alias bomb is answered in {:.0?}", started.elapsed()));
}

#[test]
fn f19_an_idle_server_is_small() {
    let scene = Scene::with_arc("0.14.2");
    let body = review(&scene.namespace, hook(&json!({"unrelated": true})));
    let mut connection = scene.webhook().connect();
    let url = scene.webhook().path_of("runtime-values");
    let idle = scene.webhook().mebibytes("VmRSS");
    let mut times: Vec<_> = (0..scaled(100, 20_000))
        .map(|_| {
            let started = Instant::now();
            assert_eq!(connection.send("POST", &url, "", &body).unwrap().status, 200);
            started.elapsed()
        })
        .collect();
    let rate = times.len() as f64 / times.iter().sum::<Duration>().as_secs_f64();
    times.sort();
    assert!(idle < scaled(60.0, 30.0), "{idle} MiB");
    measured(
        19,
        format_args!(
            "{rate:.0} reviews/s on one connection, p99 {:.1?}, {idle:.0} MiB idle",
            times[times.len() * 99 / 100]
        ),
    );
}

#[test]
fn f20_idle_and_slow_connections_hold_up_nobody_and_are_closed() {
    let scene = Scene::with_arc("0.14.2");
    let starts = [
        "",
        "POST /validate HTTP/1.1\r\nHost: a\r\n",
        "POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: 900\r\n\r\n{",
    ];
    let stall = |index: usize| match starts.get(index % 4) {
        None => Connection::plain(scene.lab.listen).unwrap(),
        Some(start) => {
            let mut connection = scene.webhook().connect();
            connection.write(start.as_bytes()).unwrap();
            connection
        }
    };
    let stalled: Vec<_> = (0..scaled(100, 1_000)).map(stall).collect();
    let writes = scaled(40, 500);
    let started = Instant::now();
    assert_eq!(scene.webhook().get("/readyz").status, 200);
    let probe = started.elapsed();
    in_parallel(writes, writes, |index| drop(scene.dry_run(&runner_set(&format!("set-{index}"), "")).admitted()));
    let count = stalled.len();
    for mut connection in stalled {
        let error = connection.0.read_to_end(&mut Vec::new()).err().map(|error| error.kind());
        assert_ne!(error, Some(std::io::ErrorKind::WouldBlock), "it is still open");
    }
    let peak = scene.webhook().mebibytes("VmHWM");
    measured(
        20,
        format_args!(
            "0 of {writes} concurrent writes failed beside {count} stalled connections, probe {probe:.1?}, peak {peak:.0} MiB"
        ),
    );
}

#[test]
fn f21_memory_does_not_follow_the_secrets() {
    let mut scene = Scene::with_arc("0.14.2");
    let secrets = scaled(200, 30_000);
    let collection = format!("/api/v1/namespaces/{}/secrets", scene.namespace);
    in_parallel(4, secrets, |index| {
        let labels = json!({"owner": "helm", "status": "superseded", "bulk": "true"});
        let secret = json!({"metadata": {"name": format!("s-{index}"), "labels": labels}, "stringData": {"release": PLANTED.repeat(300)}});
        scene.lab.call("POST", &collection, &secret).admitted();
    });
    scene.restart(&[]);
    scene.create(&runner_set("runners", "")).admitted();
    let denial =
        scene.create(&release(&scene.namespace, &[hook(&runtime_values("{}")), controller("0.14.2")])).denied(&[]);
    let peak = scene.webhook().mebibytes("VmHWM");
    assert!(peak < 64.0 && !denial.contains(PLANTED), "{peak} MiB");
    measured(21, format_args!("peak {peak:.0} MiB beside {secrets} Secrets"));
    eventually(300, "the Secrets are gone", || {
        scene.lab.call("DELETE", &format!("{collection}?labelSelector=bulk&limit=2000"), &Value::Null).body["items"]
            .as_array()
            .is_none_or(Vec::is_empty)
    });
}

#[test]
fn f24_unique_names_a_blocked_log_and_bad_configs_leave_no_mark() {
    let mut scene = Scene::with_arc("0.14.2");
    let config = scene.file("config.yaml", "rules: {arc-version-mismatch: fix}");
    scene.webhook = None;
    // Nothing reads this pipe.
    let log = tempfile::NamedTempFile::new().unwrap();
    scene.webhook = Some(
        Webhook::launch_logging_to(
            scene.lab.listen,
            Webhook::command().args(["--config", &config]),
            Stdio::piped(),
            log,
        )
        .ready(),
    );
    let template = review(&scene.namespace, runner_set("NAME", "0.9.2"));
    let run = |round: usize, reviews: usize| {
        let mut connection = scene.webhook().connect();
        for index in 0..reviews {
            let body = template.replace("NAME", &format!("set-{round}-{index}"));
            assert_says(&connection.send("POST", "/mutate", "", &body).unwrap().body, &["JSONPatch"]);
        }
    };
    let series = || scene.webhook().get("/metrics").body.lines().count();
    let is_config_bad = || scene.webhook().metric(r#"forecheck_reload_failing{what="config"}"#) == 1.0;
    // The code that refuses a config is paged in on its first use, which is no growth.
    scene.file("config.yaml", "rules: {no-such-rule: off}");
    eventually(5, "the bad config is noticed", is_config_bad);
    run(0, scaled(2_500, 20_000));
    let series_before = series();
    let memory = scene.webhook().mebibytes("VmRSS");
    let (rounds, reviews) = scaled((2, 500), (100, 10_000));
    for round in 1..=rounds {
        scene.file("config.yaml", format!("rules: {{no-such-rule-{round}: off}}"));
        let started = Instant::now();
        run(round, reviews);
        std::thread::sleep(Duration::from_secs(1).saturating_sub(started.elapsed()));
    }
    assert!(is_config_bad());
    let growth = (scene.webhook().mebibytes("VmRSS") / memory - 1.0) * 100.0;
    assert!(growth < 5.0 && series() == series_before, "{growth}%");
    measured(
        24,
        format_args!("{} reviews, {rounds} bad configs, memory {growth:+.1}%, series constant", rounds * reviews),
    );
}
