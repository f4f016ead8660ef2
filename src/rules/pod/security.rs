//! The Pod Security Standards, as the API server enforces them by namespace label.

use serde_json::Value;

use super::containers;
use crate::finding::Finding;
use crate::json::Json;
use crate::k8s::kind;
use crate::unknown::Unknown;
use crate::wording::list;
use crate::world::World;

const LEVEL: &str = "pod-security.kubernetes.io/enforce";
const VERSION: &str = "pod-security.kubernetes.io/enforce-version";

const BASELINE_CAPABILITIES: &[&str] = &[
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];
const SAFE_SYSCTLS: &[&str] = &[
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",
    "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",
    "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_syncookies",
    "net.ipv4.tcp_wmem",
];
const SELINUX_TYPES: &[&str] = &["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
const RESTRICTED_VOLUMES: &[&str] = &[
    "name",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

pub fn is_enforced(namespace: &str, world: World<'_>) -> Result<bool, Unknown> {
    Ok(world
        .get(kind::NAMESPACE, "", namespace)?
        .is_some_and(|it| matches!(it.label(LEVEL), "baseline" | "restricted")))
}

/// Why `namespace` would refuse the pods of `template`. `pods` names them in the message. Paths start at `template`.
pub fn refusal(template: &Value, namespace: &str, pods: &str, world: World<'_>) -> Result<Option<Finding>, Unknown> {
    let Some(object) = world.get(kind::NAMESPACE, "", namespace)? else { return Ok(None) };
    let level = object.label(LEVEL);
    let minor = object.label(VERSION).strip_prefix("v1.").and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX);
    let (baseline, restricted) = match level {
        "baseline" => (baseline(template), Vec::new()),
        "restricted" => (baseline(template), restricted(&template["spec"], minor)),
        _ => return Ok(None),
    };
    if baseline.is_empty() && restricted.is_empty() {
        return Ok(None);
    }
    let needed = if baseline.is_empty() { "baseline" } else { "privileged" };
    let violations = [baseline, restricted].concat();
    let reasons = list(&violations);
    let message =
        format!("namespace {namespace} enforces the {level} Pod Security level, which refuses {pods} for {reasons}.");
    let remedy =
        format!("Change the pods, or allow them: kubectl label namespace {namespace} {LEVEL}={needed} --overwrite");
    Ok(Some(Finding::new("spec", message, remedy).keyed(violations)))
}

/// The reasons that apply, each with the containers that it applies to.
struct Reasons<'a> {
    spec: &'a Value,
    found: Vec<String>,
}

impl Reasons<'_> {
    fn pod(&mut self, reason: &str, applies: bool) {
        self.found.extend(applies.then(|| reason.to_owned()));
    }

    /// `applies` gets a container's `securityContext`, and the container.
    fn containers(&mut self, reason: &str, applies: impl Fn(&Value, &Value) -> bool) {
        let culprits = containers(self.spec).filter(|it| applies(&it.value["securityContext"], it.value));
        let names: Vec<_> = culprits.map(|it| it.value["name"].text()).take(5).collect();
        self.found.extend((!names.is_empty()).then(|| format!("{reason} ({})", names.join(", "))));
    }

    /// For a field that both the pod and its containers have.
    fn anywhere(&mut self, reason: &str, applies: impl Fn(&Value) -> bool) {
        if applies(&self.spec["securityContext"]) {
            self.pod(reason, true)
        } else {
            self.containers(reason, |it, _| applies(it))
        }
    }
}

fn baseline(template: &Value) -> Vec<String> {
    let spec = &template["spec"];
    let mut reasons = Reasons { spec, found: Vec::new() };
    let adds_beyond =
        |it: &Value| it.at("capabilities.add").items().iter().any(|name| !BASELINE_CAPABILITIES.contains(&name.text()));
    let has_apparmor_override = |(key, value): (&String, &Value)| {
        key.starts_with("container.apparmor.security.beta.kubernetes.io/") && value == "unconfined"
    };
    reasons.containers("privileged mode", |it, _| it["privileged"] == true);
    for field in ["hostNetwork", "hostPID", "hostIPC"] {
        reasons.pod(field, spec[field] == true);
    }
    reasons.pod("a hostPath volume", spec["volumes"].items().iter().any(|volume| !volume["hostPath"].is_null()));
    reasons.containers("a hostPort", |_, container| {
        container["ports"].items().iter().any(|port| port["hostPort"].is_truthy())
    });
    reasons.containers("added capabilities", |it, _| adds_beyond(it));
    reasons.containers("an unmasked procMount", |it, _| it["procMount"] == "Unmasked" && spec["hostUsers"] != false);
    reasons.pod(
        "an unsafe sysctl",
        spec.at("securityContext.sysctls").items().iter().any(|it| !SAFE_SYSCTLS.contains(&it["name"].text())),
    );
    reasons.anywhere("hostProcess", |it| it.at("windowsOptions.hostProcess") == true);
    reasons.anywhere("an unconfined seccompProfile", |it| it.at("seccompProfile.type") == "Unconfined");
    reasons.anywhere("an unconfined appArmorProfile", |it| it.at("appArmorProfile.type") == "Unconfined");
    reasons.pod(
        "an unconfined AppArmor annotation",
        template.at("metadata.annotations").entries().any(has_apparmor_override),
    );
    reasons.anywhere("custom seLinuxOptions", |it| {
        let options = &it["seLinuxOptions"];
        options["user"].is_truthy() || options["role"].is_truthy() || !SELINUX_TYPES.contains(&options["type"].text())
    });
    reasons.found
}

fn restricted(spec: &Value, minor: u32) -> Vec<String> {
    let mut reasons = Reasons { spec, found: Vec::new() };
    let (pod, is_linux, shares_users) =
        (&spec["securityContext"], spec["os"]["name"] != "windows" || minor < 25, spec["hostUsers"] != false);
    let inherited =
        |own: &Value, field: &str| if own.at(field).is_null() { pod.at(field).clone() } else { own.at(field).clone() };
    let is_foreign = |(key, value): (&String, &Value)| {
        !RESTRICTED_VOLUMES.contains(&key.as_str()) && key != "hostPath" && !value.is_null()
    };
    reasons.pod(
        "a volume type that is not allowed",
        spec["volumes"].items().iter().flat_map(Json::entries).any(is_foreign),
    );
    reasons.containers("no allowPrivilegeEscalation: false", |it, _| {
        is_linux && minor >= 8 && it["allowPrivilegeEscalation"] != false
    });
    reasons.containers("no runAsNonRoot: true", |it, _| shares_users && inherited(it, "runAsNonRoot") != true);
    reasons.anywhere("runAsUser: 0", |it| shares_users && minor >= 23 && it["runAsUser"] == 0);
    reasons.containers("no seccompProfile", |it, _| {
        is_linux && minor >= 19 && inherited(it, "seccompProfile.type").is_null()
    });
    reasons.containers("capabilities other than drop: [ALL]", |it, _| {
        let drops_all = it.at("capabilities.drop").items().iter().any(|name| name == "ALL");
        is_linux
            && minor >= 22
            && (!drops_all || it.at("capabilities.add").items().iter().any(|name| name != "NET_BIND_SERVICE"))
    });
    reasons.found
}
