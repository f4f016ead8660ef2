//! Install preconditions for Kubernetes. The supported interface is the `forecheck` binary.
//!
//! Each module uses only those before it: `model`, `yaml`, `x509`, `facts`, `helm`, `config`, `rules` and `engine` do
//! no I/O; `source` answers queries; `review` joins the two; `input` reads files; `report`, `server` and `cli` are the
//! front ends.

mod cli;
mod config;
mod engine;
mod finding;
mod formats;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod helm;
mod input;
mod json;
mod k8s;
mod metrics;

mod report;
mod review;
mod rules;
mod server;
mod source;
mod tls;
mod unknown;
mod wording;
mod world;
mod x509;
mod yaml;

pub use cli::run;
