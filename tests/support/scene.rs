//! One test's share of a control plane: a new namespace, a new webhook, and nothing left behind.

use std::path::PathBuf;
use std::process::Output;
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::objects::{PLANTED, collection, controller, fixture, merged, one};
use super::outside::Outside;
use super::turn::Turn;
use super::{FORECHECK, Lab, Reply, Webhook, eventually, printed};

pub struct Scene {
    pub lab: &'static Lab,
    pub namespace: String,
    pub webhook: Option<Webhook>,
    pub dir: TempDir,
    made: Mutex<Vec<String>>,
    _turn: Turn,
}

impl Scene {
    pub fn new() -> Self {
        Self::in_turn(Turn::take(false))
    }

    /// With the scheduler and the workload controllers.
    pub fn with_controllers() -> Self {
        Self::in_turn(Turn::take(true))
    }

    fn in_turn(turn: Turn) -> Self {
        let (lab, namespace, dir) = (Lab::get(), format!("scene-{}", turn.number), TempDir::new().unwrap());
        let scene =
            Self { lab, namespace, webhook: Some(Webhook::start(&[])), dir, made: Mutex::default(), _turn: turn };
        scene.add_namespace(&scene.namespace);
        scene.empower_controllers_in(&scene.namespace);
        scene
    }

    /// With a controller, and all that a plain runner set needs.
    pub fn with_arc(version: &str) -> Self {
        let scene = Self::new();
        scene.given(&fixture("arc-namespace.yaml"));
        scene.given(&[controller(version)]);
        scene
    }

    pub fn with_argo_cd() -> Self {
        let scene = Self::new();
        scene.given(&fixture("argo-cd.yaml"));
        scene
    }

    pub fn webhook(&self) -> &Webhook {
        self.webhook.as_ref().unwrap()
    }

    pub fn restart(&mut self, arguments: &[&str]) {
        self.webhook = None;
        self.webhook = Some(Webhook::start(arguments));
    }

    pub fn configure(&mut self, config: &str) {
        let path = self.file("config.yaml", config);
        self.restart(&["--config", &path]);
    }

    /// With a config, and with every probe led to `outside`.
    pub fn configure_probes(&mut self, outside: &Outside, config: &str, arguments: &[&str]) {
        let mut command = Webhook::command();
        command.args(["--config", &self.file("config.yaml", config)]).args(arguments).envs(outside.environment());
        self.webhook = None;
        self.webhook = Some(Webhook::launch(self.lab.listen, &mut command).ready());
    }

    pub fn add_namespace(&self, name: &str) {
        self.lab.call("POST", "/api/v1/namespaces", &json!({"metadata": {"name": name}})).admitted();
    }

    /// Lets the ServiceAccounts of a namespace act on runner sets everywhere, as ARC's chart does.
    pub fn empower_controllers_in(&self, namespace: &str) {
        let change = format!(
            "{{metadata: {{name: arc-in-{namespace}}}, subjects: [{{kind: Group, name: 'system:serviceaccounts:{namespace}'}}]}}"
        );
        let binding = merged(fixture("arc-permissions.yaml").remove(1), &change);
        self.lab.call("POST", &self.collection(&binding), &binding).admitted();
    }

    /// Gives `user` some verbs on some resources of any group, in one namespace.
    pub fn grant(&self, user: &str, namespace: &str, verbs: &[&str], resources: &[&str]) {
        let metadata = json!({"name": format!("{user}-{}-{}", verbs[0], resources[0]), "namespace": namespace});
        let api_version = "rbac.authorization.k8s.io/v1";
        let rules = json!([{"apiGroups": ["*"], "resources": resources, "verbs": verbs}]);
        self.given(&[
            json!({"apiVersion": api_version, "kind": "Role", "metadata": metadata, "rules": rules}),
            json!({
                "apiVersion": api_version, "kind": "RoleBinding", "metadata": metadata,
                "roleRef": {"kind": "Role", "name": metadata["name"]}, "subjects": [{"kind": "User", "name": user}],
            }),
        ]);
    }

    pub fn label_namespace(&self, labels: &str) {
        let path = format!("/api/v1/namespaces/{}", self.namespace);
        self.lab.call("PATCH", &path, &json!({"metadata": {"labels": one(labels)}})).admitted();
        self.settle();
    }

    /// Stores objects unjudged, as they were before forecheck was installed.
    pub fn given_unguarded(&self, objects: &[Value]) {
        self.label_namespace("forecheck.dev/ignore: 'true'");
        self.given(objects);
        self.label_namespace("forecheck.dev/ignore: null");
    }

    pub fn given(&self, objects: &[Value]) {
        objects.iter().for_each(|object| drop(self.create(object).admitted()));
        self.settle();
    }

    /// Gives watches, the API server's own among them, a moment to deliver.
    pub fn settle(&self) {
        std::thread::sleep(std::time::Duration::from_millis(80));
    }

