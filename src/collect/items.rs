//! Makes installs of what files hold, and remembers where each part came from.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::finding::{Basis, Finding, Key};
use crate::input::Origin;
use crate::install::{
    Content, Document, Doubt, Install, Member, ObjectSet, Owner, Part, Phase, Release, Timing, Tool, storage,
};
use crate::k8s::Object;
use crate::unknown::Unknown;

#[derive(Clone)]
pub struct Item {
    pub content: ItemContent,
    pub origin: Origin,
    pub doubt: Option<Doubt>,
}

#[derive(Clone)]
pub enum ItemContent {
    Object(Member),
    Document(Document),
}

pub struct Assembly {
    pub install: Install,
    /// Each part's position in the input, and its origin.
    origins: HashMap<Part, (usize, Origin)>,
}

/// Items that count as present but are not judged.
#[derive(Default)]
pub struct Companions {
    objects: Arc<ObjectSet>,
    documents: Vec<Document>,
}

impl Item {
    /// `tool` is the one that applies it.
    pub fn object(object: &Object, tool: Tool, origin: Origin) -> Self {
        Self { content: ItemContent::Object(Member::of(object, Timing::in_files(object, tool))), origin, doubt: None }
    }

    /// `title` is what reports call it.
    pub fn document(title: &'static str, file: &str, content: Content, origin: Origin) -> Self {
        let document = Document { title, file: file.to_owned(), is_judged: true, content };
        Self { content: ItemContent::Document(document), origin, doubt: None }
    }

    /// The finding's path starts at `origin`. Installs with the same message have one cause.
    pub fn build_fault(finding: Finding, origin: Origin) -> Self {
        let topic = Key::of((&finding.message, finding.location.line.as_ref().map(|line| &line.file)));
        Self::document("build", "", Content::BuildFault(Arc::new(finding.shared(topic, 0))), origin)
    }

    pub fn is_build_fault(&self) -> bool {
        matches!(&self.content, ItemContent::Document(document) if document.is_build_fault())
    }

    pub fn member(&self) -> Option<&Member> {
        if let ItemContent::Object(member) = &self.content { Some(member) } else { None }
    }
}

impl Assembly {
    /// Without an `owner`, nothing tells which tool will apply the items.
    pub fn of(items: impl IntoIterator<Item = Item>, owner: Option<Owner>) -> Self {
        let owner = owner.unwrap_or_else(|| Owner::new(Tool::Files, "", ""));
        let mut install = Install { is_in_files: true, ..Install::new(owner, Phase::Create, Arc::default()) };
        let mut members = ObjectSet::default();
        let mut origins = HashMap::new();
        for Item { content, origin, doubt } in items {
            let part = match content {
                ItemContent::Object(member) => Part::Member(members.push(member)),
                ItemContent::Document(document) => {
                    install.documents.push(document);
                    Part::Document(install.documents.len() - 1)
                }
            };
            install.doubts.parts.extend(doubt.map(|doubt| (part, doubt)));
            origins.insert(part, (origins.len(), origin));
        }
        Self { install: Install { members: Arc::new(members), ..install }, origins }
    }

    /// Those that are added earlier hide their namesakes.
    pub fn add_companions(&mut self, companions: &Companions) {
        self.install.companions.push(companions.objects.clone());
        let is_own = |document: &Document| self.install.documents.iter().any(|own| own.file == document.file);
        let others: Vec<Document> = companions.documents.iter().filter(|it| !is_own(it)).cloned().collect();
        self.install.documents.extend(others);
    }

    /// `None` for a part that is about the install as a whole.
    pub fn origin(&self, part: Part) -> Option<&Origin> {
        self.origins.get(&part).map(|(_, origin)| origin)
    }

    /// The part's position in the input. What is about the install as a whole comes last.
    pub fn rank(&self, part: Part) -> usize {
        self.origins.get(&part).map_or(usize::MAX, |(rank, _)| *rank)
    }

    pub fn size(&self) -> usize {
        self.origins.len() - self.install.documents.iter().filter(|document| document.is_build_fault()).count()
    }
}

impl Companions {
    /// What the installs leave in the cluster.
    pub fn of<'a>(assemblies: impl IntoIterator<Item = &'a Assembly>) -> Self {
        let mut objects = ObjectSet::default();
        let mut documents = Vec::new();
        for install in assemblies.into_iter().map(|assembly| &assembly.install) {
            let mut seen = HashSet::new();
            for (position, member) in install.members.applied() {
                let is_replaced = install.members.with_key(&member.key).any(|other| !other.timing.is_hook());
                let is_gone = member.timing.is_deleted_on_success || (member.timing.is_hook() && is_replaced);
                if !is_gone && seen.insert(member.text()) {
                    objects.push(install.companion(position, member.clone()));
                }
            }
            let is_shared = |it: &&Document| matches!(it.content, Content::Values(_) | Content::Text { .. });
            let shared = install.documents.iter().filter(is_shared);
            documents.extend(shared.map(|document| Document { is_judged: false, ..document.clone() }));
        }
        Self { objects: Arc::new(objects), documents }
    }

    pub fn of_items(items: impl IntoIterator<Item = Item>) -> Self {
        let mut assembly = Assembly::of(items, None);
        assembly.install.neighbours.own = Some(usize::MAX);
        Self::of([&assembly])
    }
}

/// The Helm releases whose Secret or ConfigMap is among the objects of `install`. Each is an install of its own.
pub fn stored_releases(install: &Install) -> impl Iterator<Item = (Part, Result<Install, Unknown>)> {
    let storages = install.members.applied().filter(|(_, member)| storage::is_storage_key(&member.key));
    storages.map(|(position, member)| {
        let storage = member.read();
        // A file says what is to be applied, whatever became of the release that it was exported from.
        let phase = if storage::phase(&storage) == Phase::Running { Phase::Create } else { storage::phase(&storage) };
        let decoded = Release::decode(&storage, phase).map(|release| {
            let mut stored = Install::of_release(Arc::new(release));
            stored.companions = install.object_sets().cloned().collect();
            stored.doubts.whole =
                install.doubt(Part::Member(position), Basis::Proof).map(|doubt| doubt.to_owned().into());
            stored.doubts.absence.clone_from(&install.doubts.absence);
            stored
        });
        (Part::Member(position), decoded)
    })
}
