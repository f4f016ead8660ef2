//! Runs kustomize and helm on a confined copy of the repository.

mod capabilities;
pub mod chart;
pub mod dependencies;
pub mod errors;
pub mod job;
pub mod kustomize;
pub mod limits;
mod post_render;
pub mod process;
pub mod scratch;
pub mod secrets;
pub mod stage;
pub mod staged_chart;
pub mod staged_kustomization;
pub mod tools;
