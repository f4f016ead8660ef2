//! The objects that a pod names, and cannot start without.

use std::collections::HashSet;

use serde_json::Value;

use super::containers;
use crate::json::{Json, Path};
use crate::k8s::{Kind, kind};

pub struct Need {
    pub kind: &'static Kind,
    pub name: String,
    /// The keys that it must have.
    pub keys: Vec<String>,
    /// From the pod's `spec`.
    pub path: Path,
    pub effect: Effect,
}

/// What its lack does, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Refused,
    Stuck,
    PullMayFail,
    /// The kubelet skips a volume that nothing mounts.
    Unmounted,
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

/// Optional references are left out.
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
    for container in containers(spec) {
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
    }
    let mounts = containers(spec).flat_map(|container| container.value["volumeMounts"].items());
    let mounted: HashSet<&str> = mounts.map(|mount| mount["name"].text()).collect();
    for (index, volume) in spec["volumes"].items().iter().enumerate() {
        let effect = if mounted.contains(volume["name"].text()) { Effect::Stuck } else { Effect::Unmounted };
        needs.add_volume(volume, effect, || Path::from("volumes").index(index));
    }
    for (index, secret) in spec["imagePullSecrets"].items().iter().enumerate() {
        needs.add(kind::SECRET, secret, "name", Effect::PullMayFail, || Path::from("imagePullSecrets").index(index));
    }
    needs.0
}

struct Needs(Vec<Need>);

impl Needs {
    /// `field` is the dotted way from `parent` to the name. Beside the name stand `optional`, `key` and `items`.
    fn add(&mut self, kind: &'static Kind, parent: &Value, field: &str, effect: Effect, path: impl Fn() -> Path) {
        let (name, reference) =
            (parent.at(field).text(), field.rsplit_once('.').map_or(parent, |(it, _)| parent.at(it)));
        if !name.is_empty() && reference["optional"] != true {
            let keys = std::iter::once(reference).chain(reference["items"].items()).map(|it| it["key"].printed());
            let keys = keys.filter(|key| !key.is_empty()).map(String::from).collect();
            self.0.push(Need { kind, name: name.to_owned(), keys, path: path().join(field), effect });
        }
    }

    fn add_volume(&mut self, volume: &Value, effect: Effect, path: impl Fn() -> Path) {
        self.add(kind::CONFIG_MAP, volume, "configMap.name", effect, &path);
        self.add(kind::CLAIM, volume, "persistentVolumeClaim.claimName", Effect::Stuck, &path);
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
