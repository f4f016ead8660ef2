//! ARC with the real helm and kubectl: the controller's upgrade, the guide, and the API server's own view of pods.

use serde_json::{Value, json};

use crate::cli::forecheck;
use crate::support::objects::{controller, fixture, merged, one, parse, release, runner_set, stream};
use crate::support::{Scene, assert_says, printed, project};

fn with_pod(pod: &str) -> Value {
    merged(runner_set("runners", "0.14.2"), &format!("spec: {{template: {{spec: {pod}}}}}"))
}

/// A chart of `object`, whose version is a value.
fn chart(scene: &Scene, name: &str, object: &Value) -> String {
    scene.chart(name, &stream(std::slice::from_ref(object)).replace("0.14.2", "{{ .Values.version }}"))
}

#[test]
fn the_safe_order_passes_from_start_to_end_and_no_other_does() {
    let scene = Scene::new();
    scene.given(&fixture("arc-namespace.yaml"));
    scene.given(&[one("{apiVersion: v1, kind: ServiceAccount, metadata: {name: arc}}")]);
    let controller = chart(&scene, "controller", &merged(controller("0.14.2"), "spec: {replicas: 1}"));
    let set = chart(&scene, "set", &runner_set("linux", "0.14.2"));
    let (old, new) = ("--set=version=0.13.1", "--set=version=0.14.2");
    scene.succeeds("helm", &["install", "controller", &controller, old]);
    scene.succeeds("helm", &["install", "set", &set, old]);

    let doomed = format!("{}/linux (0.13.1)", scene.namespace);
    let said = scene.fails("helm", &["upgrade", "controller", &controller, new]);
    assert_says(
        &said,
        &["helm-releases.forecheck.dev", "arc-controller-upgrade", &doomed, "scale deployment arc --replicas=0"],
    );
    assert_says(
        &scene.fails("helm", &["upgrade", "set", &set, new]),
        &["helm-releases.forecheck.dev", "arc-version-mismatch"],
    );
    let rendered = scene.file("new.yaml", scene.succeeds("helm", &["template", &controller, new]));
    assert_says(
        &printed(&scene.forecheck(&["check", &rendered, "--cluster", "-n", &scene.namespace])),
        &[&doomed, "1 denial"],
    );

    scene.succeeds("kubectl", &["scale", "deployment", "arc", "--replicas=0"]);
    assert_says(&scene.fails("helm", &["upgrade", "controller", &controller, new]), &[&doomed]);
    scene.succeeds("helm", &["upgrade", "set", &set, new]);
    // Helm 4 has to take `replicas` back from `kubectl scale`.
    let is_helm_3 = scene.succeeds("helm", &["version", "--short"]).starts_with("v3");
    let said = scene.succeeds(
        "helm",
        &["upgrade", "controller", &controller, new, if is_helm_3 { new } else { "--force-conflicts" }],
    );
    assert!(!said.contains("[arc-"), "{said}");
    assert_says(&printed(&scene.forecheck(&["audit", "-n", &scene.namespace])), &["no findings"]);

    // A rollback is never refused, though it is just as fatal.
    assert_says(&scene.succeeds("helm", &["rollback", "controller", "1"]), &["arc-controller-upgrade"]);
}

#[test]
fn edits_to_the_controller_pass_even_beside_a_doomed_set() {
    let scene = Scene::with_arc("0.14.2");
    scene.given(&[one("{apiVersion: v1, kind: ServiceAccount, metadata: {name: arc}}")]);
    scene.given_unguarded(&[runner_set("stray", "0.9.2")]);
    let deployment = controller("0.14.2");
    assert!(!scene.succeeds("kubectl", &["rollout", "restart", "deployment", "arc"]).contains("Warning"));
    scene.patch(&deployment, "spec: {replicas: 2, template: {spec: {nodeSelector: {pool: system}}}}").clean();
    scene.patch(&deployment, "spec: {replicas: 0}").clean();
    scene.patch(&deployment, "spec: {replicas: 1}").warned(&["stray"]);

    let upgrade = |annotation: &str| {
        let template = merged(
            controller("0.15.0")["spec"]["template"].take(),
            &format!("metadata: {{annotations: {{forecheck.dev/accept-deletion: '{annotation}'}}}}"),
        );
        scene.patch(&deployment, &json!({"spec": {"template": template}}).to_string())
    };
    upgrade("0.14.2").denied(&["stray"]);
    upgrade("0.15.0").clean();
}

#[test]
fn a_set_in_a_release_is_judged_there_as_it_will_be_repaired() {
    let scene = Scene::new();
    scene.given(&[controller("0.14.2")]);
    let mut objects = fixture("arc-namespace.yaml");
    objects.push(merged(runner_set("runners", ""), "spec: {listenerTemplate: {}}"));
    scene.dry_run(&release(&scene.namespace, &objects)).clean();

    objects[3]["spec"]["githubConfigUrl"] = "github".into();
    let chart = scene.chart("set", &stream(&objects));
    assert_says(
        &scene.fails("helm", &["install", "set", &chart]),
        &["AutoscalingRunnerSet runners, spec.githubConfigUrl"],
    );
    assert_eq!(scene.get(&objects[0]).status, 404);

    // If the release was not judged, the denial of the set says how to recover.
    let late = merged(objects[3].clone(), "metadata: {annotations: {meta.helm.sh/release-name: set}}");
    scene.create(&late).denied(&["helm upgrade --install set", "cleanup-protection"]);
}

