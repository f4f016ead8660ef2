//! Follows Argo CD's Applications and ApplicationSets.

pub mod application;
pub mod application_set;
pub mod application_values;
pub mod directory_generator;
