//! What a rule reports, and what can become of it.

use serde_json::Value;

use crate::json::Path;
use crate::k8s::ObjectRef;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub path: Path,
    /// The field that holds the document in which `path` lies, for values embedded in an object.
    pub within: Path,
    /// Its line, where the rule knows that better than `path` can tell.
    pub line: Option<SourceLine>,
    /// The object in which `path` lies, for a finding on a release as a whole.
    pub owner: Option<ObjectRef>,
    /// What it is about, if that is to be said once however many objects have the same finding.
    pub topic: Option<String>,
    /// What is wrong, with the value found. One or more sentences.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    pub basis: Basis,
    pub repair: Option<Repair>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
}

/// How much a finding may weigh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The install cannot work as written.
    Proof,
    /// Something is not there. A dry run stores nothing, so there it only warns.
    Absence,
    /// It may well work. This never denies, whatever the rule's mode.
    Doubt,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub edits: Vec<Edit>,
    /// Takes the remedy's place once the edits are made: what changed.
    pub note: String,
    /// Whether the object is refused if it arrives unrepaired, as it does when mutation failed open.
    pub essential: bool,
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
        let (path, message, remedy) = (path.into(), message.into(), remedy.into());
        Self {
            path,
            within: Path::default(),
            line: None,
            owner: None,
            topic: None,
            message,
            remedy,
            basis: Basis::Proof,
            repair: None,
        }
    }

    pub fn absence(self) -> Self {
        self.at_most(Basis::Absence)
    }

    pub fn doubt(self) -> Self {
        self.at_most(Basis::Doubt)
    }

    pub fn doubt_if(self, in_doubt: bool) -> Self {
        if in_doubt { self.doubt() } else { self }
    }

    fn at_most(self, basis: Basis) -> Self {
        Self { basis: self.basis.max(basis), ..self }
    }

    pub fn within(self, within: Path) -> Self {
        Self { within, ..self }
    }

    /// Offers a repair without which the install fails.
    pub fn needs_repair(self, edits: Vec<Edit>, note: impl Into<String>) -> Self {
        Self { repair: Some(Repair { edits, note: note.into(), essential: true }), ..self }
    }

    /// Offers a repair without which the install may still work.
    pub fn offers_repair(self, edits: Vec<Edit>, note: impl Into<String>) -> Self {
        Self { repair: Some(Repair { edits, note: note.into(), essential: false }), ..self }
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
