use std::cell::OnceCell;

use serde_json::Value;

use super::Writes;
use super::consumers::missing;
use super::writes::{PlannedWrite, may_act};
use crate::finding::{Basis, Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::install::{Phase, Step};
use crate::k8s::{Object, kind};
use crate::model::backend::Backend;
use crate::model::webhooks::{self, Coverage, MUTATING, Request, VALIDATING, coverage};
use crate::model::write::{Live, Operation};
use crate::rules::{Context, Docs, Outcome, Rule, WORKLOADS, workload_of};
use crate::unknown::Unknown;
use crate::world::{FactSource, PublicFact, Read};

pub fn rule() -> Rule {
    Rule::new("release-webhook-down", Mode::Deny, &DOCS, check)
        .about_the_write()
        .reading([Read::Catalog(&MUTATING), Read::Catalog(&VALIDATING)])
        .reading(Writes::reads())
        .reading(Backend::reads())
}

const DOCS: Docs = Docs {
    summary: "Another webhook that fails closed covers an object, and has no Service, no ready endpoint or no \
        usable caBundle.",
    symptom: "The install stops half way with \"failed calling webhook\", or a ReplicaSet reports that and makes no \
        pod.",
    cause: "A webhook configuration is cluster-wide, and often outlives the release and the pods that it belonged to. \
        A new one is also in force before its pods are ready.",
    applies_to: "Helm releases, `check --cluster` and `audit`; for pods also workloads that are written alone. The \
        rule only warns about a hook, if the webhook covers only pods or has match conditions, and if the install may \
        be the cure: a hook Job runs first, it brings or changes the webhook, or it updates a workload or a custom \
        resource. Behind a URL, an ExternalName Service or a Service without a selector, only the caBundle is judged.",
    remedy: "Bring the webhook's pods back, or delete its configuration if its product is gone.",
    example: "
 # In the cluster:
 apiVersion: admissionregistration.k8s.io/v1
 kind: ValidatingWebhookConfiguration
 metadata: {name: old-guard}
 webhooks:
   - name: guard.example.test
-    failurePolicy: Fail
+    failurePolicy: Ignore
     sideEffects: None
     admissionReviewVersions: [v1]
     clientConfig: {service: {namespace: guard, name: old-guard}}
     rules: [{apiGroups: [''], apiVersions: [v1], resources: [configmaps], operations: ['*']}]
 ---
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: settings}
",
};

const MAY_CURE: &str = "This only warns, since the upgrade also changes something that may bring the webhook back.";

/// One webhook that fails closed.
struct Guard<'a> {
    configuration: &'a Object,
    webhook: &'a Value,
    backend: Option<Backend<'a>>,
    /// For a webhook that is not in force yet: the step and the position at which the install creates it.
    created_at: Option<(&'a Step, usize)>,
}

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    // Files have no endpoints, however complete they are.
    if context.request.fact_source != FactSource::Cluster {
        return Ok(());
    }
    let install = context.install;
    context.each([&MUTATING, &VALIDATING], |catalog, context| {
        let stored =
            context.world.stored().telling(PublicFact::Webhooks).look_up(catalog, None, usize::MAX).complete()?;
        for configuration in &stored {
            context.each(guards(configuration, None), |guard, context| guard.judge(writes, context))?;
        }
        if !install.members.has_kind(catalog.kind) {
            return Ok(());
        }
        for (position, member) in install.members.applied().filter(|(_, member)| member.key.is(catalog.kind)) {
            let is_new = stored.iter().all(|configuration| configuration.name() != member.key.name);
            if let Some(configuration) = (catalog.entry)(&member.read()).filter(|_| is_new) {
                let created_at = Some((&member.timing.steps[0], position));
                context.each(guards(&configuration, created_at), |guard, context| guard.judge(writes, context))?;
            }
        }
        Ok(())
    })
}

