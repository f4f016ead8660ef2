//! All the I/O that a rule can cause, and the answers to it.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Access, AccessReview, AnyCatalog, DryRun, DryRunResult, Index, LiveObject, Permission, Probe, Response};
use crate::k8s::schema::Schemas;
use crate::k8s::{Kind, Object, kind};
use crate::unknown::{Cause, Unknown};

/// In each of these an empty `namespace` stands for the whole cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Get {
        kind: Kind,
        namespace: String,
        name: String,
        detail: Detail,
    },
    /// An object that the install writes, with its `managedFields`.
    Live {
        kind: Kind,
        namespace: String,
        name: String,
    },
    List {
        kind: Kind,
        namespace: String,
        selector: String,
        detail: Detail,
    },
    Catalog(&'static AnyCatalog),
    /// The entries of a catalog that lie in one namespace, or that match a field selector.
    Excerpt {
        catalog: &'static AnyCatalog,
        namespace: String,
        fields: String,
    },
    /// What the API server serves at `version`, `api/v1`, `apis/GROUP` or `apis/GROUP/VERSION`.
    Discovery {
        path: String,
    },
    /// The schemas of `api/v1` or `apis/GROUP/VERSION`.
    OpenApi {
        path: String,
    },
    CrdSchemas {
        name: String,
    },
    Access(Access),
    AccessReview(Box<AccessReview>),
    Probe(Box<Probe>),
    /// Only the source of a command answers it.
    DryRun(Box<DryRun>),
}

/// How much of an object is wanted. A release can name a thousand Secrets of a megabyte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    Whole,
    Keys,
    /// Its labels, annotations and conditions. A CRD's schema can take a megabyte too.
    Status,
    /// A list of these, or of names, has the API server leave out the rest.
    Metadata,
    Name,
}

impl Detail {
    pub fn of(self, object: Object) -> Object {
        match self {
            Self::Whole | Self::Metadata => object,
            Self::Keys => object.keys_only(),
            Self::Status => object.status_only(),
            Self::Name => object.name_only(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    Object(Option<Arc<Object>>),
    Live(Option<LiveObject>),
    Schemas(Option<Arc<Schemas>>),
    Objects(Vec<Arc<Object>>),
    Index(Arc<Index>),
    /// The permissions that the user does not have.
    Refused(Vec<Permission>),
    Allowed(bool),
    Response(Arc<Response>),
    DryRun(DryRunResult),
}

pub type Reply = Result<Answer, Unknown>;

impl Query {
    /// What it reads, as a metric's label.
    pub fn resource(&self) -> Cow<'static, str> {
        match self {
            Self::Get { kind, .. } | Self::Live { kind, .. } | Self::List { kind, .. } => kind.plural.clone(),
            Self::CrdSchemas { .. } => kind::CRD.plural.clone(),
            Self::OpenApi { .. } => "openapi".into(),
            Self::Catalog(catalog) | Self::Excerpt { catalog, .. } => catalog.kind.plural.clone(),
            Self::Discovery { .. } => "discovery".into(),
            Self::Access(_) | Self::AccessReview(_) => "subjectaccessreviews".into(),
            Self::Probe(_) => "probes".into(),
            Self::DryRun(_) => "dryruns".into(),
        }
    }

    /// Whether no Role in an ordinary namespace allows it.
    pub fn is_beyond_tenants(&self) -> bool {
        match self {
            Self::Get { namespace, .. }
            | Self::Live { namespace, .. }
            | Self::List { namespace, .. }
            | Self::Excerpt { namespace, .. } => namespace.is_empty() || namespace == "kube-system",
            Self::Catalog(_) | Self::CrdSchemas { .. } | Self::Access(_) | Self::AccessReview(_) => true,
            Self::Discovery { .. } | Self::OpenApi { .. } | Self::Probe(_) | Self::DryRun(_) => false,
        }
    }

    /// The answer where there is no cluster, and the input is not said to be complete.
    pub fn not_in_input(&self) -> Unknown {
        let is_list = matches!(self, Self::List { .. } | Self::Catalog(_) | Self::Excerpt { .. });
        let extent = if is_list { ", or not all of them" } else { "" };
        Unknown::new(Cause::NotInInput, format!("{self}: not in the input{extent}"))
    }

    /// The answer of an empty cluster.
    pub fn absent(&self) -> Answer {
        match self {
            Self::Get { .. } | Self::Discovery { .. } | Self::Probe(_) | Self::DryRun(_) => Answer::Object(None),
            Self::Live { .. } => Answer::Live(None),
            Self::OpenApi { .. } | Self::CrdSchemas { .. } => Answer::Schemas(None),
            Self::List { .. } => Answer::Objects(Vec::new()),
            Self::Catalog(_) | Self::Excerpt { .. } => Answer::Index(Arc::default()),
            // No input could say what its own user may do.
            Self::Access(Access { user: None, .. }) => Answer::Refused(Vec::new()),
            Self::Access(access) => Answer::Refused(access.permissions.each().collect()),
            Self::AccessReview(_) => Answer::Allowed(false),
        }
    }
}

impl Answer {
    /// Whether it says that something is there. A list never does, since it also says what is not.
    pub fn is_present(&self) -> bool {
        match self {
            Self::Object(object) => object.is_some(),
            Self::Live(object) => object.is_some(),
            Self::Schemas(schemas) => schemas.is_some(),
            Self::Refused(permissions) => permissions.is_empty(),
            Self::Allowed(is_allowed) => *is_allowed,
            Self::Response(response) => response.failure.is_none(),
            Self::Objects(_) | Self::Index(_) | Self::DryRun(_) => false,
        }
    }
}

/// Names what was asked for, in a message that says why it is unknown.
impl fmt::Display for Query {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Get { kind, namespace, name, .. } | Self::Live { kind, namespace, name } if namespace.is_empty() => {
                write!(formatter, "{} {name}", kind.name)
            }
            Self::Get { kind, namespace, name, .. } | Self::Live { kind, namespace, name } => {
                write!(formatter, "{} {namespace}/{name}", kind.name)
            }
            Self::List { kind, namespace, .. } if namespace.is_empty() => write!(formatter, "the {}", kind.resource()),
            Self::List { kind, namespace, .. } => write!(formatter, "the {} in {namespace}", kind.resource()),
            Self::Catalog(catalog) => write!(formatter, "the {}", catalog.name),
            Self::Excerpt { catalog, namespace, fields } if namespace.is_empty() => {
                write!(formatter, "the {} with {fields}", catalog.name)
            }
            Self::Excerpt { catalog, namespace, .. } => write!(formatter, "the {} in {namespace}", catalog.name),
            Self::Discovery { path } if path == "version" => formatter.write_str("the version of the cluster"),
            Self::Discovery { path } => write!(formatter, "the kinds under /{path}"),
            Self::OpenApi { path } => write!(formatter, "the schemas under /openapi/v3/{path}"),
            Self::CrdSchemas { name } => write!(formatter, "{} {name}", kind::CRD.name),
            Self::AccessReview(review) => write!(formatter, "the permission to {} {}", review.verb, review.resource()),
            Self::Probe(probe) => probe.fmt(formatter),
            Self::DryRun(write) => write.fmt(formatter),
            Self::Access(Access { permissions, namespace, .. }) if namespace.is_empty() => {
                write!(formatter, "the permissions to {}", permissions.purpose)
            }
            Self::Access(Access { permissions, namespace, .. }) => {
                write!(formatter, "the permissions to {} in {namespace}", permissions.purpose)
            }
        }
    }
}
