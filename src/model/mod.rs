//! What Kubernetes would do with objects: admit, validate, schedule and bind them. It knows no rule and no product.

pub mod backend;
pub mod deletion;
pub mod hooks;
pub mod immutability;
pub mod limit_range;
pub mod nodes;
pub mod pod;
pub mod pod_count;
pub mod producers;
pub mod quota;
pub mod rollout;
pub mod scheduler;
pub mod secrets;
pub mod shipped_apis;
pub mod storage;
pub mod validation;
pub mod webhooks;
pub mod write;
