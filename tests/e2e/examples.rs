//! Every rule's failing example and its near miss, through `check` and through admission.

use std::collections::HashSet;

use serde_json::Value;

use crate::cli::{forecheck, forecheck_with, json_of};
use crate::support::authority::Authority;
use crate::support::objects::{base64, fixture, hook, parse, release, stream};
use crate::support::outside::Outside;
use crate::support::{Scene, project};

fn rules() -> Vec<Value> {
    serde_json::from_slice(&forecheck(&["rules", "-o", "json"], "").stdout).unwrap()
}

/// What a family's examples take for granted, less what the example itself brings.
fn surroundings(id: &str, example: &[Value]) -> Vec<Value> {
    let files: &[&str] = match id.split('-').next().unwrap() {
        "arc" => &["arc-namespace.yaml", "arc-controller.yaml"],
        "codefresh" => &["argo-cd.yaml"],
        _ => &[],
    };
    let identity = |object: &Value| (object["kind"].clone(), object["metadata"]["name"].clone());
    let objects = files.iter().flat_map(|file| fixture(file));
    objects.filter(|object| example.iter().all(|own| identity(own) != identity(object))).collect()
}

/// The example with the scene's own names and certificates in it.
fn localised(example: &str, scene: &Scene, outside: &Outside) -> String {
    let (namespace, mut example) = (&scene.namespace, example.to_owned());
    let (other, expired) = (Authority::new("Other CA").pem, Authority::expired().pem);
    for (name, pem) in [("ca", outside.registry_authority()), ("other", &other), ("expired", &expired)] {
        example = example.replace(&format!("<{name}.crt>"), &Value::from(pem).to_string());
        example = example.replace(&format!("<{name}.crt in base64>"), &base64(pem));
    }
    let example = example.replace("arc-gha-rs-controller", "arc").replace("arc-systems", namespace);
    example.replace("name: default\n", &format!("name: {namespace}\n"))
}

/// The rules that only see their example as a whole when it comes in a Helm release.
fn needs_release(id: &str) -> bool {
    id == "addcluster-namespace" || id.starts_with("release-")
}

/// Stores all of the example but its last object, and returns the write by which that one arrives.
fn stage(scene: &Scene, id: &str, surroundings: Vec<Value>, mut objects: Vec<Value>) -> Value {
    if let Some(position) = objects.iter().position(|object| object["kind"] == "Namespace") {
        scene.label_namespace(&objects.remove(position)["metadata"]["labels"].to_string());
    }
    let in_write = if needs_release(id) {
        objects.extract_if(.., |it| it["kind"] != "Node").collect()
    } else {
        objects.split_off(objects.len() - 1)
    };
    scene.given_unguarded(&[surroundings, objects].concat());
    match &in_write[..] {
        all if needs_release(id) => release(&scene.namespace, all),
        [values] if values["kind"].is_null() => hook(values),
        all => all[0].clone(),
    }
}

/// The findings of rule `id` as `(action, line)`, after showing that `check` and admission say the same.
fn findings(scene: &Scene, outside: &Outside, id: &str, example: &str) -> Vec<(String, String)> {
    if example.contains("TKG_") {
        return findings_in_tanzu_config(id, example);
    }
    let example = localised(example, scene, outside);
    let objects = parse(&example);
    let (surroundings, name) = (surroundings(id, &objects), objects.last().unwrap()["metadata"]["name"].clone());
    let (file, with) = (scene.file("example.yaml", example), scene.file("with.yaml", stream(&surroundings)));
    let write = stage(scene, id, surroundings, objects);

    // Only a cluster knows a user's rights.
    let user = Some("installer").filter(|_| id == "addcluster-permissions");
    let (config, kubeconfig) = (scene.dir.path().join("config.yaml"), scene.kubeconfig_of(user.unwrap_or_default()));
    let world: &[&str] =
        if user.is_some() { &["--cluster", "--kubeconfig", &kubeconfig] } else { &["--with", &with, "--complete"] };
    let output = forecheck_with(
        &outside.environment(),
        &[&["check", &file, "-n", &scene.namespace, "--config", config.to_str().unwrap(), "-o", "json"], world]
            .concat(),
        "",
    );
    let reply = user.map_or_else(|| scene.create(&write), |user| scene.create_as(user, &write));
    scene.clear();
    scene.label_namespace("pod-security.kubernetes.io/enforce: null");

    let report = json_of(&output);
    assert!(report["unchecked"].as_array().unwrap().iter().all(|gap| gap["rule"] != id), "{id}: {report:#}");
    assert!(!format!("{report}{}", reply.text()).contains("example-token"), "{id} shows a token");
    let is_on_subject = |finding: &Value| {
        needs_release(id) || name.as_str().is_none_or(|name| finding["object"].as_str().unwrap().ends_with(name))
    };
    let mut lines = Vec::new();
    for finding in
        report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == id && is_on_subject(finding))
    {
        let text = |key: &str| finding[key].as_str().unwrap();
        // A Secret's stringData has become data by the time it is admitted.
        let statement = format!("{}: {}", text("path").replace("stringData", "data"), text("message"));
        let admission = if text("action") == "deny" { reply.message().to_owned() } else { reply.warnings.join("\n") };
        let line = admission.lines().find(|line| line.starts_with(&format!("[{id}] ")) && line.contains(&statement));
        let line = line.unwrap_or_else(|| panic!("check says {statement}\nbut admission says {}", reply.text()));
        lines.push((text("action").to_owned(), without_fingerprint(line).replace(&scene.namespace, "NAMESPACE")));
    }
    assert_eq!(reply.text().matches(&format!("[{id}]")).count(), lines.len(), "{id}: admission says {}", reply.text());
    assert_eq!(reply.status == 403, output.status.code() == Some(1), "{id}: {report:#}\n{}", reply.text());
    lines
}

