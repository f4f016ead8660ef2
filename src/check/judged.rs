//! Judges each cluster of the input, and reports what they share once.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tokio::time::Instant;

use crate::collect::items::{self, Assembly};
use crate::config::Config;
use crate::engine::{Decision, Engine, Task, Unchecked, Verdict};
use crate::finding::{Action, Basis, Edit};
use crate::gitops::Repository;
use crate::input::{Home, Locator, Place};
use crate::install::{Install, OldObjects, Owner, Part, Subject, Tool};
use crate::report::{Entry, Report};
use crate::review::{Allowance, Review};
use crate::source::Source;
use crate::unknown::Unknown;
use crate::world::{FactSource, Request};

const WITHOUT_CAPABILITIES: &str = "Its chart was rendered without a cluster, and may choose another API in one.";

pub struct Judge<'a> {
    pub config: &'a Config,
    pub request: &'a Request,
    pub source: &'a Source,
}

pub struct Judged<'a> {
    /// `None` for the files that no build accounts for.
    pub cluster: Option<&'a str>,
    pub assembly: &'a Assembly,
    pub fact_source: FactSource,
    pub verdict: Verdict,
    /// The edits that `--fix` has written, by the part that they repair.
    pub written: HashMap<Part, Vec<Edit>>,
    gap: Option<&'static str>,
    has_unfetched_charts: bool,
}

impl Judge<'_> {
    pub async fn repository<'r>(&self, repository: &'r Repository) -> Vec<Judged<'r>> {
        let mut all = Vec::new();
        for cluster in &repository.clusters {
            let is_out_of_reach = cluster.is_remote && self.request.fact_source == FactSource::Cluster;
            let fact_source = if is_out_of_reach { FactSource::Files } else { self.request.fact_source };
            all.push(Judged {
                cluster: Some(&cluster.name),
                gap: cluster.gap,
                has_unfetched_charts: cluster.has_unfetched_charts,
                ..self.assembly(&cluster.assembly, fact_source).await
            });
        }
        if let Some(leftovers) = &repository.leftovers {
            let mut judged = self.assembly(leftovers, FactSource::Files).await;
            // Their builds are reported as unchecked already.
            judged.verdict.unchecked.clear();
            all.push(judged);
        }
        all
    }

    async fn assembly<'r>(&self, assembly: &'r Assembly, fact_source: FactSource) -> Judged<'r> {
        let verdict = self.install(&assembly.install, fact_source, Task::AdviseAndJudge).await;
        Judged {
            cluster: None,
            assembly,
            fact_source,
            verdict,
            written: HashMap::new(),
            gap: None,
            has_unfetched_charts: false,
        }
    }

    pub async fn install(&self, install: &Install, fact_source: FactSource, task: Task) -> Verdict {
        let offline = Source::offline(false);
        let source = if fact_source == self.request.fact_source { self.source } else { &offline };
        let is_rehearsal = self.request.is_rehearsal && fact_source == FactSource::Cluster;
        let request = Request { fact_source, is_rehearsal, ..self.request.clone() };
        let engine = Engine { config: self.config, request: &request };
        let started = Instant::now();
        let judge_one = async |mut install: Install, task| {
            if fact_source == FactSource::Cluster {
                install.previous.objects = OldObjects::InCluster;
            }
            Review::new(source, Allowance::in_command(&install, started)).judge(engine, &install, task).await
        };
        let mut verdict = judge_one(install.clone(), task).await;
        for (part, stored) in items::stored_releases(install) {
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

impl Judged<'_> {
    pub fn has_repairs(&self) -> bool {
        self.verdict.decisions.iter().any(|decision| decision.action == Action::Fix)
    }

    pub fn has_written<'e>(&self, part: Part, edits: impl IntoIterator<Item = &'e Edit>) -> bool {
        self.written.get(&part).is_some_and(|written| edits.into_iter().all(|edit| written.contains(edit)))
    }

    /// Why a denial may not hold for what is really applied.
    fn doubt(&self, decision: &Decision) -> Option<&'static str> {
        let provenance = self.assembly.provenance(decision.part);
        let is_rendered =
            provenance.is_some_and(|own| matches!(own.origin.home, Home::Template { .. } | Home::Generated(_)));
        if is_rendered && decision.rule == "release-api-missing" {
            return Some(WITHOUT_CAPABILITIES);
        }
        provenance.and_then(|own| own.doubt).or(self.gap.filter(|_| decision.finding.basis == Basis::Absence))
    }

    fn entry(&self, mut decision: Decision, locator: &mut Locator<'_>) -> Entry {
        if let Some(doubt) = self.doubt(&decision) {
            decision.finding.remedy += &format!(" {doubt}");
            if decision.action == Action::Deny {
                decision.action = Action::Warn;
            }
        } else if self.has_unfetched_charts
            && decision.action == Action::Warn
            && decision.finding.basis == Basis::Absence
        {
            decision.finding.remedy += " A remote chart that was not rendered may bring it.";
        }
        let provenance = self.assembly.provenance(decision.part);
        let object = if let Part::Member(position) = decision.part {
            Some(self.assembly.install.members[position].keep())
        } else {
            None
        };
        let object = object.as_deref().map_or(&Value::Null, |object| object);
        let edits = decision.finding.repair.iter().flat_map(|repair| &repair.edits);
        let is_fixed = decision.action == Action::Fix && self.has_written(decision.part, edits);
        Entry {
            place: provenance.and_then(|own| locator.place(&own.origin, object, &decision.finding.location)),
            owner: provenance.and_then(|own| own.owner.as_deref().cloned()),
            is_fixed,
            ..Entry::new(decision)
        }
    }
}

