//! ARC with the real helm and kubectl: the controller's upgrade, the guide, and the API server's own view of pods.

use serde_json::{Value, json};

use crate::cli::forecheck;
use crate::support::objects::{controller, fixture, merged, one, parse, release, runner_set, stream, workload};
use crate::support::{Lab, Scene, assert_says, eventually, printed, project};

fn with_pod(pod: &str) -> Value {
    merged(runner_set("runners", "0.14.2"), &format!("spec: {{template: {{spec: {pod}}}}}"))
}

const CONTROLLER: &str = "arc-gha-rs-controller";
const ACCEPT: &str = "annotations: {forecheck.dev/accept-deletion: 0.14.2}";

/// A CRD that changes with each version, as ARC's do.
fn listener_crd(version: &str) -> Value {
    one(&format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
          metadata: {{name: autoscalinglisteners.actions.github.com}},
          spec: {{group: actions.github.com, scope: Namespaced, names: {{kind: AutoscalingListener, plural: autoscalinglisteners}},
            versions: [{{name: v1alpha1, served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, description: v{version}}}}}}}]}}}}"
    ))
}

/// Writes stand-ins for ARC's two charts, and returns the folder that holds them.
fn charts(scene: &Scene, version: &str) -> String {
    let deployment =
        merged(controller(version), &format!("{{metadata: {{name: {CONTROLLER}}}, spec: {{replicas: 1}}}}"));
    for (chart, object) in
        [("gha-runner-scale-set-controller", deployment), ("gha-runner-scale-set", runner_set("linux", version))]
    {
        scene.file(
            &format!("{version}/{chart}/Chart.yaml"),
            format!("{{apiVersion: v2, name: {chart}, version: {version}}}"),
        );
        scene.file(&format!("{version}/{chart}/templates/all.yaml"), stream(&[object]));
    }
    scene.file(
        &format!("{version}/gha-runner-scale-set-controller/crds/listener.yaml"),
        stream(&[listener_crd(version)]),
    );
    scene.dir.path().join(version).to_str().unwrap().to_owned()
}

/// The guide's commands for an upgrade with Helm, pointed at this scene's namespace and at local charts.
fn documented_upgrade(scene: &Scene, charts: &str) -> String {
    let guide = std::fs::read_to_string(project("docs/arc.md")).unwrap();
    let section = guide.split_once("### With Helm").unwrap().1;
    let script = section.split("```").nth(1).unwrap().trim_start_matches("sh");
    let script = script.replace("oci://ghcr.io/actions/actions-runner-controller-charts", charts);
    assert!(!script.contains("://"), "{script}");
    let script = script.replace("arc-systems", &scene.namespace).replace("arc-runners", &scene.namespace);
    let is_helm_3 = scene.succeeds("helm", &["version", "--short"]).starts_with("v3");
    if is_helm_3 { script.replace("values --force-conflicts", "values") } else { script }
}

fn with_service_account() -> Scene {
    let scene = Scene::new();
    scene.given(&fixture("arc-namespace.yaml"));
    scene.given(&[one("{apiVersion: v1, kind: ServiceAccount, metadata: {name: arc}}")]);
    scene
}

#[test]
fn the_guide_s_upgrade_with_helm_works_as_printed_and_no_other_order_does() {
    let scene = with_service_account();
    let [old, new] = ["0.13.1", "0.14.2"].map(|version| charts(&scene, version));
    scene.succeeds("helm", &["install", "arc", &format!("{old}/gha-runner-scale-set-controller")]);
    scene.succeeds("helm", &["install", "linux", &format!("{old}/gha-runner-scale-set")]);

    let new_controller = format!("{new}/gha-runner-scale-set-controller");
    let doomed = format!("{}/linux (0.13.1)", scene.namespace);
    let denial = scene.fails("helm", &["upgrade", "arc", &new_controller]);
    assert_says(
        &denial,
        &["helm-releases.forecheck.dev", &doomed, &format!("scale deployment {CONTROLLER} --replicas=0")],
    );
    assert!(!denial.contains("forecheck.skip"), "{denial}");
    assert_says(
        &scene.fails("helm", &["upgrade", "linux", &format!("{new}/gha-runner-scale-set")]),
        &["helm-releases.forecheck.dev", "arc-version-mismatch"],
    );
    let rendered = scene.file("new.yaml", scene.succeeds("helm", &["template", &new_controller]));
    assert_says(
        &printed(&scene.forecheck(&["check", &rendered, "--cluster", "-n", &scene.namespace])),
        &[&doomed, "1 denial"],
    );

    let mut shell = Lab::tool("/bin/bash");
    shell.env("KUBECONFIG", scene.lab.dir.join("kubeconfig"));
    let output = shell.args(["-euo", "pipefail", "-c", &documented_upgrade(&scene, &new)]).output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
    let running =
        scene.succeeds("kubectl", &["get", "deployment", CONTROLLER, "-o=jsonpath={.spec.replicas} {..image}"]);
    assert_says(&running, &["1 ghcr.io/actions/gha-runner-scale-set-controller:0.14.2"]);
    assert_says(&printed(&scene.forecheck(&["audit", "-n", &scene.namespace])), &["no findings"]);

    // A rollback is never refused, though it is just as fatal.
    assert_says(&scene.succeeds("helm", &["rollback", "arc", "1"]), &["arc-controller-upgrade"]);
    scene.succeeds("kubectl", &["delete", "crd", "autoscalinglisteners.actions.github.com"]);
}

