//! The operator's settings: a mode for each rule, exemptions, and what rules cannot find out.

use std::collections::HashMap;

use serde_json::Value;

use crate::finding::Mode;
use crate::json::{Json, Path};
use crate::k8s::{Object, names};
use crate::rules::AllowedHost;
use crate::wording::{did_you_mean, list, quote};
use crate::yaml;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    modes: HashMap<String, Mode>,
    exemptions: Vec<Exemption>,
    /// Set by `allowSkip: false`.
    pub forbid_skip: bool,
    /// Turns every denial into a warning and withholds every repair.
    pub warn_only: bool,
    pub arc_controller_version: Option<String>,
    pub allowed_hosts: Vec<AllowedHost>,
}

/// Patterns in which `*` stands for any text. An empty list matches everything.
#[derive(Clone, Debug, PartialEq)]
struct Exemption {
    rules: Vec<String>,
    namespaces: Vec<String>,
    names: Vec<String>,
}

/// What the config file needs to know of a rule.
#[derive(Clone, Copy)]
pub struct KnownRule {
    pub id: &'static str,
    pub can_repair: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Syntax(#[from] yaml::Error),
    #[error("{path}: {problem}")]
    Setting { path: Path, problem: String },
}

impl Config {
    pub fn parse(text: &str, known: &[KnownRule]) -> Result<Self, Error> {
        let document = yaml::values(text)?;
        let root = Setting { value: &document, path: Path::default() };
        root.expect_keys(&["rules", "exemptions", "allowSkip", "warnOnly", "arc", "allowHosts"])?;
        root.child("arc").expect_keys(&["controllerVersion"])?;
        let exemptions = root.child("exemptions").items()?;
        Ok(Self {
            modes: modes(&root.child("rules"), known)?,
            exemptions: exemptions.iter().map(|setting| exemption(setting, known)).collect::<Result<_, _>>()?,
            forbid_skip: root.child("allowSkip").boolean()? == Some(false),
            warn_only: root.child("warnOnly").boolean()? == Some(true),
            arc_controller_version: controller_version(&root.child("arc").child("controllerVersion"))?,
            allowed_hosts: root
                .child("allowHosts")
                .items()?
                .iter()
                .map(|it| it.value.text().parse().map_err(|problem| it.error(format!("{problem}."))))
                .collect::<Result<_, _>>()?,
        })
    }

    pub fn mode(&self, rule: &str) -> Option<Mode> {
        self.modes.get(rule).copied()
    }

    pub fn exempts(&self, rule: &str, object: &Object) -> bool {
        let any = |patterns: &[String], text| patterns.is_empty() || patterns.iter().any(|glob| matches(glob, text));
        self.exemptions
            .iter()
            .any(|it| any(&it.rules, rule) && any(&it.namespaces, object.namespace()) && any(&it.names, object.name()))
    }
}

fn modes(rules: &Setting<'_>, known: &[KnownRule]) -> Result<HashMap<String, Mode>, Error> {
    let mut modes = HashMap::new();
    for id in rules.keys()? {
        let setting = rules.child(id);
        let rule = known.iter().find(|rule| rule.id == id).ok_or_else(|| no_such_rule(&setting, id, known))?;
        // Unquoted, `off` is YAML's word for false.
        let name = if *setting.value == false { "off".into() } else { setting.value.printed() };
        let names = Mode::ALL.map(Mode::name);
        let mode = Mode::ALL.into_iter().find(|mode| mode.name() == name).ok_or_else(|| {
            setting.error(format!(
                "{} is no mode. The modes are {}.{}",
                quote(&name),
                list(names),
                did_you_mean(&name, names)
            ))
        })?;
        if mode == Mode::Fix && !rule.can_repair {
            return Err(setting.error("this rule has no repair. Use deny, warn or off."));
        }
        modes.insert(id.clone(), mode);
    }
    Ok(modes)
}

fn exemption(setting: &Setting<'_>, known: &[KnownRule]) -> Result<Exemption, Error> {
    setting.expect_keys(&["rules", "namespaces", "names"])?;
    let rules = setting.child("rules").texts()?;
    if let Some(glob) = rules.iter().find(|glob| !known.iter().any(|rule| matches(glob, rule.id))) {
        return Err(no_such_rule(&setting.child("rules"), glob, known));
    }
    let (namespaces, names) = (setting.child("namespaces").texts()?, setting.child("names").texts()?);
    if rules.is_empty() && namespaces.is_empty() && names.is_empty() {
        return Err(setting.error("this would exempt everything. Give rules, namespaces or names."));
    }
    Ok(Exemption { rules, namespaces, names })
}

fn controller_version(setting: &Setting<'_>) -> Result<Option<String>, Error> {
    match setting.value {
        Value::Null => Ok(None),
        Value::String(version) if !version.is_empty() && names::is_label_value(version) => Ok(Some(version.clone())),
        other => Err(setting.error(format!("{other} is no version. Write it in full, such as \"0.14.2\"."))),
    }
}

fn no_such_rule(setting: &Setting<'_>, id: &str, known: &[KnownRule]) -> Error {
    let suggestion = did_you_mean(id, known.iter().map(|rule| rule.id));
    setting.error(format!("there is no rule {}.{suggestion} `forecheck rules` lists them all.", quote(id)))
}

fn matches(glob: &str, text: &str) -> bool {
    let Some((head, tail)) = glob.split_once('*') else { return glob == text };
    let Some(rest) = text.strip_prefix(head) else { return false };
    (0..=rest.len()).filter_map(|start| rest.get(start..)).any(|rest| matches(tail, rest))
}

/// A value with its place, so that every error can name it.
struct Setting<'a> {
    value: &'a Value,
    path: Path,
}

