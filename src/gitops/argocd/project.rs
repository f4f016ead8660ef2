//! What the AppProject of an Application does not allow.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;
use wildmatch::WildMatch;

use crate::collect::items::Item;
use crate::deploy::argocd::Application;
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::placeholder;
use crate::formats::wording::quote;
use crate::gitops::batch::Batch;
use crate::install::{Member, Tool};
use crate::k8s::{Object, kind};

const MAY_INHERIT: &str = "This only warns, since a global project may allow it.";
const MAY_BE_SCOPED: &str =
    "This only warns, since a repository or a cluster that is scoped to the project may allow it.";

pub struct Projects {
    /// `None` for a name that the input defines in several ways.
    by_name: HashMap<String, Option<Arc<Object>>>,
    may_inherit: bool,
    /// Whether the Secret of some repository may scope it to a project.
    has_scoped_repositories: bool,
}

impl Projects {
    pub fn of<'a>(members: impl Iterator<Item = &'a Member>) -> Self {
        let mut projects = Self { by_name: HashMap::new(), may_inherit: false, has_scoped_repositories: false };
        for member in members.filter(|member| !member.key.is(kind::CRD)) {
            projects.may_inherit |= member.may_mention("globalProjects");
            projects.has_scoped_repositories |=
                member.may_mention("secret-type\":\"repo") && member.may_mention("\"project\":");
            if (&*member.key.group, &*member.key.kind) == ("argoproj.io", "AppProject") {
                let project = Some(member.read()).filter(|project| !placeholder::is_within(&project["spec"], |_| true));
                let known = projects.by_name.entry(member.key.name.clone()).or_insert(project.clone());
                known.take_if(|known| Some(&*known) != project.as_ref());
            }
        }
        projects
    }

    pub fn refusals(&self, batch: &Batch) -> Vec<Item> {
        let Some((object, origin)) = batch.asker.as_ref().filter(|_| batch.tool() == Tool::ArgoCd) else {
            return Vec::new();
        };
        let Some(Some(project)) = self.by_name.get(object.at("spec.project").text()) else { return Vec::new() };
        let (application, spec) = (Application(object.clone()), &project["spec"]);
        let refusal = |path, what: String, field: &str| {
            let message =
                format!("the AppProject {} does not allow {what}, so Argo CD refuses to sync.", quote(project.name()));
            Finding::new(path, message, format!("Change the project's {field}, or use another project."))
                .softened(self.may_inherit.then_some(MAY_INHERIT))
        };
        let allows_namespace = |name: &str| {
            let mut patterns = spec["destinations"].items().iter().map(|destination| destination["namespace"].text());
            name.is_empty() || placeholder::is_in_text(name) || patterns.any(|pattern| may_match(pattern, name))
        };
        let of_namespace = |path, name: &str| {
            let finding = refusal(path, format!("the namespace {}", quote(name)), "destinations");
            finding.softened((!application.is_local()).then_some(MAY_BE_SCOPED))
        };
        let mut faults = Vec::new();
        for source in application.sources().into_iter().filter(|_| !self.has_scoped_repositories) {
            let url = source.value["repoURL"].text();
            let plain =
                |url: &str| url.to_lowercase().trim_end_matches('/').trim_end_matches(".git").replace("oci://", "");
            if !spec["sourceRepos"].items().iter().any(|pattern| may_match(&plain(pattern.text()), &plain(url))) {
                let finding =
                    refusal(source.path.key("repoURL"), format!("the repository {}", quote(url)), "sourceRepos");
                faults.push(Item::build_fault(finding.softened(Some(MAY_BE_SCOPED)), origin.clone()));
            }
        }
        let destination = application.destination_namespace();
        if !allows_namespace(destination) {
            let finding = of_namespace("spec.destination.namespace".into(), destination);
            faults.push(Item::build_fault(finding, origin.clone()));
        }
        // Only its CRD tells whether a custom kind has a namespace.
        let is_built_in = |member: &&Member| member.timing.is_applied() && !kind::is_custom_group(&member.key.group);
        for (Member { key, .. }, item) in
            batch.items.iter().filter_map(|it| Some((it.member().filter(is_built_in)?, it)))
        {
            let scope = if kind::is_cluster_scoped(&key.group, &key.kind) { "cluster" } else { "namespace" };
            let [allowed, forbidden] = ["Whitelist", "Blacklist"].map(|list| format!("{scope}Resource{list}"));
            let is_it = |entry: &Value, matches: fn(&str, &str) -> bool| {
                matches(entry["group"].text(), &key.group) && matches(entry["kind"].text(), &key.kind)
            };
            let is_allowed = spec[&allowed].items().iter().any(|entry| is_it(entry, may_match))
                || (scope == "namespace" && !spec[&allowed].is_truthy());
            let is_forbidden =
                |entry: &Value| entry["name"].is_null() && is_it(entry, |it, own| WildMatch::new(it).matches(own));
            let finding = if !is_allowed || spec[&forbidden].items().iter().any(is_forbidden) {
                refusal("kind".into(), format!("the kind {}", key.kind), if is_allowed { &forbidden } else { &allowed })
            } else if key.namespace != destination
                && scope == "namespace"
                && !destination.is_empty()
                && !allows_namespace(&key.namespace)
            {
                of_namespace("metadata.namespace".into(), &key.namespace)
            } else {
                continue;
            };
            faults.push(Item::build_fault(finding, item.origin.clone()));
        }
        faults
    }
}

/// A pattern with more than `*` and `?` is taken to match.
fn may_match(pattern: &str, text: &str) -> bool {
    pattern.contains(['!', '[', '{']) || WildMatch::new(pattern).matches(text)
}
