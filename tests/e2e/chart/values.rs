//! What the values make of the objects, with no cluster.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{find, items};
use crate::shipping::{chart, rendered};
use crate::support::objects::{merged, one};
use crate::support::{FORECHECK, Lab, assert_says, printed, project};

fn failure_policies(settings: &str) -> Vec<Value> {
    let objects = chart(&["--set", settings]);
    objects.iter().flat_map(|object| items(&object["webhooks"])).map(|entry| entry["failurePolicy"].clone()).collect()
}

#[test]
fn a_slip_stops_helm() {
    for (setting, said) in [
        ("replicsa=3", "replicsa"),
        ("families.acr=false", "acr"),
        ("image.digest=abc", "digest"),
        ("webhook.timeoutSeconds=31", "timeoutSeconds"),
        ("audit.schedule=hourly", "schedule"),
        ("port=8080", "have to differ"),
        ("webhook=null", "The value webhook is missing"),
        ("families.arc=null", "arc"),
        ("config.warnonly=true", "warnonly"),
        ("config.rules.arc-nmae=warn", "arc-nmae"),
        ("config.rules.arc-name=fix", "arc-name"),
        ("config.overrides[0].rules[0]=release-*,config.overrides[0].mode=fix", "has no repair"),
        ("config.allowHosts[0]=https://harbor.example.test", "allowHosts"),
        ("monitoring=true,prometheusRule.disabledAlerts[0]=Denial", "disabledAlerts"),
        ("config.exemptions[0].rules[0]=acr-*", "matches no rule"),
        (
            "config.overrides[0].namespaces[0]=a,config.overrides[0].mode=deny,config.overrides[0].rules[0]=arc",
            "no rule",
        ),
    ] {
        let output =
            Lab::tool("helm").arg("template").arg(project("manifests/chart")).args(["--set", setting]).output();
        let output = output.unwrap();
        assert!(!output.status.success(), "{setting} was accepted");
        assert_says(&printed(&output), &[said]);
    }
}

#[test]
fn the_defaults_of_an_old_chart_stop_helm_with_the_flag_to_use() {
    // `helm upgrade --reuse-values` puts the old chart's defaults in the place of the new ones.
    let dir = TempDir::new().unwrap();
    for name in ["Chart.yaml", "values.schema.json", "files", "templates"] {
        std::os::unix::fs::symlink(project("manifests/chart").join(name), dir.path().join(name)).unwrap();
    }
    std::fs::copy(project("tests/fixtures/charts/forecheck-0.1.0/values.yaml"), dir.path().join("values.yaml"))
        .unwrap();
    let output = Lab::tool("helm").arg("template").arg(dir.path()).output().unwrap();
    assert!(!output.status.success());
    assert_says(&printed(&output), &["is missing: upgrade with --reset-then-reuse-values"]);
}

#[test]
fn null_is_as_good_as_an_empty_default() {
    let audited = "--set=audit.enabled=true";
    assert_eq!(chart(&[audited, "--set=config=null,affinity=null,extraArgs=null,podLabels=null"]), chart(&[audited]));
}

#[test]
fn helm_and_the_server_agree_on_which_preconditions_are_valid() {
    let dir = TempDir::new().unwrap();
    let file = dir.path().join("config.json");
    for (change, is_valid) in [
        ("{}", true),
        ("requires: [{kubernetes: '>= v1.30.0-0, <2 || 3.0 - 3.x', service: null}]", true),
        ("requires: [{object: {apiVersion: v1, kind: Role, name: 'system:a', namespace: '*'}}]", true),
        ("{match: {chart: null, apiVersion: a.test/v1, kind: A}, requires: [{secret: {name: {from: a}}}]}", true),
        ("name: Shop DB", false),
        ("match: {chart: null, kind: Widget}", false),
        ("requires: [{secret: {name: a}, service: {name: b}}]", false),
        ("requires: [{kubernetes: '=>1.30'}]", false),
        ("requires: [{api: {apiVersion: v1, kind: widget}}]", false),
    ] {
        let declaration = merged(one("{name: shop, match: {chart: shop}, requires: []}"), change);
        let config = json!({"preconditions": [declaration]});
        std::fs::write(&file, config.to_string()).unwrap();
        let mut helm = Lab::tool("helm");
        helm.arg("template").arg(project("manifests/chart")).arg(format!("--set-json=config={config}"));
        let mut check = Command::new(FORECHECK);
        check.args(["check", "/dev/null", "--config"]).arg(&file);
        assert_eq!(
            [helm, check].map(|mut command| command.output().unwrap().status.success()),
            [is_valid; 2],
            "{change}"
        );
    }
}

