//! The manifests and the scripts around them.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::objects::parse;
use crate::support::{Lab, Scene, assert_says, printed, project};

pub fn rendered(tool: &str, arguments: &[&str]) -> Vec<Value> {
    let output = Lab::tool(tool).args(arguments).current_dir(project("")).output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
    let mut objects = parse(&String::from_utf8(output.stdout).unwrap());
    objects.retain(|object| object["kind"] != "Namespace");
    objects.sort_by_key(|object| format!("{} {}", object["kind"], object["metadata"]["name"]));
    objects
}

pub fn chart(values: &[&str]) -> Vec<Value> {
    rendered("helm", &[&["template", "forecheck", "manifests/chart", "-n", "forecheck", "--no-hooks"], values].concat())
}

#[test]
fn the_chart_s_generated_files_are_current() {
    let dir = TempDir::new().unwrap();
    let output = Lab::tool(project("manifests/render.sh")).arg(dir.path()).output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
    for file in ["values.schema.json", "files/rules.yaml"] {
        let read = |root: &Path| std::fs::read_to_string(root.join("manifests/chart").join(file)).unwrap();
        assert!(read(dir.path()) == read(&project("")), "{file} is out of date: run `make docs manifests`");
    }
}

#[test]
fn kustomize_and_the_chart_render_the_same() {
    let kustomized = |folder| rendered("kubectl", &["kustomize", folder]);
    assert_eq!(kustomized("manifests"), chart(&[]), "run `make manifests`");
    assert_eq!(kustomized("certs/given"), chart(&["--set=certificates.secretName=forecheck-tls"]));
    assert_eq!(kustomized("certs/cert-manager"), chart(&["--set=certificates.certManager=true"]));
    assert_eq!(
        kustomized("manifests/monitoring"),
        chart(&["--set=monitoring=true", "-s", "templates/monitoring.yaml"])
    );
}

#[test]
fn the_chart_s_values_reach_the_objects() {
    let values = "image.repository=mirror.example.test/fc,image.tag=7,config.warnOnly=true,certificates.clientCA=CLIENT,\
        certificates.secretName=own,certificates.caBundle=PEM,readSecrets=false";
    let all = Value::from(chart(&["--set", values])).to_string();
    assert_says(
        &all,
        &["mirror.example.test/fc:7", "warnOnly: true", "--client-ca", r#""secretName":"own""#, r#""caBundle":"UEVN""#],
    );
    assert!(!all.contains(r#""secrets"],"verbs""#), "a right on Secrets is left");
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
        eval "$(grep -E '^(kubernetes|actionlint)=' "$1")"
        arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
        mkdir -p "v$kubernetes/bin/linux/$arch" "v$etcd" "etcd-v$etcd-linux-$arch" "linux-$arch"
        for tool in kubectl kube-apiserver kube-controller-manager kube-scheduler; do
          (cd "v$kubernetes/bin/linux/$arch"; echo "echo $tool" >$tool; sha256sum $tool | cut -c-64 >$tool.sha256)
        done
        echo "echo etcd" >"etcd-v$etcd-linux-$arch/etcd"; tar -czf "v$etcd/etcd-v$etcd-linux-$arch.tar.gz" etcd-*
        (cd "v$etcd"; touch other.zip; sha256sum other.zip *.gz >SHA256SUMS)
        for tool in actionlint flux syft; do
          mkdir -p "v${!tool}"; echo "echo $tool" >$tool; tar -czf "v${!tool}/${tool}_${!tool}_linux_$arch.tar.gz" $tool
          (cd "v${!tool}"; sha256sum ${tool}_*.gz >"${tool}_${!tool}_checksums.txt")
        done
        mkdir -p "kustomize/v$kustomize"
        (cd "kustomize/v$kustomize"; echo "echo kustomize" >kustomize
          tar -czf "kustomize_v${kustomize}_linux_$arch.tar.gz" kustomize; sha256sum *.gz >checksums.txt)
        mkdir -p "v$cosign"
        (cd "v$cosign"; echo "echo cosign" >"cosign-linux-$arch"; sha256sum cosign-* >cosign_checksums.txt)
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
    let tools = "etcd kube-apiserver kube-controller-manager kube-scheduler kubectl helm \
        actionlint cosign flux kustomize syft";
    let fetch = |cache: &str| {
        let mut command = Command::new(&script);
        command.args(tools.split(' '));
        command.env_clear().env("PATH", &bare).env("FORECHECK_CACHE", dir.path().join(cache));
        for project in ["KUBERNETES", "ETCD", "HELM", "ACTIONLINT", "COSIGN", "FLUX", "KUSTOMIZE", "SYFT"] {
            command.env(format!("FORECHECK_{project}_URL"), format!("file://{}", dir.path().display()));
        }
        command.output().unwrap()
    };
    let output = fetch("good");
    assert!(output.status.success(), "{}", printed(&output));
    for tool in tools.split(' ') {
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
