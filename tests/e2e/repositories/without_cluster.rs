//! What stands in for a cluster: a version of Kubernetes, a folder of schemas, and a snapshot.

use super::{Repository, deployment, flux};
use crate::support::objects::{PLANTED, base64, fixture, one, parse};
use crate::support::{Scene, assert_says, printed, project};

const NEEDS: &str = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: NAMESPACE},
  spec: {storageClassName: CLASS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: NAMESPACE},
  spec: {containers: [{name: web, image: web, env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: KEY}}}]}]}}
";

fn needs(namespace: &str, class: &str, key: &str) -> String {
    NEEDS.replace("NAMESPACE", namespace).replace("CLASS", class).replace("KEY", key)
}

#[test]
fn a_version_of_kubernetes_decides_on_apis_and_fields() {
    let level =
        "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, metadata: {name: a}}";
    let web = deployment("web", "1Gi").replace("containers:", "hostnameOverride: a\n      containers:");
    let repository = Repository::of(&[("level.yaml", level), ("web.yaml", &web)]);
    let rules = |flags: &[&str]| -> Vec<String> {
        repository
            .findings(&[&["."], flags].concat())
            .iter()
            .map(|it| it.split(':').next().unwrap().to_owned())
            .collect()
    };
    assert!(rules(&[]).is_empty());
    assert_eq!(rules(&["--kube-version", "1.31"]), ["deny release-invalid web.yaml"]);
    assert_eq!(rules(&["--kube-version", "v1.34.2"]), ["deny release-api-missing level.yaml"]);
    assert_says(&printed(&repository.check(&[".", "--kube-version", "1.20"])), &["from 1.30 on"]);
}

#[test]
fn a_folder_of_schemas_stands_in_for_a_crd() {
    let schema = r#"{"type": "object", "properties": {"spec": {"type": "object", "additionalProperties": false,
        "properties": {"days": {"type": ["integer", "null"], "exclusiveMinimum": 0}, "more": {"type": "object"}}}}}"#;
    let check = |spec: &str, schema: &str| {
        let object = format!("{{apiVersion: a.test/v1, kind: Archive, metadata: {{name: a}}, spec: {spec}}}");
        let repository = Repository::of(&[("a.yaml", &object), (".schemas/a.test/archive_v1.json", schema)]);
        let output = repository.check(&[".", "--schemas", ".schemas"]);
        (output.status.code().unwrap(), printed(&output))
    };
    assert_eq!(check("{days: 7, more: {any: thing}}", schema).0, 0);
    assert_eq!([check("{days: 0}", schema).0, check("{days: x}", schema).0], [1, 1]);
    assert_says(&check("{dasy: 7}", schema).1, &["error[release-invalid]", "days"]);
    assert!(matches!(check("{}", "404: Not Found"), (2, said) if said.contains("archive_v1.json")));
}

#[test]
fn a_snapshot_holds_no_value_and_what_rests_on_it_warns() {
    let scene = Scene::new();
    scene.given(&fixture("topic-crd.yaml"));
    scene.given(&parse(&format!(
        "{{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {{name: fast}}, provisioner: a.test/b, parameters: {{key: {PLANTED}}}}}
---
{{apiVersion: v1, kind: Secret, metadata: {{name: login, annotations: {{copy: {PLANTED}}}}}, stringData: {{password: {PLANTED}}}}}
---
{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings}}, data: {{url: {PLANTED}}}}}"
    )));
    let saved = String::from_utf8(scene.forecheck(&["snapshot"]).stdout).unwrap();
    assert!(!saved.contains(PLANTED) && !saved.contains(&base64(PLANTED)));
    assert_eq!(one(&saved)["snapshotVersion"], 1);
    assert_eq!(
        saved.lines().filter(|line| line.contains(&format!(r#""login","namespace":"{}""#, scene.namespace))).count(),
        1
    );

    let repository = Repository::of(&[(".saved", &saved), ("a.yaml", &needs(&scene.namespace, "fast", "password"))]);
    assert!(repository.findings(&[".", "--snapshot", ".saved"]).is_empty());
    repository.write("a.yaml", &needs(&scene.namespace, "fats", "passwort"));
    repository.write("b.yaml", "{apiVersion: differential.example.test/v1, kind: Topic, metadata: {name: a}, spec: 1}");
    let output = repository.check(&[".", "--snapshot", ".saved"]);
    assert!(output.status.success(), "{}", printed(&output));
    assert_says(
        &printed(&output),
        &["\"fats\"", "no key \"passwort\"", "warning[release-invalid]", "rests on a snapshot"],
    );
}

#[test]
fn each_cluster_has_its_own_snapshot_of_version_1() {
    let saved = std::fs::read_to_string(project("tests/fixtures/snapshot-1.json")).unwrap();
    let shop = flux("shop", "{path: ./shop}");
    let repository = Repository::of(&[
        ("clusters/prod/shop.yaml", &shop),
        ("clusters/staging/shop.yaml", &shop),
        ("shop/all.yaml", &needs("shop", "fast", "password")),
        (".prod", &saved),
        (".staging", &saved.replace("\"fast\"", "\"slow\"")),
        (".later", &saved.replace("\"snapshotVersion\": 1", "\"snapshotVersion\": 2")),
    ]);
    let findings = repository.findings(&[".", "--snapshot", "prod=.prod", "--snapshot", "clusters/staging=.staging"]);
    assert!(
        matches!(&findings[..], [only] if only.starts_with("warn release-class") && only.ends_with("[clusters/staging]")),
        "{findings:?}"
    );
    for (argument, cause) in
        [(".prod", "CLUSTER=FILE"), ("dev=.prod", "names the cluster dev"), ("prod=.later", "a later forecheck")]
    {
        let output = repository.check(&[".", "--snapshot", argument]);
        assert_eq!(output.status.code(), Some(2));
        assert_says(&printed(&output), &[cause]);
    }
}

#[test]
fn markdown_leads_with_what_was_judged_and_keeps_users_text_as_text() {
    let web = deployment("web", "'<b>[a](https://a.test) `x`'");
    let repository = Repository::of(&[("@team #1.yaml", &web)]);
    let said = printed(&repository.check(&[".", "-o", "markdown", "--summary", ".summary"]));
    assert_eq!(repository.read(".summary"), said);
    assert!(said.starts_with("**forecheck:** Judged 1 install") && said.ends_with(": 1 denial.\n"), "{said}");
    assert!(["<b>", "[a](", "https://", "@team", "#1", "`x`"].iter().all(|markup| !said.contains(markup)), "{said}");
    assert_says(&printed(&Repository::of(&[("a.yaml", "a: 1")]).check(&["."])), &["nothing was judged."]);
}
