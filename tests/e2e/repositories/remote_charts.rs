//! Charts from an HTTP repository and from an OCI registry, both stand-ins on loopback.

use std::io::Write;
use std::sync::{Arc, Mutex};

use ring::digest::{SHA256, digest};
use serde_json::json;
use tempfile::TempDir;

use super::{Repository, application, deployment};
use crate::support::objects::base64;
use crate::support::relay::{Acceptor, read_request};
use crate::support::{Lab, assert_says, printed};

const METADATA: &str = r#"{"apiVersion": "v2", "name": "shop", "version": "1.0.0"}"#;

/// Serves the chart `shop` in both ways, also as a proxy would, and records the head of each request.
fn server() -> (Acceptor, Arc<Mutex<Vec<String>>>) {
    let template = deployment("web", "{{ .Values.size }}");
    let source = Repository::of(&[("shop/Chart.yaml", METADATA), ("shop/templates/web.yaml", &template)]);
    assert!(Lab::tool("helm").args(["package", "shop"]).current_dir(&source.folder).output().unwrap().status.success());
    let archive = std::fs::read(source.folder.path().join("shop-1.0.0.tgz")).unwrap();
    let hash = |bytes: &[u8]| {
        digest(&SHA256, bytes).as_ref().iter().fold("sha256:".to_owned(), |all, it| format!("{all}{it:02x}"))
    };
    let blob = |kind: &str, bytes: &[u8]| json!({"mediaType": format!("application/vnd.cncf.helm.{kind}"), "digest": hash(bytes), "size": bytes.len()});
    let manifest = json!({"schemaVersion": 2, "config": blob("config.v1+json", METADATA.as_bytes()), "layers": [blob("chart.content.v1.tar+gzip", &archive)]});
    let entry = json!({"apiVersion": "v2", "name": "shop", "version": "1.0.0", "urls": ["shop.tgz"]});
    let files: Vec<(String, Vec<u8>)> = vec![
        ("index.yaml".into(), json!({"apiVersion": "v1", "entries": {"shop": [entry]}}).to_string().into()),
        ("shop.tgz".into(), archive.clone()),
        ("manifests/".into(), manifest.to_string().into()),
        (hash(METADATA.as_bytes()), METADATA.into()),
        (hash(&archive), archive),
    ];
    let requests = Arc::new(Mutex::new(Vec::new()));
    let log = requests.clone();
    let acceptor = Acceptor::on_any_port(move |mut stream| {
        // A client that speaks TLS first learns from this that it is plain HTTP.
        let mut first = [0];
        let head = if stream.peek(&mut first)? == 1 && first[0].is_ascii_uppercase() {
            read_request(&stream)?.0
        } else {
            String::new()
        };
        let found = files.iter().find(|(name, _)| head.lines().next().is_some_and(|line| line.contains(name)));
        let (status, body) = found.map_or((404, &[][..]), |(_, body)| (200, body));
        let kind = "Content-Type: application/vnd.oci.image.manifest.v1+json";
        write!(stream, "HTTP/1.1 {status} -\r\n{kind}\r\nDocker-Content-Digest: {}\r\n", hash(body))?;
        write!(stream, "Connection: close\r\nContent-Length: {}\r\n\r\n", body.len())?;
        let is_head = head.starts_with("HEAD");
        log.lock().unwrap().push(head);
        stream.write_all(if is_head { &[] } else { body })
    });
    (acceptor, requests)
}

fn shop(url: &str, version: &str) -> Repository {
    let source = format!(
        "{{repoURL: '{url}', chart: shop, targetRevision: '{version}', helm: {{valuesObject: {{size: 1GB}}}}}}"
    );
    Repository::of(&[("app.yaml", &application("shop", &format!("{{source: {source}}}")))])
}

#[test]
fn a_remote_chart_is_rendered_for_an_allowed_host_and_a_bad_value_has_its_line() {
    let (server, requests) = server();
    let host = server.address.to_string();
    for url in [format!("http://{host}"), format!("{host}/charts")] {
        let (repository, cache) = (shop(&url, "1.0.0"), TempDir::new().unwrap());
        requests.lock().unwrap().clear();
        let said = printed(&repository.check(&["."]));
        assert_says(&said, &["Not judged in full: 1 remote chart.", &format!("add --allow-host {host}")]);
        assert!(requests.lock().unwrap().is_empty());
        assert_eq!(repository.findings(&[".", "--allow-host", &host]), ["deny release-invalid app.yaml: size: 1GB"]);

        let cached =
            || repository.command(&[".", "--allow-host", &host]).env("XDG_CACHE_HOME", cache.path()).output().unwrap();
        let first = printed(&cached());
        requests.lock().unwrap().clear();
        assert_eq!((printed(&cached()), requests.lock().unwrap().len()), (first, 0));
    }
    let output = shop(&format!("http://{host}"), "1.0.1").check(&[".", "--allow-host", &host]);
    assert_says(&printed(&output), &["error[release-build-failed]", "1.0.1"]);
}

#[test]
fn a_chart_comes_through_the_user_s_proxy_and_with_the_user_s_login() {
    let (proxy, requests) = server();
    let repository = shop("http://charts.example.test/stable", "1.x");
    let logins = json!({"repositories": [
        {"name": "other", "url": "http://other.example.test", "username": "other", "password": "other"},
        {"name": "corp", "url": "http://charts.example.test/stable/", "username": "ci", "password": "login"},
    ]});
    repository.write(".helm/repositories.yaml", &logins.to_string());
    let mut command = repository.command(&[".", "--allow-host", "charts.example.test"]);
    command.env("HELM_CONFIG_HOME", repository.folder.path().join(".helm"));
    let output = command.env("HTTP_PROXY", format!("http://me:key@{}", proxy.address)).output().unwrap();
    assert_says(&printed(&output), &["error[release-invalid]"]);
    let requests = requests.lock().unwrap();
    assert_eq!(requests.len(), 2, "{requests:?}");
    for head in requests.iter() {
        let logins = [("Proxy-", "me:key"), ("\n", "ci:login")]
            .map(|(of, it)| format!("{of}Authorization: Basic {}", base64(it)));
        assert_says(head, &["GET http://charts.example.test/stable/", &logins[0], &logins[1]]);
    }
}
