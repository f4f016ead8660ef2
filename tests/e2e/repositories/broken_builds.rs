//! A build that the repository breaks fails, and one that only forecheck cannot make does not.

use super::{CHART, CONFIG_MAP, Repository, application, deployment, flux, local_application};
use crate::support::{assert_says, printed};

const SCHEMA: &str = r#"{"type": "object", "additionalProperties": false,
    "properties": {"replicas": {"type": "integer"}, "global": {}}}"#;

fn shop(kustomization: &str, more: &[(&str, &str)]) -> Repository {
    let (root, web) = (flux("shop", "{path: ./shop}"), deployment("web", "1Gi"));
    let files = [("prod/shop.yaml", &*root), ("shop/web.yaml", &web), ("shop/kustomization.yaml", kustomization)];
    Repository::committed(&[&files, more].concat())
}

fn chart(template: &str, helm: &str) -> Repository {
    let application = local_application("chart", &format!("helm: {helm}"));
    Repository::committed(&[
        ("app.yaml", &application),
        ("chart/Chart.yaml", CHART),
        ("chart/templates/a.yaml", template),
    ])
}

#[test]
fn a_kustomization_fails_on_the_line_that_breaks_it() {
    let missing = shop("resources:\n- https://bases.example.test/crds.yaml\n- wbe.yaml\n", &[]);
    assert_eq!(missing.findings(&["."]), ["deny release-build-failed shop/kustomization.yaml: - wbe.yaml"]);
    assert_says(&printed(&missing.check(&["."])), &["shop/wbe.yaml does not exist", "Did you mean \"web.yaml\"?"]);
    let twice = shop("resources: [web.yaml, again.yaml]", &[("shop/again.yaml", &deployment("web", "2Gi"))]);
    assert_eq!(twice.findings(&["."]), ["deny release-build-failed shop/again.yaml: apiVersion: apps/v1"]);
    assert_eq!(twice.check(&["."]).status.code(), Some(1));
}

#[test]
fn a_file_that_a_real_checkout_may_have_is_no_fault() {
    let ignored = shop("secretGenerator: [{name: a, envs: [prod.env]}]", &[(".gitignore", "*.env")]);
    let submodule = shop("resources: [../vendor/base]", &[(".gitmodules", "[submodule \"a\"]\n\tpath = vendor\n")]);
    std::fs::create_dir(submodule.folder.path().join("vendor")).unwrap();
    for (repository, reason) in [(ignored, "Git ignores it"), (submodule, "its submodule is not checked out")] {
        let output = repository.check(&["."]);
        assert!(output.status.success(), "{}", printed(&output));
        assert_says(&printed(&output), &["could not check", reason]);
    }
}

#[test]
fn the_local_part_of_a_build_is_judged_and_is_in_doubt_only_if_the_rest_may_change_it() {
    let remote = "resources: ['https://bases.example.test/crds.yaml', web.yaml]\n";
    let plugin = ("shop/plugin.yaml", "{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: a}}");
    for (kustomization, action) in [
        (remote.to_owned(), "deny"),
        ("resources: [web.yaml]\ngenerators: [plugin.yaml]\nhelmCharts: [{name: a}]".to_owned(), "deny"),
        ("resources: [web.yaml]\ntransformers: [plugin.yaml]".to_owned(), "warn"),
        (format!("{remote}patches: [{{patch: '{CONFIG_MAP}'}}]"), "warn"),
    ] {
        let repository = shop(&kustomization, &[plugin]);
        repository.write("shop/web.yaml", &deployment("web", "512MB"));
        assert_eq!(repository.findings(&["."]), [format!("{action} release-invalid shop/web.yaml: memory: 512MB")]);
        assert_says(&printed(&repository.check(&["."])), &["Not judged in full: 1 build.", "built only in part"]);
    }
}

