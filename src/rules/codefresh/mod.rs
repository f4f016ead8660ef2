//! The Codefresh GitOps Runtime: one view of its Helm values, whatever object carries them.

mod access;
mod access_mode;
mod account;
mod argocd_auth;
mod argocd_ignored_key;
mod argocd_port;
mod argocd_rootpath;
mod argocd_service;
mod argocd_unreachable;
mod argocd_version;
mod capacity;
pub mod carriers;
mod chart;
mod endpoint;
mod git_credentials;
mod git_scopes;
mod git_token_kind;
mod gitops;
mod ingress_unreachable;
mod platform;
mod runtime;
mod runtime_name;
mod runtime_taken;
mod shared_repo;
mod user_token;
mod version_range;

pub use runtime::Runtime;

use super::Rule;

pub const RULES: &[&Rule] = &[
    &argocd_service::RULE,
    &argocd_port::RULE,
    &argocd_rootpath::RULE,
    &argocd_ignored_key::RULE,
    &argocd_version::RULE,
    &argocd_auth::RULE,
    &argocd_unreachable::RULE,
    &runtime_name::RULE,
    &user_token::RULE,
    &access_mode::RULE,
    &git_credentials::RULE,
    &git_token_kind::RULE,
    &capacity::RULE,
    &account::RULE,
    &runtime_taken::RULE,
    &git_scopes::RULE,
    &shared_repo::RULE,
    &ingress_unreachable::RULE,
];
