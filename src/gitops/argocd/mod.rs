//! Follows Argo CD's Applications and ApplicationSets.

pub mod application;
pub mod application_set;
pub mod directory_generator;
pub mod project;
mod value_files;
