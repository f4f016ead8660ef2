//! Decides what the audience of a review may learn. Every query passes here, and nothing else can reach the cluster.
//!
//! The decision rests on the query alone, so a refusal reads the same whether the object exists or not.

use crate::k8s::{Kind, User, kind};
use crate::unknown::{Cause, Unknown};
use crate::world::{Access, AccessReview, Answer, Audience, Query, Reply, World};

/// The kinds that tell only what the cluster offers to everyone.
const PUBLIC_KINDS: [&Kind; 6] =
    [kind::CRD, kind::CSI_DRIVER, kind::INGRESS_CLASS, kind::PRIORITY_CLASS, kind::RUNTIME_CLASS, kind::STORAGE_CLASS];
/// What a pod can name, and so what its author can find out by running it.
const NAMED_BY_PODS: [&Kind; 4] = [kind::CLAIM, kind::CONFIG_MAP, kind::SECRET, kind::SERVICE_ACCOUNT];

/// A fact about the whole cluster that takes no permission. `docs/security.md` lists them all.
///
/// A rule that reads for one of these tells that fact, and nothing else of the objects. It never reads at a place
/// that the install has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PublicFact {
    /// The versions of the controllers that act on a namespace. Even an unknown caller may learn this one.
    ControllerVersion,
    /// Whether such a controller can do its work: its permissions, and whether its namespace would take its pods.
    ControllerAbility,
    /// How much room the nodes have left, and whether an autoscaler may add more.
    NodeCapacity,
    /// Which of the cluster's webhooks and policies cover a write, and whether they answer.
    Webhooks,
    /// An add-on's counterpart of a class, such as a ClusterIssuer or an APIService.
    Classes,
    /// Whatever the operator's own preconditions ask about.
    Configured,
}

/// What a query reads, as RBAC would put it.
#[derive(Clone, Copy)]
struct Target<'a> {
    verb: &'static str,
    kind: &'a Kind,
    namespace: &'a str,
    name: &'a str,
}

pub fn is_public(kind: &Kind) -> bool {
    PUBLIC_KINDS.iter().any(|public| is_same(public, kind))
}

fn is_same(first: &Kind, second: &Kind) -> bool {
    first.plural == second.plural && first.group() == second.group()
}