/// The CLI's config never reaches a cluster. A line `# export KEY=VALUE` stands for its environment.
fn findings_in_tanzu_config(id: &str, example: &str) -> Vec<(String, String)> {
    let exported = example.lines().filter_map(|line| line.strip_prefix("# export ")?.split_once('='));
    let environment: Vec<_> = exported.map(|(key, value)| (key, value.to_owned())).collect();
    let report = json_of(&forecheck_with(&environment, &["check", "-o", "json"], example));
    let line = |finding: &Value| {
        let [action, path, message, remedy] =
            ["action", "path", "message", "remedy"].map(|key| finding[key].as_str().unwrap());
        (action.to_owned(), format!("[{id}] {path}: {message} {remedy}"))
    };
    report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == id).map(line).collect()
}

fn without_fingerprint(line: &str) -> String {
    let word = |word: &str| if word.matches(':').count() == 31 { "FINGERPRINT;" } else { word }.to_owned();
    line.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

const CONFIG: &str = "
rules: {argocd-manual-sync: warn}
allowHosts: ['*.example.test', 'harbor.example.test:8443', g.codefresh.io, api.github.com]
";

#[test]
fn check_and_admission_agree_on_every_example() {
    let (mut scene, outside) = (Scene::new(), Outside::start());
    scene.configure_probes(&outside, CONFIG, &[]);
    // FORECHECK_RULE narrows the run while a rule is being written.
    let only = std::env::var("FORECHECK_RULE").unwrap_or_default();
    for rule in rules().iter().filter(|rule| rule["id"].as_str().unwrap().starts_with(&only)) {
        let (id, example) = (rule["id"].as_str().unwrap(), |side: &str| rule["examples"][side].as_str().unwrap());
        let failing = findings(&scene, &outside, id, example("failing"));
        let expected = if rule["mode"] == "off" { "warn" } else { rule["mode"].as_str().unwrap() };
        assert!(failing.iter().any(|(action, _)| action == expected), "{id}: the failing example gives {failing:?}");
        assert_eq!(findings(&scene, &outside, id, example("passing")), [], "{id}: the passing example");
        let lines: Vec<_> = failing.iter().map(|(action, line)| format!("{action}: {line}")).collect();
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(id, lines.join("\n"));
        });
    }
}

#[test]
fn every_rule_has_its_own_id_and_explains_itself() {
    let mut ids = HashSet::new();
    for rule in rules() {
        let id = rule["id"].as_str().unwrap();
        assert!(ids.insert(id.to_owned()), "{id} is taken");
        let explanation = String::from_utf8(forecheck(&["explain", id], "").stdout).unwrap();
        for title in ["Symptom", "Cause", "Versions", "Way out", "Failing example", "Passing example"] {
            assert!(explanation.contains(&format!("\n{title}\n")), "{id} lacks {title}");
        }
    }
}

#[test]
fn the_rule_reference_is_current() {
    let reference = std::fs::read(project("docs/rules.md")).unwrap();
    assert!(reference == forecheck(&["rules", "-o", "markdown"], "").stdout, "run `make docs`");
}
