//! How the cost of one Helm release, and of the repairs within it, grows with its size.

use serde_json::Value;

use crate::load::Timings;
use crate::support::Scene;
use crate::support::large::applied_by_helm;
use crate::support::objects::{one, review};
use crate::{samples, sized};

pub fn run() {
    let mut scene = samples::scene();
    scene.given(&[one(
        "{apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {cpu: '4', memory: 8Gi}}}",
    )]);
    scene.label_namespace("pod-security.kubernetes.io/enforce: baseline");
    println!("\nOne Helm release, with a node to fit and a Pod Security level to meet\n");
    println!("| Objects | Secrets to look up | Median, ms | Peak MiB |\n|---|---|---|---|");
    for (services, is_each_missing) in [(100, false), (1_000, false), (100, true), (1_000, true)] {
        let services = sized(services);
        let secret = |index| if is_each_missing { format!("missing-{index}") } else { "github-token".to_owned() };
        let body = review(&scene.namespace, samples::release(&scene.namespace, &samples::services(services, secret)));
        samples::restart(&mut scene);
        let mut connection = scene.webhook().connect();
        let url = scene.webhook().url_of("helm-releases", 30);
        let timings = Timings::of(5, || {
            let answer = connection.send("POST", &url, "", &body).unwrap().body;
            assert!(answer.contains("missing-") == is_each_missing && !answer.contains("unchecked"), "{answer}");
        });
        let lookups = if is_each_missing { services } else { 1 };
        println!(
            "| {} | {lookups} | {:.0} | {:.0} |",
            services * 5,
            timings.milliseconds(50),
            scene.webhook().mebibytes("VmHWM")
        );
    }
    scene.label_namespace("pod-security.kubernetes.io/enforce: null");
    repairs(&mut scene);
}

fn repairs(scene: &mut Scene) {
    let repairs = sized(30);
    println!("\nAdding the label to {repairs} runner sets that Helm applies\n");
    println!("| Sets in their release | CPU s |\n|---|---|");
    for size in [30, 300].map(sized) {
        let set = |index| {
            let mut set = samples::labelled(samples::set(), Value::Null);
            set["metadata"]["name"] = format!("set-{index}").into();
            applied_by_helm(set, &scene.namespace)
        };
        let sets: Vec<_> = (0..size).map(set).collect();
        let storage = samples::release(&scene.namespace, &sets);
        scene.given_unguarded(std::slice::from_ref(&storage));
        samples::restart(scene);
        let mut connection = scene.webhook().connect();
        let url = scene.webhook().path_of("checked-repairs");
        let seconds = scene.webhook().cpu_seconds_for(|| {
            for set in &sets[..repairs] {
                let answer = connection.send("POST", &url, "", &review(&scene.namespace, set)).unwrap().body;
                assert!(answer.contains("JSONPatch") && !answer.contains("unchecked"), "{answer}");
            }
        });
        println!("| {size} | {seconds:.2} |");
        scene.delete(&storage).admitted();
    }
}
