//! Objects that arrive together, found by their identity.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use super::{ChartRelease, Neighbour, Summaries, Timing};
use crate::formats::json::Json;
use crate::formats::json::tree::{self, Budget};
use crate::k8s::{Kind, Object, ObjectKey};
use crate::unknown::{Cause, Unknown};

/// The positions of the members, by namespace and then by name.
type Positions = BTreeMap<String, BTreeMap<String, Vec<usize>>>;

#[derive(Default)]
pub struct ObjectSet {
    members: Vec<Member>,
    /// By the name of the kind. Members of several groups can share one entry.
    by_kind: BTreeMap<String, Positions>,
    summaries: Summaries,
}

#[derive(Clone)]
pub struct Member {
    pub key: ObjectKey,
    pub api_version: Box<str>,
    pub timing: Timing,
    pub neighbour: Option<Neighbour>,
    /// The charts that an Application installs, if they were read with its repository at hand.
    pub charts: Option<Arc<[ChartRelease]>>,
    /// The object as JSON text, which takes a tenth of the memory of its tree. `None` if it came as a tree.
    json: Option<Arc<str>>,
    tree: OnceLock<Arc<Object>>,
}

/// The objects that were found, which may not be all that there are.
pub struct Listing<T = Arc<Object>> {
    pub found: Vec<T>,
    pub gap: Option<Unknown>,
}

impl ObjectSet {
    pub fn of_one(object: Arc<Object>) -> Self {
        let mut set = Self::default();
        set.add_tree(object, Timing::main());
        set
    }

    /// Returns the member's position.
    pub fn add(&mut self, object: &Object, timing: Timing) -> usize {
        self.push(Member::of(object, timing))
    }

    /// Like [`Self::add`], for an object whose tree is kept anyway.
    pub fn add_tree(&mut self, object: Arc<Object>, timing: Timing) -> usize {
        let (key, api_version) = (object.key(), object["apiVersion"].text().into());
        self.push(Member { key, api_version, timing, neighbour: None, charts: None, json: None, tree: object.into() })
    }

    pub fn push(&mut self, member: Member) -> usize {
        let position = self.members.len();
        let ObjectKey { kind, namespace, name, .. } = &member.key;
        let names = self.by_kind.entry(kind.clone()).or_default().entry(namespace.clone()).or_default();
        names.entry(name.clone()).or_default().push(position);
        self.members.push(member);
        position
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The members that the install creates, with their positions.
    pub fn applied(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(_, member)| member.timing.is_applied())
    }

    /// Every member of that identity. A chart can have one as a hook and another in its manifest.
    pub fn named<'a>(
        &'a self,
        kind: &'a Kind,
        namespace: &str,
        name: &str,
    ) -> impl Iterator<Item = &'a Member> + use<'a> {
        self.in_group(kind.group(), self.positions(&kind.name, namespace, name))
    }

    pub fn with_key<'a>(&'a self, key: &'a ObjectKey) -> impl Iterator<Item = &'a Member> {
        self.in_group(&key.group, self.positions(&key.kind, &key.namespace, &key.name))
    }

    pub fn creates(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        self.named(kind, namespace, name).any(|member| member.timing.is_applied())
    }

    pub fn has_kind(&self, kind: &Kind) -> bool {
        self.by_kind.contains_key(&*kind.name)
    }

    /// The members of a kind. An empty `namespace` stands for all.
    pub fn of_kind<'a>(&'a self, kind: &'a Kind, namespace: &'a str) -> impl Iterator<Item = &'a Member> {
        self.namesakes(kind, namespace).flat_map(|positions| self.in_group(kind.group(), positions))
    }

    /// The object that the install leaves under that name.
    pub fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Arc<Object>>, Unknown> {
        agreed(self.named(kind, namespace, name), |member| Some(member.keep()))
    }

    /// What `select` makes of each object of a kind. An empty `namespace` stands for all.
    pub fn list<T: PartialEq>(
        &self,
        kind: &Kind,
        namespace: &str,
        select: impl Fn(&Member) -> Option<T>,
    ) -> Listing<T> {
        let mut listing = Listing { found: Vec::new(), gap: None };
        for positions in self.namesakes(kind, namespace) {
            match agreed(self.in_group(kind.group(), positions), &select) {
                Ok(selected) => listing.found.extend(selected),
                Err(ambiguity) => listing.gap = Some(ambiguity),
            }
        }
        listing
    }

    /// What `summarise` makes of the set, worked out once for each `name`.
    pub fn summary<T: Any + Send + Sync>(&self, name: &'static str, summarise: impl FnOnce() -> T) -> Arc<T> {
        self.summaries.get(name, summarise)
    }

    fn positions(&self, kind: &str, namespace: &str, name: &str) -> &[usize] {
        let positions = self.by_kind.get(kind).and_then(|namespaces| namespaces.get(namespace)?.get(name));
        positions.map_or(&[], Vec::as_slice)
    }

    fn namesakes<'a>(&'a self, kind: &Kind, namespace: &'a str) -> impl Iterator<Item = &'a [usize]> + use<'a> {
        let namespaces = self.by_kind.get(&*kind.name);
        let all = namespaces.filter(|_| namespace.is_empty()).into_iter().flat_map(BTreeMap::values);
        let one = namespaces.filter(|_| !namespace.is_empty()).and_then(|namespaces| namespaces.get(namespace));
        all.chain(one).flat_map(BTreeMap::values).map(Vec::as_slice)
    }

    fn in_group<'a>(&'a self, group: &'a str, positions: &'a [usize]) -> impl Iterator<Item = &'a Member> {
        positions.iter().map(|&position| &self.members[position]).filter(move |member| member.key.group == group)
    }
}

