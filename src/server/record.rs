//! Leaves a trace of each review in the log and the metrics.

use std::time::Duration;

use super::limits::Refusal;
use crate::engine::{Task, Unchecked, Verdict};
use crate::finding::Action;
use crate::formats::wording::one_line;
use crate::metrics::METRICS;
use crate::rules::{RuleId, RuleSet};
use crate::world::Request;

const UNCHECKED: &str = "unchecked";

/// Creates every counter at 0, because one that appears at 1 hides its first increase from `rate()`.
pub fn start_counters_at_zero(rules: &RuleSet) {
    for rule in rules.iter() {
        for action in [Action::Deny.name(), Action::Warn.name(), UNCHECKED] {
            count(&rule.id, action, 0);
        }
        count_withheld(&rule.id, Action::Deny, 0);
        if rule.can_repair {
            count(&rule.id, Action::Fix.name(), 0);
            count_withheld(&rule.id, Action::Fix, 0);
        }
    }
    count(&Unchecked::ALL_RULES.into(), UNCHECKED, 0);
    for route in ["mutate", "validate"] {
        METRICS.reviews.get_or_create(&[("route", route), ("outcome", "shed")]).inc_by(0);
    }
}

pub fn verdict(uid: &str, request: &Request, verdict: &Verdict) {
    if verdict.is_silent() {
        return;
    }
    let uid = one_line(uid);
    let user = one_line(request.requester().map_or("", |user| &user.username));
    let dry_run = request.dry_run;
    for decision in &verdict.decisions {
        let rule = &*decision.rule;
        let action = decision.action.name();
        let object = one_line(&decision.subject.to_string());
        count(&decision.rule, action, 1);
        if let Some(withheld) = decision.withheld {
            count_withheld(&decision.rule, withheld, 1);
        }
        let withheld = decision.withheld.map(Action::name);
        if decision.action == Action::Warn && withheld.is_none() {
            tracing::debug!(uid, user, dry_run, object, rule, action, "{}", decision.line());
        } else {
            tracing::info!(uid, user, dry_run, object, rule, action, withheld, "{}", decision.line());
        }
    }
    for gap in &verdict.unchecked {
        count(&gap.rule, UNCHECKED, 1);
    }
    if let Some(gap) = verdict.unchecked.first() {
        let object = one_line(&gap.subject.to_string());
        let reason = one_line(&gap.unknown.reason);
        tracing::warn!(uid, user, dry_run, object, rule = &*gap.rule, "could not check: {reason}");
    }
}

fn count(rule: &RuleId, action: &'static str, increase: u64) {
    METRICS.decisions.get_or_create(&[("rule", rule.clone()), ("action", action.into())]).inc_by(increase);
}

fn count_withheld(rule: &RuleId, action: Action, increase: u64) {
    METRICS.withheld.get_or_create(&[("rule", rule.clone()), ("action", action.name().into())]).inc_by(increase);
}

pub fn review(task: Task, outcome: Result<&Verdict, &Refusal>, took: Duration) {
    let route = if task == Task::Repair { "mutate" } else { "validate" };
    let outcome = match outcome {
        Ok(verdict) if verdict.retry.is_some() => "retry",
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
