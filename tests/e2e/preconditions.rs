//! Preconditions that charts, tenants and the operator declare, behind the shipped webhook entries and ClusterRoles.

use serde_json::{Value, json};

use crate::cli::{forecheck, json_of, rules_in};
use crate::support::objects::{PLANTED, merged, one, parse, stream};
use crate::support::{Lab, Scene, assert_says, eventually, printed, project};

const UNMET: &str = "[precondition-unmet]";

fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> Value {
    one(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}"))
}

fn secret(name: &str, key: &str) -> Value {
    object("v1", "Secret", name, &format!("stringData: {{{key}: {PLANTED}}}"))
}

fn broker() -> Value {
    object("v1", "Service", "broker", "spec: {ports: [{port: 5672}]}")
}

/// A labelled ConfigMap with one requirement.
fn declaration(requirement: &str) -> Value {
    let document = format!("apiVersion: forecheck.dev/v1alpha1\nkind: Preconditions\nrequires:\n  - {requirement}\n");
    json!({
        "apiVersion": "v1", "kind": "ConfigMap",
        "metadata": {"name": "needs", "labels": {"forecheck.dev/kind": "preconditions"}},
        "data": {"preconditions.yaml": document},
    })
}

fn billing_chart() -> String {
    project("tests/fixtures/charts/billing").to_str().unwrap().to_owned()
}

