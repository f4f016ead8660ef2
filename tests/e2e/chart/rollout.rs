//! The commands of docs/rollout.md, as they are printed.

use std::path::Path;

use serde_json::json;

use super::cluster::Cluster;
use crate::support::objects::{merged, one, runner_set};
use crate::support::{FORECHECK, assert_says, eventually, project};

#[test]
fn each_step_of_the_page_enforces_what_it_says() {
    let page = std::fs::read_to_string(project("docs/rollout.md")).unwrap();
    let scripts = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let [look, observe, pilot, everywhere, publish] = scripts.collect::<Vec<_>>()[..] else {
        panic!("the steps have changed")
    };
    let events = page.split('`').find(|code| code.starts_with("kubectl get events")).unwrap();
    let cluster = Cluster::new();
    let folder = Path::new(FORECHECK).parent().unwrap().to_str().unwrap();
    let run = |script: &str| {
        cluster.run("/bin/sh", &["-ec", &format!("PATH=\"$0:$(tests/lab/tools.sh):$PATH\"; {script}"), folder])
    };
    cluster.run("kubectl", &["apply", "--filename", "tests/fixtures/crds.yaml"]);
    for name in ["pilot", "other"] {
        cluster.lab.call("POST", "/api/v1/namespaces", &json!({"metadata": {"name": name}})).admitted();
    }
    let broken = merged(
        runner_set("", "0.14.2"),
        "{metadata: {name: null, generateName: set-}, spec: {githubConfigUrl: nonsense}}",
    );
    // Whether the webhook denies a broken set in each namespace, and whether an outage refuses one.
    let outcomes = || {
        let webhook = cluster.serve();
        eventually(30, "the API server reaches the webhook", || {
            cluster.create("other", &broken).text().contains("arc-config-url")
        });
        eventually(30, "the entries have their paths", || !run(events).starts_with("No resources"));
        let is_refused =
            || ["pilot", "other"].map(|namespace| !cluster.create(namespace, &broken).message().is_empty());
        let denied = is_refused();
        drop(webhook);
        (denied, is_refused())
    };

    assert_says(&run(look), &["Checked"]);
    assert_says(&run(observe), &["forecheck is observing"]);
    assert_eq!(outcomes(), ([false, false], [false, false]));
    assert_says(&run(pilot), &["observing everywhere else"]);
    assert_eq!(outcomes(), ([true, false], [true, false]));
    assert_says(&run(everywhere), &["forecheck is enforcing."]);
    assert_eq!(outcomes(), ([true, true], [true, true]));

    run("kubectl delete autoscalingrunnersets --all -A");
    let names = json!({"kind": "PolicyReport", "plural": "policyreports"});
    let version = one(
        "{name: v1alpha2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}",
    );
    let spec = json!({"group": "wgpolicyk8s.io", "scope": "Namespaced", "names": names, "versions": [version]});
    let definition = json!({"metadata": {"name": "policyreports.wgpolicyk8s.io"}, "spec": spec});
    cluster.lab.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition).admitted();
    run("kubectl wait --for condition=Established crd/policyreports.wgpolicyk8s.io");
    run("kubectl create ingress lost -n other --class=none --rule=/=none:80");
    assert_says(&run(publish), &["release-class-missing", "NAMESPACE"]);
}