#[test]
fn the_guide_s_upgrade_in_one_commit_passes_in_either_order() {
    let scene = with_service_account();
    let sync = |objects: &[Value], dry_run: &str| {
        let file = scene.file("commit.yaml", stream(objects));
        let flags = ["apply", "--server-side", "--field-manager=kustomize-controller", dry_run, "-f", &file];
        scene.run("kubectl", &flags)
    };
    let apply = |objects: &[Value], dry_run: &str| {
        let output = sync(objects, dry_run);
        assert!(output.status.success(), "{}", printed(&output));
        printed(&output)
    };
    let new_controller = merged(controller("0.14.2"), &format!("spec: {{template: {{metadata: {{{ACCEPT}}}}}}}"));
    let new_set = merged(runner_set("linux", "0.14.2"), &format!("metadata: {{{ACCEPT}}}"));
    for commit in [[new_controller.clone(), new_set.clone()], [new_set.clone(), new_controller]] {
        apply(&[controller("0.13.1"), runner_set("linux", "0.13.1")], "--dry-run=none");
        scene.settle();
        for without_annotation in [controller("0.14.2"), runner_set("linux", "0.14.2")] {
            let denial = printed(&sync(&[without_annotation], "--dry-run=server"));
            assert_says(&denial, &["denied the request", "one GitOps commit", "forecheck.dev/accept-deletion"]);
        }
        // Flux dry-runs all of a commit before it applies any of it.
        apply(&commit, "--dry-run=server");
        apply(&commit, "--dry-run=none");
        // This is what ARC does, and self-healing after it.
        scene.delete(&new_set).admitted();
        let healed = apply(&commit, "--dry-run=none");
        assert!(!healed.contains("Warning"), "{healed}");
        scene.delete(&new_set).admitted();
        scene.delete(&controller("0.14.2")).admitted();
    }
}

#[test]
fn a_stopped_controller_is_not_started_over_newer_sets_unawares() {
    let scene = with_service_account();
    let other = merged(workload("Deployment", "other", ""), "spec: {replicas: 0}");
    let stopped = merged(controller("0.13.1"), "spec: {replicas: 0}");
    scene.given(&[other, stopped.clone(), runner_set("linux", "0.14.2")]);
    scene.patch(&stopped, "spec: {replicas: 1}").denied(&["arc-controller-upgrade", "linux (0.14.2)"]);

    let scale = |name: &str, replicas: &str| scene.succeeds("kubectl", &["scale", "deployment", name, replicas]);
    assert_says(&scale("arc", "--replicas=1"), &["Warning", "arc-controller-upgrade", "linux (0.14.2)"]);
    let is_the_warning =
        |event: &Value| event["reason"] == "PreconditionWarning" && event["involvedObject"]["kind"] == "Deployment";
    eventually(10, "the Deployment has the Event", || scene.events().iter().any(is_the_warning));
    for (name, replicas) in [("arc", "--replicas=2"), ("arc", "--replicas=0"), ("other", "--replicas=1")] {
        let output = scale(name, replicas);
        assert!(!output.contains("Warning"), "{output}");
    }
}

#[test]
fn edits_to_the_controller_pass_even_beside_a_doomed_set() {
    let scene = Scene::with_arc("0.14.2");
    scene.given(&[one("{apiVersion: v1, kind: ServiceAccount, metadata: {name: arc}}")]);
    scene.given_unguarded(&[runner_set("stray", "0.9.2")]);
    let deployment = controller("0.14.2");
    assert!(!scene.succeeds("kubectl", &["rollout", "restart", "deployment", "arc"]).contains("Warning"));
    scene.patch(&deployment, "spec: {replicas: 2, template: {spec: {nodeSelector: {pool: system}}}}").clean();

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
        let text = text.replace("arc-gha-rs-controller", "arc").replace("namespace: argocd", "namespace: arc-systems");
        for object in parse(&text.replace("arc-systems", &scene.namespace)) {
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

    let command = said.lines().find_map(|line| line.split_once("Create it: kubectl ")).unwrap().1;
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

#[test]
fn a_helm_release_of_the_set_chart_is_judged_by_its_values_and_skew_only_warns() {
    let scene = Scene::with_arc("0.14.2");
    let release = one(
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: runners}, spec: {
        chart: {spec: {chart: gha-runner-scale-set, version: 0.14.2}},
        values: {githubConfigUrl: 'https://github.com/example-org', githubConfigSecret: github-token, maxRunners: 3}}}",
    );
    let broken = merged(release.clone(), "spec: {values: {githubConfigUrl: github.com/example-org, minRunners: 9}}");
    scene.create(&broken).denied(&["[arc-config-url]", "[arc-runner-bounds]"]);
    scene.create(&release).clean();
    let raised = scene.patch(&release, "spec: {chart: {spec: {version: 0.15.0}}}");
    raised.warned(&["[arc-version-mismatch]", "0.15.0", "0.14.2"]);
}
