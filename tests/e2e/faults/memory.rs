//! Small requests and stored objects that would take much memory.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::{bounded_peak, measured, scaled};
use crate::support::http::request;
use crate::support::large::node;
use crate::support::objects::{VERSION, controller, merged, release, release_of, review, runner_set, workload};
use crate::support::{Scene, assert_says, eventually, in_parallel};

fn review_of_manifest(scene: &Scene, documents: impl Iterator<Item = String>) -> String {
    let manifest: String = documents.map(|text| format!("---\n# Source: app/templates/all.yaml\n{text}")).collect();
    let stored = json!({"name": "app", "namespace": scene.namespace, "manifest": manifest});
    review(&scene.namespace, release_of(stored.to_string().as_bytes()))
}

/// Calls again while the review is shed.
fn answer_to(scene: &Scene, body: &str) -> Value {
    let entry = if body.contains("AutoscalingRunnerSet") { "runner-set-checks" } else { "helm-releases" };
    let mut response = Default::default();
    eventually(60, "the review is judged", || {
        response = scene.webhook().post_for(entry, body);
        !response.body.contains("too many reviews")
    });
    response.json()["response"].take()
}

#[track_caller]
fn assert_names_a_limit(scene: &Scene, body: &str) {
    let answer = answer_to(scene, body);
    let warning = answer["warnings"][0].as_str().unwrap_or_default();
    let names_a_limit = [" MiB", "000 objects", "000 hooks"].iter().any(|limit| warning.contains(limit));
    assert!(answer["allowed"] == true && warning.starts_with("could not check") && names_a_limit, "{answer}");
}

#[test]
fn f27_aliases_and_empty_hooks_have_one_budget_for_a_whole_release() {
    let scene = Scene::new();
    // Each document expands to 12 MB, which alone is within the limit.
    let (text, aliases) = ("x".repeat(12_000), "*a,".repeat(1_000));
    let aliased = |index| {
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a{index}}}\nx:\n  a: &a {text}\n  b: [{aliases}]\n")
    };
    let (documents, hooks, callers) = scaled((30, 1_000_000, 1), (300, 10_000_000, 8));
    let empty_hooks = format!(r#"{{"name":"app","hooks":[{}{{}}]}}"#, "{},".repeat(hooks - 1));
    let bodies = [
        review_of_manifest(&scene, (0..documents).map(aliased)),
        review(&scene.namespace, release_of(empty_hooks.as_bytes())),
    ];
    for body in &bodies {
        in_parallel(callers, callers, |_| assert_names_a_limit(&scene, body));
    }
    let peak = bounded_peak(&scene);
    measured(
        27,
        format_args!("{documents} aliased objects and {hooks} hooks, {callers} at a time, peak {peak:.0} MiB"),
    );
}

#[test]
fn f28_work_that_its_caller_gave_up_on_stays_within_the_bound() {
    let scene = Scene::new();
    let variables = "    - {name: A, value: b}\n".repeat(70);
    let pod = |index| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: p{index}}}\nspec:\n  containers:\n  - name: a\n    image: a\n    env:\n{variables}"
        )
    };
    let (pods, callers) = scaled((3_000, 2), (15_000, 40));
    let body = review_of_manifest(&scene, (0..pods).map(pod));
    for _ in 0..callers {
        let mut connection = scene.webhook().connect();
        connection.write(request("POST", &scene.webhook().url_of("helm-releases", 5), "", &body).as_bytes()).unwrap();
        // The caller stays until the work has begun.
        sleep(Duration::from_millis(150));
    }
    assert_names_a_limit(&scene, &body);
    measured(28, format_args!("{callers} callers hung up on {pods} pods, peak {:.0} MiB", bounded_peak(&scene)));
}

#[test]
fn f35_countless_findings_and_lookups_stay_within_the_bound() {
    let scene = Scene::new();
    let (items, pods, callers) = scaled((3_000, 30, 1), (40_000, 550, 3));
    let mounts = vec![json!({"name": "none", "mountPath": "/a"}); items];
    let mut set = runner_set("mounts", "0.9.0");
    set["spec"]["template"]["spec"]["containers"][0]["volumeMounts"] = mounts.into();
    let pod = |index| {
        let secrets: Vec<_> = (0..100).map(|it| json!({"secretRef": {"name": format!("s-{index}-{it}")}})).collect();
        let spec = json!({"containers": [{"name": "a", "image": "a", "envFrom": secrets}]});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("p{index}")}, "spec": spec}).to_string()
            + "\n"
    };
    let bodies = [
        (review(&scene.namespace, set), "more than 2000 findings"),
        (review_of_manifest(&scene, (0..pods).map(pod)), "could not check"),
    ];
    for (body, limit) in &bodies {
        in_parallel(callers, callers, |_| assert_says(&answer_to(&scene, body).to_string(), &[limit]));
    }
    let peak = bounded_peak(&scene);
    measured(35, format_args!("{items} bad mounts, and {pods} pods that each need 100 Secrets, peak {peak:.0} MiB"));
}

