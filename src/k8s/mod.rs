//! Kubernetes' own vocabulary: objects, kinds, names, quantities and selectors.

mod image;
pub mod kind;
pub mod names;
mod object;
pub mod quantity;
pub mod selector;
mod user;
mod workload;

pub use image::Image;
pub use kind::Kind;
pub use object::{Object, ObjectKey};
pub use user::User;
pub use workload::Workload;
