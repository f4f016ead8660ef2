//! Who may do what: the cluster's answer, together with the roles that the install brings.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Answer, Query, Read, World, stored};
use crate::formats::json::Json;
use crate::install::Member;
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

/// The question whether a user may make one request. Unlike in an [`Access`], that can be any request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AccessReview {
    /// `None` asks for the holder of forecheck's own credentials.
    pub user: Option<Arc<User>>,
    pub verb: Cow<'static, str>,
    pub group: String,
    /// A subresource follows after a slash. A path that is no resource starts with one.
    pub plural: Cow<'static, str>,
    /// Empty for all namespaces.
    pub namespace: String,
    /// Empty for all objects.
    pub name: String,
}

impl AccessReview {
    pub fn new(user: Option<Arc<User>>, verb: &'static str, kind: &Kind, namespace: &str, name: &str) -> Self {
        let (group, plural) = (kind.group().to_owned(), kind.plural.clone());
        Self { user, verb: verb.into(), group, plural, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    /// The plural with its API group, as kubectl writes it.
    pub fn resource(&self) -> String {
        format!("{}.{}", self.plural, self.group).trim_end_matches('.').to_owned()
    }

    pub fn is_for_path(&self) -> bool {
        self.plural.starts_with('/')
    }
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
        let roles =
            access.user.as_ref().map(|user| self.incoming_roles(user, &access.namespace, |_| true)).unwrap_or_default();
        let is_missing = |Permission { rule, verb }: &Permission| {
            let request = Attributes { verb, group: rule.group, resource: rule.resource, name: Some("") };
            !roles.iter().any(|role| allows(role.as_deref(), request))
        };
        if !roles.is_empty() && !access.permissions.each().any(|permission| is_missing(&permission)) {
            return Ok(Vec::new());
        }
        match self.ask(Query::Access(access))? {
            Answer::Refused(permissions) => Ok(permissions.into_iter().filter(is_missing).collect()),
            _ => Err(stored::mismatch()),
        }
    }

    /// The cluster's own answer, as it is now.
    pub fn is_allowed(&self, review: &AccessReview) -> Result<bool, Unknown> {
        self.assert_declared(|| Read::Access);
        Ok(matches!(self.ask(Query::AccessReview(Box::new(review.clone())))?, Answer::Allowed(true)))
    }

    /// Whether a binding of the install that `counts` allows the request.
    pub fn install_allows(&self, review: &AccessReview, counts: impl Fn(&Member) -> bool) -> bool {
        let AccessReview { user: Some(user), verb, group, plural, namespace, name } = review else { return false };
        let request = Attributes { verb, group, resource: plural, name: Some(name) };
        self.incoming_roles(user, namespace, counts).iter().any(|role| allows(role.as_deref(), request))
    }

    /// The roles that the install binds to the user. `None` stands for a role whose rules cannot be seen.
    fn incoming_roles(
        &self,
        user: &User,
        namespace: &str,
        counts: impl Fn(&Member) -> bool,
    ) -> Vec<Option<Arc<Object>>> {
        let is_namespaced = !namespace.is_empty();
        let role_bindings = self.incoming_of_kind(kind::ROLE_BINDING, namespace).filter(|_| is_namespaced);
        let bindings = role_bindings.chain(self.incoming_of_kind(kind::CLUSTER_ROLE_BINDING, ""));
        let bindings =
            bindings.filter(|member| member.timing.is_applied() && counts(member)).map(|member| member.keep());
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
fn allows(role: Option<&Object>, request: Attributes<'_>) -> bool {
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
impl Hash for AccessReview {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let username = self.user.as_ref().map(|user| &user.username);
        (username, &self.verb, &self.plural, &self.namespace, &self.name).hash(state);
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
