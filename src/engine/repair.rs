//! Makes the repairs that rules offer for one member.

use std::sync::Arc;

use json_patch::PatchOperation;

use super::Task;
use super::runner::Runner;
use crate::finding::{Finding, Mode, patch};
use crate::install::{Member, Part};
use crate::k8s::Object;
use crate::rules::Rule;
use crate::unknown::Unknown;

#[derive(Default)]
pub struct Repairs<'a> {
    /// The member after its repairs, if they changed it.
    pub object: Option<Arc<Object>>,
    pub patch: Vec<PatchOperation>,
    pub made: Vec<(&'a Rule, Finding)>,
    pub failed: Vec<(&'a Rule, Unknown)>,
}

/// Each rule sees the object as the rules before it have left it.
pub fn repair<'a>(runner: &Runner<'a>, part: Part, member: &Member, task: Task) -> Repairs<'a> {
    let patches_write = task != Task::AdviseAndJudge;
    let mut repairs = Repairs::default();
    let prepare = |repaired: Option<&Arc<Object>>| runner.prepare(part, repaired, |group| group.can_repair);
    let mut prepared = prepare(None);
    if prepared.views.is_empty() {
        return repairs;
    }
    for rule in runner.engine.config.rules.iter().filter(|rule| rule.can_repair && task.includes(rule)) {
        if runner.mode(rule, part, &prepared.skips) != Mode::Fix || runner.is_observing(rule, part) {
            continue;
        }
        let views = runner.rules_for(&prepared).filter(|(other, _)| std::ptr::eq(*other, rule));
        let findings: Vec<_> =
            views.flat_map(|(_, view)| runner.check(rule, view, part, patches_write).findings).collect();
        for (_, finding) in findings {
            let Some(repair) = &finding.repair else { continue };
            // The views share the object, which can be edited in place only without them.
            prepared.views.clear();
            let object = repairs.object.take().unwrap_or_else(|| member.read());
            let mut value = Arc::unwrap_or_clone(object).into_value();
            match patch::apply(&mut value, &repair.edits) {
                Ok(operations) if operations.is_empty() => {}
                Ok(operations) => {
                    repairs.patch.extend(operations);
                    repairs.made.push((rule, finding));
                }
                Err(unknown) => repairs.failed.push((rule, unknown)),
            }
            repairs.object = Some(Arc::new(Object::new(value, "")));
            prepared = prepare(repairs.object.as_ref());
        }
    }
    repairs
}
