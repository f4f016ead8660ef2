//! A runtime's values in Applications and HelmReleases, upgrades, and the shapes that Argo CD comes in.

use serde_json::{Value, json};

use crate::support::objects::{PLANTED, fixture, hook, merged, one, runtime_values};
use crate::support::{Scene, assert_says, project};

const WRONG_PORT: &str = "global: {external-argo-cd: {server: {port: 81}}}";

fn application(scene: &Scene, version: &str, helm: Value) -> Value {
    let source = json!({"chart": "gitops-runtime", "targetRevision": version, "helm": helm});
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "runtime"},
        "spec": {"sources": [{"ref": "values"}, source], "destination": {"name": "in-cluster", "namespace": scene.namespace}},
    })
}

fn helm_release(spec: &str) -> Value {
    let base = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: runtime}}";
    let chart = "spec: {chart: {spec: {chart: gitops-runtime, version: 0.22.2}}}";
    merged(merged(one(base), chart), &format!("spec: {{{spec}}}"))
}

fn holder(kind: &str, name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, if kind == "Secret" { "stringData" } else { "data" }: data})
}

#[test]
fn an_application_s_values_follow_argo_cd_s_precedence() {
    let scene = Scene::with_argo_cd();
    let (good, bad) = (runtime_values("{}"), runtime_values(WRONG_PORT));
    let judge = |helm| scene.dry_run(&application(&scene, "0.22.2", helm));
    let port = |value| json!([{"name": "global.external-argo-cd.server.port", "value": value}]);
    judge(json!({"values": bad.to_string()})).denied(&["[codefresh-argocd-port] global.external-argo-cd.server.port"]);
    judge(json!({"values": bad.to_string(), "valuesObject": good})).clean();
    judge(json!({"valuesObject": bad, "parameters": port("80")})).clean();
    judge(json!({"valuesObject": good, "parameters": port("81")})).denied(&["no port 81"]);
    judge(json!({"valuesObject": bad, "parameters": port("$ARGOCD_ENV_PORT")})).warned(&["could not check"]);
    judge(json!({"valuesObject": bad, "fileParameters": port("")})).warned(&["could not check"]);

    let sparse = json!({"argo-cd": {"enabled": false}});
    judge(json!({"valuesObject": sparse})).denied(&[
        "codefresh-runtime-name",
        "codefresh-user-token",
        "codefresh-access-mode",
    ]);
    let hidden = judge(json!({"valuesObject": sparse, "valueFiles": ["$values/runtime.yaml"]}));
    assert!(hidden.warnings.iter().all(|warning| warning.starts_with("could not check")), "{}", hidden.text());
    hidden.admitted();
}

#[test]
fn an_application_only_warns_of_absence_and_looks_up_nothing_for_another_cluster() {
    let scene = Scene::new();
    let local = application(&scene, "0.22.2", json!({"valuesObject": runtime_values("{}")}));
    scene.create(&local).warned(&["codefresh-argocd-service"]);
    let remote = merged(local, "{metadata: {name: remote}, spec: {destination: {name: staging}}}");
    assert!(!scene.create(&remote).text().contains("codefresh-"));
}

#[test]
fn the_ignored_key_is_printed_translated_and_the_translation_passes() {
    let scene = Scene::with_argo_cd();
    scene
        .patch(
            &fixture("argo-cd.yaml")[4],
            "spec: {template: {spec: {containers: [{name: argocd-server, image: 'argocd:v3.3.0'}]}}}",
        )
        .admitted();
    let old = runtime_values(&format!("global: {{external-argo-cd: {{auth: {{type: token, token: {PLANTED}}}}}}}"));
    let said = scene.dry_run(&application(&scene, "0.30.0", json!({"valuesObject": old}))).text();
    assert!(!said.contains(PLANTED));
    let translated = said.lines().find_map(|line| line.split_once("Replace it with: ")).unwrap().1;
    assert_says(translated, &["integrations: {argo-cd: {", "token: \"***\""]);
    let new = merged(merged(old, translated), "global: {external-argo-cd: null}");
    scene.dry_run(&application(&scene, "0.30.0", json!({"valuesObject": new}))).clean();
}

#[test]
fn a_helm_release_s_values_follow_flux_s_order_and_secrets_are_not_quoted() {
    let scene = Scene::with_argo_cd();
    let secret_values = format!("global: {{external-argo-cd: {{redis: {{svc: {PLANTED}}}}}}}");
    scene.given(&[
        holder("ConfigMap", "base", json!({"values.yaml": runtime_values(WRONG_PORT).to_string(), "port": "82"})),
        holder("Secret", "private", json!({"values.yaml": secret_values})),
    ]);
    let (base, inline) =
        ("{kind: ConfigMap, name: base}", "values: {global: {external-argo-cd: {server: {port: 80}}}}");
    let judge = |sources: &str, rest: &str| scene.dry_run(&helm_release(&format!("valuesFrom: [{sources}], {rest}")));
    judge(base, "").denied(&["no port 81"]);
    judge(&format!("{base}, {{kind: Secret, name: gone, optional: true}}"), inline).clean();
    judge(
        &format!(
            "{{kind: ConfigMap, name: base, valuesKey: port, targetPath: global.external-argo-cd.server.port}}, {base}"
        ),
        inline,
    )
    .denied(&["no port 82"]);
    judge(&format!("{base}, {{kind: Secret, name: later}}"), "").warned(&["could not check"]);
    judge("{kind: Secret, name: later, optional: true}", "").warned(&["codefresh-user-token"]);
    judge(base, "kubeConfig: {secretRef: {name: other}}").clean();
    judge(base, "targetNamespace: default").warned(&["in namespace default"]);

    let reply = judge(&format!("{base}, {{kind: Secret, name: private}}"), inline);
    assert!(!reply.text().contains(PLANTED));
    reply.warned(&["no Service \"***\""]);
}

