//! The three ways in which installs arrive: as writes in admission, as files, and as what runs in a cluster.

pub mod admission;
pub mod cluster;
pub mod files;
pub mod items;
