//! What a run has judged, and what it has not.

use std::collections::BTreeMap;

use crate::collect::files::{CHART_TEMPLATE, Skipped, TEMPLATE};
use crate::formats::wording::{count, list};

#[derive(Default)]
pub struct Coverage {
    pub installs: usize,
    pub objects: usize,
    /// What the objects are in, as in "2 files" or "namespace shop".
    pub scope: String,
    pub clusters: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub idle: Vec<IdleRules>,
    /// How many builds did not run, or ran only in part.
    pub unbuilt: usize,
    /// The hosts that builds needed, and that `--allow-host` does not list.
    pub needed_hosts: Vec<String>,
    /// The revision of `--base`, and how many findings it had too.
    pub base: Option<String>,
    pub old_findings: usize,
}

/// Rules that did not run, for one reason.
pub struct IdleRules {
    /// What the summary calls them.
    pub title: &'static str,
    pub rules: Vec<String>,
    /// What would let them run.
    pub need: &'static str,
}

impl Coverage {
    /// As in "2 installs in 2 clusters, with 9 objects in 4 files".
    pub fn judged(&self) -> String {
        let clusters =
            if self.clusters.len() > 1 { format!(" for {} clusters", self.clusters.len()) } else { String::new() };
        format!(
            "{}{clusters}, with {} in {}",
            count(self.installs, "install"),
            count(self.objects, "object"),
            self.scope
        )
    }

    /// What was judged, and what the input would apply that was not.
    pub fn headline(&self) -> String {
        let skipped = |noun| (self.skipped.iter().filter(|skipped| skipped.noun == noun).count(), noun);
        let counts = ["remote chart", "remote source", "ApplicationSet", "chart"].map(skipped);
        let counts = counts.into_iter().chain([(self.unbuilt, "build")]).filter(|(number, _)| *number > 0);
        let counts: Vec<String> = counts.map(|(number, noun)| count(number, noun)).collect();
        let rest = if counts.is_empty() { String::new() } else { format!(" Not judged in full: {}.", list(counts)) };
        format!("Judged {}.{rest}", self.judged())
    }

    /// The lines that say what was left out.
    pub fn omissions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut by_noun: BTreeMap<&str, usize> = BTreeMap::new();
        for skipped in &self.skipped {
            *by_noun.entry(if skipped.noun == CHART_TEMPLATE { TEMPLATE } else { skipped.noun }).or_default() += 1;
        }
        if !by_noun.is_empty() {
            let counts = list(by_noun.into_iter().map(|(noun, number)| count(number, noun)));
            lines.push(format!("Skipped {counts}; `-o json` says why for each."));
        }
        // Outside a chart, a slip in quoting can make a manifest look like a template.
        let templates: Vec<&str> =
            self.skipped.iter().filter(|skipped| skipped.noun == TEMPLATE).map(|skipped| &*skipped.file).collect();
        if !templates.is_empty() {
            lines.push(format!("Taken for templates: {}.", list(templates)));
        }
        if !self.needed_hosts.is_empty() {
            let flags: String = self.needed_hosts.iter().map(|host| format!(" --allow-host {host}")).collect();
            lines.push(format!("To fetch the remote charts and bases, add{flags}"));
        }
        if let Some(base) = self.base.as_ref().filter(|_| self.old_findings > 0) {
            lines.push(format!("Left out {} that {base} has too.", count(self.old_findings, "finding")));
        }
        if !self.idle.is_empty() {
            let reasons: Vec<String> = self
                .idle
                .iter()
                .map(|idle| format!("{} ({}) without {}", idle.title, idle.rules.len(), idle.need))
                .collect();
            lines.push(format!("Rules that did not run: {}.", reasons.join("; ")));
        }
        lines
    }
}
