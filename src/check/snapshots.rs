//! Judges an install once more, against a saved cluster. A snapshot may be old, so what it adds only warns.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context as _, bail, ensure};

use super::{Judge, Judged};
use crate::engine::{Decision, Task};
use crate::finding::Action;
use crate::formats::wording::list;
use crate::gitops::{Cluster, Repository};
use crate::rules::Offline;
use crate::source::Source;
use crate::source::snapshot::Snapshot;
use crate::unknown::Cause;
use crate::world::{FactSource, Request};

const MAY_BE_OLD: &str = "This only warns, since it rests on a snapshot, which may be old.";

/// Each with the name of its cluster. One without a name is for the only cluster.
pub struct Snapshots(Vec<(Option<String>, Source)>);

impl Snapshots {
    /// Each argument is `FILE` or `CLUSTER=FILE`.
    pub fn read(arguments: &[String]) -> anyhow::Result<Self> {
        let read = |argument: &String| {
            let named = argument.split_once('=').filter(|_| !Path::new(argument).exists());
            let (name, file) = named.map_or((None, &**argument), |(name, file)| (Some(name), file));
            let snapshot =
                Snapshot::read(Path::new(file)).with_context(|| format!("cannot use the snapshot {file}"))?;
            Ok((name.map(|name| name.trim_end_matches('/').to_owned()), Source::saved(snapshot)))
        };
        arguments.iter().map(read).collect::<anyhow::Result<_>>().map(Self)
    }

    /// Fails unless it is clear which cluster each is for.
    pub fn check_names(&self, repository: &Repository) -> anyhow::Result<()> {
        let known = list(repository.clusters.iter().map(|cluster| &cluster.name));
        for (name, _) in self.0.iter().filter(|_| !repository.clusters.is_empty()) {
            match name {
                Some(name) if !repository.clusters.iter().any(|cluster| is_named(cluster, name)) => {
                    bail!("--snapshot names the cluster {name}, and the input is for {known}")
                }
                Some(_) => {}
                None => ensure!(
                    self.0.len() == 1 && (repository.local_clusters() == 1 || repository.clusters.len() == 1),
                    "say which cluster each snapshot is of, as in --snapshot CLUSTER=FILE. The input is for {known}"
                ),
            }
        }
        Ok(())
    }

    fn of(&self, cluster: &Cluster, is_only: bool) -> Option<&Source> {
        let is_for_it = |name: Option<&str>| name.map_or(is_only || !cluster.is_remote, |name| is_named(cluster, name));
        self.0.iter().find(|(name, _)| is_for_it(name.as_deref())).map(|(_, source)| source)
    }

    pub async fn add_findings(&self, all: &mut [Judged<'_>], repository: &Repository, offline: &Judge<'_, Source>) {
        let request = Request { fact_source: FactSource::Cluster, ..offline.request.clone() };
        for judged in all {
            let Some(cluster) = judged.cluster else { continue };
            let Some(source) = self.of(cluster, repository.clusters.len() == 1) else { continue };
            let judge = Judge { config: offline.config, request: &request, source };
            let mut saved = judge.install_in(&judged.install, FactSource::Cluster, Task::AdviseAndJudge).await;
            let place = |it: &Decision| (it.rule.clone(), it.part, it.finding.location.path.to_string());
            let verdict = &mut judged.verdict;
            // The snapshot settles whether a name that only looked misspelt exists.
            let suspects =
                |it: &Decision| offline.config.rules.find(&it.rule).is_some_and(|it| it.offline == Offline::Suspects);
            let has_removals = judged.install.previous.base.as_ref().is_some_and(|base| !base.gone.is_empty());
            let confirmed: HashSet<_> = saved.decisions.iter().map(place).collect();
            verdict.decisions.retain(|it| has_removals || !suspects(it) || confirmed.contains(&place(it)));
            let known: HashSet<_> = verdict.decisions.iter().map(place).collect();
            for mut decision in saved.decisions.drain(..).filter(|it| !known.contains(&place(it))) {
                decision.finding = decision.finding.softened((decision.action != Action::Warn).then_some(MAY_BE_OLD));
                decision.finding.repair = None;
                verdict.decisions.push(Decision { action: Action::Warn, withheld: None, ..decision });
            }
            let open: HashSet<_> = saved.unchecked.iter().map(|gap| (&gap.rule, gap.part)).collect();
            verdict
                .unchecked
                .retain(|gap| gap.unknown.cause != Cause::NotInInput || open.contains(&(&gap.rule, gap.part)));
        }
    }
}

/// The last part of a folder's name will do.
fn is_named(cluster: &Cluster, name: &str) -> bool {
    cluster.name == name || Path::new(&cluster.name).ends_with(name.trim_start_matches("./"))
}