impl World<'_> {
    pub(in crate::world) fn ask(&self, query: Query) -> Reply {
        self.in_time()?;
        self.permit(&query)?;
        self.lookups.ask(query)
    }

    /// Fails unless the audience may get that object.
    pub fn require_reader(&self, kind: &Kind, namespace: &str, name: &str) -> Result<(), Unknown> {
        self.require(Target { verb: "get", kind, namespace, name })
    }

    /// Fails unless the audience may list that kind. An empty `namespace` stands for all.
    pub fn require_lister(&self, kind: &Kind, namespace: &str) -> Result<(), Unknown> {
        self.require(Target { verb: "list", kind, namespace, name: "" })
    }

    /// Whether a message may show more of an object than was asked about, such as a near miss among its keys.
    ///
    /// An empty `name` stands for the names of all objects of the kind.
    pub fn may_show(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        // The role `view` reads Events and reports, and no Secret.
        let is_secret = kind == kind::SECRET;
        let target = Target { verb: if name.is_empty() { "list" } else { "get" }, kind, namespace, name };
        let may = !(is_secret && self.request.audience == Audience::Namespace) && self.require(target).is_ok();
        if may && is_secret {
            self.note_private();
        }
        may
    }

    fn permit(&self, query: &Query) -> Result<(), Unknown> {
        if self.request.audience == Audience::AccountHolder {
            return Ok(());
        }
        let list = |kind, namespace| Target { verb: "list", kind, namespace, name: "" };
        let target = match query {
            Query::Get { kind, namespace, name, .. } | Query::Live { kind, namespace, name } => {
                Target { verb: "get", kind, namespace, name }
            }
            Query::List { kind, namespace, .. } => list(kind, namespace),
            Query::Catalog(catalog) => list(catalog.kind, ""),
            Query::Excerpt { catalog, namespace, .. } => list(catalog.kind, namespace),
            // What an account may do is written in its bindings.
            Query::Access(Access { namespace, .. }) if namespace.is_empty() => list(kind::CLUSTER_ROLE_BINDING, ""),
            Query::Access(Access { namespace, .. }) => list(kind::ROLE_BINDING, namespace),
            Query::Discovery { .. } | Query::OpenApi { .. } | Query::CrdSchemas { .. } | Query::Probe(_) => {
                return self.require_known_caller();
            }
            Query::AccessReview(review) if review.user.as_deref().is_none_or(|user| self.can_ask_as(user)) => {
                return self.require_known_caller();
            }
            Query::AccessReview(review) if review.namespace.is_empty() => list(kind::CLUSTER_ROLE_BINDING, ""),
            Query::AccessReview(review) => list(kind::ROLE_BINDING, &review.namespace),
            Query::DryRun(_) => return Err(withheld("only the command line may ask that")),
        };
        if self.public_fact.is_some_and(|fact| self.takes(fact, query, target)) {
            return if self.public_fact == Some(PublicFact::ControllerVersion) {
                Ok(())
            } else {
                self.require_known_caller()
            };
        }
        let is_node_catalog = matches!(query, Query::Catalog(catalog) if catalog.kind == kind::NODE);
        let is_own_access = matches!(query, Query::Access(Access { user: Some(user), .. }) if self.can_ask_as(user));
        if is_node_catalog || is_own_access || self.is_named_by_write(target) {
            return self.require_known_caller();
        }
        self.require(target)
    }

    /// Whether it takes that query to tell `fact`.
    fn takes(&self, fact: PublicFact, query: &Query, Target { verb, kind, namespace, .. }: Target<'_>) -> bool {
        let is_access = matches!(query, Query::Access(_));
        let is_one_of = |kinds: &[&Kind]| kinds.contains(&kind);
        match fact {
            PublicFact::ControllerVersion => is_access || (verb, kind) == ("list", kind::DEPLOYMENT),
            PublicFact::ControllerAbility if is_access => namespace == self.request.namespace,
            PublicFact::ControllerAbility => is_one_of(&[kind::NAMESPACE, kind::LIMIT_RANGE, kind::RESOURCE_QUOTA]),
            PublicFact::NodeCapacity => is_one_of(&[kind::POD, kind::CONFIG_MAP, kind::DEPLOYMENT]),
            PublicFact::Webhooks => {
                kind.group() == kind::MUTATING_WEBHOOKS.group() || is_one_of(&[kind::SERVICE, kind::ENDPOINT_SLICE])
            }
            PublicFact::Classes => {
                let is_class = kind.is_named_like_a_class() || kind.name == "SecurityContextConstraints";
                (kind.is_custom() && is_class && namespace.is_empty()) || (verb, kind) == ("get", kind::API_SERVICE)
            }
            PublicFact::Configured => kind != kind::SECRET || (verb == "get" && namespace == self.request.namespace),
        }
    }

    /// Everyone may ask what they themselves may do, and so may a pod.
    fn can_ask_as(&self, user: &User) -> bool {
        let is_own_account = || user.username.starts_with(&User::account_name(&self.request.namespace, ""));
        self.request.requester() == Some(user) || (self.request.writes_workload && is_own_account())
    }

    /// The API server has let the requester write here, and a pod could mount what it names.
    fn is_named_by_write(&self, Target { verb, kind, namespace, name }: Target<'_>) -> bool {
        let own = &self.request.namespace;
        let is_mountable = self.request.writes_workload && namespace == own && NAMED_BY_PODS.contains(&kind);
        verb == "get" && (is_mountable || (kind == kind::NAMESPACE && name == own))
    }

    fn require(&self, target: Target<'_>) -> Result<(), Unknown> {
        self.require_known_caller()?;
        let Target { verb, kind, name, .. } = target;
        if is_public(kind) {
            return Ok(());
        }
        // RBAC takes a Namespace to lie in itself.
        let namespace = if kind == kind::NAMESPACE { name } else { target.namespace };
        let is_own_namespace = !namespace.is_empty() && namespace == self.request.namespace;
        let who = match &self.request.audience {
            Audience::AccountHolder => return Ok(()),
            Audience::Namespace if is_own_namespace => return Ok(()),
            Audience::Namespace | Audience::Anyone => "the readers of this namespace",
            Audience::Requester(user) => {
                let may = |name: &str| -> Result<bool, Unknown> {
                    let review = AccessReview::new(Some(user.clone()), verb, kind, namespace, name);
                    Ok(matches!(self.lookups.ask(Query::AccessReview(Box::new(review)))?, Answer::Allowed(true)))
                };
                // One answer for the whole kind serves the hundreds of objects that a release can name.
                if may("")? || (!name.is_empty() && may(name)?) {
                    if !is_own_namespace {
                        self.note_private();
                    }
                    return Ok(());
                }
                "the requester"
            }
        };
        let what = match namespace {
            "" => format!("{} across the cluster", kind.resource()),
            _ if kind == kind::NAMESPACE => format!("namespace {namespace}"),
            _ => format!("{} in namespace {namespace}", kind.resource()),
        };
        Err(withheld(format!("{who} may not {verb} {what}")))
    }

    fn require_known_caller(&self) -> Result<(), Unknown> {
        match self.request.audience {
            Audience::Anyone => Err(withheld("the caller has not shown itself to be the API server")),
            Audience::AccountHolder | Audience::Requester(_) | Audience::Namespace => Ok(()),
        }
    }

    fn note_private(&self) {
        self.lookups.private_answers.update(|count| count + 1);
    }
}

fn withheld(reason: impl std::fmt::Display) -> Unknown {
    Unknown::new(Cause::Withheld, reason)
}