pub fn report(all: Vec<Judged<'_>>, repository: &Repository, locator: &mut Locator<'_>, report: &mut Report) {
    let line = |place: &Option<Place>| place.as_ref().map(|place| (place.file.clone(), place.line));
    let mut gaps = HashSet::new();
    for gap in repository.gaps.iter().filter(|gap| gaps.insert(&gap.reason)) {
        let subject = Subject::Install(Owner::new(Tool::Files, "", ""));
        report
            .unchecked
            .push((Unchecked::entirely(subject, Unknown::because(&gap.reason)), locator.start_of(&gap.origin)));
    }
    let has_several = repository.clusters.len() > 1;
    // The positions in the report of the findings that read alike.
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    let mut unchecked = HashSet::new();
    for mut judged in all {
        let Verdict { mut decisions, unchecked: mut own_gaps, notes, .. } = std::mem::take(&mut judged.verdict);
        report.add_notes(notes);
        decisions.sort_by_key(|decision| judged.assembly.rank(decision.part));
        own_gaps.sort_by_key(|gap| judged.assembly.rank(gap.part));
        let mut seen_here: HashMap<_, usize> = HashMap::new();
        for decision in decisions {
            let entry = judged.entry(decision, locator);
            let Decision { rule, action, finding, .. } = &entry.decision;
            let key = (rule.clone(), *action, line(&entry.place), finding.message.clone(), finding.remedy.clone());
            let repetition = *seen_here.entry(key.clone()).and_modify(|times| *times += 1).or_default();
            let positions = alike.entry(key).or_default();
            if positions.len() == repetition {
                positions.push(report.findings.len());
                report.findings.push(entry);
            }
            report.findings[positions[repetition]]
                .clusters
                .extend(judged.cluster.filter(|_| has_several).map(str::to_owned));
        }
        for gap in own_gaps {
            let place = judged.assembly.provenance(gap.part).and_then(|own| locator.start_of(&own.origin));
            if unchecked.insert((gap.rule.clone(), gap.subject.clone(), line(&place), gap.unknown.reason.clone())) {
                report.unchecked.push((gap, place));
            }
        }
    }
}
