//! The base revision of a pull request: it is the previous version, and what it had already is not reported.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::deploy::argocd::APPLICATION;
use crate::engine::Unchecked;
use crate::formats::json::{Json, Segment};
use crate::gitops::{Cluster, Repository};
use crate::input::Problem;
use crate::install::{Base, Document, Install, Member, ObjectSet, Owner, Tool};
use crate::k8s::{Object, ObjectKey};
use crate::report::{Entry, Report};

/// Turns the paths in a text about the base's copy into those of the working tree.
pub type Rename<'a> = &'a dyn Fn(&str) -> String;

/// Gives each install what its cluster had at `base`.
pub fn set_previous(repository: &mut Repository, base: &Repository, rename: Rename<'_>) {
    // What a build no longer shows may well be there still.
    let old_gaps: HashSet<String> = base.gaps.iter().map(|gap| rename(&gap.reason)).collect();
    let has_new_gap = repository.gaps.iter().any(|gap| !old_gaps.contains(&rename(&gap.reason)));
    let is_all_built = !has_new_gap && repository.problems.len() <= base.problems.len();
    for cluster in &mut repository.clusters {
        if let Some(old) = base.clusters.iter().find(|old| rename(&old.name) == rename(&cluster.name)) {
            set_previous_of(cluster, old, is_all_built);
        }
    }
}

fn set_previous_of(cluster: &mut Cluster, old: &Cluster, is_all_built: bool) {
    let keys: HashSet<&ObjectKey> = installs(cluster).flat_map(members).map(|member| &member.key).collect();
    let is_broken = installs(cluster).flat_map(|install| &install.documents).any(Document::is_build_fault);
    let applied = || installs(old).filter(|install| install.doubts.whole.is_none());
    let objects: ObjectSet = applied().flat_map(members).cloned().collect();
    let old_keys = objects.members().iter().map(|member| &member.key);
    let gone: HashSet<ObjectKey> =
        old_keys.filter(|key| is_all_built && !is_broken && !keys.contains(key)).cloned().collect();

    let deployers: HashMap<&ObjectKey, &Install> =
        applied().filter_map(|it| Some((it.deployer.as_ref()?, it))).collect();
    let stays = |install: &&Install| install.deployer.as_ref().is_some_and(|deployer| keys.contains(deployer));
    let mut pruned: Vec<(Owner, Arc<Object>)> = Vec::new();
    let mut open: Vec<&Install> =
        applied().filter(stays).filter(|it| it.options.prunes || it.owner.tool == Tool::Helm).collect();
    let mut seen = HashSet::new();
    while let Some(install) = open.pop() {
        let objects = members(install).filter(|member| gone.contains(&member.key) && seen.insert(&member.key));
        for object in objects.map(Member::read).filter(|object| !install.keeps(object)) {
            open.extend(deployers.get(&object.key()).filter(|own| deletes_its_objects(&object, own)));
            pruned.push((install.owner.clone(), object));
        }
    }
    let base = Arc::new(Base { objects, gone });
    let positions: HashMap<Owner, usize> =
        installs(cluster).enumerate().map(|(at, it)| (it.owner.clone(), at)).collect();
    for (owner, object) in pruned {
        let position = positions.get(&owner).copied().unwrap_or(0);
        cluster.installs[position].install.previous.pruned.push((owner, object));
    }
    cluster.installs.iter_mut().for_each(|assembly| assembly.install.previous.base = Some(base.clone()));
}

fn installs(cluster: &Cluster) -> impl Iterator<Item = &Install> {
    cluster.installs.iter().map(|assembly| &assembly.install)
}

fn members(install: &Install) -> impl Iterator<Item = &Member> {
    install.members.applied().map(|(_, member)| member).filter(|member| !member.timing.is_hook())
}

/// Whether the objects of `own` go when `deployer` is deleted.
fn deletes_its_objects(deployer: &Object, own: &Install) -> bool {
    let is_cascading = |finalizer: &serde_json::Value| finalizer.text().starts_with("resources-finalizer.argocd");
    match deployer.at("spec.deletionPolicy").text() {
        _ if deployer.is(APPLICATION) => deployer.at("metadata.finalizers").items().iter().any(is_cascading),
        "" | "MirrorPrune" => own.options.prunes || own.owner.tool == Tool::Helm,
        policy => policy != "Orphan",
    }
}

/// Takes out of `report` all that `old` has too, and counts it. Lines move, so they tell nothing apart.
pub fn keep_new(report: &mut Report, old: &Report, rename: Rename<'_>) {
    let identity = |Entry { decision, .. }: &Entry| {
        let keys = decision.finding.location.path.segments().iter().filter_map(Segment::as_key);
        let (keys, message) = (keys.collect::<Vec<_>>().join("."), without_line_numbers(&decision.finding.message));
        rename(&format!("{} {} {keys} {message}", decision.rule, decision.subject))
    };
    // A cluster that did not have the finding before makes it new, and so does a second one that reads the same.
    let marks = |entry: &Entry| -> Vec<(String, String)> {
        let clusters = if entry.clusters.is_empty() { &[String::new()][..] } else { &entry.clusters };
        clusters.iter().map(|cluster| (identity(entry), rename(cluster))).collect()
    };
    let mut left = HashMap::<_, usize>::new();
    old.findings.iter().flat_map(marks).for_each(|mark| *left.entry(mark).or_default() += 1);
    let old_clusters: HashSet<String> = old.coverage.clusters.iter().map(|name| rename(name)).collect();
    let anywhere: HashSet<String> = old.findings.iter().map(identity).collect();
    let are_comparable = old_clusters.len() > 1 && report.coverage.clusters.len() > 1;
    let before = report.findings.len();
    report.findings.retain(|entry| {
        let is_new = |mark: &(String, String)| match left.get_mut(mark) {
            Some(0) => true,
            Some(times) => {
                *times -= 1;
                false
            }
            None => (are_comparable && old_clusters.contains(&mark.1)) || !anywhere.contains(&mark.0),
        };
        marks(entry).iter().map(is_new).fold(entry.is_fixed, |any, is_new| any | is_new)
    });
    report.coverage.old_findings = before - report.findings.len();

    let gap = |(gap, _): &(Unchecked, _)| rename(&format!("{} {} {}", gap.rule, gap.subject, gap.unknown.reason));
    let old_gaps: HashSet<String> = old.unchecked.iter().map(gap).collect();
    report.unchecked.retain(|one| !old_gaps.contains(&gap(one)));
    let problem = |problem: &Problem| rename(&format!("{} {}", problem.file, without_line_numbers(&problem.cause)));
    let old_problems: HashSet<String> = old.problems.iter().map(problem).collect();
    let before = report.problems.len();
    report.problems.retain(|one| !old_problems.contains(&problem(one)));
    report.coverage.old_findings += before - report.problems.len();
}

/// kustomize, helm and the YAML parser name lines in their messages.
fn without_line_numbers(message: &str) -> String {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(line |\.yaml|\.yml|\.tpl)[:0-9]+").expect("the pattern is valid"));
    LINE.replace_all(message, "$1").into_owned()
}
