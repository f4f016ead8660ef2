//! Installs as Helm and kubectl really send them: a whole release, its objects, and workloads that are written alone.

use serde_json::{Value, json};

use crate::cli::{forecheck, json_of, rules_in};
use crate::support::objects::{merged, one, release, runner_set, stream, workload};
use crate::support::relay::{Fault, FaultyPath};
use crate::support::{Lab, Reply, Scene, assert_says, eventually, printed};

const NEEDS_DATABASE: &str = "containers: [{name: web, image: web, envFrom: [{secretRef: {name: database}}]}]";

fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> Value {
    one(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}"))
}

fn web() -> Value {
    workload("Deployment", "web", NEEDS_DATABASE)
}

fn database() -> Value {
    object("v1", "Secret", "database", "stringData: {password: planted-token}")
}

fn install(scene: &Scene, objects: &[Value]) -> Reply {
    scene.dry_run(&release(&scene.namespace, objects))
}

#[test]
fn every_kind_that_is_written_alone_is_judged() {
    let scene = Scene::new();
    for kind in
        ["Pod", "ReplicationController", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet", "CronJob", "Job"]
    {
        let policy = if kind.ends_with("Job") { "Never" } else { "Always" };
        let mut alone = workload(kind, "web", &format!("{NEEDS_DATABASE}, restartPolicy: {policy}"));
        if kind == "CronJob" {
            alone["spec"]["schedule"] = "@daily".into();
        }
        scene.dry_run(&alone).warned(&["[release-reference-missing]", "no Secret \"database\""]);
    }
    let claim = "spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    scene.dry_run(&object("v1", "PersistentVolumeClaim", "data", claim)).warned(&["no StorageClass \"fast\""]);
    let ingress = "spec: {ingressClassName: nginx, rules: [{host: shop.example.test}]}";
    scene.dry_run(&object("networking.k8s.io/v1", "Ingress", "web", ingress)).warned(&["no IngressClass \"nginx\""]);
}

