//! Adding and removing a managed cluster.

use serde_json::Value;

use crate::support::objects::{PLANTED, fixture_text, merged, one, parse, release};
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
fn under_helm_all_is_said_at_the_release() {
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
fn the_requester_s_missing_rights_are_all_listed() {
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
    scene.create_as("limited", &objects[5]).clean();
}

#[test]
fn a_cluster_secret_is_judged_on_update_against_the_others_only() {
    let scene = Scene::new();
    let secret = |name: &str| {
        let labels = "labels: {argocd.argoproj.io/secret-type: cluster}";
        one(&format!(
            "{{apiVersion: v1, kind: Secret, metadata: {{name: {name}, {labels}}}, stringData: {{name: {name}, server: '{name}.test:6443'}}}}"
        ))
    };
    scene.given(&[secret("a"), secret("b")]);
    scene.patch(&secret("a"), "stringData: {server: 'https://new.test'}").clean();
    scene.patch(&secret("a"), "stringData: {name: b}").denied(&["argocd-cluster-name"]);
    let config = format!(
        r#"stringData: {{config: '{{"bearerToken": "{PLANTED}", "tlsClientConfig": {{"caData": "-----BEGIN"}}}}'}}"#
    );
    assert!(!scene.create(&merged(secret("c"), &config)).denied(&["caData is not base64"]).contains(PLANTED));
    scene.delete(&secret("a")).clean();
}
