//! The pod that the controller builds from a kept `listenerTemplate`, and what that needs of the cluster.

use serde_json::{Value, json};

use super::{RunnerSet, listener_needs};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::kind;
use crate::k8s::selector::Selector;
use crate::model::pod::needs::{self, Effect, Need};
use crate::model::pod::scheduling::Capacity;
use crate::model::pod::security;
use crate::model::secrets::Found;
use crate::rules::release::is_filled_later;
use crate::rules::{Context, Outcome};
use crate::unknown::Unknown;
use crate::world::{Detail, Read, World};

const TEMPLATE: &str = "spec.listenerTemplate";
const ELSEWHERE: &str = "The listener runs in the controller's namespace.";

pub fn reads() -> Vec<Read> {
    let named = [kind::SECRET, kind::CONFIG_MAP, kind::RUNTIME_CLASS].map(Read::get);
    listener_needs::reads().into_iter().chain(named).chain([Read::list(kind::PRIORITY_CLASS)]).collect()
}

/// The pod's spec as the controller builds it. What that adds goes last, so that the template's items keep their indices.
pub fn spec(given: &Value, has_config_volume: bool) -> Value {
    let mut spec = if given.is_object() { given.clone() } else { json!({}) };
    let append = |list: &mut Value, item| *list = list.items().iter().cloned().chain([item]).collect();
    if spec["containers"].named("listener").is_none() {
        append(&mut spec["containers"], json!({"name": "listener"}));
    }
    let index = spec["containers"].named("listener").map_or(0, |(index, _)| index);
    let listener = &mut spec["containers"][index];
    listener["image"] = listener["image"].text_or("controller").into();
    if has_config_volume {
        append(&mut listener["volumeMounts"], json!({"name": "listener-config", "mountPath": "/etc/gha-listener"}));
        append(&mut spec["volumes"], json!({"name": "listener-config", "emptyDir": {}}));
    }
    spec["serviceAccountName"] = Value::Null;
    spec
}

/// The cluster can change, and what is missing may be the next write, so all of this only warns.
pub fn check(set: &RunnerSet, spec: &Value, context: &mut Context<'_>) -> Outcome {
    let (classes, references): (Vec<_>, Vec<_>) =
        needs::of(spec).into_iter().partition(|need| need.kind.is_cluster_scoped());
    context.each(&classes, check_class)?;
    let template = json!({"metadata": set.at(TEMPLATE)["metadata"], "spec": spec});
    context.each(set.controllers(context)?, |controller, context| {
        let (namespace, world) = (controller.deployment.namespace(), controller.surroundings(context));
        context.each(&references, |need, context| check_reference(need, namespace, context))?;
        context.each([pod_security, quota, placement], |obstacle, context| {
            let found = obstacle(&template, namespace, world)?;
            context.report_under(&TEMPLATE.into(), found.map(Finding::doubt));
            Ok(())
        })
    })
}

type Obstacle = Result<Option<Finding>, Unknown>;

fn pod_security(template: &Value, namespace: &str, world: World<'_>) -> Obstacle {
    security::refusal(template, namespace, "the listener", world)
}

fn quota(template: &Value, namespace: &str, world: World<'_>) -> Obstacle {
    let refusal = listener_needs::quota_refusal(&template["spec"], namespace, world)?;
    Ok(refusal.map(|it| Finding::new("spec", format!("{it}."), "Change the listener's resources, or the quota.")))
}

fn placement(template: &Value, namespace: &str, world: World<'_>) -> Obstacle {
    let misfit = Capacity::of(namespace, world)?.misfit(&template["spec"]);
    let remedy = "Change its nodeSelector, affinity, tolerations or requests, or add such a node.";
    Ok(misfit.map(|misfit| Finding::new("spec", format!("the listener {misfit}."), remedy).keyed("placement")))
}

fn check_class(need: &Need, context: &mut Context<'_>) -> Outcome {
    let exists = match &*need.name {
        "system-cluster-critical" | "system-node-critical" => true,
        name if need.kind == kind::RUNTIME_CLASS => context.world.get(need.kind, "", name)?.is_some(),
        name => {
            let all = context.world.list(need.kind, "", &Selector::default());
            all.found.iter().any(|class| class.name() == name) || all.complete().map(|_| false)?
        }
    };
    if !exists {
        let message =
            format!("there is no {} {}, so no listener pod can be created.", need.kind.name, quote(&need.name));
        report(need, message, "Create it, or correct the name.", context);
    }
    Ok(())
}

fn check_reference(need: &Need, namespace: &str, context: &mut Context<'_>) -> Outcome {
    let found = if need.kind == kind::SECRET {
        context.world.secret_in(Detail::Keys, namespace, &need.name)?
    } else if need.kind == kind::CONFIG_MAP && need.name != "kube-root-ca.crt" {
        context.world.get_in(Detail::Keys, need.kind, namespace, &need.name)?.map_or(Found::Missing, Found::Present)
    } else {
        return Ok(());
    };
    let title = format!("{} {} in namespace {namespace}", need.kind.name, quote(&need.name));
    let effect = if need.effect == Effect::PullMayFail {
        "a private image cannot be pulled"
    } else {
        "the listener cannot start"
    };
    match found {
        Found::Missing => {
            let remedy = format!("{ELSEWHERE} Create it there, or correct the name.");
            report(need, format!("there is no {title}, so {effect}."), &remedy, context);
        }
        Found::Present(object) if !is_filled_later(&object) => {
            for key in need.keys.iter().filter(|key| !object.has_data(key)) {
                let message = format!("{title} has no key {}, so {effect}.", quote(key));
                report(need, message, "Add the key, or correct the reference.", context);
            }
        }
        Found::Present(_) | Found::Promised => {}
    }
    Ok(())
}

fn report(need: &Need, message: String, remedy: &str, context: &mut Context<'_>) {
    let path = Path::from(TEMPLATE).key("spec").join(need.path.clone());
    context.report(Finding::new(path, message, remedy).absence().doubt());
}
