//! The Codefresh and Git probes, against stand-ins, and where a token may go.

use std::sync::Arc;

use serde_json::Value;

use crate::cli::forecheck_with;
use crate::support::authority::Authority;
use crate::support::http::{Connection, trusting};
use crate::support::objects::{PLANTED, hook, merged, one, review, stream};
use crate::support::outside::{ACCOUNT, Outside, REPLY_TEXT};
use crate::support::{SERVICE_NAME, Scene, assert_says, printed};

const HOSTS: &str = "allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']";

fn values(token: &str, change: &str) -> Value {
    let codefresh = format!("{{url: 'https://g.codefresh.io', accountId: {ACCOUNT}, userToken: {{token: {token}}}}}");
    merged(one(&format!("global: {{codefresh: {codefresh}, runtime: {{name: demo}}}}")), change)
}

/// The exit code and all output of `check`, which must hold no token and nothing of a reply.
fn check(outside: &Outside, documents: &[Value]) -> (i32, String) {
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, HOSTS).unwrap();
    let arguments = ["check", "--complete", "--config", config.path().to_str().unwrap()];
    let output = forecheck_with(&outside.environment(), &arguments, stream(documents));
    let report = printed(&output);
    assert!(!report.contains(REPLY_TEXT) && !report.contains("token-") && !report.contains(PLANTED), "{report}");
    (output.status.code().unwrap(), report)
}

#[test]
fn no_redirect_is_followed_and_no_reply_is_shown() {
    let outside = Outside::start();
    for (token, code, words) in [
        (PLANTED, 0, "no findings"),
        ("revoked-token", 1, "Codefresh refuses the user token"),
        ("token-with-a-redirect", 0, "Codefresh answered HTTP 307"),
        ("token-with-an-empty-reply", 0, "with an error, or with nothing"),
        ("token-with-a-huge-reply", 0, "with an error, or with nothing"),
    ] {
        let (status, report) = check(&outside, &[values(token, "{}")]);
        assert!(status == code && report.contains(words), "{token}: {report}");
    }
    assert!(!outside.take_requests().concat().contains("elsewhere"));
}

#[test]
fn git_providers_are_asked_without_a_write() {
    let outside = Outside::start();
    for (user, password, words) in [
        (PLANTED, "unknown", "the Git provider refuses"),
        ("token-with-gitlab", "read-only", "lacks the scope api"),
        ("token-with-bitbucket", "any", "lacks the scope webhook"),
    ] {
        let git = format!("global: {{runtime: {{gitCredentials: {{password: {{value: {password}}}}}}}}}");
        assert_says(&check(&outside, &[values(user, &git)]).1, &[words]);
    }
    let requests = outside.take_requests();
    assert!(
        requests.iter().filter(|head| head.starts_with("POST")).all(|head| head.starts_with("POST /2.0/api/graphql"))
    );
}

#[test]
fn a_token_goes_only_to_a_listed_host_over_verified_tls() {
    let outside = Outside::start();
    for (url, words) in [
        ("https://unlisted.test", "no findings"),
        ("https://g.codefresh.io:444", "no findings"),
        ("http://g.codefresh.io", "never sent over plain HTTP"),
        ("https://impostor.example.test", "does not verify, so no token was sent"),
    ] {
        assert_says(
            &check(&outside, &[values(PLANTED, &format!("global: {{codefresh: {{url: '{url}'}}}}"))]).1,
            &[words],
        );
        assert!(
            outside.take_requests().iter().all(|request| request == "connection to impostor.example.test:443"),
            "{url}"
        );
    }
}

#[test]
fn what_a_secret_holds_goes_to_no_wildcard_and_in_no_other_field() {
    let outside = Outside::start();
    let secret =
        one(&format!("{{apiVersion: v1, kind: Secret, metadata: {{name: user}}, stringData: {{token: {PLANTED}}}}}"));
    let reference = "{url: 'https://tenant.example.test', userToken: {secretKeyRef: {name: user, key: token}}}";
    let to_wildcard = values("null", &format!("global: {{codefresh: {reference}}}"));
    assert_says(&check(&outside, &[secret.clone(), to_wildcard]).1, &["only if that very name is listed"]);

    let as_name = one(&format!(
        "{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {{name: runtime}}, spec: {{
            chart: {{spec: {{chart: gitops-runtime, version: 0.22.2}}}}, values: {},
            valuesFrom: [{{kind: Secret, name: user, valuesKey: token, targetPath: global.runtime.name}}]}}}}",
        values("example", "global: {runtime: {name: null}}")
    ));
    assert_says(&check(&outside, &[secret, as_name]).1, &["is never sent out"]);
    assert!(!outside.take_requests().concat().contains(PLANTED));
}

#[test]
fn a_stored_token_leaves_only_for_a_verified_caller_and_a_requester_who_may_read_it() {
    let mut scene = Scene::new();
    let outside = Outside::start();
    let secret =
        format!("{{apiVersion: v1, kind: Secret, metadata: {{name: user}}, stringData: {{token: {PLANTED}}}}}");
    scene.given(&[one(&secret)]);
    let write = hook(&values("null", "global: {codefresh: {userToken: {secretKeyRef: {name: user, key: token}}}}"));
    scene.configure_probes(&outside, HOSTS, &[]);
    assert_says(&scene.webhook().post("/validate", &review(&scene.namespace, &write)).body, &["could not check"]);
    assert_eq!(outside.take_requests(), [""; 0]);
    scene.dry_run(&write).admitted();
    assert_says(&outside.take_requests().concat(), &[&format!("authorization: {PLANTED}")]);

    let callers = Authority::new("Callers");
    let path = scene.file("callers.crt", &callers.pem);
    let (chain, key) = callers.identity("kube-apiserver");
    scene.configure_probes(&outside, HOSTS, &["--client-ca", &path]);
    let tls = trusting(&std::fs::read(scene.lab.dir.join("tls/ca.crt")).unwrap()).with_client_auth_cert(chain, key);
    let mut connection = Connection::tls(scene.lab.listen, SERVICE_NAME, &Arc::new(tls.unwrap())).unwrap();
    let as_admin = review(&scene.namespace, &write);
    let as_tenant = as_admin.replace("system:masters", "tenants");
    assert_says(&connection.send("POST", "/validate", "", &as_tenant).unwrap().body, &["may not get secrets"]);
    assert_eq!(outside.take_requests(), [""; 0]);
    let reply = connection.send("POST", "/validate", "", &as_admin).unwrap().body;
    assert!(!reply.contains("could not check"), "{reply}");
    assert_says(&outside.take_requests().concat(), &[&format!("authorization: {PLANTED}")]);
}