#[test]
fn scaling_and_what_controllers_make_never_reach_the_webhook() {
    let scene = Scene::new();
    let stored = scene.create(&web()).warned(&["release-reference-missing"]);
    let reviews = || scene.webhook().metric(r#"forecheck_reviews_total{route="validate",outcome="allowed"}"#);
    assert_eq!(reviews(), 1.0);

    scene.patch(&stored, "spec: {replicas: 3}").clean();
    scene.patch(&stored, "metadata: {annotations: {deployment.kubernetes.io/revision: '2'}}").clean();
    let owner =
        "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u, controller: true}]}";
    scene.dry_run(&merged(workload("ReplicaSet", "web", NEEDS_DATABASE), owner)).clean();
    assert_eq!(reviews(), 1.0);

    scene.patch(&stored, "spec: {template: {spec: {hostname: web}}}").warned(&["release-reference-missing"]);
}

#[test]
fn the_event_for_something_missing_waits_for_a_second_look() {
    let mut scene = Scene::new();
    scene.restart(&["--second-look", "2s"]);
    scene.create(&web()).warned(&["database"]);
    scene.create(&database()).clean();
    let needs = |name: &str| workload("Deployment", name, &NEEDS_DATABASE.replace("database", name));
    let deleted = scene.create(&needs("deleted")).warned(&["deleted"]);
    scene.delete(&deleted).admitted();
    scene.create(&needs("queue")).warned(&["queue"]);

    // The looks are taken in order, so the earlier ones are over once the last has given its Event.
    eventually(15, "the Event exists", || !scene.events().is_empty());
    let about: Vec<_> = scene.events().iter().map(|event| event["involvedObject"]["name"].clone()).collect();
    assert_eq!(about, ["queue"]);
}

#[test]
fn helm_is_told_once_and_an_upgrade_knows_what_it_deletes() {
    let scene = Scene::new();
    let chart = |objects: &[Value]| scene.chart("shop", &stream(objects));
    assert!(!scene.succeeds("helm", &["install", "shop", &chart(&[web(), database()])]).contains("release-"));
    let said = scene.succeeds("helm", &["upgrade", "shop", &chart(&[web()])]);
    assert_says(&said, &["this upgrade deletes Secret", "database"]);
    assert_eq!(scene.get(&database()).status, 404);

    let said =
        scene.succeeds("helm", &["upgrade", "shop", &chart(&[web(), workload("Deployment", "new", NEEDS_DATABASE)])]);
    assert_eq!(said.matches("[release-reference-missing]").count(), 1, "{said}");
}

#[test]
fn helm_runs_hooks_in_the_order_that_forecheck_expects() {
    let scene = Scene::new();
    let hook = |object| merged(object, "metadata: {annotations: {helm.sh/hook: pre-install}}");
    for (name, is_secret_first) in [("apply-schema", false), ("migrate", true)] {
        let job = hook(workload("Job", name, &format!("{NEEDS_DATABASE}, restartPolicy: Never")));
        let chart = scene.chart(name, &stream(&[job, hook(database())]));
        // Nothing runs the Job, so Helm stops at it.
        let said = scene.fails("helm", &["install", name, &chart, "--timeout", "1s"]);
        assert_eq!(scene.get(&database()).status == 200, is_secret_first);
        assert_eq!(said.contains("release-reference-missing"), !is_secret_first, "{said}");
    }
}

#[test]
fn a_rollback_is_not_denied_under_any_driver_or_permission() {
    for (driver, may_read_releases) in [("configmap", true), ("secret", false)] {
        let mut scene = Scene::with_arc("0.14.2");
        if !may_read_releases {
            let kubeconfig = scene.kubeconfig_of_blind_webhook();
            scene.restart(&["--kubeconfig", &kubeconfig]);
        }
        let helm = |arguments: &[&str]| {
            let mut command = Lab::tool("helm");
            command.env("KUBECONFIG", scene.lab.dir.join("kubeconfig")).env("HELM_DRIVER", driver);
            let output = command.args(["-n", &scene.namespace]).args(arguments).output().unwrap();
            assert!(output.status.success(), "{driver}: {}", printed(&output));
            printed(&output)
        };
        let chart = |least: u32| {
            let bounds = format!("spec: {{minRunners: {least}, maxRunners: 2}}");
            scene.chart("runners", &stream(&[merged(runner_set("runners", "0.14.2"), &bounds)]))
        };
        scene.label_namespace("forecheck.dev/ignore: 'true'");
        helm(&["install", "runners", &chart(5)]);
        scene.label_namespace("forecheck.dev/ignore: null");
        helm(&["upgrade", "runners", &chart(1)]);
        assert_says(&helm(&["rollback", "runners", "1"]), &["arc-runner-bounds"]);
    }
}

#[test]
fn each_missing_object_is_looked_up_and_said_once_the_worst_first() {
    let mut scene = Scene::new();
    let path = FaultyPath::insert(&mut scene);
    let job = |name: &str, pod: &str| workload("Job", name, &format!("{pod}, restartPolicy: Never"));
    let own_secret = |index| job(&format!("job-{index}"), &NEEDS_DATABASE.replace("database", &format!("s{index}")));
    let mut objects = vec![job("first", "imagePullSecrets: [{name: pull}]")];
    objects.extend((0..40).map(own_secret));
    objects.extend((0..30).map(|index| workload("Deployment", &format!("web-{index}"), NEEDS_DATABASE)));
    let reply = install(&scene, &objects);
    assert_says(&reply.warnings[0], &["\"database\"", "The same goes for 29 other objects."]);
    assert_says(reply.warnings.last().unwrap(), &[&format!("{} more warnings", 43 - reply.warnings.len())]);
    assert!(reply.warnings.concat().len() <= 4_096 && !reply.text().contains("\"pull\""));
    assert_eq!(path.take_requests().iter().filter(|request| request.ends_with("/secrets/database")).count(), 1);

    path.with(Fault::Hang, || drop(install(&scene, &objects).warned(&["could not check", "no answer in time"])));
}

#[test]
fn check_and_audit_say_the_same() {
    let scene = Scene::new();
    let manifest = stream(&["a", "b"].map(|name| workload("Deployment", name, NEEDS_DATABASE)));
    let file = scene.file("all.yaml", &manifest);
    let report = json_of(&scene.forecheck(&["check", &file, "--cluster", "-n", &scene.namespace, "-o", "json"]));
    assert_eq!(rules_in(&report), ["release-reference-missing"]);
    assert_eq!(report["findings"][0]["line"], manifest.lines().position(|line| line.contains("database")).unwrap() + 1);
    let offline = json_of(&forecheck(&["check", "-o", "json"], &manifest));
    assert_eq!([&offline["findings"], &offline["unchecked"]], [&json!([]); 2]);

    scene.succeeds("helm", &["install", "shop", &scene.chart("shop", &manifest)]);
    let audit = || json_of(&scene.forecheck(&["audit", "-n", &scene.namespace, "-o", "json"]));
    assert_eq!(rules_in(&audit()), ["release-reference-missing"]);
    assert_eq!(audit()["findings"][0]["install"], format!("Helm release {}/shop", scene.namespace));
    scene.given(&[database()]);
    assert_eq!(rules_in(&audit()), [""; 0]);
}
