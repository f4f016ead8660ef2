//! forecheck as its users meet it: the binary, a real kube-apiserver, kubectl and helm.

#[path = "../support/mod.rs"]
mod support;

mod arc;
mod audit;
mod callers;
mod chains;
mod chart;
mod cli;
mod differential;
mod faults;
mod images;
mod kubeconfigs;
mod layers;
mod managed_clusters;
mod oracle;
mod preconditions;
mod probes;
mod publishing;
mod reference;
mod refusals;
mod registry;
mod rehearsal;
mod releases;
mod remedies;
mod repositories;
mod rollout;
mod runner_sets;
mod runtime;
mod server;
mod shipping;
mod telling;
mod writes;
