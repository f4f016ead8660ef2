//! Finds the controllers that will judge a runner set.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::Settings;
use super::build::{self, Build};
use super::runner_set::VERSION_LABEL;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::install::{Install, Phase};
use crate::k8s::{Image, Object, User, kind, selector};
use crate::model::pod;
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::{Cause, Unknown};
use crate::world::{Access, Audience, Catalog, FactSource, Permissions, PolicyRule, PublicFact, Read, World};

/// The same binary without this flag is the legacy controller, which ignores runner sets.
const CONTROLLER_FLAG: &str = "auto-scaling-runner-set-only";
/// The flags that rules read.
const FLAGS: [&str; 4] =
    ["watch-single-namespace", "watch-namespace", "listener-metrics-addr", "exclude-label-propagation-prefix"];
/// How many values of a flag, and how many characters of any text, are kept of a stored Deployment.
const MAX_FLAG_VALUES: usize = 20;
const MAX_TEXT: usize = 512;
/// Each one costs access reviews at every write of a set, and any tenant can store a Deployment that looks like one.
const MAX_CONTROLLERS_IN_NAMESPACE: usize = 10;

/// A Deployment counts as a controller only if its ServiceAccount has these.
static DELETE_SETS: Permissions = Permissions {
    purpose: "delete runner sets",
    rules: &[PolicyRule { group: "actions.github.com", resource: "autoscalingrunnersets", verbs: &["list", "delete"] }],
};

/// The controllers that carry the label which ARC's charts give them.
static CONTROLLERS: Catalog = Catalog {
    name: "ARC controllers",
    kind: kind::DEPLOYMENT,
    selector: "app.kubernetes.io/part-of in (gha-rs-controller,gha-runner-scale-set-controller)",
    is_watched: true,
    entry,
};

/// Kustomize's common labels can overwrite that label, so "no controller" is only said after this search.
static UNLABELLED_CONTROLLERS: Catalog = Catalog {
    name: "ARC controllers among all Deployments",
    kind: kind::DEPLOYMENT,
    selector: "",
    is_watched: false,
    entry,
};

fn entry(deployment: &Object) -> Option<Object> {
    let manager = manager(deployment)?;
    let metadata = &deployment["metadata"];
    let pod = deployment.at("spec.template.spec");
    let short = |text: &str| text.chars().take(MAX_TEXT).collect::<String>();
    let mut arguments = vec![format!("--{CONTROLLER_FLAG}")];
    for flag in FLAGS {
        let values: Vec<&str> = pod::flags(manager, flag).collect();
        let last = &values[values.len().saturating_sub(MAX_FLAG_VALUES)..];
        arguments.extend(last.iter().map(|value| format!("--{flag}={}", short(value))));
    }
    let listener_image = manager["env"].named(build::LISTENER_IMAGE);
    let variables =
        listener_image.map(|(_, it)| json!([{"name": build::LISTENER_IMAGE, "value": short(it["value"].text())}]));
    let kept = json!({
        "kind": deployment["kind"],
        "metadata": {
            "name": metadata["name"], "namespace": metadata["namespace"],
            "labels": {VERSION_LABEL: deployment.label(VERSION_LABEL)}, "deletionTimestamp": metadata["deletionTimestamp"],
        },
        "spec": {"replicas": deployment["spec"]["replicas"], "template": {"spec": {
            "serviceAccountName": pod["serviceAccountName"], "serviceAccount": pod["serviceAccount"],
            "containers": [{"image": short(manager["image"].text()), "args": arguments, "env": variables}],
        }}},
    });
    Some(Object::new(kept, ""))
}

fn manager(deployment: &Object) -> Option<&Value> {
    let containers = deployment["spec"]["template"]["spec"]["containers"].items();
    containers.iter().find(|container| pod::has_switch(container, CONTROLLER_FLAG))
}

/// The view of a Deployment that runs a controller.
pub struct ControllerDeployment(pub Arc<Object>);

impl View for ControllerDeployment {
    fn triggers() -> Vec<Trigger> {
        let labels = selector::having(&[(
            "app.kubernetes.io/part-of",
            &["gha-rs-controller", "gha-runner-scale-set-controller"],
        )]);
        let controllers = Objects::of(kind::DEPLOYMENT).when(|deployment| manager(deployment).is_some());
        // An audit reports each set that a running controller would delete, which says the same.
        vec![Trigger::Object(controllers.labelled(labels).not_audited())]
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        if context.install.phase == Phase::Running { Ok(Vec::new()) } else { input.wrapped(Self) }
    }
}

