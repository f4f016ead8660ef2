//! What the API server would answer to a write.

use std::collections::HashSet;

use serde_json::Value;

use super::findings::{conflict_findings, null_fault, remedy_for_leftover, unknown_field};
use super::request::{Request, stored};
use super::{Live, Operation, Write};
use crate::finding::{Basis, Finding};
use crate::formats::json::{Json, Segment};
use crate::install::{ApplyMethod, Member, Part, Phase, Update};
use crate::k8s::{Kind, Object, Workload, is_stored_as, kind};
use crate::model::immutability::{self, Resize};
use crate::model::validation::{Fault, Holds, MAX_ANNOTATION_BYTES, Structure, unfilled};
use crate::unknown::Unknown;

const IF_SERVER_SIDE: &str = "That matters under Helm 4, Flux and `kubectl apply --server-side`.";
const IF_CLIENT_SIDE: &str = "That matters under Argo CD and a plain `kubectl apply`.";
const MAY_BE_MERGED: &str = "A client-side patch may merge the two.";
const MAY_BE_REPLACED: &str = "A write that replaces the whole object would pass.";
const MAY_NOT_BE_SENT: &str = "The previous revision has it too, so Helm may not send it.";
const MAY_BE_PATCH: &str = "This only warns, since the file may be meant to change an object that the cluster has.";
const OFTEN_PATCHED: [&Kind; 6] =
    [kind::CLAIM, kind::CRD, kind::SECRET, kind::SERVICE, kind::STORAGE_CLASS, kind::VOLUME];
/// The member's own text has a namespace that its file may lack.
const LAST_APPLIED_MARGIN: usize = 100;

pub struct Prediction {
    /// It is one of these. With none, nothing is sent.
    pub operations: &'static [Operation],
    /// Whether the stored object may differ afterwards.
    pub is_change: bool,
    pub is_server_side: bool,
    pub update: Update,
    /// Why the object is invalid.
    pub faults: Vec<Fault>,
    /// The unknown fields that are dropped without an error.
    pub dropped: Vec<Finding>,
    pub conflicts: Vec<Finding>,
    /// The immutable fields that change. If the live object is unread, they differ from the previous revision's.
    pub changes: Vec<Finding>,
    pub resize: Option<Resize>,
    /// What could not be checked.
    pub gap: Option<Unknown>,
}

impl Prediction {
    pub(super) fn of(write: &Write<'_>, request: &Request) -> Result<Self, Unknown> {
        let is_recreated = request.update == Update::Recreated;
        let mut prediction = Self {
            operations: match (&write.live, request.update) {
                (Live::Absent, _) if !is_recreated || write.member().timing.is_hook() => &[Operation::Create],
                (Live::Present(_), Update::Skipped) => &[],
                (Live::Present(_), Update::InPlace) => &[Operation::Update],
                _ => &[Operation::Create, Operation::Update],
            },
            is_change: request.live.as_ref().is_none_or(|live| !is_stored_as(&request.sent, live)),
            is_server_side: request.client.is_server_side(),
            update: request.update,
            faults: Vec::new(),
            dropped: Vec::new(),
            conflicts: Vec::new(),
            changes: Vec::new(),
            resize: None,
            gap: None,
        };
        let is_file = write.install.may_hold_placeholders();
        if prediction.operations.is_empty() || (is_file && unfilled::is_encrypted(&request.manifest)) {
            return Ok(prediction);
        }
        // A field of the wrong type reads as empty, and would be reported again as missing.
        if prediction.add_structure(write, request) {
            match request.live.as_ref().filter(|live| !live.is_terminating()) {
                Some(live) => prediction.add_update(live, write, request)?,
                None => prediction.add_create(write, request)?,
            }
            prediction.add_refusals_of_client(write, request);
        }
        if is_file {
            prediction.drop_unfilled(&request.manifest);
        }
        Ok(prediction)
    }

    pub(super) fn finding_count(&self) -> usize {
        self.faults.len() + self.dropped.len() + self.conflicts.len()
    }

