//! The view of an install as the series of writes that the API server has yet to be sent.

use crate::formats::json::Json;
use crate::install::{Extent, Install, Member, Phase, Step};
use crate::k8s::kind;
use crate::model::webhooks::{self, Operation, Request};
use crate::rules::{Context, Input, Outcome, Trigger, View};
use crate::unknown::Unknown;
use crate::world::{FactSource, Read};

/// Kustomize reads these objects itself, and never applies them.
const LOCAL_GROUP: &str = "kustomize.config.k8s.io";
const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

pub struct Writes {
    /// The positions of the members that are sent.
    positions: Vec<usize>,
    /// The first step at which a hook Job or Pod runs, and could change the cluster.
    first_task: Option<Step>,
}

/// One member on its way to the API server.
pub struct PlannedWrite<'a> {
    pub position: usize,
    pub member: &'a Member,
    /// The first step that sends it.
    pub step: &'a Step,
}

impl View for Writes {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::AnyInstall]
    }

    /// What is written alone has passed the API server's own checks by the time that the webhook is called.
    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let install = context.install;
        if context.request.fact_source == FactSource::Files {
            return Ok(Vec::new());
        }
        if install.extent == Extent::Partial || install.phase == Phase::Running {
            return Ok(vec![Self { positions: Vec::new(), first_task: None }]);
        }
        let is_task = |member: &Member| member.key.is(kind::JOB) || member.key.is(kind::POD);
        let tasks = install.members.applied().filter(|(_, member)| member.timing.is_hook() && is_task(member));
        let sent = install.members.applied().filter(|(_, member)| is_sent(member, install));
        Ok(vec![Self {
            positions: sent.map(|(position, _)| position).collect(),
            first_task: tasks.map(|(_, member)| member.timing.steps[0].clone()).min(),
        }])
    }
}

/// Files also hold the configuration of tools, which looks like an object but has no name or is marked as local.
fn is_sent(member: &Member, install: &Install) -> bool {
    let is_local = || {
        member.key.name.is_empty()
            || member.key.group == LOCAL_GROUP
            || member.annotation(LOCAL_CONFIG).is_some_and(|value| value != "false")
    };
    !install.is_in_files || !is_local()
}

impl Writes {
    /// Runs `check` on each write, and has its findings point at that member.
    pub fn each(
        &self,
        context: &mut Context<'_>,
        mut check: impl FnMut(&PlannedWrite<'_>, &mut Context<'_>) -> Outcome,
    ) -> Outcome {
        let members = &context.install.members;
        for &position in &self.positions {
            let member = &members[position];
            let write = PlannedWrite { position, member, step: &member.timing.steps[0] };
            context.about_member(position, |context| check(&write, context));
        }
        Ok(())
    }

    /// Whether a hook Job or Pod runs first, which may create or delete anything.
    pub fn follows_a_task(&self, write: &PlannedWrite<'_>) -> bool {
        self.first_task.as_ref().is_some_and(|first| first < write.step)
    }
}

impl PlannedWrite<'_> {
    /// What [`Self::may_be_mutated`] looks up.
    pub fn mutation_reads() -> Vec<Read> {
        webhooks::mutation_reads()
    }

    /// Whether another product's mutating webhook or policy may change the object before it is validated.
    pub fn may_be_mutated(&self, context: &Context<'_>) -> Result<bool, Unknown> {
        let object = self.member.read();
        let request = Request::to_write(&object, self.operations(context.install), context.install);
        webhooks::may_mutate(&request, context.world)
    }

    /// The operations by which it may be sent. Only Helm's record tells which of them it is.
    pub fn operations(&self, install: &Install) -> &'static [Operation] {
        let previous = match &install.previous.release {
            _ if install.release.is_none() => return &[Operation::Create, Operation::Update],
            _ if self.member.timing.is_hook() => return &[Operation::Create],
            Ok(previous) => previous,
            Err(_) => return &[Operation::Create, Operation::Update],
        };
        let mut old = previous.iter().flat_map(|release| release.objects.with_key(&self.member.key));
        if old.any(|old| !old.timing.is_hook()) { &[Operation::Update] } else { &[Operation::Create] }
    }

    /// Whether the previous revision has the very same object, which Helm 3 then does not send at all.
    pub fn is_unchanged(&self, install: &Install) -> bool {
        let previous = install.previous.release.iter().flatten();
        let mut old = previous.flat_map(|release| release.objects.with_key(&self.member.key));
        !self.member.timing.is_hook() && old.any(|old| old.read() == self.member.read())
    }

    pub fn api_version(&self) -> String {
        self.member.read()["apiVersion"].text().to_owned()
    }
}
