//! The checks of the Pod Security Standards, each with the policy versions that have it.

use std::fmt;
use std::ops::Range;

use serde_json::Value;

use crate::formats::json::Json;
use crate::model::pod::containers;

/// The minor version of the last policy that changed a check.
pub const NEWEST_POLICY: u32 = 37;
const END: u32 = u32::MAX;
const ALWAYS: Range<u32> = 0..END;
/// From this policy on, Windows pods are spared the checks of fields that only Linux has.
const WINDOWS_SPARED: u32 = 25;
/// From this policy on, a pod with its own user namespace may run as root.
const USER_NAMESPACES_SPARED: u32 = 35;
/// Older API servers drop `procMount` from a pod, unless a feature gate is set.
const PROC_MOUNT_KEPT: u32 = 33;

const BASELINE_CAPABILITIES: [&str; 13] = [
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
const RESTRICTED_VOLUMES: [&str; 9] = [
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
const HANDLERS: [&str; 5] =
    ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Baseline,
    Restricted,
}

pub struct Violation {
    pub reason: &'static str,
    /// The lowest level that has the check.
    pub level: Level,
    /// Empty if it is the pod's own.
    containers: Vec<String>,
    /// The minor versions of the policies that refuse it.
    policies: Range<u32>,
    /// The minor version of the first Kubernetes that stores the field.
    first_cluster: u32,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }
}

impl Violation {
    /// A cluster knows no policy that is newer than itself.
    pub fn applies(&self, pinned: u32, cluster: u32) -> bool {
        cluster >= self.first_cluster && self.policies.contains(&pinned.min(cluster))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.containers.is_empty() {
            return formatter.write_str(self.reason);
        }
        write!(formatter, "{} ({})", self.reason, self.containers.join(", "))
    }
}

/// All that any version of `level` has against the pods of `template`.
pub fn violations(template: &Value, level: Level) -> Vec<Violation> {
    let mut checks = Checks { spec: &template["spec"], level: Level::Baseline, found: Vec::new() };
    checks.host_access();
    checks.confinement(level);
    checks.annotations(template.at("metadata.annotations"));
    if level == Level::Restricted {
        checks.level = level;
        checks.restricted();
    }
    checks.found
}

struct Checks<'a> {
    spec: &'a Value,
    /// The level of the checks that are being made.
    level: Level,
    found: Vec<Violation>,
}

impl<'a> Checks<'a> {
    fn host_access(&mut self) {
        let spec = self.spec;
        self.containers("privileged mode", ALWAYS, |container| container.at("securityContext.privileged") == true);
        for field in ["hostNetwork", "hostPID", "hostIPC"] {
            self.pod(field, ALWAYS, spec[field] == true);
        }
        self.pod(
            "a hostPath volume",
            ALWAYS,
            spec["volumes"].items().iter().any(|volume| !volume["hostPath"].is_null()),
        );
        // On the host's network, the API server makes each containerPort a hostPort.
        let is_host_port = |port: &Value| port["hostPort"].is_truthy() || spec["hostNetwork"] == true;
        self.containers("a hostPort", ALWAYS, |container| container["ports"].items().iter().any(is_host_port));
        let names_host =
            |handler: &Value| handler.at("httpGet.host").is_truthy() || handler.at("tcpSocket.host").is_truthy();
        self.containers("a host in a probe or lifecycle handler", 34..END, |container| {
            HANDLERS.iter().any(|handler| names_host(container.at(handler)))
        });
        self.anywhere("hostProcess", ALWAYS, |security| security.at("windowsOptions.hostProcess") == true);
    }

    fn confinement(&mut self, enforced: Level) {
        // The restricted level replaces two of these checks with its own, which spare Windows pods.
        let end = if enforced == Level::Restricted { self.end_of_linux_checks() } else { END };
        self.containers("added capabilities", 0..end, |container| {
            capabilities(container, "add").any(|name| !BASELINE_CAPABILITIES.contains(&name))
        });
        self.proc_mount(0..self.end_of_user_checks());
        let sysctls = self.spec.at("securityContext.sysctls").items().iter();
        let all_safe_from = sysctls.map(|sysctl| sysctl_safe_from(sysctl["name"].text())).max().unwrap_or(0);
        self.pod("an unsafe sysctl", 0..all_safe_from, all_safe_from > 0);
        self.anywhere("an unconfined seccompProfile", 19..end, |security| is_unconfined(&security["seccompProfile"]));
        self.anywhere("an unconfined appArmorProfile", ALWAYS, |security| is_unconfined(&security["appArmorProfile"]));
        self.anywhere("custom seLinuxOptions", ALWAYS, |security| {
            let options = &security["seLinuxOptions"];
            let types = ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
            options["user"].is_truthy() || options["role"].is_truthy() || !types.contains(&options["type"].text())
        });
        self.anywhere("the SELinux type container_engine_t", 0..31, |security| {
            security.at("seLinuxOptions.type") == "container_engine_t"
        });
    }

