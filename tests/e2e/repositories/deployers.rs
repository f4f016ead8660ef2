//! Builds and renders are given what the deployer gives them.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use super::{CHART, Repository, application, controller, flux, local_application, set, set_template};
use crate::cli::json_of;
use crate::support::{Lab, Scene, assert_says, printed, project};

/// What is said about the built objects, which quotes their names, versions, bounds and URLs.
fn messages(report: &Value) -> BTreeSet<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|finding| format!("{} {} {}", finding["rule"], finding["object"], finding["message"])).collect()
}

#[test]
fn a_folder_is_built_as_flux_builds_it() {
    assert!(Command::new(project("tests/lab/tools.sh")).arg("flux").output().unwrap().status.success());
    let image =
        |tag: &str| format!("images: [{{name: ghcr.io/actions/gha-runner-scale-set-controller, newTag: {tag}}}]");
    let patch = |kind: &str, path: &str, value: &str| {
        format!(
            "patches: [{{target: {{kind: {kind}}}, patch: '[{{\"op\": \"add\", \"path\": \"{path}\", \"value\": {value}}}]'}}]"
        )
    };
    let most = |count: &str| patch("AutoscalingRunnerSet", "/spec/maxRunners", count);
    let replacement = "replacements: [{source: {kind: ConfigMap, fieldPath: data.url}, \
        targets: [{select: {kind: AutoscalingRunnerSet}, fieldPaths: [spec.githubConfigUrl]}]}]";
    let mut outcomes = BTreeSet::new();
    for (own, of_flux) in [
        (image("0.13.1"), image("0.12.1")),
        ("namePrefix: own-".to_owned(), "namePrefix: flux-, nameSuffix: -b".to_owned()),
        ("namespace: own".to_owned(), "targetNamespace: shop, components: [../small]".to_owned()),
        (most("3"), "components: [../small]".to_owned()),
        (most("3"), most("4")),
        (replacement.to_owned(), patch("ConfigMap", "/data/url", "\"patched\"")),
        (replacement.to_owned(), "postBuild: {substitute: {URL: substituted}}".to_owned()),
    ] {
        let repository = Repository::of(&[
            ("cluster/apps.yaml", &flux("apps", &format!("{{path: ./apps, interval: 1m, prune: true, {of_flux}}}"))),
            ("apps/kustomization.yaml", &format!("resources: [set.yaml, controller.yaml, settings.yaml]\n{own}")),
            ("apps/set.yaml", &set("0.14.2", "{minRunners: 50, maxRunners: 1}")),
            ("apps/controller.yaml", &controller("0.14.2")),
            (
                "apps/settings.yaml",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {url: '${URL}'}}",
            ),
            ("small/kustomization.yaml", &format!("kind: Component\n{}", most("2"))),
        ]);
        let mut build = Lab::tool("flux");
        build.args("build kustomization apps --path apps --kustomization-file cluster/apps.yaml --dry-run".split(' '));
        let built = build.current_dir(&repository.folder).output().unwrap();
        assert!(built.status.success(), "{}", printed(&built));
        let own_messages = messages(&repository.report(&["."]));
        repository.write(".built.yaml", &built.stdout);
        assert_eq!(own_messages, messages(&repository.report(&[".built.yaml"])), "{of_flux}");
        assert!(outcomes.insert(own_messages), "{of_flux} shows nothing new");
    }
}

