//! `check` on GitOps repositories, built by the real kustomize (inside kubectl) and helm.

mod argo_cd;
mod base;
mod broken_builds;
mod cache;
mod charts;
mod confinement;
mod deployers;
mod flux;
mod kustomize;
mod limits;
mod processes;
mod remote_charts;
mod secrets;
mod sharing;
mod without_cluster;

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::json_of;
use crate::support::objects::{fixture_text, merged, runner_set, stream, workload};
use crate::support::{FORECHECK, TOOLS, printed};

struct Repository {
    folder: TempDir,
    path: String,
}

impl Repository {
    fn of(files: &[(&str, &str)]) -> Self {
        let repository = Self { folder: TempDir::new().unwrap(), path: format!("{}:/usr/bin:/bin", TOOLS.display()) };
        files.iter().for_each(|(name, text)| repository.write(name, *text));
        repository
    }

    fn write(&self, name: &str, text: &(impl AsRef<[u8]> + ?Sized)) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn link(&self, name: &str, target: &str) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(target, path).unwrap();
    }

    /// Puts a shell script first on the PATH.
    fn stand_in(&mut self, program: &str, script: &str) {
        let folder = self.folder.path().join(".bin");
        self.write(&format!(".bin/{program}"), &format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.join(program), PermissionsExt::from_mode(0o755)).unwrap();
        self.path = format!("{}:{}", folder.display(), self.path);
    }

    fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().current_dir(&self.folder).args(["-c", "user.name=test", "-c", "user.email=test@example.test"]);
        let output = git.args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", printed(&output));
    }

    /// With one commit on the branch main, and the remote that [`local_application`] names.
    fn committed(files: &[(&str, &str)]) -> Self {
        let repository = Self::of(files);
        for step in ["init -q -b main", "remote add origin https://git.example.test/infra", "add -A", "commit -qm base"]
        {
            repository.git(step);
        }
        repository
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(FORECHECK);
        command.arg("check").args(arguments).env_clear().env("PATH", &self.path);
        command.env("HOME", "/nonexistent").current_dir(&self.folder);
        command
    }

    fn check(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn report(&self, arguments: &[&str]) -> Value {
        json_of(&self.check(&[arguments, &["-o", "json"]].concat()))
    }

    /// Each as `ACTION RULE FILE: LINE [CLUSTERS]`, with the text of the line.
    fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let describe = |finding: &Value| {
            let [action, rule, file] = ["action", "rule", "file"].map(|key| finding[key].as_str().unwrap());
            let text = self.read(file);
            let line = text.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap().trim();
            let clusters = finding.get("clusters").map(|clusters| format!(" {clusters}")).unwrap_or_default();
            format!("{action} {rule} {file}: {line}{}", clusters.replace('"', ""))
        };
        self.report(arguments)["findings"].as_array().unwrap().iter().map(describe).collect()
    }
}

fn set(version: &str, spec: &str) -> String {
    let set = merged(runner_set("runners", version), "spec: {template: {spec: {restartPolicy: Never}}}");
    serde_saphyr::to_string(&merged(set, &format!("spec: {spec}"))).unwrap()
}

fn controller(version: &str) -> String {
    fixture_text("arc-controller.yaml").replace("0.14.2", version).replacen(
        "\nmetadata:\n",
        "\nmetadata:\n  namespace: default\n",
        1,
    )
}

fn flux(name: &str, spec: &str) -> String {
    let object = json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": name, "namespace": "flux-system"}});
    let object = merged(object, "spec: {sourceRef: {kind: GitRepository, name: flux-system}}");
    stream(&[merged(object, &format!("spec: {spec}"))])
}

fn application(name: &str, spec: &str) -> String {
    let object = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name, "namespace": "argocd"}});
    let object = merged(object, "spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}");
    format!("---\n{}", serde_saphyr::to_string(&merged(object, &format!("spec: {spec}"))).unwrap())
}

/// An Application of the folder at `path`, with more fields of its source.
fn local_application(path: &str, more: &str) -> String {
    application("local", &format!("{{source: {{repoURL: 'https://git.example.test/infra', path: '{path}', {more}}}}}"))
}

const GIT_CONFIG: &str = "url = https://git.example.test/infra";
const CONFIG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}";
const ARC_CHARTS: &str = "ghcr.io/actions/actions-runner-controller-charts";
const CHART: &str = "apiVersion: v2\nname: runners\nversion: 1.0.0\n";

fn set_template() -> String {
    set("0.14.2", "{maxRunners: 10, minRunners: 777}").replace("777", "{{ .Values.least }}")
}

/// A Deployment in block style, so that each field has a line of its own.
fn deployment(name: &str, memory: &str) -> String {
    let pod = "containers: [{name: web, image: web, resources: {limits: {memory: MEMORY}}}]";
    let object = merged(workload("Deployment", name, pod), "metadata: {namespace: shop}");
    format!("---\n{}", serde_saphyr::to_string(&object).unwrap().replace("MEMORY", memory))
}
