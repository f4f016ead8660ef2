//! What a write through the real API server costs with no check, with a built-in policy, and with forecheck.

use std::time::Duration;

use serde_json::{Value, json};

use crate::load::Timings;
use crate::samples;
use crate::support::objects::{VERSION, parse};
use crate::support::relay::FaultyPath;
use crate::support::{Scene, eventually};

const POLICY: &str = "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: label}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {policy: 'true'}}
    resourceRules: [{apiGroups: [actions.github.com], apiVersions: ['*'], resources: ['*'], operations: [CREATE, UPDATE]}]
  validations:
    - expression: object.metadata.labels['VERSION'].startsWith('0.14.')
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: label}
spec: {policyName: label, validationActions: [Deny]}
";

/// Each with the namespace's labels that choose it.
const GUARDS: [(&str, &str); 3] = [
    ("No check", "{forecheck.dev/ignore: 'true', policy: null}"),
    ("ValidatingAdmissionPolicy on the label", "{forecheck.dev/ignore: 'true', policy: 'true'}"),
    ("forecheck", "{forecheck.dev/ignore: null, policy: null}"),
];

pub fn run() {
    let mut scene = samples::scene();
    scene.given(&parse(&POLICY.replace("VERSION", VERSION)));
    let (set, wrong) = (samples::set(), samples::labelled(samples::set(), json!("0.9.2")));
    println!("\nCreating a runner set through the API server, as a dry run\n");
    println!("| Guard | Median, ms | p99, ms | Median when quiet, ms |\n|---|---|---|---|");
    let mut timings: [(Timings, Timings); 3] = Default::default();
    for _ in 0..3 {
        for (index, (busy, quiet)) in timings.iter_mut().enumerate() {
            scene.label_namespace(GUARDS[index].1);
            eventually(20, "the guard is in force", || (scene.dry_run(&wrong).status == 403) == (index > 0));
            busy.add(Timings::of(500, || drop(scene.dry_run(&set).clean())));
            // Long enough for forecheck to have forgotten every fact.
            for _ in 0..3 {
                std::thread::sleep(Duration::from_millis(1_100));
                quiet.add(Timings::of(1, || drop(scene.dry_run(&set).clean())));
            }
        }
    }
    for ((name, _), (busy, quiet)) in GUARDS.iter().zip(timings) {
        println!(
            "| {name} | {:.1} | {:.1} | {:.1} |",
            busy.milliseconds(50),
            busy.milliseconds(99),
            quiet.milliseconds(50)
        );
    }
    count_requests(&mut scene, [("A valid set", set), ("A denied set", wrong)]);
}

fn count_requests(scene: &mut Scene, sets: [(&str, Value); 2]) {
    let release = samples::release(&scene.namespace, &samples::services(12, |_| "github-token".to_owned()));
    let path = FaultyPath::insert(scene);
    println!("\n| One write in a quiet cluster | API requests | Access reviews among them |\n|---|---|---|");
    for (name, object) in sets.into_iter().chain([("A release of 60 objects", release)]) {
        path.take_requests();
        scene.dry_run(&object);
        let requests: Vec<_> = path.take_requests().into_iter().filter(|it| !it.contains("watch=true")).collect();
        println!(
            "| {name} | {} | {} |",
            requests.len(),
            requests.iter().filter(|it| it.contains("accessreviews")).count()
        );
    }
}
