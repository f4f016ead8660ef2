//! A Codefresh runtime and the Argo CD that it names, under the real helm.

use serde_json::Value;

use crate::support::objects::{PLANTED, fixture, fixture_text, hook, merged, one, runtime_values};
use crate::support::{Scene, assert_says, project};

const WRONG_SERVICE: &str = "--set=global.external-argo-cd.server.svc=argocd";

fn chart() -> String {
    project("tests/fixtures/charts/runtime").to_str().unwrap().to_owned()
}

fn external(block: &str) -> Value {
    hook(&runtime_values(&format!("global: {{external-argo-cd: {block}}}")))
}

/// A chart that has the runtime as its dependency `rt`, and `template` of its own.
fn umbrella(scene: &Scene, template: &str) -> String {
    let path = scene.chart("platform", template);
    let dependencies = "[{name: gitops-runtime, version: 0.22.2, alias: rt}]";
    scene.file(
        "platform/Chart.yaml",
        format!("{{apiVersion: v2, name: platform, version: 1.0.0, dependencies: {dependencies}}}"),
    );
    for file in ["Chart.yaml", "values.yaml", "templates/hook.yaml", "templates/addresses.yaml"] {
        scene.file(&format!("platform/charts/gitops-runtime/{file}"), fixture_text(&format!("charts/runtime/{file}")));
    }
    path
}

#[test]
fn a_denied_install_leaves_nothing_and_the_release_then_lives_its_whole_life() {
    let scene = Scene::with_argo_cd();
    let said = scene.fails("helm", &["install", "cf", &chart(), WRONG_SERVICE]);
    assert_says(&said, &["codefresh-argocd-service", "Set it to \"argocd-server\""]);
    assert!(!said.contains(PLANTED));
    assert_says(&scene.succeeds("kubectl", &["get", "secrets,configmaps", "-l", "owner=helm"]), &["No resources"]);

    assert!(!scene.succeeds("helm", &["install", "cf", &chart()]).contains("codefresh-"));
    scene.fails("helm", &["upgrade", "cf", &chart(), WRONG_SERVICE]);
    scene.succeeds("helm", &["upgrade", "cf", &chart()]);
    scene.delete(&fixture("argo-cd.yaml")[0]).admitted();
    scene.succeeds("helm", &["rollback", "cf", "1"]);
    scene.succeeds("helm", &["uninstall", "cf"]);
}

#[test]
fn aliases_and_skipped_validation_hide_nothing() {
    let scene = Scene::with_argo_cd();
    let umbrella = umbrella(&scene, "");
    for (chart, skip) in [
        (&chart(), "--set=installer.skipValidation=true"),
        (&umbrella, "--set=rt.installer.skipValidation=false"),
        (&umbrella, "--set=rt.installer.skipValidation=true"),
    ] {
        assert_says(&scene.fails("helm", &["install", "cf", chart, skip, WRONG_SERVICE]), &["no Service \"argocd\""]);
        assert!(!scene.succeeds("helm", &["install", "cf", chart, skip]).contains("codefresh-argocd-service"));
        scene.succeeds("helm", &["uninstall", "cf"]);
    }
}

#[test]
fn services_of_the_same_release_count_as_present_at_the_hook_too() {
    let scene = Scene::new();
    let said = scene.succeeds("helm", &["install", "cf", &umbrella(&scene, &fixture_text("argo-cd.yaml"))]);
    assert!(!said.contains("codefresh-"), "{said}");
}

#[test]
fn a_skip_anywhere_in_the_release_covers_its_hook() {
    let scene = Scene::with_argo_cd();
    let skip = "--set=forecheck.skip=codefresh-argocd-service";
    scene.succeeds("helm", &["install", "cf", &umbrella(&scene, ""), WRONG_SERVICE, skip]);
    scene.succeeds("helm", &["uninstall", "cf"]);
    let marked = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {forecheck.dev/skip: codefresh-argocd-service}}}";
    scene.succeeds("helm", &["install", "cf", &umbrella(&scene, marked), WRONG_SERVICE]);
}

#[test]
fn the_newer_schema_has_other_defaults() {
    let scene = Scene::with_argo_cd();
    let values = |block: &str| {
        hook(&runtime_values(&format!("global: {{external-argo-cd: null, integrations: {{argo-cd: {block}}}}}")))
    };
    scene.create(&values("{}")).denied(&["global.integrations.argo-cd.server.svc", "\"argo-cd-repo-server\""]);
    scene.create(&values("{server: {svc: argocd-server}, repoServer: {svc: argocd-repo-server}}")).clean();
}

#[test]
fn only_names_of_services_are_judged() {
    let scene = Scene::with_argo_cd();
    let home = &scene.namespace;
    let redis = |host: &str| external(&format!("{{redis: {{svc: '{host}'}}}}"));
    for host in [
        &format!("argocd-redis.{home}"),
        &format!("argocd-redis.{home}.svc.cluster.local."),
        "redis.example.test",
        "cache.internal",
        "10.0.0.7",
    ] {
        assert!(!scene.dry_run(&redis(host)).text().contains("codefresh-"), "{host}");
    }
    scene.create(&redis(&format!("redis.{home}"))).denied(&["no Service \"redis\""]);
    scene
        .create(&redis("redis.nowhere.svc"))
        .denied(&["in namespace nowhere", &format!("Argo CD is in namespace {home}")]);
    scene.create(&redis("redis://argocd-redis:6379")).denied(&["is no Service name"]);

    scene.given(&[one("{apiVersion: v1, kind: Service, metadata: {name: managed}, spec: {type: ExternalName, externalName: r.example.test}}")]);
    scene.create(&redis("managed")).clean();
}

#[test]
fn ports_are_checked_against_the_service() {
    let scene = Scene::with_argo_cd();
    let wrong = external("{server: {port: https}, redis: {port: 6380}}");
    scene.create(&wrong).denied(&["2 problems", "Set it to 443", "it has 6379 (redis)"]);
    scene.create(&external("{server: {port: '443'}}")).clean();
}

#[test]
fn the_root_path_comes_from_the_flag_then_the_environment_then_the_config_map() {
    let scene = Scene::with_argo_cd();
    let server = &fixture("argo-cd.yaml")[4];
    let container = |change: &str| {
        let container = merged(server["spec"]["template"]["spec"]["containers"][0].clone(), change);
        scene.patch(server, &format!("spec: {{template: {{spec: {{containers: [{container}]}}}}}}")).admitted();
    };
    let expect = |path: &str| {
        scene.dry_run(&external("{server: {rootpath: /wrong}}")).denied(&[&format!("Set it to \"{path}\"")]);
        scene.dry_run(&external(&format!("{{server: {{rootpath: {path}/}}}}"))).clean();
    };
    scene.given(&[one(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {server.rootpath: cm}}",
    )]);
    expect("/cm");
    scene.dry_run(&external("{server: {rootpath: cm}}")).denied(&["no leading slash"]);
    container("env: [{name: ARGOCD_SERVER_ROOTPATH, value: /env}]");
    expect("/env");
    container("args: [argocd-server, --rootpath, /flag]");
    expect("/flag");
}
