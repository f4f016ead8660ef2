//! What one deployer sends to one cluster.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::collect::items::Item;
use crate::formats::placeholder;
use crate::input::Origin;
use crate::install::{ApplyOptions, Doubt, Member, Owner, Tool};
use crate::k8s::{Object, ObjectKey, kind};

/// A remote cluster, as an Application or a kubeConfig names it. `None` is the cluster that the asker is in.
pub type Destination = Option<Rc<str>>;

#[derive(Default)]
pub struct Batch {
    /// `None` if nothing in the input applies it.
    pub owner: Option<Owner>,
    /// The object that asks for it.
    pub deployer: Option<ObjectKey>,
    pub asker: Option<(Arc<Object>, Origin)>,
    /// The deployer that applies that object.
    pub parent: Option<ObjectKey>,
    pub depends_on: Vec<ObjectKey>,
    pub destination: Destination,
    pub options: ApplyOptions,
    pub skips_hooks: bool,
    pub doubt: Option<Doubt>,
    pub items: Vec<Item>,
    /// What counts as present without being judged, such as the source that `flux bootstrap` makes.
    pub companions: Vec<Item>,
    /// The namespaces that are created unless the cluster has them.
    pub namespaces: Vec<Object>,
    /// The file that it was read from, if nothing asked for it.
    pub loose_file: Option<PathBuf>,
    /// Whether a part of it was not built or not followed.
    pub is_incomplete: bool,
    /// Whether the repository has deployers, and none of them applies it.
    pub is_unapplied: bool,
    /// The namespaces that get objects of which nothing is known, such as those of a remote chart.
    pub unrendered: Vec<String>,
}

impl Batch {
    pub fn of_items(destination: &Destination, items: Vec<Item>) -> Self {
        Self { destination: destination.clone(), items, ..Self::default() }
    }

    pub fn tool(&self) -> Tool {
        self.owner.as_ref().map_or(Tool::Files, |owner| owner.tool)
    }

    /// Whether the cluster may get objects from it that its items do not show. Those of a remote chart are not meant.
    pub fn may_bring_more(&self) -> bool {
        let is_unnamed = |member: &Member| member.key.is(kind::NAMESPACE) && placeholder::is_in_text(&member.key.name);
        let is_built_in_doubt = self.doubt.is_some() && self.owner.is_some() && self.unrendered.is_empty();
        self.is_incomplete
            || (!self.is_unapplied && (is_built_in_doubt || self.items.iter().filter_map(Item::member).any(is_unnamed)))
    }

    /// The first doubt is the one that is shown.
    pub fn doubt(&mut self, doubt: impl Into<Doubt>) {
        self.doubt.get_or_insert_with(|| doubt.into());
    }

    pub fn create_namespace(&mut self, name: &str, labels: &Value) {
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}});
        self.namespaces.push(Object::new(namespace, ""));
    }
}
