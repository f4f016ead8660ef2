//! Who may do what: the cluster's answer, together with the roles that the install brings.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde_json::Value;

use super::{Read, World};
use crate::json::Json;
use crate::k8s::{Object, User, kind};
use crate::unknown::{Cause, Unknown};

static GET_SECRET: Permissions =
    Permissions { purpose: "read a Secret", rules: &[PolicyRule { group: "", resource: "secrets", verbs: &["get"] }] };
static LIST_SECRETS: Permissions =
    Permissions { purpose: "list Secrets", rules: &[PolicyRule { group: "", resource: "secrets", verbs: &["list"] }] };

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

impl Permissions {
    pub fn each(&self) -> impl Iterator<Item = Permission> + use<> {
        self.rules.iter().flat_map(|rule| rule.verbs.iter().map(move |verb| Permission { rule, verb }))
    }
}

impl World<'_> {
    /// The permissions that neither the cluster nor a binding of the install gives.
    pub fn missing_permissions(&self, access: Access) -> Result<Vec<Permission>, Unknown> {
        self.assert_declared(|| Read::Access);
        let roles = self.incoming_roles(&access);
        let is_missing = |permission: &Permission| !roles.iter().any(|role| allows(role.as_deref(), *permission));
        if !roles.is_empty() && !access.permissions.each().any(|permission| is_missing(&permission)) {
            return Ok(Vec::new());
        }
        Ok(self.lookups.refused(access)?.into_iter().filter(is_missing).collect())
    }

    /// Fails unless the requester may read that Secret, so that no finding tells more than `kubectl get` would.
    pub fn require_secret_reader(&self, namespace: &str, name: &str) -> Result<(), Unknown> {
        if self.requester_has(&GET_SECRET, namespace, name)? {
            return Ok(());
        }
        Err(Unknown::new(Cause::Forbidden, format!("the requester may not read Secret {namespace}/{name}")))
    }

    pub(super) fn require_secret_lister(&self, namespace: &str) -> Result<(), Unknown> {
        if self.requester_has(&LIST_SECRETS, namespace, "")? {
            return Ok(());
        }
        Err(Unknown::new(Cause::Forbidden, format!("the requester may not list the Secrets in {namespace}")))
    }

    fn requester_has(&self, permissions: &'static Permissions, namespace: &str, name: &str) -> Result<bool, Unknown> {
        let user = self.request.requester.clone();
        if user.is_none() {
            return Ok(true);
        }
        let access = Access { user, namespace: namespace.to_owned(), name: name.to_owned(), permissions };
        Ok(self.lookups.refused(access)?.is_empty())
    }

    /// The roles that the install binds to the user. `None` stands for a role whose rules cannot be seen.
    fn incoming_roles(&self, access: &Access) -> Vec<Option<Arc<Object>>> {
        let Some(user) = &access.user else { return Vec::new() };
        let is_namespaced = !access.namespace.is_empty();
        let role_bindings = self.incoming_of_kind(kind::ROLE_BINDING, &access.namespace).filter(|_| is_namespaced);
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

fn binds(binding: &Object, user: &User) -> bool {
    binding["subjects"].items().iter().any(|subject| match (subject["kind"].text(), subject["name"].text()) {
        ("ServiceAccount", name) => {
            user.username == User::account_name(subject["namespace"].text_or(binding.namespace()), name)
        }
        ("Group", name) => user.groups.iter().any(|group| group == name),
        (_, name) => user.username == name,
    })
}

/// A role that cannot be seen gets the benefit of the doubt.
fn allows(role: Option<&Object>, permission: Permission) -> bool {
    let grants = |rule: &Value| {
        let has = |field: &str, wanted: &str| rule[field].items().iter().any(|item| item == wanted || item == "*");
        has("verbs", permission.verb)
            && has("resources", permission.rule.resource)
            && has("apiGroups", permission.rule.group)
            && !rule["resourceNames"].is_truthy()
    };
    role.is_none_or(|role| role["rules"].items().iter().any(grants))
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
