//! How the time and memory of `check` grow with its input.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::objects::{fixture_text, stream, workload};
use crate::support::{FORECHECK, Process, assert_says};
use crate::{samples, sized};

pub fn run() {
    println!("\n`check` on one file of Deployments, Services and ConfigMaps, each held to its schema\n");
    println!("| Objects | File, MiB | Seconds | CPU s | Peak MiB |\n|---|---|---|---|---|");
    for objects in [3_000, 30_000].map(sized) {
        check(objects, &stream(&(0..objects / 3).flat_map(plain_objects).collect::<Vec<_>>()), &[], "no findings");
    }

    println!("\n`check --complete` on one file, in which every second object is a runner set\n");
    println!("| Objects | File, MiB | Seconds | CPU s | Peak MiB |\n|---|---|---|---|---|");
    let (set, service) = (stream(&[samples::set()]), stream(&samples::services(1, |_| "github-token".to_owned())));
    let set = set.replace("linux-docker-no-permission", "default");
    for objects in [3_000, 30_000].map(sized) {
        let mut text = format!("{}---\n{}", fixture_text("arc-controller.yaml"), fixture_text("arc-namespace.yaml"));
        text += "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: arc}}\n";
        text.extend((0..objects / 2).map(|index| set.replace("linux-docker", &format!("set-{index}"))));
        text.extend((0..objects / 10).map(|index| service.replace("service-0", &format!("service-{index}"))));
        check(objects, &text, &["--complete"], "no findings");
    }

    println!("\n`check --complete` on Argo CD's cluster Secrets, and an Application for each\n");
    println!("| Clusters | File, MiB | Seconds | CPU s | Peak MiB |\n|---|---|---|---|---|");
    for clusters in [300, 3_000].map(sized) {
        let objects: Vec<_> = (0..clusters).flat_map(cluster_and_application).collect();
        // Two Services of the fixture select no pod.
        check(
            clusters,
            &format!("{}{}", fixture_text("argo-cd.yaml"), stream(&objects)),
            &["--complete"],
            ": 2 warnings.",
        );
    }
}

fn plain_objects(index: usize) -> [Value; 3] {
    let name = format!("web-{index}");
    let pod = format!(
        "containers: [{{name: web, image: 'web:1', ports: [{{name: http, containerPort: 80}}], \
         envFrom: [{{configMapRef: {{name: {name}}}}}], resources: {{limits: {{cpu: 500m, memory: 1Gi}}}}}}]"
    );
    let spec = json!({"selector": {"app": name}, "ports": [{"port": 80, "targetPort": "http"}]});
    [
        workload("Deployment", &name, &pod),
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"level": "info"}}),
    ]
}

fn cluster_and_application(index: usize) -> [Value; 2] {
    let (name, server) = (format!("cluster-{index}"), format!("https://cluster-{index}.example.test"));
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret",
        "metadata": {"name": name, "labels": {"argocd.argoproj.io/secret-type": "cluster"}},
        "stringData": {"name": name, "server": server, "config": r#"{"bearerToken": "token"}"#},
    });
    let application = json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name},
        "spec": {
            "project": "default", "source": {"repoURL": "https://git.example.test/infra", "path": "shop"},
            "destination": {"server": server, "namespace": "shop"},
        },
    });
    [secret, application]
}

/// Prints one row.
fn check(size: usize, text: &str, flags: &[&str], summary: &str) {
    let [input, output] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&input, text).unwrap();
    let (mut command, started, mut peak) = (Command::new(FORECHECK), Instant::now(), 0.0);
    let process = Process::start(command.arg("check").args(flags).arg(input.path()).stdout(output.reopen().unwrap()));
    while !process.cpu_seconds().2 {
        assert!(started.elapsed() < Duration::from_secs(120), "check takes too long");
        peak = process.mebibytes("VmHWM").unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    let (seconds, cpu) = (started.elapsed().as_secs_f64(), process.cpu_seconds().0);
    assert_says(&std::fs::read_to_string(&output).unwrap(), &[summary]);
    println!("| {size} | {:.1} | {seconds:.2} | {cpu:.2} | {peak:.0} |", text.len() as f64 / f64::from(1 << 20));
}
