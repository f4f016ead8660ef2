//! The operator's settings: the rules in force, a mode for each, exemptions, and what rules cannot find out.

mod scope;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use self::scope::{Override, Scope, WrittenExemption, WrittenOverride};
use crate::finding::Mode;
use crate::formats::json::Path;
use crate::formats::json::typed::{self, Mistake};
use crate::formats::yaml;
use crate::formats::yaml::outline::outline;
use crate::rules::{ArcSettings, Declaration, Rule, RuleSet, Settings, WrittenDeclaration};

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub rules: Arc<RuleSet>,
    pub settings: Settings,
    modes: HashMap<String, Mode>,
    overrides: Vec<Override>,
    exemptions: Vec<Scope>,
    /// Set by `allowSkip: false`.
    pub forbids_skip: bool,
    /// Turns every denial into a warning and withholds every repair, unless an override says otherwise.
    warn_only: bool,
}

/// forecheck's config file. A key with no value counts as left out.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(title = "forecheck config")]
struct File {
    /// The mode of each rule that is not to have its default.
    #[serde(default)]
    #[schemars(schema_with = "modes_schema")]
    rules: Option<BTreeMap<String, Value>>,
    /// Modes and `warnOnly` by namespace. The first entry that matches and has the key counts.
    overrides: Option<Vec<WrittenOverride>>,
    exemptions: Option<Vec<WrittenExemption>>,
    /// Whether an install may skip a rule by the annotation forecheck.dev/skip, a release label or the Helm value forecheck.skip.
    allow_skip: Option<bool>,
    /// Turns every denial into a warning, and withholds every repair.
    warn_only: Option<bool>,
    arc: Option<ArcSettings>,
    /// The hosts that probe rules may call, each as HOST, HOST:PORT or *.SUFFIX.
    #[schemars(inner(pattern(r"^[^/@ ]+$")))]
    allow_hosts: Option<Vec<String>>,
    preconditions: Option<Vec<WrittenDeclaration>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Syntax(#[from] yaml::Error),
    #[error("line {line}: {path}: {problem}")]
    Setting { line: usize, path: String, problem: String },
    #[error("{} A no-break space is on line {line}, as in text that was pasted from a web page.", sentence(.error))]
    NoBreakSpace { error: Box<Error>, line: usize },
}

fn sentence(error: &Error) -> String {
    let text = error.to_string();
    if text.ends_with(['.', '?']) { text } else { text + "." }
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_as_written(text).map_err(|error| {
            // YAML takes it for a letter, so the error is often about another line.
            let in_settings = |line: &str| line.split('#').next().is_some_and(|settings| settings.contains('\u{a0}'));
            match text.lines().position(in_settings) {
                Some(index) => Error::NoBreakSpace { error: error.into(), line: index + 1 },
                None => error,
            }
        })
    }

    fn parse_as_written(text: &str) -> Result<Self, Error> {
        Self::read(&yaml::values(text)?).map_err(|Mistake { path, problem }| {
            let name = if path == Path::default() { "the top level".to_owned() } else { path.to_string() };
            Error::Setting { line: line_of(&path, text), path: name, problem }
        })
    }

