//! `check --fix`: writes each repair that is right for all uses of its source, and keeps track of the others.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Write;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::{Judge, Judged};
use crate::engine::Task;
use crate::finding::{Action, Basis, Edit};
use crate::gitops::Repository;
use crate::input::fix::{self, Change};
use crate::input::{File, Locator, Problem};
use crate::install::{Install, ObjectSet, Part};
use crate::report::{Report, unless_reader_left};
use crate::review::Fetch;

/// One YAML document, and each object that is made of it.
struct Source {
    bytes: Range<usize>,
    uses: Vec<Use>,
}

struct Use {
    /// The position of its install.
    install: usize,
    is_in_doubt: bool,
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
                    all[one.install].written.insert(one.part, change.edits.clone());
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
    for (install, judged) in all.iter().enumerate() {
        for decision in judged.verdict.decisions.iter().filter(|decision| decision.action == Action::Fix) {
            let (Some(repair), Some(origin)) = (&decision.finding.repair, judged.assembly.origin(decision.part)) else {
                continue;
            };
            repairs.entry((install, decision.part)).or_default().push(repair.edits.clone());
            repaired_files.insert(locator.file_name(origin));
        }
    }
    let mut files = BTreeMap::new();
    for (install, judged) in all.iter().enumerate() {
        for (position, member) in judged.assembly.install.members.members().iter().enumerate() {
            let part = Part::Member(position);
            let origin = judged.assembly.origin(part);
            let Some(origin) = origin.filter(|origin| repaired_files.contains(&locator.file_name(origin))) else {
                continue;
            };
            let repairs = repairs.remove(&(install, part)).unwrap_or_default();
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
            let is_in_doubt = judged.install.doubt(part, Basis::Proof).is_some();
            source.uses.push(Use { install, is_in_doubt, part, repairs: repairs.into_iter().map(repair).collect() });
        }
    }
    files
}

fn obstacle(file: &File, source: &Source, edits: &[Edit], editable: &HashSet<String>) -> Option<&'static str> {
    let in_each_use = || source.uses.iter().map(|one| one.repairs.iter().find(|repair| repair.edits == edits));
    if source.uses.iter().any(|one| one.is_in_doubt) {
        Some("It is in doubt how the file, or what the repair rests on, is applied. The finding says why.")
    } else if !editable.contains(&file.name) {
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

/// Adds the findings that only unwritten repairs hid, in each cluster where an install fails without one of those.
pub async fn add_consequences(all: &mut [Judged<'_>], judge: &Judge<'_, impl Fetch>) {
    let lacks_repair = |judged: &Judged<'_>| {
        judged.verdict.decisions.iter().filter(|decision| decision.action == Action::Fix).any(|decision| {
            let essential = decision.finding.repair.as_ref().filter(|repair| repair.is_essential);
            essential.is_some_and(|repair| !judged.has_written(decision.part, &repair.edits))
        })
    };
    let address = |judged: &Judged<'_>| judged.cluster.map(|cluster| std::ptr::from_ref(cluster).addr());
    for cluster in all.chunk_by_mut(|one, other| address(one) == address(other)) {
        if cluster.iter().any(lacks_repair) {
            let written = cluster.iter().flat_map(|judged| judged.edited_companions(&judged.written));
            let written: Arc<ObjectSet> = Arc::new(written.collect());
            for judged in cluster {
                add_findings_as_written(judged, &written, judge).await;
            }
        }
    }
}

/// `written` are the objects of its cluster that `--fix` has edited.
async fn add_findings_as_written(judged: &mut Judged<'_>, written: &Arc<ObjectSet>, judge: &Judge<'_, impl Fetch>) {
    let members = (0..judged.install.members.members().len()).map(|position| judged.edited(position, &judged.written));
    let mut install = Install { members: Arc::new(members.collect()), ..judged.install.clone() };
    install.companions.insert(0, written.clone());
    let as_written = judge.install(&install, judged.cluster, Task::Judge).await;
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