    fn annotations(&mut self, annotations: &Value) {
        let is_confined = |profile: &str| profile == "runtime/default" || profile.starts_with("localhost/");
        let lifts_apparmor = annotations.entries().any(|(key, profile)| {
            key.starts_with("container.apparmor.security.beta.kubernetes.io/")
                && profile.is_truthy()
                && !is_confined(profile.text())
        });
        self.pod("an unconfined AppArmor annotation", ALWAYS, lifts_apparmor);

        let is_in_use = |key: &str| match key.strip_prefix("container.seccomp.security.alpha.kubernetes.io/") {
            Some(name) => self.all_containers().any(|container| container["name"] == name),
            None => key == "seccomp.security.alpha.kubernetes.io/pod",
        };
        let lifts_seccomp = annotations
            .entries()
            .any(|(key, profile)| is_in_use(key) && profile != "docker/default" && !is_confined(profile.text()));
        self.pod("an unconfined seccomp annotation", 0..19, lifts_seccomp);
    }

    fn restricted(&mut self) {
        let pod = &self.spec["securityContext"];
        let linux_end = self.end_of_linux_checks();
        let user_end = self.end_of_user_checks();
        // A volume with no source becomes an emptyDir, and baseline has named a hostPath.
        let is_foreign = |(key, source): (&String, &Value)| {
            source.is_object() && key != "hostPath" && !RESTRICTED_VOLUMES.contains(&key.as_str())
        };
        let mut sources = self.spec["volumes"].items().iter().flat_map(Json::entries);
        self.pod("a volume type that is not allowed", ALWAYS, sources.any(is_foreign));
        self.containers("no allowPrivilegeEscalation: false", 8..linux_end, |container| {
            container.at("securityContext.allowPrivilegeEscalation") != false
        });
        self.pod("runAsNonRoot: false on the pod", 0..user_end, pod["runAsNonRoot"] == false);
        self.containers("no runAsNonRoot: true", 0..user_end, |container| {
            let own = container.at("securityContext.runAsNonRoot");
            own == false || (own.is_null() && pod["runAsNonRoot"].is_null())
        });
        self.anywhere("runAsUser: 0", 23..user_end, |security| security["runAsUser"] == 0);
        self.containers("no seccompProfile", 19..linux_end, |container| {
            container.at("securityContext.seccompProfile").is_null() && pod["seccompProfile"].is_null()
        });
        self.containers("capabilities other than drop: [ALL]", 22..linux_end, |container| {
            !capabilities(container, "drop").any(|name| name == "ALL")
                || capabilities(container, "add").any(|name| name != "NET_BIND_SERVICE")
        });
        self.proc_mount(user_end..END);
    }

    fn end_of_linux_checks(&self) -> u32 {
        if self.spec.at("os.name") == "windows" { WINDOWS_SPARED } else { END }
    }

    fn end_of_user_checks(&self) -> u32 {
        if self.spec["hostUsers"] == false { USER_NAMESPACES_SPARED } else { END }
    }

    fn proc_mount(&mut self, policies: Range<u32>) {
        let containers =
            self.names(|container| container.at("securityContext.procMount").text_or("Default") != "Default");
        if !containers.is_empty() {
            let reason = "an unmasked procMount";
            self.found.push(Violation {
                reason,
                level: self.level,
                containers,
                policies,
                first_cluster: PROC_MOUNT_KEPT,
            });
        }
    }

    fn pod(&mut self, reason: &'static str, policies: Range<u32>, is_violated: bool) {
        if is_violated {
            self.found.push(Violation {
                reason,
                level: self.level,
                containers: Vec::new(),
                policies,
                first_cluster: 0,
            });
        }
    }

    fn containers(&mut self, reason: &'static str, policies: Range<u32>, violates: impl Fn(&Value) -> bool) {
        let containers = self.names(violates);
        if !containers.is_empty() {
            self.found.push(Violation { reason, level: self.level, containers, policies, first_cluster: 0 });
        }
    }

    /// For a field that the `securityContext` of both the pod and its containers has.
    fn anywhere(&mut self, reason: &'static str, policies: Range<u32>, violates: impl Fn(&Value) -> bool) {
        if violates(&self.spec["securityContext"]) {
            self.pod(reason, policies, true);
        } else {
            self.containers(reason, policies, |container| violates(&container["securityContext"]));
        }
    }

    fn names(&self, violates: impl Fn(&Value) -> bool) -> Vec<String> {
        let culprits = self.all_containers().filter(|container| violates(container));
        culprits.map(|container| container["name"].text().to_owned()).take(5).collect()
    }

    fn all_containers(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        containers(self.spec).map(|container| container.value).chain(self.spec["ephemeralContainers"].items())
    }
}

fn capabilities<'a>(container: &'a Value, list: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    container.at("securityContext.capabilities")[list].items().iter().map(Json::text)
}

fn is_unconfined(profile: &Value) -> bool {
    profile.is_object() && !matches!(profile["type"].text(), "RuntimeDefault" | "Localhost")
}

/// The first policy that allows a sysctl.
fn sysctl_safe_from(name: &str) -> u32 {
    match name.strip_prefix("net.ipv4.") {
        Some("ip_local_port_range" | "ip_unprivileged_port_start" | "ping_group_range" | "tcp_syncookies") => 0,
        Some("ip_local_reserved_ports") => 27,
        Some("tcp_fin_timeout" | "tcp_keepalive_intvl" | "tcp_keepalive_probes" | "tcp_keepalive_time") => 29,
        Some("tcp_rmem" | "tcp_wmem") => 32,
        Some("tcp_notsent_lowat" | "tcp_slow_start_after_idle") => 37,
        None if name == "kernel.shm_rmid_forced" => 0,
        _ => END,
    }
}
