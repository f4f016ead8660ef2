//! A Codefresh runtime under the real helm, and at each webhook entry that can see its values.

use serde_json::{Value, json};

use crate::support::objects::{PLANTED, fixture, fixture_text, hook, merged, one, runtime_values};
use crate::support::{Scene, assert_says, project};

const WRONG_SERVICE: &str = "--set=global.external-argo-cd.server.svc=argocd";
const WRONG_PORT: &str = "global: {external-argo-cd: {server: {port: 81}}}";

fn chart() -> String {
    project("tests/fixtures/charts/runtime").to_str().unwrap().to_owned()
}

fn secret(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": {"token": PLANTED}})
}

/// `values` are the release's inline values.
fn helm_release(values: &Value) -> Value {
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "runtime"},
        "spec": {"chart": {"spec": {"chart": "gitops-runtime", "version": "0.22.2"}}, "values": values},
    })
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
    let output = scene.fails("helm", &["install", "cf", &chart(), WRONG_SERVICE]);
    assert_says(&output, &["codefresh-argocd-service", "Set it to \"argocd-server\""]);
    assert!(!output.contains(PLANTED));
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
    let output = scene.succeeds("helm", &["install", "cf", &umbrella(&scene, &fixture_text("argo-cd.yaml"))]);
    assert!(!output.contains("codefresh-"), "{output}");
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
fn an_installed_runtime_can_be_upgraded_after_its_user_token_is_gone() {
    let scene = Scene::with_argo_cd();
    let chart = chart();
    let reference = "--set=global.codefresh.userToken.token=,global.codefresh.userToken.secretKeyRef.name=user,global.codefresh.userToken.secretKeyRef.key=token";
    let helm = |command| [command, "cf", &chart, reference];
    assert_says(&scene.fails("helm", &helm("install")), &["codefresh-user-token"]);
    let user = secret("user");
    scene.given(std::slice::from_ref(&user));
    scene.succeeds("helm", &helm("install"));

    scene.given(&[secret("codefresh-token")]);
    scene.delete(&user).admitted();
    assert_says(&scene.succeeds("helm", &helm("upgrade")), &["codefresh-user-token"]);
    scene.succeeds("helm", &["rollback", "cf", "1"]);
    scene.succeeds("helm", &["uninstall", "cf"]);
}

#[test]
fn the_hook_is_judged_without_a_release() {
    let scene = Scene::with_argo_cd();
    scene.create(&hook(&runtime_values(WRONG_PORT))).denied(&["codefresh-argocd-port"]);
    scene.create(&hook(&runtime_values("{}"))).clean();
}

#[test]
fn an_application_is_judged() {
    let scene = Scene::with_argo_cd();
    let application = |change| {
        let helm = json!({"valuesObject": runtime_values(change)});
        let source = json!({"chart": "gitops-runtime", "targetRevision": "0.22.2", "helm": helm});
        let destination = json!({"name": "in-cluster", "namespace": scene.namespace});
        json!({
            "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "runtime"},
            "spec": {"sources": [{"ref": "values"}, source], "destination": destination},
        })
    };
    scene.create(&application(WRONG_PORT)).denied(&["codefresh-argocd-port"]);
    scene.create(&application("{}")).clean();
}

#[test]
fn a_flux_release_is_judged_and_its_secrets_are_not_quoted() {
    let scene = Scene::with_argo_cd();
    scene.given(&[secret("private")]);
    let reference = "{kind: Secret, name: private, valuesKey: token, targetPath: global.external-argo-cd.redis.svc}";
    let values = merged(runtime_values(WRONG_PORT), "global: {external-argo-cd: {redis: null}}");
    let release = merged(helm_release(&values), &format!("spec: {{valuesFrom: [{reference}]}}"));
    let reply = scene.create(&release);
    assert_says(&reply.text(), &["no Service \"***\""]);
    assert!(!reply.text().contains(PLANTED));
    reply.denied(&["codefresh-argocd-port"]);
    scene.create(&helm_release(&runtime_values("{}"))).clean();
}

#[test]
fn a_secret_in_another_namespace_is_reported_only_to_who_may_read_it() {
    let scene = Scene::new();
    scene.given(&[
        one("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [create]}]}"),
        one("{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: tenant}]}"),
    ]);
    let values = runtime_values(
        "{argo-cd: {enabled: true}, global: {codefresh: {userToken: {token: null, secretKeyRef: {name: theirs, key: k}}}}}",
    );
    let object = merged(helm_release(&values), "spec: {targetNamespace: kube-system}");
    scene.dry_run(&object).warned(&["no Secret \"theirs\""]);
    let reply = scene.create_as("tenant", &object);
    assert!(!reply.text().contains("no Secret"));
    reply.warned(&["could not check", "may not get secrets in namespace kube-system"]);
}
