//! The rules that an object's author has asked to skip.

use serde_json::Value;

use crate::helm::Release;
use crate::json::Json;
use crate::k8s::Object;
use crate::rules;
use crate::wording::{did_you_mean, quote};

const ANNOTATION: &str = "forecheck.dev/skip";

#[derive(Clone, Default)]
pub struct Skips(Vec<String>);

impl Skips {
    /// The values key `forecheck.skip`, and the annotation on any of the release's objects.
    pub fn of_release(release: &Release) -> Self {
        let mut skips = Self::default();
        skips.add(release.values.at("forecheck.skip"));
        for entry in release.objects.entries().iter().filter(|entry| entry.mentions(ANNOTATION)) {
            skips.add_annotation(&entry.read());
        }
        skips
    }

    pub fn add_annotation(&mut self, object: &Object) {
        self.add(&object["metadata"]["annotations"][ANNOTATION]);
    }

    /// Takes a list, or text with commas.
    pub fn add(&mut self, ids: &Value) {
        let ids = std::iter::once(ids).chain(ids.items()).flat_map(|ids| ids.text().split([',', ' ', '\n']));
        self.0.extend(ids.filter(|id| !id.is_empty()).map(str::to_owned));
    }

    pub fn contains(&self, rule: &str) -> bool {
        self.0.iter().any(|id| id == rule)
    }

    /// Says why a skip had no effect.
    pub fn complaint(&self, is_forbidden: bool) -> Option<String> {
        if is_forbidden && !self.0.is_empty() {
            return Some(format!("{ANNOTATION} has no effect: forecheck's config sets allowSkip: false."));
        }
        let id = self.0.iter().find(|id| rules::find(id).is_none())?;
        let suggestion = did_you_mean(id, rules::all().map(|rule| rule.id));
        Some(format!("{ANNOTATION} names {}, which is no rule.{suggestion}", quote(id)))
    }
}
