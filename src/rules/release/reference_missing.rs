use super::consumers::{Consumer, each_pod, missing};
use super::{Consumers, embedded_env, subjects};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, quote};
use crate::install::{Extent, Install, Member, Phase, Step, Tool};
use crate::k8s::{Object, ObjectKey, kind};
use crate::model::pod::names;
use crate::model::pod::needs::{Effect, Need};
use crate::model::producers::{Producers, Wanted, operators, stored};
use crate::model::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::{Cause, Unknown};
use crate::world::{Detail, FactSource, Read, World};

pub fn rule() -> Rule {
    Rule::new("release-reference-missing", Mode::Warn, &DOCS, check)
        .also_judging(|writes, context| subjects::check(writes, context).and(embedded_env::check(writes, context)))
        .reading(subjects::reads().into_iter().chain(stored::reads()))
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
        ExternalSecret, SealedSecret, Job, operator or custom resource of the install may make in time. The rule also finds a \
        `$(NAME)` that `env` does not define, and a role binding or a CA injection that looks for the install's own object \
        in another namespace.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check`. \
        Without a cluster, `check` warns of a name that is one slip away from a name in the input, and with `--base` of \
        an object that the change removes.",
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
/// With how many of a release's names a missing one is compared.
const MAX_NEAR: usize = 100;

/// One object that one consumer needs.
struct Reference<'a> {
    consumer: &'a Consumer,
    /// The step by which it is needed.
    by: &'a Step,
    need: &'a Need,
    /// Empty for a class.
    namespace: &'a str,
}

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    each_pod(|spec, _| Ok(names::undefined_variables(spec)))(consumers, context)?;
    consumers.each(context, |consumer, context| {
        // Argo CD starts no PostSync hook before all is healthy.
        let holds_up_hooks = context.install.owner.tool == Tool::ArgoCd && must_start(consumer, context.install);
        let by = if holds_up_hooks && consumer.step == Step::Main { &Step::Main } else { &consumer.needs_by };
        let needs = consumer.needs.iter().filter(|need| !BUILT_IN.contains(&(&need.kind.name, &need.name)));
        context.each(needs, |need, context| {
            let namespace = if need.kind.is_cluster_scoped() { "" } else { &consumer.namespace };
            Reference { consumer, by, need, namespace }.judge(context)
        })
    })
}

/// Whether a deployer in files takes the consumer for healthy only once its pods have started.
fn must_start(consumer: &Consumer, install: &Install) -> bool {
    let key = &install.members[consumer.position].key;
    install.is_in_files && consumer.is_workload && !key.is(kind::CRON_JOB) && !kind::is_custom_group(&key.group)
}

