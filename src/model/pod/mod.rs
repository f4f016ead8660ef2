//! What several families need to know about pods. Each function takes a pod's `spec`, or a container.

pub mod admission;
mod flags;
pub mod names;
pub mod needs;
pub mod resources;
pub mod scheduling;
pub mod security;

use serde_json::Value;

pub use self::flags::{flag, flags, has_switch, words};
use crate::formats::json::{Json, Path};

#[derive(Clone, Copy)]
pub struct Container<'a> {
    pub value: &'a Value,
    list: &'static str,
    index: usize,
}

impl Container<'_> {
    pub fn name(&self) -> &str {
        self.value["name"].text()
    }

    /// The container's path from the pod's `spec`.
    pub fn path(&self) -> Path {
        Path::from(self.list).index(self.index)
    }
}

/// The init containers, then the others.
pub fn containers(spec: &Value) -> impl Iterator<Item = Container<'_>> {
    ["initContainers", "containers"].into_iter().flat_map(|list| {
        spec[list].items().iter().enumerate().map(move |(index, value)| Container { value, list, index })
    })
}
