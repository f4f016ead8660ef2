//! What a rule reports, and what can become of it.

pub mod patch;

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use crate::formats::json::Path;
use crate::k8s::ObjectKey;

/// The most findings that one rule keeps for one part in admission. A finding can take ten times its field's memory.
pub const MAX_FINDINGS: usize = 2_000;

/// A finding is identified by its rule, its subject, its location and its key, and never by its wording.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub location: Location,
    /// Tells this finding from others at the same location. Without one, the field's value does that.
    pub key: Option<Key>,
    /// What is wrong, with the value found, in one or more sentences.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    pub basis: Basis,
    pub repair: Option<Repair>,
    pub topic: Option<Topic>,
    /// Whether it is dropped if another rule denies the same object, since that is likely to be for the same fault.
    pub may_be_repetition: bool,
    /// It is dropped if one of these rules says something as grave about the same object, or about its install.
    pub causes: Vec<String>,
    /// The object that is missing, where a later write may bring it.
    pub awaited: Option<Box<Awaited>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Awaited {
    pub key: ObjectKey,
    /// Whether it is so likely to come that only the second look reports it.
    pub is_expected: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    pub path: Path,
    /// The field that holds the document in which `path` lies, for values that are embedded in an object.
    pub within: Path,
    /// Its line, where the rule knows that better than `path` can tell.
    pub line: Option<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
}

/// A digest, since what tells two findings apart may be a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64);

/// A cause that several objects can share. Findings of one rule, action and topic are reported once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub key: Key,
    /// Lower is worse, and is reported first.
    pub rank: u8,
}

/// What a finding rests on, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The install cannot work as written.
    Proof,
    /// Something is not there. A dry run stores nothing, so there it only warns.
    Absence,
    /// The install may well work. This never denies, whatever the rule's mode.
    Doubt,
    /// Something is not there, but it may be the next write. This never denies, and its Event waits for a second look.
    Awaited,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub edits: Vec<Edit>,
    /// Says what forecheck changed. It takes the remedy's place once the edits are made.
    pub note: String,
    /// Whether the object is refused if it arrives unrepaired, as it does when mutation failed open.
    pub is_essential: bool,
}

/// A change to one field. Its path holds map keys only, so that no list which Git defines is touched.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set(Path, Value),
    Remove(Path),
}

/// What the operator wants done with a rule's findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Fix,
    Deny,
    Warn,
    Off,
}

/// What was done with a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Deny,
    Fix,
    Warn,
}

impl Finding {
    pub fn new(path: impl Into<Path>, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            location: Location { path: path.into(), ..Location::default() },
            key: None,
            message: message.into(),
            remedy: remedy.into(),
            basis: Basis::Proof,
            repair: None,
            topic: None,
            may_be_repetition: false,
            causes: Vec::new(),
            awaited: None,
        }
    }

    pub fn keyed(self, key: impl Hash) -> Self {
        Self { key: Some(Key::of(key)), ..self }
    }

    /// Has it reported once for all objects whose findings have this `topic`. The topic is its key as well.
    pub fn shared(self, topic: impl Hash, rank: u8) -> Self {
        let key = Key::of(topic);
        Self { key: self.key.or(Some(key)), topic: Some(Topic { key, rank }), ..self }
    }

    pub fn unless_denied_otherwise(self) -> Self {
        Self { may_be_repetition: true, ..self }
    }

    pub fn explained_by<'a>(self, rules: impl IntoIterator<Item = &'a str>) -> Self {
        Self { causes: rules.into_iter().map(str::to_owned).collect(), ..self }
    }

    pub fn awaiting(self, key: ObjectKey, is_expected: bool) -> Self {
        let awaited = (self.basis == Basis::Awaited).then(|| Box::new(Awaited { key, is_expected }));
        Self { awaited, ..self }
    }

    pub fn absence(self) -> Self {
        self.at_most(Basis::Absence)
    }

    pub fn doubt(self) -> Self {
        self.at_most(Basis::Doubt)
    }

    /// Has it only warn if there is a `reason`, which is a sentence. It is given only for what would else be denied.
    pub fn softened(self, reason: Option<&str>) -> Self {
        match reason.filter(|_| self.basis < Basis::Doubt) {
            Some(reason) => Self { remedy: format!("{} {reason}", self.remedy), ..self }.doubt(),
            None => self,
        }
    }

    pub fn doubt_if(self, in_doubt: bool) -> Self {
        if in_doubt { self.doubt() } else { self }
    }

    pub fn at_most(self, basis: Basis) -> Self {
        Self { basis: self.basis.max(basis), ..self }
    }

    /// Puts `root` before its path.
    pub fn under(mut self, root: &Path) -> Self {
        self.location.path = root.join(self.location.path);
        self
    }

    pub fn within(mut self, field: Path) -> Self {
        self.location.within = field;
        self
    }

    pub fn on_line(mut self, line: Option<SourceLine>) -> Self {
        self.location.line = line;
        self
    }

    /// Offers a repair without which the install fails.
    pub fn needs_repair(self, edits: Vec<Edit>, note: impl Into<String>) -> Self {
        Self { repair: Some(Repair { edits, note: note.into(), is_essential: true }), ..self }
    }

    /// Offers a repair without which the install may still work.
    pub fn offers_repair(self, edits: Vec<Edit>, note: impl Into<String>) -> Self {
        Self { repair: Some(Repair { edits, note: note.into(), is_essential: false }), ..self }
    }
}

impl Edit {
    pub fn path(&self) -> &Path {
        let (Self::Set(path, _) | Self::Remove(path)) = self;
        path
    }
}

impl Location {
    /// The path from the root of the object.
    pub fn full_path(&self) -> Path {
        self.within.join(self.path.clone())
    }
}

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Fix, Self::Deny, Self::Warn, Self::Off];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fix => "fix",
            Self::Deny => "deny",
            Self::Warn => "warn",
            Self::Off => "off",
        }
    }
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Fix => "fix",
            Self::Warn => "warn",
        }
    }
}
