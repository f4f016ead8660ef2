use super::Consumers;
use super::consumers::{Consumer, missing};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, quote};
use crate::install::{Member, Phase, Step};
use crate::k8s::{Object, kind};
use crate::model::pod::needs::{Effect, Need};
use crate::model::producers::Wanted;
use crate::model::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Detail, Read, World};

pub fn rule() -> Rule {
    Rule::new("release-reference-missing", Mode::Warn, &DOCS, check)
        .reading([kind::SECRET, kind::CONFIG_MAP, kind::SERVICE_ACCOUNT, kind::CLAIM].map(Read::get))
        .reading([kind::INGRESS_CLASS, kind::PRIORITY_CLASS, kind::RUNTIME_CLASS].map(Read::get))
}

const DOCS: Docs = Docs {
    summary: "A workload needs a Secret, ConfigMap, key, ServiceAccount or claim that neither the install nor the \
        cluster has.",
    symptom: "Pods stay in CreateContainerConfigError, ContainerCreating or Pending, or a hook times out.",
    cause: "Nothing checks these names when a workload is written. Helm also runs hooks one by one, by weight \
        and then by name, before the rest of the release exists, and an upgrade deletes what it no longer renders. \
        Optional references and volumes that nothing mounts do not count, nor does what a Certificate, \
        ExternalSecret, SealedSecret, Job, operator or custom resource of the install may make in time.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`.",
    remedy: "Create the object first, correct the name, or mark the reference `optional`. Make what a hook needs a \
        hook too, with a lower weight.",
    example: "
+apiVersion: v1
+kind: Secret
+metadata: {name: database}
+stringData: {password: example-token}
+---
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers:
         - name: web
           image: example.test/web:1
           envFrom: [{secretRef: {name: database}}]
",
};

/// What the cluster or a mesh puts in every namespace.
const BUILT_IN: [(&str, &str); 4] = [
    ("ServiceAccount", "default"),
    ("ConfigMap", "kube-root-ca.crt"),
    ("ConfigMap", "openshift-service-ca.crt"),
    ("ConfigMap", "istio-ca-root-cert"),
];
/// Words in the annotations by which a controller is asked to fill an object in.
const FILLERS: [&str; 5] = ["generat", "replicat", "reflect", "inject", "service-account"];

/// For how many missing keys of one reference a near miss is looked for.
const MAX_HINTS: usize = 10;

/// One object that one consumer needs.
struct Reference<'a> {
    consumers: &'a Consumers,
    consumer: &'a Consumer,
    need: &'a Need,
    /// Empty for a class.
    namespace: &'a str,
}

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    consumers.each(context, |consumer, context| {
        let needs = consumer.needs.iter().filter(|need| !BUILT_IN.contains(&(&need.kind.name, &need.name)));
        context.each(needs, |need, context| {
            let namespace = if need.kind.is_cluster_scoped() { "" } else { &consumer.namespace };
            Reference { consumers, consumer, need, namespace }.judge(context)
        })
    })
}

