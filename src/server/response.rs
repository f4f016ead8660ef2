//! Words a verdict as an AdmissionReview.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Value, json};

use super::envelope::API_VERSION;
use crate::engine::{Decision, Task, Unchecked, Verdict};
use crate::finding::Action;
use crate::formats::wording::{count, one_line, shortened};
use crate::unknown::{Cause, Unknown};

/// The API server mangles all warnings once one write has more than 4,096 characters of them.
const WARNING_BUDGET: usize = 4_000;
/// The part of the warning budget that is kept for the mutating call, where there is one.
const REPAIR_BUDGET: usize = 1_200;
/// The room that is kept for the line that counts the warnings which did not fit.
const COUNT_LINE_BUDGET: usize = 100;
const MAX_DENIAL_LINES: usize = 50;
const MAX_UNCHECKED_LINES: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: Response<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    audit_annotations: BTreeMap<&'static str, String>,
}

/// A denial is always 403: kubectl hides the message of a 422, and Flux answers 409 or 422 by deleting the object.
#[derive(Serialize)]
struct Status {
    code: u16,
    reason: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Value>,
}

impl Status {
    fn of(verdict: &Verdict) -> Option<Self> {
        if verdict.denies() {
            return Some(Self { code: 403, reason: "Forbidden", message: for_flux(denial(verdict)), details: None });
        }
        let message = format!(
            "forecheck could not make sure that this object would last ({}). Try again.",
            verdict.retry.as_ref()?
        );
        // The API server passes that on as Retry-After, and client-go then sends the write again.
        let details = Some(json!({"retryAfterSeconds": 1}));
        Some(Self { code: 503, reason: "ServiceUnavailable", message: for_flux(one_line(&message)), details })
    }
}

/// With `force`, Flux deletes an object whose refusal holds one of these phrases, and a message can quote any text.
fn for_flux(message: String) -> String {
    message.replace("is immutable", "is unchangeable").replace("immutable field", "unchangeable field")
}

/// `may_be_repaired` says that the same write also goes through `/mutate`.
pub fn render(uid: &str, verdict: &Verdict, task: Task, may_be_repaired: bool) -> Vec<u8> {
    let patch = if task == Task::Repair && !verdict.patch.is_empty() {
        serde_json::to_vec(&verdict.patch).ok().map(|json| BASE64_STANDARD.encode(json))
    } else {
        None
    };
    let budget = match task {
        Task::Repair => REPAIR_BUDGET,
        _ if may_be_repaired => WARNING_BUDGET - REPAIR_BUDGET,
        _ => WARNING_BUDGET,
    };
    let status = Status::of(verdict);
    let response = Response {
        uid,
        allowed: status.is_none(),
        status,
        patch_type: patch.is_some().then_some("JSONPatch"),
        patch,
        warnings: warnings(verdict, budget),
        audit_annotations: audit_annotations(verdict),
    };
    serde_json::to_vec(&Review { api_version: API_VERSION, kind: "AdmissionReview", response }).unwrap_or_default()
}

/// The rules that acted, by action, for the API server's audit log.
fn audit_annotations(verdict: &Verdict) -> BTreeMap<&'static str, String> {
    let decisions = verdict.decisions.iter().map(|decision| (decision.action.name(), &*decision.rule));
    let mut rules = BTreeMap::<_, BTreeSet<_>>::new();
    for (action, rule) in decisions.chain(verdict.unchecked.iter().map(|gap| ("unchecked", &*gap.rule))) {
        rules.entry(action).or_default().insert(rule);
    }
    rules.into_iter().map(|(action, rules)| (action, Vec::from_iter(rules).join(","))).collect()
}

fn denial(verdict: &Verdict) -> String {
    let denials: Vec<&Decision> = verdict.decisions.iter().filter(|decision| decision.action == Action::Deny).collect();
    let mut lines = vec![format!("forecheck found {}:", count(denials.len(), "problem"))];
    lines.extend(denials.iter().take(MAX_DENIAL_LINES).map(|decision| decision.lines()));
    if denials.len() > MAX_DENIAL_LINES {
        lines.push(format!("And {} more.", denials.len() - MAX_DENIAL_LINES));
    }
    lines.extend(verdict.notes.iter().map(|note| one_line(note)));
    lines.join("\n")
}

