//! How the time for one Helm release grows with its size.

use crate::load::Timings;
use crate::samples;
use crate::support::objects::{one, review};

pub fn run() {
    let mut scene = samples::scene();
    scene.given(&[one(
        "{apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {cpu: '4', memory: 8Gi}}}",
    )]);
    scene.label_namespace("pod-security.kubernetes.io/enforce: baseline");
    println!("\nOne Helm release, with a node to fit and a Pod Security level to meet\n");
    println!("| Objects | Secrets to look up | Median, ms | Peak MiB |\n|---|---|---|---|");
    for (services, is_each_missing) in [(100, false), (1_000, false), (100, true), (1_000, true)] {
        let secret = |index| if is_each_missing { format!("missing-{index}") } else { "github-token".to_owned() };
        let body = review(&scene.namespace, samples::release(&scene.namespace, &samples::services(services, secret)));
        samples::restart(&mut scene);
        let mut connection = scene.webhook().connect();
        let timings = Timings::of(9, || {
            let answer = connection.send("POST", "/validate", "", &body).unwrap().body;
            assert!(answer.contains("more warnings") == is_each_missing && !answer.contains("unchecked"), "{answer}");
        });
        let lookups = if is_each_missing { services } else { 1 };
        println!(
            "| {} | {lookups} | {:.0} | {:.0} |",
            services * 5,
            timings.milliseconds(50),
            scene.webhook().mebibytes("VmHWM")
        );
    }
}
