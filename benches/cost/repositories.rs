//! What `check .` costs with a cold and a warm cache, and how that grows with the repository.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::sized;
use crate::support::objects::{merged, stream, workload};
use crate::support::{FORECHECK, Process, TOOLS, assert_says, eventually};

const CLUSTERS: [&str; 2] = ["staging", "prod"];
const WORKLOADS_PER_APP: usize = 5;

pub fn run() {
    println!("\n`check .` on a Flux repository with two clusters, built by `kubectl kustomize`\n");
    println!(
        "| Builds | Objects | Cold, CPU s | Of which forecheck | One file changed, CPU s | Share | With `--base` |"
    );
    println!("|---|---|---|---|---|---|---|");
    for apps in [200, 2_000].map(sized) {
        let [root, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        (0..apps).for_each(|index| write_app(root.path(), &format!("app-{index}")));
        for line in ["init -q", "add -A", "-c user.name=bench -c user.email=bench@example.test commit -qm base"] {
            assert!(Command::new("git").args(line.split(' ')).current_dir(&root).status().unwrap().success());
        }
        let builds = apps * CLUSTERS.len();
        let check = |flags: &[&str]| {
            let output = tempfile::NamedTempFile::new().unwrap();
            let mut command = Command::new(FORECHECK);
            command.args(["check", ".", "--total-build-timeout=30m"]).args(flags).current_dir(&root);
            command.env("PATH", format!("{}:/usr/bin:/bin", TOOLS.display())).env("XDG_CACHE_HOME", cache.path());
            let process = Process::start(command.stdout(output.reopen().unwrap()));
            eventually(1_800, "check ends", || process.cpu_seconds().2);
            let judged = format!("Checked {} installs for 2 clusters", builds + 1);
            assert_says(&std::fs::read_to_string(&output).unwrap(), &[&judged]);
            let (own, children, _) = process.cpu_seconds();
            (own + children, own)
        };
        let (cold, own) = check(&[]);
        let changed = |text: &str, flags| {
            std::fs::write(root.path().join("apps/app-0/kustomization.yaml"), text).unwrap();
            check(flags).0
        };
        let warm = changed("{resources: [objects.yaml], nameSuffix: -a}", &[]);
        let compared = changed("{resources: [objects.yaml], nameSuffix: -b}", &["--base=HEAD"]);
        let (objects, share) = (builds * (WORKLOADS_PER_APP + 2), cold / warm);
        println!("| {builds} | {objects} | {cold:.1} | {own:.2} | {warm:.2} | 1/{share:.0} | {compared:.2} |");
    }
}

fn write_app(root: &Path, name: &str) {
    let write = |path: String, text: String| {
        std::fs::create_dir_all(root.join(&path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    };
    let mut objects = vec![json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})];
    objects.extend((0..WORKLOADS_PER_APP).map(|index| workload("Deployment", &format!("web-{index}"), "")));
    write(format!("apps/{name}/objects.yaml"), stream(&objects));
    write(format!("apps/{name}/kustomization.yaml"), "resources: [objects.yaml]".to_owned());
    for cluster in CLUSTERS {
        let flux = json!({
            "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
            "metadata": {"name": name, "namespace": "flux-system"},
            "spec": {"path": format!("./apps/{name}"), "targetNamespace": name, "namePrefix": format!("{cluster}-")},
        });
        let flux = merged(flux, "spec: {sourceRef: {kind: GitRepository, name: flux-system}}");
        write(format!("clusters/{cluster}/{name}.yaml"), stream(&[flux]));
    }
}