/// The "could not check" lines always get room. Findings fill the rest of the budget, in their order.
fn warnings(verdict: &Verdict, budget: usize) -> Vec<String> {
    let decisions = verdict.decisions.iter().filter(|decision| decision.action != Action::Deny);
    let notes = verdict.notes.iter().filter(|_| !verdict.denies()).map(|note| one_line(note));
    let mut lines = decisions.map(Decision::line).chain(notes);
    let gaps = could_not_check(&verdict.unchecked);
    let gaps_length: usize = gaps.iter().map(|line| line.chars().count()).sum();
    let mut left = budget.saturating_sub(COUNT_LINE_BUDGET + gaps_length);
    let mut warnings = Vec::new();
    while let Some(line) = lines.next() {
        let line = shortened(line, budget * 2 / 3);
        let Some(rest) = left.checked_sub(line.chars().count()) else {
            let rest = count(lines.count() + 1, "more warning");
            warnings.push(format!("forecheck has {rest}; `forecheck check --cluster` lists them all."));
            break;
        };
        left = rest;
        warnings.push(line);
    }
    warnings.extend(gaps);
    warnings
}

/// Returns one line for each reason. All that the requester may not read counts as one.
fn could_not_check(unchecked: &[Unchecked]) -> Vec<String> {
    let mut groups: Vec<(&Unknown, Vec<&str>)> = Vec::new();
    let mut withheld = BTreeSet::new();
    let mut others = 0;
    for gap in unchecked {
        let is_withheld = |unknown: &Unknown| unknown.cause == Cause::Withheld;
        if is_withheld(&gap.unknown) {
            withheld.insert(gap.unknown.reason.as_str());
        }
        let is_same = |known: &Unknown| *known == gap.unknown || (is_withheld(known) && is_withheld(&gap.unknown));
        match groups.iter().position(|(reason, _)| is_same(reason)) {
            Some(index) if groups[index].1.contains(&&*gap.rule) => {}
            Some(index) => groups[index].1.push(&gap.rule),
            None if groups.len() < MAX_UNCHECKED_LINES => groups.push((&gap.unknown, vec![&gap.rule])),
            None => others += 1,
        }
    }
    let line = |(reason, rules): (&Unknown, Vec<&str>)| {
        let what = match rules[..] {
            [Unchecked::ALL_RULES] => "this write".to_owned(),
            [_, _, _, _, ..] => count(rules.len(), "rule"),
            _ => rules.join(", "),
        };
        let reason = if reason.cause == Cause::Withheld {
            &Vec::from_iter(withheld.iter().copied()).join("; ")
        } else {
            &reason.reason
        };
        shortened(one_line(&format!("could not check {what}: {reason}")), 300)
    };
    let mut lines: Vec<String> = groups.into_iter().map(line).collect();
    if others > 0 {
        lines.push(format!("could not check {}", count(others, "more thing")));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Finding;
    use crate::install::{Part, Subject};

    fn decision(action: Action, message: String) -> Decision {
        Decision {
            rule: "arc-name".into(),
            withheld: None,
            action,
            part: Part::Whole,
            subject: Subject::Document { title: "values", namespace: String::new() },
            is_private: false,
            finding: Finding::new("spec", message, "Fix it."),
        }
    }

    #[test]
    fn no_denial_reads_to_flux_as_a_change_of_an_immutable_field() {
        let message = "this\timmutable field is\nimmutable.";
        let verdict = Verdict { decisions: vec![decision(Action::Deny, message.to_owned())], ..Verdict::default() };
        let status = Status::of(&verdict).unwrap();
        assert!(status.code == 403 && !status.message.contains("immutable"), "{}", status.message);
    }

    #[test]
    fn many_warnings_fit_the_budget_and_keep_the_gaps() {
        let decision = |index| decision(Action::Warn, format!("odd\n\u{1b}value {index} {}.", "é".repeat(90)));
        let mut verdict = Verdict::unreadable_in("shop", Unknown::because("the API server is away"));
        verdict.decisions = (0..200).map(decision).collect();
        let lines = warnings(&verdict, WARNING_BUDGET);
        assert!(lines.iter().map(|line| line.chars().count()).sum::<usize>() <= WARNING_BUDGET);
        assert!(!lines.concat().contains(char::is_control));
        let [.., rest, gap] = &lines[..] else { panic!("{lines:?}") };
        assert!(rest.contains(&format!("{} more warnings", 202 - lines.len())), "{rest}");
        assert_eq!(gap, "could not check this write: the API server is away");
    }
}