#[test]
fn a_template_fails_unless_the_cluster_may_mend_it() {
    let unclosed = chart("a: 1\n{{- end }\n", "{}");
    assert_eq!(unclosed.findings(&["."]), ["deny release-build-failed chart/templates/a.yaml: {{- end }"]);
    let required = chart("{{ required \"set a host\" .Values.host }}", "{}");
    assert_says(&printed(&required.check(&["."])), &["error[release-build-failed]", "set a host", "app.yaml"]);
    let asking =
        chart("{{ if not (.Capabilities.APIVersions.Has \"a.test/v1\") }}{{ fail \"no CRD\" }}{{ end }}", "{}");
    assert!(asking.findings(&["."]).is_empty());
    let budget = "apiVersion: policy/{{ if .Capabilities.APIVersions.Has \"policy/v1/PodDisruptionBudget\" }}v1\
        {{ else }}v1beta1{{ end }}\nkind: PodDisruptionBudget\nmetadata: {name: a}";
    assert!(chart(budget, "{}").findings(&["."]).is_empty());
}

#[test]
fn values_are_held_to_the_schema_as_the_deployer_would() {
    let findings = |helm: &str, schema: &str| {
        let repository = chart(CONFIG_MAP, helm);
        repository.write("chart/values.schema.json", schema);
        repository.write("chart/prod.yaml", "global: {}\nreplicas: three\n");
        repository.findings(&["."])
    };
    assert_eq!(findings("{valuesObject: {replcias: 3}}", SCHEMA), ["deny release-build-failed app.yaml: replcias: 3"]);
    assert_eq!(
        findings("{valueFiles: [prod.yaml]}", SCHEMA),
        ["deny release-build-failed chart/prod.yaml: replicas: three"]
    );
    assert_eq!(findings("{valueFiles: [prd.yaml]}", SCHEMA), ["deny release-build-failed app.yaml: - prd.yaml"]);
    assert!(findings("{valueFiles: [prd.yaml], ignoreMissingValueFiles: true}", SCHEMA).is_empty());
    assert!(findings("{valuesObject: {replcias: 3}, skipSchemaValidation: true}", SCHEMA).is_empty());
    assert!(findings("{valuesObject: {replicas: '${COUNT}'}}", SCHEMA).is_empty());
    assert!(findings("{valuesObject: {replcias: 3}}", r#"{"$ref": "file:///nonexistent/schema.json"}"#).is_empty());
}

#[test]
fn one_broken_base_is_one_finding_however_many_applications_have_it() {
    let of = |name: &str| application(name, "{source: {repoURL: 'https://git.example.test/infra', path: shop}}");
    let applications = ["a", "b", "c"].map(of).concat();
    let repository =
        Repository::committed(&[("apps.yaml", &applications), ("shop/kustomization.yaml", "resources: [a.yaml]")]);
    assert_says(&printed(&repository.check(&["."])), &["The same goes for 2 other installs.", ": 1 denial."]);
}

#[test]
fn a_chart_of_applications_is_followed_for_each_environment() {
    let template = local_application("shop/STAGE", "").replace("STAGE", "{{ .Values.stage }}");
    let repository = Repository::committed(&[
        ("root/Chart.yaml", CHART),
        ("root/templates/shop.yaml", &template),
        ("root/values-prod.yaml", "stage: prod"),
        ("root/values-staging.yaml", "stage: staging"),
        ("shop/prod/web.yaml", &deployment("web", "1GB")),
        ("shop/staging/web.yaml", &deployment("web", "1Gi")),
    ]);
    assert_eq!(repository.findings(&["."]), ["deny release-invalid shop/prod/web.yaml: memory: 1GB [values-prod]"]);
}

#[test]
fn a_custom_resource_beside_the_release_that_brings_its_crd_is_a_deadlock() {
    let crd = crate::support::objects::fixture_text("topic-crd.yaml");
    let release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, namespace: shop},
        spec: {chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}}}}";
    let topic = "{apiVersion: differential.example.test/v1, kind: Topic, metadata: {name: a, namespace: shop}}";
    let more = [
        ("shop/release.yaml", release),
        ("shop/topic.yaml", topic),
        ("chart/Chart.yaml", CHART),
        ("chart/crds/a.yaml", &crd),
    ];
    let output = shop("resources: [release.yaml, topic.yaml]", &more).check(&["."]);
    assert_says(&printed(&output), &["warning[release-build-failed]: the CRD of Topic comes with HelmRelease shop/a"]);
}
