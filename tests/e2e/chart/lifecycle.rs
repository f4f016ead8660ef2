//! Installing and upgrading the chart, with the pods' commands run as local processes under their own accounts.

use serde_json::{Value, json};

use super::cluster::Cluster;
use super::{find, items};
use crate::shipping::chart;
use crate::support::authority::Authority;
use crate::support::objects::{base64, collection, from_base64, one, parse, stream, workload};
use crate::support::{SERVICE_NAME, assert_says, eventually, printed, project};

const SECRET: &str = "/api/v1/namespaces/forecheck/secrets/forecheck-certificates";
const VALIDATING: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/forecheck";

fn helm(cluster: &Cluster, verb: &str, chart: &str, more: &[&str]) -> String {
    cluster.run("helm", &[&[verb, "forecheck", chart, "-n", "forecheck"], more].concat())
}

/// The check that the chart's notes suggest.
fn probe(cluster: &Cluster) -> String {
    let command = "create ingress probe -n default --class=none --rule=/=none:80 --dry-run=server";
    cluster.run("kubectl", &command.split(' ').collect::<Vec<_>>())
}

fn await_webhook(cluster: &Cluster) {
    eventually(30, "the API server reaches the webhook", || probe(cluster).contains("[release-"));
}

#[test]
fn an_upgrade_from_0_1_0_keeps_its_values_and_its_ca() {
    let cluster = Cluster::new();
    helm(&cluster, "install", "tests/fixtures/charts/forecheck-0.1.0", &["--set=replicas=3,image.tag=7"]);
    // The Secret as 0.1.0 stored it.
    let authority = Authority::new("forecheck CA");
    let (certificate, key) = authority.issue(SERVICE_NAME);
    let data = json!({"ca.crt": authority.pem, "ca.key": authority.key, "tls.crt": certificate, "tls.key": key});
    let secret = json!({"metadata": {"name": "forecheck-certificates"}, "stringData": data});
    cluster.lab.call("POST", "/api/v1/namespaces/forecheck/secrets", &secret).admitted();
    let bundles = || -> Vec<bool> {
        let trusts = |entry: &Value| entry["clientConfig"]["caBundle"] == base64(&authority.pem);
        items(&cluster.get(VALIDATING)["webhooks"]).iter().map(trusts).collect()
    };
    let webhook = cluster.serve();
    eventually(30, "the old entries trust the CA", || !bundles().contains(&false));
    drop(webhook);

    helm(&cluster, "upgrade", "manifests/chart", &["--reset-then-reuse-values"]);
    assert!(bundles()[0], "the entry that fails closed has lost its CA");
    let deployment = cluster.get("/apis/apps/v1/namespaces/forecheck/deployments/forecheck");
    assert_eq!(deployment["spec"]["replicas"], 3);
    assert_eq!(deployment["spec"]["template"]["spec"]["securityContext"]["runAsNonRoot"], true);
    let webhook = cluster.serve();
    await_webhook(&cluster);
    assert!(!bundles().contains(&false));
    assert_eq!(from_base64(cluster.get(SECRET)["data"]["ca.key"].as_str().unwrap()), authority.key);
    drop(webhook);

    // Helm has to remove entries in which forecheck has written a field.
    let entries = bundles().len();
    let settings = "--set=families.arc=false,families.argocd=false,audit.enabled=true,secretNamespaces={default}";
    helm(&cluster, "upgrade", "manifests/chart", &["--reset-then-reuse-values", settings]);
    assert_eq!(bundles().len(), entries - 5);
    let webhook = cluster.serve();
    await_webhook(&cluster);
    assert!(!probe(&cluster).contains("could not check"));
    assert!(!webhook.get("/metrics").body.contains("autoscalingrunnersets"), "runner sets are still watched");
    for (namespace, status) in [("default", 200), ("kube-system", 403)] {
        let account = "Impersonate-User: system:serviceaccount:forecheck:forecheck\r\n";
        let secrets = format!("/api/v1/namespaces/{namespace}/secrets");
        assert_eq!(cluster.lab.call_with("GET", &secrets, account, "").status, status);
    }
}

/// Removes what a jq path of the form `.a[]?.b` selects.
fn remove(value: &mut Value, path: &str) {
    let Some((step, rest)) = path[1..].split_once('.') else {
        value.as_object_mut().unwrap().remove(&path[1..]);
        return;
    };
    let rest = format!(".{rest}");
    match step.strip_suffix("[]?") {
        Some(list) => value[list].as_array_mut().unwrap().iter_mut().for_each(|item| remove(item, &rest)),
        None => remove(&mut value[step], &rest),
    }
}

/// Whether `live` has all that `wanted` says. It may have defaults besides.
fn contains(live: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(fields) => fields.iter().all(|(key, value)| contains(&live[key], value)),
        Value::Array(list) => {
            list.len() == items(live).len() && items(live).iter().zip(list).all(|(live, item)| contains(live, item))
        }
        _ => live == wanted,
    }
}