/// What `select` makes of the last version of one object. It is unknown if one step brings versions that disagree.
fn agreed<'a, T: PartialEq>(
    namesakes: impl Iterator<Item = &'a Member>,
    select: impl Fn(&Member) -> Option<T>,
) -> Result<Option<T>, Unknown> {
    let namesakes: Vec<&Member> = namesakes.collect();
    let Some(last_step) = namesakes.iter().filter_map(|member| member.timing.steps.last()).max() else {
        return Ok(None);
    };
    let mut versions = namesakes.iter().filter(|member| member.timing.steps.last() == Some(last_step));
    let Some(first) = versions.next() else { return Ok(None) };
    let selected = select(first);
    if versions.all(|other| select(other) == selected) {
        return Ok(selected);
    }
    Err(Unknown::new(Cause::Ambiguous, format!("{} is defined more than once, in different ways", first.key)))
}

impl Index<usize> for ObjectSet {
    type Output = Member;

    fn index(&self, position: usize) -> &Member {
        &self.members[position]
    }
}

impl Member {
    pub fn of(object: &Object, timing: Timing) -> Self {
        let json = Some(object.to_string().into());
        let (key, api_version) = (object.key(), object["apiVersion"].text().into());
        Self { key, api_version, timing, neighbour: None, charts: None, json, tree: OnceLock::new() }
    }

    /// Has it keep the tree that it was made of, so that it is never parsed again.
    pub fn keeping(self, object: Object) -> Self {
        Self { tree: Arc::new(object).into(), ..self }
    }

    /// Equal for equal objects. It is `None` for a member that came as a tree.
    pub fn text(&self) -> Option<&Arc<str>> {
        self.json.as_ref()
    }

    /// Parses the object without keeping its tree, for a pass over many members.
    pub fn read(&self) -> Arc<Object> {
        self.tree.get().cloned().unwrap_or_else(|| self.parse())
    }

    /// Parses the object once and keeps its tree, for a member that rules look up again and again.
    pub fn keep(&self) -> Arc<Object> {
        self.tree.get_or_init(|| self.parse()).clone()
    }

    /// False only if `text` occurs nowhere in the object. It is a cheap test before [`Self::read`].
    pub fn may_mention(&self, text: &str) -> bool {
        self.json.as_ref().is_none_or(|json| json.contains(text))
    }

    pub fn annotation(&self, name: &str) -> Option<String> {
        let object = self.may_mention(name).then(|| self.read())?;
        Some(object["metadata"]["annotations"].get(name)?.printed().into_owned())
    }

    fn parse(&self) -> Arc<Object> {
        // The text was written from a tree that had passed the same limits, so reading it cannot fail.
        let value = tree::read(self.json.as_deref().unwrap_or_default(), &Budget::default());
        Arc::new(Object::new(value.unwrap_or_default(), ""))
    }
}

impl<T> Listing<T> {
    /// The list, if nothing can be missing from it.
    pub fn complete(self) -> Result<Vec<T>, Unknown> {
        self.gap.map_or(Ok(self.found), Err)
    }
}

impl FromIterator<Member> for ObjectSet {
    fn from_iter<Members: IntoIterator<Item = Member>>(members: Members) -> Self {
        let mut set = Self::default();
        for member in members {
            set.push(member);
        }
        set
    }
}