    /// Returns whether the object can be decoded.
    fn add_structure(&mut self, write: &Write<'_>, request: &Request) -> bool {
        let client = &request.client;
        let written = if client.decodes(&request.manifest) { &request.manifest } else { &request.sent };
        let Structure { unknown, mut undecodable, mut unmergeable } = Structure::of(written, write.schema.root());
        for field in unknown {
            let dropper = client.drops_unknown_fields(written).or(field.passes_apply.then_some("the API server"));
            let finding = unknown_field(&field, dropper, write, request);
            match dropper {
                Some(_) => self.dropped.push(finding),
                None => self.faults.push(Fault { finding, holds: Holds::BeforeMutation }),
            }
        }
        if write.install.may_hold_placeholders() {
            undecodable.retain(|finding| !unfilled::is_at(&finding.location.path, written));
        }
        let is_decodable = undecodable.is_empty();
        self.faults.extend(undecodable.into_iter().map(|finding| Fault { finding, holds: Holds::BeforeMutation }));
        if client.decodes(written) {
            unmergeable = Structure::of(&request.sent, write.schema.root()).unmergeable;
        }
        if is_decodable {
            self.add_if_server_side(
                unmergeable.into_iter().map(|finding| Fault { finding, holds: Holds::BeforeMutation }),
                request,
            );
        }
        is_decodable
    }

    fn add_if_server_side(&mut self, faults: impl Iterator<Item = Fault>, Request { client, .. }: &Request) {
        for mut fault in faults.filter(|_| client.is_server_side() || client.is_open()) {
            fault.soften((!client.is_known).then_some(IF_SERVER_SIDE));
            self.faults.push(fault);
        }
    }

    /// For an object that is created, or whose live version is not known.
    fn add_create(&mut self, write: &Write<'_>, request: &Request) -> Result<(), Unknown> {
        let (object, nulls) = stored(Value::clone(&request.sent), None, write)?;
        let unread = match &write.live {
            Live::Absent => None,
            live if live.is_out_of_sight() => None,
            Live::Present(_) => Some("The live object is terminating.".to_owned()),
            Live::Unread(unknown) => Some(format!("A live object may make up for that, and was not read ({unknown}).")),
        };
        // What the previous revision had is taken to be stored.
        let was_deployed =
            write.install.previous.release.iter().flatten().any(|it| it.storage.label("status") == "deployed");
        let previous = request.previous.as_deref().filter(|_| unread.is_some() && was_deployed);
        let previous = previous.map(|it| stored(Value::clone(it), None, write)).transpose()?.map(|(object, _)| object);
        let (mut faults, gap) = new_faults(&object, previous.as_ref(), write, request);
        if write.live.is_out_of_sight() {
            allow_for_patch(&mut faults, write, request)?;
        }
        let first = self.faults.len();
        self.add_if_server_side(nulls.into_iter().map(|path| null_fault(path, write)), request);
        self.faults.append(&mut faults);
        let may_not_be_sent = !request.client.is_server_side() && request.previous.as_ref() == Some(&request.manifest);
        for fault in self.faults[first..].iter_mut().filter(|_| unread.is_some()) {
            let is_certain = matches!(fault.holds, Holds::BeforeMutation | Holds::Always);
            fault.soften(if is_certain { may_not_be_sent.then_some(MAY_NOT_BE_SENT) } else { unread.as_deref() });
        }
        if let Some(previous) = &previous {
            self.changes = immutability::changes(&object, previous, write.schema.root(), write.version);
            self.resize = Resize::of(&object, previous);
        }
        self.gap = gap;
        self.add_changes_since_base(&object, write, request)
    }

    fn add_changes_since_base(&mut self, object: &Object, write: &Write<'_>, request: &Request) -> Result<(), Unknown> {
        let member = write.member();
        let is_other = |old: &&Member| old.api_version == member.api_version && old.text() != member.text();
        let mut versions = write.install.previous.base.iter().flat_map(|base| base.objects.with_key(&member.key));
        let Some(old) = versions.next().filter(is_other).filter(|_| versions.next().is_none()) else { return Ok(()) };
        let (old, _) = stored(Value::clone(&old.read()), None, write)?;
        self.changes = immutability::changes(object, &old, write.schema.root(), write.version);
        self.resize = Resize::of(object, &old).filter(|resize| resize.shrinks);
        if write.schema.is_custom && self.faults.is_empty() {
            // Only a CEL rule that reads the old object can fail now.
            let (faults, _) = request.validator(write, Some(&old)).faults(object);
            self.changes.extend(faults.into_iter().map(|fault| fault.finding));
        }
        Ok(())
    }

