//! Flux's clusters and HelmReleases, and what it does to a folder besides building it.

use serde_json::json;

use super::{Repository, controller, flux, set};
use crate::support::{assert_says, printed};

#[test]
fn common_metadata_is_applied_and_ignored_files_are_not() {
    let labels = "commonMetadata: {labels: {app.kubernetes.io/version: 0.14.2}}";
    let repository = Repository::of(&[
        ("cluster/all.yaml", &(flux("arc", "{path: ./arc}") + &flux("apps", &format!("{{path: ./apps, {labels}}}")))),
        ("arc/controller.yaml", &controller("0.14.2")),
        ("apps/set.yaml", &set("0.13.1", "{}")),
        ("apps/old/set.yaml", &set("0.14.2", "{minRunners: 5, maxRunners: 1}").replace("name: runners", "name: old")),
        (".sourceignore", "/apps/old/\n"),
    ]);
    assert_eq!(repository.findings(&["."]), [""; 0]);
    assert_says(&repository.report(&["."])["coverage"]["skipped"].to_string(), &["apps/old/set.yaml", ".sourceignore"]);
    repository.write(".sourceignore", "*\n!*.yaml\n");
    assert_eq!(repository.findings(&["."]), ["deny arc-runner-bounds apps/old/set.yaml: minRunners: 5"]);

    let labelled = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  \
        path: ./apps\n  commonMetadata:\n    annotations:\n    labels: {app.kubernetes.io/version: 0.12.0}\n";
    repository.write("cluster/all.yaml", &format!("{labelled}{}", flux("arc", "{path: ./arc}")));
    let expected = "deny arc-version-mismatch cluster/all.yaml: labels: {app.kubernetes.io/version: 0.12.0}";
    assert!(repository.findings(&["."]).contains(&expected.to_owned()));
}

#[test]
fn a_flux_instance_applies_its_folder_as_one_cluster() {
    let instance = "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {name: flux, namespace: flux-system}\n\
        spec: {sync: {kind: GitRepository, url: 'https://git.example.test/infra', path: clusters/prod}}\n";
    let repository = Repository::of(&[
        ("clusters/prod/flux-system/instance.yaml", instance),
        ("clusters/prod/infra/ks.yaml", &flux("arc", "{path: ./arc}")),
        ("clusters/prod/apps/ks.yaml", &flux("apps", "{path: ./apps}")),
        ("arc/controller.yaml", &controller("0.14.2")),
        ("apps/set.yaml", &set("0.13.1", "{}")),
    ]);
    let expected = "deny arc-version-mismatch apps/set.yaml: app.kubernetes.io/version: \"0.13.1\"";
    assert!(repository.findings(&["."]).contains(&expected.to_owned()));
}

#[test]
fn a_path_that_the_repository_lacks_is_a_failed_build_unless_the_source_is_another() {
    let elsewhere = flux("shop", "{path: ./deploy, sourceRef: {name: shop}}");
    let repository = Repository::of(&[("cluster/shop.yaml", &elsewhere)]);
    assert_eq!(repository.check(&[".", "--strict"]).status.code(), Some(0));

    // The source of that name may be another repository's, until this one shows it.
    repository.write("cluster/apps.yaml", &flux("apps", "{path: ./aps}"));
    assert_eq!(repository.check(&[".", "--strict"]).status.code(), Some(0));
    let source = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, \
        metadata: {name: flux-system, namespace: flux-system}, spec: {url: 'https://git.example.test/ours/infra'}}";
    repository.write("cluster/source.yaml", source);
    repository.write(".git/config", "url = git@git.example.test:theirs/infra.git");
    assert_eq!(repository.check(&[".", "--strict"]).status.code(), Some(0));

    repository.write(".git/config", "url = git@git.example.test:ours/infra.git");
    let output = repository.check(&[".", "--strict"]);
    assert_eq!(output.status.code(), Some(1));
    assert_says(&printed(&output), &["the build fails, because its path \"./aps\" is not in the repository"]);
}

#[test]
fn what_a_kustomization_leaves_out_is_neither_a_cluster_nor_a_refusal() {
    let repository = Repository::of(&[
        ("cluster/apps.yaml", &flux("apps", "{path: ./apps}")),
        ("apps/kustomization.yaml", "resources: [shop.yaml]"),
        ("apps/shop.yaml", &flux("shop", "{path: ./shop}")),
        ("apps/retired.yaml", &flux("retired", "{path: ./retired}")),
        ("apps/broken.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata\ndata: {}\n"),
        ("apps/claims/size_patch.yaml", "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}"),
        ("shop/settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}"),
        ("cluster/namespace.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}"),
    ]);
    let report = repository.report(&[".", "--complete"]);
    assert_eq!((&report["findings"], &report["coverage"]["clusters"]), (&json!([]), &json!(["cluster"])), "{report:#}");
    assert_says(&report["coverage"]["skipped"].to_string(), &["apps/broken.yaml", "unlisted file"]);
    assert_eq!(repository.check(&["apps/broken.yaml"]).status.code(), Some(2));
}