#[test]
fn applying_a_repaired_manifest_again_changes_nothing() {
    let scene = Scene::with_arc("0.14.2");
    let set = merged(fixture("runner-set.yaml").remove(0), "spec: {template: {spec: {restartPolicy: null}}}");
    let file = scene.file("set.yaml", stream(std::slice::from_ref(&set)));
    for (first, again) in [
        (&["apply"][..], &["apply"][..]),
        (&["apply", "--server-side"], &["apply", "--server-side"]),
        (&["create"], &["replace"]),
    ] {
        scene.succeeds("kubectl", &[first, &["-f", &file]].concat());
        // The API server notes a new field manager even when nothing else changes.
        let content = || merged(scene.get(&set).admitted(), "metadata: {managedFields: null, resourceVersion: null}");
        let stored = content();
        assert_eq!(stored["spec"]["template"]["spec"]["restartPolicy"], "Never");
        for _ in 0..2 {
            scene.succeeds("kubectl", &[again, &["-f", &file]].concat());
            assert_eq!(content(), stored, "{again:?}");
        }
        scene.delete(&set).admitted();
    }
}

#[test]
fn the_guide_s_example_has_no_finding() {
    let scene = Scene::new();
    scene.given(&[controller("0.14.2"), fixture("arc-namespace.yaml").remove(0)]);
    for file in ["runners.yaml", "application.yaml"] {
        let text = std::fs::read_to_string(project("docs/examples/arc").join(file)).unwrap();
        for object in parse(&text.replace("arc-gha-rs-controller", "arc").replace("arc-systems", &scene.namespace)) {
            scene.create(&object).clean();
            scene.settle();
        }
    }
}

#[test]
fn following_the_messages_for_plain_yaml_leads_to_no_finding() {
    let scene = Scene::new();
    scene.given(&[controller("0.14.2")]);
    let reply =
        scene.create(&merged(runner_set("runners", "0.9.2"), "spec: {template: {spec: {restartPolicy: null}}}"));
    let said = reply.text();
    reply.denied(&["Set the label to \"0.14.2\""]);

    let command = said.lines().find_map(|line| line.split_once("Create it: kubectl ")).unwrap().1.replace('"', "");
    scene.succeeds("kubectl", &command.split(' ').collect::<Vec<_>>());
    assert_says(
        &said,
        &["`forecheck explain arc-controller-access`", &format!("ServiceAccount arc of namespace {}", scene.namespace)],
    );
    let explanation = printed(&forecheck(&["explain", "arc-controller-access"], ""));
    let example = explanation.split("```").nth(3).unwrap().trim_start_matches("yaml");
    scene.given(&parse(&example.replace("arc-gha-rs-controller", "arc").replace("arc-systems", &scene.namespace))[..2]);
    scene.create(&runner_set("runners", "0.14.2")).clean();
}

#[test]
fn pod_verdicts_agree_with_the_api_server_s() {
    let mut scene = Scene::with_arc("0.14.2");
    let restricted = "allowPrivilegeEscalation: false, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}, capabilities: {drop: [ALL]}";
    let runner = |more: &str| format!("containers: [{{name: runner, image: r, {more}}}]");
    let pods = [
        runner(""),
        runner(&format!("securityContext: {{{restricted}}}")),
        runner(&format!("securityContext: {{{restricted}, runAsUser: 0}}")),
        runner("securityContext: {privileged: true}"),
        runner("securityContext: {capabilities: {add: [NET_ADMIN]}}"),
        runner("securityContext: {capabilities: {add: [CHOWN]}, seLinuxOptions: {type: container_t}}"),
        runner("securityContext: {seccompProfile: {type: Unconfined}}"),
        runner("ports: [{containerPort: 1, hostPort: 1}]"),
        format!("hostPID: true, {}", runner("")),
        format!("securityContext: {{sysctls: [{{name: net.core.somaxconn, value: '1'}}]}}, {}", runner("")),
        format!("volumes: [{{name: a, hostPath: {{path: /}}}}], {}", runner("")),
        format!(
            "volumes: [{{name: a, nfs: {{server: a, path: /}}}}], {}",
            runner(&format!("securityContext: {{{restricted}}}"))
        ),
        format!("volumes: [{{name: a, emptyDir: {{}}}}, {{name: a, emptyDir: {{}}}}], {}", runner("")),
        format!(
            "volumes: [{{name: a, emptyDir: {{}}}}], {}",
            runner("volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /a}]")
        ),
        format!(
            "volumes: [{{name: a, emptyDir: {{}}}}], {}",
            runner("volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /a/}]")
        ),
        format!("initContainers: [{{name: runner, image: r}}], {}", runner("")),
        runner("resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}"),
        runner("resources: {requests: {memory: 1G}, limits: {memory: 1Gi}}"),
    ];
    for level in ["privileged", "baseline", "restricted"] {
        scene.label_namespace(&format!("pod-security.kubernetes.io/enforce: {level}"));
        scene.restart(&[]);
        for pod in &pods {
            let set = with_pod(&format!("{{{pod}}}"));
            let real = scene.dry_run(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": set["spec"]["template"]["spec"]}));
            let said = scene.dry_run(&set).text();
            assert_eq!(said.contains("[arc-pod-"), real.status >= 400, "{level}, {pod}: {said}\n{}", real.text());
        }
    }
}
