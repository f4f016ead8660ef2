//! A control plane: etcd and kube-apiserver, with the shipped manifests applied.

use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use rustls::ClientConfig;
use serde_json::{Value, json};

use super::http::{Connection, trusting};
use super::{Reply, objects, project, turn};

pub static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    let output = Command::new(project("tests/lab/tools.sh")).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "the control plane's binaries are missing");
    String::from_utf8(output.stdout).unwrap().trim().into()
});

pub struct Lab {
    pub dir: PathBuf,
    pub api: SocketAddr,
    /// The address of Service forecheck.
    pub listen: SocketAddr,
    pub tls: Arc<ClientConfig>,
    token: String,
    /// The script stops the control plane when its input closes, as it does when this process ends.
    script: Mutex<(Child, BufReader<ChildStdout>)>,
    idle: Mutex<Vec<Connection>>,
}

impl Lab {
    /// The control plane of the scene that this thread has made. Other threads have to use `Scene::lab`.
    pub fn get() -> &'static Self {
        turn::current_lab()
    }

    /// kubectl, helm or a script that calls them, with no cluster and nothing from the user's home.
    pub fn tool(program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(TOOLS.join(program.into()));
        let scratch = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
        command.env("PATH", format!("{}:{}", TOOLS.display(), std::env::var("PATH").unwrap()));
        command.env("KUBECONFIG", scratch.join("no-cluster")).env("KUBECACHEDIR", scratch.join("kube-cache"));
        for home in ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"] {
            command.env(home, scratch.join("helm"));
        }
        command
    }

    /// A control plane of its own, with the scheduler and the workload controllers. It stops when it is dropped.
    pub fn with_controllers() -> Self {
        Self::start(&["--controllers"])
    }

    pub(super) fn start(arguments: &[&str]) -> Self {
        let mut script = Command::new(project("tests/lab/control-plane.sh"));
        let mut script = script.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(script.stdout.take().unwrap());
        let dir = PathBuf::from(ready_line(&mut output));
        let read = |name: &str| std::fs::read_to_string(dir.join(name)).unwrap();
        let kubeconfig = objects::one(&read("kubeconfig"));
        let server = kubeconfig["clusters"][0]["cluster"]["server"].as_str().unwrap();
        Self {
            api: server.trim_start_matches("https://").parse().unwrap(),
            listen: read("listen").parse().unwrap(),
            tls: Arc::new(trusting(read("api/apiserver.crt").as_bytes()).with_no_client_auth()),
            token: kubeconfig["users"][0]["user"]["token"].as_str().unwrap().to_owned(),
            script: Mutex::new((script, output)),
            idle: Mutex::default(),
            dir,
        }
    }

    pub fn restart_api_server(&self) {
        let (script, output) = &mut *self.script.lock().unwrap();
        writeln!(script.stdin.as_ref().unwrap(), "restart").unwrap();
        ready_line(output);
        self.idle.lock().unwrap().clear();
    }

    /// Stands in for the kubelet: starts the pods that have a node, and finishes those of Jobs.
    pub fn run_pods(&self) {
        let pods = self.call("GET", "/api/v1/pods?fieldSelector=status.phase=Pending,spec.nodeName!=", &Value::Null);
        for pod in pods.admitted()["items"].as_array().into_iter().flatten() {
            let phase = if pod["spec"]["restartPolicy"] == "Never" { "Succeeded" } else { "Running" };
            let status = json!({"status": {"phase": phase, "conditions": [{"type": "Ready", "status": "True"}]}});
            let [namespace, name] = ["namespace", "name"].map(|field| pod["metadata"][field].as_str().unwrap());
            // A pod that has been preempted meanwhile is gone, which is not an error.
            self.call("PATCH", &format!("/api/v1/namespaces/{namespace}/pods/{name}/status"), &status);
        }
    }

    pub fn call(&self, method: &str, path: &str, body: &Value) -> Reply {
        self.call_with(method, path, "", &if body.is_null() { String::new() } else { body.to_string() })
    }

    /// A strict server-side apply. `query` starts with the field manager.
    pub fn apply(&self, path: &str, query: &str, object: &Value) -> Reply {
        let path = format!("{path}?fieldValidation=Strict&fieldManager={query}");
        self.send("PATCH", &path, "application/apply-patch+yaml", "", &object.to_string())
    }

    /// As the cluster's admin. `headers` are whole lines.
    pub fn call_with(&self, method: &str, path: &str, headers: &str, body: &str) -> Reply {
        let content_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        self.send(method, path, content_type, headers, body)
    }

    fn send(&self, method: &str, path: &str, content_type: &str, headers: &str, body: &str) -> Reply {
        let headers = format!("Authorization: Bearer {}\r\nContent-Type: {content_type}\r\n{headers}", self.token);
        let idle = self.idle.lock().unwrap().pop();
        let reused =
            idle.and_then(|mut connection| Some((connection.send(method, path, &headers, body).ok()?, connection)));
        let (response, connection) = reused.unwrap_or_else(|| {
            let mut connection = Connection::tls(self.api, "127.0.0.1", &self.tls).unwrap();
            (connection.send(method, path, &headers, body).unwrap(), connection)
        });
        self.idle.lock().unwrap().push(connection);
        Reply::from(response)
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        // Waiting closes the script's input first.
        self.script.get_mut().unwrap().0.wait().ok();
    }
}

fn ready_line(output: &mut impl BufRead) -> String {
    let mut line = String::new();
    assert_ne!(output.read_line(&mut line).unwrap(), 0, "the control plane did not start");
    line.trim().to_owned()
}
