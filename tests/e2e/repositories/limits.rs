//! What `check` does not build, run or read, and how it says so.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use super::{CHART, CONFIG_MAP, Repository, application, flux, local_application, set, set_template};
use crate::support::objects::PLANTED;
use crate::support::{assert_says, printed};

#[test]
fn no_build_dials_a_host_that_is_not_allowed_and_what_is_not_built_is_not_denied() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let host = listener.local_addr().unwrap().to_string();
    let transformer =
        format!("{{apiVersion: builtin, kind: PatchTransformer, metadata: {{name: a}}, path: 'http://{host}/p.yaml'}}");
    let repository = Repository::of(&[
        ("base/kustomization.yaml", &format!("Resources: [set.yaml, 'http://{host}/more.yaml']")),
        ("base/set.yaml", &set("0.14.2", "{minRunners: 5, maxRunners: 1}")),
        ("patched/kustomization.yaml", "transformers: [patch.yaml]"),
        ("patched/patch.yaml", &transformer),
        (
            "chart/Chart.yaml",
            &format!("{CHART}dependencies: [{{name: far, version: 1.0.0, repository: 'http://{host}'}}]"),
        ),
        ("chart/values.schema.json", &format!(r#"{{"$ref": "http://{host}/schema.json"}}"#)),
        ("apps.yaml", &application("near", "{source: {repoURL: 'https://git.example.test/infra', path: chart}}")),
        (
            "far.yaml",
            &application(
                "far",
                &format!("{{source: {{repoURL: 'http://{host}', chart: far, targetRevision: 1.0.0}}}}"),
            ),
        ),
    ]);
    let output = repository.check(&["."]);
    assert_eq!(output.status.code(), Some(0));
    assert_says(
        &printed(&output),
        &[
            "warning[arc-runner-bounds]",
            "base was built only in part",
            "patched was not built",
            &format!("--allow-host {host}"),
            "2 remote charts",
        ],
    );
    assert!(listener.accept().is_err());
    assert_eq!(repository.check(&[".", "--strict"]).status.code(), Some(1));

    // The listener never answers.
    let output = repository.check(&["base", "--allow-host", &host, "--build-timeout", "3s"]);
    assert_says(&printed(&output), &["took longer than the --build-timeout of 3s"]);
    assert!(listener.accept().is_ok());
}

#[test]
fn a_missing_program_a_plugin_and_a_broken_patch_are_named() {
    let plugin = "apiVersion: example.test/v1\nkind: Maker\nmetadata:\n  name: a\n  annotations: {config.kubernetes.io/function: 'exec: {path: ./make.sh}'}\n";
    let mut repository = Repository::of(&[
        ("plugin/kustomization.yaml", "generators: [maker.yaml]"),
        ("plugin/maker.yaml", plugin),
        ("plugin/make.sh", "#!/bin/sh\ntouch \"$0.ran\"\n"),
        ("secret/kustomization.yaml", &format!("patches: [{{patch: 'stringData: {{token: {PLANTED}}}'}}]")),
    ]);
    let script = repository.folder.path().join("plugin/make.sh");
    std::fs::set_permissions(script, PermissionsExt::from_mode(0o755)).unwrap();
    let text = printed(&repository.check(&["."]));
    assert_says(
        &text,
        &["plugin was built only in part", "has the plugin \"Maker\"", "unable to parse SM or JSON patch"],
    );
    assert!(!text.contains(PLANTED) && !Path::exists(&repository.folder.path().join("plugin/make.sh.ran")), "{text}");
    repository.path = "/nonexistent".to_owned();
    assert_says(&printed(&repository.check(&["secret"])), &["there is no kustomize or kubectl on the PATH"]);
}

#[test]
fn aliases_have_one_limit_for_all_files() {
    let repository = Repository::of(&[]);
    let aliases = format!("a: &a {}\nb: [{}]\n", "x".repeat(12_000), "*a,".repeat(1_000));
    for index in 0..10 {
        let text = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a{index}}}\n{aliases}");
        repository.write(&format!("{index}.yaml"), &text);
    }
    let output = repository.check(&["."]);
    assert_eq!(output.status.code(), Some(2));
    assert_says(&printed(&output), &["9.yaml: the aliases of all files together expand past the limit of 80 MiB"]);
}

