//! The objects that a pod names, and cannot start without.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::containers;
use crate::formats::json::{Json, Path};
use crate::k8s::{Kind, kind};

pub struct Need {
    pub kind: &'static Kind,
    pub name: String,
    /// The keys that it must have.
    pub keys: Vec<String>,
    /// From the pod's `spec`.
    pub path: Path,
    pub effect: Effect,
    /// The position of the one container that it holds up, init containers first. `None` if it holds up the pod.
    pub container: Option<usize>,
}

/// What happens if the object is missing, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Refused,
    Stuck,
    PullMayFail,
}

/// The volume sources that name a Secret with credentials for their storage.
const STORAGE_SECRETS: [&str; 9] = [
    "azureFile.secretName",
    "cephfs.secretRef.name",
    "cinder.secretRef.name",
    "csi.nodePublishSecretRef.name",
    "flexVolume.secretRef.name",
    "iscsi.secretRef.name",
    "rbd.secretRef.name",
    "scaleIO.secretRef.name",
    "storageos.secretRef.name",
];

/// Optional references are left out, and so are volumes that nothing mounts, which the kubelet skips.
pub fn of(spec: &Value) -> Vec<Need> {
    let mut needs = Needs(Vec::new());
    let account = if spec["serviceAccountName"].is_truthy() { "serviceAccountName" } else { "serviceAccount" };
    for (kind, field) in [
        (kind::SERVICE_ACCOUNT, account),
        (kind::PRIORITY_CLASS, "priorityClassName"),
        (kind::RUNTIME_CLASS, "runtimeClassName"),
    ] {
        needs.add(kind, spec, field, Effect::Refused, Path::default);
    }
    for (position, container) in containers(spec).enumerate() {
        let first = needs.0.len();
        for (index, variable) in container.value["env"].items().iter().enumerate() {
            let path = || container.path().key("env").index(index);
            needs.add(kind::SECRET, variable, "valueFrom.secretKeyRef.name", Effect::Stuck, path);
            needs.add(kind::CONFIG_MAP, variable, "valueFrom.configMapKeyRef.name", Effect::Stuck, path);
        }
        for (index, source) in container.value["envFrom"].items().iter().enumerate() {
            let path = || container.path().key("envFrom").index(index);
            needs.add(kind::SECRET, source, "secretRef.name", Effect::Stuck, path);
            needs.add(kind::CONFIG_MAP, source, "configMapRef.name", Effect::Stuck, path);
        }
        for need in &mut needs.0[first..] {
            need.container = Some(position);
        }
    }
    let mounts = containers(spec).flat_map(|container| container.value["volumeMounts"].items());
    let mounted: HashSet<&str> = mounts.map(|mount| mount["name"].text()).collect();
    for (index, volume) in spec["volumes"].items().iter().enumerate() {
        let path = || Path::from("volumes").index(index);
        // The scheduler wants a claim whether it is mounted or not.
        needs.add(kind::CLAIM, volume, "persistentVolumeClaim.claimName", Effect::Stuck, path);
        if mounted.contains(volume["name"].text()) {
            needs.add_volume(volume, path);
        }
    }
    for (index, secret) in spec["imagePullSecrets"].items().iter().enumerate() {
        needs.add(kind::SECRET, secret, "name", Effect::PullMayFail, || Path::from("imagePullSecrets").index(index));
    }
    needs.0
}

/// The needs without which not even one container starts. A container that does start could create the others.
pub fn blocking(spec: &Value) -> Vec<Need> {
    let (mut blocking, of_containers): (Vec<_>, Vec<_>) =
        of(spec).into_iter().partition(|need| need.container.is_none());
    blocking.retain(|need| need.effect != Effect::PullMayFail);
    // Init containers start one by one, and the others all at once.
    let starting_first = if spec["initContainers"].is_truthy() { 1 } else { spec["containers"].items().len() };
    let mut held_up: HashMap<(&Kind, String), HashSet<usize>> = HashMap::new();
    for need in of_containers {
        let Some(container) = need.container.filter(|container| *container < starting_first) else { continue };
        let containers = held_up.entry((need.kind, need.name.clone())).or_default();
        if containers.insert(container) && containers.len() == starting_first {
            blocking.push(need);
        }
    }
    blocking
}

struct Needs(Vec<Need>);

impl Needs {
    /// `field` is the dotted path from `parent` to the name. Beside the name stand `optional`, `key` and `items`.
    fn add(&mut self, kind: &'static Kind, parent: &Value, field: &str, effect: Effect, path: impl Fn() -> Path) {
        let name = parent.at(field).text();
        if name.is_empty() {
            return;
        }
        let reference = field.rsplit_once('.').map_or(parent, |(outer, _)| parent.at(outer));
        if reference["optional"] != true {
            let keys = std::iter::once(reference).chain(reference["items"].items()).map(|entry| entry["key"].printed());
            let keys = keys.filter(|key| !key.is_empty()).map(String::from).collect();
            self.0.push(Need { kind, name: name.to_owned(), keys, path: path().join(field), effect, container: None });
        }
    }

    fn add_volume(&mut self, volume: &Value, path: impl Fn() -> Path) {
        let effect = Effect::Stuck;
        self.add(kind::CONFIG_MAP, volume, "configMap.name", effect, &path);
        for field in std::iter::once("secret.secretName").chain(STORAGE_SECRETS) {
            self.add(kind::SECRET, volume, field, effect, &path);
        }
        for (index, source) in volume.at("projected.sources").items().iter().enumerate() {
            let path = || path().join("projected.sources").index(index);
            self.add(kind::SECRET, source, "secret.name", effect, path);
            self.add(kind::CONFIG_MAP, source, "configMap.name", effect, path);
        }
    }
}
