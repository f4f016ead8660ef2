//! The operator's settings: the rules in force, a mode for each, exemptions, and what rules cannot find out.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatchPattern;

use crate::finding::Mode;
use crate::json::{Json, Path};
use crate::rules::{ArcSettings, Rule, RuleSet, Settings};
use crate::wording::{did_you_mean, list, quote};
use crate::yaml;

/// `*` stands for any text. No other character is special, so the single-character wildcard is one that no name holds.
type Pattern = WildMatchPattern<'*', '\0'>;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub rules: Arc<RuleSet>,
    pub settings: Settings,
    modes: HashMap<String, Mode>,
    exemptions: Vec<Exemption>,
    /// Set by `allowSkip: false`.
    pub forbids_skip: bool,
    /// Turns every denial into a warning and withholds every repair.
    pub warn_only: bool,
}

/// An empty list of patterns matches everything.
#[derive(Clone, Debug, PartialEq)]
struct Exemption {
    rules: Vec<Pattern>,
    namespaces: Vec<Pattern>,
    names: Vec<Pattern>,
}

/// The file as it is written. A key with no value counts as left out.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map of keys and values")]
struct File {
    rules: Option<BTreeMap<String, Value>>,
    exemptions: Option<Vec<WrittenExemption>>,
    allow_skip: Option<bool>,
    warn_only: Option<bool>,
    arc: Option<ArcSettings>,
    allow_hosts: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with rules, namespaces or names")]
struct WrittenExemption {
    rules: Option<Vec<String>>,
    namespaces: Option<Vec<String>>,
    names: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Syntax(#[from] yaml::Error),
    #[error("{path}: {problem}")]
    Setting { path: String, problem: String },
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let file: Option<File> = serde_path_to_error::deserialize(yaml::values(text)?).map_err(explained)?;
        let file = file.unwrap_or_default();
        let rules = RuleSet::default();

        let mut modes = HashMap::new();
        for (id, written) in file.rules.unwrap_or_default() {
            let mode = mode(&id, &written, &rules).map_err(at(Path::from("rules").key(&id)))?;
            modes.insert(id, mode);
        }
        let mut exemptions = Vec::new();
        for (index, written) in file.exemptions.into_iter().flatten().enumerate() {
            exemptions.push(exemption(written, &Path::from("exemptions").index(index), &rules)?);
        }
        let mut allowed_hosts = Vec::new();
        for (index, host) in file.allow_hosts.iter().flatten().enumerate() {
            let host = host.parse().map_err(|problem| format!("{problem}."));
            allowed_hosts.push(host.map_err(at(Path::from("allowHosts").index(index)))?);
        }
        Ok(Self {
            rules: Arc::new(rules),
            settings: Settings { arc: file.arc.unwrap_or_default(), allowed_hosts },
            modes,
            exemptions,
            forbids_skip: file.allow_skip == Some(false),
            warn_only: file.warn_only == Some(true),
        })
    }

    pub fn mode(&self, rule: &Rule) -> Mode {
        self.modes.get(&*rule.id).copied().unwrap_or(rule.default_mode)
    }

    pub fn exempts(&self, rule: &str, namespace: &str, name: &str) -> bool {
        let any = |patterns: &[Pattern], text| patterns.is_empty() || patterns.iter().any(|one| one.matches(text));
        self.exemptions.iter().any(|exemption| {
            any(&exemption.rules, rule) && any(&exemption.namespaces, namespace) && any(&exemption.names, name)
        })
    }
}

/// The rule set is left out, since the other fields determine it.
impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        let Self { rules: _, settings, modes, exemptions, forbids_skip, warn_only } = self;
        *settings == other.settings
            && *modes == other.modes
            && *exemptions == other.exemptions
            && *forbids_skip == other.forbids_skip
            && *warn_only == other.warn_only
    }
}

fn mode(id: &str, written: &Value, rules: &RuleSet) -> Result<Mode, String> {
    let rule = rules.find(id).ok_or_else(|| rules.no_such_rule(id))?;
    // Unquoted, `off` is YAML's word for false.
    let name = if *written == false { "off".into() } else { written.printed() };
    let Some(mode) = Mode::ALL.into_iter().find(|mode| mode.name() == name) else {
        let names = Mode::ALL.map(Mode::name);
        let suggestion = did_you_mean(&name, names);
        return Err(format!("{} is not a valid mode. The modes are {}.{suggestion}", quote(&name), list(names)));
    };
    if mode == Mode::Fix && !rule.can_repair {
        return Err("this rule has no repair. Use deny, warn or off.".to_owned());
    }
    Ok(mode)
}

