//! Applications, cluster Secrets and adding a cluster, through a real API server. The rules' logic is in tests/cases.

use serde_json::Value;

use crate::support::objects::{PLANTED, fixture_text, one, parse, release};
use crate::support::{Scene, assert_says};

fn manifests(suffix: &str) -> String {
    fixture_text("add-cluster.yaml").replace("SUFFIX", suffix)
}

fn limited_user(scene: &Scene) {
    let rules = "[{apiGroups: ['', batch], resources: [secrets, serviceaccounts, jobs], verbs: [create]}]";
    scene.given(&[
        one(&format!("{{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: limited}}, rules: {rules}}}")),
        one("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: limited}, \
             roleRef: {kind: ClusterRole, name: limited}, subjects: [{kind: User, name: limited}]}"),
    ]);
}

#[test]
fn kustomize_and_suffixed_names_pass_and_removal_is_never_blocked() {
    let scene = Scene::new();
    for suffix in ["", "-1798188937000"] {
        let file = scene.file("add.yaml", manifests(suffix));
        assert!(!scene.succeeds("kubectl", &["apply", "-n", "kube-system", "-f", &file]).contains("Warning"));
        // The Job deletes its token when it is done.
        scene.delete(&parse(&manifests(suffix))[4]).admitted();
        scene.patch(&parse(&manifests(suffix))[5], "metadata: {labels: {done: 'true'}}").clean();
        scene.succeeds("kubectl", &["delete", "-n", "kube-system", "--ignore-not-found", "--wait=false", "-f", &file]);
    }
}

#[test]
fn a_refused_config_map_also_stops_the_job_that_kubectl_goes_on_to() {
    let scene = Scene::new();
    let file = scene.file("add.yaml", manifests("-7").replace("https://staging.example.test", "<server>"));
    let said = scene.fails("kubectl", &["apply", "-n", "kube-system", "-f", &file]);
    scene.succeeds("kubectl", &["delete", "-n", "kube-system", "--ignore-not-found", "-f", &file]);
    assert_says(&said, &["unedited placeholder", "there is no ConfigMap \"csdp-add-cluster-cm-7\""]);
    assert!(!said.contains(PLANTED));
}

#[test]
fn helm_is_refused_at_the_release_before_it_applies_anything() {
    let scene = Scene::new();
    let chart = scene.chart("add", &manifests("").replace("kube-system", "{{ .Values.systemNamespace }}"));
    assert_says(
        &scene.fails("helm", &["install", "add", &chart, "--set=systemNamespace=nowhere"]),
        &["addcluster-namespace", "no such namespace"],
    );
    let said =
        scene.succeeds("helm", &["install", "add", &chart, &format!("--set=systemNamespace={}", scene.namespace)]);
    scene.succeeds("helm", &["uninstall", "add"]);
    assert!(!said.contains("addcluster-"), "{said}");
}

#[test]
fn the_api_server_says_which_permissions_the_requester_lacks() {
    let scene = Scene::new();
    limited_user(&scene);
    let objects: Vec<Value> = parse(&manifests("").replace("kube-system", &scene.namespace));
    let all = [
        "create, get, escalate, bind clusterroles",
        "create, get clusterrolebindings",
        "create, get configmaps; get jobs",
    ];
    scene.create_as("limited", &release(&scene.namespace, &objects)).denied(&all);
    scene.create_as("limited", &objects[0]).warned(&all);

    scene.given(&objects[3..5]);
    scene.create_as("limited", &objects[5]).denied(&["addcluster-permissions"]);
    // Once an admin has made the role and its binding, the Job alone needs no more.
    scene.given(&objects[1..3]);
    scene.grant("limited", &scene.namespace, &["list"], &["limitranges", "resourcequotas"]);
    scene.create_as("limited", &objects[5]).clean();
}

#[test]
fn a_cluster_secret_is_judged_when_its_data_changes() {
    let scene = Scene::new();
    let secret =
        one("{apiVersion: v1, kind: Secret, stringData: {name: staging, server: 'https://staging.example.test'},
        metadata: {name: staging, labels: {argocd.argoproj.io/secret-type: cluster}}}");
    scene.create(&secret).clean();
    let config = format!(r#"stringData: {{config: '{{"bearerToken": "{PLANTED}",}}'}}"#);
    assert!(!scene.patch(&secret, &config).denied(&["argocd-cluster-secret"]).contains(PLANTED));
    scene.delete(&secret).clean();
}

#[test]
fn an_application_is_judged_when_its_spec_changes() {
    let scene = Scene::new();
    let application = one("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop},
        spec: {source: {path: shop}, destination: {name: in-cluster, namespace: default}}}");
    scene.create(&application).clean();
    scene.patch(&application, "spec: {destination: {namespace: nowhere}}").warned(&["argocd-destination"]);
}