#[test]
fn the_argo_cd_recipe_ignores_all_that_changes_after_a_sync() {
    let cluster = Cluster::new();
    let recipe = one(&std::fs::read_to_string(project("docs/examples/argo-cd/forecheck.yaml")).unwrap())["spec"].take();
    let values = cluster.file("values.yaml", &recipe["source"]["helm"]["valuesObject"].to_string());
    let wanted = chart(&["-f", &values, "-f", "tests/fixtures/production-values.yaml"]);
    let file = cluster.file("rendered.yaml", &stream(&wanted));
    let dry_run = ["create", "--dry-run=server", "-f", &file, "-o", "yaml"];
    let synced = parse(&cluster.run("kubectl", &dry_run));
    cluster.run("kubectl", &["apply", "-f", &file]);
    let _webhook = cluster.serve();
    await_webhook(&cluster);
    let aggregated = "/apis/rbac.authorization.k8s.io/v1/clusterroles/forecheck-aggregated";
    eventually(60, "the role is aggregated", || cluster.get(aggregated)["rules"].is_array());

    let live = one(&cluster.run("kubectl", &["get", "-f", &file, "-o", "json"]))["items"].take();
    let mut changed = 0;
    for ((wanted, synced), live) in wanted.iter().zip(&synced).zip(items(&live)) {
        assert!(contains(live, wanted), "{wanted} is stored as {live}");
        let mut pair = [synced.clone(), live.clone()];
        for path in [".metadata", ".status"] {
            pair.iter_mut().for_each(|object| remove(object, path));
        }
        // The chart sets no secret path, and a field that Git lacks is no drift to Argo CD.
        if wanted["webhooks"].is_array() {
            pair.iter_mut().for_each(|object| remove(object, ".webhooks[]?.clientConfig.service.path"));
        }
        // A dry run is given other addresses.
        if wanted["kind"] == "Service" || pair[0] == pair[1] {
            continue;
        }
        let is_about_it = |it: &&Value| it["kind"] == wanted["kind"] && it["name"] == wanted["metadata"]["name"];
        for ignored in items(&recipe["ignoreDifferences"]).iter().filter(is_about_it) {
            for path in items(&ignored["jqPathExpressions"]) {
                pair.iter_mut().for_each(|object| remove(object, path.as_str().unwrap()));
            }
        }
        assert_eq!(pair[0], pair[1]);
        changed += 1;
    }
    assert_eq!(changed, items(&recipe["ignoreDifferences"]).len());
    // Argo CD prunes only what has its tracking label or annotation.
    let secret = cluster.get(SECRET);
    assert!(secret["metadata"]["labels"].is_null() && secret["metadata"]["annotations"].is_null());
}

#[test]
fn the_audit_and_the_helm_test_work_with_their_own_accounts() {
    let cluster = Cluster::new();
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
        metadata: {name: policyreports.wgpolicyk8s.io}, spec: {group: wgpolicyk8s.io, scope: Namespaced, \
        names: {kind: PolicyReport, plural: policyreports}, versions: [{name: v1alpha2, served: true, storage: true, \
        schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}";
    cluster.run("kubectl", &["apply", "-f", &cluster.file("crd.json", &one(crd).to_string())]);
    let needy = workload("Deployment", "web", "serviceAccountName: absent");
    cluster.create("default", &needy).admitted();
    helm(&cluster, "install", "manifests/chart", &["--set=audit.enabled=true"]);

    let job = cluster.get("/apis/batch/v1/namespaces/forecheck/cronjobs/forecheck-audit")["spec"]["jobTemplate"].take();
    let reports_after_audit = || {
        let output = cluster.run_pod(&job["spec"]["template"]["spec"]);
        assert!(output.status.success() && !printed(&output).contains("403"), "{}", printed(&output));
        cluster.get("/apis/wgpolicyk8s.io/v1alpha2/namespaces/default/policyreports").to_string()
    };
    assert_says(&reports_after_audit(), &["release-reference-missing"]);
    cluster.lab.call("DELETE", &format!("{}/web", collection(&needy, "default")), &Value::Null).admitted();
    assert!(!reports_after_audit().contains("release-reference-missing"));

    let hooks = cluster.run("helm", &["get", "hooks", "forecheck", "-n", "forecheck"]);
    cluster.run("kubectl", &["apply", "-f", &cluster.file("hooks.yaml", &hooks)]);
    let test = || cluster.run_pod(&find(&parse(&hooks), "Pod", "forecheck-test")["spec"]);
    let output = test();
    assert_eq!(output.status.code(), Some(1), "{}", printed(&output));
    assert_says(&printed(&output), &["Available"]);
    // With no kubelet, only a Deployment that wants no pods is available.
    cluster.run("kubectl", &["scale", "deployment/forecheck", "-n", "forecheck", "--replicas=0"]);
    cluster.run("kubectl", &["wait", "deployment/forecheck", "-n", "forecheck", "--for=condition=Available"]);
    let output = test();
    assert!(output.status.success(), "{}", printed(&output));
}
