//! What the roles of an install let its pods create: where, from which step on, and through which pods.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::{Wanted, own_sets};
use crate::formats::json::Json;
use crate::install::{Install, Member, ObjectSet, Step};
use crate::k8s::rbac::Attributes;
use crate::k8s::{Kind, Object, ObjectKey, Workload, kind, selector};
use crate::model::pod::needs::{self, Need};

/// The default roles that may create Secrets and ConfigMaps.
const WRITING_ROLES: [&str; 3] = ["cluster-admin", "admin", "edit"];
/// The ends of the names of Flux's and Argo CD's accounts. They apply what the repository holds, and no more.
const DEPLOYER_ACCOUNTS: [&str; 10] = [
    "argocd-application-controller",
    "argocd-applicationset-controller",
    "argocd-server",
    "helm-controller",
    "image-automation-controller",
    "image-reflector-controller",
    "kustomize-controller",
    "notification-controller",
    "source-controller",
    "source-watcher",
];

/// A ServiceAccount's namespace and name.
type Account = (String, String);

#[derive(Default)]
pub struct Grants {
    bindings: Vec<Binding>,
    /// The workloads that run as each account.
    actors: HashMap<Account, Vec<Actor>>,
    /// The accounts that the install creates.
    own_accounts: HashSet<Account>,
}

struct Binding {
    /// `None` for a ClusterRoleBinding.
    namespace: Option<String>,
    /// The step by which both the binding and its role exist.
    step: Step,
    rules: Arc<[Value]>,
    accounts: Vec<Account>,
    /// Whether it is for a whole group of ServiceAccounts.
    is_for_any_pod: bool,
}

struct Actor {
    step: Step,
    /// Without any of these, none of its containers starts.
    blocked_by: Vec<Need>,
}

impl Grants {
    pub fn of(install: &Install) -> Arc<Self> {
        install.members.summary("grants", || Self::in_sets(&own_sets(install).collect::<Vec<_>>()))
    }

    fn in_sets(object_sets: &[&ObjectSet]) -> Self {
        let mut grants = Self::default();
        let mut roles = HashMap::new();
        for member in all_of(object_sets, kind::ROLE_BINDING).chain(all_of(object_sets, kind::CLUSTER_ROLE_BINDING)) {
            grants.bindings.extend(Binding::of(member, object_sets, &mut roles));
        }
        for member in all_of(object_sets, kind::SERVICE_ACCOUNT) {
            grants.own_accounts.insert((member.key.namespace.clone(), member.key.name.clone()));
        }
        let workloads =
            Workload::kinds().filter(|_| !grants.bindings.is_empty()).flat_map(|kind| all_of(object_sets, kind));
        for member in workloads.collect::<Vec<_>>() {
            let object = member.read();
            let workload = Workload::of(&object).filter(|workload| workload.replicas() > 0);
            if let Some((workload, step)) = workload.zip(member.timing.steps.first().cloned()) {
                let account = (object.namespace().to_owned(), workload.service_account().to_owned());
                grants
                    .actors
                    .entry(account)
                    .or_default()
                    .push(Actor { step, blocked_by: needs::blocking(workload.pod()) });
            }
        }
        grants
    }

    /// Whether anyone may create or change some object of that kind.
    pub fn allow_any(&self, kind: &Kind) -> bool {
        let is_for_pods = |binding: &&Binding| binding.is_for_any_pod || binding.accounts_for(kind).next().is_some();
        self.bindings.iter().filter(is_for_pods).any(|it| it.rules.iter().any(|rule| permits(rule, kind, None, true)))
    }

    /// `is_delegated` tells whether a custom resource names an account, for the pods that its operator makes.
    pub fn allow(&self, wanted: &Wanted<'_>, is_delegated: impl Fn(&str) -> bool) -> bool {
        let can_act = |account: &Account| {
            let mut actors = self.actors.get(account).into_iter().flatten().peekable();
            let is_run_by_others = actors.peek().is_none() && !self.own_accounts.contains(account);
            is_run_by_others || is_delegated(&account.1) || actors.any(|actor| actor.can_make(&account.0, wanted))
        };
        self.bindings.iter().any(|binding| {
            binding.namespace.as_ref().is_none_or(|namespace| namespace == wanted.namespace)
                && binding.step <= *wanted.by
                && binding.rules.iter().any(|rule| permits(rule, wanted.kind, Some(wanted.name), wanted.exists))
                && (binding.is_for_any_pod || binding.accounts_for(wanted.kind).any(can_act))
        })
    }
}

