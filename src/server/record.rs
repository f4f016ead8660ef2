//! Leaves a trace of each review in the log and the metrics.

use std::time::Duration;

use super::limits::Refusal;
use crate::engine::{Task, Unchecked, Verdict};
use crate::finding::Action;
use crate::metrics::METRICS;
use crate::rules;
use crate::world::Request;

const UNCHECKED: &str = "unchecked";

/// A counter that appears at 1 hides its first increase from `rate()`.
pub fn start_counters_at_zero() {
    for rule in rules::all() {
        let actions = [Action::Deny, Action::Warn].into_iter().chain(rule.can_repair().then_some(Action::Fix));
        for action in actions.map(Action::name).chain([UNCHECKED]) {
            drop(METRICS.decisions.get_or_create(&[("rule", rule.id), ("action", action)]));
        }
    }
    drop(METRICS.decisions.get_or_create(&[("rule", Unchecked::ALL_RULES), ("action", UNCHECKED)]));
}

pub fn verdict(uid: &str, request: &Request, verdict: &Verdict) {
    let user = request.requester.as_ref().map_or("", |user| &user.username);
    let dry_run = request.dry_run;
    for report in &verdict.reports {
        let (rule, action, object) = (report.rule, report.action.name(), &report.object);
        METRICS.decisions.get_or_create(&[("rule", rule), ("action", action)]).inc();
        match report.action {
            Action::Warn => tracing::debug!(uid, user, dry_run, %object, rule, action, "{}", report.line()),
            _ => tracing::info!(uid, user, dry_run, %object, rule, action, "{}", report.line()),
        }
    }
    for gap in &verdict.unchecked {
        METRICS.decisions.get_or_create(&[("rule", gap.rule), ("action", UNCHECKED)]).inc();
    }
    if let Some(gap) = verdict.unchecked.first() {
        tracing::warn!(uid, user, dry_run, object = %gap.object, rule = gap.rule, "could not check: {}", gap.reason);
    }
}

pub fn review(task: Task, outcome: Result<&Verdict, &Refusal>, took: Duration) {
    let route = if task == Task::Repair { "mutate" } else { "validate" };
    let outcome = match outcome {
        Ok(verdict) if verdict.denies() => "denied",
        Ok(verdict) if !verdict.patch.is_empty() => "repaired",
        Ok(_) => "allowed",
        Err(Refusal::Overloaded) => "shed",
        Err(Refusal::TooLarge) => "too_large",
        Err(Refusal::Incomplete | Refusal::Malformed(_)) => "malformed",
    };
    METRICS.reviews.get_or_create(&[("route", route), ("outcome", outcome)]).inc();
    METRICS.review_seconds.get_or_create(&[("route", route)]).observe(took.as_secs_f64());
}
