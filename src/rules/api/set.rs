//! The rules that are in force, and all that follows from their triggers and reads.

use std::collections::HashSet;
use std::fmt;

use serde_json::Value;

use super::view::ViewType;
use crate::formats::wording::{did_you_mean, quote};
use crate::k8s::{Kind, Object, ObjectKey};
use crate::rules::{Declaration, Objects, Rule, Trigger};
use crate::world::{AnyCatalog, Read};

pub struct RuleSet {
    /// In the order in which repairs are made and findings are reported.
    rules: Vec<Rule>,
    groups: Vec<Group>,
    /// The positions of the rules that are off everywhere.
    off: HashSet<usize>,
}

/// The rules that judge one type of view.
pub struct Group {
    pub view_type: ViewType,
    pub can_repair: bool,
    /// Positions in [`RuleSet::rules`].
    rules: Vec<usize>,
}

impl Group {
    fn is_among(&self, positions: &HashSet<usize>) -> bool {
        self.rules.iter().all(|position| positions.contains(position))
    }
}

impl RuleSet {
    /// `declarations` are the operator's preconditions.
    pub fn new(declarations: &[Declaration]) -> Self {
        let mut rules = crate::rules::all(declarations);
        let mut groups: Vec<Group> = Vec::new();
        for (position, rule) in rules.iter_mut().enumerate() {
            for (rank, view_type) in rule.view_types.iter().enumerate() {
                let mut view_type = view_type();
                let can_repair = rule.can_repair && rank == 0;
                match groups.iter_mut().find(|group| group.view_type.id == view_type.id) {
                    Some(group) => {
                        group.rules.push(position);
                        group.can_repair |= can_repair;
                        group.view_type.triggers.append(&mut rule.more_triggers);
                    }
                    None => {
                        view_type.triggers.append(&mut rule.more_triggers);
                        groups.push(Group { view_type, can_repair, rules: vec![position] });
                    }
                }
            }
        }
        Self { rules, groups, off: HashSet::new() }
    }

    /// Nothing is watched, listed or looked up for rules that are off everywhere, so they need no permission.
    pub fn switch_off(&mut self, is_off: impl Fn(&Rule) -> bool) {
        self.off = (0..self.rules.len()).filter(|&position| is_off(&self.rules[position])).collect();
        for group in self.groups.iter_mut().filter(|group| group.is_among(&self.off)) {
            // Files are still recognised, so that they do not count as broken manifests.
            group.view_type.triggers.retain(|trigger| matches!(trigger, Trigger::Values { .. } | Trigger::Text { .. }));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter()
    }

    pub fn find(&self, id: &str) -> Option<&Rule> {
        self.iter().find(|rule| rule.id == id)
    }

    /// The sentences that tell a user that `id` names no rule.
    pub fn no_such_rule(&self, id: &str) -> String {
        let suggestion = did_you_mean(id, self.iter().map(|rule| &*rule.id));
        format!("there is no rule {}.{suggestion} `forecheck rules` lists them all.", quote(id))
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn in_group<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = &'a Rule> {
        group.rules.iter().map(|&position| &self.rules[position])
    }

    pub fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.groups.iter().flat_map(|group| &group.view_type.triggers)
    }

    /// The objects that some rule judges.
    pub fn judged_objects(&self) -> impl Iterator<Item = &Objects> {
        self.triggers().filter_map(Trigger::objects)
    }

    pub fn kind_of(&self, key: &ObjectKey) -> Option<&Kind> {
        self.judged_objects().map(|objects| &objects.kind).find(|kind| key.is(kind))
    }

    /// The objects that some rule can repair.
    pub fn repaired_objects(&self) -> impl Iterator<Item = &Objects> {
        let groups = self.groups.iter().filter(|group| group.can_repair);
        groups.flat_map(|group| &group.view_type.triggers).filter_map(Trigger::objects)
    }

    pub fn can_repair(&self, object: &Object) -> bool {
        self.repaired_objects().any(|objects| objects.includes(object))
    }

    /// The title of a file that some rule judges as text.
    pub fn recognise_text(&self, text: &str) -> Option<&'static str> {
        self.triggers().find_map(|trigger| match trigger {
            Trigger::Text { title, recognises } if recognises(text) => Some(*title),
            _ => None,
        })
    }

    /// The title of a values file that some rule judges.
    pub fn recognise_values(&self, values: &Value) -> Option<&'static str> {
        self.triggers().find_map(|trigger| match trigger {
            Trigger::Values { title, recognises } if recognises(values) => Some(*title),
            _ => None,
        })
    }

    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        let groups = self.groups.iter().filter(|group| !group.is_among(&self.off));
        let rules = self.iter().enumerate().filter(|(position, _)| !self.off.contains(position));
        groups.flat_map(|group| &group.view_type.reads).chain(rules.flat_map(|(_, rule)| &rule.reads))
    }

    pub fn watched_catalogs(&self) -> Vec<&'static AnyCatalog> {
        let mut catalogs = Vec::new();
        for read in self.reads() {
            if let Read::Catalog(catalog) = read
                && catalog.is_watched
                && !catalogs.contains(catalog)
            {
                catalogs.push(*catalog);
            }
        }
        catalogs
    }
}

/// The built-in rules.
impl Default for RuleSet {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl fmt::Debug for RuleSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter().map(|rule| &rule.id)).finish()
    }
}
