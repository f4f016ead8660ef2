//! Quotas on pods, which are a part of `release-unschedulable`.

use std::collections::BTreeSet;

use super::report_refusals;
use crate::finding::Finding;
use crate::install::Phase;
use crate::k8s::{Workload, kind};
use crate::model::{pod_count, quota};
use crate::rules::release::consumers::{Consumer, Consumers, missing};
use crate::rules::{Context, Outcome, WORKLOADS};
use crate::world::Read;

pub fn pod_reads() -> impl Iterator<Item = Read> {
    quota::lone_pod_reads().into_iter().chain(quota::replaced_reads(WORKLOADS)).chain([pod_count::read()])
}

/// Reports the workloads whose pods a quota would refuse.
pub fn check_pods(consumers: &Consumers, context: &mut Context<'_>) {
    let workloads = || consumers.iter().filter(|consumer| consumer.is_workload);
    let namespaces: BTreeSet<&str> = workloads().map(|consumer| consumer.namespace.as_str()).collect();
    for namespace in namespaces {
        let keys = context.known(quota::bounded_keys(context.world, namespace)).unwrap_or_default();
        if keys.iter().all(|key| quota::is_object_key(key)) {
            continue;
        }
        for consumer in workloads().filter(|consumer| consumer.namespace == namespace) {
            context.about_member(consumer.position, |context| {
                consumer.with_workload(context.install, |workload| check_demands(consumer, workload, context))
            });
        }
        let refusals = quota::pod_refusals(namespace, context.install, context.world);
        report_refusals(refusals, context);
    }
}

fn check_demands(consumer: &Consumer, workload: &Workload<'_>, context: &mut Context<'_>) -> Outcome {
    if context.install.phase == Phase::Running && workload.object.is(kind::POD) {
        return Ok(());
    }
    let namespace = &consumer.namespace;
    if let Some(problem) = quota::unmet_demand(workload.pod(), namespace, &consumer.step, context.world)?
        && pod_count::of(workload, context.world)? > 0
    {
        let remedy = "Set it, or give the namespace a LimitRange with a default.";
        let finding = Finding::new(workload.template_path.key("spec"), format!("its pod {problem}."), remedy);
        context.report(missing(finding.shared((namespace, problem), 0), context.install));
    }
    Ok(())
}
