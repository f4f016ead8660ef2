//! Kubernetes' own vocabulary: objects, kinds, names, quantities and selectors.

mod defaults;
mod image;
pub mod kind;
pub mod managed_fields;
pub mod names;
mod object;
pub mod quantity;
pub mod rbac;
pub mod schema;
pub mod selector;
mod user;
mod workload;

pub use defaults::is_stored_as;
pub use image::Image;
pub use kind::Kind;
pub use object::{Object, ObjectKey};
pub use user::User;
pub use workload::{OnDemand, PodExtractor, Workload, WorkloadKinds};
