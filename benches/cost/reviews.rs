//! Reviews sent straight to forecheck and to the do-nothing server in turn, in a cluster of two sizes.

use std::time::Duration;

use serde_json::{Value, json};

use crate::load::{self, CONNECTIONS, Timings};
use crate::support::Scene;
use crate::support::http::free_address;
use crate::support::objects::review;
use crate::{idle, samples, sized};

/// Many short rounds, so that a busy neighbour slows both servers alike.
const ROUNDS: usize = 8;
const ROUND: Duration = Duration::from_millis(500);
const ALLOWED: &str = r#""allowed":true}}"#;

struct Case {
    name: &'static str,
    /// The webhook entry whose path it is sent to.
    entry: &'static str,
    object: Value,
    /// A part of the right answer.
    verdict: &'static str,
}

pub fn run() {
    let mut scene = samples::scene();
    // As the API server sends it, with its uid and managedFields.
    let set = scene.dry_run(&samples::set()).clean();
    let release = samples::release(&scene.namespace, &samples::services(12, |_| "github-token".to_owned()));
    let case = |name, entry, object, verdict| Case { name, entry, object, verdict };
    let cases = [
        case(
            "A repair, adding the label",
            "checked-repairs",
            samples::labelled(set.clone(), Value::Null),
            r#""fix":"arc-version-label""#,
        ),
        case("The guard of the label, a valid set", "runner-sets", set.clone(), ALLOWED),
        case("All checks, a valid set", "runner-set-checks", set.clone(), ALLOWED),
        case(
            "All checks, a denial",
            "runner-set-checks",
            samples::labelled(set, json!("0.9.2")),
            r#""deny":"arc-version-mismatch"}"#,
        ),
        case("A release of 60 objects", "helm-releases", release, ALLOWED),
    ];
    for sets in samples::sizes() {
        samples::fill(&scene, sets.clone());
        println!(
            "\nReviews on {CONNECTIONS} connections, with {} Secrets, {} Services and {} runner sets\n",
            sets.end * 10,
            sets.end * 2,
            sets.end
        );
        println!(
            "| Review | Reviews/s | Do-nothing | Ratio | p99, ms | Do-nothing | Ratio | Peak MiB | Lookups per 1,000 |"
        );
        println!("|---|---|---|---|---|---|---|---|---|");
        for case in &cases {
            samples::restart(&mut scene);
            measure(&scene, case);
        }
    }
}

fn measure(scene: &Scene, case: &Case) {
    let (webhook, body) = (scene.webhook(), review(&scene.namespace, &case.object));
    let path = &webhook.path_of(case.entry);
    let answer = webhook.post(path, &body).body;
    assert!(answer.contains(case.verdict) && !answer.contains("unchecked"), "{}: {answer}", case.name);
    let address = free_address();
    let (_idle, mut own, mut idle) = (idle::start(address), Timings::default(), Timings::default());
    let load = |address, answer: &str| load::run(&format!("https://{address}{path}"), &body, answer.len(), ROUND);
    load(webhook.listen, &answer);
    let lookups_before = lookups(scene);
    for _ in 0..sized(ROUNDS) {
        own.add(load(webhook.listen, &answer));
        idle.add(load(address, &idle::answer_to(&body)));
    }
    let ([rate, idle_rate], [p99, idle_p99]) =
        ([&own, &idle].map(Timings::per_second), [&own, &idle].map(|it| it.milliseconds(99)));
    println!(
        "| {} | {rate:.0} | {idle_rate:.0} | {:.2} | {p99:.2} | {idle_p99:.2} | {:.1} | {:.1} | {:.1} |",
        case.name,
        rate / idle_rate,
        p99 / idle_p99,
        webhook.mebibytes("VmHWM"),
        (lookups(scene) - lookups_before) * 1e3 / own.count(),
    );
}

fn lookups(scene: &Scene) -> f64 {
    let metrics = scene.webhook().get("/metrics").body;
    let series = metrics.lines().filter(|line| line.starts_with("forecheck_lookups_total"));
    series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
}