/// forecheck's own chart, rendered.
fn own_chart(arguments: &[&str]) -> String {
    let mut helm = Lab::tool("helm");
    helm.args(["template", "forecheck", "-n", "forecheck"]).arg(project("manifests/chart")).args(arguments);
    let output = helm.output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn helm_hears_all_that_a_chart_and_its_subchart_lack_and_applies_nothing() {
    let scene = Scene::new();
    scene.given(&[secret("billing-db", "pass_word")]);
    let said = scene.fails("helm", &["install", "billing", &billing_chart()]);
    assert_eq!(said.matches(UNMET).count(), 2, "{said}");
    assert_says(&said, &["pass_word", "Ask the database team for a login.", "\"broker\""]);
    assert!(!said.contains(PLANTED));
    assert_eq!(scene.succeeds("kubectl", &["get", "configmaps,secrets", "-o", "name"]).trim(), "secret/billing-db");

    scene.patch(&secret("billing-db", "password"), "stringData: {password: planted-token}").admitted();
    scene.given(&[broker()]);
    let said = scene.succeeds("helm", &["install", "billing", &billing_chart()]);
    assert!(!said.contains("precondition"), "{said}");
}

#[test]
fn the_same_chart_installs_where_no_webhook_is_configured() {
    let lab = Lab::with_controllers();
    let mut helm = Lab::tool("helm");
    helm.env("KUBECONFIG", lab.dir.join("kubeconfig")).args(["install", "billing", &billing_chart()]);
    let output = helm.output().unwrap();
    assert!(output.status.success() && !printed(&output).contains("Warning"), "{}", printed(&output));
    lab.call("GET", "/api/v1/namespaces/default/configmaps/billing", &Value::Null).admitted();
}

#[test]
fn a_lone_config_map_warns_unless_it_asks_for_a_denial_and_audit_keeps_judging_it() {
    let scene = Scene::new();
    let denying = declaration("{secret: {name: database}, action: deny}");
    scene.create(&denying).denied(&[UNMET, "\"database\""]);
    // Flux dry-runs a stage before it writes the Secret that the stage brings.
    scene.dry_run(&denying).warned(&[UNMET]);
    let stored = scene.create(&declaration("secret: {name: database}")).warned(&[UNMET, "\"database\""]);
    scene.patch(&stored, "metadata: {annotations: {synced: today}}").clean();

    let audit = || json_of(&scene.forecheck(&["audit", "-n", &scene.namespace, "-o", "json"]));
    let database = scene.create(&secret("database", "password")).admitted();
    assert_eq!(rules_in(&audit()), [""; 0]);
    scene.delete(&database).admitted();
    assert_eq!(rules_in(&audit()), ["precondition-unmet"]);
}

#[test]
fn a_tenant_who_may_not_get_a_secret_cannot_tell_whether_it_exists() {
    let scene = Scene::new();
    scene.succeeds("kubectl", &["create", "role", "writer", "--verb=create", "--resource=configmaps"]);
    scene.succeeds("kubectl", &["create", "rolebinding", "writer", "--role=writer", "--user=tenant"]);
    scene.settle();
    let asking = declaration("{secret: {name: vault, keys: [password]}, action: deny}");
    let ask = || {
        let reply = scene.create_as("tenant", &asking);
        let said = reply.text();
        scene.delete(&reply.warned(&["could not check"])).admitted();
        said
    };
    let while_absent = ask();
    scene.given(&[secret("vault", "pass_word")]);
    assert_eq!(ask(), while_absent);
    scene.create(&asking).denied(&[UNMET, "pass_word"]);
}

#[test]
fn the_operator_declares_for_an_extra_kind_without_a_restart() {
    let mut scene = Scene::new();
    scene.configure("{}");
    scene.serve_kind("queues.example.test/v1", "Topic");

    let kinds = r#"extraKinds=[{"apiGroups": ["queues.example.test"], "resources": ["topics"]}]"#;
    let authority = format!("certificates.caBundle={}", scene.lab.dir.join("tls/ca.crt").display());
    let rendered = own_chart(&["--set-json", kinds, "--set-file", &authority, "-s", "templates/webhooks.yaml"]);
    // The entry stays when the scene ends, and its kind does not.
    scene.succeeds("kubectl", &["apply", "-f", &scene.file("webhooks.yaml", rendered)]);
    eventually(10, "the new entry has its path", || scene.webhook().path_of("extra-kinds") != "/");
    scene.settle();

    let topic = object("queues.example.test/v1", "Topic", "orders", "spec: {broker: brokr}");
    scene.given(&[broker()]);
    scene.dry_run(&topic).clean();
    let declared = "{name: topic-broker, match: {apiVersion: queues.example.test/v1, kind: Topic}, \
        requires: [{service: {name: {from: spec.broker}}}]}";
    scene.file("config.yaml", format!("preconditions: [{declared}]"));
    eventually(10, "the new config holds", || scene.dry_run(&topic).text().contains(UNMET));
    scene.create(&topic).denied(&[UNMET, "\"brokr\"", "\"broker\""]);
    let stored = scene.create(&merged(topic, "spec: {broker: broker}")).clean();
    scene.patch(&stored, "spec: {broker: other}").denied(&[UNMET, "\"other\""]);

    let reviews = || scene.webhook().metric(r#"forecheck_reviews_total{route="validate",outcome="allowed"}"#);
    let before = reviews();
    scene.patch(&stored, "{metadata: {annotations: {seen: today}}, status: {ready: true}}").clean();
    assert_eq!(reviews(), before);
    scene.patch(&stored, "spec: null").clean();
    assert_eq!(reviews(), before + 1.0);
}

#[test]
fn extra_rules_reach_the_account_through_the_aggregated_role() {
    let lab = Lab::with_controllers();
    let may_get_topics = || {
        let attributes = json!({"verb": "get", "group": "queues.example.test", "resource": "topics"});
        let spec = json!({"user": "system:serviceaccount:forecheck:forecheck", "resourceAttributes": attributes});
        let review = lab.call("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", &json!({"spec": spec}));
        review.admitted()["status"]["allowed"] == true
    };
    assert!(!may_get_topics());
    let rules = r#"extraRules=[{"apiGroups": ["queues.example.test"], "resources": ["topics"], "verbs": ["get"]}]"#;
    let rendered = parse(&own_chart(&["--set-json", rules]));
    let role = rendered.iter().find(|object| object["metadata"]["name"] == "forecheck-extra").unwrap();
    lab.call("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", role).admitted();
    eventually(60, "the role is aggregated", may_get_topics);
}

#[test]
fn the_library_finds_a_missing_issuer_with_the_webhook_s_own_account() {
    let scene = Scene::new();
    for kind in ["Issuer", "Certificate"] {
        scene.serve_kind("cert-manager.io/v1", kind);
    }
    scene.given(&[object("cert-manager.io/v1", "Issuer", "corp", "spec: {selfSigned: {}}")]);
    let chart = |issuer: &str| {
        let spec = format!("spec: {{secretName: web-tls, issuerRef: {{name: {issuer}}}}}");
        scene.chart("web", &stream(&[object("cert-manager.io/v1", "Certificate", "web", &spec)]))
    };
    let said = scene.succeeds("helm", &["install", "web", &chart("corp")]);
    assert!(!said.contains("Warning"), "{said}");
    let said = scene.succeeds("helm", &["upgrade", "web", &chart("crop")]);
    assert_says(&said, &["[release-dependency-missing]", "crop", "Did you mean", "corp"]);
}

#[test]
fn forecheck_s_own_chart_declares_what_its_values_need() {
    let scene = Scene::new();
    let kubeconfig = scene.lab.dir.join("kubeconfig");
    let declared = |values: &str| {
        let arguments = ["check", "--cluster", "--kubeconfig", kubeconfig.to_str().unwrap(), "-o", "json"];
        let report = json_of(&forecheck(&arguments, own_chart(&["--set", values])));
        let all = ["findings", "unchecked"].into_iter().flat_map(|list| report[list].as_array().unwrap());
        let of_preconditions = all.filter(|entry| entry["rule"].as_str().unwrap().starts_with("precondition-"));
        of_preconditions.map(Value::to_string).collect::<Vec<_>>()
    };
    assert_eq!(declared("monitoring=false"), [""; 0]);
    let unmet = declared("monitoring=true,certificates.secretName=own-tls");
    assert_eq!(unmet.len(), 3, "{unmet:?}");
    assert_says(&unmet.concat(), &["own-tls", "PodMonitor", "PrometheusRule"]);
    // Another test's stand-in for cert-manager may not be deleted yet.
    eventually(10, "cert-manager is missed", || {
        declared("certificates.certManager=true").concat().contains("Install cert-manager")
    });
}

#[test]
fn the_examples_hold_on_a_cluster_that_meets_them_and_on_no_other() {
    let scene = Scene::new();
    let node = |name: &str, info: &str, cpu: u32, architecture: &str| {
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {name}, labels: {{kubernetes.io/arch: {architecture}}}}}, \
             status: {{allocatable: {{cpu: {cpu}, memory: 15Gi}}, nodeInfo: {{{info}}}}}}}\n"
        )
    };
    let recent =
        "kernelVersion: 6.8.0-45-generic, containerRuntimeVersion: 'containerd://1.7.22', osImage: Ubuntu 22.04.4 LTS";
    let add_ons = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}\n\
        ---\n{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}}\n";
    let definition = |kind: &str, group: &str| {
        let plural = format!("{}s", kind.to_lowercase());
        format!(
            "---\n{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: {plural}.{group}}}, \
             spec: {{group: {group}, names: {{kind: {kind}, plural: {plural}}}, versions: [{{name: v1, served: true}}]}}}}\n"
        )
    };
    let definitions =
        [("Gateway", "gateway.networking.k8s.io"), ("Certificate", "cert-manager.io"), ("Issuer", "cert-manager.io")];
    let good = add_ons.to_owned()
        + &["a", "b", "c"].map(|name| node(name, recent, 4, "amd64")).concat()
        + &definitions.map(|(kind, group)| definition(kind, group)).concat();
    let old = "kernelVersion: 3.10.0, containerRuntimeVersion: 'containerd://1.2.0', osImage: CentOS 7";
    let bad = node("a", old, 1, "s390x") + &definition("NodeFeature", "nfd.k8s-sigs.io");
    let [good, bad] = [("good.yaml", good), ("bad.yaml", bad)].map(|(name, objects)| scene.file(name, objects));
    for (product, namespace, version, unmet) in [
        ("longhorn", "longhorn-system", "1.30", 5),
        ("cilium", "kube-system", "1.30", 4),
        ("gpu-operator", "gpu", "1.30", 3),
        ("gitlab", "gitlab", "1.33", 3),
        ("rancher", "cattle-system", "1.33", 5),
    ] {
        let example = crate::support::project(&format!("docs/examples/preconditions/{product}.yaml"));
        let count = |cluster: &str, namespace| {
            let flags = ["--complete", "--kube-version", version, "--with", cluster, "-n", namespace];
            let said = crate::support::printed(
                &scene.forecheck(&[&["check", example.to_str().unwrap()], &flags[..]].concat()),
            );
            assert!(!said.contains("[precondition-invalid]"), "{said}");
            (said.matches("[precondition-unmet]").count(), said)
        };
        let [(on_good, first), (on_bad, second)] = [count(&good, namespace), count(&bad, "other")];
        assert_eq!((on_good, on_bad), (0, unmet), "{product}: {first}{second}");
    }
}

#[test]
fn a_misspelt_kind_of_a_document_is_an_error() {
    let scene = Scene::new();
    let file = scene.file("a.yaml", "{apiVersion: forecheck.dev/v1alpha1, kind: Precondition, requires: []}");
    let output = scene.forecheck(&["check", &file]);
    assert_eq!(output.status.code(), Some(2));
    assert!(crate::support::printed(&output).contains("the kind has to be Preconditions"));
}