    fn add_update(&mut self, live: &Object, write: &Write<'_>, request: &Request) -> Result<(), Unknown> {
        let (merged, conflicts) = request.merged(live, write);
        self.conflicts = conflict_findings(request.stopping(conflicts), request);
        if merged == **live {
            if request.client.method == ApplyMethod::ClientSide && request.update == Update::InPlace {
                self.operations = &[];
            }
            return Ok(());
        }
        let (result, nulls) = stored(merged, Some(live), write)?;
        let (old, _) = stored(Value::clone(live), None, write)?;
        if request.client.is_server_side() {
            self.add_if_server_side(nulls.into_iter().map(|path| null_fault(path, write)), request);
        }
        let (faults, gap) = new_faults(&result, Some(&old), write, request);
        self.gap = gap;
        self.changes = immutability::changes(&result, &old, write.schema.root(), write.version);
        self.resize = Resize::of(&result, &old);
        if request.update == Update::Recreated && !(faults.is_empty() && self.changes.is_empty()) {
            // An update that is refused is tried again as a create, after the live object is gone.
            let (alone, _) = stored(Value::clone(&request.sent), None, write)?;
            self.faults.extend(request.validator(write, None).faults(&alone).0);
        } else if !faults.is_empty() {
            self.add_merged_faults(faults, &old, write, request)?;
        }
        Ok(())
    }

    /// A fault that only the merge brings about is certain only where the way of merging is.
    fn add_merged_faults(
        &mut self,
        faults: Vec<Fault>,
        old: &Object,
        write: &Write<'_>,
        request: &Request,
    ) -> Result<(), Unknown> {
        let (alone, _) = stored(Value::clone(&request.sent), Some(old), write)?;
        let (of_manifest, _) = request.validator(write, Some(old)).faults(&alone);
        let of_manifest: HashSet<_> = of_manifest.iter().map(identity).collect();
        let is_certain = request.client.is_server_side() && request.client.is_known;
        for mut fault in faults {
            if !of_manifest.contains(&identity(&fault)) {
                if !request.knows_removals(write) {
                    continue;
                }
                fault.finding.message += " That comes of merging the manifest with the live object, which keeps the fields that nothing removes.";
                fault.finding.remedy = remedy_for_leftover(&fault.finding.location.path, request);
                fault.soften((!is_certain).then_some(MAY_BE_REPLACED));
            }
            fault.soften((fault.holds == Holds::UnlessPatched && !is_certain).then_some(MAY_BE_MERGED));
            self.faults.push(fault);
        }
        Ok(())
    }

    /// What fails for the way in which the client sends it, however valid the object is.
    fn add_refusals_of_client(&mut self, write: &Write<'_>, Request { client, sent, live, update, .. }: &Request) {
        let (install, member) = (write.install, write.member());
        let mut refuse = |finding| self.faults.push(Fault { finding, holds: Holds::BeforeMutation });
        let annotations: usize =
            sent.at("metadata.annotations").entries().map(|(key, it)| key.len() + it.text().len()).sum();
        let size = annotations + member.text().map_or(0, |text| text.len());
        if client.keeps_last_applied() && size > MAX_ANNOTATION_BYTES + LAST_APPLIED_MARGIN {
            let message = format!(
                "a client-side apply copies these {size} bytes into an annotation, and is refused with \"Too long: may not \
                 be more than {MAX_ANNOTATION_BYTES} bytes\"."
            );
            let remedy =
                "Apply it on the server, with the sync option ServerSideApply=true or `kubectl apply --server-side`.";
            refuse(Finding::new("metadata", message, remedy).softened((!client.is_known).then_some(IF_CLIENT_SIDE)));
        }
        if client.is_server_side() && client.is_known && sent.name().is_empty() && client.is_helm() {
            let message = "the object has no name, and a server-side apply cannot generate one.";
            refuse(Finding::new("metadata.name", message, "Give it a name."));
        }
        if install.release.is_none() || client.is_server_side() {
            return;
        }
        if member.timing.is_hook() && live.is_some() && *update == Update::InPlace {
            let remedy = "Add before-hook-creation to its helm.sh/hook-delete-policy, or delete it first.";
            refuse(Finding::new("metadata.name", "this hook already exists, and Helm only creates hooks.", remedy));
        }
        let first = install.members.with_key(&member.key).find(|it| !it.timing.is_hook());
        let is_repeated = !member.timing.is_hook() && first.is_some_and(|first| !std::ptr::eq(first, member));
        if is_repeated && install.phase == Phase::Create && matches!(write.live, Live::Absent) {
            let message = "the release has this object twice, so Helm's second create fails with \"already exists\".";
            let finding = Finding::new("metadata.name", message, "Rename or remove one of the two.");
            refuse(finding.softened(Some("Helm updates it instead if the release adopts any object.")));
        }
    }

