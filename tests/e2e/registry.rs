//! Registry trust with real files, TLS and API server. The rules' logic is in tests/cases.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{forecheck_with, json_of, rules_in};
use crate::support::authority::Authority;
use crate::support::objects::{base64, merged, one};
use crate::support::outside::Outside;
use crate::support::{Scene, assert_says, printed, project};

const AUTHORITY: &str = "TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE";
const SKIP: &str = "TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY";

fn repository(host: &str) -> Value {
    let cluster = one("{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: shop}}");
    let variable = format!("{{name: imageRepository, value: {{host: '{host}/tkg'}}}}");
    merged(cluster, &format!("spec: {{topology: {{class: tkg-vsphere-default, variables: [{variable}]}}}}"))
}

#[test]
fn the_documented_bootstrap_failure_and_both_of_its_fixes() {
    let outside = Outside::start();
    let config = std::fs::read_to_string(project("docs/examples/tanzu/config.yaml")).unwrap();
    let check = |setting: Option<(&'static str, String)>| {
        let line = setting.as_ref().map(|(key, value)| format!("{key}: {value}\n")).unwrap_or_default();
        let environment = [outside.environment(), Vec::from_iter(setting)].concat();
        forecheck_with(&environment, &["check", "--allow-host", "harbor.example.test"], format!("{config}{line}"))
    };
    let failure = check(None);
    assert_eq!(failure.status.code(), Some(1));
    assert_says(&printed(&failure), &["unknown authority", "The root that it serves has the SHA-256", AUTHORITY, SKIP]);

    assert_says(&printed(&check(Some((AUTHORITY, base64(outside.registry_authority()))))), &["no findings"]);
    let skipped = check(Some((SKIP, "true".to_owned())));
    assert_eq!(skipped.status.code(), Some(0));
    assert_says(&printed(&skipped), &["registry-skip-verify", ": 1 warning."]);
}

#[test]
fn the_environment_beats_the_file_which_beats_the_global_one() {
    let home = TempDir::new().unwrap();
    let global = home.path().join("tkg/config.yaml");
    std::fs::create_dir(global.parent().unwrap()).unwrap();
    std::fs::write(&global, "CLUSTER_PLAN: dev\nTKG_CUSTOM_IMAGE_REPOSITORY: https://global.test\n").unwrap();
    let host_finding = |environment: &[(&str, String)], file: &str| {
        let report =
            json_of(&forecheck_with(environment, &["check", "-", global.to_str().unwrap(), "-o", "json"], file));
        let findings = report["findings"].as_array().unwrap();
        findings.iter().find(|finding| finding["rule"] == "registry-host").unwrap()["message"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let own = "tkg_custom_image_repository: https://own.test\n";
    assert_says(&host_finding(&[], "CLUSTER_PLAN: prod\n"), &["global.test", "tkg/config.yaml:2"]);
    assert_says(&host_finding(&[], own), &["own.test", "<stdin>:1"]);
    let exported = [("TKG_CUSTOM_IMAGE_REPOSITORY", "https://exported.test".to_owned())];
    assert_says(&host_finding(&exported, own), &["exported.test", "from the environment"]);
}

#[test]
fn clusters_and_controller_settings_reach_the_webhook() {
    let scene = Scene::new();
    scene.create(&repository("https://harbor.example.test")).denied(&["registry-host"]);
    let settings = one("{apiVersion: v1, kind: Secret, metadata: {name: kapp-controller-config}}");
    let encoded = json!({"stringData": {"caCerts": base64(Authority::new("CA").pem)}});
    scene.create(&merged(settings, &encoded.to_string())).denied(&["registry-ca-encoding"]);
}

#[test]
fn the_webhook_probes_only_listed_registries_and_follows_no_realm() {
    let mut scene = Scene::new();
    let outside = Outside::start();
    scene.configure_probes(&outside, "allowHosts: ['*.example.test']", &[]);
    scene.dry_run(&repository("harbor.example.test")).warned(&["registry-untrusted", "no CA is configured"]);
    scene.dry_run(&repository("mirror.example.test")).warned(&["sends clients to auth.example.test"]);
    scene.dry_run(&repository("slow.example.test")).warned(&["registry-unreachable", "no answer in"]);
    assert!(!outside.take_requests().concat().contains("auth.example.test"));
    scene.dry_run(&repository("harbor.unlisted.test")).clean();
    assert_eq!(outside.take_requests(), [""; 0]);
}

#[test]
fn a_registry_in_no_proxy_is_dialled_directly() {
    let outside = Outside::start();
    let host = outside.address();
    let mut environment = outside.environment();
    environment.push(("NO_PROXY", "127.0.0.1".to_owned()));
    let output =
        forecheck_with(&environment, &["check", "--allow-host", &host, "-o", "json"], repository(&host).to_string());
    assert_eq!(rules_in(&json_of(&output)), ["registry-untrusted"]);
    assert_eq!(outside.take_requests()[0], "connection to 127.0.0.1:0");
}
