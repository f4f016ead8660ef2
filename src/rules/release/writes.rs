//! The view of an install as the series of writes that the API server has yet to be sent.

use std::sync::Arc;

use crate::install::{Install, Member, Step};
use crate::k8s::{Workload, kind};
use crate::model::hooks;
use crate::model::webhooks::{self, Request};
use crate::model::write::{self, Prediction, Write};
use crate::rules::{Context, Input, Outcome, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

pub const MAY_SKIP_HOOKS: &str = "This only warns, since `--no-hooks` would skip the hook.";
const FOLLOWS_A_TASK: &str = "This only warns, since a hook runs first and may change that.";
const FOLLOWS_THE_RELEASE: &str = "This only warns, since the release runs before this hook and may change that.";
const MAY_BE_MUTATED: &str = "This only warns, since another mutating webhook or policy may change the object.";

#[derive(Default)]
pub struct Writes {
    /// The positions of the members that are sent.
    positions: Vec<usize>,
    /// The first step at which a hook Job or Pod runs.
    first_task: Option<Step>,
    /// Whether the manifest has something that runs, and so may act before the post hooks.
    runs_something: bool,
}

/// One member on its way to the API server.
pub struct PlannedWrite<'a> {
    pub position: usize,
    pub member: &'a Member,
    /// The first step that sends it.
    pub step: &'a Step,
    install: &'a Install,
    writes: &'a Writes,
}

impl View for Writes {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::AnyInstall]
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let install = context.install;
        if !install.has_writes() {
            return Ok(vec![Self::default()]);
        }
        let members = || install.members.applied().map(|(_, member)| member);
        let sent = install.members.applied().filter(|(_, member)| is_sent(member, install));
        Ok(vec![Self {
            positions: sent.map(|(position, _)| position).collect(),
            first_task: members().filter(|it| hooks::is_task(it)).map(|member| member.timing.steps[0].clone()).min(),
            runs_something: members().any(|member| !member.timing.is_hook() && may_act(member)),
        }])
    }
}

/// Files also hold the configuration of tools, which looks like an object but has no name or is marked as local.
fn is_sent(member: &Member, install: &Install) -> bool {
    let is_local = || {
        member.key.name.is_empty()
            || member.key.group == kind::KUSTOMIZE_GROUP
            || member.annotation(LOCAL_CONFIG).is_some_and(|value| value != "false")
    };
    !install.is_in_files || !is_local()
}

/// A workload runs code, and so does the operator of a custom resource.
pub fn may_act(member: &Member) -> bool {
    kind::is_custom_group(&member.key.group) || Workload::kinds().any(|kind| member.key.is(kind))
}

impl Writes {
    /// What the methods of a [`PlannedWrite`] look up.
    pub fn reads() -> impl Iterator<Item = Read> {
        write::reads().chain(webhooks::mutation_reads())
    }

    pub fn iter<'a>(&'a self, install: &'a Install) -> impl Iterator<Item = PlannedWrite<'a>> {
        self.positions.iter().map(move |&position| {
            let member = &install.members[position];
            PlannedWrite { position, member, step: &member.timing.steps[0], install, writes: self }
        })
    }

    /// Runs `check` on each write, and has its findings point at that member. Those about a hook only warn.
    pub fn each(
        &self,
        context: &mut Context<'_>,
        mut check: impl FnMut(&PlannedWrite<'_>, &mut Context<'_>) -> Outcome,
    ) -> Outcome {
        for write in self.iter(context.install) {
            context.about_member(write.position, |context| {
                let findings = context.withheld(|context| check(&write, context));
                let reason = write.may_be_skipped().then_some(MAY_SKIP_HOOKS);
                context.report_all(findings.into_iter().map(|finding| finding.softened(reason)));
                Ok(())
            });
        }
        Ok(())
    }
}

impl<'a> PlannedWrite<'a> {
    pub fn model(&self, context: &Context<'_>) -> Result<Write<'a>, Unknown> {
        Write::of(self.position, self.install, context.world)
    }

    pub fn prediction(&self, context: &Context<'_>) -> Result<Arc<Prediction>, Unknown> {
        self.model(context)?.prediction()
    }

    /// Helm records the hooks whether or not it sends them. Only a deployer in the files says which it is.
    pub fn may_be_skipped(&self) -> bool {
        self.member.timing.is_hook() && self.install.deployer.is_none()
    }

    /// Why the cluster may have changed by the time of this write, as a sentence.
    pub fn may_find_changes(&self) -> Option<&'static str> {
        if self.writes.first_task.as_ref().is_some_and(|first| first < self.step) {
            return Some(FOLLOWS_A_TASK);
        }
        (self.writes.runs_something && *self.step > Step::Main).then_some(FOLLOWS_THE_RELEASE)
    }

    /// Why the object may be another one by the time that it is validated, as a sentence.
    pub fn may_be_mutated(
        &self,
        prediction: &Prediction,
        context: &Context<'_>,
    ) -> Result<Option<&'static str>, Unknown> {
        let request = Request::to_write(&self.member.read(), prediction.operations, self.install);
        Ok(webhooks::may_mutate(&request, context.world)?.then_some(MAY_BE_MUTATED))
    }

    /// The object in the manifest of the previous revision.
    pub fn previous(&self) -> Option<&'a Member> {
        let release = self.install.previous.release.as_ref().ok()?.as_ref()?;
        release.objects.with_key(&self.member.key).find(|old| !old.timing.is_hook())
    }

    /// Whether the previous revision has the very same object.
    pub fn is_unchanged(&self) -> bool {
        self.previous().is_some_and(|old| old.read() == self.member.read())
    }
}