fn guards<'a>(configuration: &'a Object, created_at: Option<(&'a Step, usize)>) -> impl Iterator<Item = Guard<'a>> {
    let failing_closed =
        configuration["webhooks"].items().iter().filter(|webhook| webhook["failurePolicy"] != "Ignore");
    failing_closed.map(move |webhook| Guard { configuration, webhook, backend: Backend::of(webhook), created_at })
}

impl Guard<'_> {
    fn judge(&self, writes: &Writes, context: &mut Context<'_>) -> Outcome {
        let may_cure = OnceCell::new();
        writes.each(context, |write, context| {
            let Some(finding) = self.judge_write(write, context)? else { return Ok(()) };
            let is_proven = finding.basis < Basis::Doubt;
            let may_cure = is_proven && may_cure.get_or_init(|| self.may_be_cured(writes, context)).clone()?;
            context.report(finding.softened(may_cure.then_some(MAY_CURE)));
            Ok(())
        })?;
        if webhooks::names_group(self.webhook, kind::POD.group()) {
            let members = context.install.members.applied();
            for (position, member) in members.filter(|(_, member)| WORKLOADS.include(&member.key)) {
                context.about_member(position, |context| self.judge_pods(&member.read(), context));
            }
        }
        if context.install.phase == Phase::Running && !context.request.is_admission {
            for (position, member) in context.install.members.applied() {
                if webhooks::names_group(self.webhook, &member.key.group) {
                    context.about_member(position, |context| self.judge_next_update(&member.read(), context));
                }
            }
        }
        self.judge_release_record(context)
    }

    fn judge_next_update(&self, object: &Object, context: &mut Context<'_>) -> Outcome {
        let request = Request::to_write(object, &[Operation::Update], context.install);
        if coverage(self.webhook, &request, context.world)? == Coverage::Yes
            && let Some(outage) = self.outage(context)?
        {
            context.report(self.finding("kind", "this object", &outage, "so it cannot be changed", false).doubt());
        }
        Ok(())
    }

    fn coverage(&self, write: &PlannedWrite<'_>, context: &Context<'_>) -> Result<Coverage, Unknown> {
        let is_sent_before = self.created_at.is_some_and(|created_at| (write.step, write.position) <= created_at);
        if is_sent_before || !webhooks::names_group(self.webhook, &write.member.key.group) {
            return Ok(Coverage::No);
        }
        let request = Request::to_write(&write.member.read(), write.prediction(context)?.operations, context.install);
        coverage(self.webhook, &request, context.world)
    }

    fn judge_write(&self, write: &PlannedWrite<'_>, context: &Context<'_>) -> Result<Option<Finding>, Unknown> {
        let coverage = self.coverage(write, context)?;
        if coverage == Coverage::No {
            return Ok(None);
        }
        let Some(outage) = self.outage(context)? else { return Ok(None) };
        let is_touched = self.is_touched_by_install(context)?;
        // A later hook is sent only after Helm has waited, if it was told to, for the webhook's pods.
        if is_touched && *write.step > Step::Main {
            return Ok(None);
        }
        let model = write.model(context)?;
        // A client-side apply sends nothing for an object that is as it should be.
        let may_be_left =
            matches!(model.live, Live::Unread(_)) && !model.prediction()?.is_server_side && write.is_unchanged();
        let doubt = write.may_find_changes().or([
            (coverage == Coverage::Maybe).then_some("This only warns, since the webhook may leave this request out."),
            is_touched.then_some("This only warns, since the install brings or changes the webhook."),
            may_be_left.then_some("This only warns, since the object is unchanged and may not be sent."),
        ]
        .into_iter()
        .flatten()
        .next());
        let effect =
            if doubt.is_none() { "so the API server will refuse it" } else { "so the API server may refuse it" };
        Ok(Some(self.finding("kind", "this object", &outage, effect, is_touched).absence().softened(doubt)))
    }

    /// Helm goes on after a refused update, so an operator that it updates may then mend the webhook.
    fn may_be_cured(&self, writes: &Writes, context: &Context<'_>) -> Result<bool, Unknown> {
        let is_upgrade = context.install.phase == Phase::Upgrade;
        for write in writes.iter(context.install).filter(|write| may_act(write.member) && *write.step == Step::Main) {
            let model = write.model(context)?;
            let changes = match model.live {
                Live::Present(_) => model.prediction()?.is_change,
                Live::Absent | Live::Unread(_) => is_upgrade && !write.is_unchanged(),
            };
            if changes && self.coverage(&write, context)? != Coverage::Yes {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn judge_pods(&self, object: &Object, context: &mut Context<'_>) -> Outcome {
        // A Pod itself is judged as a write, and what a controller makes is judged at the controller's object.
        let is_judged = !object.is(kind::POD) && !object.is_controlled();
        let Some(workload) = workload_of(object).filter(|workload| is_judged && workload.makes_pods()) else {
            return Ok(());
        };
        let labels = workload.template.at("metadata.labels").clone();
        let operations = &[Operation::Create];
        let request = Request { kind: kind::POD.clone(), namespace: object.namespace().to_owned(), labels, operations };
        if coverage(self.webhook, &request, context.world)? != Coverage::Yes {
            return Ok(());
        }
        let Some(outage) = self.outage(context)? else { return Ok(()) };
        let path = workload.template_path.clone();
        let finding = if self.backend.as_ref().map_or(Ok(false), |it| it.is_served_by(&workload, context.world))? {
            let effect = match self.created_at {
                Some(_) => "they start only if they happen to be created before it is in force",
                None => "they can never start",
            };
            let message = format!("{} covers the very pods that serve it, and {outage}, so {effect}.", self.title());
            Finding::new(path, message, "Leave its own pods out with a namespaceSelector or an objectSelector.")
        } else if context.install.phase != Phase::Running && self.is_touched_by_install(context)? {
            // Controllers try again, and succeed once the webhook is up.
            return Ok(());
        } else {
            self.finding(path, "its pods", &outage, "so no pod can be created", false)
        };
        context.report(missing(finding.doubt(), context.install));
        Ok(())
    }

    /// Helm updates its record of the release right after it has applied the objects.
    fn judge_release_record(&self, context: &mut Context<'_>) -> Outcome {
        let Some(((_, position), release)) = self.created_at.zip(context.install.release.as_ref()) else {
            return Ok(());
        };
        let storage = &release.storage;
        let kind = if storage.is(kind::SECRET) { kind::SECRET } else { kind::CONFIG_MAP };
        let request = Request {
            kind: kind.clone(),
            namespace: storage.namespace().to_owned(),
            labels: storage.labels().clone(),
            operations: &[Operation::Update],
        };
        if coverage(self.webhook, &request, context.world)? != Coverage::Yes || self.outage(context)?.is_none() {
            return Ok(());
        }
        let message = format!(
            "{} covers the {} in which Helm records this release, and is in force before its pods are ready.",
            self.title(),
            kind.name
        );
        let remedy = "Leave the release's namespace out with a namespaceSelector, or install with --wait.";
        context.report_about(position, Finding::new("webhooks", message, remedy).doubt());
        Ok(())
    }

    /// The install's own webhook could name any Service, in order to learn about it.
    fn outage(&self, context: &Context<'_>) -> Result<Option<String>, Unknown> {
        let is_stored = self.created_at.is_none();
        if let Some(fault) = webhooks::ca_fault(self.webhook, context.request.now) {
            return Ok(Some(fault.to_owned()));
        }
        let world = if is_stored { context.world.telling(PublicFact::Webhooks) } else { context.world };
        self.backend.as_ref().map_or(Ok(None), |backend| backend.outage(world))
    }

    /// Whether the install brings, changes or deletes the webhook, its Service or its pods. It may be the cure.
    fn is_touched_by_install(&self, context: &Context<'_>) -> Result<bool, Unknown> {
        let install = context.install;
        let key = self.configuration.key();
        let has_configuration =
            install.members.with_key(&key).next().is_some() || install.previous.removed.contains(&key);
        Ok(has_configuration
            || self.backend.as_ref().map_or(Ok(false), |it| it.is_touched_by(install, context.world))?)
    }

    fn title(&self) -> String {
        let name = quote(self.webhook["name"].text());
        format!("webhook {name} of {} {}", self.configuration.kind(), quote(self.configuration.name()))
    }

    fn finding(&self, path: impl Into<Path>, covered: &str, outage: &str, effect: &str, is_touched: bool) -> Finding {
        let message = format!("{} covers {covered} and fails closed, but {outage}, {effect}.", self.title());
        let remedy = if is_touched {
            "Install the webhook first and wait until its pods are ready, or set its failurePolicy to Ignore."
        } else if outage.contains("caBundle") {
            "Put the webhook's CA into that caBundle, or delete that configuration if its product is gone."
        } else {
            "Bring the webhook's pods back, or delete that configuration if its product is gone."
        };
        Finding::new(path, message, remedy)
            .shared((self.configuration.name(), covered), u8::from(covered != "this object"))
    }
}
