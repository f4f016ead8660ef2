//! The Codefresh GitOps Runtime: one view of its Helm values, whatever object carries them.

mod argocd_port;
mod argocd_rootpath;
mod argocd_service;
pub mod carriers;
mod chart;
mod endpoint;
mod runtime;

pub use runtime::Runtime;

use super::Rule;

pub const RULES: &[&Rule] = &[&argocd_service::RULE, &argocd_port::RULE, &argocd_rootpath::RULE];