#[test]
fn f37_a_service_beside_many_large_pods_keeps_little_of_them() {
    let scene = Scene::new();
    let variables: Vec<_> = (0..60).map(|index| json!({"name": format!("SETTING_{index}"), "value": "a"})).collect();
    let pods = scaled(100, 5_000);
    scene.label_namespace("forecheck.dev/ignore: 'true'");
    in_parallel(8, pods, |index| {
        let metadata = json!({"name": format!("other-{index}"), "labels": {"app": "other"}});
        let spec = json!({"containers": [{"name": "web", "image": "web", "env": variables}]});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec});
        scene.lab.call("POST", &scene.collection(&pod), &pod).admitted();
    });
    scene.label_namespace("forecheck.dev/ignore: null");
    let answer = |app: &str| {
        let spec = json!({"selector": {"app": app}, "ports": [{"port": 80}]});
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec});
        let objects = [workload("Deployment", "web", ""), service];
        answer_to(&scene, &review(&scene.namespace, release(&scene.namespace, &objects)))["warnings"].to_string()
    };
    in_parallel(4, 4, |_| assert_eq!(answer("other"), "null"));
    assert_says(&answer("nothing"), &["release-target-missing", "matches no pod"]);
    measured(37, format_args!("4 releases beside {pods} pods, peak {:.0} MiB", bounded_peak(&scene)));
    scene.lab.call("DELETE", &format!("/api/v1/namespaces/{}/pods", scene.namespace), &Value::Null);
}

#[test]
fn f39_what_a_tenant_stores_takes_little_memory_and_hides_no_controller() {
    let mut scene = Scene::with_arc("0.14.2");
    scene.given(&[node(0)]);
    let (large, count) = scaled((20_000, 4), (30_000, 40));
    let stray = |index: usize, sources: usize| {
        let mut stray =
            merged(controller("0.9.2"), &format!("{{metadata: {{name: stray-{index}}}, spec: {{replicas: 0}}}}"));
        let manager = &mut stray["spec"]["template"]["spec"]["containers"][0];
        manager["envFrom"] = vec![json!({"configMapRef": {"name": "a"}}); sources].into();
        manager["args"].as_array_mut().unwrap().extend(vec![json!("-v"); sources]);
        stray
    };
    let pod = |index: usize| {
        let term = json!({"topologyKey": "a", "labelSelector": {"matchLabels": {"a": "b"}}});
        let mut pod = workload("Pod", &format!("large-{index}"), "terminationGracePeriodSeconds: 0");
        pod["spec"]["nodeName"] = node(0)["metadata"]["name"].clone();
        pod["spec"]["affinity"] =
            json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": vec![term; large / 2]}});
        pod
    };
    let tenant = format!("{}-tenant", scene.namespace);
    scene.add_namespace(&tenant);
    scene.webhook = None;
    let stored = (0..count).flat_map(|index| [stray(index, large / (1 + index % 2 * 9)), pod(index)]);
    scene
        .given(&stored.map(|object| merged(object, &format!("metadata: {{namespace: {tenant}}}"))).collect::<Vec<_>>());
    scene.restart(&[]);
    scene.webhook().wait_for_watch("deployments");

    assert_eq!(scene.dry_run(&runner_set("runners", "")).admitted()["metadata"]["labels"][VERSION], "0.14.2");
    let web = review(&scene.namespace, workload("Deployment", "web", ""));
    let adopting: Vec<_> = (0..count).map(|index| stray(index, 0)).collect();
    let adopting = review(&tenant, release(&tenant, &adopting));
    in_parallel(8, 8, |index| {
        let (entry, body) = if index % 2 == 0 { ("workloads", &web) } else { ("helm-releases", &adopting) };
        assert_says(&scene.webhook().post_for(entry, body).body, &["could not check"]);
    });
    measured(39, format_args!("{count} large Deployments and pods, peak {:.0} MiB", bounded_peak(&scene)));
}