#[test]
fn a_number_stays_as_it_is_written_in_a_tag_and_a_namespace() {
    let objects = chart(&["--set-json=image.tag=20261229", "--set=audit.enabled=true", "--namespace=123"]);
    let text = json!(objects).to_string();
    assert_says(&text, &["forecheck:20261229\""]);
    assert!(!text.contains(":123,") && !text.contains(":123}") && !text.contains("[123"), "{text}");
}

#[test]
fn the_permissions_for_preconditions_go_with_their_family() {
    let rules = r#"--set-json=extraRules=[{"apiGroups": ["a.test"], "resources": ["widgets"], "verbs": ["get"]}]"#;
    let mentions = |family: &str| json!(chart(&[rules, family])).to_string().matches("aggregate-to-forecheck").count();
    assert_eq!(["--set=families.precondition=true", "--set=families.precondition=false"].map(mentions), [2, 0]);
}

#[test]
fn failing_closed_gives_each_entry_a_twin_whose_path_is_no_secret() {
    let rendered = chart(&["--set=webhook.failurePolicy=Fail"]);
    let validating = rendered.iter().find(|object| object["kind"] == "ValidatingWebhookConfiguration").unwrap();
    let entries = validating["webhooks"].as_array().unwrap();
    let (open, closed): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry["failurePolicy"] == "Ignore");
    assert!(closed.iter().all(|entry| entry["clientConfig"]["service"]["path"].is_string()) && open.len() > 10);
    for entry in open {
        let is_twin =
            |other: &&Value| ["rules", "objectSelector", "matchConditions"].iter().all(|it| other[it] == entry[it]);
        assert!(closed.iter().any(is_twin), "{entry}");
    }
}

#[test]
fn nothing_fails_closed_while_observing() {
    assert_eq!(failure_policies("config.warnOnly=false").iter().filter(|policy| *policy == "Fail").count(), 1);
    assert!(
        failure_policies("webhook.failurePolicy=Fail,config.warnOnly=true").iter().all(|policy| policy == "Ignore")
    );
}

#[test]
fn on_the_host_network_the_ports_move_and_a_rollout_frees_them_first() {
    let objects = chart(&["--set=hostNetwork=true,port=10260,healthPort=10261,networkPolicy.enabled=true"]);
    let deployment = &find(&objects, "Deployment", "forecheck")["spec"];
    assert_eq!(deployment["strategy"]["rollingUpdate"], json!({"maxSurge": 0, "maxUnavailable": 1}));
    let pod = &deployment["template"]["spec"];
    assert_eq!((&pod["hostNetwork"], &pod["dnsPolicy"]), (&json!(true), &json!("ClusterFirstWithHostNet")));
    assert_says(&pod["containers"][0]["args"].to_string(), &["--listen=:10260", "--health-listen=:10261"]);
    assert_says(&pod["containers"][0]["ports"].to_string(), &["10260", "10261"]);
    assert_says(&find(&objects, "NetworkPolicy", "forecheck").to_string(), &["10260", "10261"]);
}

#[test]
fn no_label_makes_an_audit_pod_a_replica_of_the_webhook() {
    let objects = chart(&["--set=audit.enabled=true", r"--set=commonLabels.app\.kubernetes\.io/name=forecheck"]);
    let job = &find(&objects, "CronJob", "forecheck-audit")["spec"]["jobTemplate"]["spec"];
    assert_eq!(job["template"]["metadata"]["labels"], json!({"app.kubernetes.io/name": "forecheck-audit"}));
}

#[test]
fn no_override_turns_on_a_family_that_is_off() {
    let overrides = r#"config.overrides=[{"namespaces": ["prod"], "rules": ["*"], "mode": "deny"}]"#;
    let objects = chart(&["--set=families.arc=false", "--set-json", overrides]);
    let config = one(find(&objects, "ConfigMap", "forecheck")["data"]["config.yaml"].as_str().unwrap());
    assert_eq!(config["overrides"][0], json!({"rules": ["arc-*"], "mode": "off"}));
    assert_eq!(config["overrides"][1]["mode"], "deny");
}

#[test]
fn it_renders_the_same_as_a_subchart_under_an_alias() {
    let dir = TempDir::new().unwrap();
    let parent = "{apiVersion: v2, name: platform, version: 1.0.0, \
        dependencies: [{name: forecheck, version: '*', alias: guard, condition: guard.enabled}]}";
    std::fs::write(dir.path().join("Chart.yaml"), parent).unwrap();
    std::fs::create_dir(dir.path().join("charts")).unwrap();
    std::os::unix::fs::symlink(project("manifests/chart"), dir.path().join("charts/forecheck")).unwrap();
    let settings = "--set=global.region=north,guard.enabled=true,guard.families.arc=false";
    let arguments = ["template", dir.path().to_str().unwrap(), "-n", "forecheck", "--no-hooks", settings];
    assert_eq!(rendered("helm", &arguments), chart(&["--set=families.arc=false"]));
}
