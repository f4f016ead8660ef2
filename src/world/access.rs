//! Who may do what: the cluster's answer, together with the roles that the install brings.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Answer, Query, Read, World, stored};
use crate::formats::json::Json;
use crate::k8s::rbac::{Attributes, binds};
use crate::k8s::{Kind, Object, User, kind};
use crate::unknown::Unknown;

/// The permissions that one task takes.
#[derive(Debug)]
pub struct Permissions {
    /// Completes "the permissions to ...", and tells one set from another.
    pub purpose: &'static str,
    pub rules: &'static [PolicyRule],
}

/// Some verbs on one resource.
#[derive(Debug)]
pub struct PolicyRule {
    pub group: &'static str,
    /// A subresource follows after a slash.
    pub resource: &'static str,
    pub verbs: &'static [&'static str],
}

/// One verb on one resource.
#[derive(Clone, Copy, Debug)]
pub struct Permission {
    pub rule: &'static PolicyRule,
    pub verb: &'static str,
}

/// The question whether a user has some permissions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// `None` asks for the holder of forecheck's own credentials.
    pub user: Option<User>,
    /// Empty for cluster-wide permissions.
    pub namespace: String,
    /// Empty for all objects.
    pub name: String,
    pub permissions: &'static Permissions,
}

/// The question whether a user may get an object, or list a kind. Unlike in an [`Access`], that can be any kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub user: Arc<User>,
    pub verb: &'static str,
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
}

impl Permissions {
    pub fn each(&self) -> impl Iterator<Item = Permission> + use<> {
        self.rules.iter().flat_map(|rule| rule.verbs.iter().map(move |verb| Permission { rule, verb }))
    }
}

impl World<'_> {
    /// The permissions that neither the cluster nor a binding of the install gives.
    pub fn missing_permissions(&self, access: Access) -> Result<Vec<Permission>, Unknown> {
        self.assert_declared(|| Read::Access);
        let roles = access.user.as_ref().map(|user| self.incoming_roles(user, &access.namespace)).unwrap_or_default();
        let is_missing = |Permission { rule, verb }: &Permission| {
            !roles.iter().any(|role| allows(role.as_deref(), verb, rule.group, rule.resource))
        };
        if !roles.is_empty() && !access.permissions.each().any(|permission| is_missing(&permission)) {
            return Ok(Vec::new());
        }
        match self.ask(Query::Access(access))? {
            Answer::Refused(permissions) => Ok(permissions.into_iter().filter(is_missing).collect()),
            _ => Err(stored::mismatch()),
        }
    }

    /// Whether a binding of the install allows `reading`.
    #[cfg(feature = "simulation")]
    pub fn install_allows(&self, reading: &Reading) -> bool {
        let roles = self.incoming_roles(&reading.user, &reading.namespace);
        roles.iter().any(|role| allows(role.as_deref(), reading.verb, reading.kind.group(), &reading.kind.plural))
    }

    /// The roles that the install binds to the user. `None` stands for a role whose rules cannot be seen.
    fn incoming_roles(&self, user: &User, namespace: &str) -> Vec<Option<Arc<Object>>> {
        let is_namespaced = !namespace.is_empty();
        let role_bindings = self.incoming_of_kind(kind::ROLE_BINDING, namespace).filter(|_| is_namespaced);
        let bindings = role_bindings.chain(self.incoming_of_kind(kind::CLUSTER_ROLE_BINDING, ""));
        let bindings = bindings.filter(|member| member.timing.is_applied()).map(|member| member.keep());
        let role_of = |binding: &Object| {
            let name = binding["roleRef"]["name"].text();
            let role = if binding["roleRef"]["kind"] == "Role" {
                self.incoming(kind::ROLE, binding.namespace(), name)
            } else {
                self.incoming(kind::CLUSTER_ROLE, "", name)
            };
            role.ok().flatten().filter(|role| role["aggregationRule"].is_null())
        };
        bindings.filter(|binding| binds(binding, user)).map(|binding| role_of(&binding)).collect()
    }
}

/// A role that cannot be seen gets the benefit of the doubt.
fn allows(role: Option<&Object>, verb: &str, group: &str, resource: &str) -> bool {
    let request = Attributes { verb, group, resource, name: Some("") };
    role.is_none_or(|role| role["rules"].items().iter().any(|rule| request.are_allowed_by(rule)))
}

/// The permissions grouped by resource, as in `create, get pods; get secrets`.
pub fn describe(permissions: &[Permission]) -> String {
    let by_resource = permissions.chunk_by(|first, second| first.rule.resource == second.rule.resource);
    let describe_one = |group: &[Permission]| {
        let verbs: Vec<_> = group.iter().map(|permission| permission.verb).collect();
        format!("{} {}", verbs.join(", "), group[0].rule.resource)
    };
    by_resource.map(describe_one).collect::<Vec<_>>().join("; ")
}

/// Every lookup hashes one of these, and a user can be in hundreds of groups.
impl Hash for Reading {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.user.username, self.verb, &self.kind.plural, &self.namespace, &self.name).hash(state);
    }
}

impl PartialEq for Permissions {
    fn eq(&self, other: &Self) -> bool {
        self.purpose == other.purpose
    }
}

impl Eq for Permissions {}

impl Hash for Permissions {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.purpose.hash(state);
    }
}
