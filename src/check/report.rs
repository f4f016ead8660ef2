//! Reports the verdicts of all installs, and once what several of them share.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Judged;
use crate::engine::{Decision, Unchecked, Verdict, merge};
use crate::finding::Action;
use crate::gitops::Repository;
use crate::input::{Locator, Place};
use crate::install::{Owner, Part, Subject, Tool};
use crate::report::{Entry, Report};
use crate::unknown::Unknown;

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
            let entry = entry(&judged, decision, locator);
            let Decision { rule, action, finding, .. } = &entry.decision;
            let key = (
                rule.clone(),
                *action,
                (entry.place.is_none() || finding.topic.is_some()).then(|| entry.decision.subject.clone()),
                line(&entry.place),
                finding.message.clone(),
                finding.remedy.clone(),
            );
            let repetition = *seen_here.entry(key.clone()).and_modify(|times| *times += 1).or_default();
            let positions = alike.entry(key).or_default();
            if positions.len() == repetition {
                positions.push(report.findings.len());
                report.findings.push(entry);
            }
            let clusters = &mut report.findings[positions[repetition]].clusters;
            let name =
                judged.cluster.map(|cluster| &cluster.name).filter(|name| has_several && clusters.last() != Some(name));
            clusters.extend(name.cloned());
        }
        for gap in own_gaps {
            let place = judged.assembly.origin(gap.part).and_then(|origin| locator.start_of(origin));
            if unchecked.insert((gap.rule.clone(), gap.subject.clone(), line(&place), gap.unknown.reason.clone())) {
                report.unchecked.push((gap, place));
            }
        }
    }
}

/// One cause is one finding, however many installs and clusters it has.
pub fn merge_causes(report: &mut Report) {
    let mut entries = std::mem::take(&mut report.findings);
    entries.iter_mut().enumerate().for_each(|(position, entry)| entry.position = position);
    report.findings = merge(entries, |kept, other| {
        let new = other.clusters.into_iter().filter(|name| !kept.clusters.contains(name));
        kept.clusters.extend(new.collect::<Vec<_>>());
    });
    report.findings.sort_by_key(|entry| entry.position);
}

fn entry(judged: &Judged<'_>, decision: Decision, locator: &mut Locator<'_>) -> Entry {
    let install = &judged.install;
    let object = if let Part::Member(position) = decision.part { Some(install.members[position].keep()) } else { None };
    let object = object.as_deref().map_or(&Value::Null, |object| object);
    let edits = decision.finding.repair.iter().flat_map(|repair| &repair.edits);
    let origin = judged.assembly.origin(decision.part);
    let mut place = origin.and_then(|origin| locator.place(origin, object, &decision.finding.location));
    if let (Some(place), Subject::Install(_)) = (&mut place, &decision.subject) {
        // The line of a build's fault may be a Secret's, or a chart's value.
        place.excerpt = None;
    }
    Entry {
        place,
        owner: Some(install.owner.clone()).filter(Owner::is_named),
        is_fixed: decision.action == Action::Fix && judged.has_written(decision.part, edits),
        ..Entry::new(decision)
    }
}
