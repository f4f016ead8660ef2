//! One install with a namespace and nodes of its own, for a situation to shape. At first everything fits.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use serde_json::{Value, json};

use crate::support::objects::{merged, one, workload};

pub const HOST: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";

pub struct Install {
    /// The name of its namespace, of its pool of nodes, and of its cluster-wide objects.
    pub name: String,
    pub situation: &'static str,
    pub is_meant_to_fail: bool,
    pub kind: &'static str,
    /// There are as many nodes as replicas, in the zones a and b by turns.
    pub replicas: u64,
    /// What one pod asks for, in millicores or MiB.
    pub size: u64,
    resource: &'static str,
    namespace: Value,
    nodes: Vec<Value>,
    stored: Vec<Value>,
    /// What is installed before the workloads.
    beside: Vec<Value>,
    workloads: Vec<Value>,
}

fn pick<T: Copy>(random: &mut TestRng, choices: &[T]) -> T {
    choices[random.next_u32() as usize % choices.len()]
}

impl Install {
    pub fn new(
        number: usize,
        situation: &'static str,
        kinds: &[&'static str],
        is_meant_to_fail: bool,
        random: &mut TestRng,
    ) -> Self {
        let name = format!("install-{number}");
        let replicas = pick(random, &[2, 3, 4]);
        let node = |index: u64| {
            let labels = json!({"pool": name, HOST: format!("{name}-{index}"), ZONE: if index.is_multiple_of(2) { "a" } else { "b" }});
            let offered = json!({"cpu": "32", "memory": "128Gi", "ephemeral-storage": "200Gi", "pods": "110"});
            json!({
                "apiVersion": "v1", "kind": "Node", "metadata": {"name": labels[HOST], "labels": labels},
                "status": {"allocatable": offered},
            })
        };
        let mut install = Self {
            situation,
            is_meant_to_fail,
            kind: pick(random, kinds),
            replicas,
            size: pick(random, &[300, 800, 1_500]),
            resource: pick(random, &["cpu", "memory"]),
            namespace: json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
            nodes: (0..replicas).map(node).collect(),
            stored: vec![one("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}")],
            beside: Vec::new(),
            workloads: Vec::new(),
            name,
        };
        install.add_workload(install.kind, "app", replicas, install.size);
        install
    }

    pub fn given(&self) -> Vec<Value> {
        [std::slice::from_ref(&self.namespace), &self.nodes, &self.stored].concat()
    }

    pub fn objects(&self) -> Vec<Value> {
        [&self.beside[..], &self.workloads].concat()
    }

    /// The first for the install that works, and the second for the one that fails.
    pub fn either<T>(&self, working: T, failing: T) -> T {
        if self.is_meant_to_fail { failing } else { working }
    }

    /// Just enough, or one too few.
    pub fn about(&self, needed: u64) -> u64 {
        self.either(needed, needed - 1)
    }

    /// So much of its resource, as an entry of a YAML map.
    pub fn amount(&self, units: u64) -> String {
        format!("{}: {units}{}", self.resource, if self.resource == "cpu" { "m" } else { "Mi" })
    }

    pub fn add_workload(&mut self, kind: &str, name: &str, replicas: u64, size: u64) {
        let container = format!("{{name: main, image: app, resources: {{requests: {{{}}}}}}}", self.amount(size));
        let made = workload(kind, name, &format!("nodeSelector: {{pool: {}}}, containers: [{container}]", self.name));
        self.workloads.push(match kind {
            "DaemonSet" => made,
            "Job" => {
                let counts = format!("parallelism: {replicas}, completions: {replicas}");
                merged(made, &format!("spec: {{{counts}, template: {{spec: {{restartPolicy: Never}}}}}}"))
            }
            _ => merged(made, &format!("spec: {{replicas: {replicas}}}")),
        });
    }

    /// The next five change the first workload, its pods, its container, its namespace and nodes, by YAML merge patches.
    pub fn set_spec(&mut self, change: &str) {
        patch(&mut self.workloads[0]["spec"], change);
    }

    pub fn set_pod(&mut self, change: &str) {
        patch(&mut self.workloads[0]["spec"]["template"]["spec"], change);
    }

    pub fn set_container(&mut self, change: &str) {
        patch(&mut self.workloads[0]["spec"]["template"]["spec"]["containers"][0], change);
    }

    pub fn label_namespace(&mut self, labels: &str) {
        patch(&mut self.namespace["metadata"]["labels"], labels);
    }

    /// Leaves the first `skipped` nodes as they are.
    pub fn set_nodes(&mut self, skipped: usize, change: &str) {
        for node in &mut self.nodes[skipped..] {
            patch(node, change);
        }
    }

    pub fn offer(&mut self, allocatable: &str) {
        self.set_nodes(0, &format!("status: {{allocatable: {{{allocatable}}}}}"));
    }

    /// Puts an object into the cluster. `rest` holds its fields beside the name, in YAML.
    pub fn store(&mut self, api_version: &str, kind: &str, name: &str, rest: &str) {
        self.stored.push(object(api_version, kind, name, rest));
    }

    /// Adds an object to the install.
    pub fn bring(&mut self, api_version: &str, kind: &str, name: &str, rest: &str) {
        self.beside.push(object(api_version, kind, name, rest));
    }

    pub fn store_own(&mut self, api_version: &str, kind: &str, rest: &str) {
        self.store(api_version, kind, &self.name.clone(), rest);
    }

    /// Puts a pod on each node. `container` and `pod` hold more of their fields.
    pub fn occupy_nodes(&mut self, container: &str, pod: &str) {
        for index in 0..self.replicas {
            let place = format!("nodeName: {}-{index}, terminationGracePeriodSeconds: 0", self.name);
            let spec = format!("{place}, containers: [{{name: main, image: app, {container}}}], {pod}");
            self.store(
                "v1",
                "Pod",
                &format!("old-{index}"),
                &format!("metadata: {{labels: {{app: old}}}}, spec: {{{spec}}}"),
            );
        }
    }

    pub fn quota(&mut self, hard: &str, rest: &str) {
        self.store_own("v1", "ResourceQuota", &format!("spec: {{hard: {{{hard}}}, {rest}}}"));
    }

    pub fn limit_range(&mut self, limit: &str) {
        self.store_own("v1", "LimitRange", &format!("spec: {{limits: [{{{limit}}}]}}"));
    }

    /// Has the pods mount claims of 5Gi: each its own in a StatefulSet, and else one for all. Returns their number.
    pub fn claim(&mut self, change: &str) -> u64 {
        let mut spec = one(&format!("{{storageClassName: {}, accessModes: [ReadWriteOnce]}}", self.name));
        patch(&mut spec, &format!("resources: {{requests: {{storage: 5Gi}}}}, {change}"));
        self.set_container("volumeMounts: [{name: data, mountPath: /data}]");
        if self.kind == "StatefulSet" {
            self.set_spec(&format!("volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {spec}}}]"));
            return self.replicas;
        }
        self.bring("v1", "PersistentVolumeClaim", "data", &format!("spec: {spec}"));
        self.set_pod("volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]");
        1
    }

    /// Stores volumes that would serve those claims, but for `change`.
    pub fn volumes(&mut self, count: u64, change: &str) {
        for index in 0..count {
            let name = format!("{}-{index}", self.name);
            let spec = format!(
                "storageClassName: {}, capacity: {{storage: 5Gi}}, accessModes: [ReadWriteOnce], \
                 csi: {{driver: example.test, volumeHandle: {name}}}",
                self.name
            );
            let mut volume = object("v1", "PersistentVolume", &name, &format!("spec: {{{spec}}}"));
            patch(&mut volume, change);
            self.stored.push(volume);
        }
    }
}

fn patch(value: &mut Value, fields: &str) {
    json_patch::merge(value, &one(&format!("{{{fields}}}")));
}

fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> Value {
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}});
    patch(&mut object, rest);
    object
}
