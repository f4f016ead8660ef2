//! The server's answers to calls that no API server would make, and its start-up errors.

use serde_json::json;

use crate::support::http::free_address;
use crate::support::objects::{release_of, review, runner_set};
use crate::support::{Scene, Webhook, assert_says};

#[test]
fn a_body_that_is_not_a_review_gets_400_with_the_cause() {
    let scene = Scene::new();
    for (body, cause) in [
        ("", "EOF"),
        ("not json", "line 1"),
        (r#"{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview"}"#, "missing field `request`"),
        (r#"{"apiVersion":"v1","kind":"Pod","request":{"uid":"u"}}"#, "expected kind AdmissionReview"),
    ] {
        let response = scene.webhook().post("/validate", body);
        assert_eq!(response.status, 400, "{body}");
        assert_says(&response.body, &["not an AdmissionReview", cause]);
    }
}

#[test]
fn an_unreadable_object_is_admitted_with_its_uid_and_a_warning() {
    let scene = Scene::new();
    for object in [json!("text"), json!(null), json!([1]), release_of(b"not json")] {
        let answer = &scene.webhook().post_for("helm-releases", &review(&scene.namespace, object)).json()["response"];
        assert_eq!((&answer["uid"], &answer["allowed"]), (&json!("u-1"), &json!(true)));
        assert!(answer["warnings"][0].as_str().unwrap().starts_with("could not check"), "{answer}");
    }
}

#[test]
fn deletes_subresources_and_terminating_objects_pass_even_if_they_are_sent() {
    let scene = Scene::with_arc("0.14.2");
    let denied = review(&scene.namespace, runner_set("runners", "0.9.2"));
    let is_allowed = |body: &str| scene.webhook().post("/validate", body).json()["response"]["allowed"] == true;
    assert!(!is_allowed(&denied));
    assert!(is_allowed(&denied.replace("CREATE", "DELETE")));
    assert!(is_allowed(&denied.replace(r#""operation""#, r#""subResource":"status","operation""#)));
    assert!(is_allowed(&denied.replace(r#""labels""#, r#""deletionTimestamp":"2026-01-01T00:00:00Z","labels""#)));
}

#[test]
fn a_bad_config_or_certificate_stops_start_up_and_names_the_place() {
    let scene = Scene::new();
    let config = scene.file("config.yaml", "rules:\n  arc-version-lable: warn\n");
    let junk = scene.file("junk.pem", "junk");
    let (authority, key) = (scene.lab.dir.join("tls/ca.crt"), scene.lab.dir.join("tls/tls.key"));
    let (authority, key) = (authority.to_str().unwrap(), key.to_str().unwrap());
    for (arguments, words) in [
        (
            vec!["--config", &config, "--tls-cert", authority, "--tls-key", key],
            vec![&*config, "rules.arc-version-lable", "Did you mean"],
        ),
        (vec!["--tls-cert", &junk, "--tls-key", key], vec![&junk, "CERTIFICATE"]),
        (vec!["--tls-cert", authority, "--tls-key", &junk], vec![&junk, "PRIVATE KEY"]),
        (vec!["--tls-cert", authority, "--tls-key", key], vec![authority, key, "not a valid pair"]),
    ] {
        let mut webhook = Webhook::launch(free_address(), Webhook::command_without_certificate().args(arguments));
        assert_eq!(webhook.exit_status().code(), Some(2));
        assert_says(&webhook.log(), &words);
    }
}
