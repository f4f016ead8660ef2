//! Judges each install of the input beside the others of its cluster.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use tokio::time::Instant;

use crate::collect::items::{self, Assembly};
use crate::config::Config;
use crate::engine::{Decision, Engine, Task, Unchecked, Verdict};
use crate::finding::{Action, Edit, patch};
use crate::gitops::{Cluster, Repository};
use crate::install::{Install, Member, ObjectSet, OldObjects, Part};
use crate::k8s::Object;
use crate::review::{Allowance, Fetch, Review};
use crate::source::Source;
use crate::world::{FactSource, Request};

const INSTALLS_AT_ONCE: usize = 8;
const SEVERAL_CLUSTERS: &str = "The input is for several clusters, and the kubeconfig's may be another one.";
const RESTS_ON_DOUBT: &str =
    "This rests on an object of another install, which may be applied otherwise than it reads.";

pub struct Judge<'a, Live> {
    pub config: &'a Config,
    pub request: &'a Request,
    pub source: &'a Live,
}

pub struct Judged<'a> {
    /// `None` for the files that no build accounts for.
    pub cluster: Option<&'a Cluster>,
    pub assembly: &'a Assembly,
    /// The assembly's install, with what the cluster and the other installs have added to it.
    pub install: Install,
    pub verdict: Verdict,
    /// The edits that `--fix` has written, by the part that they repair.
    pub written: HashMap<Part, Vec<Edit>>,
}

impl<Live: Fetch> Judge<'_, Live> {
    pub async fn repository<'r>(&self, repository: &'r Repository) -> Vec<Judged<'r>> {
        let mut all = Vec::new();
        let is_ambiguous = repository.local_clusters() > 1;
        for cluster in &repository.clusters {
            let mut own: Vec<_> = cluster.installs.iter().map(|it| Judged::new(Some(cluster), it)).collect();
            let is_live = self.fact_source(Some(cluster)) == FactSource::Cluster;
            self.add_live_facts(cluster, &mut own, is_live).await;
            for judged in own.iter_mut().filter(|_| is_live && is_ambiguous) {
                judged.install.doubts.whole.get_or_insert(SEVERAL_CLUSTERS.into());
            }
            let repaired = self.repaired(&own).await;
            let judgements = stream::iter(own).map(|judged| self.judge(judged, &repaired));
            all.extend(judgements.buffered(INSTALLS_AT_ONCE).collect::<Vec<_>>().await);
        }
        if let Some(leftovers) = &repository.leftovers {
            let mut judged = self.judge(Judged::new(None, leftovers), &Arc::default()).await;
            // Their builds are reported as unchecked already.
            judged.verdict.unchecked.clear();
            all.push(judged);
        }
        all
    }

    fn fact_source(&self, cluster: Option<&Cluster>) -> FactSource {
        let is_out_of_reach = |cluster: &Cluster| cluster.is_remote && self.request.fact_source == FactSource::Cluster;
        if cluster.is_none_or(is_out_of_reach) { FactSource::Files } else { self.request.fact_source }
    }

    /// The objects that repairs will change, as they are afterwards. Each install sees those of the others so.
    async fn repaired(&self, cluster: &[Judged<'_>]) -> Arc<ObjectSet> {
        let mut repaired = Vec::new();
        for judged in cluster.iter().filter(|_| cluster.len() > 1) {
            if self.config.rules.repaired_objects().any(|objects| judged.install.members.has_kind(&objects.kind)) {
                let mut edits = HashMap::<Part, Vec<Edit>>::new();
                for decision in self.install(&judged.install, judged.cluster, Task::Repair).await.decisions {
                    edits
                        .entry(decision.part)
                        .or_default()
                        .extend(decision.finding.repair.into_iter().flat_map(|it| it.edits));
                }
                repaired.extend(judged.edited_companions(&edits));
            }
        }
        Arc::new(repaired.into_iter().collect())
    }

    async fn judge<'r>(&self, mut judged: Judged<'r>, repaired: &Arc<ObjectSet>) -> Judged<'r> {
        let mut install = judged.install.clone();
        install.companions.insert(0, repaired.clone());
        judged.verdict = self.install(&install, judged.cluster, Task::AdviseAndJudge).await;
        let is_firm = |it: &&Decision| {
            (it.action == Action::Fix || it.would_deny()) && install.doubt(it.part, it.finding.basis).is_none()
        };
        let firm: Vec<&Decision> = judged.verdict.decisions.iter().filter(is_firm).collect();
        if firm.is_empty() || install.companions.iter().all(|companions| without_doubt(companions).is_none()) {
            return judged;
        }
        // What goes away with the objects that are in doubt is in doubt too.
        let companions = install.companions.iter().map(|all| without_doubt(all).unwrap_or(all.clone())).collect();
        let certain =
            self.install(&Install { companions, ..install.clone() }, judged.cluster, Task::AdviseAndJudge).await;
        let mut by_part = HashMap::<Part, Vec<&Decision>>::new();
        certain.decisions.iter().for_each(|decision| by_part.entry(decision.part).or_default().push(decision));
        let stays =
            |it: &&Decision| by_part.get(&it.part).is_some_and(|all| all.iter().any(|other| other.agrees_with(it)));
        let doubted: Vec<Part> = firm.into_iter().filter(|it| !stays(it)).map(|decision| decision.part).collect();
        if !doubted.is_empty() {
            install.doubts.parts.extend(doubted.into_iter().map(|part| (part, RESTS_ON_DOUBT.into())));
            judged.verdict = self.install(&install, judged.cluster, Task::AdviseAndJudge).await;
            judged.install.doubts = install.doubts;
        }
        judged
    }

    pub async fn install(&self, install: &Install, cluster: Option<&Cluster>, task: Task) -> Verdict {
        self.install_in(install, self.fact_source(cluster), task).await
    }

    pub(super) async fn install_in(&self, install: &Install, fact_source: FactSource, task: Task) -> Verdict {
        let is_rehearsal = self.request.is_rehearsal && fact_source == FactSource::Cluster;
        let request = Request { fact_source, is_rehearsal, ..self.request.clone() };
        let engine = Engine { config: self.config, request: &request };
        let started = Instant::now();
        let judge_one = async |mut install: Install, task| {
            if fact_source == FactSource::Cluster {
                install.previous.objects = OldObjects::InCluster;
            }
            let allowance = Allowance::in_command(&install, started);
            if fact_source == self.request.fact_source {
                Review::new(self.source, allowance).judge(engine, &install, task).await
            } else {
                Review::new(&Source::offline(false), allowance).judge(engine, &install, task).await
            }
        };
        let mut verdict = judge_one(install.clone(), task).await;
        for (part, stored) in items::stored_releases(install).filter(|_| !task.only_repairs()) {
            let inner = match stored {
                Ok(release) => judge_one(release, Task::JudgeAsRepaired).await,
                Err(unknown) => Verdict::unreadable(install.subject(part), unknown),
            };
            // The file has only the Secret or ConfigMap, so that is where the release's findings point.
            verdict.decisions.extend(inner.decisions.into_iter().map(|decision| Decision { part, ..decision }));
            verdict.unchecked.extend(inner.unchecked.into_iter().map(|gap| Unchecked { part, ..gap }));
            verdict.notes.extend(inner.notes);
        }
        verdict
    }
}