pub struct Controller {
    pub deployment: Arc<Object>,
    /// `None` when nothing tells the version.
    pub build: Option<Build>,
    /// The namespaces that `--watch-single-namespace` and `--watch-namespace` confine it to.
    pub scopes: [Option<String>; 2],
    /// Whether it is not known that it has the permissions to act.
    is_unproven: bool,
    /// Whether messages leave out its name.
    is_anonymous: bool,
}

/// Whether a controller acts on the sets of one namespace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Full,
    /// It watches them, but its chart gives it no permission to act there; or its scope is a variable.
    Doubtful,
    None,
}

impl Controller {
    pub fn of(deployment: Arc<Object>, settings: &Settings) -> Option<Self> {
        let container = manager(&deployment)?;
        let scope = |name| pod::flag(container, name).filter(|namespace| !namespace.is_empty()).map(str::to_owned);
        let scopes = ["watch-single-namespace", "watch-namespace"].map(scope);
        Some(Self {
            build: Build::of(&deployment, container, settings),
            scopes,
            deployment,
            is_unproven: false,
            is_anonymous: false,
        })
    }

    /// What [`Self::covering`] looks up.
    pub fn reads() -> [Read; 3] {
        [Read::Catalog(&CONTROLLERS), Read::Catalog(&UNLABELLED_CONTROLLERS), Read::Access]
    }

    /// The controllers that watch `namespace` and may act there. Nothing assigns a set to one of them: each judges it.
    pub fn covering(namespace: &str, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let world = context.world.telling(PublicFact::ControllerVersion);
        let mut overflow = None;
        for catalog in [&CONTROLLERS, &UNLABELLED_CONTROLLERS] {
            let listing = world.look_up(catalog, None, usize::MAX);
            let controllers =
                listing.found.into_iter().filter_map(|deployment| Self::of(deployment, &context.settings.arc));
            let watching = controllers.filter(|controller| controller.reach(namespace) != Reach::None);
            let covering = Self::verified(watching, namespace, world, context.install)?;
            match listing.gap {
                // The input may hold the controllers of several clusters, and nothing tells which is this set's.
                Some(unknown) if unknown.cause == Cause::Ambiguous => return Err(unknown),
                _ if !covering.is_empty() => return Ok(covering),
                Some(unknown) if unknown.cause == Cause::TooLarge => overflow = Some(unknown),
                Some(unknown) => return Err(unknown),
                None => {}
            }
        }
        overflow.map_or(Ok(Vec::new()), Err)
    }

    /// Those that have shown that they may act. Only if none has, those about which nobody may ask.
    fn verified(
        candidates: impl Iterator<Item = Self>,
        namespace: &str,
        world: World<'_>,
        install: &Install,
    ) -> Result<Vec<Self>, Unknown> {
        let mut counts = HashMap::<String, usize>::new();
        let (mut proven, mut unproven, mut gap) = (Vec::new(), Vec::new(), None);
        for candidate in candidates {
            let candidate = Self { is_anonymous: world.request.audience == Audience::Anyone, ..candidate };
            // What an install brings affects no verdict but its own.
            if install.phase != Phase::Running && candidate.is_in(install) {
                proven.push(candidate);
                continue;
            }
            let count = counts.entry(candidate.deployment.namespace().to_owned()).or_default();
            *count += 1;
            if *count > MAX_CONTROLLERS_IN_NAMESPACE {
                continue;
            }
            match candidate.may_delete_sets(namespace, world) {
                Ok(true) => proven.push(candidate),
                Ok(false) => {}
                Err(_) if world.is_presuming() => unproven.push(candidate),
                Err(unknown) if unknown.is_refusal() => unproven.push(Self { is_unproven: true, ..candidate }),
                Err(unknown) => gap = Some(unknown),
            }
        }
        if proven.is_empty() { gap.map_or(Ok(unproven), Err) } else { Ok(proven) }
    }

