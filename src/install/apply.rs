//! How a deployer sends an object that the cluster has already.

use std::sync::Arc;

use super::{Install, Member, Tool};
use crate::formats::json::{Path, Segment};
use crate::k8s::{Object, ObjectKey, User, kind};

const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// What a Flux Kustomization, a HelmRelease or an Application asks for.
#[derive(Clone, Default)]
pub struct ApplyOptions {
    pub method: ApplyMethod,
    /// The account that Flux impersonates.
    pub installer: Option<Arc<User>>,
    /// Whether an object is deleted and created again if its update is refused.
    pub forces: bool,
    /// Whether bindings go through `kubectl auth reconcile`, which replaces one whose role has changed.
    pub reconciles_rbac: bool,
    /// Whether the install is ready only once its workloads are.
    pub waits: bool,
    /// Whether what it no longer has is deleted.
    pub prunes: bool,
    /// Whether the chart may render otherwise in the cluster, through `lookup` or the number of its revision.
    pub renders_in_cluster: bool,
    /// Whether the differences that Argo CD's own settings ignore keep their live values too.
    pub respects_settings: bool,
    pub ignored: Vec<IgnoredFields>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ApplyMethod {
    /// Nothing tells which tool will apply the files.
    #[default]
    Unknown,
    ServerSide,
    /// The client sends a patch from what it applied the last time.
    ClientSide,
    Replace,
}

/// A field that keeps its live value. An empty part of `objects` matches any.
#[derive(Clone)]
pub struct IgnoredFields {
    pub objects: ObjectKey,
    /// The keys that lead to the field, without the indexes of lists.
    pub field: Vec<String>,
    /// False if only some fields below it are ignored, or only in some syncs.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    InPlace,
    /// The live object is left as it is.
    Skipped,
    /// The live object is deleted and created again: always, as a hook is, or if it cannot be updated.
    Recreated,
}

impl ApplyOptions {
    /// `Some` if the field at `path`, or one above or below it, may keep its live value. It is true if that is certain.
    pub fn ignores(&self, key: &ObjectKey, path: &Path) -> Option<bool> {
        let matches = |pattern: &str, own: &str| pattern.is_empty() || pattern == own;
        let is_selected = |IgnoredFields { objects, .. }: &&IgnoredFields| {
            matches(&objects.group, &key.group)
                && matches(&objects.kind, &key.kind)
                && matches(&objects.namespace, &key.namespace)
                && matches(&objects.name, &key.name)
        };
        let keys = || path.segments().iter().filter_map(Segment::as_key);
        let overlaps = |ignored: &&IgnoredFields| keys().zip(&ignored.field).all(|(own, key)| own == key);
        self.ignored.iter().filter(is_selected).filter(overlaps).map(|ignored| ignored.is_certain).max()
    }
}

impl Install {
    /// Why the value that is sent for a field may not be the one that was built, as a sentence.
    pub fn may_send_otherwise(&self, key: &ObjectKey, path: &Path) -> Option<&'static str> {
        let is_setting = |member: &Member| member.key.name == "argocd-cm" && member.may_mention("ignoreDifferences");
        let has_settings = || self.object_sets().any(|objects| objects.of_kind(kind::CONFIG_MAP, "").any(is_setting));
        if self.options.ignores(key, path).is_some() || (self.options.respects_settings && has_settings()) {
            return Some("Its deployer may ignore this difference.");
        }
        self.options
            .renders_in_cluster
            .then_some("Flux renders the chart against the cluster, which may give another value.")
    }

    /// How `object` is sent. Argo CD lets each object choose.
    pub fn method_of(&self, object: &Object) -> ApplyMethod {
        let is_heeded = self.is_in_files && matches!(self.owner.tool, Tool::ArgoCd | Tool::Files);
        let says = |option| is_heeded && lists(object, SYNC_OPTIONS, option);
        match self.options.method {
            method if method == ApplyMethod::Replace || says("Replace=true") => ApplyMethod::Replace,
            _ if says("ServerSideApply=true") => ApplyMethod::ServerSide,
            _ if says("ServerSideApply=false") => ApplyMethod::ClientSide,
            method => method,
        }
    }

    /// `versions` are the member as it is sent, and the live object if that is known. Deployers read both.
    pub fn update_of(&self, member: &Member, versions: &[&Object]) -> Update {
        // Nothing tells which tool will apply a plain file, so every tool's annotations count there.
        let is_for = |tool| self.is_in_files && (self.owner.tool == tool || self.owner.tool == Tool::Files);
        let says =
            |tool, name: &str, word: &str| is_for(tool) && versions.iter().any(|object| lists(object, name, word));
        let deletes_first = |hook: &str, word: &str| {
            let policy = format!("{hook}-delete-policy");
            let mut sent = versions.iter().take(1).filter(|object| !object.annotation(hook).is_empty());
            sent.any(|object| object.annotation(&policy).is_empty() || lists(object, &policy, word))
        };
        let is_binding = member.key.is(kind::ROLE_BINDING) || member.key.is(kind::CLUSTER_ROLE_BINDING);
        let is_argo_cd = |option| says(Tool::ArgoCd, SYNC_OPTIONS, option);
        let is_flux = |name: &str, word| says(Tool::Flux, &format!("kustomize.toolkit.fluxcd.io/{name}"), word);
        if is_flux("ssa", "IfNotPresent") || is_flux("ssa", "Ignore") || is_flux("reconcile", "disabled") {
            return Update::Skipped;
        }
        let is_recreated = self.members.with_key(&member.key).any(|other| other.timing != member.timing)
            || (self.owner.tool != Tool::Flux && deletes_first("helm.sh/hook", "before-hook-creation"))
            || (is_for(Tool::ArgoCd) && deletes_first("argocd.argoproj.io/hook", "BeforeHookCreation"))
            || (self.options.forces || is_flux("force", "enabled") || is_argo_cd("Force=true"))
            || (is_binding
                && (self.options.reconciles_rbac || is_argo_cd("ServerSideApply=false"))
                && !is_argo_cd("ServerSideApply=true")
                && !is_argo_cd("Replace=true"))
            || (is_for(Tool::Files)
                && versions.iter().any(|it| !it.annotation("kapp.k14s.io/update-strategy").is_empty()));
        if is_recreated { Update::Recreated } else { Update::InPlace }
    }
}

/// Whether the object's own annotation gives Argo CD that option.
pub fn has_sync_option(object: &Object, option: &str) -> bool {
    lists(object, SYNC_OPTIONS, option)
}

pub(super) fn lists(object: &Object, name: &str, word: &str) -> bool {
    let words = object.annotation(name).split(',').chain([object.label(name)]);
    words.map(str::trim).any(|listed| listed.eq_ignore_ascii_case(word))
}
