//! The ways in which Applications are made, and get their settings.

use super::{ARC_CHARTS, CHART, Repository, application, controller, set, set_template};
use crate::support::{assert_says, printed};

const URL: &str = "'https://git.example.test/infra'";
const SET_VALUES: &str = "{githubConfigUrl: 'https://github.com/example-org', githubConfigSecret: github-token, \
    controllerServiceAccount: {name: arc, namespace: arc}}";

fn local(name: &str, path: &str) -> String {
    application(name, &format!("{{source: {{repoURL: {URL}, path: {path}}}}}"))
}

fn arc_controller(version: &str, helm: &str) -> String {
    let chart = format!(
        "{{repoURL: {ARC_CHARTS}, chart: gha-runner-scale-set-controller, targetRevision: {version}, helm: {helm}}}"
    );
    let options = "syncPolicy: {syncOptions: [ServerSideApply=true]}";
    application("arc", &format!("{{sources: [{chart}, {{repoURL: {URL}, ref: values}}], {options}}}"))
}

fn arc_set(version: &str) -> String {
    let chart = format!("repoURL: {ARC_CHARTS}, chart: gha-runner-scale-set, targetRevision: {version}");
    application("runners", &format!("{{source: {{{chart}, helm: {{valuesObject: {SET_VALUES}}}}}}}"))
}

fn application_set(generator: &str, source: &str, namespace: &str) -> String {
    let destination = format!("{{name: in-cluster, namespace: '{namespace}'}}");
    let template = format!(
        "{{metadata: {{name: '{namespace}'}}, spec: {{destination: {destination}, source: {{repoURL: {URL}, {source}}}}}}}"
    );
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: apps}}\n\
         spec: {{generators: [{generator}], template: {template}}}"
    )
}

#[test]
fn a_value_file_that_is_empty_or_may_be_missing_hides_nothing() {
    let helm = "{valueFiles: [$values/values/arc.yaml, $values/values/prod.yaml], ignoreMissingValueFiles: true}";
    let repository = Repository::of(&[
        ("apps.yaml", &(arc_controller("0.14.2", helm) + &arc_set("0.13.1"))),
        ("values/arc.yaml", "# Nothing yet.\n"),
    ]);
    assert_eq!(repository.findings(&["."]), ["deny arc-version-mismatch apps.yaml: targetRevision: \"0.13.1\""]);
}

#[test]
fn roots_of_one_name_are_for_different_clusters() {
    let repository = Repository::of(&[
        ("bootstrap/prod.yaml", &local("root", "clusters/prod")),
        ("bootstrap/staging.yaml", &local("root", "clusters/staging")),
        ("clusters/prod/arc.yaml", &(arc_controller("0.13.1", "{}") + &arc_set("0.13.1"))),
        ("clusters/staging/arc.yaml", &(arc_controller("0.14.2", "{}") + &arc_set("0.13.1"))),
    ]);
    assert_eq!(
        repository.findings(&["."]),
        ["deny arc-version-mismatch clusters/staging/arc.yaml: targetRevision: \"0.13.1\" [staging]"]
    );
}

#[test]
fn the_image_updater_s_file_beats_the_kustomization() {
    let repository = Repository::of(&[
        ("apps.yaml", &local("arc", "arc")),
        ("arc/kustomization.yaml", "resources: [controller.yaml, set.yaml]"),
        ("arc/controller.yaml", &controller("0.13.1")),
        ("arc/set.yaml", &set("0.14.2", "{}")),
        (
            "arc/.argocd-source-other.yaml",
            "kustomize: {images: ['ghcr.io/actions/gha-runner-scale-set-controller:0.14.2']}",
        ),
    ]);
    assert_eq!(repository.check(&["."]).status.code(), Some(1));
    repository.write("arc/.argocd-source-arc.yaml", &repository.read("arc/.argocd-source-other.yaml"));
    assert_eq!(repository.findings(&["."]), [""; 0]);

    // A `sources` that lacks its dash is no list, so `source` holds.
    repository.write(
        "apps.yaml",
        &application("arc", &format!("{{source: {{repoURL: {URL}, path: arc}}, sources: {{a: b}}}}")),
    );
    assert_eq!(repository.findings(&["."]), [""; 0]);
}

#[test]
fn a_git_generator_makes_an_application_of_each_folder() {
    let generator =
        format!("{{git: {{repoURL: {URL}, directories: [{{path: 'apps/*'}}, {{path: apps/old, exclude: true}}]}}}}");
    let broken = set("0.14.2", "{minRunners: 5, maxRunners: 1}");
    for (path, name) in [("{{path}}", "{{path.basename}}"), ("{{ .path.path }}", "{{ index .path.segments 1 }}")] {
        let repository = Repository::of(&[
            ("apps.yaml", &application_set(&generator, &format!("path: '{path}'"), name)),
            ("apps/linux/set.yaml", &broken),
            ("apps/old/set.yaml", &broken),
        ]);
        let report = repository.report(&["."]);
        let findings = report["findings"].as_array().unwrap().iter();
        let mut namespaces: Vec<_> = findings.map(|finding| finding["namespace"].as_str().unwrap()).collect();
        namespaces.sort();
        namespaces.dedup();
        assert_eq!(namespaces, ["default", "linux"], "{report:#}");
    }
}

