//! The view of the objects that add a cluster. Their names vary, so they are known by content.

use std::sync::Arc;

use serde_json::Value;

use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::install::{Extent, Phase};
use crate::k8s::{Image, Object, kind};
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;
use crate::world::World;

/// The chart, the image and the objects all have this in their names.
const NAME: &str = "csdp-add-cluster";
pub const ACCOUNT: &str = "argocd-manager";

/// The settings that the Job reads: the ConfigMap's key, and the Job's variable.
const SETTINGS: [(&str, &str); 3] =
    [("ingressUrl", "INGRESS_URL"), ("contextName", "CONTEXT_NAME"), ("server", "SERVER")];

pub enum AddCluster {
    /// The ServiceAccount is applied first. `argocd cluster add` creates the same one.
    Account(Arc<Object>),
    Config(Arc<Object>),
    /// The Job is applied last, so checks that span several objects are made there.
    Job(Job),
}

pub struct Job {
    pub object: Arc<Object>,
    container: usize,
}

/// A setting's value, and the field to blame for it.
pub struct Setting {
    pub key: &'static str,
    pub path: Path,
    /// `Err` is a sentence that says what is missing.
    pub value: Result<String, String>,
}

impl View for AddCluster {
    fn triggers() -> Vec<Trigger> {
        // The Job deletes its token when it succeeds, so it can only be judged before it runs.
        vec![
            Trigger::Object(Objects::of(kind::SERVICE_ACCOUNT).when(is_account).not_audited()),
            Trigger::Object(Objects::of(kind::CONFIG_MAP).when(is_config)),
            Trigger::Object(Objects::of(kind::JOB).when(|job| container_of(job).is_some()).not_audited()),
        ]
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let Some(object) = input.object().cloned() else { return Ok(Vec::new()) };
        if object.is(kind::CONFIG_MAP) {
            return Ok(vec![Self::Config(object)]);
        }
        if context.install.phase == Phase::Running {
            return Ok(Vec::new());
        }
        Ok(match container_of(&object) {
            Some(container) => vec![Self::Job(Job { object, container })],
            None if context.install.extent == Extent::Partial => vec![Self::Account(object)],
            // Where the whole install is known, the findings are reported on its Job.
            None => Vec::new(),
        })
    }
}

impl AddCluster {
    /// The settings that are judged at this object. A Job leaves out those in a ConfigMap of the same install.
    pub fn settings(&self, world: World<'_>) -> Result<Vec<Setting>, Unknown> {
        match self {
            Self::Account(_) => Ok(Vec::new()),
            Self::Config(config) => {
                let keys = SETTINGS.map(|(key, _)| key).into_iter().chain(["labels", "annotations"]);
                let value = |key: &str| {
                    let written = config["data"].get(key).ok_or_else(|| format!("the key {key} is missing."))?;
                    Ok(written.printed().into_owned())
                };
                Ok(keys.map(|key| Setting { key, path: Path::from("data").key(key), value: value(key) }).collect())
            }
            Self::Job(job) => SETTINGS
                .into_iter()
                .filter_map(|(key, variable)| job.setting(key, variable, world).transpose())
                .collect(),
        }
    }
}

/// `cf cluster add` appends the time to the name.
fn is_account(account: &Object) -> bool {
    let suffix = account.name().strip_prefix(ACCOUNT);
    suffix.is_some_and(|suffix| suffix.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()))
}

/// The position of the container that adds the cluster.
fn container_of(job: &Object) -> Option<usize> {
    let mut containers = job.at("spec.template.spec.containers").items().iter();
    containers.position(|container| Image::parse(container["image"].text()).repository.ends_with(NAME))
}

fn is_config(config: &Object) -> bool {
    let has_name = config.name().contains("csdp-add-cluster-cm")
        || (config.label("helm.sh/chart").starts_with(NAME) && config.name().ends_with("-cm"));
    has_name
        || ["ingressUrl", "contextName", "server", "labels", "annotations"]
            .iter()
            .all(|key| config["data"].get(key).is_some())
}

impl Job {
    pub fn account(&self) -> &str {
        let pod = self.object.at("spec.template.spec");
        pod["serviceAccountName"].text_or(pod["serviceAccount"].text_or("default"))
    }

    pub fn variable(&self, name: &str) -> Option<(Path, &Value)> {
        let variables = self.object.at("spec.template.spec.containers")[self.container]["env"].items();
        // The chart appends the user's own variables, and the last of a name wins.
        let (index, variable) = variables.iter().enumerate().rfind(|(_, variable)| variable["name"] == name)?;
        Some((Path::from("spec.template.spec.containers").index(self.container).key("env").index(index), variable))
    }

    fn setting(&self, key: &'static str, variable: &str, world: World<'_>) -> Result<Option<Setting>, Unknown> {
        let Some((path, variable)) = self.variable(variable) else { return Ok(None) };
        if variable["valueFrom"].is_null() {
            let value = variable["value"].printed().into_owned();
            // The kubelet expands $(NAME), so such a value is not the one that the Job gets.
            let is_final = !value.contains("$(");
            return Ok(is_final.then_some(Setting { key, path, value: Ok(value) }));
        }
        let reference = variable.at("valueFrom.configMapKeyRef");
        let namespace = self.object.namespace();
        let name = reference["name"].text();
        if reference.is_null()
            || world.incoming(kind::CONFIG_MAP, namespace, name)?.is_some_and(|config| is_config(&config))
        {
            return Ok(None);
        }
        let field = reference["key"].text();
        let value = match world.get(kind::CONFIG_MAP, namespace, name)? {
            None => Err(format!("there is no ConfigMap {} in namespace {namespace}.", quote(name))),
            Some(config) => match config["data"].get(field) {
                Some(written) => Ok(written.printed().into_owned()),
                None => Err(format!("ConfigMap {} has no key {}.", quote(name), quote(field))),
            },
        };
        Ok(Some(Setting { key, path, value }))
    }
}
