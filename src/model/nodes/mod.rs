//! The cluster's nodes, indexed so that a question about all of them costs little more than one about a few.

pub mod allocatable;
pub mod filter;
pub mod index;
mod node;
mod partition;
mod set;
mod taints;

pub use self::allocatable::Allocatable;
pub use self::filter::NodeFilter;
pub use self::index::NodeIndex;
pub use self::node::{NODES, Node};
pub use self::partition::Partition;
pub use self::set::NodeSet;