    fn read(written: &Value) -> Result<Self, Mistake> {
        let file = typed::read::<Option<File>>(written)?.unwrap_or_default();
        let preconditions = Declaration::read_all(file.preconditions.unwrap_or_default())?;
        let mut rules = RuleSet::new(&preconditions);

        let mut modes = HashMap::new();
        for (id, written) in file.rules.unwrap_or_default() {
            let rule = rules.find(&id).ok_or_else(|| rules.no_such_rule(&id));
            let mode = rule.and_then(|rule| scope::mode(&written, [rule]));
            let mode = mode.map_err(|problem| Mistake::at(Path::from("rules").key(&id), problem))?;
            modes.insert(id, mode);
        }
        let mut overrides = Vec::new();
        for (index, written) in file.overrides.into_iter().flatten().enumerate() {
            overrides
                .push(written.read(&rules).map_err(|mistake| mistake.under(&Path::from("overrides").index(index)))?);
        }
        let mut exemptions = Vec::new();
        for (index, written) in file.exemptions.into_iter().flatten().enumerate() {
            exemptions
                .push(written.read(&rules).map_err(|mistake| mistake.under(&Path::from("exemptions").index(index)))?);
        }
        let mut allowed_hosts = Vec::new();
        for (index, host) in file.allow_hosts.iter().flatten().enumerate() {
            let mistake = |problem| Mistake::at(Path::from("allowHosts").index(index), format!("{problem}."));
            allowed_hosts.push(host.parse().map_err(mistake)?);
        }
        let mut config = Self {
            rules: Arc::default(),
            settings: Settings { arc: file.arc.unwrap_or_default(), allowed_hosts, preconditions },
            modes,
            overrides,
            exemptions,
            forbids_skip: file.allow_skip == Some(false),
            warn_only: file.warn_only == Some(true),
        };
        rules.switch_off(|rule| !config.may_run(rule));
        config.rules = Arc::new(rules);
        Ok(config)
    }

    /// The rule's mode wherever no override matches.
    pub fn mode(&self, rule: &Rule) -> Mode {
        self.modes.get(&*rule.id).copied().unwrap_or(rule.default_mode)
    }

    pub fn mode_in(&self, rule: &Rule, namespace: &str) -> Mode {
        let mut matching = self.overridden_modes(rule).filter(|(scope, _)| scope.covers(&rule.id, namespace, ""));
        matching.next().map_or_else(|| self.mode(rule), |(_, mode)| mode)
    }

    /// Whether the rule is on in at least some namespace.
    pub fn may_run(&self, rule: &Rule) -> bool {
        let deciding =
            self.overridden_modes(rule).find(|(scope, mode)| *mode != Mode::Off || scope.has_every_namespace());
        deciding.map_or_else(|| self.mode(rule), |(_, mode)| mode) != Mode::Off
    }

    /// `warn` is meant to soften, so it turns on only a rule that it names in full.
    fn overridden_modes<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = (&'a Scope, Mode)> {
        let of_rule = self.overrides.iter().filter(|one| one.scope.has_rule(&rule.id));
        of_rule.filter_map(|one| match one.mode? {
            Mode::Warn if self.mode(rule) == Mode::Off && !one.named_rules.iter().any(|id| *id == rule.id) => {
                Some((&one.scope, Mode::Off))
            }
            mode => Some((&one.scope, mode)),
        })
    }

    pub fn is_observing(&self, rule: &Rule, namespace: &str) -> bool {
        let mut matching = self.overrides.iter().filter(|one| one.scope.covers(&rule.id, namespace, ""));
        matching.find_map(|one| one.warn_only).unwrap_or(self.warn_only)
    }

    /// Sets `warnOnly`, whatever the overrides say.
    pub fn observe_everywhere(&mut self) {
        self.warn_only = true;
        self.overrides.iter_mut().for_each(|one| one.warn_only = None);
    }

    pub fn exempts(&self, rule: &str, namespace: &str, name: &str) -> bool {
        self.exemptions.iter().any(|exemption| exemption.covers(rule, namespace, name))
    }
}

/// The rule set is left out, since the other fields determine it.
impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        let Self { rules: _, settings, modes, overrides, exemptions, forbids_skip, warn_only } = self;
        *settings == other.settings
            && *modes == other.modes
            && *overrides == other.overrides
            && *exemptions == other.exemptions
            && *forbids_skip == other.forbids_skip
            && *warn_only == other.warn_only
    }
}

pub fn schema() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<File>()
}

fn modes_schema(_: &mut SchemaGenerator) -> Schema {
    let modes_of = |rule: &Rule| {
        let modes = Mode::ALL.into_iter().filter(|mode| *mode != Mode::Fix || rule.can_repair);
        // Unquoted, `off` is YAML's word for false.
        let choices: Value = modes.map(|mode| Value::from(mode.name())).chain([false.into()]).collect();
        (rule.id.to_string(), json!({"description": rule.docs.summary, "enum": choices}))
    };
    let properties: Value = RuleSet::default().iter().map(modes_of).collect();
    json_schema!({"type": ["object", "null"], "properties": properties, "additionalProperties": false})
}

