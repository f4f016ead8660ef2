//! Runs kustomize and helm on a confined copy of the repository.

mod cache;
pub mod capabilities;
pub mod chart;
mod chart_contents;
mod chart_faults;
pub mod dependencies;
mod digest;
pub mod errors;
pub mod failure;
pub mod job;
pub mod kustomize;
pub mod limits;
mod omissions;
mod post_render;
pub mod process;
mod proxy;
mod refusals;
pub mod remote_chart;
pub mod scratch;
pub mod secrets;
pub mod stage;
pub mod staged_chart;
pub mod staged_kustomization;
pub mod tools;
