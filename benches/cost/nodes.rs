//! How memory, and the CPU time of a release, grow with the nodes of the cluster.

use std::time::Duration;

use serde_json::Value;

use crate::support::large::{node, placed_deployment};
use crate::support::objects::review;
use crate::support::{Scene, in_parallel};
use crate::{samples, sized};

const REVIEWS: usize = 3;

pub fn run() {
    let mut scene = samples::scene();
    let (few, many) = (sized(100), sized(1_000));
    let release = |count: usize, shapes: usize| {
        let workloads: Vec<_> = (0..count).map(|index| placed_deployment(index, index % shapes)).collect();
        review(&scene.namespace, samples::release(&scene.namespace, &workloads))
    };
    let bodies = [release(few, 1), release(few, few), release(many, 1), release(many, many)];
    println!("\nMemory at rest, and the CPU s of one release of so many Deployments (the mean of {REVIEWS} reviews)\n");
    println!(
        "| Nodes | KB each | MiB at rest | {few} alike | {few} different | {many} alike | {many} different | Peak MiB |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut existing = 0;
    for nodes in [100, 500, 5_000].map(sized) {
        scene.webhook = None;
        // Past the scene, which would delete each of them at its end.
        in_parallel(4, nodes - existing, |offset| {
            scene.lab.call("POST", "/api/v1/nodes", &node(existing + offset)).admitted();
        });
        existing = nodes;
        samples::restart(&mut scene);
        scene.webhook().wait_for_watch("nodes");
        std::thread::sleep(Duration::from_secs(1));
        let bytes = scene.lab.call("GET", &scene.path(&node(0)), &Value::Null).admitted().to_string().len();
        print!("| {nodes} | {:.1} | {:.1} |", bytes as f64 / 1e3, scene.webhook().mebibytes("VmRSS"));
        for body in &bodies {
            print!(" {:.2} |", cpu_seconds(&scene, body));
        }
        println!(" {:.0} |", scene.webhook().mebibytes("VmHWM"));
    }
}

fn cpu_seconds(scene: &Scene, body: &str) -> f64 {
    let seconds = scene.webhook().cpu_seconds_for(|| {
        for _ in 0..REVIEWS {
            let answer = scene.webhook().post_for("helm-releases", body).body;
            assert!(answer.ends_with(r#""allowed":true}}"#), "{answer}");
        }
    });
    seconds / REVIEWS as f64
}
