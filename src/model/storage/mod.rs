//! Claims, classes and volumes, and how the volume binder matches them.

pub mod binding;
mod claims;
pub mod classes;
mod matching;
pub mod sharing;
mod volume_index;
pub mod volumes;
mod waiting;

pub use self::claims::{ClaimNames, ClaimSpec};
pub use self::classes::{CLASSES, class_name, named_class};
pub use self::volumes::{VOLUMES, Volume};
pub use self::waiting::WaitingClaims;
use crate::k8s::kind;
use crate::world::Read;

/// What [`class_name`] and [`ClaimNames::existing`] look up.
pub fn claim_reads() -> [Read; 3] {
    [Read::Catalog(&CLASSES), Read::Catalog(&claims::CLAIMS), Read::get(kind::CLAIM)]
}
