//! Tells whether the previous version of an install had a finding too, in which case it is not denied.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::runner::Runner;
use super::skips::Skips;
use crate::finding::{Finding, Key};
use crate::formats::json::Segment;
use crate::install::{Install, Part, Subject};
use crate::k8s::Object;
use crate::rules::Rule;
use crate::unknown::Unknown;

/// What one rule found in one old version.
#[derive(Default)]
struct OldFindings {
    identities: HashSet<(Subject, Key)>,
    /// The subjects about which the rule could not tell.
    unknowns: HashMap<Subject, Unknown>,
    /// Set if the rule could not tell about the install as a whole.
    gap: Option<Unknown>,
}

/// The old findings of one rule, worked out when they are first needed.
pub struct History<'a> {
    runner: &'a Runner<'a>,
    rule: &'a Rule,
    /// The part that the rule has judged.
    judged: Part,
    /// By the part whose old version was judged.
    found: HashMap<Part, OldFindings>,
}

impl<'a> History<'a> {
    pub fn new(runner: &'a Runner<'a>, rule: &'a Rule, judged: Part) -> Self {
        Self { runner, rule, judged, found: HashMap::new() }
    }

    /// Whether the previous version had `finding`, which is about `part`. `object` is that part after its repairs.
    pub fn had(&mut self, part: Part, object: Option<&Object>, finding: &Finding) -> Result<bool, Unknown> {
        let install = self.runner.install;
        // A member is compared with the object that it replaces, as it will be when it arrives by itself.
        let compares_revisions = !matches!(self.judged, Part::Member(_)) && install.release.is_some();
        let compared = if compares_revisions { self.judged } else { part };
        if !self.found.contains_key(&compared) {
            let old = if compares_revisions { self.previous_revision()? } else { self.with_old_object(part)? };
            self.found.insert(compared, old.map(|old| self.findings_in(&old)).unwrap_or_default());
        }
        let old = &self.found[&compared];
        let subject = install.subject(part);
        if old.identities.contains(&(subject.clone(), identity(finding, object))) {
            return Ok(true);
        }
        old.unknowns.get(&subject).or(old.gap.as_ref()).cloned().map_or(Ok(false), Err)
    }

    fn previous_revision(&self) -> Result<Option<Install>, Unknown> {
        Ok(self.runner.install.previous.release.clone()?.map(Install::of_release))
    }

    fn with_old_object(&self, part: Part) -> Result<Option<Install>, Unknown> {
        let install = self.runner.install;
        // What an unreadable revision held may be deleted by this one, and so be no obstacle.
        if let Err(unknown) = &install.previous.release
            && !unknown.is_refusal()
        {
            return Err(unknown.clone());
        }
        Ok(self.runner.old_object(part)?.map(|old| install.narrowed_to(old)))
    }

    fn findings_in(&self, old: &Install) -> OldFindings {
        let no_skips = Skips::default();
        let runner = Runner::new(self.runner.engine, old, self.runner.lookups, &no_skips);
        let part = if matches!(self.judged, Part::Member(_)) { Part::Member(0) } else { self.judged };
        let rules = &runner.engine.config.rules;
        let mut prepared =
            runner.prepare(part, None, |group| rules.in_group(group).any(|rule| rule.id == self.rule.id));
        let mut found = OldFindings { gap: prepared.unreadable.pop(), ..OldFindings::default() };
        for (_, view) in &prepared.views {
            // That the old version lacked a finding is part of the proof for a denial, so it is read live too.
            let (observed, dependencies) = runner.lookups.track(|| runner.check(self.rule, &**view, part, false));
            found.gap = found.gap.or(runner.lookups.confirm(dependencies).err());
            for (part, finding) in observed.findings {
                let object: Option<Arc<Object>> = runner.member(part).map(|member| member.read());
                found.identities.insert((old.subject(part), identity(&finding, object.as_deref())));
            }
            for (part, unknown) in observed.unknowns {
                match part {
                    Part::Member(_) => drop(found.unknowns.insert(old.subject(part), unknown)),
                    _ => found.gap = Some(unknown),
                }
            }
        }
        found
    }
}

/// Tells a finding from the others of its rule and subject, however it is worded.
fn identity(finding: &Finding, object: Option<&Object>) -> Key {
    // A missing object stays the same finding when the reference to it moves.
    if let (Some(key), Some(_)) = (finding.key, &finding.topic) {
        return key;
    }
    let path = finding.location.full_path();
    let mut value: &Value = object.map_or(&Value::Null, |object| object);
    let mut place: Vec<&str> = Vec::new();
    for segment in path.segments() {
        match segment {
            Segment::Key(key) => {
                value = &value[key.as_str()];
                // The API server stores a Secret's stringData under data.
                place.push(if key == "stringData" { "data" } else { key });
            }
            // An item keeps its name when another is put before it.
            Segment::Index(index) => {
                value = &value[index];
                place.push(value["name"].as_str().unwrap_or_default());
            }
        }
    }
    let is_scalar = !value.is_array() && !value.is_object();
    let key = finding.key.or_else(|| is_scalar.then(|| Key::of(value)));
    Key::of((place, key))
}