#[test]
fn files_that_define_one_kustomization_share_the_rest_of_their_folder() {
    let repository = Repository::of(&[
        ("flux/prod.yaml", &flux("apps", "{path: ./apps/prod}")),
        ("flux/staging.yaml", &flux("apps", "{path: ./apps/staging}")),
        ("flux/arc.yaml", &flux("arc", "{path: ./arc}")),
        ("arc/controller.yaml", &controller("0.14.2")),
        ("apps/prod/set.yaml", &set("0.13.1", "{}")),
        ("apps/staging/set.yaml", &set("0.14.2", "{}")),
    ]);
    let findings = repository.findings(&["."]);
    assert!(!findings.is_empty() && findings.iter().all(|finding| finding.ends_with("[flux/prod]")), "{findings:?}");
}

#[test]
fn flux_clusters_stay_apart_with_their_own_variables() {
    let apps = flux(
        "apps",
        "{path: ./apps, targetNamespace: ci, postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}}",
    );
    let settings = |version: &str| {
        format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings, namespace: flux-system}}, data: {{ARC: {version}}}}}"
        )
    };
    let repository = Repository::of(&[
        ("apps/set.yaml", &set("${ARC}", "{}")),
        ("arc/controller.yaml", &controller("0.14.2")),
        ("clusters/prod/apps.yaml", &(apps.clone() + &flux("arc", "{path: ./arc}"))),
        ("clusters/prod/vars/settings.yaml", &settings("0.13.1")),
        ("clusters/staging/apps.yaml", &(apps + &flux("arc", "{path: ./arc}"))),
        ("clusters/staging/settings.yaml", &settings("0.14.2")),
        // `flux bootstrap` has a cluster's folder apply itself.
        ("clusters/staging/flux-system/kustomization.yaml", "resources: [sync.yaml]"),
        ("clusters/staging/flux-system/sync.yaml", &flux("flux-system", "{path: ./clusters/staging}")),
    ]);
    let report = repository.report(&["."]);
    assert_eq!(report["coverage"]["clusters"].as_array().unwrap().len(), 2, "{report:#}");
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["clusters"] == json!(["clusters/prod"])), "{report:#}");
    let mismatch = findings.iter().find(|finding| finding["rule"] == "arc-version-mismatch").unwrap();
    assert_eq!((&mismatch["file"], &mismatch["namespace"]), (&json!("apps/set.yaml"), &json!("ci")));
    assert_eq!(mismatch["install"], "Flux Kustomization flux-system/apps");
    assert_eq!(repository.check(&["clusters/staging"]).status.code(), Some(0));
    assert_eq!(repository.check(&["clusters/prod"]).status.code(), Some(1));
}

#[test]
fn a_helm_release_s_findings_point_at_its_generated_values_and_its_source() {
    let release = |name: &str, chart: &str, tag: &str, rest: &str| {
        format!(
            "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {{name: {name}}}\nspec:\n  url: oci://ghcr.io/actions/actions-runner-controller-charts/{chart}\n  ref:\n    tag: {tag}\n\
             ---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec: {{chartRef: {{kind: OCIRepository, name: {name}}}, {rest}}}\n"
        )
    };
    let generator = "configMapGenerator: [{name: values, files: [values.yaml=runners.yaml], options: {disableNameSuffixHash: true}}]";
    let repository = Repository::of(&[
        ("kustomization.yaml", &format!("namespace: arc\nresources: [controller.yaml, set.yaml]\n{generator}")),
        ("controller.yaml", &release("arc", "gha-runner-scale-set-controller", "0.14.2", "")),
        (
            "set.yaml",
            &release("runners", "gha-runner-scale-set", "0.13.1", "valuesFrom: [{kind: ConfigMap, name: values}]"),
        ),
        ("runners.yaml", "githubConfigSecret: github-token\ngithubConfigUrl: github.com/example-org\n"),
    ]);
    let mut findings = repository.findings(&["."]);
    findings.sort();
    assert_eq!(
        findings,
        [
            "deny arc-config-url runners.yaml: githubConfigUrl: github.com/example-org",
            "deny arc-version-mismatch set.yaml: tag: 0.13.1"
        ]
    );
}
