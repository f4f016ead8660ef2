//! The view of an install as a whole: the workloads, claims and Ingresses in it, and all that they name.

use serde_json::Value;

use crate::finding::{Basis, Finding};
use crate::formats::json::Json;
use crate::install::{Extent, Install, Member, OldObjects, Phase, Step};
use crate::k8s::{Kind, Object, Workload, kind};
use crate::model::pod::needs::{self, Effect, Need};
use crate::model::pod_count;
use crate::model::storage::WaitingClaims;
use crate::rules::{Context, Input, Objects, Outcome, Trigger, View, WORKLOADS, workload_of};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub struct Consumers {
    all: Vec<Consumer>,
}

/// A member that needs other objects. All paths are from its root.
pub struct Consumer {
    /// Its position among the members. A release's objects are too large to keep as trees.
    pub position: usize,
    pub namespace: String,
    pub is_workload: bool,
    /// The step that creates it.
    pub step: Step,
    /// Helm waits for a hook Job or Pod, so that needs its objects at its own step. Anything else can wait to the end.
    pub needs_by: Step,
    pub needs: Vec<Need>,
}

fn kinds() -> impl Iterator<Item = &'static Kind> {
    WORKLOADS.all().chain([kind::CLAIM, kind::INGRESS])
}

/// What a controller makes is judged at the object that it was made from.
fn is_written_by_user(object: &Object) -> bool {
    !object.is_controlled() && !object.is_terminating()
}

impl View for Consumers {
    fn triggers() -> Vec<Trigger> {
        let trigger = |kind: &Kind| {
            let objects = Objects::of(kind).when(is_written_by_user);
            // Pods are too many to list, and one that has started lacks nothing.
            let fields = if kind == kind::POD { "status.phase=Pending" } else { "" };
            Trigger::Whole(objects.audited_where(fields))
        };
        kinds().map(trigger).collect()
    }

    fn reads() -> Vec<Read> {
        vec![pod_count::read()]
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        if is_only_scaled(context.install) {
            return Ok(Vec::new());
        }
        let members = context.install.members.applied();
        let consumers = members.filter(|(_, member)| kinds().any(|kind| member.key.is(kind)));
        let all = consumers.filter_map(|(position, member)| Consumer::of(position, member, context.world)).collect();
        Ok(vec![Self { all }])
    }
}

/// Whether the install is an update of one object that changes nothing in its spec but the number of replicas.
pub fn is_only_scaled(install: &Install) -> bool {
    let (OldObjects::Given(old), [member]) = (&install.previous.objects, install.members.members()) else {
        return false;
    };
    let new = member.read();
    let mut fields = old["spec"].entries().chain(new["spec"].entries()).map(|(field, _)| field);
    fields.all(|field| field == "replicas" || old["spec"][field] == new["spec"][field])
}

impl Consumers {
    /// All consumers, also those that skip the rule, since their pods still take up room.
    pub fn iter(&self) -> impl Iterator<Item = &Consumer> {
        self.all.iter()
    }

    /// Runs `check` on each consumer, and has its findings point at that consumer.
    pub fn each(
        &self,
        context: &mut Context<'_>,
        mut check: impl FnMut(&Consumer, &mut Context<'_>) -> Outcome,
    ) -> Outcome {
        for consumer in self.iter() {
            context.about_member(consumer.position, |context| check(consumer, context));
        }
        Ok(())
    }
}

/// The check of a rule that judges each pod's `spec` by itself.
pub fn each_pod(
    judge: fn(&Value, World<'_>) -> Result<Vec<Finding>, Unknown>,
) -> impl Fn(&Consumers, &mut Context<'_>) -> Outcome {
    move |consumers, context| {
        consumers.each(context, |consumer, context| {
            consumer.with_workload(context.install, |workload| {
                let findings = judge(workload.pod(), context.world)?;
                if !findings.is_empty() {
                    context.report_under(&workload.template_path.key("spec"), findings);
                }
                Ok(())
            })
        })
    }
}

/// Marks a finding of something missing. Where writes arrive one by one, that may be the next write.
pub fn missing(mut finding: Finding, install: &Install) -> Finding {
    if install.extent == Extent::Partial && install.phase != Phase::Running {
        finding.remedy += " If it is just not there yet, ignore this.";
    }
    finding.at_most(if install.extent == Extent::Partial { Basis::Awaited } else { Basis::Absence })
}

impl Consumer {
    fn of(position: usize, member: &Member, world: World<'_>) -> Option<Self> {
        let object = Some(member.read()).filter(|object| is_written_by_user(object))?;
        let step = member.timing.steps.first()?.clone();
        let is_awaited = member.timing.is_hook() && (object.is(kind::JOB) || object.is(kind::POD));
        let mut consumer = Self {
            position,
            namespace: member.key.namespace.clone(),
            is_workload: false,
            needs_by: if is_awaited { step.clone() } else { Step::Done },
            step,
            needs: Vec::new(),
        };
        if object.is(kind::INGRESS) {
            consumer.add_ingress(&object);
        } else if !object.is(kind::CLAIM) {
            let workload = workload_of(&object).filter(Workload::makes_pods)?;
            if pod_count::is_for_other_nodes(&workload, world) {
                return None;
            }
            consumer.add_workload(&workload);
        }
        Some(consumer)
    }

    /// Parses the workload again, for a rule that needs more of it than the names.
    pub fn with_workload(&self, install: &Install, judge: impl FnOnce(&Workload<'_>) -> Outcome) -> Outcome {
        let object = install.members[self.position].read();
        workload_of(&object).map_or(Ok(()), |workload| judge(&workload))
    }

    pub fn waiting_claims(&self, context: &Context<'_>) -> Result<Vec<WaitingClaims>, Unknown> {
        WaitingClaims::of(self.position, &self.needs, context.install, context.world)
    }

    /// Whether the install stops and waits if this consumer cannot start.
    pub fn is_awaited(&self) -> bool {
        self.needs_by != Step::Done
    }

    fn add_ingress(&mut self, ingress: &Object) {
        const FIELD: &str = "spec.ingressClassName";
        let name = ingress.at(FIELD).text().to_owned();
        if !name.is_empty() {
            let (kind, effect) = (kind::INGRESS_CLASS, Effect::Stuck);
            self.needs.push(Need { kind, name, keys: Vec::new(), path: FIELD.into(), effect, container: None });
        }
    }

    fn add_workload(&mut self, workload: &Workload<'_>) {
        self.is_workload = true;
        let root = workload.template_path.key("spec");
        let templates: Vec<_> = workload.claim_templates().collect();
        let volumes = workload.pod()["volumes"].items();
        // The driver makes Secrets from a SecretProviderClass while it mounts the volume.
        let syncs_secrets = volumes.iter().any(|volume| volume.at("csi.driver").text().starts_with("secrets-store"));
        // A claim template replaces the volume of the same name.
        let is_replaced = |claim: &str| {
            let volume = volumes.iter().find(|volume| volume.at("persistentVolumeClaim.claimName") == claim);
            volume.is_some_and(|volume| {
                templates.iter().any(|(_, template)| *template.at("metadata.name") == volume["name"])
            })
        };
        for need in needs::of(workload.pod()) {
            let is_met =
                (need.kind == kind::SECRET && syncs_secrets) || (need.kind == kind::CLAIM && is_replaced(&need.name));
            let is_left_to_family = workload.extractor.has_own_admission_rules && need.kind == kind::SERVICE_ACCOUNT;
            if !is_met && !is_left_to_family {
                self.needs.push(Need { path: root.join(need.path.clone()), ..need });
            }
        }
    }
}
