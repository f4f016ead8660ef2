//! Findings as the results of PolicyReports. Both report APIs have the same fields for them.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

use super::Report;
use crate::engine::Unchecked;
use crate::finding::Action;
use crate::formats::json::Json;
use crate::formats::wording::{one_line, shortened};
use crate::install::Subject;
use crate::rules::RuleSet;

pub const SOURCE: &str = "forecheck";
/// The results of one report stay far below the 1.5 MiB that etcd takes for an object.
const MAX_BYTES: usize = 512 << 10;
const MAX_RESULTS: usize = 1_000;
const MAX_MESSAGE_CHARACTERS: usize = 2_000;

/// The results by namespace. The empty one is for what belongs to the whole cluster.
pub struct Results {
    by_namespace: BTreeMap<String, Vec<Value>>,
    /// Each rule and object that could not be checked this time.
    unchecked: HashSet<(String, String)>,
    /// The kinds that could not be listed.
    unlisted: HashSet<String>,
}

impl Results {
    /// `now` is in seconds since 1970.
    pub fn of(report: &Report, rules: &RuleSet, now: i64) -> Self {
        let mut results = Self { by_namespace: BTreeMap::new(), unchecked: HashSet::new(), unlisted: HashSet::new() };
        for entry in &report.findings {
            let decision = &entry.decision;
            let (outcome, severity) = match decision.action {
                Action::Deny => ("fail", "high"),
                Action::Warn | Action::Fix => ("warn", "medium"),
            };
            let message =
                format!("{}: {} {}", decision.finding.location.path, decision.finding.message, entry.advice());
            let mut result = result(&decision.rule, &decision.subject, outcome, &message, rules, now);
            result["severity"] = severity.into();
            if let Some(owner) = &entry.owner {
                result["properties"]["install"] = one_line(&owner.to_string()).into();
            }
            if let Some(withheld) = decision.withheld {
                result["properties"]["withheld"] = withheld.name().into();
            }
            results.add(decision.subject.namespace(), result);
        }
        for (gap, _) in &report.unchecked {
            if let Subject::Object(key) = &gap.subject
                && key.name.is_empty()
            {
                results.unlisted.insert(key.kind.clone());
            }
            results.unchecked.insert((gap.rule.to_string(), one_line(&gap.subject.to_string())));
            let rule = if gap.rule == Unchecked::ALL_RULES { "any-rule" } else { &gap.rule };
            let message = format!("could not check: {}", gap.unknown);
            results.add(gap.subject.namespace(), result(rule, &gap.subject, "skip", &message, rules, now));
        }
        results
    }

    /// A finding keeps the time at which it was first seen. One that could not be checked again stays as it is.
    pub fn with_earlier(&self, namespace: &str, earlier: &[&Value]) -> Vec<Value> {
        let identity = |result: &Value| result.at("properties.resultID").text().to_owned();
        let mut earlier: HashMap<String, &Value> = earlier.iter().map(|result| (identity(result), *result)).collect();
        let current = || self.by_namespace.get(namespace).into_iter().flatten();
        let unchanged: HashSet<String> = current().map(identity).collect();
        // A count or a near miss in its message can change while a finding holds.
        let changed = earlier.iter().filter(|(identity, _)| !unchanged.contains(*identity));
        let mut reworded: HashMap<_, _> = changed.map(|(identity, old)| (place(old), identity.clone())).collect();
        let mut results = BTreeMap::new();
        for result in current() {
            let old = earlier.remove(&identity(result)).or_else(|| earlier.remove(&reworded.remove(&place(result))?));
            let mut result = result.clone();
            if let Some(old) = old.filter(|old| old["timestamp"].is_object()) {
                result["timestamp"] = old["timestamp"].clone();
            }
            results.entry(identity(&result)).or_insert(result);
        }
        let kept = earlier.into_iter().filter(|(_, old)| old["result"] != "skip" && self.is_undecided(old));
        results.extend(kept.map(|(identity, old)| (identity, old.clone())));
        results.into_values().collect()
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.by_namespace.keys().map(String::as_str)
    }

    fn add(&mut self, namespace: &str, result: Value) {
        self.by_namespace.entry(namespace.to_owned()).or_default().push(result);
    }

    fn is_undecided(&self, old: &Value) -> bool {
        let object = old.at("properties.object").text();
        let is_unchecked = |rule: &str| self.unchecked.contains(&(rule.to_owned(), object.to_owned()));
        // A finding without a resource is about a Helm release, which is listed as a Secret.
        let kind = old["resources"][0]["kind"].text_or("Secret");
        is_unchecked(old["policy"].text()) || is_unchecked(Unchecked::ALL_RULES) || self.unlisted.contains(kind)
    }
}

