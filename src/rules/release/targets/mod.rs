//! Services, Ingresses and autoscalers that lead nowhere.

mod autoscaler;
mod ingress;
mod pods;
mod service;

use std::sync::{Arc, OnceLock};

use self::pods::{ClusterPods, PodIndex};
use super::consumers::each_pod;
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::install::Extent;
use crate::k8s::{Object, kind};
use crate::model::pod::names;
use crate::rules::{Context, Docs, Input, Objects, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-target-missing", Mode::Warn, &DOCS, check)
        .also_judging(each_pod(|spec, _| Ok(names::unknown_ports(spec))))
        .reading([Read::get(kind::SERVICE)])
        .reading(pods::CATALOGS.each_ref().map(|catalog| Read::Catalog(catalog)))
        .reading(autoscaler::SCALABLE.map(Read::get))
}

const DOCS: Docs = Docs {
    summary: "A Service selects no pod, a Service or a probe names a port that the pods lack, or the target of an \
        Ingress or autoscaler is missing.",
    symptom: "The Service has no endpoints and refuses connections, the Ingress answers 503, or the \
        HorizontalPodAutoscaler reports FailedGetScale.",
    cause: "Nothing checks a selector, a port's name or a target's name when it is written.",
    applies_to: "Judged at a Helm release, in `audit`, and in `check`; an Ingress also \
        when it is written alone. A selector is reported only if a workload of the same install nearly matches it, \
        and a port other than the first only if the pods have one with a similar name. \
        The rule is silent where a custom resource or a role of the install may create or label the target, about \
        the ports of a headless Service and of injected sidecars, and about an autoscaler of a custom kind.",
    remedy: "Correct the selector, the name or the port, or add what is missing.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers: [{name: web, image: example.test/web:1}]
 ---
 apiVersion: v1
 kind: Service
 metadata: {name: web}
 spec:
-  selector: {app: website}
+  selector: {app: web}
   ports: [{port: 80}]
",
};

/// The members that lead to other objects.
struct Referrers {
    positions: Vec<usize>,
    /// Worked out only if there is a Service.
    pods: OnceLock<Vec<Arc<PodIndex>>>,
}

fn is_written_by_user(object: &Object) -> bool {
    !object.is_controlled()
}

fn selects_pods(service: &Object) -> bool {
    is_written_by_user(service) && service.at("spec.selector").is_truthy() && service.at("spec.type") != "ExternalName"
}

/// The workload of a Service or an autoscaler that is written alone is usually next in line.
fn judged_objects() -> [Objects; 3] {
    [
        Objects::of(kind::SERVICE).when(selects_pods).not_judged_alone(),
        Objects::of(kind::INGRESS).when(is_written_by_user),
        Objects::of(kind::AUTOSCALER).when(is_written_by_user).not_judged_alone(),
    ]
}

impl View for Referrers {
    fn triggers() -> Vec<Trigger> {
        judged_objects().map(Trigger::Whole).into()
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let install = context.install;
        let mut positions = Vec::new();
        for objects in judged_objects() {
            if objects.is_judged_alone || install.extent == Extent::Whole {
                let of_kind = install.members.applied().filter(|(_, member)| member.key.is(&objects.kind));
                let judged = of_kind.filter(|(_, member)| objects.includes(&member.read()));
                positions.extend(judged.map(|(position, _)| position));
            }
        }
        Ok(vec![Self { positions, pods: OnceLock::new() }])
    }
}

fn check(referrers: &Referrers, context: &mut Context<'_>) -> Outcome {
    let mut in_cluster = ClusterPods::default();
    for &position in &referrers.positions {
        context.about_member(position, |context| {
            let object = context.install.members[position].read();
            if object.is(kind::SERVICE) {
                let incoming = referrers.pods.get_or_init(|| PodIndex::incoming(context.install));
                service::judge(&object, incoming, &mut in_cluster, context)
            } else if object.is(kind::INGRESS) {
                ingress::judge(&object, context)
            } else {
                autoscaler::judge(&object, context)
            }
        });
    }
    Ok(())
}
