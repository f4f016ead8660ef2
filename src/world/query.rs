//! Questions about the world, and their answers.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Access, Probe, Response, Right};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object};
use crate::unknown::Unknown;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Get { kind: &'static Kind, namespace: String, name: String, detail: Detail },
    List { kind: &'static Kind, namespace: String, selector: Selector },
    Catalog(&'static Catalog),
    Access(Access),
    Probe(Box<Probe>),
}

/// How much of an object is wanted. A release can name a thousand Secrets of a megabyte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    Whole,
    Keys,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Object(Option<Arc<Object>>),
    Objects(Vec<Arc<Object>>),
    Index(Arc<Index>),
    /// The rights that the user does not have.
    Refused(Vec<Right>),
    Response(Arc<Response>),
}

pub type Reply = Result<Answer, Unknown>;

/// A cluster-wide list that is cut down to what rules need, so that it is cheap to keep and to watch.
#[derive(Debug)]
pub struct Catalog {
    pub name: &'static str,
    pub kind: &'static Kind,
    /// Narrows what the API server sends, as a label selector.
    pub selector: &'static str,
    /// The key to file an object under, and the part of it to keep. `None` leaves it out.
    pub entry: fn(&Object) -> Option<(String, Object)>,
}

/// A catalog's entries by key.
#[derive(Debug, Default)]
pub struct Index(BTreeMap<String, Vec<Arc<Object>>>);

impl Index {
    pub fn insert(&mut self, key: String, entry: Arc<Object>) {
        self.0.entry(key).or_default().push(entry);
    }

    /// Files `object` if it belongs in `catalog`.
    pub fn file(&mut self, catalog: &Catalog, object: &Object) {
        if let Some((key, entry)) = (catalog.entry)(object) {
            self.insert(key, Arc::new(entry));
        }
    }

    /// The entries under `key`, or all.
    pub fn entries(&self, key: Option<&str>) -> impl Iterator<Item = &Arc<Object>> {
        let all = key.is_none().then(|| self.0.values()).into_iter().flatten();
        key.and_then(|key| self.0.get(key)).into_iter().chain(all).flatten()
    }
}

impl Query {
    /// What it reads, as a metric's label.
    pub fn resource(&self) -> &'static str {
        match self {
            Self::Get { kind, .. } | Self::List { kind, .. } => kind.plural,
            Self::Catalog(catalog) => catalog.kind.plural,
            Self::Access(_) => "subjectaccessreviews",
            Self::Probe(_) => "probes",
        }
    }

    /// The answer of an empty cluster.
    pub fn absent(&self) -> Answer {
        match self {
            Self::Get { .. } | Self::Probe(_) => Answer::Object(None),
            Self::List { .. } => Answer::Objects(Vec::new()),
            Self::Catalog(_) => Answer::Index(Arc::default()),
            // No input could say what its own user may do.
            Self::Access(Access { user: None, .. }) => Answer::Refused(Vec::new()),
            Self::Access(access) => Answer::Refused(access.needs.rights().collect()),
        }
    }
}

impl Answer {
    /// Whether it says that something is there. A list never does, since it also says what is not.
    pub fn is_present(&self) -> bool {
        match self {
            Self::Object(object) => object.is_some(),
            Self::Refused(rights) => rights.is_empty(),
            Self::Response(response) => response.failure.is_none(),
            Self::Objects(_) | Self::Index(_) => false,
        }
    }

    pub fn into_objects(self) -> Vec<Arc<Object>> {
        match self {
            Self::Object(object) => object.into_iter().collect(),
            Self::Objects(objects) => objects,
            _ => Vec::new(),
        }
    }
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Catalog {}

impl Hash for Catalog {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Names what was asked for, in a message that says why it is unknown.
impl fmt::Display for Query {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Get { kind, namespace, name, .. } if namespace.is_empty() => {
                write!(formatter, "{} {name}", kind.name)
            }
            Self::Get { kind, namespace, name, .. } => write!(formatter, "{} {namespace}/{name}", kind.name),
            Self::List { kind, namespace, .. } if namespace.is_empty() => write!(formatter, "the {}", kind.plural),
            Self::List { kind, namespace, .. } => write!(formatter, "the {} in {namespace}", kind.plural),
            Self::Catalog(catalog) => write!(formatter, "the {}", catalog.name),
            Self::Probe(probe) => probe.fmt(formatter),
            Self::Access(access) if access.namespace.is_empty() => {
                write!(formatter, "the rights to {}", access.needs.0)
            }
            Self::Access(access) => write!(formatter, "the rights to {} in {}", access.needs.0, access.namespace),
        }
    }
}
