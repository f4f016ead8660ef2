//! Follows Flux's Kustomizations and HelmReleases.

pub mod helm_release;
pub mod known;
pub mod kustomization;
mod source;
pub mod variables;
