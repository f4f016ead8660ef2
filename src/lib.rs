//! Install preconditions for Kubernetes. The supported interface is the `forecheck` binary.
//!
//! The unit of judgement is an install: the objects that go out together, to one cluster.
//!
//! ```text
//! collect (admission | files, built | cluster)  ->  Install  ->  rules, asking a World  ->  enforce  ->  report
//! ```
//!
//! `install`, `world`, `rules` and `engine` do no I/O. A rule's question that has no answer yet comes back unknown and
//! is noted; `review` has `source` fetch what was noted, and evaluates again. `docs/architecture.md` follows one
//! review from end to end, and has a glossary.

mod capacity;
mod check;
mod cli;
mod collect;
mod config;
mod deploy;
mod engine;
mod finding;
mod formats;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod gitops;
mod input;
mod install;
mod k8s;
mod metrics;
mod model;
mod report;
mod review;
mod rules;
mod server;
#[cfg(feature = "simulation")]
#[doc(hidden)]
pub mod simulation;
mod source;
mod tls;
mod unknown;
mod world;

pub use cli::run;