/// The line of the field at `path`, or of the nearest parent that the file has.
fn line_of(path: &Path, text: &str) -> usize {
    let start = outline(text, 0..text.len()).map_or(0, |root| root.locate(text, path.segments()).span.start);
    text[..start].matches('\n').count() + 1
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
    fn a_no_break_space_is_named_with_its_line() {
        let error = |text: &str| Config::parse(text).unwrap_err().to_string();
        for text in ["rules:\n  arc-name:\u{a0}off\n", "rules:\n\u{a0} arc-name: off\n", "arc:\nwarnOnly:\u{a0}true"] {
            assert!(error(text).contains("A no-break space is on line 2"), "{}", error(text));
        }
        assert!(!error("rules: 3 # a\u{a0}b").contains("no-break"));
    }

    #[test]
    fn keys_without_values_count_as_left_out() {
        for text in ["# nothing\n", "rules:\nexemptions:\nallowSkip:\nwarnOnly:\narc:\nallowHosts:\n", "arc: {}"] {
            assert_eq!(Config::parse(text).unwrap(), Config::default(), "{text}");
        }
    }

    #[test]
    fn the_first_override_that_matches_beats_the_rule_s_mode() {
        let text = "rules: {release-quota: off}\noverrides:\n- {namespaces: [prod-lab], mode: off}\n\
            - {namespaces: [prod-*], rules: [release-*], mode: deny}";
        let config = Config::parse(text).unwrap();
        let mode = |id, namespace| config.mode_in(config.rules.find(id).unwrap(), namespace);
        let modes = ["prod-lab", "prod-1", "dev"].map(|namespace| mode("release-quota", namespace));
        assert_eq!(modes, [Mode::Off, Mode::Deny, Mode::Off]);
        assert_eq!(mode("arc-credentials", "prod-1"), Mode::Warn);
        for (entry, expected) in [
            ("{rules: [relase-*], mode: deny}", "overrides[0].rules: there is no rule"),
            ("{rules: [arc-*], mode: fix}", "overrides[0].mode: the rule arc-"),
            ("{namespaces: [a], mode: dny}", "Did you mean \"deny\"?"),
            ("{namespaces: [a]}", "Give a mode or warnOnly."),
            ("{mode: deny}", "Give rules or namespaces."),
        ] {
            let error = Config::parse(&format!("overrides: [{entry}]")).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn an_override_switches_warn_only_and_leaves_the_modes() {
        let text = "warnOnly: true\noverrides:\n- {namespaces: [pilot], rules: [arc-name], mode: warn}\n\
            - {namespaces: [pilot], warnOnly: false}";
        let mut config = Config::parse(text).unwrap();
        let rules = config.rules.clone();
        let [name, label] = ["arc-name", "arc-version-label"].map(|id| rules.find(id).unwrap());
        assert_eq!(["pilot", "other"].map(|namespace| config.is_observing(name, namespace)), [false, true]);
        assert_eq!([name, label].map(|rule| config.mode_in(rule, "pilot")), [Mode::Warn, Mode::Fix]);
        config.observe_everywhere();
        assert!(config.is_observing(name, "pilot"));
    }

    #[test]
    fn warn_turns_on_only_a_rule_that_it_names() {
        for (rules, expected) in [("null", Mode::Off), ("[argocd-*]", Mode::Off), ("[argocd-manual-sync]", Mode::Warn)]
        {
            let config =
                Config::parse(&format!("overrides: [{{namespaces: [a], rules: {rules}, mode: warn}}]")).unwrap();
            let rule = config.rules.find("argocd-manual-sync").unwrap();
            assert_eq!((config.mode_in(rule, "a"), config.may_run(rule)), (expected, expected != Mode::Off), "{rules}");
        }
    }

    #[test]
    fn nothing_is_watched_for_rules_that_are_off_everywhere() {
        let watches = |overrides: &str| {
            Config::parse(&format!("overrides: [{overrides}]")).unwrap().rules.watched_catalogs().len()
        };
        let [off, on_in_prod] = ["{rules: ['*'], mode: off}", "{namespaces: [prod], mode: warn}"];
        assert_eq!(watches(&format!("{off}, {on_in_prod}")), 0);
        assert_eq!(watches(&format!("{on_in_prod}, {off}")), watches(""));
        assert_eq!(watches("{namespaces: [prod], mode: off}"), watches(""));
    }

    #[test]
    fn a_mistake_in_a_precondition_is_named_with_its_line() {
        let error = |selection: &str, requirement: &str| {
            let text = format!("preconditions:\n- name: a\n  match: {selection}\n  requires:\n  - {requirement}\n");
            Config::parse(&text).unwrap_err().to_string()
        };
        for (requirement, expected) in [
            ("secrte: {name: a}", "requires[0].secrte: unknown key \"secrte\". Did you mean \"secret\"?"),
            ("secret: {name: {form: a}}", "secret.name: expected a value, or a map with the key `from`."),
            ("secret: {name: {from: a, defualt: b}}", "Did you mean \"default\"?"),
            ("secret: {name: {from: a..b}}", "\"a..b\" is not a valid path"),
            ("secret: {name: ../a}", "\"../a\" is not a valid name"),
            ("secret: {keys: [a]}", "the key name is missing"),
            ("secret: {name: {from: 'a[*]'}, keys: [{from: 'b[*]'}]}", "two different lists"),
            ("kubernetes: 1.30", "kubernetes: the value has to be text. Put it in quotes."),
            ("{kubernetes: '>=1', action: wran}", "Did you mean \"warn\"?"),
            ("{kubernetes: '>=1', when: {a: {b: true}}}", "when.a: expected a value or a list of values"),
            ("remedy: Call us.", "does not say what it requires"),
        ] {
            let error = error("{chart: shop}", requirement);
            assert!(error.starts_with("line 5: preconditions[0].") && error.contains(expected), "{error}");
        }
        assert!(
            error("{kind: Widget}", "kubernetes: '>=1'").starts_with("line 3: preconditions[0].match: give either")
        );
        let reads_data = error("{apiVersion: v1, kind: Secret}", "service: {name: {from: data.host}}");
        assert!(reads_data.contains("only the metadata and the type of a Secret"), "{reads_data}");
    }

    #[test]
    fn every_mistake_is_named_with_its_place() {
        for (text, expected) in [
            ("rule: {}", "rule: unknown key \"rule\". Did you mean \"rules\"?"),
            (
                "arc: {controlerVersion: 0.14.2}",
                "arc.controlerVersion: unknown key \"controlerVersion\". Did you mean \"controllerVersion\"?",
            ),
            ("rules: {arc-version-lable: warn}", "Did you mean \"arc-version-label\"?"),
            ("rules: {arc-name: fix}", "rules.arc-name: the rule arc-name has no repair"),
            ("rules: {arc-name: wran}", "\"wran\" is not a valid mode"),
            ("rules: [arc-name]", "rules: the value has to be a map"),
            ("exemptions: [{}]", "exemptions[0]: this would exempt everything"),
            ("exemptions: [{rules: [tanzu-*]}]", "exemptions[0].rules: there is no rule"),
            ("exemptions: [{namespaces: ci}]", "exemptions[0].namespaces: the value has to be a list"),
            ("warnOnly: 'true'", "warnOnly: the value has to be true or false"),
            ("allowHosts: ['https://a.test']", "allowHosts[0]: expected HOST"),
            ("arc: {controllerVersion: 0.10}", "arc.controllerVersion: 0.1 is not a valid version"),
            ("just text", "the top level: the value has to be a map"),
            ("rules: {a: [}", "line 1"),
        ] {
            let error = Config::parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
