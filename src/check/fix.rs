//! `check --fix`: writes each repair that is right for all uses of its source, and keeps track of the others.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Write;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::judged::{Judge, Judged};
use crate::engine::{Decision, Task, patch};
use crate::finding::{Action, Edit};
use crate::gitops::Repository;
use crate::input::fix::{self, Change};
use crate::input::{File, Locator, Problem};
use crate::install::{Install, ObjectSet, Part};
use crate::k8s::Object;
use crate::report::{Report, unless_reader_left};

/// One YAML document, and each object that is made of it.
struct Source {
    bytes: Range<usize>,
    uses: Vec<Use>,
}

struct Use {
    /// The position of its cluster.
    cluster: usize,
    part: Part,
    repairs: Vec<Repair>,
}

struct Repair {
    edits: Vec<Edit>,
    /// Whether a build changes a field that the edits are about.
    is_overridden: bool,
}

/// Writes the repairs to the `editable` files. Standard input is passed on whole, whether it is repaired or not.
pub fn write(
    all: &mut [Judged<'_>],
    repository: &Repository,
    editable: &HashSet<String>,
    locator: &Locator<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let mut files = sources(all, locator, report);
    if let Some(file) = &repository.standard_input {
        files.entry(file.name.clone()).or_insert_with(|| (file.clone(), BTreeMap::new()));
    }
    for (file, sources) in files.into_values() {
        let mut changes = Vec::new();
        let mut uses = Vec::new();
        for source in sources.into_values() {
            let edits = safe_edits(&file, &source, editable, report);
            if !edits.is_empty() {
                changes.push(Change { bytes: source.bytes, edits });
                uses.push(source.uses);
            }
        }
        if write_file(&file, &changes, report)? {
            for (change, uses) in changes.iter().zip(uses) {
                for one in uses {
                    all[one.cluster].written.insert(one.part, change.edits.clone());
                }
            }
        }
    }
    Ok(())
}

/// The edits of the repairs that suit every use. Each other repair gets a note.
fn safe_edits(file: &File, source: &Source, editable: &HashSet<String>, report: &mut Report) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut seen: Vec<&[Edit]> = Vec::new();
    for repair in source.uses.iter().flat_map(|one| &one.repairs) {
        if seen.contains(&&*repair.edits) {
            continue;
        }
        seen.push(&repair.edits);
        match obstacle(file, source, &repair.edits, editable) {
            Some(cause) => report.add_notes(vec![format!("a repair in {} was not written. {cause}", file.name)]),
            None => edits.extend(repair.edits.iter().cloned()),
        }
    }
    edits
}

/// The files that some repair is for, by name, each with all of its documents that are used.
fn sources(
    all: &[Judged<'_>],
    locator: &Locator<'_>,
    report: &mut Report,
) -> BTreeMap<String, (Rc<File>, BTreeMap<usize, Source>)> {
    let mut repairs: HashMap<(usize, Part), Vec<Vec<Edit>>> = HashMap::new();
    let mut repaired_files = HashSet::new();
    for (cluster, judged) in all.iter().enumerate() {
        for decision in judged.verdict.decisions.iter().filter(|decision| decision.action == Action::Fix) {
            let (Some(repair), Some(own)) = (&decision.finding.repair, judged.assembly.provenance(decision.part))
            else {
                continue;
            };
            repairs.entry((cluster, decision.part)).or_default().push(repair.edits.clone());
            repaired_files.insert(locator.file_name(&own.origin));
        }
    }
    let mut files = BTreeMap::new();
    for (cluster, judged) in all.iter().enumerate() {
        for (position, member) in judged.assembly.install.members.members().iter().enumerate() {
            let part = Part::Member(position);
            let origin = judged.assembly.provenance(part).map(|own| &own.origin);
            let Some(origin) = origin.filter(|origin| repaired_files.contains(&locator.file_name(origin))) else {
                continue;
            };
            let repairs = repairs.remove(&(cluster, part)).unwrap_or_default();
            let Some((file, bytes)) = locator.source(origin) else {
                if !repairs.is_empty() {
                    let name = locator.file_name(origin);
                    report.add_notes(vec![format!(
                        "{name} was left alone. The object is rendered from it, so repair it by hand."
                    )]);
                }
                continue;
            };
            let is_overridden = |edit: &Edit| locator.is_changed_by_build(origin, &member.read(), edit.path());
            let repair = |edits: Vec<Edit>| Repair { is_overridden: edits.iter().any(is_overridden), edits };
            let (_, sources) = files.entry(file.name.clone()).or_insert_with(|| (file, BTreeMap::new()));
            let source: &mut Source = sources.entry(bytes.start).or_insert_with(|| Source { bytes, uses: Vec::new() });
            source.uses.push(Use { cluster, part, repairs: repairs.into_iter().map(repair).collect() });
        }
    }
    files
}

fn obstacle(file: &File, source: &Source, edits: &[Edit], editable: &HashSet<String>) -> Option<&'static str> {
    let in_each_use = || source.uses.iter().map(|one| one.repairs.iter().find(|repair| repair.edits == edits));
    if !editable.contains(&file.name) {
        Some(
            "The file, a deployer of it or an overlay of it is outside the input, or it goes into a build that did not run \
             or is another repository's, so the repair may not suit all its uses.",
        )
    } else if in_each_use().any(|repair| repair.is_none()) {
        Some("It is not right for every cluster that uses the file. Make it in a patch for each.")
    } else if in_each_use().flatten().any(|repair| repair.is_overridden) {
        Some("A patch or a substitution sets that field, so make the repair there.")
    } else {
        None
    }
}

/// Adds the findings that only unwritten repairs hid, if the install fails without one of those.
pub async fn add_consequences(judged: &mut Judged<'_>, judge: &Judge<'_>) {
    let is_lacking = |decision: &Decision| {
        let essential = decision.finding.repair.as_ref().filter(|repair| repair.is_essential);
        decision.action == Action::Fix
            && essential.is_some_and(|repair| !judged.has_written(decision.part, &repair.edits))
    };
    if !judged.verdict.decisions.iter().any(is_lacking) {
        return;
    }
    let as_written = judge.install(&as_written(judged), judged.fact_source, Task::Judge).await;
    let verdict = &mut judged.verdict;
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

/// Returns the install as its files have it now.
fn as_written(judged: &Judged<'_>) -> Install {
    let install = &judged.assembly.install;
    let mut members = ObjectSet::default();
    for (position, member) in install.members.members().iter().enumerate() {
        let mut value = Arc::unwrap_or_clone(member.read()).into_value();
        if let Some(edits) = judged.written.get(&Part::Member(position)) {
            // These edits were tried on this object before they were written.
            patch::apply(&mut value, edits).ok();
        }
        members.add(&Object::new(value, ""), member.timing.clone());
    }
    Install { members: Arc::new(members), ..install.clone() }
}

/// Returns whether the changes were written.
fn write_file(file: &File, changes: &[Change], report: &mut Report) -> anyhow::Result<bool> {
    let edited = if changes.is_empty() { None } else { edit(file, changes, report) };
    let encode = |text: &str| file.encoding.encode(text);
    let Some(path) = &file.path else {
        unless_reader_left(std::io::stdout().write_all(&encode(edited.as_ref().unwrap_or(&file.text))))?;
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