#[test]
fn a_run_that_judges_nothing_fails_strict_and_says_why() {
    let repository = Repository::of(&[
        ("notes.yaml", "a: [b"),
        ("chart/Chart.yaml", CHART),
        ("chart/templates/set.yaml", &set_template()),
    ]);
    assert_eq!(repository.check(&["."]).status.code(), Some(0));
    assert_eq!(repository.check(&[".", "--strict"]).status.code(), Some(1));
    let coverage = &repository.report(&["."])["coverage"];
    let skipped: Vec<_> = coverage["skipped"].as_array().unwrap().iter().map(|skipped| &skipped["file"]).collect();
    assert_eq!(skipped, ["chart/Chart.yaml", "chart/templates/set.yaml", "notes.yaml"]);
    assert_eq!(
        (&coverage["installs"], &coverage["rulesNotRun"][0]["need"]),
        (&json!(0), &json!("--snapshot, --cluster or --complete"))
    );
}

#[test]
fn variables_and_generators_have_one_limit_for_all_that_they_add() {
    let limit = "add more than the limit of 64 MiB";
    let data: String = (0..100).map(|index| format!("  k{index}: '- {}'\n", "${A}".repeat(100))).collect();
    let settings = format!("{{path: ./apps, postBuild: {{substitute: {{A: {}}}}}}}", "x".repeat(10_000));
    let repository = Repository::of(&[
        ("cluster/apps.yaml", &flux("apps", &settings)),
        ("apps/a.yaml", &format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n{data}")),
    ]);
    assert_says(&printed(&repository.check(&["."])), &["apps was not built", limit]);

    let long = json!({"name": "a", "text": "x".repeat(100_000)});
    for (elements, text) in [(vec![long], "{{text}}".repeat(1_000)), (vec![json!({}); 100], "x".repeat(1 << 20))] {
        let template = json!({"metadata": {"name": "{{name}}", "annotations": {"a": text}}});
        let set = json!({
            "apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "apps"},
            "spec": {"generators": [{"list": {"elements": elements}}], "template": template},
        });
        let repository = Repository::of(&[("set.json", &set.to_string())]);
        assert_says(&repository.report(&["."])["coverage"]["skipped"].to_string(), &[limit]);
    }
}

#[test]
fn a_chart_that_installs_itself_comes_to_an_end() {
    let child = |suffix: &str| {
        local_application("chart", "").replace("name: local", &format!("name: {{{{ .Release.Name }}}}{suffix}"))
    };
    let repository = Repository::of(&[
        ("app.yaml", &local_application("chart", "")),
        ("chart/Chart.yaml", CHART),
        ("chart/templates/apps.yaml", &(child("a") + &child("b"))),
    ]);
    assert_says(&printed(&repository.check(&["."])), &["leads back to it more than the limit of 4 times"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_build_has_a_limit_on_its_memory() {
    let doubling = r#"{{ $a := "x" }}{{ range until 31 }}{{ $a = print $a $a }}{{ end }}"#;
    let repository = Repository::of(&[
        ("app.yaml", &local_application("chart", "")),
        ("chart/Chart.yaml", CHART),
        ("chart/templates/a.yaml", doubling),
    ]);
    assert_says(&printed(&repository.check(&["."])), &["helm needs more memory than the limit of 1024 MiB"]);
}

#[test]
fn all_builds_together_have_limits_on_their_time_and_their_size() {
    let repository = Repository::of(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", CONFIG_MAP)]);
    let output = repository.check(&[".", "--total-build-timeout", "0"]);
    assert_says(&printed(&output), &["took longer than the --total-build-timeout of 0s"]);

    repository.write("kustomization.yaml", "resources: [large]");
    std::fs::File::create(repository.folder.path().join("large")).unwrap().set_len(2 << 30).unwrap();
    assert_says(&printed(&repository.check(&["."])), &["more than the limit of 1 GiB"]);
}

#[test]
fn a_build_that_needs_a_host_is_a_warning_on_github_and_forecheck_s_own_failure_is_an_error() {
    let repository = Repository::of(&[("kustomization.yaml", "resources: ['https://bases.example.test/a.yaml']")]);
    let output = repository.check(&[".", "-o", "github"]);
    assert_eq!(output.status.code(), Some(0));
    assert_says(&printed(&output), &["::warning title=forecheck::could not check", "--allow-host bases.example.test"]);

    let output = repository.command(&["."]).env("TMPDIR", "/nonexistent").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_says(&printed(&output), &["cannot write to /nonexistent"]);
}