impl Binding {
    /// Argo CD fills in its own Secrets, with a role in its own namespace.
    fn accounts_for(&self, kind: &Kind) -> impl Iterator<Item = &Account> {
        let is_for_own_use = self.namespace.is_some() && !kind.is_custom();
        let is_deployer = |name: &str| DEPLOYER_ACCOUNTS.iter().any(|ending| name.ends_with(ending));
        self.accounts.iter().filter(move |(_, name)| is_for_own_use || !is_deployer(name))
    }

    /// `None` if it lets no pod write anything, as far as can be seen.
    fn of(member: &Member, object_sets: &[&ObjectSet], known: &mut HashMap<ObjectKey, Arc<[Value]>>) -> Option<Self> {
        let binding = member.read();
        let mut step = member.timing.steps.first()?.clone();
        let name = binding.at("roleRef.name").text();
        let is_role = binding.at("roleRef.kind") == "Role";
        let (role_kind, namespace) = if is_role { (kind::ROLE, binding.namespace()) } else { (kind::CLUSTER_ROLE, "") };
        let roles = object_sets.iter().flat_map(|objects| objects.named(role_kind, namespace, name));
        let first_role =
            roles.filter_map(|role| Some((role.timing.steps.first()?, role))).min_by_key(|(step, _)| *step);
        let rules = match first_role {
            Some((role_step, role)) => {
                step = step.max(role_step.clone());
                known.entry(role.key.clone()).or_insert_with(|| rules_of(&role.read(), object_sets).into()).clone()
            }
            None if !is_role && WRITING_ROLES.contains(&name) => {
                [serde_json::json!({"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]})].into()
            }
            None => return None,
        };

        let subjects = binding["subjects"].items();
        let account_of = |subject: &Value| {
            (subject["namespace"].text_or(binding.namespace()).to_owned(), subject["name"].text().to_owned())
        };
        Some(Self {
            namespace: binding.is(kind::ROLE_BINDING).then(|| binding.namespace().to_owned()),
            step,
            rules,
            accounts: subjects.iter().filter(|subject| subject["kind"] == "ServiceAccount").map(account_of).collect(),
            is_for_any_pod: subjects.iter().any(|subject| subject["name"].text().starts_with("system:serviceaccount")),
        })
    }
}

impl Actor {
    /// A pod cannot make what it needs in order to start.
    fn can_make(&self, own_namespace: &str, wanted: &Wanted<'_>) -> bool {
        let is_wanted = |need: &Need| need.kind == wanted.kind && need.name == wanted.name;
        let shares_scope = wanted.namespace.is_empty() || wanted.namespace == own_namespace;
        self.step <= *wanted.by && !(shares_scope && self.blocked_by.iter().any(is_wanted))
    }
}

fn all_of<'a>(object_sets: &'a [&'a ObjectSet], kind: &'a Kind) -> impl Iterator<Item = &'a Member> {
    object_sets.iter().flat_map(move |objects| objects.of_kind(kind, ""))
}

/// An aggregated ClusterRole has the rules of the ClusterRoles that it selects.
fn rules_of(role: &Object, object_sets: &[&ObjectSet]) -> Vec<Value> {
    let selectors = role.at("aggregationRule.clusterRoleSelectors").items();
    if selectors.is_empty() {
        return role["rules"].items().to_vec();
    }
    let is_selected =
        |other: &Arc<Object>| selectors.iter().any(|labels| selector::selects(labels, other.labels(), |_| true));
    let selected = all_of(object_sets, kind::CLUSTER_ROLE).map(Member::keep).filter(is_selected);
    selected.flat_map(|other| other["rules"].items().to_vec()).collect()
}

fn permits(rule: &Value, kind: &Kind, name: Option<&str>, exists: bool) -> bool {
    let verbs: &[&str] = if exists { &["create", "patch", "update"] } else { &["create"] };
    let request = |verb| Attributes { verb, group: kind.group(), resource: &kind.plural, name };
    // A controller that may do anything still makes no class unless it is meant to.
    let is_meant =
        !kind.is_cluster_scoped() || rule["resources"].items().iter().any(|resource| *resource == *kind.plural);
    is_meant && verbs.iter().any(|verb| request(verb).are_allowed_by(rule))
}
