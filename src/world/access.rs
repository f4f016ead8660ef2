//! Who may do what: the question, and what the RBAC objects that arrive with a subject say to it.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde_json::Value;

use super::{Answer, Facts, Query};
use crate::json::Json;
use crate::k8s::{Object, User, kind};
use crate::unknown::Unknown;

/// Some verbs on one resource.
#[derive(Debug)]
pub struct Need {
    pub group: &'static str,
    /// With its subresource after a slash.
    pub resource: &'static str,
    pub verbs: &'static [&'static str],
}

/// A named set of needs.
#[derive(Debug)]
pub struct Needs(pub &'static str, pub &'static [Need]);

#[derive(Clone, Copy, Debug)]
pub struct Right {
    pub need: &'static Need,
    pub verb: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// `None` asks for the holder of forecheck's own credentials.
    pub user: Option<User>,
    /// Empty for cluster-wide rights.
    pub namespace: String,
    /// Empty for all objects.
    pub name: String,
    pub needs: &'static Needs,
}

impl Needs {
    pub fn rights(&self) -> impl Iterator<Item = Right> + use<> {
        self.1.iter().flat_map(|need| need.verbs.iter().map(move |verb| Right { need, verb }))
    }
}

impl Facts<'_> {
    /// The rights that neither the cluster nor a binding that arrives with the subject gives.
    pub fn missing_rights(&self, access: Access) -> Result<Vec<Right>, Unknown> {
        let granted = self.local_rules(&access);
        let is_missing = |right: &Right| !granted.iter().any(|rule| allows(rule, *right));
        if !granted.is_empty() && !access.needs.rights().any(|right| is_missing(&right)) {
            return Ok(Vec::new());
        }
        Ok(match self.ledger.ask(Query::Access(access))? {
            Answer::Refused(rights) => rights.into_iter().filter(is_missing).collect(),
            _ => Vec::new(),
        })
    }

    fn local_rules(&self, access: &Access) -> Vec<Value> {
        let Some(user) = &access.user else { return Vec::new() };
        let bindings = self.inventories().flat_map(|inventory| {
            let namespaced = if access.namespace.is_empty() {
                Vec::new()
            } else {
                inventory.list(kind::ROLE_BINDING, &access.namespace)
            };
            namespaced.into_iter().chain(inventory.list(kind::CLUSTER_ROLE_BINDING, ""))
        });
        let rules = |binding: &Object| {
            let name = binding["roleRef"]["name"].text();
            let is_namespaced = binding["roleRef"]["kind"] == "Role";
            match if is_namespaced {
                self.get_local(kind::ROLE, binding.namespace(), name)
            } else {
                self.get_local(kind::CLUSTER_ROLE, "", name)
            } {
                Some(role) if role["aggregationRule"].is_null() => role["rules"].items().to_vec(),
                // A role that cannot be seen gets the benefit of the doubt.
                _ => vec![serde_json::json!({"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]})],
            }
        };
        bindings.filter(|binding| binds(binding, user)).flat_map(|binding| rules(&binding)).collect()
    }
}

fn binds(binding: &Object, user: &User) -> bool {
    binding["subjects"].items().iter().any(|subject| match (subject["kind"].text(), subject["name"].text()) {
        ("ServiceAccount", name) => {
            user.username == User::account_name(subject["namespace"].text_or(binding.namespace()), name)
        }
        ("Group", name) => user.groups.iter().any(|group| group == name),
        (_, name) => user.username == name,
    })
}

fn allows(rule: &Value, right: Right) -> bool {
    let has = |field: &str, wanted: &str| rule[field].items().iter().any(|item| item == wanted || item == "*");
    has("verbs", right.verb)
        && has("resources", right.need.resource)
        && has("apiGroups", right.need.group)
        && !rule["resourceNames"].is_truthy()
}

/// Rights grouped by resource, as in `create, get pods; get secrets`.
pub struct Described<'a>(pub &'a [Right]);

impl fmt::Display for Described<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = self.0.chunk_by(|a, b| a.need.resource == b.need.resource).map(|rights| {
            format!(
                "{} {}",
                rights.iter().map(|right| right.verb).collect::<Vec<_>>().join(", "),
                rights[0].need.resource
            )
        });
        formatter.write_str(&groups.collect::<Vec<_>>().join("; "))
    }
}

impl PartialEq for Needs {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Needs {}

impl Hash for Needs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