/// `None` if nothing in it is in doubt.
fn without_doubt(companions: &ObjectSet) -> Option<Arc<ObjectSet>> {
    let is_certain = |member: &&Member| !member.neighbour.is_some_and(|neighbour| neighbour.is_in_doubt);
    let certain = || {
        let all = companions.members().iter();
        (!all.clone().all(|member| is_certain(&member))).then(|| Arc::new(all.filter(is_certain).cloned().collect()))
    };
    Option::clone(&companions.summary("without doubt", certain))
}

impl<'a> Judged<'a> {
    fn new(cluster: Option<&'a Cluster>, assembly: &'a Assembly) -> Self {
        let install = assembly.install.clone();
        Self { cluster, assembly, install, verdict: Verdict::default(), written: HashMap::new() }
    }

    pub fn has_repairs(&self) -> bool {
        self.verdict.decisions.iter().any(|decision| decision.action == Action::Fix)
    }

    pub fn has_written<'e>(&self, part: Part, edits: impl IntoIterator<Item = &'e Edit>) -> bool {
        self.written.get(&part).is_some_and(|written| edits.into_iter().all(|edit| written.contains(edit)))
    }

    /// A member as it is after those of `edits` that are for it.
    pub fn edited(&self, position: usize, edits: &HashMap<Part, Vec<Edit>>) -> Member {
        let member = &self.install.members[position];
        let Some(edits) = edits.get(&Part::Member(position)) else { return member.clone() };
        let mut value = Arc::unwrap_or_clone(member.read()).into_value();
        // The engine has tried these edits on this object.
        patch::apply(&mut value, edits).ok();
        Member::of(&Object::new(value, ""), member.timing.clone())
    }

    /// The members that `edits` change, as the other installs see them afterwards.
    pub fn edited_companions(&self, edits: &HashMap<Part, Vec<Edit>>) -> Vec<Member> {
        let changed =
            self.install.members.applied().filter(|(position, _)| edits.contains_key(&Part::Member(*position)));
        let companion = |(position, _)| self.install.companion(position, self.edited(position, edits));
        changed.map(companion).collect()
    }
}
