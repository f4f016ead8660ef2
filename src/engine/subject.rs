//! What is under review: one object, or a Helm release with the objects in it.

use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::skips::Skips;
use crate::helm::{self, Release};
use crate::k8s::selector::Selector;
use crate::k8s::{Object, kind};
use crate::rules::View;
use crate::unknown::Unknown;
use crate::world::Facts;

/// A release around a single object is read outside the server's memory budget, so it has to be small.
const MAX_ENCLOSING_BYTES: usize = 8 << 20;

pub struct Subject {
    pub(super) main: Part,
    /// The objects of a release that are judged with it.
    pub(super) members: Vec<Part>,
    pub(super) scope: Option<Scope>,
    enclosing: OnceLock<Option<Scope>>,
}

/// The object that an update replaces.
#[derive(Clone)]
pub enum Previous {
    None,
    Given(Arc<Object>),
    /// Whatever the cluster holds under that name.
    Stored,
}

pub(super) struct Part {
    pub object: Arc<Object>,
    pub previous: Previous,
    release: Option<Arc<Release>>,
    is_in_stream: bool,
    views: OnceLock<Vec<View>>,
}

/// What a Helm release means for the objects in it.
pub(super) struct Scope {
    pub release: Arc<Release>,
    pub skips: Skips,
    pub is_rollback: bool,
}

impl Subject {
    pub fn new(object: Arc<Object>, previous: Previous) -> Result<Self, Unknown> {
        if !helm::is_storage(&object) {
            return Ok(Self::of(Part::new(object, previous)));
        }
        let mut scope = Scope::of(&object)?;
        scope.skips.add_annotation(&object);
        let reference = scope.release.reference();
        let stand_in = json!({"kind": reference.kind, "metadata": {"name": reference.name}});
        let mut main = Part::new(Arc::new(Object::new(stand_in, &reference.namespace)), Previous::None);
        main.release = Some(scope.release.clone());
        let entries = scope.release.objects.entries().iter().filter(|entry| View::is_judged_in_release(entry));
        let members = entries.map(|entry| Part::new(entry.read(), Previous::Stored)).collect();
        Ok(Self { members, scope: Some(scope), ..Self::of(main) })
    }

    /// Has the object judged as a part of a release would be, if the cluster that it goes to is known.
    pub fn in_stream(mut self, is_cluster_known: bool) -> Self {
        self.main.is_in_stream = is_cluster_known;
        self
    }

    fn of(main: Part) -> Self {
        Self { main, members: Vec::new(), scope: None, enclosing: OnceLock::new() }
    }

    /// The release that Helm is applying this object for. Its Secret is written before any of its objects.
    pub(super) fn enclosing_release(&self, facts: Facts<'_>) -> Option<&Scope> {
        let object = &self.main.object;
        let namespace = match object.annotation("meta.helm.sh/release-namespace") {
            "" if object.annotation("helm.sh/hook").is_empty() => return None,
            "" => object.namespace(),
            namespace => namespace,
        };
        let pending = ["pending-install", "pending-upgrade", "pending-rollback"];
        let selector = Selector::of("owner", &["helm"]).and("status", &pending);
        let mut stored = facts.stored().list(kind::SECRET, namespace, selector).complete().ok()?;
        let find = || {
            stored.sort_by_key(|secret| std::cmp::Reverse(secret.label("version").parse::<u64>().ok()));
            let readable = stored.iter().filter(|secret| helm::unpacked_size(secret) <= MAX_ENCLOSING_BYTES);
            let mut scopes = readable.filter_map(|secret| Scope::of(secret).ok());
            scopes.find(|scope| scope.release.objects.contains(object.kind(), object.namespace(), object.name()))
        };
        self.enclosing.get_or_init(find).as_ref()
    }
}

impl Scope {
    fn of(storage: &Object) -> Result<Self, Unknown> {
        let release = Arc::new(Release::decode(storage)?);
        Ok(Self {
            skips: Skips::of_release(&release),
            release,
            is_rollback: storage.label("status") == "pending-rollback",
        })
    }
}

impl Part {
    pub fn new(object: Arc<Object>, previous: Previous) -> Self {
        Self { object, previous, release: None, is_in_stream: false, views: OnceLock::new() }
    }

    /// Parsed once, however many rounds the review takes.
    pub fn views(&self, facts: Facts<'_>) -> Result<&[View], Unknown> {
        if let Some(views) = self.views.get() {
            return Ok(views);
        }
        let mut views = facts.ledger.live(|| match &self.release {
            Some(release) => View::of_release(release, facts),
            None => View::of_object(&self.object, facts),
        })?;
        views.extend(self.is_in_stream.then(|| View::in_stream(&self.object)).flatten());
        Ok(self.views.get_or_init(|| views))
    }

    pub fn old(&self, facts: Facts<'_>) -> Result<Option<Arc<Object>>, Unknown> {
        let object = &self.object;
        match (&self.previous, View::updated_kind(object)) {
            (Previous::Given(old), _) => Ok(Some(old.clone())),
            (Previous::Stored, Some(kind)) => {
                facts.ledger.live(|| facts.stored().get(kind, object.namespace(), object.name()))
            }
            _ => Ok(None),
        }
    }
}
