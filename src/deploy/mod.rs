//! What Helm, Argo CD and Flux are asked to install, as their own objects say it.

pub mod argocd;
pub mod flux;
pub mod flux_chart;
pub mod secret_words;
pub mod values;
