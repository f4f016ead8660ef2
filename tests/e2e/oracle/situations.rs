//! Each situation shapes an install so that it only just works, or only just fails.

use proptest::test_runner::{RngAlgorithm, TestRng};

use super::install::{HOST, Install, ZONE};

/// Its name, the kinds of workload that it suits, and what it does.
type Situation = (&'static str, &'static [&'static str], fn(&mut Install));

const ANY: &[&str] = &["Deployment", "StatefulSet", "DaemonSet", "Job"];
const LASTING: &[&str] = &["Deployment", "StatefulSet", "DaemonSet"];
const REPLICATED: &[&str] = &["Deployment", "StatefulSet"];
/// A DaemonSet makes no pod for a node that it does not suit, so it cannot fail in that way.
const PLACED: &[&str] = &["Deployment", "StatefulSet", "Job"];
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

pub fn all(seed: u64) -> Vec<Install> {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat());
    let mut installs = Vec::new();
    for (name, kinds, shape) in [ROOM, CONSTRAINTS, LIMITS, STORAGE, ADMISSION].concat() {
        for is_meant_to_fail in [false, true] {
            let mut install = Install::new(installs.len(), name, kinds, is_meant_to_fail, &mut random);
            shape(&mut install);
            installs.push(install);
        }
    }
    installs
}

const ROOM: &[Situation] = &[
    ("each node holds one pod", ANY, |install| install.offer(&install.amount(install.about(install.size)))),
    ("one replica more than there is room for", REPLICATED, |install| {
        install.offer(&install.amount(install.size * 2 - 1));
        install.set_spec(&format!("replicas: {}", install.replicas + install.either(0, 1)));
    }),
    ("two workloads share the nodes", LASTING, |install| {
        install.add_workload("DaemonSet", "agent", 0, install.size);
        install.offer(&install.amount(install.about(install.size * 2)));
    }),
    ("a Job's pods take turns", &["Job"], |install| {
        install.offer(&install.amount(1));
        install.set_nodes(install.replicas as usize - 1, &allocatable(&install.amount(install.about(install.size))));
    }),
    ("a DaemonSet meets one small node", &["DaemonSet"], |install| {
        install.set_nodes(install.replicas as usize - 1, &allocatable(&install.amount(install.about(install.size))));
    }),
    ("running pods leave room", ANY, |install| {
        install.offer(&install.amount(install.about(2_000 + install.size)));
        install.occupy_nodes(&format!("resources: {{requests: {{{}}}}}", install.amount(2_000)), "");
    }),
    ("running pods can be preempted", &["Deployment"], |install| {
        install.offer(&install.amount(2_000));
        install.occupy_nodes(&format!("resources: {{requests: {{{}}}}}", install.amount(2_000)), "");
        let policy = install.either("PreemptLowerPriority", "Never");
        install.store_own("scheduling.k8s.io/v1", "PriorityClass", &format!("value: 100, preemptionPolicy: {policy}"));
        install.set_pod(&format!("priorityClassName: {}", install.name));
    }),
    ("nodes take a number of pods", LASTING, |install| {
        install.offer(&format!("pods: '{}'", install.about(2)));
        install.occupy_nodes("", "");
    }),
    ("huge pages", ANY, |install| {
        install.set_container("resources: {limits: {hugepages-2Mi: 64Mi}}");
        install.offer(install.either("hugepages-2Mi: 64Mi", "hugepages-1Gi: 1Gi"));
    }),
    ("ephemeral storage", LASTING, |install| {
        install.set_container("resources: {requests: {ephemeral-storage: 10Gi}}");
        install.offer(&format!("ephemeral-storage: {}Mi", install.about(10_240)));
    }),
    ("an init container is the largest", ANY, |install| {
        let requests = install.amount(install.size * 3);
        install
            .set_pod(&format!("initContainers: [{{name: init, image: app, resources: {{requests: {{{requests}}}}}}}]"));
        install.offer(&install.amount(install.about(install.size * 3)));
    }),
    ("a RuntimeClass adds overhead", LASTING, |install| {
        let overhead = format!("handler: runc, overhead: {{podFixed: {{{}}}}}", install.amount(100));
        install.store_own("node.k8s.io/v1", "RuntimeClass", &overhead);
        install.set_pod(&format!("runtimeClassName: {}", install.name));
        install.offer(&install.amount(install.about(install.size + 100)));
    }),
    ("a LimitRange gives the request", LASTING, |install| {
        install.set_container("resources: null");
        install.limit_range(&format!("type: Container, defaultRequest: {{{}}}", install.amount(install.size)));
        install.offer(&install.amount(install.about(install.size)));
    }),
];

const CONSTRAINTS: &[Situation] = &[
    ("node affinity by exclusion", PLACED, |install| {
        let term = format!(
            "{{matchExpressions: [{{key: {ZONE}, operator: NotIn, values: {}}}]}}",
            install.either("[a]", "[a, b]")
        );
        install.set_pod(&format!("affinity: {{nodeAffinity: {{{REQUIRED}: {{nodeSelectorTerms: [{term}]}}}}}}"));
    }),
    ("node affinity by name", PLACED, |install| {
        let name = format!("{}-{}", install.name, install.either(0, 9));
        let term = format!("{{matchFields: [{{key: metadata.name, operator: In, values: [{name}]}}]}}");
        install.set_pod(&format!("affinity: {{nodeAffinity: {{{REQUIRED}: {{nodeSelectorTerms: [{term}]}}}}}}"));
    }),
    ("a RuntimeClass selects nodes", PLACED, |install| {
        let scheduling =
            format!("handler: runc, scheduling: {{nodeSelector: {{{ZONE}: {}}}}}", install.either("b", "c"));
        install.store_own("node.k8s.io/v1", "RuntimeClass", &scheduling);
        install.set_pod(&format!("runtimeClassName: {}", install.name));
    }),
    ("a taint of another effect", PLACED, |install| {
        install.set_nodes(0, "spec: {taints: [{key: team, value: data, effect: NoExecute}]}");
        install.set_pod(&format!(
            "tolerations: [{{key: team, value: data, effect: {}}}]",
            install.either("NoExecute", "NoSchedule")
        ));
    }),
    ("cordons", PLACED, |install| install.set_nodes(install.either(1, 0), "spec: {unschedulable: true}")),
    ("replicas keep apart", REPLICATED, |install| {
        install.set_spec(&format!("replicas: {}", install.either(2, 3)));
        install.set_pod(&pod_affinity("podAntiAffinity", "app", ZONE));
    }),
    ("pods keep away from running ones", PLACED, |install| {
        install.occupy_nodes("", "");
        install.set_pod(&pod_affinity("podAntiAffinity", install.either("other", "old"), HOST));
    }),
    ("running pods keep them away", PLACED, |install| {
        install.occupy_nodes("", &pod_affinity("podAntiAffinity", install.either("other", "app"), HOST));
    }),
    ("pods need a neighbour", PLACED, |install| {
        install.occupy_nodes("", "");
        install.set_pod(&pod_affinity("podAffinity", install.either("old", "other"), HOST));
    }),
    ("a spread needs more zones", REPLICATED, |install| {
        install.set_spec("replicas: 3");
        install.set_pod(&spread(ZONE, &format!("minDomains: {}", install.either(2, 3))));
    }),
    ("a spread needs its label", PLACED, |install| install.set_pod(&spread(install.either(ZONE, "rack"), ""))),
    ("the host's network", REPLICATED, |install| {
        install.set_pod("hostNetwork: true");
        install.set_container("ports: [{containerPort: 8125}]");
        install.set_spec(&format!("replicas: {}", install.replicas + install.either(0, 1)));
    }),
    ("a host port on one address", ANY, |install| {
        install.occupy_nodes("ports: [{containerPort: 53, hostPort: 53, hostIP: 10.0.0.1}]", "");
        let address = install.either("10.0.0.2", "0.0.0.0");
        install.set_container(&format!("ports: [{{containerPort: 53, hostPort: 53, hostIP: {address}}}]"));
    }),
];

const LIMITS: &[Situation] = &[
    ("a quota on all pods together", LASTING, |install| {
        install.add_workload("Deployment", "worker", 2, 100);
        install.quota(&install.amount(install.about(install.size * install.replicas + 200)), "");
    }),
    ("a quota lets a Job's pods take turns", &["Job"], |install| {
        install.quota(&install.amount(install.about(install.size)), "");
    }),
    ("a quota for one priority class", LASTING, |install| {
        install.store_own("scheduling.k8s.io/v1", "PriorityClass", "value: 1");
        install.set_pod(&format!("priorityClassName: {}", install.name));
        let term =
            format!("{{scopeName: PriorityClass, operator: In, values: [{}]}}", install.either("other", &install.name));
        install.quota("pods: '1'", &format!("scopeSelector: {{matchExpressions: [{term}]}}"));
    }),
    ("a quota for pods without requests", ANY, |install| {
        install.quota("pods: '0'", install.either("scopes: [BestEffort]", "scopes: [NotBestEffort]"));
    }),
    ("a quota on ConfigMaps", ANY, |install| {
        install.bring("v1", "ConfigMap", "first", "");
        install.bring("v1", "ConfigMap", "second", "");
        install.quota(&format!("count/configmaps: '{}'", install.about(2)), "");
    }),
    ("a quota on ReplicaSets", &["Deployment"], |install| {
        install.quota(&format!("count/replicasets.apps: '{}'", install.about(1)), "");
    }),
    ("a default limit below the request", ANY, |install| {
        install.limit_range(&format!("type: Container, default: {{{}}}", install.amount(install.about(install.size))));
    }),
    ("a maximum for each pod", ANY, |install| {
        install.set_container(&format!("resources: {{limits: {{{}}}}}", install.amount(2_000)));
        install.limit_range(&format!("type: Pod, max: {{{}}}", install.amount(install.about(2_000))));
    }),
];

const STORAGE: &[Situation] = &[
    ("a volume for each claim", REPLICATED, |install| {
        let claims = install.claim("");
        install.volumes(install.about(claims), "");
    }),
    ("a volume of another mode", REPLICATED, |install| {
        let claims = install.claim("");
        install.volumes(claims, install.either("", "spec: {volumeMode: Block}"));
    }),
    ("a claim selects its volume", REPLICATED, |install| {
        let claims = install.claim("selector: {matchLabels: {tier: gold}}");
        install.volumes(claims, &format!("metadata: {{labels: {{tier: {}}}}}", install.either("gold", "silver")));
    }),
    ("a volume is reserved", &["Deployment"], |install| {
        install.claim("");
        let claim = format!("{{namespace: {}, name: {}}}", install.name, install.either("data", "other"));
        install.volumes(1, &format!("spec: {{claimRef: {claim}}}"));
    }),
    ("a volume lies in one zone", REPLICATED, |install| {
        let claims = install.claim("");
        let term =
            format!("{{matchExpressions: [{{key: {ZONE}, operator: In, values: [{}]}}]}}", install.either("a", "c"));
        install.volumes(claims, &format!("spec: {{nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}}}"));
    }),
    ("a claim for a single pod", &["Deployment"], |install| {
        install.claim("accessModes: [ReadWriteOncePod]");
        install.volumes(1, "spec: {accessModes: [ReadWriteOncePod]}");
        install.set_spec(&format!("replicas: {}", install.either(1, 2)));
    }),
    ("a quota on storage", REPLICATED, |install| {
        let claims = install.claim("");
        install.volumes(claims, "");
        install.quota(&format!("requests.storage: {}Gi", install.about(claims * 5)), "");
    }),
    ("a maximum for each claim", REPLICATED, |install| {
        let claims = install.claim("");
        install.volumes(claims, "");
        install.limit_range(&format!("type: PersistentVolumeClaim, max: {{storage: {}Gi}}", install.about(5)));
    }),
];

const ADMISSION: &[Situation] = &[
    ("Pod Security at a pinned version", ANY, |install| {
        let version = install.either("v1.33", "v1.34");
        install.label_namespace(&format!(
            "pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: {version}"
        ));
        install.set_container("lifecycle: {preStop: {httpGet: {host: 10.0.0.1, port: 80}}}");
    }),
    ("the install brings its ServiceAccount", ANY, |install| {
        install.bring("v1", "ServiceAccount", install.either("runner", "runer"), "");
        install.set_pod("serviceAccountName: runner");
    }),
    ("a port's name is too long", ANY, |install| {
        let name = install.either("http-prometheus", "https-prometheus");
        install.set_container(&format!("ports: [{{name: {name}, containerPort: 9090}}]"));
    }),
    ("an object goes to another namespace", ANY, |install| {
        let namespace = install.either("kube-public", "monitoring");
        install.bring("v1", "ConfigMap", &install.name.clone(), &format!("metadata: {{namespace: {namespace}}}"));
    }),
    ("an API version is gone", ANY, |install| {
        let spec = "spec: {maxUnavailable: 1, selector: {matchLabels: {app: app}}}";
        install.bring(install.either("policy/v1", "policy/v1beta1"), "PodDisruptionBudget", "app", spec);
    }),
];

fn allocatable(amount: &str) -> String {
    format!("status: {{allocatable: {{{amount}}}}}")
}

fn pod_affinity(field: &str, app: &str, topology_key: &str) -> String {
    let term = format!("{{topologyKey: {topology_key}, labelSelector: {{matchLabels: {{app: {app}}}}}}}");
    format!("affinity: {{{field}: {{{REQUIRED}: [{term}]}}}}")
}

fn spread(topology_key: &str, rest: &str) -> String {
    let fixed = "maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: app}}";
    format!("topologySpreadConstraints: [{{topologyKey: {topology_key}, {fixed}, {rest}}}]")
}
