//! The claims that an install needs, and whether anything could serve them.

mod binding;
mod sharing;
mod unbound;
pub mod volume_index;
mod waiting;

pub use self::unbound::rule;
pub use self::waiting::WaitingClaims;
use crate::k8s::kind;
pub use crate::model::storage::claims::{CLAIMS, ClaimNames, ClaimSpec};
pub use crate::model::storage::classes::{CLASSES, class_name, named_class};
pub use crate::model::storage::volumes::VOLUMES;
use crate::world::Read;

/// What [`class_name`] and [`ClaimNames::existing`] look up.
pub fn claim_reads() -> [Read; 3] {
    [Read::Catalog(&CLASSES), Read::Catalog(&CLAIMS), Read::get(kind::CLAIM)]
}