/// A result's rule, outcome, object and field.
fn place(result: &Value) -> [&str; 4] {
    let field = result["message"].text().split(": ").next().unwrap_or_default();
    [result["policy"].text(), result["result"].text(), result.at("properties.object").text(), field]
}

/// Splits results so that each part fits one report.
pub fn split(results: Vec<Value>) -> Vec<Vec<Value>> {
    let mut parts: Vec<Vec<Value>> = Vec::new();
    let mut bytes = 0;
    for result in results {
        let size = result.to_string().len();
        match parts.last_mut().filter(|part| part.len() < MAX_RESULTS && bytes + size <= MAX_BYTES) {
            Some(part) => part.push(result),
            None => {
                parts.push(vec![result]);
                bytes = 0;
            }
        }
        bytes += size;
    }
    parts
}

pub fn summary(results: &[Value]) -> Value {
    let count = |outcome: &'static str| (outcome, results.iter().filter(|result| result["result"] == outcome).count());
    ["pass", "fail", "warn", "error", "skip"].into_iter().map(count).collect()
}

fn result(rule: &str, subject: &Subject, outcome: &str, message: &str, rules: &RuleSet, now: i64) -> Value {
    let object = one_line(&subject.to_string());
    let message = shortened(one_line(message), MAX_MESSAGE_CHARACTERS);
    // Policy Reporter announces a result whose ID it has not seen, so the ID has to outlast releases of forecheck.
    let digest = ring::digest::digest(&ring::digest::SHA256, [rule, &object, outcome, &message].join("\n").as_bytes());
    let identity: String = digest.as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    let mut result = json!({
        "source": SOURCE, "policy": rule, "category": rule.split('-').next(), "result": outcome, "scored": true,
        "message": message, "timestamp": {"seconds": now, "nanos": 0},
        "properties": {"resultID": identity, "object": object},
    });
    if let Subject::Object(key) = subject
        && !key.name.is_empty()
    {
        let mut resource = json!({"kind": key.kind, "name": one_line(&key.name)});
        if let Some(kind) = rules.kind_of(key) {
            resource["apiVersion"] = kind.api_version.to_string().into();
        }
        if !key.namespace.is_empty() {
            resource["namespace"] = key.namespace.as_str().into();
        }
        result["resources"] = json!([resource]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::k8s::{ObjectKey, kind};
    use crate::unknown::Unknown;

    #[test]
    fn no_report_outgrows_the_limits_and_no_result_is_lost() {
        for (number, size) in [(2_500, 10), (700, 2_000)] {
            let parts = split(vec![json!({"message": "a".repeat(size)}); number]);
            assert_eq!((parts.len(), parts.concat().len()), (3, number));
            assert!(parts.iter().all(|part| part.len() <= MAX_RESULTS && json!(part).to_string().len() < 600 << 10));
        }
    }

    #[test]
    fn a_finding_keeps_its_time_when_its_message_changes() {
        let rules = RuleSet::default();
        let subject = Subject::Object(ObjectKey::new(kind::CONFIG_MAP, "shop", "needs"));
        let at = |message, now| result("precondition-unmet", &subject, "fail", message, &rules, now);
        let mut results = Results::of(&Report::default(), &rules, 2);
        results.add("shop", at("requires[0].nodes: there is 1.", 2));
        results.add("shop", at("requires[1].secret: there is none.", 2));
        let mut merged = results.with_earlier("shop", &[&at("requires[0].nodes: there are 0.", 1)]);
        merged.sort_by_key(|result| result["message"].to_string());
        assert_eq!(merged.iter().map(|result| result.at("timestamp.seconds")).collect::<Vec<_>>(), [1, 2]);
    }

    #[test]
    fn a_finding_is_cleared_only_if_it_could_be_checked() {
        let rules = RuleSet::default();
        let subject = |name| Subject::Object(ObjectKey::new(kind::DEPLOYMENT, "shop", name));
        let old = ["web", "api"].map(|name| result("release-quota", &subject(name), "warn", "too much", &rules, 1));
        let standing = |unchecked: Option<Subject>| {
            let gap = |subject| (Unchecked::entirely(subject, Unknown::because("there was no answer")), None);
            let report = Report { unchecked: unchecked.into_iter().map(gap).collect(), ..Report::default() };
            let results = Results::of(&report, &rules, 2).with_earlier("shop", &[&old[0], &old[1]]);
            results.iter().filter(|result| result["result"] == "warn").count()
        };
        assert_eq!([None, Some(subject("web")), Some(subject(""))].map(standing), [0, 1, 2]);
    }
}
