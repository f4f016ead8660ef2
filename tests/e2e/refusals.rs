//! What forecheck calls certain to be refused, held to what the API server does.

use serde_json::{Value, json};

use crate::cli::json_of;
use crate::support::objects::{fixture, merged, one, release, stream, workload};
use crate::support::{Scene, assert_says, eventually, printed};

/// The rows of one table of the fixture, and the objects that they are made from.
struct Table {
    bases: Value,
    rows: Vec<Value>,
}

impl Table {
    fn load(name: &str) -> Self {
        let fixture = fixture("refusals.yaml").remove(0);
        Self { bases: fixture["bases"].clone(), rows: fixture[name].as_array().unwrap().clone() }
    }

    /// A base with `changes` merged in. The keys `pod` and `container` of a change reach into the pod template.
    fn object(&self, index: usize, changes: &[&Value]) -> Value {
        let mut object = self.bases[self.rows[index][1].as_str().unwrap()].clone();
        json_patch::merge(&mut object, &json!({"metadata": {"name": format!("row-{index}")}}));
        let pod = match object["kind"].as_str().unwrap() {
            "Pod" => "/spec",
            "CronJob" => "/spec/jobTemplate/spec/template/spec",
            _ => "/spec/template/spec",
        };
        for change in changes {
            let mut change = change.as_object().unwrap().clone();
            for (key, pointer) in [("container", format!("{pod}/containers/0")), ("pod", pod.to_owned())] {
                if let Some(inner) = change.remove(key) {
                    json_patch::merge(object.pointer_mut(&pointer).unwrap(), &inner);
                }
            }
            json_patch::merge(&mut object, &change.into());
        }
        object
    }

    /// `refusals` has the API server's answer to each row, which is empty if it accepts the row.
    fn assert_agreement(&self, scene: &Scene, rule: &str, refusals: &[String]) {
        let folder = scene.dir.path().join("rows");
        let arguments = ["check", folder.to_str().unwrap(), "--cluster", "-n", &scene.namespace, "-o", "json"];
        let report = json_of(&scene.forecheck(&arguments));
        let mut disagreements = Vec::new();
        for (index, (row, refusal)) in self.rows.iter().zip(refusals).enumerate() {
            let is_about_row = |finding: &&Value| {
                finding["rule"] == rule && finding["file"].as_str().unwrap().ends_with(&file_of(index))
            };
            let findings: Vec<&Value> = report["findings"].as_array().unwrap().iter().filter(is_about_row).collect();
            let is_denied = findings.iter().any(|finding| finding["action"] == "deny");
            let is_agreed = match row[0].as_str().unwrap() {
                "refused" => !refusal.is_empty() && is_denied,
                "accepted" => refusal.is_empty() && findings.is_empty(),
                "doubted" => !findings.is_empty() && !is_denied,
                other => panic!("{other} is not a verdict"),
            };
            if !is_agreed {
                disagreements.push(format!("{row}\n  API server: {refusal}\n  forecheck: {}", json!(findings)));
            }
        }
        assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    }
}

fn file_of(index: usize) -> String {
    format!("rows/{index}.json")
}

fn settings(version: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"version": version}})
}

#[test]
fn exactly_the_invalid_objects_are_denied() {
    let scene = Scene::new();
    let table = Table::load("created");
    let holder = "{metadata: {name: holder}, spec: {type: NodePort, clusterIP: 127.97.0.77, ports: [{port: 80, nodePort: 30077}]}}";
    scene.given(&[merged(table.bases["service"].clone(), holder)]);
    let mut refusals = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let object = table.object(index, &[&row[2]]);
        scene.file(&file_of(index), object.to_string());
        // A dry run allocates no address, so it does not notice that one is taken.
        let reply = if object["kind"] == "Service" { scene.create(&object) } else { scene.dry_run(&object) };
        assert!([201, 400, 422].contains(&reply.status), "{row}: {}", reply.text());
        if reply.status == 201 && object["kind"] == "Service" {
            scene.delete(&object).admitted();
        }
        refusals.push(reply.message().to_owned());
    }
    table.assert_agreement(&scene, "release-invalid", &refusals);
}

