//! Registry trust, in the Tanzu CLI's config and in a cluster.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{forecheck_with, json_of, rules_in};
use crate::support::authority::Authority;
use crate::support::objects::{base64, merged, one};
use crate::support::outside::Outside;
use crate::support::{Scene, assert_says, printed, project};

const AUTHORITY: &str = "TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE";
const SKIP: &str = "TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY";

fn cluster(class: &str, variables: &str) -> Value {
    let base = one("{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: shop}}");
    merged(base, &format!("spec: {{topology: {{class: {class}, variables: [{variables}]}}}}"))
}

fn repository(host: &str) -> Value {
    cluster("tkg-vsphere-default", &format!("{{name: imageRepository, value: {{host: '{host}/tkg'}}}}"))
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
        findings.iter().find(|it| it["rule"] == "registry-host").unwrap()["message"].as_str().unwrap().to_owned()
    };
    let own = "tkg_custom_image_repository: https://own.test\n";
    assert_says(&host_finding(&[], "CLUSTER_PLAN: prod\n"), &["global.test", "tkg/config.yaml:2"]);
    assert_says(&host_finding(&[], own), &["own.test", "<stdin>:1"]);
    let exported = [("TKG_CUSTOM_IMAGE_REPOSITORY", "https://exported.test".to_owned())];
    assert_says(&host_finding(&exported, own), &["exported.test", "from the environment"]);
}

#[test]
fn each_wrong_encoding_is_named_and_no_key_is_shown() {
    let Authority { pem, key } = Authority::new("CA");
    let der: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let wrapped = format!("{}\n{}", &base64(&pem)[..76], &base64(&pem)[76..]);
    for (value, diagnosis) in [
        (pem.clone(), "raw PEM"),
        (base64(base64(&pem)), "encoded twice"),
        (der, "DER"),
        (wrapped, "wrapped"),
        (base64(&key), "a private key"),
    ] {
        let said = printed(&forecheck_with(&[], &["check"], format!("{AUTHORITY}: {}\n", json!(value))));
        assert_says(&said, &["registry-ca-encoding", diagnosis]);
        assert!(!said.contains(&base64(&key)[40..60]), "{said}");
    }
}

#[test]
fn an_expired_ca_that_nothing_relies_on_only_warns() {
    let (expired, current) = (base64(Authority::expired().pem), base64(Authority::new("CA").pem));
    let exit_code = |entries: String, validation: bool| {
        let variables = format!(
            "{{name: trust, value: {{additionalTrustedCAs: [{entries}]}}}},
             {{name: imageRepository, value: {{host: harbor.test/tkg, tlsCertificateValidation: {validation}}}}}"
        );
        forecheck_with(&[], &["check"], cluster("tkg-vsphere-default", &variables).to_string()).status.code()
    };
    let entry = |name: &str, data: &str| format!("{{name: {name}, data: {data}}},");
    assert_eq!(exit_code(entry("old", &expired) + &entry("imageRepository", &current), true), Some(0));
    assert_eq!(exit_code(entry("new", &current) + &entry("imageRepository", &expired), true), Some(1));
    assert_eq!(exit_code(entry("imageRepository", &expired), false), Some(0));
    assert_eq!(exit_code(entry("a", "a").repeat(5_000), true), Some(0));
}

#[test]
fn a_user_s_own_keys_and_placeholders_are_left_alone() {
    let file = "TKG_CUSTOM_IMAGE_REPOSITORY: ${REGISTRY}\nTKG_CUSTOM_IMAGE_REPOSITORY_PASSWORD: hush\n";
    let output = forecheck_with(&[("TKG_CUSTOM_IMAGE_REPOSITORY_PASSWORD", "other".to_owned())], &["check"], file);
    assert!(output.status.success() && !printed(&output).contains("hush"), "{}", printed(&output));
}

#[test]
fn every_carrier_is_guarded_and_an_old_fault_blocks_no_update() {
    let scene = Scene::new();
    let twice = base64(base64(Authority::new("CA").pem));
    let trust = format!("{{name: trust, value: {{additionalTrustedCAs: [{{name: imageRepository, data: {twice}}}]}}}}");
    let file = format!("{{path: /etc/containerd/harbor.crt, encoding: base64, content: {twice}}}");
    let object = |head: &str, name: &str, rest: String| one(&format!("{{{head}, metadata: {{name: {name}}}, {rest}}}"));
    for carrier in [
        cluster("tkg-vsphere-default", &trust),
        object(
            "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate",
            "workers",
            format!("spec: {{template: {{spec: {{files: [{file}]}}}}}}"),
        ),
        object("apiVersion: v1, kind: Secret", "kapp-controller-config", format!("stringData: {{caCerts: {twice}}}")),
        object("apiVersion: v1, kind: ConfigMap", "tkr-controller-config", format!("data: {{caCerts: {twice}}}")),
    ] {
        scene.create(&carrier).denied(&["registry-ca-encoding", "encoded twice"]);
    }
    scene.dry_run(&cluster("our-own-class", &trust)).warned(&["registry-ca-encoding"]);
    let stored = cluster("tkg-vsphere-default", &trust);
    scene.given_unguarded(std::slice::from_ref(&stored));
    scene.patch(&stored, "spec: {paused: true}").warned(&["registry-ca-encoding"]);
}

