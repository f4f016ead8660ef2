//! A control plane with a scheduler and controllers, and a stand-in for the kubelet.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::install::Install;
use crate::cli::json_of;
use crate::support::objects::{collection, stream};
use crate::support::{FORECHECK, Lab, eventually};

/// How long an install that is meant to fail has to stay stuck after all others have finished.
const LAST_CHANCE: Duration = Duration::from_secs(3);
const WORKLOADS: [&str; 4] =
    ["apis/apps/v1/deployments", "apis/apps/v1/statefulsets", "apis/apps/v1/daemonsets", "apis/batch/v1/jobs"];

pub struct Cluster(Lab);

impl Cluster {
    /// Starts a cluster that has what each install finds there.
    pub fn start(installs: &[Install]) -> Self {
        let cluster = Self(Lab::with_controllers());
        for kind in ["mutating", "validating"] {
            let path = format!("/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/forecheck");
            cluster.0.call("DELETE", &path, &Value::Null).admitted();
        }
        for install in installs {
            for object in install.given() {
                cluster
                    .create(&object, &install.name)
                    .unwrap_or_else(|refusal| panic!("{}: {refusal}", install.situation));
            }
        }
        eventually(120, "the controllers have seen every quota and volume", || {
            cluster.list("api/v1/resourcequotas").iter().all(|quota| quota["status"]["used"].is_object())
                && cluster.list("api/v1/persistentvolumes").iter().all(|volume| volume["status"]["phase"] != "Pending")
        });
        cluster
    }

    pub fn predict(&self, install: &Install) -> Vec<String> {
        let mut command = Command::new(FORECHECK);
        command
            .args(["check", "--cluster", "-n", &install.name, "-o", "json"])
            .env("KUBECONFIG", self.0.dir.join("kubeconfig"));
        let mut check = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        check.stdin.take().unwrap().write_all(stream(&install.objects()).as_bytes()).unwrap();
        let report = json_of(&check.wait_with_output().unwrap());
        assert_eq!(report["unchecked"], json!([]), "{}", install.situation);
        let findings = report["findings"].as_array().unwrap().iter();
        findings.map(|finding| format!("[{}] {}", finding["rule"], finding["message"])).collect()
    }

    /// Applies the installs, and returns Kubernetes' own words for each that has failed.
    pub fn apply(&self, installs: &[Install]) -> Vec<Option<String>> {
        let apply_one =
            |install: &Install| install.objects().iter().try_for_each(|object| self.create(object, &install.name));
        let refusals: Vec<Option<String>> = installs.iter().map(|install| apply_one(install).err()).collect();

        let deadline = Instant::now() + Duration::from_secs(120);
        let mut settled_since = None;
        loop {
            self.0.run_pods();
            let unfinished = self.unfinished();
            let complaints = self.complaints();
            let failure = |(install, refusal): (&Install, &Option<String>)| {
                let complaint = complaints.get(&install.name).cloned().unwrap_or_default();
                refusal.clone().or(unfinished.contains(&install.name).then_some(complaint))
            };
            let failures: Vec<Option<String>> = installs.iter().zip(&refusals).map(failure).collect();
            let is_as_meant = |(install, failure): (&Install, &Option<String>)| match failure {
                Some(words) => install.is_meant_to_fail && !words.is_empty(),
                None => true,
            };
            let is_settled = installs.iter().zip(&failures).all(is_as_meant);
            settled_since = is_settled.then(|| settled_since.unwrap_or_else(Instant::now));
            if settled_since.is_some_and(|since| since.elapsed() > LAST_CHANCE) || Instant::now() > deadline {
                return failures;
            }
            std::thread::sleep(Duration::from_millis(500));
        }
    }

    fn create(&self, object: &Value, namespace: &str) -> Result<(), String> {
        let reply = self.0.call("POST", &collection(object, namespace), object);
        if reply.status < 300 { Ok(()) } else { Err(reply.message().to_owned()) }
    }

    fn list(&self, path: &str) -> Vec<Value> {
        self.0.call("GET", &format!("/{path}"), &Value::Null).admitted()["items"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    }

    /// The namespaces that still lack a pod or a volume.
    fn unfinished(&self) -> HashSet<String> {
        let has_all_pods = |workload: &Value| {
            let status = &workload["status"];
            let count = |field: &str| status[field].as_u64().unwrap_or(0);
            match (workload["spec"]["replicas"].as_u64(), workload["spec"]["completions"].as_u64()) {
                (Some(replicas), _) => count("readyReplicas") == replicas,
                (None, Some(completions)) => count("succeeded") == completions,
                (None, None) => {
                    count("observedGeneration") > 0 && count("numberReady") == count("desiredNumberScheduled")
                }
            }
        };
        let workloads = WORKLOADS.iter().flat_map(|path| self.list(path)).filter(|workload| !has_all_pods(workload));
        let claims =
            self.list("api/v1/persistentvolumeclaims").into_iter().filter(|claim| claim["status"]["phase"] != "Bound");
        workloads.chain(claims).map(|object| namespace_of(&object).to_owned()).collect()
    }

    /// What Kubernetes has last complained of in each namespace.
    fn complaints(&self) -> HashMap<String, String> {
        // A claim that finds no volume gets the event FailedBinding, whose type is Normal.
        let is_complaint = |event: &Value| event["type"] == "Warning" || event["reason"] == "FailedBinding";
        let events = self.list("api/v1/events").into_iter().filter(is_complaint);
        events.map(|event| (namespace_of(&event).to_owned(), text(&event["message"]).to_owned())).collect()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn namespace_of(object: &Value) -> &str {
    text(&object["metadata"]["namespace"])
}