    /// Without a cluster, a controller is taken at its word.
    pub fn may_delete_sets(&self, namespace: &str, world: World<'_>) -> Result<bool, Unknown> {
        let may = |namespace: &str| {
            let user = Some(User::service_account(self.deployment.namespace(), self.account()));
            let access =
                Access { user, namespace: namespace.to_owned(), name: String::new(), permissions: &DELETE_SETS };
            world.missing_permissions(access).map(|missing| missing.is_empty())
        };
        // One answer for the cluster serves all namespaces, but a confined controller seldom gets that one.
        let is_confined = self.scopes != [None, None];
        Ok(world.request.fact_source != FactSource::Cluster || (!is_confined && may("")?) || may(namespace)?)
    }

    /// The world in which to ask whether it can do its work. One that the install brings could be put anywhere, to spy.
    pub fn surroundings<'a>(&self, context: &Context<'a>) -> World<'a> {
        let is_brought = context.install.phase != Phase::Running && self.is_in(context.install);
        if is_brought { context.world } else { context.world.telling(PublicFact::ControllerAbility) }
    }

    /// Whether the install brings its Deployment.
    pub fn is_in(&self, install: &Install) -> bool {
        let (namespace, name) = (self.deployment.namespace(), self.deployment.name());
        install.object_sets().any(|objects| objects.creates(kind::DEPLOYMENT, namespace, name))
    }

    pub fn container(&self) -> &Value {
        manager(&self.deployment).unwrap_or(&Value::Null)
    }

    pub fn account(&self) -> &str {
        let pod = self.deployment.at("spec.template.spec");
        pod["serviceAccountName"].text_or(pod["serviceAccount"].text_or("default"))
    }

    pub fn release(&self) -> Option<Version> {
        self.build.as_ref()?.release()
    }

    /// The binary's default is on; its chart passes `0`. A variable may well hold that too.
    pub fn has_listener_metrics(&self) -> bool {
        let address = pod::flag(self.container(), "listener-metrics-addr");
        address.is_none_or(|address| !matches!(address, "0" | "") && !address.contains('$'))
    }

    pub fn reach(&self, namespace: &str) -> Reach {
        match self.scopes.each_ref().map(Option::as_deref) {
            [None, None] => Reach::Full,
            scopes if scopes.contains(&Some(namespace)) => Reach::Full,
            scopes if scopes.iter().flatten().any(|scope| scope.contains('$')) => Reach::Doubtful,
            [Some(_), _] if namespace == self.deployment.namespace() => Reach::Doubtful,
            _ => Reach::None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.deployment["spec"]["replicas"] != 0 && !self.deployment.is_terminating()
    }

    /// Whether it leaves a set with that label alone, as far as its version is known.
    pub fn keeps(&self, label: &str) -> Result<bool, Unknown> {
        let image = self.container()["image"].text();
        match &self.build {
            Some(build) if build.is_certain() => Ok(build.keeps(label)),
            _ if Image::parse(image).tag.is_some_and(build::is_development) => Ok(true),
            Some(build) => Ok(build.keeps(label)),
            None => Err(Unknown::because(format!(
                "the version of {self} is unknown; set arc.controllerVersion in forecheck's config"
            ))),
        }
    }

    /// Whether it may lack the permissions to act on the sets in `namespace`.
    pub fn may_be_powerless(&self, namespace: &str) -> bool {
        self.is_unproven || self.reach(namespace) != Reach::Full
    }

    /// Its build, if it is sure to act on the sets in `namespace` as that build does.
    pub fn enforced_build(&self, namespace: &str) -> Option<&Build> {
        let acts = self.is_running() && !self.may_be_powerless(namespace);
        self.build.as_ref().filter(|build| acts && build.is_certain())
    }
}

/// The version that suits every controller which is sure to act, the surest first.
pub fn agreed_build<'a>(controllers: &'a [Controller], namespace: &str) -> Option<(&'a Controller, &'a Build)> {
    let enforced: Vec<&Build> =
        controllers.iter().filter_map(|controller| controller.enforced_build(namespace)).collect();
    let builds = controllers.iter().filter_map(|controller| Some((controller, controller.build.as_ref()?)));
    let suitable = builds.filter(|(_, build)| enforced.iter().all(|other| other.keeps(&build.version)));
    suitable.min_by_key(|(controller, build)| {
        (
            controller.enforced_build(namespace).is_none(),
            !controller.is_running(),
            !build.is_certain(),
            build::is_development(&build.version),
        )
    })
}

impl fmt::Display for Controller {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_anonymous {
            return formatter.write_str("ARC's controller");
        }
        write!(formatter, "controller {}/{}", self.deployment.namespace(), self.deployment.name())
    }
}
