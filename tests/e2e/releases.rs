//! What any Helm release needs from the cluster, and above all when to keep quiet about it.

use serde_json::{Value, json};

use crate::cli::{forecheck, json_of, rules_in};
use crate::support::objects::{merged, one, release, stream, workload};
use crate::support::relay::{Fault, FaultyPath};
use crate::support::{Reply, Scene, assert_says};

const NEEDS_DATABASE: &str = "containers: [{name: web, image: web, envFrom: [{secretRef: {name: database}}]}]";

fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> Value {
    one(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}"))
}

fn hook(object: Value, event: &str, weight: i32) -> Value {
    merged(object, &format!("metadata: {{annotations: {{helm.sh/hook: {event}, helm.sh/hook-weight: '{weight}'}}}}"))
}

fn install(scene: &Scene, objects: &[Value]) -> Reply {
    scene.dry_run(&release(&scene.namespace, objects))
}

#[test]
fn every_kind_of_workload_and_of_reference_is_read() {
    let scene = Scene::new();
    for kind in
        ["Pod", "ReplicationController", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet", "CronJob", "Job"]
    {
        install(&scene, &[workload(kind, "web", NEEDS_DATABASE)])
            .warned(&[&format!("{kind} web, "), "no Secret \"database\""]);
    }
    for (pod, missing) in [
        ("serviceAccountName: it", "ServiceAccount"),
        ("priorityClassName: it", "PriorityClass"),
        ("runtimeClassName: it", "RuntimeClass"),
        ("imagePullSecrets: [{name: it}]", "Secret"),
        ("initContainers: [{env: [{valueFrom: {secretKeyRef: {name: it, key: a}}}]}]", "Secret"),
        ("containers: [{env: [{valueFrom: {configMapKeyRef: {name: it, key: a}}}]}]", "ConfigMap"),
        ("containers: [{envFrom: [{configMapRef: {name: it}}]}]", "ConfigMap"),
        ("volumes: [{secret: {secretName: it}}]", "Secret"),
        ("volumes: [{configMap: {name: it}}]", "ConfigMap"),
        ("volumes: [{projected: {sources: [{secret: {name: it}}]}}]", "Secret"),
        ("volumes: [{csi: {driver: disk, nodePublishSecretRef: {name: it}}}]", "Secret"),
        ("volumes: [{persistentVolumeClaim: {claimName: it}}]", "PersistentVolumeClaim"),
        ("volumes: [{ephemeral: {volumeClaimTemplate: {spec: {storageClassName: it}}}}]", "StorageClass"),
    ] {
        install(&scene, &[workload("Deployment", "web", pod)]).warned(&[&format!("no {missing} \"it\"")]);
    }
    let ingress = object("networking.k8s.io/v1", "Ingress", "web", "spec: {ingressClassName: it}");
    install(&scene, &[ingress]).warned(&["no IngressClass \"it\""]);
}

#[test]
fn a_missing_key_is_named_with_its_near_miss() {
    let scene = Scene::new();
    scene.given(&[object("v1", "Secret", "database", "stringData: {password: planted-token}")]);
    let needs = |key: &str| {
        workload("Job", "web", &format!("volumes: [{{secret: {{secretName: database, items: [{{key: {key}}}]}}}}]"))
    };
    install(&scene, &[needs("pasword")]).warned(&["has no key \"pasword\"", "Did you mean \"password\"?"]);
    install(&scene, &[needs("password")]).clean();
}

#[test]
fn what_may_yet_be_made_is_not_missing() {
    let scene = Scene::new();
    let web = workload("Deployment", "web", NEEDS_DATABASE);
    let role = |group: &str, resource: &str| {
        let rules = format!("rules: [{{apiGroups: ['{group}'], resources: ['{resource}'], verbs: [create]}}]");
        object("rbac.authorization.k8s.io/v1", "Role", "maker", &rules)
    };
    for maker in [
        object("cert-manager.io/v1", "Certificate", "web", "spec: {secretName: database}"),
        object("external-secrets.io/v1", "ExternalSecret", "database", "spec: {}"),
        object("bitnami.com/v1alpha1", "SealedSecret", "database", "spec: {}"),
        object("db.example.test/v1", "Postgres", "main", "spec: {writeSecretTo: {name: database}}"),
        object("db.example.test/v1", "Postgres", "database", "spec: {}"),
        hook(object("v1", "Secret", "database", "data: {}"), "post-install", 0),
        hook(workload("Job", "init", "containers: [{args: [--secret-name=database]}]"), "pre-install", 0),
        merged(
            workload("Deployment", "other", ""),
            "metadata: {annotations: {operator.1password.io/item-name: database}}",
        ),
        role("", "secrets"),
    ] {
        install(&scene, &[web.clone(), maker]).clean();
    }
    for bystander in [
        object("cert-manager.io/v1", "Certificate", "database", "spec: {secretName: tls}"),
        object("monitoring.coreos.com/v1", "ServiceMonitor", "database", "spec: {}"),
        hook(workload("Job", "init", "containers: [{args: [migrate]}]"), "pre-install", 0),
        role("", "events"),
        role("db.example.test", "*"),
    ] {
        install(&scene, &[web.clone(), bystander]).warned(&["no Secret \"database\""]);
    }
    install(&scene, &[web.clone(), hook(object("v1", "Secret", "database", "data: {}"), "test", 0)])
        .warned(&["does not run now"]);
    install(&scene, &[workload("Job", "web", "priorityClassName: high"), role("*", "*")]).warned(&["no PriorityClass"]);
    for quiet in [
        merged(web.clone(), "spec: {replicas: 0}"),
        hook(workload("Pod", "test", NEEDS_DATABASE), "test", 0),
        hook(workload("Job", "migrate", NEEDS_DATABASE), "pre-upgrade", 0),
        workload(
            "Job",
            "web",
            "volumes: [{secret: {secretName: it, optional: true}}, {configMap: {name: kube-root-ca.crt}}]",
        ),
        workload("Job", "web", "serviceAccountName: default, priorityClassName: system-node-critical"),
    ] {
        install(&scene, &[quiet]).clean();
    }
}

#[test]
fn a_secret_that_the_user_names_is_expected_even_of_a_chart_that_can_make_secrets() {
    let scene = Scene::new();
    let role = object(
        "rbac.authorization.k8s.io/v1",
        "Role",
        "maker",
        "rules: [{apiGroups: [''], resources: [secrets], verbs: [create]}]",
    );
    let chart = scene.chart("shop", &stream(&[workload("Deployment", "web", NEEDS_DATABASE), role]));
    assert!(!scene.succeeds("helm", &["install", "shop", &chart]).contains("release-"));
    let said = scene.succeeds("helm", &["upgrade", "shop", &chart, "--set", "existingSecret=database"]);
    assert_says(&said, &["release-reference-missing"]);
}

#[test]
fn a_hook_cannot_wait_for_its_own_release() {
    let scene = Scene::new();
    let job = hook(workload("Job", "migrate", NEEDS_DATABASE), "pre-install", 0);
    let secret = object("v1", "Secret", "database", "stringData: {a: b}");
    let external = object("external-secrets.io/v1", "ExternalSecret", "database", "spec: {}");
    for late in [secret.clone(), external, hook(secret.clone(), "pre-install", 1)] {
        install(&scene, &[job.clone(), late]).warned(&["creates only after this hook has finished"]);
    }
    install(&scene, &[job.clone(), hook(secret.clone(), "pre-install", -1)]).clean();
    install(&scene, &[hook(job.clone(), "post-install", 0), secret.clone()]).clean();
    scene.given(std::slice::from_ref(&secret));
    install(&scene, &[job, secret]).clean();
}

#[test]
fn a_claim_needs_a_class_unless_its_storage_is_there() {
    let scene = Scene::new();
    let claims = |spec: &str| {
        merged(
            workload("StatefulSet", "db", ""),
            &format!("spec: {{volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{{spec}}}}}]}}"),
        )
    };
    scene.given(&[object("storage.k8s.io/v1", "StorageClass", "standard", "provisioner: example.test/disk")]);
    install(&scene, &[claims("")]).warned(&["no default StorageClass", "one of the cluster's: standard"]);
    install(&scene, &[claims("storageClassName: ''")]).clean();
    let volume = object("v1", "PersistentVolume", "disk", "spec: {storageClassName: manual}");
    install(&scene, &[claims("storageClassName: manual"), volume]).clean();
    let size = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    scene.given(&[object("v1", "PersistentVolumeClaim", "data-db-0", size)]);
    install(&scene, &[claims("")]).clean();
}

#[test]
fn nodes_and_quotas_are_judged_but_an_idle_daemon_set_is_not() {
    let scene = Scene::new();
    let windows = "nodeSelector: {kubernetes.io/os: windows}";
    install(&scene, &[workload("Deployment", "web", windows)]).clean();
    scene.given(&[
        object("v1", "Node", "small", "status: {allocatable: {cpu: '2', memory: 4Gi}}"),
        object("v1", "ResourceQuota", "team", "spec: {hard: {requests.example.test/gpu: '0', pods: '9'}}"),
    ]);
    install(&scene, &[workload("Deployment", "web", windows)]).warned(&["no label kubernetes.io/os=windows"]);
    install(&scene, &[workload("DaemonSet", "agent", windows)]).clean();
    let large = "containers: [{resources: {limits: {cpu: 4}}}]";
    install(&scene, &[workload("DaemonSet", "agent", large)]).warned(&["too little cpu for its request of 4"]);
    scene.given(&[object("v1", "ResourceQuota", "tight", "spec: {hard: {requests.cpu: 500m}}")]);
    let medium = "containers: [{resources: {requests: {cpu: 1}}}]";
    install(&scene, &[workload("Job", "web", medium)]).warned(&["ResourceQuota \"tight\" leaves 500m"]);
    let small = workload("Deployment", "web", "containers: [{resources: {requests: {cpu: 200m}}}]");
    install(&scene, std::slice::from_ref(&small)).clean();
    install(&scene, &[merged(small, "spec: {replicas: 3}")]).warned(&["600m of requests.cpu for 3 replicas"]);
    install(&scene, &[workload("Job", "web", "")]).warned(&["sets no requests.cpu in container \"web\""]);
}

#[test]
fn each_missing_object_is_looked_up_and_said_once_the_worst_first() {
    let mut scene = Scene::new();
    let path = FaultyPath::insert(&mut scene);
    let own_secret =
        |index| workload("Job", &format!("job-{index}"), &NEEDS_DATABASE.replace("database", &format!("s{index}")));
    let mut objects = vec![workload("Job", "first", "volumes: [{secret: {secretName: pull}}]")];
    objects.extend((0..40).map(own_secret));
    objects.extend((0..30).map(|index| workload("Deployment", &format!("web-{index}"), NEEDS_DATABASE)));
    let reply = install(&scene, &objects);
    assert_says(&reply.warnings[0], &["\"database\"", "The same goes for 29 other objects."]);
    assert_says(reply.warnings.last().unwrap(), &[&format!("{} more warnings", 43 - reply.warnings.len())]);
    assert!(reply.warnings.concat().len() <= 4_096 && !reply.text().contains("\"pull\""));
    assert_eq!(path.take_requests().iter().filter(|request| request.ends_with("/secrets/database")).count(), 1);

    path.with(Fault::Hang, || drop(install(&scene, &objects).warned(&["could not check release-reference-missing"])));
}

#[test]
fn check_and_audit_say_the_same() {
    let scene = Scene::new();
    let manifest = stream(&["a", "b"].map(|name| workload("Deployment", name, NEEDS_DATABASE)));
    let file = scene.file("all.yaml", &manifest);
    let report = json_of(&scene.forecheck(&["check", &file, "--cluster", "-n", &scene.namespace, "-o", "json"]));
    assert_eq!(rules_in(&report), ["release-reference-missing"]);
    assert_eq!(report["findings"][0]["line"], manifest.lines().position(|line| line.contains("database")).unwrap() + 1);
    assert_eq!(json_of(&forecheck(&["check", "-o", "json"], &manifest)), json!({"findings": [], "unchecked": []}));

    scene.succeeds("helm", &["install", "shop", &scene.chart("shop", &manifest)]);
    let audit = || json_of(&scene.forecheck(&["audit", "-n", &scene.namespace, "-o", "json"]));
    assert_eq!(rules_in(&audit()), ["release-reference-missing"]);
    scene.given(&[object("v1", "Secret", "database", "data: {}")]);
    assert_eq!(rules_in(&audit()), [""; 0]);
}
