//! Why an install may be applied otherwise than it is judged.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Install, Part};
use crate::finding::Basis;

/// A sentence that is added to each finding which it softens.
pub type Doubt = Cow<'static, str>;

/// Softens a finding without adding to it.
pub const SAID_ELSEWHERE: Doubt = Cow::Borrowed("");
pub const UNRENDERED: &str = "A remote chart that was not rendered may bring it.";

#[derive(Clone, Default)]
pub struct Doubts {
    pub whole: Option<Doubt>,
    /// Why the cluster may get more than the input shows.
    pub absence: Option<Doubt>,
    pub parts: HashMap<Part, Doubt>,
}

impl Install {
    /// Why a finding on `part` is not denied, and its repair is not written.
    pub fn doubt(&self, part: Part, basis: Basis) -> Option<&str> {
        let Doubts { whole, absence, parts } = &self.doubts;
        let own = parts.get(&part).or(whole.as_ref()).map(|doubt| &**doubt);
        if own.is_some() || basis != Basis::Absence {
            return own;
        }
        let has_unrendered_chart = self.neighbours.unrendered.contains_key(self.subject(part).namespace());
        absence.as_deref().or(has_unrendered_chart.then_some(UNRENDERED))
    }
}
