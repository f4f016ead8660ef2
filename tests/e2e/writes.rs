//! Helm's own installs and upgrades, once unjudged and once behind forecheck. `make versions` runs them with Helm 3 too.

use serde_json::Value;

use crate::support::objects::{fixture, stream};
use crate::support::{Scene, eventually, printed};

/// Plays a story as release `name`. Returns whether its last revision succeeded, and what Helm printed.
fn play(scene: &Scene, name: &str, story: &Value, bases: &Value) -> (bool, String) {
    let chart = |objects: &Value| {
        let object = |pair: &Value| {
            let mut object = bases[pair[0].as_str().unwrap()].clone();
            json_patch::merge(&mut object, &pair[1]);
            object
        };
        scene.chart(name, &stream(&objects.as_array().unwrap().iter().map(object).collect::<Vec<_>>()))
    };
    if story["before"].is_array() {
        scene.succeeds("helm", &["install", name, &chart(&story["before"]), "-n", name]);
    }
    if let Some(command) = story["then"].as_str() {
        scene.succeeds("kubectl", &[vec!["-n", name], command.split(' ').collect()].concat());
    }
    let chart = chart(&story["after"]);
    let mut arguments = vec!["upgrade", "--install", name, &chart, "-n", name];
    arguments.extend(story["flags"].as_array().into_iter().flatten().map(|flag| flag.as_str().unwrap()));
    let output = scene.run("helm", &arguments);
    (output.status.success(), printed(&output))
}

#[test]
fn forecheck_foresees_what_helm_does() {
    let (scene, all) = (Scene::new(), fixture("releases.yaml").remove(0));
    scene.given(&fixture("topic-crd.yaml"));
    eventually(20, "the CRD's schema is published", || {
        scene.lab.call("GET", "/openapi/v3/apis/differential.example.test/v1", &Value::Null).status == 200
    });
    let helm = format!("helm{}", &scene.succeeds("helm", &["version", "--short"])[1..2]);
    let mut wrong = Vec::new();
    for (index, (title, story)) in all["stories"].as_object().unwrap().iter().enumerate() {
        let [off, on] = ["off", "on"].map(|side| format!("{}-{index}-{side}", scene.namespace));
        scene.add_namespace(&on);
        scene.add_namespace(&off);
        scene.succeeds("kubectl", &["label", "namespace", &off, "forecheck.dev/ignore=true"]);
        let (works, said_alone) = play(&scene, &off, story, &all["bases"]);
        let (_, said) = play(&scene, &on, story, &all["bases"]);

        let mut found = vec![if works { "works" } else { "fails" }];
        if let Some(start) = said.find("[release-") {
            found.push(if said.contains("denied the request") { "denies" } else { "warns" });
            found.push(said[start + 1..].split(']').next().unwrap());
        }
        if *story.get(&helm).unwrap_or(&story["helm"]) != Value::from(found.clone()) {
            wrong.push(format!("{title}: {found:?}\n  alone: {said_alone}\n  behind forecheck: {said}"));
        }
    }
    assert!(wrong.is_empty(), "with {helm}:\n{}", wrong.join("\n"));
}