#[test]
fn a_pinned_revision_is_read_from_git_and_never_edited() {
    let pinned = |revision: &str| {
        let source = |path, revision| {
            format!(
                "{{source: {{repoURL: 'https://git.example.test/infra', path: {path}, targetRevision: {revision}}}}}"
            )
        };
        application("arc", &source("arc", revision)) + &application("sets", &source("sets", "HEAD"))
    };
    let repository =
        Repository::of(&[("arc/controller.yaml", &controller("0.13.1")), ("sets/set.yaml", &set("", "{}"))]);
    for command in ["init -q -b trunk", "add -A", "commit -qm first", "tag v1", "branch behind"] {
        repository.git(command);
    }
    repository.write("arc/controller.yaml", &controller("0.14.2"));
    repository.git("commit -qam second");
    for (revision, label) in [("v1", "0.13.1"), ("trunk", "0.14.2"), ("v2", ""), ("behind", "")] {
        repository.write("argo/apps.yaml", &pinned(revision));
        repository.write("sets/set.yaml", &set("", "{}"));
        let output = repository.check(&[".", "--fix"]);
        assert!(output.status.success(), "{}", printed(&output));
        let written =
            ["0.13.1", "0.14.2"].into_iter().find(|version| repository.read("sets/set.yaml").contains(version));
        assert_eq!(written.unwrap_or_default(), label, "{revision}: {}", printed(&output));
        if label.is_empty() {
            assert_says(&printed(&output), &["in doubt"]);
        }
    }
    repository.write("argo/apps.yaml", &pinned("v1"));
    repository.write("sets/set.yaml", &set("0.14.2", "{}"));
    assert_says(&repository.report(&["."]).to_string(), &["arc/controller.yaml@v1", r#""action":"deny""#]);
}

#[test]
fn argo_cd_s_settings_decide_between_a_kustomization_and_a_chart() {
    let repository = Repository::of(&[
        ("apps/Chart.yaml", CHART),
        ("apps/values.yaml", "least: 50"),
        ("apps/templates/set.yaml", &set_template()),
        ("apps/kustomization.yaml", "resources: [set.yaml]"),
        ("apps/set.yaml", &set("0.14.2", "{}")),
    ]);
    for (settings, denials) in [("directory: {recurse: false}", 0), ("helm: {}", 0), ("helm: {releaseName: a}", 1)] {
        repository.write("app.yaml", &local_application("apps", settings));
        assert_eq!(repository.findings(&["."]).len(), denials, "{settings}");
    }
}

#[test]
fn a_chart_gets_the_values_that_argo_cd_gives_it() {
    let template = set_template().replace("name: runners", "name: runners-{{ .Values.build }}");
    let repository = Repository::of(&[
        ("chart/Chart.yaml", CHART),
        ("chart/values.yaml", "{least: 50, build: a}"),
        ("chart/templates/set.yaml", &template),
        ("chart/prod/a.yaml", "least: 40"),
        ("chart/prod/b.yaml", "least: 30"),
        ("chart/local.yaml", "least: 20"),
        ("chart/build.txt", "file"),
    ]);
    for (helm, expected) in [
        ("valueFiles: [prod/*.yaml]", "30"),
        ("valueFiles: [prod/*.yaml, prod/a.yaml]", "40"),
        ("valueFiles: [$ARGOCD_APP_NAME.yaml, absent/*.yaml], ignoreMissingValueFiles: true", "20"),
        ("parameters: [{name: build, value: '20260115'}]", "runners-20260115"),
        ("fileParameters: [{name: build, path: build.txt}]", "runners-file"),
    ] {
        repository.write("app.yaml", &local_application("chart", &format!("helm: {{{helm}}}")));
        let finding = repository.report(&["."])["findings"][0].take();
        assert_eq!(finding["action"], "deny", "{helm}: {finding}");
        assert_says(&format!("{} {}", finding["object"], finding["message"]), &[expected]);
    }
}

#[test]
fn a_chart_gets_the_values_that_flux_gives_it() {
    let release = |more: &str| {
        format!(
            "{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {{name: shop}}, spec: {more}}}\n---\n\
             {{apiVersion: v1, kind: ConfigMap, metadata: {{name: build}}, data: {{quoted: '\"3\"'}}}}"
        )
        .replace("CHART", "chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}")
    };
    let template = set_template().replace("name: runners", "name: runners-{{ .Values.build | default 0 }}");
    let repository = Repository::of(&[
        ("chart/Chart.yaml", CHART),
        ("chart/values.yaml", "{least: 50, build: 1}"),
        ("chart/prod.yaml", "least: 40"),
        ("chart/templates/set.yaml", &template),
    ]);
    let from_key = "valuesFrom: [{kind: ConfigMap, name: build, valuesKey: quoted, targetPath: build}]";
    let rename =
        r#"{target: {name: runners-1}, patch: '[{"op": "replace", "path": "/metadata/name", "value": "patched"}]'}"#;
    for (spec, name) in [
        ("{chart: {spec: {CHART, valuesFiles: [chart/prod.yaml]}}}".to_owned(), "runners-0"),
        (format!("{{chart: {{spec: {{CHART}}}}, {from_key}}}"), "runners-3"),
        (format!("{{chart: {{spec: {{CHART}}}}, postRenderers: [{{kustomize: {{patches: [{rename}]}}}}]}}"), "patched"),
    ] {
        repository.write("release.yaml", &release(&spec));
        assert_says(&repository.report(&["."])["findings"][0]["object"].to_string(), &[name]);
    }
}

#[test]
fn a_chart_is_rendered_for_the_cluster_s_version_and_apis() {
    let scene = Scene::new();
    let version = scene.lab.call("GET", "/version", &Value::Null).body["minor"].as_str().unwrap().to_owned();
    let name = r#"Bad-{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}"#;
    let chart = scene.chart("shop", &format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n"));
    let mut check = Lab::tool(crate::support::FORECHECK);
    check.args(["check", &chart, "-f", &scene.file("values.yaml", ""), "--cluster", "-o", "json"]);
    let report = json_of(&check.env("KUBECONFIG", scene.lab.dir.join("kubeconfig")).output().unwrap());
    assert_says(&report["findings"].to_string(), &[&format!("Bad-{version}-true")]);
}
