//! What the rules of a role allow, and whom a binding is for.

use serde_json::Value;

use super::{Object, User};
use crate::formats::json::Json;

/// One request, as the authorizer sees it.
#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    pub verb: &'a str,
    pub group: &'a str,
    pub resource: &'a str,
    /// Empty for all objects. `None` asks whether some object will do.
    pub name: Option<&'a str>,
}

impl Attributes<'_> {
    pub fn are_allowed_by(&self, rule: &Value) -> bool {
        let covers = |field: &str, wanted: &str| rule[field].items().iter().any(|item| item == wanted || item == "*");
        let names = rule["resourceNames"].items();
        let is_path = |pattern: &Value| match pattern.text().strip_suffix('*') {
            Some(start) => self.resource.starts_with(start),
            None => pattern == self.resource,
        };
        if self.resource.starts_with('/') {
            return covers("verbs", self.verb) && rule["nonResourceURLs"].items().iter().any(is_path);
        }
        let of_any_resource = self.resource.split_once('/').map(|(_, subresource)| format!("*/{subresource}"));
        covers("verbs", self.verb)
            && covers("apiGroups", self.group)
            && (covers("resources", self.resource) || of_any_resource.is_some_and(|any| covers("resources", &any)))
            && (names.is_empty() || self.name.is_none_or(|name| names.iter().any(|item| item == name)))
    }
}

pub fn binds(binding: &Object, user: &User) -> bool {
    binding["subjects"].items().iter().any(|subject| match (subject["kind"].text(), subject["name"].text()) {
        ("ServiceAccount", name) => {
            user.username == User::account_name(subject["namespace"].text_or(binding.namespace()), name)
        }
        ("Group", name) => user.groups.iter().any(|group| group == name),
        (_, name) => user.username == name,
    })
}
