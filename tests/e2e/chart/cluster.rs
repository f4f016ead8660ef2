//! A control plane of one test's own, since installing the chart changes what is cluster-wide.

use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::objects::{collection, one};
use crate::support::{FORECHECK, Lab, Reply, Webhook, printed, project};

pub struct Cluster {
    pub lab: Lab,
    dir: TempDir,
}

impl Cluster {
    /// With nothing of forecheck but its namespace.
    pub fn new() -> Self {
        let cluster = Self { lab: Lab::with_controllers(), dir: TempDir::new().unwrap() };
        let files = ["webhooks", "preconditions", "rbac", "server"].map(|name| format!("manifests/{name}.yaml"));
        cluster.run("kubectl", &["delete", "--ignore-not-found", "--wait=false", "--filename", &files.join(",")]);
        cluster
    }

    #[track_caller]
    pub fn run(&self, tool: &str, arguments: &[&str]) -> String {
        let mut command = Lab::tool(tool);
        command.env("KUBECONFIG", self.lab.dir.join("kubeconfig")).current_dir(project("")).args(arguments);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{tool} {arguments:?}: {}", printed(&output));
        printed(&output)
    }

    pub fn get(&self, path: &str) -> Value {
        self.lab.call("GET", path, &Value::Null).admitted()
    }

    pub fn create(&self, namespace: &str, object: &Value) -> Reply {
        self.lab.call("POST", &collection(object, namespace), object)
    }

    pub fn file(&self, name: &str, content: &str) -> String {
        let path = self.dir.path().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// What `pod` runs, with its ServiceAccount. The ConfigMap that it mounts first becomes local files.
    fn command_of(&self, pod: &Value) -> Command {
        let account = pod["serviceAccountName"].as_str().unwrap();
        let mut kubeconfig = one(&std::fs::read_to_string(self.lab.dir.join("kubeconfig")).unwrap());
        kubeconfig["users"][0]["user"]["as"] = json!(format!("system:serviceaccount:forecheck:{account}"));
        let name = pod["volumes"][0]["configMap"]["name"].as_str().unwrap();
        for (key, text) in
            self.get(&format!("/api/v1/namespaces/forecheck/configmaps/{name}"))["data"].as_object().unwrap()
        {
            self.file(key, text.as_str().unwrap());
        }
        let container = &pod["containers"][0];
        let mount = container["volumeMounts"][0]["mountPath"].as_str().unwrap();
        let mut command = Command::new(FORECHECK);
        command.env("KUBECONFIG", self.file(account, &kubeconfig.to_string()));
        for argument in super::items(&container["args"]) {
            command.arg(argument.as_str().unwrap().replace(mount, self.dir.path().to_str().unwrap()));
        }
        command
    }

    pub fn run_pod(&self, pod: &Value) -> Output {
        self.command_of(pod).output().unwrap()
    }

    /// A replica of the Deployment, behind its Service.
    pub fn serve(&self) -> Webhook {
        let deployment = self.get("/apis/apps/v1/namespaces/forecheck/deployments/forecheck");
        let service = self.get("/api/v1/namespaces/forecheck/services/forecheck");
        let address = format!("{}:8443", service["spec"]["clusterIP"].as_str().unwrap());
        Webhook::launch(address.parse().unwrap(), &mut self.command_of(&deployment["spec"]["template"]["spec"])).ready()
    }
}
