//! The manifests and the scripts around them.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Lab, Scene, assert_says, printed, project};

#[test]
fn the_kustomize_base_is_what_the_chart_renders() {
    let rendered = TempDir::new().unwrap();
    assert!(Lab::tool(project("manifests/render.sh")).arg(rendered.path()).status().unwrap().success());
    for file in ["rbac.yaml", "server.yaml", "webhooks.yaml"] {
        let read = |folder: &Path| std::fs::read_to_string(folder.join(file)).unwrap();
        assert_eq!(read(rendered.path()), read(&project("manifests")), "run `make manifests`");
    }
}

#[test]
fn the_account_can_neither_watch_secrets_nor_write_workloads() {
    let scene = Scene::new();
    for (verb, resource) in
        [("watch", "secrets"), ("create", "secrets"), ("patch", "deployments"), ("delete", "autoscalingrunnersets")]
    {
        let answer = scene
            .fails("kubectl", &["auth", "can-i", verb, resource, "--as=system:serviceaccount:forecheck:forecheck"]);
        assert_eq!(answer.trim(), "no");
    }
}

#[test]
fn the_pods_meet_the_restricted_profile() {
    let lab = Lab::get();
    let deployment =
        lab.call("GET", "/apis/apps/v1/namespaces/forecheck/deployments/forecheck", &json!(null)).admitted();
    let mut pod = json!({"metadata": {"name": "probe"}, "spec": deployment["spec"]["template"]["spec"]});
    let create = |pod: &_| lab.call("POST", "/api/v1/namespaces/forecheck/pods?dryRun=All", pod);
    create(&pod).clean();
    pod["spec"]["securityContext"].take();
    assert_says(create(&pod).message(), &["violates PodSecurity \"restricted"]);
}

#[test]
fn downloaded_tools_are_checked_against_their_checksums() {
    let dir = TempDir::new().unwrap();
    let mirror = r#"
        eval "$(grep '^kubernetes=' "$1")"
        arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
        mkdir -p "v$kubernetes/bin/linux/$arch" "v$etcd" "etcd-v$etcd-linux-$arch" "linux-$arch"
        for tool in kubectl kube-apiserver; do
          (cd "v$kubernetes/bin/linux/$arch"; echo "echo $tool" >$tool; sha256sum $tool | cut -c-64 >$tool.sha256)
        done
        echo "echo etcd" >"etcd-v$etcd-linux-$arch/etcd"; tar -czf "v$etcd/etcd-v$etcd-linux-$arch.tar.gz" etcd-*
        (cd "v$etcd"; touch other.zip; sha256sum other.zip *.gz >SHA256SUMS)
        echo "echo helm" >"linux-$arch/helm"; archive=helm-v$helm-linux-$arch.tar.gz
        tar -czf "$archive" "linux-$arch"; sha256sum "$archive" >"$archive.sha256sum""#;
    let script = project("tests/lab/tools.sh");
    assert!(Command::new("bash").args(["-ec", mirror, "-"]).arg(&script).current_dir(&dir).status().unwrap().success());

    // A PATH with neither the tools nor conda on it.
    let bare = dir.path().join("path");
    std::fs::create_dir(&bare).unwrap();
    for program in "bash env awk chmod curl cut dirname gzip ln mkdir mktemp mv openssl rm tar uname".split(' ') {
        let found =
            std::env::split_paths(&std::env::var("PATH").unwrap()).map(|it| it.join(program)).find(|it| it.exists());
        symlink(found.unwrap(), bare.join(program)).unwrap();
    }
    let fetch = |cache: &str| {
        let mut command = Command::new(&script);
        command.env_clear().env("PATH", &bare).env("FORECHECK_CACHE", dir.path().join(cache));
        for project in ["KUBERNETES", "ETCD", "HELM"] {
            command.env(format!("FORECHECK_{project}_URL"), format!("file://{}", dir.path().display()));
        }
        command.output().unwrap()
    };
    let output = fetch("good");
    assert!(output.status.success(), "{}", printed(&output));
    for tool in ["etcd", "kube-apiserver", "kubectl", "helm"] {
        assert_eq!(std::fs::read_to_string(dir.path().join("good/bin").join(tool)).unwrap(), format!("echo {tool}\n"));
    }

    assert!(
        Command::new("bash")
            .args(["-ec", "echo tampered >>v*/bin/linux/*/kubectl"])
            .current_dir(&dir)
            .status()
            .unwrap()
            .success()
    );
    let output = fetch("bad");
    assert!(!output.status.success() && !dir.path().join("bad/bin/kubectl").exists());
    assert_says(&printed(&output), &["kubectl does not match its checksum"]);
}