impl Reference<'_> {
    fn judge(&self, context: &mut Context<'_>) -> Outcome {
        let Self { need, namespace, by, .. } = *self;
        let (world, install) = (context.world, context.install);
        let copies = install.copies(need.kind, namespace, &need.name);
        let mut producers = Vec::new();
        if need.kind == kind::SECRET {
            producers.extend(world.secret_producers(namespace, &need.name).filter(|it| !install.repeats(it)));
        }
        let is_in_time = |member: &&&Member| self.lateness(member, install).is_none();
        if producers.iter().any(|producer| is_in_time(&producer)) {
            if let ([only], []) = (&producers[..], &copies[..]) {
                self.judge_promised_keys(only, context);
            }
            return Ok(());
        }
        if let Some(copy) = copies.iter().filter(is_in_time).find(|copy| copy.timing.exists_at(by)) {
            return self.judge_copy(copy, context);
        }
        if copies.iter().any(|copy| is_in_time(&copy)) {
            let problem = "is a hook that Helm deletes once the hooks have succeeded";
            return self.report_untimely(
                problem,
                "Remove hook-succeeded from its helm.sh/hook-delete-policy.",
                context,
            );
        }
        let latest = copies.iter().chain(&producers).max_by_key(|member| member.timing.is_applied());
        let lateness = latest.and_then(|member| self.lateness(member, install));
        // Another rule reports a class that the install does not bring.
        if lateness.is_none() && need.kind.is_cluster_scoped() {
            return Ok(());
        }
        // An early hook runs before the upgrade has changed or deleted anything.
        let is_before_main = *by < Step::Main || lateness.is_some();
        let found = match self.find(if is_before_main { world.stored() } else { world }) {
            // A new cluster would lack it.
            Err(unknown) if unknown.cause == Cause::NotInInput && lateness.is_some() => Found::Missing,
            found => found?,
        };
        match (found, lateness) {
            (Found::Promised, _) => Ok(()),
            (Found::Present(object), _) => self.judge_keys(&object, context),
            (Found::Missing, None) => self.report_missing(context),
            (Found::Missing, Some((problem, remedy))) => self.report_untimely(&problem, &remedy, context),
        }
    }

    /// Why the consumer would wait in vain for `member`, and the remedy. The first completes "Secret NAME ...".
    fn lateness(&self, member: &Member, install: &Install) -> Option<(String, String)> {
        let must_start = must_start(self.consumer, install);
        let is_argo_cd = install.owner.tool == Tool::ArgoCd;
        let own_wave = install.members[self.consumer.position].timing.wave;
        let timing = &member.timing;
        let holds_up_install = self.consumer.is_awaited() || (must_start && install.options.waits);
        if let Some(owner) = install.later_owner(member).filter(|_| holds_up_install) {
            let problem = format!("comes with {owner}, which waits for this install to be ready");
            return Some((problem, "Move it into this install, or turn the dependsOn round.".to_owned()));
        }
        if must_start
            && *self.by == Step::Main
            && !timing.is_hook()
            && member.neighbour.is_none()
            && timing.wave > own_wave
        {
            let problem =
                format!("is in sync wave {}, which Argo CD starts only once wave {own_wave} is healthy", timing.wave);
            return Some((problem, format!("Give it an argocd.argoproj.io/sync-wave of {own_wave} or lower.")));
        }
        let (problem, remedy) = match (timing.is_applied(), self.consumer.is_awaited()) {
            _ if timing.is_created_by(self.by) => return None,
            (false, _) => ("is a hook that does not run now", "Have it created now too, or create it beforehand."),
            (true, false) => {
                ("is a PostSync hook, which Argo CD runs only once all is healthy", "Make it a plain object.")
            }
            (true, true) if is_argo_cd => (
                "is created only after this hook has finished",
                "Make that a PreSync hook of the same or a lower argocd.argoproj.io/sync-wave, or create it beforehand.",
            ),
            (true, true) => (
                "is created only after this hook has finished",
                "Make that a hook with a lower helm.sh/hook-weight, or create it beforehand.",
            ),
        };
        Some((problem.to_owned(), remedy.to_owned()))
    }

    /// The install brings the object in time, so only its keys are in question.
    fn judge_copy(&self, copy: &Member, context: &mut Context<'_>) -> Outcome {
        if self.need.keys.is_empty() {
            return Ok(());
        }
        // The world has the last version of the object, which an early hook does not see yet.
        if *self.by < Step::Main && !context.world.may_hold_placeholders() {
            return self.judge_keys(&copy.keep(), context);
        }
        match self.find(context.world)? {
            Found::Present(object) => self.judge_keys(&object, context),
            Found::Promised | Found::Missing => Ok(()),
        }
    }

    fn judge_promised_keys(&self, producer: &Member, context: &mut Context<'_>) {
        let Some(keys) = operators::keys_of(producer) else { return };
        for key in self.need.keys.iter().filter(|key| !keys.contains(key)).take(MAX_HINTS) {
            let (hint, title) = (did_you_mean(key, keys.iter().map(String::as_str)), self.title());
            let message =
                format!("the {} for {title} makes no key {}, {}.{hint}", producer.key.kind, quote(key), self.effect());
            self.report(key, message, "Add the key there, or correct the reference.", context);
        }
    }

    fn judge_keys(&self, object: &Object, context: &mut Context<'_>) -> Outcome {
        let mut absent = self.need.keys.iter().filter(|key| !object.has_data(key)).peekable();
        if absent.peek().is_none()
            || is_filled_later(object)
            || Producers::of(context.install).may_make(&self.wanted(true))
        {
            return Ok(());
        }
        let may_show = context.world.may_show_keys(self.need.kind, self.namespace, &self.need.name);
        for (index, key) in absent.enumerate() {
            let suggestion = did_you_mean(key, object.data_keys().filter(|_| may_show && index < MAX_HINTS));
            let message = format!("{} has no key {}, {}.{suggestion}", self.title(), quote(key), self.effect());
            self.report(key, message, "Add the key, or correct the reference.", context);
        }
        Ok(())
    }

    fn report_missing(&self, context: &mut Context<'_>) -> Outcome {
        let Self { need, namespace, .. } = *self;
        let install = context.install;
        let producers = Producers::of(install);
        if producers.may_bring(&self.wanted(false))? {
            return Ok(());
        }
        if context.world.is_removed(need.kind, namespace, &need.name) {
            let message = format!("{}, {}.", install.removal(&self.title()), self.effect());
            let verb = if install.is_in_files { "Add" } else { "Render" };
            self.report(
                "",
                message,
                &format!("{verb} it again, or create it under another name and refer to that."),
                context,
            );
            return Ok(());
        }
        if install.is_gone(need.kind, namespace, &need.name) {
            let message = format!("the input no longer has {}, {} once that is deleted.", self.title(), self.effect());
            self.report("", message, "Add it again, or refer to the object that replaces it.", context);
            return Ok(());
        }
        let or_install = if install.release.is_some() && install.phase != Phase::Running {
            " or in the release"
        } else if install.is_in_files {
            " or in the input"
        } else {
            ""
        };
        let hint = if install.release.is_some() && install.has_writes() {
            did_you_mean(
                &need.name,
                install.members.of_kind(need.kind, namespace).take(MAX_NEAR).map(|it| &*it.key.name),
            )
        } else {
            did_you_mean(&need.name, producers.near_miss(&self.wanted(false)).as_deref())
        };
        let (title, effect) = (self.title(), self.effect());
        let message = match context.request.fact_source {
            FactSource::Files => format!("the input has no {title} in namespace {namespace}, {effect}.{hint}"),
            _ => format!("there is no {title} in namespace {namespace}{or_install}, {effect}.{hint}"),
        };
        self.report("", message, "Create it, or correct the name.", context);
        Ok(())
    }

    /// The install has the object, but not when the consumer needs it. `problem` completes "Secret NAME ...".
    fn report_untimely(&self, problem: &str, remedy: &str, context: &mut Context<'_>) -> Outcome {
        if self.need.effect != Effect::PullMayFail && !Producers::of(context.install).may_make(&self.wanted(false)) {
            self.report("", format!("{} {problem}, {}.", self.title(), self.effect()), remedy, context);
        }
        Ok(())
    }

    fn report(&self, key: &str, message: String, remedy: &str, context: &mut Context<'_>) {
        let Self { need, namespace, .. } = *self;
        // A hook that waits in vain fails the whole install, so it ranks above all.
        let rank =
            if self.consumer.is_awaited() && need.effect != Effect::PullMayFail { 0 } else { 1 + need.effect as u8 };
        let finding =
            Finding::new(need.path.clone(), message, remedy).shared((need.kind, namespace, &need.name, key), rank);
        let install = context.install;
        let mut finding = missing(finding, install).doubt_if(need.effect == Effect::PullMayFail);
        if install.extent == Extent::Partial && install.phase != Phase::Running && key.is_empty() {
            // Manifests often have the account after the workload, whose controller then tries again.
            let is_expected = need.kind == kind::SERVICE_ACCOUNT
                || (need.kind == kind::SECRET && stored::may_make_secret(namespace, &need.name, context.world));
            finding = finding.awaiting(ObjectKey::new(need.kind, namespace, &need.name), is_expected);
        }
        context.report(finding);
    }

    fn find(&self, world: World<'_>) -> Result<Found, Unknown> {
        let Need { kind, name, .. } = self.need;
        if *kind == kind::SECRET {
            return world.secret_in(Detail::Keys, self.namespace, name);
        }
        Ok(world.get_in(Detail::Keys, kind, self.namespace, name)?.map_or(Found::Missing, Found::Present))
    }

    fn wanted(&self, exists: bool) -> Wanted<'_> {
        Wanted { kind: self.need.kind, namespace: self.namespace, name: &self.need.name, by: self.by, exists }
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