impl<'a> Setting<'a> {
    fn child(&self, key: &str) -> Self {
        Self { value: &self.value[key], path: self.path.key(key) }
    }

    fn error(&self, problem: impl Into<String>) -> Error {
        let path = if self.path.segments().is_empty() { Path::from("top-level") } else { self.path.clone() };
        Error::Setting { path, problem: problem.into() }
    }

    fn keys(&self) -> Result<Vec<&'a String>, Error> {
        match self.value {
            Value::Null | Value::Object(_) => Ok(self.value.entries().map(|(key, _)| key).collect()),
            _ => Err(self.error("expected a map of keys and values.")),
        }
    }

    fn expect_keys(&self, allowed: &[&str]) -> Result<(), Error> {
        let Some(key) = self.keys()?.into_iter().find(|key| !allowed.contains(&key.as_str())) else { return Ok(()) };
        let suggestion = did_you_mean(key, allowed.iter().copied());
        Err(self.child(key).error(format!("unknown key.{suggestion} The keys here are {}.", list(allowed))))
    }

    fn items(&self) -> Result<Vec<Self>, Error> {
        if !self.value.is_null() && !self.value.is_array() {
            return Err(self.error("expected a list, such as [a, b]."));
        }
        let items = self.value.items().iter().enumerate();
        Ok(items.map(|(index, value)| Self { value, path: self.path.index(index) }).collect())
    }

    fn texts(&self) -> Result<Vec<String>, Error> {
        let text =
            |item: &Self| item.value.as_str().map(str::to_owned).ok_or_else(|| item.error("expected text. Quote it."));
        self.items()?.iter().map(text).collect()
    }

    fn boolean(&self) -> Result<Option<bool>, Error> {
        match self.value {
            Value::Null | Value::Bool(_) => Ok(self.value.as_bool()),
            _ => Err(self.error("expected true or false.")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: [KnownRule; 2] =
        [KnownRule { id: "arc-version-label", can_repair: true }, KnownRule { id: "arc-name", can_repair: false }];

    #[test]
    fn modes_and_exemptions_are_read() {
        let text = "rules: {arc-name: off}\nexemptions:\n- {rules: [arc-*], namespaces: [sandbox-*, ci]}";
        let config = Config::parse(text, &KNOWN).unwrap();
        assert_eq!(config.mode("arc-name"), Some(Mode::Off));
        let object = |namespace| Object::new(serde_json::json!({"metadata": {"name": "any"}}), namespace);
        assert!(config.exempts("arc-name", &object("sandbox-7")));
        assert!(!config.exempts("arc-name", &object("ci-2")));
        assert_eq!(Config::parse("# nothing\n", &KNOWN).unwrap(), Config::default());
    }

    #[test]
    fn every_slip_is_named_with_its_place() {
        for (text, expected) in [
            ("rule: {}", "rule: unknown key. Did you mean \"rules\"?"),
            ("rules: {arc-version-lable: warn}", "Did you mean \"arc-version-label\"?"),
            ("rules: {arc-name: fix}", "rules.arc-name: this rule has no repair"),
            ("rules: {arc-name: wran}", "Did you mean \"warn\"?"),
            ("exemptions: [{}]", "exemptions[0]: this would exempt everything"),
            ("exemptions: [{rules: [tanzu-*]}]", "exemptions[0].rules: there is no rule"),
            ("exemptions: [{namespaces: ci}]", "exemptions[0].namespaces: expected a list"),
            ("arc: {controllerVersion: 0.10}", "arc.controllerVersion: 0.1 is no version"),
            ("rules: {a: [}", "line 1"),
        ] {
            let error = Config::parse(text, &KNOWN).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