    /// Defines a namespaced kind that takes any content.
    pub fn serve_kind(&self, api_version: &str, kind: &str) {
        let (group, version) = api_version.split_once('/').unwrap();
        let plural = format!("{}s", kind.to_lowercase());
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        self.given(&[json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {
                "group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                "versions": [{"name": version, "served": true, "storage": true, "schema": schema}],
            },
        })]);
        eventually(10, "the kind is served", || {
            self.lab.call("GET", &format!("/apis/{api_version}"), &Value::Null).body.to_string().contains(&plural)
        });
    }

    pub fn collection(&self, object: &Value) -> String {
        collection(object, &self.namespace)
    }

    pub fn path(&self, object: &Value) -> String {
        format!("{}/{}", self.collection(object), object["metadata"]["name"].as_str().unwrap())
    }

    pub fn create(&self, object: &Value) -> Reply {
        self.create_with("", object)
    }

    pub fn create_as(&self, user: &str, object: &Value) -> Reply {
        self.create_with(&format!("Impersonate-User: {user}\r\n"), object)
    }

    fn create_with(&self, headers: &str, object: &Value) -> Reply {
        let reply = self.lab.call_with("POST", &self.collection(object), headers, &object.to_string());
        if reply.status < 300 {
            self.made.lock().unwrap().push(self.path(&reply.body));
        }
        reply
    }

    pub fn dry_run(&self, object: &Value) -> Reply {
        self.lab.call("POST", &format!("{}?dryRun=All", self.collection(object)), object)
    }

    pub fn events(&self) -> Vec<Value> {
        let list = self.lab.call("GET", &format!("/api/v1/namespaces/{}/events", self.namespace), &Value::Null);
        list.admitted()["items"].as_array().unwrap().clone()
    }

    pub fn get(&self, object: &Value) -> Reply {
        self.lab.call("GET", &self.path(object), &Value::Null)
    }

    /// `change` is a merge patch in YAML.
    pub fn patch(&self, object: &Value, change: &str) -> Reply {
        self.lab.call("PATCH", &self.path(object), &one(change))
    }

    pub fn delete(&self, object: &Value) -> Reply {
        self.lab.call("DELETE", &format!("{}?propagationPolicy=Background", self.path(object)), &Value::Null)
    }

    /// Writes a file under the scene's folder, and returns its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.dir.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// A chart with one template, and returns its folder.
    pub fn chart(&self, name: &str, template: &str) -> String {
        self.file(&format!("{name}/templates/all.yaml"), template);
        let path =
            self.file(&format!("{name}/Chart.yaml"), format!("{{apiVersion: v2, name: {name}, version: 1.0.0}}"));
        path.trim_end_matches("/Chart.yaml").to_owned()
    }

    pub fn run(&self, tool: impl Into<PathBuf>, arguments: &[&str]) -> Output {
        let mut command = Lab::tool(tool);
        command.env("KUBECONFIG", self.lab.dir.join("kubeconfig")).args(["-n", &self.namespace]).args(arguments);
        command.output().unwrap()
    }

    #[track_caller]
    pub fn succeeds(&self, tool: &str, arguments: &[&str]) -> String {
        let output = self.run(tool, arguments);
        assert!(output.status.success(), "{tool} {arguments:?}: {}", printed(&output));
        printed(&output)
    }

    #[track_caller]
    pub fn fails(&self, tool: &str, arguments: &[&str]) -> String {
        let output = self.run(tool, arguments);
        assert!(!output.status.success(), "{tool} {arguments:?} should have failed: {}", printed(&output));
        printed(&output)
    }

    /// A kubeconfig for a user who has only the rights that the scene gives.
    pub fn kubeconfig_of(&self, user: &str) -> String {
        let mut kubeconfig = one(&std::fs::read_to_string(self.lab.dir.join("kubeconfig")).unwrap());
        kubeconfig["users"][0]["user"]["as"] = json!(user);
        self.file("kubeconfig", kubeconfig.to_string())
    }

    /// A kubeconfig with which the webhook may read its own configurations and ask about permissions, and no more.
    pub fn kubeconfig_of_blind_webhook(&self) -> String {
        let [role, binding] = <[Value; 2]>::try_from(fixture("arc-permissions.yaml")).unwrap();
        let rules = "[{apiGroups: [admissionregistration.k8s.io], resources: ['*'], verbs: [get]}, \
            {apiGroups: [authorization.k8s.io], resources: ['*'], verbs: [create]}]";
        self.given(&[
            merged(role, &format!("{{metadata: {{name: blind}}, rules: {rules}}}")),
            merged(binding, "{metadata: {name: blind}, roleRef: {name: blind}, subjects: [{kind: User, name: blind}]}"),
        ]);
        self.kubeconfig_of("blind")
    }

    /// forecheck's command line, as the cluster's admin.
    pub fn forecheck(&self, arguments: &[&str]) -> Output {
        Lab::tool(FORECHECK).env("KUBECONFIG", self.lab.dir.join("kubeconfig")).args(arguments).output().unwrap()
    }

    /// Deletes all that the scene has made so far, and what Helm or kubectl left that others would see.
    pub fn clear(&self) {
        let mut paths = std::mem::take(&mut *self.made.lock().unwrap_or_else(PoisonError::into_inner));
        for (api, plural) in [("apps/v1", "deployments"), ("actions.github.com/v1alpha1", "autoscalingrunnersets")] {
            paths.push(format!("/apis/{api}/namespaces/{}/{plural}", self.namespace));
        }
        for path in paths.iter().rev() {
            let reply = self.lab.call("DELETE", &format!("{path}?propagationPolicy=Background"), &Value::Null);
            if reply.body["metadata"]["finalizers"].is_array() {
                self.lab.call("PATCH", path, &json!({"metadata": {"finalizers": null}}));
            }
        }
    }

    #[track_caller]
    pub fn expect_log(&self, words: &[&str]) {
        eventually(10, "a log line", || {
            self.webhook().log().lines().any(|line| words.iter().all(|word| line.contains(word)))
        });
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        self.clear();
        if let Some(webhook) = self.webhook.take().filter(|_| !std::thread::panicking()) {
            assert!(!webhook.log().contains(PLANTED), "a token reached the log");
            assert!(!webhook.get("/metrics").body.contains(PLANTED), "a token reached the metrics");
        }
    }
}
