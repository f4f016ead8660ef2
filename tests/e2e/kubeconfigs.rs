//! Kubeconfigs, with kubectl to say which of them work.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::support::authority::Authority;
use crate::support::objects::{base64, merged, one};
use crate::support::{FORECHECK, Lab, Scene, assert_says, printed};

fn lab_file(scene: &Scene, name: &str) -> String {
    std::fs::read_to_string(scene.lab.dir.join(name)).unwrap()
}

/// Returns the admin's kubeconfig, with a merge patch on its cluster and another user.
fn kubeconfig(scene: &Scene, cluster: &Value, user: &Value) -> Value {
    let mut config = one(&lab_file(scene, "kubeconfig"));
    config["clusters"][0]["cluster"] = merged(config["clusters"][0]["cluster"].take(), &cluster.to_string());
    config["users"][0]["user"] = user.clone();
    config
}

fn admin_token(scene: &Scene) -> String {
    one(&lab_file(scene, "kubeconfig"))["users"][0]["user"]["token"].as_str().unwrap().to_owned()
}

fn kubectl(list: &str) -> Output {
    Lab::tool("kubectl").env("KUBECONFIG", list).args(["get", "namespaces"]).output().unwrap()
}

fn audit(scene: &Scene, list: &str) -> Output {
    let arguments = ["audit", "--strict", "-n", &scene.namespace];
    Command::new(FORECHECK).env_clear().env("KUBECONFIG", list).args(arguments).output().unwrap()
}

fn plugin(scene: &Scene, script: &str) -> Value {
    let path = scene.file("plugin", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o700)).unwrap();
    json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "./plugin", "env": null}})
}

#[test]
fn what_kubectl_takes_works() {
    let scene = Scene::new();
    let token = admin_token(&scene);
    let admin = json!({"token": token});
    let plain = kubeconfig(&scene, &json!({}), &admin);
    let assert_works = |list: &str| {
        for output in [kubectl(list), audit(&scene, list)] {
            let content = std::fs::read_to_string(list).unwrap_or_default();
            assert!(output.status.success(), "{list} {content}: {}", printed(&output));
        }
    };

    scene.file("token", &token);
    scene.file("token-line", format!("{token}\r\n"));
    let credential =
        json!({"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": admin});
    for user in [
        json!({"tokenFile": "token-line"}),
        json!({"tokenFile": "token", "token": "stale"}),
        json!({"tokenFile": "absent", "token": token}),
        json!({"token": token, "username": "", "password": "", "client-certificate": "", "client-key-data": "", "as": ""}),
        json!({"token": token, "client-key": "token"}),
        plugin(&scene, &format!("echo '{credential}'")),
    ] {
        assert_works(&scene.file("config", kubeconfig(&scene, &json!({}), &user).to_string()));
    }

    let mut wrapped = base64(lab_file(&scene, "api/apiserver.crt"));
    wrapped.insert(64, '\n');
    for cluster in [
        json!({"certificate-authority": "", "certificate-authority-data": wrapped}),
        json!({"certificate-authority-data": "", "proxy-url": "", "tls-server-name": ""}),
        json!({"server": format!("https://{}/", scene.lab.api)}),
    ] {
        assert_works(&scene.file("config", kubeconfig(&scene, &cluster, &admin).to_string()));
    }

    let good = scene.file("good", plain.to_string());
    let unfinished =
        scene.file("unfinished", "current-context: ''\ncontexts: [{name: other, context: {namespace: a}}]");
    let empty = scene.file("empty", "");
    assert_works(&format!("{good}.absent::{empty}:{unfinished}:{good}"));
    assert_works(&scene.file("twice", format!("current-context: other\n{}", lab_file(&scene, "kubeconfig"))));
}

#[test]
fn what_cannot_work_names_its_cause_and_no_credential() {
    let scene = Scene::new();
    let admin = json!({"token": admin_token(&scene)});
    let assert_fails = |cluster: Value, user: &Value, cause: &str| {
        let path = scene.file("config", kubeconfig(&scene, &cluster, user).to_string());
        let output = audit(&scene, &path);
        assert_eq!(output.status.code(), Some(2), "{}", printed(&output));
        assert_says(&printed(&output), &[cause]);
        assert!(!printed(&output).contains("hush"), "{}", printed(&output));
        path
    };

    let chain = lab_file(&scene, "api/apiserver.crt");
    let leaf = chain.split_inclusive("-----END CERTIFICATE-----\n").next().unwrap();
    let pinned = json!({"certificate-authority": scene.file("leaf.crt", leaf)});
    assert!(kubectl(&assert_fails(pinned, &admin, "pins the server's own certificate")).status.success());

    let no_scheme = json!({"server": scene.lab.api.to_string()});
    assert!(!kubectl(&assert_fails(no_scheme, &admin, "has no scheme")).status.success());
    assert_fails(
        json!({"server": format!("ftp://{}", scene.lab.api)}),
        &admin,
        "is not a valid http:// or https:// URL",
    );
    assert_fails(json!({"proxy-url": format!("socks5://me:hush@{}", scene.lab.api)}), &admin, "cannot use the proxy");
    assert_fails(json!({"server": ""}), &admin, "no server");
    assert_fails(json!({}), &json!({"tokenFile": "absent"}), "tokenFile");
    assert_fails(json!({}), &json!({"as-groups": "hush"}), "user.as-groups is not valid");
    assert_fails(json!({}), &plugin(&scene, "echo hush; exit 3"), "exec plugin");
    assert_fails(json!({}), &plugin(&scene, "echo '{hush'"), "valid ExecCredential");

    let (chain, key) = Authority::new("clients").identity("admin");
    let mut certificate = chain[0].to_vec();
    let version = certificate.windows(5).position(|bytes| bytes == [0xa0, 3, 2, 1, 2]).unwrap() + 4;
    certificate[version] = 0;
    let pem =
        |label: &str, der: &[u8]| base64(format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", base64(der)));
    let user = json!({
        "client-certificate-data": pem("CERTIFICATE", &certificate), "client-key-data": pem("PRIVATE KEY", key.secret_der()),
    });
    assert_fails(json!({}), &user, "client certificate is X.509 v1");
}

#[test]
fn a_forbidden_kind_is_named_with_its_group_unless_the_cluster_does_not_serve_it() {
    let scene = Scene::new();
    let kubeconfig = scene.kubeconfig_of("nobody");
    let report = printed(&scene.forecheck(&["audit", "--kubeconfig", &kubeconfig, "-o", "json"]));
    assert_says(&report, &["autoscalingrunnersets.actions.github.com cannot be listed", "deployments.apps"]);
    let served = scene.succeeds("kubectl", &["api-resources", "-o", "name"]);
    for reason in report.lines().filter_map(|line| line.trim().strip_prefix("\"reason\": \"")) {
        if let Some((resource, _)) = reason.split_once(" cannot be listed") {
            assert!(served.lines().any(|line| line == resource), "{reason}");
        }
    }
}