impl Reference<'_> {
    fn judge(&self, context: &mut Context<'_>) -> Outcome {
        let Self { need, namespace, .. } = *self;
        let by = &self.consumer.needs_by;
        let world = context.world;
        let object_sets = context.install.object_sets();
        let copies: Vec<&Member> =
            object_sets.flat_map(|objects| objects.named(need.kind, namespace, &need.name)).collect();
        let mut producers = Vec::new();
        if need.kind == kind::SECRET {
            producers.extend(world.secret_producers(namespace, &need.name));
        }
        if producers.iter().any(|producer| producer.timing.is_created_by(by)) {
            return Ok(());
        }
        if let Some(copy) = copies.iter().find(|copy| copy.timing.exists_at(by)) {
            return self.judge_copy(copy, context);
        }
        if copies.iter().any(|copy| copy.timing.is_created_by(by)) {
            let problem = "is a hook that Helm deletes once the hooks have succeeded";
            self.report_untimely(problem, "Remove hook-succeeded from its helm.sh/hook-delete-policy.", context);
            return Ok(());
        }
        let later = copies.iter().chain(&producers).map(|member| member.timing.is_applied()).max();
        // Another rule reports a class that the install does not bring.
        if later.is_none() && need.kind.is_cluster_scoped() {
            return Ok(());
        }
        // An early hook runs before the upgrade has changed or deleted anything.
        let is_before_main = *by < Step::Main || later.is_some();
        match (self.find(if is_before_main { world.stored() } else { world })?, later) {
            (Found::Promised, _) => {}
            (Found::Present(object), _) => self.judge_keys(&object, context),
            (Found::Missing, None) => self.report_missing(context),
            (Found::Missing, Some(true)) => self.report_untimely(
                "is created only after this hook has finished",
                "Make that a hook with a lower helm.sh/hook-weight, or create it beforehand.",
                context,
            ),
            (Found::Missing, Some(false)) => {
                let remedy = "Have it created now too, or create it beforehand.";
                self.report_untimely("is a hook that does not run now", remedy, context);
            }
        }
        Ok(())
    }

    /// The install brings the object in time, so only its keys are in question.
    fn judge_copy(&self, copy: &Member, context: &mut Context<'_>) -> Outcome {
        if self.need.keys.is_empty() {
            return Ok(());
        }
        // The world has the last version of the object, which an early hook does not see yet.
        if self.consumer.needs_by < Step::Main && !context.world.may_hold_placeholders() {
            self.judge_keys(&copy.keep(), context);
        } else if let Found::Present(object) = self.find(context.world)? {
            self.judge_keys(&object, context);
        }
        Ok(())
    }

    fn judge_keys(&self, object: &Object, context: &mut Context<'_>) {
        let mut absent = self.need.keys.iter().filter(|key| !object.has_data(key)).peekable();
        if absent.peek().is_none() || is_filled_later(object) || self.may_be_made(true, context) {
            return;
        }
        let may_show = context.world.may_show_keys(self.need.kind, self.namespace, &self.need.name);
        for (index, key) in absent.enumerate() {
            let suggestion = did_you_mean(key, object.data_keys().filter(|_| may_show && index < MAX_HINTS));
            let message = format!("{} has no key {}, {}.{suggestion}", self.title(), quote(key), self.effect());
            self.report(key, message, "Add the key, or correct the reference.", context);
        }
    }

    fn report_missing(&self, context: &mut Context<'_>) {
        let Self { need, namespace, .. } = *self;
        if self.may_be_made(false, context) {
            return;
        }
        if context.world.is_removed(need.kind, namespace, &need.name) {
            let message =
                format!("this upgrade deletes {}, which the chart no longer renders, {}.", self.title(), self.effect());
            self.report("", message, "Render it again, or create it under another name and refer to that.", context);
            return;
        }
        let or_install = if context.install.release.is_some() && context.install.phase != Phase::Running {
            " or in the release"
        } else if context.install.is_in_files() {
            " or in the input"
        } else {
            ""
        };
        let message = format!("there is no {} in namespace {namespace}{or_install}, {}.", self.title(), self.effect());
        self.report("", message, "Create it, or correct the name.", context);
    }

    /// The install has the object, but not when the consumer needs it. `problem` completes "Secret NAME ...".
    fn report_untimely(&self, problem: &str, remedy: &str, context: &mut Context<'_>) {
        if self.need.effect != Effect::PullMayFail && !self.may_be_made(false, context) {
            self.report("", format!("{} {problem}, {}.", self.title(), self.effect()), remedy, context);
        }
    }

    fn report(&self, key: &str, message: String, remedy: &str, context: &mut Context<'_>) {
        let Self { need, namespace, .. } = *self;
        // A hook that waits in vain fails the whole install, so it ranks above all.
        let rank =
            if self.consumer.is_awaited() && need.effect != Effect::PullMayFail { 0 } else { 1 + need.effect as u8 };
        let finding =
            Finding::new(need.path.clone(), message, remedy).shared((need.kind, namespace, &need.name, key), rank);
        context.report(missing(finding, context.install).doubt_if(need.effect == Effect::PullMayFail));
    }

    fn find(&self, world: World<'_>) -> Result<Found, Unknown> {
        let Need { kind, name, .. } = self.need;
        if *kind == kind::SECRET {
            return world.secret_in(Detail::Keys, self.namespace, name);
        }
        Ok(world.get_in(Detail::Keys, kind, self.namespace, name)?.map_or(Found::Missing, Found::Present))
    }

    fn may_be_made(&self, exists: bool, context: &Context<'_>) -> bool {
        let Self { need, namespace, consumer, consumers } = *self;
        let wanted = Wanted { kind: need.kind, namespace, name: &need.name, by: &consumer.needs_by, exists };
        consumers.may_make(&wanted, context.install)
    }

    fn title(&self) -> String {
        format!("{} {}", self.need.kind.name, quote(&self.need.name))
    }

    fn effect(&self) -> &'static str {
        match self.need.effect {
            Effect::Refused => "so no pod can be created",
            Effect::Stuck => "so its pods cannot start",
            Effect::PullMayFail => "so a private image cannot be pulled",
        }
    }
}

/// Whether it looks like a Secret or ConfigMap that a controller is to fill in.
pub fn is_filled_later(object: &Object) -> bool {
    let mut annotations = object["metadata"]["annotations"].entries();
    object.data_keys().next().is_none() || annotations.any(|(key, _)| FILLERS.iter().any(|word| key.contains(word)))
}
