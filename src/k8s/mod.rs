//! Kubernetes' own vocabulary: objects, kinds, names, quantities and selectors.

mod image;
pub mod kind;
pub mod names;
mod object;
pub mod quantity;
pub mod selector;
mod user;

pub use image::Image;
pub use kind::Kind;
pub use object::{Object, ObjectRef};
pub use user::User;
