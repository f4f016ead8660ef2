//! The vocabulary that every other part shares. Nothing here does I/O.

mod allowed_host;
pub mod base64;
mod finding;
mod image;
mod json;
pub mod kind;
pub mod names;
mod object;
mod path;
pub mod placeholder;
pub mod quantity;
mod request;
pub mod selector;
pub mod tree;
pub mod url;
mod version;
pub mod wording;

pub use allowed_host::AllowedHost;
pub use finding::{Action, Basis, Edit, Finding, Mode, SourceLine, Unknown};
pub use image::Image;
pub use json::Json;
pub use kind::Kind;
pub use object::{Object, ObjectRef};
pub use path::{Path, Step};
pub use request::{Origin, Request, User};
pub use version::Version;
