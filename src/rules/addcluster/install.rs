//! The view of the objects that add a cluster. Their names vary, so they are known by content.

use std::sync::Arc;

use serde_json::Value;

use crate::install::{Extent, Phase};
use crate::json::{Json, Path};
use crate::k8s::{Image, Object, kind};
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;
use crate::world::World;

/// In the names of its chart, its image and its objects.
const NAME: &str = "csdp-add-cluster";
pub const ACCOUNT: &str = "argocd-manager";

/// The settings that the Job reads: the ConfigMap's key, and the Job's variable.
const SETTINGS: [(&str, &str); 3] =
    [("ingressUrl", "INGRESS_URL"), ("contextName", "CONTEXT_NAME"), ("server", "SERVER")];

pub enum AddCluster {
    /// The first object of every route. `argocd cluster add` makes the same one.
    Account(Arc<Object>),
    Config(Arc<Object>),
    /// The last object of every route, and so the place for whatever spans several.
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
    /// `Err` says what is missing.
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
        let view = match container_of(&object) {
            _ if object.is(kind::CONFIG_MAP) => Some(Self::Config(object)),
            _ if context.install.phase == Phase::Running => None,
            Some(container) => Some(Self::Job(Job { object, container })),
            // Where the whole install is known, its Job answers for it.
            None => (context.install.extent == Extent::Partial).then_some(Self::Account(object)),
        };
        Ok(view.into_iter().collect())
    }
}

impl AddCluster {
    /// Those that this object answers for. A Job leaves the ones in a ConfigMap beside it to that ConfigMap.
    pub fn settings(&self, world: World<'_>) -> Result<Vec<Setting>, Unknown> {
        match self {
            Self::Account(_) => Ok(Vec::new()),
            Self::Config(config) => {
                let keys = SETTINGS.map(|(key, _)| key).into_iter().chain(["labels", "annotations"]);
                let value = |key: &str| {
                    config["data"].get(key).map(|it| it.printed().into_owned()).ok_or("the key is missing.".to_owned())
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
        let (index, variable) = self.object.at("spec.template.spec.containers")[self.container]["env"].named(name)?;
        Some((Path::from("spec.template.spec.containers").index(self.container).key("env").index(index), variable))
    }

    fn setting(&self, key: &'static str, variable: &str, world: World<'_>) -> Result<Option<Setting>, Unknown> {
        let Some((path, variable)) = self.variable(variable) else { return Ok(None) };
        let (namespace, reference) = (self.object.namespace(), variable.at("valueFrom.configMapKeyRef"));
        let (name, field) = (reference["name"].text(), reference["key"].text());
        let value = match &variable["valueFrom"] {
            Value::Null if !variable["value"].text().contains("$(") => Ok(variable["value"].printed().into_owned()),
            _ if reference.is_null()
                || world.incoming(kind::CONFIG_MAP, namespace, name)?.is_some_and(|it| is_config(&it)) =>
            {
                return Ok(None);
            }
            _ => match world.get(kind::CONFIG_MAP, namespace, name)? {
                None => Err(format!("there is no ConfigMap {name:?} in namespace {namespace}.")),
                Some(config) => config["data"][field]
                    .as_str()
                    .map(str::to_owned)
                    .ok_or(format!("ConfigMap {name:?} has no key {field:?}.")),
            },
        };
        Ok(Some(Setting { key, path, value }))
    }
}
