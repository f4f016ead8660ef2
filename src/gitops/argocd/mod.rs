//! Follows Argo CD's Applications and ApplicationSets.

pub mod application;
pub mod application_set;
pub mod directory_generator;
mod value_files;
