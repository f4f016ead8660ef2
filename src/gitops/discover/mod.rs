//! Finds what in a repository applies the rest, and which cluster each part goes to.

pub mod accounting;
pub mod checkout;
pub mod clusters;
pub mod entries;
pub mod external_overlays;
pub mod inventory;
pub mod revisions;
mod root_charts;
pub mod source_ignore;
