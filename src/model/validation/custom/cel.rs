//! The CEL rules of a CRD.

use kube_cel::{CompiledSchema, ErrorKind, Validator};
use serde_json::{Value, json};

use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::{quote, relayed};
use crate::k8s::schema::{Schema, Type, Validation};
use crate::model::validation::{Faults, Holds};
use crate::unknown::Unknown;

/// The library counts no cost, so a rule is run only if its shape shows that it ends soon.
const MAX_RULE_BYTES: usize = 4 << 10;
const MAX_ITERATIONS: f64 = 1e7;
const MAX_GROWING_CALLS: usize = 4;
const MAX_NESTING: usize = 24;
const LOOPS: [&str; 6] = [".all", ".exists", ".exists_one", ".existsOne", ".filter", ".map"];
const GROWING_CALLS: [&str; 4] = [".map(", ".replace(", ".join(", ".format("];
const MAY_DIFFER: &str = "The API server may count characters, or compare lists, otherwise than forecheck does.";

thread_local! {
    static VALIDATOR: Validator = Validator::new();
}

/// A value whose schema has rules.
pub struct Pending<'a> {
    pub schema: &'a Schema,
    pub value: &'a Value,
    pub old: Option<&'a Value>,
    pub path: Path,
}

/// `Err` names a rule that could not be run.
pub fn run(all: &[Pending<'_>], faults: &mut Faults) -> Result<(), Unknown> {
    let mut gap = None;
    for pending in all {
        for validation in &pending.schema.validations {
            match pending.passes(validation) {
                Some(true) => {}
                Some(false) => faults.push(Holds::IfWhole, pending.finding(validation)),
                None => {
                    gap =
                        Some(Unknown::because(format!("forecheck cannot run the CEL rule {}", quote(&validation.rule))))
                }
            }
        }
    }
    gap.map_or(Ok(()), Err)
}

impl Pending<'_> {
    fn passes(&self, validation: &Validation) -> Option<bool> {
        if self.old.is_none() && validation.rule.contains("oldSelf") && !validation.optional_old_self {
            return Some(true);
        }
        let longest = longest_list(self.value).max(self.old.map_or(0, longest_list));
        if validation.optional_old_self || !is_cheap(&validation.rule, longest) {
            return None;
        }
        let compiled = validation.compiled.get_or_init(|| compile(self.schema, validation)).as_deref()?;
        match VALIDATOR.with(|validator| validator.validate_compiled(compiled, self.value, self.old)) {
            Ok(()) => Some(true),
            Err(errors) => errors.iter().all(|error| error.kind == ErrorKind::ValidationFailure).then_some(false),
        }
    }

    /// A `messageExpression` may print any value, so only the fixed message is shown.
    fn finding(&self, validation: &Validation) -> Finding {
        let reason = if validation.message.is_empty() { &validation.rule } else { &validation.message };
        let message = format!("a rule of its CRD fails: {}.", relayed(reason).trim_end_matches('.'));
        let path = if self.path.segments().is_empty() { "spec".into() } else { self.path.clone() };
        let mut is_ascii = true;
        self.value.for_each_text(&mut |text| is_ascii &= text.is_ascii());
        let compares_sets = validation.rule.contains("oldSelf") && has_keyed_list(self.schema);
        let finding = Finding::new(path, message, "Change it as the rule asks.").keyed(&validation.rule);
        finding.softened((!is_ascii || compares_sets).then_some(MAY_DIFFER))
    }
}

fn compile(schema: &Schema, validation: &Validation) -> Option<Box<CompiledSchema>> {
    let mut typed = types_of(schema);
    typed["x-kubernetes-validations"] = json!([{"rule": validation.rule}]);
    let compiled = kube_cel::compile_schema(&typed);
    compiled.validations.iter().all(Result::is_ok).then(|| Box::new(compiled))
}

/// What the library needs in order to turn a value into CEL's types.
fn types_of(schema: &Schema) -> Value {
    let mut typed = json!({"format": schema.format, "x-kubernetes-int-or-string": schema.is_int_or_string});
    if schema.types.has(Type::Object) {
        typed["type"] = "object".into();
    }
    if !schema.properties.is_empty() {
        typed["properties"] = schema.properties.iter().map(|(key, inner)| (&**key, types_of(inner))).collect();
    }
    for (key, inner) in [("items", schema.items.as_deref()), ("additionalProperties", schema.additional())] {
        if let Some(inner) = inner {
            typed[key] = types_of(inner);
        }
    }
    typed
}

fn has_keyed_list(schema: &Schema) -> bool {
    matches!(&*schema.list_type, "map" | "set")
        || schema.properties.values().chain(&schema.items).any(|inner| has_keyed_list(inner))
}

fn longest_list(value: &Value) -> usize {
    let inner = value.items().iter().chain(value.entries().map(|(_, inner)| inner));
    inner.map(longest_list).fold(value.items().len() + value.entries().count(), usize::max)
}

fn is_cheap(rule: &str, longest_list: usize) -> bool {
    let code: String = rule.split_whitespace().collect();
    // Each open bracket, and whether it starts a loop.
    let mut open: Vec<bool> = Vec::new();
    let mut loops = 0;
    for (at, character) in code.char_indices() {
        match character {
            '(' | '[' | '{' => open.push(LOOPS.iter().any(|name| code[..at].ends_with(name))),
            ')' | ']' | '}' => drop(open.pop()),
            _ => {}
        }
        loops = loops.max(open.iter().filter(|is_loop| **is_loop).count());
        if open.len() > MAX_NESTING || at > MAX_RULE_BYTES {
            return false;
        }
    }
    let length = longest_list.max(code.matches(',').count()) as f64;
    let growing: usize = GROWING_CALLS.iter().map(|call| code.matches(call).count()).sum();
    length.powi(loops as i32) <= MAX_ITERATIONS && growing <= MAX_GROWING_CALLS && !code.contains("range(")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_may_run_for_long_is_not_run() {
        let unique = "self.all(a, self.exists_one(b, a.name == b.name))";
        assert!(is_cheap(unique, 1_000) && !is_cheap(unique, 10_000));
        assert!(!is_cheap(&format!("['a']{}.size() > 0", ".map(a, a + a)".repeat(40)), 0));
        assert!(!is_cheap(&format!("{}true{}", "(".repeat(100), ")".repeat(100)), 0));
    }
}