#[test]
fn exactly_the_immutable_changes_are_denied() {
    let scene = Scene::new();
    let table = Table::load("updated");
    for (index, row) in table.rows.iter().enumerate() {
        let mut live = table.object(index, &[&row[2]]);
        live["metadata"]["annotations"] = json!({"kubectl.kubernetes.io/last-applied-configuration": live.to_string()});
        scene.create(&live).admitted();
        if live["status"].is_object() {
            let status = json!({"status": live["status"]});
            scene.lab.call("PATCH", &format!("{}/status", scene.path(&live)), &status).admitted();
        }
        scene.file(&file_of(index), table.object(index, &[&row[2], &row[3]]).to_string());
    }
    let folder = scene.dir.path().join("rows");
    let arguments = ["apply", "--dry-run=server", "--validate=false", "-o", "name", "-f", folder.to_str().unwrap()];
    let output = scene.run("kubectl", &arguments);
    let accepted = String::from_utf8_lossy(&output.stdout);
    let refusal = |index| {
        if accepted.contains(&format!("/row-{index}\n")) {
            return String::new();
        }
        assert_says(&printed(&output), &[&format!("row-{index}")]);
        "refused".to_owned()
    };
    table.assert_agreement(&scene, "release-immutable", &(0..table.rows.len()).map(refusal).collect::<Vec<_>>());
}

#[test]
fn an_upgrade_that_would_stop_half_way_is_denied_whole() {
    let scene = Scene::new();
    let chart = |version: &str, label: &str| {
        let labels = json!({"app": label});
        let change =
            json!({"spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}});
        let web = merged(workload("Deployment", "web", ""), &change.to_string());
        scene.chart("shop", &stream(&[settings(version), web]))
    };
    let stored_version = || scene.get(&settings("")).admitted()["data"]["version"].clone();
    scene.succeeds("helm", &["install", "shop", &chart("first", "web")]);
    assert_says(&scene.fails("helm", &["upgrade", "shop", &chart("second", "shop")]), &["[release-immutable]"]);
    assert_eq!(stored_version(), "first");

    let unguarded = ["upgrade", "shop", &chart("second", "shop"), "--set", "forecheck.skip=release-immutable"];
    assert_says(&scene.fails("helm", &unguarded), &["field is immutable"]);
    assert_eq!(stored_version(), "second");
}

#[test]
fn the_api_server_refuses_an_object_in_a_missing_namespace() {
    let scene = Scene::new();
    let elsewhere = merged(settings("first"), "metadata: {namespace: nowhere}");
    assert_says(scene.dry_run(&elsewhere).message(), &["namespaces \"nowhere\" not found"]);
    scene.create(&release(&scene.namespace, &[elsewhere])).denied(&["[release-namespace-missing]"]);
}

#[test]
fn the_api_server_refuses_an_object_behind_a_dead_webhook() {
    let scene = Scene::new();
    let mut guard = one("
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: dead-guard}
        webhooks:
          - name: guard.example.test
            sideEffects: None
            admissionReviewVersions: [v1]
            rules: [{apiGroups: [''], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
    ");
    let webhook = &mut guard["webhooks"][0];
    webhook["clientConfig"] = json!({"service": {"namespace": scene.namespace, "name": "gone"}});
    webhook["namespaceSelector"] = json!({"matchLabels": {"kubernetes.io/metadata.name": scene.namespace}});
    scene.given(&[guard]);
    eventually(10, "the API server refuses the ConfigMap", || {
        scene.dry_run(&settings("first")).message().contains("service \"gone\" not found")
    });
    scene.create(&release(&scene.namespace, &[settings("first")])).denied(&["[release-webhook-down]"]);
}