#[test]
fn a_secret_in_another_namespace_is_reported_only_to_who_may_read_it() {
    let scene = Scene::new();
    scene.given(&[
        one("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [create]}]}"),
        one("{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: tenant}]}"),
    ]);
    let values = runtime_values(
        "{argo-cd: {enabled: true}, global: {codefresh: {userToken: {token: null, secretKeyRef: {name: theirs, key: k}}}}}",
    );
    let object = helm_release(&format!("targetNamespace: kube-system, values: {values}"));
    scene.dry_run(&object).warned(&["no Secret \"theirs\""]);
    let reply = scene.create_as("tenant", &object);
    assert!(!reply.text().contains("no Secret"));
    reply.warned(&["could not check", "may not read Secret kube-system/theirs"]);
}

#[test]
fn an_installed_runtime_can_be_upgraded_after_its_user_token_is_gone() {
    let scene = Scene::with_argo_cd();
    let chart = project("tests/fixtures/charts/runtime");
    let reference = "--set=global.codefresh.userToken.token=,global.codefresh.userToken.secretKeyRef.name=user,global.codefresh.userToken.secretKeyRef.key=token";
    let helm = |command| [command, "cf", chart.to_str().unwrap(), reference];
    assert_says(&scene.fails("helm", &helm("install")), &["codefresh-user-token"]);
    let user = holder("Secret", "user", json!({"token": PLANTED}));
    scene.given(std::slice::from_ref(&user));
    scene.succeeds("helm", &helm("install"));

    scene.given(&[holder("Secret", "codefresh-token", json!({"token": PLANTED}))]);
    scene.delete(&user).admitted();
    assert_says(&scene.succeeds("helm", &helm("upgrade")), &["codefresh-user-token"]);
    scene.succeeds("helm", &["rollback", "cf", "1"]);
    scene.succeeds("helm", &["uninstall", "cf"]);
}

#[test]
fn each_way_of_installing_argo_cd_gets_its_own_names_suggested() {
    let service = |name: &str, component: &str, port: u16| {
        let labels = json!({"app.kubernetes.io/part-of": "argocd", "app.kubernetes.io/component": component});
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "labels": labels}, "spec": {"ports": [{"port": port}]}})
    };
    for (prefix, redis) in [
        ("argocd", "argocd-redis-ha-haproxy"),
        ("my-argocd", "my-argocd-redis"),
        ("openshift-gitops", "openshift-gitops-redis"),
    ] {
        let scene = Scene::new();
        let (server, repo) = (format!("{prefix}-server"), format!("{prefix}-repo-server"));
        let mut services =
            vec![service(&server, "server", 80), service(&repo, "repo-server", 8081), service(redis, "redis", 6379)];
        services.extend([
            service(&format!("{server}-metrics"), "server", 8083),
            service(&format!("{redis}-metrics"), "redis", 9121),
        ]);
        if redis.contains("-ha-") {
            services.extend(["argocd-redis-ha", "argocd-redis-ha-announce-0"].map(|name| service(name, "redis", 6379)));
        }
        scene.given(&[services, fixture("argo-cd.yaml").split_off(5)].concat());
        let values = |server: &str, repo: &str, redis: &str| {
            hook(&runtime_values(&format!(
                "global: {{external-argo-cd: {{server: {{svc: {server}}}, repoServer: {{svc: {repo}}}, redis: {{svc: {redis}}}}}}}"
            )))
        };
        let said = scene.create(&values("a", "b", "c")).denied(&["3 problems"]);
        [&server, &repo, redis].iter().for_each(|name| assert_says(&said, &[&format!("Set it to \"{name}\"")]));
        scene.create(&values(&server, &repo, redis)).clean();
    }
}

#[test]
fn every_access_mode_has_its_own_needs() {
    let scene = Scene::new();
    scene.given(&[one(
        "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}, spec: {controller: a.test/b}}",
    )]);
    for (runtime, problem) in [
        ("ingress: {enabled: true, hosts: [a.test]}", ""),
        ("ingress: {enabled: true, hosts: [a.test], className: alb, skipValidation: true}", ""),
        ("ingress: {enabled: true, hosts: [a.test], className: alb}", "no IngressClass"),
        ("ingress: {enabled: true, hosts: ['https://a.test']}", "no bare host"),
        ("ingress: {enabled: true, hosts: [a.test], protocol: tls}", "no protocol"),
        ("httpRoute: {enabled: true, hostnames: [a.test], parentRefs: [{name: gateway}]}", ""),
        ("httpRoute: {enabled: true, hostnames: [a.test]}", "parentRefs"),
        ("ingressUrl: 'https://a.test', name: a-name-of-more-than-thirty-eight-characters", ""),
        ("ingressUrl: httpfoo", "does not start with"),
    ] {
        let change = format!(
            "{{argo-cd: null, tunnel-client: {{enabled: false}}, global: {{external-argo-cd: null, codefresh: {{accountId: null}}, runtime: {{{runtime}}}}}}}"
        );
        let said = scene.dry_run(&hook(&runtime_values(&change))).text();
        assert!(said.contains(problem) && said.trim().is_empty() == problem.is_empty(), "{runtime}: {said}");
    }
}