fn exemption(written: WrittenExemption, path: &Path, rules: &RuleSet) -> Result<Exemption, Error> {
    let matches_a_rule = |text: &str| rules.iter().any(|rule| Pattern::new(text).matches(&rule.id));
    if let Some(unmatched) = written.rules.iter().flatten().find(|text| !matches_a_rule(text)) {
        return Err(at(path.key("rules"))(rules.no_such_rule(unmatched)));
    }
    let patterns = |texts: Option<Vec<String>>| texts.iter().flatten().map(|text| Pattern::new(text)).collect();
    let exemption = Exemption {
        rules: patterns(written.rules),
        namespaces: patterns(written.namespaces),
        names: patterns(written.names),
    };
    if exemption.rules.is_empty() && exemption.namespaces.is_empty() && exemption.names.is_empty() {
        return Err(at(path.clone())("this would exempt everything. Give rules, namespaces or names.".to_owned()));
    }
    Ok(exemption)
}

fn at(path: Path) -> impl FnOnce(String) -> Error {
    move |problem| Error::Setting { path: path.to_string(), problem }
}

/// Puts serde's error into the words of someone who writes YAML, and suggests the key that was meant.
fn explained(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let path = if error.path().iter().next().is_none() { "the top level".to_owned() } else { error.path().to_string() };
    let cause = error.inner().to_string();
    let problem = match cause.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected")) {
        Some((key, expected)) => {
            let keys: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
            format!("unknown key.{} The keys here are {}.", did_you_mean(key, keys.iter().copied()), list(&keys))
        }
        None => match cause.rsplit_once(", expected ") {
            Some((_, "a sequence")) => "expected a list, such as [a, b].".to_owned(),
            Some((_, "a string")) => "expected text. Put it in quotes.".to_owned(),
            Some((_, "a boolean")) => "expected true or false.".to_owned(),
            Some((_, expected)) => format!("expected {expected}."),
            None => cause,
        },
    };
    Error::Setting { path, problem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_and_exemptions_are_read() {
        let text = "rules: {arc-name: off}\nexemptions:\n- {rules: [arc-*], namespaces: [sandbox-*, c?]}";
        let config = Config::parse(text).unwrap();
        assert_eq!(config.mode(config.rules.find("arc-name").unwrap()), Mode::Off);
        assert!(config.exempts("arc-name", "sandbox-7", "any"));
        assert!(!config.exempts("arc-name", "ci", "any"));
    }

    #[test]
    fn keys_without_values_count_as_left_out() {
        for text in ["# nothing\n", "rules:\nexemptions:\nallowSkip:\nwarnOnly:\narc:\nallowHosts:\n", "arc: {}"] {
            assert_eq!(Config::parse(text).unwrap(), Config::default(), "{text}");
        }
    }

    #[test]
    fn every_mistake_is_named_with_its_place() {
        for (text, expected) in [
            ("rule: {}", "rule: unknown key. Did you mean \"rules\"?"),
            (
                "arc: {controlerVersion: 0.14.2}",
                "arc.controlerVersion: unknown key. Did you mean \"controllerVersion\"?",
            ),
            ("rules: {arc-version-lable: warn}", "Did you mean \"arc-version-label\"?"),
            ("rules: {arc-name: fix}", "rules.arc-name: this rule has no repair"),
            ("rules: {arc-name: wran}", "\"wran\" is not a valid mode"),
            ("rules: [arc-name]", "rules: expected a map"),
            ("exemptions: [{}]", "exemptions[0]: this would exempt everything"),
            ("exemptions: [{rules: [tanzu-*]}]", "exemptions[0].rules: there is no rule"),
            ("exemptions: [{namespaces: ci}]", "exemptions[0].namespaces: expected a list"),
            ("warnOnly: 'true'", "warnOnly: expected true or false"),
            ("allowHosts: ['https://a.test']", "allowHosts[0]: expected HOST"),
            ("arc: {controllerVersion: 0.10}", "arc.controllerVersion: 0.1 is not a valid version"),
            ("just text", "the top level: expected a map"),
            ("rules: {a: [}", "line 1"),
        ] {
            let error = Config::parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
