//! The rules that an install's author has asked to skip.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::config::Config;
use crate::formats::json::Json;
use crate::install::{Member, Release};

const ANNOTATION: &str = "forecheck.dev/skip";
/// A label of a Helm release goes on with the rule's ID, and has the value "true".
pub const SKIP_LABEL: &str = "skip.forecheck.dev/";
/// Far more than there are rules.
const MAX_SKIPS: usize = 1_000;

#[derive(Clone, Default)]
pub struct Skips(BTreeSet<String>);

impl Skips {
    /// The values key `forecheck.skip`, the release's labels, and the annotation on any of the release's objects.
    pub fn of_release(release: &Release) -> Self {
        let mut skips = Self::default();
        skips.add(release.values.at("forecheck.skip"));
        skips.add_text(release.storage.annotation(ANNOTATION));
        for (label, _) in release.storage.labels().entries().filter(|(_, value)| *value == "true") {
            skips.add_text(label.strip_prefix(SKIP_LABEL).unwrap_or_default());
        }
        // Each object that Helm applies is judged with its release, so the others are searched only once.
        let of_members = release.objects.summary("skips", || {
            let mut skips = Self::default();
            release.objects.members().iter().for_each(|member| skips.add_annotation(member));
            skips
        });
        skips.0.extend(of_members.0.iter().cloned());
        skips
    }

    pub fn add_annotation(&mut self, member: &Member) {
        if let Some(ids) = member.annotation(ANNOTATION) {
            self.add_text(&ids);
        }
    }

    /// Takes a list, or text with commas.
    pub fn add(&mut self, ids: &Value) {
        for ids in std::iter::once(ids).chain(ids.items()) {
            self.add_text(ids.text());
        }
    }

    fn add_text(&mut self, ids: &str) {
        let room = MAX_SKIPS.saturating_sub(self.0.len());
        self.0.extend(ids.split([',', ' ', '\n']).filter(|id| !id.is_empty()).take(room).map(str::to_owned));
    }

    pub fn contains(&self, rule: &str) -> bool {
        self.0.contains(rule)
    }

    /// Says why a skip has had no effect.
    pub fn complaint(&self, config: &Config) -> Option<String> {
        if config.forbids_skip && !self.0.is_empty() {
            return Some(format!("{ANNOTATION} has no effect: forecheck's config sets allowSkip: false."));
        }
        let id = self.0.iter().find(|id| config.rules.find(id).is_none())?;
        Some(format!("{ANNOTATION} has no effect: {}", config.rules.no_such_rule(id)))
    }
}
