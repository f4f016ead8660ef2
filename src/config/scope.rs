//! The settings that hold for only some rules, namespaces or names: overrides and exemptions.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::finding::Mode;
use crate::formats::Pattern;
use crate::formats::json::Json;
use crate::formats::json::typed::Mistake;
use crate::formats::wording::{did_you_mean, list, quote};
use crate::rules::{Rule, RuleSet};

/// An empty list of patterns matches everything.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    rules: Vec<Pattern>,
    namespaces: Vec<Pattern>,
    names: Vec<Pattern>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub scope: Scope,
    /// The entries of `rules`, as they are written.
    pub named_rules: Vec<String>,
    pub mode: Option<Mode>,
    pub warn_only: Option<bool>,
}

/// Objects that some rules do not judge. `*` stands for any text, and a list that is left out matches everything.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with rules, namespaces or names")]
pub struct WrittenExemption {
    rules: Option<Vec<String>>,
    namespaces: Option<Vec<String>>,
    names: Option<Vec<String>>,
}

/// A mode or `warnOnly` for some rules in some namespaces. `*` stands for any text, and a list that is left out matches everything.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map with namespaces, rules, mode and warnOnly")]
pub struct WrittenOverride {
    namespaces: Option<Vec<String>>,
    rules: Option<Vec<String>>,
    #[schemars(extend("enum" = ["fix", "deny", "warn", "off", false]))]
    mode: Option<Value>,
    /// Beats the `warnOnly` at the top of the file.
    warn_only: Option<bool>,
}

impl Scope {
    pub fn covers(&self, rule: &str, namespace: &str, name: &str) -> bool {
        self.has_rule(rule) && any_matches(&self.namespaces, namespace) && any_matches(&self.names, name)
    }

    pub fn has_rule(&self, rule: &str) -> bool {
        any_matches(&self.rules, rule)
    }

    pub fn has_every_namespace(&self) -> bool {
        self.namespaces.is_empty()
    }

    fn read(written: WrittenExemption, rules: &RuleSet) -> Result<Self, Mistake> {
        let matches_a_rule = |text: &str| rules.iter().any(|rule| Pattern::new(text).matches(&rule.id));
        if let Some(unmatched) = written.rules.iter().flatten().find(|text| !matches_a_rule(text)) {
            return Err(Mistake::at("rules", rules.no_such_rule(unmatched)));
        }
        let patterns = |texts: Option<Vec<String>>| texts.iter().flatten().map(|text| Pattern::new(text)).collect();
        Ok(Self {
            rules: patterns(written.rules),
            namespaces: patterns(written.namespaces),
            names: patterns(written.names),
        })
    }

    fn is_everything(&self) -> bool {
        self.rules.is_empty() && self.namespaces.is_empty() && self.names.is_empty()
    }
}

impl WrittenExemption {
    pub fn read(self, rules: &RuleSet) -> Result<Scope, Mistake> {
        let scope = Scope::read(self, rules)?;
        if scope.is_everything() {
            return Err(Mistake::at("", "this would exempt everything. Give rules, namespaces or names."));
        }
        Ok(scope)
    }
}

impl WrittenOverride {
    pub fn read(self, rules: &RuleSet) -> Result<Override, Mistake> {
        let named_rules = self.rules.clone().unwrap_or_default();
        let scope =
            Scope::read(WrittenExemption { rules: self.rules, namespaces: self.namespaces, names: None }, rules)?;
        if scope.is_everything() {
            return Err(Mistake::at("", "this would override every rule everywhere. Give rules or namespaces."));
        }
        let covered = rules.iter().filter(|rule| scope.has_rule(&rule.id));
        let mode = self.mode.map(|written| mode(&written, covered)).transpose();
        let mode = mode.map_err(|problem| Mistake::at("mode", problem))?;
        if mode.is_none() && self.warn_only.is_none() {
            return Err(Mistake::at("", "this would change nothing. Give a mode or warnOnly."));
        }
        Ok(Override { scope, named_rules, mode, warn_only: self.warn_only })
    }
}

/// Reads a mode that all of `rules` can take.
pub fn mode<'a>(written: &Value, rules: impl IntoIterator<Item = &'a Rule>) -> Result<Mode, String> {
    // Unquoted, `off` is YAML's word for false.
    let name = if *written == false { "off".into() } else { written.printed() };
    let Some(mode) = Mode::ALL.into_iter().find(|mode| mode.name() == name) else {
        let names = Mode::ALL.map(Mode::name);
        let suggestion = did_you_mean(&name, names);
        return Err(format!("{} is not a valid mode. The modes are {}.{suggestion}", quote(&name), list(names)));
    };
    match rules.into_iter().find(|rule| mode == Mode::Fix && !rule.can_repair) {
        Some(rule) => Err(format!("the rule {} has no repair. Use deny, warn or off.", rule.id)),
        None => Ok(mode),
    }
}

fn any_matches(patterns: &[Pattern], text: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(text))
}
