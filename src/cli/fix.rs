//! `check --fix`: writes the repairs, and keeps track of those that it could not write.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::sync::Arc;

use crate::collect::files::{Collected, Item};
use crate::engine::{Decision, Verdict, patch};
use crate::finding::{Action, Edit};
use crate::input::fix::{self, Change};
use crate::input::{File, Problem};
use crate::install::{Install, ObjectSet, Part};
use crate::k8s::Object;
use crate::report::Report;

/// The edits that are now in the files, by the part that they repair.
#[derive(Default)]
pub struct Written(HashMap<Part, Vec<Edit>>);

impl Written {
    /// Writes the repairs of `verdict`. Standard input is passed on whole, whether it is repaired or not.
    pub fn write(collected: &Collected, verdict: &Verdict, report: &mut Report) -> anyhow::Result<Self> {
        let mut edits: HashMap<Part, Vec<Edit>> = HashMap::new();
        for decision in verdict.decisions.iter().filter(|decision| decision.action == Action::Fix) {
            if let Some(repair) = &decision.finding.repair {
                edits.entry(decision.part).or_default().extend(repair.edits.iter().cloned());
            }
        }
        let mut written = HashMap::new();
        for (file, items) in &collected.files {
            let change = |item: &Item| {
                Some(Change { bytes: item.bytes.first()?.clone(), edits: edits.get(&item.part)?.clone() })
            };
            let changes: Vec<Change> = items.iter().filter_map(change).collect();
            if write_file(file, &changes, report)? {
                written.extend(items.iter().filter_map(|item| edits.remove_entry(&item.part)));
            }
        }
        Ok(Self(written))
    }

    pub fn contains(&self, decision: &Decision) -> bool {
        decision.action == Action::Fix && self.0.contains_key(&decision.part)
    }

    /// Whether `verdict` counts on a repair that the files still lack, and without which the install fails.
    pub fn lacks_essential_repair(&self, verdict: &Verdict) -> bool {
        let unwritten = |decision: &&Decision| decision.action == Action::Fix && !self.contains(decision);
        let mut repairs =
            verdict.decisions.iter().filter(unwritten).filter_map(|decision| decision.finding.repair.as_ref());
        repairs.any(|repair| repair.is_essential)
    }

    /// Returns the install as its files have it now.
    pub fn applied_to(&self, install: &Install) -> Install {
        let mut members = ObjectSet::default();
        for (position, member) in install.members.members().iter().enumerate() {
            let mut value = Arc::unwrap_or_clone(member.read()).into_value();
            if let Some(edits) = self.0.get(&Part::Member(position)) {
                // These edits were tried on this object before they were written.
                patch::apply(&mut value, edits).ok();
            }
            members.add(&Object::new(value, ""), member.timing.clone());
        }
        Install { members: Arc::new(members), ..install.clone() }
    }
}

/// Adds to `verdict` the findings that only the unwritten repairs hid. `as_written` is the verdict without those.
pub fn add_consequences(verdict: &mut Verdict, as_written: Verdict) {
    let reported: HashSet<_> =
        verdict.decisions.iter().map(|decision| (decision.rule.clone(), decision.part)).collect();
    for mut decision in as_written.decisions {
        if decision.finding.repair.is_none() && !reported.contains(&(decision.rule.clone(), decision.part)) {
            decision
                .finding
                .remedy
                .insert_str(0, "Make the pending repairs by hand, and this finding goes away. Otherwise: ");
            verdict.decisions.push(decision);
        }
    }
    verdict.add_note(
        "a repair that the install needs was not written. Unless forecheck's webhook makes it, the install will fail."
            .to_owned(),
    );
}

/// Returns whether the changes were written.
fn write_file(file: &File, changes: &[Change], report: &mut Report) -> anyhow::Result<bool> {
    let edited = if changes.is_empty() { None } else { edit(file, changes, report) };
    let encode = |text: &str| file.encoding.encode(text);
    let Some(path) = &file.path else {
        super::unless_reader_left(std::io::stdout().write_all(&encode(edited.as_ref().unwrap_or(&file.text))))?;
        return Ok(edited.is_some());
    };
    let Some(edited) = edited else { return Ok(false) };
    if let Err(error) = fix::replace(path, &encode(&file.text), &encode(&edited)) {
        report.problems.push(Problem::new(&file.name, format_args!("the repairs could not be written: {error}")));
        return Ok(false);
    }
    Ok(true)
}

/// Returns the repaired text, or notes why there is none.
fn edit(file: &File, changes: &[Change], report: &mut Report) -> Option<String> {
    let cause = if fix::is_sops(&file.text) {
        "It is encrypted with SOPS, and an edit would break its MAC. Repair it with `sops edit`."
    } else if let Some(edited) = fix::rewrite(&file.text, changes) {
        return Some(edited);
    } else {
        "It cannot be edited safely, because it has an anchor, a syntax error, an unusual layout or bytes that are \
         not valid text. Repair it by hand."
    };
    report.notes.push(format!("{} was left alone. {cause}", file.name));
    None
}
