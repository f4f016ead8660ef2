//! A running `forecheck serve`.

use std::net::{SocketAddr, TcpStream};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::http::{Connection, Response, dial, free_address, trusting};
use super::{FORECHECK, Lab, Process, eventually};

pub const SERVICE_NAME: &str = "forecheck.forecheck.svc";

pub struct Webhook {
    pub listen: SocketAddr,
    pub health: SocketAddr,
    lab: &'static Lab,
    process: Process,
    log: NamedTempFile,
}

impl Webhook {
    /// Behind its Service, with no more rights than its ServiceAccount.
    pub fn start(arguments: &[&str]) -> Self {
        Self::launch(Lab::get().listen, Self::command().args(arguments)).ready()
    }

    /// `serve` with the lab's certificate.
    pub fn command() -> Command {
        let (mut command, tls) = (Self::command_without_certificate(), Lab::get().dir.join("tls"));
        command.arg("--tls-cert").arg(tls.join("tls.crt")).arg("--tls-key").arg(tls.join("tls.key"));
        command
    }

    pub fn command_without_certificate() -> Command {
        let mut command = Command::new(FORECHECK);
        command.arg("serve").env("KUBECONFIG", Lab::get().dir.join("account")).env("FORECHECK_LOG", "trace");
        for proxy in ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"] {
            command.env_remove(proxy);
        }
        command
    }

    pub fn launch(listen: SocketAddr, command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        Self::launch_logging_to(listen, command, log.reopen().unwrap().into(), log)
    }

    pub fn launch_logging_to(listen: SocketAddr, command: &mut Command, stderr: Stdio, log: NamedTempFile) -> Self {
        let health = free_address();
        command.args(["--listen", &listen.to_string(), "--health-listen", &health.to_string()]);
        Self { listen, health, lab: Lab::get(), process: Process::start(command.stderr(stderr)), log }
    }

    pub fn ready(mut self) -> Self {
        eventually(30, "the webhook is ready", || {
            assert!(self.process.exit_status().is_none(), "the webhook has stopped: {}", self.log());
            self.get("/readyz").status == 200
        });
        self
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// From the health port. Status 0 if nothing answers.
    pub fn get(&self, path: &str) -> Response {
        Connection::plain(self.health).and_then(|mut it| it.send("GET", path, "", "")).unwrap_or_default()
    }

    /// The value of a series, or NaN.
    pub fn metric(&self, series: &str) -> f64 {
        self.get("/metrics")
            .body
            .lines()
            .find_map(|line| line.strip_prefix(series)?.trim().parse().ok())
            .unwrap_or(f64::NAN)
    }

    /// Past the API server, as any pod could.
    pub fn connect(&self) -> Connection {
        self.connect_over(dial(self.listen).unwrap())
    }

    pub fn connect_over(&self, stream: TcpStream) -> Connection {
        let authority = std::fs::read(self.lab.dir.join("tls/ca.crt")).unwrap();
        Connection::tls_over(stream, SERVICE_NAME, &Arc::new(trusting(&authority).with_no_client_auth())).unwrap()
    }

    /// The secret path of a webhook entry, such as `workloads`.
    pub fn path_of(&self, entry: &str) -> String {
        let configuration = if entry == "checked-repairs" { "mutating" } else { "validating" };
        let url = format!("/apis/admissionregistration.k8s.io/v1/{configuration}webhookconfigurations/forecheck");
        let stored = self.lab.call("GET", &url, &Value::Null).admitted();
        let mut webhooks = stored["webhooks"].as_array().unwrap().iter();
        let webhook = webhooks.find(|webhook| webhook["name"] == format!("{entry}.forecheck.dev")).unwrap();
        webhook["clientConfig"]["service"]["path"].as_str().unwrap_or("/").to_owned()
    }

    /// Where the API server sends the reviews of an entry that has so many seconds.
    pub fn url_of(&self, entry: &str, seconds: u64) -> String {
        format!("{}?timeout={seconds}s", self.path_of(entry))
    }

    /// Sends a review as the API server does for that entry, with time to run to its end.
    pub fn post_for(&self, entry: &str, body: &str) -> Response {
        self.post(&self.url_of(entry, 30), body)
    }

    pub fn post(&self, path: &str, body: &str) -> Response {
        self.connect().send("POST", path, "", body).unwrap()
    }

    pub fn terminate(&self) {
        self.process.terminate();
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        eventually(30, "the webhook exits", || self.process.exit_status().is_some());
        self.process.exit_status().unwrap()
    }

    pub fn wait_for_watch(&self, resource: &str) {
        let series = format!("forecheck_watch_healthy{{resource=\"{resource}\"}}");
        eventually(60, "the watch is healthy", || self.metric(&series) == 1.0);
    }

    /// The CPU seconds that the server spends while `work` runs.
    pub fn cpu_seconds_for(&self, work: impl FnOnce()) -> f64 {
        let before = self.process.cpu_seconds().0;
        work();
        self.process.cpu_seconds().0 - before
    }

    /// `VmHWM` for the peak, `VmRSS` for the present.
    pub fn mebibytes(&self, field: &str) -> f64 {
        self.process.mebibytes(field).unwrap()
    }
}
