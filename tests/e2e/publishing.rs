//! The release steps that need no outside service, and the GitHub action on what they pack.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Lab, assert_says, printed, project};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A copy of the files that a release reads, so that a test may change them.
struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        let dir = TempDir::new().unwrap();
        let files = "Makefile Cargo.toml Cargo.lock CHANGELOG.md LICENSE README.md release manifests/chart tests/lab";
        let mut copy = Command::new("cp");
        succeeded(
            copy.args(["-R", "--parents"])
                .args(files.split(' '))
                .arg(dir.path())
                .current_dir(project(""))
                .output()
                .unwrap(),
        );

        // The debug binary has over 100 MB, so the archives hold a script that calls it.
        let binary = dir.path().join("binary");
        fs::write(&binary, format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_forecheck"))).unwrap();
        fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
        Self(dir)
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn make(&self, step: &str, variables: &[(&str, &str)]) -> Output {
        let defaults = [
            ("DIST", "dist"),
            ("BINARY", "./binary"),
            ("REGISTRY", "registry.example.test"),
            ("REPOSITORY", "Team/forecheck"),
        ];
        let mut make = Command::new("make");
        make.arg(format!("release-{step}")).current_dir(&self.0);
        make.envs(defaults).envs(variables.iter().copied()).output().unwrap()
    }

    fn action(&self, repository: &Path, variables: &[(&str, &str)]) -> Output {
        let mut action = Command::new(self.path("release/action.sh"));
        action.current_dir(repository).envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
        action.env("RUNNER_TEMP", self.0.path()).env("GITHUB_PATH", self.path("github-path"));
        action.env("INPUT_DOWNLOAD_URL", format!("file://{}", self.path("dist").display()));
        action.env("GITHUB_STEP_SUMMARY", self.path("summary")).env("GITHUB_EVENT_NAME", "push");
        action.envs(variables.iter().copied()).output().unwrap()
    }
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", printed(&output));
    printed(&output)
}

#[track_caller]
fn failed(output: Output, words: &str) {
    assert!(!output.status.success(), "{}", printed(&output));
    assert_says(&printed(&output), &[words]);
}

#[test]
fn a_release_needs_one_version_everywhere() {
    let checkout = Checkout::new();
    let tag = format!("v{VERSION}");
    let check = || checkout.make("check", &[("TAG", &tag)]);
    let chart = checkout.path("manifests/chart/Chart.yaml");

    fs::write(&chart, format!("version: {VERSION}\nappVersion: 0.0.1\n")).unwrap();
    failed(check(), "appVersion in manifests/chart/Chart.yaml is not");
    fs::write(&chart, format!("version: {VERSION}\nappVersion: {VERSION}\n")).unwrap();
    succeeded(check());

    failed(checkout.make("check", &[("TAG", "v0.0.1")]), "the tag is v0.0.1, but Cargo.toml has");
    failed(checkout.make("check", &[("TAG", &tag), ("REGISTRY", "")]), "set REGISTRY");
    failed(checkout.make("check", &[("TAG", &tag), ("REGISTRY", "https://example.test")]), "is not an image name");
    failed(checkout.make("archive", &[("PLATFORM", "linux-amd64"), ("BINARY", "true")]), "true is not forecheck");
    failed(checkout.make("archive", &[("PLATFORM", "windows-amd64")]), "must be one of");
    fs::write(checkout.path("CHANGELOG.md"), "## 0.0.1\n\nAn older version.\n").unwrap();
    failed(check(), "CHANGELOG.md has no section");
}

#[test]
fn a_release_is_packed_and_the_action_runs_it() {
    let checkout = Checkout::new();
    succeeded(checkout.make("chart", &[]));
    let chart = checkout.path(&format!("dist/forecheck-{VERSION}.tgz"));
    let rendered = succeeded(Lab::tool("helm").args(["template", "forecheck"]).arg(chart).output().unwrap());
    assert_says(&rendered, &[&format!("registry.example.test/team/forecheck:{VERSION}")]);

    succeeded(checkout.make("sbom", &[]));
    let sbom = fs::read(checkout.path(&format!("dist/forecheck-{VERSION}.spdx.json"))).unwrap();
    let sbom: Value = serde_json::from_slice(&sbom).unwrap();
    assert!(sbom["packages"].as_array().unwrap().iter().any(|package| package["name"] == "rustls"));

    for platform in ["linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64"] {
        failed(checkout.make("checksums", &[]), &format!("{platform}.tar.gz is missing"));
        succeeded(checkout.make("archive", &[("PLATFORM", platform)]));
    }
    succeeded(checkout.make("checksums", &[]));
    let verified = Command::new("sha256sum").args(["-c", "SHA256SUMS"]).current_dir(checkout.path("dist")).output();
    assert_eq!(succeeded(verified.unwrap()).matches(": OK").count(), 6);

    let repository = TempDir::new().unwrap();
    for file in ["runner-set.yaml", "arc-controller.yaml"] {
        fs::copy(project("tests/fixtures").join(file), repository.path().join(file)).unwrap();
    }
    let action = |variables: &[(&str, &str)]| checkout.action(repository.path(), variables);
    assert_says(&succeeded(action(&[])), &["file=runner-set.yaml", "arc-version-label"]);
    let added_to_path = fs::read_to_string(checkout.path("github-path")).unwrap();
    assert!(Path::new(added_to_path.trim()).join("forecheck").exists());
    assert_eq!(action(&[("INPUT_ARGS", "--strict\n-n runners")]).status.code(), Some(1));
    assert_says(&std::fs::read_to_string(checkout.path("summary")).unwrap(), &["**forecheck:**", "arc-version-label"]);
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.env_clear().current_dir(&repository).args(["-c", "user.name=test", "-c", "user.email=test@example.test"]);
        succeeded(git.args(line.split(' ')).output().unwrap())
    };
    for line in
        ["init -q -b main", "add -A", "commit -qm base", "checkout -qb change", "commit -q --allow-empty -m change"]
    {
        git(line);
    }
    // A pull request is checked out as its merge, without the history.
    for line in ["checkout -qb merge main", "merge -q --no-ff -m merge change"] {
        git(line);
    }
    git(&format!("clone -q --depth=1 file://{} .clone", repository.path().display()));
    let in_pull_request = [("GITHUB_EVENT_NAME", "pull_request"), ("INPUT_ARGS", "--strict")];
    assert_says(
        &succeeded(checkout.action(&repository.path().join(".clone"), &in_pull_request)),
        &["nothing new since"],
    );
    failed(action(&[("INPUT_PATHS", "*.yaml")]), "*.yaml");
    failed(action(&[("RUNNER_OS", "Windows")]), "no binary for Windows");

    fs::write(checkout.path(&format!("dist/forecheck-{VERSION}-linux-amd64.tar.gz")), "changed").unwrap();
    failed(action(&[]), "does not match its checksum");
}

#[test]
fn the_published_image_runs_as_the_one_built_from_source() {
    let settings = |file| {
        let dockerfile = fs::read_to_string(project(file)).unwrap();
        dockerfile.split_once("\nUSER ").unwrap().1.to_owned()
    };
    assert_eq!(settings("release/Dockerfile"), settings("Dockerfile"));
}
