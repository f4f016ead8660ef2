//! The table of immutable fields. Whatever some version from 1.30 on lets change is left out.

use serde_json::Value;

use crate::formats::Version;
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind};

/// Fields of one kind that are immutable under the same condition.
pub struct Fixed {
    pub paths: &'static [&'static str],
    /// Whether the field at a path is immutable, given the new object and the live one.
    pub applies: fn(&str, &Value, &Value) -> bool,
    /// Keys at any depth under those fields that may change, or that the API server may drop or overwrite.
    pub free_keys: &'static [&'static str],
    pub remedy: &'static str,
}

const ALWAYS: Fixed = Fixed {
    paths: &[],
    applies: |_, _, _| true,
    free_keys: &[],
    remedy: "Keep the live value, give the object a new name, or delete it first.",
};
const SELECTOR: Fixed = Fixed { paths: &["spec.selector"], ..ALWAYS };
const ROLE_REF: Fixed = Fixed { paths: &["roleRef.kind", "roleRef.name"], ..ALWAYS };
const SEALED_CONTENT: Fixed =
    Fixed { paths: &["immutable", "data", "binaryData"], applies: |_, _, live| live["immutable"] == true, ..ALWAYS };

const STATEFUL_SET: &[Fixed] = &[Fixed {
    paths: &["spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"],
    free_keys: &["apiVersion", "kind", "status", "creationTimestamp"],
    ..ALWAYS
}];

const JOB_REMEDY: &str = "Delete the Job first, give it a new name in each revision, or make it a hook.";
const JOB: &[Fixed] = &[
    // Much of a suspended Job's template may change.
    Fixed {
        paths: &["spec.template"],
        applies: |_, _, live| live.at("spec.suspend") != true,
        // The API server derives this one from serviceAccountName.
        free_keys: &["serviceAccount", "creationTimestamp"],
        remedy: JOB_REMEDY,
    },
    Fixed {
        paths: &["spec.completions"],
        applies: |_, new, live| live.at("spec.completionMode") != "Indexed" && !new.at("spec.completions").is_null(),
        remedy: JOB_REMEDY,
        ..ALWAYS
    },
    Fixed { paths: &["spec.completionMode"], remedy: JOB_REMEDY, ..ALWAYS },
];

const POD: &[Fixed] = &[Fixed {
    paths: &["spec.containers", "spec.initContainers", "spec.volumes", "spec.restartPolicy", "spec.serviceAccountName"],
    free_keys: &["image", "imagePullPolicy", "resources", "resizePolicy", "securityContext", "lifecycle"],
    ..ALWAYS
}];

const SERVICE: &[Fixed] = &[
    // A Service keeps its address if the new version names none.
    Fixed {
        paths: &["spec.clusterIP"],
        applies: |path, new, live| keeps_address(new, live) && new.at(path).is_truthy(),
        ..ALWAYS
    },
    // The second address may come and go.
    Fixed {
        paths: &["spec.clusterIPs"],
        applies: |path, new, live| {
            let is_first_changed = new.at(path)[0].is_truthy() && new.at(path)[0] != live.at(path)[0];
            keeps_address(new, live) && is_first_changed && !new.at("spec.clusterIP").is_truthy()
        },
        ..ALWAYS
    },
    Fixed {
        paths: &["spec.loadBalancerClass"],
        applies: |_, new, live| [new, live].iter().all(|service| service.at("spec.type") == "LoadBalancer"),
        ..ALWAYS
    },
];

const CLAIM_REMEDY: &str = "Keep the live value, or move the data to a claim with a new name.";
const CLAIM: &[Fixed] = &[
    Fixed { paths: &["spec.accessModes", "spec.volumeMode", "spec.selector"], remedy: CLAIM_REMEDY, ..ALWAYS },
    // These two can be set once.
    Fixed {
        paths: &["spec.storageClassName", "spec.volumeName"],
        applies: |path, _, live| live.at(path).is_string(),
        remedy: CLAIM_REMEDY,
        ..ALWAYS
    },
];

const VOLUME: &[Fixed] = &[Fixed {
    paths: &["spec.csi", "spec.hostPath", "spec.local", "spec.nfs", "spec.volumeMode"],
    free_keys: &["controllerExpandSecretRef", "nodeExpandSecretRef"],
    ..ALWAYS
}];

const TABLE: [(&Kind, &[Fixed]); 19] = [
    (kind::DAEMON_SET, &[SELECTOR]),
    (kind::DEPLOYMENT, &[SELECTOR]),
    (kind::REPLICA_SET, &[SELECTOR]),
    (kind::STATEFUL_SET, STATEFUL_SET),
    (kind::JOB, JOB),
    (kind::POD, POD),
    (kind::SERVICE, SERVICE),
    (kind::CLAIM, CLAIM),
    (kind::VOLUME, VOLUME),
    (kind::CONFIG_MAP, &[SEALED_CONTENT]),
    (kind::SECRET, &[SEALED_CONTENT, Fixed { paths: &["type"], ..ALWAYS }]),
    (kind::ROLE_BINDING, &[ROLE_REF]),
    (kind::CLUSTER_ROLE_BINDING, &[ROLE_REF]),
    (
        kind::STORAGE_CLASS,
        &[Fixed { paths: &["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"], ..ALWAYS }],
    ),
    (kind::PRIORITY_CLASS, &[Fixed { paths: &["value", "preemptionPolicy"], ..ALWAYS }]),
    (kind::RUNTIME_CLASS, &[Fixed { paths: &["handler"], ..ALWAYS }]),
    (kind::INGRESS_CLASS, &[Fixed { paths: &["spec.controller"], ..ALWAYS }]),
    (kind::CSI_DRIVER, &[Fixed { paths: &["spec.attachRequired", "spec.volumeLifecycleModes"], ..ALWAYS }]),
    (
        kind::CRD,
        &[Fixed {
            paths: &["spec.scope", "spec.names.kind"],
            applies: |_, _, live| is_established(live),
            remedy: "Keep the live value. Deleting the CRD would delete all objects of its kind.",
            ..ALWAYS
        }],
    ),
];

static HISTORY_LIMIT: Fixed = Fixed { paths: &["spec.revisionHistoryLimit"], ..STATEFUL_SET[0] };

pub fn of(object: &Object, version: Option<Version>) -> impl Iterator<Item = &'static Fixed> {
    let always = TABLE.into_iter().find(|(kind, _)| object.is(kind)).map_or(&[][..], |(_, fixed)| fixed);
    let is_old = object.is(kind::STATEFUL_SET) && version.is_some_and(|version| version < Version(1, 33, 0));
    always.iter().chain(is_old.then_some(&HISTORY_LIMIT))
}

/// Whether these are the fields that `immutable: true` seals.
pub fn is_sealed_content(fixed: &Fixed) -> bool {
    fixed.paths == SEALED_CONTENT.paths
}

fn keeps_address(new: &Value, live: &Value) -> bool {
    live.at("spec.clusterIP").is_truthy() && new.at("spec.type") != "ExternalName"
}

fn is_established(crd: &Value) -> bool {
    let conditions = crd.at("status.conditions").items();
    conditions.iter().any(|condition| condition["type"] == "Established" && condition["status"] == "True")
}