#[test]
fn in_admission_a_probe_denies_only_against_a_configured_ca() {
    let (mut scene, outside) = (Scene::new(), Outside::start());
    scene.configure_probes(&outside, "allowHosts: ['*.example.test']", &[]);
    scene.dry_run(&repository("harbor.example.test")).warned(&["registry-untrusted", "no CA is configured"]);
    scene.dry_run(&repository("mirror.example.test")).warned(&["sends clients to auth.example.test"]);
    scene.dry_run(&repository("slow.example.test")).warned(&["registry-unreachable", "no answer in"]);
    assert!(!outside.take_requests().concat().contains("auth.example.test"));
    scene.dry_run(&repository("harbor.unlisted.test")).clean();
    assert_eq!(outside.take_requests(), [""; 0]);

    let packages =
        one("{apiVersion: packaging.carvel.dev/v1alpha1, kind: PackageRepository, metadata: {name: standard},
        spec: {fetch: {imgpkgBundle: {image: 'harbor.example.test/repo:v1'}}}}");
    let settings = one("{apiVersion: v1, kind: ConfigMap, metadata: {name: kapp-controller-config}}");
    scene.given(&[merged(settings.clone(), &json!({"data": {"caCerts": Authority::new("Other").pem}}).to_string())]);
    scene.create(&packages).denied(&["registry-untrusted", "caCerts"]);
    scene.patch(&settings, &json!({"data": {"caCerts": outside.registry_authority()}}).to_string()).clean();
    scene.create(&packages).clean();
}

#[test]
fn no_proxy_holds() {
    let outside = Outside::start();
    let (host, mut environment) = (outside.address(), outside.environment());
    environment.push(("NO_PROXY", "127.0.0.1".to_owned()));
    let output =
        forecheck_with(&environment, &["check", "--allow-host", &host, "-o", "json"], repository(&host).to_string());
    assert_eq!(rules_in(&json_of(&output)), ["registry-untrusted"]);
    assert_eq!(outside.take_requests()[0], "connection to 127.0.0.1:0");
}

#[test]
fn working_settings_that_resemble_a_slip_are_not_denied() {
    let outside = Outside::start();
    let check = |variables: &[(&'static str, String)], input: String| {
        let environment = [&outside.environment()[..], variables].concat();
        let output = forecheck_with(&environment, &["check", "--allow-host", "harbor.example.test"], input);
        assert_eq!(output.status.code(), Some(0), "{}", printed(&output));
        printed(&output)
    };
    let tanzu = "TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg\n";
    check(&[(SKIP, "true".to_owned())], format!("# {SKIP}:\"true\"\n{tanzu}{SKIP}: True\nVSPHERE_PASSWORD: a=b:c\n"));
    for hosts in ["false", "a.test:8443, 10.0.0.5,"] {
        let config = one("{apiVersion: v1, kind: ConfigMap, metadata: {name: kapp-controller-config}}");
        check(&[], merged(config, &format!("data: {{dangerousSkipTLSVerify: '{hosts}'}}")).to_string());
    }

    let own_meaning = cluster("our-own-class", "{name: imageRepository, value: {host: 'https://harbor.test'}}");
    assert_says(&check(&[], own_meaning.to_string()), &["warning[registry-host]"]);
    let mirror = "{name: additionalImageRegistries, value: [{host: mirror.test, skipTlsVerify: true}]}";
    let repeated = format!("spec: {{topology: {{controlPlane: {{variables: {{overrides: [{mirror}]}}}}}}}}");
    check(&[], merged(cluster("tkg-vsphere-default", mirror), &repeated).to_string());

    // The proxy serves nodes a certificate of its own, which forecheck does not see.
    let behind_proxy = format!(
        "{{name: proxy, value: {{httpsProxy: 'http://proxy.test'}}}},
         {{name: imageRepository, value: {{host: harbor.example.test/tkg}}}},
         {{name: trust, value: {{additionalTrustedCAs: [{{name: proxy, data: {}}}]}}}}",
        base64(Authority::new("Proxy CA").pem)
    );
    let said = check(&[], cluster("tkg-vsphere-default", &behind_proxy).to_string());
    assert_says(&said, &["warning[registry-untrusted]"]);
}
