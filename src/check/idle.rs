//! The rules that a command does not run, and what would let it.

use crate::config::Config;
use crate::report::IdleRules;
use crate::rules::{Offline, Rule};
use crate::world::{FactSource, Read, Request};

pub fn idle_rules(config: &Config, request: &Request) -> Vec<IdleRules> {
    let mut idle: Vec<IdleRules> = Vec::new();
    for rule in config.rules.iter().filter(|rule| config.may_run(rule)) {
        let Some((title, need)) = lack(rule, config, request) else { continue };
        match idle.iter_mut().find(|known| known.title == title) {
            Some(known) => known.rules.push(rule.id.to_string()),
            None => idle.push(IdleRules { title, rules: vec![rule.id.to_string()], need }),
        }
    }
    idle.sort_by_key(|idle| std::cmp::Reverse(idle.rules.len()));
    idle
}

fn lack(rule: &Rule, config: &Config, request: &Request) -> Option<(&'static str, &'static str)> {
    if rule.reads.contains(&Read::DryRun) {
        (!request.is_rehearsal).then_some(("dry runs", "check --cluster --rehearse"))
    } else if rule.reads.contains(&Read::Probe) && config.settings.allowed_hosts.is_empty() {
        Some(("probes", "--allow-host"))
    } else if rule.offline == Offline::Idle && request.fact_source == FactSource::Files {
        Some(("rules about the cluster", "--snapshot, --cluster or --complete"))
    } else {
        None
    }
}