    /// A placeholder elsewhere may turn out to be the very name that seems to be missing.
    fn drop_unfilled(&mut self, manifest: &Object) {
        if self.finding_count() + self.changes.len() == 0 {
            return;
        }
        let is_filled = |finding: &Finding| !unfilled::is_at(&finding.location.path, manifest);
        let is_whole = !unfilled::is_within(manifest);
        self.faults.retain(|fault| is_filled(&fault.finding) && (is_whole || fault.holds != Holds::IfWhole));
        self.conflicts.retain(is_filled);
        self.changes.retain(|change| is_filled(change) && !unfilled::is_at(&"stringData".into(), manifest));
    }
}

/// A file may have only the fields that it changes in an object of someone else's, or in that of a build.
fn allow_for_patch(faults: &mut Vec<Fault>, write: &Write<'_>, request: &Request) -> Result<(), Unknown> {
    let lacking = faults.iter().filter(|fault| fault.holds == Holds::IfWhole).count();
    if lacking == 0 {
        return Ok(());
    }
    let may_be_patch = match Workload::of(&request.sent) {
        Some(_) => request.may_be_partial(write)?,
        None => lacking > 1 || OFTEN_PATCHED.iter().any(|kind| request.sent.is(kind)),
    };
    if may_be_patch && write.install.doubt(Part::Member(write.position), Basis::Proof).is_some() {
        faults.retain(|fault| fault.holds != Holds::IfWhole);
    }
    for fault in faults.iter_mut().filter(|fault| may_be_patch && fault.holds == Holds::IfWhole) {
        fault.soften(Some(MAY_BE_PATCH));
    }
    Ok(())
}

/// The faults of `object` that `old` does not have. The API server has stored that one, so it lets those pass.
fn new_faults(
    object: &Object,
    old: Option<&Object>,
    write: &Write<'_>,
    request: &Request,
) -> (Vec<Fault>, Option<Unknown>) {
    let (mut faults, gap) = request.validator(write, old).faults(object);
    if let Some(old) = old.filter(|_| !faults.is_empty() && !write.schema.is_custom) {
        let (of_old, _) = request.validator(write, None).faults(old);
        let of_old: HashSet<_> = of_old.iter().map(identity).collect();
        faults.retain(|fault| !of_old.contains(&identity(fault)));
        // Some of the API server's checks are skipped whole for an object that fails them already.
        let was_invalid = of_old.iter().any(|(keys, _)| keys.first().is_some_and(|key| key != "metadata"));
        faults.iter_mut().for_each(|fault| {
            fault.soften(was_invalid.then_some("The live object is invalid too, so the API server may let it pass."))
        });
    }
    (faults, gap)
}

/// It is the same wherever in their lists the items on its path stand.
fn identity(Fault { finding, .. }: &Fault) -> (Vec<String>, String) {
    let keys = finding.location.path.segments().iter().filter_map(Segment::as_key);
    (keys.map(str::to_owned).collect(), finding.message.clone())
}