#[test]
fn a_folder_is_not_denied_for_what_an_unfollowed_set_may_patch() {
    let repository = Repository::of(&[
        ("runners/kustomization.yaml", "resources: [set.yaml]"),
        ("runners/set.yaml", &set("0.14.2", "{githubConfigUrl: nowhere}")),
    ]);
    for (source, action) in
        [("path: runners", "deny"), ("path: runners, kustomize: {patches: [{patch: '{{a}}'}]}", "warn")]
    {
        repository.write("apps.yaml", &application_set("{clusters: {}}", source, "{{name}}"));
        let expected = format!("{action} arc-config-url runners/set.yaml: githubConfigUrl: nowhere");
        assert_eq!(repository.findings(&["."]), [expected]);
    }
}

#[test]
fn a_manifest_that_is_applied_as_it_stands_is_not_taken_for_a_template() {
    let alert =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: alerts}\ndata:\n  summary: {{ $labels.pod }} is down\n";
    let repository = Repository::of(&[("apps.yaml", &local("alerts", "alerts")), ("alerts/all.yaml", alert)]);
    let output = repository.check(&[".", "--strict"]);
    assert_eq!(output.status.code(), Some(1));
    assert_says(&printed(&output), &["this file is applied as it stands, and cannot be read at line 5"]);
}

#[test]
fn a_finding_points_at_the_parameter_that_sets_the_value() {
    let source = format!("{{repoURL: {URL}, path: runners, helm: {{parameters: [{{name: least, value: '20'}}]}}}}");
    let repository = Repository::of(&[
        ("apps.yaml", &application("runners", &format!("{{source: {source}}}"))),
        ("runners/Chart.yaml", CHART),
        ("runners/values.yaml", "least: 1"),
        ("runners/templates/set.yaml", &set_template()),
    ]);
    assert_eq!(repository.findings(&["."]), ["deny arc-runner-bounds apps.yaml: value: \"20\""]);
}

#[test]
fn an_application_set_renders_a_local_chart_for_each_destination() {
    let template = "{metadata: {name: 'runners-{{name}}'}, spec: {destination: {name: '{{name}}', namespace: ci}, source: {repoURL: 'https://git.example.test/infra', path: charts/runners, helm: {valueFiles: ['../../values/{{name}}.yaml']}}}}";
    let generators = "[{list: {elements: [{name: east}, {name: west}]}}, {clusters: {}}]";
    let repository = Repository::of(&[
        (
            "charts/runners/Chart.yaml",
            &format!("{CHART}dependencies: [{{name: common, version: 1.0.0, repository: 'file://../common'}}]"),
        ),
        ("charts/common/Chart.yaml", &CHART.replace("runners", "common")),
        ("charts/runners/values.yaml", "least: 1"),
        ("charts/runners/templates/set.yaml", &set_template()),
        ("values/east.yaml", "least: 2"),
        ("values/west.yaml", "# The busy one.\nleast: 20"),
        (
            "set.yaml",
            &format!(
                "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: runners}}\nspec: {{generators: {generators}, template: {template}}}"
            ),
        ),
    ]);
    assert_eq!(repository.findings(&["."]), ["deny arc-runner-bounds values/west.yaml: least: 20 [west]"]);
    let skipped = &repository.report(&["."])["coverage"]["skipped"];
    assert_says(&skipped.to_string(), &["set.yaml", "a generator other than a plain list"]);
    assert_eq!(repository.findings(&["charts/runners", "-f", "values/east.yaml", "-f", "values/west.yaml"]).len(), 1);
    assert_eq!(repository.findings(&["charts/runners", "-f", "values/west.yaml", "-f", "values/east.yaml"]).len(), 0);
}

#[test]
fn arc_s_charts_are_judged_through_value_files_and_umbrella_charts() {
    let registry = ARC_CHARTS;
    let sources = format!(
        "{{sources: [{{repoURL: {registry}, chart: gha-runner-scale-set, targetRevision: 0.14.2, helm: {{valueFiles: [$values/runners.yaml]}}}}, {{repoURL: 'https://git.example.test/infra', ref: values}}]}}"
    );
    let values = "githubConfigUrl: https://github.com/example-org\ngithubConfigSecret: github-token\ncontrollerServiceAccount: {name: arc, namespace: arc}\n";
    let umbrella = |chart: &str, version: &str| {
        format!("{CHART}dependencies:\n- name: {chart}\n  version: {version}\n  repository: oci://{registry}\n")
    };
    let local = |path: &str| {
        format!(
            "{{source: {{repoURL: 'https://git.example.test/infra', path: {path}}}, syncPolicy: {{syncOptions: [ServerSideApply=true]}}}}"
        )
    };
    let repository = Repository::of(&[
        (
            "apps.yaml",
            &[application("runners", &sources), application("arc", &local("arc")), application("old", &local("old"))]
                .concat(),
        ),
        ("runners.yaml", &format!("{values}minRunners: 5\nmaxRunners: 1\n")),
        ("arc/Chart.yaml", &umbrella("gha-runner-scale-set-controller", "0.14.2")),
        ("old/Chart.yaml", &umbrella("gha-runner-scale-set", "0.12.1")),
        ("old/values.yaml", &format!("gha-runner-scale-set:\n  {}", values.replace('\n', "\n  "))),
    ]);
    assert_eq!(
        repository.findings(&["."]),
        [
            "deny arc-runner-bounds runners.yaml: minRunners: 5",
            "deny arc-version-mismatch old/Chart.yaml: version: 0.12.1"
        ]
    );
}
