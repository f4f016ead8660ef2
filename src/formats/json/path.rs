//! The place of a field inside an object.

use std::fmt;

use serde_json::Value;
use smol_str::SmolStr;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    /// Validation makes a path for each field that it looks at, and most keys fit in this without an allocation.
    Key(SmolStr),
    Index(usize),
}

impl Path {
    pub fn label(name: &str) -> Self {
        Self::from("metadata.labels").key(name)
    }

    pub fn annotation(name: &str) -> Self {
        Self::from("metadata.annotations").key(name)
    }

    /// One key further down, which may itself hold dots.
    pub fn key(&self, key: &str) -> Self {
        self.followed_by([Segment::Key(key.into())])
    }

    pub fn index(&self, index: usize) -> Self {
        self.followed_by([Segment::Index(index)])
    }

    /// Further down by the keys of a dotted path.
    pub fn keys(&self, dotted: &str) -> Self {
        self.followed_by(dotted.split(['.']).filter(|key| !key.is_empty()).map(|key| Segment::Key(key.into())))
    }

    pub fn join(&self, rest: impl Into<Path>) -> Self {
        self.followed_by(rest.into().0)
    }

    /// What lies there in `root`, or null.
    pub fn value_in<'a>(&self, root: &'a Value) -> &'a Value {
        self.0.iter().fold(root, |value, segment| match segment {
            Segment::Key(key) => &value[key.as_str()],
            Segment::Index(index) => &value[index],
        })
    }

    /// What is left of the path after `start`, if it begins with that.
    pub fn after(&self, start: &Self) -> Option<Self> {
        self.0.strip_prefix(start.segments()).map(|rest| Self(rest.to_vec()))
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn followed_by(&self, segments: impl IntoIterator<Item = Segment>) -> Self {
        let mut all = Vec::with_capacity(self.0.len() + 3);
        all.extend_from_slice(&self.0);
        all.extend(segments);
        Self(all)
    }
}

impl Segment {
    pub fn as_key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

/// Splits at dots.
impl From<&str> for Path {
    fn from(dotted: &str) -> Self {
        Self::default().keys(dotted)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |key: &str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(formatter, "[{index}]")?,
                Segment::Key(key) if !is_plain(key) => write!(formatter, "[{key:?}]")?,
                Segment::Key(key) if position == 0 => formatter.write_str(key)?,
                Segment::Key(key) => write!(formatter, ".{key}")?,
            }
        }
        Ok(())
    }
}

/// A path that costs nothing until a walk has something to report.
#[derive(Clone, Copy)]
pub enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub fn path(&self) -> Path {
        match self {
            Self::Root => Path::default(),
            Self::Key(parent, key) => parent.path().key(key),
            Self::Index(parent, index) => parent.path().index(*index),
        }
    }
}
